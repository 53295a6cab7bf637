//! Lines of a patch whose header is deleted or has become a comment.
//! The manager lays them over the section above, so the merged text may keep no trace of that.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::ide::words::count;
use crate::ide::{Finding, Findings, Fix, Safety, Severity};
use crate::redguard::Combat;
use crate::redguard::lost_header::{beside, look_like};
use crate::redguard::other_mods::{Holder, Holders};
use crate::redguard::patch::layers::Layers;
use crate::redguard::patch::stack::Stack;
use crate::redguard::patch::syntax::{PartSection, PatchFile};
use crate::redguard::rules::{PATCH_LOST_HEADER, put_back_title};
use crate::redguard::schema::{Need, SectionId, TYPE, Table};
use crate::redguard::syntax::{Code, Entry, Spelling, entry_at, identify, parse_line};
use crate::text::{PathKey, Place, Source, Span};

/// Those of each patch, in the order of its lines.
pub struct LostHeaders(BTreeMap<PathKey, Vec<Lost>>);

struct Lost {
    meant: SectionId,
    /// The header itself, if it has only become a comment.
    comment: Option<Span>,
    /// Never empty.
    entries: Vec<Span>,
    /// The section that gets the lines, and its header.
    above: Option<(SectionId, Span)>,
}

/// The lines from one header of a patch to the next.
struct Stretch<'a> {
    file: &'a Source,
    /// Nothing above the first header.
    above: Option<(SectionId, Span)>,
    /// Whether this patch adds that section, and so must say all about it.
    is_new: bool,
    lines: &'a [Span],
    next: Option<SectionId>,
}

impl LostHeaders {
    pub fn of(stack: &Stack) -> Self {
        let mut by_patch = BTreeMap::new();
        for (layer, it) in stack.layers.all.iter().enumerate() {
            let mut found = Vec::new();
            for stretch in stretches(stack, layer, &it.patch) {
                let commented = stretch.commented_headers();
                if commented.is_empty() {
                    found.extend(stretch.deleted_header(stack.combat()));
                }
                found.extend(commented);
            }
            by_patch.insert(it.patch.file.key.clone(), found);
        }
        Self(by_patch)
    }

    /// So that a mod which builds on such a section is told where it is.
    pub fn holders(&self, layers: &Layers) -> Holders {
        let mut holders = Holders::new();
        for (layer, it) in layers.all.iter().enumerate() {
            for lost in &self.0[&it.patch.file.key] {
                let name = layers.mod_name(layer);
                let advice =
                    format!("Its lines are in the mod {name}, so put their header back there.");
                holders.insert(lost.meant, Arc::new(Holder { advice, fix: None }));
            }
        }
        holders
    }

    /// Tells whether the patch has any.
    pub fn check(&self, stack: &Stack, layer: usize, findings: &mut Findings) -> bool {
        let file = &stack.layers.all[layer].patch.file;
        let all = &self.0[&file.key];
        for lost in all {
            findings.add(lost.finding(stack.combat(), file));
        }
        !all.is_empty()
    }

    /// Whether a finding of another rule only follows from lines that are in the wrong section.
    pub fn explain(&self, finding: &Finding) -> bool {
        let cause = finding.cause.as_ref().map(|(place, _)| place);
        *finding.rule != PATCH_LOST_HEADER
            && (self.cover(&finding.place) || cause.is_some_and(|cause| self.cover(cause)))
    }

    fn cover(&self, Place { file, span }: &Place) -> bool {
        let all = self.0.get(&file.key).map_or(&[][..], Vec::as_slice);
        let started = all.partition_point(|lost| lost.entries[0].start <= span.start);
        let last = all[..started].last().and_then(|lost| lost.entries.last());
        last.is_some_and(|last| span.start <= last.end)
    }
}

fn stretches<'a>(stack: &Stack, layer: usize, patch: &'a PatchFile) -> Vec<Stretch<'a>> {
    let id_of = |section: &PartSection| exact_id(&section.name);
    let (file, mut stretches) = (&*patch.file, Vec::new());
    for part in &patch.parts {
        stretches.push(Stretch {
            file,
            above: None,
            is_new: false,
            lines: &part.preamble,
            next: part.sections.first().and_then(id_of),
        });
        for (index, section) in part.sections.iter().enumerate() {
            let (Some(id), None) = (id_of(section), section.emptied_by) else {
                continue;
            };
            let addition = stack
                .combat()
                .section(id)
                .and_then(|it| stack.addition_of(it));
            stretches.push(Stretch {
                file,
                above: Some((id, section.header.trim(file.text()))),
                is_new: stack.has_original() && addition.is_some_and(|it| it.layer == layer),
                lines: &section.lines,
                next: part.sections.get(index + 1).and_then(id_of),
            });
        }
    }
    stretches
}

fn exact_id(name: &str) -> Option<SectionId> {
    match identify(name.trim()) {
        (id, Spelling::Exact) => id,
        _ => None,
    }
}

impl Stretch<'_> {
    /// Each comment that is a header and no more, with entries below it.
    fn commented_headers(&self) -> Vec<Lost> {
        let mut found = Vec::<Lost>::new();
        for &line in self.lines {
            match parse_line(self.file.text(), line) {
                (Code::Nothing, Some(comment)) => {
                    let text = self.file[comment].trim_start_matches([';', '#', '/', ' ', '\t']);
                    let name = text.strip_prefix('[').and_then(|it| it.strip_suffix(']'));
                    found.extend(name.and_then(exact_id).map(|meant| Lost {
                        meant,
                        comment: Some(comment),
                        entries: Vec::new(),
                        above: self.above,
                    }));
                }
                (Code::Entry(entry), _) => {
                    if let Some(last) = found.last_mut() {
                        last.entries.push(entry.span());
                    }
                }
                _ => {}
            }
        }
        let above = self.above.map(|(id, _)| id);
        found.retain(|lost| !lost.entries.is_empty() && Some(lost.meant) != above);
        found
    }

    /// Last lines that look like a whole new section. Of several such, the first.
    fn deleted_header(&self, combat: &Combat) -> Option<Lost> {
        if combat.is_fragment {
            return None;
        }
        let mut entries = Vec::new();
        for &line in self.lines {
            match entry_at(self.file.text(), line) {
                Some(entry) => entries.push(entry),
                // It may be the header, mistyped, and has its own finding.
                None if matches!(parse_line(self.file.text(), line).0, Code::Entry(_)) => {
                    return None;
                }
                None => {}
            }
        }
        let keys: Vec<_> = entries.iter().map(|entry| &self.file[entry.key]).collect();
        let (mut start, mut table) = self.last_section(&entries, &keys)?;
        let (mut end, mut next) = (keys.len(), self.next);
        while let Some(earlier) = self.last_section(&entries[..start], &keys[..start]) {
            (end, next) = (start, None);
            (start, table) = earlier;
        }
        let meant = self.free_name(combat, table, next)?;
        if let Some((above, _)) = self.above {
            let (own, others) = (&keys[..start], &keys[start..end]);
            let is_misplaced = |key: &&str| has(own, key) || !knows(above, key);
            let is_evident = others.iter().any(is_misplaced)
                || (is_missed(combat, meant) && is_whole(meant, others));
            if !is_evident || (self.is_new && !look_like(above, own)) {
                return None;
            }
        }
        Some(Lost {
            meant,
            comment: None,
            entries: entries[start..].iter().map(Entry::span).collect(),
            above: self.above,
        })
    }

    /// The index at which another section seems to start, and its kind.
    fn last_section(&self, entries: &[Entry], keys: &[&str]) -> Option<(usize, Table)> {
        let mut seen = FxHashSet::default();
        let distinct = keys
            .iter()
            .rev()
            .take_while(|key| seen.insert(**key))
            .count();
        let earliest = (keys.len() - distinct).max(usize::from(self.above.is_some()));
        let line = |index: usize| self.file.line_number(entries[index].key.start);
        let is_likely = |&start: &usize| {
            start == 0
                || line(start) > line(start - 1) + 1
                || keys[start].eq_ignore_ascii_case(TYPE)
        };
        let most_keys = Table::Attack.id(0).fields().len();
        let starts = earliest.max(keys.len().saturating_sub(most_keys))..keys.len();
        starts
            .clone()
            .filter(is_likely)
            .chain(starts)
            .find_map(|start| {
                let fits = |table: &Table| look_like(table.id(0), &keys[start..]);
                Some((start, Table::ALL.into_iter().find(fits)?))
            })
    }

    /// The number beside a neighbour's, or else the next free one.
    fn free_name(
        &self,
        combat: &Combat,
        table: Table,
        next: Option<SectionId>,
    ) -> Option<SectionId> {
        let above = self.above.map(|(id, _)| id);
        let guesses = [
            beside(above, 1),
            beside(next, -1),
            Some(table.id(combat.next_free(table))),
        ];
        guesses.into_iter().flatten().find(|&id| {
            id.number_in(table).is_some()
                && combat.section(id).is_none()
                && combat.holder(id).is_none()
        })
    }
}

fn has(keys: &[&str], wanted: &str) -> bool {
    keys.iter().any(|key| key.eq_ignore_ascii_case(wanted))
}

fn knows(id: SectionId, key: &str) -> bool {
    id.fields()
        .iter()
        .any(|field| field.key.eq_ignore_ascii_case(key))
}

/// Whether the keys are all that a single move, a defence or a taunt needs.
fn is_whole(id: SectionId, keys: &[&str]) -> bool {
    let mut needed = id
        .fields()
        .iter()
        .filter(|field| field.need == Need::Required && field.fits(false));
    needed.all(|field| has(keys, field.key))
}

/// Whether a section is absent, though the scan or a combo asks for it.
fn is_missed(combat: &Combat, id: SectionId) -> bool {
    let SectionId::Numbered(table @ (Table::Attack | Table::Defend), number) = id else {
        return false;
    };
    let is_step = table == Table::Attack && !combat.combos_playing(number).is_empty();
    let is_asked_for = is_step || number < combat.after_last(table);
    !combat.is_fragment && combat.section(id).is_none() && is_asked_for
}

impl Lost {
    fn finding(&self, combat: &Combat, file: &Arc<Source>) -> Finding {
        let (id, first) = (self.meant, self.entries[0]);
        let (what, edit) = match self.comment {
            Some(comment) => (
                format!("The header [{id}] is a comment"),
                file.place(comment).replace(format!("[{id}]")),
            ),
            None => {
                let indent = file.indent(self.above.map_or(first, |(_, header)| header).start);
                (
                    format!("A header seems to be missing here, probably [{id}]"),
                    file.insert_above(first.start, &[format!("{indent}[{id}]")]),
                )
            }
        };
        let lines = count(self.entries.len(), "line");
        let mut message = match self.above {
            Some((above, _)) => {
                format!("{what}, so the mod manager puts {lines} into [{above}] instead.")
            }
            None => format!("{what}, so the game gets nothing from {lines}."),
        };
        if let SectionId::Numbered(table, number) = id
            && let Some(cutoff) = combat.cutoff(table)
            && combat.end(table) == number
            && !combat.is_fragment
        {
            message += &format!(" Without [{id}], {}.", cutoff.loss());
        }
        message += match self.comment {
            Some(_) => " Put the header back, or make its lines comments too.",
            None => " Put the header back.",
        };
        let safety = if is_missed(combat, id) {
            Safety::Unsafe
        } else {
            Safety::Manual
        };
        let mut finding = PATCH_LOST_HEADER
            .at(file.place(self.comment.unwrap_or(first)), message)
            .fix(Fix::new(safety, put_back_title(id), [edit]));
        if let Some((_, header)) = self.above {
            finding = finding.because(file.place(header), "the lines join this section");
            if combat.section(id).is_some() {
                finding = finding.severity(Severity::Warning);
            }
        }
        finding
    }
}
