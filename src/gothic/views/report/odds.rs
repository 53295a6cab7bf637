//! The odds of an instance's moves, by their kind: as a share, and as a stacked bar.

use maud::{Markup, html};

use crate::gothic::Project;
use crate::gothic::engine::{Draw, Tactic};
use crate::gothic::schema::{Move, MoveKind};

/// The situation by which tactics are ranked: the one in which an NPC decides whether to strike.
pub const MELEE: &str = "MY_W_FOCUS";

pub const ATTACKING: &[MoveKind] = &[MoveKind::Attack];
pub const ACTIVE: &[MoveKind] = &[MoveKind::Attack, MoveKind::Defence, MoveKind::Movement];

/// A move that the engine doesn't act on is inert, whatever it was meant as.
fn kind(project: &Project, value: i32) -> MoveKind {
    match Move::of(value) {
        Some(known) if !known.is_inert(project.game, project.engine) => known.kind,
        _ => MoveKind::Inert,
    }
}

fn class(kind: MoveKind) -> &'static str {
    match kind {
        MoveKind::Attack => "attack",
        MoveKind::Defence => "defence",
        MoveKind::Movement => "movement",
        MoveKind::Wait => "wait",
        MoveKind::Inert => "inert",
    }
}

pub fn share(project: &Project, draw: &Draw, kinds: &[MoveKind]) -> f64 {
    let mut slots = 0;
    for (value, share) in draw.odds() {
        if kinds.contains(&kind(project, value)) {
            slots += share.slots;
        }
    }
    slots as f64 / draw.live().len().max(1) as f64
}

/// Each kind of move, with what gives its odds.
pub fn move_shares(project: &Project) -> [(&'static str, impl Fn(&Draw) -> f64); 5] {
    let kinds = [
        ("Attack", MoveKind::Attack),
        ("Defence", MoveKind::Defence),
        ("Movement", MoveKind::Movement),
        ("Wait", MoveKind::Wait),
        ("No effect", MoveKind::Inert),
    ];
    kinds.map(|(name, kind)| (name, move |draw: &Draw| share(project, draw, &[kind])))
}

/// The moves for [`MELEE`], unless those are unknown.
pub fn melee(project: &Project, tactic: &Tactic) -> Option<Draw> {
    let mut members = project.members(tactic);
    match members.find(|(lookup, _)| lookup.situation().name == MELEE) {
        Some((_, instance)) => instance.draw(),
        None => Some(Draw::default()),
    }
}

/// The kinds always come in one order, so that position tells them apart too.
pub fn stacked_bar(project: &Project, draw: Option<&Draw>, needs_move: bool) -> Markup {
    let Some(draw) = draw else {
        return html! { span.odds { "?" } };
    };
    let (mut moves, dead) = (draw.odds(), draw.dead().count());
    moves.sort_by_key(|&(value, _)| kind(project, value));
    let is_idle = moves.is_empty() && needs_move;
    let is_empty = moves.is_empty() && !is_idle && dead == 0;
    html! { span.odds.idle[is_idle].empty[is_empty] {
        @for &(value, share) in &moves { i class={ (class(kind(project, value))) " n" (share.slots) } {} }
        @if is_idle { "idle" }
        @if is_empty { "·" }
        @if dead > 0 { b.dead { "✕" (dead) } }
    } }
}

pub fn legend(project: &Project) -> Markup {
    use MoveKind::*;
    html! { p.legend.about {
        @for kind in [Attack, Defence, Movement, Wait] { span { span.odds { i.(class(kind)) {} } (class(kind)) } }
        span { span.odds { i.(class(Inert)) {} } "no effect" }
        span { span.odds.idle { "idle" } (project.engine.when_empty()) }
        span { span.odds { b.dead { "✕1" } } "moves after a gap, which are never picked" }
        span { "Faded: this engine probably never gets there" }
    } }
}

pub fn whole_percent(share: f64) -> String {
    format!("{:.0}%", share * 100.0)
}
