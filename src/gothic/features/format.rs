//! Indents by depth and evens out the spaces within a line. Line breaks stay where they are.

use crate::daedalus::{Script, Token, TokenKind, tokens};
use crate::ide::Refusal;
use crate::text::{Edit, Span, content, lines};

/// A line end and two blank lines.
const MOST_BREAKS: usize = 3;

impl Script {
    /// The indent of its first indented assignment.
    pub(super) fn indent_unit(&self) -> Option<&str> {
        let assignments = self
            .declarations
            .iter()
            .flat_map(|declaration| self.assignments(declaration));
        let own_lines = assignments.filter_map(|assignment| {
            let indent = self.file.indent(assignment.span.start);
            (self.file.line(assignment.span.start).start + indent.len() == assignment.span.start)
                .then_some(indent)
        });
        own_lines.into_iter().find(|indent| !indent.is_empty())
    }
}

pub fn format(script: &Script, usual_indent: &str) -> Result<Vec<Edit>, Refusal> {
    let file = &script.file;
    if let Some(error) = script.errors.first() {
        return Err(format!(
            "line {} has a syntax error",
            file.line_number(error.place.span.start) + 1
        ));
    }
    let (unit, whole) = (
        script.indent_unit().unwrap_or(usual_indent),
        content(file.text()),
    );
    let mut gaps = Vec::new();
    let (mut previous, mut last_code): (Option<Token>, Option<Token>) = (None, None);
    let (mut depth, mut follows_sign, mut in_constant) = (0usize, false, false);
    for token in tokens(file.text()) {
        depth = depth.saturating_sub(token.is("}").into());
        let gap = Span::new(
            previous.map_or(whole.start, |previous| previous.span.end),
            token.span.start,
        );
        let breaks = lines(&file[gap]).count() - 1;
        let wanted = match previous {
            None => Some(String::new()),
            Some(_) if breaks > 0 => {
                let continues = last_code.is_some_and(|last| last.is_infix() || last.is("("))
                    || token.is_infix();
                let levels = depth + usize::from(continues && !token.is("{"));
                Some(file.line_ends(gap.start, breaks.min(MOST_BREAKS)) + &unit.repeat(levels))
            }
            // Tables of constants are aligned by hand.
            Some(_) if in_constant && !gap.is_empty() && !token.is(";") => None,
            Some(_) if follows_sign => None,
            Some(previous) => space_between(&previous, &token, gap.is_empty()).map(Into::into),
        };
        if let Some(wanted) = wanted
            && !script.meta.is_some_and(|meta| meta.contains(gap))
        {
            gaps.push((gap, wanted));
        }
        if token.kind != TokenKind::Comment {
            let ends_value = |last: Token| {
                (last.kind != TokenKind::Symbol && !last.is("return")) || last.is_any(&[")", "]"])
            };
            follows_sign = token.is_any(&["!", "~"])
                || (token.is_any(&["+", "-"]) && !last_code.is_some_and(ends_value));
            in_constant = (in_constant || token.is("const")) && !token.is(";");
            last_code = Some(token);
        }
        depth += usize::from(token.is("{"));
        previous = Some(token);
    }
    gaps.extend(previous.map(|last| {
        (
            Span::new(last.span.end, whole.end),
            file.line_ends(last.span.end, 1),
        )
    }));
    Ok(gaps
        .into_iter()
        .filter(|(span, new)| file[*span] != *new)
        .filter_map(|(span, new)| file.place(span).replace(new).minimal())
        .collect())
}

/// Nothing where either way is fine.
fn space_between(left: &Token, right: &Token, is_joined: bool) -> Option<&'static str> {
    let is_free = |token: &Token| token.kind == TokenKind::Comment || token.is(".");
    if is_free(left) || is_free(right) {
        return None;
    }
    if left.is_any(&["(", "["]) || right.is_any(&[")", "[", "]", ",", ";"]) {
        return Some("");
    }
    let may_be_joined = (left.is_name() && right.is("(")) || (left.is("{") && right.is("}"));
    if is_joined && may_be_joined {
        None
    } else {
        Some(" ")
    }
}
