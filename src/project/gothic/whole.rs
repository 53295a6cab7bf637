//! Puts a project together from its Fight AI, its content and its models.

use std::path::Path;
use std::sync::Arc;

use super::compiled::{read_content, read_fight_ai};
use super::content::content_of;
use super::fight::{FightAi, compile_beside_content, compile_listed, compile_unlisted};
use super::install::game_files;
use super::lists::lists_of;
use super::models::models_of;
use super::origins::origins_of;
use super::saved::saved_content;
use crate::db::Snapshot;
use crate::gothic::engine::Compilation;
use crate::gothic::rules::wildcards_in;
use crate::gothic::{Base, COMPILED_CONTENT, COMPILED_FIGHT_AI, Origins, Project, Scope, Sources};
use crate::project::names::PLUGIN_ROOT;
use crate::project::settings::{Settings, derive_under};
use crate::project::unit_files::UnitFiles;
use crate::text::{has_extension, is_named};
use crate::vfs::Unreadable;

const NO_SCRIPTS: &str =
    "holds no scripts, and no game was found that has them. Name the game's folder with --game-dir";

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
    if lists_of(snapshot, root).is_patch && !is_named(root, PLUGIN_ROOT) {
        let content_lists = &saved.content.listing.lists;
        for list in fight.compilation.lists.iter().chain(content_lists) {
            files.problems.extend(wildcards_in(list));
        }
    }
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

/// A `FIGHT.DAT` by itself, or a mod as it is released.
pub fn compiled_project(
    snapshot: &Snapshot,
    root: &Path,
    settings: &Settings,
    files: &mut UnitFiles,
) -> Option<Project> {
    if is_fight_ai(snapshot, root) {
        let fight = compile_compiled(snapshot, root, Some(root), settings);
        *files = fight.files.clone();
        let origins = Origins {
            given: vec![root.into()],
            ..Origins::default()
        };
        return files.unreadable.is_empty().then(|| Project {
            origins: Arc::new(origins),
            ..alone(&fight.compilation, settings)
        });
    }
    let released = game_files(snapshot, root);
    let is_given =
        |path: &Path| path == root || released.given.iter().any(|it| path.starts_with(it));
    let damaged = released
        .unreadable
        .iter()
        .filter(|(path, _)| is_given(path));
    files.unreadable = damaged.cloned().collect();
    if !files.unreadable.is_empty() {
        return None;
    }
    let fight = compile_compiled(snapshot, root, released.fight_ai.as_deref(), settings);
    let project = with_content(snapshot, root, &fight.compilation, settings);
    files.files.clone_from(&fight.files.files);
    let content = saved_content(snapshot, root);
    let lost = [&content.unit_files.unreadable[..], &fight.files.unreadable].concat();
    (files.unreadable, files.skipped) = lost.into_iter().partition(|(path, _)| is_given(path));
    if project.content.is_empty()
        && files.files.is_empty()
        && files.unreadable.is_empty()
        && files.skipped.is_empty()
    {
        files
            .unreadable
            .push((root.into(), Unreadable::Damaged(NO_SCRIPTS.into())));
    }
    files.unreadable.is_empty().then_some(project)
}

/// A copy under another name, such as `old.dat`, is told by what it holds.
fn is_fight_ai(snapshot: &Snapshot, path: &Path) -> bool {
    if is_named(path, COMPILED_CONTENT) || !has_extension(path, "dat") {
        return false;
    }
    is_named(path, COMPILED_FIGHT_AI) || read_content(snapshot, path).is_err()
}

/// `path` is the `FIGHT.DAT` of the mod that `root` stands for.
fn compile_compiled(
    snapshot: &Snapshot,
    root: &Path,
    path: Option<&Path>,
    settings: &Settings,
) -> Arc<FightAi> {
    derive_under(
        snapshot,
        &[root, path.unwrap_or(root)],
        settings,
        |snapshot| {
            let mut files = UnitFiles::default();
            let mut sources = Sources {
                game: settings.game,
                engine: settings.engine,
                ..Sources::default()
            };
            if let Some(path) = path {
                match read_fight_ai(snapshot, path) {
                    Ok(script) => sources.scripts.push(script),
                    Err(reason) => files.unreadable.push((path.into(), reason)),
                }
            }
            files
                .files
                .extend(sources.scripts.iter().map(|script| script.file.clone()));
            if sources.scripts.is_empty() {
                (sources.scope, sources.base) = (Scope::Partial, Base::Unknown(None));
            }
            let compilation = if path == Some(root) {
                Arc::new(Compilation::new(sources, || None))
            } else {
                compile_beside_content(snapshot, root, sources)
            };
            FightAi { compilation, files }
        },
    )
}

fn with_content(
    snapshot: &Snapshot,
    root: &Path,
    compilation: &Arc<Compilation>,
    settings: &Settings,
) -> Project {
    Project {
        compilation: compilation.clone(),
        content: content_of(snapshot, root).with_globals(&settings.globals),
        models: snapshot.derive(&[root], |snapshot| {
            models_of(snapshot, root, &game_files(snapshot, root))
        }),
        origins: origins_of(snapshot, root),
        missing_content: None,
        against: settings.against.clone(),
        heroes: settings.heroes.clone(),
        damage: settings.damage.clone(),
        plugin_functions: settings.plugin_functions.clone(),
        assumed_encoding: (!settings.has_encoding).then(|| settings.encoding.name()),
    }
}

fn alone(compilation: &Arc<Compilation>, settings: &Settings) -> Project {
    Project {
        against: settings.against.clone(),
        plugin_functions: settings.plugin_functions.clone(),
        ..Project::without_content(compilation.clone())
    }
}
