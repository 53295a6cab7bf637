//! Definitions, references, lenses and links, within the Fight project and across to the content scripts.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::cursor::{Target, assignment_at, target_at};
use super::script;
use crate::daedalus::{Named, Program};
use crate::gothic::Project;
use crate::gothic::engine::{Id, Instance};
use crate::gothic::npcs::{Npc, Played, Repertoire};
use crate::gothic::schema::{Lookup, SITUATIONS};
use crate::ide::words::count;
use crate::ide::{Lens, Link, Reference};
use crate::limits::PLACES_PER_LENS;
use crate::text::{PathKey, Place, Source, Span};

pub fn definition(project: &Project, file: &Source, offset: usize) -> Vec<Place> {
    let Some((span, target)) = target_at(project, file, offset) else {
        return Vec::new();
    };
    match target {
        Target::Symbol(id) => {
            let mut places = Vec::new();
            if !id.is_built_in() {
                places.push(project.symbols.declared_name(id));
            }
            places.extend(animations(project, file, offset).unwrap_or_default());
            places
        }
        Target::Npc(npc) => {
            let mut places = Vec::new();
            if npc.name.file.key != file.key || npc.name.span != span {
                places.push(npc.name.clone());
            }
            places.extend(tactic_place(project, &npc));
            places
        }
        Target::Name(named) if named.id().is_built_in() => Vec::new(),
        Target::Name(named) => vec![named.name(&*project.content)],
        Target::External(_) => Vec::new(),
        Target::Model => {
            let model = project.models.get(&file[span]);
            Vec::from_iter(model.map(|model| model.file.place(Span::at(0))))
        }
        Target::Instance(instance) => vec![project.name(instance)],
        Target::SlotArray => {
            let array = project
                .symbols
                .slot_array()
                .filter(|(class, _)| !class.is_built_in());
            array
                .map(|(class, array)| project.symbols.scripts[class.script].file.place(array.name))
                .into_iter()
                .collect()
        }
        Target::Tactic(number) => {
            let first = first_member(project, number);
            let is_used_here = |name: &Place| {
                name.text().eq_ignore_ascii_case(&file[span])
                    && (name.file.key != file.key || name.span != span)
            };
            first
                .into_iter()
                .chain(constants(project, number).filter(is_used_here))
                .collect()
        }
        Target::Include(entry) => {
            let keys: FxHashSet<_> = entry
                .matches
                .iter()
                .map(|path| PathKey::new(path))
                .collect();
            let lists = project.lists.iter().chain(&project.content.listing.lists);
            let files = project
                .symbols
                .scripts
                .iter()
                .map(|script| &script.file)
                .chain(project.content.scripts().map(|(_, script)| &script.file))
                .chain(lists.map(|list| &list.file));
            files
                .filter(|file| keys.contains(&file.key))
                .map(|file| file.place(Span::at(0)))
                .collect()
        }
    }
}

pub fn tactic_place(project: &Project, npc: &Npc) -> Option<Place> {
    first_member(project, npc.tactic.ok()?)
}

fn first_member(project: &Project, number: i32) -> Option<Place> {
    Some(project.name(project.first_member(project.tactics.get(&number)?)))
}

/// For the move at `offset`, the `ani` lines that the NPCs with its tactic play.
fn animations(project: &Project, file: &Source, offset: usize) -> Option<Vec<Place>> {
    if project.models.is_empty() {
        return None;
    }
    let (instance, assignment, write) =
        assignment_at(project, project.symbols.script_of(&file.key)?, offset)?;
    let (lookup, value) = (project.lookup(instance)?, write.value?);
    if !assignment.value.span.touches(offset) {
        return None;
    }
    let mut places: Vec<Place> = Vec::new();
    let mut seen = FxHashSet::default();
    for npc in &project.content.npcs_with_tactic(lookup.tactic) {
        let played = Repertoire::new(&project.models, npc, project.game, project.engine)
            .ok()
            .and_then(|repertoire| repertoire.played(value, lookup.situation().is_running()));
        let Some(Played::Found(found)) = played else {
            continue;
        };
        for (script, animation) in found {
            if seen.insert((&script.file.key, animation.name)) {
                places.push(script.file.place(animation.name));
            }
        }
    }
    Some(places)
}

/// On an instance's number, its tactic's instances; on the rest of its name, that situation in every tactic.
/// Of the content scripts, only those at the positions `searched` need to be looked through.
pub fn references(
    project: &Project,
    file: &Source,
    offset: usize,
    searched: Range<usize>,
) -> Vec<Reference> {
    let content = &project.content;
    let Some((span, target)) = target_at(project, file, offset) else {
        return Vec::new();
    };
    match target {
        Target::Symbol(id) => uses(project, id),
        Target::Npc(npc) => script::navigation::uses(&**content, Named::Global(npc.id), searched),
        Target::Name(named) => script::navigation::uses(&**content, named, searched),
        Target::Model => script::navigation::model_uses(content, &file[span], searched),
        Target::Tactic(number) => members(project, number)
            .map(Reference::usage)
            .chain(in_content(project, number))
            .collect(),
        Target::Instance(instance) => {
            let Some(lookup) = project.lookup(instance) else {
                return uses(project, instance.id);
            };
            let places: Vec<_> = if project.number_span(instance).touches(offset) {
                members(project, lookup.tactic).collect()
            } else {
                same_situation(project, lookup)
                    .map(|other| project.name(other))
                    .collect()
            };
            let content =
                in_content(project, lookup.tactic).map(|found| Reference::usage(found.place));
            places
                .into_iter()
                .map(Reference::usage)
                .chain(content)
                .collect()
        }
        _ => Vec::new(),
    }
}

/// Each place where a global name is declared or used.
pub fn uses(project: &Project, id: Id) -> Vec<Reference> {
    script::navigation::uses(
        &project.symbols,
        Named::Global(id),
        1..project.symbols.scripts.len(),
    )
}

fn members(project: &Project, number: i32) -> impl Iterator<Item = Place> {
    project
        .tactics
        .get(&number)
        .into_iter()
        .flat_map(|tactic| project.members(tactic))
        .map(|(_, member)| project.name(member))
}

fn same_situation(project: &Project, lookup: Lookup) -> impl Iterator<Item = &Instance> {
    project
        .tactics
        .values()
        .filter_map(move |tactic| project.member(tactic, lookup.row))
}

fn constants(project: &Project, number: i32) -> impl Iterator<Item = Place> {
    project
        .content
        .tactics()
        .get(&number)
        .into_iter()
        .flat_map(|naming| &naming.constants)
        .map(|(name, _)| name.clone())
}

/// A tactic's constants, their uses, its number given as a literal, and the NPCs that get it from elsewhere.
fn in_content(project: &Project, number: i32) -> impl Iterator<Item = Reference> {
    let content = &project.content;
    let mentions = content.scripts().flat_map(move |(_, script)| {
        script
            .tactic_words
            .mentions
            .iter()
            .filter(move |&&span| content.number(&script.file, span) == Some(number))
            .map(|&span| script.file.place(span))
    });
    let literals = content
        .tactics()
        .get(&number)
        .into_iter()
        .flat_map(|naming| naming.literals.iter().cloned());
    let heirs = content
        .npcs_with_tactic(number)
        .into_iter()
        .filter(|npc| !content.sets_tactic(npc.id))
        .map(|npc| npc.name.clone());
    constants(project, number)
        .map(Reference::declaration)
        .chain(mentions.chain(literals).chain(heirs).map(Reference::usage))
}

pub fn lenses(project: &Project, script: usize) -> Vec<Lens<'_>> {
    instance_lenses(project, script)
        .into_iter()
        .chain(constant_lenses(project, script))
        .collect()
}

fn instance_lenses(project: &Project, script: usize) -> Vec<Lens<'_>> {
    let mut lenses = Vec::new();
    let mut last_tactic = None;
    let mut totals = [None; SITUATIONS.len()];
    for instance in project.instances_in(script) {
        let Some(lookup) = project.lookup(instance) else {
            continue;
        };
        let span = project.declaration(instance).name;
        if last_tactic.replace(lookup.tactic) != Some(lookup.tactic) {
            let instances = count(members(project, lookup.tactic).count(), "instance");
            lenses.push(Lens {
                span,
                title: format!("{}: {instances}", project.title(lookup.tactic)),
                places: Box::new(move || members(project, lookup.tactic).collect()),
            });
        }
        let others = *totals[lookup.row]
            .get_or_insert_with(|| same_situation(project, lookup).count().saturating_sub(1));
        if others > 0 {
            let places = move || {
                same_situation(project, lookup)
                    .filter(|other| project.lookup(other) != Some(lookup))
                    .take(PLACES_PER_LENS)
                    .map(|other| project.name(other))
                    .collect()
            };
            lenses.push(Lens {
                span,
                title: format!("this situation in {}", count(others, "other tactic")),
                places: Box::new(places),
            });
        }
    }
    lenses
}

fn constant_lenses(project: &Project, script: usize) -> Vec<Lens<'_>> {
    let declared = project
        .symbols
        .constants()
        .into_iter()
        .filter(|id| id.script == script);
    let mut uses: BTreeMap<_, _> = declared.map(|id| (id, (0, Vec::new()))).collect();
    let scripts = if uses.is_empty() {
        &[]
    } else {
        &project.symbols.scripts[1..]
    };
    for other in scripts {
        for name in other.nodes().filter_map(|node| other.name(node)) {
            if let Some((total, places)) = project
                .symbols
                .look_up(name.ident)
                .and_then(|id| uses.get_mut(&id))
            {
                *total += 1;
                if places.len() < PLACES_PER_LENS {
                    places.push(other.file.place(other.name_span(name.node)));
                }
            }
        }
    }
    let used = uses.into_iter().filter(|(_, (total, _))| *total > 0);
    used.map(|(id, (total, places))| Lens {
        span: project.symbols.declared_name(id).span,
        title: count(total, "use"),
        places: Box::new(move || places.clone()),
    })
    .collect()
}

/// A wildcard leads to its first match.
pub fn links(project: &Project, file: &Source) -> Vec<Link> {
    let entries = project
        .list(&file.key)
        .into_iter()
        .flat_map(|list| &list.entries);
    entries
        .filter_map(|entry| {
            Some(Link {
                span: entry.span,
                target: entry.matches.first()?.clone(),
            })
        })
        .collect()
}
