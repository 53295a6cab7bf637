//! Each enemy's picks along the distance, and his card.

use std::ops::RangeInclusive;

use maud::{Markup, html};

use super::writer::{Writer, some_of};
use crate::balance::parts::{percent_of, prose};
use crate::redguard::features::fight_words::{self as words, OCCASIONS};
use crate::redguard::fight::{Fight, Outcome, Picks, stretches};
use crate::redguard::game::{GameData, Placed, actor_label, grouped, names_of};
use crate::redguard::schema::{Slot, Table};
use crate::redguard::sheet::{Sheet, Sheets};
use crate::redguard::views::card::{ABOUT_CARDS, card, distances};

/// What a lane shows over a stretch of distances.
#[derive(PartialEq)]
struct Mark {
    text: String,
    /// Of the roll's six results. Nothing for a pick that isn't rolled.
    results: Option<u8>,
    outcome: Outcome,
}

impl Writer<'_> {
    pub fn enemies(&self) -> Markup {
        let game = &self.combat.game;
        if !game.has_maps {
            return html! { p.about { (prose(GameData::WITHOUT_MAPS)) } };
        }
        let sheets = Sheets::new(self.combat, game);
        // Enemies with the same attacks pick alike, and share a drawing.
        let groups = grouped(game.enemies(), |(actor, _)| actor.attacks);
        let firsts: Vec<_> = groups.iter().map(|group| sheets.of(group[0])).collect();
        let fights = firsts.iter().filter_map(Sheet::known_fight);
        let scale = fights.map(|fight| fight.distances.far).fold(1, i64::max);
        html! { section #enemies data-group="enemies" {
            h2 { "Enemies" }
            @if groups.is_empty() {
                p.about { "The maps have no enemy." }
            } @else {
                p.about {
                    "What each one picks, at distances from 0 to " (scale) ". The higher a bar, the more often. "
                    "He closes in to the dashed line. " (ABOUT_CARDS)
                }
            }
            @for (group, first) in groups.iter().zip(&firsts) { (enemy(&sheets, group, first, scale)) }
        } }
    }
}

fn enemy(sheets: &Sheets, group: &[Placed], first: &Sheet, scale: i64) -> Markup {
    let names = names_of(group.iter().map(|&(actor, _)| actor));
    html! { div.enemy data-item {
        h3 { (some_of(&names)) " " small { (distances(first)) } }
        @if let Some(fight) = first.known_fight() { (drawing(fight, scale)) }
        @for &placed in group { details {
            summary { "The card of " (actor_label(placed)) }
            pre tabindex="0" { (card(&sheets.of(placed))) }
        } }
    } }
}

fn drawing(fight: &Fight, scale: i64) -> Markup {
    html! { div.lanes {
        @for (slot, it) in fight.attacks().filter(|(slot, _)| slot.is_rolled()) {
            @let id = Table::Attack.id(it.number);
            span { (slot.name()) " " a href={ "#" (id) } data-no-filter { (id) } }
            (lane(fight, scale, |picks| rolled(picks, slot)))
        }
        @for occasion in &OCCASIONS {
            span.about data-no-filter { (occasion.label) }
            (lane(fight, scale, |picks| chosen(picks, (occasion.pick)(picks)?)))
        }
        span {}
        (axis(fight, scale))
    } }
}

fn rolled(picks: &Picks, slot: Slot) -> Option<Mark> {
    let (results, outcome) = (picks.results_for(slot), picks.outcome(slot));
    (results > 0).then(|| Mark {
        text: format!("{}{}", words::odds(results), words::outcome(outcome)),
        results: Some(results),
        outcome,
    })
}

fn chosen(picks: &Picks, slot: Slot) -> Option<Mark> {
    Some(Mark {
        text: words::pick(picks, Some(slot)),
        results: None,
        outcome: picks.outcome(slot),
    })
}

/// The card has the same in words.
fn lane(fight: &Fight, scale: i64, mark: impl Fn(&Picks) -> Option<Mark>) -> Markup {
    let mark_at = |distance| mark(&fight.picks_at(distance));
    let hold = percent_of(fight.distances.hold, scale);
    html! { svg.lane aria-hidden="true" data-no-filter {
        @for (distances, mark) in stretches(fight.edges(), 1..fight.distances.far, mark_at) {
            @if let Some(mark) = mark { (stretch(&distances, &mark, scale)) }
        }
        line x1=(hold) x2=(hold) y1="0" y2="100%" {}
    } }
}

/// An `svg` of its own cuts off a text that is too long for it.
fn stretch(distances: &RangeInclusive<i64>, mark: &Mark, scale: i64) -> Markup {
    let (start, end) = (*distances.start(), distances.end() + 1);
    let all = Slot::ROLLED.len() as i64;
    let height = mark.results.map_or(all, i64::from);
    // The text stands inside a high bar, and above a low one.
    let baseline = match mark.results {
        Some(3..) => 20,
        Some(_) => 13,
        None => 16,
    };
    let class = match (mark.outcome, mark.results) {
        (Outcome::Lands, Some(_)) => "rolled",
        (Outcome::Lands, None) => "chosen",
        _ => "missed",
    };
    html! { svg x=(percent_of(start, scale)) width=(percent_of(end - start, scale)) {
        rect class=(class) y=(percent_of(all - height, all)) width="100%" height=(percent_of(height, all)) {}
        text x="4" y=(baseline) { (mark.text) }
    } }
}

/// The distances at which the picks change, in two rows, as far as their numbers have room.
fn axis(fight: &Fight, scale: i64) -> Markup {
    const MOST_NUMBERS: i64 = 12;
    let mut ends = Vec::<i64>::new();
    for (distances, _) in fight.choices().iter().rev() {
        let end = *distances.end();
        if ends
            .last()
            .is_none_or(|later| later - end >= scale / MOST_NUMBERS)
            && end >= scale / MOST_NUMBERS
        {
            ends.push(end);
        }
    }
    html! { svg.axis aria-hidden="true" data-no-filter {
        @for (end, baseline) in ends.into_iter().zip([11, 23].into_iter().cycle()) {
            @let x = percent_of(end, scale);
            line x1=(x) x2=(x) y1="0" y2=(baseline) {}
            text x=(x) dx="-3" y=(baseline) { (end) }
        }
    } }
}
