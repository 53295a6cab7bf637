//! The columns of the tactics' table.

use maud::{Markup, html};

use super::odds::MELEE;
use crate::gothic::Project;
use crate::gothic::engine::Draw;
use crate::gothic::schema::{Engine, SITUATIONS, Situation};

/// A note for a situation whose moves the project's engine doesn't use.
pub fn never_asked(project: &Project, situation: &Situation) -> Option<&'static str> {
    if project.asks_for(situation) {
        return None;
    }
    Some(match project.engine {
        Engine::Original => "The original engine probably never gets here.",
        Engine::OpenGothic => "OpenGothic never gets here.",
    })
}

/// Rows of [`SITUATIONS`]: those that need a move, or have one in some tactic.
pub fn columns(project: &Project) -> Vec<usize> {
    let has_moves = |row: usize| {
        let tactics = project.tactics.values();
        let mut instances = tactics.filter_map(|tactic| project.member(tactic, row));
        instances.any(|instance| instance.draw() != Some(Draw::default()))
    };
    (0..SITUATIONS.len())
        .filter(|&row| SITUATIONS[row].needs_move(project.engine) || has_moves(row))
        .collect()
}

pub fn meanings(project: &Project, columns: &[usize]) -> Markup {
    html! { details #situations {
        summary { "What the columns mean" }
        dl { @for situation in columns.iter().map(|&row| &SITUATIONS[row]) {
            dt id=(situation.name) { (short_name(situation)) }
            dd {
                (situation.when)
                @if let Some(note) = never_asked(project, situation) { ". " (note) }
            }
        } }
    } }
}

pub fn head(columns: &[usize]) -> Markup {
    let situations: Vec<_> = columns.iter().map(|&row| &SITUATIONS[row]).collect();
    html! {
        colgroup { col.name; col.share; }
        thead {
            tr {
                td colspan="2" {}
                @for group in situations.chunk_by(|a, b| a.rank == b.rank) {
                    th scope="colgroup" colspan=(group.len()) { (group[0].rank) }
                }
            }
            tr {
                th { "Tactic" }
                th.share.melee { "Attacks in melee" }
                @for situation in situations {
                    th.melee[situation.name == MELEE] title=(situation.when) data-to=(situation.name) {
                        (short_name(situation))
                    }
                }
            }
        }
    }
}

/// "W FOCUS", with places to break a narrow column's heading.
pub fn short_name(situation: &Situation) -> String {
    let name = situation.name.trim_start_matches("MY_").replace('_', " ");
    name.replace("STORM", "STORM ")
        .replace("NOFOCUS", "NO FOCUS")
        .replace("TURNTO", "TURN TO ")
}
