//! Where scripts decide a hit: spells that are resisted, global variables, and a mod's own damage code.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::games::{games, run};
use crate::support::*;

const SETTINGS: &str = "combat-ls.toml";
const DAMAGE: &str = "Damage.d";
const NPCS: &str = "Npcs.d";
const SPELLS: &str = "Spells.d";

fn with_settings(more: &str) -> Folder {
    let folder = Folder::fixture("own-damage");
    folder.write(SETTINGS, folder.read(SETTINGS) + more);
    folder
}

/// With this in place of the fixture's formula.
fn with_code(code: &str, settings: &str) -> Folder {
    let folder = with_settings(settings);
    folder.write(DAMAGE, code);
    folder
}

fn hooked(body: &str) -> String {
    format!(
        "func void Hook () {{ {body} }}; func void Init () {{ HookEngineF (6736583, 5, Hook); }};"
    )
}

fn npc(folder: &Folder, name: &str, against: &str) -> Value {
    let arguments = [
        "show",
        "--npc",
        name,
        "--against",
        against,
        "--format",
        "json",
    ];
    folder.run(&arguments).json()["npcs"][0].take()
}

/// As "40 at 0.5, 80 at 0.5", or else why it is unknown.
fn outcomes(entry: &Value) -> String {
    let Some(all) = entry["damage"]["outcomes"].as_array() else {
        assert_eq!(entry["damage"], Value::Null);
        return entry["unknown_because"].to_string();
    };
    Vec::from_iter(
        all.iter()
            .map(|it| format!("{} at {}", it["damage"], it["chance"])),
    )
    .join(", ")
}

/// The engine gives 40.
fn boar_on_knight(folder: &Folder) -> String {
    outcomes(&npc(folder, "Boar", "knight"))
}

fn weapon(folder: &Folder, name: &str, enemy: &str) -> String {
    let answer = folder
        .run(&["show", "--weapons-against", enemy, "--format", "json"])
        .json();
    outcomes(
        items(&answer["weapons"])
            .iter()
            .find(|it| it["name"] == name)
            .unwrap(),
    )
}

#[test]
fn the_fixture_is_sound_and_its_formula_gives_the_hits() {
    let folder = with_settings("");
    assert_eq!(folder.rules(), ["unknown-moves"]);
    let boar = npc(&folder, "Boar", "knight");
    let outcomes = json!([{"damage": 48, "chance": 0.75}, {"damage": 96, "chance": 0.25}]);
    let damage =
        json!({"normal": 48, "critical": 96, "critical_chance": 0.25, "outcomes": outcomes});
    assert_eq!(boar["damage"], damage);
    assert_eq!([&boar["hits"]["best"], &boar["hits"]["worst"]], [3, 5]);
    assert_eq!(
        weapon(&folder, "ItMw_Mace", "Cinder_Golem"),
        "45 at 0.75, 90 at 0.25"
    );
    assert_has(
        &weapon(&folder, "ItRu_Ember", "Boar"),
        &["only for melee", "[damage]"],
    );
    assert_eq!(weapon(&folder, "ItRu_Ember", "Cinder_Golem"), "0 at 1.0");
}

#[test]
fn a_spell_is_halved_or_doubled_before_protection() {
    for (answer, expected) in [
        ("return 1;", "35 at 1.0"),
        ("return 2 | 32;", "35 at 1.0"),
        ("return 4;", "12 at 1.0"),
        ("return 8;", "80 at 1.0"),
        ("return 16;", "0 at 1.0"),
        (
            "return Npc_IsPlayer (other) && !Npc_IsDead (self) && Npc_GetDistToNpc (self, other) < 1000;",
            "35 at 1.0",
        ),
        (
            "return Hlp_GetInstanceID (self) != Hlp_GetInstanceID (Boar);",
            "0 at 1.0",
        ),
        ("return Hlp_Random (10) > 0;", "0 at 0.1, 35 at 0.9"),
        ("return Wld_IsRaining ();", "depends on `Wld_IsRaining`"),
    ] {
        let folder = with_code("", "");
        folder.replace(SPELLS, "return COLL_DOEVERYTHING;", answer);
        assert_has(&weapon(&folder, "ItRu_Ember", "Boar"), &[expected]);
    }
}

#[test]
fn an_edit_to_how_spells_hit_is_a_change() {
    let [old, new] = [(); 2].map(|()| with_code("", ""));
    new.replace(SPELLS, "return COLL_DOEVERYTHING;", "return 4;");
    let diff = new.run(&["diff", old.path("").to_str().unwrap(), "."]);
    assert_has(
        &diff.exits(1).stdout,
        &["Spell_Ember does full → half damage to", "Boar"],
    );
}

#[test]
fn globals_are_those_of_a_new_game_unless_they_are_set() {
    let folder = with_code("", "");
    let seen = |name| {
        let npc = npc(&folder, name, "knight");
        json!([npc["hitpoints"], npc["strength"], npc["assumes"]])
    };
    assert_eq!(seen("Boar"), json!([150, 60, []]));
    assert_eq!(seen("Cinder_Golem"), json!([300, 80, ["Kapitel"]]));
    for command in [
        &["show", "--npc", "Cinder_Golem"][..],
        &["show", "--against", "Boar"],
        &["report"],
    ] {
        assert_has(&folder.run(command).stdout, &["Kapitel", "as 0"]);
    }
    assert!(
        !folder
            .run(&["show", "--npc", "Boar"])
            .stdout
            .contains("Kapitel")
    );
    folder.replace(NPCS, "attribute[ATR_STRENGTH] = 10;", "Kapitel = 2;");
    assert_eq!(seen("Cinder_Golem"), json!([300, 100, []]));

    folder.write(
        DAMAGE,
        "func void Init () { Difficulty = STR_ToInt (MEM_GetGothOpt (\"MOD\", \"level\")); };",
    );
    assert_eq!(seen("Boar"), json!([150, 60, []]));
    folder.replace(SETTINGS, "Difficulty = 1", "");
    assert_eq!(seen("Boar"), json!([null, 60, []]));
    assert_has(&boar_on_knight(&folder), &["40 at 1.0"]);
    assert_has(
        &folder.run(&["show", "--npc", "Boar"]).stdout,
        &["[globals]", "`Difficulty = 1`"],
    );
}

#[test]
fn a_hook_finds_the_hit_where_the_engine_has_it() {
    let descriptor = "class Desc { var int a[5]; var int weapon; var int b[3]; var int kind, mode; var int parts[8]; };";
    for (body, expected) in [
        ("", "40 at 1.0"),
        ("EDI += 2;", "42 at 1.0"),
        ("EDI = -5;", "0 at 1.0"),
        ("EDI = MEM_ReadInt (ESP + 640 - 356);", "1 at 1.0"),
        (
            "var Desc d; d = _^ (MEM_ReadInt (ESP + 644)); EDI = d.parts[1] + 100 * d.mode + 1000 * d.kind + d.weapon;",
            "2160 at 1.0",
        ),
        (
            "var C_Npc v; v = _^ (EBP); EDI = MEM_ReadStatArr (v.protection, 1);",
            "20 at 1.0",
        ),
        (
            "var C_Item w; w = Npc_GetReadiedWeapon (other); EDI += w.damageTotal;",
            "40 at 1.0",
        ),
        (
            "Npc_ChangeAttribute (self, ATR_HITPOINTS, -7);",
            "47 at 1.0",
        ),
        ("self.attribute[ATR_HITPOINTS] -= 9; EDI = 0;", "9 at 1.0"),
        (
            "EDI += r_Max (3);",
            "40 at 0.25, 41 at 0.25, 42 at 0.25, 43 at 0.25",
        ),
        (
            "if (Hlp_Random (1000000) + 1 <= 100000 || !Hlp_Random (2)) { EDI = 1; };",
            "1 at 0.55, 40 at 0.45",
        ),
        (
            "var int r; r = Hlp_Random (10); if (r == 3) { EDI = r; } else if (r > 7) { EDI = 0; };",
            "0 at 0.2, 3 at 0.1, 40 at 0.7",
        ),
        ("EDI += Kapitel + Difficulty;", "41 at 1.0"),
        (
            "var C_Npc v; v = _^ (EBP); EDI = v.anictrl;",
            "`anictrl`, which only the running game knows",
        ),
        (
            "EDI = MEM_ReadInt (ESP + 8);",
            "only the running game knows",
        ),
        ("EDI = Unheard_Of;", "isn't declared"),
        ("while (1) { EDI += 1; };", "goes past a limit"),
        ("while (Hlp_Random (2)) { EDI += 1; };", "goes past a limit"),
        ("EDI = Hlp_Random (1000000) * 2;", "goes past a limit"),
    ] {
        let folder = with_code(&format!("{descriptor}{}", hooked(body)), "");
        assert_has(&boar_on_knight(&folder), &[expected]);
    }
}

#[test]
fn the_engines_critical_roll_is_part_of_the_odds() {
    let folder = with_code(
        &hooked("if (MEM_ReadInt (ESP + 284)) { EDI += Kapitel + Hlp_Random (2); };"),
        "",
    );
    assert_eq!(
        weapon(&folder, "ItMw_Mace", "Boar"),
        "9 at 0.5, 90 at 0.25, 91 at 0.25"
    );
    assert_eq!(
        npc(&folder, "Boar", "knight")["assumes"],
        json!(["Kapitel"])
    );
}

#[test]
fn gothic_1_has_other_registers() {
    let code = "var int EAX, ECX, ESI; const int kept = 0;
        func void Start () { kept = ESI; };
        func void Hook () {
            var C_Npc v; v = _^ (ECX);
            EAX = EAX + v.protection[1] + (kept == MEM_ReadInt (ESP + 548));
        };
        func void Mode () { EAX = 0; };
        func void Init () { HookEngineF (7567329, 5, Hook); HookEngineF (7541776, 5, Start); HookEngineF (7545929, 5, Mode); };";
    let folder = with_code(code, "");
    folder.write(
        SETTINGS,
        format!("game = \"gothic1\"\n{}", folder.read(SETTINGS)),
    );
    assert_eq!(boar_on_knight(&folder), "61 at 1.0");
}

#[test]
fn the_settings_name_a_function_or_the_original() {
    let code = "func int Twice (var int damage, var C_Npc by, var int more) { return damage * 2 + by.guild + more; };
        func void React () { Npc_ChangeAttribute (self, ATR_HITPOINTS, (self.attribute[0] - self.attribute[1]) / 2); };"
        .to_owned() + &hooked("EDI = 10;");
    for (line, expected) in [
        ("instead = 'Twice(damage, attacker, 3)'", "103 at 1.0"),
        ("after = 'React()'", "15 at 1.0"),
        ("instead = 'original'", "40 at 1.0"),
    ] {
        assert_eq!(
            boar_on_knight(&with_code(&code, &format!("[damage]\n{line}"))),
            expected
        );
    }
}

#[test]
fn a_hook_counts_only_if_the_game_sets_it() {
    let hook = "HookEngineF (6736583, 5, Hook);";
    for (setter, expected) in [
        // The fixture sets `Difficulty = 1`.
        (
            format!("Init () {{ if (Difficulty == 1) {{ {hook} }}; }};"),
            "1 at 1.0",
        ),
        (
            format!("Init () {{ if (Difficulty == 2) {{ {hook} }}; }};"),
            "40 at 1.0",
        ),
        (
            format!("Init () {{ if (!Kapitel) {{ {hook} }}; }};"),
            "1 at 1.0",
        ),
        (
            format!("Init () {{ if (Kapitel < 2) {{ return; }}; {hook} }};"),
            "a global variable decides",
        ),
        (
            format!("Init () {{ if (!done) {{ {hook} }}; done = 1; }};"),
            "1 at 1.0",
        ),
        (
            format!("Old_Init () {{ {hook} }};"),
            "nothing seems to call",
        ),
        (
            format!("Set () {{ {hook} }}; func void Init () {{ Set (); }};"),
            "1 at 1.0",
        ),
        (
            "Init () { var int at; at = 6736583; HookEngineF (at, 5, Hook); };".into(),
            "1 at 1.0",
        ),
    ] {
        let code =
            format!("const int done = 0; func void Hook () {{ EDI = 1; }}; func void {setter}");
        assert_has(&boar_on_knight(&with_code(&code, "")), &[expected]);
    }
}

#[test]
fn a_named_function_that_works_on_registers_never_gives_a_sure_0() {
    let setting = "[damage]\ninstead = 'Hook()'";
    let usual = hooked("EDI += 2;");
    assert_eq!(boar_on_knight(&with_code(&usual, setting)), "42 at 1.0");
    let elsewhere = with_code(&usual.replace("6736583", "6709472"), setting);
    assert_has(&boar_on_knight(&elsewhere), &["`Hook` is code that"]);
}

#[test]
fn a_reaction_follows_what_the_hook_has_made_of_the_hit() {
    let react = "func void React (var int damage) { Npc_ChangeAttribute (self, ATR_HITPOINTS, -damage / 2); };";
    let takes_some_itself = "EDI = 10; Npc_ChangeAttribute (self, ATR_HITPOINTS, -3);";
    let elsewhere = hooked("EDI += 2;").replace("6736583", "6709472");
    for (code, damage, note) in [
        (String::new(), "60 at 1.0", "line 1). It is run"),
        (hooked("EDI = 10;"), "15 at 1.0", "runs after `Hook`"),
        (hooked(takes_some_itself), "18 at 1.0", "runs after `Hook`"),
        (hooked("EDI = 1000;"), "1000 at 1.0", "runs after `Hook`"),
        (
            hooked("EDI = Gone;"),
            "`Gone` isn't declared",
            "runs after `Hook`",
        ),
        (elsewhere, "60 at 1.0", "so `Hook` (Damage.d, line 1) isn't"),
    ] {
        let folder = with_code(&(code + react), "[damage]\nafter = 'React(damage)'");
        assert_has(&boar_on_knight(&folder), &[damage]);
        assert_has(&folder.run(&["show", "--npc", "Boar"]).stdout, &[note]);
    }
}

#[test]
fn hits_say_that_they_rest_on_broken_code() {
    let card = ["show", "--npc", "Boar"];
    let weapons = ["show", "--weapons-against", "Boar"];
    for (file, sound, broken, command, function) in [
        // Only one way that the roll can fall gets here.
        (
            DAMAGE,
            "damage *= 2;",
            "Double (); damage *= 2;",
            card,
            "Double",
        ),
        (DAMAGE, "/ 100;", "/ 100; Double ();", weapons, "Double"),
        (
            SPELLS,
            "GOLEM)\n\t{",
            "GOLEM) { damage = 1;",
            weapons,
            "C_CanNpcCollideWithSpell",
        ),
    ] {
        let folder = with_settings("");
        assert!(!folder.run(&command).stdout.contains("mistake"));
        folder.replace(file, sound, broken);
        let double = "func void Double () { var int a; a = 1\n a = 2; };\n";
        folder.write(DAMAGE, double.to_owned() + &folder.read(DAMAGE));
        let note = format!("Damage and hits rest on `{function}`, which has a mistake");
        assert_has(&folder.run(&command).stdout, &[&note]);
    }
}

#[test]
fn a_constant_that_a_script_changes_is_unknown_until_it_is_set() {
    let code = format!(
        "const int Factor = 1; func void Harder () {{ Factor = 3; }}; {}",
        hooked("EDI *= Factor;")
    );
    let folder = with_code(&code, "");
    assert_has(
        &boar_on_knight(&folder),
        &["a script changes", "`Factor = 1`"],
    );
    folder.replace(SETTINGS, "Difficulty = 1", "Difficulty = 1\nFactor = 3");
    assert_eq!(boar_on_knight(&folder), "120 at 1.0");
    assert_eq!(folder.rules(), ["unknown-moves"]);

    // A local of that name is another thing.
    folder.replace(DAMAGE, "{ Factor = 3;", "{ var int Factor; Factor = 3;");
    assert_eq!(boar_on_knight(&folder), "40 at 1.0");
    assert!(folder.rules().contains(&"invalid-setting".into()));
}

#[test]
fn what_the_compiler_would_not_follow_is_unknown() {
    for (body, expected) in [
        (
            "EDI = self.protection[Difficulty];",
            "doesn't follow as an index",
        ),
        (
            "var int at; at = 1; EDI = self.protection[at];",
            "as an index",
        ),
        ("const int AT = 1; EDI = self.protection[AT];", "20 at 1.0"),
        ("EDI = One (3);", "`One` is called with the wrong number"),
    ] {
        let code = format!("func int One () {{ return 1; }}; {}", hooked(body));
        assert_has(&boar_on_knight(&with_code(&code, "")), &[expected]);
    }
}

#[test]
fn code_that_is_not_run_leaves_the_damage_unknown() {
    let perception = |body: &str| {
        format!(
            "func void Hurt () {{ {body} }}; func void Idle () {{ Npc_PercEnable (self, PERC_ASSESSDAMAGE, Hurt); }};"
        )
    };
    for (code, expected) in [
        (
            hooked("EDI *= 2;").replace("6736583", "6709472"),
            "an address that combat-ls doesn't know",
        ),
        (
            hooked("Print (\"hit\");").replace("6736583", "6709472"),
            "40 at 1.0",
        ),
        (hooked("").replace("5, Hook", "5, 77"), "names no function"),
        (
            "func int OnDamage_Hit (var int damage) { return 1; };".into(),
            "a Union plugin",
        ),
        (
            perception("if (Kapitel) { self.attribute[ATR_HITPOINTS] -= 5; };"),
            "notices the hit (Damage.d, line 1)",
        ),
        (
            perception("if (self.aivar[1]) { Npc_ChangeAttribute (self, 0, -5); };"),
            "notices the hit",
        ),
        (
            perception("if (Npc_IsPlayer (other)) { Npc_ChangeAttribute (self, 0, -5); };"),
            "40 at 1.0",
        ),
        (
            perception("if (self.guild == GIL_BOAR) { Npc_ChangeAttribute (self, 0, -5); };"),
            "40 at 1.0",
        ),
        (
            perception("hero.attribute[ATR_HITPOINTS] += 12;"),
            "40 at 1.0",
        ),
    ] {
        assert_has(&boar_on_knight(&with_code(&code, "")), &[expected]);
        assert_eq!(
            boar_on_knight(&with_code(&code, "[damage]\ninstead = 'original'")),
            "40 at 1.0"
        );
    }
}

#[test]
fn a_weapon_with_an_effect_of_its_own_leaves_the_others_alone() {
    let code = "instance Claw (C_Item) { mainflag = ITEM_KAT_NF; damageTotal = 10; };
        func int Is_Claw (var C_Item it) { return Hlp_IsItem (it, Claw); };
        func void Burn (var C_Npc npc) { Npc_ChangeAttribute (npc, ATR_HITPOINTS, -5); };
        func void Hurt () { if (Is_Claw (Npc_GetReadiedWeapon (other))) { Burn (self); }; };
        func void Idle () { Npc_PercEnable (self, PERC_ASSESSDAMAGE, Hurt); };";
    let folder = with_code(code, "");
    assert_has(
        &weapon(&folder, "Claw", "Boar"),
        &["notices the hit (Damage.d, line 3)"],
    );
    assert_eq!(weapon(&folder, "ItMw_Mace", "Boar"), "9 at 0.5, 90 at 0.5");
}

#[test]
fn a_wrong_setting_is_told_with_its_line() {
    for (lines, expected) in [
        ("Kapitle = 2", "Did you mean `Kapitel`?"),
        ("GIL_BOAR = 2", "is a constant"),
        ("Kapitel = 'two'", "whole number"),
        ("damage.x = 1", "belongs above"),
        ("[damage]\ninsted = 'original'", "Did you mean `instead`?"),
        ("[damage]\ninstead = 'orignal'", "Did you mean `original`?"),
        (
            "[damage]\ninstead = 'Own_Damge(victim, attacker)'",
            "Did you mean `Own_Damage`?",
        ),
        (
            "[damage]\ninstead = 'Own_Damage(victim, atacker)'",
            "Did you mean `attacker`?",
        ),
        (
            "[damage]\ninstead = 'Own_Damage(victim)'",
            "takes 2 arguments",
        ),
    ] {
        let folder = with_settings(lines);
        let line = format!("combat-ls.toml:{}:", folder.read(SETTINGS).lines().count());
        let check = folder.run(&["check"]);
        assert_has(&(check.stdout + &check.stderr), &[expected, &line]);
    }
}

#[test]
fn the_choice_of_a_spell_follows_a_variable_that_stands_for_one_npc() {
    let code = "var C_Npc Boss;
        func void Pick (var C_Npc slf, var C_Npc enemy) {
            if (Hlp_GetInstanceID (slf) == Hlp_GetInstanceID (Boss)) { AI_ReadySpell (slf, SPL_EMBER, 1); };
            AI_ReadyMeleeWeapon (slf);
        };
        func void Init () { Boss = Hlp_GetNpc (Cinder_Golem); };";
    let folder = with_code(code, "");
    assert_eq!(npc(&folder, "Boar", "knight")["spells"], json!([]));
    assert_eq!(
        npc(&folder, "Cinder_Golem", "knight")["spells"],
        json!(["Spell_Ember"])
    );
    folder.replace(DAMAGE, "AI_ReadyMeleeWeapon", "if (Kapitel) { AI_ReadySpell (slf, 0, 1); AI_ReadySpell (slf, 1, 1); }; AI_ReadyMeleeWeapon");
    let boar = npc(&folder, "Boar", "knight");
    assert_eq!(boar["spells"], Value::Null);
    assert_has(&boar["unknown_because"].to_string(), &["it has no mana"]);
}

#[test]
fn a_card_follows_the_formula_and_the_difficulty() {
    let folder = with_settings("");
    let mut client = Client::start(&folder);
    client.open(NPCS);
    assert_has(
        &client.hover(NPCS, "Boar ("),
        &["150 hit points", "48 damage, or 96 at 25%"],
    );
    client.open(DAMAGE);
    client.replace(DAMAGE, "< 25", "< 40");
    client.await_hover(NPCS, "Boar (", "96 at 40%");
    client.open(SETTINGS);
    client.replace(SETTINGS, "Difficulty = 1", "Difficulty = 2");
    client.await_hover(NPCS, "Boar (", "200 hit points");
}

/// `diff` lists every share, against a copy in which all spells hit fully.
#[test]
#[ignore = "needs the games"]
fn spells_hit_in_gothic_2_as_its_scripts_let_them() {
    let expected = std::fs::read(games().join("gothic2.spell-hits.json")).unwrap();
    let expected: BTreeMap<String, Value> = serde_json::from_slice(&expected).unwrap();
    let game = Folder::copy_of(&games().join("gothic2"));
    let script = game
        .files()
        .into_iter()
        .find(|it| it.to_lowercase().ends_with("c_cannpccollidewithspell.d"));
    game.write(
        &script.unwrap(),
        "func int C_CanNpcCollideWithSpell (var int spell) { return 1; };",
    );
    let other = games().join("gothic2");
    let diff = game
        .run(&["diff", ".", other.to_str().unwrap(), "--format", "json"])
        .json();
    let mut ours = BTreeMap::new();
    for change in items(&diff["changes"]) {
        let share = change["text"]
            .as_str()
            .unwrap()
            .split(" → ")
            .nth(1)
            .unwrap()
            .split(' ')
            .next()
            .unwrap();
        let subjects = Vec::from_iter(
            texts(&change["subjects"], "")
                .iter()
                .map(|it| it.to_uppercase()),
        );
        for npc in &subjects[1..] {
            ours.insert(
                (subjects[0].clone(), npc.clone()),
                if share == "no" { "none" } else { share },
            );
        }
    }
    let npcs = texts(&run("show", "gothic2", &[]).json()["npcs"], "/name");
    assert_eq!([expected.len(), npcs.len()], [30, 1002]);
    for (spell, shares) in &expected {
        for npc in npcs.iter().map(|it| it.to_uppercase()) {
            let is_listed = |share: &&str| {
                shares[share]
                    .as_array()
                    .is_some_and(|all| all.contains(&json!(npc)))
            };
            let listed = ["none", "half", "full", "double"]
                .into_iter()
                .find(is_listed);
            let found = ours.get(&(spell.clone(), npc.clone())).unwrap_or(&"full");
            assert_eq!(
                Some(*found),
                listed.or(shares["default"].as_str()),
                "{spell} on {npc}"
            );
        }
    }
}
