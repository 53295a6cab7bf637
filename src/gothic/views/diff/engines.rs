//! `diff --engines`: what OpenGothic plays otherwise than the original engine, from one project.

use std::collections::BTreeMap;

use crate::balance::{Change, ChangeKind};
use crate::gothic::Project;
use crate::gothic::engine::Instance;
use crate::gothic::features::describe;
use crate::gothic::schema::{
    Engine, Game, InOpenGothic, Lookup, MOVES, Move, SITUATIONS, Situation,
};
use crate::ide::words::list;

/// A tactic's instances that have moves, or may have, by row of [`SITUATIONS`].
type Members<'a> = BTreeMap<usize, &'a Instance>;

pub fn engine_changes(project: &Project) -> Vec<Change> {
    // Not the project's own tactics, which are only what its chosen engine finds.
    let mut tactics = BTreeMap::<i32, Members>::new();
    for instance in project.instances() {
        if let Some(lookup) = instance.lookup
            && project
                .tactic_limit()
                .is_none_or(|limit| lookup.tactic < limit)
            && instance.draw().is_none_or(|draw| !draw.live().is_empty())
        {
            tactics
                .entry(lookup.tactic)
                .or_default()
                .entry(lookup.row)
                .or_insert(instance);
        }
    }
    let mut changes = Vec::new();
    for (&number, members) in &tactics {
        Comparison {
            project,
            number,
            members,
            changes: &mut changes,
        }
        .compare();
    }
    changes
}

struct Comparison<'a> {
    project: &'a Project,
    number: i32,
    members: &'a Members<'a>,
    changes: &'a mut Vec<Change>,
}

impl Comparison<'_> {
    fn compare(&mut self) {
        if self.number < Engine::OpenGothic.first_tactic() {
            let text = "OpenGothic doesn't load it, because it starts at tactic 1".into();
            let subjects = vec![format!("tactic {}", self.number)];
            return self.changes.push(Change::new(
                self.project.title(self.number),
                ChangeKind::Removed,
                subjects,
                text,
            ));
        }
        self.compare_situations();
        self.compare_moves();
    }

    /// Whether the original engine asks for it, and whether OpenGothic does.
    fn asked(&self, row: usize) -> [bool; 2] {
        Engine::ALL.map(|engine| SITUATIONS[row].is_asked(self.project.game, engine))
    }

    /// `what` follows the names of the situations. Nothing is added without any.
    fn add(&mut self, kind: ChangeKind, rows: &[usize], what: &str) {
        if rows.is_empty() {
            return;
        }
        let subjects = rows
            .iter()
            .map(|&row| {
                Lookup {
                    row,
                    tactic: self.number,
                }
                .to_string()
            })
            .collect();
        let text = format!(
            "{}: {what}",
            list(rows.iter().map(|&row| SITUATIONS[row].name))
        );
        self.changes.push(Change::new(
            self.project.title(self.number),
            kind,
            subjects,
            text,
        ));
    }

    fn compare_situations(&mut self) {
        let lost: Vec<_> = self
            .members
            .keys()
            .copied()
            .filter(|&row| self.asked(row) == [true, false])
            .collect();
        self.add(
            ChangeKind::Removed,
            &lost,
            "OpenGothic never uses these moves",
        );
        let mut otherwise = BTreeMap::<_, Vec<_>>::new();
        for (&row, instance) in self.members {
            match (self.asked(row), SITUATIONS[row].open_gothic) {
                ([false, true], InOpenGothic::AskedOtherwise(how)) => {
                    let moves = describe::summary(self.project, instance);
                    self.add(
                        ChangeKind::Added,
                        &[row],
                        &format!("the original engine probably never uses these moves ({moves}). OpenGothic {how}"),
                    );
                }
                ([true, true], InOpenGothic::AskedOtherwise(how)) => {
                    otherwise.entry(how).or_default().push(row)
                }
                _ => {}
            }
        }
        for (how, rows) in otherwise {
            self.add(ChangeKind::Changed, &rows, &format!("OpenGothic {how}"));
        }
        let needs_move = |situation: &Situation| {
            Engine::ALL
                .iter()
                .all(|&engine| situation.needs_move(engine))
        };
        let empty: Vec<_> = (0..SITUATIONS.len())
            .filter(|row| needs_move(&SITUATIONS[*row]) && !self.members.contains_key(row))
            .collect();
        let [original, open_gothic] = Engine::ALL.map(Engine::when_empty);
        self.add(
            ChangeKind::Changed,
            &empty,
            &format!("there is no move, so {original}. In OpenGothic {open_gothic}"),
        );
    }

    fn compare_moves(&mut self) {
        for known in &MOVES {
            let Some(difference) = difference(known, self.project.game) else {
                continue;
            };
            let has_move = |instance: &Instance| {
                instance
                    .draw()
                    .is_some_and(|draw| draw.live().contains(&known.value))
            };
            let members = self
                .members
                .iter()
                .filter(|&(&row, instance)| self.asked(row)[1] && has_move(instance));
            let rows: Vec<_> = members.map(|(&row, _)| row).collect();
            self.add(
                ChangeKind::Changed,
                &rows,
                &format!(
                    "\"{}\" differs. {}",
                    known.label,
                    difference.trim_end_matches('.')
                ),
            );
        }
    }
}

fn difference(known: &Move, game: Game) -> Option<String> {
    let note = known.open_gothic_note()?;
    if known.is_gothic2_only() && game == Game::Gothic1 {
        return Some(format!(
            "In the original Gothic 1 it probably does nothing. {note}"
        ));
    }
    Some(note.into())
}
