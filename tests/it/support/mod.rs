mod client;
pub mod compiled;
mod folder;
pub mod game_files;
pub mod generate;
pub mod imports;
pub mod manager;
pub mod marks;
mod wire;

use std::path::PathBuf;

pub use client::*;
pub use folder::*;
use proptest::test_runner::{Config, RngSeed};

pub const BINARY: &str = env!("CARGO_BIN_EXE_combat-ls");

pub fn repository(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1998),
        failure_persistence: None,
        ..Config::default()
    }
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "expected {part:?} in:\n{text}");
    }
}

/// The items of a JSON array.
#[track_caller]
pub fn items(list: &serde_json::Value) -> &[serde_json::Value] {
    list.as_array()
        .unwrap_or_else(|| panic!("expected a list, got {list}"))
}

/// The text at a JSON pointer in each item of a list.
#[track_caller]
pub fn texts(list: &serde_json::Value, pointer: &str) -> Vec<String> {
    items(list)
        .iter()
        .map(|item| {
            item.pointer(pointer)
                .and_then(|text| text.as_str())
                .unwrap_or_default()
                .into()
        })
        .collect()
}
