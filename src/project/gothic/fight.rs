//! Compiles a project's Fight AI. Typing in a content script leaves that as it is.

use std::path::Path;
use std::sync::Arc;

use super::compiled::read_fight_ai;
use super::content::content_of;
use super::install::game_files;
use super::listed::{fight_script, listed_scripts};
use super::lists::{Lists, lists_of};
use super::partial::{compiled_for_missing, lists_standing_for};
use crate::db::Snapshot;
use crate::gothic::engine::{Compilation, ListedNames};
use crate::gothic::{Base, Scope, Sources};
use crate::ide::Severity;
use crate::project::settings::{Settings, derive_under};
use crate::project::src_walk::layout_of;
use crate::project::unit_files::UnitFiles;
use crate::text::Source;

pub struct FightAi {
    pub compilation: Arc<Compilation>,
    pub files: UnitFiles,
}

pub fn compile_listed(snapshot: &Snapshot, root: &Path, settings: &Settings) -> Arc<FightAi> {
    derive_under(snapshot, &[root], settings, |snapshot| {
        let lists = lists_of(snapshot, root);
        let list = lists.fight.as_ref();
        let listed = list.map_or_else(Arc::default, |list| listed_scripts(snapshot, list));
        let (layout, mut files) = (&listed.layout, listed.unit_files.clone());
        let mut sources = Sources {
            scope: Scope::Partial,
            lists: layout.lists.clone(),
            scripts: listed.scripts.clone(),
            ..conditions(&lists, settings)
        };
        if let Some(game) = compiled_for_missing(snapshot, &lists, layout, &listed.scripts) {
            sources.lists = lists_standing_for(layout, &game.file.path);
            (sources.base, sources.is_patch) = (Base::Compiled(game), true);
        } else {
            sources.base = tactics_below(snapshot, &lists, &mut files);
            let has_all = layout.is_whole() && listed.scripts.len() == layout.scripts.len();
            if has_all && !matches!(sources.base, Base::Unknown(_)) {
                sources.scope = Scope::Whole;
            }
        }
        let compilation = compile_beside_content(snapshot, root, sources);
        FightAi { compilation, files }
    })
}

pub fn compile_unlisted(
    snapshot: &Snapshot,
    root: Option<&Path>,
    path: &Path,
    settings: &Settings,
) -> Arc<FightAi> {
    derive_under(
        snapshot,
        &[root.unwrap_or(path), path],
        settings,
        |snapshot| {
            let mut files = UnitFiles::default();
            let file = files.read(snapshot, path);
            let script = fight_script(snapshot, &file.unwrap_or_else(|| Source::new(path, "")));
            let lists = root
                .map(|root| lists_of(snapshot, root))
                .unwrap_or_default();
            let Some(list) = &lists.fight else {
                let sources = Sources {
                    scope: Scope::Lone,
                    scripts: vec![script],
                    ..conditions(&Lists::default(), settings)
                };
                let compilation = Arc::new(Compilation::new(sources, || None));
                return FightAi { compilation, files };
            };
            let names = snapshot.derive(&[list], |snapshot| {
                ListedNames::new(&listed_scripts(snapshot, list).scripts)
            });
            let mut scripts = names.needed_by(&script);
            scripts.push(script);
            let sources = Sources {
                scope: Scope::Stray,
                base: tactics_below(snapshot, &lists, &mut UnitFiles::default()),
                lists: Vec::from_iter(layout_of(snapshot, list).lists.first().cloned()),
                scripts,
                listed_numbers: names.numbers.clone(),
                ..conditions(&lists, settings)
            };
            let compilation = compile_beside_content(snapshot, &lists.root, sources);
            FightAi { compilation, files }
        },
    )
}

/// The content is read only if nothing else tells the game.
pub(super) fn compile_beside_content(
    snapshot: &Snapshot,
    root: &Path,
    sources: Sources,
) -> Arc<Compilation> {
    Arc::new(Compilation::new(sources, || {
        content_of(snapshot, root).guess_game()
    }))
}

fn conditions(lists: &Lists, settings: &Settings) -> Sources {
    Sources {
        is_patch: lists.is_patch,
        game: lists.game.or(settings.game),
        engine: settings.engine,
        ..Sources::default()
    }
}

fn tactics_below(snapshot: &Snapshot, lists: &Lists, files: &mut UnitFiles) -> Base {
    if lists.fight.is_some() && !lists.is_patch {
        return Base::None;
    }
    let Some(path) = game_files(snapshot, &lists.root).fight_ai.clone() else {
        // A patch is whole without the game. A mod of content alone is told what it misses.
        if lists.is_patch {
            return Base::Unknown(None);
        }
        return Base::Unknown(layout_of(snapshot, &lists.root).lists.first().cloned());
    };
    match read_fight_ai(snapshot, &path) {
        Ok(script) => Base::Compiled(script),
        Err(reason) => {
            files
                .problems
                .push(reason.finding(&path).severity(Severity::Warning));
            Base::Unknown(None)
        }
    }
}
