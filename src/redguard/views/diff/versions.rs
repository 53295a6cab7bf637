//! One thing in the old file and in the new one.

use crate::redguard::features::describe;
use crate::redguard::schema::*;
use crate::redguard::{Attack, Combat};

/// The old file and the new one.
pub type Versions<'a> = [&'a Combat; 2];

/// The version whose maps give the actors of both: the new one, unless only the old one has any.
pub fn cast<'a>([old, new]: Versions<'a>) -> &'a Combat {
    if old.game.has_maps && !new.game.has_maps {
        old
    } else {
        new
    }
}

/// Both versions of an attack, if both load.
pub fn attacks(both: Versions<'_>, number: i32) -> Option<[Attack<'_>; 2]> {
    let id = Table::Attack.id(number);
    if !both.iter().all(|combat| combat.loads(id)) {
        return None;
    }
    let [old, new] = both.map(|combat| Some(combat.attack(number, combat.section(id)?)));
    Some([old?, new?])
}

pub fn in_words(combat: &Combat, id: SectionId, field: &Field) -> String {
    let number = combat.number(id, field.key);
    match field.value {
        ValueKind::Label => describe::spoken(combat, combat.label_of(id)),
        ValueKind::Choice(choices) => {
            choice_of(choices, number).map_or(number.to_string(), |known| known.name.into())
        }
        ValueKind::Animation(base) => {
            animations::group(base, number).map_or("none".into(), animations::name_or_number)
        }
        _ => number.to_string(),
    }
}
