//! The editor features for any name in a content script.

pub mod completion;
pub mod externals;
pub mod hover;
pub mod navigation;
mod offers;
pub mod symbols;
mod templates;
