//! Global names that are declared twice.

use super::report::Report;
use super::rules::DUPLICATE_NAME;
use crate::daedalus::syntax::Form;
use crate::daedalus::{External, Home, Id, Program};
use crate::ide::words::quote;
use crate::ide::{Finding, Severity};
use crate::text::file_name;

impl Report<'_> {
    /// Each later declaration, the earlier one, and the finding. They are in compile order.
    pub fn duplicates(&self) -> Vec<(Id, Id, Finding)> {
        if self.is_patch {
            return Vec::new();
        }
        let (names, has_union) = (self.names, self.is_under_union());
        let is_plain = |id: Id| names.declaration(id).form == Form::Plain;
        let mut found = Vec::new();
        for &(later, first) in names.duplicates() {
            // Two scripts may have been read in two encodings.
            let is_sure = names.declaration(later).is_ascii || later.script == first.script;
            if first.script < self.first_own || !is_plain(later) || !is_plain(first) || !is_sure {
                continue;
            }
            let (place, earlier) = (names.declared_name(later), names.declared_name(first));
            let (outcome, severity) = match has_union {
                true => ("so Union probably uses only this one", Severity::Warning),
                false => ("so the compiler stops here", Severity::Error),
            };
            let message = format!(
                "{} is declared already, in {}, {outcome}. Rename or remove one of the two.",
                quote(place.text()),
                file_name(&earlier.file.path)
            );
            let finding = DUPLICATE_NAME.at(place, message).severity(severity);
            found.push((
                later,
                first,
                finding.because(earlier, "first declared here"),
            ));
        }
        found
    }

    /// Declarations with the name of a function that both engines have.
    pub fn engine_names(&self) -> Vec<Finding> {
        if self.is_patch || self.is_under_union() {
            return Vec::new();
        }
        let externals = External::all()
            .iter()
            .filter(|it| it.home == Home::BothGames);
        let declared = externals.filter_map(|it| self.names.look_up(it.ident));
        let is_own = |id: &Id| {
            id.script >= self.first_own && self.names.declaration(*id).form == Form::Plain
        };
        let finding = |id| {
            let place = self.names.declared_name(id);
            let message = format!(
                "{} is a function of the engine, so the compiler probably stops here. Use another name.",
                quote(place.text())
            );
            DUPLICATE_NAME.at(place, message)
        };
        declared.filter(is_own).map(finding).collect()
    }
}
