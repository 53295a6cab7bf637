//! Which files are ours, and what each is checked together with.

use std::path::{Path, PathBuf};

use super::files::{Text, Unreadable};
use super::gothic::Lists;
use super::names::{
    COMBAT_FILE, CONTENT_LIST, FIGHT_LIST, MOD_LIST_FILE, MODS_FOLDER, PATCH_FILE, SETTINGS_FILE,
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
    /// Part of the Gothic project that this `.src` stands for, or some other script below it.
    Fight(PathBuf),
    /// A `FIGHT.DAT`.
    Compiled(PathBuf),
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
            Self::Fight(path) | Self::Compiled(path) | Self::Lone(path) => path,
        }
    }

    /// Where a folder holds several, the one with the lowest rank is most likely what a user means.
    pub fn rank(&self) -> u8 {
        match self {
            Self::Fight(list) if is_named(list, CONTENT_LIST) => 1,
            Self::Fight(list) if !is_named(list, FIGHT_LIST) => 2,
            Self::Stray { .. } | Self::Lone(_) => 3,
            _ => 0,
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
    /// It has Fight-AI instances.
    Tactic,
    /// It has too little in it, or can't be read, so only its name and its place can tell.
    Begun,
    /// It declares the Fight-AI class, or a prototype of it.
    FightBase,
    Other,
}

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

        if is_script_or_list(path) {
            return self.script_home(path, version);
        }
        None
    }

    fn script_home(&self, path: &Path, version: Version) -> Option<Home> {
        let key = PathKey::new(path);
        let projects = &self.projects_above(path.parent()?).0;
        let reaches = |list: &Option<PathBuf>| {
            list.as_ref()
                .is_some_and(|list| self.layout(list).keys.contains(&key))
        };
        if let Some(project) = projects.iter().find(|project| reaches(&project.fight)) {
            return Some(Home::Fight(project.root.clone()));
        }
        let content = projects.iter().find(|project| reaches(&project.content));
        let other = content
            .or(projects.first())
            .map(|project| Home::Fight(project.root.clone()));
        if !has_extension(path, "d") || (content.is_some() && !is_named_like_tactic(path)) {
            return other;
        }
        let fight = projects.iter().find(|project| project.fight.is_some());
        let is_fight = match self.script_kind(path, version) {
            ScriptKind::Tactic => true,
            ScriptKind::FightBase => fight.is_none() && content.is_none(),
            ScriptKind::Begun if content.is_some() => false,
            ScriptKind::Begun => {
                is_named_like_tactic(path) || self.is_begun_beside_tactics(path, fight)
            }
            ScriptKind::Other => false,
        };
        if !is_fight {
            return other;
        }
        match fight {
            Some(project) => Some(Home::Stray {
                list: project.root.clone(),
                script: path.into(),
            }),
            None => Some(Home::Lone(path.into())),
        }
    }

    /// A new file that is open in the folder of a project's tactics is probably the next one.
    fn is_begun_beside_tactics(&self, path: &Path, project: Option<&Lists>) -> bool {
        let Some(list) = project.and_then(|project| project.fight.as_ref()) else {
            return false;
        };
        let is_beside = |script: &PathBuf| script.parent() == path.parent();
        self.snapshot.buffers().contains_key(&PathKey::new(path))
            && (path.parent().is_some_and(|folder| is_named(folder, "FAI"))
                || self.layout(list).scripts.iter().any(is_beside))
    }

    fn script_kind(&self, path: &Path, version: Version) -> ScriptKind {
        if let Version::Typed = version
            && let Some(text) = self.buffer(path)
        {
            return ScriptKind::of(&text);
        }
        // Only ASCII decides, and the text isn't kept: most such files are none of ours.
        self.load(path, |files| {
            ScriptKind::of(&files.text(path, encoding_rs::WINDOWS_1252))
        })
    }
}

impl ScriptKind {
    fn of(text: &Text) -> Self {
        let file = match text {
            Ok(file) => file,
            Err(Unreadable::Absent) => return Self::Other,
            Err(_) => return Self::Begun,
        };
        let script = ContentScript::new(file.clone());
        if script.has_fight_instances() {
            Self::Tactic
        } else if script.is_fight_script() {
            Self::FightBase
        } else if is_barely_begun(file.text()) {
            Self::Begun
        } else {
            Self::Other
        }
    }
}

fn is_named_like_tactic(path: &Path) -> bool {
    file_name(path).to_uppercase().starts_with(TACTIC_PREFIX)
}

/// Outside comments, it has at most two words, or the start of an instance up to its parent.
fn is_barely_begun(text: &str) -> bool {
    let code = tokens(text).filter(|token| token.kind != TokenKind::Comment);
    let code: Vec<_> = code.take(6).collect();
    match code.first() {
        Some(first) if first.is("instance") => code.len() < 6,
        _ => code.len() < 3 && !code.iter().any(|token| token.kind == TokenKind::Symbol),
    }
}
