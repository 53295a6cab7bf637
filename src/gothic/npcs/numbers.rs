//! The project's constants that a fight depends on.

use super::kinds::{Attribute, ByAttribute, ByKind, BySkill, DamageKind, Skill};
use super::known::{Known, Reason, number};
use crate::daedalus::Constants;

pub const CRITICAL_MULTIPLIER_NAME: &str = "DAM_CRITICAL_MULTIPLIER";
pub const MINIMAL_DAMAGE_NAME: &str = "NPC_MINIMAL_DAMAGE";
pub const MINIMAL_PERCENT_NAME: &str = "NPC_MINIMAL_PERCENT";

pub(super) struct Numbers {
    /// Indices into `attribute`, for the most that an NPC can have and for what it has now.
    pub attributes: ByAttribute,
    pub present_attributes: ByAttribute,
    /// Indices into `protection` and `damage`.
    pub protection: ByKind,
    pub damage: ByKind,
    pub talents: BySkill,
    pub immortal_flag: Known<i32>,
    /// Bits of an item's `mainflag`.
    pub melee_category: Known<i32>,
    pub ranged_category: Known<i32>,
    pub armour_category: Known<i32>,
    pub rune_category: Known<i32>,
    pub jewellery_category: Known<i32>,
    /// Bits of an item's `flags`.
    pub two_handed_flags: Known<i32>,
    pub shield_flag: Known<i32>,
    pub crossbow_flag: Known<i32>,
    pub ring_flag: Known<i32>,
    pub amulet_flag: Known<i32>,
    pub belt_flag: Known<i32>,
    human_guild: Known<i32>,
    /// Monsters' guilds lie between these two.
    last_human_guild: Known<i32>,
    first_orc_guild: Known<i32>,
    pub critical_multiplier: Known<i32>,
    pub minimal_damage: Known<i32>,
    pub minimal_percent: Known<i32>,
}

impl Numbers {
    pub fn read(constants: &mut Constants) -> Self {
        let mut read = |key: &'static str| {
            let id = constants.find(key).ok_or(Reason::Undeclared(key))?;
            let first = constants.values_at(id).first();
            number(*first.ok_or(Reason::Undeclared(key))?)
        };
        let (sword, axe) = (read("ITEM_2HD_SWD"), read("ITEM_2HD_AXE"));
        Self {
            attributes: Attribute::ALL.map(|attribute| read(attribute.constants()[0])),
            present_attributes: Attribute::ALL.map(|attribute| read(attribute.constants()[1])),
            protection: DamageKind::ALL.map(|kind| read(kind.constants()[0])),
            damage: DamageKind::ALL.map(|kind| read(kind.constants()[1])),
            talents: Skill::ALL.map(|skill| read(skill.constant())),
            immortal_flag: read("NPC_FLAG_IMMORTAL"),
            melee_category: read("ITEM_KAT_NF"),
            ranged_category: read("ITEM_KAT_FF"),
            armour_category: read("ITEM_KAT_ARMOR"),
            rune_category: read("ITEM_KAT_RUNE"),
            jewellery_category: read("ITEM_KAT_MAGIC"),
            two_handed_flags: sword.and_then(|sword| Ok(sword | axe?)),
            shield_flag: read("ITEM_SHIELD"),
            crossbow_flag: read("ITEM_CROSSBOW"),
            ring_flag: read("ITEM_RING"),
            amulet_flag: read("ITEM_AMULET"),
            belt_flag: read("ITEM_BELT"),
            human_guild: read("GIL_HUMAN"),
            last_human_guild: read("GIL_SEPERATOR_HUM"),
            first_orc_guild: read("GIL_SEPERATOR_ORC"),
            critical_multiplier: read(CRITICAL_MULTIPLIER_NAME),
            minimal_damage: read(MINIMAL_DAMAGE_NAME),
            minimal_percent: read(MINIMAL_PERCENT_NAME),
        }
    }

    /// Neither a human nor an orc.
    pub fn is_monster(&self, guild: i32) -> Known<bool> {
        Ok(guild > self.last_human_guild? && guild < self.first_orc_guild?)
    }

    /// Its row in `Gil_Values`, which all humans share.
    pub fn guild_row(&self, guild: i32) -> Known<i32> {
        if guild <= self.last_human_guild? {
            self.human_guild
        } else {
            Ok(guild)
        }
    }

    /// The attribute that an index into `attribute` stands for.
    pub fn attribute_at(&self, index: i32) -> Option<Attribute> {
        let has_index = |&attribute: &Attribute| {
            let at = attribute as usize;
            [self.attributes[at], self.present_attributes[at]].contains(&Ok(index))
        };
        Attribute::ALL.into_iter().find(has_index)
    }
}
