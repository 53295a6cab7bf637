//! The scripts that a run finds its names in.

use smallvec::SmallVec;

use crate::daedalus::{DeclarationKind, Head, Id, Outline};
use crate::limits::RUN_DEPTH;

/// Scripts that are compiled together.
pub trait Program {
    /// `key` is a name in upper case.
    fn find(&self, key: &str) -> Option<Id>;

    fn outline(&self, script: usize) -> &Outline;

    fn head(&self, id: Id) -> &Head {
        &self.outline(id.script).heads[id.index]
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
