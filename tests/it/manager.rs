//! Each thing that Redguard Mod Manager does to a patch and to the original, and what `check` says about it.

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::marks::ini;
use crate::support::*;

const ORIGINAL: &str = "backup/COMBAT.INI";
const PATCH: &str = "Mods/Mine/INI Changes.txt";
/// Three attacks, each with damage 6.
const THREE: &str = "[attack00]\n...\n[attack01]\n...\n[attack02]\n...\n";

fn manager(original: &str, patch: &str) -> Folder {
    Folder::new(&[(ORIGINAL, &ini(original)), (PATCH, patch)])
}

/// Of each attack that the game gets.
#[track_caller]
fn damages(folder: &Folder) -> Vec<i64> {
    let shown = folder.show(PATCH);
    let attacks = items(&shown["attacks"]).iter();
    attacks
        .map(|attack| attack["damage"].as_i64().unwrap())
        .collect()
}

#[track_caller]
fn findings(folder: &Folder) -> Value {
    folder.run(&["check", PATCH, "--format", "json"]).json()
}

/// The game gets `got`, `check` has one error that says so, and after its fix the game gets `meant`.
#[track_caller]
fn assert_loses(folder: &Folder, (rule, words): (&str, &str), got: &[i64], meant: &[i64]) {
    let (patch, original) = (folder.read(PATCH), folder.bytes(ORIGINAL));
    assert_eq!(damages(folder), got, "{patch}");
    let found = findings(folder);
    assert_eq!(texts(&found, "/rule"), [rule], "{patch}{found:#}");
    assert_eq!(found[0]["severity"], "error");
    assert_has(&texts(&found, "/message")[0], &[words]);

    folder.run(&["check", PATCH, "--fix"]).exits(1);
    assert_eq!(folder.read(PATCH), patch, "a safe fix changed the game");
    folder
        .run(&["check", PATCH, "--fix", "--unsafe-fixes"])
        .exits(0);
    assert_eq!(findings(folder), json!([]), "{}", folder.read(PATCH));
    assert_eq!(damages(folder), meant, "{}", folder.read(PATCH));
    assert_eq!(folder.bytes(ORIGINAL), original);
}

#[test]
fn a_line_without_a_space_in_front_names_a_file() {
    for (lines, words) in [
        ("; why\n  [attack01]\n  damage = 9", "this comment"),
        ("# why\n// and\n  [attack01]\n  damage = 9", "drops 2 lines"),
        ("\t[attack01]\n\tdamage = 9", "starts with a tab"),
        ("[attack01]\ndamage = 9", "drops 2 lines"),
        ("  [attack01]\ndamage = 9", "drops 1 line"),
    ] {
        for line_end in ["\n", "\r\n"] {
            let patch = format!("COMBAT.INI\n  [attack00]\n  damage = 1\n{lines}\n");
            let folder = manager(THREE, &patch.replace('\n', line_end));
            assert_loses(&folder, ("malformed-line", words), &[1, 6, 6], &[1, 9, 6]);
        }
    }
}

#[test]
fn only_the_exact_name_counts() {
    for (start, words) in [
        ("combat.ini\n", "only the spelling `COMBAT.INI`"),
        ("COMBAT.INI ; mine\n", "the comment counts"),
        ("Combat.ini // mine\n", "and the comment counts"),
        ("\u{feff}COMBAT.INI\n", "byte-order mark"),
        ("COMBAT.IN\n", "only the spelling"),
        ("COMBAT\n", "only the spelling"),
        ("FIGHTS.TXT\n", "no file named `FIGHTS.TXT`"),
        ("  COMBAT.INI\n", "starts with a space"),
        (
            "ITEM.INI\n  [sword]\n  price = 1\n COMBAT.INI\n",
            "starts with a space",
        ),
        ("", "No line above names COMBAT.INI"),
        ("\u{feff}", "No line above names COMBAT.INI"),
        ("; My mod\n\n", "No line above names COMBAT.INI"),
    ] {
        let folder = manager(THREE, &format!("{start}  [attack01]\n  damage = 9\n"));
        assert_loses(&folder, ("patch-file-name", words), &[6, 6, 6], &[6, 9, 6]);
    }
}

#[test]
fn what_the_manager_takes_gets_no_finding() {
    for patch in [
        "; My mod\nA title\n\nCOMBAT.INI\n  [attack01]\n  damage = 9\n; The end\n",
        "\tCOMBAT.INI  \n\n [attack01]\n \tdamage=9 ; more\n\t\n\x1a",
        "\u{feff}  ; The mark spoils only this line\nCOMBAT.INI\n  [attack01]\n  damage = 9",
        // Indented lines above the first name join its block.
        "  [attack01]\nCOMBAT.INI\n  damage = 9\n",
        // A header's name is its line without any bracket.
        "COMBAT.INI\n  [attack01\n  damage = 9\n",
        "COMBAT.INI\n  [[attack01]]\n  damage = 9\n",
        // Blocks apply in order, and a header may come again in another one.
        "COMBAT.INI\n  [attack01]\n  damage = 9\nsurface.ini\n  [a]\n  b = 1\nCOMBAT.INI\n  [attack01]\n  force = 1\n",
    ] {
        let folder = manager(THREE, patch);
        assert_eq!(
            (damages(&folder), findings(&folder)),
            (vec![6, 9, 6], json!([])),
            "{patch}"
        );
    }
}

#[test]
fn lines_above_the_first_name_can_join_the_wrong_file() {
    let folder = manager(
        THREE,
        "  [attack01]\n  damage = 9\nITEM.INI\n  [sword]\n  price = 1\n",
    );
    assert_loses(
        &folder,
        ("patch-file-name", "No line above"),
        &[6, 6, 6],
        &[6, 9, 6],
    );
}

#[test]
fn another_files_lines_are_lost_in_the_same_ways() {
    let folder = manager(
        THREE,
        "item.ini\n  [sword]\n  price = 1\nMENU.INI\n; why\n  [a]\n  b = 1\n",
    );
    assert_eq!(
        texts(&findings(&folder), "/rule"),
        ["patch-file-name", "malformed-line"]
    );
}

#[test]
fn a_repeated_header_empties_its_section() {
    let patch = "COMBAT.INI\n  [attack01]\n  damage = 9\n  [attack02]\n  damage = 2\n  [attack01]\n  force = 1\n";
    let folder = manager(THREE, patch);
    assert_loses(
        &folder,
        ("duplicate-section", "drops 1 line"),
        &[6, 6, 2],
        &[6, 9, 2],
    );
}

#[test]
fn text_after_a_header_is_written_back_inside_its_brackets() {
    for rest in ["; troll", "troll", "// troll"] {
        let folder = manager(
            THREE,
            &format!("COMBAT.INI\n  [attack01] {rest}\n  damage = 9\n"),
        );
        assert_loses(&folder, ("patch-case", "mangles"), &[6, 6, 6], &[6, 9, 6]);
    }
}

#[test]
fn any_patch_makes_the_manager_rewrite_the_original() {
    let patch = "COMBAT.INI\n  [attack00]\n  damage = 1\n";
    let commented = THREE.replace("[attack01]", "[attack01] ; troll");
    let loss = (
        "patch-side-effect",
        "the game loses that section, and attack02 never loads",
    );
    assert_loses(&manager(&commented, patch), loss, &[1], &[1, 6, 6]);

    let folder = manager(&commented, "COMBAT.INI\n  [attack01]\n  damage = 9\n");
    assert_loses(
        &folder,
        ("patch-side-effect", "mangles"),
        &[6, 9, 6],
        &[6, 9, 6],
    );
    assert_eq!(folder.show(PATCH)["attacks"][1]["max_range"], 45000);

    let repeated = format!("{THREE}[attack01]\ndamage=7\n...\n");
    let loss = ("patch-side-effect", "keeps only the last");
    assert_loses(&manager(&repeated, patch), loss, &[1, 7, 6], &[1, 6, 6]);
}

#[test]
fn without_a_block_the_original_is_copied() {
    let commented = THREE.replace("[attack01]", "[attack01] ; troll");
    let folder = manager(&commented, "ITEM.INI\n  [sword]\n  price = 1\n");
    assert_eq!(
        (damages(&folder), findings(&folder)),
        (vec![6, 6, 6], json!([]))
    );
    folder.write(PATCH, "COMBAT.INI\n");
    assert_eq!(damages(&folder), [6]);
}

#[test]
fn of_a_repeated_key_a_rewritten_section_keeps_the_last() {
    let original = format!("{THREE}damage=7\n");
    let untouched = manager(&original, "COMBAT.INI\n  [attack00]\n  force = 1\n");
    assert_eq!(
        (damages(&untouched), findings(&untouched)),
        (vec![6, 6, 6], json!([]))
    );
    let touched = manager(&original, "COMBAT.INI\n  [attack02]\n  force = 1\n");
    assert_loses(
        &touched,
        ("patch-side-effect", "stands there twice"),
        &[6, 6, 7],
        &[6, 6, 6],
    );

    let folder = manager(
        THREE,
        "COMBAT.INI\n  [attack01]\n  damage = 8\n  damage = 9\n",
    );
    assert_eq!(damages(&folder), [6, 9, 6]);
    assert_has(
        &texts(&findings(&folder), "/message").concat(),
        &["keeps this later value"],
    );
}

#[test]
fn of_a_repeated_key_a_new_section_gives_the_engine_the_first() {
    let folder = manager(
        THREE,
        "COMBAT.INI\n  [attack03]\n  damage = 8\n  damage = 9\n",
    );
    assert_eq!(damages(&folder), [6, 6, 6, 8]);
    assert_has(
        &texts(&findings(&folder), "/message").concat(),
        &["keeps the first value"],
    );
}

#[test]
fn another_spelling_lands_after_the_one_that_is_read() {
    let folder = manager(
        THREE,
        "COMBAT.INI\n  [attack01]\n  Damage = 9\n  [ attack02 ]\n  damage = 9\n",
    );
    assert_eq!(damages(&folder), [6, 6, 6]);
    assert_eq!(
        texts(&findings(&folder), "/rule"),
        ["patch-case", "patch-case"]
    );
    folder
        .run(&["check", PATCH, "--fix", "--unsafe-fixes"])
        .exits(0);
    assert_eq!(damages(&folder), [6, 9, 9]);
}

#[test]
fn an_empty_value_ends_a_scan_or_clears_a_label() {
    let original = format!("[misc]\n...\n{THREE}[taunt00]\n...\n");
    let patch = "COMBAT.INI\n  [attack02]\n  type =\n  damage =\n  [taunt00]\n  rtx_label =\n";
    let folder = manager(&original, patch);
    assert_eq!(
        (damages(&folder), findings(&folder)),
        (vec![6, 6], json!([]))
    );
    assert_eq!(folder.show(PATCH)["taunts"][0]["label"], "");
}

#[test]
fn a_fix_for_a_line_of_the_original_goes_into_the_patch() {
    let original = format!("[misc]\nmax_taunts=1\n...\n{THREE}");
    let patch = "COMBAT.INI\r\n  [taunt05]\r\n  type = 0\r\n  rtx_label = abcd\r\nITEM.INI\r\n";
    let folder = manager(&original, patch);
    folder
        .run(&["check", PATCH, "--fix", "--unsafe-fixes"])
        .exits(0);
    assert_eq!(
        folder.read(PATCH),
        patch.replace("ITEM", "  [misc]\r\n  max_taunts = 6\r\nITEM")
    );

    folder.write(PATCH, "COMBAT.INI\n  [attack04]\n  type = 0\n");
    folder
        .run(&["check", PATCH, "--fix", "--unsafe-fixes"])
        .exits(0);
    assert_eq!(
        (damages(&folder), findings(&folder)),
        (vec![6, 6, 6, 0, 0], json!([]))
    );
}

#[test]
fn the_allow_fix_never_breaks_a_patch() {
    let commented = THREE.replace("[attack02]", "[attack02] ; troll");
    let patch = "COMBAT.INI\n  [attack01]\n  damge = 1\n  damage = 9\n\t[attack00]\n";
    let folder = manager(&commented, patch);
    for at in ["COMBAT.INI", "damge", "\t[attack00]"] {
        folder.write(PATCH, patch);
        let mut client = Client::start(&folder);
        client.open(PATCH);
        let actions = client.ask("codeAction", PATCH, at);
        let is_allow = |action: &&Value| action["title"].as_str().unwrap().starts_with("Allow");
        let allow = items(&actions).iter().find(is_allow).unwrap();
        folder.write(PATCH, &client.applied(&allow["edit"])[PATCH]);
        assert_eq!(damages(&folder), [6, 9], "{}", folder.read(PATCH));
        assert_eq!(items(&findings(&folder)).len(), 2, "{}", folder.read(PATCH));
    }
}

#[test]
fn a_mark_that_the_editor_hides_is_still_reported() {
    let text = "COMBAT.INI\n  [attack01]\n  damage = 9\n";
    let folder = manager(THREE, &format!("\u{feff}{text}"));
    let mut client = Client::start(&folder);
    assert_eq!(
        texts(&client.open_as(PATCH, text), "/code"),
        ["patch-file-name"]
    );
    folder.write(PATCH, text);
    client.await_rules(PATCH, &[]);
}

/// Up to `most` lines, each picked from `choices`, which `|` parts.
fn text_of(choices: &'static str, most: usize) -> impl Strategy<Value = String> {
    let line = prop::sample::select(choices.split('|').collect::<Vec<_>>());
    prop::collection::vec(line, 0..most).prop_map(|lines| lines.join("\r\n"))
}

const ORIGINAL_LINES: &str = "[attack00]|[attack01]|[attack01] ; troll|[Attack02]|[attack02|; damage=5||\
    damage=1|damage=2|Damage=3|type=0|force=4";
const PATCH_LINES: &str = "  [attack00]|  [attack01]|  [attack02]|  [attack03]|  [ATTACK01]|  [attack02] ; x|\
    \x20 damage = 7|  damage = 8|  damage = 9 ; a=b|  Damage = 10|  damage =|  type =|  force = 11|  damage 12|  ; why||\
    COMBAT.INI|COMBAT.INI|combat.ini|ITEM.INI|; why|\tdamage = 13";

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_stack_of_any_patches_loads_as_the_manager_writes_it(
        original in text_of(ORIGINAL_LINES, 10),
        patches in prop::array::uniform2((prop::bool::weighted(0.8), text_of(PATCH_LINES, 14))),
    ) {
        let original = format!("[attack00]\ntype=0\n[attack01]\ntype=0\n{original}");
        let [a, b] = patches.map(|(is_named, lines)| if is_named { format!("COMBAT.INI\n{lines}") } else { lines });
        let folder = Folder::new(&[
            (ORIGINAL, &original),
            ("Mod List.txt", "true\tA\ntrue\tB\n"),
            ("Mods/A/INI Changes.txt", &a),
            ("Mods/B/INI Changes.txt", &b),
            ("written.ini", &crate::support::manager::apply(&original, &[&a, &b])),
        ]);
        prop_assert_eq!(folder.show("Mod List.txt"), folder.show("written.ini"));
    }
}
