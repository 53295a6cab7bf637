//! One cause gives one finding: a mistake in a prototype or a helper stands there, however many have it.

use std::collections::BTreeMap;

use crate::ide::words::{count, quote};
use crate::ide::{Finding, Findings};
use crate::text::{PathKey, Place};

/// The first finding at each place, with the names of the other NPCs or items that have one there too.
#[derive(Default)]
pub struct ByCause(BTreeMap<(PathKey, usize), (Finding, Vec<Place>)>);

impl ByCause {
    /// `name` is that of the NPC or the item.
    pub fn add(&mut self, name: &Place, finding: Finding) {
        let Place { file, span } = &finding.place;
        self.0
            .entry((file.key.clone(), span.start))
            .and_modify(|(_, others)| others.push(name.clone()))
            .or_insert((finding, Vec::new()));
    }

    /// `noun` is "NPC" or "item".
    pub fn finish(self, noun: &str, findings: &mut Findings) {
        for (mut finding, others) in self.0.into_values() {
            if let Some(next) = others.first() {
                let more = count(others.len(), &format!("more {noun}"));
                finding.message += &format!(
                    " This line also affects {more}, such as {}.",
                    quote(next.text())
                );
            }
            findings.add(finding);
        }
    }
}
