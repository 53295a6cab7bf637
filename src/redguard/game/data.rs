//! The actors, voice lines and sounds of a game folder.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use super::file::Damage;
use super::rtx::Lines;
use crate::ide::words::{short_list, visible};
use crate::redguard::schema::{
    ATTACK_SLOTS, DEFENCE_SLOTS, MOST_HEALTH, MOST_PLAYER_HEALTH, PLAYER_NAME, SectionId, Table,
};

/// Each part is optional.
#[derive(Default)]
pub struct GameData {
    pub lines: Option<Arc<Lines>>,
    pub sound_count: Option<u32>,
    /// The files that couldn't be read.
    pub damaged: Vec<(PathBuf, Damage)>,
    /// Whether any map was read, so that an actor's absence means something.
    pub has_maps: bool,
    /// Those that fight or taunt, each with the maps that define it alike.
    pub actors: BTreeMap<Actor, Vec<String>>,
}

/// What mods change in the game's other files.
#[derive(Default)]
pub struct ModData {
    /// The voice lines that they add to ENGLISH.RTX or change there.
    pub lines: Lines,
    /// The names of those that have a `Map Changes.txt`.
    pub map_changers: Vec<String>,
}

impl ModData {
    /// A sentence for wherever we say who uses what.
    pub fn about_map_changes(&self) -> Option<String> {
        if self.map_changers.is_empty() {
            return None;
        }
        let names = short_list(self.map_changers.iter().map(|name| visible(name, 60)));
        Some(format!(
            "combat-ls doesn't follow the Map Changes.txt of {names}, so in the game actors may have other attacks and taunts."
        ))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Actor {
    pub name: String,
    /// If not, its slots probably don't count.
    pub fights: bool,
    pub strength: u8,
    pub armour: u8,
    pub(super) health: u8,
    pub(super) attacks: [u8; 9],
    pub(super) defences: [u8; 4],
    pub(super) first_taunt: i16,
    pub(super) taunt_count: u8,
    /// The command count of each animation group, if the map has a list of them.
    pub animations: Option<BTreeMap<i32, u16>>,
}

/// An actor and its maps.
pub type Placed<'a> = (&'a Actor, &'a Vec<String>);

impl GameData {
    pub fn add_map(&mut self, map: &str, actors: &[Actor]) {
        self.has_maps = true;
        for actor in actors {
            let maps = self.actors.entry(actor.clone()).or_default();
            if maps.last().is_none_or(|last| last != map) {
                maps.push(map.to_owned());
            }
        }
    }

    /// As the maps start him or, if none has him, with full health and no armour.
    pub fn player(&self) -> Actor {
        let unseen = || Actor {
            name: PLAYER_NAME.into(),
            health: MOST_PLAYER_HEALTH,
            ..Actor::default()
        };
        let in_maps = self.actors.keys().find(|actor| actor.is_player());
        in_maps.cloned().unwrap_or_else(unseen)
    }
}

impl Actor {
    pub fn is_player(&self) -> bool {
        self.name.eq_ignore_ascii_case(PLAYER_NAME)
    }

    /// At the start. Scripts can change it.
    pub fn health(&self) -> u8 {
        let most = if self.is_player() {
            MOST_PLAYER_HEALTH
        } else {
            MOST_HEALTH
        };
        self.health.clamp(1, most)
    }

    /// The slots that name an attack or a defence.
    /// A 0 leaves one attack slot empty, but ends all the defence slots.
    pub fn slots(&self) -> impl Iterator<Item = (&'static str, SectionId)> {
        let attacks = ATTACK_SLOTS
            .into_iter()
            .zip(self.attacks)
            .filter(|&(_, number)| number != 0);
        let defences = DEFENCE_SLOTS[1..]
            .iter()
            .zip(self.defences)
            .take_while(|&(_, number)| number != 0);
        let attacks = attacks.map(|(slot, number)| (slot, Table::Attack.id(number.into())));
        attacks.chain(defences.map(|(slot, number)| (slot.name, Table::Defend.id(number.into()))))
    }

    pub fn taunts(&self) -> RangeInclusive<i32> {
        let first = i32::from(self.first_taunt);
        first..=first + i32::from(self.taunt_count) - 1
    }

    /// The number of commands in an animation group, which a bound defence takes as its frame count.
    /// It is 0 for a group that the actor lacks, and unknown if its map lists no animations.
    pub fn frames(&self, group: i32) -> Option<u16> {
        self.animations
            .as_ref()
            .map(|animations| animations.get(&group).copied().unwrap_or(0))
    }
}

/// "GUARD (ISLAND and PALACE)".
pub fn actor_label((actor, maps): Placed) -> String {
    format!("{} ({})", actor.name, short_list(maps))
}
