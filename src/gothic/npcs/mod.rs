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
mod hits;
mod item;
mod kinds;
mod known;
mod lists;
mod looks;
mod npc;
mod numbers;
mod own_damage;
mod placements;
mod spawner;
mod spell;
mod subject;

pub use self::animation::{NoAnimations, Played, Repertoire};
pub use self::as_written::AsWritten;
pub use self::casting::{Casting, SpellChoosers};
pub use self::damage::{Attack, Formulas};
pub use self::hero::{Bonus, Hero, dressing_problems};
pub use self::hits::{Damage, Hits};
pub use self::item::Item;
pub use self::kinds::{Attribute, DamageKind, ItemKind, Skill};
pub use self::known::Known;
pub use self::npc::{Npc, Role, hero_name};
pub use self::own_damage::{OwnDamageCode, own_damage_code};
pub use self::placements::Placements;
pub use self::spawner::Spawner;
pub use self::spell::Spell;
pub use self::subject::Subject;
