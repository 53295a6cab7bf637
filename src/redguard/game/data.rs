//! The actors, voice lines and sounds of a game folder.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hash;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::file::Damage;
use super::rtx::Lines;
use crate::ide::words::{short_list, visible};
use crate::redguard::schema::{
    DEFENCE_SLOTS, MOST_HEALTH, MOST_PLAYER_HEALTH, PLAYER_NAME, SectionId, Slot, Table,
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
    /// By the name of each map.
    pub map_paths: BTreeMap<String, PathBuf>,
    /// Those that fight or taunt, each with the maps that define it alike.
    pub actors: BTreeMap<Actor, Vec<String>>,
    /// The attacks that a slot of a fighting actor names.
    pub attacks_in_slots: BTreeSet<i32>,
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
    pub is_invulnerable: bool,
    pub weapon: u8,
    /// Only an attacker with this weapon hurts it.
    pub only_hurt_by: Option<u8>,
    /// By slot. 0 leaves one empty.
    pub attacks: [u8; 9],
    pub defences: [u8; 4],
    pub(super) first_taunt: i16,
    pub(super) taunt_count: u8,
    /// The command count of each animation group, if the map has a list of them.
    pub animations: Option<BTreeMap<i32, u16>>,
}

/// An actor and its maps.
pub type Placed<'a> = (&'a Actor, &'a Vec<String>);

impl GameData {
    pub fn add_map(&mut self, path: &Path, actors: &[Actor]) {
        let map = &*path.file_stem().unwrap_or_default().to_string_lossy();
        self.map_paths.insert(map.into(), path.into());
        self.has_maps = true;
        for actor in actors {
            if actor.fights {
                let numbers = actor.attack_slots().map(|(_, number)| number);
                self.attacks_in_slots.extend(numbers);
            }
            let maps = self.actors.entry(actor.clone()).or_default();
            if maps.last().is_none_or(|last| last != map) {
                maps.push(map.to_owned());
            }
        }
    }

    /// What is missing without maps, and how to get it.
    pub const WITHOUT_MAPS: &str = "No maps were found, so it is unknown what each enemy does. \
        To see its distances, its picks and its blocks, set `game-dir` in combat-ls.toml to the game's folder.";

    pub fn enemies(&self) -> impl Iterator<Item = Placed<'_>> {
        self.actors.iter().filter(|(actor, _)| actor.is_enemy())
    }
}

impl Actor {
    /// For when no map has him: with full health and no armour.
    pub(super) fn unseen_player() -> Self {
        Self {
            name: PLAYER_NAME.into(),
            health: MOST_PLAYER_HEALTH,
            ..Self::default()
        }
    }

    pub fn is_player(&self) -> bool {
        self.name.eq_ignore_ascii_case(PLAYER_NAME)
    }

    pub fn is_enemy(&self) -> bool {
        self.fights && !self.is_player()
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

    /// The filled ones, each with its attack.
    pub fn attack_slots(&self) -> impl Iterator<Item = (Slot, i32)> + use<> {
        let slots = Slot::ALL.into_iter().zip(self.attacks.map(i32::from));
        slots.filter(|&(_, number)| number != 0)
    }

    /// Each with its name and its defence. A 0 ends them all.
    pub fn defence_slots(&self) -> impl Iterator<Item = (&'static str, i32)> + use<> {
        let names = DEFENCE_SLOTS[1..].iter().map(|slot| slot.name);
        let slots = names.zip(self.defences.map(i32::from));
        slots.take_while(|&(_, number)| number != 0)
    }

    /// The slots that name an attack or a defence.
    pub fn slots(&self) -> impl Iterator<Item = (&'static str, SectionId)> {
        let attacks = self
            .attack_slots()
            .map(|(slot, number)| (slot.name(), Table::Attack.id(number)));
        attacks.chain(
            self.defence_slots()
                .map(|(slot, number)| (slot, Table::Defend.id(number))),
        )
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

/// Each name once. `actors` are in the order of the game's data, which is by name.
pub fn names_of<'a>(actors: impl IntoIterator<Item = &'a Actor>) -> Vec<&'a str> {
    let mut names: Vec<_> = actors.into_iter().map(|actor| &*actor.name).collect();
    names.dedup();
    names
}

/// The actors that have one `key`, in the order of each group's first.
pub fn grouped<'a, K: Eq + Hash>(
    actors: impl Iterator<Item = Placed<'a>>,
    key: impl Fn(Placed<'a>) -> K,
) -> Vec<Vec<Placed<'a>>> {
    let (mut groups, mut places) = (Vec::new(), FxHashMap::default());
    for placed in actors {
        let place = *places.entry(key(placed)).or_insert(groups.len());
        if place == groups.len() {
            groups.push(Vec::new());
        }
        groups[place].push(placed);
    }
    groups
}
