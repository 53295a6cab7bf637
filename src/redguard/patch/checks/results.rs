//! Keeps the findings in the merged text that a patch causes, and puts them on its lines.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::blame::{self, Blame};
use super::deletions::is_deletion;
use crate::ide::words::{count, quote};
use crate::ide::{Finding, Findings, Fix, Rule, Safety, Severity};
use crate::limits::FIXES_PER_FILE;
use crate::redguard::Combat;
use crate::redguard::patch::edits::{Editor, LONGEST_NAME};
use crate::redguard::patch::manager::is_garbled;
use crate::redguard::patch::stack::Stack;
use crate::redguard::rules::{self, *};
use crate::redguard::syntax::Section;
use crate::text::{BLANKS, PathKey, Place, Span};

/// What these say is lacking may well stand in the lines that are lost.
static ABOUT_ABSENCE: [&Rule; 9] = [
    &UNBLOCKABLE,
    &SCAN_CUTOFF,
    &UNLOADED_SECTION,
    &COMBO_PAST_CUTOFF,
    &COMBO_MISSING_ATTACK,
    &MISSING_FIELD,
    &IGNORED_KEY,
    &TAUNT_PAST_LIMIT,
    &ACTOR_MOVE_UNLOADED,
];

/// `loses_lines` says for each patch whether another finding has reported lines that don't reach the game.
/// Gives the findings that are about no line.
pub fn check(
    stack: &Stack,
    editors: &[Editor],
    loses_lines: &[bool],
    findings: &mut Findings,
) -> Vec<Finding> {
    let is_general = |finding: &Finding| {
        finding.place.span == Span::at(0) && *finding.rule != ACTOR_MOVE_UNLOADED
    };
    let (general, all): (Vec<_>, Vec<_>) = findings_of(stack.combat())
        .into_iter()
        .partition(is_general);
    let (known, garbled) = (KnownFindings::new(stack, &all), garbled_sections(stack));
    // One line can break many sections of other files; it gets one finding a rule.
    let mut elsewhere = BTreeMap::<_, (Finding, Place, usize)>::new();

    for finding in all {
        crate::cancel::stop_if_cancelled();
        let section = stack.combat().ini.section_at(finding.place.span.start);
        let is_garbled = section.is_some_and(|section| garbled.contains(&section.span.start));
        if is_garbled || is_deletion(stack, &finding) || known.had_already(stack, &finding) {
            continue;
        }
        let is_news = |(layer, _): &(usize, Place)| {
            !(loses_lines[*layer] && ABOUT_ABSENCE.contains(&finding.rule))
        };
        let Blame { own_line, culprit } = blame::of(stack, &finding);
        if let Some((layer, place)) = culprit.filter(is_news) {
            let key = (layer, place.span, finding.rule.name);
            let (.., total) = elsewhere
                .entry(key)
                .or_insert_with(|| (finding.clone(), place, 0));
            *total += 1;
        }
        if let Some((layer, place)) = own_line.filter(is_news) {
            findings.add(on_patch(stack, &editors[layer], finding, place));
        }
    }

    for ((layer, ..), (mut finding, place, total)) in elsewhere {
        finding.cause = Some((finding.place.clone(), "this is affected".into()));
        if total > 1 {
            finding.message += &format!(" The same goes for {}.", count(total - 1, "more place"));
        }
        findings.add(on_patch(stack, &editors[layer], finding, place));
    }
    general
}

fn findings_of(combat: &Combat) -> Vec<Finding> {
    let mut findings = Findings::default();
    findings.limit = Some(FIXES_PER_FILE);
    rules::check(combat, &mut findings);
    findings.finish()
}

/// The findings of the original, and those in each patch's version of a section.
#[derive(Default)]
struct KnownFindings {
    in_original: FxHashSet<Identity>,
    in_versions: FxHashSet<(usize, Identity)>,
}

impl KnownFindings {
    fn new(stack: &Stack, all: &[Finding]) -> Self {
        let (mut known, combat) = (Self::default(), stack.combat());
        if let Some(original) = &stack.layers.original {
            for finding in findings_of(original) {
                let origin = Some(finding.place.clone());
                known
                    .in_original
                    .insert(identity(original, &finding, origin));
            }
        }
        for finding in all {
            if let Some(section) = combat.ini.section_at(finding.place.span.start)
                && combat.is_earlier_version(section)
                && let Some(layer) = combat.author(section.header.span)
            {
                let origin = stack.origin(finding.place.span);
                known
                    .in_versions
                    .insert((layer, identity(combat, finding, origin)));
            }
        }
        known
    }

    /// Whether a finding was there before the patch that made this version of its section.
    fn had_already(&self, stack: &Stack, finding: &Finding) -> bool {
        let combat = stack.combat();
        let identity = identity(combat, finding, stack.origin(finding.place.span));
        if self.in_original.contains(&identity) {
            return true;
        }
        let section = combat.ini.section_at(finding.place.span.start);
        let before = section
            .and_then(|section| stack.changer_before(combat.author(section.header.span)?, section));
        before.is_some_and(|layer| self.in_versions.contains(&(layer, identity)))
    }
}

/// What makes a finding the same before and after a patch.
type Identity = (&'static str, Severity, Subject);

#[derive(PartialEq, Eq, Hash)]
enum Subject {
    /// By name, since a patch that changes a section brings its own header.
    Header(String),
    Line(PathKey, Span),
    /// For a finding that has no place of its own.
    Words(String),
}

/// `origin` is where the finding's text is written.
fn identity(combat: &Combat, finding: &Finding, origin: Option<Place>) -> Identity {
    let start = finding.place.span.start;
    let header = combat.ini.section_at(start).map(|section| section.header);
    let has_place = *finding.rule != ACTOR_MOVE_UNLOADED;
    let subject = match (header, origin) {
        (Some(header), _) if has_place && header.span.touches(start) => {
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

fn on_patch(stack: &Stack, editor: &Editor, finding: Finding, place: Place) -> Finding {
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
    let fixes = finding
        .fixes
        .into_iter()
        .filter_map(|fix| editor.translate(fix));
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
