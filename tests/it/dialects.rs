//! Ikarus, Ninja and Union: their scripts get no false alarm, and run as they do in the game.

use serde_json::{Value, json};

use crate::npcs::{check_bodies, project, shown};
use crate::script_rules::{check, game};
use crate::support::*;

#[test]
fn unions_syntax_and_names_get_no_finding() {
    check(
        r#"
META { Parser = Game; Using = Wild };
namespace Wild { const int N = 1; namespace Deep { const int N = :N + Wild:N; }; };
extern instance ItMw_Sword (C_Item) {};
test Steam { func void Cloud () { Steam_Save (); }; } else func void Cloud () {};
func event GameInit () {}; func event GameInit () {};
func void A (var C_Trigger trigger) {
    var int count = N + Deep_N;
                        ^^^^^^ undeclared-name
    while (Hlp_KeyPressed (KEY_F1, "any")) { break; }; EquipItem_old (self, 1);
    B_Plugin ();
    ^^^^^^^^ warning undeclared-name
};
func void B () { test Missing { Missing (1); } else { B (); }; };
func void GiveLoot (var C_Npc slf) { GiveLoot_old (slf); };
          ^^^^^^^^ warning duplicate-name: Union"#,
    );
}

#[test]
fn each_sign_of_union_counts() {
    for (path, text) in [
        ("System/Autorun/A.txt", ""),
        ("system/Mod.ini", "[zParse_Extender]"),
        ("Game.d", "func void F () { Hlp_DoEvent (\"A\"); };"),
    ] {
        let folder = game();
        folder.write("Mod.d", "func void A () { var int key = KEY_A; };");
        assert_eq!(folder.rules(), ["syntax-error", "undeclared-name"]);
        let old = std::fs::read_to_string(folder.path(path)).unwrap_or_default();
        folder.write(path, old + text);
        assert_eq!(folder.rules(), [""; 0], "{path}");
    }
}

#[test]
fn another_compilers_scripts_get_one_hint() {
    for sign in [
        "#if A\n#endif",
        "func int Max!(T) () {};",
        "extern func void Native ();",
    ] {
        let folder = game();
        folder.write("Mod.d", format!("const int A = B;\n{sign}\nvar ? x"));
        assert_eq!(folder.rules(), ["other-compiler"], "{sign}");
    }
}

#[test]
fn unions_declarations_run() {
    let others = "
namespace A { const int N = 1; func int Own () { return N; }; namespace B { const int N = :N + 10; }; };
namespace C { const int N = 2; };
const int KEPT = 3; extern const int KEPT = 4; extern const int ADDED = 5;
test Steam const int EITHER = 1; else const int EITHER = 2;
func int Grow () { return 1; }; func int Grow () { return Grow_old () + 10; }; func int Grow () { return Grow_old () * 2; };
instance Wolf (C_Npc) { level = 5; }; instance Wolf (C_Npc) { Wolf_old (); level += 1; };
const int EARLY = LATE, LATE = 44;";
    check_bodies(
        others,
        "/level",
        &[],
        &[
            ("level = A:Own () + C:N * 100;", json!(201)),
            ("level = A:B:N;", json!(11)),
            ("level = KEPT + ADDED;", json!(8)),
            ("level = EITHER;", Value::Null),
            (
                "test Steam { level = 1; } else { level = 2; };",
                Value::Null,
            ),
            ("level = Grow ();", json!(22)),
            ("Wolf ();", json!(6)),
            ("var int own = 7; level = own;", json!(7)),
            ("level = EARLY;", Value::Null),
        ],
    );
}

#[test]
fn both_kinds_of_loop_run() {
    let others = "
func void MEM_WriteStatArr (var int array, var int at, var int value) {};
func int MEM_ReadStatArr (var int array, var int at) { return 0; };
func void Unsure () { while (Kapitel); self.level += 1; end; };
func int Find () { var int i; repeat (i, 9); if (i * i > 20) { return i; }; end; return -1; };";
    let skipping =
        "level += 1; if (level < 3) { continue; }; if (level == 5) { break; }; level += 1;";
    check_bodies(
        others,
        "/level",
        &[],
        &[
            (&format!("while (1) {{ {skipping} }};"), json!(5)),
            (
                &format!("while (1); {skipping} end; level *= 2;"),
                json!(10),
            ),
            (
                "var int i, j; repeat (i, 3); repeat (j, i); level += 10; end; end; level += i;",
                json!(33),
            ),
            ("level = Find ();", json!(5)),
            (
                "while (level < 9) { level += 1; if (Kapitel) { break; }; };",
                Value::Null,
            ),
            ("Unsure ();", Value::Null),
            ("Unsure (); level = 2;", json!(2)),
            ("while (1); level = 1;", Value::Null),
            (
                "attribute[1] = 7; level = MEM_ReadStatArr (self.attribute, 1);",
                json!(7),
            ),
            ("level = 1; MEM_WriteStatArr (level, 0, 5);", json!(5)),
            ("level = MEM_ReadStatArr (level + 1, 1);", Value::Null),
            (
                "level = 1; MEM_WriteStatArr (level + 1, 0, 5);",
                Value::Null,
            ),
        ],
    );
}

#[test]
fn a_prototype_can_be_called_and_given_and_an_item_can_loop() {
    let folder = project(
        "prototype P (C_Npc) { level += 2; };
prototype Blade (C_Item) { mainflag = ITEM_KAT_NF; damageTotal = 7; };
instance W (P) { P (); EquipItem (self, Blade); };
func void Bless () { var int i; repeat (i, 3); self.attribute[ATR_STRENGTH] += 2; end; };
instance Charm (C_Item) { mainflag = ITEM_KAT_MAGIC; flags = ITEM_RING; on_equip = Bless; };",
    );
    let npc = &shown(&folder, &["--npc", "W"])[0];
    assert_eq!(
        json!([npc["level"], npc["weapon"]["damage"]]),
        json!([4, 7])
    );
    folder.write(
        "combat-ls.toml",
        "[heroes.own]\nstrength = 10\nequip = ['Charm']",
    );
    assert_eq!(shown(&folder, &["--npc", "own"])[0]["strength"], 16);
}

#[test]
fn a_ninja_patch_may_declare_again_and_derived_constants_keep_their_values() {
    let folder = Folder::new(&[
        ("Ninja/A/Content_G2.src", "LeGo\nA.d"),
        (
            "Ninja/A/A.d",
            "const int BASE = 1, DERIVED = BASE * 10; const int BASE = BASE + 1;
func void F () { var int i; var int i; NINJA_Log (Unknown); };
instance N (C_Npc) { level = DERIVED + BASE; };",
        ),
    ]);
    assert_eq!(folder.rules(), [""; 0]);
    assert_eq!(shown(&folder, &["Ninja/A", "--npc", "N"])[0]["level"], 12);
}
