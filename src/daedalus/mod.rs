//! Daedalus, the language of Gothic's scripts, without the game: its text, its `.src` lists, and what running it gives.
//!
//! Reading never fails. A [`Script`] is a file parsed whole. An [`Outline`] only knows where each declaration
//! stands, and has one parsed when it is needed.

mod evaluate;
mod expression;
mod lexer;
mod locals;
mod machine;
mod outline;
mod parser;
mod resolve;
mod search;
mod src_list;
mod statement;
mod syntax_error;
mod tree;
mod unknown;

pub use evaluate::{Value, evaluate_constant};
pub use lexer::{Token, TokenKind, code_tokens, is_name, names_around, tokens, tokens_within};
pub use locals::{Local, locals};
pub use machine::{Call, Constants, Effect, Externals, Machine, Object, Program};
pub use outline::{Head, Outline};
pub use resolve::{Named, Resolver, owner_before};
pub use search::{mentions, occurrences};
pub use src_list::{SrcEntry, SrcList, Wildcard};
pub use syntax_error::SYNTAX_ERROR;
pub use tree::*;
pub use unknown::{Cause, Unknown, file_and_line};
