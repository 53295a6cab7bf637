//! What follows an edit that isn't saved, and the copies that are made in a whole game.

use serde_json::json;

use crate::copies::{moves_of_npcs, take};
use crate::games::games;
use crate::support::*;

const HUMANS: &str = "Story/NPC/Humans.d";
const MONSTERS: &str = "Story/NPC/Monsters.d";
const WEAPONS: &str = "Items/Weapons.d";

#[test]
fn a_card_follows_each_kind_of_file_that_it_is_made_from() {
    let folder = Folder::fixture("gothic2");
    let settings = format!("against = 'veteran'\n{}", folder.read("combat-ls.toml"));
    folder.write("combat-ls.toml", settings);
    let mut client = Client::start(&folder);
    let (duelist, archer) = ((HUMANS, "Sld_900_Duelist"), (HUMANS, "Bdt_901_Duelist"));
    let (mage, stalker) = (
        (HUMANS, "Vlk_902_Hedge_Mage"),
        (MONSTERS, "Moor_Stalker_Young"),
    );
    let model = "Anims/Overlays/Humans_1hST2.mds";
    let helpers = "Story/NPC_Helpers.d";
    for ((script, npc), (path, old, new), expected) in [
        (stalker, (MONSTERS, "_MAX] = 120", "_MAX] = 777"), "777 hit"),
        (duelist, (helpers, "100 * rank", "1100 * rank"), "3300 hit"),
        (duelist, (WEAPONS, "= 55", "= 155"), "damage 155"),
        (duelist, (model, "\"5 28", "\"15 28"), "after 0.60 s"),
        (archer, (WEAPONS, "= 35", "= 135"), "damage 135"),
        (mage, ("AI/Spells.d", "= 25", "= 125"), "125 (magic)"),
        (mage, ("combat-ls.toml", "= 200", "= 1000"), "8 hits"),
    ] {
        client.open_as(path, &client.text(path));
        assert!(!client.hover(script, npc).contains(expected), "{expected}");
        client.replace(path, old, new);
        assert_has(&client.hover(script, npc), &[expected]);
    }
}

#[test]
fn a_fix_that_several_findings_share_is_listed_once() {
    let folder = Folder::fixture("redguard/clean");
    folder.replace("COMBAT.INI", "[attack07]", "");
    let mut client = Client::start(&folder);
    client.open("COMBAT.INI");
    let mut params = client.at("COMBAT.INI", "[attack06]");
    params["range"]["end"] = client.at("COMBAT.INI", "[attack09]")["position"].take();
    let titles = texts(&client.request("textDocument/codeAction", params), "/title");
    let is_the_fix = |title: &&String| title.starts_with("Put the header");
    assert_eq!(titles.iter().filter(is_the_fix).count(), 1, "{titles:?}");
}

#[test]
#[ignore = "needs the games"]
fn a_copy_in_gothic_2_changes_no_npcs_moves_and_no_finding() {
    let folder = Folder::copy_of(&games().join("gothic2"));
    let (moves, rules) = (moves_of_npcs(&folder), folder.rules());
    let wolf = "Scripts/Content/Story/NPC/Monster/MST_Wolf.d";
    let changed = take(&folder, wolf, "INSTANCE $0Wolf", "Give it its own copy");
    assert!(changed.contains(&wolf.to_owned()), "{changed:?}");
    assert!(moves_of_npcs(&folder) == moves);
    assert_eq!(folder.rules(), rules);
}

#[test]
#[ignore = "needs the games"]
fn a_mage_of_gothic_1_gets_no_copy_that_would_take_his_spells() {
    let folder = Folder::copy_of(&games().join("gothic1"));
    let path = "Scripts/content/Story/NPC/KDF_402_Corristo.d";
    let mut client = Client::start(&folder);
    let actions = client.ask("codeAction", path, "KDF_402_Corristo");
    assert_has(&actions.to_string(), &["No copy is made"]);
    assert_eq!(actions[0]["edit"], json!(null));
}
