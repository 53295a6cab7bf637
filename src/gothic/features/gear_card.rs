//! An item and a spell in words, for hover and for `show`.

use std::sync::Arc;

use super::npc_card::{SPELLS_NOTE, sheet_lines, sheet_notes};
use crate::gothic::Project;
use crate::gothic::fights::Fights;
use crate::gothic::npcs::{Item, ItemKind, Spell, Subject};
use crate::gothic::sheets::{Line, Sheet, Users, item_sheets, spell_sheet};
use crate::ide::Card;

const LINES: [Line; 6] = [
    Line::Values,
    Line::Protection,
    Line::Needs,
    Line::Bonus,
    Line::Users,
    Line::Carriers,
];

/// For hover.
pub fn item_card(project: &Project, item: &Arc<Item>) -> Card {
    let fights = Fights::new(project);
    let mut cards = item_cards(&fights, std::slice::from_ref(item));
    cards.remove(0).notes(fights.all_notes())
}

/// For hover.
pub fn spell_card(project: &Project, spell: &Arc<Spell>) -> Card {
    let fights = Fights::new(project);
    let mut cards = spell_cards(&fights, std::slice::from_ref(spell));
    cards.remove(0).notes(fights.all_notes())
}

pub fn item_cards(fights: &Fights, items: &[Arc<Item>]) -> Vec<Card> {
    let project = fights.project;
    let sheets = item_sheets(
        &*project.content,
        project.game,
        items,
        &Users::of_items(fights),
    );
    let card = |(item, sheet): (&Arc<Item>, _)| {
        card_of(project, &sheet)
            .notes(fights.broken_code_note(item.id, Subject::Item))
            .notes(item.is(ItemKind::Rune).then_some(SPELLS_NOTE))
    };
    items.iter().zip(sheets).map(card).collect()
}

pub fn spell_cards(fights: &Fights, spells: &[Arc<Spell>]) -> Vec<Card> {
    let users = Users::of_spells(fights);
    let card = |spell: &Arc<Spell>| {
        card_of(
            fights.project,
            &spell_sheet(&*fights.project.content, spell, &users),
        )
        .notes(fights.broken_code_note(spell.id, Subject::Spell))
        .note(SPELLS_NOTE)
    };
    spells.iter().map(card).collect()
}

pub fn card_of(project: &Project, sheet: &Sheet) -> Card {
    Card::new(sheet_lines(sheet, &LINES).join("\n")).notes(sheet_notes(project, sheet))
}
