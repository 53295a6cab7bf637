//! Checks expressions: their operands, indices and calls.

use smallvec::SmallVec;

use super::checker::{Checker, Global, Need, Operand, finding};
use super::rules::{
    ARGUMENT_COUNT, ARRAY_SIZE, INNER_ASSIGNMENT, TYPE_MISMATCH, VARIABLE_AS_CONSTANT,
};
use super::types::Type;
use crate::daedalus::DeclarationKind::Function;
use crate::daedalus::{
    Binary, Expr, External, Home, Id, Ident, Name, Named, Op, SYNTAX_ERROR, Scope, Token, Unary,
    code_tokens,
};
use crate::ide::words::{count, quote};
use crate::ide::{Finding, Fix, Safety, Severity};
use crate::text::Span;

/// What an expression stands in.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Context {
    Body,
    /// The left side of an assignment.
    Target,
    Constant,
    /// A constant's arithmetic may be on floats.
    FloatConstant,
}

impl<'a> Checker<'a> {
    pub(super) fn expect(&mut self, scope: &Scope, expr: Expr, context: Context, wanted: Type) {
        let given = self.expression(scope, expr, context);
        self.compare(scope, wanted, given, expr.first, expr.last);
    }

    pub(super) fn expression(&mut self, scope: &Scope, expr: Expr, context: Context) -> Type {
        let tree = scope.tree;
        let mut stack = std::mem::take(&mut self.operands);
        for node in expr.nodes() {
            let start = stack.len() - tree.op(node).operand_count();
            let operands = &stack[start..];
            let (named, own_type) = match tree.name(node) {
                Some(name) => {
                    self.named(scope, name, operands, need_at(scope, expr, node, context))
                }
                None => (None, self.operation(scope, node, operands, context)),
            };
            let first = operands.first().map_or(node, |operand| operand.first);
            stack.truncate(start);
            stack.push(Operand {
                own_type,
                named,
                first,
            });
        }
        let result = stack.pop().map_or(Type::Unknown, |it| it.own_type);
        self.operands = stack;
        result
    }

    #[inline]
    fn named(
        &mut self,
        scope: &Scope,
        name: Name,
        operands: &[Operand],
        need: Need,
    ) -> (Option<Named>, Type) {
        let found = match scope.tree.op(name.node) {
            Op::Call(..) if need == Need::Constant => {
                let span = scope.tree.name_span(name.node);
                let message = "The compiler needs a fixed value here, and can't run a call for that. Use a number or a constant.";
                self.add(finding(&VARIABLE_AS_CONSTANT, scope, span, message.into()));
                return (None, Type::Unknown);
            }
            Op::Call(..) => return (None, self.call(scope, name, operands)),
            Op::Owner(_) => return self.owner(scope, name, field_of(scope, name), need),
            Op::Field(_) | Op::FieldElement(_) => self.member(scope, operands[0].named, name),
            _ => self.plain_name(scope, name, need),
        };
        if let (Op::Element(_) | Op::FieldElement(_), Some(index)) =
            (scope.tree.op(name.node), operands.last())
        {
            self.index(scope, name, found.0, index);
        }
        found
    }

    #[inline]
    fn operation(
        &mut self,
        scope: &Scope,
        node: usize,
        operands: &[Operand],
        context: Context,
    ) -> Type {
        match (scope.tree.op(node), operands) {
            (Op::Integer(_), _) => Type::Literal,
            (Op::Float, _) => Type::Float,
            (Op::Text, _) => Type::String,
            (Op::Unary(Unary::Minus | Unary::Plus), [operand])
                if matches!(
                    operand.own_type,
                    Type::Literal | Type::Float | Type::Unknown
                ) =>
            {
                operand.own_type
            }
            (Op::Unary(_) | Op::Binary(_), _) if context == Context::FloatConstant => Type::Unknown,
            (Op::Unary(_) | Op::Binary(_), _) => {
                // Of two strings that are compared, one finding tells.
                let mut mismatches = each_with_last(operands, node);
                match mismatches
                    .any(|(it, last)| self.compare(scope, Type::Int, it.own_type, it.first, last))
                {
                    true => Type::Unknown,
                    false => Type::Int,
                }
            }
            (Op::InnerAssignment, [_, value]) => {
                self.add(inner_assignment(scope, value.first - 1));
                Type::Unknown
            }
            _ => {
                let message =
                    "These brackets are empty, so the compiler may stop here. Put a value in them.";
                let empty = finding(&SYNTAX_ERROR, scope, scope.tree.span(node), message.into());
                self.add(empty.severity(Severity::Warning));
                Type::Unknown
            }
        }
    }

    /// Tells whether there is a mismatch. The value has the nodes from `first` to `last`.
    #[inline]
    pub(super) fn compare(
        &mut self,
        scope: &Scope,
        wanted: Type,
        given: Type,
        first: usize,
        last: usize,
    ) -> bool {
        let Some(severity) = wanted.refuses(given) else {
            return false;
        };
        let span = scope.tree.span(first).cover(scope.tree.span(last));
        let (value, needed) = (quote(&scope.tree.file[span]), wanted.words());
        let what = match given {
            Type::Void => format!("{value} gives no value"),
            _ => format!("{value} is {}", given.words()),
        };
        let outcome = match severity {
            Severity::Error => "probably stops",
            _ => "may stop, or use a wrong value",
        };
        let advice = match (wanted, given) {
            (Type::String, Type::Int | Type::Literal) => " Put it in quotes, or use `IntToString`.",
            (Type::Int, Type::String) if is_compared(scope, last) => {
                " To compare strings, use `Hlp_StrCmp`."
            }
            (Type::Int, Type::Float) => " Round it, or use `FloatToInt`.",
            (Type::Float, Type::Int) => " Use `IntToFloat`.",
            _ => "",
        };
        let message =
            format!("{what}, but {needed} is needed here, so the compiler {outcome}.{advice}");
        self.add(finding(&TYPE_MISMATCH, scope, span, message).severity(severity));
        true
    }

    fn index(&mut self, scope: &Scope, array: Name, named: Option<Named>, index: &Operand) {
        let last = array.node - 1;
        if self.compare(scope, Type::Int, index.own_type, index.first, last) {
            return;
        }
        let number = match (scope.tree.op(last), index.named) {
            (Op::Integer(number), _) => Some(number),
            (Op::Name(_), Some(Named::Global(id))) => self.constants.number_at(id),
            (Op::Unary(_) | Op::Binary(_), _) => {
                let index = scope.tree.operands(array.node).pop();
                index.and_then(|index| self.number(scope.id, index))
            }
            _ => None,
        };
        let Some((number, size)) = number.and_then(|it| Some((it, self.size(named?)?))) else {
            return;
        };
        if !(0..size).contains(&number) {
            let message = format!(
                "{} has no element {number}: it runs from 0 to {}. The game may stop, or use another value.",
                quote(scope.tree.spelling(array)),
                size.saturating_sub(1)
            );
            let outside = finding(&ARRAY_SIZE, scope, scope.tree.span(last), message);
            self.add(outside.severity(Severity::Warning));
        }
    }

    /// Nothing for what is no array, since Ikarus reads past a plain variable on purpose.
    fn size(&mut self, array: Named) -> Option<i32> {
        if let Some(&size) = self.sizes.get(&array) {
            return size;
        }
        let owner = array.id();
        let expr = self
            .program
            .tree(owner.script)
            .size(array.declaration(self.program));
        let size = expr
            .filter(|_| !owner.is_built_in())
            .and_then(|it| self.number(owner, it));
        self.sizes.insert(array, size);
        size
    }

    /// Gives the type of its result.
    fn call(&mut self, scope: &Scope, name: Name, arguments: &[Operand]) -> Type {
        if let Global::External(external) = self.global(scope, name) {
            return self.call_external(scope, name, external, arguments);
        }
        let (Some(Named::Global(id)), _) = self.global_name(scope, name, Need::Call) else {
            return Type::Unknown;
        };
        let (tree, function) = (self.program.tree(id.script), self.program.declaration(id));
        if function.kind != Function || function.body.is_none() {
            return Type::Unknown;
        }
        let parameters = tree.parameters(function).iter();
        let wanted: SmallVec<[_; 8]> = parameters
            .map(|it| self.type_named(id, it.type_name))
            .collect();
        self.arguments(scope, name, &wanted, arguments, Some(id));
        self.type_named(id, function.type_name)
    }

    fn call_external(
        &mut self,
        scope: &Scope,
        name: Name,
        external: &External,
        arguments: &[Operand],
    ) -> Type {
        if external.home == Home::Union {
            return Type::Unknown;
        }
        let type_of = |word| Type::named(Ident::of(word)).unwrap_or(Type::Unknown);
        let parameters = external.parameters.iter();
        let wanted: SmallVec<[_; 8]> = parameters.map(|it| type_of(it.takes.type_name())).collect();
        self.arguments(scope, name, &wanted, arguments, None);
        type_of(external.result.type_name())
    }

    fn arguments(
        &mut self,
        scope: &Scope,
        name: Name,
        wanted: &[Type],
        given: &[Operand],
        function: Option<Id>,
    ) {
        if wanted.len() == given.len() {
            // Two arguments that have changed places are one mistake.
            let mut pairs = each_with_last(given, name.node).zip(wanted);
            _ = pairs.any(|((it, last), &wanted)| {
                self.compare(scope, wanted, it.own_type, it.first, last)
            });
            return;
        }
        let message = format!(
            "{} takes {}, but gets {}, so the compiler stops here.",
            quote(scope.tree.spelling(name)),
            count(wanted.len(), "argument"),
            given.len()
        );
        let mut wrong = finding(
            &ARGUMENT_COUNT,
            scope,
            scope.tree.name_span(name.node),
            message,
        );
        if let Some(id) = function {
            self.program.record_place(id);
            wrong = wrong.because(self.program.declared_name(id), "declared here");
        } else if let Some(external) = External::find(name.ident) {
            wrong.message += &format!(" The engine has it as `{}`.", external.signature());
        }
        self.add(wrong);
    }
}

/// Each operand of `node`, with its own last node.
fn each_with_last(operands: &[Operand], node: usize) -> impl Iterator<Item = (&Operand, usize)> {
    let next_firsts = operands.iter().skip(1).map(|it| it.first).chain([node]);
    operands.iter().zip(next_firsts.map(|first| first - 1))
}

/// Whether the value that ends at `last` is one side of an `==` or a `!=`, if the other is short.
fn is_compared(scope: &Scope, last: usize) -> bool {
    let mut after = (last + 1..scope.tree.nodes().end).take(2);
    after.any(|node| {
        matches!(
            scope.tree.op(node),
            Op::Binary(Binary::Equal | Binary::NotEqual)
        )
    })
}

#[inline]
fn need_at(scope: &Scope, expr: Expr, node: usize, context: Context) -> Need {
    let tree = scope.tree;
    let is_index =
        || node < expr.last && matches!(tree.op(node + 1), Op::Element(_) | Op::FieldElement(_));
    let is_target = || match tree.op(expr.last) {
        Op::Field(_) | Op::FieldElement(_) => node == expr.first,
        _ => node == expr.last,
    };
    match context {
        Context::Constant | Context::FloatConstant => Need::Constant,
        Context::Target if is_target() => Need::Target,
        _ if is_index() => Need::Constant,
        _ => Need::Read,
    }
}

/// The name after an owner's dot. Between their nodes stand those of its index.
fn field_of(scope: &Scope, owner: Name) -> Name {
    let (mut node, mut values) = (owner.node + 1, 1);
    while scope.tree.op(node).operand_count() < values {
        values = values + 1 - scope.tree.op(node).operand_count();
        node += 1;
    }
    scope.tree.name(node).unwrap_or(owner)
}

/// The operator after the value that ends at the node `left`.
pub(super) fn operator_after<'s>(scope: &Scope<'s>, left: usize) -> Option<Token<'s>> {
    let text = scope.tree.file.text();
    code_tokens(text, Span::new(scope.tree.span(left).end, text.len())).find(|it| !it.is(")"))
}

fn inner_assignment(scope: &Scope, left: usize) -> Finding {
    let span = operator_after(scope, left).map_or(scope.tree.span(left), |it| it.span);
    let place = scope.tree.file.place(span);
    let message = format!(
        "Within an expression, {} doesn't compare. Write `==` to compare, or make it a statement of its own.",
        quote(place.text())
    );
    let fix = Fix::new(
        Safety::Unsafe,
        "Change to `==`",
        [place.clone().replace("==")],
    );
    let is_plain = place.text() == "=";
    INNER_ASSIGNMENT
        .at(place, message)
        .fix(is_plain.then_some(fix))
}
