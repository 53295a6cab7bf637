//! A declaration in short, with its value and its comment.

use crate::daedalus::DeclarationKind::{Constant, Variable};
use crate::daedalus::{
    Constants, External, Home, Id, Named, Program, TokenKind, code_tokens, tokens,
};
use crate::gothic::Project;

use crate::ide::Card;
use crate::ide::words::visible;
use crate::text::{Source, Span, file_name};

const WIDTH: usize = 300;
const COMMENT_LINES: usize = 12;

pub fn card(project: &Project, named: Named) -> Card {
    let (content, id) = (&*project.content, named.id());
    let file = &content.tree(id.script).file;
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
        Named::Field(..) => format!(
            "A field of {}.",
            visible(content.declared_name(id).text(), 60)
        ),
        Named::Local(..) => format!(
            "Known only within {}.",
            visible(content.declared_name(id).text(), 60)
        ),
    };
    let comment = comment(content, named);
    if !comment.is_empty() {
        answer += &format!("\n\n{}", comment.join("\n"));
    }
    Card::new(answer).note(origin)
}

/// The number that a global constant stands for. Nothing for a string or an array.
pub fn constant_value(program: &dyn Program, constants: &mut Constants, id: Id) -> Option<i32> {
    let declaration = program.declaration(id);
    if declaration.kind != Constant || program.tree(id.script).size(declaration).is_some() {
        return None;
    }
    constants.number_at(id)
}

pub fn external_card(external: &External) -> Card {
    Card::new(external.signature()).notes(external_notes(external))
}

pub fn external_notes(external: &External) -> impl Iterator<Item = &'static str> {
    external.does.into_iter().chain([match external.home {
        Home::BothGames => "A function of the engine.",
        Home::Gothic1 => "A function of the engine, in Gothic 1 only.",
        Home::Gothic2 => "A function of the engine, in Gothic 2 only.",
        Home::Union => {
            "A function of Union's zParserExtender. Its parameters may differ from these."
        }
    }])
}

/// "func void B_Dress (var C_Npc slf, var int armour)", on one line and without comments.
pub fn signature(program: &dyn Program, named: Named) -> String {
    let (tree, declaration) = (program.tree(named.id().script), named.declaration(program));
    let file = &tree.file;
    if let (Constant | Variable, Some(type_name)) = (declaration.kind, declaration.type_name) {
        let type_name = one_line(file, tree.name_span(type_name.node));
        let rest = one_line(file, tree.storage_span(declaration));
        return format!("{} {type_name} {rest}", declaration.kind.keyword());
    }
    let end = declaration
        .body
        .as_ref()
        .map_or(declaration.span.end, |body| body.span.start);
    let head = one_line(file, Span::new(declaration.span.start, end));
    head.trim_end_matches(';').into()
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
pub fn comment(program: &dyn Program, named: Named) -> Vec<String> {
    let (tree, global) = (
        program.tree(named.id().script),
        program.declaration(named.id()),
    );
    let (file, declared) = (&tree.file, named.declaration(program).span);
    let read_from = match named {
        Named::Global(_) => {
            let earlier = tree.declarations[..named.id().index].iter().rev();
            let mut ends = earlier.map(|earlier| earlier.span.end);
            ends.find(|&end| end <= declared.start).unwrap_or(0)
        }
        Named::Local(..) | Named::Field(..) => global.span.start,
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
