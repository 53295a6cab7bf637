//! A tactic written out as a script of its own.
//!
//! It is made from the moves, not from the old text: that may have letters which only its own encoding keeps,
//! and may lean on prototypes that the copy shouldn't share.

use crate::daedalus::Program;
use crate::gothic::Project;
use crate::gothic::engine::{Instance, Tactic};
use crate::gothic::rules::{IDLE_SITUATION, INERT_MOVE};
use crate::gothic::schema::{CLASS, Lookup, Move, SITUATIONS, move_constant};

/// Nothing if some of its moves are unknown.
pub fn tactic_text(project: &Project, tactic: &Tactic, number: i32) -> Option<String> {
    let first = project.first_member(tactic);
    let script = &project.symbols.scripts[first.id.script];
    let (class, array) = project.symbols.slot_array()?;
    let array = &project.symbols.scripts[class.script].file[array.name];
    let keyword = script.file[project.declaration(first).span].get(.."instance".len())?;
    let indent = script.indent_unit().unwrap_or("\t");
    let mut lines = vec![format!(
        "// Tactic {number}, made as a copy of tactic {}.",
        tactic.number
    )];
    for (row, situation) in SITUATIONS.iter().enumerate() {
        let (instance, needs_move) = (
            project.member(tactic, row),
            situation.needs_move(project.engine),
        );
        let draw = match instance {
            Some(instance) => instance.draw()?,
            None if needs_move => Default::default(),
            None => continue,
        };
        lines.extend([String::new(), format!("// {}", situation.when)]);
        // What the copy inherits is reported on the original already.
        let is_inert = |&value: &i32| {
            Move::of(value).is_none_or(|known| known.is_inert(project.game, project.engine))
        };
        if needs_move && draw.live().is_empty() {
            lines.push(format!(
                "// combat-ls: allow({}) as in tactic {}",
                IDLE_SITUATION.name, tactic.number
            ));
        } else if draw.live().iter().any(is_inert) {
            lines.push(format!(
                "// combat-ls: allow({}) as in tactic {}",
                INERT_MOVE.name, tactic.number
            ));
        }
        lines.extend([
            format!(
                "{keyword} {} ({CLASS})",
                Lookup {
                    row,
                    tactic: number
                }
            ),
            "{".into(),
        ]);
        for (slot, &value) in draw.live().iter().enumerate() {
            lines.push(format!(
                "{indent}{array}[{slot}] = {};",
                spelling(project, instance?, slot, value)
            ));
        }
        lines.push("};".into());
    }
    lines.push(String::new());
    Some(lines.join(script.file.line_end()))
}

/// The constant that the original uses, or the usual one, or else the number.
fn spelling(project: &Project, instance: &Instance, slot: usize, value: i32) -> String {
    let written = project.origin(instance, slot).map(|(owner, assignment)| {
        project.symbols.scripts[owner.script].file[assignment.value.span].to_owned()
    });
    let has_value = |name: &String| {
        let constant = project.symbols.find(name);
        name.is_ascii() && constant.and_then(|id| project.symbols.value(id, 0)) == Some(value)
    };
    written
        .into_iter()
        .chain([move_constant(value)])
        .find(has_value)
        .unwrap_or_else(|| value.to_string())
}
