//! Daedalus, the language of Gothic's scripts, without the game: its text, its `.src` lists, what the compiler says of
//! it, and what running it gives.
//!
//! A [`Script`] is one file's tree. [`Names`] makes a [`Program`] of many, which is checked and run.

mod assigned;
pub mod check;
mod constants;
mod evaluate;
mod externals;
mod globals;
mod id;
mod ident;
mod lexer;
mod machine;
mod names;
mod program;
mod scope;
mod src_list;
mod syntax;
mod unknown;
mod uses;

pub use assigned::assigned_constants;
pub use constants::Constants;
pub use evaluate::Value;
pub use externals::{External, Home, Takes};
pub use globals::{Assumed, Globals, Start};
pub use id::Id;
pub use ident::{Ident, key_of};
pub use lexer::{Token, TokenKind, code_tokens, is_name, tokens, tokens_within};
pub use machine::{Call, Cast, Effect, Externals, Machine, NoEngine, Numbers, Object, Read, Unset};
pub use names::{Depth, Names, Winner};
pub use program::Program;
pub use scope::{Named, Scope, owner_before};
pub use src_list::{SrcEntry, SrcList, Wildcard};
pub use syntax::{
    Assignment, Binary, Block, Branch, Branches, Declaration, DeclarationKind, Expr, Name, Op,
    SYNTAX_ERROR, Script, Statement, Unary,
};
pub use unknown::{Cause, Unknown, file_and_line};
pub use uses::{Uses, Version};
