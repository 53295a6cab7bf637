//! The bodies and classes that runs have got to. All that is kept here follows from the program alone, and costs a
//! run no steps.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::object::Layout;
use super::routine::{Binding, Routine, array_size};
use crate::daedalus::{
    Cause, Constants, DeclarationKind, External, Id, Name, Named, Program, Scope, Start, Unknown,
    Value,
};

pub(super) struct Routines<'a> {
    pub program: &'a dyn Program,
    pub constants: Constants<'a>,
    /// A prototype's names stand for the fields of the class that it is run as, so that is part of its key.
    routines: FxHashMap<(Id, Option<Id>), Result<Rc<Routine<'a>>, Unknown>>,
    classes: FxHashMap<Id, Result<Rc<Layout>, Unknown>>,
}

impl<'a> Routines<'a> {
    pub fn new(program: &'a dyn Program) -> Self {
        Self {
            program,
            constants: Constants::new(program),
            routines: FxHashMap::default(),
            classes: FxHashMap::default(),
        }
    }

    /// `class` is that of the instance that is running.
    pub fn routine(&mut self, id: Id, class: Option<Id>) -> Result<Rc<Routine<'a>>, Unknown> {
        let kind = self.program.declaration(id).kind;
        let key = (id, class.filter(|_| kind.has_parent()));
        if let Some(known) = self.routines.get(&key) {
            return known.clone();
        }
        let routine = self.prepare(id, key.1).map(Rc::new);
        if kind != DeclarationKind::Instance {
            self.routines.insert(key, routine.clone());
        }
        routine
    }

    fn prepare(&mut self, id: Id, class: Option<Id>) -> Result<Routine<'a>, Unknown> {
        let scope = Scope::with_class(self.program, id, class);
        // A broken class still has the fields that could be read.
        if scope.declaration.has_mistake() && scope.declaration.kind != DeclarationKind::Class {
            return Err(Unknown::of(Cause::Mistake, id));
        }
        if self.program.is_undecided(id) {
            return Err(Unknown::of(Cause::Undecided, id));
        }
        Routine::new(scope, &mut self.constants).ok_or(Unknown::of(Cause::Limit, id))
    }

    pub fn class(&mut self, id: Id) -> Result<Rc<Layout>, Unknown> {
        if let Some(known) = self.classes.get(&id) {
            return known.clone();
        }
        let class = self.prepare(id, None).map(|class| Rc::new(class.locals));
        self.classes.insert(id, class.clone());
        class
    }

    /// The number of elements of a global variable or constant.
    pub fn global_size(&mut self, id: Id) -> usize {
        let tree = self.program.tree(id.script);
        let size = tree.size(&tree.declarations[id.index]);
        size.map_or(1, |it| {
            array_size(self.constants.evaluate(id, it, |_| None))
        })
    }

    /// `is_variable` tells the names that the engine sets, however they are declared.
    pub fn value(
        &mut self,
        routine: &Routine<'a>,
        class: &Layout,
        name: Name,
        is_variable: fn(&str) -> bool,
    ) -> Binding<'a> {
        let id = match routine.scope.find(name) {
            Some(Named::Global(id)) => id,
            Some(Named::Local(_, at)) => return Binding::Local(routine.locals.slots[at]),
            Some(Named::Field(_, at)) => {
                let slots = class.slots.get(at);
                return slots.map_or(Binding::Undeclared, |&slots| Binding::Field(slots));
            }
            None => return Binding::Undeclared,
        };
        let declaration = self.program.declaration(id);
        match declaration.kind {
            DeclarationKind::Constant => {
                if let Start::Assigned | Start::Optional | Start::Set(_) =
                    self.program.start_of(declaration.ident)
                {
                    return Binding::Variable(id);
                }
                let first = self.constants.values_at(id).first().copied();
                let mistake = Value::Unknown(Unknown::of(Cause::Mistake, id));
                Binding::Constant(id, first.unwrap_or(mistake))
            }
            DeclarationKind::Function => Binding::Function(id),
            DeclarationKind::Prototype => Binding::Instance(id),
            // An instance without a body is a variable.
            DeclarationKind::Instance
                if (declaration.body.is_some() || declaration.is_broken)
                    && !is_variable(&declaration.key) =>
            {
                Binding::Instance(id)
            }
            _ => Binding::Variable(id),
        }
    }

    /// No local and no field can be called.
    pub fn callee(&self, routine: &Routine<'a>, name: Name) -> Binding<'a> {
        let Some(id) = self.program.resolve(routine.scope.id, name) else {
            return External::find(name.ident).map_or(Binding::Undeclared, Binding::External);
        };
        match self.program.declaration(id).kind {
            DeclarationKind::Function => Binding::Function(id),
            kind if kind.has_parent() => Binding::Instance(id),
            _ => Binding::Variable(id),
        }
    }
}
