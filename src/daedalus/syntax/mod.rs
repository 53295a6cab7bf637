//! A whole script as a flat tree. Parsing never fails: after a mistake it goes on, and keeps all that it can.

mod declarations;
mod dialects;
mod errors;
mod expressions;
mod lexeme;
mod node;
mod parser;
mod script;
mod statements;
mod views;

pub use self::errors::SYNTAX_ERROR;
pub use self::node::{Binary, Op, Unary};
pub use self::script::{Declaration, DeclarationKind, Form, Name, Script};
pub use self::views::{Assignment, Block, Branch, Branches, Expr, Statement};
