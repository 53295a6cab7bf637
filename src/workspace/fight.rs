//! Gathers a Fight project: its scripts, and the content beside it.

use std::path::Path;
use std::sync::Arc;

use super::disk::{Listing, Unreadable};
use super::src_walk::{Files, Layout};
use super::unit::Gathered;
use super::{Settings, Workspace};
use crate::gothic::FightScript as Script;
use crate::gothic::content::{Content, ContentScript};
use crate::gothic::{Inputs, Project, Scope};
use crate::ide::rules::UNREADABLE_FILE;
use crate::limits::PROJECT_BYTES;
use crate::text::{PathKey, Source, Span};

pub const FIGHT_LIST: &str = "Fight.src";
const CONTENT_LIST: &str = "Gothic.src";

impl Files for Workspace {
    fn folder(&self, path: &Path) -> Arc<Listing> {
        self.list(path)
    }

    fn list_text(&self, path: &Path) -> Result<Arc<Source>, Unreadable> {
        self.text(path)
    }
}

impl Workspace {
    pub(super) fn layout(&self, list: &Path) -> Arc<Layout> {
        self.layouts
            .get_or(&PathKey::new(list), || Arc::new(Layout::of(list, self)))
    }

    fn parse(&self, file: Arc<Source>) -> Arc<Script> {
        self.scripts
            .get(&file.key)
            .filter(|script| Arc::ptr_eq(&script.file, &file))
            .unwrap_or_else(|| {
                let script = Arc::new(Script::parse(file));
                self.scripts.insert(script.file.key.clone(), script.clone());
                script
            })
    }

    /// The project of a `Fight.src`, of one script, or of both where the list doesn't reach the script.
    pub(super) fn project(
        &self,
        list: Option<&Path>,
        script: Option<&Path>,
        settings: &Settings,
        own: &mut Gathered,
    ) -> Project {
        let layout = list.map(|list| self.layout(list)).unwrap_or_default();
        let mut listed = Gathered::default();
        listed
            .files
            .extend(layout.lists.iter().map(|list| list.file.clone()));
        listed.unreadable.clone_from(&layout.unreadable);
        listed.problems.extend(layout.refusal.clone());
        let mut scripts = Vec::with_capacity(layout.scripts.len() + 2);
        let mut bytes = 0;
        for path in &layout.scripts {
            let Some(file) = listed.read(self, path, settings) else {
                continue;
            };
            bytes += file.text().len();
            if bytes > PROJECT_BYTES {
                let message = format!(
                    "The project's scripts exceed the limit of {} MiB, so from here on they aren't checked.",
                    PROJECT_BYTES >> 20
                );
                listed
                    .problems
                    .push(UNREADABLE_FILE.at(file.place(Span::at(0)), message));
                break;
            }
            scripts.push(self.parse(file));
        }
        let is_whole = layout.is_whole() && scripts.len() == layout.scripts.len();
        let scope = match (list, script) {
            (None, _) => Scope::Lone,
            (_, Some(_)) => Scope::Stray,
            _ if is_whole => Scope::Whole,
            _ => Scope::Partial,
        };
        match script {
            Some(path) => scripts.push(
                self.parse(
                    own.read(self, path, settings)
                        .unwrap_or_else(|| Source::new(path, "")),
                ),
            ),
            None => *own = listed,
        }
        let content = list
            .map(|list| self.content(list, settings))
            .unwrap_or_default();
        Project::new(Inputs {
            scope,
            lists: layout.lists.clone(),
            scripts,
            content,
            models: Arc::default(),
            against: None,
            game: settings.game,
            engine: settings.engine,
        })
    }

    /// What the `Gothic.src` beside a `Fight.src` reaches, with open buffers in place of their files.
    fn content(&self, fight_list: &Path, settings: &Settings) -> Arc<Content> {
        self.contents.get_or(&PathKey::new(fight_list), || {
            let list = fight_list
                .parent()
                .and_then(|folder| self.disk.list(folder).path_of(CONTENT_LIST));
            let tree = list
                .map(|list| self.surroundings.content(&list, settings.encoding))
                .unwrap_or_default();
            let open = self
                .buffers
                .entries()
                .into_iter()
                .map(|(_, buffer)| Arc::new(ContentScript::new(buffer)));
            Arc::new(Content::new(tree, open))
        })
    }
}
