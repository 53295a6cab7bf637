//! Mistakes in how a content script gives an NPC its tactic.

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::{TACTIC_OVERWRITTEN, UNDECLARED_TACTIC};
use crate::daedalus::{Assignment, Name, Program, Statement, is_name};
use crate::gothic::Project;
use crate::gothic::content::{Content, ContentScript};
use crate::gothic::schema::{TACTIC_FIELD, TACTIC_PREFIX};
use crate::ide::words::{closest, did_you_mean, quote};
use crate::ide::{Findings, Fix, Safety};

/// Far more than a mod declares; it keeps a file of nothing but typos from taking long.
const MOST_CANDIDATES: usize = 500;

/// Gives the keys of the undeclared names that it has reported.
pub fn check(project: &Project, findings: &mut Findings) -> FxHashSet<SmolStr> {
    let content = &*project.content;
    for (_, script) in content.notable_scripts() {
        for in_one_body in script
            .tactic_words()
            .assignments
            .chunk_by(|a, b| a.head == b.head)
        {
            if let [first, _, ..] = in_one_body
                && let Some(owner) = script.owner(first)
            {
                check_overwritten(script, owner, findings);
            }
        }
    }
    let mut undeclared = FxHashSet::default();
    // A patch uses the names of the game's compiled content.
    if content.declares_tactics() && !project.is_patch {
        for (_, script) in content.scripts_with_other_names() {
            check_names(content, script, &mut undeclared, findings);
        }
    }
    undeclared
}

fn check_overwritten(script: &ContentScript, owner: usize, findings: &mut Findings) {
    let Some((tree, position)) = script.outline().parse(owner) else {
        return;
    };
    let declaration = &tree.declarations[position];
    // In a dialect, `#if` and its like may choose between the two.
    if declaration.body.as_ref().is_none_or(|body| body.is_broken) {
        return;
    }
    let file = &script.file;
    let assignments: Vec<_> = declaration
        .statements()
        .iter()
        .filter_map(tactic_assignment)
        .collect();
    for pair in assignments.windows(2) {
        let (lost, later) = (pair[0], pair[1]);
        let (old, new) = (&file[lost.value.span], &file[later.value.span]);
        if later.compound.is_some() || !(is_name(new) || new.parse::<i32>().is_ok()) {
            continue;
        }
        let outcome = if old.eq_ignore_ascii_case(new) {
            "both times to the same".into()
        } else {
            format!(
                "and the last one counts, so {} replaces {}",
                quote(new),
                quote(old)
            )
        };
        let message = format!(
            "The tactic is set twice in this body, {outcome}. Remove one of the two lines."
        );
        let removal = Fix::new(
            Safety::Manual,
            format!("Remove the earlier {}", quote(old)),
            [file.place(lost.span).remove()],
        );
        let finding = TACTIC_OVERWRITTEN.at(file.place(later.span), message);
        findings.add(
            finding
                .because(file.place(lost.span), "first set here")
                .fix(removal),
        );
    }
}

fn tactic_assignment(statement: &Statement) -> Option<&Assignment> {
    let Statement::Assignment(assignment) = statement else {
        return None;
    };
    let is_own = assignment
        .owner
        .as_ref()
        .is_none_or(|owner| owner.key == "SELF");
    (is_own && assignment.target.key.eq_ignore_ascii_case(TACTIC_FIELD)).then_some(assignment)
}

fn check_names(
    content: &Content,
    script: &ContentScript,
    undeclared: &mut FxHashSet<SmolStr>,
    findings: &mut Findings,
) {
    let mut trees = FxHashMap::default();
    for given in script
        .tactic_words()
        .assignments
        .iter()
        .filter(|given| !given.is_literal)
    {
        let name = &script.file[given.value];
        let key = Name::key(name);
        if content.is_tactic_constant(&key) || !is_name(name) {
            continue;
        }
        let constants = content
            .tactics()
            .keys()
            .flat_map(|&number| content.names(number));
        let meant = closest(name, constants.take(MOST_CANDIDATES));
        // Any other name may well be declared in a script that the mod doesn't hold.
        if (meant.is_none() && !key.starts_with(TACTIC_PREFIX)) || content.find(&key).is_some() {
            continue;
        }
        let around = given.head.and_then(|head| {
            trees
                .entry(head)
                .or_insert_with(|| script.outline().parse(head))
                .as_ref()
        });
        if around.is_some_and(|(tree, position)| tree.declarations[*position].local(&key).is_some())
        {
            continue;
        }
        undeclared.insert(key);
        let advice = match meant {
            Some(_) => did_you_mean(meant),
            None => " Declare it beside the other `FAI_` constants, or use one of those.".into(),
        };
        let message = format!(
            "No script that Gothic.src lists declares {}, so the compiler probably stops here.{advice}",
            quote(name)
        );
        findings.add(
            UNDECLARED_TACTIC
                .at(script.file.place(given.value), message)
                .respell(Safety::Unsafe, meant),
        );
    }
}
