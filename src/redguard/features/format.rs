//! No indents or trailing blanks, one spacing around `=`, and no two blank lines in a row.

use crate::ide::Refusal;
use crate::redguard::Combat;
use crate::redguard::rules::edits::spaced_like;
use crate::redguard::syntax::{Code, Form, parse_line};
use crate::text::{Edit, Span, lines};

pub fn format(combat: &Combat) -> Result<Vec<Edit>, Refusal> {
    let (file, text) = (combat.file(), combat.file().text());
    if let Some(span) = first_malformed(combat) {
        return Err(format!(
            "line {} is malformed",
            file.line_number(span.start) + 1
        ));
    }
    // The spacing that most entries have.
    let filled = combat
        .ini
        .sections
        .iter()
        .flat_map(|section| section.entries())
        .filter(|entry| entry.form != Form::Empty);
    let is_padded = filled
        .map(|entry| {
            if spaced_like(text, entry).starts_with(' ') {
                1
            } else {
                -1
            }
        })
        .sum::<isize>()
        > 0;

    let mut gaps = Vec::new();
    let (mut last_end, mut follows_blank) = (None, false);
    for line in lines(text) {
        let content = line.trim(text);
        if content.is_empty() {
            follows_blank = true;
            continue;
        }
        let start = last_end.unwrap_or(crate::text::content(text).start);
        let breaks = last_end.map_or(0, |_| 1 + usize::from(follows_blank));
        gaps.push((
            Span::new(start, content.start),
            file.line_ends(start, breaks),
        ));
        (last_end, follows_blank) = (Some(content.end), false);
        match parse_line(text, line).0 {
            Code::Nothing => {}
            Code::Header(header) if header.name.is_empty() => {}
            Code::Header(header) => {
                gaps.push((
                    Span::new(header.span.start + 1, header.name.start),
                    String::new(),
                ));
                gaps.push((
                    Span::new(header.name.end, header.span.end - 1),
                    String::new(),
                ));
            }
            Code::Entry(entry) => {
                let equals = if is_padded { " = " } else { "=" };
                let equals = if entry.value.is_empty() {
                    equals.trim_end()
                } else {
                    equals
                };
                gaps.push((Span::new(entry.key.end, entry.value.start), equals.into()));
            }
        }
    }
    gaps.extend(last_end.map(|end| {
        (
            Span::new(end, crate::text::content(text).end),
            file.line_ends(end, 1),
        )
    }));
    Ok(gaps
        .into_iter()
        .filter_map(|(span, new)| file.place(span).replace(new).minimal())
        .collect())
}

fn first_malformed(combat: &Combat) -> Option<Span> {
    let in_sections = combat.ini.sections.iter().find_map(|section| {
        let header =
            Some(section.header).filter(|header| !header.is_closed || !header.rest.is_empty());
        let entry = || {
            section
                .strays
                .iter()
                .find(|entry| entry.form == Form::NoEquals || entry.key.is_empty())
        };
        header
            .map(|header| header.span)
            .or_else(|| Some(entry()?.key))
    });
    combat.ini.orphans.first().copied().or(in_sections)
}
