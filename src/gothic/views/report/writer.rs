//! What every part of the page is written with.

use crate::balance::Page;
use crate::gothic::engine::Tactic;
use crate::gothic::features::describe;
use crate::gothic::npcs::Npc;
use crate::gothic::{Project, Scope};
use crate::text::Place;

pub struct Writer<'a> {
    pub project: &'a Project,
    pub page: Page<'a>,
}

impl Writer<'_> {
    /// A compiled file has no lines to go to.
    pub fn link(&mut self, place: &Place) -> Option<String> {
        (!place.file.is_compiled).then(|| self.page.link(place))
    }
}

/// A script that `Fight.src` doesn't reach gets a page too, but the game never sees it.
pub fn loads(project: &Project, tactic: &Tactic) -> bool {
    project.loads(tactic.number) && project.scope != Scope::Stray
}

pub fn loaded(project: &Project) -> impl Iterator<Item = &Tactic> {
    let tactics = project.tactics.values();
    tactics.filter(|tactic| loads(project, tactic))
}

/// The element of an NPC's row. It goes by the name, so that an edit elsewhere doesn't change it.
pub fn npc_id(npc: &Npc) -> String {
    format!("npc-{}", npc.name.text())
}

/// The element of a tactic's row.
pub fn tactic_id(number: i32) -> String {
    format!("tactic-{number}")
}

/// "Wolf" and "tactic 22". A tactic without a name has only the first: "Tactic 16".
pub fn tactic_names(project: &Project, number: i32) -> (String, String) {
    let (name, by_number) = (
        describe::nickname(project, number),
        format!("tactic {number}"),
    );
    if name.eq_ignore_ascii_case(&by_number) {
        return (name, String::new());
    }
    (name, by_number)
}
