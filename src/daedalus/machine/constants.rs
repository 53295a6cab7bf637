//! The values that the compiler gives to constants.

use std::convert::Infallible;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::program::Program;
use crate::cancel::stop_if_cancelled;
use crate::daedalus::evaluate::{element, evaluate};
use crate::daedalus::{Cause, DeclarationKind, Expr, Id, Op, Script, Unknown, Value};

struct Constant<'a> {
    values: SmallVec<[Value<'a>; 1]>,
    /// It is made from itself, or from one that is. While it is being worked out, it counts as such.
    leads_to_circle: bool,
}

/// Works each constant out once. No value depends on the order in which they are asked for.
pub struct Constants<'a> {
    program: &'a dyn Program,
    values: FxHashMap<Id, Constant<'a>>,
}

/// A constant that waits for those that it is made from.
struct Waiting {
    id: Id,
    tree: Option<(Arc<Script>, usize)>,
    sources: Vec<Id>,
    sources_started: usize,
}

impl<'a> Constants<'a> {
    pub fn new(program: &'a dyn Program) -> Self {
        Self {
            program,
            values: FxHashMap::default(),
        }
    }

    /// `key` is a constant's name in upper case.
    pub fn number(&mut self, key: &str) -> Option<i32> {
        self.number_at(self.find(key)?)
    }

    pub fn number_at(&mut self, id: Id) -> Option<i32> {
        self.values_at(id).first()?.integer()
    }

    /// One value, or an array's.
    pub fn values_at(&mut self, id: Id) -> &[Value<'a>] {
        self.work_out(id);
        &self.values[&id].values
    }

    /// What the compiler makes of an expression in `tree`, which is part of the program's script `script`.
    /// `local` gives the values of the constants that hide global ones.
    pub fn evaluate<'l>(
        &mut self,
        script: usize,
        tree: &Script,
        expr: &Expr,
        local: impl Fn(&str) -> Option<&'l [Value<'a>]>,
    ) -> Value<'a>
    where
        'a: 'l,
    {
        let unknown = |cause, span| Unknown::new(cause, script, span);
        let no_number = unknown(Cause::NoNumber, expr.span);
        let ops = &tree.ops[expr.ops.clone()];
        let Ok(value) = evaluate::<Infallible>(ops, no_number, |op, operands| {
            let name = match op {
                Op::Name(name) | Op::Element(name) => name,
                Op::Text(span) => return Ok(Value::Text(&self.program.text(script)[*span])),
                _ => return Ok(Value::Unknown(no_number)),
            };
            let index = operands.first().copied().unwrap_or(Value::Integer(0));
            if let Some(values) = local(&name.key) {
                return Ok(element(values, index, no_number));
            }
            let Some(id) = self.program.find(&name.key) else {
                return Ok(Value::Unknown(unknown(Cause::Undeclared, name.span)));
            };
            let head = self.program.head(id);
            Ok(match head.kind {
                DeclarationKind::Constant => element(self.values_at(id), index, no_number),
                _ if head.has_body => Value::Symbol(id),
                _ => Value::Unknown(unknown(Cause::Variable, name.span)),
            })
        });
        value
    }

    /// `key` is a name in upper case.
    pub fn find(&self, key: &str) -> Option<Id> {
        let id = self.program.find(key)?;
        (self.program.head(id).kind == DeclarationKind::Constant).then_some(id)
    }

    /// With a stack of its own, since a chain of constants may have any length.
    fn work_out(&mut self, id: Id) {
        if self.values.contains_key(&id) {
            return;
        }
        let mut stack = vec![self.start(id)];
        while let Some(mut waiting) = stack.pop() {
            let Some(&source) = waiting.sources.get(waiting.sources_started) else {
                self.finish(&waiting);
                continue;
            };
            waiting.sources_started += 1;
            stack.push(waiting);
            if !self.values.contains_key(&source) {
                stack.push(self.start(source));
            }
        }
    }

    fn start(&mut self, id: Id) -> Waiting {
        stop_if_cancelled();
        let constant = Constant {
            values: smallvec![Value::Unknown(self.program.unknown(Cause::Circle, id))],
            leads_to_circle: true,
        };
        self.values.insert(id, constant);
        let tree = self.program.outline(id.script).parse(id.index);
        let mut sources = Vec::new();
        if let Some((tree, position)) = &tree {
            for expr in &tree.declarations[*position].values {
                let names = tree.ops[expr.ops.clone()].iter().filter_map(Op::name);
                sources.extend(names.filter_map(|name| self.find(&name.key)));
            }
        }
        Waiting {
            id,
            tree,
            sources,
            sources_started: 0,
        }
    }

    fn finish(&mut self, waiting: &Waiting) {
        let (id, sources) = (waiting.id, &waiting.sources);
        if sources.iter().any(|id| self.values[id].leads_to_circle) {
            return;
        }
        let values = match &waiting.tree {
            Some((tree, position)) if !tree.declarations[*position].is_broken => {
                let exprs = tree.declarations[*position].values.iter();
                exprs
                    .map(|expr| self.evaluate(id.script, tree, expr, |_| None))
                    .collect()
            }
            _ => smallvec![Value::Unknown(self.program.unknown(Cause::Unreadable, id))],
        };
        let constant = Constant {
            values,
            leads_to_circle: false,
        };
        self.values.insert(id, constant);
    }
}
