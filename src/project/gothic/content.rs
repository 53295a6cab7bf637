//! A project's content scripts, with the open buffers in place of their files.

use std::path::Path;
use std::sync::Arc;

use super::content_cache::ContentCache;
use super::saved::saved_content;
use super::scripts::content_script;
use crate::db::Snapshot;
use crate::gothic::content::{Content, OpenScripts};
use crate::project::text::saved_text;

pub fn content_of(snapshot: &Snapshot, root: &Path) -> Content {
    let saved = saved_content(snapshot, root);
    let open = snapshot.derive(&[root], |snapshot| open_scripts(snapshot, root));
    let cache = ContentCache::new(snapshot, root, open.clone());
    Content::new(saved.content.clone(), open, Arc::new(cache))
}

fn open_scripts(snapshot: &Snapshot, root: &Path) -> OpenScripts {
    let saved = saved_content(snapshot, root);
    let mut scripts = Vec::new();
    for (key, buffer) in snapshot.buffers().iter() {
        if !saved.layout.keys.contains(key) && !saved.borrowed.contains(key) {
            continue;
        }
        // One that has grown past the limit counts as it is saved, but is open all the same.
        let typed = snapshot.buffer(&buffer.path).and_then(Result::ok);
        if let Some(file) = typed.or_else(|| saved_text(snapshot, &buffer.path).ok()) {
            scripts.push(content_script(snapshot, &file));
        }
    }
    OpenScripts::new(&saved.content, scripts)
}
