//! Tells which numbers stand for instances.
//!
//! An instance that is passed as an `int` is compiled to its symbol's index. Such a number is known by where it
//! goes: to one of the engine's parameters that take an instance, maybe through helpers and variables.

use rustc_hash::{FxHashMap, FxHashSet};

use super::body::{self, Expr, Statement};
use super::table::{Kind, Role, Table};
use crate::cancel::stop_if_cancelled;
use crate::daedalus::{External, Takes};

/// The engine's fields of type `int` that hold an instance.
const INSTANCE_FIELDS: [&str; 5] = [
    "C_INFO.NPC",
    "C_ITEM.MUNITION",
    "C_ITEMREACT.NPC",
    "C_ITEMREACT.REQUESTED_ITEM",
    "C_ITEMREACT.TRADE_ITEM",
];

/// Whether a symbol is an `int` of the engine that holds an instance: a field, a result or a parameter.
fn takes_instance(symbol: &str) -> bool {
    let takes = || match symbol.split_once(".PAR") {
        Some((function, at)) => Some(
            External::named(function)?
                .parameters
                .get(at.parse::<usize>().ok()?)?
                .takes,
        ),
        None => Some(External::named(symbol)?.result),
    };
    INSTANCE_FIELDS.contains(&symbol) || takes().is_some_and(Takes::is_symbol)
}

/// Where a value is kept: a symbol and its element. A function's own slot is its result.
pub type Slot = (usize, usize);

pub fn slot_of(expr: &Expr) -> Option<Slot> {
    match expr {
        Expr::Access(access) => Some((access.symbol, access.element.into())),
        Expr::Call(function, _) => Some((*function, 0)),
        _ => None,
    }
}

pub struct InstanceSlots {
    /// A number that is put into one of these is an instance.
    pub takers: FxHashSet<Slot>,
    /// A number that is compared with one of these is an instance.
    pub holders: FxHashSet<Slot>,
}

type Links = FxHashMap<Slot, Vec<Slot>>;

/// Which slots' values get into which others.
struct Flows<'a> {
    table: &'a Table<'a>,
    sources: Links,
    targets: Links,
    compared: Vec<[Slot; 2]>,
}

impl InstanceSlots {
    pub fn new(table: &Table) -> Self {
        let mut flows = Flows {
            table,
            sources: Links::default(),
            targets: Links::default(),
            compared: Vec::new(),
        };
        let mut known = Vec::new();
        for (index, symbol) in table.symbols.iter().enumerate() {
            stop_if_cancelled();
            if takes_instance(&symbol.name) {
                known.push((index, 0));
            }
            flows.statements(index, &body::statements(table, index).unwrap_or_default());
        }
        let holders = flows.slots(known.clone()).holders;
        for &[left, right] in &flows.compared {
            if holders.contains(&left) != holders.contains(&right) {
                known.push(if holders.contains(&left) { right } else { left });
            }
        }
        flows.slots(known)
    }
}

impl Flows<'_> {
    fn slots(&self, known: Vec<Slot>) -> InstanceSlots {
        let takers = reached(known, &self.sources);
        // `FALSE` stands for no instance in one place, and for other things elsewhere.
        let is_constant = |&(symbol, _): &Slot| {
            let symbol = &self.table.symbols[symbol];
            symbol.kind == Kind::Integer && symbol.role == Role::Constant
        };
        let variables = takers.iter().copied().filter(|slot| !is_constant(slot));
        InstanceSlots {
            holders: reached(variables.collect(), &self.targets),
            takers,
        }
    }

    fn statements(&mut self, routine: usize, statements: &[Statement]) {
        for statement in statements {
            match statement {
                Statement::Assignment(target, _, value) => {
                    self.flow(value, (target.symbol, target.element.into()));
                }
                Statement::Return(Some(value)) => self.flow(value, (routine, 0)),
                Statement::Return(None) => {}
                Statement::Expression(value) => self.expression(value),
                Statement::If(branches) => {
                    for branch in branches {
                        if let Some(condition) = &branch.condition {
                            self.expression(condition);
                        }
                        self.statements(routine, &branch.statements);
                    }
                }
            }
        }
    }

    fn flow(&mut self, value: &Expr, target: Slot) {
        self.expression(value);
        if let Some(source) = slot_of(value).filter(|&source| self.is_integer(source))
            && self.is_integer(target)
        {
            self.sources.entry(target).or_default().push(source);
            self.targets.entry(source).or_default().push(target);
        }
    }

    fn is_integer(&self, (symbol, _): Slot) -> bool {
        let symbol = &self.table.symbols[symbol];
        symbol.kind == Kind::Integer || symbol.result == Kind::Integer
    }

    fn expression(&mut self, expr: &Expr) {
        match expr {
            Expr::Number(_) | Expr::Access(_) => {}
            Expr::Unary(_, operand) => self.expression(operand),
            Expr::Binary(operator, operands) => {
                let [left, right] = &**operands;
                if let ("==" | "!=", Some(left), Some(right)) =
                    (*operator, slot_of(left), slot_of(right))
                {
                    self.compared.push([left, right]);
                }
                self.expression(left);
                self.expression(right);
            }
            Expr::Call(function, arguments) => {
                for (position, argument) in arguments.iter().enumerate() {
                    self.flow(argument, (function + 1 + position, 0));
                }
            }
        }
    }
}

fn reached(mut pending: Vec<Slot>, links: &Links) -> FxHashSet<Slot> {
    let mut reached = FxHashSet::default();
    while let Some(slot) = pending.pop() {
        if reached.insert(slot) {
            pending.extend(links.get(&slot).into_iter().flatten());
        }
    }
    reached
}
