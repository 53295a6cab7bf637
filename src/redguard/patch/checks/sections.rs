//! Headers and keys of a patch that the manager loses.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ide::words::{count, quote};
use crate::ide::{Finding, Findings, Fix, Safety, Severity};
use crate::redguard::patch::edits::INDENT;
use crate::redguard::patch::manager::{Loss, LossKind, is_garbled};
use crate::redguard::patch::stack::Stack;
use crate::redguard::patch::syntax::{PartSection, PatchFile};
use crate::redguard::rules::{DUPLICATE_KEY, DUPLICATE_SECTION, PATCH_CASE};
use crate::redguard::syntax::{Code, Form, entry_at, parse_line};
use crate::text::{Place, Span};

/// Tells whether lines are lost.
pub fn check_headers(patch: &PatchFile, findings: &mut Findings) -> bool {
    let mut loses_lines = false;
    for part in &patch.parts {
        for section in &part.sections {
            let garbled = garbled_header(&patch.file.place(section.header));
            let repeated = section
                .emptied_by
                .and_then(|later| repeated_header(patch, section, &part.sections[later]));
            if let Some(finding) = garbled.or(repeated) {
                loses_lines = true;
                findings.add(finding.severity(Severity::Error));
            }
        }
    }
    loses_lines
}

fn garbled_header(line: &Place) -> Option<Finding> {
    let file = &line.file;
    let (Code::Header(header), comment) = parse_line(file.text(), line.span) else {
        return None;
    };
    if !is_garbled(line) {
        return None;
    }
    let (what, next) = match comment {
        Some(comment) if header.rest.is_empty() => ("comment", comment),
        _ => ("text", header.rest),
    };
    let message = format!(
        "The mod manager mangles this header because of the {what} after it, so these changes miss their section. \
        Put the {what} on a line of its own."
    );
    let is_prose = matches!(parse_line(file.text(), next).0, Code::Entry(entry) if entry.form == Form::NoEquals);
    let marker = if is_prose { "; " } else { "" };
    let gap = file.place(Span::new(header.span.end, next.start));
    let edit = gap.replace(format!("{}{INDENT}{marker}", file.line_end()));
    let fix = Fix::new(
        Safety::Unsafe,
        format!("Move the {what} to the next line"),
        [edit],
    );
    Some(PATCH_CASE.at(file.place(header.span), message).fix(fix))
}

/// Nothing if the later section says all that the earlier one did.
fn repeated_header(
    patch: &PatchFile,
    earlier: &PartSection,
    later: &PartSection,
) -> Option<Finding> {
    let (file, text) = (&patch.file, patch.file.text());
    let kept: FxHashMap<_, _> = later
        .entries(text)
        .map(|entry| (&file[entry.key], &file[entry.value]))
        .collect();
    let entries: Vec<_> = earlier.entries(text).collect();
    let lost = entries
        .iter()
        .filter(|entry| kept.get(&file[entry.key]) != Some(&&file[entry.value]))
        .count();
    if lost == 0 {
        return None;
    }
    let [first, second] = [earlier, later].map(|section| file.place(section.header.trim(text)));
    let message = format!(
        "At a repeated header the mod manager starts the section again, so it drops {} under the earlier {}. \
        Keep all of them under one header.",
        count(lost, "line"),
        quote(first.text())
    );
    let moved: Vec<_> = entries
        .iter()
        .filter(|entry| !kept.contains_key(&file[entry.key]))
        .map(|entry| format!("{INDENT}{}", &file[entry.span()]))
        .collect();
    let mut edits = vec![
        first.clone().remove(),
        file.insert_below(second.span.start, &moved),
    ];
    edits.extend(
        entries
            .iter()
            .map(|entry| file.place(entry.span()).remove()),
    );
    // Where both set a key, only the author knows which value is meant.
    let safety = if moved.len() == lost {
        Safety::Unsafe
    } else {
        Safety::Manual
    };
    let can_move = moved.iter().all(|line| line.is_ascii());
    let fix = can_move.then(|| Fix::new(safety, "Move the earlier lines here", edits));
    let finding = DUPLICATE_SECTION.at(second, message);
    Some(finding.because(first, "these lines are dropped").fix(fix))
}

/// `losses` are those while the manager applies `layer`.
pub fn check_repeated_keys(stack: &Stack, layer: usize, losses: &[Loss], findings: &mut Findings) {
    let patch = &stack.layers.all[layer].patch;
    let mixed = sections_with_lost_headers(stack, patch);
    for loss in losses {
        let LossKind::RepeatedKey { earlier, later } = &loss.kind else {
            continue;
        };
        let file = &later.file;
        let entries = [earlier, later].map(|line| entry_at(file.text(), line.span));
        let ([Some(dropped), Some(kept)], true) = (entries, file.key == patch.file.key) else {
            continue;
        };
        let message = "The patch sets this key twice, and the mod manager keeps this later value. Remove one of the two.";
        let removal = file.place(dropped.span()).remove();
        let is_mixed = mixed.contains(&loss.header.span);
        let safety = if is_mixed {
            Safety::Manual
        } else {
            Safety::Unsafe
        };
        let finding = DUPLICATE_KEY
            .at(file.place(kept.span()), message)
            .because(file.place(dropped.span()), "this one is dropped")
            .fix(Fix::new(safety, "Remove the dropped line", [removal]));
        findings.add(finding);
    }
}

/// The headers of a patch's sections that seem to hold another one's lines too.
fn sections_with_lost_headers(stack: &Stack, patch: &PatchFile) -> FxHashSet<Span> {
    let (ini, lines) = (&stack.combat().ini, stack.map.lines_of(&patch.file));
    let (mut headers, mut verdicts) = (FxHashSet::default(), FxHashMap::default());
    for written in patch.sections() {
        let Some(offset) = lines.to_merged(written.header.trim(patch.file.text()).start) else {
            continue;
        };
        let next = ini
            .sections
            .partition_point(|section| section.span.start <= offset);
        let Some(section) = ini.sections[..next].last() else {
            continue;
        };
        // The manager moves a key up to its old place, so a comment may end up below the last one.
        let end = ini
            .sections
            .get(next)
            .map_or(ini.file.text().len(), |next| next.span.start);
        let has_lost_header = || {
            ini.first_mistyped_header(section).is_some()
                || ini
                    .first_commented_header(Span::new(section.span.start, end))
                    .is_some()
        };
        // A patch may name one section in each of its blocks.
        if *verdicts.entry(next).or_insert_with(has_lost_header) {
            headers.insert(written.header);
        }
    }
    headers
}
