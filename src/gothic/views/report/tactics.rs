//! Tactics against situations.

use maud::{Markup, html};

use super::odds::{self, ATTACKING, MELEE};
use super::{Writer, loads, npc_id, tactic_id};
use crate::balance::parts::{open_list, prose};
use crate::gothic::Project;
use crate::gothic::engine::{Draw, Instance, Tactic};
use crate::gothic::features::describe;
use crate::gothic::schema::{Engine, Lookup, SITUATIONS, Situation};
use crate::gothic::sheets::full_name;
use crate::ide::Finding;
use crate::ide::words::count;

impl<'a> Writer<'a> {
    pub fn tactics(&mut self) -> Markup {
        let project = self.project;
        let columns = columns(project);
        html! { section #tactics data-group="tactics" {
            h2 { "Tactics" }
            @if !project.knows_all_tactics() {
                p { "The game's own tactics are missing here. " (prose(describe::HOW_TO_GET_THE_MOVES)) }
            }
            @if !project.tactics.is_empty() {
                (odds::legend(project))
                (meanings(project, &columns))
                table.matrix {
                    (head(&columns))
                    @for tactic in project.tactics.values() { (self.tactic(tactic, &columns)) }
                }
            }
        } }
    }

    fn tactic(&mut self, tactic: &Tactic, columns: &[usize]) -> Markup {
        let (project, number) = (self.project, tactic.number);
        let mut findings = Vec::new();
        let cells = html! { @for &row in columns { (self.cell(Lookup { row, tactic: number }, &mut findings)) } };
        // An instance may have findings and no column.
        for (_, instance) in project.members(tactic) {
            findings.extend(self.take_findings(instance));
        }
        let width = columns.len() + 2;
        html! { tbody.lost[!loads(project, tactic)] id=(tactic_id(number)) data-item {
            tr {
                th.name scope="row" data-at=[self.link(&project.name(project.first_member(tactic)))] {
                    b { (describe::nickname(project, number)) } " " small { "tactic " (number) }
                    @if !loads(project, tactic) { " " small { "The game does not load it." } }
                }
                td.share.melee data-no-filter {
                    @if let Some((_, draw)) = odds::melee(project, tactic) {
                        (odds::whole_percent(odds::share(project, &draw, ATTACKING)))
                    }
                }
                (cells)
            }
            tr.notes { td colspan=(width) { (self.moves(tactic)) (self.users(number)) } }
            (self.page.findings_row(&findings, width))
        } }
    }

    /// The row's bars in words.
    fn moves(&mut self, tactic: &Tactic) -> Markup {
        let project = self.project;
        let constants: Vec<_> = project.content.names(tactic.number).collect();
        html! { details {
            summary { "Moves" }
            dl {
                @if !constants.is_empty() { dt { "Constant" } dd { (constants.join(", ")) } }
                @for (lookup, instance) in project.members(tactic) {
                    dt id=(instance_id(lookup)) data-at=[self.link(&project.name(instance))] {
                        (lookup) span data-no-filter { ", " (lookup.situation().when) }
                    }
                    dd {
                        (words(project, Some(instance)))
                        @if let Some(note) = never_asked(project, lookup.situation()) { " " small { (note) } }
                    }
                }
            }
        } }
    }

    fn users(&self, tactic: i32) -> Markup {
        let content = &self.project.content;
        let mut users: Vec<_> = content
            .npcs_with_tactic(tactic)
            .iter()
            .map(|npc| html! { a href={ "#" (npc_id(npc)) } { (full_name(npc.known_as(), npc.name.text())) } })
            .collect();
        // Without the game's classes no NPC can be run, but the names that set the tactic are known.
        if users.is_empty() {
            users.extend(content.users(tactic).map(|name| html! { (name) }));
        }
        html! { @if !users.is_empty() { div.users data-long { "Used by " (open_list(users)) } } }
    }

    fn take_findings(&mut self, instance: &Instance) -> Vec<&'a Finding> {
        let span = self.project.declaration(instance).span;
        self.page
            .take_findings(&self.project.file(instance).place(span))
    }

    /// Adds the instance's findings to `findings`.
    fn cell(&mut self, lookup: Lookup, findings: &mut Vec<&'a Finding>) -> Markup {
        let (project, situation) = (self.project, lookup.situation());
        let instance = project.find(lookup);
        let of_instance = instance.map_or(Vec::new(), |instance| self.take_findings(instance));
        let worst = of_instance.iter().map(|finding| finding.severity).max();
        findings.extend(of_instance);
        let draw = instance.map_or(Some(Draw::default()), Instance::draw);
        html! {
            td.cell.melee[situation.name == MELEE].unreached[never_asked(project, situation).is_some()]
                .(worst.map_or("", |severity| severity.name()))
                title={ (situation.when) ": " (words(project, instance)) }
                data-situation=(short_name(situation))
                data-no-filter
                data-to=[instance.map(|_| instance_id(lookup))]
                data-at=[instance.and_then(|instance| self.link(&project.name(instance)))]
            {
                (odds::stacked_bar(project, draw.as_ref(), situation.needs_move(project.engine)))
                small.words { (words(project, instance)) }
            }
        }
    }
}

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
fn columns(project: &Project) -> Vec<usize> {
    let has_moves = |row: usize| {
        let tactics = project.tactics.values();
        let mut instances = tactics.filter_map(|tactic| project.member(tactic, row));
        instances.any(|instance| instance.draw() != Some(Draw::default()))
    };
    (0..SITUATIONS.len())
        .filter(|&row| SITUATIONS[row].needs_move(project.engine) || has_moves(row))
        .collect()
}

fn meanings(project: &Project, columns: &[usize]) -> Markup {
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

fn head(columns: &[usize]) -> Markup {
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

fn words(project: &Project, instance: Option<&Instance>) -> String {
    let Some(instance) = instance else {
        return "no instance".into();
    };
    let summary = describe::summary(project, instance);
    match instance.draw().map_or(0, |draw| draw.dead().count()) {
        0 => summary,
        dead => format!("{summary}; {} never picked", count(dead, "move")),
    }
}

fn instance_id(lookup: Lookup) -> String {
    format!("moves-{}-{}", lookup.tactic, lookup.row)
}

/// "W FOCUS", with places to break a narrow column's heading.
fn short_name(situation: &Situation) -> String {
    let name = situation.name.trim_start_matches("MY_").replace('_', " ");
    name.replace("STORM", "STORM ")
        .replace("NOFOCUS", "NO FOCUS")
        .replace("TURNTO", "TURN TO ")
}
