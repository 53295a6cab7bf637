//! Properties that hold for any text. They run within the crate, since they take thousands of cases.

mod edits;
mod exercise;
mod state;
mod texts;
mod tokens;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// The same cases on every run.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1998),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn no_text_makes_combat_ini_or_a_patch_panic(original in texts::mangled(texts::ini()), patch in texts::mangled(texts::patch())) {
        exercise::redguard(&original, &patch, 23);
    }

    #[test]
    fn no_text_makes_a_fight_project_panic(script in texts::mangled(texts::script()), other in texts::mangled(texts::script())) {
        exercise::gothic(&script, &other, 23);
    }
}

/// Found by fuzzing: answers about the second copy of a header lay on the first.
#[test]
fn a_header_that_a_patch_repeats_answers_on_its_own_line() {
    exercise::redguard(
        "",
        "COMBAT.INI\n  [att\n  [att\n  [attack00]\n  [attack00]\n",
        1,
    );
}
