//! Tactics against situations.

use maud::{Markup, html};

use super::odds::{self, ATTACKING, MELEE};
use super::rankings::rankings;
use super::situations::{columns, head, meanings, never_asked, short_name};
use super::writer::{Writer, loads, npc_id, tactic_id, tactic_names};
use crate::balance::parts::{open_list, prose};
use crate::gothic::Project;
use crate::gothic::engine::{Draw, Instance, Tactic};
use crate::gothic::features::describe;
use crate::gothic::schema::Lookup;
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
                (rankings(project))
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
        let (name, detail) = tactic_names(project, number);
        let width = columns.len() + 2;
        html! { tbody.lost[!loads(project, tactic)] id=(tactic_id(number)) data-item {
            tr {
                th.name scope="row" data-at=[self.link(&project.name(project.first_member(tactic)))] {
                    b { (name) } " " small { (detail) }
                    @if !loads(project, tactic) { " " small { "The game does not load it." } }
                }
                td.share.melee data-no-filter {
                    @if let Some(draw) = odds::melee(project, tactic) {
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
                        (lookup) ", " (lookup.situation().when)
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
        html! { @if !users.is_empty() { div.users { "Used by " (open_list(users)) } } }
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
