//! What Redguard Mod Manager does to COMBAT.INI when it applies patches.
//!
//! It drops the comments of a section that it rewrites. They stay here, since the engine skips them anyway
//! and the editor asks about every line.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::merged::{LineMap, Writer};
use super::syntax::{Part, PartSection, PatchFile};
use crate::redguard::syntax::{Code, Spelling, entry_at, identify, parse_line};
use crate::text::{Place, Source, lines};

pub struct Manager {
    original: Option<Arc<Source>>,
    /// Until a patch has a block for it, the original is only copied.
    is_rewritten: bool,
    preamble: Vec<Place>,
    sections: Vec<Section>,
    by_name: FxHashMap<String, usize>,
    /// Sections as one patch left them, before another one changed them. The game gets none of these.
    earlier_versions: Vec<Section>,
}

struct Section {
    name: String,
    /// The lines with which the last file to change it names it. Never empty.
    headers: Vec<Place>,
    lines: Vec<Place>,
    /// Each key's index in `lines`, once it is rewritten.
    keys: Option<FxHashMap<String, usize>>,
}

/// Something in one file that the manager reads otherwise than the engine would.
pub struct Loss {
    pub kind: LossKind,
    /// The header of its section, in the file that it is in.
    pub header: Place,
}

pub enum LossKind {
    /// What follows the header is written back inside its brackets.
    GarbledHeader,
    /// This header makes the manager forget an earlier section of its name.
    RepeatedHeader,
    /// The later line replaces the earlier one.
    RepeatedKey { earlier: Place, later: Place },
}

impl Manager {
    pub fn new(original: Option<Arc<Source>>) -> Self {
        Self {
            original,
            is_rewritten: false,
            preamble: Vec::new(),
            sections: Vec::new(),
            by_name: FxHashMap::default(),
            earlier_versions: Vec::new(),
        }
    }

    /// Gives what is lost on the way.
    pub fn apply(&mut self, patch: &PatchFile) -> Vec<Loss> {
        let mut losses = Vec::new();
        for part in &patch.parts {
            if !self.is_rewritten {
                self.read_original(&mut losses);
            }
            self.apply_part(&patch.file, part, &mut losses);
        }
        losses
    }

    /// Keeps a copy of each section that `patch` is about to change and that another patch has changed already.
    /// Gives their size in bytes.
    pub fn keep_versions_before(&mut self, patch: &PatchFile) -> usize {
        let (mut seen, mut bytes) = (FxHashSet::default(), 0);
        for changes in patch.sections() {
            let Some(&index) = self.by_name.get(&changes.name) else {
                continue;
            };
            let section = &self.sections[index];
            let is_originals = |original: &Arc<Source>| original.key == section.headers[0].file.key;
            if self.original.as_ref().is_some_and(is_originals) || !seen.insert(index) {
                continue;
            }
            let lines = section.headers.iter().chain(&section.lines);
            bytes += lines.map(|line| line.span.len() + 1).sum::<usize>();
            self.earlier_versions.push(Section {
                name: section.name.clone(),
                headers: section.headers.clone(),
                lines: section.lines.clone(),
                keys: None,
            });
        }
        bytes
    }

    pub fn is_rewritten(&self) -> bool {
        self.is_rewritten
    }

    /// The text that the game gets, then the earlier versions that were kept, and where all lines come from.
    pub fn write(&self) -> (String, LineMap) {
        let mut writer = Writer::new(self.original.clone());
        for line in &self.preamble {
            writer.line(line);
        }
        for section in &self.sections {
            writer.section(&section.name, &section.headers, &section.lines);
        }
        writer.start_earlier_versions();
        for section in &self.earlier_versions {
            writer.section(&section.name, &section.headers, &section.lines);
        }
        writer.finish()
    }

    fn read_original(&mut self, losses: &mut Vec<Loss>) {
        self.is_rewritten = true;
        if let Some(original) = self.original.clone() {
            let text = original.text();
            self.apply_part(&original, &Part::parse(text, lines(text)), losses);
        }
    }

    fn apply_part(&mut self, file: &Arc<Source>, part: &Part, losses: &mut Vec<Loss>) {
        crate::cancel::stop_if_cancelled();
        self.preamble
            .extend(part.preamble.iter().map(|&line| file.place(line)));
        for section in &part.sections {
            if let Some(later) = section.emptied_by {
                losses.push(Loss {
                    kind: LossKind::RepeatedHeader,
                    header: file.place(part.sections[later].header),
                });
            }
            let header = file.place(section.header);
            if is_garbled(&header) {
                let kind = LossKind::GarbledHeader;
                losses.push(Loss { kind, header });
            }
        }
        for section in part.kept_sections() {
            match self.by_name.get(&section.name) {
                Some(&index) => self.sections[index].change(file, section, losses),
                None => self.append(file, section),
            }
        }
    }

    /// A new section keeps its lines as they are, repeated keys too.
    fn append(&mut self, file: &Arc<Source>, section: &PartSection) {
        self.by_name
            .insert(section.name.clone(), self.sections.len());
        self.sections.push(Section {
            name: section.name.clone(),
            headers: vec![file.place(section.header)],
            lines: section.lines.iter().map(|&line| file.place(line)).collect(),
            keys: None,
        });
    }
}

impl Section {
    fn change(&mut self, file: &Arc<Source>, changes: &PartSection, losses: &mut Vec<Loss>) {
        if self.keys.is_none() {
            self.keys = Some(FxHashMap::default());
            for line in std::mem::take(&mut self.lines) {
                self.put(line, losses);
            }
        }
        if self.headers[0].file.key != file.key {
            self.headers.clear();
        }
        self.headers.push(file.place(changes.header));
        for &line in &changes.lines {
            self.put(file.place(line), losses);
        }
    }

    /// A key of exactly this spelling gets the new value in its old place. Any other goes last.
    fn put(&mut self, line: Place, losses: &mut Vec<Loss>) {
        let last = self.lines.len();
        let index = match (entry_at(line.file.text(), line.span), &mut self.keys) {
            (Some(entry), Some(keys)) => *keys.entry(line.file[entry.key].into()).or_insert(last),
            _ => last,
        };
        if index == last {
            self.lines.push(line);
            return;
        }
        let earlier = std::mem::replace(&mut self.lines[index], line.clone());
        if earlier.file.key == line.file.key {
            losses.push(Loss {
                kind: LossKind::RepeatedKey {
                    earlier,
                    later: line,
                },
                header: self.headers[self.headers.len() - 1].clone(),
            });
        }
    }
}

/// Whether text after the header on this line spoils the name that the manager writes back.
pub fn is_garbled(line: &Place) -> bool {
    let (Code::Header(header), comment) = parse_line(line.file.text(), line.span) else {
        return false;
    };
    let has_more = comment.is_some() || !header.rest.is_empty();
    has_more && identify(line.text().replace(['[', ']'], "").trim()).1 != Spelling::Exact
}
