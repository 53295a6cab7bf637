//! GOTHIC.DAT, which is turned back into a script.

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::archives::{changes, show_changed};
use crate::limits::capped;
use crate::support::archive::model;
use crate::support::compiler::compile_content;
use crate::support::install::*;
use crate::support::*;

/// All that a script can do to an NPC's numbers.
const TRICKS: &str = r#"
const int BONUS[3] = {1, -2, 2 * 3 + 1};
const string TITLES[2] = {"Sir", "Lady"};
const int DEFAULT_WEAPON = Sword;
const float WIDE = 1.5;
var int Chapter;
func void Remember () { Chapter = Sword; if (self == other) { Chapter = Remember; }; };
func int Pick (var int weapon, var int rank)
{
    var int chosen;
    chosen = weapon;
    if (rank < 1) { return -1; } else if (rank == 1) { chosen = DEFAULT_WEAPON; } else { if (rank > 5) { return 0; }; rank = 0; };
    return chosen;
};
func int Is (var C_Npc slf, var int who) { return Hlp_GetInstanceID (slf) == who; };
func void Bless () { self.protection[PROT_EDGE] += 3; };
instance Axe (C_Item) { mainFlag = ITEM_KAT_NF; damageTotal = 7; damageType = DAM_EDGE; on_equip = Bless; };
instance Sums (Beast)
{
    name = "two
lines";
    level = 100 - 7 - (8 - 3) * -BONUS[1] / 2 % 4 + (1 << 3 >> 1 | 16 & ~3) + !0;
    level *= 3; level -= 1; level /= 2; level += BONUS[2];
    Hlp_Random (3);
    Mdl_SetModelFatness (self, 2);
    if (level >= 10 && level <= 1000 || level != 5) { attribute[ATR_STRENGTH] = level; } else {};
    if (Chapter) { Hlp_Random (2); };
};
instance Twin1, Twin2 (Beast) { level = 3; };
instance Knight (C_Npc) { name = TITLES[1]; guild = GIL_HUMAN; B_Outfit (self, Pick (Axe, 2), Mail); };
instance Squire (C_Npc)
{
    guild = GIL_HUMAN;
    B_Outfit (self, Pick (Axe, 1), -1);
    if (Is (self, Squire) && Hlp_GetInstanceID (self) != Knight) { level = 7; };
};
"#;

/// With the sources in `Content`, and what they compile to beside them.
fn compiled(text: &str) -> Folder {
    let folder = Folder::new(&[("Content/Gothic.src", "All.d")]);
    folder.write("Content/All.d", encoding_rs::WINDOWS_1252.encode(text).0);
    folder.write(DAT, compile_content(text));
    folder
}

const DAT: &str = "_compiled/GOTHIC.DAT";

fn diff(folder: &Folder) -> Value {
    folder
        .run(&["diff", DAT, "Content", "--format", "json"])
        .json()
}

#[test]
fn it_gives_what_its_sources_give() {
    let chain: String = (0..100)
        .map(|rank| format!("if (level == {rank}) {{ flags = {rank}; }} else "))
        .collect();
    let any = Vec::from_iter((0..100).map(|rank| format!("level == {rank}"))).join(" || ");
    let long = format!(
        "instance Long (Beast) {{ level = 99; {chain} {{}}; if ({any}) {{ level = flags + 1; }}; }};"
    );
    let folder = compiled(&(content() + TRICKS + &long));
    let [from_sources, from_dat] = ["Content", DAT].map(|path| folder.show(path)["npcs"].take());
    let facts = |npcs: &Value| {
        let keys = [
            "name",
            "display_name",
            "level",
            "strength",
            "hitpoints",
            "protection",
            "weapon",
            "tactic",
            "model",
        ];
        Vec::from_iter(
            items(npcs)
                .iter()
                .map(|npc| json!(keys.map(|key| &npc[key])).to_string().to_uppercase()),
        )
    };
    assert_eq!(facts(&from_dat), facts(&from_sources));
    let find = |name: &str| {
        items(&from_dat)
            .iter()
            .find(|npc| npc["name"] == name)
            .unwrap()
    };
    let values = [
        &find("LONG")["level"],
        &find("SQUIRE")["level"],
        &find("KNIGHT")["weapon"]["damage"],
    ];
    assert_eq!(json!(values), json!([100, 7, 7]));
    assert!(find("SUMS")["strength"].is_number());
}

#[test]
fn diff_shows_only_what_is_not_compiled_yet() {
    let text = content() + TRICKS;
    let folder = compiled(&text);
    let same = diff(&folder);
    assert_eq!(
        json!([same["changes"], same["not_compared"]]),
        json!([[], []])
    );

    let edits = [
        ("WIDE = 1.5", "WIDE = 1.25", "WIDE"),
        ("\"Sir\"", "\"Lord\"", "TITLES"),
        ("{1, -2,", "{2, -2,", "BONUS"),
        ("Chapter = Sword", "Chapter = Mail", "Remember"),
        ("rank > 5", "rank > 6", "Pick"),
        (
            "if (rank > 5) { return 0; }; rank = 0;",
            "if (rank > 5) { return 0; rank = 0; };",
            "Pick",
        ),
        ("Fatness (self, 2)", "Fatness (self, 2.5)", "Sums"),
        ("var int Chapter;", "var int Chapter, Day;", "Day"),
        ("aivar[10]", "aivar[11]", "C_Npc"),
    ];
    for (old, new, name) in edits {
        folder.replace("Content/All.d", old, new);
        assert_eq!(diff(&folder)["not_compared"], json!([name]), "{new}");
        folder.replace("Content/All.d", new, old);
    }
    folder.replace("Content/All.d", "= 30; };", "= 31; };");
    assert_has(&diff(&folder)["changes"].to_string(), &["30 → 31"]);
}

#[test]
fn a_function_that_cannot_be_turned_back_makes_its_npc_unknown() {
    let text = content()
        + "func void Odd () { if (12345) { Hlp_Random (1); }; }; instance Boss (Beast) { Odd (); };";
    let mut bytes = compile_content(&text);
    let jump = [&12345i32.to_le_bytes()[..], &[76]].concat();
    let at = bytes.windows(5).position(|window| window == jump).unwrap() + 5;
    // Backwards, as a loop does.
    bytes[at..at + 4].fill(0);
    let folder = Folder::new(&[]);
    folder.write("GOTHIC.DAT", bytes);
    let npcs = folder.show("GOTHIC.DAT")["npcs"].take();
    assert_eq!(
        json!([npcs[0]["hitpoints"], npcs[3]["hitpoints"]]),
        json!([80, null])
    );
    assert_has(
        &npcs[3]["unknown_because"].to_string(),
        &["ODD", "turned back"],
    );
}

#[test]
fn a_cut_foreign_or_swollen_file_is_refused() {
    let whole = compile_content(&content());
    let (name, uses) = ("N".repeat(250), "level = N + N + N + N;".repeat(2000));
    let mut swollen = compile_content(&format!(
        "{BASE} const int N = 1; instance A (C_Npc) {{ {uses} }};"
    ));
    let at = swollen
        .windows(3)
        .position(|window| window == b"\0N\n")
        .unwrap()
        + 1;
    swollen.splice(at..=at, name.bytes());
    let cases = [
        (whole[..whole.len() - 1].to_vec(), "ends too early"),
        (b"some text\n".repeat(50), "another kind of file"),
        (
            compile_content("const int A = 1;"),
            "doesn't have the class C_Npc",
        ),
        (swollen, "damaged"),
    ];
    for (bytes, reason) in cases {
        let folder = Folder::new(&[("Content/Gothic.src", "Boss.d"), ("Content/Boss.d", BOSS)]);
        folder.write(DAT, bytes);
        let parts = ["GOTHIC.DAT is no compiled", reason];
        assert_has(
            &Run::of(capped(&folder).args(["show", DAT])).exits(2).stderr,
            &parts,
        );
        assert_has(
            &Run::of(capped(&folder).args(["show", "Content"]))
                .exits(0)
                .stderr,
            &parts,
        );
    }
}

#[test]
fn the_fixtures_compiled_files_are_current() {
    let files = [
        ("GOTHIC.DAT", compile_content(&(content() + TRICKS))),
        ("BOAR.MSB", model(20, "5 10")),
    ];
    for (name, bytes) in files {
        assert_fixture_is(&format!("compiled/{name}"), &bytes);
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn no_gothic_dat_makes_us_panic_or_take_much_memory(changes in changes(), is_in_code: bool) {
        let bytes = compile_content(&(content() + TRICKS));
        let skipped = if is_in_code { bytes.len() - 1000 } else { 0 };
        show_changed(CONTENT_DAT, bytes, skipped, changes);
    }
}
