//! Gathers a Fight project: its scripts, and the content beside it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::files::Unreadable;
use super::gathered::Gathered;
use super::names::CONTENT_LIST;
use super::reader::Reader;
use super::settings::Settings;
use super::src_walk::Layout;
use crate::daedalus::DeclarationKind;
use crate::gothic::content::{Content, ContentScript, SavedContent};
use crate::gothic::{FightScript, Inputs, Project, Scope};
use crate::ide::rules::UNREADABLE_FILE;
use crate::limits::PROJECT_BYTES;
use crate::text::{PathKey, Source, Span};

/// Scripts with constants or prototypes that an unlisted script is offered, beyond those that it uses.
const MOST_SPARE_LENDERS: usize = 32;

/// What a `Fight.src` reaches.
#[derive(Default)]
struct Listed {
    layout: Arc<Layout>,
    gathered: Gathered,
    scripts: Vec<Arc<FightScript>>,
}

/// Which of the listed scripts declare what.
struct Lenders {
    by_name: FxHashMap<SmolStr, usize>,
    spare: Vec<usize>,
}

/// The content scripts as they are on disk, so that typing in one doesn't go over all again.
struct Saved {
    content: Arc<SavedContent>,
    gathered: Gathered,
}

struct ContentLayout(Arc<Layout>);

impl Reader<'_> {
    pub fn listed_project(
        &self,
        list: &Path,
        settings: &Settings,
        gathered: &mut Gathered,
    ) -> Project {
        let listed = self.listed(list);
        *gathered = listed.gathered.clone();
        let saved = self.saved_content(list);
        gathered.skipped.clone_from(&saved.gathered.unreadable);
        for settings in &saved.gathered.settings {
            gathered.add_settings(settings);
        }
        let is_whole =
            listed.layout.is_whole() && listed.scripts.len() == listed.layout.scripts.len();
        Project::new(Inputs {
            scope: if is_whole {
                Scope::Whole
            } else {
                Scope::Partial
            },
            lists: listed.layout.lists.clone(),
            scripts: listed.scripts.clone(),
            content: self.content(list),
            models: self.models(list),
            against: settings.against.clone(),
            game: settings.game,
            engine: settings.engine,
        })
    }

    /// One script, with the names of the `Fight.src` above it if there is one.
    pub fn unlisted_project(
        &self,
        list: Option<&Path>,
        path: &Path,
        settings: &Settings,
        gathered: &mut Gathered,
    ) -> Project {
        let file = gathered.read(self, path);
        let script = self.script(&file.unwrap_or_else(|| Source::new(path, "")));
        let mut inputs = Inputs {
            scope: Scope::Lone,
            lists: Vec::new(),
            scripts: Vec::new(),
            content: Arc::default(),
            models: Arc::default(),
            against: None,
            game: settings.game,
            engine: settings.engine,
        };
        if let Some(list) = list {
            inputs.scope = Scope::Stray;
            inputs
                .lists
                .extend(self.layout(list).lists.first().cloned());
            inputs.scripts = self.lenders_of(&script, list);
            inputs.content = self.content(list);
        }
        inputs.scripts.push(script);
        Project::new(inputs)
    }

    fn script(&self, file: &Arc<Source>) -> Arc<FightScript> {
        self.parsed(file, |_| Arc::new(FightScript::parse(file.clone())))
    }

    fn listed(&self, list: &Path) -> Arc<Listed> {
        self.derive(&[list], |reader| {
            let layout = reader.layout(list);
            let mut gathered = Gathered::default();
            for list in &layout.lists {
                gathered.add_settings(&reader.settings(&list.file.path));
                gathered.files.push(list.file.clone());
            }
            gathered.unreadable.clone_from(&layout.unreadable);
            gathered.problems.extend(layout.refusal.clone());
            let scripts = reader.scripts(&layout.scripts, &mut gathered);
            Listed {
                layout,
                gathered,
                scripts,
            }
        })
    }

    fn scripts(&self, paths: &[PathBuf], gathered: &mut Gathered) -> Vec<Arc<FightScript>> {
        let mut scripts = Vec::with_capacity(paths.len());
        let mut bytes = 0;
        for path in paths {
            let Some(file) = gathered.read(self, path) else {
                continue;
            };
            bytes += file.text().len();
            if bytes > PROJECT_BYTES {
                let message = format!(
                    "The project's scripts exceed the limit of {} MiB, so from here on they aren't checked.",
                    PROJECT_BYTES >> 20
                );
                gathered
                    .problems
                    .push(UNREADABLE_FILE.at(file.place(Span::at(0)), message));
                break;
            }
            scripts.push(self.script(&file));
        }
        scripts
    }

    /// The listed scripts that matter to an unlisted one. With all of them, many such scripts would cost the square.
    fn lenders_of(&self, stray: &FightScript, list: &Path) -> Vec<Arc<FightScript>> {
        let listed = self.listed(list);
        let lenders = self.derive(&[list], |reader| Lenders::new(&reader.listed(list).scripts));
        let declaring = |name: &SmolStr| lenders.by_name.get(name).copied();
        let mut wanted = lenders.spare.clone();
        wanted.extend(stray.used_names.iter().filter_map(declaring));
        let mut declarations = stray.declarations.iter();
        wanted.extend(declarations.find_map(|declaration| declaring(&declaration.name.key)));
        let mut chosen = BTreeSet::new();
        while let Some(index) = wanted.pop() {
            if chosen.insert(index) {
                wanted.extend(
                    listed.scripts[index]
                        .used_names
                        .iter()
                        .filter_map(declaring),
                );
            }
        }
        chosen
            .into_iter()
            .map(|index| listed.scripts[index].clone())
            .collect()
    }

    /// What the `Gothic.src` beside a `Fight.src` reaches.
    pub fn content_layout(&self, fight_list: &Path) -> Arc<Layout> {
        let layout = self.derive(&[fight_list], |reader| {
            let list = fight_list
                .parent()
                .and_then(|folder| reader.find(folder, CONTENT_LIST));
            ContentLayout(list.map(|list| reader.layout(&list)).unwrap_or_default())
        });
        layout.0.clone()
    }

    fn saved_content(&self, fight_list: &Path) -> Arc<Saved> {
        self.derive(&[fight_list], |reader| {
            let (fight, layout) = (reader.layout(fight_list), reader.content_layout(fight_list));
            let mut gathered = Gathered::default();
            gathered.unreadable.clone_from(&layout.unreadable);
            let mut scripts = Vec::with_capacity(layout.scripts.len());
            for path in &layout.scripts {
                if fight.keys.contains(&PathKey::new(path)) {
                    continue;
                }
                gathered.add_settings(&reader.settings(path));
                match reader.saved_text(path) {
                    Ok(file) => scripts.push(reader.content_script(&file)),
                    // An open file that was never saved.
                    Err(Unreadable::Absent) => {
                        scripts.push(Arc::new(ContentScript::new(Source::new(path, ""))))
                    }
                    Err(reason) => gathered.unreadable.push((path.clone(), reason)),
                }
            }
            let mut content = SavedContent::new(scripts);
            content.is_whole = layout.is_whole() && gathered.unreadable.is_empty();
            Saved {
                content: Arc::new(content),
                gathered,
            }
        })
    }

    /// The content scripts, with the open buffers in place of their files.
    fn content(&self, fight_list: &Path) -> Arc<Content> {
        self.derive(&[fight_list], |reader| {
            let layout = reader.content_layout(fight_list);
            let mut open = Vec::new();
            for (key, buffer) in reader.snapshot.buffers().iter() {
                if layout.keys.contains(key)
                    && let Some(Ok(file)) = reader.buffer(&buffer.path)
                {
                    open.push(reader.content_script(&file));
                }
            }
            Content::new(reader.saved_content(fight_list).content.clone(), open)
        })
    }

    fn content_script(&self, file: &Arc<Source>) -> Arc<ContentScript> {
        self.parsed(file, |_| Arc::new(ContentScript::new(file.clone())))
    }
}

impl Lenders {
    fn new(scripts: &[Arc<FightScript>]) -> Self {
        let (mut by_name, mut spare) = (FxHashMap::default(), Vec::new());
        for (index, script) in scripts.iter().enumerate() {
            let mut has_more_than_instances = false;
            for declaration in &script.declarations {
                by_name.entry(declaration.name.key.clone()).or_insert(index);
                has_more_than_instances |= declaration.kind != DeclarationKind::Instance;
            }
            if has_more_than_instances && spare.len() < MOST_SPARE_LENDERS {
                spare.push(index);
            }
        }
        Self { by_name, spare }
    }
}
