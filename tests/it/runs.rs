//! What a run of the scripts follows, what it says where it can't, and that no run depends on another.

use serde_json::{Value, json};

use crate::npcs::{check_bodies, project, shown};
use crate::support::*;

fn card(folder: &Folder, name: &str) -> String {
    folder.run(&["show", "--npc", name]).exits(0).stdout
}

#[test]
fn a_value_does_not_depend_on_who_ran_first() {
    let mut chain = "const int C0 = 0;\n".to_owned();
    for link in 1..=200 {
        chain += &format!("const int C{link} = C{} + 1;\n", link - 1);
    }
    let others = chain
        + "const int A = B || 1; const int B = A;
        const int SPAWNED = 0; var int last;
        func void Count () { SPAWNED += 1; self.level = SPAWNED; };
        func int Earlier () { var int kept; var int old; old = kept; kept = 7; return old; };";
    let mut cases = vec![
        ("level = C100;", json!(100)),
        ("level = C200;", json!(200)),
        ("level = A;", Value::Null),
        ("level = B;", Value::Null),
        ("Count ();", Value::Null),
        ("level = SPAWNED;", Value::Null),
        ("last = 5; level = last;", json!(5)),
        ("level = last;", json!(0)),
        ("level = Earlier ();", Value::Null),
        ("Earlier (); level = Earlier ();", json!(7)),
    ];
    check_bodies(&others, "/level", &[], &cases);
    cases.reverse();
    check_bodies(&others, "/level", &[], &cases);
    let alone = project(&(others + "instance N (C_Npc) { level = C200; };"));
    assert_eq!(shown(&alone, &["--npc", "N"])[0]["level"], 200);
}

#[test]
fn assigned_constants_static_locals_and_a_global_that_holds_self() {
    let others = "
        const int BONUS = 1;
        var C_Npc kept;
        func void Raise () { BONUS = 5; };
        func int Deep (var int n) { if (n > 0) { Deep (n - 1); }; return n; };
        func void Once () { const int done = 0; if (!done) { self.level = 9; done = 1; }; };
        func void Train () { kept.level = 6; Npc_ChangeAttribute (kept, ATR_STRENGTH, 4); };";
    check_bodies(
        others,
        "/level",
        &[],
        &[
            ("Raise (); level = BONUS;", json!(5)),
            ("if (Kapitel) { Raise (); }; level = BONUS;", Value::Null),
            ("level = Deep (3);", json!(0)),
            ("Once ();", Value::Null),
            ("kept = Hlp_GetNpc (self); Train ();", json!(6)),
            ("other = Hlp_GetNpc (self); other.level = 3;", json!(3)),
            ("kept = Hlp_GetNpc (PC_Hero); Train ();", json!(0)),
            (
                "if (Kapitel) { kept = Hlp_GetNpc (self); }; Train ();",
                Value::Null,
            ),
        ],
    );
    let trained = "attribute[ATR_STRENGTH] = 3; kept = Hlp_GetNpc (self); Train ();";
    check_bodies(others, "/strength", &[], &[(trained, json!(7))]);
}

#[test]
fn writes_to_an_unknown_element_and_the_runs_of_items_count_as_steps() {
    let writes = |index: &str| {
        format!(
            "var int a[16000]; {}",
            format!("a[{index}] = 1;").repeat(200)
        )
    };
    let costly = format!("func void Work () {{ {} }};", "Kapitel + 1;".repeat(20_000));
    let items: String = (0..40)
        .map(|number| format!("instance I{number} (C_Item) {{ Work (); }};\n"))
        .collect();
    let carry = |count| {
        let calls = (0..count).map(|number| format!("CreateInvItem (self, I{number});"));
        calls.collect::<String>() + "EquipItem (self, Sword);"
    };
    check_bodies(
        &(costly + &items),
        "/weapon/name",
        &[],
        &[
            (&(writes("1") + &carry(0)), json!("Sword")),
            (&(writes("Kapitel") + &carry(0)), Value::Null),
            (&carry(1), json!("Sword")),
            (&carry(40), Value::Null),
            // Its items have all been run by now.
            (&carry(39), Value::Null),
        ],
    );
}

#[test]
fn npcs_with_costly_items_stop_at_a_cancel() {
    let mut script =
        "func void Fork (var int n) { if (n) { Fork (n - 1); Fork (n - 1); }; };".to_owned();
    let mut all = String::new();
    for number in 0..4_000 {
        let give = format!("CreateInvItem (self, I{number});");
        script += &format!(
            "instance I{number} (C_Item) {{ Fork (40); }}; instance N{number} (C_Npc) {{ {give} }};"
        );
        all += &give;
    }
    let folder = project(&format!("instance Trader (C_Npc) {{ {all} }}; {script}"));
    let mut client = Client::start(&folder);
    client.open("Npcs.d");
    assert_has(&client.hover("Npcs.d", "Trader"), &["goes past a limit"]);

    // Looking for a name that players see runs all NPCs, and so all items.
    folder.write("combat-ls.toml", "against = 'Nobody'");
    let mut client = Client::start(&folder);
    client.open("Npcs.d");
    let params = client.at("Npcs.d", "Trader");
    client.write(&frame(
        request(700, "textDocument/hover", params).to_string(),
    ));
    client.notify("$/cancelRequest", json!({"id": 700}));
    let answer = client.receive_until(|message| message["id"] == 700);
    assert_eq!(answer["error"]["code"], -32800);
}

#[test]
fn every_unknown_has_a_reason_with_a_name_and_a_place() {
    let others = "func void Looping () { while (Kapitel) { }; }; func void Broken () { level = ; };
        func void Forever () { Forever (); };
        const int ROUND = ROUND;\n";
    let cases = [
        (
            "B_SetVisuals_Dragon ();",
            "`B_SetVisuals_Dragon` isn't declared (Npcs.d, line 4)",
        ),
        ("Set_Visuals (self);", "`Set_Visuals` isn't declared"),
        ("level = NOWHERE + 1;", "`NOWHERE` isn't declared"),
        (
            "level = 2 * Hlp_Random (3);",
            "depends on `Hlp_Random` (Npcs.d, line 4)",
        ),
        ("if (Kapitel > 2) { level = 1; };", "depends on `Kapitel`"),
        (
            "if (Kapitel) { return; }; level = 1;",
            "depends on `Kapitel`",
        ),
        ("level = hero.level;", "depends on `hero`"),
        (
            "var int unset; level = unset;",
            "an earlier call left in `unset`",
        ),
        ("level = 1 / 0;", "`1 / 0` gives no whole number"),
        (
            "level = ROUND;",
            "`ROUND` is used before it is declared (Npcs.d, line 3)",
        ),
        (
            "Looping ();",
            "depends on `Kapitel` (Npcs.d, line 1), which comes from the player's options",
        ),
        (
            "Broken ();",
            "`Broken` has a mistake that stops the compiler (Npcs.d, line 1)",
        ),
        ("Forever ();", "running `N` goes past a limit"),
        ("EquipItem (self, ItMw_Gone);", "`ItMw_Gone` isn't declared"),
        (
            "if (Hlp_Random (2)) { EquipItem (self, Sword); };",
            "depends on `Hlp_Random`",
        ),
        ("", "`Gil_Values` isn't declared"),
    ];
    for (body, reason) in cases {
        let folder = project(&format!("{others}instance N (C_Npc) {{ {body} }};"));
        let reasons = texts(&shown(&folder, &["--npc", "N"])[0]["unknown_because"], "");
        assert_has(&reasons.join("\n"), &[reason]);
        assert_eq!(card(&folder, "N").matches(reason).count(), 1, "{body}");
    }
    let known = shown(&Folder::fixture("gothic2"), &["--npc", "Tusker"]);
    assert_eq!(known[0]["unknown_because"], json!([]));
}

#[test]
fn an_npc_whose_prototype_is_missing_has_what_it_sets_itself() {
    let folder = project(
        "instance Boss (Mst_Default_Wolf) { level = 9; protection[PROT_EDGE] = 80; };
        instance Named (Npc_Default) { name = \"Ann\"; };
        instance Cub (Beast) { attribute[ATR_STRENGTH] = 5; };
        instance Talk (C_Info) { level = 1; };
        instance Blade (Blade_Default) { mainflag = ITEM_KAT_NF; damageTotal = 3; };",
    );
    let all = folder.show(".");
    assert_eq!(
        texts(&all["npcs"], "/name"),
        ["PC_Hero", "Boss", "Named", "Cub"]
    );
    let boss = &all["npcs"][1];
    let values = [
        &boss["level"],
        &boss["protection"]["edge"],
        &boss["strength"],
    ];
    assert_eq!(json!(values), json!([9, 80, null]));
    assert_has(
        &boss["unknown_because"].to_string(),
        &["the prototype `Mst_Default_Wolf` isn't declared (Npcs.d, line 1)"],
    );
    assert_eq!(items(&all["items"]).last().unwrap()["damage"], 3);
}

#[test]
fn missing_scripts_and_animations_are_told_of_once() {
    let folder = project("instance A (C_Npc) {}; instance B (C_Npc) {};");
    folder.write("Gothic.src", "Base.d\nGone.d\nLost\\*.d\nNpcs.d\n");
    let text = folder.run(&["show", "Npcs.d"]).exits(0).stdout;
    for words in ["lacks 2 scripts", "no model scripts"] {
        assert_eq!(text.matches(words).count(), 1, "{text}");
    }
    assert_has(&folder.show(".")["notes"].to_string(), &["lacks 2 scripts"]);
    assert_has(&folder.run(&["report"]).stdout, &["lacks 2 scripts"]);
}

#[test]
fn a_model_script_that_cannot_be_read_is_named_as_the_reason() {
    let utf16 = b"\xff\xfea\0n\0i\0".to_vec();
    for (path, npc, bytes, reason) in [
        ("Anims/Tusker.mds", "Tusker", utf16.clone(), "UTF-16"),
        ("Anims/Tusker.mds", "Tusker", vec![b' '; 5 << 20], "4 MiB"),
        (
            "Anims/Overlays/Humans_1hST2.mds",
            "Sld_900_Duelist",
            utf16,
            "UTF-16",
        ),
        (
            "Anims/Other.mds",
            "Moss_Toad",
            Vec::new(),
            "Moss_Toad.mds wasn't found",
        ),
    ] {
        let folder = Folder::fixture("gothic2");
        folder.write(path, bytes);
        assert_has(&card(&folder, npc), &["Unknown animations: ", reason]);
        let reasons = shown(&folder, &["--npc", npc])[0]["unknown_because"].to_string();
        assert_has(&reasons, &[reason]);
    }
}

#[test]
fn a_partial_mod_has_all_built_in_that_a_fight_uses() {
    let folder = Folder::new(&[
        ("Gothic.src", "Npcs.d"),
        (
            "Npcs.d",
            "instance Bow (C_Item) { mainflag = ITEM_KAT_FF; flags = ITEM_BOW; damageTotal = 30; damagetype = DAM_POINT;
                cond_atr[2] = ATR_DEXTERITY; cond_value[2] = 20; };
            instance Archer (C_Npc) { attribute[ATR_STRENGTH] = 7; attribute[ATR_DEXTERITY] = 8; attribute[ATR_MANA_MAX] = 9;
                attribute[ATR_MANA] = 1; protection[PROT_EDGE] = 4; protection[PROT_FALL] = IMMUNE;
                HitChance[NPC_TALENT_BOW] = 60; EquipItem (self, Bow); };",
        ),
    ]);
    let npc = &shown(&folder, &[])[0];
    let pointers = [
        "/strength",
        "/dexterity",
        "/mana",
        "/protection/edge",
        "/ranged_weapon/damage",
        "/skills/bow",
    ];
    assert_eq!(
        json!(pointers.map(|at| npc.pointer(at))),
        json!([7, 8, 9, 4, 30, 60])
    );
}

#[test]
fn each_slot_holds_one_item_and_the_best_weapon_counts() {
    let item = |name: &str, category: &str, flags: &str, edge: i32| {
        format!(
            "instance {name} (C_Item) {{ mainflag = ITEM_KAT_{category}; flags = {flags}; protection[PROT_EDGE] = {edge}; }};"
        )
    };
    let others = [
        item("Shield", "NF", "ITEM_SHIELD", 1),
        item("Light", "ARMOR", "0", 10),
        item("Heavy", "ARMOR", "0", 20),
        item("Band", "MAGIC", "ITEM_RING", 100),
        item("Chain", "MAGIC", "ITEM_AMULET", 1000),
        "instance Dear (C_Item) { mainflag = ITEM_KAT_NF; damageTotal = 50; value = 9; };".into(),
    ]
    .concat();
    let equip = |names: &str| -> String {
        let calls = names
            .split(' ')
            .map(|name| format!("EquipItem (self, {name});"));
        calls.collect()
    };
    let body = "Mdl_SetVisualBody (self, \"\", 0, 0, \"\", 0, 0, Heavy);";
    check_bodies(
        &others,
        "/protection/edge",
        &[],
        &[
            (&equip("Heavy Light"), json!(10)),
            (&(body.to_owned() + &equip("Light")), json!(10)),
            (&equip("Sword Shield Light"), json!(11)),
            (&equip("Band Band Band Chain Chain"), json!(1200)),
            (
                &(equip("Light") + "Npc_RemoveInvItem (self, Light);"),
                json!(0),
            ),
        ],
    );
    check_bodies(
        &others,
        "/weapon/name",
        &[],
        &[
            (&equip("Sword Shield"), json!("Sword")),
            (&equip("Shield"), Value::Null),
            (&equip("Club Sword Club"), json!("Sword")),
            (&equip("Dear Sword"), json!("Dear")),
            (&equip("Club Axe"), json!("Club")),
            (
                &(equip("Club Sword") + "Npc_RemoveInvItems (self, Sword, 1);"),
                json!("Club"),
            ),
            (
                "CreateInvItems (self, Sword, 2); Npc_RemoveInvItem (self, Sword);",
                json!("Sword"),
            ),
        ],
    );
    let player = project(&format!(
        "instance PC_Hero (C_Npc) {{ {} }};",
        equip("Sword Club")
    ));
    assert_eq!(
        shown(&player, &["--npc", "PC_Hero"])[0]["weapon"]["name"],
        "Club"
    );
}

#[test]
fn opengothic_counts_hits_from_the_first_frame_and_adds_mixed_damage_up() {
    let folder = project(
        "instance Drake (C_Npc) { guild = GIL_WOLF; attribute[ATR_STRENGTH] = 10; damagetype = DAM_FIRE | DAM_FLY;
            damage[DAM_INDEX_FIRE] = 30; damage[DAM_INDEX_FLY] = 1; Mdl_SetVisual (self, \"Drake.mds\"); };",
    );
    folder.write(
        "Anims/Drake.mds",
        "ani (\"s_FistAttack\" 1 \"\" 0 0 M. \"a.asc\" F 7 24) *eventTag (0 \"DEF_OPT_FRAME\" \"10\")",
    );
    for (engine, expected) in [
        ("original", json!([[0.4], null, null])),
        ("opengothic", json!([[0.12], 51, 51])),
    ] {
        let arguments = ["--npc", "Drake", "--against", "PC_Hero", "--engine", engine];
        let npc = &shown(&folder, &arguments)[0];
        let hits = &npc["animations"]["MOVE_ATTACK"]["hits"];
        assert_eq!(
            json!([hits, npc["melee_damage"], npc["damage"]["critical"]]),
            expected
        );
    }
}

#[test]
fn names_outside_ascii_come_with_a_word_on_the_encoding() {
    let folder = project("");
    folder.write(
        "Npcs.d",
        b"instance Pup (C_Npc) { name = \"M\xb3ody wilk\"; };",
    );
    let (old, note) = (project(""), "were read as windows-1252");
    let old = old.path("").to_str().unwrap().to_owned();
    for command in [
        &["show", "--npc", "Pup"][..],
        &["diff", &old, "."],
        &["report"],
    ] {
        let said = |more: &[&str]| {
            let run = folder.run(&[command, more].concat());
            run.stdout + &run.stderr
        };
        let guessed = said(&[]);
        assert!(
            guessed.contains("M³ody") && guessed.matches(note).count() == 1,
            "{guessed}"
        );
        let chosen = said(&["--encoding", "windows-1250"]);
        assert!(
            chosen.contains("Młody") && !chosen.contains("were read as"),
            "{chosen}"
        );
    }
    assert_eq!(
        folder
            .run(&["show", "--npc", "PC_Hero"])
            .stderr
            .matches(note)
            .count(),
        0
    );
    assert_has(
        &folder
            .run(&["show", "--encoding", "utf-16"])
            .exits(2)
            .stderr,
        &["no encoding `utf-16`"],
    );
    folder.write("combat-ls.toml", "encoding = 'windows-1252'");
    assert_eq!(
        folder
            .run(&["show", "--npc", "Pup"])
            .stderr
            .matches(note)
            .count(),
        0
    );
}
