//! `diff`, and the patch that it exports.

use std::cell::Cell;
use std::collections::BTreeMap;

use expect_test::expect;
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::support::generate::FIGHT_D;
use crate::support::*;

const OLD: &str = "backup/COMBAT.INI";
const NEW: &str = "new/COMBAT.INI";
const PATCH: &str = "Mods/Ours/INI Changes.txt";

const SMALL: &str = "\
[misc]\nmax_taunts=10\n\
[Attack00]\ntype=0\nDamage=6\nmax_range=100\n\
[attack01]\ntype=0\ndamage=8\nmax_range=200\nforce=3\n\
[attack02]\ntype=2\nnum_attacks=2\nattack00=0\nattack01=1\n\
[attack03]\ndamage=1\n\
[defend00]\nmax_range=5\n[defend01]\nmax_range=5\n\
[taunt00]\nrtx_label=abcd\n[taunt07]\nrtx_label=efgh\n[taunt09]\nrtx_label=ijkl\n";

/// [`SMALL`], and a copy with each text replaced.
fn edited(edits: &[(&str, &str)]) -> Folder {
    let folder = Folder::new(&[(OLD, SMALL), (NEW, SMALL)]);
    edits
        .iter()
        .for_each(|(old, new)| folder.replace(NEW, old, new));
    folder
}

#[track_caller]
fn diff(folder: &Folder, format: &str) -> Run {
    folder.run(&["diff", "backup", "new", "--format", format])
}

/// Two projects with one script each.
fn projects(old: &str, new: &str) -> Folder {
    let folder = Folder::new(&[("backup/FAI_Snapper.d", old), ("new/FAI_Snapper.d", new)]);
    for side in ["backup", "new"] {
        folder.write(&format!("{side}/Fight.src"), "Fight.d\nFAI_*.d\n");
        folder.write(&format!("{side}/Fight.d"), FIGHT_D);
    }
    folder
}

fn instance(name: &str, moves: &[&str]) -> String {
    let slots: String = moves
        .iter()
        .enumerate()
        .map(|(slot, name)| format!("move[{slot}] = MOVE_{name}; "))
        .collect();
    format!("instance FA_{name} (C_FightAI) {{ {slots}}};\n")
}

#[test]
fn a_change_comes_with_what_follows_from_it() {
    let folder = edited(&[
        ("Damage=6", "Damage=11\nanimation=5"),
        (
            "[attack03]\ndamage=1",
            "[attack03]\ntype=2\nnum_attacks=1\nattack00=1\n[attack04]\ndamage=2",
        ),
        ("max_taunts=10", "max_taunts=5"),
        ("abcd", "wxyz\ntype=6"),
    ]);
    expect![[r#"
        Settings
          misc max_taunts 10 → 5

        Attacks of Cyrus (early)
          attack00 animation anim_fight_turn_right → anim_attack_1
          attack00 damage 6 → 11, so combo attack02 14 → 19
          attack03 type melee → combo
          attack03 plays its own move → attack01, so damage 1 → 8 and hit_max_range 0 → 200
          attack04 is new: melee, damage 2, range 0 to 0

        Taunts of Cyrus
          taunt00 type begin combat → death
          taunt00 rtx_label abcd → wxyz

        Taunts
          taunts 7 to 9 no longer load, because max_taunts is 5
    "#]]
    .assert_eq(&diff(&folder, "text").exits(1).stdout);
    let damage = &diff(&folder, "json").exits(1).json()["changes"][2];
    assert_eq!(
        damage["values"],
        json!([{"subject": "attack00", "field": "damage", "old": 6, "new": 11}])
    );
    assert_eq!(
        damage["effects"],
        json!([{"subject": "attack02", "field": "damage", "old": 14, "new": 19}])
    );
    assert_eq!(
        (&damage["kind"], &damage["subjects"]),
        (&json!("changed"), &json!(["attack00"]))
    );
}

#[test]
fn a_cutoff_is_one_line_in_either_direction() {
    let folder = Folder::fixture("redguard/clean");
    folder.write(
        NEW,
        folder
            .read("COMBAT.INI")
            .replacen("[attack80]", "[atack80]", 1),
    );
    let lost = folder.run(&["diff", "COMBAT.INI", NEW]).exits(1).stdout;
    assert_eq!(
        lost,
        "Attacks\n  attacks 80 to 88 no longer load, because there is no [attack80]\n"
    );
    let back = folder.run(&["diff", NEW, "COMBAT.INI"]).exits(1).stdout;
    assert_has(
        &back,
        &[
            "attack80 is new: melee, damage 0",
            "attacks 81 to 88 now load\n",
        ],
    );
}

#[test]
fn a_step_past_the_cutoff_still_counts() {
    let old = "[attack00]\ntype=2\nnum_attacks=1\nattack00=7\n[attack07]\ndamage=1\n[attack08]\ndamage=1\n";
    let folder = Folder::new(&[(OLD, old), (NEW, &old.replace("damage=1", "damage=2"))]);
    let changes = &diff(&folder, "json").exits(1).json()["changes"];
    assert_eq!(
        texts(changes, "/text"),
        ["attack07 damage 1 → 2, so combo attack00 1 → 2"]
    );
}

#[test]
fn order_case_comments_and_spelling_make_no_difference() {
    let folder = edited(&[
        (
            "[misc]\nmax_taunts=10\n",
            "; Ours\n[video]\nmode=1\n[taunt03]\ntype=0\n",
        ),
        (
            "ijkl\n",
            "IJKLMN\n[ MISC ] ; moved\nMax_Taunts = +010\nmax_taunts=3\nplayer_can_die=no\n",
        ),
        ("damage=1", "DAMAGE=on\narc=\n[attack09]\ndamage=99"),
        ("attack01=1", "attack01=1\nattack02=3\ndamage=50"),
    ]);
    assert_eq!(
        diff(&folder, "text").exits(0).stdout,
        "The game loads the same from both.\n"
    );
    assert_eq!(
        diff(&folder, "json").exits(0).json(),
        json!({"changes": [], "not_compared": [], "files_not_compared": [], "notes": []})
    );
    assert_eq!(diff(&folder, "ini-changes").exits(0).stdout, "");
}

#[test]
fn a_patch_is_compared_as_applied() {
    let folder = Folder::new(&[
        (OLD, SMALL),
        (
            PATCH,
            "COMBAT.INI\n  [attack01]\n  force = 4\n  Damage = 9\n",
        ),
    ]);
    let changes = &folder
        .run(&["diff", OLD, PATCH, "--format", "json"])
        .exits(1)
        .json()["changes"];
    assert_eq!(texts(changes, "/text"), ["attack01 force 3 → 4"]);
}

#[test]
fn users_text_stays_text() {
    let folder = edited(&[("abcd", "<b>*"), ("efgh", "\x1b[2J")]);
    folder.write(
        "new/ENGLISH.RTX",
        game_files::rtx(&[("<b>*", "[a](http://b)\n# c")]),
    );
    expect![[r####"
        ### Voice lines

        - Line 0 of Cyrus is now \<b\>\* "\[a\](http\://b) #&#8203; c" instead of abcd.
        - Line 7 of Cyrus is now \<U+001B\>\[2J instead of efgh.

        ### Not compared

        - 1 file differs: ENGLISH.RTX
    "####]]
    .assert_eq(&diff(&folder, "markdown").exits(1).stdout);
    assert_has(&diff(&folder, "text").stdout, &["efgh → <U+001B>[2J"]);
}

#[test]
fn the_patch_has_only_what_differs_and_is_spelt_as_the_original() {
    let folder = edited(&[
        (
            "[Attack00]\ntype=0\nDamage=6",
            "[attack00]\ntype=0\ndamage=11",
        ),
        ("force=3\n", ""),
        (
            "[defend01]\nmax_range=5\n",
            "[attack04]\ndamage=0\narc=0\n[taunt01]\nrtx_label=#bon\ntype=0\n",
        ),
    ]);
    expect![[r#"
        COMBAT.INI
          [Attack00]
          Damage = 11
          [attack01]
          force = 0
          [attack04]
          arc = 0
          damage = 0
          [defend01]
          max_range = 0
          [taunt01]
          type = 0
          rtx_label = #bon
    "#]]
    .assert_eq(&diff(&folder, "ini-changes").exits(1).stdout);
}

#[test]
fn a_label_that_a_patch_cannot_carry_is_refused() {
    let run = diff(&edited(&[("abcd", "äbcd")]), "ini-changes").exits(2);
    assert_eq!(run.stdout, "");
    assert_has(&run.stderr, &["`äbcd` of taunt00 isn't plain ASCII"]);
}

#[test]
fn an_exported_patch_passes_our_own_check() {
    let start = "[misc]\n...\n[attack00]\n...\n[defend00]\n...\n";
    let old = "[attack01]\n...\n[attack02]\n...\n[attack03]\n...\n[defend01]\n...\n[defend02]\n...\n[taunt00]\n...\n";
    for new in [
        // Drops the last of each table.
        "[attack01]\n...\n".to_owned(),
        // Adds sections that have zeros.
        format!("{old}[attack04]\ndamage=0\n...\n[taunt01]\n...\n"),
        old.replace(
            "[attack03]\n...",
            "[attack03]\ntype=2\nnum_attacks=1\nattack00=0",
        ),
    ] {
        let [old, new] = [old, &new].map(|rest| marks::ini(&format!("{start}{rest}")));
        let folder = Folder::new(&[(OLD, &old), (NEW, &new)]);
        folder.write(PATCH, diff(&folder, "ini-changes").exits(1).stdout);
        assert_eq!(folder.findings(), json!([]), "{}", folder.read(PATCH));
        folder.run(&["diff", PATCH, NEW]).exits(0);
    }
}

#[test]
fn wrong_pairs_get_one_line() {
    let folder = projects("", "");
    folder.write("a.ini", "[misc]\n");
    for (arguments, message) in [
        (
            &["a.ini", "new"][..],
            "a.ini is Redguard's COMBAT.INI and new is Gothic's Fight AI, so they can't be compared",
        ),
        (
            &["backup", "new", "--format", "ini-changes"],
            "only COMBAT.INI has patches",
        ),
        (&["a.ini", "absent.ini"], "absent.ini"),
    ] {
        let run = folder.run(&[&["diff"], arguments].concat()).exits(2);
        assert_has(&run.stderr, &[message]);
        assert_eq!(
            (run.stdout.as_str(), run.stderr.lines().count()),
            ("", 1),
            "{}",
            run.stderr
        );
    }
}

#[test]
fn gothic_compares_odds_not_slots() {
    let old = [
        instance("ENEMY_PREHIT_7", &["JUMPBACK"]),
        instance("MY_W_FOCUS_7", &["ATTACK", "WAIT"]),
        instance("MY_W_NOFOCUS_7", &[]),
        instance("MY_W_FOCUS_8", &["ATTACK"]),
    ];
    let new = [
        instance("my_w_focus_7", &["wait", "wait", "attack", "attack"]),
        instance("ENEMY_PREHIT_7", &["JUMPBACK", "WAIT"]),
        instance("MY_W_FOCUS_9", &["WAIT"]),
        instance("MY_W_FOCUS_50", &["ATTACK"]),
    ];
    let folder = projects(&old.concat(), &new.concat());
    expect![[r#"
        Tactic 7
          Snapper, enemy about to hit: chance to pick jump back 100% → 50%, wait 200 ms 0 → 50%

        Tactic 8
          Snapper no longer loads

        Tactic 9
          Snapper now loads, with moves for 1 situation
    "#]]
    .assert_eq(&diff(&folder, "text").exits(1).stdout);
    let wait = &diff(&folder, "json").json()["changes"][0]["values"][1];
    assert_eq!(
        *wait,
        json!({"subject": "FA_ENEMY_PREHIT_7", "field": "MOVE_WAIT", "old": 0.0, "new": 0.5})
    );
}

#[test]
fn unknown_moves_are_not_passed_off_as_known() {
    let unknown =
        "instance FA_MY_W_FOCUS_7 (C_FightAI) { if Hlp_Random (2) { move[0] = MOVE_WAIT; }; };";
    assert_has(
        &diff(&projects(unknown, unknown), "text").exits(0).stderr,
        &["FA_MY_W_FOCUS_7 are unknown in both"],
    );
    let known = instance("MY_W_FOCUS_7", &["WAIT"]);
    assert_has(
        &diff(&projects(&known, unknown), "text").exits(1).stdout,
        &["always wait 200 ms → moves unknown"],
    );
}

#[test]
fn an_npc_that_gets_another_tactic() {
    let folder = projects("", "");
    for (side, npc, number) in [("backup", "Wolf", 7), ("new", "WOLF", 8)] {
        folder.write(&format!("{side}/Gothic.src"), "Npc.d\n");
        let script = format!(
            "const int FAI_WOLF = {number};\ninstance {npc} (C_Npc) {{ fight_tactic = FAI_WOLF; }};"
        );
        folder.write(&format!("{side}/Npc.d"), script);
    }
    assert_eq!(
        diff(&folder, "text").exits(1).stdout,
        "NPCs\n  WOLF uses tactic 7 → 8 (from FAI_WOLF)\n"
    );
}

/// Values by section and key. No value removes the key, and no key the section.
type Edits = Vec<(&'static str, Option<&'static str>, Option<&'static str>)>;

fn edits(most: usize) -> impl Strategy<Value = Edits> {
    let pick = |words: &'static str| prop::sample::select(words.split(' ').collect::<Vec<_>>());
    let edit = |sections, keys, values| {
        (
            pick(sections),
            prop::option::weighted(0.95, pick(keys)),
            prop::option::weighted(0.85, pick(values)),
        )
    };
    let attacks = "attack00 attack01 attack02 attack03 attack04 attack05 attack07";
    let any = prop_oneof![
        3 => edit(attacks, "type damage max_range animation", "0 1 2 2 07 yes -3 4x "),
        2 => edit(attacks, "num_attacks attack00 attack01 attack02", "0 1 2 3 4 5 7 -1"),
        1 => edit("defend00 defend01 defend02", "max_range arc", "0 5 9 "),
        1 => edit("taunt00 taunt01 taunt07 taunt12", "rtx_label type animation", "0 2 #bon abcd ABCDE &004"),
        1 => edit("misc", "max_taunts node_timer", "1 8 13 600"),
    ];
    vec(any, 0..most)
}

/// [`SMALL`] after the edits. `styles` picks the lines to spell otherwise, and the order of the sections.
fn written(edits: &Edits, styles: &BTreeMap<usize, u8>) -> String {
    let mut sections = BTreeMap::<_, BTreeMap<_, _>>::new();
    let small = SMALL.to_lowercase();
    for (name, body) in small
        .split('[')
        .filter_map(|section| section.split_once("]\n"))
    {
        sections.insert(
            name,
            body.lines()
                .filter_map(|line| line.split_once('='))
                .collect(),
        );
    }
    for &(section, key, value) in edits {
        match (key, value) {
            (Some(key), Some(value)) => _ = sections.entry(section).or_default().insert(key, value),
            (Some(key), None) => _ = sections.entry(section).or_default().remove(key),
            (None, _) => _ = sections.remove(section),
        }
    }
    let mut sections = Vec::from_iter(sections);
    let turn = styles.len().min(sections.len());
    sections.rotate_left(turn);
    let lines = sections.into_iter().flat_map(|(name, keys)| {
        std::iter::once(format!("[{name}]")).chain(
            keys.into_iter()
                .map(|(key, value)| format!("{key}={value}")),
        )
    });
    let styled = lines
        .enumerate()
        .map(|(number, line)| match styles.get(&number) {
            Some(0) => line.to_uppercase(),
            Some(1) => line.replace('[', "[ ").replace('=', "\t= "),
            Some(3) => format!("{line} ; why"),
            Some(4) if !line.starts_with('[') => format!("{line}\r\n{line}9"),
            Some(_) => format!("{}\r\n; again\r\n{line}", line.to_uppercase()).replacen(
                "]\r\n; again\r\n[",
                "]\r\n;",
                1,
            ),
            None => line,
        });
    styled.collect::<Vec<_>>().join("\r\n")
}

/// What `show` gives, less what the game can't tell apart: a label's case, and an empty taunt from none.
fn loaded(folder: &Folder, path: &str) -> Value {
    let mut shown = folder.show(path);
    let taunts = shown["taunts"].as_array_mut().unwrap();
    taunts.retain(|taunt| {
        taunt["label"] != "" || taunt["type"] != 0 || !taunt["animation_group"].is_null()
    });
    taunts
        .iter_mut()
        .for_each(|taunt| taunt["label"] = taunt["label"].as_str().unwrap().to_lowercase().into());
    shown
}

#[test]
fn the_patch_laid_over_old_loads_as_new_does() {
    let styles = || btree_map(0..40usize, 0..5u8, 0..20);
    let (folder, patched) = (Folder::new(&[]), Cell::new(0));
    let cases = (edits(16), edits(8), styles(), styles());
    let outcome =
        TestRunner::new(seeded(100)).run(&cases, |(shared, own, old_styles, new_styles)| {
            let old = written(&shared, &old_styles);
            folder.write(OLD, &old);
            folder.write(NEW, written(&[shared, own].concat(), &new_styles));
            let (run, new) = (diff(&folder, "ini-changes"), loaded(&folder, NEW));
            prop_assert_ne!(run.status, 2, "{}", run.stderr);
            prop_assert_eq!(run.status == 0, loaded(&folder, OLD) == new);
            prop_assert_eq!(run.status == 0, run.stdout.is_empty());
            folder.write("applied.ini", manager::apply(&old, &[&run.stdout]));
            prop_assert_eq!(&loaded(&folder, "applied.ini"), &new, "{}", run.stdout);
            patched.set(patched.get() + run.status);
            Ok(())
        });
    outcome.unwrap();
    assert!(patched.get() > 50, "only {patched:?} cases needed a patch");
}

#[test]
fn any_format_goes_to_a_file_with_status_0() {
    let folder = edited(&[("Damage=6", "Damage=11")]);
    folder.write(PATCH, "COMBAT.INI\n");
    for (format, path) in [
        ("text", "out"),
        ("markdown", "out"),
        ("json", "a.json"),
        ("ini-changes", PATCH),
    ] {
        let run = folder
            .run(&["diff", "backup", "new", "--format", format, "-o", path])
            .exits(0);
        assert_eq!(run.stdout, "");
        let written = String::from_utf8(folder.bytes(path)).unwrap();
        assert_eq!(written, diff(&folder, format).stdout);
    }
}

#[test]
fn the_output_never_takes_the_place_of_a_mod() {
    let folder = edited(&[("Damage=6", "Damage=11")]);
    let others = "ITEM.INI\n  [sword]\n  price = 1\n";
    for (format, path, text, reason) in [
        ("ini-changes", NEW, SMALL, "were read"),
        ("text", "other.ini", SMALL, "another kind"),
        ("text", PATCH, "COMBAT.INI\n", "another kind"),
        (
            "text",
            "Mods/Ours/RTX Changes.txt",
            "1\tabcd\tHi",
            "another kind",
        ),
        ("ini-changes", PATCH, others, "also changes ITEM.INI"),
    ] {
        folder.write(path, text);
        let run = folder
            .run(&["diff", "backup", "new", "--format", format, "-o", path])
            .exits(2);
        assert_has(&run.stderr, &[reason]);
        assert_eq!(folder.read(path), text);
    }
}

#[test]
fn release_notes_link_to_no_issue_and_no_user() {
    let taunt = |label| format!("[misc]\nmax_taunts=1\n[taunt00]\ntype=0\nrtx_label={label}\n");
    let folder = Folder::new(&[
        ("a/COMBAT.INI", &taunt("#12")),
        ("b/COMBAT.INI", &taunt("@bob")),
    ]);
    let notes = folder
        .run(&["diff", "a", "b", "--format", "markdown"])
        .stdout;
    assert_has(&notes, &["#&#8203;12", "@&#8203;bob"]);
}
