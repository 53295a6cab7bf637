//! What is measured on: the full-size fixture, generated Fight projects, and Gothic 2 if it is at hand.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::generate;

/// 31 tactics of 17 instances each, as in Gothic 2.
pub const TACTICS: usize = 31;

pub struct Input {
    pub name: &'static str,
    folder: TempDir,
    /// The file that is open in the editor.
    pub path: PathBuf,
    pub text: String,
    /// Where `typed` is typed and taken back.
    pub typing: Value,
    pub typed: &'static str,
    /// On a combo's header, or on an instance's name.
    pub block: Value,
    /// On a step's value, or on a move.
    pub link: Value,
    /// What a rename gives a section or a tactic.
    pub free_number: &'static str,
}

pub fn after(text: &str, needle: &str) -> Value {
    let before = &text[..text.find(needle).expect("the input has it") + needle.len()];
    json!({"line": before.matches('\n').count(), "character": before.rsplit('\n').next().unwrap().chars().count()})
}

/// With their paths from `folder`.
fn files_below(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let entries = walkdir::WalkDir::new(folder)
        .into_iter()
        .map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file());
    files
        .map(|file| {
            (
                file.path().strip_prefix(folder).unwrap().into(),
                std::fs::read(file.path()).unwrap(),
            )
        })
        .collect()
}

fn npc_with_its_weapon(script: usize, index: usize) -> String {
    let name = format!("{script}_{index}");
    format!(
        "instance Npc_{name} (C_Npc)\n{{\n\tlevel = 1;\n\tB_SetRank (self, {index});\n\
         \tfight_tactic = FAI_DUELIST;\n\tB_Dress (self, ItAr_Doublet);\n\
         \tEquipItem (self, ItMw_{name});\n\tB_SetSwordSkill (self, 70);\n}};\n\
         instance ItMw_{name} (C_Item) {{ mainflag = ITEM_KAT_NF; damageTotal = 3{index}; range = 90; }};\n"
    )
}

impl Input {
    pub fn new(
        name: &'static str,
        files: Vec<(String, String)>,
        open: &str,
        spots: [&str; 3],
    ) -> Self {
        let folder = tempfile::Builder::new().prefix("mod").tempdir().unwrap();
        let text = files
            .iter()
            .find(|(path, _)| path == open)
            .unwrap()
            .1
            .clone();
        let [typing, block, link] = spots.map(|needle| after(&text, needle));
        let input = Self {
            name,
            path: folder.path().join(open),
            folder,
            text,
            typing,
            typed: "1",
            block,
            link,
            free_number: "0",
        };
        input.add(files);
        input
    }

    pub fn add(&self, files: Vec<(impl AsRef<Path>, impl AsRef<[u8]>)>) {
        for (path, text) in files {
            let path = self.folder().join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// The fixture, with its sections repeated under ever higher numbers. If `is_faulty`, each has a misspelt key.
    pub fn combat(scale: usize, is_faulty: bool) -> Self {
        let fixture = std::fs::read(
            Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/redguard/clean/COMBAT.INI"),
        )
        .unwrap();
        let fixture = String::from_utf8_lossy(&fixture)
            .replace("max_taunts=600", &format!("max_taunts={}", 600 * scale));
        let mut text = String::new();
        for copy in 0..scale {
            let start = if copy == 0 {
                0
            } else {
                fixture.find("[attack00]").unwrap()
            };
            for line in fixture[start..].lines() {
                let renumbered = [("[attack", 89), ("[defend", 5), ("[taunt", 600)]
                    .into_iter()
                    .find_map(|(prefix, size)| {
                        let number: usize =
                            line.strip_prefix(prefix)?.strip_suffix(']')?.parse().ok()?;
                        Some(format!(
                            "{prefix}{:02}]{}",
                            number + copy * size,
                            if is_faulty { "\r\nanimaton=1" } else { "" }
                        ))
                    });
                text += renumbered.as_deref().unwrap_or(line);
                text += "\r\n";
            }
        }
        Self::new(
            "COMBAT.INI",
            vec![("COMBAT.INI".into(), text)],
            "COMBAT.INI",
            ["\ndamage=", "\n[attack09", "\nattack00="],
        )
    }

    /// The Gothic 2 fixture with so many more NPCs and weapons, four to a script.
    pub fn npcs(count: usize) -> Self {
        let mut scripts = Vec::new();
        for script in 0..count / 4 {
            let npcs = (0..4).map(|index| npc_with_its_weapon(script, index));
            scripts.push((format!("Story/NPC/Npc_{script}.d"), npcs.collect()));
        }
        let spots = ["level = 1", "instance Npc", "= FAI_"];
        let input = Self::new("NPCs", scripts, "Story/NPC/Npc_7.d", spots);
        input.add(files_below(
            &Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/gothic2"),
        ));
        input
    }

    /// A copy of all of Gothic 2, with one script open. Nothing without `COMBAT_LS_GAMES`.
    /// `spots` are the texts that its three positions follow.
    pub fn in_gothic2(name: &str, spots: [&str; 3]) -> Option<Self> {
        let game = Path::new(&std::env::var_os("COMBAT_LS_GAMES")?).join("gothic2");
        let files = files_below(&game);
        let is_it = |path: &Path| {
            path.file_name()
                .is_some_and(|file| file.eq_ignore_ascii_case(name))
        };
        let (open, bytes) = files
            .iter()
            .find(|(path, _)| is_it(path))
            .expect("Gothic 2 has it");
        let text = encoding_rs::WINDOWS_1252.decode(bytes).0.into_owned();
        let open = open.to_str().unwrap();
        let mut input = Self::new("Gothic 2", vec![(open.into(), text)], open, spots);
        input.free_number = "49";
        input.add(files);
        Some(input)
    }

    /// If `is_faulty`, each instance has a gap.
    pub fn fight(scale: usize, is_faulty: bool) -> Self {
        let files = generate::fight_project(TACTICS * scale, if is_faulty { 2 } else { 1 });
        Self::new(
            "Fight project",
            files,
            "FAI/FAI_7.d",
            ["what tactic ", "FA_MY_W_FOCUS", "= MOVE_"],
        )
    }
}
