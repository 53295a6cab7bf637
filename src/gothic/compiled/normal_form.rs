//! What is left of a declaration once it is compiled, so that a source can be compared with a `GOTHIC.DAT`.
//!
//! Compiling works out constants and indices, and loses brackets, the place of a `var`, and the `self.` of a field.

use std::fmt::Write;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::daedalus::{
    Assignment, Branches, Constants, Declaration, DeclarationKind, Expr, Id, Name, Op, Program,
    Script, Statement, TokenKind, Unary, Value, key_of, tokens,
};
use crate::text::Span;

pub struct NormalForms<'a> {
    program: &'a dyn Program,
    constants: Constants<'a>,
    /// Of the instances, by where they stand. Those that are declared together have one.
    instances: FxHashMap<(usize, Span), Option<Rc<str>>>,
}

/// Writes one declaration.
struct Form<'f, 'a> {
    program: &'a dyn Program,
    constants: &'f mut Constants<'a>,
    id: Id,
    tree: &'f Script,
    declaration: &'f Declaration,
    text: String,
}

impl<'a> NormalForms<'a> {
    pub fn new(program: &'a dyn Program) -> Self {
        Self {
            program,
            constants: Constants::new(program),
            instances: FxHashMap::default(),
        }
    }

    /// Whether a declaration of this program is what the compiler makes of one in `sources`.
    pub fn is_compiled_from(&mut self, id: Id, sources: &mut Self, source: Id) -> bool {
        let (Some(ours), Some(theirs)) = (self.of(id), sources.of(source)) else {
            return false;
        };
        if ours == theirs {
            return true;
        }
        let names = self.names_of_numbers(id);
        let mut theirs = theirs.split(' ');
        let is_next = |ours: &str| {
            theirs.next().is_some_and(|part| {
                part == ours || names.get(ours).is_some_and(|name| name == part)
            })
        };
        ours.split(' ').all(is_next) && theirs.next().is_none()
    }

    /// The instance or function that a number may stand for is in the comment behind it.
    fn names_of_numbers(&self, id: Id) -> FxHashMap<&'a str, SmolStr> {
        let text = &self.program.text(id.script)[self.program.declaration(id).span];
        let (mut names, mut previous) = (FxHashMap::default(), "");
        for token in tokens(text) {
            if token.kind == TokenKind::Comment {
                names.insert(previous, key_of(token.text.trim_matches(['/', '*'])));
            }
            previous = token.text;
        }
        names
    }

    /// Nothing for a declaration that can't be parsed.
    fn of(&mut self, id: Id) -> Option<Rc<str>> {
        let head = self.program.declaration(id);
        if head.kind != DeclarationKind::Instance {
            return self.make(id);
        }
        if !self.instances.contains_key(&(id.script, head.span)) {
            let form = self.make(id);
            self.instances.insert((id.script, head.span), form);
        }
        self.instances[&(id.script, head.span)].clone()
    }

    fn make(&mut self, id: Id) -> Option<Rc<str>> {
        let (tree, declaration) = (self.program.tree(id.script), self.program.declaration(id));
        if declaration.has_mistake() {
            return None;
        }
        let mut form = Form {
            program: self.program,
            constants: &mut self.constants,
            id,
            tree,
            declaration,
            text: String::new(),
        };
        form.declaration();
        Some(form.text.into())
    }
}

impl Form<'_, '_> {
    fn put(&mut self, part: impl std::fmt::Display) {
        _ = write!(self.text, "{part} ");
    }

    fn declaration(&mut self) {
        let (tree, declaration) = (self.tree, self.declaration);
        if declaration.body.is_none() {
            // An instance without a body is a variable.
            return self.storage(declaration);
        }
        self.put(declaration.kind.keyword());
        match declaration.parent() {
            Some(parent) => self.put(self.key(parent)),
            None if declaration.kind == DeclarationKind::Function => {
                self.put(basic_type(declaration))
            }
            None => {}
        }
        for (at, local) in tree.locals(declaration).iter().enumerate() {
            let is_parameter = at < tree.parameters(declaration).len();
            self.put(if is_parameter { "parameter" } else { "local" });
            self.put(&local.key);
            self.storage(local);
        }
        let mut statements: Vec<_> = tree.statements(declaration).collect();
        while let Some(Statement::Return(None, _)) = statements.last() {
            statements.pop();
        }
        self.statements(statements);
    }

    fn key(&self, name: Name) -> SmolStr {
        key_of(self.tree.spelling(name))
    }

    fn storage(&mut self, declaration: &Declaration) {
        let is_number =
            declaration.has_type("func") && declaration.kind == DeclarationKind::Constant;
        self.put(if is_number {
            "int"
        } else {
            basic_type(declaration)
        });
        match self.tree.size(declaration) {
            Some(size) => self.constant(size),
            None => self.put(1),
        }
        for value in self.tree.values(declaration) {
            self.constant(value);
        }
    }

    fn constant(&mut self, expr: Expr) {
        match self.constants.evaluate(self.id, expr, |_| None) {
            Value::Integer(number) => self.put(number),
            Value::Text(text) => self.string(text),
            _ => self.expression(expr),
        }
    }

    fn string(&mut self, text: &str) {
        self.put(format_args!("\"{}\"", text.replace('\r', "")));
    }

    fn statements<'s>(&mut self, statements: impl IntoIterator<Item = Statement<'s>>) {
        self.put("{");
        for statement in statements {
            match statement {
                Statement::Assignment(assignment) => self.assignment(&assignment),
                Statement::Expression(expr, _) => self.expression(expr),
                Statement::If(branches) => self.branches(branches),
                // No compiled file gives these.
                Statement::Test(_) | Statement::While(..) => self.put("union"),
                Statement::Return(value, _) => {
                    self.put("return");
                    value.into_iter().for_each(|value| self.expression(value));
                }
            }
            self.put(";");
        }
        self.put("}");
    }

    fn branches(&mut self, branches: Branches) {
        for branch in branches {
            let mut statements = branch.statements;
            if let (None, Some(Statement::If(inner)), None) =
                (branch.condition, statements.next(), statements.next())
            {
                return self.branches(inner);
            }
            self.put("if");
            branch
                .condition
                .into_iter()
                .for_each(|it| self.expression(it));
            self.statements(branch.statements);
        }
    }

    fn assignment(&mut self, assignment: &Assignment) {
        self.expression(assignment.value);
        self.put(format_args!("={:?}", assignment.compound));
        self.nodes(assignment.node + 1..assignment.value.first);
    }

    fn expression(&mut self, expr: Expr) {
        self.nodes(expr.nodes());
    }

    fn nodes(&mut self, nodes: Range<usize>) {
        let (tree, end) = (self.tree, nodes.end);
        for node in nodes {
            let is_index =
                node + 1 < end && matches!(tree.op(node + 1), Op::Element(_) | Op::FieldElement(_));
            // The compiler takes only a number or a constant for an index.
            match is_index.then(|| self.number(node)).flatten() {
                Some(0) => {}
                Some(index) => self.put(format_args!("[{index}]")),
                None => self.node(node),
            }
        }
    }

    fn node(&mut self, node: usize) {
        let text = &self.tree.file[self.tree.span(node)];
        match (self.tree.op(node), self.tree.name(node)) {
            (Op::Integer(number), _) => self.put(number),
            (Op::Float, _) => self.put(text.parse().unwrap_or(f32::NAN)),
            (Op::Text, _) => self.string(&text[1..text.len() - 1]),
            (Op::Call(..), Some(name)) => self.put(format_args!("{}()", self.key(name))),
            (Op::Owner(_), Some(name)) if self.is_this(name) => {}
            (Op::Owner(_), Some(name)) => self.put(format_args!("{}.", self.key(name))),
            (_, Some(name)) if name.is("NOFUNC") => {
                self.put(format_args!("1 {:?}", Op::Unary(Unary::Minus)))
            }
            (_, Some(name)) if self.is_this(name) => self.put("SELF"),
            (_, Some(name)) => self.put(self.key(name)),
            (op, None) => self.put(format_args!("{op:?}")),
        }
    }

    fn number(&mut self, node: usize) -> Option<i32> {
        match self.tree.op(node) {
            Op::Integer(number) => Some(number),
            Op::Name(_) => {
                let id = self.program.resolve(self.id, self.tree.name(node)?)?;
                self.constants.number_at(id)
            }
            _ => None,
        }
    }

    /// Whether it names the instance whose body this is.
    fn is_this(&self, name: Name) -> bool {
        self.declaration.kind.has_parent()
            && (name.is("self") || name.ident == self.declaration.ident)
    }
}

/// A compiled file doesn't always keep the name of a class.
fn basic_type(declaration: &Declaration) -> &'static str {
    let mut basic = ["void", "int", "float", "string", "func"].into_iter();
    basic
        .find(|basic| declaration.has_type(basic))
        .unwrap_or("instance")
}
