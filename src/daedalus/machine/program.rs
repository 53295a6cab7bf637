//! The scripts that a run finds its names in.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::cancel::stop_if_cancelled;
use crate::daedalus::{Cause, DeclarationKind, Head, Id, Name, Outline, Unknown, code_tokens};
use crate::limits::RUN_DEPTH;
use crate::text::Place;

/// Scripts that are compiled together.
pub trait Program {
    /// `key` is a name in upper case.
    fn find(&self, key: &str) -> Option<Id>;

    fn outline(&self, script: usize) -> &Outline;

    fn head(&self, id: Id) -> &Head {
        &self.outline(id.script).heads[id.index]
    }

    fn text(&self, script: usize) -> &str {
        self.outline(script).file.text()
    }

    fn declared_name(&self, id: Id) -> Place {
        self.outline(id.script).name(id.index)
    }

    /// One that points at a declaration's name.
    fn unknown(&self, cause: Cause, id: Id) -> Unknown {
        Unknown::new(cause, id.script, self.head(id).name)
    }

    /// `ids`, the declarations of the names in them that are of a kind that `follows`, and so on.
    /// It goes by token, and so finds those in a dialect too.
    fn with_all_used(
        &self,
        mut ids: Vec<Id>,
        follows: fn(DeclarationKind) -> bool,
    ) -> FxHashSet<Id> {
        let mut found: FxHashSet<_> = ids.iter().copied().collect();
        // Names that are declared together have one text.
        let mut texts_read = FxHashSet::default();
        while let Some(id) = ids.pop() {
            stop_if_cancelled();
            let head = self.head(id);
            if !texts_read.insert((id.script, head.span)) {
                continue;
            }
            for token in code_tokens(self.text(id.script), head.span) {
                if token.is_name()
                    && let Some(used) = self.find(&Name::key(token.text))
                    && follows(self.head(used).kind)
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
        while let Some(key) = &self.head(child).parent
            && let Some(parent) = self.find(key)
            && matches!(
                self.head(parent).kind,
                DeclarationKind::Prototype | DeclarationKind::Class
            )
            && ancestors.len() < RUN_DEPTH
        {
            ancestors.push(parent);
            child = parent;
        }
        ancestors
    }
}
