//! What COMBAT.INI's loader does, and each finding about it.

use serde_json::json;

use crate::support::marks::{check_files, ini};
use crate::support::*;

#[track_caller]
fn check(text: &str) {
    check_files(&[("COMBAT.INI", text)]);
}

fn loaded(text: &str) -> serde_json::Value {
    Folder::new(&[("COMBAT.INI", &ini(text))]).show(".")
}

#[test]
fn an_absent_section_ends_the_scan_whatever_the_file_order() {
    check(
        "
[attack03]
^^^^^^^^^^ hint unloaded-section: there is no [attack01]
...
[attack00]
...
[attack02]
^^^^^^^^^^ error scan-cutoff: attacks 2 to 3 never load (2 sections)
...",
    );
}

#[test]
fn the_scan_tells_empty_from_zero() {
    let count = |section: &str| items(&loaded(&format!("[attack00]\n{section}"))["attacks"]).len();
    assert_eq!(
        [
            "type=0",
            "damage=0",
            "type=\ndamage= ; none",
            "arc=1",
            "type=\ntype=0"
        ]
        .map(count),
        [1, 1, 0, 0, 0]
    );
    check(
        "
[attack00]
^^^^^^^^^^ scan-cutoff: has neither `type` nor `damage`, so attack00 never loads
arc=1",
    );
}

#[test]
fn defences_end_where_max_range_is_zero() {
    check(
        "
[defend00]
...
[defend01]
^^^^^^^^^^ scan-cutoff: has a `max_range` of 0, so defences 1 to 2 never load
max_range=0
[defend02]
^^^^^^^^^^ unloaded-section",
    );
}

#[test]
fn steps() {
    check(
        "
[attack00]
type=2
num_attacks=3
attack00=2
         ^ warning combo-past-cutoff: This combo probably still plays it
attack01=7
         ^ error combo-missing-attack
attack02=0
         ^ nested-combo: this very combo
[attack01]
^^^^^^^^^^ scan-cutoff
[attack02]
^^^^^^^^^^ missing-field: `arc`
... -arc",
    );
}

#[test]
fn a_wrong_count_is_one_finding() {
    check(
        "
[attack00]
...
[attack01]
type=2
num_attacks=4
            ^ error combo-count: room for three
attack00=0
attack03=0
[attack02]
type=2
num_attacks=0
            ^ combo-count: plays no move
attack00=0",
    );
}

#[test]
fn totals_wrap_and_absent_steps_are_zeros() {
    let shown = loaded(
        "
[attack00]
damage=2147483647
animation=2147483647
min_range=70000
max_range=-5
[attack01]
type=2
num_attacks=2
[attack02]
type=2
[attack03]
type=2
num_attacks=2147483647
attack01=-9",
    );
    let totals = |index: usize| {
        json!(["min_range", "max_range", "damage"].map(|key| &shown["attacks"][index][key]))
    };
    assert_eq!(totals(0), json!([70000, -5, 2147483647]));
    assert_eq!(totals(1), json!([65535, -1, -2]));
    assert_eq!(totals(2), json!([65535, -1, 0]));
    assert_eq!(totals(3), json!([0, 0, -2]));
    assert_eq!(
        shown["attacks"][0]["moves"][0]["animation_group"],
        i32::MIN + 96
    );
}

#[test]
fn taunts_load_below_the_limit_with_four_bytes_of_label() {
    let shown = loaded(
        "[misc]\nmax_taunts=101\n[taunt100]\nrtx_label=#bones\nanimation=1\n[taunt07]\nrtx_label=0042\nanimation=0\n[taunt101]\ntype=1",
    );
    let rows = items(&shown["taunts"])
        .iter()
        .map(|taunt| json!(["index", "label", "animation_group"].map(|key| &taunt[key])));
    assert_eq!(
        rows.collect::<Vec<_>>(),
        [json!([7, "0042", null]), json!([100, "#bon", 153])]
    );
}

#[test]
fn missing_fields() {
    check("
[attack00]
^^^^^^^^^^ warning missing-field: `animation`, `collide_duration` and `force`, so the engine uses 0 for each: it plays anim_fight_turn_right (group 97) and it never hits
... -animation -collide_duration -force
[attack01]
damage=
^^^^^^ warning missing-field: no damage
...
[attack02]
^^^^^^^^^^ hint missing-field: `force` and `defense`
col_sphere_size=20
elevation=
... -arc -force -defense
[attack03]
^^^^^^^^^^ missing-field: `attack01`, so the engine uses 0: the combo probably plays attack00 there
type=2
num_attacks=2
attack00=1
[defend00]
^^^^^^^^^^ missing-field: `min_range`
... -min_range");
}

#[test]
fn max_taunts_matters_only_with_taunts() {
    check("[misc]\n... -max_taunts");
    check("[misc]\n^^^^^^ hint missing-field\n... -node_timer");
    check("[misc]\n^^^^^^ warning missing-field: no taunt loads\n... -max_taunts\n[taunt00]\n...");
    check("[taunt00]\n^^^^^^^^^ warning missing-field: There is no [misc]\n...\n[taunt01]\n...");
}

#[test]
fn taunts() {
    check(
        "
[misc]
max_taunts=10
...
[taunt00]
^^^^^^^^^ missing-field: nothing is said
type=0
[taunt09]
type=12
     ^^ unknown-value
rtx_label=za541
          ^^^^^ taunt-label: keeps only `za54`
[taunt10]
^^^^^^^^^ taunt-past-limit: Raise that to 11",
    );
}

#[test]
fn numbers() {
    check(
        "
[attack00]
force=Yes
arc=+007 ; fine
arc_center=-2147483648
damage=12abc
       ^^^^^ error invalid-number: probably 12
min_range=0x10
          ^^^^ invalid-number: Write 16
max_range=2147483648
          ^^^^^^^^^^ invalid-number: Stay within
collide_duration=0 // none
                 ^^^^^^^^^ invalid-number: only `;` starts a comment
defense=high
        ^^^^ invalid-number: Write 4
...",
    );
}

#[test]
fn values_outside_their_tables() {
    check(
        "
[attack00]
type=5
     ^ unknown-value: 4 finishing
animation=102
          ^^^ unknown-value: For group 102, write 5
elevation=-1
          ^^ unknown-value
defense=5
        ^ unknown-value
...
[attack01]
animation=-97
defense=0
        ^ hint unblockable
...",
    );
}

#[test]
fn moves_that_never_hit() {
    check(
        "
[attack00]
collide_duration=0
                 ^ never-hits
min_range=10
max_range=11
          ^^ never-hits
...
[attack01]
max_range=0
col_sphere_size=5
...
[attack02]
damage=0
collide_duration=0
...",
    );
}

#[test]
fn a_slip_in_a_key_is_not_also_a_missing_field() {
    check(
        "
[attack00]
damge=6
^^^^^ unknown-key: Did you mean `damage`?
arc 256
^^^^^^^ malformed-line
force\u{a0}=1
^^^^^^ unknown-key: `force<no-break space>`
rtx_label=abcd
^^^^^^^^^ unknown-key: belongs in [tauntNN]
... -damage -arc -force
[attack01]
type=2
num_attacks=1
attack0=0
^^^^^^^ unknown-key: `attack00`",
    );
}

#[test]
fn headers() {
    check(
        "
x=1
^^^ malformed-line: above the first header
# a comment
// another
[ ATTACK00 ] ; fine
...
[attack00]
^^^^^^^^^^ duplicate-section
damge=1
[attack5]
^^^^^^^^^ misnumbered-section: [attack05]
[attack006]
^^^^^^^^^^^ misnumbered-section
[defense00]
 ^^^^^^^^^ unknown-section: `defend00`
[video]
 ^^^^^ unknown-section
width=1
[taunt01
^^^^^^^^ malformed-line: no closing",
    );
}

#[test]
fn the_first_key_wins() {
    check("[attack00]\n...\nDAMAGE=9\n^^^^^^ duplicate-key: `damage=6`");
    assert_eq!(
        loaded("[attack00]\ndamage=6\ndamage=9\n[attack00]\narc=1")["attacks"][0]["moves"][0]["damage"],
        6
    );
}

#[test]
fn keys_on_the_wrong_side_of_a_combo() {
    check(
        "
[attack00]
num_attacks=1
^^^^^^^^^^^ ignored-key: Only a combo
...
[attack01]
type=2
num_attacks=1
attack00=0
attack01=0
^^^^^^^^ ignored-key: Raise the count
attack03=0
^^^^^^^^ ignored-key: room for three
damage=9
^^^^^^ ignored-key: from its steps",
    );
}
