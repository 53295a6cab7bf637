//! `report` and the request `combat-ls/report`. `tests/report` tries the page in a browser.

use serde_json::json;

use crate::support::game_files::{self, Actor};
use crate::support::generate::{FIGHT_D, fight_project};
use crate::support::*;

const INI: &str = "COMBAT.INI";

#[track_caller]
fn report(folder: &Folder, path: &str) -> String {
    folder.run(&["report", path, "-o", "report.html"]).exits(0);
    String::from_utf8(folder.bytes("report.html")).unwrap()
}

/// The words that a reader sees, with a space for each tag.
fn words(html: &str) -> String {
    let main = html
        .split_once("<main>")
        .map_or(html, |(_, rest)| rest)
        .split("</main>")
        .next()
        .unwrap();
    let texts = main
        .split('<')
        .map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text));
    texts
        .flat_map(str::split_whitespace)
        .collect::<Vec<_>>()
        .join(" ")
}

/// The first row of a table whose words start so.
#[track_caller]
fn row<'a>(html: &'a str, start: &str) -> &'a str {
    let mut rows = html
        .split("<tbody")
        .skip(1)
        .map(|rest| rest.split("</tbody>").next().unwrap());
    rows.find(|row| words(row).starts_with(start))
        .unwrap_or_else(|| panic!("no row {start:?} in {}", words(html)))
}

#[test]
fn the_full_size_file_leads_with_its_hardest_hitters() {
    let html = report(&Folder::fixture("redguard/clean"), ".");
    let text = words(&html);
    assert_has(
        &text,
        &[
            "89 attacks, 5 defences and 379 taunts. No findings.",
            "armour Dragon attack37 50 Ogre",
        ],
    );
    assert_has(
        &words(row(&html, "attack09")),
        &["combo of 2 14 0 to 45000 1. attack04", "2. attack08"],
    );
    // 12001 to 20000 on the one scale of 55000, and frames 2 to 3 of 16.
    assert_has(
        row(&html, "attack00"),
        &[r#"x="21.8%" width="14.5%""#, r#"x="12.5%" width="12.5%""#],
    );
    let shown = (0..600).filter(|number| text.contains(&format!("taunt{number:02} ")));
    assert_eq!(shown.count(), 379);
}

#[test]
fn the_cutoff_is_marked_and_each_finding_stands_by_its_section() {
    let folder = Folder::fixture("redguard/faulty");
    folder.replace(INI, "[defend00]", "[video]\r\n[defend00]");
    let html = report(&folder, INI);
    let (before, after) = html
        .split_once("Cutoff: attacks 5 to 7 never load")
        .unwrap();
    assert_has(row(before, "attack02"), &["unknown-key, COMBAT.INI:52"]);
    assert_has(row(after, "attack05"), &["scan-cutoff"]);
    assert_has(row(after, "attack06"), &["probably still a step"]);
    assert_has(row(after, "Cyrus taunt12"), &["taunt-past-limit"]);
    assert_has(before.split("<table").next().unwrap(), &["unknown-section"]);
    assert_eq!(
        html.matches("<p class=\"listed ").count(),
        folder.rules().len()
    );
}

#[test]
fn maps_give_owners_and_odds_and_users_text_stays_text() {
    let taunts = "[taunt00]\ntype=2\nrtx_label=<hr>\n[taunt01]\ntype=2\nrtx_label=b\n[taunt02]\ntype=1\nrtx_label=c\n";
    let attacks = "[attack00]\ndamage=3\n[attack01]\ntype=2\nnum_attacks=1\n[attack02]\ndamage=1\n<blink>=1\n";
    let folder = Folder::new(&[(
        INI,
        &format!("[misc]\nmax_taunts=9\n{attacks}{taunts}[taunt08]\nrtx_label=d\n"),
    )]);
    folder.write("ENGLISH.RTX", game_files::rtx(&[("<hr>", "<img src=x>")]));
    folder.write(
        "maps/A.RGM",
        game_files::rgm(
            &[Actor {
                name: "\"><u>",
                ..game_files::guard()
            }],
            true,
        ),
    );
    let html = report(&folder, INI);
    let owner = "&quot;&gt;&lt;u&gt;";
    let odds =
        format!("{owner} taunt00 &lt;hr&gt; &quot;&lt;img src=x&gt;&quot; 25% taunt01 b 75%");
    let parts = [
        &format!("{owner} Attack Damage Range, from 0 to 0 Timeline of 16 frames attack00 melee"),
        "No actor in the maps Attack Damage Range, from 0 to 0 Timeline of 16 frames attack02",
        "No actor in the maps taunt08 d",
    ];
    assert_has(
        &words(&html),
        &[
            &parts[..],
            &[
                &format!("Said at death. {odds}"),
                "Picked at random, probably",
            ],
        ]
        .concat(),
    );
    assert_eq!(
        ["<hr", "<img", "<u>", "<blink"].map(|tag| html.contains(tag)),
        [false; 4]
    );
}

#[test]
fn lists_of_taunts_past_the_limit_are_left_out_openly() {
    let folder = Folder::new(&[(INI, "[misc]\nmax_taunts=600\n[taunt500]\nrtx_label=a\n")]);
    let actors: Vec<_> = (0..=500)
        .map(|first| Actor {
            taunts: (first, 1),
            ..game_files::guard()
        })
        .collect();
    folder.write("maps/A.RGM", game_files::rgm(&actors, true));
    assert_has(
        &words(&report(&folder, INI)),
        &[
            "Only the first 500 of their lists",
            "No actor in the maps taunt500",
        ],
    );
}

#[test]
fn gothic_cells_stack_their_odds_and_mark_what_is_dead_or_idle() {
    let script = |tactic: i32, slots: &str| {
        format!("instance FA_MY_W_FOCUS_{tactic} (C_FightAI) {{ {slots} }};")
    };
    let folder = Folder::new(&[
        ("Fight.src", "Fight.d\nFAI_*.d"),
        ("Fight.d", FIGHT_D),
        ("FAI_Brute.d", &script(1, "move[0] = 6; move[2] = 19;")),
        (
            "FAI_SHY_&LT.d",
            &script(2, "move[0] = 19; move[1] = 6; move[2] = 19;"),
        ),
        (
            "FAI_Odd.d",
            &script(3, "if Hlp_Random (2) { move[0] = 6; };"),
        ),
        ("FAI_Late.d", &script(50, "move[0] = 19;")),
        ("more/FAI_Stray.d", &script(4, "move[0] = 19;")),
    ]);
    let html = report(&folder, "Fight.src");
    assert_has(
        &words(&html),
        &[
            "loads 3 tactics",
            "focus Brute tactic 1",
            "first Shy &amp;lt tactic 2 33%",
        ],
    );
    assert_has(
        row(&html, "Brute tactic 1"),
        &[
            "always attack; 1 move never picked",
            "slot-gap, FAI_Brute.d:1",
            "odds idle",
        ],
    );
    assert_has(
        row(&html, "Shy"),
        &[r#"<i class="attack n1"></i><i class="wait n2"></i>"#],
    );
    assert_has(row(&html, "Odd"), &["moves unknown"]);
    assert_has(
        row(&html, "Late tactic 50 The game does not load it."),
        &["tactic-out-of-range"],
    );
    assert_has(
        &words(&report(&folder, "more/FAI_Stray.d")),
        &[
            "loads 0 tactics",
            "Stray tactic 4 The game does not load it.",
        ],
    );
}

#[test]
fn compiled_tactics_are_shown_without_links_and_missing_ones_are_explained() {
    let folder = Folder::fixture("installed");
    let content = "_work/Data/Scripts/Content";
    let html = report(&folder, content);
    assert_has(&html, &[": Gothic.src</h1>"]);
    assert!(!row(&html, "Tusker tactic 33").contains("data-at"));
    assert_has(
        &report(&folder, "Ninja"),
        &["<h1>Fierce_Tusker: Fight_G2.src"],
    );

    std::fs::remove_file(folder.path("_work/Data/Scripts/_compiled/FIGHT.DAT")).unwrap();
    let text = words(&report(&folder, content));
    assert_has(
        &text,
        &["own moves are unknown", "Put the game's FIGHT.DAT"],
    );
}

#[test]
fn the_output_never_takes_the_place_of_a_mod() {
    let folder = Folder::new(&[(INI, "[misc]\n")]);
    assert_has(
        &folder.run(&["report", "-o", INI]).exits(2).stderr,
        &["left alone"],
    );
    assert_has(
        &folder
            .run(&["report", "-o", "absent/a.html"])
            .exits(2)
            .stderr,
        &["can't be written"],
    );
    folder
        .run(&["report", "absent.ini", "-o", "a.html"])
        .exits(2);
    assert_eq!(
        (folder.files(), folder.read(INI)),
        (vec![INI.into()], "[misc]\n".into())
    );
    assert_eq!(
        folder.run(&["report"]).exits(0).stdout.trim_end(),
        report(&folder, ".")
    );
}

#[test]
fn the_request_answers_from_unsaved_buffers() {
    let folder = Folder::fixture("redguard/clean");
    let mut client = Client::start(&folder);
    client.open(INI);
    assert_eq!(
        client.request("combat-ls/report", client.document(INI))["html"],
        report(&folder, INI)
    );
    client.replace(INI, "[attack80]", "[atack80]");
    let answer = client.request("combat-ls/report", client.document(INI));
    assert_has(
        answer["html"].as_str().unwrap(),
        &["Cutoff: attacks 81 to 88 never load"],
    );
    assert_eq!(answer["files"], json!([client.uri(INI)]));
    let refusal = client.call("combat-ls/report", client.document("notes.txt"));
    assert_has(
        refusal["error"]["message"].as_str().unwrap(),
        &["Only a readable COMBAT.INI"],
    );
}

#[test]
fn a_patch_links_to_itself_and_to_the_original() {
    let (patch, original) = ("Mods/A/INI Changes.txt", "backup/COMBAT.INI");
    let folder = Folder::new(&[
        (original, "[attack00]\ndamage=9\n[attack01]\ndamage=1\n"),
        (
            patch,
            "COMBAT.INI\n  [attack01]\n  damage = 5\n  dammage = 1\n",
        ),
    ]);
    let mut client = Client::start(&folder);
    let answer = client.request("combat-ls/report", client.document(patch));
    assert_eq!(
        items(&answer["files"])
            .iter()
            .map(|uri| client.path_of(uri))
            .collect::<Vec<_>>(),
        [original, patch]
    );
    let html = answer["html"].as_str().unwrap();
    assert_has(row(html, "attack00"), &[r#"data-at="0:1""#]);
    assert_has(
        row(html, "attack01"),
        &[r#"data-at="1:2""#, ">5<", "unknown-key, INI Changes.txt:4"],
    );
}

#[test]
fn no_number_decides_how_much_is_written() {
    let most = i32::MAX;
    let ini = format!(
        "[misc]\nmax_taunts={most}\n[attack00]\ntype=2\nnum_attacks={most}\nattack00={most}\nattack01=-{most}\n\
         [attack{most}]\ndamage={most}\nmin_range=-{most}\nmax_range={most}\nfirst_collide_frame={most}\n\
         collide_duration={most}\n[taunt2147483646]\ntype={most}\n[taunt{most}]\n"
    );
    let script = format!("instance FA_MY_W_FOCUS_2147483646 (C_FightAI) {{ move[0] = {most}; }};");
    let folder = Folder::new(&[
        (INI, &ini),
        ("FAI_A.d", &script),
        ("empty.ini", ""),
        ("FAI_B.d", ""),
    ]);
    for (path, empty) in [(INI, "empty.ini"), ("FAI_A.d", "FAI_B.d")] {
        assert!(report(&folder, path).len() < report(&folder, empty).len() + 15_000);
        assert!(folder.run(&["diff", empty, path]).exits(1).stdout.len() < 1000);
    }
}

#[test]
fn the_page_grows_in_step_with_a_faulty_project() {
    let [small, large] = [5, 50].map(|tactics| {
        let folder = Folder::new(&[]);
        fight_project(tactics, 2)
            .iter()
            .for_each(|(path, text)| folder.write(path, text));
        let html = report(&folder, ".");
        assert_eq!(html.matches("finding warning").count(), tactics * 17);
        html.len()
    });
    assert!(large < small * 10);
}

#[test]
fn a_live_report_comes_in_parts_and_is_said_to_be_outdated() {
    const OUTDATED: &str = "combat-ls/reportOutdated";
    let folder = Folder::fixture("redguard/stack");
    // No folder is open in the editor, and neither is any file that the report reads.
    let mut client = Client::start(&folder);
    // The first round may outdate a report that is made beside it, which would use up the notice.
    client.settle();
    let params = json!({"textDocument": {"uri": client.uri("Mod List.txt")}, "live": true});
    for (path, old, new, shown) in [
        (
            "Mods/Harder Guards/INI Changes.txt",
            "damage = 12",
            "damage = 7171",
            "7171",
        ),
        ("Game/backup/COMBAT.INI", "damage=4", "damage=4444", "4444"),
        (
            "Mods/Guard Kick/RTX Changes.txt",
            "boot",
            "heel",
            "Mind my heel",
        ),
    ] {
        let before = client.request("combat-ls/report", params.clone());
        assert!(!before["main"].as_str().unwrap().contains(shown));
        assert_has(before["title"].as_str().unwrap(), &["Mod List.txt"]);
        // This lets go of all that is not in use.
        client.open_as("Other/COMBAT.INI", "");
        client.close("Other/COMBAT.INI");
        client.settle();

        folder.replace(path, old, new);
        client.receive_until(|message| message["method"] == OUTDATED);
        // The file may be seen while it is only half written.
        let is_shown = (0..600).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(50));
            let after = client.request("combat-ls/report", params.clone());
            after["main"]
                .as_str()
                .is_some_and(|main| main.contains(shown))
        });
        assert!(is_shown, "{path}");
    }
}
