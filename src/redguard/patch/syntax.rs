//! The COMBAT.INI part of a patch. An unindented line names a file, and the lines under it start with a space.

use std::sync::Arc;

use crate::redguard::syntax::{Code, Header, parse_line};
use crate::text::{Source, Span, lines};

pub struct Part {
    pub file: Arc<Source>,
    /// The lines above the first header.
    pub preamble: Vec<Span>,
    pub sections: Vec<PatchSection>,
    pub comments: Vec<Span>,
    /// Lines that belong to the part but for the space they should start with.
    pub unindented: Vec<Span>,
}

pub struct PatchSection {
    pub line: Span,
    pub header: Header,
    pub comment: Option<Span>,
    /// All lines up to the next header, blank ones too, so that completion works on them.
    pub lines: Vec<Span>,
}

impl Part {
    pub fn parse(file: Arc<Source>) -> Self {
        let (preamble, sections, comments, unindented) = Default::default();
        let mut part = Self {
            file: file.clone(),
            preamble,
            sections,
            comments,
            unindented,
        };
        let (mut is_inside, mut has_header) = (false, false);
        for line in lines(file.text()) {
            let (text, (code, comment)) = (&file[line], parse_line(file.text(), line));
            let is_code = !matches!(code, Code::Nothing);
            if is_code && !text.starts_with([' ', '\t']) && !text.contains(['[', '=']) {
                (is_inside, has_header) =
                    (text.trim_end().eq_ignore_ascii_case("COMBAT.INI"), false);
                continue;
            }
            if !is_inside {
                continue;
            }
            part.comments.extend(comment);
            part.unindented
                .extend((is_code && !text.starts_with(' ')).then_some(line));
            match (code, part.sections.last_mut().filter(|_| has_header)) {
                (Code::Header(header), _) => {
                    part.sections.push(PatchSection {
                        line,
                        header,
                        comment,
                        lines: Vec::new(),
                    });
                    has_header = true;
                }
                (_, Some(section)) => section.lines.push(line),
                (_, None) => part.preamble.push(line),
            }
        }
        part
    }

    /// The section whose header starts at `offset`.
    pub fn section_from(&self, offset: usize) -> Option<Span> {
        let section = &self.sections[self
            .sections
            .binary_search_by_key(&offset, |section| section.header.span.start)
            .ok()?];
        Some(Span::new(
            offset,
            section.lines.last().unwrap_or(&section.line).end,
        ))
    }
}
