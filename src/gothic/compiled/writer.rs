//! Writes statements and values as Daedalus.

use super::body::{Access, Branch, Expr, Statement};
use super::instance_numbers::{InstanceSlots, Slot, slot_of};
use super::table::{Kind, NULL, Role, Table};

pub struct Writer<'a> {
    table: &'a Table<'a>,
    instance_slots: InstanceSlots,
    /// The symbol whose declaration is being written.
    pub current: usize,
    text: String,
    longest: usize,
}

impl<'a> Writer<'a> {
    pub fn new(table: &'a Table<'a>, longest: usize) -> Self {
        Self {
            table,
            instance_slots: InstanceSlots::new(table),
            current: 0,
            text: String::new(),
            longest,
        }
    }

    /// A name or a string is written once for each use, so a small file could fill the memory.
    pub fn is_full(&self) -> bool {
        self.text.len() > self.longest
    }

    pub fn finish(mut self) -> String {
        self.text.shrink_to_fit();
        self.text
    }

    pub fn put(&mut self, text: &str) {
        if !self.is_full() {
            self.text.push_str(text);
        }
    }

    /// A member's comes without its class, and a local's without the declaration that is being written.
    pub fn name(&mut self, symbol: usize) {
        if self.is_full() {
            return;
        }
        if symbol == NULL && self.table.symbols[NULL].name.is_empty() {
            return self.put("NULL");
        }
        let symbol = &self.table.symbols[symbol];
        if symbol.role == Role::Member {
            let field = symbol.name.rsplit('.').next().unwrap_or_default();
            return self.put(&field.to_ascii_lowercase());
        }
        let local = symbol.name_within(&self.table.symbols[self.current].name);
        self.put(local.unwrap_or(&symbol.name));
    }

    /// `line` ends with its `\n`.
    pub fn string(&mut self, line: &[u8]) {
        if self.is_full() {
            return;
        }
        let bytes = line.strip_suffix(b"\n").unwrap_or(line);
        let text = self.table.encoding.decode_without_bom_handling(bytes).0;
        self.put("\"");
        self.put(&text.replace('"', "'"));
        self.put("\"");
    }

    /// What a number means depends on the slot that it goes to.
    pub fn number(&mut self, number: i32, target: Slot) {
        let symbol = &self.table.symbols[target.0];
        let is_result = symbol.result != Kind::Void;
        match if is_result {
            symbol.result
        } else {
            symbol.kind
        } {
            Kind::Float => self.float(number),
            Kind::Function | Kind::Instance => {
                self.symbol_number(number, &[Kind::Function, Kind::Instance])
            }
            _ if self.instance_slots.takers.contains(&target) => {
                self.symbol_number(number, &[Kind::Instance])
            }
            _ => self.plain_number(number),
        }
    }

    fn float(&mut self, bits: i32) {
        let value = f32::from_bits(bits.cast_unsigned());
        let mut text = if value.is_finite() {
            value.to_string()
        } else {
            bits.to_string()
        };
        if !text.contains('.') {
            text.push_str(".0");
        }
        self.put(&text);
    }

    /// By its name, if the symbol with this index is of one of these kinds.
    fn symbol_number(&mut self, number: i32, kinds: &[Kind]) {
        match self.symbol_with(number, kinds) {
            Some(index) => self.name(index),
            None => self.plain_number(number),
        }
    }

    /// A comment names the symbol that it may stand for, so that it can be compared with a source that names that.
    fn plain_number(&mut self, number: i32) {
        self.put(&number.to_string());
        if let Some(index) = self.symbol_with(number, &[Kind::Function, Kind::Instance]) {
            self.put(" /*");
            self.name(index);
            self.put("*/");
        }
    }

    fn symbol_with(&self, number: i32, kinds: &[Kind]) -> Option<usize> {
        let index = usize::try_from(number).ok()?;
        let symbol = self.table.symbols.get(index)?;
        let is_wanted = kinds.contains(&symbol.kind) && symbol.role != Role::External;
        (is_wanted && self.is_in_scope(index)).then_some(index)
    }

    fn is_in_scope(&self, index: usize) -> bool {
        let symbol = &self.table.symbols[index];
        let is_global = !symbol.name.is_empty() && !symbol.name.contains('.');
        is_global
            || symbol
                .name_within(&self.table.symbols[self.current].name)
                .is_some()
    }

    pub fn statements(&mut self, statements: &[Statement], depth: usize) {
        for statement in statements {
            self.indent(depth);
            match statement {
                Statement::Assignment(target, operator, value) => {
                    self.access(target);
                    self.operator(operator);
                    self.value(value, (target.symbol, target.element.into()));
                }
                Statement::Expression(value) => self.expression(value),
                Statement::If(branches) => self.branches(branches, depth),
                Statement::Return(None) => self.put("return"),
                Statement::Return(Some(value)) => {
                    self.put("return ");
                    self.value(value, (self.current, 0));
                }
            }
            self.put(";\n");
        }
    }

    fn indent(&mut self, depth: usize) {
        self.put(&"\t".repeat(depth));
    }

    fn operator(&mut self, operator: &str) {
        self.put(" ");
        self.put(operator);
        self.put(" ");
    }

    fn branches(&mut self, branches: &[Branch], depth: usize) {
        for (position, branch) in branches.iter().rev().enumerate() {
            if position > 0 {
                self.put(" else ");
            }
            if let Some(condition) = &branch.condition {
                self.put("if (");
                self.expression(condition);
                self.put(") ");
            }
            self.put("{\n");
            self.statements(&branch.statements, depth + 1);
            self.indent(depth);
            self.put("}");
        }
    }

    fn value(&mut self, value: &Expr, target: Slot) {
        match value {
            Expr::Number(number) => self.number(*number, target),
            _ => self.expression(value),
        }
    }

    fn expression(&mut self, expr: &Expr) {
        match expr {
            Expr::Number(number) => self.plain_number(*number),
            Expr::Access(access) => self.access(access),
            Expr::Unary(operator, operand) => {
                self.put(operator);
                self.operand(operand);
            }
            Expr::Binary(operator, operands) => self.binary(operator, operands),
            Expr::Call(function, arguments) => {
                self.name(*function);
                self.put("(");
                for (position, argument) in arguments.iter().enumerate() {
                    if position > 0 {
                        self.put(", ");
                    }
                    self.value(argument, (function + 1 + position, 0));
                }
                self.put(")");
            }
        }
    }

    fn binary(&mut self, operator: &str, [left, right]: &[Expr; 2]) {
        match left {
            // A long row of one operator must not become as many brackets within each other.
            Expr::Binary(inner, _) if *inner == operator => self.expression(left),
            _ => self.side(left, operator, right),
        }
        self.operator(operator);
        self.side(right, operator, left);
    }

    fn side(&mut self, side: &Expr, operator: &str, other_side: &Expr) {
        let holds_instance = |slot: Slot| self.instance_slots.holders.contains(&slot);
        match (side, operator) {
            (Expr::Number(number), "==" | "!=")
                if slot_of(other_side).is_some_and(holds_instance) =>
            {
                self.symbol_number(*number, &[Kind::Instance]);
            }
            _ => self.operand(side),
        }
    }

    fn operand(&mut self, operand: &Expr) {
        if let Expr::Binary(..) = operand {
            self.put("(");
            self.expression(operand);
            self.put(")");
        } else {
            self.expression(operand);
        }
    }

    fn access(&mut self, access: &Access) {
        let symbol = &self.table.symbols[access.symbol];
        if symbol.role == Role::Literal {
            return self.string(symbol.value);
        }
        if let Some(owner) = access.owner {
            self.name(owner);
            self.put(".");
        }
        self.name(access.symbol);
        if access.element > 0 || symbol.is_array() {
            self.put(&format!("[{}]", access.element));
        }
    }
}
