//! Tests that are source text, with the expected findings marked under it.
//!
//! A line like `^^^ rule: words of the message` marks the line above it. `hint rule` also pins the severity.
//! In an INI file, the line `...` stands for the fields that its section still lacks, and `... -arc` for all but `arc`.

use super::{Folder, items};

const MOVE: &str = "type=0 animation=5 min_range=0 max_range=45000 first_collide_frame=2 collide_duration=2 arc=256 damage=6 force=0 defense=1 defend_duration=9";
const DEFENCE: &str =
    "animation=1 min_range=0 max_range=40000 first_collide_frame=0 collide_duration=4";
const MISC: &str = "sword_clank_1=57 sword_clank_2=58 non_engaged_dist=100 in_face_dist=100 non_engaged_spacing=500 \
    in_combat_threshold=200 player_can_die=1 cyrus_defend_interval=2 node_timer=120 max_taunts=600";

/// Fills in each `...`.
pub fn ini(text: &str) -> String {
    let mut full = String::new();
    for line in text.trim_start_matches('\n').split_inclusive('\n') {
        let Some(omitted) = line.strip_prefix("...") else {
            full += line;
            continue;
        };
        let section = full[full.rfind("\n[").map_or(0, |at| at + 1)..].to_lowercase();
        let fields = match () {
            _ if section.starts_with("[misc") => MISC,
            _ if section.starts_with("[defen") => DEFENCE,
            _ if section.starts_with("[taunt") => "type=0 rtx_label=&004",
            _ => MOVE,
        };
        for field in fields.split_whitespace() {
            let key = field.split('=').next().unwrap();
            let is_set = section
                .lines()
                .any(|line| line.split('=').next().unwrap().trim() == key);
            if !is_set
                && !omitted
                    .split_whitespace()
                    .any(|word| word == format!("-{key}"))
            {
                full += &format!("{field}\n");
            }
        }
    }
    full
}

/// Checks a folder of marked files. `idle-situation` counts only if it is marked, since test tactics are tiny.
#[track_caller]
pub fn check_files(files: &[(&str, &str)]) {
    check_in(&Folder::new(&[]), files);
}

#[track_caller]
pub fn check_in(folder: &Folder, files: &[(&str, &str)]) {
    let mut expected = Vec::new();
    for (path, text) in files {
        let mut lines = Vec::new();
        for line in ini(text).lines().map(String::from) {
            let Some((carets, rest)) = line
                .trim_start()
                .split_once(' ')
                .filter(|(carets, _)| carets.starts_with('^'))
            else {
                lines.push(line);
                continue;
            };
            let (rule, words) = rest.split_once(": ").unwrap_or((rest, ""));
            let (severity, rule) = rule.split_once(' ').unwrap_or(("", rule));
            let column = line.find('^').unwrap() + 1;
            let place = format!(
                "{path}:{}:{column}-{} {rule}",
                lines.len(),
                column + carets.len()
            );
            expected.push((place, severity.to_owned(), words.to_owned()));
        }
        folder.write(
            path,
            encoding_rs::WINDOWS_1252
                .encode(&(lines.join("\n") + "\n"))
                .0,
        );
    }
    let wants_idle = expected
        .iter()
        .any(|(place, ..)| place.ends_with("idle-situation"));
    let findings = folder.findings();
    let found = items(&findings)
        .iter()
        .filter(|finding| wants_idle || finding["rule"] != "idle-situation")
        .map(|finding| {
            let text = |key: &str| finding[key].as_str().unwrap().replace('\\', "/");
            (
                format!(
                    "{}:{}:{}-{} {}",
                    text("path"),
                    finding["line"],
                    finding["column"],
                    finding["end_column"],
                    text("rule")
                ),
                finding,
            )
        });
    let mut found: Vec<_> = found.collect();
    found.sort_by(|a, b| a.0.cmp(&b.0));
    expected.sort_by(|a, b| a.0.cmp(&b.0));
    let places: Vec<_> = found.iter().map(|(place, _)| place).collect();
    assert_eq!(
        places,
        expected.iter().map(|(place, ..)| place).collect::<Vec<_>>(),
        "{findings:#}"
    );
    for ((_, finding), (_, severity, words)) in found.iter().zip(&expected) {
        assert!(
            finding["message"].as_str().unwrap().contains(words),
            "expected {words:?} in {finding:#}"
        );
        assert!(
            severity.is_empty() || finding["severity"] == *severity,
            "expected a {severity}: {finding:#}"
        );
    }
}
