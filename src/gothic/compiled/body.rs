//! Turns one body's instructions back into statements.

use std::ops::Range;

use super::bytes::Bytes;
use super::table::{Kind, NULL, Role, Table};
use crate::limits::{FILE_BYTES, NESTING};

/// Operators within each other. A long row of `||` is as deep as it is long.
const DEEPEST_EXPRESSION: usize = 400;

const NOTHING: u8 = 45;
const RETURN: u8 = 60;
const CALL: u8 = 61;
const CALL_EXTERNAL: u8 = 62;
const PUSH_NUMBER: u8 = 64;
const PUSH_SYMBOL: u8 = 65;
const PUSH_INSTANCE: u8 = 67;
const JUMP: u8 = 75;
const JUMP_IF_ZERO: u8 = 76;
const SET_OWNER: u8 = 80;
const PUSH_ELEMENT: u8 = 245;

fn binary_operator(opcode: u8) -> Option<&'static str> {
    match usize::from(opcode) {
        index @ 0..=8 => Some(["+", "-", "*", "/", "%", "|", "&", "<", ">"][index]),
        index @ 11..=18 => Some(["||", "&&", "<<", ">>", "<=", "==", "!=", ">="][index - 11]),
        _ => None,
    }
}

fn unary_operator(opcode: u8) -> Option<&'static str> {
    match usize::from(opcode) {
        index @ 30..=33 => Some(["+", "-", "!", "~"][index - 30]),
        _ => None,
    }
}

fn assignment_operator(opcode: u8) -> Option<&'static str> {
    match usize::from(opcode) {
        9 | 70..=74 => Some("="),
        index @ 19..=22 => Some(["+=", "-=", "*=", "/="][index - 19]),
        _ => None,
    }
}

/// A symbol, one of its elements, or a member of an instance. Each symbol is in the table.
#[derive(Clone, Copy)]
pub struct Access {
    pub owner: Option<usize>,
    pub symbol: usize,
    pub element: u8,
}

pub enum Expr {
    /// Also a float's bits, and the index of an instance or a function.
    Number(i32),
    Access(Access),
    Unary(&'static str, Box<Expr>),
    Binary(&'static str, Box<[Expr; 2]>),
    /// The function's parameters are the symbols right after it.
    Call(usize, Vec<Expr>),
}

pub enum Statement {
    Assignment(Access, &'static str, Expr),
    Expression(Expr),
    /// The last branch comes first, so that a long row of `else if` is cheap to build.
    If(Vec<Branch>),
    Return(Option<Expr>),
}

pub struct Branch {
    /// Nothing for an `else`.
    pub condition: Option<Expr>,
    pub statements: Vec<Statement>,
}

#[derive(Default)]
struct Block {
    statements: Vec<Statement>,
    /// Of the `if`s within it.
    depth: usize,
}

/// An `if` whose end is still to come.
struct OpenIf {
    /// The block that it stands in.
    outer: Block,
    condition: Expr,
    /// Once its `else` has begun.
    then: Option<Block>,
    end: usize,
}

struct Builder<'a> {
    table: &'a Table<'a>,
    has_result: bool,
    code: Bytes<'a>,
    /// The address after the body.
    end: usize,
    /// Each with its depth.
    stack: Vec<(Expr, usize)>,
    owner: Option<usize>,
    block: Block,
    open: Vec<OpenIf>,
}

/// The prototype that an instance's body starts by calling.
pub fn called_prototype(table: &Table, body: &Range<usize>) -> Option<usize> {
    let address = Bytes(table.code[body.clone()].strip_prefix(&[CALL])?).unsigned()?;
    let &callee = table.routines.get(&address)?;
    (table.symbols[callee].kind == Kind::Prototype).then_some(callee)
}

/// Nothing where the code has a shape that no script has.
pub fn statements(table: &Table, symbol: usize) -> Option<Vec<Statement>> {
    let body = table.body_of(&table.symbols[symbol])?;
    if body.len() > FILE_BYTES {
        return None;
    }
    let mut builder = Builder {
        table,
        has_result: table.symbols[symbol].result != Kind::Void,
        code: Bytes(&table.code[body.clone()]),
        end: body.end,
        stack: Vec::new(),
        owner: None,
        block: Block::default(),
        open: Vec::new(),
    };
    if table.symbols[symbol].kind == Kind::Function {
        builder.skip_parameters(symbol)?;
    } else if called_prototype(table, &body).is_some() {
        builder.code.take(5)?;
    }
    builder.build()
}

impl Builder<'_> {
    /// A function starts by taking each from the stack, the last one first.
    fn skip_parameters(&mut self, function: usize) -> Option<()> {
        for number in (1..=self.table.symbols[function].count).rev() {
            let (push, target) = (self.code.byte()?, self.symbol()?);
            let is_assigned = assignment_operator(self.code.byte()?) == Some("=");
            if !matches!(push, PUSH_SYMBOL | PUSH_INSTANCE)
                || !is_assigned
                || target != function + number
            {
                return None;
            }
        }
        Some(())
    }

    fn build(mut self) -> Option<Vec<Statement>> {
        // The compiler ends each body with a return of its own.
        if self.code.0.split_off_last() != Some(&RETURN) {
            return None;
        }
        self.end -= 1;
        while let Some(opcode) = self.code.byte() {
            self.instruction(opcode)?;
            while self
                .open
                .last()
                .is_some_and(|open| open.end == self.address())
            {
                self.close_if()?;
            }
        }
        self.keep_unused_values();
        // An instance without a body leaves a return behind the body before it.
        while let Some(Statement::Return(None)) = self.block.statements.last() {
            self.block.statements.pop();
        }
        self.open.is_empty().then_some(self.block.statements)
    }

    fn address(&self) -> usize {
        self.end - self.code.0.len()
    }

    fn instruction(&mut self, opcode: u8) -> Option<()> {
        match opcode {
            PUSH_NUMBER => {
                let number = self.code.signed()?;
                self.push(Expr::Number(number), 0)
            }
            PUSH_SYMBOL | PUSH_INSTANCE | PUSH_ELEMENT => self.access(opcode == PUSH_ELEMENT),
            SET_OWNER => {
                self.owner = Some(self.symbol()?);
                Some(())
            }
            CALL => {
                let address = self.code.unsigned()?;
                self.call(*self.table.routines.get(&address)?)
            }
            CALL_EXTERNAL => {
                let function = self.symbol()?;
                self.call(function)
            }
            RETURN => {
                let value = self.stack.pop_if(|_| self.has_result);
                self.add(Statement::Return(value.map(|(value, _)| value)));
                Some(())
            }
            NOTHING => Some(()),
            JUMP_IF_ZERO => self.open_if(),
            JUMP => self.begin_else(),
            _ => self.operator(opcode),
        }
    }

    /// Nothing for one that can't be written down.
    fn symbol(&mut self) -> Option<usize> {
        let index = self.code.unsigned()?;
        let symbol = self.table.symbols.get(index)?;
        (symbol.role == Role::Literal || index == NULL || !symbol.name.is_empty()).then_some(index)
    }

    fn access(&mut self, has_element: bool) -> Option<()> {
        let symbol = self.symbol()?;
        let is_member = self.table.symbols[symbol].role == Role::Member;
        let access = Access {
            owner: self.owner.take_if(|_| is_member),
            symbol,
            element: if has_element { self.code.byte()? } else { 0 },
        };
        self.push(Expr::Access(access), 0)
    }

    /// The left operand is on top, and so is an assignment's target.
    fn operator(&mut self, opcode: u8) -> Option<()> {
        let (top, top_depth) = self.stack.pop()?;
        if let Some(operator) = unary_operator(opcode) {
            return self.push(Expr::Unary(operator, Box::new(top)), top_depth);
        }
        let (second, second_depth) = self.stack.pop()?;
        if let Some(operator) = binary_operator(opcode) {
            let operation = Expr::Binary(operator, Box::new([top, second]));
            return self.push(operation, top_depth.max(second_depth));
        }
        let Expr::Access(target) = top else {
            return None;
        };
        self.add(Statement::Assignment(
            target,
            assignment_operator(opcode)?,
            second,
        ));
        Some(())
    }

    fn call(&mut self, function: usize) -> Option<()> {
        let symbol = &self.table.symbols[function];
        let has_parameters = function + symbol.count < self.table.symbols.len();
        if symbol.kind != Kind::Function || symbol.name.is_empty() || !has_parameters {
            return None;
        }
        let first = self.stack.len().checked_sub(symbol.count)?;
        let depth = self.stack[first..].iter().map(|(_, depth)| *depth).max();
        let arguments = self.stack.drain(first..).map(|(argument, _)| argument);
        let call = Expr::Call(function, arguments.collect());
        if symbol.result != Kind::Void {
            return self.push(call, depth.unwrap_or(0));
        }
        self.add(Statement::Expression(call));
        Some(())
    }

    fn push(&mut self, value: Expr, depth_of_operands: usize) -> Option<()> {
        self.stack.push((value, depth_of_operands + 1));
        (depth_of_operands < DEEPEST_EXPRESSION).then_some(())
    }

    fn add(&mut self, statement: Statement) {
        self.keep_unused_values();
        self.block.statements.push(statement);
    }

    /// A result that isn't used stays on the stack.
    fn keep_unused_values(&mut self) {
        for (value, _) in self.stack.drain(..) {
            self.block.statements.push(Statement::Expression(value));
        }
    }

    fn open_if(&mut self) -> Option<()> {
        let (condition, _) = self.stack.pop()?;
        self.keep_unused_values();
        self.open.push(OpenIf {
            outer: std::mem::take(&mut self.block),
            condition,
            then: None,
            end: self.code.unsigned()?,
        });
        Some(())
    }

    /// The only other jump is the one over an `else`, as the last instruction of an `if`.
    fn begin_else(&mut self) -> Option<()> {
        let target = self.code.unsigned()?;
        let address = self.address();
        self.keep_unused_values();
        let open = self.open.last_mut()?;
        if open.end != address || open.then.is_some() {
            return None;
        }
        open.then = Some(std::mem::take(&mut self.block));
        open.end = target;
        Some(())
    }

    fn close_if(&mut self) -> Option<()> {
        self.keep_unused_values();
        let open = self.open.pop()?;
        let last = std::mem::replace(&mut self.block, open.outer);
        let (then, (mut branches, depth_of_rest)) = match open.then {
            Some(then) => (then, else_branches(last)),
            None => (last, (Vec::new(), 0)),
        };
        branches.push(Branch {
            condition: Some(open.condition),
            statements: then.statements,
        });
        self.block.depth = self.block.depth.max(then.depth + 1).max(depth_of_rest);
        self.block.statements.push(Statement::If(branches));
        (self.block.depth <= NESTING).then_some(())
    }
}

/// With their depth. An `else` that holds only an `if` is an `else if`.
fn else_branches(mut block: Block) -> (Vec<Branch>, usize) {
    if let [Statement::If(branches)] = &mut block.statements[..] {
        return (std::mem::take(branches), block.depth);
    }
    let branch = Branch {
        condition: None,
        statements: block.statements,
    };
    (vec![branch], block.depth + 1)
}
