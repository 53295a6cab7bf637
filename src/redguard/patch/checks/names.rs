//! Lines that never reach their file, because the manager reads a name where none is meant, or misses one.

use crate::ide::words::{closest, count, list, quote};
use crate::ide::{Finding, Findings, Fix, Safety, Severity};
use crate::redguard::patch::edits::INDENT;
use crate::redguard::patch::syntax::{Block, COMBAT_NAME, FILE_NAMES, PatchFile};
use crate::redguard::rules::{MALFORMED_LINE, PATCH_FILE_NAME};
use crate::redguard::syntax::{Code, Form, Spelling, identify, parse_line};
use crate::text::{Edit, Span};

struct Line<'a> {
    span: Span,
    block: &'a Block,
    role: Role,
}

/// What the author seems to mean by a line.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// The name of this file, or of one that the manager doesn't know.
    Name(Option<&'static str>),
    /// A header that only COMBAT.INI is likely to have.
    CombatHeader,
    /// Another header, or an entry.
    Change,
    Other,
}

impl Line<'_> {
    fn is_change(&self) -> bool {
        matches!(self.role, Role::CombatHeader | Role::Change)
    }

    fn starts_block(&self) -> bool {
        self.block.name == Some(self.span)
    }
}

/// Tells whether lines for COMBAT.INI are lost.
pub fn check(patch: &PatchFile, findings: &mut Findings) -> bool {
    let lines = patch.lines().into_iter().map(|(span, block)| Line {
        span,
        block,
        role: role(patch, span, block),
    });
    let lines: Vec<_> = lines.collect();
    let mut loses_lines = false;
    // Each stretch is what the author means to be one block.
    for stretch in lines.chunk_by(|_, next| !matches!(next.role, Role::Name(_))) {
        let Some(last_change) = stretch.iter().rposition(Line::is_change) else {
            continue;
        };
        let stretch = &stretch[..=last_change];
        let looks_like_combat = stretch.iter().any(|line| line.role == Role::CombatHeader);
        let (first, rest) = (&stretch[0], &stretch[1..]);
        let found = match first.role {
            Role::Name(Some(meant)) => [wrong_name(patch, first, meant), unindented(patch, rest)],
            Role::Name(None) => [Some(unknown_name(patch, first, looks_like_combat)), None],
            _ => [missing_name(patch, stretch, looks_like_combat), None],
        };
        for finding in found.into_iter().flatten() {
            loses_lines |= looks_like_combat || first.role == Role::Name(Some(COMBAT_NAME));
            findings.add(finding);
        }
    }
    loses_lines
}

fn role(patch: &PatchFile, line: Span, block: &Block) -> Role {
    let entry = match parse_line(patch.file.text(), line).0 {
        Code::Nothing => return Role::Other,
        Code::Header(header) => {
            return match identify(&patch.file[header.name]) {
                (Some(_), Spelling::Exact) => Role::CombatHeader,
                _ => Role::Change,
            };
        }
        Code::Entry(entry) if entry.form != Form::NoEquals => return Role::Change,
        Code::Entry(entry) => entry,
    };
    let word = without_comment(&patch.file[entry.key]);
    if let Some(meant) = meant_file(word) {
        return Role::Name(Some(meant));
    }
    let has_extension = word.rsplit_once('.').is_some_and(|(_, extension)| {
        extension.len() == 3 && extension.bytes().all(|byte| byte.is_ascii_alphabetic())
    });
    if has_extension && !word.contains(' ') && block.name == Some(line) {
        Role::Name(None)
    } else {
        Role::Other
    }
}

fn without_comment(text: &str) -> &str {
    let end = text.find('#').into_iter().chain(text.find("//")).min();
    text[..end.unwrap_or(text.len())].trim_end()
}

fn meant_file(word: &str) -> Option<&'static str> {
    let is_stem = |name: &&str| {
        name.split('.')
            .next()
            .is_some_and(|stem| stem.eq_ignore_ascii_case(word))
    };
    FILE_NAMES
        .into_iter()
        .find(is_stem)
        .or_else(|| closest(word, FILE_NAMES))
}

fn wrong_name(patch: &PatchFile, line: &Line, meant: &'static str) -> Option<Finding> {
    if line.block.target == Some(meant) {
        return None;
    }
    let (file, trimmed) = (&patch.file, line.span.trim(patch.file.text()));
    let code = file[trimmed].split(';').next().unwrap_or_default();
    let word = Span::new(trimmed.start, trimmed.start + without_comment(code).len());
    let (mut reasons, mut edits) = (Vec::<String>::new(), Vec::new());

    let follows_mark = patch.has_byte_order_mark && file.line_number(line.span.start) == 0;
    let is_indented = file[line.span].starts_with(' ');
    if follows_mark || is_indented {
        // An editor can't remove the mark by an edit, but on a line of its own it does no harm.
        let start = if follows_mark { file.line_end() } else { "" };
        edits.push(
            file.place(Span::new(line.span.start, word.start))
                .replace(start),
        );
    }
    if follows_mark {
        reasons.push("the file starts with an invisible byte-order mark (BOM)".into());
    }
    if is_indented {
        reasons.push("this line starts with a space".into());
    }
    if file[word] != *meant {
        reasons.push(format!("it knows only the spelling `{meant}`"));
        edits.push(file.place(word).replace(meant));
    }
    if word.end < trimmed.end {
        reasons.push("the comment counts as a part of the name".into());
        let comment = Span::new(word.end, trimmed.end).trim(file.text());
        let gap = file.place(Span::new(word.end, comment.start));
        edits.push(gap.replace(format!("{}{INDENT}", file.line_end())));
    }

    let (advice, title) = if follows_mark && reasons.len() == 1 {
        (
            "Save the file without the mark, or leave its first line empty.".into(),
            "Start the file with an empty line".into(),
        )
    } else {
        (
            format!("Write `{meant}` alone, at the start of its line."),
            format!("Change to `{meant}`"),
        )
    };
    let message = format!(
        "The mod manager applies none of the lines below to {meant}, because {}. {advice}",
        list(reasons)
    );
    let finding = PATCH_FILE_NAME.at(file.place(trimmed), message);
    Some(finding.fix(Fix::new(Safety::Unsafe, title, edits)))
}

fn unknown_name(patch: &PatchFile, line: &Line, looks_like_combat: bool) -> Finding {
    let place = patch.file.place(line.span.trim(patch.file.text()));
    let message = format!(
        "The mod manager changes no file named {}, so it drops the lines below. It knows {}.",
        quote(place.text()),
        list(FILE_NAMES)
    );
    PATCH_FILE_NAME
        .at(place, message)
        .respell(Safety::Unsafe, looks_like_combat.then_some(COMBAT_NAME))
}

/// Lines above the first name join its block, which is right only if that is their file.
fn missing_name(patch: &PatchFile, lines: &[Line], looks_like_combat: bool) -> Option<Finding> {
    let is_lost = |line: &Line| match line.block.target {
        None => line.is_change(),
        Some(target) => line.is_change() && looks_like_combat && target != COMBAT_NAME,
    };
    if !lines.iter().any(is_lost) {
        return None;
    }
    let lines = &lines[lines.iter().position(Line::is_change)?..];
    let (file, first) = (&patch.file, lines[0].span);
    let place = file.place(first.trim(file.text()));
    if !looks_like_combat {
        let message = "No line above names a file, so the mod manager drops these changes. \
            Write the file's name on a line above them.";
        return Some(PATCH_FILE_NAME.at(place, message));
    }
    let message = "No line above names COMBAT.INI, so the mod manager doesn't apply these changes to it. \
        Write `COMBAT.INI` on a line above them.";
    let mut name = vec![COMBAT_NAME.to_owned()];
    if patch.has_byte_order_mark && file.line_number(first.start) == 0 {
        name.insert(0, String::new());
    }
    let mut edits = vec![file.insert_above(first.start, &name)];
    edits.extend(indents(patch, lines));
    let fix = Fix::new(Safety::Unsafe, "Add the line `COMBAT.INI`", edits);
    Some(PATCH_FILE_NAME.at(place, message).fix(fix))
}

fn unindented(patch: &PatchFile, lines: &[Line]) -> Option<Finding> {
    let lines = &lines[lines.iter().position(Line::starts_block)?..];
    let (text, line) = (patch.file.text(), lines[0].span);
    let place = patch.file.place(line.trim(text));
    let what = if text[line].starts_with('\t') {
        "this line, which starts with a tab,"
    } else if matches!(parse_line(text, line).0, Code::Nothing) {
        "this comment"
    } else {
        "this line"
    };
    let message = format!(
        "The mod manager takes {what} for the name of a file, and drops {} from here on. \
        Every line below a file's name must start with a space.",
        count(lines.iter().filter(|line| line.is_change()).count(), "line")
    );
    let edits = indents(patch, lines);
    let title = format!("Indent {} with spaces", count(edits.len(), "line"));
    let finding = MALFORMED_LINE.at(place, message).severity(Severity::Error);
    Some(finding.fix(Fix::new(Safety::Unsafe, title, edits)))
}

fn indents(patch: &PatchFile, lines: &[Line]) -> Vec<Edit> {
    let indent = |line: &Line| {
        let blanks = Span::new(line.span.start, line.span.trim(patch.file.text()).start);
        patch.file.place(blanks).replace(INDENT)
    };
    lines
        .iter()
        .filter(|line| line.starts_block())
        .map(indent)
        .collect()
}
