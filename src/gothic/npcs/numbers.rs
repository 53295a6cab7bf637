//! What holds for all NPCs of a project: its constants, and each guild's ranges.

use std::sync::Arc;

use super::Machine;
use crate::daedalus::Program;
use crate::gothic::content::Content;

pub const CRITICAL_MULTIPLIER_NAME: &str = "DAM_CRITICAL_MULTIPLIER";
pub const MINIMAL_DAMAGE_NAME: &str = "NPC_MINIMAL_DAMAGE";
pub const MINIMAL_PERCENT_NAME: &str = "NPC_MINIMAL_PERCENT";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DamageKind {
    Blunt,
    Edge,
    Point,
    Fire,
    Fly,
    Magic,
}

impl DamageKind {
    /// In this order in every list of protection or damage.
    pub const ALL: [Self; 6] = [
        Self::Blunt,
        Self::Edge,
        Self::Point,
        Self::Fire,
        Self::Fly,
        Self::Magic,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Blunt => "blunt",
            Self::Edge => "edge",
            Self::Point => "point",
            Self::Fire => "fire",
            Self::Fly => "fly",
            Self::Magic => "magic",
        }
    }
}

/// One value for each of [`DamageKind::ALL`].
pub type ByKind = [Option<i32>; DamageKind::ALL.len()];

pub struct Numbers {
    /// Indices into `attribute`.
    pub(super) hitpoints: Option<i32>,
    pub(super) starting_hitpoints: Option<i32>,
    pub(super) strength: Option<i32>,
    /// Indices into `protection` and `damage`. The second are also the bits of `damagetype`.
    pub(super) protection: ByKind,
    pub(super) damage: ByKind,
    pub(super) immortal_flag: Option<i32>,
    pub(super) one_handed_talent: Option<i32>,
    pub(super) two_handed_talent: Option<i32>,
    pub(super) melee_category: Option<i32>,
    pub(super) two_handed_flags: Option<i32>,
    human_guild: Option<i32>,
    /// Monsters' guilds lie between these two.
    last_human_guild: Option<i32>,
    first_orc_guild: Option<i32>,
    pub(super) critical_multiplier: Option<i32>,
    pub(super) minimal_damage: Option<i32>,
    pub(super) minimal_percent: Option<i32>,
}

impl Numbers {
    pub(super) fn of(content: &Content) -> Arc<Self> {
        content.derive(Self::read)
    }

    fn read(content: &Content) -> Self {
        let mut machine = Machine::new(content);
        let mut by_kind = |prefix| {
            DamageKind::ALL
                .map(|kind| machine.constant(&format!("{prefix}{}", kind.name().to_uppercase())))
        };
        let (protection, damage) = (by_kind("PROT_"), by_kind("DAM_INDEX_"));
        let two_handed = machine
            .constant("ITEM_2HD_SWD")
            .zip(machine.constant("ITEM_2HD_AXE"));
        Self {
            hitpoints: machine.constant("ATR_HITPOINTS_MAX"),
            starting_hitpoints: machine.constant("ATR_HITPOINTS"),
            strength: machine.constant("ATR_STRENGTH"),
            protection,
            damage,
            immortal_flag: machine.constant("NPC_FLAG_IMMORTAL"),
            one_handed_talent: machine.constant("NPC_TALENT_1H"),
            two_handed_talent: machine.constant("NPC_TALENT_2H"),
            melee_category: machine.constant("ITEM_KAT_NF"),
            two_handed_flags: two_handed.map(|(sword, axe)| sword | axe),
            human_guild: machine.constant("GIL_HUMAN"),
            last_human_guild: machine.constant("GIL_SEPERATOR_HUM"),
            first_orc_guild: machine.constant("GIL_SEPERATOR_ORC"),
            critical_multiplier: machine.constant(CRITICAL_MULTIPLIER_NAME),
            minimal_damage: machine.constant(MINIMAL_DAMAGE_NAME),
            minimal_percent: machine.constant(MINIMAL_PERCENT_NAME),
        }
    }

    /// Neither a human nor an orc.
    pub(super) fn is_monster(&self, guild: i32) -> Option<bool> {
        Some(guild > self.last_human_guild? && guild < self.first_orc_guild?)
    }

    /// Its row in `Gil_Values`, which all humans share.
    fn row(&self, guild: i32) -> Option<usize> {
        let row = if guild <= self.last_human_guild? {
            self.human_guild?
        } else {
            guild
        };
        usize::try_from(row).ok()
    }
}

/// The arrays of `Gil_Values`, in centimetres. They are empty if the project has none.
#[derive(Default)]
pub struct GuildRanges {
    base: Vec<Option<i32>>,
    fist: Vec<Option<i32>>,
    /// Only Gothic 2 has it.
    walking: Vec<Option<i32>>,
}

impl GuildRanges {
    pub(super) fn of(content: &Content) -> Arc<Self> {
        content.derive(Self::read)
    }

    fn read(content: &Content) -> Self {
        let Some(id) = content.find("GIL_VALUES") else {
            return Self::default();
        };
        let object = Machine::new(content).run(id, "C_GILVALUES");
        let array = |key| {
            object
                .field(key)
                .iter()
                .map(|value| value.integer())
                .collect()
        };
        Self {
            base: array("FIGHT_RANGE_BASE"),
            fist: array("FIGHT_RANGE_FIST"),
            walking: array("FIGHT_RANGE_G"),
        }
    }

    pub(super) fn base(&self, numbers: &Numbers, guild: i32) -> Option<i32> {
        *self.base.get(numbers.row(guild)?)?
    }

    pub(super) fn walking(&self, numbers: &Numbers, guild: i32) -> Option<i32> {
        *self.walking.get(numbers.row(guild)?)?
    }

    pub(super) fn fist(&self, numbers: &Numbers, guild: i32) -> Option<i32> {
        *self.fist.get(numbers.row(guild)?)?
    }
}
