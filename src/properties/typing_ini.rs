//! A COMBAT.INI that is checked edit by edit has the findings of one that is checked afresh.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::{exercise, seeded};
use crate::redguard::Combat;
use crate::text::Source;

const CLEAN: &str = include_str!("../../fixtures/redguard/clean/COMBAT.INI");

/// Lines that change what loads, what a combo plays, or only their own section.
const TYPED: &[&str] = &[
    "",
    "type=2",
    "type=9",
    "damage=x",
    "max_taunts=3",
    "[attack01]",
    "[attack01",
    "attack01]",
    "[taunt00]",
    "[misc]",
    "; combat-ls: allow(missing-field)",
];

fn findings(combat: &Combat) -> String {
    format!("{:#?}", exercise::findings(combat))
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn a_combat_ini_that_is_typed_in_equals_a_fresh_one(
        edits in prop::collection::vec((any::<Index>(), select(TYPED), any::<bool>()), 1..8),
    ) {
        let mut lines: Vec<_> = CLEAN.lines().collect();
        // The lines that other sections depend on. Most of the file is taunts, so few of those are taken.
        let mut targets: Vec<_> = (0..lines.len()).collect();
        targets.retain(|&at| ["[", "type", "max_taunts"].iter().any(|start| lines[at].starts_with(start)));
        targets.truncate(200);
        let mut typed = exercise::combat(&lines.join("\n"));
        prop_assert_eq!(findings(&typed), "[]");
        for (line, text, is_kept) in edits {
            let mut edited = lines.clone();
            edited[*line.get(&targets)] = text;
            let text = edited.join("\n");
            let ini = Arc::unwrap_or_clone(typed.ini).reparse(Source::new("COMBAT.INI", &*text));
            typed = Combat::of(Arc::new(ini), Arc::default());
            prop_assert_eq!(findings(&typed), findings(&exercise::combat(&text)));
            if is_kept {
                lines = edited;
            }
        }
    }
}
