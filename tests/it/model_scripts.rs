//! Reading `.mds` files.

use serde_json::{Value, json};

use crate::limits::capped;
use crate::support::*;

const TUSKER: &str = "Anims/Tusker.mds";

/// Its length, and when it hits.
fn attack(folder: &Folder) -> Value {
    let run = folder.run(&["show", "--npc", "Tusker", "--format", "json"]);
    let attack = &run.exits(0).json()["npcs"][0]["animations"]["MOVE_ATTACK"];
    json!([attack["seconds"], attack["hits"]])
}

#[test]
fn spacing_and_comments_change_nothing() {
    let head = r#"ani ("s_FistAttack" 1 "" 0 0 M. "a.asc""#;
    let tag = r#"*eventTag (0 "DEF_OPT_FRAME" "5")"#;
    let other = r#"ani ("s_FistAttack" 1 "" 0 0 M. "a.asc" F 1 99)"#;
    let folder = Folder::fixture("gothic2");
    for script in [
        format!("{head} F 1 20 SPD: 50) {tag}"),
        format!("{head} F 1 20 spd : 50 CVS: 0.2)\n{tag}"),
        format!("{head}\r\n\tF 1 // from\r\n 20\r\n SPD:50)\r\n{tag}"),
        format!("{head} F 1 /* 30 */ 20 SPD:50)\n*eventTag (0\n\"DEF_OPT_FRAME\"\n\"5\")"),
        format!("{head} F 1 20 SPD:50)\n/*\n{other}\n{tag}\n*/\n{tag}"),
        format!("/**/{head} F 1 20 SPD:50)\n/{tag}\n{tag}"),
        format!("// /*\n{head} F 1 20 SPD:50)\n{tag} // */"),
    ] {
        folder.write(TUSKER, &script);
        assert_eq!(attack(&folder), json!([0.4, [0.1]]), "{script}");
    }
}

#[test]
fn only_spd_is_the_rate_and_an_attack_is_one_blow() {
    let folder = Folder::fixture("gothic2");
    let tag = |name: &str, frames: &str| format!("*eventTag (0 \"{name}\" \"{frames}\")");
    let (one, four) = (
        tag("DEF_OPT_FRAME", "5"),
        tag("DEF_OPT_FRAME", "5 30 60 90"),
    );
    let ends = tag("DEF_HIT_END", "25 55 85 100");
    for (rate, tags, expected) in [
        ("FPS:10", one.clone(), json!([4.0, [0.2]])),
        ("FPS:10 SPD:50", one + &ends, json!([2.0, [0.1]])),
        ("", four.clone() + &ends, json!([1.0, [0.2]])),
        ("", four, json!([null, [0.2]])),
    ] {
        let head = r#"ani ("s_FistAttack" 1 "" 0 0 M. "a.asc" F 1 100"#;
        folder.write(TUSKER, format!("{head} {rate}) {tags}"));
        assert_eq!(attack(&folder), expected, "{rate} {tags}");
    }

    std::fs::remove_file(folder.path(TUSKER)).unwrap();
    let mut compiled = crate::support::archive::model(20, "5");
    let rate = 25f32.to_le_bytes();
    let at = compiled.windows(4).position(|it| it == rate).unwrap();
    compiled[at..at + 8].copy_from_slice(&[10f32, 50.0].map(f32::to_le_bytes).concat());
    folder.write("Anims/TUSKER.MSB", compiled);
    assert_eq!(attack(&folder), json!([0.4, [0.1]]));
}

#[test]
fn a_model_is_read_only_when_it_is_needed() {
    let folder = Folder::fixture("gothic2");
    folder.write("Anims/Big0.mds", " ".repeat(4 << 20));
    let mut npcs = folder.bytes("Story/NPC/Monsters.d");
    for number in 1..600 {
        let copy = folder.path(&format!("Anims/Big{number}.mds"));
        std::fs::hard_link(folder.path("Anims/Big0.mds"), copy).unwrap();
        let npc = format!(
            "instance N{number} (C_Npc) {{ Mdl_SetVisual (self, \"Big{number}.mds\"); }};\n"
        );
        npcs.extend(npc.bytes());
    }
    folder.write("Story/NPC/Monsters.d", npcs);
    Run::of(capped(&folder).arg("check")).exits(0);
    assert_eq!(attack(&folder), json!([1.8, [1.08]]));
    // All NPCs together ask for more than the limit.
    let all = Run::of(capped(&folder).args(["show", "--format", "json"]));
    assert!(items(&all.exits(0).json()["npcs"]).len() > 600);
}
