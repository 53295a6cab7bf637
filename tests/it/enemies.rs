//! What Redguard's enemies do: their distances, picks, blocks and taunts. All maps here are synthetic.

use expect_test::expect;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::stacks::blamed;
use crate::support::game_files::{Actor, rgm, rtx};
use crate::support::marks::{check_in, ini};
use crate::support::*;

const INI: &str = "COMBAT.INI";
const MAP: &str = "maps/CAVE.RGM";
const PATCH: &str = "Mods/Mine/INI Changes.txt";
const SLOTS: [&str; 6] = ["single", "double", "triple", "thrust", "lunge", "low"];

/// `attacks` fill the slots from the first on.
fn actor(name: &'static str, attacks: &[u8]) -> Actor {
    let mut actor = Actor {
        name,
        health: 100,
        groups: (97..111).map(|group| (group, 12)).collect(),
        ..Actor::default()
    };
    actor.attacks[..attacks.len()].copy_from_slice(attacks);
    actor
}

fn with_map(actors: &[Actor]) -> Folder {
    let folder = Folder::new(&[]);
    folder.write(MAP, rgm(actors, true));
    folder
}

/// `sections` follow attack00, which no slot can name.
fn game(sections: &str, actors: &[Actor]) -> Folder {
    let folder = with_map(actors);
    folder.write(INI, ini(&format!("[attack00]\n...\n{sections}")));
    folder
}

#[track_caller]
fn json_of(folder: &Folder, name: &str) -> Value {
    let shown = folder.run(&["show", "--npc", name, "--format", "json"]);
    shown.json()["actors"][0].clone()
}

fn arena() -> Folder {
    Folder::fixture("redguard/arena")
}

fn release_notes(folder: &Folder) -> String {
    let diff = folder.run(&["diff", "backup", PATCH, "--format", "markdown"]);
    diff.exits(1).stdout
}

#[test]
fn the_arenas_map_and_subtitles_are_up_to_date() {
    let armed = |actor: Actor| Actor {
        defences: [1, 2, 3, 4],
        ..actor
    };
    let actors = [
        armed(actor("CYRUS", &[1, 3, 0, 4])),
        Actor {
            health: 30,
            taunts: (0, 4),
            ..armed(actor("GUARD", &[5, 7, 0, 8]))
        },
        Actor {
            health: 120,
            taunts: (4, 3),
            defences: [1, 2, 0, 0],
            ..actor("TROLL", &[9, 0, 0, 10, 11])
        },
    ];
    assert_fixture_is("redguard/arena/backup/maps/CAVE.RGM", &rgm(&actors, true));
    let lines = [
        ("gd01", "Halt! Who goes there?"),
        ("gd02", "You picked the wrong cave."),
        ("gd03", "Only a scratch."),
        ("gd04", "Leave some for me!"),
        ("tr01", "Dinner walks in."),
        ("tr02", "Hold still!"),
        ("tr03", "So sleepy..."),
    ];
    assert_fixture_is("redguard/arena/backup/ENGLISH.RTX", &rtx(&lines));
}

#[test]
fn the_card_of_a_troll() {
    let card = arena().run(&["show", "--npc", "troll"]).exits(0).stdout;
    expect![[r#"
        TROLL: 120 health, closes in to 42083, attacks within 55000
          distance        picks                                       if you block  to punish  if you are exposed  mean damage
          up to 30000     single 5/6, thrust 1/6                      single        thrust     single              11.5
          30001 to 34999  single 4/6, thrust 1/6, lunge 1/6           single        thrust     lunge               12.5
          35000 to 54999  single 4/6 (misses), thrust 1/6, lunge 1/6  lunge         thrust     lunge               4.5

        His attacks
          single  attack09  damage 12, range 0 to 35000      from frame 4  right block  he stops out of its reach
          thrust  attack10  damage 9, range 0 to 55000       from frame 3  low block
          lunge   attack11  damage 18, range 30000 to 55000  from frame 6  high block

        Against your attacks
          single attack          attack01  right block, started in frame 1
          double attack, step 1  attack01  right block, started in frame 1
          double attack, step 2  attack02  no block: he lacks the left one
          thrust                 attack04  low block, started in frames 1 and 3

        When he speaks
          begin combat  taunt04  100%             tr01 "Dinner walks in."
          attack        taunt05  probably 99.77%  tr02 "Hold still!"
          death         taunt06  100%             tr03 "So sleepy..."

        In CAVE.

        An enemy punishes when your swing is over. You are exposed if your back is turned, or if you aren't in combat stance.
        At other times he picks by chance. The mean damage is that of one such pick, if you don't block it.
        It counts his strength and your armour, which the damage of an attack doesn't.
        All this is for level ground, and for the values that the maps start with. A distance of 256 is one map unit.
    "#]].assert_eq(&card);
}

#[test]
fn the_same_troll_as_json() {
    let (folder, sixth) = (arena(), 1.0 / 6.0);
    let troll = json_of(&folder, "TROLL");
    let all = folder.run(&["show", "--format", "json"]).json();
    assert_eq!(troll, all["actors"][2]);
    assert_eq!(
        troll["distances"],
        json!({"near": 0, "mid": 29166, "far": 55000, "hold": 42083})
    );
    let with_lunge = json!({"single": 4.0 / 6.0, "thrust": sixth, "lunge": sixth});
    assert_eq!(
        troll["choices"],
        json!([
            {"from": 1, "to": 30000, "roll": {"single": 5.0 / 6.0, "thrust": sixth}, "misses": [], "mean_damage": 11.5,
                "punish": "thrust", "against_block": "single", "against_exposed": "single"},
            {"from": 30001, "to": 34999, "roll": with_lunge, "misses": [], "mean_damage": 12.5,
                "punish": "thrust", "against_block": "single", "against_exposed": "lunge"},
            {"from": 35000, "to": 54999, "roll": with_lunge, "misses": ["single"], "mean_damage": 4.5,
                "punish": "thrust", "against_block": "lunge", "against_exposed": "lunge"},
        ])
    );
    assert_eq!(json_of(&folder, "CYRUS")["choices"], json!([]));
}

#[test]
fn a_pirates_combos_set_his_distances_but_hit_only_as_far_as_their_lead() {
    let combo = "type=2\nnum_attacks=2\nattack00=1\nattack01=2\n";
    let sections = format!(
        "[attack01]\nmax_range=35000\n...\n[attack02]\n...\n[attack03]\n{combo}[attack04]\n{combo}"
    );
    let folder = game(
        &sections,
        &[actor("PIRATE", &[3, 4, 1, 1, 1]), actor("MONK", &[])],
    );
    assert_eq!(
        json_of(&folder, "PIRATE")["distances"],
        json!({"near": 0, "mid": 19500, "far": 45000, "hold": 32250})
    );
    assert_eq!(
        json_of(&folder, "MONK")["distances"],
        json!({"near": 10000, "mid": 20000, "far": 30000, "hold": 25000})
    );
    // A lead that doesn't exceed far leaves it as it is.
    folder.write(MAP, rgm(&[actor("PIRATE", &[1, 3])], true));
    assert_eq!(json_of(&folder, "PIRATE")["distances"]["far"], 35000);
}

#[test]
fn an_enemy_blocks_from_the_frames_that_fit_his_defence() {
    let sections = "[attack01]\nfirst_collide_frame=5\nfirst_defend_frame=3\n...\n\
        [attack02]\ndefense=2\n...\n[attack03]\nfirst_collide_frame=1\n...\n\
        [attack04]\nfirst_collide_frame=2\nfirst_defend_frame=1\n...\n\
        [defend00]\n...\n[defend01]\nfirst_collide_frame=1\ncollide_duration=4\n...\n";
    let guard = Actor {
        defences: [1, 0, 1, 0],
        ..actor("GUARD", &[1])
    };
    let folder = game(sections, &[actor("CYRUS", &[1, 2, 3, 4]), guard]);
    assert_eq!(
        json_of(&folder, "GUARD")["blocks"][0],
        json!({"slot": "single", "section": 1, "can_block": true, "frames": [{"from": 1, "to": 1}, {"from": 3, "to": 3}]})
    );
    assert_has(
        &folder.run(&["show", "--npc", "GUARD"]).stdout,
        &[
            "attack01  low block, started in frames 1 and 3",
            "attack02  no block: he lacks the right one",
            "attack03  probably no block: the low one isn't up in time",
            "attack04  low block, but only by luck, in frame 0",
        ],
    );
}

#[test]
fn what_is_unknown_says_why() {
    let folder = game("[attack01]\n...\n", &[actor("TROLL", &[1, 9])]);
    let (troll, reason) = (
        json_of(&folder, "TROLL"),
        "the double slot names attack09, which doesn't load",
    );
    assert!(troll["distances"].is_null() && troll["choices"].is_null());
    assert_eq!(troll["unknown_because"], json!([reason]));
    assert_has(&folder.run(&["show", "--npc", "TROLL"]).stdout, &[reason]);
    assert_has(&folder.run(&["report"]).stdout, &[reason]);
    assert_has(&Client::start(&folder).hover(INI, "[attack01"), &[reason]);
    assert_has(
        &folder.run(&["show", "--npc", "TROL"]).exits(2).stderr,
        &["Did you mean `TROLL`?"],
    );

    let folder = game(
        "[attack01]\nmax_range=9\ncol_sphere_size=9000\n...\n[attack02]\n...\n",
        &[actor("GOLEM", &[1, 2])],
    );
    assert!(json_of(&folder, "GOLEM")["choices"][1]["mean_damage"].is_null());
    assert_has(
        &folder.run(&["show", "--npc", "GOLEM"]).stdout,
        &["single 5/6 (may miss)", "up to 6"],
    );
}

#[test]
fn without_maps_each_command_says_once_what_they_would_add() {
    let folder = Folder::new(&[(INI, &ini("[attack00]\n...")), ("old/COMBAT.INI", "")]);
    for arguments in [
        &["show", INI][..],
        &["show", INI, "--npc", "TROLL"],
        &["report", INI],
        &["diff", "old", INI],
    ] {
        let run = folder.run(arguments);
        assert_eq!(
            (run.stdout + &run.stderr).matches("game-dir").count(),
            1,
            "{arguments:?}"
        );
    }
    assert_eq!(folder.show(INI)["actors"], json!([]));
}

#[test]
fn every_type_of_taunt_has_its_odds() {
    let taunts = "[misc]\n...\n[taunt00]\ntype=8\n...\n[taunt01]\ntype=8\n...\n[taunt02]\ntype=9\n...\n[taunt03]\ntype=5\n...\n";
    let folder = game(
        taunts,
        &[Actor {
            taunts: (0, 20),
            ..actor("THUG", &[])
        }],
    );
    let odds = &json_of(&folder, "THUG")["taunt_odds"];
    for (event, matches) in [("8", 2.0), ("9", 1.0)] {
        let expected = (1.0 - f64::powi(1.0 - matches / 20.0, 15)) / matches;
        assert!(
            (odds[event][0]["odds"].as_f64().unwrap() - expected).abs() < 1e-9,
            "{odds}"
        );
    }
    let mut client = Client::start(&folder);
    assert_has(
        &client.hover(INI, "[taunt00"),
        &[
            "probably 39.71%",
            "waits for its turn to attack, or takes it",
        ],
    );
    assert_has(&client.hover(INI, "[taunt02"), &["gives up its turn"]);
    assert_has(&client.hover(INI, "[taunt03"), &["between moves"]);
}

#[test]
fn hover_says_how_often_and_where_an_attack_is_picked() {
    let folder = arena();
    let mut client = Client::start(&folder);
    expect![[r#"
        ```text
        attack09: melee, damage 12, range 0 to 35000
          plays      anim_attack_1 (group 102)
          hits       ....##..  frames 4 to 5
          blockable  ######..  frames 0 to 5, by the right defence

        Picked by TROLL
          5/6 of the picks           up to 30000
          4/6 of the picks           30001 to 34999
          4/6 of the picks (misses)  35000 to 54999
          if you block               up to 34999
          if you are exposed         up to 30000

        To kill the player (100 health)
          9 blows    from TROLL
          (from starting values, which scripts can change)
        ```

        The game loads this section.

        Used by TROLL (CAVE).

        Mine sets max_range to 35000 and first_collide_frame to 4."#]]
    .assert_eq(&client.hover(PATCH, "[attack09"));
    // The guard plays it by itself, and as the first step of his combo.
    assert_has(
        &client.hover("backup/COMBAT.INI", "[attack05"),
        &["Picked by GUARD", "5/6 of the picks"],
    );
}

#[test]
fn release_notes_tell_of_a_quicker_enemy_and_a_longer_combo() {
    let folder = arena();
    folder.replace(PATCH, "frame = 4", "frame = 2");
    folder.replace(
        PATCH,
        "num_attacks = 2",
        "num_attacks = 3\r\n  attack02 = 8",
    );
    expect![[r#"
        ### GUARD

        - Harder: combo 7 has 3 moves instead of 2, and does 18 damage instead of 11.
        - GUARD now closes in to 29583 instead of 29166.
        - Harder: GUARD now does 7.5 damage a pick on average instead of 6.3, at distances up to 34999.

        ### TROLL

        - Harder: attack 9 hits 2 frames sooner.
        - TROLL now uses his single attack to punish a swing, instead of his thrust, at distances up to 34999.
    "#]].assert_eq(&release_notes(&folder));
}

#[test]
fn a_longer_attack_puts_a_shorter_one_out_of_reach() {
    let folder = arena();
    folder.write(PATCH, "COMBAT.INI\n  [attack08]\n  max_range = 60000\n");
    expect![[r#"
        ### GUARD

        - Harder: the thrust (attack 8) reaches 50% farther.
        - GUARD now closes in to 40833 instead of 29166, and attacks within 60000 instead of 40000.
        - Easier: GUARD now stays out of reach of his single attack and double attack.
    "#]]
    .assert_eq(&release_notes(&folder));
    let diff = folder
        .run(&["diff", "backup", PATCH, "--format", "json"])
        .json();
    let effects: Vec<_> = items(&diff["changes"])
        .iter()
        .flat_map(|change| items(&change["effects"]))
        .collect();
    assert!(effects.contains(
        &&json!({"subject": "GUARD", "field": "distances.far", "old": 40000, "new": 60000})
    ));
    // The patch hears of what it causes, and not of the troll.
    assert_eq!(blamed(&folder)[0], "Mine:3 hint out-of-reach");
    assert_has(
        &folder.run(&["check", PATCH]).stdout,
        &["GUARD closes in only to 40833"],
    );
    assert_eq!(blamed(&folder).len(), 2);
}

#[test]
fn diff_tells_who_can_block_and_whose_picks_are_unknown() {
    let folder = arena();
    folder.write(
        PATCH,
        "COMBAT.INI\n  [attack01]\n  first_collide_frame = 1\n  [attack11]\n  type =\n  damage =\n",
    );
    assert_has(
        &release_notes(&folder),
        &[
            "Easier: GUARD can probably no longer block the player's single attack.",
            "It is now unknown what TROLL will do: the lunge slot names attack11",
        ],
    );
}

#[test]
fn attacks_that_an_enemy_does_not_use_get_hints() {
    let guard = Actor {
        defences: [1, 2, 0, 0],
        ..actor("GUARD", &[1, 2, 3, 0, 0, 0, 4, 5, 1])
    };
    let marked = "
[attack00]
...
[attack01]
max_range=20000
          ^^^^^ hint out-of-reach: GUARD closes in only to
...
[attack02]
elevation=2
          ^ hint never-picked: never picked by GUARD, since it is only for a target below
max_range=20000
...
[attack03]
...
[attack04]
^^^^^^^^^^ hint never-picked: it is in the jump up slot
...
[attack05]
^^^^^^^^^^ hint never-picked: it is in the jump forward slot
first_collide_frame=3
                    ^ hint late-block: never blocked by GUARD: it hits no later than frame 3
...
[defend00]
collide_duration=1
...
[defend01]
first_collide_frame=3
...
[defend02]
collide_duration=1
                 ^ hint late-block
...";
    check_in(&with_map(&[actor("CYRUS", &[5]), guard]), &[(INI, marked)]);
}

#[test]
fn the_report_draws_each_enemys_picks() {
    let html = arena().run(&["report"]).exits(0).stdout;
    let (_, troll) = html.split_once("<h3>TROLL <small>").unwrap();
    assert_has(
        troll.split("</section>").next().unwrap(),
        &[
            "closes in to 42083",
            ">5/6<",
            "class=\"missed\"",
            ">4/6 (misses)<",
            "x1=\"76.5%\"",
            "Dinner walks in.",
        ],
    );
}

/// A move, with ranges so short that a test can try every distance.
#[derive(Clone, Copy, Debug)]
struct Step {
    min: i64,
    max: i64,
    frame: i64,
    defence: i64,
    elevation: i64,
    arc: i64,
    damage: i64,
}

fn step() -> impl Strategy<Value = Step> {
    let rare = |usual: i64, other: i64| prop_oneof![4 => Just(usual), 1 => Just(other)];
    let numbers = (
        -2..12i64,
        0..30i64,
        1..5i64,
        1..4i64,
        rare(0, 1),
        rare(256, 0),
        0..4i64,
    );
    numbers.prop_map(|(min, max, frame, defence, elevation, arc, damage)| Step {
        min,
        max,
        frame,
        defence,
        elevation,
        arc,
        damage,
    })
}

/// The rules at one distance, written apart from the program's. Each slot has its steps, or none.
fn plain_pick(slots: &[Vec<Step>], distance: i64) -> Value {
    let is_in_range = |slot: usize| {
        slots[slot]
            .first()
            .is_some_and(|lead| lead.min < distance && distance < lead.max)
    };
    let is_played = |slot: usize| slots[slot].first().is_some_and(|lead| lead.elevation == 0);
    let quickest = |without_defence: i64| {
        let mut best = None::<usize>;
        for slot in
            (0..9).filter(|&slot| is_in_range(slot) && slots[slot][0].defence != without_defence)
        {
            if best.is_none_or(|best| slots[slot][0].frame < slots[best][0].frame) {
                best = Some(slot);
            }
        }
        let slot = best.map(|slot| if slot > 5 { 4 } else { slot });
        slot.filter(|&slot| is_played(slot)).map(|slot| SLOTS[slot])
    };
    let (mut results, mut hardest, mut most) = ([0; 6], None, 0);
    for drawn in 0..6 {
        let slot = if is_in_range(drawn) { drawn } else { 0 };
        results[slot] += i32::from(is_played(slot));
        let damage = slots[drawn].iter().map(|step| step.damage).sum();
        if is_in_range(drawn) && is_played(drawn) && slots[drawn][0].arc > 0 && damage > most {
            (hardest, most) = (Some(SLOTS[drawn]), damage);
        }
    }
    let roll = (0..6)
        .filter(|&slot| results[slot] > 0)
        .map(|slot| (SLOTS[slot], f64::from(results[slot]) / 6.0));
    json!([Value::from_iter(roll), quickest(-1), quickest(1), hardest])
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn choices_cover_the_distances_once_and_agree_with_a_plain_pick(
        slots in prop::collection::vec(prop::collection::vec(step(), 0..3), 9),
    ) {
        let (mut sections, mut attacks) = (Vec::new(), Vec::new());
        for steps in &slots {
            for Step { min, max, frame, defence, elevation, arc, damage } in steps {
                sections.push(format!(
                    "min_range={min}\nmax_range={max}\nfirst_collide_frame={frame}\ndefense={defence}\n\
                     elevation={elevation}\narc={arc}\ndamage={damage}\n...\n"
                ));
            }
            if steps.len() == 2 {
                let last = sections.len();
                sections.push(format!("type=2\nnum_attacks=2\nattack00={}\nattack01={last}\n", last - 1));
            }
            attacks.push(if steps.is_empty() { 0 } else { sections.len() as u8 });
        }
        let numbered = sections.iter().zip(1..).map(|(lines, number)| format!("[attack{number:02}]\n{lines}"));
        let troll = json_of(&game(&numbered.collect::<String>(), &[actor("TROLL", &attacks)]), "TROLL");

        let mut next = 1;
        for row in items(&troll["choices"]) {
            let [from, to] = ["from", "to"].map(|key| row[key].as_i64().unwrap());
            prop_assert!(from == next && to >= from, "{row}");
            let picks = json!([row["roll"], row["punish"], row["against_block"], row["against_exposed"]]);
            for distance in from..=to {
                prop_assert_eq!(&picks, &plain_pick(&slots, distance), "at {}", distance);
            }
            next = to + 1;
        }
        prop_assert_eq!(next, troll["distances"]["far"].as_i64().unwrap().max(1));
    }
}

#[test]
fn a_ranking_names_each_fighter_once() {
    let sections =
        "[attack01]\ndamage=20\n...\n[attack02]\ndamage=9\n...\n[attack03]\ndamage=8\n...\n";
    let actors = [
        actor("GUARD", &[1, 2]),
        actor("THUG", &[2]),
        actor("TROLL", &[1, 3]),
    ];
    let html = game(sections, &actors).run(&["report"]).exits(0).stdout;
    let (_, rest) = html.split_once("Hardest blow").unwrap();
    let (ranking, _) = rest.split_once("</ol>").unwrap();
    for name in ["GUARD", "THUG", "TROLL"] {
        assert_eq!(ranking.matches(name).count(), 1, "{ranking}");
    }
}

#[test]
fn a_combos_range_is_blamed_on_the_step_that_sets_it() {
    let folder = arena();
    folder.write(
        PATCH,
        "COMBAT.INI\n  [attack05]\n  max_range = 20000\n  [attack06]\n  max_range = 55000\n",
    );
    let diff = folder.run(&["diff", "backup", PATCH, "--format", "json"]);
    let told = |change: &Value| json!([change["text"], change["effects"]]);
    assert_eq!(
        Value::from_iter(items(&diff.json()["changes"])[..2].iter().map(told)),
        json!([
            ["attack05 max_range 35000 → 20000, so combo attack07 35000 → 20000",
                [{"subject": "attack07", "field": "hit_max_range", "old": 35000, "new": 20000}]],
            ["attack06 max_range 35000 → 55000",
                [{"subject": "attack07", "field": "max_range", "old": 35000, "new": 55000}]],
        ])
    );
}

#[test]
fn blows_are_counted_with_the_player_of_the_enemys_map() {
    let sections =
        "[attack01]\ndamage=10\n...\n[attack02]\ndamage=10\n...\n[misc]\nplayer_can_die=1\n...\n";
    let folder = game(sections, &[actor("CYRUS", &[1]), actor("GUARD", &[2])]);
    let veteran = Actor {
        strength: 100,
        armour: 50,
        ..actor("CYRUS", &[1])
    };
    let troll = Actor {
        strength: 1,
        ..actor("TROLL", &[2])
    };
    folder.write("maps/PEAK.RGM", rgm(&[veteran, troll], true));
    let mut client = Client::start(&folder);
    assert_has(
        &client.hover(INI, "[attack02"),
        &["10 blows   from GUARD", "20 blows   from TROLL"],
    );
    assert_has(
        &client.hover(INI, "[attack01"),
        &["5 blows    TROLL", "10 blows   GUARD"],
    );

    let old = folder.read(INI).replace("damage=10", "damage=20");
    folder.write("old/COMBAT.INI", old);
    let notes = folder.run(&["diff", "old", INI, "--format", "markdown"]);
    assert_has(&notes.stdout, &["in 20 blows instead of 10"]);
}

#[test]
fn release_notes_leave_out_the_steps_that_a_leads_range_does_not_decide() {
    let folder = arena();
    let patch = "COMBAT.INI\n  [attack01]\n  max_range = 0\n";
    folder.write(PATCH, patch);
    assert_has(&release_notes(&folder), &["goes for all of combo 3."]);
    folder.write(
        PATCH,
        format!("{patch}  [attack02]\n  col_sphere_size = 9000\n"),
    );
    assert_has(&release_notes(&folder), &["goes for move 1 of combo 3."]);
}

#[test]
fn an_attack_in_a_jump_slot_gets_its_hint_whoever_else_plays_it() {
    let marked = "
[attack00]
...
[attack01]
...
[attack02]
^^^^^^^^^^ hint never-picked: never picked by JUMPER: it is in the jump up slot
...";
    for other in ["CYRUS", "THUG"] {
        let actors = [actor(other, &[2]), actor("JUMPER", &[1, 0, 0, 0, 0, 0, 2])];
        check_in(&with_map(&actors), &[(INI, marked)]);
    }
}

#[test]
fn a_hint_in_a_patch_names_its_attack_and_every_enemy() {
    let folder = arena();
    for (lines, words) in [
        (
            "[attack01]\n  first_collide_frame = 1",
            "[attack01] is probably never blocked by GUARD and TROLL",
        ),
        (
            "[defend02]\n  first_collide_frame = 3",
            "[attack01] is probably never blocked by GUARD and TROLL",
        ),
        (
            "[attack10]\n  max_range = 90000",
            "out of reach of his lunge. Raise the `max_range` of [attack11]",
        ),
    ] {
        folder.write(PATCH, format!("COMBAT.INI\n  {lines}\n"));
        assert_has(&folder.run(&["check", PATCH]).stdout, &[words]);
    }
}

#[test]
fn diff_tells_in_which_frames_a_block_now_starts() {
    let folder = arena();
    for (lines, frames, new) in [
        (
            "[attack04]\n  first_defend_frame = 0\n  defend_duration = 7",
            "1 to 3",
            json!([{"from": 1, "to": 3}]),
        ),
        (
            "[defend01]\n  collide_duration = 8",
            "0 to 1 and 3",
            json!([{"from": 0, "to": 1}, {"from": 3, "to": 3}]),
        ),
    ] {
        folder.write(PATCH, format!("COMBAT.INI\n  {lines}\n"));
        let line = format!(
            "TROLL now starts to block the player's thrust in frames {frames}; before it was in frames 1 and 3."
        );
        assert_has(&release_notes(&folder), &[&line]);
        let diff = folder.run(&["diff", "backup", PATCH, "--format", "json"]);
        let diff = diff.json();
        let effect = &items(&diff["changes"]).last().unwrap()["effects"][0];
        assert_eq!(effect["field"], "blocks.thrust.frames");
        assert_eq!(effect["new"], new);
    }
}

#[test]
fn hover_and_the_card_say_why_an_attack_is_not_picked() {
    let sections = "[attack01]\n...\n[attack02]\nelevation=1\n...\n[attack03]\nelevation=3\n...\n\
        [attack04]\nmax_range=0\n...\n[attack05]\n...\n";
    let folder = game(sections, &[actor("TROLL", &[1, 2, 3, 4, 0, 0, 5])]);
    let card = folder.run(&["show", "--npc", "TROLL"]).stdout;
    let mut client = Client::start(&folder);
    for (attack, why) in [
        ("attack02", "not picked on level ground"),
        ("attack03", "probably never picked, since elevation is 3"),
        ("attack04", "never picked, since it is never in range"),
        ("attack05", "probably never picked in the jump up slot"),
    ] {
        let hover = client.hover(INI, &format!("[{attack}"));
        assert_has(&hover, &[&format!("For TROLL: {why}")]);
        let row = card.lines().find(|row| row.contains(attack)).unwrap();
        assert!(row.ends_with(why), "{row}");
    }
}

#[test]
fn a_move_that_is_only_a_later_step_shows_the_range_that_it_hits_in() {
    let folder = arena();
    folder.write(PATCH, "COMBAT.INI\n  [attack06]\n  max_range = 0\n");
    assert_has(
        &Client::start(&folder).hover(PATCH, "[attack06"),
        &["attack06: melee, damage 6, range 0 to 35000 as a later step"],
    );
    for view in ["show", "report"] {
        let shown = folder.run(&[view, PATCH]).exits(0).stdout;
        assert!(!shown.contains("0 to 0"), "{view}");
    }
}

#[test]
fn release_notes_tell_of_a_label_that_goes_or_comes() {
    let folder = arena();
    folder.write(PATCH, "COMBAT.INI\n  [taunt06]\n  rtx_label =\n");
    assert_has(
        &release_notes(&folder),
        &["Line 6 of TROLL no longer has a label; it was tr03"],
    );
    let back = folder.run(&["diff", PATCH, "backup", "--format", "markdown"]);
    assert_has(&back.stdout, &["Line 6 of TROLL now has a label: tr03"]);
}
