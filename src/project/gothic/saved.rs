//! Gathers a project's content scripts as they are on disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::base::{base_content, base_file};
use super::lists::{Lists, lists_of};
use crate::db::Snapshot;
use crate::gothic::content::{ContentScript, SavedContent};
use crate::limits::CONTENT_BYTES;
use crate::project::settings::settings_for;
use crate::project::src_walk::{Layout, layout_of};
use crate::project::text::saved_text;
use crate::project::unit_files::UnitFiles;
use crate::text::{PathKey, Place, Source};
use crate::vfs::Unreadable;

/// The content scripts as they are on disk, so that typing in one doesn't go over all again.
pub struct Saved {
    pub content: Arc<SavedContent>,
    pub layout: Arc<Layout>,
    /// The game's own scripts, over which a patch lies.
    pub base: Arc<Layout>,
    pub missing_entry: Option<Place>,
    pub unit_files: UnitFiles,
}

/// Names that Ninja provides itself.
const BUILT_IN_PACKAGES: [&str; 2] = ["Ikarus", "LeGo"];

/// An empty one if there is no list.
fn layout_or_empty(snapshot: &Snapshot, list: Option<&Path>) -> Arc<Layout> {
    list.map(|list| layout_of(snapshot, list))
        .unwrap_or_default()
}

pub(super) fn saved_content(snapshot: &Snapshot, root: &Path) -> Arc<Saved> {
    snapshot.derive(&[root], |snapshot| {
        let lists = lists_of(snapshot, root);
        let fight = layout_or_empty(snapshot, lists.fight.as_deref());
        let layout = layout_or_empty(snapshot, lists.content.as_deref());
        let base = layout_or_empty(snapshot, base_content_of(snapshot, &lists).as_deref());
        let mut unit_files = UnitFiles::default();
        unit_files.unreadable.clone_from(&layout.unreadable);
        unit_files.problems.extend(layout.refusal.clone());
        let mut scripts = Vec::with_capacity(base.scripts.len() + layout.scripts.len());
        let mut bytes = 0;
        for path in &base.scripts {
            scripts.extend(
                saved_text(snapshot, path)
                    .ok()
                    .map(|file| content_script(snapshot, &file)),
            );
        }
        for path in layout
            .scripts
            .iter()
            .filter(|path| !fight.keys.contains(&PathKey::new(path)))
        {
            if bytes > CONTENT_BYTES {
                unit_files.unreadable.push((path.clone(), past_the_limit()));
                break;
            }
            unit_files.add_settings(&settings_for(snapshot, path));
            match saved_text(snapshot, path) {
                Ok(file) => {
                    bytes += file.text().len();
                    scripts.push(content_script(snapshot, &file));
                }
                // An open file that was never saved.
                Err(Unreadable::Absent) => {
                    scripts.push(Arc::new(ContentScript::new(Source::new(path, ""))))
                }
                Err(reason) => unit_files.unreadable.push((path.clone(), reason)),
            }
        }
        let missing_entry = missing_entry(&layout, lists.is_patch);
        let mut content = SavedContent::new(scripts);
        let has_game = !lists.is_patch || (!base.scripts.is_empty() && base.is_whole());
        content.is_whole = has_game && layout.is_whole() && unit_files.unreadable.is_empty();
        Saved {
            content: Arc::new(content),
            layout,
            base,
            missing_entry,
            unit_files,
        }
    })
}

fn base_content_of(snapshot: &Snapshot, lists: &Lists) -> Option<PathBuf> {
    if !lists.is_patch {
        return None;
    }
    base_content(
        snapshot,
        &base_file(snapshot, lists, &settings_for(snapshot, &lists.root))?,
    )
}

pub fn content_script(snapshot: &Snapshot, file: &Arc<Source>) -> Arc<ContentScript> {
    snapshot.parsed(file, || Arc::new(ContentScript::new(file.clone())))
}

fn past_the_limit() -> Unreadable {
    let limit = CONTENT_BYTES >> 20;
    Unreadable::Damaged(format!(
        "and the later ones aren't read: the content scripts exceed the limit of {limit} MiB"
    ))
}

/// The first entry that stands for scripts which aren't there. A wildcard over a folder that is there stands for none.
fn missing_entry(layout: &Layout, is_patch: bool) -> Option<Place> {
    let is_package = |entry: &Place| {
        let name = entry.text().split(['\\', '/']).next().unwrap_or_default();
        is_patch
            && BUILT_IN_PACKAGES
                .iter()
                .any(|package| package.eq_ignore_ascii_case(name))
    };
    layout
        .missing
        .iter()
        .find(|entry| !is_package(entry))
        .cloned()
}
