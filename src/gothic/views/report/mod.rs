//! `report`: a Gothic mod's NPCs, items, spells and tactics, as a page.

mod answers;
mod cells;
mod gear;
mod heroes;
mod npcs;
mod odds;
mod plot;
mod rankings;
mod situations;
mod tactics;
mod writer;

use std::path::Path;

use maud::html;

use self::gear::Gear;
use self::heroes::Heroes;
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
    let answers = answers::answers(fights, &heroes, &npcs);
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

    let mut names: String = npcs.iter().map(|npc| npc.known_as()).collect();
    names.extend(
        gear.weapons
            .iter()
            .chain(&gear.armour)
            .map(|item| item.known_as()),
    );
    names.extend(gear.spells.iter().map(|spell| spell.known_as()));
    let mut notes = fights.all_notes();
    notes.extend(encoding_note(project, &names));

    let body = html! {
        @if !sections.is_empty() {
            nav { @for (id, title, _) in &sections { a href={ "#" (id) } { (title) } " " } a href="#tactics" { "Tactics" } }
        }
        @for note in &notes { p.about { (prose(note)) } }
        @if !npcs.is_empty() { (heroes.chooser()) }
        (writer.npcs(fights, &heroes, &npcs)) (answers) (writer.gear(fights, &gear)) (writer.tactics())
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
