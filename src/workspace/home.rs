//! Which files are ours, and what each is checked together with.

use std::path::{Path, PathBuf};

use super::fight::FIGHT_LIST;
use super::redguard::{COMBAT_FILE, PATCH_FILE};
use super::{SETTINGS_FILE, Workspace};
use crate::daedalus::{TokenKind, tokens};
use crate::gothic::content::ContentScript;
use crate::gothic::schema::TACTIC_PREFIX;
use crate::text::{PathKey, file_name, has_extension, is_named};

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Home {
    Combat(PathBuf),
    Patch(PathBuf),
    Settings(PathBuf),
    /// Part of the project of this `Fight.src`.
    Fight(PathBuf),
    /// Some other script below this `Fight.src`.
    Content(PathBuf),
    /// A Fight-AI script that the `Fight.src` above it doesn't reach.
    Stray {
        list: PathBuf,
        script: PathBuf,
    },
    /// A Fight-AI script with no `Fight.src` above it.
    Lone(PathBuf),
}

impl Home {
    pub(super) fn is_gothic(&self) -> bool {
        !matches!(self, Self::Combat(_) | Self::Patch(_) | Self::Settings(_))
    }

    /// The file that everything else is found from.
    pub fn root(&self) -> &Path {
        match self {
            Self::Stray { script: path, .. } => path,
            Self::Combat(path) | Self::Patch(path) | Self::Settings(path) => path,
            Self::Fight(path) | Self::Content(path) | Self::Lone(path) => path,
        }
    }
}

impl Workspace {
    /// Nothing for a file that is none of ours. `path` is absolute and normalized.
    pub fn home(&self, path: &Path) -> Option<Home> {
        match () {
            _ if is_named(path, COMBAT_FILE) => Some(Home::Combat(path.into())),
            _ if is_named(path, PATCH_FILE) => Some(Home::Patch(path.into())),
            _ if is_named(path, SETTINGS_FILE) => Some(Home::Settings(path.into())),
            _ if is_named(path, FIGHT_LIST) => Some(Home::Fight(path.into())),
            _ if has_extension(path, "d") || has_extension(path, "src") => {
                let key = PathKey::new(path);
                self.homes.get_or(&key, || self.script_home(path, &key))
            }
            _ => None,
        }
    }

    fn script_home(&self, path: &Path, key: &PathKey) -> Option<Home> {
        let mut lists = path
            .ancestors()
            .skip(1)
            .filter_map(|folder| self.disk.marker(folder, FIGHT_LIST))
            .peekable();
        let nearest = lists.peek().cloned();
        if let Some(list) = lists.find(|list| self.layout(list).keys.contains(key)) {
            return Some(Home::Fight(list));
        }
        if !has_extension(path, "d") {
            return nearest.map(Home::Content);
        }
        let skim = match self.buffers.get(key) {
            Some(buffer) => Some(ContentScript::new(buffer).into()),
            None => self.surroundings.skim(path, self.settings(path).encoding),
        };
        let is_fight = |test: fn(&ContentScript) -> bool| {
            skim.as_deref().is_some_and(test) || self.is_unfinished_tactic(path)
        };
        match nearest {
            Some(list) if is_fight(|skim| skim.has_fight_instances()) => Some(Home::Stray {
                list,
                script: path.into(),
            }),
            Some(list) => Some(Home::Content(list)),
            None => is_fight(|skim| skim.is_fight_script()).then(|| Home::Lone(path.into())),
        }
    }

    /// Named like a tactic's file, and with too little in it, or too unreadable, to say that it is anything else.
    fn is_unfinished_tactic(&self, path: &Path) -> bool {
        file_name(path).to_uppercase().starts_with(TACTIC_PREFIX)
            && self.text(path).map_or(true, |file| {
                let code: Vec<_> = tokens(file.text())
                    .filter(|token| token.kind != TokenKind::Comment)
                    .take(3)
                    .collect();
                code.len() < 3 && !code.iter().any(|token| token.kind == TokenKind::Symbol)
            })
    }
}
