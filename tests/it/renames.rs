//! A rename in Gothic is complete and keeps every NPC's moves, or it is refused.

use std::collections::HashMap;

use crate::support::generate::{FIGHT_D, tactic};
use crate::support::*;

const WOLF: &str = "FAI/FAI_Wolf.d";
const CONTENT: &str = "Content.d";

fn game(content: &str) -> Folder {
    Folder::new(&[
        ("Fight.src", "Fight.d\nFAI\\FAI_*.d\n"),
        ("Fight.d", FIGHT_D),
        (WOLF, &tactic(22, 1)),
        ("FAI/FAI_Warg.d", &tactic(23, 1)),
        ("Gothic.src", CONTENT),
        (CONTENT, content),
    ])
}

fn rename(
    folder: &Folder,
    path: &str,
    at: &str,
    name: &str,
) -> Result<HashMap<String, String>, String> {
    let mut client = Client::start(folder);
    client.open(path);
    client.rename(path, at, name)
}

fn renumber(content: &str) -> Result<String, String> {
    let mut texts = rename(&game(content), WOLF, "FA_MY_W_FOCUS", "30")?;
    assert_eq!(texts[WOLF].matches("_30 ").count(), 17);
    Ok(texts.remove(CONTENT).unwrap_or_default())
}

#[test]
fn in_a_copy_only_the_file_at_hand_changes() {
    for copy in ["FAI/FAI_Wolf - Copy.d", "FAI/FAI_Wolf2.d", "Spare/Wolf.d"] {
        let folder = game("const int FAI_WOLF = 22;");
        folder.replace(
            WOLF,
            "// ",
            "const int BITE = 6; prototype P (C_FightAI) { move[0] = BITE; }; // ",
        );
        folder.write(copy, folder.bytes(WOLF));
        for (at, name) in [("FA_MY_W_FOCUS", "30"), ("BITE", "CLAW")] {
            assert_eq!(
                Vec::from_iter(rename(&folder, copy, at, name).unwrap().into_keys()),
                [copy]
            );
        }
        assert_has(
            &rename(&folder, copy, "FA_MY_W_FOCUS", "23").unwrap_err(),
            &["exists already"],
        );
    }
}

#[test]
fn every_way_to_name_the_number_follows() {
    let cases = [
        "const int BASE = 21 + 1; const int FAI_WOLF = «BASE»; instance A (C_Npc) { fight_tactic = FAI_WOLF; };",
        "const int FAI_WOLF = «22», FAI_DOG = FAI_WOLF; const int OTHER = 22;",
        "const int FAI_WARG = 23; const int FAI_WOLF = «FAI_WARG - 1»;",
        "func int F () { self.fight_tactic = («22»); return (self.fight_tactic != («22»)); };",
        "func void F () { if (self.fight_tactic == «22») { self.level = self.fight_tactic; }; };",
        "func void F () { if self.level > 1 && (self.fight_tactic == «22») == 1 { return; }; };",
        "func void F () { if (self.fight_tactic == «22» || «22» != other.fight_tactic) { self.level = 22; }; };",
    ];
    for case in cases {
        let parts: Vec<_> = case.split(['«', '»']).collect();
        let wanted = parts
            .iter()
            .enumerate()
            .map(|(index, part)| if index % 2 == 0 { *part } else { "30" });
        assert_eq!(renumber(&parts.concat()), Ok(wanted.collect()));
    }
}

#[test]
fn what_would_change_an_npcs_moves_is_refused() {
    let cases = [
        (
            "const int FAI_WOLF = 22; const int FAI_WARG = FAI_WOLF + 1;",
            "`FAI_WARG` in Content.d",
        ),
        (
            "const int FAI_WOLF = 22; instance Warg (C_Npc) { fight_tactic = FAI_WOLF + 1; };",
            "`Warg` in Content.d",
        ),
        (
            "func void Set (var int n) { self.fight_tactic = n; }; instance Pup (C_Npc) { Set (22); };",
            "gives 22 to `Set`",
        ),
        (
            "func void Set (var int n) { self.fight_tactic = n; }; instance Pup (C_Npc) { Set (20 + 2); };",
            "`Pup`",
        ),
        (
            "func int IsBig (var C_Npc npc) { return npc.fight_tactic >= 20; };",
            "how high",
        ),
        (
            "func int Row (var C_Npc npc) { return 3 * (npc.fight_tactic); };",
            "how high",
        ),
        (
            "func void Later () { self.fight_tactic = 22 self.level = 1; };",
            "Line 1 of Content.d may use this tactic's number, but a syntax error",
        ),
        (
            "func void Set (var int n) { self.fight_tactic = n; }; func void Later () { 1 1 Set (22); };",
            "a syntax error",
        ),
        (
            "const int BASE = 22; func void Later () { self.fight_tactic = BASE; };",
            "as `BASE`",
        ),
        (
            "const int FAI_WOLF = 22; instance Toad (C_Npc) { fight_tactic = 30; };",
            "`Toad` has the number 30",
        ),
        (
            "const int FAI_WOLF = 22; func void Later () { self.fight_tactic = 30; };",
            "uses the number 30",
        ),
    ];
    for (content, reason) in cases {
        assert_has(&renumber(content).unwrap_err(), &[reason]);
    }
}

#[test]
fn no_tactic_takes_the_number_of_npcs_without_one() {
    let folder = game("instance Nobody (C_Npc) { level = 1; };");
    assert_has(
        &rename(&folder, WOLF, "FA_MY_W_FOCUS", "0").unwrap_err(),
        &["`Nobody` has the number 0"],
    );
}

#[test]
fn nothing_is_renamed_without_every_script() {
    for path in ["FAI/FAI_Warg.d", CONTENT] {
        let folder = game("");
        folder.write(path, b"\xff\xfe/\0/\0");
        assert_has(
            &rename(&folder, "Fight.d", "MOVE_WAIT", "REST").unwrap_err(),
            &[path.trim_start_matches("FAI/"), "UTF-16"],
        );
        assert_eq!(folder.rules(), ["unreadable-file"]);
    }
    let folder = game("");
    folder.write("Fight.src", "Fight.d\nFAI\\FAI_Wolf.d\nFAI\\FAI_Wrag.d");
    assert_has(
        &rename(&folder, "Fight.d", "MOVE_WAIT", "REST").unwrap_err(),
        &["FAI_Wrag.d", "matches no file"],
    );
    assert_has(
        &rename(&folder, "FAI/FAI_Warg.d", "MOVE_WAIT", "REST").unwrap_err(),
        &["matches no file"],
    );
    folder.write("Fight.src", "Fight.d\nFAI\\FAI_Wolf.d");
    assert_has(
        &rename(&folder, "FAI/FAI_Warg.d", "MOVE_WAIT", "REST").unwrap_err(),
        &["in Fight.d"],
    );
}

#[test]
fn a_tactics_constant_is_renamed_in_the_content() {
    let content = "const int FAI_WOLF = 22, FAI_WARG = 23;\ninstance A (C_Npc) { name = \"FAI_WOLF\"; fight_tactic = fai_wolf; };";
    let folder = game(content);
    let renamed = rename(&folder, CONTENT, "fai_wolf", "FAI_DOG").unwrap();
    assert_eq!(
        renamed[CONTENT],
        content
            .replacen("FAI_WOLF", "FAI_DOG", 1)
            .replace("fai_wolf", "FAI_DOG")
    );
    assert_has(
        &rename(&folder, CONTENT, "FAI_WOLF", "30").unwrap()[WOLF],
        &["FA_MY_W_FOCUS_30"],
    );
    for (name, reason) in [
        ("FAI_WARG", "already"),
        ("DOG", "Keep `FAI_`"),
        ("FAI_ł", "A to Z"),
    ] {
        assert_has(
            &rename(&folder, CONTENT, "FAI_WOLF", name).unwrap_err(),
            &[reason],
        );
    }
    folder.write("Gothic.src", "Content.d\nStory\\*.d");
    assert_has(
        &rename(&folder, CONTENT, "FAI_WOLF", "FAI_DOG").unwrap_err(),
        &["scripts that aren't here"],
    );
}
