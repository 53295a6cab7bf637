//! Daedalus and `.src` text to trees. Never fails.

mod expression;
mod lexer;
mod parser;
mod src_list;
mod tree;

pub use expression::{Op, evaluate, parse_expression};
pub use lexer::{Token, TokenKind, is_name, tokens};
pub use src_list::{SrcEntry, SrcList};
pub use tree::*;
