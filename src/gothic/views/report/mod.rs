//! `report`: a Gothic mod's tactics and NPCs, as a page.

mod npcs;
mod odds;
mod plot;
mod rankings;
mod tactics;

use std::path::Path;

use maud::html;

use crate::balance::{Page, Report};
use crate::gothic::engine::Tactic;
use crate::gothic::npcs::Npc;
use crate::gothic::{Project, Scope};
use crate::ide::Finding;
use crate::ide::words::count;
use crate::text::Place;

struct Writer<'a> {
    project: &'a Project,
    page: Page<'a>,
}

impl Writer<'_> {
    /// A compiled file has no lines to go to.
    fn link(&mut self, place: &Place) -> Option<String> {
        (!place.file.is_compiled).then(|| self.page.link(place))
    }
}

/// The page is named after `root`, the file that the project was found from.
pub fn page(project: &Project, root: &Path, findings: &[Finding]) -> Report {
    let mut writer = Writer {
        project,
        page: Page::new(findings),
    };
    let npcs = project.content.npcs().len();
    let body = html! {
        @if npcs > 0 { nav { a href="#tactics" { "Tactics" } " " a href="#npcs" { (count(npcs, "NPC")) } } }
        (writer.rankings()) (writer.tactics()) (writer.npcs())
    };
    let (game, engine) = (project.game.title(), project.engine.title());
    let tactics = count(loaded(project).count(), "tactic");
    let facts = if project.knows_all_tactics() {
        format!("{game}, in {engine}, loads {tactics}.")
    } else {
        format!("{game}, in {engine}. The game's own moves are unknown.")
    };
    writer.page.finish(root, &facts, body)
}

/// A script that `Fight.src` doesn't reach gets a page too, but the game never sees it.
fn loads(project: &Project, tactic: &Tactic) -> bool {
    project.loads(tactic.number) && project.scope != Scope::Stray
}

fn loaded(project: &Project) -> impl Iterator<Item = &Tactic> {
    let tactics = project.tactics.values();
    tactics.filter(|tactic| loads(project, tactic))
}

/// The element of an NPC's row. It goes by the name, so that an edit elsewhere doesn't change it.
fn npc_id(npc: &Npc) -> String {
    format!("npc-{}", npc.name.text())
}

/// The element of a tactic's row.
fn tactic_id(number: i32) -> String {
    format!("tactic-{number}")
}
