//! An NPC's fight: running its body, its damage, its animations, and its card in an editor.

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::generate::{FIGHT_D, tactic};
use crate::support::marks::check_in;
use crate::support::*;

const MONSTERS: &str = "Story/NPC/Monsters.d";
const HUMANS: &str = "Story/NPC/Humans.d";

const BASE: &str = r#"
const int FAI_WOLF = 27, GIL_WOLF = 20, GIL_SEPERATOR_ORC = 30, GIL_ORC = 31;
var int Kapitel; func void Keep_Unknown () { Kapitel = MEM_GetGothOpt (); };
instance self, other, hero (C_Npc);
instance Sword (C_Item) { mainflag = ITEM_KAT_NF; damageTotal = 50; damagetype = DAM_EDGE; range = 100; };
instance Club (C_Item) { mainflag = ITEM_KAT_NF; damageTotal = 10; damagetype = DAM_BLUNT; range = 70; };
instance Axe (C_Item) { mainflag = ITEM_KAT_NF; flags = ITEM_2HD_AXE; damageTotal = 90; damagetype = DAM_EDGE;
    cond_atr[2] = ATR_STRENGTH; cond_value[2] = 80; };
instance Mail (C_Item) { protection[PROT_EDGE] = 20; };
instance Ring (C_Item) { protection[PROT_EDGE] = 3; };
instance PC_Hero (C_Npc) { attribute[ATR_HITPOINTS_MAX] = 40; };
"#;

pub fn project(npcs: &str) -> Folder {
    Folder::new(&[
        ("Fight.src", "Fight.d\nFAI_*.d\n"),
        ("Fight.d", FIGHT_D),
        ("FAI_Wolf.d", &tactic(27, 1)),
        ("Gothic.src", "Base.d\nNpcs.d\n"),
        ("Base.d", BASE),
        ("Npcs.d", npcs),
    ])
}

pub fn shown(folder: &Folder, arguments: &[&str]) -> Value {
    folder
        .run(&[&["show", "--format", "json"], arguments].concat())
        .exits(0)
        .json()["npcs"]
        .take()
}

/// Each case is the body of an NPC, and what it then has at `pointer`.
#[track_caller]
pub fn check_bodies(others: &str, pointer: &str, arguments: &[&str], cases: &[(&str, Value)]) {
    let npcs = cases
        .iter()
        .enumerate()
        .map(|(number, (body, _))| format!("instance N{number} (C_Npc) {{ {body} }};\n"));
    let all = shown(
        &project(&(others.to_owned() + &npcs.collect::<String>())),
        arguments,
    );
    for (number, (body, expected)) in cases.iter().enumerate() {
        let npc = items(&all)
            .iter()
            .find(|npc| npc["name"] == format!("N{number}"))
            .expect(body);
        assert_eq!(
            npc.pointer(pointer).unwrap_or(&Value::Null),
            expected,
            "{body}"
        );
    }
}

#[test]
fn bodies_run_with_the_functions_that_they_call() {
    let functions = r#"
        const int STEPS[3] = {4, 5, 6};
        func void Raise (var C_Npc npc, var int Kapitel) { Kapitel += 1; npc.level = npc.level + Kapitel; };
        func int Twice (var int n) { if (n > 9) { return 0; } else if (n < 0) { return -1; }; return n * 2; };
        func void Global () { self.level = 8; };
    "#;
    check_bodies(
        functions,
        "/level",
        &[],
        &[
            ("", json!(0)),
            ("level = 1; LEVEL = 2 + 3 * 4;", json!(14)),
            ("self.level = 3; slf.level += 1; level *= 2;", json!(8)),
            ("level = 2147483647 + 1;", json!(i32::MIN)),
            ("Raise (self, 2); Raise (self, 0);", json!(4)),
            ("level = 1; Raise (other, 2); hero.level = 9;", json!(1)),
            ("level = Twice (4) + Twice (10) + Twice (-3);", json!(7)),
            ("Global ();", json!(8)),
            (
                "const int OWN = 2; var int i; i = OWN - 1; level = STEPS[OWN] - i;",
                json!(5),
            ),
            (
                "var C_Npc me; me = Hlp_GetNpc (N9); if (Hlp_IsValidNpc (me)) { me.level = 6; };",
                json!(6),
            ),
            (
                "if (Hlp_GetInstanceID (self) == Hlp_GetInstanceID (PC_Hero)) { level = 1; } else { level = 2; };",
                json!(2),
            ),
            (
                "name = \"A\"; if (Hlp_StrCmp (name, \"A\") && !Hlp_StrCmp (name, \"B\")) { level = 3; };",
                json!(3),
            ),
            (
                "Npc_SetTalentSkill (self, 7, 2); Npc_SetTalentValue (self, 7, 30); level = Npc_GetTalentSkill (self, 7) + Npc_GetTalentValue (self, 7);",
                json!(32),
            ),
            (
                "if (Sword > 0) && (Sword != Club) { level = 1; };",
                json!(1),
            ),
            ("level = 1\n level += 1;", json!(2)),
        ],
    );
}

#[test]
fn what_cannot_be_decided_is_unknown_and_spoils_nothing_else() {
    let functions = "
        const int A = B; const int B = A;
        func void Early () { if (Kapitel) { return; }; self.level = 2; };
        func int Either () { if (Kapitel) { return 4; }; return 4; };
        func void Looping () { while (Kapitel) { self.level += 1; }; };
        func void Ikarus () { while (self.level < 3); self.level += 1; end; };
        func void Forever () { Forever (); };
        func void Fork (var int n) { if (n) { Fork (n - 1); Fork (n - 1); }; };
    ";
    check_bodies(
        functions,
        "/level",
        &[],
        &[
            ("level = Kapitel;", Value::Null),
            ("level = Hlp_Random (3);", Value::Null),
            ("level = 1 / 0;", Value::Null),
            ("level = A;", Value::Null),
            ("level = NOWHERE;", Value::Null),
            ("var int unset; level = unset;", Value::Null),
            (
                "level = 1; if (Hlp_Random (2)) { guild = 4; CreateInvItem (self, Ring); };",
                json!(1),
            ),
            (
                "if (Kapitel == 1) { level = 1; } else if (Kapitel == 2) { level = 1; } else { level = 1; };",
                json!(1),
            ),
            (
                "if (Kapitel == 1) { level = 1; } else if (Kapitel == 2) { level = 1; };",
                Value::Null,
            ),
            (
                "if (Kapitel && 0) { level = 1; }; if (Kapitel || 1) { level += 2; };",
                json!(2),
            ),
            ("level = 1; Early ();", Value::Null),
            ("level = 2; Early ();", json!(2)),
            ("level = Either ();", json!(4)),
            ("level = 1; Wld_PlayEffect (self);", json!(1)),
            ("level = 1; B_InAMissingScript (self);", Value::Null),
            ("level = 1; Looping ();", Value::Null),
            ("level = 1; Ikarus ();", json!(3)),
            ("Looping (); level = 5;", json!(5)),
            ("level = 1; for (i : all) { };", Value::Null),
            ("level = 1; Forever ();", Value::Null),
            ("level = 1; Fork (40);", Value::Null),
            (
                &format!("level = 1; {}", "EquipItem (self, Ring);".repeat(5000)),
                Value::Null,
            ),
            ("level = 1; var int huge[2000000000];", Value::Null),
        ],
    );
    check_bodies(
        "",
        "/strength",
        &[],
        &[(
            "attribute[ATR_STRENGTH] = 5; attribute[Kapitel] = 1;",
            Value::Null,
        )],
    );
}

#[test]
fn which_instances_are_npcs() {
    let folder = project(
        "META { Parser = Game; After = zUnion-Utils.d; };
        prototype Base (C_Npc) { level = 1; guild = 2; };
        prototype Middle (Base) { level += 1; };
        instance Variable (C_Npc);
        instance victim (C_Npc) {};
        instance Unclosed (Base) { level = 7;
        namespace Wild { instance One, Two (Middle) { level += 1; }; };
        prototype Circle (Circle) {}; instance Round (Circle) {};
        instance Orphan (In_A_Missing_Script) { fight_tactic = FAI_WOLF; };
        instance Talk (C_Info) {}; // instance Commented (C_Npc) {};",
    );
    let npcs = shown(&folder, &[]);
    let rows: Value = items(&npcs)
        .iter()
        .map(|npc| json!([npc["name"], npc["level"], npc["tactic"]]))
        .collect();
    assert_eq!(
        rows,
        json!([
            ["PC_Hero", 0, 0],
            ["Unclosed", null, null],
            ["One", 3, 0],
            ["Two", 3, 0],
            ["Orphan", null, 27]
        ])
    );
    assert_eq!(folder.rules(), ["syntax-error", "undeclared-name"]);
}

#[test]
fn a_meta_block_is_no_syntax_error_and_keeps_its_form() {
    let meta = "META\n{\n  After = zUnion-Utils.d\n};\n";
    let folder = project("");
    folder.write("FAI_Wolf.d", meta.to_owned() + &tactic(27, 1));
    assert_eq!(folder.findings(), json!([]));
    folder.run(&["fmt"]).exits(0);
    assert!(folder.read("FAI_Wolf.d").starts_with(meta));
}

#[test]
fn weapons_and_armour() {
    check_bodies(
        "",
        "/weapon/name",
        &[],
        &[
            (
                "EquipItem (self, Sword); EquipItem (self, Club);",
                json!("Sword"),
            ),
            (
                "guild = GIL_WOLF; EquipItem (self, Sword); EquipItem (self, Club);",
                json!("Club"),
            ),
            ("EquipItem (self, Axe);", json!("Axe")),
            ("EquipItem (other, Axe);", Value::Null),
            (
                "CreateInvItem (self, Club); CreateInvItems (self, Sword, 1); CreateInvItem (self, Axe);",
                json!("Sword"),
            ),
            (
                "attribute[ATR_STRENGTH] = 80; EquipItem (self, Club); CreateInvItem (self, Axe);",
                json!("Axe"),
            ),
            (
                "guild = GIL_WOLF; CreateInvItem (self, Sword);",
                Value::Null,
            ),
            (
                "guild = GIL_WOLF; EquipItem (self, Sword); Npc_SetToFistMode (self);",
                Value::Null,
            ),
            (
                "guild = GIL_ORC; CreateInvItem (self, Sword);",
                json!("Sword"),
            ),
            (
                "guild = GIL_WOLF; Npc_SetToFightMode (self, Club);",
                json!("Club"),
            ),
            (
                "EquipItem (self, Sword); if (Kapitel) { CreateInvItem (self, Club); };",
                json!("Sword"),
            ),
            (
                "EquipItem (self, Club); if (Kapitel) { CreateInvItem (self, Sword); };",
                Value::Null,
            ),
        ],
    );
    let wear = |armour| {
        format!(
            "protection[PROT_EDGE] = 1; Mdl_SetVisualBody (self, \"\", 0, 0, \"\", 0, 0, {armour});"
        )
    };
    check_bodies(
        "",
        "/protection/edge",
        &[],
        &[
            (&wear("-1"), json!(1)),
            (&wear("Mail"), json!(21)),
            (
                &(wear("Mail") + "EquipItem (self, Ring); CreateInvItem (self, Ring);"),
                json!(24),
            ),
            (&wear("Kapitel"), Value::Null),
            ("if (Kapitel) { EquipItem (self, Ring); };", Value::Null),
        ],
    );
}

#[test]
fn damage_by_game_and_engine() {
    let victim = "instance Target (C_Npc) { attribute[ATR_HITPOINTS_MAX] = 100; protection[PROT_EDGE] = 20; protection[PROT_BLUNT] = 10; protection[PROT_FIRE] = -1; };";
    let bodies = [
        "HitChance[1] = 30; Npc_SetTalentValue (self, 1, 5); EquipItem (self, Sword);",
        "",
        "guild = GIL_WOLF; damagetype = DAM_EDGE;",
        "guild = GIL_WOLF; EquipItem (self, Sword);",
        "guild = GIL_WOLF; Npc_SetToFightMode (self, Sword);",
        "guild = GIL_WOLF; damagetype = DAM_FIRE;",
        "guild = GIL_WOLF; damagetype = DAM_EDGE | DAM_FLY;",
    ]
    .map(|body| format!("attribute[ATR_STRENGTH] = 70; {body}"));
    let hit = |normal: i32, critical: i32, chance: f64| {
        let both = [
            (normal, ((1.0 - chance) * 100.0).round() / 100.0),
            (critical, chance),
        ];
        let outcomes = both.into_iter().filter(|&(_, chance)| chance > 0.0);
        let outcomes = Value::from_iter(
            outcomes.map(|(damage, chance)| json!({"damage": damage, "chance": chance})),
        );
        json!({"normal": normal, "critical": critical, "critical_chance": chance, "outcomes": outcomes})
    };
    let unknown = || Value::Null;
    let expected = [
        (
            "gothic2",
            "original",
            [
                hit(10, 100, 0.3),
                hit(6, 60, 0.0),
                hit(5, 50, 1.0),
                hit(10, 100, 1.0),
                hit(6, 60, 1.0),
                hit(0, 0, 1.0),
                unknown(),
            ],
        ),
        (
            "gothic2",
            "opengothic",
            [
                hit(9, 100, 0.3),
                hit(5, 60, 0.0),
                hit(5, 50, 1.0),
                hit(9, 100, 0.0),
                hit(9, 100, 0.0),
                hit(0, 0, 1.0),
                hit(10, 120, 1.0),
            ],
        ),
        (
            "gothic1",
            "original",
            [
                hit(100, 150, 0.05),
                hit(60, 60, 0.0),
                hit(50, 50, 0.0),
                hit(100, 150, 0.0),
                unknown(),
                unknown(),
                unknown(),
            ],
        ),
    ];
    for (game, engine, damages) in expected {
        let cases: Vec<_> = bodies.iter().map(String::as_str).zip(damages).collect();
        check_bodies(
            victim,
            "/damage",
            &["--against", "Target", "--game", game, "--engine", engine],
            &cases,
        );
    }
}

#[test]
fn the_least_damage() {
    let least = |others, arguments: &[&str], damage: i32| {
        check_bodies(
            others,
            "/damage/normal",
            &[&["--against", "PC_Hero"], arguments].concat(),
            &[("", json!(damage))],
        );
    };
    least("", &[], 5);
    least("const int NPC_MINIMAL_DAMAGE = 2;", &[], 2);
    least(
        "const int NPC_MINIMAL_DAMAGE = 2;",
        &["--engine", "opengothic"],
        5,
    );
    least("", &["--game", "gothic1"], 1);
    least("", &["--game", "gothic1", "--engine", "opengothic"], 0);
}

#[test]
fn hits_have_a_best_a_worst_and_a_mean() {
    let victim = "instance Target (C_Npc) { attribute[ATR_HITPOINTS_MAX] = 15; };";
    // 5 damage, or 50 half of the time: the mean is 1 + 1/2 + 1/4.
    let swordsman = "HitChance[1] = 50; EquipItem (self, Sword);";
    check_bodies(
        victim,
        "/hits",
        &["--against", "Target"],
        &[
            (swordsman, json!({"best": 1, "worst": 3, "mean": 1.75})),
            ("attribute[ATR_STRENGTH] = Kapitel;", Value::Null),
        ],
    );
    let victim = "instance Target (C_Npc) { attribute[ATR_HITPOINTS_MAX] = 100; protection[PROT_EDGE] = 50; protection[PROT_BLUNT] = 9999; };";
    check_bodies(
        victim,
        "/hits",
        &["--against", "Target", "--game", "gothic1"],
        &[
            (
                "Npc_SetTalentValue (self, 1, 25); EquipItem (self, Sword);",
                json!({"best": 2, "worst": null, "mean": 8.0}),
            ),
            ("", json!({"best": null, "worst": null, "mean": null})),
        ],
    );
    let giant = "instance Giant (C_Npc) { attribute[ATR_HITPOINTS_MAX] = 2000000000; };";
    check_bodies(
        giant,
        "/hits",
        &["--against", "Giant"],
        &[(
            swordsman,
            json!({"best": 40_000_000, "worst": 400_000_000, "mean": null}),
        )],
    );
}

#[test]
fn model_scripts_are_read_as_people_write_them() {
    let cases = [
        (
            "ani (\"s_FistAttack\" 1 \"\" 0 0 M. \"a.asc\" F 1 20)\n{ *eventTag (0 \"DEF_OPT_FRAME\" \"5  10\")",
            json!([null, [0.2]]),
        ),
        (
            "ANI(\"\ts_fistattack\" 1 \"\" 0 0 M. \"a.asc\" R 0 24 SPD:12.5;\r*EventTag (\"def_opt_frame\" \"5",
            json!([2.0, [0.4]]),
        ),
        (
            "ani (\"s_FistAttack\" 1 \"\" 0 0 M. \"a.asc\" F 1 -1)\n*eventTag (0 \"DEF_OPT_FRAME\" \"50\")",
            json!([null, [2.0]]),
        ),
        (
            "ani (\"s_FistAttack\" 1 \"\" 0 0 M. \"a.asc\" F 1 20 SPD:0)\n*eventTag (0 \"DEF_OPT_FRAME\" \"21\")",
            json!([0.8, []]),
        ),
        (
            "ani (\"s_FistAttack\" 1 \"\" 0 0 M. \"a.asc\" F 1 20) // \"DEF_OPT_FRAME\" \"5\"\naniBlend (\"b\" \"c\")\n*eventTag (0 \"DEF_OPT_FRAME\" \"5\")",
            json!([0.8, []]),
        ),
        (
            "aniAlias (\"s_FistAttack\" 1 \"\" 0 0 M. \"t_Bite\" F)\nani (\"T_BITE\" 1 \"\" 0 0 M. \"a.asc\" F 1 10)\n*eventTag (0 \"DEF_OPT_FRAME\" \"5\")",
            json!([0.4, [0.2]]),
        ),
        (
            "aniAlias (\"s_FistAttack\" 1 \"\" 0 0 M. \"s_FistAttack\" F)",
            json!([null, []]),
        ),
        (
            "ani (\"s_Attack\" 1 \"\" 0 0 M. \"a.asc\" F 1 5)",
            json!([0.2, []]),
        ),
        (
            "// ani (\"s_FistAttack\" 1 \"\" 0 0 M. \"a.asc\" F 1 5)",
            json!([null, null]),
        ),
    ];
    let folder = project("instance Wolf (C_Npc) { Mdl_SetVisual (self, \"wolf.MDS\"); };");
    assert_eq!(
        shown(&folder, &["--npc", "Wolf"])[0]["animations"],
        Value::Null
    );
    for (script, expected) in cases {
        folder.write("ANIMS/Beasts/Wolf.mds", script);
        let attack = &shown(&folder, &["--npc", "Wolf"])[0]["animations"]["MOVE_ATTACK"];
        assert_eq!(
            json!([attack["seconds"], attack["hits"]]),
            expected,
            "{script}"
        );
    }
}

#[test]
fn the_latest_overlay_wins() {
    let cases = [
        ("", json!(0.04)),
        ("Npc_SetTalentSkill (self, 1, 1);", json!(0.08)),
        (
            "Npc_SetTalentSkill (self, 1, 1); Npc_SetTalentSkill (self, 1, 0);",
            json!(0.04),
        ),
        (
            "Npc_SetTalentSkill (self, 1, 1); Mdl_ApplyOverlayMds (self, \"Tired.mds\");",
            json!(0.12),
        ),
        (
            "Mdl_ApplyOverlayMds (self, \"Tired.mds\"); Npc_SetTalentSkill (self, 1, 1);",
            json!(0.08),
        ),
        (
            "Mdl_ApplyOverlayMds (self, \"Tired.mds\"); Mdl_RemoveOverlayMds (self, \"TIRED.MDS\");",
            json!(0.04),
        ),
        // The overlay that decides its blows is missing, or may be on.
        ("Npc_SetTalentSkill (self, 1, 2);", Value::Null),
        (
            "if (Kapitel) { Npc_SetTalentSkill (self, 1, 1); };",
            Value::Null,
        ),
    ];
    let folder = Folder::new(&[
        ("Data/scripts/Content/Fight.src", ""),
        ("Data/scripts/Content/Gothic.src", "Npcs.d"),
    ]);
    for (file, frames) in [
        ("Humans", 1),
        ("Overlays/HUMANS_1HST1", 2),
        ("Overlays/Tired", 3),
    ] {
        folder.write(
            &format!("Data/anims/{file}.mds"),
            format!("ani (\"s_1hAttack\" 1 \"\" 0 0 M. \"a.asc\" F 1 {frames})"),
        );
    }
    for (body, expected) in cases {
        let npc = format!(
            "instance Man (C_Npc) {{ Mdl_SetVisual (self, \"Humans.mds\"); EquipItem (self, Sword); {body} }};"
        );
        folder.write("Data/scripts/Content/Npcs.d", BASE.to_owned() + &npc);
        assert_eq!(
            shown(&folder, &["--npc", "Man"])[0]["animations"]["MOVE_ATTACK"]["seconds"],
            expected,
            "{body}"
        );
    }
}

#[test]
fn show_prints_a_card_by_either_name() {
    let folder = Folder::fixture("gothic2");
    let card = folder
        .run(&["show", "--npc", "FECHTMEISTER", "--against", "hauerbär"])
        .exits(0)
        .stdout;
    expect![[r#"
        Fechtmeister (Sld_900_Duelist): level 35, 300 hit points, tactic 4 (FAI_DUELIST)
          hits for 145 (edge), 70% critical, reach 160 cm
          weapon: ItMw_Rapier, damage 55, range 100 cm
          protection: blunt 40, edge 45, point 20, fire 0, fly 0, magic 0
          wears ItAr_Doublet
          placed once, by Startup_Moor
          takes 6 to 58 hits, 8.19 on average, to bring down Tusker (7 damage, or 75 if critical)
          Tusker takes 4 hits to bring down Sld_900_Duelist (90 damage a hit)

        ENEMY_PREHIT: enemy about to hit
          block      █████   3/4  t_1hParade_0, 0.60 s long
          jump back  ██      1/4  t_JumpB, 0.56 s long

        ENEMY_STORMPREHIT: enemy makes a storm attack
          block   ███     1/2  t_1hParade_0, 0.60 s long
          strafe  ███     1/2  t_RunStrafeL, 0.72 s long

        MY_W_RUNTO: running at an enemy in weapon range
          turn  ██████  always  t_RunTurnL, 0.80 s long

        MY_W_FOCUS: enemy in weapon range and in focus
          triple attack  ██      1/4  s_1hAttack + t_1hAttackR + t_1hAttackL, first hit after 0.20 s
          side attack    ██      1/4  t_1hAttackL + t_1hAttackR, first hit after 0.24 s
          master attack  ██      1/4  t_1hAttackL + t_1hAttackR + s_1hAttack, first hit after 0.24 s
          front attack   ██      1/4  t_1hAttackL + s_1hAttack, first hit after 0.24 s

        MY_W_NOFOCUS: enemy in weapon range, not in focus
          turn  ██████  always  t_RunTurnL, 0.80 s long

        MY_G_RUNTO: running at an enemy in walking range
          attack  ███     1/2  t_1hAttackMove, hits after 0.56 s
          run     ███     1/2  s_RunL, 0.80 s long

        MY_G_FOCUS: enemy in walking range and in focus
          run     ████    2/3  s_RunL, 0.80 s long
          strafe  ██      1/3  t_RunStrafeL, 0.72 s long

        MY_G_FK_NOFOCUS: enemy in walking range or up to 30 m, not in focus
          turn  ██████  always  t_RunTurnL, 0.80 s long

        MY_FK_FOCUS: enemy up to 30 m and in focus
          run  ██████  always  s_RunL, 0.80 s long

        These are its values at spawn.
    "#]]
    .assert_eq(&card);
    assert_eq!(
        folder
            .run(&["show", "--npc", "sld_900_duelist", "--against", "Tusker"])
            .stdout,
        card
    );
    expect![[r#"{"name":"Tusker","display_name":"Hauerbär","guild":22,"level":30,"hitpoints":400,"starting_hitpoints":400,"immortal":false,"strength":130,"dexterity":0,"mana":0,"tactic":33,"weapon":null,"melee_damage":130,"damage_type":"blunt","critical_percent":100,"reach":220,"walking_range":null,"ranged_weapon":null,"ranged_damage":null,"ranged_damage_type":null,"skills":{"one_handed":0,"two_handed":0,"bow":0,"crossbow":0},"protection":{"blunt":90,"edge":70,"point":50,"fire":0,"fly":0,"magic":0},"wears":[],"carries":[],"may_carry":[],"model":"Tusker.mds","spells":[],"only_casts":false,"placed":1,"placed_by":{"Startup_Moor":1},"animations":{"name":"s_FistAttack","seconds":1.8,"hits":[1.08]},"first_hit":1.08,"storm_attack":{"name":"t_FistAttackMove","seconds":0.6,"hits":[0.28]},"missing_overlays":[],"unknown_because":[],"damage":{"normal":13,"critical":130,"critical_chance":1.0,"outcomes":[{"damage":130,"chance":1.0}]},"hits":{"best":1,"worst":1,"mean":1.0},"with_ranged_weapon":null,"with_spells":{},"assumes":[],"path":"Story/NPC/Monsters.d","line":45}"#]].assert_eq(&{
        let mut npc = shown(&folder, &["--npc", "Tusker", "--against", "PC_Hero"])[0].take();
        npc["animations"] = npc["animations"]["MOVE_ATTACK"].take();
        npc.to_string()
    });
    assert_has(
        &folder.run(&["show", "--npc", "Tuskr"]).exits(2).stderr,
        &["Did you mean `Tusker`?"],
    );
    assert_has(
        &folder
            .run(&["show", "--against", "Fechtmeistr"])
            .exits(2)
            .stderr,
        &["Did you mean `Fechtmeister`?"],
    );
    assert_has(
        &folder.run(&["show", "--against", "Tusker"]).exits(0).stdout,
        &["Its hits on Tusker", "Mooskröte (Moss_Toad)"],
    );
    assert_has(
        &Folder::fixture("redguard/clean")
            .run(&["show", "--item", "Cyrus"])
            .exits(2)
            .stderr,
        &["Gothic"],
    );
}

#[test]
fn a_scripts_path_narrows_the_text_but_not_the_json() {
    let folder = Folder::fixture("gothic2");
    let text = |path| folder.run(&["show", path]).exits(0).stdout;
    let (tactic, npcs) = (text("FAI/FAI_Tusker.d"), text(MONSTERS));
    assert!(
        tactic.contains("Tactic 33") && tactic.matches("Tactic ").count() == 1,
        "{tactic}"
    );
    assert!(
        npcs.contains("Hauerbär (Tusker): level 30") && !npcs.contains("Duelist"),
        "{npcs}"
    );
    assert_has(
        &text("Story/NPC_Helpers.d"),
        &["declares no tactic that loads, and no NPC"],
    );
    assert_eq!(folder.show(MONSTERS), folder.show("."));
}

#[test]
fn a_card_on_an_npcs_name_wherever_it_stands() {
    let folder = Folder::fixture("gothic2");
    let startup =
        "func void Start () { Wld_InsertNpc (moor_stalker_young, \"Tusker\"); }; // Moss_Toad
        func void Other (var int Tusker) { Print (Tusker + self.Moss_Toad); };";
    folder.write("Story/NPC/Startup.d", startup);
    let mut client = Client::start(&folder);
    client.open(MONSTERS);
    client.open("Story/NPC/Startup.d");
    let card = client.hover(MONSTERS, "Moor_Stalker_Young");
    expect![[r#"
        ```text
        Junger Moorläufer (Moor_Stalker_Young): level 6, 120 hit points, tactic 12 (FAI_MOOR_STALKER)
          hits for 18 (edge), reach 160 cm
          protection: blunt 35, edge 35, point 10, fire 0, fly 0, magic 0
          placed 3 times, by Startup_Moor (2) and Start
          takes 3 hits to bring down PC_Hero (18 damage a hit)

        In weapon range
          strafe       ██      1/3  t_FistRunStrafeL, 0.64 s long
          attack       ██      1/3  s_FistAttack, hits after 0.40 s
          jump back    █       1/6  t_FistJumpB, 0.48 s long
          wait 200 ms  █       1/6

        When the enemy is about to hit
          jump back  ███     1/2  t_FistJumpB, 0.48 s long
          strafe     ███     1/2  t_FistRunStrafeL, 0.64 s long
        ```

        These are its values at spawn.

        PC_Hero is the hero as a new game starts. For a later one, describe him under \[heroes.NAME\] in combat-ls.toml, and set \`against\`.

        Go to definition leads to its tactic."#]].assert_eq(&card);
    assert_eq!(
        client.hover("Story/NPC/Startup.d", "moor_stalker_young$0,"),
        card
    );
    for place in [
        "\"Tus$0ker",
        "// Moss$0_Toad",
        "(Tus$0ker +",
        "self.Moss$0_Toad",
    ] {
        let hover = client.hover("Story/NPC/Startup.d", place);
        assert!(!hover.contains("hit points"), "{place}: {hover}");
    }
    assert_has(
        &client.hover(MONSTERS, "Mst_Default_Moor_Stalker"),
        &["level 12"],
    );
    let toad = client.hover(MONSTERS, "Moss_Toad");
    assert!(
        toad.contains("Moss_Toad") && !toad.contains("s_Fist"),
        "{toad}"
    );
}

#[test]
fn an_edit_anywhere_changes_the_card_at_once() {
    let folder = Folder::fixture("gothic2");
    let mut client = Client::start(&folder);
    client.open(HUMANS);
    let original = client.hover(HUMANS, "Sld_900_Duelist");
    let edits = [
        (HUMANS, "(self, 3)", "(self, 4)", "level 45"),
        (
            "Story/NPC_Helpers.d",
            "100 * rank",
            "111 * rank",
            "333 hit points",
        ),
        ("Items/Weapons.d", "= 55", "= 56", "damage 56"),
        (
            "Items/Weapons.d",
            "instance ItMw_Rapier",
            "const int NEW = 1; instance ItMw_Gone",
            "weapon unknown",
        ),
        (
            "Items/Armour.d",
            "instance ItAr_Robe",
            "instance ItMw_Rapier (C_Item) {}; instance ItAr_Robe",
            "damage 55",
        ),
        ("Story/NPC/Hero.d", "_MAX] = 40", "_MAX] = 4000", "hits, "),
        ("AI/AI_Intern/Species.d", "= 60", "= 61", "reach 161 cm"),
        ("AI/AI_Intern/AI_Constants.d", "= 4;", "= 33;", "tactic 33"),
        (
            "Anims/Overlays/Humans_1hST2.mds",
            "\"5 28 52\"",
            "\"10\"",
            "0.40 s",
        ),
    ];
    for (path, old, new, expected) in edits {
        if path != HUMANS {
            client.notify("textDocument/didOpen", json!({"textDocument": {"uri": client.uri(path), "languageId": "", "version": 1, "text": folder.read(path).replace(old, new)}}));
        } else {
            client.replace(path, old, new);
        }
        assert_has(&client.hover(HUMANS, "Sld_900_Duelist"), &[expected]);
        if path != HUMANS {
            client.notify(
                "textDocument/didClose",
                json!({"textDocument": {"uri": client.uri(path)}}),
            );
        } else {
            client.replace(path, new, old);
        }
        assert_eq!(client.hover(HUMANS, "Sld_900_Duelist"), original, "{path}");
    }
    folder.replace("Anims/Overlays/Humans_1hST2.mds", "\"5 28 52\"", "\"20\"");
    client.await_hover(HUMANS, "Sld_900_Duelist", "0.80 s");
}

#[test]
fn the_setting_names_the_opponent() {
    for (name, expected) in [
        ("hauerbär", "to bring down Tusker"),
        ("Tuskr", "no NPC has that name. Did you mean"),
    ] {
        let folder = Folder::fixture("gothic2");
        folder.write("combat-ls.toml", format!("against = '{name}'"));
        let mut client = Client::start(&folder);
        client.open(MONSTERS);
        assert_has(&client.hover(MONSTERS, "Moss_Toad"), &[expected]);
    }
}

#[test]
fn navigation_between_npcs_tactics_and_animations() {
    let folder = Folder::fixture("gothic2");
    let tactic = "FAI/FAI_Moor_Stalker.d";
    let mut client = Client::start(&folder);
    client.open(MONSTERS);
    client.open(tactic);
    let mut places = |method, path, at| {
        let locations = client.ask(method, path, at);
        client.places(&locations).join("\n")
    };
    let answers = [
        places("definition", MONSTERS, "Moor_Stalker_Young"),
        places("definition", MONSTERS, "(Mst_Default$0_Moor_Stalker)"),
        places("definition", tactic, "MOVE_JUMPBACK"),
        places("references", MONSTERS, "Mst_Default_Moor_Stalker"),
    ];
    expect![[r#"
        FAI/FAI_Moor_Stalker.d:4: FA_ENEMY_PREHIT_12
        ---
        Story/NPC/Monsters.d:3: Mst_Default_Moor_Stalker
        FAI/FAI_Moor_Stalker.d:4: FA_ENEMY_PREHIT_12
        ---
        _intern/Fight.d:6: MOVE_JUMPBACK
        Anims/Moor_Stalker.mds:15: t_FistJumpB
        ---
        Story/NPC/Monsters.d:3: Mst_Default_Moor_Stalker
        Story/NPC/Monsters.d:20: Mst_Default_Moor_Stalker
        Story/NPC/Monsters.d:27: Mst_Default_Moor_Stalker"#]]
    .assert_eq(&answers.join("\n---\n"));
    assert_has(
        &places("references", tactic, "PREHIT_$012"),
        &[
            ": Moor_Stalker_Young",
            ": Moor_Stalker_Grown",
            ": FAI_MOOR_STALKER",
        ],
    );
}

#[test]
fn hints_show_what_a_call_sets() {
    let folder = Folder::fixture("gothic2");
    let mut client = Client::start(&folder);
    client.open(HUMANS);
    let hints = client.ask_file("inlayHint", HUMANS);
    expect![[r#"
        level 35, 300 hit points, strength 90
        protection: blunt 40, edge 45, point 20
        weapon damage 55, range 100 cm
        one-handed 70%"#]]
    .assert_eq(&texts(&hints, "/label")[..4].join("\n"));
}

#[test]
fn a_tactic_that_is_declared_nowhere_or_set_twice() {
    let folder = project("");
    check_in(&folder, &[("Npcs.d", "
instance A (C_Npc) { fight_tactic = FAI_WOLV; };
                                    ^^^^^^^^ warning undeclared-tactic: Did you mean `FAI_WOLF`?
func void F () { while (1) { self.fight_tactic = fai_boss; }; };
                                                 ^^^^^^^^ undeclared-tactic: Declare it
instance B (C_Npc) { fight_tactic = 0; self.fight_tactic = FAI_WOLF; };
                                       ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ hint tactic-overwritten: `FAI_WOLF` replaces `0`
var int FAI_Saved;
func void G (var int FAI_Own) { self.fight_tactic = FAI_Own; self.fight_tactic = FAI_Saved; self.fight_tactic = Elsewhere; };
instance C (C_Npc) { fight_tactic = 0; if (Kapitel) { fight_tactic = FAI_WOLF; }; other.fight_tactic = 0; };
instance D (C_Npc) { fight_tactic = FAI_ALLOWED; }; // combat-ls: allow(undeclared-tactic)
")]);
    folder.write("Base.d", "");
    folder.write("Npcs.d", "instance A (C_Npc) { fight_tactic = FAI_WOLV; };");
    assert_eq!(folder.findings(), json!([]));
}

#[test]
fn a_tactic_without_a_constant_gets_one() {
    for (before, after) in [
        (
            "const int FAI_WOLF = 27; // a\r\nvar int x;",
            "const int FAI_WOLF = 27; // a\r\nconst int FAI_BOSS = 28;\r\nvar int x;",
        ),
        (
            "const int FAI_WOLF = 27; /* a\nb */",
            "const int FAI_WOLF = 27;\nconst int FAI_BOSS = 28; /* a\nb */",
        ),
    ] {
        let folder = project("");
        folder.write("Base.d", before);
        folder.write("FAI_Boss.d", tactic(28, 1));
        assert_eq!(folder.rules(), ["unused-tactic"]);
        folder.run(&["check", "--fix", "--unsafe-fixes"]).exits(0);
        assert_eq!(
            (folder.read("Base.d").as_str(), folder.findings()),
            (after, json!([]))
        );
    }
}

#[test]
fn situations_that_the_engine_never_asks_for_are_marked() {
    let folder = project("");
    let marked = |engine| {
        let text = folder.run(&["show", "--engine", engine]).exits(0).stdout;
        let lines = text.lines().filter(|line| line.ends_with("never used)"));
        lines
            .map(|line| line.split_whitespace().next().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_has(
        &marked("original").join(" "),
        &["MY_W_COMBO", "MY_W_STRAFE"],
    );
    assert_has(
        &marked("opengothic").join(" "),
        &["MY_W_COMBO", "MY_FK_FOCUS"],
    );
    assert!(
        !marked("opengothic").contains(&"MY_W_STRAFE".into())
            && !marked("original").contains(&"MY_FK_FOCUS".into())
    );
    assert_has(
        &folder.show(".")["never_asked"].to_string(),
        &["MY_W_COMBO"],
    );
    folder.write(
        "FAI_Wolf.d",
        "instance FA_MY_W_COMBO_27 (C_FightAI) { move[0] = MOVE_WAIT_LONGER; };",
    );
    folder.write("combat-ls.toml", "engine = 'opengothic'");
    let mut client = Client::start(&folder);
    client.open("FAI_Wolf.d");
    for place in ["FA_MY_W_COMBO", "MOVE_WAIT_LONGER"] {
        assert_has(
            &client.hover("FAI_Wolf.d", place),
            &["OpenGothic never asks for this situation", "wait 300 ms"],
        );
    }
}
