//! `.src` entries without a file, and files without an entry.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{
    FILE_NOT_INCLUDED, HOW_TO_GET_THE_MOVES, IGNORED_LINE, MISSING_INCLUDE, PATCH_WILDCARD,
    UNKNOWN_MOVES,
};
use crate::daedalus::{SrcList, code_tokens};
use crate::gothic::content::Absent;
use crate::gothic::{Base, Project};
use crate::ide::words::{count, did_you_mean, quote};
use crate::ide::{Finding, Findings, Fix, Safety, Severity};
use crate::text::{Place, Source, Span, content, file_name};

/// Names that Ninja provides itself.
const NINJA_PACKAGES: [&str; 2] = ["Ikarus", "LeGo"];

/// Whether a line of a patch's list names one of the libraries that come with Ninja.
pub fn is_ninja_package(entry: &str) -> bool {
    let name = entry.split(['\\', '/']).next().unwrap_or_default();
    NINJA_PACKAGES
        .iter()
        .any(|it| it.eq_ignore_ascii_case(name))
}

pub fn check_fight_lists(project: &Project, findings: &mut Findings) {
    for list in &project.lists {
        check_list(list, project.is_patch, Absent::Mistake, findings);
    }
}

pub fn check_content_lists(project: &Project, findings: &mut Findings) {
    let listing = &project.content.listing;
    for list in &listing.lists {
        check_list(list, listing.is_patch, listing.absent, findings);
    }
    let first_absent = listing.lists.iter().find_map(|list| list.missing_entry());
    if let Some(entry) = first_absent.filter(|_| listing.absent == Absent::LeftToGame) {
        let message = format!(
            "The mod lacks {} that it lists, so it seems to hold only those that it changes. \
             Names that aren't declared can't be found in it. To check those too, set `game-dir` in combat-ls.toml.",
            count(listing.gaps.missing.len(), "script")
        );
        findings.add(MISSING_INCLUDE.at(entry, message).severity(Severity::Hint));
    }
}

fn check_list(list: &SrcList, is_patch: bool, absent: Absent, findings: &mut Findings) {
    let is_package = |span: Span| is_patch && is_ninja_package(&list.file[span]);
    for &span in list.ignored.iter().filter(|&&span| !is_package(span)) {
        findings.add(ignored_line(list.file.place(span)));
    }
    for entry in &list.entries {
        if !entry.matches.is_empty() || is_package(entry.span) || absent != Absent::Mistake {
            continue;
        }
        let place = list.file.place(entry.span);
        let (outcome, severity) = match entry.has_folder {
            true => ("may stop", Severity::Warning),
            false => ("stops", Severity::Error),
        };
        let advice = match &entry.meant {
            Some(_) => did_you_mean(entry.meant.as_ref()),
            None => " Correct the path, or remove the line.".into(),
        };
        let message = format!(
            "{} matches no file, so the compiler {outcome} here.{advice} Until then, undeclared names aren't reported.",
            quote(place.text())
        );
        let finding = MISSING_INCLUDE.at(place, message).severity(severity);
        findings.add(finding.respell(Safety::Unsafe, entry.meant.clone()));
    }
}

fn ignored_line(place: Place) -> Finding {
    let advice = match place.file.text()[place.span.end..].starts_with('\0') {
        true => "NUL bytes follow its extension. Remove them",
        false => "it names no `.d` and no `.src` file. Correct it, or start it with `//`",
    };
    let message = format!(
        "The compiler passes over {}, since {advice}.",
        quote(place.text())
    );
    IGNORED_LINE.at(place, message).faded()
}

/// For a script below a list of content scripts that the list doesn't reach.
pub fn unlisted_script(list: &SrcList, file: &Arc<Source>) -> Finding {
    let (entry, edit) = list.append(&file.path);
    let list_name = file_name(&list.file.path);
    let message = format!(
        "{list_name} doesn't list this file, so the game never sees it, and it isn't checked. Add the line {} there.",
        quote(&entry)
    );
    let fix = Fix::new(
        Safety::Manual,
        format!("Add this file to {list_name}"),
        [edit],
    );
    let first_word = code_tokens(file.text(), content(file.text())).next();
    FILE_NOT_INCLUDED
        .at(
            file.place(first_word.map_or(Span::at(0), |it| it.span)),
            message,
        )
        .fix(entry.is_ascii().then_some(fix))
}

/// For one of a Ninja patch's lists.
pub fn wildcards_in(list: &SrcList) -> Vec<Finding> {
    let places = list.entries.iter().map(|entry| list.file.place(entry.span));
    let mut findings = Vec::new();
    for place in places.filter(|place| place.text().contains(['*', '?'])) {
        let message = format!(
            "Ninja allows no wildcard in a patch's list. Replace {} by one line for each script.",
            quote(place.text())
        );
        findings.push(PATCH_WILDCARD.at(place, message));
    }
    findings
}

pub fn check_base(project: &Project, findings: &mut Findings) {
    if let Base::Unknown(Some(list)) = &project.base {
        let first_entry = list.entries.first().map_or(Span::at(0), |entry| entry.span);
        let message = format!(
            "The moves of this mod's NPCs are unknown, since it has no Fight.src. {HOW_TO_GET_THE_MOVES}"
        );
        findings.add(UNKNOWN_MOVES.at(list.file.place(first_entry), message));
    }
}

pub fn check_stray(project: &Project, findings: &mut Findings) {
    let (Some(list), Some((stray, others))) =
        (project.lists.first(), project.symbols.scripts.split_last())
    else {
        return;
    };
    let instances = project.instances_in(others.len());
    let Some(first) = instances
        .iter()
        .find(|instance| !project.is_prototype(instance))
    else {
        return;
    };
    let (entry, edit) = list.append(&stray.file.path);
    // Listing a spare copy of another file would only stop the compiler.
    let names: FxHashSet<_> = stray
        .declarations
        .iter()
        .map(|declaration| &declaration.key)
        .collect();
    let is_copy = !project.is_patch
        && others[1..]
            .iter()
            .flat_map(|script| &script.declarations)
            .any(|other| names.contains(&other.key));
    let advice = if is_copy {
        "It repeats names that the project has already.".into()
    } else {
        format!("Add the line {} there.", quote(&entry))
    };
    let message = format!(
        "{} doesn't list this file, so the game never sees its instances. {advice}",
        file_name(&list.file.path)
    );

    let fix = if is_copy {
        let numbers = first.lookup.zip(project.free_number([]));
        numbers.and_then(|(lookup, free)| project.renumbering(others.len(), lookup.tactic, free))
    } else if entry.is_ascii() {
        let title = format!("Add this file to {}", file_name(&list.file.path));
        Some(Fix::new(Safety::Unsafe, title, [edit]).bringing(names))
    } else {
        None
    };
    let last_entry = list.entries.last().map_or(Span::at(0), |entry| entry.span);
    findings.add(
        FILE_NOT_INCLUDED
            .at(project.name(first), message)
            .because(list.file.place(last_entry), "the list ends here")
            .fix(fix),
    );
}
