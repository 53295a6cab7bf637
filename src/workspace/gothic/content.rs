//! Gathers a project's content scripts.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::lists::Lists;
use crate::gothic::content::{Content, ContentScript, SavedContent};
use crate::limits::CONTENT_BYTES;
use crate::text::{PathKey, Place, Source};
use crate::workspace::files::Unreadable;
use crate::workspace::gathered::Gathered;
use crate::workspace::reader::Reader;
use crate::workspace::src_walk::Layout;

/// The content scripts as they are on disk, so that typing in one doesn't go over all again.
pub struct Saved {
    content: Arc<SavedContent>,
    pub layout: Arc<Layout>,
    /// The game's own scripts, over which a patch lies.
    pub base: Arc<Layout>,
    pub missing_entry: Option<Place>,
    pub gathered: Gathered,
}

/// Names that Ninja provides itself.
const BUILT_IN_PACKAGES: [&str; 2] = ["Ikarus", "LeGo"];

impl Reader<'_> {
    /// An empty one if there is no list.
    pub fn layout_of(&self, list: Option<&Path>) -> Arc<Layout> {
        list.map(|list| self.layout(list)).unwrap_or_default()
    }

    pub(super) fn saved_content(&self, root: &Path) -> Arc<Saved> {
        self.derive(&[root], |reader| {
            let lists = reader.lists_of(root);
            let fight = reader.layout_of(lists.fight.as_deref());
            let layout = reader.layout_of(lists.content.as_deref());
            let base = reader.layout_of(reader.base_content_of(&lists).as_deref());
            let mut gathered = Gathered::default();
            gathered.unreadable.clone_from(&layout.unreadable);
            gathered.problems.extend(layout.refusal.clone());
            let mut scripts = Vec::with_capacity(base.scripts.len() + layout.scripts.len());
            let mut bytes = 0;
            for path in &base.scripts {
                scripts.extend(
                    reader
                        .saved_text(path)
                        .ok()
                        .map(|file| reader.content_script(&file)),
                );
            }
            for path in layout
                .scripts
                .iter()
                .filter(|path| !fight.keys.contains(&PathKey::new(path)))
            {
                if bytes > CONTENT_BYTES {
                    gathered.unreadable.push((path.clone(), past_the_limit()));
                    break;
                }
                gathered.add_settings(&reader.settings(path));
                match reader.saved_text(path) {
                    Ok(file) => {
                        bytes += file.text().len();
                        scripts.push(reader.content_script(&file));
                    }
                    // An open file that was never saved.
                    Err(Unreadable::Absent) => {
                        scripts.push(Arc::new(ContentScript::new(Source::new(path, ""))))
                    }
                    Err(reason) => gathered.unreadable.push((path.clone(), reason)),
                }
            }
            let missing_entry = missing_entry(&layout, lists.is_patch);
            let mut content = SavedContent::new(scripts);
            let has_game = !lists.is_patch || (!base.scripts.is_empty() && base.is_whole());
            content.is_whole = has_game && layout.is_whole() && gathered.unreadable.is_empty();
            Saved {
                content: Arc::new(content),
                layout,
                base,
                missing_entry,
                gathered,
            }
        })
    }

    fn base_content_of(&self, lists: &Lists) -> Option<PathBuf> {
        if !lists.is_patch {
            return None;
        }
        self.base_content(&self.base_file(lists, &self.settings(&lists.root))?)
    }

    /// With the open buffers in place of their files.
    pub(super) fn content(&self, root: &Path) -> Arc<Content> {
        self.derive(&[root], |reader| {
            let saved = reader.saved_content(root);
            let mut open = Vec::new();
            for (key, buffer) in reader.snapshot.buffers().iter() {
                if (saved.layout.keys.contains(key) || saved.base.keys.contains(key))
                    && let Some(Ok(file)) = reader.buffer(&buffer.path)
                {
                    open.push(reader.content_script(&file));
                }
            }
            Content::new(saved.content.clone(), open)
        })
    }

    fn content_script(&self, file: &Arc<Source>) -> Arc<ContentScript> {
        self.parsed(file, |_| Arc::new(ContentScript::new(file.clone())))
    }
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
