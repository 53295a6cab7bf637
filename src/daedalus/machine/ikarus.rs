//! Ikarus changes the compiled code as the game runs, so some of its functions don't do what their bodies say.

use crate::daedalus::syntax::{Block, Expr, Op, Script, Statement};

/// How its functions start that reach into memory, and those of them that may change anything there.
const READS_MEMORY: [&str; 4] = ["MEM_", "_@", "_^", "CALL_"];
const WRITES_MEMORY: [&str; 8] = [
    "MEM_WRITE",
    "MEM_CALL",
    "MEM_COPY",
    "MEM_SWAP",
    "MEM_ASSIGN",
    "MEM_GOTO",
    "MEM_REPLACE",
    "CALL__",
];

/// `key` is in upper case.
pub fn reads_memory(key: &str) -> bool {
    READS_MEMORY.iter().any(|start| key.starts_with(start))
}

pub fn writes_memory(key: &str) -> bool {
    WRITES_MEMORY.iter().any(|start| key.starts_with(start))
}

/// It writes its loops as plain statements.
pub enum LoopWord {
    While(Expr),
    /// The variable counts from 0 up to one below the limit.
    Repeat {
        variable: Expr,
        limit: Expr,
    },
    End,
    Break,
    Continue,
}

/// What an expression is as a statement of a loop. Union has the last two as well.
pub fn loop_word(tree: &Script, expr: Expr) -> Option<LoopWord> {
    let name = tree.name(expr.last)?;
    Some(match tree.op(expr.last) {
        Op::Call(_, 1) if name.is("while") => LoopWord::While(tree.operands(expr.last)[0]),
        Op::Call(_, 2) if name.is("repeat") => {
            let operands = tree.operands(expr.last);
            LoopWord::Repeat {
                variable: operands[0],
                limit: operands[1],
            }
        }
        Op::Name(_) if name.is("end") => LoopWord::End,
        Op::Name(_) if name.is("break") => LoopWord::Break,
        Op::Name(_) if name.is("continue") => LoopWord::Continue,
        _ => return None,
    })
}

/// Takes the statements of a loop from `rest`, with its `end;`. Nothing if that isn't in the same block.
pub fn take_loop_body<'a>(tree: &Script, rest: &mut Block<'a>) -> Option<Block<'a>> {
    let (start, mut depth) = (*rest, 1usize);
    loop {
        let before = *rest;
        let Statement::Expression(expr, _) = rest.next()? else {
            continue;
        };
        match loop_word(tree, expr) {
            Some(LoopWord::While(_) | LoopWord::Repeat { .. }) => depth += 1,
            Some(LoopWord::End) if depth == 1 => return Some(start.before(before)),
            Some(LoopWord::End) => depth -= 1,
            _ => {}
        }
    }
}
