//! A script that lies among the content scripts, but that no list reaches.

use std::path::Path;

use super::lists::lists_of;
use super::partial::layout_with_game;
use crate::daedalus::Script;
use crate::db::Snapshot;
use crate::gothic::rules::unlisted_script;
use crate::ide::Finding;
use crate::project::src_walk::layout_of;
use crate::project::unit_id::{UnitId, unit_id_of};
use crate::text::{PathKey, has_extension, is_named};

/// One for each such script that is open, in the project that the list `root` stands for.
pub fn open_unlisted_scripts(snapshot: &Snapshot, root: &Path) -> Vec<Finding> {
    let (Some(list), Some(top)) = (lists_of(snapshot, root).content, root.parent()) else {
        return Vec::new();
    };
    let (layout, mut findings) = (layout_with_game(snapshot, &list), Vec::new());
    for (key, buffer) in snapshot.open_files() {
        let path = &buffer.path;
        if has_extension(path, "d")
            && !layout.keys.contains(key)
            && unit_id_of(snapshot, path) == Some(UnitId::Fight(root.into()))
            && !is_loaded_otherwise(snapshot, path, top)
            && let (Some(Ok(file)), Some(list)) = (snapshot.buffer(path), layout.lists.first())
            && Script::parse(file.clone()).meta.is_none()
        {
            findings.push(unlisted_script(list, &file));
        }
    }
    findings
}

/// By Union, or by another list between it and the folder `top`, such as `Fight.src` or `Menu.src`.
fn is_loaded_otherwise(snapshot: &Snapshot, path: &Path, top: &Path) -> bool {
    let (key, top) = (PathKey::new(path), PathKey::new(top));
    let is_within = |folder: &&Path| PathKey::new(folder).path().starts_with(top.path());
    path.ancestors()
        .skip(1)
        .take_while(is_within)
        .any(|folder| {
            let listing = snapshot.list_ours(folder);
            let mut lists = listing
                .entries
                .iter()
                .filter(|it| has_extension(&it.path, "src"));
            is_named(folder, "Autorun")
                || lists.any(|it| layout_of(snapshot, &it.path).keys.contains(&key))
        })
}
