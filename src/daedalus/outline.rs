//! Where each declaration of a file stands. Bodies are passed over, and so is all that a dialect adds between declarations.

use std::sync::{Arc, OnceLock};

use smol_str::SmolStr;

use super::DeclarationKind::{self, Class, Constant, Function, Instance, Prototype, Variable};
use super::lexer::{Lexer, code_tokens, names_around};
use super::locals::{Local, locals};
use super::parser::starts_block_declaration;
use super::{Name, Script, Token, TokenKind};
use crate::text::{Place, Source, Span, content};

pub struct Outline {
    pub file: Arc<Source>,
    /// In file order.
    pub heads: Vec<Head>,
}

pub struct Head {
    pub kind: DeclarationKind,
    /// Its name in upper case.
    pub key: SmolStr,
    pub name: Span,
    /// The key of an instance's or a prototype's parent.
    pub parent: Option<SmolStr>,
    /// Names that are declared together have the same span.
    pub span: Span,
    pub has_body: bool,
    tree: OnceLock<Arc<Script>>,
}

impl Outline {
    pub fn new(file: Arc<Source>) -> Self {
        let mut finder = HeadFinder {
            lexer: Lexer::new(file.text(), content(file.text())),
            heads: Vec::new(),
            has_unclosed_block: false,
        };
        finder.read();
        let mut heads = finder.heads;
        heads.shrink_to_fit();
        Self { file, heads }
    }

    pub fn name(&self, index: usize) -> Place {
        self.file.place(self.heads[index].name)
    }

    /// The first name of the declaration that starts last at or before `offset`.
    pub fn head_before(&self, offset: usize) -> Option<usize> {
        let after = self.heads.partition_point(|head| head.span.start <= offset);
        Some(self.first_sibling(after.checked_sub(1)?))
    }

    /// Like [`Self::head_before`], if that declaration reaches to `offset`.
    pub fn head_around(&self, offset: usize) -> Option<usize> {
        self.head_before(offset)
            .filter(|&index| self.heads[index].span.touches(offset))
    }

    /// The name under a cursor, or just before it. None in a comment or a string.
    pub fn name_at(&self, offset: usize) -> Option<Token<'_>> {
        let rest = self.text_from_head_before(offset);
        let offsets = [offset.saturating_sub(1), offset];
        names_around(self.file.text(), rest, offsets).find(|name| name.span.touches(offset))
    }

    /// Where reading can start, to get at the tokens around `offset`.
    pub fn text_from_head_before(&self, offset: usize) -> Span {
        let mut rest = content(self.file.text());
        if let Some(index) = self.head_before(offset) {
            rest.start = self.heads[index].span.start;
        }
        rest
    }

    /// A declaration's parameters and own names, or the fields of a class.
    pub fn locals(&self, index: usize) -> Vec<Local> {
        let head = &self.heads[index];
        match head.kind {
            Constant | Variable => Vec::new(),
            _ => locals(self.file.text(), head.span),
        }
    }

    /// Of a function.
    pub fn parameters(&self, index: usize) -> Vec<Local> {
        let (head, text) = (&self.heads[index], self.file.text());
        let end = code_tokens(text, head.span).find(|token| token.is_any(&[")", "{"]));
        match end {
            Some(end) if head.kind == Function => {
                locals(text, Span::new(head.span.start, end.span.end))
            }
            _ => Vec::new(),
        }
    }

    fn first_sibling(&self, index: usize) -> usize {
        let start = self.heads[index].span.start;
        self.heads[..index].partition_point(|head| head.span.start < start)
    }

    /// A head's declaration, parsed: the tree, and the index in it.
    pub fn parse(&self, index: usize) -> Option<(Arc<Script>, usize)> {
        let (head, first) = (&self.heads[index], self.first_sibling(index));
        let parse = || Script::parse_part(self.file.clone(), head.span);
        let is_alone = self
            .heads
            .get(first + 1)
            .is_none_or(|next| next.span != head.span);
        // Instances are many and each runs once, so keeping their trees would only fill memory.
        let tree = if head.kind == Instance && is_alone {
            Arc::new(parse())
        } else {
            self.heads[first]
                .tree
                .get_or_init(|| Arc::new(compact(parse())))
                .clone()
        };
        let position = tree
            .declarations
            .binary_search_by_key(&head.name, |declaration| declaration.name.span)
            .ok()?;
        Some((tree, position))
    }
}

/// Thousands of trees are kept, most of one constant, and their spare room would be more than they hold.
fn compact(mut tree: Script) -> Script {
    tree.declarations.shrink_to_fit();
    tree.ops.shrink_to_fit();
    tree.used_names.shrink_to_fit();
    tree.comments = Vec::new();
    for declaration in &mut tree.declarations {
        declaration.values.shrink_to_fit();
        if let Some(body) = declaration.body.as_mut().and_then(Arc::get_mut) {
            body.statements.shrink_to_fit();
            body.locals.shrink_to_fit();
        }
    }
    tree
}

struct HeadFinder<'a> {
    lexer: Lexer<'a>,
    heads: Vec<Head>,
    /// From then on braces can't be trusted to end a body.
    has_unclosed_block: bool,
}

fn next_code<'a>(lexer: &mut Lexer<'a>) -> Token<'a> {
    let end = Token {
        kind: TokenKind::End,
        span: Span::at(lexer.position),
        text: "",
    };
    lexer.find(Token::is_code).unwrap_or(end)
}

impl<'a> HeadFinder<'a> {
    fn take_if(&mut self, is_wanted: impl FnOnce(&Token) -> bool) -> Option<Token<'a>> {
        let before = self.lexer.position;
        let token = next_code(&mut self.lexer);
        if token.kind != TokenKind::End && is_wanted(&token) {
            return Some(token);
        }
        self.lexer.position = before;
        None
    }

    fn eat(&mut self, text: &str) -> bool {
        self.take_if(|token| token.is(text)).is_some()
    }

    fn name(&mut self) -> Option<Token<'a>> {
        self.take_if(|token| token.is_name())
    }

    fn read(&mut self) {
        while let Some(keyword) = self.lexer.next() {
            let kinds = [Function, Instance, Constant, Variable, Prototype, Class];
            let Some(kind) = kinds.into_iter().find(|kind| keyword.is(kind.keyword())) else {
                continue;
            };
            let first = self.heads.len();
            let has_body = match kind {
                Constant | Variable => self.storage(kind),
                Instance | Prototype => self.instance(kind),
                Function | Class => self.function_or_class(kind),
            };
            self.eat(";");
            for head in &mut self.heads[first..] {
                head.span = Span::new(keyword.span.start, self.lexer.position);
                head.has_body = has_body;
            }
        }
    }

    /// Takes the name that follows, unless a half-typed declaration has run into the next one.
    fn declare(&mut self, kind: DeclarationKind) -> bool {
        let Some(name) = self.take_if(|token| token.is_name() && !starts_declaration(token)) else {
            return false;
        };
        self.heads.push(Head {
            kind,
            key: Name::key(name.text),
            name: name.span,
            parent: None,
            span: name.span,
            has_body: false,
            tree: OnceLock::new(),
        });
        true
    }

    /// Like the two below, it tells whether there was a body.
    fn storage(&mut self, kind: DeclarationKind) -> bool {
        self.name();
        self.declare(kind);
        let mut depth = 0usize;
        while let Some(token) = self.take_if(|token| !token.is(";") && !starts_declaration(token)) {
            match token.text {
                "(" | "{" => depth += 1,
                ")" | "}" => depth = depth.saturating_sub(1),
                "," if depth == 0 => _ = self.declare(kind),
                _ => {}
            }
        }
        false
    }

    fn instance(&mut self, kind: DeclarationKind) -> bool {
        let first = self.heads.len();
        while self.declare(kind) && self.eat(",") {}
        if !self.eat("(") {
            return false;
        }
        let parent = self.name().map(|parent| Name::key(parent.text));
        for head in &mut self.heads[first..] {
            head.parent.clone_from(&parent);
        }
        self.eat(")");
        self.body()
    }

    fn function_or_class(&mut self, kind: DeclarationKind) -> bool {
        if kind == Function {
            self.name();
        }
        self.declare(kind);
        if self.eat("(") {
            while self.take_if(|token| !token.is_any(&["{", ";"])).is_some() {}
        }
        self.body()
    }

    fn body(&mut self) -> bool {
        if !self.eat("{") {
            return false;
        }
        let start = self.lexer.position;
        if self.has_unclosed_block || !self.lexer.skip_block() {
            self.has_unclosed_block = true;
            self.lexer.position = start;
            self.skip_doubtful_block();
        }
        true
    }

    /// Ends at the closing brace, or where the next declaration evidently starts.
    fn skip_doubtful_block(&mut self) {
        let mut depth = 1usize;
        while depth > 0 {
            let mut ahead = self.lexer.clone();
            let next: [Token; 4] = std::array::from_fn(|_| next_code(&mut ahead));
            if next[0].kind == TokenKind::End || starts_block_declaration(|index| next[index]) {
                return;
            }
            self.lexer.position = next[0].span.end;
            depth = depth + usize::from(next[0].is("{")) - usize::from(next[0].is("}"));
        }
    }
}

fn starts_declaration(token: &Token) -> bool {
    token.is_any(&["const", "var", "func", "instance", "prototype"])
}
