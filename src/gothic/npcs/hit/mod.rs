//! One hit, where scripts have a say in it: a spell that the victim resists, and a mod's own damage code.

mod formula;
mod hooks;
mod perception;
mod reach;
mod scene;
mod setting;
mod spells;

use std::sync::{Mutex, OnceLock};

use rustc_hash::FxHashSet;

use self::formula::Formula;
pub use self::hooks::OwnDamageCode;
use self::perception::Perceptions;
use self::scene::Hit;
pub use self::setting::DamageSetting;
pub use self::spells::COLLISION;
use self::spells::Collisions;
use super::damage::{Attack, Formulas};
use super::hits::Damage;
use super::known::Known;
use super::npc::Npc;
use super::spell::{Share, Spell};
use crate::daedalus::Id;
use crate::gothic::content::Content;
use crate::lock;

/// The scripts of one project that bear on a hit. Each part is looked for when it is first needed.
pub struct HitScripts<'a> {
    content: &'a Content,
    setting: Option<&'a DamageSetting>,
    formula: OnceLock<Formula>,
    perceptions: OnceLock<Perceptions>,
    collisions: Collisions,
    deciders: Mutex<FxHashSet<Id>>,
}

impl<'a> HitScripts<'a> {
    pub fn new(content: &'a Content, setting: Option<&'a DamageSetting>) -> Self {
        Self {
            content,
            setting,
            formula: OnceLock::new(),
            perceptions: OnceLock::new(),
            collisions: Collisions::default(),
            deciders: Mutex::default(),
        }
    }

    fn formula(&self, formulas: &Formulas) -> &Formula {
        self.formula
            .get_or_init(|| Formula::find(self.content, formulas.game, self.setting))
    }

    pub fn own_damage_code(&self, formulas: &Formulas) -> &[OwnDamageCode] {
        &self.formula(formulas).code
    }

    /// The sentences that go with any number of hits, for a mod with damage code of its own.
    pub fn own_damage_note(&self, formulas: &Formulas) -> Option<String> {
        self.formula(formulas).note(self.content)
    }

    fn hit<'h>(
        &'h self,
        formulas: &'h Formulas,
        attacker: &'h Npc,
        attack: Attack<'h>,
        victim: &'h Npc,
    ) -> Hit<'h> {
        Hit {
            content: self.content,
            formulas,
            attacker,
            attack,
            victim,
            deciders: &self.deciders,
        }
    }

    /// The functions that were run for the hits so far.
    pub fn deciders(&self) -> Vec<Id> {
        lock(&self.deciders).iter().copied().collect()
    }

    /// How much of a spell gets to the victim. Nothing if that is unknown, or left to chance.
    pub fn share(
        &self,
        formulas: &Formulas,
        caster: &Npc,
        spell: &Spell,
        victim: &Npc,
    ) -> Option<Share> {
        let hit = self.hit(formulas, caster, Attack::Spell(spell), victim);
        self.collisions.shares(hit, spell).ok()?.only()
    }

    /// Immortality is left aside, and a spell is charged to its first level.
    pub fn damage(
        &self,
        formulas: &Formulas,
        attacker: &Npc,
        attack: Attack,
        victim: &Npc,
    ) -> Known<Damage> {
        let hit = self.hit(formulas, attacker, attack, victim);
        let by_engine = match attack {
            Attack::Spell(spell) => {
                let shares = self.collisions.shares(hit, spell)?;
                if shares.only() == Some(Share::None) {
                    return shares.damage(hit);
                }
                shares.damage(hit)?
            }
            _ => formulas.damage(attacker, attack, victim, Share::Full)?,
        };
        let damage = self.formula(formulas).apply(hit, by_engine)?;
        // A setting says all there is.
        if self.setting.is_none() {
            self.perceptions
                .get_or_init(|| Perceptions::find(self.content, hit.hitpoints_index()))
                .leave_alone(hit)?;
        }
        Ok(damage)
    }
}
