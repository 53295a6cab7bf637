//! Changes to the content scripts, and what the scripts would be after them.

use std::collections::BTreeMap;

use super::program::Content;
use super::script::ContentScript;
use crate::text::{Edit, Source, Span, apply_edits};

impl Content {
    /// Edits to other files are left out.
    pub fn with_edits(&self, edits: &[Edit]) -> Self {
        let mut by_script = BTreeMap::<_, Vec<_>>::new();
        for edit in edits {
            if let Some(position) = self.position(&edit.place.file.key) {
                by_script.entry(position).or_default().push(edit);
            }
        }
        self.with_scripts(by_script.into_iter().map(|(position, edits)| {
            let file = &self.script(position).file;
            ContentScript::parse(Source::new(&file.path, apply_edits(file.text(), edits)))
        }))
    }

    /// Adds a constant below the last `FAI_` constant of the script that has the most.
    pub fn declare_tactic(&self, name: &str, number: i32) -> Option<Edit> {
        let scripts = self.scripts().map(|(_, script)| script);
        let script = scripts.max_by_key(|script| script.tactic_words.constants.len())?;
        let last = script.declarations[*script.tactic_words.constants.last()?].span;
        let file = &script.file;
        let declaration = format!("{}const int {name} = {number};", file.indent(last.start));
        // A new line below must not land in a comment or a declaration that starts on this one.
        let rest = file[Span::new(last.end, file.line(last.end).end.max(last.end))].trim_start();
        if rest.is_empty() || rest.starts_with("//") {
            return Some(file.insert_below(last.end, &[declaration]));
        }
        Some(
            file.place(Span::at(last.end))
                .replace(format!("{}{declaration}", file.line_end())),
        )
    }
}
