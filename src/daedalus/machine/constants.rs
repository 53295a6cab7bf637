//! The values that the compiler gives to constants.

use std::convert::Infallible;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::program::Program;
use super::state::element;
use crate::cancel::stop_if_cancelled;
use crate::daedalus::evaluate::evaluate;
use crate::daedalus::{DeclarationKind, Id, Op, Script, Value};

type Values<'a> = SmallVec<[Value<'a>; 1]>;

/// Works each constant out once. No value depends on the order in which they are asked for.
pub struct Constants<'a> {
    program: &'a dyn Program,
    /// Nothing for one that is being worked out, or that leads to a circle.
    values: FxHashMap<Id, Option<Values<'a>>>,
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
        self.work_out(id);
        self.values[&id].as_ref()?.first()?.integer()
    }

    fn find(&self, key: &str) -> Option<Id> {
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
                let values = self.finish(&waiting);
                self.values.insert(waiting.id, values);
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
        self.values.insert(id, None);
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

    fn finish(&self, waiting: &Waiting) -> Option<Values<'a>> {
        if waiting.sources.iter().any(|id| self.values[id].is_none()) {
            return None;
        }
        let (tree, position) = waiting.tree.as_ref()?;
        let declaration = &tree.declarations[*position];
        if declaration.is_broken {
            return None;
        }
        let values = declaration.values.iter().map(|expr| {
            let Ok(value) = evaluate::<Infallible>(&tree.ops[expr.ops.clone()], |op, operands| {
                let values = op.name().and_then(|name| self.find(&name.key));
                let values = values.and_then(|id| self.values[&id].as_ref());
                let index = operands.first().copied().unwrap_or(Value::Integer(0));
                Ok(values.map_or(Value::Unknown, |values| element(values, index)))
            });
            value
        });
        Some(values.collect())
    }
}
