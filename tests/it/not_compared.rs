//! `diff` never gives a false all-clear: it names each change with its cause, and whatever it didn't compare.

use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};

use crate::gothic_diff::{diff, edited};
use crate::support::*;

const MONSTERS: &str = "Story/NPC/Monsters.d";
const HELPERS: &str = "Story/NPC_Helpers.d";
const STORY: &str = "Story/NPC/Story.d";
pub const SAME: &str = "The game loads the same";

/// The fixture twice, each with its version of one more script.
pub fn with_story(old: &str, new: &str) -> [Folder; 2] {
    [old, new].map(|text| {
        let folder = Folder::fixture("gothic2");
        folder.write(STORY, text);
        folder
    })
}

pub fn between([old, new]: &[Folder; 2], arguments: &[&str]) -> Run {
    new.run(&[&["diff", old.path("").to_str().unwrap(), "."], arguments].concat())
}

pub fn json_between(folders: &[Folder; 2]) -> Value {
    between(folders, &["--format", "json"]).json()
}

#[test]
fn other_declarations_are_named_in_every_format_and_leave_the_status_0() {
    let folders = with_story(
        "func void B_GiveXP (var int n) { n += 1; }; const int A = 1, B = 2; var int gone;",
        "func void B_GiveXP (var int n) { n += 2; }; const int A = 1, B = 3; func void Fresh () {};",
    );
    let found = json_between(&folders);
    let mut names = texts(&found["not_compared"], "");
    names.sort();
    assert_eq!(
        json!([found["changes"], names]),
        json!([[], ["B", "B_GiveXP", "Fresh", "gone"]])
    );
    folders[1].replace(MONSTERS, "STRENGTH] = 8", "STRENGTH] = 9");
    for format in ["text", "markdown"] {
        let words = ["4 declarations", "B_GiveXP"];
        assert_has(
            &between(&folders, &["--format", format]).exits(1).stdout,
            &words,
        );
        between(&folders, &["--format", format, "-o", "notes.md"]).exits(0);
        assert_has(&folders[1].read("notes.md"), &words);
    }
    folders[1].replace(MONSTERS, "STRENGTH] = 9", "STRENGTH] = 8");
    let text = between(&folders, &[]).exits(0).stdout;
    assert!(
        text.contains("the fights that combat-ls compares") && !text.contains(SAME),
        "{text}"
    );
}

#[test]
fn comments_spacing_case_and_order_do_not_count() {
    let folders = with_story(
        "func void F (var int n) { n += 1; }; var int x;",
        "var int X; // Now first.\r\nFUNC VOID f(VAR INT N)\r\n{\tN+=1; /* one more */ };",
    );
    folders[1].replace("Anims/Tusker.mds", "aniEnum", "// All of them.\nANIENUM");
    assert_has(&between(&folders, &[]).exits(0).stdout, &[SAME]);
}

#[test]
fn what_a_dialect_hides_is_named_too() {
    for (old, new, name) in [
        ("#if A", "#if B", "Story.d"),
        (
            "func void F () { 1; }; func void F () { 3; };",
            "func void F () { 2; }; func void F () { 3; };",
            "F",
        ),
        (
            "func void F () { while (1) {}; };",
            "func void F () { while (2) {}; };",
            "F",
        ),
    ] {
        assert_eq!(
            json_between(&with_story(old, new))["not_compared"],
            json!([name])
        );
    }
}

#[test]
fn a_helper_or_a_constant_is_named_once_as_the_cause() {
    let folder = edited(&[
        (HELPERS, "100 * rank", "110 * rank"),
        (HELPERS, "\"Head\"", "\"Bald\""),
        ("Story/NPC/Humans.d", "level = 18", "level = 19"),
    ]);
    let found = diff(&folder, "json").exits(1).json();
    let humans = ["Sld_900_Duelist", "Bdt_901_Duelist", "Vlk_902_Hedge_Mage"];
    let subjects = Value::from_iter(
        items(&found["changes"])
            .iter()
            .map(|it| it["subjects"].clone()),
    );
    assert_eq!(
        subjects,
        json!([["B_SetRank", humans[0], humans[1], humans[2]], [humans[2]]])
    );
    assert_eq!(found["not_compared"], json!(["B_Dress"]));
    assert_has(
        &diff(&folder, "text").stdout,
        &["hit points 300 → 330 or 200 → 220 or 100 → 110"],
    );

    let story = |base| {
        format!(
            "const int BASE = {base}; const int POWER = BASE * 2;
            instance A (C_Npc) {{ attribute[ATR_STRENGTH] = POWER; }};
            instance B (C_Npc) {{ level = BASE; }};"
        )
    };
    let found = json_between(&with_story(&story(1), &story(2)));
    assert_eq!(items(&found["changes"]).len(), 1, "{found}");
    assert_eq!(
        json!([found["changes"][0]["subjects"], found["not_compared"]]),
        json!([["BASE", "A", "B"], []])
    );
}

#[test]
fn a_walking_range_is_compared() {
    let folders = with_story("", "");
    for (folder, range) in folders.iter().zip([100, 900]) {
        folder.replace(
            "_intern/Classes.d",
            "var int fight_range_base",
            "var int fight_range_g[GIL_MAX], fight_range_base",
        );
        folder.replace(
            "AI/AI_Intern/Species.d",
            "};",
            &format!("FIGHT_RANGE_G[GIL_TUSKER] = {range}; }};"),
        );
    }
    let text = between(&folders, &[]).exits(1).stdout;
    assert_has(
        &text,
        &["Gil_Values, for Tusker: walking range 320 → 1120 cm"],
    );
}

#[test]
fn a_value_that_becomes_unknown_comes_with_its_reason() {
    let folder = edited(&[(MONSTERS, "STRENGTH] = 8;", "STRENGTH] = Hlp_Random (8);")]);
    assert_has(
        &diff(&folder, "text").exits(1).stdout,
        &["strength 8 → unknown (depends on `Hlp_Random`"],
    );
}

#[test]
fn a_patch_that_lists_ikarus_still_adds_its_npc() {
    let folders = [(); 2].map(|()| Folder::fixture("installed"));
    let (patch, list) = ("Ninja/Fierce_Tusker", "Ninja/Fierce_Tusker/Content_G2.src");
    for folder in &folders {
        folder.write(list, "Ikarus\nLeGo\n".to_owned() + &folder.read(list));
    }
    let script = format!("{patch}/Old_Tusker.d");
    folders[1].write(
        &script,
        folders[1].read(&script) + "instance Calf (C_Npc) { level = 2; };",
    );
    let compare = || {
        let old = folders[0].path(patch);
        folders[1].run(&["diff", old.to_str().unwrap(), patch])
    };
    assert_has(&compare().exits(1).stdout, &["Calf is new"]);

    folders[1].write(&script, folders[0].bytes(&script));
    folders[1].write(
        "_work/Data/Scripts/Content/Story/Monsters.d",
        b"\xff\xfea\0",
    );
    let text = compare().exits(0).stdout;
    assert!(
        text.contains("UTF-16") && !text.contains("gone") && !text.contains(SAME),
        "{text}"
    );
}

#[test]
fn a_script_that_neither_side_can_read_is_no_all_clear() {
    let folders = with_story("", "");
    folders[0].write(STORY, b"\xff\xfea\0");
    folders[1].write(STORY, b"\xff\xfeb\0");
    let text = between(&folders, &["--format", "markdown"]).exits(0).stdout;
    assert!(
        text.contains("Story.d") && text.contains("UTF-16") && !text.contains(SAME),
        "{text}"
    );
}

#[test]
fn hits_are_counted_against_an_opponent_that_is_new() {
    let folders = with_story(
        "",
        "instance Knight (C_Npc) { attribute[ATR_HITPOINTS_MAX] = 80; };",
    );
    folders[1].replace(MONSTERS, "STRENGTH] = 8", "STRENGTH] = 40");
    let words = ["Moss_Toad takes 10 → 2 hits to bring down Knight"];
    assert_has(
        &between(&folders, &["--against", "Knight"]).exits(1).stdout,
        &words,
    );
    assert_has(
        &between(&folders, &["--against", "Knigt"]).exits(2).stderr,
        &["Did you mean `Knight`?"],
    );
    folders[1].write("combat-ls.toml", "against = 'Knight'");
    assert_has(&between(&folders, &[]).exits(1).stdout, &words);
}

#[test]
fn a_copy_is_not_called_that_of_a_twin() {
    let folders = with_story("", "");
    let tactic = |number| folders[0].read("FAI/FAI_Tusker.d").replace("_33", number);
    for folder in &folders {
        folder.write("FAI/FAI_Twin_A.d", tactic("_22"));
        folder.write("FAI/FAI_Twin_B.d", tactic("_44"));
    }
    folders[1].write("FAI/FAI_Copy.d", tactic("_45"));
    assert_has(
        &between(&folders, &[]).stdout,
        &["the same moves as tactics 22, 33 and 44"],
    );
    folders[1].replace(MONSTERS, "FAI_TUSKER", "45");
    assert_has(&between(&folders, &[]).stdout, &["as a copy of tactic 33"]);
}

const OWN_CODE: &str = "const int OnDamage_Hit = 6736583;
func int Bonus () { return 1; };
func void Own_Damage () { Bonus (); };
";

fn hooked(call: &str) -> String {
    format!("{OWN_CODE}const int BASE_GAME = 2; const string NAME = \"Own_Damage\";
        func void Init () {{ const int done = 0, HERE = 6736583; if (done) {{ return; }}; {call} done = 1; }};")
}

#[test]
fn a_mods_own_damage_code_is_found_by_its_address() {
    let folder = Folder::fixture("gothic2");
    let hook = "HookEngine (OnDamage_Hit, 5, \"OWN_DAMAGE\");";
    for (call, is_found) in [
        (hook, true),
        ("HookEngineF (6736583, 5, Own_Damage);", true),
        ("hookEngineS (HERE + 2, 5, NAME);", true),
        (
            "HookEngineI (0x66CAC7, 5, MEM_GetFuncID (Own_Damage));",
            true,
        ),
        (
            "HookEngineF (MEMINT_SwitchG1G2 (7567329, 6736583), 5, Own_Damage);",
            true,
        ),
        (&format!("if (BASE_GAME == 2) {{ {hook} }};"), true),
        (&format!("while (1) {{ {hook} }};"), true),
        (
            "HookEngineF (MEMINT_SwitchG1G2 (6736583, 1), 5, Own_Damage);",
            false,
        ),
        ("HookEngineF (7567329, 5, Own_Damage);", false),
        ("HookEngineF (6737712, 5, Own_Damage);", false),
        (&format!("if (BASE_GAME == 1) {{ {hook} }};"), false),
        (
            &format!("if (BASE_GAME == 2) {{ }} else {{ {hook} }};"),
            false,
        ),
        (&format!("if (BASE_GAME != 1) {{ return; }}; {hook}"), false),
        (&format!("/* {hook} */"), false),
    ] {
        folder.write(STORY, hooked(call));
        let expected =
            is_found.then(|| json!({"function": "Own_Damage", "path": STORY, "line": 3}));
        let found = folder.show(".")["own_damage_code"]
            .to_string()
            .replace("\\\\", "/");
        assert_eq!(found, json!(Vec::from_iter(expected)).to_string(), "{call}");
    }
    let first = Folder::fixture("gothic1");
    first.write(STORY, hooked("HookEngineF (7567329, 5, Own_Damage);"));
    assert_eq!(
        first.show(".")["own_damage_code"][0]["function"],
        "Own_Damage"
    );
}

#[test]
fn own_damage_code_is_named_beside_the_hits_and_a_change_to_it_is_a_change() {
    let story = hooked("HookEngineF (OnDamage_Hit, 5, Own_Damage);");
    let folders = with_story(&story, &story);
    let (new, words) = (&folders[1], ["Own_Damage", "has its own damage code"]);
    for command in [
        &["show", "--npc", "Tusker"][..],
        &["show", "--against", "Tusker"],
        &["report"],
    ] {
        assert_has(&new.run(command).exits(0).stdout, &words);
    }
    let mut client = Client::start(new);
    client.open(MONSTERS);
    assert_has(&client.hover(MONSTERS, "Moss_Toad"), &words);
    assert_has(&between(&folders, &[]).exits(0).stdout, &words);
    new.replace(STORY, "return 1", "return 2");
    assert_has(
        &between(&folders, &[]).exits(1).stdout,
        &["Own_Damage has changed, in Bonus"],
    );
    new.write(STORY, hooked(""));
    assert_has(
        &between(&folders, &[]).exits(1).stdout,
        &["Own_Damage no longer runs"],
    );
}

/// Where each word, number, string or sign of a script lies, outside its comments.
fn tokens(text: &str) -> Vec<std::ops::Range<usize>> {
    let is_word = |sign: char| sign.is_alphanumeric() || sign == '_';
    let (mut found, mut start) = (Vec::new(), 0);
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let length = match first {
            '/' if rest.starts_with("//") => rest.find('\n').unwrap_or(rest.len()),
            '"' => rest[1..].find('"').unwrap() + 2,
            _ if is_word(first) => rest.find(|sign| !is_word(sign)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        if !first.is_whitespace() && !rest.starts_with("//") {
            found.push(start..start + length);
        }
        start += length;
    }
    found
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn one_changed_token_is_always_named(
        file: Index,
        token: Index,
        new in prop::sample::select(vec!["7331", "Other", "\"x\"", "(", "}", ""]),
    ) {
        let folder = Folder::fixture("gothic2");
        let mut paths = folder.files();
        let is_fight_ai = |path: &str| path.starts_with("FAI/") || path.ends_with("Fight.d");
        paths.retain(|path| (path.ends_with(".d") || path.ends_with(".mds")) && !is_fight_ai(path));
        let path = file.get(&paths);
        let mut text = folder.read(path);
        let range = token.get(&tokens(&text)).clone();
        prop_assume!(text[range.clone()] != *new);
        text.replace_range(range, &format!(" {new} "));
        folder.write(path, encoding_rs::WINDOWS_1252.encode(&text).0);

        let found = diff(&folder, "json");
        let (changes, others) = (found.json()["changes"].take(), found.json()["not_compared"].take());
        prop_assert!(changes != json!([]) || others != json!([]), "{text}");
        prop_assert_eq!(found.status, i32::from(changes != json!([])));
        for format in ["text", "markdown"] {
            let words = diff(&folder, format).stdout.replace('\\', "");
            prop_assert!(!words.contains(SAME), "{text}");
            prop_assert!(others[0].as_str().is_none_or(|name| words.contains(name)), "{words}");
        }
    }
}
