//! Whether a name is declared where it is used, and what type it has.
//!
//! The compiler reads once, in the order of the list. Only a name that is read may be declared later.

use super::checker::{BuiltIns, Checker, Global, Missing, Need, finding};
use super::rules::{TYPE_MISMATCH, VARIABLE_AS_CONSTANT};
use super::types::Type;
use crate::daedalus::DeclarationKind::{Class, Constant, Function, Instance, Prototype, Variable};
use crate::daedalus::{External, Home, Id, Ident, Name, Named, Scope};
use crate::ide::words::quote;

/// The compiler knows them without a declaration.
const OWN_WORDS: [&str; 3] = ["null", "nofunc", "this"];

/// What a name stands for and its type, as far as those are sure.
pub(super) type Found = (Option<Named>, Type);

const UNSURE: Found = (None, Type::Unknown);

impl<'a> Checker<'a> {
    #[inline]
    pub(super) fn global(&mut self, scope: &Scope, name: Name) -> Global {
        let word = scope.tree.op(name.node).name();
        let Some(word) = word.filter(|_| !scope.declaration.sees_namespaces) else {
            return self.find_global(scope, name);
        };
        if let Some(known) = self.globals[word as usize] {
            return known;
        }
        let global = self.find_global(scope, name);
        self.globals[word as usize] = Some(global);
        global
    }

    fn find_global(&mut self, scope: &Scope, name: Name) -> Global {
        let program = self.program;
        let declared = program.resolve(scope.id, name);
        if let Some(id) =
            declared.filter(|id| self.built_ins != BuiltIns::Unused || !id.is_built_in())
        {
            let declaration = program.declaration(id);
            return match program.versions(declaration.ident) {
                // Whether it was found as it is spelt depends on how its letters were read.
                _ if !declaration.is_ascii => Global::Accepted,
                [] => Global::Declared(id, self.type_of(Named::Global(id))),
                _ => Global::Redeclared(id),
            };
        }
        if let Some(external) = External::find(name.ident) {
            self.checked.calls_union |= external.home == Home::Union;
            return Global::External(external);
        }
        let spelling = scope.tree.spelling(name);
        let has_look_alike = || program.look_up(Ident::in_any_encoding(spelling)).is_some();
        if OWN_WORDS.iter().any(|word| name.is(word)) || (!spelling.is_ascii() && has_look_alike())
        {
            return Global::Accepted;
        }
        Global::Undeclared
    }

    /// Of its value, or of a function as a value.
    #[inline]
    pub(super) fn type_of(&self, named: Named) -> Type {
        let declaration = named.declaration(self.program);
        match declaration.kind {
            _ if declaration.is_broken => Type::Unknown,
            Function => Type::Func,
            Instance | Prototype => Type::Instance,
            Class => Type::Unknown,
            Constant | Variable => self.type_named(named.id(), declaration.type_name),
        }
    }

    #[inline]
    pub(super) fn type_named(&self, user: Id, name: Option<Name>) -> Type {
        let of_class = |name| {
            let class = self.program.resolve(user, name)?;
            (self.program.declaration(class).kind == Class).then_some(Type::Instance)
        };
        name.and_then(|name| Type::named(name.ident).or_else(|| of_class(name)))
            .unwrap_or(Type::Unknown)
    }

    /// A name without a dot before it.
    #[inline]
    pub(super) fn plain_name(&mut self, scope: &Scope, name: Name, need: Need) -> Found {
        let found = match scope.inner(name.ident) {
            Some(named @ Named::Field(class, _)) if class != scope.id => {
                (Some(named), self.type_of(named))
            }
            Some(named) => self.local(scope, name, named, need),
            None => self.global_name(scope, name, need),
        };
        if let (Need::Constant, Some(named)) = (need, found.0) {
            self.needs_constant(scope, name, named);
        }
        found
    }

    fn local(&mut self, scope: &Scope, name: Name, named: Named, need: Need) -> Found {
        let declaration = named.declaration(self.program);
        if declaration.name.start <= scope.tree.span(name.node).start {
            let is_sure = declaration.is_ascii;
            return if is_sure {
                (Some(named), self.type_of(named))
            } else {
                UNSURE
            };
        }
        // Until its declaration, the name may be a field or a global.
        let is_outer = scope.field(name.ident).is_some()
            || !matches!(self.global(scope, name), Global::Undeclared);
        if need != Need::Read && !is_outer {
            self.miss(scope, name, need, Some(named));
        }
        UNSURE
    }

    #[inline]
    pub(super) fn global_name(&mut self, scope: &Scope, name: Name, need: Need) -> Found {
        let (id, found) = match self.global(scope, name) {
            Global::Declared(id, own_type) => (id, (Some(Named::Global(id)), own_type)),
            Global::Redeclared(id) => (id, UNSURE),
            Global::External(_) | Global::Accepted => return UNSURE,
            Global::Undeclared => {
                self.miss(scope, name, need, None);
                return UNSURE;
            }
        };
        if id < scope.id || self.is_declared_by_now(scope, id, need) {
            if let (Need::Call | Need::Type | Need::Parent, Some(named)) = (need, found.0) {
                self.needs_kind(scope, name, named, need);
            }
            return found;
        }
        if need != Need::Read {
            self.miss(scope, name, need, Some(Named::Global(id)));
        }
        UNSURE
    }

    fn is_declared_by_now(&self, scope: &Scope, id: Id, need: Need) -> bool {
        let may_name_itself = match scope.declaration.kind {
            Constant | Variable => false,
            _ => need != Need::Parent,
        };
        let is_itself = id.script == scope.id.script
            && self.program.declaration(id).span == scope.declaration.span;
        let mut versions = self
            .program
            .versions(self.program.declaration(id).ident)
            .iter();
        versions
            .next()
            .is_some_and(|&first| first < scope.id || (first == scope.id && may_name_itself))
            || (is_itself && may_name_itself)
    }

    /// Only what is sure not to fit. A prototype may be called, and a `var func` may be too.
    fn needs_kind(&mut self, scope: &Scope, name: Name, named: Named, need: Need) {
        let own_type = self.type_of(named);
        let what = match (named.declaration(self.program).kind, need) {
            (Constant | Variable, _)
                if matches!(own_type, Type::Int | Type::Float | Type::String) =>
            {
                own_type.words()
            }
            (Class, Need::Call) => "a class",
            (Function, Need::Type | Need::Parent) => "a function",
            _ => return,
        };
        let needed = match need {
            Need::Call => "a function",
            Need::Type => "a type",
            Need::Parent => "a class or a prototype",
            _ => "an instance",
        };
        let span = scope.tree.name_span(name.node);
        let message = format!(
            "{} is {what}, but {needed} is needed here, so the compiler probably stops.",
            quote(&scope.tree.file[span])
        );
        self.add(finding(&TYPE_MISMATCH, scope, span, message));
    }

    fn needs_constant(&mut self, scope: &Scope, name: Name, named: Named) {
        let is_compiled = self.program.tree(named.id().script).file.is_compiled;
        if named.declaration(self.program).kind != Variable || is_compiled {
            return;
        }
        let span = scope.tree.name_span(name.node);
        let message = format!(
            "{} is a variable, but the compiler needs a fixed value here, and doesn't follow it in the game. \
             Use a number or a constant.",
            quote(&scope.tree.file[span])
        );
        self.add(finding(&VARIABLE_AS_CONSTANT, scope, span, message));
    }

    /// The `a` of `a.b`. If it is declared nowhere, the compiler reads a plain `b`, which is the node `field`.
    pub(super) fn owner(&mut self, scope: &Scope, name: Name, field: Name, need: Need) -> Found {
        if scope.inner(name.ident).is_none()
            && matches!(self.global(scope, name), Global::Undeclared)
            && (scope.inner(field.ident).is_some()
                || !matches!(self.global(scope, field), Global::Undeclared)
                || (scope.declaration.kind.has_parent() && scope.class.is_none()))
        {
            return UNSURE;
        }
        let found = self.plain_name(scope, name, need);
        if let Some(named) = found.0 {
            self.needs_kind(scope, name, named, Need::Read);
        }
        found
    }

    /// The `b` of `a.b`.
    pub(super) fn member(&mut self, scope: &Scope, owner: Option<Named>, name: Name) -> Found {
        let Some(holder) = owner.and_then(|owner| owner.members(self.program)) else {
            return UNSURE;
        };
        if let Some(named) = Named::member(self.program, holder, name.ident) {
            return match named {
                Named::Field(..) if named.declaration(self.program).is_ascii => {
                    (Some(named), self.type_of(named))
                }
                _ => UNSURE,
            };
        }
        let class = self.program.declaration(holder);
        if class.kind == Class && self.is_complete(holder) && scope.tree.spelling(name).is_ascii() {
            self.miss(scope, name, Need::Field(holder), None);
        }
        UNSURE
    }

    /// Whether all fields of a class are known.
    fn is_complete(&self, class: Id) -> bool {
        let declaration = self.program.declaration(class);
        (!class.is_built_in() || self.built_ins == BuiltIns::Complete)
            && !declaration.has_mistake()
            && self.program.versions(declaration.ident).is_empty()
    }

    #[cold]
    fn miss(&mut self, scope: &Scope, name: Name, need: Need, later: Option<Named>) {
        let span = scope.tree.name_span(name.node);
        let spelling = &scope.tree.file[span];
        if matches!(need, Need::Read | Need::Target | Need::Constant) {
            let may_be_field = scope.class.is_some_and(|class| !self.is_complete(class));
            if may_be_field || (!spelling.is_ascii() && self.has_look_alike(scope, spelling)) {
                return;
            }
        }
        self.checked.missing.push(Missing {
            ident: name.ident,
            span,
            need,
            user: scope.id,
            later,
        });
    }

    /// Whether its class has a field that is this name in another encoding.
    fn has_look_alike(&self, scope: &Scope, spelling: &str) -> bool {
        let Some(class) = scope.class else {
            return false;
        };
        let fields = self
            .program
            .tree(class.script)
            .locals(self.program.declaration(class));
        let alike = Ident::in_any_encoding(spelling);
        fields
            .iter()
            .any(|it| !it.is_ascii && Ident::in_any_encoding(&it.key) == alike)
    }
}
