//! What changes the damage in every fight: the engine's constants, and a mod's own damage code.

use std::collections::BTreeMap;

use super::causes::Keys;
use super::headings::OTHER;
use super::versions::{Found, NEW_SIDE, OLD, Versions};
use crate::balance::{Change, ChangeKind, Shift};
use crate::daedalus::{DeclarationKind, Program, key_of};
use crate::gothic::npcs::OwnDamageCode;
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
}

fn compare_own_code(versions: &Versions, codes: [Option<&OwnDamageCode>; 2], found: &mut Found) {
    let mut changed = Keys::new();
    for (side, code) in codes.into_iter().enumerate() {
        let is_code = |kind| matches!(kind, DeclarationKind::Function | DeclarationKind::Constant);
        let functions = Vec::from_iter(code.and_then(|code| code.function));
        let used = versions.content(side).with_all_used(functions, is_code);
        let keys = used.into_iter().map(|id| versions.key(side, id));
        changed.extend(keys.filter(|key| versions.declarations.has(key)).cloned());
    }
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
