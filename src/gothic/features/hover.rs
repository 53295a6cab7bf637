use super::cursor::{Target, assignment_at, target_at};
use super::navigation::tactic_place;
use super::{describe, gear_card, hints, npc_card, script};
use crate::daedalus::{DeclarationKind, Named, Program, SrcEntry};
use crate::gothic::Project;
use crate::gothic::engine::Id;
use crate::gothic::npcs::Npc;
use crate::gothic::schema::{SLOTS, TACTIC_LIMIT};
use crate::ide::words::{count, short_list, visible};
use crate::ide::{Card, Hover};
use crate::text::{Source, file_name};

pub fn hover(project: &Project, file: &Source, offset: usize) -> Option<Hover> {
    if let Some(hover) = project
        .symbols
        .script_of(&file.key)
        .and_then(|script| assignment(project, script, offset))
    {
        return Some(hover);
    }
    let (span, target) = target_at(project, file, offset)?;
    let card = match target {
        Target::Instance(instance) => describe::instance_card(project, instance),
        Target::Symbol(id) => symbol_card(project, id),
        Target::SlotArray => Card::new(&file[span]).note(SLOTS_NOTE),
        Target::Tactic(number) => describe::tactic_card(project, number),
        Target::Npc(npc) => npc_hover(project, &npc),
        Target::Name(named) => name_card(project, named),
        Target::External(external) => script::hover::external_card(external),
        Target::Model => model_card(project, &file[span]),
        Target::Include(entry) => include_card(entry),
    };
    Some(Hover { span, card })
}

fn npc_hover(project: &Project, npc: &Npc) -> Card {
    let card = npc_card::hover_card(project, npc);
    match tactic_place(project, npc) {
        Some(place) if !place.file.is_compiled => {
            card.note("Go to definition leads to its tactic.")
        }
        _ => card,
    }
}

fn name_card(project: &Project, named: Named) -> Card {
    if let Named::Global(id) = named {
        let item = project.content.item_at(id);
        if let Some(item) = item.filter(|item| item.kind != Ok(None)) {
            return gear_card::item_card(project, &item);
        }
        if let Some(spell) = project.content.spell_at(id) {
            return gear_card::spell_card(project, &spell);
        }
    }
    script::hover::card(project, named)
}

fn model_card(project: &Project, name: &str) -> Card {
    let card = Card::new(format!("model script {}", visible(name, 60)));
    card.notes(
        project
            .models
            .why_not(name)
            .map(|reason| format!("{reason}.")),
    )
}

const SLOTS_NOTE: &str =
    "The engine reads six slots, and picks one of those before the first empty one, each as often.";

/// The move that an assignment gives, and its share.
fn assignment(project: &Project, script: usize, offset: usize) -> Option<Hover> {
    let file = &project.symbols.scripts[script].file;
    let (instance, assignment, write) = assignment_at(project, script, offset)?;
    let (value, span) = (write.value?, assignment.value.span);
    let is_on_other_name = !assignment.value.is_one_node() || !span.touches(offset);
    if is_on_other_name
        && matches!(
            target_at(project, file, offset),
            Some((_, Target::Symbol(_)))
        )
    {
        return None;
    }
    let mut card = describe::move_card(project, &visible(&file[span], 60), value);
    let never_asked = project
        .lookup(instance)
        .and_then(|lookup| describe::never_asked(project, lookup.situation()));
    if let Some(reason) = never_asked {
        card.answer += &format!("\n  never used: {reason}");
    } else if let Some(fate) = hints::fate(project, instance, assignment, write) {
        card.answer += &format!("\n  {}", fate.long());
    }
    Some(Hover {
        span: if span.touches(offset) {
            span
        } else {
            assignment.span
        },
        card,
    })
}

fn symbol_card(project: &Project, id: Id) -> Card {
    let (declaration, name) = (
        project.symbols.declaration(id),
        project.symbols.spelling(id),
    );
    let card = match (declaration.kind, project.instance(id)) {
        (_, Some(instance)) => describe::instance_card(project, instance),
        (DeclarationKind::Constant, _) => {
            constant_card(project, id).notes(describe::replacement(project, id))
        }
        (DeclarationKind::Class, _) if project.symbols.class() == Some(id) => {
            Card::new(format!("class {name}")).note(SLOTS_NOTE)
        }
        (kind, _) => Card::new(format!("{} {name}", kind.keyword())),
    };
    card.notes(
        id.is_built_in()
            .then_some("Built in, since no Fight.d was found."),
    )
}

pub fn constant_card(project: &Project, id: Id) -> Card {
    let (declaration, name) = (
        project.symbols.declaration(id),
        project.symbols.declared_name(id),
    );
    let values = project
        .symbols
        .tree(id.script)
        .values(declaration)
        .zip(0..)
        .map(|(expr, index)| {
            project.symbols.value(id, index).map_or_else(
                || visible(&name.file[expr.span], 60),
                |value| value.to_string(),
            )
        });
    let card = Card::new(format!("{} = {}", name.text(), short_list(values)));
    match (declaration.key.as_str(), project.symbols.value(id, 0)) {
        (TACTIC_LIMIT, Some(limit)) => card.note(format!(
            "Tactics below {limit} load: from 0 in the original, from 1 in OpenGothic."
        )),
        ("MAX_MOVE", _) => card.note(format!(
            "Sizes only the class's array. The engine reads {SLOTS} slots either way."
        )),
        (_, Some(value)) if project.is_move_constant(id) => {
            describe::move_card(project, name.text(), value)
        }
        _ => card,
    }
}

impl Project {
    /// By its name, since any small number is also the number of a move.
    pub(super) fn is_move_constant(&self, id: Id) -> bool {
        let declaration = self.symbols.declaration(id);
        declaration.kind == DeclarationKind::Constant
            && self.symbols.tree(id.script).size(declaration).is_none()
            && declaration.key.starts_with("MOVE_")
    }
}

fn include_card(entry: &SrcEntry) -> Card {
    let names = short_list(
        entry
            .matches
            .iter()
            .map(|path| visible(&file_name(path), 60)),
    );
    Card::new(format!("matches {}", count(entry.matches.len(), "file")))
        .notes(Some(names).filter(|names| !names.is_empty()))
}
