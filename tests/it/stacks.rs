//! A stack of patches is judged once, and each finding still goes to the patch that causes it.

use crate::limits::capped;
use crate::support::generate::mod_stack;
use crate::support::marks::ini;
use crate::support::*;

const ORIGINAL: &str = "[misc]\nmax_taunts=2\n...\n[attack00]\n...\n[attack01]\n...\n[attack02]\ntype=2\nnum_attacks=1\nattack00=1\n";

pub fn patch_of(name: &str) -> String {
    format!("Mods/{name}/INI Changes.txt")
}

/// The mods A, B and so on, all turned on. Each text gets the file's name and its indent.
pub fn stack_of(patches: &[&str]) -> Folder {
    let folder = Folder::new(&[("backup/COMBAT.INI", &ini(ORIGINAL))]);
    let mut list = String::new();
    for (name, text) in ('A'..).zip(patches) {
        let lines: String = ini(text)
            .lines()
            .map(|line| format!("  {line}\n"))
            .collect();
        folder.write(&patch_of(&name.to_string()), format!("COMBAT.INI\n{lines}"));
        list += &format!("true\t{name}\n");
    }
    folder.write("Mod List.txt", list);
    folder
}

/// "A:2 warning missing-field", with the mod and the line.
pub fn blamed(folder: &Folder) -> Vec<String> {
    let describe = |finding: &serde_json::Value| {
        let text = |key: &str| finding[key].as_str().unwrap().to_owned();
        let path = text("path").replace('\\', "/");
        let name = path.split('/').nth(1).unwrap_or("list");
        format!(
            "{name}:{} {} {}",
            finding["line"],
            text("severity"),
            text("rule")
        )
    };
    items(&folder.findings()).iter().map(describe).collect()
}

#[test]
fn a_mistake_stays_with_its_patch_when_a_later_one_changes_the_section() {
    for (patches, expected) in [
        (
            ["[attack03]\ndamage=1", "[attack03]\nforce=1"],
            "A:2 warning missing-field",
        ),
        (
            ["[attack03]\n... -arc\n", "[attack03]\narc=9"],
            "A:2 warning missing-field",
        ),
        (
            ["[attack03]\nforce=1", "[attack03]\ndamage=1"],
            "A:2 warning missing-field",
        ),
        (
            ["[attack04]\n...\n", "[attack04]\nelevation=1"],
            "A:2 error scan-cutoff",
        ),
        (
            ["[attack01]\ndamage=3.5", "[attack01]\ndamage=3"],
            "A:3 error invalid-number",
        ),
        (
            ["[attack01]\ndamge=3", "[attack01]\nforce=1"],
            "A:3 warning unknown-key",
        ),
        (
            ["[attack01]\ncollide_duration=0", "[attack01]\ndamage=9"],
            "A:3 warning never-hits",
        ),
        (
            ["[attack01]\nforce=1\nforce=2", "[attack01]\narc=9"],
            "A:4 warning duplicate-key",
        ),
    ] {
        assert_eq!(blamed(&stack_of(&patches)), [expected], "{patches:?}");
    }
}

#[test]
fn a_later_patch_is_blamed_for_what_it_breaks() {
    for (patches, expected) in [
        (
            ["[attack01]\nforce=1", "[attack01]\nmin_range=90000"],
            "B:3 warning never-hits",
        ),
        (
            ["[attack01]\nmax_range=50", "[attack01]\nmin_range=90"],
            "B:3 warning never-hits",
        ),
        (
            ["[attack03]\n...\n", "[attack03]\ntype=2"],
            "B:2 warning missing-field",
        ),
        (
            [
                "[attack02]\nnum_attacks=1",
                "[attack01]\ntype=2\nnum_attacks=1\nattack00=0",
            ],
            "B:3 warning nested-combo",
        ),
        (
            ["[attack00]\nforce=1", "[attack00]\ntype=\ndamage="],
            "B:2 error scan-cutoff",
        ),
        (
            ["[attack03]\n...\nforce=77", "[attack03]\nelevation=1"],
            "B:1 error patch-side-effect",
        ),
    ] {
        let mut found = blamed(&stack_of(&patches));
        found.retain(|finding| {
            !finding.contains("patch-conflict") && !finding.contains("duplicate-key")
        });
        assert_eq!(found, [expected], "{patches:?}");
    }
}

#[test]
fn a_fix_goes_into_the_patch_that_has_the_finding() {
    let folder = stack_of(&["[attack03]\ndamage=1", "[attack03]\nelevation=1"]);
    let later = folder.read(&patch_of("B"));
    folder.run(&["check", "--fix"]);
    assert_has(&folder.read(&patch_of("A")), &["  max_range=0\n"]);
    assert_eq!(folder.read(&patch_of("B")), later);
}

#[test]
fn a_gap_that_a_later_mod_fills_is_only_a_hint() {
    let folder = stack_of(&["[attack04]\n...\n", "[attack03]\n...\n"]);
    assert_eq!(blamed(&folder), ["A:2 hint scan-cutoff"]);
    assert_has(
        &texts(&folder.findings(), "/message")[0],
        &["the mod B is turned on too", "[attack03]"],
    );
    assert_has(
        &Client::start(&folder).hover(&patch_of("A"), "[attack04"),
        &["The game loads"],
    );
}

#[test]
fn a_line_that_later_mods_build_on_is_answered_once() {
    let combo = "[attack03]\n...\n[attack04]\ntype=2\nnum_attacks=1\nattack00=3";
    let folder = stack_of(&[combo, "[attack04]\nnum_attacks=1\n[attack03]\nelevation=1"]);
    let (mut client, path) = (Client::start(&folder), patch_of("A"));
    let hints = client.ask_file("inlayHint", &path);
    let mut positions: Vec<_> = items(&hints)
        .iter()
        .map(|hint| hint["position"].to_string())
        .collect();
    let total = positions.len();
    positions.sort();
    positions.dedup();
    assert!(total > 3 && positions.len() == total, "{hints}");
    let references = client.ask("references", &path, "[attack03");
    assert_eq!(client.places(&references).len(), 2, "{references}");
    assert_eq!(items(&client.ask_file("codeLens", &path)).len(), 1);
}

fn large_stack(mods: usize, attacks: usize) -> Folder {
    let folder = Folder::new(&[("backup/COMBAT.INI", &ini(ORIGINAL))]);
    for (path, text) in mod_stack(mods, attacks, 3) {
        folder.write(&path, text);
    }
    folder
}

#[test]
fn many_patches_full_of_findings_stay_small() {
    let folder = large_stack(200, 25);
    let run = Run::of(capped(&folder).args(["check", "--format", "concise"]));
    assert_has(&run.stderr, &["Checked 202 files: 5000 warnings."]);

    let mut client = Client::spawn(&folder, &mut capped(&folder));
    client.initialize(serde_json::json!({"capabilities": {}, "rootUri": client.uri("")}));
    client.open(&patch_of("Mod 0"));
    client.settle();
    assert_eq!(client.rules(&patch_of("Mod 199")).len(), 25);
    let symbols = client.request(
        "workspace/symbol",
        serde_json::json!({"query": "attack5002"}),
    );
    assert_eq!(texts(&symbols, "/name"), ["attack5002"]);
}

#[test]
fn a_huge_section_that_every_patch_changes_is_refused() {
    let folder = large_stack(20, 0);
    let comments = format!("; {}\n", "x".repeat(1000)).repeat(1000);
    folder.replace(
        "backup/COMBAT.INI",
        "[attack01]\n",
        &format!("[attack01]\n{comments}"),
    );
    assert_has(
        &folder.run(&["show", "Mod List.txt"]).exits(2).stderr,
        &["limit of 12 MiB"],
    );
}
