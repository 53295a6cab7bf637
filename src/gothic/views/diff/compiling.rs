//! A side that stops compiling is the change that matters most: the game doesn't start.

use super::headings::COMPILING;
use crate::balance::{Change, ChangeKind, Comparison, Shift};
use crate::gothic::Project;
use crate::gothic::rules::{errors_of_content, errors_of_fight_ai};
use crate::ide::Finding;
use crate::ide::words::count;
use crate::text::file_name;

/// The list that stands for each of the game's two programs, and what stops its compiler.
type Program = (&'static str, fn(&Project) -> Vec<Finding>);
const PROGRAMS: [Program; 2] = [
    ("Gothic.src", errors_of_content),
    ("Fight.src", errors_of_fight_ai),
];

pub fn compare(old: &Project, new: &Project, comparison: &mut Comparison) {
    let mut changes = Vec::new();
    for (list, errors_of) in PROGRAMS {
        let (before, after) = (errors_of(old), errors_of(new));
        let name = if new.content.listing.is_patch {
            "The patch"
        } else {
            list
        };
        let (text, for_players) = match (before.first(), after.first()) {
            (None, None) => continue,
            (Some(_), Some(first)) => {
                let first = in_words(first, after.len());
                comparison.leave_out(format!(
                    "Neither side's {list} compiles. In the new one, {first}"
                ));
                continue;
            }
            (None, Some(first)) => {
                let text = format!(
                    "{name} no longer compiles, so the game doesn't start: {}",
                    in_words(first, after.len())
                );
                (text.clone(), text)
            }
            (Some(_), None) => (
                format!("{name} compiles again"),
                "The scripts compile again, so the game starts".into(),
            ),
        };
        let mut change = Change::new(
            COMPILING.into(),
            ChangeKind::Changed,
            vec![list.into()],
            text,
        );
        change.values = vec![Shift::new(
            list,
            "compiles",
            [before.is_empty(), after.is_empty()],
        )];
        changes.push(change.noted(COMPILING, for_players));
    }
    comparison.changes.splice(..0, changes);
}

/// "line 3 of Boss.d is the first of 2 errors. `B_Fight` isn't declared."
fn in_words(first: &Finding, errors: usize) -> String {
    let file = &first.place.file;
    let line = file.line_number(first.place.span.start) + 1;
    let which = match errors {
        1 => "an error".into(),
        _ => format!("one of {}", count(errors, "error")),
    };
    format!(
        "line {line} of {} has {which}. {}",
        file_name(&file.path),
        first.message
    )
}
