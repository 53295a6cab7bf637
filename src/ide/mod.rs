//! The plain types that both games answer in. Nothing here knows a game or LSP.

mod action;
mod allow;
mod analysis;
mod answers;
mod card;
mod finding;
mod findings;
mod query;
pub mod rules;
pub mod words;

pub use action::{Action, Refusal};
pub use allow::{Allow, allow_comment, find_allows};
pub use analysis::Analysis;
pub use answers::*;
pub use card::{Card, escape_markdown};
pub use finding::{Finding, Fix, Safety};
pub use findings::{Findings, Levels};
pub use query::{Query, Rank};
pub use rules::{Example, Rule, Severity};
