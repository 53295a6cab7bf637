use std::ops::Deref;
use std::sync::Arc;

use super::schema::Lookup;
use crate::daedalus::{DeclarationKind, Script};
use crate::text::Source;

/// A script that `Fight.src` compiles, with what its names mean to the engine. It lasts until its file changes.
pub struct FightScript {
    pub tree: Arc<Script>,
    /// For each declaration, how the engine finds an instance of that name.
    pub lookups: Vec<Option<Lookup>>,
}

impl FightScript {
    pub fn parse(file: Arc<Source>) -> Self {
        let tree = Arc::new(Script::parse(file));
        let lookups = tree
            .declarations
            .iter()
            .map(|declaration| match declaration.kind {
                DeclarationKind::Instance => Lookup::parse(&declaration.key),
                _ => None,
            });
        Self {
            lookups: lookups.collect(),
            tree,
        }
    }
}

impl Deref for FightScript {
    type Target = Script;

    fn deref(&self) -> &Script {
        &self.tree
    }
}
