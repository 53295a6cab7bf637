use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::rules::{TOO_MANY_FINDINGS, UNUSED_SUPPRESSION};
use super::words::{closest, count, did_you_mean, quote};
use super::{Allow, Finding, Fix, Rule, Safety, Severity};
use crate::limits::FINDINGS_PER_FILE;
use crate::text::{PathKey, Span};

/// The user's severity for a rule, by name. `None` turns it off.
pub type Levels = BTreeMap<&'static str, Option<Severity>>;

/// Collects findings, and applies the user's levels, `allow` comments and the limit as they come.
#[derive(Default)]
pub struct Findings<'a> {
    /// For each file, in place of [`FINDINGS_PER_FILE`].
    pub limit: Option<usize>,
    /// The one file whose findings are wanted at once. A check may leave out what takes long.
    pub only_in: Option<&'a PathKey>,
    levels: Option<&'a Levels>,
    allows: Vec<(&'a Allow, bool)>,
    /// Indices into `allows`, by file, rule, kind of scope and its start. Scopes of one kind don't overlap.
    scopes: BTreeMap<(&'a PathKey, &'a str, bool), BTreeMap<usize, usize>>,
    files: FxHashMap<PathKey, FileFindings>,
}

#[derive(Default)]
struct FileFindings {
    by_severity: [Vec<Finding>; 3],
    total: usize,
}

impl<'a> Findings<'a> {
    pub fn new(levels: &'a Levels, allows: Vec<&'a Allow>) -> Self {
        let mut findings = Self {
            levels: Some(levels),
            ..Self::default()
        };
        for (index, allow) in allows.into_iter().enumerate() {
            let scopes = findings
                .scopes
                .entry((&allow.name.file.key, &allow.rule, allow.is_block))
                .or_default();
            scopes.entry(allow.scope.start).or_insert(index);
            findings.allows.push((allow, false));
        }
        findings
    }

    pub fn add(&mut self, finding: Finding) {
        let is_wanted = self
            .only_in
            .is_none_or(|key| *key == finding.place.file.key);
        if !is_wanted || self.is_allowed(&finding) {
            return;
        }
        let Some(finding) = self.leveled(finding) else {
            return;
        };
        let file = self
            .files
            .entry(finding.place.file.key.clone())
            .or_default();
        file.total += 1;
        let kept = &mut file.by_severity[finding.severity as usize];
        if kept.len() < self.limit.unwrap_or(FINDINGS_PER_FILE) {
            kept.push(finding);
        }
    }

    /// With the user's severity. Nothing if its rule is turned off.
    fn leveled(&self, finding: Finding) -> Option<Finding> {
        match self.levels.and_then(|levels| levels.get(finding.rule.name)) {
            Some(&level) => Some(finding.severity(level?)),
            None => Some(finding),
        }
    }

    fn is_allowed(&mut self, finding: &Finding) -> bool {
        let offset = finding.place.span.start;
        let index = [false, true].into_iter().find_map(|is_block| {
            let scopes =
                self.scopes
                    .get(&(&finding.place.file.key, finding.rule.name, is_block))?;
            let (_, &index) = scopes.range(..=offset).next_back()?;
            self.allows[index].0.scope.touches(offset).then_some(index)
        });
        index
            .inspect(|&index| self.allows[index].1 = true)
            .is_some()
    }

    /// Reports the `allow` comments that have silenced nothing so far.
    pub fn add_unused_allows(&mut self, rules: impl Iterator<Item = &'static Rule> + Clone) {
        let unused: Vec<_> = self
            .allows
            .iter()
            .filter(|(_, used)| !used)
            .map(|&(allow, _)| allow)
            .collect();
        for allow in unused {
            let finding = if rules.clone().any(|rule| rule.name == allow.rule) {
                let removal = allow
                    .whole_comment
                    .map(|span| allow.name.file.place(span).remove());
                let message = format!(
                    "There is no `{}` finding here to silence. Remove this.",
                    allow.rule
                );
                let fix =
                    removal.map(|edit| Fix::new(Safety::Manual, "Remove the comment", [edit]));
                UNUSED_SUPPRESSION.at(allow.name.clone(), message).fix(fix)
            } else {
                let meant = closest(&allow.rule, rules.clone().map(|rule| rule.name));
                let message = format!(
                    "No rule is named {}.{}",
                    quote(&allow.rule),
                    did_you_mean(meant)
                );
                UNUSED_SUPPRESSION
                    .at(allow.name.clone(), message)
                    .respell(Safety::Manual, meant)
            };
            self.add(finding);
        }
    }

    /// The findings by file and place.
    pub fn finish(mut self) -> Vec<Finding> {
        let (mut all, limit) = (Vec::new(), self.limit.unwrap_or(FINDINGS_PER_FILE));
        let files = BTreeMap::from_iter(std::mem::take(&mut self.files));
        for file in files.into_values() {
            let first = all.len();
            all.extend(file.by_severity.into_iter().rev().flatten().take(limit));
            if let Some(last) = all.last().filter(|_| file.total > limit) {
                let hidden = count(file.total - limit, "more finding");
                let message =
                    format!("This file has {hidden}. Fix some of those shown to see the rest.");
                all.extend(
                    self.leveled(TOO_MANY_FINDINGS.at(last.place.file.place(Span::at(0)), message)),
                );
            }
            all[first..].sort_by_key(|finding| finding.place.span.start);
        }
        all
    }
}
