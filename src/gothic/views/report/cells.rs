//! Cells that the tables of NPCs, items and spells share.

use std::sync::Arc;

use maud::{Markup, html};
use rustc_hash::FxHashMap;

use super::writer::npc_id;
use crate::balance::choices::{Choice, list_of_choices};
use crate::balance::parts::prose;
use crate::gothic::Project;
use crate::gothic::npcs::{Item, ItemKind, Known, Npc};
use crate::gothic::questions::Outcome;
use crate::gothic::sheets::Sheet;
use crate::gothic::views::answers::hits_cell;
use crate::text::Place;

pub const UNKNOWN: &str = "?";

/// How NPCs and items are named, and which of them are the mod's own.
pub struct Names<'a> {
    project: &'a Project,
    lies_over_game: bool,
    /// How many items have each name that players see.
    items: FxHashMap<String, usize>,
}

impl<'a> Names<'a> {
    pub fn new(project: &'a Project, all_items: &[Arc<Item>]) -> Self {
        let mut items = FxHashMap::default();
        for item in all_items {
            *items.entry(item.known_as().into()).or_default() += 1;
        }
        Self {
            project,
            lies_over_game: project.lies_over_game(),
            items,
        }
    }

    /// This and [`Self::is_mods_own`] are both false where there is nothing to tell apart.
    pub fn is_the_games(&self, name: &Place) -> bool {
        self.lies_over_game && self.project.origins.is_the_games(&name.file)
    }

    pub fn is_mods_own(&self, name: &Place) -> bool {
        self.lies_over_game && !self.is_the_games(name)
    }

    pub fn mark(&self, name: &Place) -> Markup {
        html! { @if self.is_mods_own(name) { small.own { "mod" } } }
    }

    pub fn chooser(&self) -> Markup {
        let options = ["The mod and the game", "Only the mod's own"].map(Choice::new);
        html! { @if self.lies_over_game { p { (list_of_choices("whose", "Show", options)) } } }
    }

    pub fn npc_link(&self, npc: &Npc) -> Markup {
        html! { a href={ "#" (npc_id(npc)) } { (npc.known_as()) } (in_scripts(npc.known_as(), &npc.name)) }
    }

    /// With its name in the scripts, if another item has the same that players see.
    pub fn item_link(&self, item: &Item) -> Markup {
        let shown = item.known_as();
        html! {
            // Runes have no table.
            @if item.is(ItemKind::Rune) { span { (shown) } } @else { a href={ "#" (item_id(item)) } { (shown) } }
            @if self.items.get(shown).is_some_and(|&count| count > 1) { (in_scripts(shown, &item.name)) }
        }
    }
}

/// Nothing where it would only repeat the name that players see.
pub fn in_scripts(shown: &str, name: &Place) -> Markup {
    html! { @if !shown.eq_ignore_ascii_case(name.text()) { " " small { (name.text()) } } }
}

/// The head of a row, which opens to show a card.
pub fn name_with_card(name: Markup, answer: Markup, notes: &[String]) -> Markup {
    html! {
        th {
            details {
                summary { (name) }
                div.card data-no-filter {
                    pre { (answer) }
                    @for note in notes { p { (prose(note)) } }
                }
            }
        }
    }
}

pub fn figure(value: Known<i32>) -> String {
    value.map_or(UNKNOWN.into(), |value| value.to_string())
}

/// A row of a sheet, without its unit. Empty where there is no such thing.
pub fn value(sheet: &Sheet, field: &str) -> Markup {
    match sheet.row(field).map(|row| (&row.value, &row.as_written)) {
        Some((Ok(fact), _)) if !fact.is_nothing() => html! { (fact.words()) },
        Some((Err(_), Some(fact))) => html! { (fact.words()) " " small { "as written" } },
        Some((Err(_), None)) => html! { (UNKNOWN) },
        _ => html! {},
    }
}

pub fn mean_hits(outcome: Option<&Known<Outcome>>) -> Markup {
    html! { @match outcome {
        None => "can't hurt",
        Some(Err(_)) => (UNKNOWN),
        Some(known @ Ok(it)) => { (hits_cell(known)) @if it.hits.best.is_some() { (way(it)) } }
    } }
}

/// Nothing for melee.
pub fn way(outcome: &Outcome) -> Markup {
    html! { @if !outcome.is_melee() { " " small.way { (outcome.way) } } }
}

/// The element of an item's row.
pub fn item_id(item: &Item) -> String {
    format!("item-{}", item.name.text())
}
