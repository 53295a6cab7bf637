//! A declaration in short, with its value and its comment.

use crate::daedalus::DeclarationKind::{Class, Constant, Function, Instance, Prototype, Variable};
use crate::daedalus::{
    Constants, Id, Local, Named, Program, TokenKind, code_tokens, locals, tokens,
};
use crate::gothic::Project;
use crate::gothic::content::Content;
use crate::ide::Card;
use crate::ide::words::visible;
use crate::text::{Source, Span, file_name};

const WIDTH: usize = 300;
const COMMENT_LINES: usize = 12;

pub fn card(project: &Project, named: Named) -> Card {
    let (content, id) = (&*project.content, named.id());
    let file = &content.outline(id.script).file;
    let mut answer = signature(content, named);
    if let Named::Global(id) = named
        && let Some(value) = constant_value(content, &mut Constants::new(content), id)
        && !answer.ends_with(&format!("= {value}"))
    {
        answer += &format!("\n  = {value}");
    }
    if id.is_built_in() {
        return Card::new(answer)
            .note("As in the original games, since no script here declares it.");
    }
    let home = project
        .origins
        .of(file)
        .unwrap_or_else(|| visible(&file_name(&file.path), 60));
    let origin = match named {
        Named::Global(_) => format!("Declared in {home}."),
        Named::Field(..) => format!("A field of {}.", visible(content.name(id).text(), 60)),
        Named::Local(..) => format!(
            "Known only within {}.",
            visible(content.name(id).text(), 60)
        ),
    };
    let comment = comment(content, named);
    if !comment.is_empty() {
        answer += &format!("\n\n{}", comment.join("\n"));
    }
    Card::new(answer).note(origin)
}

/// The number that a global constant stands for. Nothing for a string or an array.
pub fn constant_value(content: &Content, constants: &mut Constants, id: Id) -> Option<i32> {
    let (head, text) = (content.head(id), content.outline(id.script).file.text());
    let after_name = code_tokens(text, Span::new(head.name.end, head.span.end)).next()?;
    if head.kind != Constant || !after_name.is("=") {
        return None;
    }
    constants.number_at(id)
}

/// "func void B_Dress (var C_Npc slf, var int armour)", on one line and without comments.
pub fn signature(content: &Content, named: Named) -> String {
    let (head, file) = (
        content.head(named.id()),
        &content.outline(named.id().script).file,
    );
    match (named, head.kind) {
        (Named::Local(_, local) | Named::Field(_, local), _) => storage(file, local),
        (_, Constant | Variable) => {
            let together = locals(file.text(), head.span);
            match together.into_iter().find(|local| local.name == head.name) {
                Some(local) => storage(file, local),
                None => one_line(file, head.span),
            }
        }
        (_, Function | Class | Prototype | Instance) => {
            let end = code_tokens(file.text(), head.span).find(|token| token.is_any(&["{", ";"]));
            let end = end.map_or(head.span.end, |token| token.span.start);
            one_line(file, Span::new(head.span.start, end))
        }
    }
}

fn storage(file: &Source, local: Local) -> String {
    let (type_name, rest) = (one_line(file, local.type_name), one_line(file, local.span));
    format!("{} {type_name} {rest}", local.kind.keyword())
}

fn one_line(file: &Source, span: Span) -> String {
    let (mut line, mut end) = (String::new(), span.start);
    for token in code_tokens(file.text(), span).take(WIDTH + 1) {
        if (token.span.start > end || token.is("=") || line.ends_with('=')) && !line.is_empty() {
            line.push(' ');
        }
        line += token.text;
        end = token.span.end;
    }
    visible(&line, WIDTH)
}

/// The words of the comment behind a one-line declaration, or else of the one above.
pub fn comment(content: &Content, named: Named) -> Vec<String> {
    let outline = content.outline(named.id().script);
    let (file, head) = (&outline.file, content.head(named.id()));
    let (declared, read_from) = match named {
        Named::Global(_) => {
            let earlier = outline.heads[..named.id().index].iter().rev();
            let mut ends = earlier.map(|earlier| earlier.span.end);
            (
                head.span,
                ends.find(|&end| end <= head.span.start).unwrap_or(0),
            )
        }
        Named::Local(_, local) | Named::Field(_, local) => (local.span, head.span.start),
    };
    let mut comments = comment_behind(file, declared);
    if comments.is_empty() {
        comments = comments_above(file, read_from, file.line(declared.start).start);
    }
    let lines = comments.iter().flat_map(|comment| comment.lines());
    // Rows of stars and dashes are only decoration.
    let lines =
        lines.map(|line| line.trim_matches(|c: char| c.is_whitespace() || "/*-=#_".contains(c)));
    let lines = lines.filter(|line| !line.is_empty()).take(COMMENT_LINES);
    lines.map(|line| visible(line, WIDTH)).collect()
}

fn comment_behind(file: &Source, declared: Span) -> Vec<&str> {
    let Some(rest) = file.text().get(declared.end..file.line(declared.start).end) else {
        return Vec::new();
    };
    let comments = tokens(rest).filter(|token| token.kind == TokenKind::Comment);
    comments.map(|comment| comment.text).collect()
}

/// The comments without a blank line between them that end just above `line_start`, or one blank line above.
fn comments_above(file: &Source, from: usize, line_start: usize) -> Vec<&str> {
    let mut comments = Vec::new();
    let (mut last_line, mut is_after_code) = (file.line_number(from), from > 0);
    for token in tokens(file.text().get(from..line_start).unwrap_or_default()) {
        let line = file.line_number(from + token.span.start);
        // A comment behind code belongs to that code.
        is_after_code = token.is_code() || (is_after_code && line == last_line);
        if is_after_code || line > last_line + 1 {
            comments.clear();
        }
        if !is_after_code {
            comments.push(token.text);
        }
        last_line = file.line_number(from + token.span.end);
    }
    if file.line_number(line_start) > last_line + 2 {
        comments.clear();
    }
    comments
}
