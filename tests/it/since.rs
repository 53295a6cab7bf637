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

/// Gives a tactic of the fixture a mistake that it hasn't.
fn add_gap(folder: &Folder, tactics: &str) {
    folder.replace(&format!("{tactics}/FAI_Tusker.d"), "move[3]", "move[4]");
}

fn fixture_in(name: &str) -> Folder {
    let (folder, fixture) = (Folder::new(&[]), Folder::fixture("gothic2"));
    for path in fixture.files() {
        folder.write(&format!("{name}/{path}"), fixture.bytes(&path));
    }
    folder
}

#[test]
fn a_file_is_read_as_git_checks_it_out() {
    // The second is one that only git's converter knows.
    for (encoding, stored) in [("CP1252", "Hauerbär"), ("CP850", "Hauerbõr")] {
        let folder = Folder::fixture("gothic2");
        folder.write(
            ".gitattributes",
            format!("*.d working-tree-encoding={encoding}\n"),
        );
        commit(&folder);
        assert_has(
            &git(&folder, &["show", "HEAD:Story/NPC/Monsters.d"]),
            &[stored],
        );
        let run = folder.run(&["diff", "--since", "HEAD", "--format", "json"]);
        assert_eq!(run.exits(0).json()["changes"], serde_json::json!([]));
    }
}

#[test]
fn a_submodule_is_read_at_its_recorded_commit() {
    let folder = fixture_in("mod");
    git(&folder, &["init", "--quiet", "mod/FAI"]);
    let commit_inside = |message| {
        git(&folder, &["-C", "mod/FAI", "add", "--all"]);
        git(
            &folder,
            &["-C", "mod/FAI", "commit", "--quiet", "--message", message],
        );
    };
    commit_inside("before");
    folder.write(
        ".gitmodules",
        "[submodule \"FAI\"]\npath = mod/FAI\nurl = ./FAI\n",
    );
    commit(&folder);
    assert_eq!(new_rules(&folder, "."), [""; 0]);

    add_gap(&folder, "mod/FAI");
    commit_inside("a mistake");
    for path in [".", "mod/FAI", "mod/FAI/FAI_Tusker.d"] {
        assert_eq!(new_rules(&folder, path), ["slot-gap"], "{path}");
    }

    std::fs::rename(folder.path("mod/FAI/.git"), folder.path(".old")).unwrap();
    for command in ["check", "diff"] {
        let run = folder.run(&[command, "--since", "HEAD"]).exits(2);
        assert_has(&run.stderr, &["FAI as HEAD has it", "submodule"]);
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_as_it_was_recorded() {
    let link = |folder: &Folder, target: &std::path::Path| {
        _ = std::fs::remove_file(folder.path("mod/FAI"));
        std::os::unix::fs::symlink(target, folder.path("mod/FAI")).unwrap();
    };
    let folder = fixture_in("mod");
    std::fs::rename(folder.path("mod/FAI"), folder.path(".tactics")).unwrap();
    link(&folder, "../.tactics".as_ref());
    commit(&folder);
    assert_eq!(new_rules(&folder, "mod/Fight.src"), [""; 0]);
    add_gap(&folder, ".tactics");
    assert_eq!(new_rules(&folder, "mod/Fight.src"), ["slot-gap"]);

    let outside = Folder::fixture("gothic2");
    link(&folder, &outside.path("FAI"));
    commit(&folder);
    let run = folder.run(&["check", "--since", "HEAD", "mod"]).exits(2);
    assert_has(
        &run.stderr,
        &["FAI as HEAD has it", "leads out of the repository"],
    );
}

#[test]
fn ignored_scripts_are_the_same_on_both_sides() {
    let folder = fixture_in("mod");
    folder.write(".gitignore", "_intern/\nAI_Constants.d\nspare\n");
    commit(&folder);
    folder.run(&["diff", "--since", "HEAD"]).exits(0);
    assert_eq!(new_rules(&folder, "."), [""; 0]);

    folder.write("spare/FAI_New.d", tactic(40, 1));
    let run = folder.run(&["check", "--since", "HEAD", "spare"]).exits(2);
    assert_has(&run.stderr, &["git ignores", "spare"]);
}

#[test]
fn a_moved_mod_keeps_its_old_findings() {
    let folder = fixture_in("old");
    folder.write(".gitignore", "_intern/\n");
    folder.write("old/combat-ls.toml", "encoding = \"windows-1251\"\n");
    commit(&folder);
    std::fs::create_dir(folder.path("mods")).unwrap();
    git(&folder, &["mv", "old", "mods/new"]);
    for path in [".", "mods/new", "mods/new/Fight.src"] {
        assert_eq!(new_rules(&folder, path), [""; 0], "{path}");
        folder.run(&["diff", "--since", "HEAD", path]).exits(0);
    }
    add_gap(&folder, "mods/new/FAI");
    assert_eq!(new_rules(&folder, "mods/new"), ["slot-gap"]);
}

#[test]
fn a_hooks_variables_change_nothing() {
    let (folder, other) = (fixture_in("mod"), Folder::new(&[("other.txt", "")]));
    commit(&folder);
    commit(&other);
    for git_dir in [other.path(".git"), ".git".into()] {
        let mut command = folder.command(BINARY);
        command
            .env("GIT_DIR", git_dir)
            .env("GIT_INDEX_FILE", other.path(".git/index"));
        Run::of(command.args(["check", "--since", "HEAD", "--fail-on", "hint", "mod"])).exits(0);
    }
}

#[test]
fn a_partial_clone_downloads_no_texture() {
    let folder = Folder::fixture("gothic2");
    folder.write("Textures/Old.tga", "the old texture");
    commit(&folder);
    let texture = git(&folder, &["rev-parse", "HEAD:Textures/Old.tga"]);
    std::fs::remove_file(folder.path("Textures/Old.tga")).unwrap();
    folder.write("Textures/New.tga", "the new texture");
    add_gap(&folder, "FAI");
    commit(&folder);
    git(&folder, &["config", "uploadpack.allowFilter", "true"]);

    let clone = Folder::new(&[]);
    let source = url::Url::from_file_path(folder.path("")).unwrap();
    git(
        &clone,
        &[
            "clone",
            "--quiet",
            "--filter=blob:none",
            source.as_str(),
            ".",
        ],
    );
    let run = clone.run(&["check", "--since", "HEAD~", "--format", "json"]);
    assert_eq!(texts(&run.json(), "/rule"), ["slot-gap"]);
    let objects = git(
        &clone,
        &["rev-list", "--objects", "--missing=print", "HEAD"],
    );
    assert_has(&objects, &[&format!("?{texture}")]);
}

#[test]
fn digits_in_a_name_count_and_a_revision_is_found_by_its_text() {
    let folder = Folder::fixture("gothic2");
    let boss = |sword| format!("instance Boss (C_Npc) {{ EquipItem (self, ItMw_Sword{sword}); }};");
    folder.write("Story/NPC/Boss.d", boss(1));
    commit(&folder);
    folder.run(&["check", "--since", ":/before"]).exits(0);
    folder.write("Story/NPC/Boss.d", boss(2));
    assert_eq!(new_rules(&folder, "."), ["undeclared-name"]);
    folder.run(&["check", "--since", ":/before"]).exits(1);
    folder.run(&["check", "--since", ":/never"]).exits(2);
}

#[test]
fn diff_names_the_other_files_that_have_changed_since() {
    let folder = Folder::fixture("gothic2");
    for name in ["Same", "Changed", "Gone"] {
        folder.write(&format!("Worlds/{name}.zen"), "1");
    }
    folder.write(".gitignore", "*.tmp");
    commit(&folder);
    // Saved again as it was.
    folder.write("Worlds/Same.zen", "1");
    folder.write("Worlds/Editor.tmp", "1");
    let diff = || folder.run(&["diff", "--since", "HEAD", "--format", "json"]);
    assert_eq!(texts(&diff().json()["files_not_compared"], ""), [""; 0]);

    folder.write("Worlds/Changed.zen", "2");
    folder.write("Worlds/New.zen", "1");
    std::fs::remove_file(folder.path("Worlds/Gone.zen")).unwrap();
    assert_eq!(
        texts(&diff().exits(0).json()["files_not_compared"], ""),
        ["Worlds/Changed.zen", "Worlds/Gone.zen", "Worlds/New.zen"]
    );
}
