//! A balancer's questions get their whole answer, also for a mod without its game.

use serde_json::{Value, json};

use crate::support::*;

const MONSTERS: &str = "Story/NPC/Monsters.d";

fn show(folder: &Folder, arguments: &[&str]) -> String {
    folder.run(&[&["show"], arguments].concat()).exits(0).stdout
}

fn show_json(folder: &Folder, arguments: &[&str]) -> Value {
    serde_json::from_str(&show(folder, &[arguments, &["--format=json"]].concat())).unwrap()
}

#[test]
fn threats_that_come_later_are_listed_by_their_functions() {
    let folder = Folder::fixture("gothic2");
    let ambush = "func void Ambush () { Wld_InsertNpc (Bdt_901_Duelist, \"A\"); \
        Wld_InsertNpc (Bdt_901_Duelist, \"B\"); Wld_InsertNpc (Tusker, \"C\"); };\nfunc void B_Enter";
    folder.replace("Story/World.d", "func void B_Enter", ambush);
    let asked = ["--threats=3", "--hero", "veteran"];
    let answer = show_json(&folder, &asked);
    let keys = ["name", "placed", "placed_by", "needs_critical"];
    let entries = |list: &str| {
        let all = items(&answer[list]).iter();
        Value::from_iter(all.map(|entry| Vec::from(keys.map(|key| entry[key].clone()))))
    };
    assert_eq!(
        entries("later"),
        json!([["Bdt_901_Duelist", 3, {"Ambush": 2, "B_Enter_Chapter_2": 1}, true]])
    );
    assert_eq!(
        entries("threats")[1],
        json!(["Tusker", 1, {"Startup_Moor": 1}, false])
    );
    assert_has(
        &show(&folder, &asked),
        &[
            "Ambush\n  Räuberhauptmann (Bdt_901_Duelist)  2       3, if critical",
            "B_Enter_Chapter_2\n  Räuberhauptmann (Bdt_901_Duelist)  1 ",
        ],
    );
}

#[test]
fn the_best_weapons_have_different_names_and_stand_beside_his_own() {
    let folder = Folder::fixture("gothic2");
    let mut swords = String::new();
    let names = ["Claw", "Claw", "Claw", "Axe", "Mace", "Spear"];
    for (number, name) in names.into_iter().enumerate() {
        let damage = 500 - 70 * number;
        swords += &format!(
            "instance Arm_{number} (C_Item) {{ name = \"{name}\"; mainflag = ITEM_KAT_NF; \
            damageTotal = {damage}; damagetype = DAM_EDGE; }};\n"
        );
    }
    folder.write("Items/More.d", swords);
    let asked = ["--weapons-against", "Tusker", "--hero", "veteran"];
    let text = show(&folder, &asked);
    let (best, _) = text.split_once("ranged:").unwrap();
    let listed = best
        .lines()
        .skip(1)
        .filter_map(|line| line.split(['(', ')']).nth(1));
    assert_eq!(
        Vec::from_iter(listed),
        ["Arm_0", "Arm_3", "Arm_4", "ItMw_Rapier"]
    );
    assert_has(best, &["16.74 hits (he carries it)"]);
    let weapons = show_json(&folder, &asked)["weapons"].take();
    let carried = items(&weapons).iter().filter(|it| it["carried"] == true);
    assert_eq!(
        Vec::from_iter(carried.map(|it| &it["name"])),
        ["ItMw_Rapier"]
    );

    let page = folder.run(&["report", "--hero", "veteran"]).stdout;
    assert_has(
        &page,
        &[
            "Claw</a> <small>Arm_0</small></li>",
            "Axe</a></li>",
            "Stoßdegen</a> <small class=\"own\">carried",
        ],
    );
}

#[test]
fn a_negative_protection_reads_as_immunity() {
    let folder = Folder::fixture("gothic2");
    folder.replace(MONSTERS, "PROT_POINT] = 50", "PROT_POINT] = -1");
    assert_has(&show(&folder, &["--npc", "Tusker"]), &["point immune"]);
    let shown = show_json(&folder, &["--npc", "Tusker"]);
    assert_eq!(shown["npcs"][0]["protection"]["point"], -1);
}

fn boss(body: &str) -> Folder {
    let script = format!("instance Boss (Npc_Default) {{ {body} }};");
    Folder::new(&[("Gothic.src", "Boss.d"), ("Boss.d", &script)])
}

#[test]
fn without_the_game_a_boss_shows_what_its_body_sets() {
    let folder = boss(
        "name = \"Warlord\"; level = 50; attribute[ATR_HITPOINTS_MAX] = 900; \
        B_SetNpcVisual (self); attribute[ATR_STRENGTH] = 70; B_GiveNpcTalents (self);",
    );
    let npc = show_json(&folder, &["--npc", "Boss"])["npcs"][0].take();
    assert_eq!(json!([npc["level"], npc["hitpoints"]]), json!([null, null]));
    assert_eq!(
        npc["as_written"],
        json!({"display_name": "Warlord", "hitpoints": 900, "level": 50, "strength": 70})
    );
    let line = "as written: name Warlord, level 50, hit points 900, strength 70";
    assert_has(&show(&folder, &["--npc", "Boss"]), &[line, "`game-dir`"]);
    assert_has(&Client::start(&folder).hover("Boss.d", "Bo$0ss"), &[line]);
    assert_has(
        &folder.run(&["report"]).stdout,
        &[
            "<summary>Warlord <small>Boss</small> <small>as written",
            "<td>900 <small>as written",
            "<code>game-dir</code>",
        ],
    );
}

#[test]
fn a_value_that_the_body_itself_leaves_open_is_not_shown_as_written() {
    for later in [
        "level = Hlp_Random (9);",
        "level = MY_LEVEL;",
        "level += 1;",
    ] {
        let folder = boss(&format!(
            "name = \"A\"; level = 50; B_One (self); {later} B_Two (self);"
        ));
        let shown = show_json(&folder, &["--npc", "Boss"]);
        let as_written = &shown["npcs"][0]["as_written"];
        assert_eq!(as_written["display_name"], "A");
        assert_eq!(as_written.get("level"), None, "{later}");
    }
}
