//! The tests' writers of a synthetic game. The benchmark needs only a part of each.

#![allow(dead_code)]

#[path = "../../tests/it/support/archive.rs"]
pub mod archive;
#[path = "../../tests/it/support/compiled.rs"]
mod compiled;
#[path = "../../tests/it/support/compiler.rs"]
pub mod compiler;
#[path = "../../tests/it/support/install.rs"]
pub mod install;

use crate::generate;
