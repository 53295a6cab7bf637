//! What every part of the page is written with.

use maud::{Markup, html};

use crate::balance::Page;
use crate::ide::Finding;
use crate::ide::words::list;
use crate::redguard::Combat;
use crate::redguard::patch::{Stack, origin};
use crate::redguard::syntax::Section;
use crate::redguard::views::owners::Owners;
use crate::text::{Place, Span};

pub struct Writer<'a> {
    pub combat: &'a Combat,
    /// What `combat` is the result of, if anything.
    pub stack: Option<&'a Stack>,
    pub owners: Owners<'a>,
    pub page: Page<'a>,
}

impl<'a> Writer<'a> {
    pub fn origin(&self, span: Span) -> Option<Place> {
        origin(self.combat, self.stack, span)
    }

    pub fn link(&mut self, section: &Section) -> Option<String> {
        let header = self.origin(section.header.span)?;
        Some(self.page.link(&header))
    }

    pub fn take_findings(&mut self, section: &Section) -> Vec<&'a Finding> {
        let Some(stack) = self.stack else {
            return self.page.take_findings(&self.combat.place(section.span));
        };
        let places = stack.changes_to(section).iter();
        places
            .flat_map(|change| self.page.take_findings(&change.place))
            .collect()
    }

    /// The mods that change a section, where there are several to tell apart.
    pub fn changed_by(&self, section: &Section) -> Markup {
        let stack = self.stack.filter(|stack| stack.has_several_mods());
        let mods = stack.map(|stack| list(stack.mods_that_change(section)));
        html! { @if let Some(mods) = mods.filter(|mods| !mods.is_empty()) {
            br; small { "set by " (mods) }
        } }
    }
}

/// The first few, for a heading.
pub fn some_of(names: &[&str]) -> String {
    match names {
        [first, second, third, rest @ ..] if rest.len() > 1 => {
            format!("{first}, {second}, {third} and {} more", rest.len())
        }
        _ => list(names),
    }
}
