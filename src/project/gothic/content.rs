//! A project's content scripts, with the open buffers in place of their files.

use std::path::Path;
use std::sync::Arc;

use super::saved::saved_content;
use crate::db::Snapshot;
use crate::gothic::content::{Content, ContentScript};

pub fn content_of(snapshot: &Snapshot, root: &Path) -> Arc<Content> {
    let content = snapshot.derive(&[root], |snapshot| {
        let saved = saved_content(snapshot, root).content.clone();
        let mut typed = Vec::new();
        for (key, buffer) in snapshot.buffers().iter() {
            // One that has grown past the limit counts as it is saved.
            if saved.position(key).is_some()
                && let Some(Ok(file)) = snapshot.buffer(&buffer.path)
            {
                typed.push(snapshot.parsed(&file, || ContentScript::parse(file.clone())));
            }
        }
        match typed.is_empty() {
            true => saved,
            false => Arc::new(saved.with_scripts(typed)),
        }
    });
    Arc::clone(&*content)
}
