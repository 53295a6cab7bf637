//! Scripts that are compiled together, and how a global name is found in them.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::globals::Start;
use super::id::Id;
use super::ident::Ident;
use super::syntax::{Declaration, DeclarationKind, Form, Name, Script};
use crate::cancel::stop_if_cancelled;
use crate::limits::RUN_DEPTH;
use crate::text::Place;

/// Union keeps what a script declares again under the same name with this ending.
const OLD: &str = "_old";

pub trait Program {
    /// The script at a position in compile order.
    fn tree(&self, script: usize) -> &Script;

    /// The declaration that counts for a name.
    fn look_up(&self, ident: Ident) -> Option<Id>;

    /// All declarations of a name in compile order, if it has several.
    fn versions(&self, ident: Ident) -> &[Id];

    /// The instance that the game is started with as the player, if it isn't the usual one.
    fn player(&self) -> Option<&str> {
        None
    }

    /// What a global variable for numbers holds when a new game starts.
    fn start_of(&self, _variable: Ident) -> Start {
        Start::Unknown
    }

    /// Says that a result depends on a declaration which it hasn't looked up by name.
    fn record_use(&self, _id: Id) {}

    /// Says that a result holds a place in this declaration's script, and so is outdated by any edit there.
    fn record_place(&self, _id: Id) {}

    /// The declaration of the same name as `id` that the compiler has when it gets to `user`.
    fn declared_before(&self, id: Id, user: Id) -> Option<Id> {
        if id < user {
            return Some(id);
        }
        let versions = self.versions(self.declaration(id).ident);
        let count = versions.partition_point(|&version| version < user);
        versions[..count].last().copied()
    }

    fn find(&self, name: &str) -> Option<Id> {
        self.resolve_word(None, name)
    }

    /// The global that a name means within the declaration `user`.
    fn resolve(&self, user: Id, name: Name) -> Option<Id> {
        if !self.declaration(user).sees_namespaces
            && let Some(id) = self.look_up(name.ident)
        {
            return Some(id);
        }
        self.resolve_word(Some(user), self.tree(user.script).spelling(name))
    }

    fn resolve_word(&self, user: Option<Id>, word: &str) -> Option<Id> {
        if let Some(id) = self.in_namespaces(user, word) {
            return Some(id);
        }
        if !word.is_ascii() {
            let alike = Ident::in_any_encoding(word);
            return self
                .look_up(alike)
                .filter(|_| self.versions(alike).is_empty());
        }
        let (base, ending) = word.split_at(word.len().checked_sub(OLD.len())?);
        if !ending.eq_ignore_ascii_case(OLD) {
            return None;
        }
        let latest = self.in_namespaces(user, base)?;
        let ident = self.declaration(latest).ident;
        let replacing = user.filter(|&user| self.declaration(user).ident == ident);
        self.declared_before(latest, replacing.unwrap_or(latest))
    }

    /// From the user's namespace outwards, then through `Using`. Each `:` before the word starts one further out.
    fn in_namespaces(&self, user: Option<Id>, word: &str) -> Option<Id> {
        let name = word.trim_start_matches(':');
        let Some(user) = user.filter(|&user| self.declaration(user).sees_namespaces) else {
            return self.look_up(Ident::of(name));
        };
        let within = |space: &str| self.look_up(Ident::of(&format!("{space}:{name}")));
        let key = &self.declaration(user).key;
        let own_spaces = key.rmatch_indices(':').map(|(end, _)| &key[..end]);
        own_spaces
            .skip(word.len() - name.len())
            .find_map(within)
            .or_else(|| self.look_up(Ident::of(name)))
            .or_else(|| {
                self.tree(user.script)
                    .using
                    .iter()
                    .find_map(|it| within(it))
            })
    }

    fn declaration(&self, id: Id) -> &Declaration {
        &self.tree(id.script).declarations[id.index]
    }

    /// Whether no other declaration of its name takes its place.
    fn counts(&self, id: Id) -> bool {
        self.look_up(self.declaration(id).ident) == Some(id)
    }

    /// Whether only the game's start shows if it counts, or another declaration of its name.
    fn is_undecided(&self, id: Id) -> bool {
        let declaration = self.declaration(id);
        declaration.form == Form::Conditional && !self.versions(declaration.ident).is_empty()
    }

    fn text(&self, script: usize) -> &str {
        self.tree(script).file.text()
    }

    /// As its declaration spells it.
    fn spelling(&self, id: Id) -> &str {
        &self.tree(id.script).file[self.declaration(id).name]
    }

    fn declared_name(&self, id: Id) -> Place {
        self.tree(id.script).declared_name(id.index)
    }

    /// `ids`, the declarations of the names in them that are of a kind that `follows`, and so on.
    fn with_all_used(
        &self,
        mut ids: Vec<Id>,
        follows: fn(DeclarationKind) -> bool,
    ) -> FxHashSet<Id> {
        let mut found: FxHashSet<_> = ids.iter().copied().collect();
        // Instances that are declared together have the same nodes.
        let mut read = FxHashSet::default();
        while let Some(id) = ids.pop() {
            stop_if_cancelled();
            let (tree, nodes) = (self.tree(id.script), self.declaration(id).nodes());
            if !read.insert((id.script, nodes.clone())) {
                continue;
            }
            for name in nodes.filter_map(|node| tree.name(node)) {
                if let Some(used) = self.resolve(id, name)
                    && follows(self.declaration(used).kind)
                    && found.insert(used)
                {
                    ids.push(used);
                }
            }
        }
        found
    }

    /// An instance's prototypes, the nearest first, and then its class. It ends early at one that isn't declared.
    fn ancestors(&self, id: Id) -> SmallVec<[Id; 4]> {
        let mut ancestors = SmallVec::new();
        let mut child = id;
        while let Some(name) = self.declaration(child).parent()
            && let Some(parent) = self.resolve(child, name)
            && matches!(
                self.declaration(parent).kind,
                DeclarationKind::Prototype | DeclarationKind::Class
            )
            && ancestors.len() < RUN_DEPTH
        {
            ancestors.push(parent);
            child = parent;
        }
        ancestors
    }

    /// Of an instance or a prototype.
    fn class_of(&self, id: Id) -> Option<Id> {
        let root = *self.ancestors(id).last()?;
        (self.declaration(root).kind == DeclarationKind::Class).then_some(root)
    }
}
