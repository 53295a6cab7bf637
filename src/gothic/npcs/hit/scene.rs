//! The moment of a hit as a script sees it: both fighters, the weapon, and what the engine, Ikarus and LeGo say of them.

use std::ffi::OsStr;
use std::ops::RangeInclusive;
use std::sync::Mutex;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::daedalus::{
    self, Call, Cast, Constants, External, Externals, Id, Program, Unknown, Unset, Value,
};
use crate::gothic::content::{Content, hero_name};
use crate::gothic::npcs::damage::{Attack, Formulas};
use crate::gothic::npcs::externals::{
    NpcChange, Object, Talent, answer, change_attribute, is_engine_variable,
};
use crate::gothic::npcs::item::Item;
use crate::gothic::npcs::kinds::{Attribute, ItemKind, Skill};
use crate::gothic::npcs::npc::Npc;
use crate::gothic::npcs::subject::Subject;
use crate::gothic::schema::Game;
use crate::lock;

pub type Machine<'a> = daedalus::Machine<'a, Scene<'a>>;

/// The others of a run, in their order. The victim is the running object.
pub const ATTACKER: u8 = 0;
const WEAPON: u8 = 1;
const ARMOUR: u8 = 2;
/// An item whose fields are all 0.
const NO_ITEM: u8 = 3;
pub const DESCRIPTOR: u8 = 4;
const STACK: u8 = 5;
const ITEMS: RangeInclusive<u8> = WEAPON..=ARMOUR;

/// In centimetres. Every spell of the games reaches that far.
const DISTANCE_OF_A_SPELL: i32 = 500;

/// Those of LeGo, which are left alone in a folder of that name.
const LIBRARY_FILES: &str = "ai_function anim8 bars binarymachines bloodsplats buffs buttons consolecommands cursor \
    dialoggestures draw3d eventhandler focusnames framefunctions gamestate hashtable _hashtable hookdaedalus hookengine \
    int64 interface itemhelper lego list locals misc permmem queue random render saves sprite stringbuilder talents \
    timer trialoge view";

#[derive(Clone, Copy)]
pub struct Hit<'a> {
    pub content: &'a Content,
    pub formulas: &'a Formulas,
    pub attacker: &'a Npc,
    pub attack: Attack<'a>,
    pub victim: &'a Npc,
    /// Gathers the functions that have had a say in a hit.
    pub deciders: &'a Mutex<FxHashSet<Id>>,
}

/// How much a run is told, from the least to the most.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Told {
    /// Who is the player, and the way to fight. The weapon is none that a script names.
    Roles,
    Weapon,
    /// Their values at spawn.
    Fighters,
    /// That they stand, are alive and see each other, that it is a new game, and how the dice fall.
    All,
}

/// The functions that lead to a write of hit points, each with the last of its nodes that does, counted from its first.
pub type Leads = FxHashMap<Id, usize>;

pub struct Scene<'a> {
    hit: Hit<'a>,
    told: Told,
    /// What the engine has made of the hit, for a hook to find in the registers.
    pub damage_in_register: Option<i32>,
    /// A result rests on more than the fields that the run has read.
    pub has_asked_for_more: bool,
    /// The first call that may change the victim's hit points.
    pub hurts: Option<Unknown>,
    /// For a run that only looks for such a call.
    pub leads: Option<&'a Leads>,
}

impl<'a> Hit<'a> {
    pub fn weapon(self) -> Option<&'a Item> {
        match self.attack {
            Attack::Melee => self.attacker.melee_item().map(|it| &**it),
            Attack::Ranged(weapon) => Some(weapon),
            Attack::Spell(_) => None,
        }
    }

    fn armour(self) -> Option<&'a Item> {
        let mut worn = self.victim.worn.iter();
        worn.find(|it| it.is(ItemKind::Armour)).map(|it| &**it)
    }

    /// As the engine counts them.
    pub fn fight_mode(self) -> Option<i32> {
        Some(match (self.attack, self.weapon()) {
            (Attack::Spell(_), _) => 7,
            (_, None) => self.attacker.weapon.as_ref().ok().map(|_| 1)?,
            (_, Some(weapon)) => match weapon.skill.ok()? {
                Skill::OneHanded => 3,
                Skill::TwoHanded => 4,
                Skill::Bow => 5,
                Skill::Crossbow => 6,
            },
        })
    }

    pub fn hitpoints_index(self) -> Option<i32> {
        self.formulas.numbers.present_attributes[Attribute::Hitpoints as usize].ok()
    }

    /// By its name, since `diff` takes a fighter from one version into the other.
    fn instance(self, npc: &Npc) -> Option<Id> {
        self.content.find(if npc.is_player() {
            hero_name(self.content)
        } else {
            npc.name.text()
        })
    }

    pub fn stage(self, told: Told) -> (Machine<'a>, Cast<'a, NpcChange<'a>>) {
        let scene = Scene {
            hit: self,
            told,
            damage_in_register: None,
            has_asked_for_more: false,
            hurts: None,
            leads: None,
        };
        let mut machine = Machine::new(self.content, scene);
        if told == Told::All {
            machine.unset = Unset::AsAtStart;
        }
        let [npc, no_item] = [Subject::Npc, Subject::Item].map(|it| machine.blank(it.class()));
        let [victim, attacker] = [self.victim, self.attacker].map(|it| {
            let known = Some(it).filter(|_| told >= Told::Fighters);
            let id = (told >= Told::Fighters || it.is_player()).then(|| self.instance(it));
            (
                npc.clone().with(known.map(|it| &it.traits.fields)),
                id.flatten(),
            )
        });
        let [weapon, armour] = [self.weapon(), self.armour()].map(|it| {
            let it = it.filter(|_| told >= Told::Weapon);
            let object = no_item.clone().with(it.map(|it| &it.fields));
            (object, it.and_then(|it| self.content.find(it.name.text())))
        });
        let others = vec![attacker, weapon, armour, (no_item, None)];
        (
            machine,
            Cast {
                this: victim,
                others,
            },
        )
    }

    /// As [`daedalus::Machine::odds`], and keeps which functions were run.
    pub fn odds<T>(
        self,
        machine: &mut Machine<'a>,
        function: Id,
        cast: &Cast<'a, NpcChange<'a>>,
        mut run: impl FnMut(&mut Machine<'a>) -> Result<T, Unknown>,
    ) -> Result<Vec<(T, f64)>, Unknown> {
        let mut called = FxHashSet::default();
        let odds = machine.odds(function, cast, |machine| {
            let result = run(machine);
            called.extend(machine.called());
            result
        })?;
        lock(self.deciders).extend(called);
        Ok(odds)
    }

    /// Adds the engine's `oSDamageDescriptor` of a blow, and its stack, as they are where mods hook it.
    pub fn add_memory(self, cast: &mut Cast<'a, NpcChange<'a>>, is_critical: bool) {
        use Value::Integer;
        let mut descriptor = vec![Value::IN_GAME; 48];
        let mut put = |offset: usize, value| descriptor[offset / 4] = value;
        put(4, Value::pointer(ATTACKER));
        put(8, Value::pointer(ATTACKER));
        put(12, Value::This);
        // No effect, no spell, and no damage over time.
        for offset in [16, 24, 32, 136] {
            put(offset, Integer(0));
        }
        put(
            20,
            self.weapon().map_or(Integer(0), |_| Value::pointer(WEAPON)),
        );
        put(40, Integer(if self.weapon().is_some() { 2 } else { 1 }));
        if let Ok(by_index) = self.formulas.parts_by_index(self.attacker) {
            let bits = by_index.iter().map(|&(index, _)| 1 << index);
            put(36, Integer(bits.sum()));
            for index in 0..8 {
                let part = by_index.iter().find(|it| it.0 == index);
                put(44 + 4 * index, Integer(part.map_or(0, |it| it.1)));
            }
        }
        let mut stack = vec![Value::IN_GAME; 162];
        match self.formulas.game {
            Game::Gothic1 => stack[548 / 4] = Value::pointer(DESCRIPTOR),
            Game::Gothic2 => {
                stack[644 / 4] = Value::pointer(DESCRIPTOR);
                stack[284 / 4] = is_critical.into();
            }
        }
        cast.others
            .extend([descriptor, stack].map(|words| (Object::of_words(words), None)));
    }
}

/// The one in which a hook finds the damage, and leaves it.
pub fn damage_register(game: Game) -> &'static str {
    match game {
        Game::Gothic1 => "EAX",
        Game::Gothic2 => "EDI",
    }
}

/// Whether a function is one of Ikarus or LeGo.
pub fn is_of_library(program: &dyn Program, function: Id) -> bool {
    let path = &program.tree(function.script).file.path;
    let is = |wanted: &str| {
        path.file_stem()
            .is_some_and(|it| it.eq_ignore_ascii_case(wanted))
    };
    let folder = path.parent().and_then(|it| it.file_name());
    let folder = folder.map_or(&[][..], OsStr::as_encoded_bytes);
    let is_in_lego = folder.windows(4).any(|it| it.eq_ignore_ascii_case(b"lego"));
    is("ikarus") || is_in_lego && LIBRARY_FILES.split_whitespace().any(is)
}

impl<'a> Scene<'a> {
    fn npc(&self, value: Value) -> Option<&'a Npc> {
        match value {
            Value::This => Some(self.hit.victim),
            Value::Pointer {
                to: ATTACKER,
                offset: 0,
            } => Some(self.hit.attacker),
            _ => None,
        }
    }

    /// Whether a call neither leads to a write of hit points, nor can decide about one.
    fn is_beside_the_point(&self, function: Id, call: &Call) -> bool {
        let Some(leads) = self.leads.filter(|it| !it.contains_key(&function)) else {
            return false;
        };
        let (caller, node) = call.unknown.site();
        self.hit.content.declaration(function).has_type("void")
            || leads.get(&caller).is_some_and(|&last| node > last)
    }

    fn ask_of_npc(&mut self, npc: &Npc, call: &Call<'_, 'a>) -> Option<Value<'a>> {
        let (hit, told) = (self.hit, self.told);
        let is_attacker = call.argument(0) != Value::This;
        let mode = hit.fight_mode().filter(|_| is_attacker);
        let item =
            |item: Option<&Item>, at| Value::pointer(if item.is_some() { at } else { NO_ITEM });
        let spell = match hit.attack {
            Attack::Spell(spell) if is_attacker && told >= Told::Fighters => Some(spell),
            _ => None,
        };
        Some(match call.key {
            "HLP_GETNPC" | "HLP_GETINSTANCEID" => call.argument(0),
            "HLP_ISVALIDNPC" => true.into(),
            "NPC_ISPLAYER" => npc.is_player().into(),
            "NPC_ISDEAD" | "NPC_ISINSTATE" if told == Told::All => false.into(),
            "NPC_CANSEENPC" | "NPC_CANSEENPCFREELOS" if told == Told::All => true.into(),
            "NPC_GETBODYSTATE" if told == Told::All => {
                Value::Integer(Constants::new(hit.content).number("BS_STAND")?)
            }
            "NPC_GETDISTTONPC" if told == Told::All && matches!(hit.attack, Attack::Spell(_)) => {
                Value::Integer(DISTANCE_OF_A_SPELL)
            }
            "NPC_GETACTIVESPELL" => Value::Integer(spell?.number?),
            "NPC_GETACTIVESPELLLEVEL" => spell.map(|_| Value::Integer(1))?,
            key => {
                let talent = |aspect| {
                    let known = call
                        .argument(1)
                        .integer()
                        .and_then(|it| npc.traits.talent(aspect, it));
                    known.map_or(Value::Unknown(call.unknown), Value::Integer)
                };
                let value = match key {
                    "NPC_ISINFIGHTMODE" => match (mode?, call.argument(1).integer()?) {
                        (3 | 4, 2) | (5 | 6, 5) => true,
                        (mode, asked) => mode == asked,
                    }
                    .into(),
                    "NPC_HASREADIEDWEAPON" => (3..=6).contains(&mode?).into(),
                    "NPC_HASREADIEDMELEEWEAPON" => (3..=4).contains(&mode?).into(),
                    "NPC_HASREADIEDRANGEDWEAPON" => (5..=6).contains(&mode?).into(),

                    "NPC_GETREADIEDWEAPON" => mode.map(|_| item(hit.weapon(), WEAPON))?,
                    "NPC_GETEQUIPPEDMELEEWEAPON" if mode? <= 4 => item(hit.weapon(), WEAPON),
                    "NPC_GETEQUIPPEDRANGEDWEAPON" if (5..=6).contains(&mode?) => {
                        Value::pointer(WEAPON)
                    }
                    _ if told < Told::Fighters => return None,
                    "NPC_GETEQUIPPEDARMOR" if !is_attacker => item(hit.armour(), ARMOUR),
                    "NPC_HASEQUIPPEDARMOR" if !is_attacker => hit.armour().is_some().into(),
                    "NPC_GETTALENTSKILL" => talent(Talent::Skill),
                    "NPC_GETTALENTVALUE" => talent(Talent::Value),
                    _ => return None,
                };
                self.has_asked_for_more = true;
                value
            }
        })
    }
}

impl<'a> Externals<'a> for Scene<'a> {
    type SideEffect = NpcChange<'a>;

    fn call(&mut self, call: &Call<'_, 'a>, victim: &mut Object<'a>) -> Option<Value<'a>> {
        let first = call.argument(0);
        if call.key == "NPC_CHANGEATTRIBUTE" && first == Value::This {
            let attribute = call.argument(1).integer();
            let heals = call.argument(2).integer().is_some_and(|by| by >= 0);
            if !heals && (attribute.is_none() || attribute == self.hit.hitpoints_index()) {
                self.hurts.get_or_insert(call.unknown);
            }
            self.has_asked_for_more = true;
            change_attribute(victim, call.argument(1), call.argument(2));
            return None;
        }
        if let Some(npc) = self.npc(first) {
            return self.ask_of_npc(npc, call);
        }
        match (call.key, call.arguments) {
            ("HLP_ISVALIDITEM", &[Value::Pointer { to, .. }]) => Some(ITEMS.contains(&to).into()),
            ("HLP_GETINSTANCEID", &[item @ Value::Pointer { .. }]) => Some(item),
            (
                "HLP_ISITEM",
                &[
                    item @ Value::Pointer { .. },
                    other @ (Value::Pointer { .. } | Value::Symbol(_)),
                ],
            ) => Some((item == other).into()),
            _ => answer(call, victim),
        }
    }

    fn replace(&mut self, function: Id, call: &Call<'_, 'a>) -> Option<Value<'a>> {
        use Value::{Integer, Pointer, This};
        let unknown = Value::Unknown(call.unknown);
        Some(match (call.key, call.arguments) {
            ("_^" | "MEM_PTRTOINST", [Integer(0)]) | ("MEM_NULLTOINST", []) => {
                Value::pointer(NO_ITEM)
            }
            ("_@" | "MEM_INSTTOPTR", [Pointer { to: NO_ITEM, .. }]) => Integer(0),
            (
                "_^" | "MEM_PTRTOINST" | "_@" | "MEM_INSTTOPTR",
                &[it @ (This | Pointer { offset: 0, .. } | Value::Unknown(_))],
            ) => it,
            ("HLP_IS_OCNPC", &[it @ (This | Pointer { .. } | Integer(0))]) => {
                self.npc(it).is_some().into()
            }
            ("HLP_IS_OCITEM", &[it @ (This | Pointer { .. } | Integer(0))]) => {
                matches!(it, Pointer { to, .. } if ITEMS.contains(&to)).into()
            }
            // The machine knows which of these may change anything.
            (key, _) if key.starts_with("MEM_") || key.starts_with("CALL_") => return None,
            _ if self.is_beside_the_point(function, call) => unknown,
            _ if is_of_library(self.hit.content, function) => {
                let inherited = call.arguments.iter().find(|it| it.unknown().is_some());
                inherited.copied().unwrap_or(unknown)
            }
            _ => return None,
        })
    }

    fn roll(&self, call: &Call) -> Option<(i32, i32)> {
        let range = match (call.key, call.arguments) {
            _ if self.told < Told::All => return None,
            ("HLP_RANDOM", &[Value::Integer(bound)]) => (0, bound.checked_sub(1)?),
            ("R_MAX", &[Value::Integer(most)]) => (0, most),
            ("R_MINMAX", &[Value::Integer(least), Value::Integer(most)]) => (least, most),
            _ => return None,
        };
        (range.0 <= range.1).then_some(range)
    }

    fn needs_numbers(key: &str) -> bool {
        key.starts_with("NPC_") || matches!(key, "HLP_RANDOM" | "R_MAX" | "R_MINMAX")
    }

    fn is_variable(key: &str) -> bool {
        is_engine_variable(key)
    }

    fn variable(&self, key: &str) -> Option<Value<'a>> {
        let (hit, game) = (self.hit, self.hit.formulas.game);
        Some(match (key, self.damage_in_register, game) {
            ("SELF", ..) => Value::This,
            ("OTHER", ..) => Value::pointer(ATTACKER),

            ("HERO", ..) if hit.victim.is_player() => Value::This,
            ("HERO", ..) if hit.attacker.is_player() => Value::pointer(ATTACKER),
            ("HERO", ..) => Value::Symbol(hit.content.find(hero_name(hit.content))?),
            (_, Some(damage), _) if key == damage_register(game) => Value::Integer(damage),
            ("ESP", Some(_), _) => Value::pointer(STACK),
            ("ESI", Some(_), _) => Value::pointer(DESCRIPTOR),
            ("EBP", Some(_), Game::Gothic2) | ("ECX" | "EDI", Some(_), Game::Gothic1) => {
                Value::This
            }
            ("EAX" | "EBX" | "ECX" | "EDX" | "ESI" | "EDI" | "EBP" | "ESP", ..) => Value::IN_GAME,
            _ => return None,
        })
    }

    fn is_missing_script_function(call: &Call) -> bool {
        !External::has_family_of(call.key)
    }
}
