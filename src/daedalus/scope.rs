//! What a name means within a declaration: one of its locals, else a field of its class, else a global.
//! The checks, the machine and the editor's features all ask here.

use super::id::Id;
use super::ident::Ident;
use super::lexer::is_name_char;
use super::program::Program;
use super::syntax::DeclarationKind::{Class, Function, Instance, Prototype};
use super::syntax::{Declaration, Name, Script};
use crate::text::{BLANKS, Place, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Named {
    Global(Id),
    /// With the function, instance or prototype that has it, and its position among those locals.
    Local(Id, usize),
    /// With its class, and its position among those fields.
    Field(Id, usize),
}

#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub program: &'a dyn Program,
    pub id: Id,
    pub tree: &'a Script,
    pub declaration: &'a Declaration,
    /// The one whose fields need no `self.` before them.
    pub class: Option<Id>,
}

impl Named {
    /// The global declaration that is it, or has it.
    pub fn id(self) -> Id {
        match self {
            Self::Global(id) | Self::Local(id, _) | Self::Field(id, _) => id,
        }
    }

    #[inline]
    pub fn declaration(self, program: &dyn Program) -> &Declaration {
        let tree = program.tree(self.id().script);
        let global = &tree.declarations[self.id().index];
        match self {
            Self::Global(_) => global,
            Self::Local(_, at) | Self::Field(_, at) => &tree.locals(global)[at],
        }
    }

    /// Where it is declared.
    pub fn name(self, program: &dyn Program) -> Place {
        let file = &program.tree(self.id().script).file;
        file.place(self.declaration(program).name)
    }

    /// The class whose fields may follow it after a dot, or the function whose locals may.
    pub fn members(self, program: &dyn Program) -> Option<Id> {
        let declaration = self.declaration(program);
        match declaration.kind {
            Instance | Prototype => program.class_of(self.id()),
            Class | Function => Some(self.id()),
            _ => program
                .resolve(self.id(), declaration.type_name?)
                .filter(|&class| program.declaration(class).kind == Class),
        }
    }

    /// `owner` is a class, or has a body.
    #[inline]
    pub fn member(program: &dyn Program, owner: Id, ident: Ident) -> Option<Self> {
        let tree = program.tree(owner.script);
        let declaration = &tree.declarations[owner.index];
        let at = tree.find_local(declaration, ident)?;
        Some(match declaration.kind {
            Class => Self::Field(owner, at),
            _ => Self::Local(owner, at),
        })
    }

    /// What the word at `span` of a script stands for, also in half-typed text.
    /// Nothing for one that no script declares, such as a keyword or a function of the engine.
    pub fn at(program: &dyn Program, script: usize, span: Span) -> Option<Self> {
        let tree = program.tree(script);
        if let Some(index) = tree.declaration_named_at(span) {
            return Some(Self::Global(Id { script, index }));
        }
        let (text, word) = (tree.file.text(), &tree.file[span]);
        let Some(index) = tree.declaration_around(span.start) else {
            return program.find(word).map(Self::Global);
        };
        let id = Id { script, index };
        // No local and no field can be called.
        if text[span.end..].trim_start_matches(BLANKS).starts_with('(') {
            return program.resolve_word(Some(id), word).map(Self::Global);
        }
        let scope = Scope::new(program, id);
        match owner_before(text, span.start) {
            Some(owner) => Self::member(program, scope.members_of(owner)?, Ident::of(word)),
            None => scope.find_word(word),
        }
    }
}

impl<'a> Scope<'a> {
    pub fn new(program: &'a dyn Program, id: Id) -> Self {
        Self::with_class(program, id, program.class_of(id))
    }

    pub fn with_class(program: &'a dyn Program, id: Id, class: Option<Id>) -> Self {
        let tree = program.tree(id.script);
        Self {
            program,
            id,
            tree,
            declaration: &tree.declarations[id.index],
            class,
        }
    }

    /// `name` stands in this declaration.
    #[inline]
    pub fn find(&self, name: Name) -> Option<Named> {
        self.inner(name.ident)
            .or_else(|| self.program.resolve(self.id, name).map(Named::Global))
    }

    pub fn find_word(&self, word: &str) -> Option<Named> {
        let global = || self.program.resolve_word(Some(self.id), word);
        self.inner(Ident::of(word))
            .or_else(|| global().map(Named::Global))
    }

    /// A local or a field.
    #[inline]
    pub fn inner(&self, ident: Ident) -> Option<Named> {
        let Some(at) = self.tree.find_local(self.declaration, ident) else {
            return self.field(ident);
        };
        Some(match self.declaration.kind {
            Class => Named::Field(self.id, at),
            _ => Named::Local(self.id, at),
        })
    }

    #[inline]
    pub fn field(&self, ident: Ident) -> Option<Named> {
        Named::member(self.program, self.class?, ident)
    }

    /// Whose members follow `owner.` here. If that is declared nowhere, the compiler reads on as if it weren't there.
    pub fn members_of(&self, owner: &str) -> Option<Id> {
        match self.find_word(owner) {
            Some(named) => named.members(self.program),
            None => self.class,
        }
    }
}

/// The `self` of `self.level`, for the offset of `level`. A dot on an earlier line may be the end of a comment.
pub fn owner_before(text: &str, offset: usize) -> Option<&str> {
    let before = text[..offset].trim_end_matches(BLANKS).strip_suffix('.')?;
    let before = before.trim_end_matches(BLANKS);
    let start = before.trim_end_matches(is_name_char).len();
    Some(&text[Span::new(start, before.len())])
}
