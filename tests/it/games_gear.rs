//! The items, spells and placements of both whole games. They need `COMBAT_LS_GAMES`.

use serde_json::{Value, json};

use crate::games::{card, games, run};
use crate::support::*;

#[test]
#[ignore = "needs the games"]
fn items_spells_and_npcs_have_the_values_that_the_game_gives_them() {
    for (game, totals) in [("gothic1", [182, 31, 706]), ("gothic2", [239, 53, 1002])] {
        assert_gear_is_the_games(&run("show", game, &[]).exits(0).json(), game, totals);
    }
}

/// `totals` are those of its items, spells and NPCs.
pub fn assert_gear_is_the_games(shown: &Value, game: &str, totals: [usize; 3]) {
    let expected = std::fs::read(games().join(format!("{game}.gear.json"))).unwrap();
    let expected: Value = serde_json::from_slice(&expected).unwrap();
    assert_eq!(shown["own_damage_code"], json!([]));
    for (list, total) in ["items", "spells", "npcs"].into_iter().zip(totals) {
        let is_listed = |it: &&Value| it["kind"] != "rune" && it["kind"] != "jewellery";
        let ours = Vec::from_iter(items(&shown[list]).iter().filter(is_listed));
        assert_eq!(
            [ours.len(), expected[list].as_object().unwrap().len()],
            [total; 2]
        );
        for sheet in ours {
            let name = sheet["name"].as_str().unwrap().to_uppercase();
            for (key, value) in expected[list][&name].as_object().expect(&name) {
                let ours = match key.as_str() {
                    "ranged_weapon" => json!({"damage": sheet[key]["damage"]}),
                    "spells" => {
                        serde_json::from_str(&sheet[key].to_string().to_uppercase()).unwrap()
                    }
                    _ => sheet[key].clone(),
                };
                assert_eq!(ours, *value, "{game}: {key} of {name}");
            }
        }
    }
}

#[test]
#[ignore = "needs the games"]
fn arrows_casters_and_opengothics_hit_times() {
    for (victim, damage) in [("OrcWarrior_Roam", 5), ("Wolf", 155), ("Troll", 0)] {
        let shown = run(
            "show",
            "gothic2",
            &["--npc", "Bau_4300_Addon_Cavalorn", "--against", victim],
        )
        .json();
        assert_eq!(
            shown["npcs"][0]["with_ranged_weapon"]["damage"]["normal"],
            damage
        );
    }
    let seeker = card("gothic2", "DMT_DementorAmbient");
    assert!(
        seeker.contains("fights only with spells") && !seeker.contains("hits for"),
        "{seeker}"
    );
    let wolf = &run(
        "show",
        "gothic1",
        &["--npc", "Wolf", "--engine", "opengothic"],
    )
    .json()["npcs"][0];
    assert_eq!(
        json!([wolf["first_hit"], wolf["storm_attack"]["hits"]]),
        json!([0.32, [0.12]])
    );
}

#[test]
#[ignore = "needs the games"]
fn a_hero_of_the_third_chapter_and_a_weaker_crossbow() {
    let folder = Folder::copy_of(&games().join("gothic2"));
    folder.write(
        "combat-ls.toml",
        "against = 'chapter3'\n[heroes.chapter3]\nhitpoints = 400\nstrength = 95\nskill = 60\n\
        equip = ['ItMw_Schwert3', 'ITAR_SLD_M', 'ItRi_Prot_Edge_01']",
    );
    let orc = folder.run(&["show", "--npc", "OrcWarrior_Roam"]).stdout;
    assert_has(&orc, &["chapter3 (11 damage, or 117 if critical)"]);

    let is_tuning = |path: &String| path.to_lowercase().ends_with("tuning_ranged_weapons.d");
    let path = folder.files().into_iter().find(is_tuning).unwrap();
    let mut bytes = folder.bytes(&path);
    let text = folder
        .read(&path)
        .replace(|sign: char| !sign.is_ascii(), "?");
    let constant = text.find("Damage_SchwereArmbrust").unwrap();
    let value = constant + text[constant..].find("150").unwrap();
    bytes[value..value + 3].copy_from_slice(b"100");
    folder.write(&path, bytes);
    let old = games().join("gothic2");
    let text = folder
        .run(&["diff", old.to_str().unwrap(), "."])
        .exits(1)
        .stdout;
    assert_eq!(text.lines().count(), 2, "{text}");
    assert_has(
        &text,
        &["Schwere Armbrust (ItRw_Crossbow_H_01): damage 150 → 100"],
    );
}
