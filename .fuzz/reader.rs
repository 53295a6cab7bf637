//! Fuzzes the reader that the variable `READER` names. All share one program, so that it is built once.

#![no_main]

use std::sync::LazyLock;

static READER: LazyLock<fn(&[u8])> = LazyLock::new(|| {
    let name = std::env::var("READER").unwrap_or_default();
    combat_ls::fuzzing::reader(&name).expect("READER names no reader")
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| READER(bytes));
