//! An actor's sheet: all that is known of his fight. His card, JSON, the report and `diff` render it.

use std::path::Path;

use super::enemy_blocks::Blocking;
use super::fight::{Arsenal, Fight, Picks, Stretch, UnloadedSlot};
use super::game::{Actor, GameData, Placed, Players};
use super::schema::{Slot, TAUNT_TYPES};
use super::{Combat, taunts};

/// What all sheets of one file share.
pub struct Sheets<'a> {
    combat: &'a Combat,
    game: &'a GameData,
    arsenal: Arsenal<'a>,
    pub players: Players<'a>,
}

pub struct Sheet<'a> {
    pub combat: &'a Combat,
    pub actor: &'a Actor,
    pub maps: &'a [String],
    /// Of the first of them.
    pub path: &'a Path,
    /// The player whom he meets.
    pub player: &'a Actor,
    /// Nothing for an actor that never fights.
    pub fight: Option<Result<Fight<'a>, UnloadedSlot>>,
    /// Empty unless he is an enemy.
    pub choices: Vec<Stretch<Picks>>,
    /// For each of the player's moves that can hit. Likewise.
    pub blocks: Vec<PlayersMove>,
}

pub struct PlayersMove {
    pub slot: Slot,
    /// From 1, and only in a combo.
    pub step: Option<usize>,
    pub number: i32,
    pub blocking: Blocking,
}

impl<'a> Sheets<'a> {
    /// `game` has the actors, and may be that of another version.
    pub fn new(combat: &'a Combat, game: &'a GameData) -> Self {
        Self {
            combat,
            game,
            arsenal: Arsenal::new(combat, game),
            players: Players::of(game),
        }
    }

    pub fn of<'s>(&'s self, (actor, maps): Placed<'s>) -> Sheet<'s> {
        let mut sheet = Sheet {
            combat: self.combat,
            actor,
            maps,
            path: &self.game.map_paths[&maps[0]],
            player: self.players.met_in(maps),
            fight: actor.fights.then(|| self.arsenal.fight(actor)),
            choices: Vec::new(),
            blocks: Vec::new(),
        };
        if actor.is_enemy() {
            sheet.choices = sheet.known_fight().map(Fight::choices).unwrap_or_default();
            sheet.blocks = self.blocks(actor, sheet.player);
        }
        sheet
    }

    fn blocks(&self, enemy: &Actor, player: &Actor) -> Vec<PlayersMove> {
        let mut blocks = Vec::new();
        for (slot, number) in player.attack_slots() {
            let Some(it) = self.arsenal.get(number) else {
                continue;
            };
            for (step, position) in it.attack.moves.iter().zip(1..) {
                blocks.extend(
                    Blocking::of(self.combat, enemy, step).map(|blocking| PlayersMove {
                        slot,
                        step: it.attack.is_combo.then_some(position),
                        number: step.number,
                        blocking,
                    }),
                );
            }
        }
        blocks
    }
}

impl<'a> Sheet<'a> {
    pub fn known_fight(&self) -> Option<&Fight<'a>> {
        self.fight.as_ref()?.as_ref().ok()
    }

    /// Why his distances and picks are unknown, if they are.
    pub fn unloaded_slot(&self) -> Option<UnloadedSlot> {
        self.fight.as_ref()?.as_ref().err().copied()
    }

    /// What one roll takes from the player. If the roll is uncertain, that is the most.
    pub fn mean_damage(&self, picks: &Picks) -> f64 {
        let fight = self.known_fight();
        fight.map_or(0.0, |fight| {
            fight.mean_damage(picks, self.actor, self.player)
        })
    }

    /// Each type of taunt, with the lines that it can play and their odds.
    pub fn taunts(&self) -> impl Iterator<Item = (i32, Vec<(i32, f64)>)> {
        let types = 0..TAUNT_TYPES.len() as i32;
        types.map(|event| {
            (
                event,
                taunts::choices(self.combat, &self.actor.taunts(), event),
            )
        })
    }
}
