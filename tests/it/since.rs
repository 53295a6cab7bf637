//! `--since`, which reads a git revision.

use crate::support::generate::tactic;
use crate::support::*;

#[track_caller]
fn git(folder: &Folder, arguments: &[&str]) -> String {
    let identity = [
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@localhost",
        "-c",
        "core.autocrlf=false",
    ];
    Run::of(folder.command("git").args(identity).args(arguments))
        .exits(0)
        .stdout
}

fn commit(folder: &Folder) {
    git(folder, &["init", "--quiet"]);
    git(folder, &["add", "--all"]);
    git(folder, &["commit", "--quiet", "--message", "before"]);
}

fn new_rules(folder: &Folder, path: &str) -> Vec<String> {
    texts(
        &folder
            .run(&["check", path, "--since", "HEAD", "--format", "json"])
            .json(),
        "/rule",
    )
}

#[test]
fn only_new_findings_are_reported() {
    let folder = Folder::fixture("gothic2");
    commit(&folder);
    folder.replace(
        "FAI/FAI_Moor_Stalker.d",
        "instance",
        "// moved down\n\ninstance",
    );
    std::fs::rename(
        folder.path("FAI/FAI_Duelist.d"),
        folder.path("FAI/FAI_Fencer ä.d"),
    )
    .unwrap();
    let run = folder
        .run(&["check", "--since", "HEAD", "--fail-on", "hint"])
        .exits(0);
    assert_has(&run.stdout, &["no findings", "Not shown: 2 findings"]);

    folder.replace("FAI/FAI_Tusker.d", "move[3]", "move[4]");
    folder.write("Spare/New.d", tactic(40, 1));
    assert_eq!(new_rules(&folder, "."), ["slot-gap", "file-not-included"]);
    assert_eq!(new_rules(&folder, "Spare/New.d"), ["file-not-included"]);
}

#[test]
fn diff_compares_with_a_revision_and_touches_nothing() {
    let folder = Folder::fixture("gothic2");
    commit(&folder);
    folder.run(&["diff", "--since", "HEAD"]).exits(0);
    folder.replace(
        "Story/NPC/Monsters.d",
        "[ATR_STRENGTH] = 130",
        "[ATR_STRENGTH] = 177",
    );
    std::fs::remove_file(folder.path("FAI/FAI_Moss_Toad.d")).unwrap();
    let status = git(&folder, &["status", "--porcelain"]);
    let run = Run::of(
        folder
            .command(BINARY)
            .current_dir(folder.path("FAI"))
            .args(["diff", "--since", "HEAD", ".."]),
    );
    assert_has(&run.exits(1).stdout, &["130 → 177", "no longer loads"]);
    assert_eq!(git(&folder, &["status", "--porcelain"]), status);
}

#[test]
fn the_original_needs_no_commit() {
    let (folder, patch) = (
        Folder::fixture("redguard/manager"),
        "Mods/Harder Guards/INI Changes.txt",
    );
    folder.write(".gitignore", "backup\n");
    commit(&folder);
    assert_eq!(
        (folder.rules().len(), new_rules(&folder, ".").len()),
        (1, 0)
    );
    folder.run(&["diff", "--since", "HEAD", patch]).exits(0);
}

#[test]
fn a_wrong_revision_or_folder_is_named() {
    let folder = Folder::fixture("gothic2");
    assert_has(
        &folder.run(&["check", "--since", "HEAD"]).exits(2).stderr,
        &["can't read the repository"],
    );
    commit(&folder);
    for revision in ["--since=v9", "--since=--output=x"] {
        assert_has(
            &folder.run(&["diff", revision]).exits(2).stderr,
            &["git has no revision"],
        );
    }
    folder.write("new/COMBAT.INI", "[misc]");
    assert_has(
        &folder
            .run(&["diff", "--since", "HEAD", "new"])
            .exits(2)
            .stderr,
        &["in HEAD, there is nothing"],
    );
}

#[test]
fn paths_for_github_start_at_the_repositorys_root() {
    let folder = Folder::new(&[(
        "mod [1]/COMBAT.INI",
        "[taunt00]\ntype=0\nrtx_label=abcd\ntype=0\n",
    )]);
    commit(&folder);
    let check = |format| {
        Run::of(
            folder
                .command(BINARY)
                .current_dir(folder.path("mod [1]"))
                .args(["check", "--format", format]),
        )
    };
    assert_has(&check("github").stdout, &["file=mod [1]/COMBAT.INI,"]);
    assert_eq!(check("json").json()[0]["path"], "COMBAT.INI");
    let run = &check("sarif").json()["runs"][0];
    let result = items(&run["results"])
        .iter()
        .find(|result| result["ruleId"] == "duplicate-key")
        .unwrap();
    assert_eq!(
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "mod%20%5B1%5D/COMBAT.INI"
    );
    assert_has(
        result["message"]["text"].as_str().unwrap(),
        &[&format!("]({})", result["relatedLocations"][0]["id"])],
    );
    assert!(
        texts(&run["tool"]["driver"]["rules"], "/help/text")
            .iter()
            .all(|help| help.len() > 40)
    );
}
