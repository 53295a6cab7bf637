//! The headings that changes stand under.

use std::cmp::Ordering;

pub const NPC_GROUP: &str = "NPCs";

/// Those of release notes. The ones for items and spells serve the text too.
pub const COMPILING: &str = "Compiling";
pub const HARDER: &str = "Harder";
pub const EASIER: &str = "Easier";
pub const WEAPONS: &str = "Weapons";
pub const ARMOUR: &str = "Armour";
pub const JEWELLERY: &str = "Rings, amulets and belts";
pub const SPELLS: &str = "Spells";
pub const OTHER_ITEMS: &str = "Other items";
pub const NEW: &str = "New";
pub const NEVER_PLACED: &str = "Summoned and other NPCs that are never placed";
pub const OTHER: &str = "Other changes";
pub const UNNOTICED: &str = "Changes that players won't notice";

#[rustfmt::skip]
const ORDER: [&str; 12] = [
    COMPILING, HARDER, EASIER, WEAPONS, ARMOUR, JEWELLERY, SPELLS, OTHER_ITEMS, NEW, NEVER_PLACED, OTHER, UNNOTICED,
];

pub fn rank(heading: &str) -> usize {
    ORDER.iter().take_while(|&&other| other != heading).count()
}

/// The way that all parts of a change go which go any way.
pub fn overall(trends: impl IntoIterator<Item = Ordering>) -> Ordering {
    let trends: Vec<_> = trends.into_iter().collect();
    let has = |trend| trends.contains(&trend);
    has(Ordering::Greater).cmp(&has(Ordering::Less))
}

/// `trends` say for each part of a change whether it makes a fight harder, which is `Greater`.
pub fn verdict(trends: impl IntoIterator<Item = Ordering>) -> &'static str {
    match overall(trends) {
        Ordering::Greater => HARDER,
        Ordering::Less => EASIER,
        Ordering::Equal => OTHER,
    }
}
