//! What changes the damage in every fight: the engine's constants, how spells hit, and a mod's own damage code.

use std::collections::BTreeMap;

use super::causes::Keys;
use super::headings::OTHER;
use super::versions::{Found, NEW_SIDE, OLD, Paired, Versions};
use crate::balance::{Change, ChangeKind, Shift};
use crate::daedalus::{DeclarationKind, Id, Program, key_of};
use crate::gothic::npcs::{COLLISION, OwnDamageCode};
use crate::ide::words::short_list;

const GROUP: &str = "Damage";

pub fn compare(versions: &Versions, found: &mut Found) {
    let [old, new] = versions.fights.map(|fights| fights.formulas.constants());
    for ((name, before), (new_name, after)) in old.into_iter().zip(new) {
        if let (Ok(before), Ok(after)) = (before, after)
            && name == new_name
            && before != after
        {
            let shift = Shift::new(name, "value", [before, after]);
            let text = format!("{name} {shift}, which changes the damage in every fight");
            let change = Change::of_values(GROUP.into(), text.clone(), vec![shift]);
            found.changes.push(change.noted(OTHER, text));
            found.name(name);
        }
    }
    let mut by_name = BTreeMap::<_, [Option<&OwnDamageCode>; 2]>::new();
    for (side, fights) in versions.fights.into_iter().enumerate() {
        for code in fights.own_damage_code() {
            by_name.entry(key_of(&code.name)).or_default()[side] = Some(code);
        }
    }
    for codes in by_name.into_values() {
        compare_own_code(versions, codes, found);
    }
    compare_collisions(versions, found);
}

/// The declarations that differ, of all that a function of each side uses.
fn changed_in(versions: &Versions, functions: [Option<Id>; 2]) -> Keys {
    let mut changed = Keys::new();
    for (side, function) in functions.into_iter().enumerate() {
        let is_code = |kind| matches!(kind, DeclarationKind::Function | DeclarationKind::Constant);
        let used = versions
            .content(side)
            .with_all_used(Vec::from_iter(function), is_code);
        let keys = used.into_iter().map(|id| versions.key(side, id));
        changed.extend(keys.filter(|key| versions.declarations.has(key)).cloned());
    }
    changed
}

/// What the opponent's spells do to each NPC.
fn compare_collisions(versions: &Versions, found: &mut Found) {
    let functions = [OLD, NEW_SIDE].map(|side| versions.content(side).find(COLLISION));
    let is_comparable = |side: usize| functions[side].is_some() || !versions.lacks_scripts[side];
    let changed = changed_in(versions, functions);
    if changed.is_empty() || !is_comparable(OLD) || !is_comparable(NEW_SIDE) {
        return;
    }
    let spells = [OLD, NEW_SIDE].map(|side| versions.content(side).spells());
    let mut victims = BTreeMap::<_, Vec<_>>::new();
    for spell in Paired::new(spells, |it| &it.name).both {
        for npc in versions
            .npcs
            .both
            .iter()
            .filter(|_| !spell[NEW_SIDE].is_harmless())
        {
            let caster = versions.opponents.as_ref().unwrap_or(npc);
            let share =
                |side: usize| versions.fights[side].share(&caster[side], &spell[side], &npc[side]);
            if let (Some(old), Some(new)) = (share(OLD), share(NEW_SIDE))
                && old != new
            {
                let key = (spell[NEW_SIDE].name.text().to_owned(), old, new);
                victims
                    .entry(key)
                    .or_default()
                    .push(npc[NEW_SIDE].name.text());
            }
        }
    }
    for ((spell, old, new), victims) in &victims {
        let (old, new, whom) = (old.word(), new.word(), short_list(victims.iter().copied()));
        let text = format!("{spell} does {old} → {new} damage to {whom}");
        let subjects = std::iter::once(&**spell)
            .chain(victims.iter().copied())
            .map(String::from);
        let change = Change::new(
            GROUP.into(),
            ChangeKind::Changed,
            subjects.collect(),
            text.clone(),
        );
        found.changes.push(change.noted(OTHER, text));
    }
    let own = key_of(COLLISION);
    if !victims.is_empty() {
        found.named.extend(changed);
    } else if changed.contains(&own) {
        let text = format!("{COLLISION} has changed. That may change how spells hit");
        let change = Change::new(
            GROUP.into(),
            ChangeKind::Changed,
            vec![COLLISION.into()],
            text,
        );
        found
            .changes
            .push(change.noted(OTHER, "Spells hit in another way"));
        found.named.insert(own);
    }
}

fn compare_own_code(versions: &Versions, codes: [Option<&OwnDamageCode>; 2], found: &mut Found) {
    let changed = changed_in(versions, codes.map(|code| code?.function));
    let names = changed
        .iter()
        .map(|key| versions.declarations.spelling(key));
    let (code, kind, what) = match codes {
        [None, Some(code)] if !versions.lacks_scripts[OLD] => (
            code,
            ChangeKind::Added,
            "is new, and takes over from the original formula".into(),
        ),
        [Some(code), None] if !versions.lacks_scripts[NEW_SIDE] => {
            (code, ChangeKind::Removed, "no longer runs".into())
        }
        [Some(_), Some(code)] if !changed.is_empty() => (
            code,
            ChangeKind::Changed,
            format!("has changed, in {}", short_list(names.clone())),
        ),
        _ => return,
    };
    let text = format!(
        "The mod's own damage code {} {what}. That may change the damage in every fight",
        code.name
    );
    let others = names.filter(|name| key_of(name) != key_of(&code.name));
    let subjects = std::iter::once(&*code.name).chain(others).map(String::from);
    let change = Change::new(GROUP.into(), kind, subjects.collect(), text);
    let note = "Damage is worked out in another way";
    found.changes.push(change.noted(OTHER, note));
    found.named.extend(changed);
}
