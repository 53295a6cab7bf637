//! What fixes, formatting and renumbering must keep.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::Arc;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::TestRunner;
use serde_json::Value;

use super::exercise::{combat, findings, patch, project};
use super::{seeded, texts};
use crate::gothic::Scope;
use crate::gothic::fights::Fights;
use crate::gothic::views::json::{Subjects, json};
use crate::ide::{Analysis, Finding, Safety, Severity};
use crate::redguard::schema::Table;
use crate::redguard::{self, Combat};
use crate::text::{Edit, Source, apply_edits};

/// A text, analysed.
struct Read {
    file: Arc<Source>,
    analysis: Box<dyn Analysis>,
    /// All that the game loads.
    behaviour: Value,
}

fn read_ini(text: &str) -> Read {
    let combat = combat(text);
    Read {
        file: combat.file().clone(),
        behaviour: redguard::views::show::json(&combat),
        analysis: Box::new(combat),
    }
}

fn read_script(text: &str) -> Read {
    let file = Source::new("FAI_A.d", text);
    let project = project(Scope::Lone, &file, None, None);
    let shown = json(
        &Fights::new(&project),
        &Subjects::default(),
        None,
        Vec::new(),
        |_| String::new(),
    );
    let mut behaviour: Value = serde_json::from_str(&shown).unwrap();
    // An edit may move what it keeps.
    for tactic in behaviour["tactics"].as_array_mut().unwrap() {
        for situation in tactic["situations"].as_array_mut().unwrap() {
            situation["line"].take();
        }
    }
    Read {
        file,
        behaviour,
        analysis: Box::new(project),
    }
}

/// Where an offset is after `edits`.
fn moved(offset: usize, edits: &[Edit]) -> usize {
    let before = edits.iter().filter(|edit| edit.place.span.end <= offset);
    before.fold(offset, |offset, edit| {
        offset + edit.text.len() - edit.place.span.len()
    })
}

/// A fix that makes the engine read more text can bring to light errors that the text had all along.
const UNCOVERING: [&str; 8] = [
    "scan-cutoff",
    "misnumbered-section",
    "unknown-section",
    "unknown-key",
    "malformed-line",
    "invalid-number",
    "missing-field",
    "duplicate-key",
];

fn check_fixes(text: &str, read: fn(&str) -> Read) -> Result<(), TestCaseError> {
    let before = read(text);
    let old = findings(&*before.analysis);
    for (finding, fix) in old
        .iter()
        .flat_map(|finding| finding.fixes.iter().map(move |fix| (finding, fix)))
    {
        let fixed = apply_edits(text, &fix.edits);
        let after = read(&fixed);
        let new = findings(&*after.analysis);
        let context = format!("{}: {}\n{fixed}", finding.rule.name, fix.title);

        let of_rule = |all: &[Finding]| {
            all.iter()
                .filter(|other| other.rule == finding.rule)
                .count()
        };
        let alike = |all: &[Finding]| {
            all.iter()
                .filter(|other| other.message == finding.message)
                .count()
        };
        // A fix can bring to light a finding of the same words on another line.
        let start = moved(finding.place.span.start, &fix.edits);
        let line = after.file.line(start.min(fixed.len()));
        let is_still_there = new
            .iter()
            .any(|other| other.rule == finding.rule && line.touches(other.place.span.start));
        let is_gone = !is_still_there || of_rule(&new) < of_rule(&old) || alike(&new) < alike(&old);
        prop_assert!(is_gone, "the finding stays after {}", context);

        let is_inserted = |error: &Finding| {
            let start = |edit: &Edit| moved(edit.place.span.end, &fix.edits) - edit.text.len();
            fix.edits.iter().any(|edit| {
                edit.text.contains('\n')
                    && (start(edit)..start(edit) + edit.text.len())
                        .contains(&error.place.span.start)
            })
        };
        let errors = |all: &[Finding]| {
            all.iter()
                .filter(|finding| finding.severity == Severity::Error)
                .count()
        };
        let may_uncover = fix.safety != Safety::Safe && UNCOVERING.contains(&finding.rule.name);
        prop_assert!(
            errors(&new) <= errors(&old) || may_uncover,
            "an error comes with {}",
            context
        );
        prop_assert!(
            !new.iter()
                .any(|new| new.severity == Severity::Error && is_inserted(new)),
            "an error is written by {}",
            context
        );
        prop_assert!(
            fix.safety != Safety::Safe || after.behaviour == before.behaviour,
            "the game changes with {}",
            context
        );
    }
    Ok(())
}

/// Whether an edit was made. A property that only ever meets refusals would prove nothing.
type Tried = Result<bool, TestCaseError>;

/// Also fails if more than half of the cases are refused.
fn hold<S: Strategy>(cases: S, property: impl Fn(S::Value) -> Tried) {
    let (done, refused) = (Cell::new(0), Cell::new(0));
    let outcome = TestRunner::new(seeded(300)).run(&cases, |case| {
        let tally = if property(case)? { &done } else { &refused };
        tally.set(tally.get() + 1);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    let (done, refused) = (done.get(), refused.get());
    assert!(
        done >= refused,
        "{refused} cases were refused, and only {done} done"
    );
}

fn check_format(text: &str, read: fn(&str) -> Read) -> Tried {
    let before = read(text);
    let Ok(edits) = before.analysis.format(&before.file, "\t") else {
        return Ok(false);
    };
    let after = read(&apply_edits(text, &edits));
    prop_assert_eq!(&after.behaviour, &before.behaviour);
    let again = after.analysis.format(&after.file, "\t");
    prop_assert!(
        again.as_ref().is_ok_and(Vec::is_empty),
        "{:?} in {:?}",
        again,
        after.file.text()
    );
    Ok(true)
}

/// The text of each move that each combo plays, by the combo's place in the file.
fn plays(combat: &Combat) -> Vec<Vec<Option<Vec<String>>>> {
    let moves = |step: &redguard::Move| {
        let fields = step
            .section?
            .fields
            .iter()
            .filter(|entry| entry.field.is_some_and(|field| !field.is_for_combos()));
        Some(
            fields
                .map(|entry| combat.text(entry.span()).to_owned())
                .collect(),
        )
    };
    let combos = combat
        .in_file_order(Table::Attack)
        .filter(|&(number, section)| {
            combat
                .step(number)
                .section
                .is_some_and(|first| std::ptr::eq(first, section))
        });
    combos
        .map(|(number, section)| {
            combat
                .attack(number, section)
                .moves
                .iter()
                .map(moves)
                .collect()
        })
        .collect()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_fix_in_combat_ini_removes_its_finding_and_adds_no_error(text in texts::ini()) {
        check_fixes(&text, read_ini)?;
    }

    #[test]
    fn a_fix_in_a_script_removes_its_finding_and_adds_no_error(text in texts::script()) {
        check_fixes(&text, read_script)?;
    }

    #[test]
    fn a_fix_in_a_patch_leaves_no_line_that_the_manager_drops(original in texts::ini(), text in texts::patch()) {
        check_patch_fixes(&original, &text)?;
    }
}

fn read_patch(original: &str, text: &str) -> Read {
    let file = Source::new("INI Changes.txt", text);
    let patch = patch(Some(original), &file);
    Read {
        file,
        behaviour: redguard::views::show::json(patch.result().combat()),
        analysis: Box::new(patch),
    }
}

fn check_patch_fixes(original: &str, text: &str) -> Result<(), TestCaseError> {
    let before = read_patch(original, text);
    for finding in findings(&*before.analysis) {
        for fix in &finding.fixes {
            let fixed = apply_edits(text, &fix.edits);
            let is_indented = |line: &str| line.is_empty() || line.starts_with(' ');
            prop_assert!(
                fixed.lines().skip(1).all(is_indented),
                "{}:\n{}",
                fix.title,
                fixed
            );
            if fix.safety == Safety::Safe {
                let after = read_patch(original, &fixed);
                prop_assert_eq!(
                    &after.behaviour,
                    &before.behaviour,
                    "{}:\n{}",
                    fix.title,
                    fixed
                );
            }
        }
    }
    Ok(())
}

/// Mostly as they are, since a file with a syntax error is refused.
fn sometimes_mangled<S: Strategy<Value = String> + 'static>(
    texts: fn() -> S,
) -> impl Strategy<Value = String> {
    prop_oneof![3 => texts(), 1 => texts::mangled(texts())]
}

#[test]
fn formatting_combat_ini_keeps_the_game_and_is_idempotent() {
    hold(sometimes_mangled(texts::ini), |text| {
        check_format(&text, read_ini)
    });
}

#[test]
fn formatting_a_patch_keeps_the_game_and_is_idempotent() {
    let read = |text: &str| read_patch("[attack00]\ntype=0\ndamage=3\n", text);
    hold(texts::mangled(texts::patch()), |text| {
        check_format(&text, read)
    });
}

#[test]
fn formatting_a_script_keeps_the_game_and_is_idempotent() {
    hold(sometimes_mangled(texts::script), |text| {
        check_format(&text, read_script)
    });
}

#[test]
fn a_renumbered_combo_plays_the_same_moves() {
    hold((texts::ini(), any::<Index>(), 0..8), |(text, which, to)| {
        let before = combat(&text);
        let attacks: Vec<_> = before
            .in_file_order(Table::Attack)
            .map(|(_, section)| section)
            .collect();
        // A step that names a free number is meant to gain the attack that moves there.
        let is_named = attacks
            .iter()
            .any(|section| section.steps().any(|step| step == to));
        prop_assume!(before.step(to).section.is_some() || !is_named);
        let header = which.get(&attacks).span.start;
        let Ok(edits) = before.rename(before.file(), header, &to.to_string()) else {
            return Ok(false);
        };
        let after = combat(&apply_edits(&text, &edits));
        prop_assert!(after.step(to).section.is_some());
        prop_assert_eq!(plays(&after), plays(&before));
        Ok(true)
    });
}

/// The situations of each tactic that loads, by its number.
fn tactics(read: &Read) -> BTreeMap<i64, Value> {
    let tactics = read.behaviour["tactics"].as_array().unwrap().iter();
    tactics
        .map(|tactic| {
            (
                tactic["index"].as_i64().unwrap(),
                tactic["situations"].clone(),
            )
        })
        .collect()
}

#[test]
fn a_renumbered_tactic_has_the_same_moves() {
    hold((texts::script(), 2..20i64), |(text, to)| {
        let text =
            format!("instance FA_ENEMY_STORMPREHIT_1 (C_FightAI) {{ move[0] = 4; }};\n{text}");
        let before = read_script(&text);
        let name = "instance F".len();
        let Ok(edits) = before.analysis.rename(&before.file, name, &to.to_string()) else {
            return Ok(false);
        };
        let mut wanted = tactics(&before);
        let moves = wanted.remove(&1).unwrap();
        prop_assert!(wanted.insert(to, moves).is_none());
        prop_assert_eq!(tactics(&read_script(&apply_edits(&text, &edits))), wanted);
        Ok(true)
    });
}
