//! `report -o NAME.xlsx`, read back by another library than the one that writes it.

use std::io::{Cursor, Read};

use calamine::{Data, Reader, Xlsx};
use serde_json::{Map, Value, json};

use crate::support::*;

const BOOK: &str = "balance.xlsx";
const WHY: &str = "Unknown, and why";
const MONSTERS: &str = "Story/NPC/Monsters.d";

struct Book(Vec<u8>);

impl Book {
    #[track_caller]
    fn of(folder: &Folder, options: &[&str]) -> Self {
        folder
            .run(&[&["report", "-o", BOOK], options].concat())
            .exits(0);
        Self(folder.bytes(BOOK))
    }

    fn reader(&self) -> Xlsx<Cursor<&Vec<u8>>> {
        Xlsx::new(Cursor::new(&self.0)).unwrap()
    }

    /// Each row as an object, by the heads. An empty cell is `null`.
    fn rows(&self, sheet: &str) -> Vec<Value> {
        let range = self.reader().worksheet_range(sheet).unwrap();
        let heads = range.headers().unwrap();
        let value = |cell: &Data| match cell {
            Data::Empty => Value::Null,
            Data::Float(number) if number.fract() == 0.0 => json!(*number as i64),
            Data::Float(number) => json!(number),
            Data::String(text) => json!(text),
            other => panic!("a cell holds {other:?}"),
        };
        let object =
            |row: &[Data]| Map::from_iter(heads.iter().cloned().zip(row.iter().map(value)));
        range.rows().skip(1).map(|row| object(row).into()).collect()
    }

    /// The cells below `heads`, of the row that starts with `name`.
    #[track_caller]
    fn cells(&self, sheet: &str, name: &str, heads: &[&str]) -> Value {
        let starts_so = |row: &Value| row.as_object().unwrap().values().next().unwrap() == name;
        let row = self.rows(sheet).into_iter().find(starts_so).unwrap();
        heads
            .iter()
            .map(|head| row.get(head).expect(head).clone())
            .collect()
    }

    fn notes(&self) -> String {
        let range = self.reader().worksheet_range("Notes").unwrap();
        range.rows().map(|row| row[0].to_string()).collect()
    }

    fn xml(&self, sheet: usize) -> String {
        let mut archive = zip::ZipArchive::new(Cursor::new(&self.0)).unwrap();
        let path = format!("xl/worksheets/sheet{sheet}.xml");
        let mut text = String::new();
        archive
            .by_name(&path)
            .unwrap()
            .read_to_string(&mut text)
            .unwrap();
        text
    }
}

#[test]
fn each_sheet_has_a_frozen_head_with_filters_and_ends_with_the_reasons() {
    let gothic = ["NPCs", "Weapons", "Armour", "Spells", "Tactics"];
    let redguard = ["Attacks", "Defences", "Enemies", "Taunts"];
    for (fixture, sheets) in [("gothic2", &gothic[..]), ("redguard/arena", &redguard)] {
        let book = Book::of(&Folder::fixture(fixture), &[]);
        assert_eq!(book.reader().sheet_names(), [sheets, &["Notes"]].concat());
        for (sheet, number) in sheets.iter().zip(1..) {
            let rows = book.rows(sheet);
            assert_eq!(
                rows[0].as_object().unwrap().keys().next_back().unwrap(),
                WHY
            );
            let filter_end = format!("{}\"/>", rows.len() + 1);
            let xml = book.xml(number);
            let (before, filter) = xml.split_once("<autoFilter ref=\"A1:").unwrap();
            assert_has(before, &["ySplit=\"1\"", "state=\"frozen\""]);
            assert!(
                filter
                    .trim_start_matches(char::is_alphabetic)
                    .starts_with(&filter_end)
            );
        }
    }
}

#[test]
fn the_rows_are_those_of_json() {
    let folder = Folder::fixture("gothic2");
    folder.replace(
        "_intern/Classes.d",
        "var int range",
        "var int value; var int range",
    );
    folder.replace(
        "Items/Weapons.d",
        "range = 100;",
        "range = 100; value = 750;",
    );
    let (book, shown) = (
        Book::of(&folder, &[]),
        folder.run(&["show", "--format=json"]).json(),
    );
    let check = |sheet, list: &str, columns: &[(&str, &str)]| {
        let all = [
            columns,
            &[
                ("Name", "/display_name"),
                ("File", "/path"),
                ("Line", "/line"),
            ],
        ];
        for row in book.rows(sheet) {
            let is_it = |entry: &&Value| entry["name"] == row["In the scripts"];
            let entry = items(&shown[list]).iter().find(is_it).unwrap();
            for (head, pointer) in all.concat() {
                assert_eq!(row.get(head), entry.pointer(pointer), "{head} of {entry}");
            }
        }
        book.rows(sheet).len()
    };
    let npc_columns = [
        ("Level", "/level"),
        ("Hit points", "/hitpoints"),
        ("Placed", "/placed"),
    ];
    assert_eq!(
        check("NPCs", "npcs", &npc_columns),
        items(&shown["npcs"]).len()
    );
    assert_eq!(
        check(
            "Weapons",
            "items",
            &[("Damage", "/damage"), ("Price", "/price")]
        ),
        3
    );
    assert_eq!(
        check(
            "Armour",
            "items",
            &[("Edge protection", "/protection/edge")]
        ),
        2
    );
    assert!(check("Spells", "spells", &[("Damage", "/damage")]) > 0);
    assert_eq!(
        book.cells(
            "Weapons",
            "ItMw_Rapier",
            &["Price", "Needs strength", "File", "Line"]
        ),
        json!([750, 0, "Items/Weapons.d", 3])
    );
    let situation = &shown["tactics"][0]["situations"][0];
    let row = &book.rows("Tactics")[0];
    assert_eq!(
        json!([row["Situation"], row["Defence"], row["File"], row["Line"]]),
        json!([situation["name"], 1, "FAI/FAI_Duelist.d", situation["line"]])
    );
}

#[test]
fn hits_are_against_the_chosen_hero() {
    let folder = Folder::fixture("gothic2");
    let hits = |options: &[&str], hero: &str| {
        let head = format!("Its hits on {hero}");
        Book::of(&folder, options).cells("NPCs", "Tusker", &[&head])
    };
    assert_eq!(hits(&[], "PC_Hero"), json!([1]));
    assert_eq!(hits(&["--hero", "veteran"], "veteran"), json!([3]));
    folder.replace(
        "combat-ls.toml",
        "[heroes",
        "against = \"veteran\"\n[heroes",
    );
    assert_eq!(hits(&[], "veteran"), json!([3]));
    let page = folder.run(&["report", "--against", "PC_Hero"]).exits(0);
    assert_has(
        &page.stdout,
        &["autocomplete=\"off\"><option value=\"PC_Hero\">"],
    );
    let refused = folder.run(&["report", "-o", "a.xlsx", "--hero", "veteren"]);
    assert_has(&refused.exits(2).stderr, &["Did you mean `veteran`?"]);
}

#[test]
fn an_unknown_is_an_empty_cell_with_its_reason() {
    let folder = Folder::fixture("gothic2");
    folder.replace(MONSTERS, "level = 4;", "level = Hlp_Random (4);");
    assert_eq!(
        Book::of(&folder, &[]).cells("NPCs", "Moss_Toad", &["Level", "Hit points", WHY]),
        json!([
            null,
            30,
            "Level: depends on Hlp_Random (Monsters.d, line 36)."
        ])
    );
}

#[test]
fn a_name_stays_text_whatever_it_looks_like() {
    let long = "\u{a0}x".repeat(20_000) + "y";
    for name in [
        "=1+1",
        "+1",
        "007",
        "1/2",
        "@A1",
        "<b>&_x0041_",
        "Größe",
        &long,
    ] {
        let folder = Folder::fixture("gothic2");
        folder.replace(MONSTERS, "\"Mooskröte\"", &format!("\"{name}\""));
        let book = Book::of(&folder, &[]);
        let shown = book.cells("NPCs", "Moss_Toad", &["Name"]);
        assert!(
            shown[0] == name || (name == long && shown[0].is_string()),
            "{shown}"
        );
        assert!(!book.xml(1).contains("<f>"));
    }
}

#[test]
fn redguards_rows_say_what_loads_and_where_it_is_written() {
    let faulty = Book::of(&Folder::fixture("redguard/faulty"), &[]);
    let loads = |name| faulty.cells("Attacks", name, &["Loads"]);
    assert_eq!(
        [loads("attack00"), loads("attack05")],
        [json!(["yes"]), json!(["no"])]
    );
    assert_has(&faulty.notes(), &["never load", "game-dir", "has 1 error"]);

    let stack = Folder::fixture("redguard/stack");
    let cells = ["damage", "File", "Line"];
    let cells = Book::of(&stack, &["Mod List.txt"]).cells("Attacks", "attack02", &cells);
    let shown = stack.run(&["show", "Mod List.txt", "--format=json"]).json();
    let attack = &shown["attacks"][2];
    assert_eq!(cells, json!([12, attack["path"], attack["line"]]));
    let text = stack.read(attack["path"].as_str().unwrap());
    let line = text
        .lines()
        .nth(attack["line"].as_u64().unwrap() as usize - 1);
    assert_eq!(line.map(str::trim), Some("[attack02]"));

    let arena = Book::of(&Folder::fixture("redguard/arena"), &[]);
    assert_eq!(
        arena.cells(
            "Enemies",
            "TROLL",
            &["Health", "Closes in to", "Mean damage"]
        ),
        json!([120, 42083, 4.5])
    );
}

#[test]
fn a_workbook_replaces_only_a_workbook_and_is_never_read() {
    let folder = Folder::fixture("gothic2");
    let before = folder.show(".");
    folder.write(BOOK, "not even a workbook");
    assert_eq!(folder.show("."), before);
    assert!(!Book::of(&folder, &[]).rows("NPCs").is_empty());
    folder.run(&["report", "-o", "UPPER.XLSX"]).exits(0);
    assert!(folder.bytes("UPPER.XLSX").starts_with(b"PK"));
    let refused = folder.run(&["report", "-o", "balance.csv"]).exits(2);
    assert_has(&refused.stderr, &[".xlsx"]);
    assert!(!folder.path("balance.csv").exists());
}

#[test]
fn the_best_way_is_unknown_if_one_way_is() {
    let folder = Folder::fixture("gothic2");
    let by_chance = "attribute[ATR_STRENGTH] = Hlp_Random (200); HitChance[NPC_TALENT_BOW] = 60;";
    let archer = |name: &str, dexterity: i32| {
        format!(
            "instance {name} (C_Npc) {{ attribute[ATR_DEXTERITY] = {dexterity}; \
            EquipItem (self, ItRw_Hunting_Bow); EquipItem (self, ItMw_Cudgel); {by_chance} }};\n"
        )
    };
    let archers = archer("Brute", 45) + &archer("Sniper", 900);
    folder.write("Story/NPC/Archers.d", archers);
    let book = Book::of(&folder, &["--hero", "veteran"]);
    let heads = ["Its hits on veteran", "With"];
    assert_eq!(book.cells("NPCs", "Brute", &heads), json!([null, null]));
    assert_has(
        book.cells("NPCs", "Brute", &[WHY])[0].as_str().unwrap(),
        &[heads[0], "Hlp_Random"],
    );
    // No way can beat one hit.
    assert_eq!(book.cells("NPCs", "Sniper", &heads), json!([1, "bow"]));

    let table = folder.run(&["show", "--against", "veteran"]).stdout;
    let row = table.lines().find(|row| row.starts_with("Brute")).unwrap();
    assert!(row.contains("unknown") && !row.contains("bow"), "{row}");
    let page = folder.run(&["report", "--hero", "veteran"]).stdout;
    let (_, row) = page.split_once("id=\"npc-Brute\"").unwrap();
    let (row, _) = row.split_once("</tbody>").unwrap();
    assert!(!row.contains("class=\"way\""), "{row}");
}

#[test]
fn an_enemy_names_the_file_of_his_map() {
    let (folder, map) = (Folder::fixture("redguard/arena"), "backup/maps/CAVE.RGM");
    let book = Book::of(&folder, &[]);
    assert_eq!(book.cells("Enemies", "TROLL", &["File"]), json!([map]));
    let troll = &folder.run(&["show", "--format", "json"]).json()["actors"][2];
    assert_eq!(json!([troll["path"], troll["line"]]), json!([map, null]));
}
