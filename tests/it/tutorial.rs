//! Follows `docs/tutorial.md`. `UPDATE_EXPECT=1` writes the program's answers into it.

use crate::support::*;

/// "Copy the folder `A` ..., and name the copy `B`."
fn copy_folder(folder: &Folder, sentence: &str) {
    let parts: Vec<_> = sentence.split('`').collect();
    for path in folder.files() {
        if let Some(below) = path.strip_prefix(&format!("{}/", parts[1])) {
            folder.write(&format!("{}/{below}", parts[3]), folder.bytes(&path));
        }
    }
}

fn edit(folder: &Folder, block: &[&str]) {
    let [path, old, new] = block else {
        panic!("{block:?}")
    };
    folder.replace(&path["--- ".len()..], &old[1..], &new[1..]);
}

fn answer(folder: &Folder, command: &str) -> String {
    let arguments: Vec<_> = command
        .strip_prefix("> combat-ls ")
        .unwrap()
        .split(' ')
        .collect();
    let run = folder.run(&arguments);
    assert!(run.status < 2, "{command}: {}", run.stderr);
    format!("{command}\n{}{}", run.stdout, run.stderr).replace('\\', "/")
}

#[test]
fn its_commands_give_the_answers_that_it_shows() {
    let (folder, fixtures) = (Folder::new(&[]), Folder::fixture(""));
    for path in fixtures.files() {
        folder.write(&format!("fixtures/{path}"), fixtures.bytes(&path));
    }
    let tutorial = std::fs::read_to_string(repository("docs/tutorial.md")).unwrap();
    let (mut lines, mut followed) = (tutorial.lines(), String::new());
    while let Some(line) = lines.next() {
        followed += &format!("{line}\n");
        if line.starts_with("Copy the folder") {
            copy_folder(&folder, line);
        } else if line.starts_with("```") {
            let block: Vec<_> = lines.by_ref().take_while(|line| *line != "```").collect();
            if line == "```diff" {
                edit(&folder, &block);
                followed += &(block.join("\n") + "\n");
            } else {
                followed += &answer(&folder, block[0]);
            }
            followed += "```\n";
        }
    }
    assert!(followed.matches("> combat-ls").count() > 5);
    expect_test::expect_file![repository("docs/tutorial.md")].assert_eq(&followed);
}
