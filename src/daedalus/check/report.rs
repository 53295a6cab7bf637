//! Makes findings of the checked scripts of one program.

use std::sync::Arc;

use super::checker::Checked;
use super::rules::OTHER_COMPILER;
use crate::daedalus::{Names, Script};
use crate::ide::words::quote;
use crate::ide::{Finding, Rule};
use crate::text::PathKey;

/// What only the project knows of a program.
pub struct Report<'a> {
    pub names: &'a Names,
    /// The scripts that get findings, each with its position. They are in compile order.
    pub checked: Vec<(usize, Arc<Checked>)>,
    /// The one file whose findings are wanted.
    pub only_in: Option<&'a PathKey>,
    /// The scripts before this position are the game's, whose names the others may declare again.
    pub first_own: usize,
    /// The rule for a missing name, what to do about one, and the list that sets the order.
    pub name_rule: &'static Rule,
    pub advice: &'a str,
    pub list: &'a str,
    /// Names that people guess, each with the real one. Both are in upper case.
    pub guesses: &'a [(&'a str, &'a str)],
    /// A name that isn't found is sure not to be in the game.
    pub has_all_names: bool,
    /// And one that is found late isn't also somewhere earlier.
    pub has_all_scripts: bool,
    pub is_patch: bool,
    /// Something outside the scripts shows that Union is in use.
    pub has_union: bool,
    /// The functions of plugins. A `*` at the end stands for anything.
    pub plugin_functions: &'a [String],
}

impl Report<'_> {
    /// The hint that stands for all findings, if the scripts are for another compiler.
    pub fn other_compiler(&self) -> Option<Finding> {
        let mut scripts = self.names.scripts[self.first_own..].iter();
        let sign = scripts.find_map(|script| Some(script.file.place(script.foreign_syntax?)))?;
        let message = format!(
            "{} is for another compiler than the game's. combat-ls doesn't know that one, \
             so it doesn't check whether the scripts of {} compile.",
            quote(sign.text()),
            self.list
        );
        Some(OTHER_COMPILER.at(sign, message))
    }

    /// All but those of names that are declared twice.
    pub fn findings(&self) -> Vec<Finding> {
        let (has_union, mut findings) = (self.is_under_union(), Vec::new());
        for (position, checked) in &self.checked {
            let script = &self.names.scripts[*position];
            findings.extend_from_slice(&script.errors);
            findings.extend_from_slice(&checked.findings);
            if !self.is_patch {
                findings.extend_from_slice(&checked.duplicate_locals);
            }
            if !has_union {
                findings.extend_from_slice(&script.errors_without_union);
            }
        }
        findings.extend(self.missing_names(has_union));
        findings
    }

    pub(super) fn is_under_union(&self) -> bool {
        self.has_union
            || self.names.scripts.iter().any(|it| it.has_union_syntax)
            || self.checked.iter().any(|(_, it)| it.calls_union)
    }

    /// Whether the findings of one script can be told without checking the others.
    pub fn stands_alone(names: &Names, position: usize, checked: &Checked) -> bool {
        let script: &Script = &names.scripts[position];
        checked.missing.is_empty()
            && script.errors_without_union.is_empty()
            && !names
                .duplicates()
                .iter()
                .any(|(it, _)| it.script == position)
    }
}
