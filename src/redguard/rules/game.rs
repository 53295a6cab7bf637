//! COMBAT.INI against the rest of the game folder.

use std::collections::BTreeMap;

use super::{ACTOR_LACKS_ANIMATION, ACTOR_MOVE_UNLOADED, UNKNOWN_LABEL, UNKNOWN_SOUND, scan};
use crate::ide::rules::UNREADABLE_FILE;
use crate::ide::words::{quote, short_list};
use crate::ide::{Findings, Fix, Safety, Severity};
use crate::redguard::game::{Placed, actor_label};
use crate::redguard::schema::*;
use crate::redguard::syntax::{Form, Section};
use crate::redguard::{Combat, Standing};
use crate::text::Span;

pub fn check_files(combat: &Combat, findings: &mut Findings) {
    for (path, damage) in &combat.game.damaged {
        let message = format!(
            "{} can't be read: {}. The checks that need it are off; all others go on.",
            path.display(),
            damage.0
        );
        findings.add(
            UNREADABLE_FILE
                .at(combat.place(Span::at(0)), message)
                .severity(Severity::Warning),
        );
    }
}

pub fn check_names(combat: &Combat, section: &Section, findings: &mut Findings) {
    if combat.game.lines.is_some()
        && let Some(entry) = section.filled(LABEL)
        && let label = combat.text(entry.value)
        && label.chars().count() == LABEL_LENGTH
        && combat.subtitle(label).is_none()
    {
        let message = format!(
            "ENGLISH.RTX has no line {}, so there is nothing to play. Pick a label that it has, or add the line in the mod's RTX Changes.txt.",
            quote(label)
        );
        findings.add(UNKNOWN_LABEL.at(combat.place(entry.value), message));
    }
    let Some(sounds) = combat.game.sound_count else {
        return;
    };
    for entry in section
        .fields
        .iter()
        .filter(|entry| entry.form == Form::Number)
    {
        if entry
            .field
            .is_some_and(|field| field.value == ValueKind::Sound)
            && !(0..i64::from(sounds)).contains(&entry.number.into())
        {
            let message = format!(
                "MAIN.SFX has no sound {}: it holds {sounds}, counted from 0. Pick one of those.",
                entry.number
            );
            findings.add(UNKNOWN_SOUND.at(combat.place(entry.value), message));
        }
    }
}

type Users<'a> = BTreeMap<SectionId, Vec<Placed<'a>>>;

fn add<'a>(users: &mut Users<'a>, id: SectionId, placed: Placed<'a>) {
    let actors = users.entry(id).or_default();
    if actors
        .last()
        .is_none_or(|last| !std::ptr::eq(last.0, placed.0))
    {
        actors.push(placed);
    }
}

pub fn check_actors(combat: &Combat, findings: &mut Findings) {
    let (mut unloaded, mut played) = (Users::new(), Users::new());
    for placed in fighters(combat) {
        for (_, id) in placed.0.slots() {
            match combat
                .section(id)
                .filter(|section| combat.standing(section) == Standing::Loads)
            {
                None => add(&mut unloaded, id, placed),
                Some(combo) if combo.is_combo() => combo
                    .steps()
                    .for_each(|step| add(&mut played, Table::Attack.id(step), placed)),
                Some(_) => add(&mut played, id, placed),
            }
        }
    }
    for (id, actors) in unloaded {
        report_unloaded(combat, id, &actors, findings);
    }
    for (id, actors) in played {
        if let Some(section) = combat.section(id) {
            check_animation(combat, section, &actors, findings);
        }
    }
    check_taunt_lists(combat, findings);
}

/// The slots of an actor that never fights probably don't count.
fn fighters(combat: &Combat) -> impl Iterator<Item = Placed<'_>> {
    combat.game.actors.iter().filter(|(actor, _)| actor.fights)
}

fn check_taunt_lists(combat: &Combat, findings: &mut Findings) {
    let Some(limit) = combat
        .section(SectionId::Misc)
        .and_then(|misc| misc.valid(MAX_TAUNTS))
    else {
        return;
    };
    let reaches_past =
        |(actor, _): &Placed| !actor.taunts().is_empty() && *actor.taunts().end() >= limit.number;
    let actors: Vec<_> = fighters(combat).filter(reaches_past).collect();
    let Some(last) = actors.iter().map(|(actor, _)| *actor.taunts().end()).max() else {
        return;
    };
    let needed = combat.after_last(Table::Taunt).max(last + 1);
    let message = format!(
        "The taunts of {} run up to {}, but only numbers below `{MAX_TAUNTS}`, {}, load. Raise that to {needed}.",
        short_list(actors.into_iter().map(actor_label)),
        Table::Taunt.id(last),
        limit.number
    );
    let edit = combat.place(limit.value).replace(needed.to_string());
    let fix = Fix::new(
        Safety::Unsafe,
        format!("Raise `{MAX_TAUNTS}` to {needed}"),
        [edit],
    );
    findings.add(
        ACTOR_MOVE_UNLOADED
            .at(combat.place(limit.value), message)
            .fix(fix),
    );
}

fn report_unloaded(combat: &Combat, id: SectionId, actors: &[Placed], findings: &mut Findings) {
    let SectionId::Numbered(table, _) = id else {
        return;
    };
    let last = || {
        combat
            .in_file_order(table)
            .max_by_key(|&(number, _)| number)
            .map(|(_, section)| section)
    };
    let span = combat
        .section(id)
        .or_else(last)
        .map_or(Span::at(0), |section| section.header.span);
    let cutoff = combat.section(id).and(combat.cutoff(table));
    let (state, advice) = match cutoff {
        Some(cutoff) => (
            format!("never loads: {}", cutoff.reason),
            cutoff.advice.clone(),
        ),
        None => {
            let advice = combat.holder(id).map_or("Add it.", |holder| &holder.advice);
            ("this file lacks".into(), advice.into())
        }
    };
    let actors = short_list(actors.iter().copied().map(actor_label));
    let mut finding = ACTOR_MOVE_UNLOADED.at(
        combat.place(span),
        format!("A slot of {actors} names {id}, which {state}. {advice}"),
    );
    if let Some(cutoff) = cutoff.filter(|cutoff| cutoff.header != span) {
        finding = finding.because(combat.place(cutoff.header), scan::ENDS_HERE);
    }
    findings.add(finding.fix(scan::add_missing(combat, id)));
}

fn check_animation(combat: &Combat, section: &Section, actors: &[Placed], findings: &mut Findings) {
    let Some(animation) = section.valid(ANIMATION) else {
        return;
    };
    let Some(group) = section
        .animation_group()
        .filter(|group| animations::GROUPS.contains(group))
    else {
        return;
    };
    let names = |is_affected: &dyn Fn(Option<u16>) -> bool| {
        let affected = actors.iter().filter(|(actor, _)| {
            actor
                .animations
                .as_ref()
                .is_some_and(|groups| is_affected(groups.get(&group).copied()))
        });
        Some(short_list(affected.copied().map(actor_label))).filter(|names| !names.is_empty())
    };
    if let Some(names) = names(&|commands| commands.is_none()) {
        let name = animations::name(group)
            .map(|name| format!(", {name}"))
            .unwrap_or_default();
        let message = format!(
            "There is no group {group}{name}, among the animations of {names}. Pick one that is there."
        );
        findings.add(ACTOR_LACKS_ANIMATION.at(combat.place(animation.value), message));
    }
    if section.table() == Some(Table::Attack)
        && let Some(start) = section.valid(HIT_START)
        && let Some(names) =
            names(&|commands| commands.is_some_and(|commands| start.number >= commands.into()))
    {
        let name = animations::name_or_number(group);
        let message = format!(
            "For {names}, {name} ends before frame {}, so the move never hits. Start sooner.",
            start.number
        );
        let finding = ACTOR_LACKS_ANIMATION.at(combat.place(start.value), message);
        findings.add(finding.because(combat.place(animation.span()), "the animation"));
    }
}
