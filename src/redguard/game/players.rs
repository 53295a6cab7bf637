//! The player, who differs from map to map.

use rustc_hash::FxHashMap;

use super::data::{Actor, GameData};

pub struct Players<'a> {
    by_map: FxHashMap<&'a str, &'a Actor>,
    /// For the maps that don't have him.
    usual: Actor,
}

impl<'a> Players<'a> {
    pub fn of(game: &'a GameData) -> Self {
        let (mut by_map, mut first) = (FxHashMap::default(), None);
        for (player, maps) in game.actors.iter().filter(|(actor, _)| actor.is_player()) {
            first.get_or_insert(player);
            for map in maps {
                by_map.entry(map.as_str()).or_insert(player);
            }
        }
        let usual = first.cloned().unwrap_or_else(Actor::unseen_player);
        Self { by_map, usual }
    }

    /// The one whom an actor of these maps meets.
    pub fn met_in(&self, maps: &[String]) -> &Actor {
        let met = maps.iter().find_map(|map| self.by_map.get(map.as_str()));
        met.copied().unwrap_or(&self.usual)
    }
}
