//! What Redguard Mod Manager does to COMBAT.INI when it applies patches.
//!
//! It drops the comments of a section that it rewrites. They stay here, since the engine skips them anyway
//! and the editor asks about every line.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::merged::{LineMap, Writer};
use super::syntax::{Part, PartSection, PatchFile, entry};
use crate::redguard::syntax::{Code, Spelling, identify, parse_line};
use crate::text::{Place, Source, lines};

pub struct Manager {
    original: Option<Arc<Source>>,
    /// Until a patch has a block for it, the original is only copied.
    is_rewritten: bool,
    preamble: Vec<Place>,
    sections: Vec<Section>,
    by_name: FxHashMap<String, usize>,
    losses: Vec<Loss>,
}

struct Section {
    name: String,
    /// Each line that has named it, in the order of applying.
    headers: Vec<Place>,
    lines: Vec<Place>,
    /// Each key's index in `lines`, once it is rewritten.
    keys: Option<FxHashMap<String, usize>>,
}

/// Something in one file that the manager reads otherwise than the engine would.
pub struct Loss {
    pub kind: LossKind,
    /// The header of its section.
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
            losses: Vec::new(),
        }
    }

    pub fn apply(&mut self, patch: &PatchFile) {
        for part in &patch.parts {
            if !self.is_rewritten {
                self.read_original();
            }
            self.apply_part(&patch.file, part);
        }
    }

    /// Those since the last call.
    pub fn take_losses(&mut self) -> Vec<Loss> {
        std::mem::take(&mut self.losses)
    }

    pub fn is_rewritten(&self) -> bool {
        self.is_rewritten
    }

    /// The text that the game gets, and where its lines come from.
    pub fn write(&self) -> (String, LineMap) {
        let mut writer = Writer::default();
        for line in &self.preamble {
            writer.line(line);
        }
        for section in &self.sections {
            writer.header(&section.name, &section.headers);
            for line in &section.lines {
                writer.line(line);
            }
        }
        writer.finish()
    }

    fn read_original(&mut self) {
        self.is_rewritten = true;
        if let Some(original) = self.original.clone() {
            let text = original.text();
            self.apply_part(&original, &Part::parse(text, lines(text)));
        }
    }

    fn apply_part(&mut self, file: &Arc<Source>, part: &Part) {
        crate::cancel::stop_if_cancelled();
        self.preamble
            .extend(part.preamble.iter().map(|&line| file.place(line)));
        for section in &part.sections {
            if let Some(later) = section.emptied_by {
                self.losses.push(Loss {
                    kind: LossKind::RepeatedHeader,
                    header: file.place(part.sections[later].header),
                });
            }
            let header = file.place(section.header);
            if is_garbled(&header) {
                let kind = LossKind::GarbledHeader;
                self.losses.push(Loss { kind, header });
            }
        }
        for section in part.kept_sections() {
            match self.by_name.get(&section.name) {
                Some(&index) => self.sections[index].change(file, section, &mut self.losses),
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
        self.headers.push(file.place(changes.header));
        for &line in &changes.lines {
            self.put(file.place(line), losses);
        }
    }

    /// A key of exactly this spelling gets the new value in its old place. Any other goes last.
    fn put(&mut self, line: Place, losses: &mut Vec<Loss>) {
        let last = self.lines.len();
        let index = match (entry(line.file.text(), line.span), &mut self.keys) {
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
