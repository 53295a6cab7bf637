//! Items, bows, spells, placements and heroes.

use expect_test::expect;
use serde_json::{Value, json};

use crate::gothic_diff::{diff, edited};
use crate::npcs::{check_bodies, project, shown};
use crate::support::*;

const HUMANS: &str = "Story/NPC/Humans.d";
const WEAPONS: &str = "Items/Weapons.d";
const SPELLS: &str = "AI/Spells.d";
const WORLD: &str = "Story/World.d";
const SETTINGS: &str = "combat-ls.toml";

fn show(folder: &Folder, arguments: &str) -> String {
    let arguments: Vec<_> = ["show"].into_iter().chain(arguments.split(' ')).collect();
    folder.run(&arguments).exits(0).stdout
}

fn show_json(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_str(&show(folder, &format!("{arguments} --format json"))).unwrap()
}

#[test]
fn a_hover_has_an_archers_moves_with_the_bow() {
    let folder = Folder::fixture("gothic2");
    let mut client = Client::start(&folder);
    let archer = client.hover(HUMANS, "Bdt_901$0_Duelist");
    assert_has(
        &archer,
        &["In weapon range", "With a bow in hand\n  attack"],
    );
    let swordsman = client.hover(HUMANS, "Sld_900$0_Duelist");
    assert!(!swordsman.contains("bow in hand"), "{swordsman}");
}

#[test]
fn a_monsters_card_says_why_its_weapon_is_ignored() {
    let folder = Folder::fixture("gothic2");
    for (calls, why) in [
        (
            "Npc_SetToFistMode (self); EquipItem (self, ItMw_Cudgel);",
            Some("Npc_SetToFistMode"),
        ),
        ("CreateInvItem (self, ItMw_Cudgel);", Some("only carries")),
        ("EquipItem (self, ItMw_Cudgel);", None),
    ] {
        let boar = format!("instance Boar (C_Npc) {{ guild = GIL_TUSKER; {calls} }};");
        folder.write("Story/NPC/Boar.d", boar);
        let card = show(&folder, "--npc Boar");
        match why {
            Some(why) => assert_has(&card, &["It doesn't use `ItMw_Cudgel`", why]),
            None => assert!(!card.contains("doesn't use"), "{card}"),
        }
    }
}

#[test]
fn an_item_and_a_spell_have_a_card_by_either_name() {
    let folder = Folder::fixture("gothic2");
    let asked = [
        "--item jagdbogen",
        "--item ItAr_Robe",
        "--item ItRi_Bark",
        "--item ItRu_Thorns",
        "--spell Dornenhagel",
    ];
    expect![[r#"
        Jagdbogen (ItRw_Hunting_Bow): bow
          damage 35, point
          needs dexterity 30
          used by Bdt_901_Duelist
        ---
        Kräuterkutte (ItAr_Robe): armour
          protection: blunt 10, edge 10, point 5, fire 0, fly 0, magic 0
          used by Vlk_902_Hedge_Mage
        ---
        Borkenring (ItRi_Bark): ring, amulet or belt
          gives the hero blunt protection 5
        ---
        Dornenrune (ItRu_Thorns): rune or scroll
          spell Spell_Thorns, damage 25
          may be carried by Vlk_902_Hedge_Mage

        A spell's damage is for its first level. Both are taken to stand, alive and in range, and damage over time isn't counted.
        ---
        Dornenhagel (Spell_Thorns): spell, damage 25 for each level that it is charged to
          kind of damage: magic
          may be cast by Vlk_902_Hedge_Mage

        A spell's damage is for its first level. Both are taken to stand, alive and in range, and damage over time isn't counted.
    "#]].assert_eq(
        &asked
            .map(|arguments| show(&folder, arguments))
            .join("---\n"),
    );
    for name in ["Spell_Thorns", "thorns", "SPL_THORNS"] {
        assert_eq!(
            show(&folder, &format!("--spell {name}")),
            show(&folder, asked[4])
        );
    }
    assert_has(
        &folder.run(&["show", "--item", "Jagtbogen"]).exits(2).stderr,
        &["Did you mean `Jagdbogen`?"],
    );
    folder
        .run(&["show", "--item", "ItAr_Robe", "--npc", "Tusker"])
        .exits(2);
    expect![[r#"{"name":"ItRw_Hunting_Bow","display_name":"Jagdbogen","kind":"ranged","damage":35,"damage_type":"point","range":null,"skill":"bow","spell":null,"circle":null,"needs":{"dexterity":30},"protection":{"blunt":0,"edge":0,"point":0,"fire":0,"fly":0,"magic":0},"price":0,"bonus":{},"used_by":["Bdt_901_Duelist"],"carried_by":[],"unknown_because":[],"path":"Items/Weapons.d","line":23}"#]].assert_eq(&show_json(&folder, "--item ItRw_Hunting_Bow")["items"][0].to_string());
}

#[test]
fn the_kinds_of_items_and_the_names_that_players_see() {
    let cases = [
        ("mainflag = 2;", json!(["melee", "Name"])),
        ("mainflag = 2; flags = 1 << 18;", json!(["shield", "Name"])),
        ("mainflag = 4; flags = 1 << 20;", json!(["ranged", "Name"])),
        ("mainflag = 16;", json!(["armour", "Name"])),
        ("mainflag = 512;", json!(["rune", "Text"])),
        ("mainflag = 1 << 31;", json!(["jewellery", "Text"])),
        ("mainflag = Kapitel;", json!([null, "Name"])),
    ];
    let declare = |(number, (body, _)): (usize, &(&str, Value))| {
        format!(
            "instance I{number} (C_Item) {{ name = \"Name\"; description = \"Text\"; {body} }};"
        )
    };
    let all: String = cases.iter().enumerate().map(declare).collect();
    let shown = project(&(all + "instance Bread (C_Item) { mainflag = 32; };")).show(".");
    let ours = items(&shown["items"]).iter().skip(3);
    let ours = Vec::from_iter(ours.map(|item| json!([item["kind"], item["display_name"]])));
    assert_eq!(ours, cases.map(|(_, expected)| expected));
}

const BOWS: &str = "
    instance Bow (C_Item) { mainflag = ITEM_KAT_FF; flags = ITEM_BOW; damageTotal = 30; damagetype = DAM_POINT; };
    instance Crossbow (C_Item) { mainflag = ITEM_KAT_FF; flags = ITEM_CROSSBOW; damageTotal = 60; damagetype = DAM_POINT;
        cond_atr[0] = ATR_STRENGTH; cond_value[0] = 50; };
    instance Soft (C_Npc) { attribute[ATR_HITPOINTS_MAX] = 100; protection[PROT_POINT] = 10; };
    instance Hard (C_Npc) { attribute[ATR_HITPOINTS_MAX] = 100; protection[PROT_POINT] = 150; };
    instance Troll (C_Npc) { attribute[ATR_HITPOINTS_MAX] = 100; protection[PROT_POINT] = -1; };";

#[test]
fn an_npc_takes_its_bow_as_it_takes_a_melee_weapon() {
    let both = "EquipItem (self, Bow); CreateInvItem (self, Crossbow);";
    check_bodies(
        BOWS,
        "/ranged_weapon/name",
        &[],
        &[
            ("EquipItem (self, Sword);", Value::Null),
            (
                "EquipItem (self, Bow); EquipItem (self, Sword);",
                json!("Bow"),
            ),
            (both, json!("Bow")),
            (
                &format!("attribute[ATR_STRENGTH] = 50; {both}"),
                json!("Crossbow"),
            ),
            ("guild = GIL_WOLF; CreateInvItem (self, Bow);", Value::Null),
        ],
    );
}

#[test]
fn what_an_arrow_does_in_each_game() {
    let archer = "instance Archer (C_Npc) { attribute[ATR_DEXTERITY] = 45; HitChance[3] = 70;
        Npc_SetTalentValue (self, 3, 20); EquipItem (self, Bow); };";
    let folder = project(&(BOWS.to_owned() + archer));
    for (game, victim, expected) in [
        ("gothic2", "Soft", json!([65, 65, 0.0])),
        ("gothic2", "Hard", json!([5, 5, 0.0])),
        ("gothic2", "Troll", json!([0, 0, 0.0])),
        ("gothic1", "Soft", json!([20, 50, 0.2])),
        ("gothic1", "Hard", json!([0, 0, 0.2])),
    ] {
        let npc = &shown(
            &folder,
            &["--npc", "Archer", "--against", victim, "--game", game],
        )[0];
        let damage = npc["with_ranged_weapon"]["damage"].as_object().unwrap();
        assert_eq!(
            Value::from_iter(damage.values().take(3).cloned()),
            expected,
            "{game}: {victim}"
        );
    }
    assert_has(
        &show(&folder, "--npc Archer --game gothic2"),
        &["70% land at 15 m"],
    );
    assert_has(
        &show(&folder, "--npc Archer --game gothic1"),
        &["20% critical, 45% land at 20 m"],
    );
}

const MAGIC: &str = r#"
    const string spellFxInstanceNames[4] = {"Fire", "Heal", "Ice", "Rain"};
    prototype C_Spell_Proto (C_Spell) { damage_per_level = 1; damagetype = DAM_MAGIC; };
    instance Spell_Fire (C_Spell_Proto) { damage_per_level = 25; };
    instance Spell_Heal (C_Spell_Proto) { };
    instance Spell_Ice (C_Spell_Proto) { damage_per_level = 50; };
    instance Spell_Rain (C_Spell_Proto) { damage_per_level = 3; };
    instance Ice_Rune (C_Item) { mainflag = ITEM_KAT_RUNE; spell = 2; };
    func void Ready (var C_Npc slf, var int spell) { AI_ReadySpell (slf, spell, 10); };
    func int Magic (var C_Npc slf, var C_Npc oth) {
        if (slf.aivar[1]) {
            if (slf.attribute[ATR_HITPOINTS] < 10) { Ready (slf, 1); } else if (slf.aivar[2] == 7) { Ready (slf, 3); }
            else { Ready (slf, 0); };
            return 1;
        };
        if (Npc_HasSpell (slf, 2) && oth.level > 3) { Ready (slf, 2); return 1; };
        if (Npc_HasItems (slf, Ring)) { Ready (slf, 3); };
        return 0;
    };
    func void Pick (var C_Npc slf, var C_Npc oth) {
        if (slf.guild != GIL_WOLF) { if (Magic (slf, oth)) { return; }; };
        AI_ReadyMeleeWeapon (slf);
    };
    func void ZS_Attack () { Pick (self, other); };
    func void Test_Model () { AI_ReadySpell (self, 3, 1); };
    instance Seeker (C_Npc) { aivar[1] = 1; attribute[ATR_HITPOINTS] = 400; fight_tactic = FAI_WOLF; };
"#;

#[test]
fn the_spells_that_an_npc_may_cast() {
    check_bodies(
        MAGIC,
        "/spells",
        &[],
        &[
            ("", json!([])),
            (
                "aivar[1] = 1; attribute[ATR_HITPOINTS] = 400;",
                json!(["Spell_Fire", "Spell_Heal", "Spell_Rain"]),
            ),
            ("aivar[1] = 1; guild = GIL_WOLF;", json!([])),
            ("CreateInvItem (self, Ice_Rune);", json!(["Spell_Ice"])),
            (
                "if (Kapitel) { CreateInvItem (self, Ice_Rune); };",
                json!(["Spell_Ice"]),
            ),
            ("CreateInvItem (self, Ring);", json!(["Spell_Rain"])),
            ("B_Missing (self);", Value::Null),
        ],
    );
    // Once some NPC spawns with it, an `aivar` is what each spawns with.
    let cases = [
        ("aivar[2] = 1;", json!([])),
        ("aivar[1] = 1;", json!(["Spell_Fire", "Spell_Heal"])),
    ];
    check_bodies(MAGIC, "/spells", &[], &cases);
}

#[test]
fn a_card_has_only_the_ways_and_situations_of_its_npc() {
    let folder = project(
        &(MAGIC.to_owned()
            + "instance Wolf (C_Npc) { guild = GIL_WOLF; fight_tactic = FAI_WOLF; };"),
    );
    let has = |npc: &str| {
        let card = show(&folder, &format!("--npc {npc}"));
        ["hits for", "MY_W_FOCUS", "_FAR", "_MAG", "may cast"].map(|words| card.contains(words))
    };
    assert_eq!(has("Wolf"), [true, true, false, false, false]);
    assert_eq!(has("Seeker"), [false, false, false, true, true]);
    assert_has(
        &show(&folder, "--npc Seeker"),
        &[
            "2 hits (25 damage a hit)",
            "Spell_Heal  no damage",
            "8 hits (5 damage a hit)",
            "first level",
        ],
    );
    assert_has(
        &show(&folder, "--npc Seeker --game gothic1"),
        &["14 hits (3 damage a hit)"],
    );
    let archer = show(&Folder::fixture("gothic2"), "--npc Bdt_901_Duelist");
    assert_has(
        &archer,
        &[
            "bow: ItRw_Hunting_Bow",
            "with the bow, takes 1 hit",
            "MY_FK_FOCUS_FAR",
        ],
    );
    assert_eq!(archer.matches("[heroes.NAME]").count(), 1);
}

#[test]
fn what_a_hero_equips_counts() {
    let folder = project(
        &(MAGIC.to_owned()
            + "var int is_on;
        func void On () { if (Npc_IsPlayer (self)) { is_on = 1; hero.protection[PROT_EDGE] += 2; }; };
        var int is_off; func void Set () { if (is_on) { Npc_ChangeAttribute (self, ATR_DEXTERITY, 4); }; if (is_off) { self.level = 9; }; };
        instance Plate (C_Item) { mainflag = ITEM_KAT_ARMOR; protection[PROT_EDGE] = 30; on_equip = On; };
        instance Belt (C_Item) { mainflag = ITEM_KAT_MAGIC; flags = ITEM_BELT; on_equip = Set;
            change_atr[1] = ATR_STRENGTH; change_value[1] = 10; };"),
    );
    folder.write(
        SETTINGS,
        "against = 'Late'\n[heroes.late]\nstrength = 70\nskill = 60\nequip = ['plate', 'Belt', 'Axe', 'Ice_Rune']\n\
        [heroes.'a mage']\nmana = 30\nhitpoints = 90",
    );
    let hero = &shown(&folder, &["--npc", "late"])[0];
    let pointers = [
        "/hitpoints",
        "/strength",
        "/dexterity",
        "/level",
        "/protection/edge",
        "/melee_damage",
        "/critical_percent",
        "/spells",
    ];
    assert_eq!(
        json!(pointers.map(|at| hero.pointer(at))),
        json!([40, 80, 4, 0, 32, 170, 60, ["Spell_Ice"]])
    );
    assert_eq!(
        shown(&folder, &["--npc", "late", "--game", "gothic1"])[0]["critical_percent"],
        60
    );
    let card = show(&folder, "--npc Seeker");
    assert!(
        card.contains("late takes") && !card.contains("[heroes") && !card.contains("too weak"),
        "{card}"
    );
    let against_mage = shown(&folder, &["--npc", "Seeker", "--against", "A Mage"]);
    assert_eq!(
        against_mage[0]["with_spells"]["Spell_Fire"]["hits"]["best"],
        4
    );
}

#[test]
fn an_item_that_a_hero_cannot_have_gets_a_message() {
    let folder = Folder::fixture("gothic2");
    folder.write(
        SETTINGS,
        "against = 'weak'\n[heroes.weak]\nequip = ['ItMw_Rapir', 'ItRw_Hunting_Bow', 'ItAr_Robe', 'ItAr_Doublet', 'Tusker']",
    );
    let messages = [
        "goes without `ItMw_Rapir`",
        "Did you mean `ItMw_Rapier`?",
        "goes without `Tusker`",
        "too weak for `ItRw_Hunting_Bow`: it needs dexterity 30 and he has 0",
        "doesn't use `ItAr_Robe`",
    ];
    for arguments in [
        "--npc Tusker",
        "--against weak",
        "--threats",
        "--against weak --format json",
    ] {
        assert_has(&show(&folder, arguments), &messages);
    }
    assert_has(&diff(&folder, "text").stdout, &messages);
}

#[test]
fn a_wrong_value_of_a_hero_gets_a_message_with_its_line() {
    let folder = Folder::fixture("gothic2");
    for (text, message) in [
        ("[heroes.a]\nstrenght = 1", "Did you mean `strength`?"),
        ("[heroes.a]\nskill = 101", "from 0 to 100"),
        ("[heroes.a]\nhitpoints = '400'", "without quotes"),
        ("[heroes.a]\nmana = 99999999999", "a whole number"),
        ("[heroes.a]\nequip = 'Sword'", "takes a list"),
        ("[heroes.a]\nagainst = 'a'", "belongs above"),
        ("[heroes]\nstrength = 1", "write [heroes.NAME]"),
        ("\nheroes = 1", "write [heroes.NAME]"),
    ] {
        folder.write(SETTINGS, text);
        assert_has(
            &folder.run(&["show"]).exits(2).stderr,
            &["combat-ls.toml:2: ", message],
        );
    }
}

#[test]
fn an_edit_to_a_weapon_a_spell_or_a_hero_changes_an_open_card() {
    let folder = Folder::fixture("gothic2");
    folder.write(
        SETTINGS,
        "against = 'veteran'\n".to_owned() + &folder.read(SETTINGS),
    );
    let mut client = Client::start(&folder);
    for path in [HUMANS, WEAPONS, SPELLS, WORLD, SETTINGS] {
        client.open(path);
    }
    for (npc, path, old, new, expected) in [
        (
            "Bdt_901_Duelist",
            WEAPONS,
            "= 35",
            "= 75",
            "100 damage a hit",
        ),
        (
            "Vlk_902_Hedge_Mage",
            SPELLS,
            "= 25",
            "= 50",
            "4 hits (50 damage a hit)",
        ),
        (
            "Vlk_902_Hedge_Mage",
            SETTINGS,
            "= 200",
            "= 400",
            "8 hits (50 damage a hit)",
        ),
        (
            "Sld_900_Duelist",
            SPELLS,
            "&& Npc_Get",
            "|| Npc_Get",
            "may cast",
        ),
        (
            "Sld_900_Duelist",
            WORLD,
            "(Tusker",
            "(Sld_900_Duelist",
            "placed 2 times",
        ),
    ] {
        assert!(!client.hover(HUMANS, npc).contains(expected), "{expected}");
        client.replace(path, old, new);
        assert_has(&client.hover(HUMANS, npc), &[expected]);
    }
}

#[test]
fn placements_are_counted_by_function_and_the_others_stand_aside() {
    let folder = edited(&[(
        WORLD,
        "Wld_InsertNpc (Tusker, \"CLEARING\");",
        "// Wld_InsertNpc (Tusker, \"A\");\nwld_insertnpc\t(MOSS_TOAD,\"B\");",
    )]);
    folder.write(
        "Story/NPC/More.d",
        "func void Rain () { while (1) { Wld_InsertNpc (Moss_Toad, \"C\"); }; };",
    );
    let placed = |name| {
        let npc = &shown(&folder, &["--npc", name])[0];
        json!([npc["placed"], npc["placed_by"]])
    };
    assert_eq!(
        placed("Moss_Toad"),
        json!([4, {"Startup_Moor": 3, "Rain": 1}])
    );
    assert_eq!(placed("Tusker"), json!([0, {}]));
    let table = show(&folder, "--against veteran");
    let (met, aside) = table.split_once("never placed").unwrap();
    assert!(
        met.contains("PC_Hero") && !met.contains("Tusker") && aside.contains("Tusker"),
        "{table}"
    );
    folder.replace("Gothic.src", "STORY\\WORLD.D", "Gone.d");
    assert_eq!(placed("Tusker"), json!([null, {}]));
}

fn rebalanced() -> Folder {
    let new_armour = "instance ItAr_Plate (C_Item) { name = \"Harnisch\"; mainflag = ITEM_KAT_ARMOR; protection[PROT_EDGE] = 90; };\ninstance ItAr_Robe";
    edited(&[
        (WEAPONS, "= 35;", "= 20;"),
        (WEAPONS, "= 30;", "= 40;"),
        ("Items/Armour.d", "= 45;", "= 65;"),
        ("Items/Armour.d", "instance ItAr_Robe", new_armour),
        ("Items/Magic.d", "+ 5", "+ 8"),
        (SPELLS, "= 25", "= 40"),
        (WORLD, "(Moor_Stalker_Young", "(Tusker"),
        (WORLD, "Wld_InsertNpc (Moss_Toad, \"POND_2\");", ""),
        ("Story/NPC/Monsters.d", "= 120;", "= 150;"),
    ])
}

#[test]
fn diff_has_one_line_for_an_item_a_spell_and_a_placement() {
    let (folder, old) = (rebalanced(), repository("fixtures/gothic2"));
    let run = |format| {
        let arguments = [
            "diff",
            old.to_str().unwrap(),
            ".",
            "--against",
            "veteran",
            "--format",
            format,
        ];
        folder.run(&arguments).exits(1)
    };
    expect![[r#"
        NPCs
          Mst_Default_Moor_Stalker, for Moor_Stalker_Young and Moor_Stalker_Grown: hit points 120 → 150, so veteran takes 3.78 → 3.98 hits to bring down Moor_Stalker_Grown

        Weapons
          Jagdbogen (ItRw_Hunting_Bow): damage 35 → 20, needs dexterity 30 → 40; used by Bdt_901_Duelist, so Bdt_901_Duelist takes 4 → 5 shots to bring down veteran

        Armour
          Fechtwams (ItAr_Doublet): edge protection 45 → 65; used by Sld_900_Duelist, Bdt_901_Duelist and veteran, so veteran takes 8.43 → 11.7 hits to bring down Sld_900_Duelist
          Harnisch (ItAr_Plate) is new: armour, protection: blunt 0, edge 90, point 0, fire 0, fly 0, magic 0

        Rings, amulets and belts
          Borkenring (ItRi_Bark): bonus to blunt protection 5 → 8 (from Equip_Bark_Ring); used by veteran

        Spells
          Dornenhagel (Spell_Thorns): damage 25 → 40 (from SPL_DAMAGE_THORNS); may be cast by Vlk_902_Hedge_Mage, so Vlk_902_Hedge_Mage takes 8 → 5 spells to bring down veteran

        Placements
          Hauerbär (Tusker) takes the place of Junger Moorläufer (Moor_Stalker_Young) 2 times, in Startup_Moor
          Mooskröte (Moss_Toad) is placed 2 → 1 times: 1 fewer by Startup_Moor
    "#]].assert_eq(&run("text").stdout);
    expect![[r#"
        ### Harder

        - Moorläufer: hit points 120 → 150
        - Hauerbär takes the place of Junger Moorläufer in 2 spots

        ### Weapons

        - Jagdbogen is worse: damage 35 → 20, needs dexterity 30 → 40; used by Räuberhauptmann, so Räuberhauptmann takes 4 → 5 shots to bring down the hero

        ### Armour

        - Fechtwams is better: edge protection 45 → 65; used by Fechtmeister and Räuberhauptmann, so the hero takes 8.43 → 11.7 hits to bring down Fechtmeister
        - Harnisch is new: armour, protection: blunt 0, edge 90, point 0, fire 0, fly 0, magic 0

        ### Rings, amulets and belts

        - Borkenring is better: bonus to blunt protection 5 → 8

        ### Spells

        - Dornenhagel is better: damage 25 → 40; may be cast by Kräuterhexer, so Kräuterhexer takes 8 → 5 spells to bring down the hero

        ### Summoned and other NPCs that are never placed

        - Junger Moorläufer: hit points 120 → 150

        ### Other changes

        - Mooskröte is placed 2 → 1 times
    "#]].assert_eq(&run("markdown").stdout);
    let changes = run("json").json()["changes"].take();
    let bow = items(&changes)
        .iter()
        .find(|it| it["subjects"] == json!(["ItRw_Hunting_Bow"]))
        .unwrap();
    let fields = [
        texts(&bow["values"], "/field"),
        texts(&bow["effects"], "/field"),
    ];
    assert_eq!(
        fields,
        [
            ["damage", "needs.dexterity"],
            ["ranged_weapon.damage", "ranged_hits"]
        ]
    );
    let back = folder.run(&["diff", ".", old.to_str().unwrap()]).stdout;
    assert_has(&back, &["ItAr_Plate is gone"]);
}

#[test]
fn release_notes_tell_only_of_those_that_players_meet_and_say_nothing_twice() {
    let folders = [35, 75].map(|damage| {
        let folder = edited(&[(WORLD, "Bdt_901_Duelist", "Tusker")]);
        folder.replace(
            WEAPONS,
            "instance ItRw_Hunting_Bow",
            "instance ItRw_Hunting_Bow, ItRw_Twin",
        );
        folder.replace(WEAPONS, "= 35", &format!("= {damage}"));
        folder
    });
    let old = folders[0].path("");
    let arguments = [
        "diff",
        old.to_str().unwrap(),
        ".",
        "--hero",
        "veteran",
        "--format",
        "markdown",
    ];
    assert_eq!(
        folders[1].run(&arguments).exits(1).stdout,
        "### Weapons\n\n- Jagdbogen is better: damage 35 → 75\n"
    );
}

#[test]
fn a_function_that_changes_more_than_its_placements_is_also_named() {
    let folder = edited(&[(
        WORLD,
        "Wld_InsertNpc (Bdt_901_Duelist, \"BRIDGE\");",
        "PlayVideo (\"A\");",
    )]);
    let found = diff(&folder, "json").exits(1).json();
    assert_eq!(
        found["changes"][0]["values"][0],
        json!({"subject": "Bdt_901_Duelist", "field": "placed", "old": 1, "new": 0})
    );
    assert_eq!(found["not_compared"], json!(["B_Enter_Chapter_2"]));
}

#[test]
fn the_balancers_questions() {
    let folder = Folder::fixture("gothic2");
    let asked = [
        "--weapons-against Tusker --hero veteran",
        "--armour-against GIL_MOOR_STALKER",
        "--threats=3 --hero veteran",
    ];
    expect![[r#"
        The best that veteran can use against Hauerbär (Tusker):
          melee:   Stoßdegen (ItMw_Rapier)       16.74 hits (he carries it)
                   Knüppel (ItMw_Cudgel)         80 hits
          ranged:  Jagdbogen (ItRw_Hunting_Bow)  16 hits
          rune:    Dornenrune (ItRu_Thorns)      16 hits

        Weapon                        Hits   Damage                Needs
        Dornenrune (ItRu_Thorns)      16     25
        Jagdbogen (ItRw_Hunting_Bow)  16     25                    dexterity 30
        Stoßdegen (ItMw_Rapier)       16.74  5, or 45 if critical
        Knüppel (ItMw_Cudgel)         80     5

        Hits are those that land, on average. A spell's damage is for its first level. Both are taken to stand, alive and in range, and damage over time isn't counted. Mana and the circle of magic are left aside.
        ---
        The landed hits that Held (PC_Hero) takes on average from the worst of Moor_Stalker_Young and Moor_Stalker_Grown until he is down, in each armour. The best comes last.

        Armour                    Hits  Damage  From                Needs
        Kräuterkutte (ItAr_Robe)  2     35      Moor_Stalker_Grown
        Fechtwams (ItAr_Doublet)  8     5       Moor_Stalker_Young

        PC_Hero is the hero as a new game starts. For a later one, describe him under [heroes.NAME] in combat-ls.toml, and set `against`.
        ---
        These are placed at the start, and can bring down veteran in 3 hits:

        NPC                             Placed  Fewest hits     Damage                  With
        Fechtmeister (Sld_900_Duelist)  1       2, if critical  10, or 100 if critical  melee
        Hauerbär (Tusker)               1       3               85                      melee

        These can do that, and are placed later, by the function above them:

        NPC                                  Placed  Fewest hits     Damage                With
        B_Enter_Chapter_2
          Räuberhauptmann (Bdt_901_Duelist)  1       3, if critical  7, or 70 if critical  melee

        The start is when a world is first entered, and its STARTUP_ function runs. Friends are listed too.
    "#]].assert_eq(
        &asked
            .map(|arguments| show(&folder, arguments))
            .join("---\n"),
    );
    assert_eq!(
        show(&folder, "--armour-against moor"),
        show(&folder, asked[1])
    );
    let weapons = show_json(&folder, "--weapons-against Tusker")["weapons"].take();
    let last = items(&weapons).last().unwrap();
    assert_eq!(
        json!([last["name"], last["usable"]]),
        json!(["ItRw_Hunting_Bow", false])
    );
    let threats = |folder: &Folder| texts(&show_json(folder, "--threats")["threats"], "/name");
    let bandit = "Bdt_901_Duelist".to_owned();
    folder.replace(
        WORLD,
        "Wld_InsertNpc (Moss",
        "if (Chapter > 1) { B_Enter_Chapter_2 (); }; Wld_InsertNpc (Moss",
    );
    assert!(!threats(&folder).contains(&bandit));
    folder.replace(
        WORLD,
        "Wld_InsertNpc (Tusker",
        "B_Enter_Chapter_2 (); Wld_InsertNpc (Tusker",
    );
    assert!(threats(&folder).contains(&bandit));
    folder.replace(
        "Story/NPC/Monsters.d",
        "STRENGTH] = 8",
        "STRENGTH] = Hlp_Random (8)",
    );
    assert_has(
        &show(&folder, "--threats"),
        &["unknown, and may be worse: Moss_Toad"],
    );
}
