//! What a blow, an arrow and a spell do in each game and engine, and how far a blow reaches.

use std::sync::Arc;

use super::damage_types::DamageTypes;
use super::externals::{Machine, Scene};
use super::hits::Damage;
use super::item::Item;
use super::kinds::{Attribute, Skill};
use super::known::{Known, Reason, TOO_LARGE, number};
use super::npc::Npc;
use super::numbers::{
    CRITICAL_MULTIPLIER_NAME, MINIMAL_DAMAGE_NAME, MINIMAL_PERCENT_NAME, Numbers,
};
use super::spell::{Share, Spell};
use crate::daedalus::{Id, Program};
use crate::gothic::schema::{Engine, Game};

/// Gothic 2's least damage, and a normal hit's share of a critical one. OpenGothic uses these whatever the scripts say.
const MINIMAL_DAMAGE: i32 = 5;
const MINIMAL_PERCENT: i32 = 10;

const GUILD_VALUES: &str = "Gil_Values";
const GUILD_VALUES_KEY: &str = "GIL_VALUES";
const GUILD_CLASS: &str = "C_GILVALUES";

const MIXED: Reason = Reason::Other(
    "it has several kinds of damage at once, and how the game adds them up isn't known",
);

/// A way to fight.
#[derive(Clone, Copy)]
pub enum Attack<'a> {
    Melee,
    Ranged(&'a Item),
    Spell(&'a Spell),
}

impl<'a> Attack<'a> {
    /// "melee", "bow", "crossbow" or a spell's name.
    pub fn name(self) -> &'a str {
        match self {
            Self::Melee => "melee",
            Self::Ranged(weapon) => weapon.skill.map_or("bow", Skill::label),
            Self::Spell(spell) => spell.name.text(),
        }
    }
}

/// What an attack brings, before any protection.
struct Blow<'a> {
    types: &'a DamageTypes,
    /// Strength or dexterity, where that counts.
    attribute: i32,
    weapon: i32,
}

impl Blow<'_> {
    /// For each kind of damage, its index and what it brings without the attribute.
    fn parts(&self) -> impl Iterator<Item = (usize, i64)> {
        self.types.kinds().iter().map(|&kind| {
            let amount = self.types.amounts[kind as usize];
            (kind as usize, i64::from(self.weapon) + i64::from(amount))
        })
    }
}

/// The arrays of `Gil_Values`, in centimetres.
struct GuildRanges {
    base: Vec<Known<i32>>,
    fist: Vec<Known<i32>>,
    /// Only Gothic 2 has it.
    walking: Vec<Known<i32>>,
}

/// How one game and engine work a fight out, with one project's numbers.
pub struct Formulas {
    pub game: Game,
    pub engine: Engine,
    pub(super) numbers: Numbers,
    ranges: Known<GuildRanges>,
    /// The instance and the functions that the ranges come from.
    pub range_sources: Vec<Id>,
}

impl Formulas {
    pub fn new(program: &dyn Program, game: Game, engine: Engine) -> Self {
        let mut machine = Machine::new(program, Scene::Spawn);
        let id = program.find(GUILD_VALUES_KEY);
        let ranges = id.ok_or(Reason::Undeclared(GUILD_VALUES)).map(|id| {
            let object = machine.run(id, GUILD_CLASS);
            let array = |key| object.field(key).iter().copied().map(number).collect();
            GuildRanges {
                base: array("FIGHT_RANGE_BASE"),
                fist: array("FIGHT_RANGE_FIST"),
                walking: array("FIGHT_RANGE_G"),
            }
        });
        Self {
            game,
            engine,
            range_sources: machine.called().collect(),
            numbers: Numbers::read(machine.constants()),
            ranges,
        }
    }

    /// The scripts' constants that this game and engine work out damage with, by name.
    pub fn constants(&self) -> Vec<(&'static str, Known<i32>)> {
        let numbers = &self.numbers;
        match (self.game, self.engine) {
            (Game::Gothic1, _) => vec![(CRITICAL_MULTIPLIER_NAME, numbers.critical_multiplier)],
            (Game::Gothic2, Engine::Original) => vec![
                (MINIMAL_DAMAGE_NAME, numbers.minimal_damage),
                (MINIMAL_PERCENT_NAME, numbers.minimal_percent),
            ],
            (Game::Gothic2, Engine::OpenGothic) => Vec::new(),
        }
    }

    /// In centimetres.
    pub fn reach(&self, npc: &Npc) -> Known<i32> {
        let ranges = self.ranges.as_ref().map_err(|&why| why)?;
        let length = match npc.weapon.as_ref().map_err(|&why| why)? {
            Some(weapon) => weapon.item.range?,
            None => self.of_guild(&ranges.fist, npc)?,
        };
        let base = self.of_guild(&ranges.base, npc)?;
        base.checked_add(length).ok_or(TOO_LARGE)
    }

    /// How near an enemy must be for the `MY_G_` situations. Nothing where the scripts have no such field.
    pub fn walking_range(&self, npc: &Npc) -> Option<Known<i32>> {
        let walking = &self.ranges.as_ref().ok()?.walking;
        if walking.is_empty() || self.game == Game::Gothic1 {
            return None;
        }
        Some(self.reach(npc).and_then(|reach| {
            let further = self.of_guild(walking, npc)?;
            reach.checked_add(further).ok_or(TOO_LARGE)
        }))
    }

    fn of_guild(&self, values: &[Known<i32>], npc: &Npc) -> Known<i32> {
        let row = usize::try_from(self.numbers.guild_row(npc.guild?)?).ok();
        let value = row.and_then(|row| values.get(row));
        *value.ok_or(Reason::Other("`Gil_Values` has no range for its guild"))?
    }

    /// The melee weapon that adds to an NPC's damage, if there is one.
    pub fn counted_weapon<'a>(&self, npc: &'a Npc) -> Known<Option<&'a Arc<Item>>> {
        let Some(weapon) = npc.weapon.as_ref().map_err(|&why| why)? else {
            return Ok(None);
        };
        if !weapon.is_only_held || self.engine == Engine::OpenGothic || !npc.is_monster? {
            return Ok(Some(&weapon.item));
        }
        match self.game {
            Game::Gothic1 => Err(Reason::Other(
                "its weapon comes from `Npc_SetToFightMode`, and whether Gothic 1 counts that isn't known",
            )),
            Game::Gothic2 => Ok(None),
        }
    }

    /// Those of its weapon, or else its own.
    pub fn melee_types<'a>(&self, npc: &'a Npc) -> Known<&'a DamageTypes> {
        if let Some(weapon) = self.counted_weapon(npc)?
            && !weapon.types.as_ref().is_ok_and(DamageTypes::is_unset)
        {
            return weapon.types.as_ref().map_err(|&why| why);
        }
        npc.types.as_ref().map_err(|&why| why)
    }

    fn blow<'a>(&self, npc: &'a Npc, attack: Attack<'a>) -> Known<Blow<'a>> {
        let blow = match attack {
            Attack::Melee => Blow {
                types: self.melee_types(npc)?,
                attribute: npc.attribute(Attribute::Strength)?,
                weapon: self
                    .counted_weapon(npc)?
                    .map_or(Ok(0), |item| item.damage)?,
            },
            Attack::Ranged(item) => Blow {
                types: item.types.as_ref().map_err(|&why| why)?,
                attribute: match self.game {
                    Game::Gothic1 => 0,
                    Game::Gothic2 => npc.attribute(Attribute::Dexterity)?,
                },
                weapon: item.damage?,
            },
            Attack::Spell(spell) => Blow {
                types: spell.types.as_ref().map_err(|&why| why)?,
                attribute: 0,
                weapon: spell.damage?,
            },
        };
        let can_add_up = self.engine == Engine::OpenGothic && !matches!(attack, Attack::Spell(_));
        if blow.types.is_mixed() && !can_add_up {
            return Err(MIXED);
        }
        Ok(blow)
    }

    /// What an attack brings in all, before any protection.
    pub fn total(&self, npc: &Npc, attack: Attack) -> Known<i32> {
        let blow = self.blow(npc, attack)?;
        let parts = blow
            .parts()
            .map(|(_, part)| part + i64::from(blow.attribute));
        i32::try_from(parts.sum::<i64>()).or(Err(TOO_LARGE))
    }

    /// In percent.
    pub fn critical_chance(&self, npc: &Npc, attack: Attack) -> Known<i32> {
        let is_gothic2 = self.game == Game::Gothic2;
        let skill = match attack {
            Attack::Melee => match self.counted_weapon(npc)? {
                None if is_gothic2 && npc.is_monster? => return Ok(100),
                None => return Ok(0),
                Some(_) if is_gothic2 && self.engine == Engine::Original && npc.is_monster? => {
                    return Ok(100);
                }
                Some(weapon) => weapon.skill?,
            },
            Attack::Ranged(weapon) if !is_gothic2 => weapon.skill?,
            Attack::Ranged(_) | Attack::Spell(_) => return Ok(0),
        };
        Ok(npc.skills(self.game)[skill as usize]?.clamp(0, 100))
    }

    /// The percent of its arrows that land, and the distance in metres at which that holds.
    pub fn chance_to_land(&self, npc: &Npc, weapon: &Item) -> Known<(i32, i32)> {
        let (percent, metres) = match self.game {
            Game::Gothic1 => (npc.attribute(Attribute::Dexterity)?, 20),
            Game::Gothic2 => (npc.skills(self.game)[weapon.skill? as usize]?, 15),
        };
        Ok((percent.clamp(0, 100), metres))
    }

    /// What a blow brings before any protection, by the engine's index for each kind of damage.
    pub(super) fn parts_by_index(&self, npc: &Npc) -> Known<Vec<(usize, i32)>> {
        let blow = self.blow(npc, Attack::Melee)?;
        let parts = blow.parts().map(|(kind, part)| {
            let index = usize::try_from(self.numbers.damage[kind]?)
                .ok()
                .filter(|&it| it < 8);
            let part = i32::try_from(part + i64::from(blow.attribute)).ok();
            index.zip(part).ok_or(TOO_LARGE)
        });
        parts.collect()
    }

    /// By the engine alone.
    pub(super) fn damage(
        &self,
        attacker: &Npc,
        attack: Attack,
        victim: &Npc,
        share: Share,
    ) -> Known<Damage> {
        if share == Share::None {
            return Ok(Damage::new(0, 0, 0));
        }
        let blow = self.blow(attacker, attack)?;
        let is_melee = matches!(attack, Attack::Melee);
        let (mut normal, mut critical, mut least) = (0, 0, 0);
        for (kind, part) in blow.parts() {
            let protection = victim.protection[kind]?;
            if protection < 0 && is_melee && self.game == Game::Gothic1 {
                // Its scripts write 9999 for immunity.
                return Err(Reason::Other(
                    "what Gothic 1 makes of a negative protection isn't known",
                ));
            }
            if protection < 0 {
                continue;
            }
            let through = i64::from(blow.attribute) + share.of(part) - i64::from(protection);
            let (on_normal, on_critical) = match (self.game, attack) {
                (Game::Gothic1, Attack::Melee | Attack::Ranged(_)) => {
                    let multiplier = i64::from(self.numbers.critical_multiplier?);
                    let bonus = part.saturating_mul(multiplier - 1);
                    (through, through.saturating_add(bonus))
                }
                (Game::Gothic2, Attack::Melee) => (self.normal_share(through)?, through),
                _ => (through, through),
            };
            normal = on_normal.max(0).saturating_add(normal);
            critical = on_critical.max(0).saturating_add(critical);
            least = self.least_damage(is_melee && victim.is_player())?;
        }
        let at_least = |damage: i64| i32::try_from(damage.max(least.into())).or(Err(TOO_LARGE));
        Ok(Damage::new(
            at_least(normal)?,
            at_least(critical)?,
            self.critical_chance(attacker, attack)?,
        ))
    }

    /// In Gothic 2, what a blow that isn't critical does of what gets through the protection.
    fn normal_share(&self, through: i64) -> Known<i64> {
        let (through, percent) = match self.engine {
            Engine::Original => (
                through,
                or_usual(self.numbers.minimal_percent, MINIMAL_PERCENT)?,
            ),
            Engine::OpenGothic => (through - 1, MINIMAL_PERCENT),
        };
        Ok(through.saturating_mul(percent.into()) / 100)
    }

    fn least_damage(&self, is_blow_on_player: bool) -> Known<i32> {
        Ok(match (self.game, self.engine) {
            (Game::Gothic1, Engine::Original) => is_blow_on_player.into(),
            (Game::Gothic1, Engine::OpenGothic) => 0,
            (Game::Gothic2, Engine::Original) => {
                or_usual(self.numbers.minimal_damage, MINIMAL_DAMAGE)?.max(0)
            }
            (Game::Gothic2, Engine::OpenGothic) => MINIMAL_DAMAGE,
        })
    }
}

/// For a constant that only whole scripts declare.
fn or_usual(constant: Known<i32>, usual: i32) -> Known<i32> {
    match constant {
        Err(Reason::Undeclared(_)) => Ok(usual),
        _ => constant,
    }
}
