//! Headers that the engine never finds, or finds too late.

use super::{DUPLICATE_SECTION, MALFORMED_LINE, MISNUMBERED_SECTION, UNKNOWN_SECTION, edits};
use crate::ide::words::{did_you_mean, quote};
use crate::ide::{Finding, Findings, Fix, Safety};
use crate::redguard::lost_header::{DeletedHeader, LostHeader};
use crate::redguard::schema::{SectionId, Table};
use crate::redguard::syntax::{Section, Spelling};
use crate::redguard::{Combat, Standing};
use crate::text::{Edit, Span};

pub fn check_orphans(combat: &Combat, findings: &mut Findings) {
    let first = combat.ini.orphans.first();
    let deleted = first.and_then(|&line| combat.header_deleted_in(line));
    for &line in &combat.ini.orphans {
        let message = format!(
            "{} stands above the first header, so the engine never reads it. \
             Move it into a section, or start the line with `;`.",
            quote(combat.text(line))
        );
        let finding = MALFORMED_LINE.at(combat.place(line), message);
        let fix = deleted.and_then(|header| put_back_from(combat, header, &finding));
        findings.add(finding.fix(fix));
    }
}

pub fn check(combat: &Combat, section: &Section, standing: Standing, findings: &mut Findings) {
    let header = section.header;
    if !header.rest.is_empty() {
        let message = format!(
            "{} follows the header and means nothing. A comment starts with `;`.",
            quote(combat.text(header.rest))
        );
        findings.add(MALFORMED_LINE.at(combat.place(header.span.cover(header.rest)), message));
    }
    match standing {
        Standing::NeverFound => findings.add(never_found(combat, section)),
        Standing::Repeat => repeat(combat, section)
            .into_iter()
            .for_each(|finding| findings.add(finding)),
        _ => {}
    }
}

/// Turns a header that is a slip into the one meant, if no other section has that name.
pub fn correction(combat: &Combat, section: &Section) -> Option<Edit> {
    let id = section.meant.filter(|&id| {
        combat
            .near_miss(id)
            .is_some_and(|first| std::ptr::eq(first, section))
    })?;
    let bracket = if section.header.is_closed { "" } else { "]" };
    Some(match section.spelling {
        Spelling::Exact => combat
            .place(Span::at(section.header.span.end))
            .replace(bracket),
        _ => combat
            .place(section.header.name)
            .replace(format!("{id}{bracket}")),
    })
}

/// A line that is meant as a header, and that the engine takes for a part of `section`.
pub fn mistyped(combat: &Combat, section: &Section, header: LostHeader) -> Finding {
    let LostHeader { span, meant } = header;
    let message = format!(
        "{} is not a header, so the engine reads the lines below it as a part of the section above. Write `[{meant}]`.",
        quote(combat.text(span))
    );
    let can_restore = match combat.section(meant) {
        // A patch means to change a section that is there.
        Some(existing) => combat.author(existing.header.span) != combat.author(span),
        None => combat.mistyped_header(meant) == Some(span),
    };
    let edit = can_restore.then(|| combat.place(span).replace(format!("[{meant}]")));
    MALFORMED_LINE
        .at(combat.place(span), message)
        .because(combat.place(section.header.span), "they join this section")
        .fix(edit.map(|edit| Fix::new(Safety::Unsafe, format!("Change to `[{meant}]`"), [edit])))
}

/// Gives an absent section the header that a line of the text is meant as, or that its lines have lost.
pub fn restore_header(combat: &Combat, id: SectionId) -> Option<Edit> {
    if let Some(header) = combat.deleted_header(id) {
        return put_back(combat, header).edits.pop();
    }
    let line = combat.mistyped_header(id)?;
    Some(combat.place(line).replace(format!("[{id}]")))
}

/// For a finding on one of the lines that have lost it. Nothing on a line where the cutoff offers the same.
pub fn put_back_from(combat: &Combat, header: &DeletedHeader, finding: &Finding) -> Option<Fix> {
    let mut cutoffs = Table::SCANNED
        .iter()
        .filter_map(|&table| combat.cutoff(table));
    let is_offered = cutoffs.any(|cutoff| cutoff.header.start == finding.place.span.start);
    (!is_offered).then(|| put_back(combat, header))
}

fn put_back(combat: &Combat, header: &DeletedHeader) -> Fix {
    let (id, start) = (header.meant, header.first_key.start);
    let is_only_the_header = |comment: &Span| {
        combat
            .text(*comment)
            .trim_start_matches([';', '#', '/', ' '])
            .eq_ignore_ascii_case(&format!("[{id}]"))
            && combat.file().line(comment.start).trim(combat.file().text()) == *comment
    };
    let edit = match header.comment.filter(is_only_the_header) {
        Some(comment) => combat.place(comment).replace(format!("[{id}]")),
        None => {
            let above = combat.ini.section_at(start);
            let indent = above.map_or("", |above| edits::indent_at(combat, above.span.start));
            combat
                .file()
                .insert_above(start, &[format!("{indent}[{id}]")])
        }
    };
    Fix::new(Safety::Manual, put_back_title(id), [edit])
}

pub fn put_back_title(id: SectionId) -> String {
    format!("Put the header [{id}] back")
}

fn never_found(combat: &Combat, section: &Section) -> Finding {
    let header = section.header;
    let finding = match (header.is_closed, section.spelling, section.meant) {
        (false, ..) => {
            let message = "This header has no closing `]`, so the engine probably never finds the section. Add one.";
            MALFORMED_LINE.at(combat.place(header.span), message)
        }
        (_, Spelling::Misnumbered, Some(id)) => {
            let advice = if combat.section(id).is_some() {
                "That exists already, so pick a free number"
            } else {
                "Write that"
            };
            let message = format!(
                "The engine probably never finds this section, because it asks for [{id}]. {advice}."
            );
            MISNUMBERED_SECTION.at(combat.place(header.span), message)
        }
        (.., meant) => {
            let advice = match meant {
                Some(_) => did_you_mean(meant),
                None => " It reads only [misc], [attackNN], [defendNN] and [tauntNN].".into(),
            };
            let message = format!(
                "The engine never reads a section named {}.{advice}",
                quote(combat.text(header.name))
            );
            UNKNOWN_SECTION.at(
                combat.place(if header.name.is_empty() {
                    header.span
                } else {
                    header.name
                }),
                message,
            )
        }
    };
    let fix = correction(combat, section).zip(section.meant);
    finding
        .fix(fix.map(|(edit, id)| Fix::new(Safety::Unsafe, format!("Change to `[{id}]`"), [edit])))
}

fn repeat(combat: &Combat, section: &Section) -> Option<Finding> {
    let id = section.id()?;
    let first = combat.section(id)?;
    let message = format!(
        "The engine reads the first [{id}], and probably nothing of this one. Give this one a free number, or merge the two."
    );
    // Removing a copy that says anything new would rest on the inference, and throw away someone's work.
    let says_nothing_new = section.strays.is_empty()
        && section.fields.iter().all(|copy| {
            first.fields.iter().any(|other| {
                other.field == copy.field && combat.text(other.value) == combat.text(copy.value)
            })
        });
    let safety = if says_nothing_new {
        Safety::Safe
    } else {
        Safety::Unsafe
    };
    let finding = DUPLICATE_SECTION.at(combat.place(section.header.span), message);
    let removal = Fix::new(
        safety,
        "Remove this unread copy",
        edits::remove_section(combat, section),
    );
    Some(
        finding
            .because(combat.place(first.header.span), "this one is read")
            .fix(removal),
    )
}
