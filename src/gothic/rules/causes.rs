//! One cause gives one finding: a mistake in a prototype or a helper stands there, however many have it.

use std::collections::BTreeMap;

use crate::ide::words::{count, quote};
use crate::ide::{Finding, Findings};
use crate::text::Place;

/// A finding, with the name of the NPC or the item that has it.
pub type Mistake = (Place, Finding);

/// Adds the first finding at each place, and names the others that have one there too. `noun` is "NPC" or "item".
pub fn add_by_cause<'a>(
    mistakes: impl Iterator<Item = &'a Mistake>,
    noun: &str,
    findings: &mut Findings,
) {
    let mut by_place = BTreeMap::<_, Vec<_>>::new();
    for mistake @ (_, finding) in mistakes {
        let place = (&finding.place.file.key, finding.place.span.start);
        by_place.entry(place).or_default().push(mistake);
    }
    for alike in by_place.into_values() {
        let mut finding = alike[0].1.clone();
        if let Some((next, _)) = alike.get(1) {
            let more = count(alike.len() - 1, &format!("more {noun}"));
            finding.message += &format!(
                " This line also affects {more}, such as {}.",
                quote(next.text())
            );
        }
        findings.add(finding);
    }
}
