//! The editor features for any name in a content script.

mod arguments;
pub mod completion;
pub mod hover;
pub mod navigation;
mod offers;
pub mod signature;
pub mod symbols;
mod templates;
