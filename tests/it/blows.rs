//! Whether a move hits, what blocks it, and how many blows kill.

use serde_json::json;

use crate::support::game_files::{Actor, guard, rgm};
use crate::support::marks::{check_files, check_in, ini};
use crate::support::*;

const INI: &str = "COMBAT.INI";
const MAP: &str = "maps/ISLAND.RGM";

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn fighter(name: &'static str, attack: u8, [health, strength, armour]: [u8; 3]) -> Actor {
    let attacks = [attack, 0, 0, 0, 0, 0, 0, 0, 0];
    Actor {
        name,
        attacks,
        health,
        strength,
        armour,
        defences: [0; 4],
        ..guard()
    }
}

fn hovers<const N: usize>(folder: &Folder, headers: [&str; N]) -> [String; N] {
    let mut client = Client::start(folder);
    client.open(INI);
    headers.map(|header| squeezed(&client.hover(INI, header)))
}

#[test]
fn a_block_needs_a_slot_and_a_window_that_meets_the_hit() {
    // Unless it says otherwise, each hits in frames 2 and 3.
    for (lines, slot, words) in [
        (
            "defense=3\nfirst_defend_frame=3\ndefend_duration=5",
            Some("left"),
            "frames 3 to 7, by the left defence",
        ),
        (
            "defense=0\ndefend_duration=5",
            None,
            "unblockable probably, since defense is 0",
        ),
        (
            "defend_duration=0",
            None,
            "unblockable since it has no block window",
        ),
        (
            "defend_duration=-1",
            None,
            "unblockable since it has no block window",
        ),
        (
            "first_collide_frame=5\ncollide_duration=-1\ndefend_duration=2",
            None,
            "frame 4, in one late test unblockable probably",
        ),
        (
            "first_collide_frame=5\ncollide_duration=-1\ndefend_duration=5",
            Some("low"),
            "frames 0 to 4, by the low defence",
        ),
        (
            "defend_duration=2",
            None,
            "its block window (frames 0 to 1) misses the hit",
        ),
        (
            "first_defend_frame=4\ndefend_duration=1",
            None,
            "(frame 4) misses the hit",
        ),
    ] {
        let folder = Folder::new(&[(INI, &ini(&format!("[attack00]\n{lines}\n...")))]);
        assert_has(&hovers(&folder, ["[attack00"])[0], &[words]);
        assert_eq!(
            folder.show(INI)["attacks"][0]["moves"][0]["blocked_by"],
            json!(slot)
        );
        assert_eq!(
            folder.rules(),
            Vec::from_iter(slot.is_none().then_some("unblockable")),
            "{lines}"
        );
        let short = slot.map_or("unblockable".into(), |slot| format!("{slot} block"));
        for command in ["show", "report"] {
            assert_has(&folder.run(&[command]).stdout, &[&short]);
        }
    }
}

#[test]
fn a_negative_duration_can_hit() {
    let text = "[attack00]\ncollide_duration=-1\n...";
    check_files(&[(INI, text)]);
    let folder = Folder::new(&[(INI, &ini(text))]);
    assert_has(&hovers(&folder, ["[attack00"])[0], &["in one late test"]);
    assert_eq!(folder.show(INI)["attacks"][0]["moves"][0]["can_hit"], true);
}

/// attack03 plays attack01 and attack02, which get these lines.
fn combo(lead: &str, second: &str) -> Folder {
    let text = format!(
        "[attack00]\n...\n[attack01]\n{lead}\n...\n[attack02]\n{second}\n...\n\
        [attack03]\ntype=2\nnum_attacks=2\nattack00=1\nattack01=2\n"
    );
    Folder::new(&[(INI, &ini(&text))])
}

fn steps_that_hit(folder: &Folder) -> Vec<bool> {
    let shown = folder.show(INI);
    let moves = items(&shown["attacks"][3]["moves"]).iter();
    moves.map(|step| step["can_hit"] == true).collect()
}

#[test]
fn a_later_step_has_the_range_and_elevation_of_the_lead() {
    let folder = combo("", "max_range=0");
    assert_eq!(steps_that_hit(&folder), [true, true]);
    assert_eq!(folder.findings(), json!([]));
    assert_has(
        &hovers(&folder, ["[attack02"])[0],
        &["frames 2 to 3", "of the combo's first step"],
    );
    // Played by itself, it has its own.
    folder.write(MAP, rgm(&[fighter("GUARD", 2, [9; 3])], true));
    assert!(folder.rules().contains(&"never-hits".into()));
    assert_eq!(steps_that_hit(&combo("", "elevation=3")), [true, true]);
}

#[test]
fn nothing_lands_after_a_lead_without_a_range() {
    for (lead, words) in [
        ("max_range=0", "Nor do the later steps of attack03"),
        (
            "max_range=0\ndamage=0",
            "The later steps of attack03 never hit",
        ),
    ] {
        let folder = combo(lead, "");
        assert_eq!(steps_that_hit(&folder), [false, false]);
        assert_eq!(folder.rules(), ["never-hits"]);
        assert_has(&texts(&folder.findings(), "/message")[0], &[words]);
    }
    assert_eq!(steps_that_hit(&combo("elevation=3", "")), [false, false]);
    assert_eq!(
        steps_that_hit(&combo("max_range=0", "col_sphere_size=9")),
        [false, true]
    );
}

#[test]
fn a_combo_hits_only_as_far_as_its_lead() {
    let folder = combo("max_range=20000", "max_range=55000");
    assert_has(
        &hovers(&folder, ["[attack03"])[0],
        &["damage 12, range 0 to 20000", "0 to 55000 together"],
    );
    let attack = &folder.show(INI)["attacks"][3];
    assert_eq!(
        [&attack["max_range"], &attack["hit_max_range"]],
        [55000, 20000]
    );
    assert_has(
        &squeezed(&folder.run(&["show"]).stdout),
        &["combo of 2 12 0 to 20000"],
    );

    folder.write("old/COMBAT.INI", combo("max_range=20000", "").read(INI));
    folder.write(MAP, rgm(&[fighter("PIRATE", 3, [9; 3])], true));
    assert_has(
        &folder.run(&["diff", "old", INI]).stdout,
        &["attack02 max_range 45000 → 55000\n"],
    );
    let notes = folder
        .run(&["diff", "old", INI, "--format", "markdown"])
        .stdout;
    assert_has(
        &notes,
        &[
            "has another max range, but hits as before",
            "attacks within 55000 instead of 45000",
        ],
    );
}

#[test]
fn a_move_without_a_swing_a_sphere_or_a_height_probably_never_hits() {
    for (lines, severity, rule) in [
        ("arc=100\narc_center=-100", "hint", "never-hits"),
        ("col_sphere_size=-1", "warning", "never-hits"),
        ("elevation=3", "warning", "unknown-value"),
    ] {
        let folder = Folder::new(&[(INI, &ini(&format!("[attack00]\n{lines}\n...")))]);
        assert_eq!(folder.show(INI)["attacks"][0]["moves"][0]["can_hit"], false);
        assert_has(&hovers(&folder, ["[attack00"])[0], &["probably never"]);
        let findings = folder.findings();
        assert_eq!(
            [texts(&findings, "/severity"), texts(&findings, "/rule")],
            [[severity], [rule]]
        );
        assert_has(&texts(&findings, "/message")[0], &["probably never hits"]);
    }
    check_files(&[(INI, "[attack00]\narc=0\ncol_sphere_size=9\n...")]);
}

#[test]
fn the_combat_threshold_ends_at_256() {
    let misc = |value: i32| ini(&format!("[misc]\nin_combat_threshold={value}\n..."));
    let folder = Folder::new(&[(INI, &misc(500)), ("old/COMBAT.INI", &misc(300))]);
    assert_has(&hovers(&folder, ["in_combat"])[0], &["500 → works as 256"]);
    assert_has(
        &folder
            .run(&["diff", "old", INI, "--format", "markdown"])
            .stdout,
        &["which changes nothing"],
    );
}

#[test]
fn some_victims_take_no_harm_or_only_one_weapons() {
    let folder = Folder::new(&[(INI, &ini("[attack00]\n...\n[attack01]\n..."))]);
    let victim = |name| fighter(name, 0, [12, 0, 0]);
    let actors = [
        Actor {
            weapon: 2,
            ..fighter("CYRUS", 1, [100, 0, 0])
        },
        Actor {
            is_invulnerable: true,
            ..victim("GHOST")
        },
        Actor {
            only_hurt_by: 2,
            ..victim("IMP")
        },
        Actor {
            only_hurt_by: 3,
            ..victim("LICH")
        },
    ];
    folder.write(MAP, rgm(&actors, true));
    assert_has(
        &hovers(&folder, ["[attack01"])[0],
        &["2 blows IMP (only weapon 2 hurts him) never GHOST and LICH (only weapon 3 hurts him)"],
    );
    assert_has(
        &folder.run(&["show", "--npc", "GHOST"]).stdout,
        &["can't be hurt"],
    );
}

#[test]
fn blows_to_kill_follow_strength_armour_and_health() {
    let attacks = "[attack00]\n...\n[attack01]\ndamage=7\n...\n[attack02]\ndamage=15\n...\n\
        [attack03]\ntype=2\nnum_attacks=2\nattack00=1\nattack01=0\n";
    let folder = Folder::new(&[(INI, &ini(attacks))]);
    let actors = [
        // The player's health ends at 100.
        fighter("CYRUS", 3, [200, 0, 10]),
        fighter("GUARD", 2, [20, 0, 0]),
        fighter("TROLL", 2, [60, 50, 50]),
        fighter("GOLEM", 0, [9, 0, 100]),
        Actor {
            is_peaceful: true,
            ..fighter("MONK", 2, [5, 0, 0])
        },
    ];
    folder.write(MAP, rgm(&actors, true));
    let [step, enemies, combo] = hovers(&folder, ["[attack01", "[attack02", "[attack03"]);
    // 15 - 1 = 14 a blow, and with the troll's strength 22 - 2 = 20.
    assert_has(
        &enemies,
        &["To kill the player (100 health) 5 blows from TROLL 8 blows from GUARD (from"],
    );
    // The troll loses 7 - 3 = 4, and in the combo 4 and 3 in turn.
    assert_has(
        &step,
        &["For the player to kill 3 blows GUARD 15 blows TROLL never GOLEM (from"],
    );
    assert_has(&combo, &["3 blows GUARD 17 blows TROLL"]);

    folder.write(
        INI,
        ini(&format!("[misc]\nplayer_can_die=0\n...\n{attacks}")),
    );
    assert_has(
        &hovers(&folder, ["[attack02"])[0],
        &["The player probably can't die"],
    );
}

#[test]
fn without_maps_no_blows_are_counted() {
    let folder = Folder::new(&[(INI, &ini("[attack00]\n...\n[attack01]\n..."))]);
    assert!(!hovers(&folder, ["[attack01"])[0].contains("kill"));
}

#[test]
fn only_an_attack_that_can_happen_leads_a_ranking() {
    let attacks = "[attack00]\ndamage=90\n...\n[attack01]\ndamage=80\ncollide_duration=0\n...\n\
        [attack02]\ndamage=70\n...\n[attack03]\ndamage=60\n...\n[attack04]\ndamage=5\n...\n";
    let folder = Folder::new(&[(INI, &ini(attacks))]);
    let ranking = || {
        let html = folder.run(&["report"]).stdout;
        let (_, rest) = html.split_once("Hardest blow").unwrap();
        let ranks = rest.split("</ol>").next().unwrap().split("<small>").skip(1);
        ranks.map(|rank| rank[..8].to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(ranking(), ["attack02"]);
    let monk = Actor {
        is_peaceful: true,
        ..fighter("MONK", 3, [9; 3])
    };
    folder.write(
        MAP,
        rgm(
            &[fighter("A", 1, [9; 3]), monk, fighter("B", 4, [9; 3])],
            true,
        ),
    );
    assert_eq!(ranking(), ["attack04"]);
}

#[test]
fn an_actor_that_never_fights_gets_no_slot_findings() {
    let folder = Folder::new(&[]);
    folder.write(
        MAP,
        rgm(
            &[Actor {
                is_peaceful: true,
                ..guard()
            }],
            true,
        ),
    );
    check_in(
        &folder,
        &[(INI, "[misc]\nmax_taunts=2\n...\n[attack00]\n...")],
    );
}

#[test]
fn an_actors_taunts_past_the_limit_get_one_finding() {
    let folder = Folder::new(&[]);
    folder.write(
        MAP,
        rgm(
            &[fighter("GUARD", 0, [9; 3]), fighter("THUG", 0, [9; 3])],
            true,
        ),
    );
    let marked = "
[misc]
max_taunts=3
           ^ actor-move-unloaded: GUARD (ISLAND) and THUG (ISLAND) run up to taunt03
...";
    check_in(&folder, &[(INI, marked)]);
    folder.run(&["check", "--fix", "--unsafe-fixes"]).exits(0);
    assert_has(&folder.read(INI), &["max_taunts=4"]);
}

#[test]
fn release_notes_say_whose_a_change_is_and_what_gets_harder() {
    let old = ini(
        "[misc]\n...\n[attack00]\n...\n[attack01]\nanimation=8\n...\n\
        [attack02]\nanimation=13\ndefend_duration=4\n...\n[taunt00]\n...\n",
    );
    let folder = Folder::new(&[("old/COMBAT.INI", &old), (INI, &old)]);
    folder.write(
        MAP,
        rgm(
            &[
                fighter("CYRUS", 1, [100, 0, 0]),
                fighter("GUARD", 2, [20, 0, 0]),
            ],
            true,
        ),
    );
    folder.write(
        INI,
        ini(
            "[misc]\ncyrus_defend_interval=6\n...\n[attack00]\nforce=9\n...\n\
        [attack01]\nanimation=8\nmax_range=54000\nfirst_collide_frame=3\n...\n\
        [attack02]\nanimation=13\ndefend_duration=4\ndamage=11\ndefense=0\n...\n\
        [attack03]\n...\n[taunt00]\nrtx_label=za54\n...\n",
        ),
    );
    let notes = folder
        .run(&["diff", "old", INI, "--format", "markdown"])
        .exits(1);
    expect_test::expect![[r#"
        ### General

        - Harder: the player must wait 0.50 s between two blocks instead of 0.17 s.

        ### Other attacks

        - Attack 0 changes: force is 9 instead of 0.
        - New: attack 3, which does 6 damage.

        ### CYRUS

        - Easier: the thrust (attack 1) reaches 20% farther.
        - Harder: the thrust (attack 1) hits 1 frame later.
        - Enemies now block CYRUS between 0 and 54000, instead of 0 and 45000.

        ### GUARD

        - Harder: the low attack (attack 2) does 11 damage instead of 6, and kills the player in 10 blows instead of 17.
        - Harder: the low attack (attack 2) probably can't be blocked any more.
        - GUARD now uses his single attack against a block, instead of a pick by chance, at distances up to 44999.
        - Harder: GUARD now does 11 damage a pick on average instead of 6, at distances up to 44999.

        ### Voice lines

        - Line 0 of CYRUS and GUARD is now za54 instead of \&004.
    "#]].assert_eq(&notes.stdout);
}
