//! What each name stands for. A body is parsed, and a name looked up, only when a run gets there.
//!
//! All that is kept here follows from the program alone, and costs a run no steps.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::constants::Constants;
use super::object::Layout;
use super::program::Program;
use super::routine::{Binding, Routine, array_size};
use crate::daedalus::{Cause, DeclarationKind, Id, Unknown, Value};

pub(super) struct Names<'a> {
    pub program: &'a dyn Program,
    pub constants: Constants<'a>,
    /// A prototype's names stand for the fields of the class that it is run as, so that is part of its key.
    routines: FxHashMap<(Id, Option<Id>), Result<Rc<Routine<'a>>, Unknown>>,
    classes: FxHashMap<Id, Result<Rc<Layout>, Unknown>>,
    global_sizes: FxHashMap<Id, usize>,
}

impl<'a> Names<'a> {
    pub fn new(program: &'a dyn Program) -> Self {
        Self {
            program,
            constants: Constants::new(program),
            routines: FxHashMap::default(),
            classes: FxHashMap::default(),
            global_sizes: FxHashMap::default(),
        }
    }

    /// `class` is that of the instance that is running.
    pub fn routine(&mut self, id: Id, class: Option<Id>) -> Result<Rc<Routine<'a>>, Unknown> {
        let key = match self.program.head(id).kind {
            // Each runs once.
            DeclarationKind::Instance => return self.parse(id).map(Rc::new),
            DeclarationKind::Prototype => (id, class),
            _ => (id, None),
        };
        if let Some(known) = self.routines.get(&key) {
            return known.clone();
        }
        let routine = self.parse(id).map(Rc::new);
        self.routines.insert(key, routine.clone());
        routine
    }

    fn parse(&mut self, id: Id) -> Result<Routine<'a>, Unknown> {
        let program = self.program;
        let unreadable = program.unknown(Cause::Unreadable, id);
        let (tree, position) = program
            .outline(id.script)
            .parse(id.index)
            .ok_or(unreadable)?;
        let body = tree.declarations[position].body.clone().ok_or(unreadable)?;
        Routine::new(id, (tree, position), &body, &mut self.constants)
            .ok_or(program.unknown(Cause::Limit, id))
    }

    pub fn class(&mut self, id: Id) -> Result<Rc<Layout>, Unknown> {
        if let Some(known) = self.classes.get(&id) {
            return known.clone();
        }
        let class = self.parse(id).map(|class| Rc::new(class.locals));
        self.classes.insert(id, class.clone());
        class
    }

    /// The number of elements of a global variable or constant.
    pub fn global_size(&mut self, id: Id) -> usize {
        if let Some(&size) = self.global_sizes.get(&id) {
            return size;
        }
        let mut size = 1;
        if let Some((tree, position)) = self.program.outline(id.script).parse(id.index)
            && let Some(expr) = &tree.declarations[position].size
        {
            size = array_size(self.constants.evaluate(id.script, &tree, expr, |_| None));
        }
        self.global_sizes.insert(id, size);
        size
    }

    /// `is_variable` tells that the engine sets the name, however it is declared.
    pub fn look_up(
        &mut self,
        routine: &Routine<'a>,
        class: &Layout,
        key: &str,
        is_variable: bool,
    ) -> Binding<'a> {
        if let Some(&slots) = routine.locals.slots.get(key) {
            return Binding::Local(slots);
        }
        if routine.sees_fields()
            && let Some(&slots) = class.slots.get(key)
        {
            return Binding::Field(slots);
        }
        let Some(id) = self.program.find(key) else {
            return Binding::Undeclared;
        };
        let head = self.program.head(id);
        match head.kind {
            DeclarationKind::Constant => {
                let unreadable = Value::Unknown(self.program.unknown(Cause::Unreadable, id));
                let first = self.constants.values_at(id).first().copied();
                Binding::Constant(id, first.unwrap_or(unreadable))
            }
            DeclarationKind::Function => Binding::Function(id),
            // An instance without a body is a variable.
            DeclarationKind::Instance if head.has_body && !is_variable => Binding::Instance(id),
            _ => Binding::Variable(id),
        }
    }
}
