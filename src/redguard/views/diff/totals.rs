//! How an attack's totals change, and which of its steps causes that. They have their keys of `show`.

use crate::balance::Shift;
use crate::redguard::Attack;
use crate::redguard::schema::*;

const HIT_MIN_RANGE: Key = "hit_min_range";
const HIT_MAX_RANGE: Key = "hit_max_range";

pub fn changed(number: i32, attacks: &[Attack; 2]) -> impl Iterator<Item = Shift> + use<> {
    let total = |key, of: fn(&Attack) -> i32| {
        Shift::new(Table::Attack.id(number), key, attacks.each_ref().map(of))
    };
    let all = [
        total(DAMAGE, |it| it.damage),
        total(HIT_MIN_RANGE, |it| it.reach().0),
        total(HIT_MAX_RANGE, |it| it.reach().1),
        total(MIN_RANGE, |it| it.min_range),
        total(MAX_RANGE, |it| it.max_range),
    ];
    all.into_iter().filter(Shift::is_change)
}

/// Those that follow from one changed key of one step. Both versions of the combo have the same steps.
pub fn changed_by(
    step: SectionId,
    key: Key,
    combo: i32,
    attacks @ [old, new]: &[Attack; 2],
) -> impl Iterator<Item = Shift> {
    let has = move |value: i32| {
        let mut moves = old.moves.iter().chain(&new.moves);
        moves.any(|it| it.id() == step && it.number(key) == value)
    };
    changed(combo, attacks).filter(move |total| match (key, &*total.field) {
        (DAMAGE, DAMAGE) => true,
        (MIN_RANGE, HIT_MIN_RANGE) | (MAX_RANGE, HIT_MAX_RANGE) => new.lead().id() == step,
        // The range that loads follows the step that is, or was, the outermost.
        (MIN_RANGE, MIN_RANGE) => has(old.min_range.min(new.min_range)),
        (MAX_RANGE, MAX_RANGE) => has(old.max_range.max(new.max_range)),
        _ => false,
    })
}

/// The range that loads only sets an enemy's distances, which have their own lines.
pub fn is_felt(total: &Shift) -> bool {
    ![MIN_RANGE, MAX_RANGE].contains(&&*total.field)
}
