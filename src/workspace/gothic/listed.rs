//! Reads the Fight-AI scripts that a list reaches.

use std::path::Path;
use std::sync::Arc;

use crate::gothic::FightScript;
use crate::ide::rules::UNREADABLE_FILE;
use crate::limits::PROJECT_BYTES;
use crate::text::{Source, Span};
use crate::workspace::files::Unreadable;
use crate::workspace::gathered::Gathered;
use crate::workspace::reader::Reader;
use crate::workspace::settings::Settings;
use crate::workspace::src_walk::Layout;

#[derive(Default)]
pub struct Listed {
    pub layout: Arc<Layout>,
    pub gathered: Gathered,
    pub scripts: Vec<Arc<FightScript>>,
}

/// The scripts that aren't open, by their place in the layout, so that typing in another doesn't look at them again.
struct Closed(Vec<Option<Read>>);

#[derive(Clone)]
struct Read {
    script: Result<Arc<FightScript>, Unreadable>,
    settings: Arc<Settings>,
}

impl Reader<'_> {
    pub(super) fn script(&self, file: &Arc<Source>) -> Arc<FightScript> {
        self.parsed(file, |_| Arc::new(FightScript::parse(file.clone())))
    }

    pub(super) fn listed(&self, list: &Path) -> Arc<Listed> {
        self.derive(&[list], |reader| {
            let layout = reader.layout(list);
            let mut gathered = Gathered::default();
            for list in &layout.lists {
                gathered.add_settings(&reader.settings(&list.file.path));
                gathered.files.push(list.file.clone());
            }
            gathered.unreadable.clone_from(&layout.unreadable);
            gathered.problems.extend(layout.refusal.clone());
            let scripts = reader.scripts(list, &layout, &mut gathered);
            Listed {
                layout,
                gathered,
                scripts,
            }
        })
    }

    fn scripts(
        &self,
        list: &Path,
        layout: &Layout,
        gathered: &mut Gathered,
    ) -> Vec<Arc<FightScript>> {
        let closed = self.closed_scripts(list);
        let mut scripts = Vec::with_capacity(layout.scripts.len());
        let mut bytes = 0;
        for (index, path) in layout.scripts.iter().enumerate() {
            let kept = closed.0.get(index).cloned().flatten();
            let read = kept.unwrap_or_else(|| self.read_script(path));
            gathered.add_settings(&read.settings);
            let script = match read.script {
                Ok(script) => script,
                Err(reason) => {
                    gathered.unreadable.push((path.clone(), reason));
                    continue;
                }
            };
            gathered.files.push(script.file.clone());
            bytes += script.file.text().len();
            if bytes > PROJECT_BYTES {
                let message = format!(
                    "The project's scripts exceed the limit of {} MiB, so from here on they aren't checked.",
                    PROJECT_BYTES >> 20
                );
                let start = script.file.place(Span::at(0));
                gathered.problems.push(UNREADABLE_FILE.at(start, message));
                break;
            }
            scripts.push(script);
        }
        scripts
    }

    fn closed_scripts(&self, list: &Path) -> Arc<Closed> {
        self.derive(&[list], |reader| {
            let (mut closed, mut bytes) = (Vec::new(), 0);
            for path in &reader.layout(list).scripts {
                if bytes > PROJECT_BYTES {
                    break;
                }
                if reader.is_open(path) {
                    closed.push(None);
                    continue;
                }
                let read = reader.read_script(path);
                if let Ok(script) = &read.script {
                    bytes += script.file.text().len();
                }
                closed.push(Some(read));
            }
            Closed(closed)
        })
    }

    fn read_script(&self, path: &Path) -> Read {
        Read {
            settings: self.settings(path),
            script: self.text(path).map(|file| self.script(&file)),
        }
    }
}
