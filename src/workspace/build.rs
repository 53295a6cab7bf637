//! Makes the unit of a home: gathers its model, and checks it under its settings.

use std::path::Path;
use std::sync::Arc;

use super::catalog::rules;
use super::files::Unreadable;
use super::gathered::Gathered;
use super::home::{Home, Version};
use super::reader::{Reader, key};
use super::settings::Settings;
use super::snapshot::Snapshot;
use super::unit::{Model, Subject, Unit};
use crate::ide::{Analysis, Finding, Findings};
use crate::text::{Edit, PathKey, Source, Span};

impl Snapshot {
    pub fn unit(&self, home: &Home) -> Arc<Unit> {
        self.read(|reader| reader.unit(home))
    }

    /// The unit of `home`, under the settings that count for one of its files.
    pub fn unit_for(&self, home: &Home, path: &Path) -> Arc<Unit> {
        self.read(|reader| reader.unit_for(home, path))
    }

    /// Nothing for a file that is none of ours. A file that isn't open is answered from the disk.
    pub fn subject(&self, path: &Path) -> Arc<Option<Subject>> {
        self.read(|reader| reader.subject(path))
    }

    /// [`Self::subject`], if that needs no work.
    pub fn ready_subject(&self, path: &Path) -> Option<Arc<Option<Subject>>> {
        self.ready(&key::<Option<Subject>>(&[path]))?
            .value
            .downcast()
            .ok()
    }
}

impl Reader<'_> {
    pub fn subject(&self, path: &Path) -> Arc<Option<Subject>> {
        self.derive(&[path], |reader| {
            let home = reader.home(path, Version::Typed)?;
            let unit = reader.unit_for(&home, path);
            let text = reader.text(path).ok();
            let file = unit.file(&PathKey::new(path)).cloned().or(text);
            let file = file.unwrap_or_else(|| Source::new(path, ""));
            Some(Subject { home, unit, file })
        })
    }

    fn unit_for(&self, home: &Home, path: &Path) -> Arc<Unit> {
        let (unit, settings) = (self.unit(home), self.settings(path));
        let variant = unit
            .variants
            .iter()
            .find(|(file, _)| *file == settings.file);
        variant.map_or(&unit, |(_, variant)| variant).clone()
    }

    pub fn unit(&self, home: &Home) -> Arc<Unit> {
        self.derive(&[home.project(), home.root()], |reader| {
            let settings = reader.settings(home.root());
            let mut unit = reader.build(home, &settings);
            if let Home::Fight(_) = home {
                reader.add_variants(&mut unit, home, &settings);
            }
            unit
        })
    }

    /// The nearest `combat-ls.toml` counts for each file, so a project is judged once under each that it has.
    fn add_variants(&self, unit: &mut Unit, home: &Home, main: &Settings) {
        let others = unit.settings.iter().filter(|other| other.file != main.file);
        let variants: Vec<_> = others
            .map(|other| (other, self.build(home, other)))
            .collect();
        if variants.is_empty() {
            return;
        }
        let variant_for = |finding: &Finding| {
            let settings = self.settings(&finding.place.file.path);
            variants
                .iter()
                .position(|(other, _)| other.file == settings.file)
        };
        let mut findings = Vec::new();
        findings.extend(
            unit.findings
                .iter()
                .filter(|finding| variant_for(finding).is_none())
                .cloned(),
        );
        for (index, (_, variant)) in variants.iter().enumerate() {
            let judged = variant.findings.iter();
            findings.extend(
                judged
                    .filter(|finding| variant_for(finding) == Some(index))
                    .cloned(),
            );
        }
        findings.sort_by(|a, b| a.place.order().cmp(&b.place.order()));
        unit.findings = findings.into();
        for (settings, mut variant) in variants {
            variant.findings = unit.findings.clone();
            unit.variants
                .push((settings.file.clone(), Arc::new(variant)));
        }
    }

    fn build(&self, home: &Home, settings: &Settings) -> Unit {
        let mut gathered = Gathered::default();
        let model = self
            .model(home, settings, &mut gathered)
            .unwrap_or(Model::None);
        Unit {
            root: home.root().into(),
            findings: self.check(&model, &gathered, settings).into(),
            stack_findings: stack_findings(&model, settings),
            model,
            files: gathered.files,
            unreadable: gathered.unreadable,
            skipped: gathered.skipped,
            settings: gathered.settings,
            borrowed: gathered.borrowed,
            variants: Vec::new(),
        }
    }

    fn model(&self, home: &Home, settings: &Settings, gathered: &mut Gathered) -> Option<Model> {
        Some(match home {
            Home::Fight(list) => Model::Fight(self.listed_project(list, settings, gathered).into()),
            Home::Stray { list, script } => Model::Fight(
                self.unlisted_project(Some(list), script, settings, gathered)
                    .into(),
            ),
            Home::Lone(script) => Model::Fight(
                self.unlisted_project(None, script, settings, gathered)
                    .into(),
            ),
            Home::Compiled(path) => {
                Model::Fight(self.compiled_project(path, settings, gathered)?.into())
            }
            Home::Combat(path) => Model::Combat(self.combat(path, settings, gathered)?.into()),
            Home::Patch(path) => Model::Patch(self.patch(path, settings, gathered)?.into()),
            Home::Mods(path) => Model::Mods(self.mods(path, settings, gathered)?.into()),
            Home::Settings(_) => Model::None,
        })
    }

    fn check(&self, model: &Model, gathered: &Gathered, settings: &Settings) -> Vec<Finding> {
        let allows = model.analysis().map(Analysis::allows).unwrap_or_default();
        let mut findings = Findings::new(&settings.levels, allows);
        findings.limit = self.snapshot.state().options.findings_limit;
        for (path, reason) in gathered.unreadable.iter().chain(&gathered.skipped) {
            findings.add(reason.finding(path));
        }
        for file in &gathered.files {
            // An editor shows UTF-16 as any other text, so only the disk can tell.
            let is_open = self.snapshot.buffers().contains_key(&file.key);
            if is_open && self.saved_text(&file.path).err() == Some(Unreadable::Utf16) {
                let place = file.place(Span::at(0));
                findings.add(Finding {
                    place,
                    ..Unreadable::Utf16.finding(&file.path)
                });
            }
        }
        for problem in gathered.problems.iter().chain(&settings.problems) {
            findings.add(problem.clone());
        }
        if let Some(analysis) = model.analysis() {
            analysis.check(&mut findings);
        }
        findings.add_unused_allows(rules());
        let mut findings = findings.finish();
        // What a mod only lies over is not the modder's to change.
        let is_the_mods = |file: &Source| {
            let is_base =
                file.is_compiled && gathered.files.first().is_none_or(|own| own.key != file.key);
            !is_base && !gathered.borrowed.keys.contains(&file.key)
        };
        findings.retain(|finding| {
            is_the_mods(&finding.place.file) && !settings.excludes(&finding.place.file.path)
        });
        let can_change =
            |edit: &Edit| !edit.place.file.is_compiled && is_the_mods(&edit.place.file);
        for finding in &mut findings {
            finding.fixes.retain(|fix| fix.edits.iter().all(can_change));
        }
        findings
    }
}

fn stack_findings(model: &Model, settings: &Settings) -> Vec<Finding> {
    let Model::Mods(mods) = model else {
        return Vec::new();
    };
    let allows = mods.allows_of_patches();
    let mut findings = Findings::new(&settings.levels, allows.iter().collect());
    mods.check_patches(&mut findings);
    let mut findings = findings.finish();
    findings.retain(|finding| !settings.excludes(&finding.place.file.path));
    findings
}
