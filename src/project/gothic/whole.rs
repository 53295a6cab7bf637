//! Puts a project together from its Fight AI, its content and its models.

use std::path::Path;
use std::sync::Arc;

use super::base::read_compiled;
use super::content::content_of;
use super::fight::{compile_listed, compile_unlisted};
use super::models::models_of;
use super::saved::saved_content;
use crate::db::Snapshot;
use crate::gothic::engine::Compilation;
use crate::gothic::{Project, Sources};
use crate::project::settings::{Settings, derive_under};
use crate::project::unit_files::UnitFiles;

pub fn listed_project(
    snapshot: &Snapshot,
    root: &Path,
    settings: &Settings,
    files: &mut UnitFiles,
) -> Project {
    let fight = compile_listed(snapshot, root, settings);
    let saved = saved_content(snapshot, root);
    *files = fight.files.clone();
    files.skipped.clone_from(&saved.unit_files.unreadable);
    files.problems.extend_from_slice(&saved.unit_files.problems);
    files.borrowed = saved.base.clone();
    for settings in &saved.unit_files.settings {
        files.add_settings(settings);
    }
    Project {
        missing_content: saved.missing_entry.clone(),
        ..with_content(snapshot, root, &fight.compilation, settings)
    }
}

/// One script, with the names of the project above it if there is one.
pub fn unlisted_project(
    snapshot: &Snapshot,
    root: Option<&Path>,
    path: &Path,
    settings: &Settings,
    files: &mut UnitFiles,
) -> Project {
    let fight = compile_unlisted(snapshot, root, path, settings);
    *files = fight.files.clone();
    match root {
        Some(root) => with_content(snapshot, root, &fight.compilation, settings),
        None => alone(&fight.compilation, settings),
    }
}

/// A `FIGHT.DAT` by itself.
pub fn compiled_project(
    snapshot: &Snapshot,
    path: &Path,
    settings: &Settings,
    files: &mut UnitFiles,
) -> Option<Project> {
    let compiled = derive_under(snapshot, &[path], settings, |snapshot| {
        read_compiled(snapshot, path).map(|script| {
            let file = script.file.clone();
            let sources = Sources {
                scripts: vec![script],
                game: settings.game,
                engine: settings.engine,
                ..Sources::default()
            };
            (file, Arc::new(Compilation::new(sources, || None)))
        })
    });
    match &*compiled {
        Ok((file, compilation)) => {
            files.files.push(file.clone());
            Some(alone(compilation, settings))
        }
        Err(reason) => {
            files.unreadable.push((path.into(), reason.clone()));
            None
        }
    }
}

fn with_content(
    snapshot: &Snapshot,
    root: &Path,
    compilation: &Arc<Compilation>,
    settings: &Settings,
) -> Project {
    Project {
        compilation: compilation.clone(),
        content: Arc::new(content_of(snapshot, root)),
        models: models_of(snapshot, root),
        missing_content: None,
        against: settings.against.clone(),
    }
}

fn alone(compilation: &Arc<Compilation>, settings: &Settings) -> Project {
    Project {
        against: settings.against.clone(),
        ..Project::without_content(compilation.clone())
    }
}
