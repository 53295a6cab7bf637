//! The keys of each kind of section. A new field is one row here.

use super::animations::{MOVE_BASE, TAUNT_BASE};
use super::choices::{ATTACK_TYPES, Choice, DEFENCE_SLOTS, ELEVATIONS, TAUNT_TYPES};

/// A key's name, in lower case.
pub type Key = &'static str;

pub const TYPE: Key = "type";
pub const ANIMATION: Key = "animation";
pub const MIN_RANGE: Key = "min_range";
pub const MAX_RANGE: Key = "max_range";
pub const HIT_START: Key = "first_collide_frame";
pub const HIT_DURATION: Key = "collide_duration";
pub const BLOCK_START: Key = "first_defend_frame";
pub const BLOCK_DURATION: Key = "defend_duration";
pub const ARC: Key = "arc";
pub const ARC_CENTER: Key = "arc_center";
pub const ELEVATION: Key = "elevation";
pub const DAMAGE: Key = "damage";
pub const DEFENCE_SLOT: Key = "defense";
pub const SPHERE_SIZE: Key = "col_sphere_size";
pub const STEP_COUNT: Key = "num_attacks";
pub const STEPS: [Key; 3] = ["attack00", "attack01", "attack02"];
pub const LABEL: Key = "rtx_label";
pub const PLAYER_CAN_DIE: Key = "player_can_die";
pub const BLOCK_INTERVAL: Key = "cyrus_defend_interval";
pub const COMBAT_THRESHOLD: Key = "in_combat_threshold";
pub const MAX_TAUNTS: Key = "max_taunts";

#[derive(Debug, PartialEq)]
pub struct Field {
    pub key: Key,
    pub need: Need,
    pub value: ValueKind,
    /// What the original game has in `[misc]`; elsewhere a harmless value for a new section.
    pub usual: &'static str,
    pub about: &'static str,
}

/// How much it matters when a field is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    Optional,
    Expected,
    Required,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ValueKind {
    Plain,
    Choice(&'static [Choice]),
    /// With what the engine adds to get the group.
    Animation(i32),
    Range,
    Angle,
    Ticks,
    Switch,
    Sound,
    StepCount,
    Step,
    Label,
}

impl Need {
    pub fn name(self) -> &'static str {
        match self {
            Self::Optional => "optional",
            Self::Expected => "expected",
            Self::Required => "required",
        }
    }
}

impl Field {
    /// Whether an attack reads this only as a combo.
    pub fn is_for_combos(&self) -> bool {
        matches!(self.value, StepCount | Step)
    }

    /// Whether a new section gets it. Without a block window, nothing could block a new move.
    pub fn is_in_new_sections(&self) -> bool {
        self.need > Optional || [BLOCK_START, BLOCK_DURATION].contains(&self.key)
    }

    /// Whether an attack that is or isn't a combo reads this.
    pub fn fits(&self, is_combo: bool) -> bool {
        self.key == TYPE || self.is_for_combos() == is_combo
    }
}

const fn field(
    key: Key,
    need: Need,
    value: ValueKind,
    usual: &'static str,
    about: &'static str,
) -> Field {
    Field {
        key,
        need,
        value,
        usual,
        about,
    }
}

use Need::{Expected, Optional, Required};
use ValueKind::{Angle, Animation, Label, Plain, Range, Sound, Step, StepCount, Switch, Ticks};

#[rustfmt::skip]
pub const ATTACK_FIELDS: &[Field] = &[
    field(TYPE, Required, ValueKind::Choice(ATTACK_TYPES), "0", "The kind of attack. Type 2 makes it a combo."),
    field(ANIMATION, Required, Animation(MOVE_BASE), "5", "The animation to play. The engine adds 97 to get its group."),
    field(MIN_RANGE, Required, Range, "0", "The target must be farther away than this. In a combo, only the first step's counts."),
    field(MAX_RANGE, Required, Range, "35000", "The target must be nearer than this. In a combo, only the first step's counts."),
    field(HIT_START, Required, Plain, "2", "The first frame that can hit. Frames count the animation's commands from 0."),
    field(HIT_DURATION, Required, Plain, "2", "For how many frames the move can hit. With 0 it never does."),
    field(ARC, Required, Angle, "256", "Half the width of the swing. A hit needs the target less than arc + arc_center off the facing."),
    field(ARC_CENTER, Optional, Angle, "0", "Added to arc in the test for a hit. It may be negative."),
    field(DAMAGE, Required, Plain, "0", "Hit points taken, before strength and armour. 0 is fine."),
    field("force", Expected, Plain, "0", "Described as knockback, though no known engine rule reads it."),
    field(DEFENCE_SLOT, Expected, ValueKind::Choice(DEFENCE_SLOTS), "1", "The defence slot that blocks this move."),
    field(BLOCK_START, Optional, Plain, "0", "The first frame in which the move can be blocked."),
    field(BLOCK_DURATION, Optional, Plain, "4", "For how many frames the move can be blocked. With 0 or less, nothing blocks it."),
    field(ELEVATION, Optional, ValueKind::Choice(ELEVATIONS), "0", "The height at which the move hits, seen from the attacker. In a combo, only the first step's counts."),
    field("col_vertex", Optional, Plain, "0", "The vertex of the model that carries the hit sphere."),
    field(SPHERE_SIZE, Optional, Plain, "0", "Unless 0, a sphere of this size decides hits, in place of range, arc and elevation."),
    field(STEP_COUNT, Required, StepCount, "2", "How many steps the combo plays: 1 to 3."),
    field(STEPS[0], Required, Step, "0", "The number of the attack that the combo plays first."),
    field(STEPS[1], Required, Step, "0", "The number of the attack that the combo plays second."),
    field(STEPS[2], Required, Step, "0", "The number of the attack that the combo plays third."),
];

#[rustfmt::skip]
pub const DEFENCE_FIELDS: &[Field] = &[
    field(ANIMATION, Required, Animation(MOVE_BASE), "1", "The animation to play. The engine adds 97 to get its group."),
    field(MIN_RANGE, Required, Range, "0", "The near end of the defence's range. No known engine rule reads it."),
    field(MAX_RANGE, Required, Range, "35000", "The far end of the defence's range. With 0, this defence and all later ones don't load."),
    field(HIT_START, Required, Plain, "0", "The first frame of the defence's window, which decides when an NPC starts to block."),
    field(HIT_DURATION, Required, Plain, "4", "For how many frames the defence's window lasts."),
    field(ARC, Optional, Angle, "256", "Half the width of the defence's arc. No known engine rule reads it."),
];

#[rustfmt::skip]
pub const TAUNT_FIELDS: &[Field] = &[
    field(TYPE, Required, ValueKind::Choice(TAUNT_TYPES), "0", "When the line is said."),
    field(LABEL, Required, Label, "", "The line's four-character label in ENGLISH.RTX."),
    field(ANIMATION, Optional, Animation(TAUNT_BASE), "0", "An animation to go with the line. The engine adds 152 to get its group; 0 plays none."),
];

#[rustfmt::skip]
pub const MISC_FIELDS: &[Field] = &[
    field("sword_clank_1", Expected, Sound, "57", "A sound for a block, and for a blow on scenery, counted from 0 in MAIN.SFX."),
    field("sword_clank_2", Expected, Sound, "58", "The other sound for a block, counted from 0 in MAIN.SFX."),
    field("non_engaged_dist", Expected, Plain, "100", "The distance for the non-engaged state. No known engine rule reads it."),
    field("in_face_dist", Expected, Plain, "100", "The distance for the in-face state. No known engine rule reads it."),
    field("non_engaged_spacing", Expected, Angle, "500", "The angle that attackers keep between them around one target."),
    field(COMBAT_THRESHOLD, Expected, Plain, "200", "Scripts see an actor as fighting within this many map units, but never past 256."),
    field(PLAYER_CAN_DIE, Expected, Switch, "1", "Probably whether the player can die."),
    field(BLOCK_INTERVAL, Expected, Ticks, "2", "Ticks that must pass between two of the player's blocks."),
    field("node_timer", Expected, Ticks, "120", "Ticks out of sight before an enemy pursues by route."),
    field(MAX_TAUNTS, Required, Plain, "600", "The size of the taunt table. Only taunts with a lower number load."),
];
