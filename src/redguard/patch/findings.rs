//! Keeps the findings that a patch causes, and puts them on its lines.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::Patch;
use crate::ide::words::{count, quote};
use crate::ide::{Finding, Findings, Fix, Safety, Severity};
use crate::redguard::Combat;
use crate::redguard::rules::{
    self, DUPLICATE_KEY, DUPLICATE_SECTION, MALFORMED_LINE, PATCH_CASE, UNLOADED_SECTION,
};
use crate::text::{BLANKS, Place, Span};

pub fn check(patch: &Patch, findings: &mut Findings) {
    check_layout(patch, findings);
    let inherited: FxHashSet<_> = match &patch.original {
        Some(original) => findings_of(original)
            .iter()
            .map(|finding| identity(original, finding))
            .collect(),
        None => FxHashSet::default(),
    };
    // One line can break many sections of the original; it gets one finding a rule.
    let mut elsewhere = BTreeMap::<_, (Finding, usize)>::new();
    for finding in findings_of(&patch.patched) {
        if finding.place.span.is_empty() && finding.place.span.start == 0 {
            // About the game folder, not about any line.
            findings.add(Finding {
                place: patch.part.file.place(Span::at(0)),
                ..finding
            });
        } else if inherited.contains(&identity(&patch.patched, &finding)) {
        } else if let Some(span) = patch.overlay.to_patch(finding.place.span) {
            findings.add(on_patch(patch, finding, span));
        } else if let Some(span) =
            culprit(patch, &finding).filter(|_| *finding.rule != UNLOADED_SECTION)
        {
            elsewhere
                .entry((span, finding.rule.name))
                .or_insert((finding, 0))
                .1 += 1;
        }
    }
    for ((span, _), (mut finding, total)) in elsewhere {
        finding.cause = Some((finding.place.clone(), "this is affected".into()));
        finding.message.extend(
            (total > 1).then(|| format!(" The same goes for {}.", count(total - 1, "more place"))),
        );
        findings.add(on_patch(patch, finding, span));
    }
}

fn findings_of(combat: &Combat) -> Vec<Finding> {
    let mut findings = Findings::default();
    rules::check(combat, &mut findings);
    findings.finish()
}

/// What makes a finding the same before and after the patch, though its line moves and is respaced.
fn identity(combat: &Combat, finding: &Finding) -> (&'static str, Severity, String) {
    let offset = finding.place.span.start;
    let section = combat.ini.section_at(offset);
    let entry = section.and_then(|section| {
        section
            .fields
            .iter()
            .find(|entry| entry.span().touches(offset))
    });
    let parts = [
        section.map(|section| section.header.name),
        Some(entry.map_or(finding.place.span, |entry| entry.span())),
    ];
    let text = parts
        .into_iter()
        .flatten()
        .flat_map(|span| combat.text(span).split_whitespace());
    // Two findings on one header can differ only in their words.
    let words = if *finding.rule == rules::ACTOR_MOVE_UNLOADED {
        &finding.message
    } else {
        ""
    };
    (
        finding.rule.name,
        finding.severity,
        text.chain([words]).collect(),
    )
}

/// The patch's line behind a finding on a line of the original.
fn culprit(patch: &Patch, finding: &Finding) -> Option<Span> {
    let own = |span| patch.overlay.to_patch(span);
    let in_section = |place: &Place| {
        let section = patch.patched.ini.section_at(place.span.start)?;
        section
            .fields
            .iter()
            .find_map(|entry| own(entry.span()))
            .or_else(|| own(section.header.span))
    };
    let cause = finding.cause.as_ref().map(|(place, _)| place);
    let first_header = patch
        .part
        .sections
        .first()
        .map(|section| section.header.span);
    cause
        .and_then(|cause| own(cause.span))
        .or_else(|| in_section(&finding.place))
        .or_else(|| in_section(cause?))
        .or(first_header)
}

fn on_patch(patch: &Patch, finding: Finding, span: Span) -> Finding {
    let place = patch.part.file.place(span);
    let cause = finding
        .cause
        .and_then(|(cause, label)| Some((patch.overlay.origin(cause.span)?, label)));
    // The manager replaces what matches, so a repeat can only come from another spelling.
    if let Some((first, _)) = cause
        .as_ref()
        .filter(|_| [&DUPLICATE_KEY, &DUPLICATE_SECTION].contains(&finding.rule))
    {
        let spelling = first
            .text()
            .split('=')
            .next()
            .unwrap_or_default()
            .trim_end();
        let message = format!(
            "The mod manager matches names exactly, so it adds {} after {} instead of replacing it, \
             and the engine reads only the first. Write {1}.",
            quote(place.text()),
            quote(spelling)
        );
        if spelling != place.text() && is_respelling(spelling, place.text()) {
            let finding = PATCH_CASE
                .at(place, message)
                .respell(Safety::Unsafe, Some(spelling));
            return finding.because(first.clone(), "this one stays");
        }
    }
    let moved = |fix: Fix| {
        let edits = fix.edits.into_iter().map(|edit| {
            let span = patch.overlay.to_patch(edit.place.span)?;
            // Lines that a fix adds take their indent from a neighbour, which may be the original's.
            let keeps_indent = edit
                .text
                .split(['\r', '\n'])
                .skip(1)
                .all(|line| line.is_empty() || line.starts_with(' '));
            keeps_indent.then(|| patch.part.file.place(span).replace(edit.text))
        });
        Some(Fix {
            edits: edits.collect::<Option<_>>()?,
            ..fix
        })
    };
    Finding {
        place,
        cause,
        fixes: finding.fixes.into_iter().filter_map(moved).collect(),
        ..finding
    }
}

fn is_respelling(a: &str, b: &str) -> bool {
    a.replace(BLANKS, "")
        .eq_ignore_ascii_case(&b.replace(BLANKS, ""))
}

/// What the mod manager trips over before the engine sees anything.
fn check_layout(patch: &Patch, findings: &mut Findings) {
    let file = &patch.part.file;
    for &line in &patch.part.unindented {
        let message = "The mod manager takes a line that doesn't start with a space for the name of a file. Indent it with spaces.";
        let indent = file
            .place(Span::new(line.start, line.trim(file.text()).start))
            .replace("  ");
        findings.add(MALFORMED_LINE.at(file.place(line), message).fix(Fix::new(
            Safety::Unsafe,
            "Indent the line",
            [indent],
        )));
    }
    for section in &patch.part.sections {
        let Some(comment) = section.comment.filter(|_| section.header.is_closed) else {
            continue;
        };
        let message = "The mod manager mangles a header with a comment after it, so these changes miss their section. \
                       Put the comment on a line of its own.";
        let gap = file.place(Span::new(
            section.header.span.cover(section.header.rest).end,
            comment.start,
        ));
        let line_break = gap.replace(format!("{}{}", file.line_end(), file.indent(comment.start)));
        let fix = Fix::new(
            Safety::Unsafe,
            "Move the comment to the next line",
            [line_break],
        );
        findings.add(
            PATCH_CASE
                .at(file.place(section.header.span), message)
                .fix(fix),
        );
    }
    for &(lost, later) in &patch.overlay.superseded {
        let [lost, later] = [lost, later].map(|line| file.place(line.trim(file.text())));
        let message = "The patch sets this key twice, and the mod manager probably keeps this later value. Remove one of the two.";
        findings.add(
            DUPLICATE_KEY
                .at(later, message)
                .because(lost, "set here first"),
        );
    }
}
