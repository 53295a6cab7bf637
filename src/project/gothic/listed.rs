//! Reads the Fight-AI scripts that a list reaches.

use std::path::Path;
use std::sync::Arc;

use super::partial::layout_with_game;
use crate::db::Snapshot;
use crate::gothic::FightScript;
use crate::ide::rules::UNREADABLE_FILE;
use crate::limits::PROJECT_BYTES;
use crate::project::settings::settings_for;
use crate::project::src_walk::Layout;
use crate::project::text::read_text;
use crate::project::unit_files::UnitFiles;
use crate::text::{Source, Span};

#[derive(Default)]
pub struct Listed {
    pub layout: Arc<Layout>,
    pub unit_files: UnitFiles,
    pub scripts: Vec<Arc<FightScript>>,
}

pub(super) fn fight_script(snapshot: &Snapshot, file: &Arc<Source>) -> Arc<FightScript> {
    snapshot.parsed(file, || Arc::new(FightScript::parse(file.clone())))
}

pub(super) fn listed_scripts(snapshot: &Snapshot, list: &Path) -> Arc<Listed> {
    snapshot.derive(&[list], |snapshot| {
        let layout = layout_with_game(snapshot, list);
        let mut unit_files = UnitFiles::default();
        for list in &layout.lists {
            unit_files.add_settings(&settings_for(snapshot, &list.file.path));
            unit_files.files.push(list.file.clone());
        }
        unit_files.unreadable.clone_from(&layout.unreadable);
        unit_files.problems.extend(layout.refusal.clone());
        let scripts = read_scripts(snapshot, &layout, &mut unit_files);
        Listed {
            layout,
            unit_files,
            scripts,
        }
    })
}

fn read_scripts(
    snapshot: &Snapshot,
    layout: &Layout,
    unit_files: &mut UnitFiles,
) -> Vec<Arc<FightScript>> {
    let mut scripts = Vec::with_capacity(layout.scripts.len());
    let mut bytes = 0;
    for path in &layout.scripts {
        unit_files.add_settings(&settings_for(snapshot, path));
        let script = match read_text(snapshot, path) {
            Ok(file) => fight_script(snapshot, &file),
            Err(reason) => {
                unit_files.unreadable.push((path.clone(), reason));
                continue;
            }
        };
        unit_files.files.push(script.file.clone());
        bytes += script.file.text().len();
        if bytes > PROJECT_BYTES {
            let message = format!(
                "The project's scripts exceed the limit of {} MiB, so from here on they aren't checked.",
                PROJECT_BYTES >> 20
            );
            let start = script.file.place(Span::at(0));
            unit_files.problems.push(UNREADABLE_FILE.at(start, message));
            break;
        }
        scripts.push(script);
    }
    scripts
}
