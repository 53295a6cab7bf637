//! What the editor features answer with.

use std::fmt::Write;
use std::path::PathBuf;

use super::Card;
use crate::text::{Place, Span};

#[derive(Debug)]
pub struct Hover {
    pub span: Span,
    pub card: Card,
}

/// What something is, which picks its icon and colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A kind of section, an owner or a tactic.
    Group,
    /// A section, a class or a prototype.
    Block,
    Situation,
    Key,
    /// A value from one of the engine's tables.
    Choice,
    Constant,
    Function,
    Number,
    Label,
    Unread,
}

#[derive(Debug)]
pub struct Completion {
    pub label: String,
    pub kind: Kind,
    pub detail: String,
    pub docs: Card,
    /// The words that find it, if they are more than the label.
    pub filter: Option<String>,
    pub replaces: Span,
    pub insert: Snippet,
    /// Whether the editor should offer completions again once this one is taken.
    pub has_more: bool,
}

impl Completion {
    pub fn new(
        kind: Kind,
        label: impl Into<String>,
        replaces: Span,
        insert: impl Into<Snippet>,
    ) -> Self {
        let (label, insert) = (label.into(), insert.into());
        Self {
            label,
            kind,
            detail: String::new(),
            docs: Card::default(),
            filter: None,
            replaces,
            insert,
            has_more: false,
        }
    }

    pub fn followed_by_more(self) -> Self {
        Self {
            has_more: true,
            ..self
        }
    }

    pub fn explained(self, detail: impl Into<String>, docs: Card) -> Self {
        Self {
            detail: detail.into(),
            docs,
            ..self
        }
    }

    pub fn found_by(self, words: String) -> Self {
        Self {
            filter: Some(words),
            ..self
        }
    }
}

/// A function whose call is being typed.
#[derive(Debug)]
pub struct Signature {
    /// What stands before its brackets.
    pub start: String,
    pub parameters: Vec<String>,
    /// The position of the argument at the cursor. It may be past the last parameter.
    pub active: usize,
    pub docs: Card,
}

/// Text to insert, with and without tab stops.
#[derive(Debug, Default)]
pub struct Snippet {
    pub plain: String,
    marked: String,
    stops: usize,
}

impl Snippet {
    /// `text` has no `$` or backslash.
    pub fn push(&mut self, text: &str) -> &mut Self {
        self.plain.push_str(text);
        self.marked.push_str(text);
        self
    }

    pub fn stop(&mut self, default: &str) -> &mut Self {
        self.stops += 1;
        self.plain.push_str(default);
        _ = write!(self.marked, "${{{}:{default}}}", self.stops);
        self
    }

    /// With `indent` before each of its lines.
    pub fn indented(self, indent: &str) -> Self {
        let indented =
            |text: &str| format!("{indent}{}", text.replace('\n', &format!("\n{indent}")));
        Self {
            plain: indented(&self.plain),
            marked: indented(&self.marked),
            ..self
        }
    }

    /// In TextMate syntax, if it has stops or several lines.
    /// The editor gives each new line the file's line end and `indent`, that of the first line, so both are left out.
    pub fn for_editor(&self, indent: &str) -> Option<String> {
        if self.stops == 0 && !self.marked.contains(['\r', '\n']) {
            return None;
        }
        let text = self.marked.replace("\r\n", "\n").replace('\r', "\n");
        Some(text.replace(&format!("\n{indent}"), "\n"))
    }
}

impl From<String> for Snippet {
    fn from(plain: String) -> Self {
        Self {
            plain,
            ..Self::default()
        }
    }
}

#[derive(Debug)]
pub struct Reference {
    pub place: Place,
    pub is_declaration: bool,
}

impl Reference {
    pub fn declaration(place: Place) -> Self {
        Self {
            place,
            is_declaration: true,
        }
    }

    pub fn usage(place: Place) -> Self {
        Self {
            place,
            is_declaration: false,
        }
    }
}

#[derive(Debug)]
pub struct Hint {
    pub offset: usize,
    pub label: String,
}

#[derive(Debug)]
pub struct Symbol {
    pub name: String,
    pub detail: String,
    pub kind: Kind,
    pub span: Span,
    pub selection: Span,
    pub children: Vec<Symbol>,
}

impl Symbol {
    /// Spans its children, and is nothing without any.
    pub fn group(name: impl Into<String>, detail: String, children: Vec<Symbol>) -> Option<Self> {
        let span = children
            .iter()
            .map(|child| child.span)
            .reduce(Span::cover)?;
        Some(Self {
            name: name.into(),
            detail,
            kind: Kind::Group,
            span,
            selection: children[0].selection,
            children,
        })
    }
}

pub struct Lens<'a> {
    pub span: Span,
    pub title: String,
    /// Found only when the editor asks, since all lenses together may lead to very many.
    pub places: Box<dyn Fn() -> Vec<Place> + 'a>,
}

#[derive(Debug)]
pub struct Token {
    pub span: Span,
    pub kind: Kind,
}

#[derive(Debug)]
pub struct Link {
    pub span: Span,
    pub target: PathBuf,
}
