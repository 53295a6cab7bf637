//! NPCs, items and spells: their values, the damage that they do, and the animations that they play.
//!
//! Everything here comes from running the scripts. Mods rewrite the helpers that set NPCs up, so none is known by name.

mod animation;
mod as_written;
mod casting;
mod damage;
mod damage_types;
mod equipment;
mod externals;
mod fields;
mod hero;
mod hit;
mod hits;
mod item;
mod kinds;
mod known;
mod lists;
mod looks;
mod npc;
mod numbers;

mod placements;
mod spawner;
mod spell;
mod subject;
mod traits;

pub use self::animation::{NoAnimations, Played, Repertoire};
pub use self::as_written::AsWritten;
pub use self::casting::{Casting, SpellChoosers};
pub use self::damage::{Attack, Formulas};
pub use self::hero::{Bonus, Hero, dressing_problems};
pub use self::hit::{COLLISION, DamageSetting, HitScripts, OwnDamageCode};
pub use self::hits::{Damage, Hits};
pub use self::item::Item;
pub use self::kinds::{Attribute, DamageKind, ItemKind, Skill};
pub use self::known::Known;
pub use self::npc::{Npc, Role};
pub use self::placements::Placements;
pub use self::spawner::Spawner;
pub use self::spell::{Share, Spell};
pub use self::subject::Subject;
pub use super::content::hero_name;
