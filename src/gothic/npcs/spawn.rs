//! An NPC's values when it spawns. Story code may change any of them later.

use std::sync::Arc;

use super::animation::Looks;
use super::damage::DamageTypes;
use super::equipment::{Armament, Equipment, Item, Items, protection_of, text_of};
use super::externals::{Talent, talent};
use super::numbers::{ByKind, GuildRanges, Numbers};
use super::{Machine, NPC_CLASS, Object};
use crate::daedalus::{Id, Program};
use crate::gothic::content::Content;
use crate::text::{Place, Span};

/// Each value is nothing where the scripts alone don't decide it.
pub struct Npc {
    pub id: Id,
    /// In its declaration.
    pub name: Place,
    /// The name that players see.
    pub display_name: Option<String>,
    pub tactic: Option<i32>,
    pub guild: Option<i32>,
    pub level: Option<i32>,
    /// The most that it can have.
    pub hitpoints: Option<i32>,
    pub starting_hitpoints: Option<i32>,
    pub strength: Option<i32>,
    pub is_immortal: Option<bool>,
    /// With that of its armour.
    pub protection: ByKind,
    pub armament: Armament,
    /// Each melee weapon that it has or may have, since loot is often left to chance.
    pub possible_weapons: Vec<Arc<Item>>,
    /// In centimetres.
    pub reach: Option<i32>,
    /// How near an enemy must be for the `MY_G_` situations. It isn't known for Gothic 1.
    pub walking_range: Option<i32>,
    pub looks: Looks,
    /// Gothic 2's chance of a critical hit in percent, with a one-handed and a two-handed weapon.
    pub hit_chances: [Option<i32>; 2],
    /// Gothic 1's.
    pub talent_values: [Option<i32>; 2],
    pub(super) is_monster: Option<bool>,
    /// Of its fists or claws.
    pub(super) types: DamageTypes,
}

/// A call in an NPC's body, with the NPC as it is before and after.
pub struct CallEffect {
    pub span: Span,
    pub before: Npc,
    pub after: Npc,
}

/// Runs some NPCs, which share what it learns of their helpers and items.
pub(super) struct Spawner<'a> {
    content: &'a Content,
    machine: Machine<'a>,
    items: Items<'a>,
    numbers: Arc<Numbers>,
    ranges: Arc<GuildRanges>,
}

impl<'a> Spawner<'a> {
    pub fn new(content: &'a Content) -> Self {
        Self {
            content,
            machine: Machine::new(content),
            items: Items::new(content),
            numbers: Numbers::of(content),
            ranges: GuildRanges::of(content),
        }
    }

    pub fn spawn(&mut self, id: Id) -> Npc {
        crate::cancel::stop_if_cancelled();
        let object = self.machine.run(id, NPC_CLASS);
        self.read(id, &object)
    }

    fn read(&mut self, id: Id, object: &Object) -> Npc {
        let (content, numbers, ranges) = (self.content, &*self.numbers, &*self.ranges);
        let guild = object.integer("GUILD");
        let is_monster = guild.and_then(|guild| numbers.is_monster(guild));
        let equipment = Equipment::of(content, &mut self.items, object);
        let armament = equipment.armament(object, is_monster);
        let talents = [numbers.one_handed_talent, numbers.two_handed_talent];
        let reach = guild.and_then(|guild| reach(ranges, numbers, guild, &armament));
        let flags = object.integer("FLAGS").zip(numbers.immortal_flag);
        Npc {
            id,
            name: content.name(id),
            display_name: text_of(object, "NAME"),
            tactic: object.integer("FIGHT_TACTIC"),
            guild,
            level: object.integer("LEVEL"),
            hitpoints: object.element("ATTRIBUTE", numbers.hitpoints).integer(),
            starting_hitpoints: object
                .element("ATTRIBUTE", numbers.starting_hitpoints)
                .integer(),
            strength: object.element("ATTRIBUTE", numbers.strength).integer(),
            is_immortal: flags.map(|(flags, immortal)| flags & immortal != 0),
            protection: equipment.protection(protection_of(object, numbers), &armament),
            reach,
            walking_range: reach
                .and_then(|reach| reach.checked_add(ranges.walking(numbers, guild?)?)),
            armament,
            possible_weapons: equipment.possible_weapons(),
            looks: Looks::of(object, numbers),
            hit_chances: talents.map(|index| object.amount("HITCHANCE", index)),
            talent_values: talents.map(|which| talent(&object.effects, Talent::Value, which?)),
            is_monster,
            types: DamageTypes::of(object, numbers),
        }
    }
}

impl Npc {
    /// The name that players see, or else the one in the scripts.
    pub fn known_as(&self) -> &str {
        self.display_name.as_deref().unwrap_or(self.name.text())
    }
}

fn reach(ranges: &GuildRanges, numbers: &Numbers, guild: i32, armament: &Armament) -> Option<i32> {
    let length = match armament {
        Armament::Fists => ranges.fist(numbers, guild)?,
        Armament::Weapon(weapon) => weapon.item.range?,
        Armament::Unknown => return None,
    };
    ranges.base(numbers, guild)?.checked_add(length)
}

impl Content {
    /// The calls in the bodies of one script's NPCs and their prototypes, as far as those lie in `range`.
    pub fn call_effects(&self, script: usize, range: Span) -> Vec<CallEffect> {
        let mut spawner = Spawner::new(self);
        let mut effects = Vec::new();
        let outline = self.outline(script);
        for (index, head) in outline.heads.iter().enumerate() {
            let id = Id { script, index };
            let is_in_range = head.span.start <= range.end && range.start <= head.span.end;
            if !is_in_range
                || outline.head_before(head.span.start) != Some(index)
                || !self.is_of_npc_class(id)
            {
                continue;
            }
            crate::cancel::stop_if_cancelled();
            for call in spawner.machine.trace(id, NPC_CLASS) {
                let [before, after] =
                    [call.before, call.after].map(|object| spawner.read(id, &object));
                effects.push(CallEffect {
                    span: call.span,
                    before,
                    after,
                });
            }
        }
        effects
    }
}
