//! Animation groups and their names.

use std::ops::RangeInclusive;

pub const GROUPS: RangeInclusive<i32> = 0..=177;
pub const MOVE_BASE: i32 = 97;
pub const TAUNT_BASE: i32 = 152;

/// From group [`MOVE_BASE`] on, without the prefix `anim_`.
#[rustfmt::skip]
const NAMES: [&str; 72] = [
    "fight_turn_right", "defend_low", "defend_right", "defend_left", "defend_high",
    "attack_1", "attack_2", "attack_3", "attack_thrust", "attack_lunge",
    "attack_1_end", "attack_2_end", "fight_disarm", "attack_low", "fight_jump_start",
    "fight_jump", "fight_fall", "fight_land", "fight_fall_attack", "fight_land_attack",
    "fight_hurt_1", "fight_hurt_2", "fight_hurt_front", "fight_hurt_back", "death_fight_stab",
    "death_fight_hard", "death_fight_stab_end", "death_fight_hard_end", "death_fight_front", "death_fight_back",
    "death_fight_front_end", "death_fight_back_end", "sheath_sword", "fight_land_right", "fight_land_left",
    "explore_hurt_1", "explore_hurt_2", "death_explore", "flask_panic", "draw_flask",
    "sheath_flask", "catch_spell", "charge_flask", "shoot_flask", "swim_idle",
    "swim_forward", "swim_backward", "pickup", "pull_lever_down", "pull_lever_up",
    "turn_lever_left", "turn_lever_right", "light_torch", "unlight_torch", "light_with_torch",
    "still", "talk1", "talk2", "talk3", "misc5",
    "misc6", "misc7", "misc8", "misc9", "misc10",
    "misc11", "misc12", "misc13", "misc14", "misc15",
    "misc16", "misc17",
];

/// The groups below [`MOVE_BASE`] whose names are known.
const LOW_NAMES: [(i32, &str); 2] = [(54, "attack_jump_up"), (55, "attack_jump_forward")];

/// The values that the comment at the top of the original file names differently.
const ORIGINAL_COMMENT_NAMES: [(i32, &str); 7] = [
    (13, "fight_low"),
    (22, "death_fight_stab"),
    (23, "death_fight_hard"),
    (24, "sheath_sword"),
    (25, "explore_hurt_1"),
    (26, "explore_hurt_2"),
    (27, "death_explore"),
];

/// The group that `value` plays. For a taunt, 0 plays none.
pub fn group(base: i32, value: i32) -> Option<i32> {
    (base != TAUNT_BASE || value != 0).then(|| value.wrapping_add(base))
}

/// Each group with a name, the fighting ones first.
pub fn named_groups() -> impl Iterator<Item = (i32, &'static str)> {
    (MOVE_BASE..).zip(NAMES).chain(LOW_NAMES)
}

pub fn name(group: i32) -> Option<String> {
    named_groups()
        .find(|&(other, _)| other == group)
        .map(|(_, name)| format!("anim_{name}"))
}

/// What a player would call a move that plays this group.
pub fn move_name(group: i32) -> Option<&'static str> {
    let (_, name) = named_groups().find(|&(other, _)| other == group)?;
    match name {
        "attack_thrust" => Some("thrust"),
        "attack_lunge" => Some("lunge"),
        "attack_low" => Some("low attack"),
        "fight_disarm" => Some("disarming blow"),
        "attack_jump_up" | "attack_jump_forward" => Some("jump attack"),
        _ => None,
    }
}

/// "anim_attack_1", or "group 170" for one without a name.
pub fn name_or_number(group: i32) -> String {
    name(group).unwrap_or_else(|| format!("group {group}"))
}

pub fn original_comment_name(group: i32) -> Option<String> {
    ORIGINAL_COMMENT_NAMES
        .iter()
        .find(|(value, _)| value + MOVE_BASE == group)
        .map(|(_, name)| format!("anim_{name}"))
}
