//! The values that the compiler gives to constants: from those that are declared earlier, and from no others.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::evaluate::{Value, element, evaluate};
use super::id::Id;
use super::ident::Ident;
use super::program::Program;
use super::syntax::{DeclarationKind, Expr, Op};
use super::unknown::{Cause, Unknown};
use crate::cancel::stop_if_cancelled;

/// Works each constant out once, when it is first asked for.
pub struct Constants<'a> {
    program: &'a dyn Program,
    values: FxHashMap<Id, SmallVec<[Value<'a>; 1]>>,
}

impl<'a> Constants<'a> {
    pub fn new(program: &'a dyn Program) -> Self {
        Self {
            program,
            values: FxHashMap::default(),
        }
    }

    pub fn find(&self, name: &str) -> Option<Id> {
        self.program.find(name).filter(|&id| self.is_constant(id))
    }

    fn is_constant(&self, id: Id) -> bool {
        self.program.declaration(id).kind == DeclarationKind::Constant
    }

    pub fn number(&mut self, name: &str) -> Option<i32> {
        self.number_at(self.find(name)?)
    }

    pub fn number_at(&mut self, id: Id) -> Option<i32> {
        self.values_at(id).first()?.integer()
    }

    /// One value, or an array's.
    pub fn values_at(&mut self, id: Id) -> &[Value<'a>] {
        if !self.values.contains_key(&id) {
            self.work_out(id);
        }
        &self.values[&id]
    }

    /// What the compiler makes of an expression in the declaration `user`.
    /// `local` gives the values of the names that hide global ones.
    pub fn evaluate<'l>(
        &mut self,
        user: Id,
        expr: Expr,
        local: impl Fn(Ident) -> Option<&'l [Value<'a>]>,
    ) -> Value<'a>
    where
        'a: 'l,
    {
        let program = self.program;
        let tree = program.tree(user.script);
        let unknown = |cause, node| Unknown::at(cause, user, &tree.declarations[user.index], node);
        let no_number = unknown(Cause::NoNumber, expr.last);
        let value = evaluate(tree, expr, no_number, |node, operands| {
            let (Op::Name(_) | Op::Element(_), Some(name)) = (tree.op(node), tree.name(node))
            else {
                return Ok(Value::Unknown(no_number));
            };
            let index = operands.first().copied().unwrap_or(Value::Integer(0));
            if let Some(values) = local(name.ident) {
                return Ok(element(values, index, no_number));
            }
            let Some(id) = program.resolve(user, name) else {
                return Ok(Value::Unknown(unknown(Cause::Undeclared, node)));
            };
            if program.declaration(id).body.is_some() {
                return Ok(Value::Symbol(id));
            }
            Ok(match program.declared_before(id, user) {
                Some(id) if self.is_constant(id) => element(self.values_at(id), index, no_number),
                Some(_) => Value::Unknown(unknown(Cause::Variable, node)),
                None => return Err(unknown(Cause::DeclaredLater, node)),
            })
        });
        value.unwrap_or_else(Value::Unknown)
    }

    /// With a stack of its own, since a chain of constants may have any length.
    fn work_out(&mut self, id: Id) {
        let mut waiting: SmallVec<[_; 8]> = smallvec![(id, self.program.declaration(id).nodes())];
        while let Some((id, nodes)) = waiting.last_mut() {
            let id = *id;
            // While it waits it is unknown, which ends a circle where two versions of a project are mixed.
            let unfinished = Value::Unknown(Unknown::of(Cause::DeclaredLater, id));
            self.values.entry(id).or_insert(smallvec![unfinished]);
            if let Some(source) = nodes.find_map(|node| self.new_source(id, node)) {
                stop_if_cancelled();
                waiting.push((source, self.program.declaration(source).nodes()));
            } else {
                let values = self.own_values(id);
                self.values.insert(id, values);
                waiting.pop();
            }
        }
    }

    /// The constant that a node of `user` names, if that isn't worked out yet.
    fn new_source(&self, user: Id, node: usize) -> Option<Id> {
        let program = self.program;
        if !self.is_constant(user) {
            return None;
        }
        let named = program.resolve(user, program.tree(user.script).name(node)?)?;
        let source = program.declared_before(named, user)?;
        (self.is_constant(source) && !self.values.contains_key(&source)).then_some(source)
    }

    fn own_values(&mut self, id: Id) -> SmallVec<[Value<'a>; 1]> {
        let program = self.program;
        let declaration = program.declaration(id);
        if declaration.is_broken {
            return smallvec![Value::Unknown(Unknown::of(Cause::Mistake, id))];
        }
        if program.is_undecided(id) {
            return smallvec![Value::Unknown(Unknown::of(Cause::Undecided, id))];
        }
        let exprs = program.tree(id.script).values(declaration);
        exprs
            .map(|expr| self.evaluate(id, expr, |_| None))
            .collect()
    }
}
