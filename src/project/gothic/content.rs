//! A project's content scripts, with the open buffers in place of their files.

use std::path::Path;
use std::sync::Arc;

use super::content_cache::ContentCache;
use super::saved::{content_script, saved_content};
use crate::db::Snapshot;
use crate::gothic::content::{Content, OpenScripts};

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
        if (saved.layout.keys.contains(key) || saved.borrowed.contains(key))
            && let Some(Ok(file)) = snapshot.buffer(&buffer.path)
        {
            scripts.push(content_script(snapshot, &file));
        }
    }
    OpenScripts::new(&saved.content, scripts)
}
