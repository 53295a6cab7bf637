//! What is left of a declaration once it is compiled, so that a source can be compared with a `GOTHIC.DAT`.
//!
//! Compiling works out constants and indices, and loses brackets, the place of a `var`, and the `self.` of a field.

use std::fmt::Write;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::daedalus::{
    Assignment, Branch, Constants, Declaration, DeclarationKind, Expr, Id, Name, Op, Program,
    Script, Statement, TokenKind, Unary, Value, code_tokens, locals, tokens,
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
        let text = &self.program.text(id.script)[self.program.head(id).span];
        let (mut names, mut previous) = (FxHashMap::default(), "");
        for token in tokens(text) {
            if token.kind == TokenKind::Comment {
                names.insert(previous, Name::key(token.text.trim_matches(['/', '*'])));
            }
            previous = token.text;
        }
        names
    }

    /// Nothing for a declaration that can't be parsed.
    fn of(&mut self, id: Id) -> Option<Rc<str>> {
        let head = self.program.head(id);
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
        let (tree, index) = self.program.outline(id.script).parse(id.index)?;
        let declaration = &tree.declarations[index];
        if declaration.is_broken || declaration.body.as_ref().is_some_and(|body| body.is_broken) {
            return None;
        }
        let mut form = Form {
            program: self.program,
            constants: &mut self.constants,
            id,
            tree: &tree,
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
        let (declaration, span) = (self.declaration, self.program.head(self.id).span);
        let type_name = code_tokens(self.tree.file.text(), span)
            .nth(1)
            .map_or("", |token| token.text);
        let Some(body) = &declaration.body else {
            // An instance without a body is a variable.
            let type_name = if declaration.parent.is_some() {
                ""
            } else {
                type_name
            };
            return self.storage(declaration, type_name);
        };
        self.put(declaration.kind.keyword());
        match &declaration.parent {
            Some(parent) => self.put(&parent.key),
            None if declaration.kind == DeclarationKind::Function => {
                self.put(basic_type(type_name))
            }
            None => {}
        }
        for local in locals(self.tree.file.text(), span) {
            let key = Name::key(&self.tree.file[local.name]);
            if let Some(found) = declaration.local(&key) {
                self.put(if local.name < body.span {
                    "parameter"
                } else {
                    "local"
                });
                self.put(key);
                self.storage(found, &self.tree.file[local.type_name]);
            }
        }
        let mut statements = &body.statements[..];
        while let [rest @ .., Statement::Return(None)] = statements {
            statements = rest;
        }
        self.statements(statements);
    }

    fn storage(&mut self, declaration: &Declaration, type_name: &str) {
        let is_number =
            type_name.eq_ignore_ascii_case("func") && declaration.kind == DeclarationKind::Constant;
        self.put(if is_number {
            "int"
        } else {
            basic_type(type_name)
        });
        match &declaration.size {
            Some(size) => self.constant(size),
            None => self.put(1),
        }
        for value in &declaration.values {
            self.constant(value);
        }
    }

    fn value_of(&mut self, expr: &Expr) -> Option<i32> {
        self.constants
            .evaluate(self.id.script, self.tree, expr, |_| None)
            .integer()
    }

    fn constant(&mut self, expr: &Expr) {
        match self
            .constants
            .evaluate(self.id.script, self.tree, expr, |_| None)
        {
            Value::Integer(number) => self.put(number),
            Value::Text(text) => self.string(text),
            _ => self.expression(expr),
        }
    }

    fn string(&mut self, text: &str) {
        self.put(format_args!("\"{}\"", text.replace('\r', "")));
    }

    fn statements(&mut self, statements: &[Statement]) {
        self.put("{");
        for statement in statements {
            match statement {
                Statement::Assignment(assignment) => self.assignment(assignment),
                Statement::Expression(expr, _) => self.expression(expr),
                Statement::If(branches) => self.branches(branches),
                Statement::Return(value) => {
                    self.put("return");
                    value.iter().for_each(|value| self.expression(value));
                }
            }
            self.put(";");
        }
        self.put("}");
    }

    fn branches(&mut self, branches: &[Branch]) {
        for branch in branches {
            if let (None, [Statement::If(inner)]) = (&branch.condition, &branch.statements[..]) {
                return self.branches(inner);
            }
            self.put("if");
            branch
                .condition
                .iter()
                .for_each(|condition| self.expression(condition));
            self.statements(&branch.statements);
        }
    }

    fn assignment(&mut self, assignment: &Assignment) {
        self.expression(&assignment.value);
        self.put(format_args!("={:?}", assignment.compound));
        self.access(assignment.owner.as_deref(), &assignment.target);
        if let Some(index) = &assignment.index {
            match self.value_of(index) {
                Some(index) => self.index(index),
                None => self.expression(index),
            }
        }
    }

    fn index(&mut self, index: i32) {
        if index != 0 {
            self.put(format_args!("[{index}]"));
        }
    }

    fn expression(&mut self, expr: &Expr) {
        let tree = self.tree;
        let mut floats =
            code_tokens(tree.file.text(), expr.span).filter(|token| token.kind == TokenKind::Float);
        let mut ops = tree.ops[expr.ops.clone()].iter().peekable();
        while let Some(op) = ops.next() {
            // The compiler takes only a number or a constant for an index.
            if let Some((owner, array)) = ops.peek().and_then(|next| indexed(next))
                && let Some(index) = self.number(op)
            {
                self.access(owner, array);
                self.index(index);
                ops.next();
                continue;
            }
            match op {
                Op::Integer(number) => self.put(number),
                Op::Opaque => self.put(
                    floats
                        .next()
                        .and_then(|token| token.text.parse().ok())
                        .unwrap_or(f32::NAN),
                ),
                Op::Text(span) => self.string(&tree.file[*span]),
                Op::Name(name) if name.key == "NOFUNC" => {
                    self.put(format_args!("1 {:?}", Op::Unary(Unary::Minus)))
                }
                Op::Name(name) | Op::Element(name) => self.access(None, name),
                Op::Member(member) => self.access(Some(&member.owner), &member.field),
                Op::Call(name, _) => self.put(format_args!("{}()", name.key)),
                Op::Unary(_) | Op::Binary(_) | Op::InnerAssignment => {
                    self.put(format_args!("{op:?}"))
                }
            }
        }
    }

    fn number(&mut self, op: &Op) -> Option<i32> {
        match op {
            Op::Integer(number) => Some(*number),
            Op::Name(name) => self.constants.number(&name.key),
            _ => None,
        }
    }

    fn access(&mut self, owner: Option<&Name>, name: &Name) {
        match owner {
            Some(owner) if !self.is_this(owner) => {
                self.put(format_args!("{}.{}", owner.key, name.key))
            }
            None if self.is_this(name) => self.put("SELF"),
            _ => self.put(&name.key),
        }
    }

    /// Whether it names the instance whose body this is.
    fn is_this(&self, name: &Name) -> bool {
        let is_own_name = name.key == self.declaration.name.key;
        self.declaration.kind.has_parent() && (name.key == "SELF" || is_own_name)
    }
}

/// The owner and the array, if it takes an index.
fn indexed(op: &Op) -> Option<(Option<&Name>, &Name)> {
    match op {
        Op::Element(name) => Some((None, name)),
        Op::Member(member) if member.has_index => Some((Some(&member.owner), &member.field)),
        _ => None,
    }
}

/// A compiled file doesn't always keep the name of a class.
fn basic_type(name: &str) -> &'static str {
    let mut basic = ["void", "int", "float", "string", "func"].into_iter();
    basic
        .find(|basic| basic.eq_ignore_ascii_case(name))
        .unwrap_or("instance")
}
