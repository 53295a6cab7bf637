//! Which files are ours, and what each is checked together with.

use std::path::{Path, PathBuf};

use super::files::{Text, Unreadable};
use super::names::{
    COMBAT_FILE, FIGHT_LIST, MOD_LIST_FILE, MODS_FOLDER, PATCH_FILE, SETTINGS_FILE,
    is_script_or_list,
};
use super::reader::Reader;
use super::snapshot::Snapshot;
use crate::daedalus::{TokenKind, tokens};
use crate::gothic::content::ContentScript;
use crate::gothic::schema::TACTIC_PREFIX;
use crate::text::{PathKey, file_name, has_extension, is_named};

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Home {
    Combat(PathBuf),
    Patch(PathBuf),
    /// The mod manager's `Mod List.txt`. Each patch that it names has a home of its own.
    Mods(PathBuf),
    Settings(PathBuf),
    /// Part of the project of this `Fight.src`, or some other script below it.
    Fight(PathBuf),
    /// A Fight-AI script that the `Fight.src` above it doesn't reach.
    Stray {
        list: PathBuf,
        script: PathBuf,
    },
    /// A Fight-AI script with no `Fight.src` above it.
    Lone(PathBuf),
}

impl Home {
    /// The file that everything else is found from.
    pub fn root(&self) -> &Path {
        match self {
            Self::Stray { script: path, .. } => path,
            Self::Combat(path) | Self::Patch(path) | Self::Mods(path) | Self::Settings(path) => {
                path
            }
            Self::Fight(path) | Self::Lone(path) => path,
        }
    }

    /// The same for all homes that share most of their files.
    pub fn project(&self) -> &Path {
        match self {
            Self::Stray { list, .. } => list,
            _ => self.root(),
        }
    }
}

/// Which text of an open file is judged.
#[derive(Clone, Copy)]
pub enum Version {
    Typed,
    Saved,
}

/// What a script's own text says that it is.
#[derive(Clone, Copy, PartialEq)]
enum ScriptKind {
    /// It has Fight-AI instances, or is named like a tactic's file and has too little in it to say otherwise.
    Tactic,
    /// It declares the Fight-AI class, or a prototype of it.
    FightBase,
    Other,
}

/// Each `Fight.src` in a folder and above it, the nearest first.
struct ListsAbove(Vec<PathBuf>);

impl Snapshot {
    /// Nothing for a file that is none of ours. `path` is absolute and normalized.
    pub fn home(&self, path: &Path) -> Option<Home> {
        self.read(|reader| reader.home(path, Version::Typed))
    }
}

impl Reader<'_> {
    pub fn home(&self, path: &Path, version: Version) -> Option<Home> {
        if is_named(path, COMBAT_FILE) {
            return Some(Home::Combat(path.into()));
        }
        if is_named(path, PATCH_FILE) {
            return Some(Home::Patch(path.into()));
        }
        // Other programs have such lists too.
        if is_named(path, MOD_LIST_FILE) {
            self.find(path.parent()?, MODS_FOLDER)?;
            return Some(Home::Mods(path.into()));
        }
        if is_named(path, SETTINGS_FILE) {
            return Some(Home::Settings(path.into()));
        }
        if is_named(path, FIGHT_LIST) {
            return Some(Home::Fight(path.into()));
        }
        if is_script_or_list(path) {
            return self.script_home(path, version);
        }
        None
    }

    fn script_home(&self, path: &Path, version: Version) -> Option<Home> {
        let key = PathKey::new(path);
        let lists = self.lists_above(path.parent()?);
        for list in &lists.0 {
            if self.layout(list).keys.contains(&key) {
                return Some(Home::Fight(list.clone()));
            }
        }
        let is_script = has_extension(path, "d");
        let Some(list) = lists.0.first().cloned() else {
            let is_fight = is_script && self.script_kind(path, version) != ScriptKind::Other;
            return is_fight.then(|| Home::Lone(path.into()));
        };
        let is_content =
            !is_named_like_tactic(path) && self.content_layout(&list).keys.contains(&key);
        if is_script && !is_content && self.script_kind(path, version) == ScriptKind::Tactic {
            return Some(Home::Stray {
                list,
                script: path.into(),
            });
        }
        Some(Home::Fight(list))
    }

    fn lists_above(&self, folder: &Path) -> std::sync::Arc<ListsAbove> {
        self.derive(&[folder], |reader| {
            let mut lists = Vec::from_iter(reader.find(folder, FIGHT_LIST));
            if let Some(parent) = folder.parent() {
                lists.extend_from_slice(&reader.lists_above(parent).0);
            }
            ListsAbove(lists)
        })
    }

    fn script_kind(&self, path: &Path, version: Version) -> ScriptKind {
        if let Version::Typed = version
            && let Some(text) = self.buffer(path)
        {
            return ScriptKind::of(path, &text);
        }
        // Only ASCII decides, and the text isn't kept: most such files are none of ours.
        self.load(path, |files| {
            ScriptKind::of(path, &files.text(path, encoding_rs::WINDOWS_1252))
        })
    }
}

impl ScriptKind {
    fn of(path: &Path, text: &Text) -> Self {
        let file = match text {
            Ok(file) => file,
            Err(Unreadable::Absent) => return Self::Other,
            Err(_) if is_named_like_tactic(path) => return Self::Tactic,
            Err(_) => return Self::Other,
        };
        if is_named_like_tactic(path) && is_barely_begun(file.text()) {
            return Self::Tactic;
        }
        let script = ContentScript::new(file.clone());
        if script.has_fight_instances() {
            Self::Tactic
        } else if script.is_fight_script() {
            Self::FightBase
        } else {
            Self::Other
        }
    }
}

fn is_named_like_tactic(path: &Path) -> bool {
    file_name(path).to_uppercase().starts_with(TACTIC_PREFIX)
}

/// At most two words, outside comments.
fn is_barely_begun(text: &str) -> bool {
    let code = tokens(text).filter(|token| token.kind != TokenKind::Comment);
    let code: Vec<_> = code.take(3).collect();
    code.len() < 3 && !code.iter().any(|token| token.kind == TokenKind::Symbol)
}
