//! `report`: a Gothic mod's NPCs, items, spells and tactics, as a page.

mod answers;
mod best_weapons;
mod cells;
mod gear;
mod heroes;
mod npcs;
mod odds;
mod plot;
mod rankings;
mod situations;
mod tactics;
mod threats;
mod writer;

use std::path::Path;

use maud::html;

use self::cells::Names;
pub(super) use self::gear::Gear;
use self::heroes::Heroes;
pub(super) use self::odds::move_shares;
pub(super) use self::situations::never_asked;
pub(super) use self::writer::loads;
use self::writer::{Writer, loaded};
use crate::balance::parts::prose;
use crate::balance::{Page, Report};
use crate::gothic::Project;
use crate::gothic::fights::Fights;
use crate::gothic::views::encoding::encoding_note;
use crate::ide::Finding;
use crate::ide::words::count;

/// The page is named after `root`, the file that the project was found from.
pub fn page(project: &Project, root: &Path, findings: &[Finding]) -> Report {
    let mut writer = Writer {
        project,
        page: Page::new(findings),
    };
    let fights = &Fights::new(project);
    let (npcs, gear, heroes) = (fights.npcs(), Gear::of(fights), Heroes::of(fights));
    let names = &Names::new(project, &project.content.items());
    let answers = answers::answers(fights, &heroes, names, &npcs);
    let sections = [
        ("npcs", count(npcs.len(), "NPC"), !npcs.is_empty()),
        ("answers", "For the hero".into(), !answers.0.is_empty()),
        ("weapons", "Weapons".into(), !gear.weapons.is_empty()),
        ("armour", "Armour".into(), !gear.armour.is_empty()),
        ("spells", "Spells".into(), !gear.spells.is_empty()),
    ];
    let sections: Vec<_> = sections
        .into_iter()
        .filter(|&(.., is_there)| is_there)
        .collect();

    let npc_table = writer.npcs(fights, &heroes, names, &npcs);
    let mut notes = fights.all_notes();
    notes.extend(encoding_note(project, &gear.names_with(&npcs)));

    let body = html! {
        @if !sections.is_empty() {
            nav { @for (id, title, _) in &sections { a href={ "#" (id) } { (title) } " " } a href="#tactics" { "Tactics" } }
        }
        @for note in &notes { p.about { (prose(note)) } }
        @if !npcs.is_empty() { (heroes.chooser()) (names.chooser()) }
        (npc_table) (answers) (writer.gear(fights, names, &gear)) (writer.tactics())
        (heroes.choices.finish())
    };
    writer.page.finish(root, &facts(project), body)
}

pub(super) fn facts(project: &Project) -> String {
    let (game, engine) = (project.game.title(), project.engine.title());
    let tactics = count(loaded(project).count(), "tactic");
    if project.knows_all_tactics() {
        format!("{game}, in {engine}, loads {tactics}.")
    } else {
        format!("{game}, in {engine}. The game's own moves are unknown.")
    }
}
