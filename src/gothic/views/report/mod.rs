//! `report`: a Gothic mod's tactics and NPCs, as a page.

mod npcs;
mod odds;
mod plot;
mod rankings;
mod situations;
mod tactics;
mod writer;

use std::path::Path;

use maud::html;
use writer::{Writer, loaded};

use crate::balance::{Page, Report};
use crate::gothic::Project;
use crate::ide::Finding;
use crate::ide::words::count;

/// The page is named after `root`, the file that the project was found from.
pub fn page(project: &Project, root: &Path, findings: &[Finding]) -> Report {
    let mut writer = Writer {
        project,
        page: Page::new(findings),
    };
    let npcs = project.content.npcs().len();
    let body = html! {
        @if npcs > 0 { nav { a href="#npcs" { (count(npcs, "NPC")) } " " a href="#tactics" { "Tactics" } } }
        (writer.npcs()) (writer.tactics())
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
