use std::sync::Arc;

use super::{
    Action, Allow, Completion, Findings, Hint, Hover, Lens, Link, Query, Reference, Refusal,
    Signature, Symbol, Token,
};
use crate::text::{Edit, Place, Source, Span};

/// What a game's model answers about its files. A feature that it lacks answers with nothing.
pub trait Analysis: Send + Sync {
    fn check(&self, findings: &mut Findings);

    fn allows(&self) -> Vec<&Allow> {
        Vec::new()
    }

    /// What starts a comment, if an `allow` comment may be inserted.
    fn comment_marker(&self) -> Option<&'static str> {
        None
    }

    fn hover(&self, _file: &Arc<Source>, _offset: usize) -> Option<Hover> {
        None
    }

    fn definition(&self, _file: &Arc<Source>, _offset: usize) -> Vec<Place> {
        Vec::new()
    }

    fn references(&self, _file: &Arc<Source>, _offset: usize) -> Vec<Reference> {
        Vec::new()
    }

    /// The references within the file itself.
    fn highlights(&self, file: &Arc<Source>, offset: usize) -> Vec<Reference> {
        let mut found = self.references(file, offset);
        found.retain(|found| found.place.file.key == file.key);
        found
    }

    fn completions(&self, _file: &Arc<Source>, _offset: usize) -> Vec<Completion> {
        Vec::new()
    }

    /// The parameters of the call that is being typed.
    fn signature(&self, _file: &Arc<Source>, _offset: usize) -> Option<Signature> {
        None
    }

    /// The text that a rename here would change.
    fn rename_target(&self, _file: &Arc<Source>, _offset: usize) -> Option<Span> {
        None
    }

    fn rename(
        &self,
        _file: &Arc<Source>,
        _offset: usize,
        _new_name: &str,
    ) -> Result<Vec<Edit>, Refusal> {
        Err("Nothing here can be renamed.".into())
    }

    /// `_indent` is one level of indentation, for a file that has no habit of its own.
    fn format(&self, _file: &Arc<Source>, _indent: &str) -> Result<Vec<Edit>, Refusal> {
        Ok(Vec::new())
    }

    fn hints(&self, _file: &Arc<Source>, _range: Span) -> Vec<Hint> {
        Vec::new()
    }

    fn outline(&self, _file: &Arc<Source>) -> Vec<Symbol> {
        Vec::new()
    }

    /// The best matches in files that are too many to outline for each search.
    fn search_symbols(&self, _query: &Query) -> Vec<(Arc<Source>, Symbol)> {
        Vec::new()
    }

    fn folds(&self, _file: &Arc<Source>) -> Vec<Span> {
        Vec::new()
    }

    fn lenses(&self, _file: &Arc<Source>) -> Vec<Lens<'_>> {
        Vec::new()
    }

    /// Changes that are offered at a place without a finding, such as making a copy.
    fn actions(&self, _file: &Arc<Source>, _offset: usize) -> Vec<Action<'_>> {
        Vec::new()
    }

    /// In any order; each lies within one line.
    fn tokens(&self, _file: &Arc<Source>) -> Vec<Token> {
        Vec::new()
    }

    fn links(&self, _file: &Arc<Source>) -> Vec<Link> {
        Vec::new()
    }
}
