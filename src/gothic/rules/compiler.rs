//! What the compiler says of the content scripts.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::catalog::UNDECLARED_NAME;
use crate::daedalus::check::rules::ARRAY_SIZE;
use crate::daedalus::check::{BuiltIns, Checked, Checker, Report};
use crate::daedalus::{Depth, Ident, Program};
use crate::gothic::Project;
use crate::gothic::content::Content;
use crate::ide::words::count;
use crate::ide::{Finding, Findings, Severity};
use crate::text::{PathKey, Span};

/// What other rules have reported already, and tell better of.
pub struct Told {
    pub undeclared: FxHashSet<Ident>,
    pub wrong_indices: FxHashSet<(PathKey, Span)>,
}

pub fn check(project: &Project, told: &Told, findings: &mut Findings) {
    for finding in content_findings(project, findings.only_in) {
        let place = &finding.place;
        let is_told = if *finding.rule == ARRAY_SIZE {
            told.wrong_indices
                .contains(&(place.file.key.clone(), place.span))
        } else {
            *finding.rule == UNDECLARED_NAME && told.undeclared.contains(&Ident::of(place.text()))
        };
        if !is_told {
            findings.add(finding);
        }
    }
}

/// The mistakes that stop the compiler, by file and place.
pub fn content_errors(project: &Project) -> Vec<Finding> {
    let mut all = content_findings(project, None);
    all.retain(|finding| finding.severity == Severity::Error);
    all.sort_by(|a, b| a.place.order().cmp(&b.place.order()));
    all
}

/// With the game's classes missing, it is only a part of the scripts, whatever its list says.
/// Ninja adds names of its own to a patch, which lies over a mod that we don't know.
pub fn has_all_names(content: &Content) -> bool {
    content.is_whole() && !content.listing.is_patch && content.guess_game().is_some()
}

fn content_findings(project: &Project, only_in: Option<&PathKey>) -> Vec<Finding> {
    let content = &*project.content;
    let has_all_names = has_all_names(content);
    let report = Report {
        names: &content.names,
        checked: checked_for(content, only_in),
        only_in,
        first_own: 1 + content.listing.scripts_below,
        name_rule: &UNDECLARED_NAME,
        advice: "Declare it, or correct the name.",
        list: "Gothic.src",
        guesses: &[],
        has_all_names,
        has_all_scripts: !content.listing.is_patch,
        is_patch: content.listing.is_patch,
        has_union: content.listing.has_union,
        plugin_functions: &project.plugin_functions,
    };
    if let Some(hint) = report.other_compiler() {
        return vec![hint];
    }
    [
        report.findings(),
        report.engine_names(),
        duplicates(&report),
    ]
    .concat()
}

/// All scripts that get findings, or only the wanted one if the others have no part in its findings.
fn checked_for(content: &Content, only_in: Option<&PathKey>) -> Vec<(usize, Arc<Checked>)> {
    let judged = content.judged();
    let wanted = only_in.and_then(|key| content.position(key));
    if let Some(position) = wanted.filter(|it| judged.contains(it)) {
        let own = checked(content, &[position]);
        if Report::stands_alone(&content.names, position, &own[0].1) {
            return own;
        }
    }
    checked(content, &judged)
}

fn checked(content: &Content, scripts: &[usize]) -> Vec<(usize, Arc<Checked>)> {
    let check = |program: &dyn Program, &built_ins: &BuiltIns, scripts: &[usize]| {
        let mut checker = Checker::new(program, built_ins);
        scripts
            .iter()
            .map(|&script| checker.check(script))
            .collect()
    };
    let built_ins = match content.needs_built_ins() {
        true => BuiltIns::Excerpt,
        false => BuiltIns::Unused,
    };
    let results = content.derive(scripts, Depth::Signature, &built_ins, check);
    scripts.iter().copied().zip(results).collect()
}

/// A copy of a script is one mistake, however many names it repeats.
fn duplicates(report: &Report) -> Vec<Finding> {
    let (mut findings, mut by_scripts) = (Vec::new(), BTreeMap::new());
    for (later, first, finding) in report.duplicates() {
        if later.script == first.script {
            findings.push(finding);
        } else {
            by_scripts
                .entry((later.script, first.script))
                .or_insert((finding, 0))
                .1 += 1;
        }
    }
    for (mut finding, total) in by_scripts.into_values() {
        if total > 1 {
            finding.message +=
                &format!(" The two scripts share {}.", count(total - 1, "more name"));
        }
        findings.push(finding);
    }
    findings
}
