//! Gathers a Gothic project: its Fight-AI scripts, the content beside them, and what both lie over.

mod base;
mod content;
mod lenders;
mod listed;
mod lists;

use std::path::Path;

use self::lenders::Lenders;
pub use self::lists::Lists;
use super::gathered::Gathered;
use super::reader::Reader;
use super::settings::Settings;
use crate::gothic::engine::LastCompilation;
use crate::gothic::{Base, Inputs, Project, Scope};
use crate::ide::Severity;
use crate::text::Source;

impl Reader<'_> {
    pub fn listed_project(
        &self,
        root: &Path,
        settings: &Settings,
        gathered: &mut Gathered,
    ) -> Project {
        let lists = self.lists_of(root);
        let listed = lists
            .fight
            .as_ref()
            .map(|list| self.listed(list))
            .unwrap_or_default();
        *gathered = listed.gathered.clone();
        let saved = self.saved_content(root);
        gathered.skipped.clone_from(&saved.gathered.unreadable);
        gathered
            .problems
            .extend_from_slice(&saved.gathered.problems);
        gathered.borrowed = saved.base.clone();
        for settings in &saved.gathered.settings {
            gathered.add_settings(settings);
        }
        let base = self.tactics_below(&lists, settings, gathered);
        let is_whole = listed.layout.is_whole()
            && listed.scripts.len() == listed.layout.scripts.len()
            && !matches!(base, Base::Unknown(_));
        Project::new(Inputs {
            scope: if is_whole {
                Scope::Whole
            } else {
                Scope::Partial
            },
            base,
            lists: listed.layout.lists.clone(),
            scripts: listed.scripts.clone(),
            missing_content: saved.missing_entry.clone(),
            last_compilation: self.derive(&[root], |_| LastCompilation::default()),
            ..self.surroundings(&lists, settings)
        })
    }

    /// One script, with the names of the project above it if there is one.
    pub fn unlisted_project(
        &self,
        root: Option<&Path>,
        path: &Path,
        settings: &Settings,
        gathered: &mut Gathered,
    ) -> Project {
        let file = gathered.read(self, path);
        let script = self.script(&file.unwrap_or_else(|| Source::new(path, "")));
        let lists = root.map(|root| self.lists_of(root)).unwrap_or_default();
        let Some(list) = &lists.fight else {
            return Project::new(Inputs {
                scope: Scope::Lone,
                scripts: vec![script],
                ..inputs(settings)
            });
        };
        let lenders = self.derive(&[list], |reader| Lenders::new(&reader.listed(list).scripts));
        let mut scripts = lenders.of(&script);
        scripts.push(script);
        Project::new(Inputs {
            scope: Scope::Stray,
            base: self.tactics_below(&lists, settings, &mut Gathered::default()),
            lists: Vec::from_iter(self.layout(list).lists.first().cloned()),
            scripts,
            listed_numbers: lenders.numbers.clone(),
            ..self.surroundings(&lists, settings)
        })
    }

    /// A `FIGHT.DAT` by itself.
    pub fn compiled_project(
        &self,
        path: &Path,
        settings: &Settings,
        gathered: &mut Gathered,
    ) -> Option<Project> {
        match self.compiled(path) {
            Ok(script) => {
                gathered.files.push(script.file.clone());
                Some(Project::new(Inputs {
                    scripts: vec![script],
                    ..inputs(settings)
                }))
            }
            Err(reason) => {
                gathered.unreadable.push((path.into(), reason));
                None
            }
        }
    }

    fn surroundings(&self, lists: &Lists, settings: &Settings) -> Inputs {
        Inputs {
            is_patch: lists.is_patch,
            content: self.content(&lists.root),
            models: self.models(&lists.root),
            game: lists.game.or(settings.game),
            ..inputs(settings)
        }
    }

    fn tactics_below(&self, lists: &Lists, settings: &Settings, gathered: &mut Gathered) -> Base {
        if lists.fight.is_some() && !lists.is_patch {
            return Base::None;
        }
        let Some(path) = self.base_file(lists, settings) else {
            // A patch is whole without the game. A mod of content alone is told what it misses.
            if lists.is_patch {
                return Base::Unknown(None);
            }
            return Base::Unknown(self.layout(&lists.root).lists.first().cloned());
        };
        self.compiled(&path)
            .map(Base::Compiled)
            .unwrap_or_else(|reason| {
                gathered
                    .problems
                    .push(reason.finding(&path).severity(Severity::Warning));
                Base::Unknown(None)
            })
    }
}

fn inputs(settings: &Settings) -> Inputs {
    Inputs {
        against: settings.against.clone(),
        game: settings.game,
        engine: settings.engine,
        ..Inputs::default()
    }
}
