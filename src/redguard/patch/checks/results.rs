//! Keeps the findings in the merged text that a patch causes, and puts them on its lines.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::ide::words::{count, quote};
use crate::ide::{Finding, Findings, Fix, Rule, Safety, Severity};
use crate::limits::FIXES_PER_FILE;
use crate::redguard::Combat;
use crate::redguard::patch::edits::{Editor, LONGEST_NAME};
use crate::redguard::patch::manager::is_garbled;
use crate::redguard::patch::{Applied, Stack};
use crate::redguard::rules::{self, *};
use crate::redguard::schema::{DAMAGE, LABEL, MAX_RANGE, TYPE, Table};
use crate::redguard::syntax::{Form, Section};
use crate::text::{BLANKS, PathKey, Place, Span};

/// What these say is lacking may well stand in the lines that are lost.
static ABOUT_ABSENCE: [&Rule; 8] = [
    &SCAN_CUTOFF,
    &UNLOADED_SECTION,
    &COMBO_PAST_CUTOFF,
    &COMBO_MISSING_ATTACK,
    &MISSING_FIELD,
    &IGNORED_KEY,
    &TAUNT_PAST_LIMIT,
    &ACTOR_MOVE_UNLOADED,
];

/// `loses_lines` says that another finding has reported lines that don't reach the game.
pub fn check(stack: &Stack, editors: &[Editor], loses_lines: bool, findings: &mut Findings) {
    let Some(first) = stack.own_layers().first() else {
        return;
    };
    let inherited: FxHashSet<_> = findings_of(&stack.before.combat)
        .iter()
        .map(|finding| identity(&stack.before, finding))
        .collect();
    let garbled = garbled_sections(stack);
    // One line can break many sections of the original; it gets one finding a rule.
    let mut elsewhere = BTreeMap::<_, (Finding, Place, usize)>::new();

    for finding in findings_of(stack.combat()) {
        if finding.place.span == Span::at(0) && *finding.rule != ACTOR_MOVE_UNLOADED {
            // About the game folder, not about any line.
            let place = first.patch.file.place(Span::at(0));
            findings.add(Finding { place, ..finding });
            continue;
        }
        let section = stack.combat().ini.section_at(finding.place.span.start);
        let is_explained = (loses_lines && ABOUT_ABSENCE.contains(&finding.rule))
            || section.is_some_and(|section| garbled.contains(&section.span.start));
        if is_explained
            || is_deletion(stack, &finding)
            || inherited.contains(&identity(&stack.after, &finding))
        {
            continue;
        }
        if let Some(place) = stack.own_origin(finding.place.span) {
            findings.add(on_patch(stack, editors, finding, place));
            continue;
        }
        // A patch can't remove the keys that a section no longer needs.
        let is_harmless = [&UNLOADED_SECTION, &IGNORED_KEY].contains(&finding.rule);
        if !is_harmless && let Some(place) = culprit(stack, &finding) {
            let key = (place.file.key.clone(), place.span, finding.rule.name);
            let (.., total) = elsewhere.entry(key).or_insert((finding, place, 0));
            *total += 1;
        }
    }

    for (mut finding, place, total) in elsewhere.into_values() {
        finding.cause = Some((finding.place.clone(), "this is affected".into()));
        if total > 1 {
            finding.message += &format!(" The same goes for {}.", count(total - 1, "more place"));
        }
        findings.add(on_patch(stack, editors, finding, place));
    }
}

fn findings_of(combat: &Combat) -> Vec<Finding> {
    let mut findings = Findings::default();
    findings.limit = Some(FIXES_PER_FILE);
    rules::check(combat, &mut findings);
    findings.finish()
}

/// What makes a finding the same before and after the patch.
#[derive(PartialEq, Eq, Hash)]
enum Subject {
    /// By name, since a patch that changes a section brings its own header.
    Header(String),
    Line(PathKey, Span),
    /// For a finding that has no place of its own.
    Words(String),
}

fn identity(applied: &Applied, finding: &Finding) -> (&'static str, Severity, Subject) {
    let (combat, span) = (&applied.combat, finding.place.span);
    let header = combat
        .ini
        .section_at(span.start)
        .map(|section| section.header);
    let has_place = *finding.rule != ACTOR_MOVE_UNLOADED;
    let subject = match (header, applied.map.origin(span)) {
        (Some(header), _) if has_place && header.span.touches(span.start) => {
            Subject::Header(combat.text(header.name).into())
        }
        (_, Some(origin)) if has_place => Subject::Line(origin.file.key.clone(), origin.span),
        _ => Subject::Words(finding.message.clone()),
    };
    (finding.rule.name, finding.severity, subject)
}

/// Where each section starts whose header the manager has garbled.
fn garbled_sections(stack: &Stack) -> FxHashSet<usize> {
    let is_garbled = |section: &&Section| {
        let header = stack.origin(section.header.span);
        header.is_some_and(|header| {
            is_garbled(&header.file.place(header.file.line(header.span.start)))
        })
    };
    let unknown = stack
        .combat()
        .ini
        .sections
        .iter()
        .filter(|section| section.id().is_none());
    unknown
        .filter(is_garbled)
        .map(|section| section.span.start)
        .collect()
}

/// Whether a finding is only about what the patch empties, which is its one way to delete.
fn is_deletion(stack: &Stack, finding: &Finding) -> bool {
    let combat = stack.combat();
    let Some(section) = combat.ini.section_at(finding.place.span.start) else {
        return false;
    };
    if *finding.rule == MISSING_FIELD {
        return section.table() == Some(Table::Taunt) && is_deleted(stack, section);
    }
    if ![&SCAN_CUTOFF, &UNLOADED_SECTION].contains(&finding.rule) || !is_deleted(stack, section) {
        return false;
    }
    let cutoff = section.table().and_then(|table| combat.cutoff(table));
    *finding.rule == UNLOADED_SECTION
        || cutoff.is_some_and(|cutoff| {
            let ids = cutoff.lost.iter().map(|&number| cutoff.table.id(number));
            let mut lost = ids.filter_map(|id| combat.section(id));
            lost.all(|section| is_deleted(stack, section) || was_lost_anyway(stack, section))
        })
}

/// It didn't load before, and the patch doesn't ask for it.
fn was_lost_anyway(stack: &Stack, section: &Section) -> bool {
    let loaded = section.id().is_some_and(|id| stack.before.combat.loads(id));
    !loaded && stack.own_origin(section.header.span).is_none()
}

fn is_deleted(stack: &Stack, section: &Section) -> bool {
    let is_emptied = |key| {
        section.entry(key).is_some_and(|entry| {
            let is_blank = entry.form == Form::Empty || (key == MAX_RANGE && entry.number == 0);
            is_blank && stack.own_origin(entry.key).is_some()
        })
    };
    let existed = section
        .id()
        .is_some_and(|id| stack.before.combat.section(id).is_some());
    existed
        && match section.table() {
            Some(Table::Attack) => {
                !section.passes_scan() && (is_emptied(TYPE) || is_emptied(DAMAGE))
            }
            Some(Table::Defend) => is_emptied(MAX_RANGE),
            Some(Table::Taunt) => is_emptied(LABEL),
            None => false,
        }
}

/// The patch's line behind a finding on a line of another file.
fn culprit(stack: &Stack, finding: &Finding) -> Option<Place> {
    let in_section = |place: &Place| {
        let section = stack.combat().ini.section_at(place.span.start)?;
        let mut entries = section.fields.iter();
        entries
            .find_map(|entry| stack.own_origin(entry.span()))
            .or_else(|| stack.own_origin(section.header.span))
    };
    let first_name = || {
        let mut patches = stack.own_layers().iter().map(|layer| &layer.patch);
        patches.find_map(|patch| Some(patch.file.place(patch.combat_name()?)))
    };
    let cause = finding.cause.as_ref().map(|(place, _)| place);
    cause
        .and_then(|cause| stack.own_origin(cause.span))
        .or_else(|| in_section(&finding.place))
        .or_else(|| in_section(cause?))
        .or_else(first_name)
}

fn on_patch(stack: &Stack, editors: &[Editor], finding: Finding, place: Place) -> Finding {
    let cause = finding
        .cause
        .and_then(|(cause, label)| Some((stack.origin(cause.span)?, label)));
    if [&DUPLICATE_KEY, &DUPLICATE_SECTION].contains(&finding.rule)
        && let Some((first, _)) = &cause
        && let Some(finding) = other_spelling(&place, first)
    {
        return finding;
    }
    if stack
        .combat()
        .ini
        .orphans
        .binary_search(&finding.place.span)
        .is_ok()
    {
        return above_first_header(place);
    }
    let editor = stack.layer_of(&place.file).map(|layer| &editors[layer]);
    let fixes = finding
        .fixes
        .into_iter()
        .filter_map(|fix| editor?.translate(stack, fix));
    Finding {
        fixes: fixes.collect(),
        place,
        cause,
        ..finding
    }
}

/// The manager replaces what matches, so most repeats come from another spelling.
fn other_spelling(place: &Place, first: &Place) -> Option<Finding> {
    let end = first
        .text()
        .bytes()
        .take(LONGEST_NAME)
        .position(|byte| byte == b'=');
    let spelling = first.text()[..end.unwrap_or(first.span.len())].trim_end();
    let solid = |text: &str| text.replace(BLANKS, "").to_ascii_lowercase();
    if spelling.len() > LONGEST_NAME
        || spelling == place.text()
        || solid(spelling) != solid(place.text())
    {
        return None;
    }
    let message = format!(
        "The mod manager matches names exactly, so it adds {} after {} instead of replacing it, \
        and the engine reads only the first. Write {1}.",
        quote(place.text()),
        quote(spelling)
    );
    let finding = PATCH_CASE.at(place.clone(), message);
    Some(
        finding
            .respell(Safety::Unsafe, Some(spelling))
            .because(first.clone(), "this one stays"),
    )
}

fn above_first_header(place: Place) -> Finding {
    let message = format!(
        "{} stands above the first header, so it reaches no section. Move it below a header, or start it with `;`.",
        quote(place.text())
    );
    let marker = place.file.place(Span::at(place.span.start)).replace("; ");
    MALFORMED_LINE
        .at(place, message)
        .severity(Severity::Error)
        .fix(Fix::new(
            Safety::Manual,
            "Make the line a comment",
            [marker],
        ))
}
