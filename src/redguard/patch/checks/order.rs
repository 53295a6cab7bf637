//! A patch whose sections load only because a later mod closes the gap before them.

use rustc_hash::FxHashSet;

use crate::ide::{Findings, Severity};
use crate::redguard::patch::history::SectionChange;
use crate::redguard::patch::stack::Stack;
use crate::redguard::rules::SCAN_CUTOFF;
use crate::redguard::schema::{SectionId, Table};

/// The game loses nothing, so this is a hint.
pub fn check(stack: &Stack, findings: &mut Findings) {
    for table in Table::SCANNED {
        // Of the numbers so far, the one that is added last.
        let mut latest: Option<(SectionId, &SectionChange)> = None;
        let mut told = FxHashSet::default();
        for (number, section) in stack.combat().loaded(table) {
            let (id, Some(addition)) = (table.id(number), stack.addition_of(section)) else {
                continue;
            };
            let Some((gap, filler)) = latest.filter(|(_, filler)| filler.layer > addition.layer)
            else {
                latest = Some((id, addition));
                continue;
            };
            if told.insert(addition.layer) {
                let name = stack.layers.mod_name(filler.layer);
                let message = format!(
                    "{id} loads only as long as the mod {name} is turned on too, because that adds [{gap}]. \
                    Without it, the scan for {}s stops before this section.",
                    table.noun()
                );
                let finding = SCAN_CUTOFF
                    .at(addition.header(), message)
                    .severity(Severity::Hint);
                findings.add(finding.because(filler.header(), format!("{name} adds this")));
            }
        }
    }
}
