//! What goes wrong between the patches and the game. Each finding goes to the patch that causes it, and nothing that
//! the original had already is blamed on a patch.

mod blame;
mod conflicts;
mod deletions;
mod lost_headers;
mod names;
mod order;
mod results;
mod sections;
mod side_effects;
mod unused;

use std::sync::Arc;

use self::lost_headers::LostHeaders;
use super::edits::Editor;
use super::layers::{Base, Layer, Layers};
use super::stack::Stack;
use crate::ide::{Finding, Findings};
use crate::limits::FIXES_PER_FILE;
use crate::redguard::Overrides;
use crate::text::{Source, Span};

/// All patches of a stack, applied and judged once.
pub struct CheckedStack {
    /// With the earlier versions of its sections.
    pub(super) stack: Stack,
    /// By file and place.
    findings: Vec<Finding>,
    /// Those about the game's folder, and not about any line.
    general: Vec<Finding>,
}

impl CheckedStack {
    /// `layers` are in the order of applying. Nothing if they are past the limit of bytes.
    pub fn new(base: Base, layers: Vec<Layer>) -> Option<Self> {
        let layers = Arc::new(Layers::new(base, layers));
        let (mut stack, losses) = Stack::with_earlier_versions(&layers)?;
        let lost_headers = LostHeaders::of(&stack);
        stack.add_holders(lost_headers.holders(&layers));
        let editors: Vec<_> = (0..layers.all.len())
            .map(|layer| Editor::new(&stack, layer))
            .collect();
        let mut findings = Findings::default();
        findings.limit = Some(FIXES_PER_FILE);

        let mut loses_lines = Vec::new();
        for (layer, Layer { patch, .. }) in layers.all.iter().enumerate() {
            let by_names = names::check(patch, &mut findings);
            let by_headers = sections::check_headers(patch, &mut findings);
            sections::check_repeated_keys(&stack, layer, &losses[layer], &mut findings);
            let side_effect = side_effects::check(&stack, layer, &losses[layer], &editors[layer]);
            let by_lost_header = lost_headers.check(&stack, layer, &mut findings);
            loses_lines.push(by_names || by_headers || by_lost_header || side_effect.is_some());
            if let Some(finding) = side_effect {
                findings.add(finding);
            }
        }
        let general = results::check(&stack, &editors, &loses_lines, &mut findings);
        order::check(&stack, &mut findings);
        unused::check(&stack, &loses_lines, &mut findings);
        conflicts::check(&stack, &mut findings);
        let mut findings = findings.finish();
        findings.retain(|finding| !lost_headers.explain(finding));
        // Only that mod is judged by this stack.
        if let Some(inactive) = layers.inactive() {
            let inactive = &layers.all[inactive];
            findings.retain(|finding| finding.place.file.key == inactive.patch.file.key);
            findings.shrink_to_fit();
        }
        Some(Self {
            stack,
            findings,
            general,
        })
    }

    pub fn overrides(&self) -> Overrides {
        self.stack.overrides()
    }

    pub fn bytes(&self) -> usize {
        self.stack.combat().file().text().len()
    }

    pub(super) fn add_findings_of(&self, patch: &Arc<Source>, findings: &mut Findings) {
        self.add_general(patch, findings);
        let start = self
            .findings
            .partition_point(|finding| finding.place.file.key < patch.key);
        let rest = self.findings[start..].iter();
        for finding in rest.take_while(|finding| finding.place.file.key == patch.key) {
            findings.add(finding.clone());
        }
    }

    pub(super) fn add_all_findings(&self, findings: &mut Findings) {
        if let Some(first) = self.stack.layers.all.first() {
            self.add_general(&first.patch.file, findings);
        }
        for finding in &self.findings {
            findings.add(finding.clone());
        }
    }

    fn add_general(&self, patch: &Arc<Source>, findings: &mut Findings) {
        for finding in &self.general {
            let place = patch.place(Span::at(0));
            findings.add(Finding {
                place,
                ..finding.clone()
            });
        }
    }
}
