//! Cells that the tables of NPCs, items and spells share.

use maud::{Markup, html};

use crate::balance::parts::prose;
use crate::gothic::npcs::{Item, Known};
use crate::gothic::questions::Outcome;
use crate::gothic::sheets::Sheet;
use crate::gothic::views::show::mean_hits_in_words;
use crate::ide::Card;

pub const UNKNOWN: &str = "?";

/// The head of a row, which opens to show the card.
pub fn name_with_card(shown: &str, detail: Markup, card: &Card) -> Markup {
    html! {
        th {
            details {
                summary { (shown) " " small { (detail) } }
                div.card data-no-filter {
                    pre { (card.answer) }
                    @for note in &card.notes { p { (prose(note)) } }
                }
            }
        }
    }
}

pub fn figure(value: Known<i32>) -> String {
    value.map_or(UNKNOWN.into(), |value| value.to_string())
}

/// A row of a sheet, without its unit. Empty where there is no such thing.
pub fn value(sheet: &Sheet, field: &str) -> String {
    match sheet.row(field).map(|row| &row.value) {
        Some(Ok(fact)) if !fact.is_nothing() => fact.words(),
        Some(Err(_)) => UNKNOWN.into(),
        _ => String::new(),
    }
}

pub fn mean_hits(outcome: Option<&Known<Outcome>>) -> String {
    match outcome {
        Some(Err(_)) => UNKNOWN.into(),
        outcome => mean_hits_in_words(outcome),
    }
}

/// The element of an item's row.
pub fn item_id(item: &Item) -> String {
    format!("item-{}", item.name.text())
}
