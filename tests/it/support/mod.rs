pub mod archive;
mod client;
pub mod compiled;
pub mod compiler;
mod folder;
pub mod game_files;
pub mod generate;
pub mod imports;
pub mod install;
pub mod manager;
mod map;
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

/// For a file that the tests make themselves.
#[track_caller]
pub fn assert_fixture_is(path: &str, bytes: &[u8]) {
    let path = repository("fixtures").join(path);
    if std::env::var_os("UPDATE_EXPECT").is_some() {
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, bytes).unwrap();
    }
    assert!(
        std::fs::read(path).unwrap() == bytes,
        "run the tests with UPDATE_EXPECT=1"
    );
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
