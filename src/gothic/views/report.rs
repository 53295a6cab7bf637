//! `report`: tactics against situations, as a page.

use std::cmp::Ordering;

use maud::{Markup, html};

use crate::balance::parts::{RANKS, Rank, ranking};
use crate::balance::{Page, Report};
use crate::gothic::engine::{Draw, Instance, Tactic};
use crate::gothic::features::describe;
use crate::gothic::schema::{Lookup, Move, MoveKind, Role, SITUATIONS, Situation};
use crate::gothic::{Project, Scope};
use crate::ide::Finding;
use crate::ide::words::count;

/// The situation by which tactics are ranked: the one in which an NPC decides whether to strike.
const MELEE: &str = "MY_W_FOCUS";

const ATTACKING: &[MoveKind] = &[MoveKind::Attack];
const ACTIVE: &[MoveKind] = &[MoveKind::Attack, MoveKind::Defence, MoveKind::Movement];

/// By [`MoveKind`]: its class on the page, and its words in the legend.
const KINDS: [(&str, &str); 5] = [
    ("attack", "attack"),
    ("defence", "defence"),
    ("movement", "movement"),
    ("wait", "wait"),
    ("inert", "no effect"),
];

struct Writer<'a> {
    project: &'a Project,
    /// Rows of [`SITUATIONS`]: those that need a move, or have one in some tactic.
    columns: Vec<usize>,
    page: Page<'a>,
}

pub fn page(project: &Project, findings: &[Finding]) -> Report {
    let is_used = |&row: &usize| {
        let mut instances = project
            .tactics
            .values()
            .filter_map(|tactic| project.member(tactic, row));
        SITUATIONS[row].needs_move(project.engine)
            || instances.any(|own| own.draw() != Some(Draw::default()))
    };
    let columns = (0..SITUATIONS.len()).filter(is_used).collect();
    let mut writer = Writer {
        project,
        columns,
        page: Page::new(findings, Some),
    };
    let body = html! {
        (writer.rankings())
        section data-group {
            h2 { "Tactics" }
            (legend(project))
            table.matrix { (writer.head()) @for tactic in project.tactics.values() { (writer.row(tactic)) } }
        }
    };
    let loaded = count(loaded(project).count(), "tactic");
    let facts = format!(
        "{}, in {}, loads {loaded}.",
        project.game.title(),
        project.engine.title()
    );
    writer.page.finish("Fight AI", &facts, body)
}

/// A script that `Fight.src` doesn't reach gets a page too, but the game never sees it.
fn loads(project: &Project, tactic: &Tactic) -> bool {
    project.loads(tactic.number) && project.scope != Scope::Stray
}

fn loaded(project: &Project) -> impl Iterator<Item = &Tactic> {
    project
        .tactics
        .values()
        .filter(|tactic| loads(project, tactic))
}

impl<'a> Writer<'a> {
    /// A move that the engine doesn't act on is inert, whatever it was meant as.
    fn kind(&self, value: i32) -> MoveKind {
        let known =
            Move::of(value).filter(|known| !known.is_inert(self.project.game, self.project.engine));
        known.map_or(MoveKind::Inert, |known| known.kind)
    }

    fn share(&self, draw: &Draw, kinds: &[MoveKind]) -> f64 {
        let moves = draw
            .odds()
            .into_iter()
            .filter(|&(value, _)| kinds.contains(&self.kind(value)));
        moves.map(|(_, share)| share.slots).sum::<usize>() as f64 / draw.live().len().max(1) as f64
    }

    /// The instance for [`MELEE`] and its draw, unless that is unknown.
    fn melee<'t>(&'t self, tactic: &'t Tactic) -> Option<(&'t Instance, Draw)> {
        match self
            .project
            .members(tactic)
            .find(|(lookup, _)| lookup.situation().name == MELEE)
        {
            Some((_, instance)) => Some((instance, instance.draw()?)),
            None => Some((self.project.first_member(tactic), Draw::default())),
        }
    }

    /// Compares as "more aggressive": by attacks in [`MELEE`], by other activity there, by attacks anywhere.
    fn aggression(&self, tactic: &Tactic, melee: &Draw) -> [f64; 3] {
        let reached = self
            .project
            .members(tactic)
            .filter(|(lookup, _)| lookup.situation().role != Role::Unreached);
        let anywhere = reached
            .filter_map(|(_, instance)| instance.draw())
            .map(|draw| self.share(&draw, ATTACKING));
        [
            self.share(melee, ATTACKING),
            self.share(melee, ACTIVE),
            anywhere.sum(),
        ]
    }

    fn rankings(&mut self) -> Markup {
        let project = self.project;
        let tactics = loaded(project).filter_map(|tactic| {
            let (instance, draw) = self.melee(tactic)?;
            Some((
                self.aggression(tactic, &draw),
                tactic.number,
                project.name(instance),
                draw,
            ))
        });
        let mut tactics: Vec<_> = tactics.collect();
        let shown = RANKS.min(tactics.len().div_ceil(2));
        let [aggressive, passive] = [Ordering::reverse, |order| order].map(|direction| {
            tactics.sort_by(|a, b| direction(a.0.partial_cmp(&b.0).unwrap_or(Ordering::Equal)));
            let ranks = tactics
                .iter()
                .take(shown)
                .map(|([attacks, ..], number, place, draw)| Rank {
                    name: describe::nickname(project, *number),
                    detail: format!("tactic {number}"),
                    picture: self.odds(Some(draw), true),
                    figure: whole_percent(*attacks),
                    link: Some(self.page.link(place)),
                });
            ranks.collect::<Vec<_>>()
        });
        html! { div.rankings {
            (ranking("Most aggressive", "Odds of an attack, with the enemy in weapon range and in focus", &aggressive))
            (ranking("Most passive", "The same odds. Ties go by waiting there, then by attacks elsewhere", &passive))
        } }
    }

    fn head(&self) -> Markup {
        let situations: Vec<_> = self.columns.iter().map(|&row| &SITUATIONS[row]).collect();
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
                        th.melee[situation.name == MELEE] title=(situation.when) { (short_name(situation)) }
                    }
                }
            }
        }
    }

    fn row(&mut self, tactic: &Tactic) -> Markup {
        let (project, number) = (self.project, tactic.number);
        let mut findings = Vec::new();
        let cells = html! { @for row in self.columns.clone() { (self.cell(Lookup { row, tactic: number }, &mut findings)) } };
        // An instance may have findings and no column.
        findings.extend(
            project
                .members(tactic)
                .flat_map(|(_, instance)| self.take_findings(instance)),
        );
        let words: Vec<_> = project
            .content
            .names(number)
            .chain(project.content.users(number))
            .collect();
        let users = describe::users(project, number);
        html! { tbody.lost[!loads(project, tactic)] data-item=(words.join(" ")) {
            tr {
                th.name title=[&users] data-at=(self.page.link(&project.name(project.first_member(tactic)))) {
                    small { (number) } " " b { (describe::nickname(project, number)) } " "
                    small.users { @if loads(project, tactic) { (users.as_deref().unwrap_or_default()) } @else { "Does not load." } }
                }
                td.share.melee {
                    @if let Some((_, draw)) = self.melee(tactic) { (whole_percent(self.share(&draw, ATTACKING))) }
                }
                (cells)
            }
            (self.page.findings_row(&findings, self.columns.len() + 2))
        } }
    }

    fn take_findings(&mut self, instance: &Instance) -> Vec<&'a Finding> {
        self.page.take_findings(
            &self
                .project
                .file(instance)
                .place(self.project.declaration(instance).span),
        )
    }

    /// Adds the instance's findings to `findings`.
    fn cell(&mut self, lookup: Lookup, findings: &mut Vec<&'a Finding>) -> Markup {
        let (project, situation) = (self.project, lookup.situation());
        let instance = project.find(lookup);
        let own = instance
            .map(|instance| self.take_findings(instance))
            .unwrap_or_default();
        let worst = own
            .iter()
            .map(|finding| finding.severity)
            .max()
            .map_or("", |severity| severity.name());
        findings.extend(own);
        let draw = instance.map_or(Some(Draw::default()), Instance::draw);
        let dead = draw.map_or(0, |draw| draw.dead().count());
        let mut words = instance.map_or("no instance".into(), describe::summary);
        words.extend((dead > 0).then(|| format!("; {}", count(dead, "dead slot"))));
        let is_unreached = situation.role == Role::Unreached;
        html! {
            td.cell.melee[situation.name == MELEE].unreached[is_unreached].(worst)
                title={ (lookup) ", " (situation.when) ": " (words) }
                data-situation=(short_name(situation))
                data-at=[instance.map(|instance| self.page.link(&project.name(instance)))]
            {
                (self.odds(draw.as_ref(), situation.needs_move(project.engine)))
                small.words { (words) " " }
            }
        }
    }

    /// A stacked bar. The kinds always come in one order, so that position tells them apart too.
    fn odds(&self, draw: Option<&Draw>, needs_move: bool) -> Markup {
        let Some(draw) = draw else {
            return html! { span.odds { "?" } };
        };
        let (mut moves, dead) = (draw.odds(), draw.dead().count());
        moves.sort_by_key(|&(value, _)| self.kind(value));
        let is_idle = moves.is_empty() && needs_move;
        html! { span.odds.idle[is_idle].empty[moves.is_empty() && !is_idle && dead == 0] {
            @for (value, share) in &moves { i class={ (KINDS[self.kind(*value) as usize].0) " n" (share.slots) } {} }
            @if is_idle { "idle" } @else if moves.is_empty() && dead == 0 { "·" }
            @if dead > 0 { b.dead { "✕" (dead) } }
        } }
    }
}

fn legend(project: &Project) -> Markup {
    html! { p.legend.about {
        @for (class, words) in KINDS { span { span.odds { i.(class) {} } (words) } }
        span { span.odds.idle { "idle" } (project.engine.when_empty()) }
        span { span.odds { b.dead { "✕1" } } "dead slots, past a gap" }
        span { "Faded: the original engine probably never gets there" }
        span { "W: weapon range. G: walking range. FK: up to 30 m" }
    } }
}

/// "W FOCUS", with places to break a narrow column's heading.
fn short_name(situation: &Situation) -> String {
    let name = situation.name.trim_start_matches("MY_").replace('_', " ");
    name.replace("STORM", "STORM ")
        .replace("NOFOCUS", "NO FOCUS")
        .replace("TURNTO", "TURN TO ")
}

fn whole_percent(share: f64) -> String {
    format!("{:.0}%", share * 100.0)
}
