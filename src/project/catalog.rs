//! Every rule of every game.

use crate::ide::Rule;

/// By the heading under which they are listed.
pub static RULE_GROUPS: [(&str, &[&Rule]); 3] = [
    ("COMBAT.INI", &crate::redguard::rules::RULES),
    ("Fight AI", &crate::gothic::rules::RULES),
    ("Any file", &crate::ide::rules::RULES),
];

pub fn rules() -> impl Iterator<Item = &'static Rule> + Clone {
    RULE_GROUPS
        .iter()
        .flat_map(|(_, rules)| rules.iter().copied())
}
