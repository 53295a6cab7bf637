//! What each name stands for. A body is parsed, and a name looked up, only when a run gets there.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use super::state::{Layout, Slots, element};
use super::{Externals, Frame, Machine, Run, Stopped};
use crate::daedalus::{Declaration, DeclarationKind, Id, Name, Script, Value};
use crate::limits::OBJECT_SLOTS;

/// The room for an array whose size is unknown. The games' largest has 100 elements.
const UNKNOWN_ARRAY_SIZE: usize = 256;

/// Ikarus writes its loops as calls of these, and their bodies as the statements that follow.
const LOOPS: [&str; 2] = ["WHILE", "REPEAT"];

/// A parsed declaration, with what is known of its names.
pub(super) struct Routine<'a> {
    pub tree: Arc<Script>,
    position: usize,
    pub text: &'a str,
    pub locals: Layout,
    pub parameters: Vec<Slots>,
    /// Indices into the body's locals, in file order.
    pub constants: Vec<usize>,
    /// By [`Name::usage`].
    bindings: Vec<Cell<Option<Binding<'a>>>>,
    /// Neither a mistake nor a dialect hides what it does.
    pub is_understood: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Binding<'a> {
    Local(Slots),
    Field(Slots),
    /// A constant, `self`, or a global variable, whose value is unknown.
    Value(Value<'a>),
    Array(Id),
    Instance(Id),
    Function(Id),
    Undeclared,
}

impl Routine<'_> {
    pub fn declaration(&self) -> &Declaration {
        &self.tree.declarations[self.position]
    }

    /// Whether it is ready to run, and not only parsed for a constant's value or an array's size.
    pub fn has_statements(&self) -> bool {
        !self.bindings.is_empty()
    }

    /// Whether a field's name needs no `self.` before it.
    pub fn sees_fields(&self) -> bool {
        matches!(
            self.declaration().kind,
            DeclarationKind::Instance | DeclarationKind::Prototype
        )
    }
}

impl<'a, E: Externals<'a>> Machine<'a, E> {
    pub(super) fn find(&mut self, key: &str) -> Option<Id> {
        let id = self.program.find(key)?;
        self.scripts_read.insert(id.script);
        Some(id)
    }

    /// Without room for its locals.
    fn parse(&self, id: Id) -> Option<Routine<'a>> {
        let outline = self.program.outline(id.script);
        let (tree, position) = outline.parse(id.index)?;
        Some(Routine {
            is_understood: !tree.declarations[position].is_broken,
            tree,
            position,
            text: outline.file.text(),
            locals: Layout::default(),
            parameters: Vec::new(),
            constants: Vec::new(),
            bindings: Vec::new(),
        })
    }

    /// Nothing for a declaration whose head is in a dialect.
    pub(super) fn routine(&mut self, id: Id) -> Run<Option<Rc<Routine<'a>>>> {
        if let Some(routine) = self.routines.get(&id) {
            return Ok(Some(routine.clone()));
        }
        let Some(mut routine) = self.parse(id) else {
            return Ok(None);
        };
        let Some(body) = routine.declaration().body.clone() else {
            return Ok(None);
        };
        routine.locals = self.lay_out(&routine)?;
        let mut in_order: Vec<_> = body.locals.iter().enumerate().collect();
        in_order.sort_by_key(|(_, local)| local.name.span);
        for (position, local) in in_order {
            if local.name.span.start < body.span.start {
                routine
                    .parameters
                    .push(routine.locals.slots[&local.name.key]);
            } else if local.kind == DeclarationKind::Constant {
                routine.constants.push(position);
            }
        }
        routine.bindings = vec![Cell::new(None); routine.tree.used_names.len()];
        let has_loop = routine
            .tree
            .used_names
            .iter()
            .any(|key| LOOPS.contains(&key.as_str()));
        routine.is_understood &= !body.is_broken && !has_loop;
        let routine = Rc::new(routine);
        if routine.declaration().kind != DeclarationKind::Instance {
            self.routines.insert(id, routine.clone());
        }
        Ok(Some(routine))
    }

    fn lay_out(&mut self, routine: &Routine<'a>) -> Run<Layout> {
        let mut layout = Layout::default();
        for local in routine
            .declaration()
            .body
            .iter()
            .flat_map(|body| &body.locals)
        {
            let size = match &local.size {
                Some(size) => self.evaluate(&Frame::new(routine), size)?.integer(),
                None => Some(1),
            };
            let count = size
                .and_then(|size| usize::try_from(size).ok())
                .unwrap_or(UNKNOWN_ARRAY_SIZE);
            layout.slots.insert(
                local.name.key.clone(),
                Slots {
                    start: layout.size,
                    count,
                },
            );
            layout.size += count;
            if layout.size > OBJECT_SLOTS {
                return Err(Stopped);
            }
        }
        Ok(layout)
    }

    pub(super) fn class(&mut self, id: Id) -> Run<Rc<Layout>> {
        if let Some(class) = self.classes.get(&id) {
            return Ok(class.clone());
        }
        let routine = self.parse(id).ok_or(Stopped)?;
        let class = Rc::new(self.lay_out(&routine)?);
        self.classes.insert(id, class.clone());
        Ok(class)
    }

    /// A constant's value, or that of one element.
    pub(super) fn constant_element(&mut self, id: Id, index: Value) -> Run<Value<'a>> {
        if let Some(values) = self.constants.get(&id) {
            return Ok(element(values, index));
        }
        let Some(routine) = self.parse(id).filter(|routine| routine.is_understood) else {
            return Ok(Value::Unknown);
        };
        let frame = Frame::new(&routine);
        let exprs = routine.declaration().values.iter();
        let values =
            self.deeper(|machine| exprs.map(|expr| machine.evaluate(&frame, expr)).collect())?;
        Ok(element(self.constants.entry(id).or_insert(values), index))
    }

    #[inline]
    pub(super) fn binding(&mut self, routine: &Routine<'a>, name: &Name) -> Run<Binding<'a>> {
        let known = name
            .usage
            .and_then(|usage| routine.bindings.get(usage as usize));
        if let Some(binding) = known.and_then(Cell::get) {
            return Ok(binding);
        }
        let binding = self.look_up(routine, &name.key)?;
        if let Some(known) = known {
            known.set(Some(binding));
        }
        Ok(binding)
    }

    fn look_up(&mut self, routine: &Routine<'a>, key: &str) -> Run<Binding<'a>> {
        if let Some(&slots) = routine.locals.slots.get(key) {
            return Ok(Binding::Local(slots));
        }
        if routine.sees_fields()
            && let Some(&slots) = self.object.class.slots.get(key)
        {
            return Ok(Binding::Field(slots));
        }
        if let Some(value) = E::variable(key) {
            return Ok(Binding::Value(value));
        }
        let Some(id) = self.find(key) else {
            return Ok(Binding::Undeclared);
        };
        let head = self.program.head(id);
        Ok(match head.kind {
            DeclarationKind::Constant => {
                let first = self.constant_element(id, Value::Integer(0))?;
                let is_array = self
                    .constants
                    .get(&id)
                    .is_some_and(|values| values.len() > 1);
                if is_array {
                    Binding::Array(id)
                } else {
                    Binding::Value(first)
                }
            }
            DeclarationKind::Function => Binding::Function(id),
            // An instance without a body is a variable.
            DeclarationKind::Instance if head.has_body => Binding::Instance(id),
            _ => Binding::Value(Value::Unknown),
        })
    }
}
