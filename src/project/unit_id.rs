//! Which files are ours, and what each is checked together with.

use std::path::{Path, PathBuf};

use super::gothic::{Lists, projects_above};
use super::names::{
    COMBAT_FILE, CONTENT_LIST, FIGHT_LIST, MOD_LIST_FILE, MODS_FOLDER, PATCH_FILE, SETTINGS_FILE,
    is_script_or_list, manager_above,
};
use super::src_walk::layout_of;
use crate::daedalus::{TokenKind, tokens};
use crate::db::Snapshot;
use crate::gothic::content::ContentScript;
use crate::gothic::schema::TACTIC_PREFIX;
use crate::text::{PathKey, file_name, has_extension, is_named};
use crate::vfs::{Text, Unreadable};

/// Names a unit by its kind, and by the file that the rest is found from.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum UnitId {
    Combat(PathBuf),
    Patch(PathBuf),
    /// The mod manager's `Mod List.txt`. Each patch that it names has a unit of its own.
    Mods(PathBuf),
    Settings(PathBuf),
    /// Part of the Gothic project that this `.src` stands for, or some other script below it.
    Fight(PathBuf),
    /// A `FIGHT.DAT`, a `GOTHIC.DAT`, an archive, or the `.ini` that names a mod's archives.
    Compiled(PathBuf),
    /// A Fight-AI script that the `Fight.src` above it doesn't reach.
    Stray {
        list: PathBuf,
        script: PathBuf,
    },
    /// A Fight-AI script with no `Fight.src` above it.
    Lone(PathBuf),
}

impl UnitId {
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

    /// The same for all units that share most of their files.
    pub fn project(&self) -> &Path {
        match self {
            Self::Stray { list, .. } => list,
            Self::Patch(path) => path.parent().and_then(manager_above).unwrap_or(path),
            Self::Mods(list) => list.parent().unwrap_or(list),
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

/// Nothing for a file that is none of ours. `path` is absolute and normalized.
pub fn unit_id_of(snapshot: &Snapshot, path: &Path) -> Option<UnitId> {
    let id = snapshot.derive(&[path], |snapshot| {
        unit_id_by(snapshot, path, Version::Typed)
    });
    (*id).clone()
}

pub fn unit_id_by(snapshot: &Snapshot, path: &Path, version: Version) -> Option<UnitId> {
    if is_named(path, COMBAT_FILE) {
        return Some(UnitId::Combat(path.into()));
    }
    if is_named(path, PATCH_FILE) {
        return Some(UnitId::Patch(path.into()));
    }
    // Other programs have such lists too.
    if is_named(path, MOD_LIST_FILE) {
        snapshot.find(path.parent()?, MODS_FOLDER)?;
        return Some(UnitId::Mods(path.into()));
    }
    if is_named(path, SETTINGS_FILE) {
        return Some(UnitId::Settings(path.into()));
    }

    if is_script_or_list(path) {
        return unit_id_of_script(snapshot, path, version);
    }
    None
}

fn unit_id_of_script(snapshot: &Snapshot, path: &Path, version: Version) -> Option<UnitId> {
    let key = PathKey::new(path);
    let projects = &projects_above(snapshot, path.parent()?).0;
    let reaches = |list: &Option<PathBuf>| {
        list.as_ref()
            .is_some_and(|list| layout_of(snapshot, list).keys.contains(&key))
    };
    if let Some(project) = projects.iter().find(|project| reaches(&project.fight)) {
        return Some(UnitId::Fight(project.root.clone()));
    }
    let content = projects.iter().find(|project| reaches(&project.content));
    let other = content
        .or(projects.first())
        .map(|project| UnitId::Fight(project.root.clone()));
    if !has_extension(path, "d") || (content.is_some() && !is_named_like_tactic(path)) {
        return other;
    }
    let fight = projects.iter().find(|project| project.fight.is_some());
    let is_fight = match script_kind(snapshot, path, version) {
        ScriptKind::Tactic => true,
        ScriptKind::FightBase => fight.is_none() && content.is_none(),
        ScriptKind::Begun if content.is_some() => false,
        ScriptKind::Begun => {
            is_named_like_tactic(path) || is_begun_beside_tactics(snapshot, path, fight)
        }
        ScriptKind::Other => false,
    };
    if !is_fight {
        return other;
    }
    match fight {
        Some(project) => Some(UnitId::Stray {
            list: project.root.clone(),
            script: path.into(),
        }),
        None => Some(UnitId::Lone(path.into())),
    }
}

/// A new file that is open in the folder of a project's tactics is probably the next one.
fn is_begun_beside_tactics(snapshot: &Snapshot, path: &Path, project: Option<&Lists>) -> bool {
    let Some(list) = project.and_then(|project| project.fight.as_ref()) else {
        return false;
    };
    let is_beside = |script: &PathBuf| script.parent() == path.parent();
    snapshot.buffers().contains_key(&PathKey::new(path))
        && (path.parent().is_some_and(|folder| is_named(folder, "FAI"))
            || layout_of(snapshot, list).scripts.iter().any(is_beside))
}

fn script_kind(snapshot: &Snapshot, path: &Path, version: Version) -> ScriptKind {
    if let Version::Typed = version
        && let Some(text) = snapshot.buffer(path)
    {
        return ScriptKind::of(&text);
    }
    // Only ASCII decides, and the text isn't kept: most such files are none of ours.
    snapshot.load(path, |files| {
        ScriptKind::of(&files.text(path, encoding_rs::WINDOWS_1252))
    })
}

impl ScriptKind {
    fn of(text: &Text) -> Self {
        let file = match text {
            Ok(file) => file,
            Err(Unreadable::Absent) => return Self::Other,
            Err(_) => return Self::Begun,
        };
        let script = ContentScript::parse(file.clone());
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
