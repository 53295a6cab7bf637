//! What a name in a script stands for. By token, so it holds up in a dialect and in half-typed text.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::lexer::{Token, is_name_char};
use super::locals::{Local, locals};
use super::tree::DeclarationKind::{Class, Constant, Instance, Prototype, Variable};
use super::{Id, Name, Program};
use crate::text::{BLANKS, Place, Span};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Named {
    Global(Id),
    /// With the function, instance or prototype that has it.
    Local(Id, Local),
    /// With its class.
    Field(Id, Local),
}

impl Named {
    /// The top-level declaration that is it, or has it.
    pub fn id(self) -> Id {
        match self {
            Self::Global(id) | Self::Local(id, _) | Self::Field(id, _) => id,
        }
    }

    /// Where it is declared.
    pub fn name(self, program: &dyn Program) -> Place {
        let outline = program.outline(self.id().script);
        match self {
            Self::Global(id) => outline.name(id.index),
            Self::Local(_, local) | Self::Field(_, local) => outline.file.place(local.name),
        }
    }
}

/// For one request, during which it reads no declaration twice.
pub struct Resolver<'a> {
    program: &'a dyn Program,
    locals: FxHashMap<Id, FxHashMap<SmolStr, Local>>,
}

impl<'a> Resolver<'a> {
    pub fn new(program: &'a dyn Program) -> Self {
        Self {
            program,
            locals: FxHashMap::default(),
        }
    }

    /// Nothing for a name that no script declares, such as a keyword or a function of the engine.
    pub fn resolve(&mut self, script: usize, name: &Token) -> Option<Named> {
        let outline = self.program.outline(script);
        let heads = &outline.heads;
        if let Ok(index) = heads.binary_search_by_key(&name.span, |head| head.name) {
            return Some(Named::Global(Id { script, index }));
        }
        let around = outline.head_around(name.span.start);
        let around = around.map(|index| Id { script, index });
        let key = Name::key(name.text);
        match owner_before(outline.file.text(), name.span.start) {
            Some(owner) => {
                let class = self.class_of_owner(around, owner)?;
                self.field(class, &key)
            }
            None => self.look_up(around, &key),
        }
    }

    /// The class whose fields follow `owner.` within the declaration `around`.
    pub fn class_of_owner(&mut self, around: Option<Id>, owner: &str) -> Option<Id> {
        match self.look_up(around, &Name::key(owner)) {
            Some(Named::Global(id)) => self.class_of(id),
            Some(Named::Local(id, local) | Named::Field(id, local)) => self.type_of(id, local),
            // The compiler lets `slf.level` pass in an instance's body, where no `slf` is declared.
            None => self.class_of(around?),
        }
    }

    /// Of an instance, a prototype or a global variable.
    pub fn class_of(&self, id: Id) -> Option<Id> {
        let head = self.program.head(id);
        match head.kind {
            Instance | Prototype => {
                let root = *self.program.ancestors(id).last()?;
                Some(root).filter(|&root| self.program.head(root).kind == Class)
            }
            Variable => {
                let text = self.program.outline(id.script).file.text();
                let together = locals(text, head.span);
                self.type_of(id, *together.iter().find(|local| local.name == head.name)?)
            }
            _ => None,
        }
    }

    fn type_of(&self, owner: Id, local: Local) -> Option<Id> {
        let file = &self.program.outline(owner.script).file;
        let class = self.program.find(&Name::key(&file[local.type_name]))?;
        Some(class).filter(|&class| self.program.head(class).kind == Class)
    }

    /// What a name without a dot before it means within the declaration `around`.
    pub fn look_up(&mut self, around: Option<Id>, key: &str) -> Option<Named> {
        let inner = around.and_then(|id| match self.program.head(id).kind {
            Constant | Variable => None,
            Class => self.field(id, key),
            _ => match self.local(id, key) {
                Some(local) => Some(Named::Local(id, local)),
                None => self.field(self.class_of(id)?, key),
            },
        });
        inner.or_else(|| self.program.find(key).map(Named::Global))
    }

    fn field(&mut self, class: Id, key: &str) -> Option<Named> {
        Some(Named::Field(class, self.local(class, key)?))
    }

    fn local(&mut self, id: Id, key: &str) -> Option<Local> {
        let outline = self.program.outline(id.script);
        let by_name = self.locals.entry(id).or_insert_with(|| {
            let all = outline.locals(id.index).into_iter().rev();
            all.map(|local| (Name::key(&outline.file[local.name]), local))
                .collect()
        });
        by_name.get(key).copied()
    }
}

/// The `self` of `self.level`, for the offset of `level`. A dot on an earlier line may be the end of a comment.
pub fn owner_before(text: &str, offset: usize) -> Option<&str> {
    let before = text[..offset].trim_end_matches(BLANKS).strip_suffix('.')?;
    let before = before.trim_end_matches(BLANKS);
    let start = before.trim_end_matches(is_name_char).len();
    Some(&text[Span::new(start, before.len())])
}
