//! The editor features for Fight-AI scripts, `.src` lists and content scripts, a file each.

mod completion;
mod copy;
mod cursor;
pub(super) mod describe;
mod format;
pub(super) mod gear_card;
mod hints;
mod hover;
mod navigation;
pub(super) mod npc_card;
mod npc_hints;
mod outline;
mod rename;
mod renumber;
mod script;
pub(super) mod tactic_tests;
mod tactic_text;
mod tokens;
mod typing;

use std::sync::Arc;

use super::{Project, Scope, rules};
use crate::ide::*;
use crate::text::{Edit, Place, Source, Span};

impl Project {
    /// Answers for a Fight-AI script, and with nothing for any other file.
    fn in_script<T: Default>(&self, file: &Source, answer: impl FnOnce(usize) -> T) -> T {
        self.symbols
            .script_of(&file.key)
            .map(answer)
            .unwrap_or_default()
    }
}

impl Analysis for Project {
    fn check(&self, findings: &mut Findings) {
        rules::check(self, findings);
    }

    fn allows(&self) -> Vec<&Allow> {
        let in_scripts = self
            .symbols
            .judged_scripts()
            .flat_map(|(_, script)| &script.allows);
        let lists = self.lists.iter().flat_map(|list| &list.allows);
        let shared = lists.chain(self.content.allows());
        in_scripts
            .chain(shared.filter(|_| self.scope != Scope::Stray))
            .collect()
    }

    fn comment_marker(&self) -> Option<&'static str> {
        Some("//")
    }

    fn hover(&self, file: &Arc<Source>, offset: usize) -> Option<Hover> {
        hover::hover(self, file, offset)
    }

    fn definition(&self, file: &Arc<Source>, offset: usize) -> Vec<Place> {
        navigation::definition(self, file, offset)
    }

    fn references(&self, file: &Arc<Source>, offset: usize) -> Vec<Reference> {
        navigation::references(self, file, offset, self.content.positions())
    }

    fn highlights(&self, file: &Arc<Source>, offset: usize) -> Vec<Reference> {
        let position = self.content.position(&file.key);
        let searched = position.map_or(0..0, |position| position..position + 1);
        let mut found = navigation::references(self, file, offset, searched);
        found.retain(|found| found.place.file.key == file.key);
        found
    }

    fn completions(&self, file: &Arc<Source>, offset: usize) -> Vec<Completion> {
        match self.content.position(&file.key) {
            Some(script) => script::completion::completions(self, script, offset),
            None => self.in_script(file, |script| completion::completions(self, script, offset)),
        }
    }

    fn signature(&self, file: &Arc<Source>, offset: usize) -> Option<Signature> {
        match self.content.position(&file.key) {
            Some(script) => script::signature::signature_at(&*self.content, script, offset),
            None => self.in_script(file, |script| {
                script::signature::signature_at(&self.symbols, script, offset)
            }),
        }
    }

    fn actions(&self, file: &Arc<Source>, offset: usize) -> Vec<Action<'_>> {
        copy::actions(self, file, offset)
    }

    fn rename_target(&self, file: &Arc<Source>, offset: usize) -> Option<Span> {
        rename::target(self, file, offset)
    }

    fn rename(
        &self,
        file: &Arc<Source>,
        offset: usize,
        new_name: &str,
    ) -> Result<Vec<Edit>, Refusal> {
        rename::rename(self, file, offset, new_name)
    }

    fn format(&self, file: &Arc<Source>, indent: &str) -> Result<Vec<Edit>, Refusal> {
        self.symbols
            .script_of(&file.key)
            .map_or(Ok(Vec::new()), |script| {
                format::format(&self.symbols.scripts[script], indent)
            })
    }

    fn hints(&self, file: &Arc<Source>, range: Span) -> Vec<Hint> {
        if let Some(script) = self.symbols.script_of(&file.key) {
            return hints::hints(self, script);
        }
        self.content
            .position(&file.key)
            .map_or_else(Vec::new, |script| npc_hints::hints(self, script, range))
    }

    fn outline(&self, file: &Arc<Source>) -> Vec<Symbol> {
        match self.content.position(&file.key) {
            Some(script) => script::symbols::outline(&self.content, script),
            None => self.in_script(file, |script| outline::outline(self, script)),
        }
    }

    fn search_symbols(&self, query: &Query) -> Vec<(Arc<Source>, Symbol)> {
        script::symbols::search(&self.content, query)
    }

    fn folds(&self, file: &Arc<Source>) -> Vec<Span> {
        self.in_script(file, |script| outline::folds(self, script))
    }

    fn lenses(&self, file: &Arc<Source>) -> Vec<Lens<'_>> {
        self.in_script(file, |script| navigation::lenses(self, script))
    }

    fn tokens(&self, file: &Arc<Source>) -> Vec<Token> {
        self.in_script(file, |script| tokens::tokens(self, script))
    }

    fn links(&self, file: &Arc<Source>) -> Vec<Link> {
        navigation::links(self, file)
    }
}
