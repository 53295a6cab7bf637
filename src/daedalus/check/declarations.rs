//! Checks declarations and statements.

use super::checker::{Checked, Checker, Need, finding};
use super::expressions::{Context, operator_after};
use super::rules::{ARRAY_SIZE, DUPLICATE_NAME, NO_EFFECT, TYPE_MISMATCH};
use super::types::Type;
use crate::cancel::stop_if_cancelled;
use crate::daedalus::DeclarationKind::{Constant, Function, Variable};
use crate::daedalus::syntax::Form;
use crate::daedalus::{
    Assignment, Binary, Block, Declaration, Expr, Id, Name, Op, Scope, Statement,
};
use crate::ide::words::{count, quote};
use crate::ide::{Fix, Safety, Severity};
use crate::text::Span;

impl<'a> Checker<'a> {
    /// Syntax errors aren't among the findings, and a declaration that has one isn't judged.
    pub fn check(&mut self, script: usize) -> Checked {
        let tree = self.program.tree(script);
        self.globals.clear();
        self.globals.resize(tree.words().len(), None);
        for (index, declaration) in tree.declarations.iter().enumerate() {
            stop_if_cancelled();
            let is_judged = matches!(declaration.form, Form::Plain | Form::Extern)
                || declaration.has_type("event");
            if is_judged && !declaration.has_mistake() && !tree.shares_body(index) {
                self.declaration(&Scope::new(self.program, Id { script, index }));
            }
        }
        std::mem::take(&mut self.checked)
    }

    fn declaration(&mut self, scope: &Scope) {
        let (tree, declaration) = (scope.tree, scope.declaration);
        if let Some(parent) = declaration.parent() {
            self.global_name(scope, parent, Need::Parent);
        } else if !declaration.has_type("event") {
            self.type_name(scope, declaration.type_name);
        }
        if let Constant | Variable = declaration.kind {
            return self.storage(scope, declaration);
        }
        let (locals, duplicates) = (
            tree.locals(declaration),
            self.checked.duplicate_locals.len(),
        );
        // What a `test` holds may never be compiled.
        let is_test = |node| matches!(tree.op(node), Op::Test(_));
        if !(tree.has_union_syntax && declaration.nodes().any(is_test)) {
            for (at, local) in locals.iter().enumerate() {
                if at == 0 || locals[at - 1].type_name != local.type_name {
                    self.type_name(scope, local.type_name);
                }
                self.storage(scope, local);
                self.local_name(scope, local);
            }
        }
        // Otherwise the type of a local is in doubt.
        if self.checked.duplicate_locals.len() == duplicates {
            self.statements(scope, tree.statements(declaration));
        }
    }

    fn type_name(&mut self, scope: &Scope, name: Option<Name>) {
        if let Some(name) = name.filter(|name| Type::named(name.ident).is_none()) {
            self.global_name(scope, name, Need::Type);
        }
    }

    fn local_name(&mut self, scope: &Scope, local: &Declaration) {
        let first = scope.tree.local(scope.declaration, local.ident);
        let Some(first) = first.filter(|first| first.name != local.name) else {
            return;
        };
        let file = &scope.tree.file;
        let message = format!(
            "{} is declared already in {}, so the compiler stops here. \
             A block has no names of its own: remove this declaration, or rename it.",
            quote(&file[local.name]),
            quote(&file[scope.declaration.name])
        );
        let twice = finding(&DUPLICATE_NAME, scope, local.name, message);
        let twice = twice.because(file.place(first.name), "first declared here");
        self.checked.duplicate_locals.push(twice);
    }

    /// A constant or a variable, which is the scope's declaration or one of its locals.
    fn storage(&mut self, scope: &Scope, storage: &Declaration) {
        let size = scope.tree.size(storage);
        if let Some(size) = size {
            self.expect(scope, size, Context::Constant, Type::Int);
        }
        if storage.kind != Constant {
            return;
        }
        let (wanted, mut given) = (self.type_named(scope.id, storage.type_name), 0);
        for value in scope.tree.values(storage) {
            given += 1;
            if wanted != Type::Float {
                self.expect(scope, value, Context::Constant, wanted);
            } else if self.expression(scope, value, Context::FloatConstant) == Type::String {
                self.compare(scope, wanted, Type::String, value.first, value.last);
            }
        }
        let room = size.map_or(Some(1), |size| self.number(scope.id, size));
        if let Some(room) = room.filter(|&room| usize::try_from(room) != Ok(given)) {
            let message = format!(
                "{} has room for {room}, but gets {}, so the compiler stops here. Make the two the same.",
                quote(&scope.tree.file[storage.name]),
                count(given, "value")
            );
            self.add(finding(&ARRAY_SIZE, scope, storage.name, message));
        }
    }

    fn statements(&mut self, scope: &Scope, statements: Block) {
        for statement in statements {
            match statement {
                Statement::Assignment(assignment) => self.assignment(scope, &assignment),
                Statement::Expression(expr, _) => {
                    let own_type = self.expression(scope, expr, Context::Body);
                    if let (Op::Binary(operator), Type::Int) = (scope.tree.op(expr.last), own_type)
                    {
                        self.no_effect(scope, expr, operator);
                    }
                }
                Statement::If(branches) => {
                    for branch in branches {
                        if let Some(condition) = branch.condition {
                            self.expect(scope, condition, Context::Body, Type::Int);
                        }
                        self.statements(scope, branch.statements);
                    }
                }
                Statement::While(condition, body) => {
                    self.expect(scope, condition, Context::Body, Type::Int);
                    self.statements(scope, body);
                }
                Statement::Test(_) => {}
                Statement::Return(value, span) => self.leave(scope, value, span),
            }
        }
    }

    fn assignment(&mut self, scope: &Scope, assignment: &Assignment) {
        let target = Expr {
            first: assignment.node + 1,
            last: assignment.target.node,
            span: assignment.span,
        };
        let wanted = match self.expression(scope, target, Context::Target) {
            Type::Int => Type::Int,
            _ if assignment.compound.is_some() => Type::Unknown,
            wanted => wanted,
        };
        self.expect(scope, assignment.value, Context::Body, wanted);
    }

    fn no_effect(&mut self, scope: &Scope, expr: Expr, operator: Binary) {
        let left = scope.tree.operands(expr.last)[0];
        let is_place = !matches!(scope.tree.op(left.last), Op::Call(..))
            && scope.tree.name(left.last).is_some();
        let meant = match operator {
            Binary::Equal => Some(("=", Safety::Unsafe)),
            Binary::Add => Some(("+=", Safety::Manual)),
            Binary::Subtract => Some(("-=", Safety::Manual)),
            _ => None,
        };
        let meant = meant
            .filter(|_| is_place)
            .zip(operator_after(scope, left.last));
        let mut message =
            "This works a value out and throws it away, so it changes nothing.".to_owned();
        let fix = meant.map(|((meant, safety), operator)| {
            message += &format!(" Did you mean `{meant}`?");
            let edit = scope.tree.file.place(operator.span).replace(meant);
            Fix::new(safety, format!("Change to `{meant}`"), [edit])
        });
        self.add(finding(&NO_EFFECT, scope, expr.span, message).fix(fix));
    }

    /// Ikarus gives results by leaving them on the stack, so a function needs no `return` at all.
    fn leave(&mut self, scope: &Scope, value: Option<Expr>, span: Span) {
        let wanted = match scope.declaration.kind {
            Function => self.type_named(scope.id, scope.declaration.type_name),
            _ => Type::Unknown,
        };
        let given = value.map(|value| (value, self.expression(scope, value, Context::Body)));
        let problem = match (wanted, given) {
            (Type::Void, Some((_, given))) if given != Type::Void => {
                "is `void`, so nobody gets this value. Remove it, or give the function a type"
            }
            (Type::Int | Type::String, None) => {
                "must give a value, but this `return` has none. Add one"
            }
            (_, Some((value, given))) => {
                self.compare(scope, wanted, given, value.first, value.last);
                return;
            }
            _ => return,
        };
        let message = format!(
            "{} {problem}.",
            quote(&scope.tree.file[scope.declaration.name])
        );
        self.add(finding(&TYPE_MISMATCH, scope, span, message).severity(Severity::Warning));
    }
}
