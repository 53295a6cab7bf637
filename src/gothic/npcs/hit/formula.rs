//! A mod's own damage code: which it is, and what it makes of a blow.

use super::hooks::{Hooked, OwnDamageCode, own_damage_code};
use super::scene::{ATTACKER, DESCRIPTOR, Hit, Machine, Told, damage_register};
use super::setting::{Argument, DamageCall, DamageSetting};
use crate::daedalus::{Assumed, Cause, Id, Program, Unknown, Value, file_and_line};
use crate::gothic::content::Content;
use crate::gothic::npcs::damage::Attack;
use crate::gothic::npcs::externals::change_attribute;
use crate::gothic::npcs::fields;
use crate::gothic::npcs::hits::Damage;
use crate::gothic::npcs::known::{Known, Reason, number};
use crate::gothic::schema::Game;
use crate::ide::words::{list, quote};

/// Gothic Free Aim starts with it.
const FREE_AIM: &str = "GFA_Init";

const ONLY_MELEE: Reason = Reason::NotRun("combat-ls runs it only for melee");
const WRONG_SETTING: Reason = Reason::NotRun("the setting [damage] names no function that fits");

pub struct Formula {
    /// All that was found, and the function that the settings name.
    pub code: Vec<OwnDamageCode>,
    way: Way,
}

enum Way {
    /// Nothing in the scripts changes it.
    Engine,
    /// The settings ask for the engine's.
    Original,
    /// Those at the start of the engine's function, then those at the usual place.
    Hooks([Vec<Id>; 2]),
    Named(Id, DamageCall),
    NotRun(Reason),
}

impl Formula {
    pub fn find(content: &Content, game: Game, setting: Option<&DamageSetting>) -> Self {
        let mut code = own_damage_code(content, game);
        let way = match setting {
            None => Way::of(&code),
            Some(DamageSetting::Original) => Way::Original,
            Some(DamageSetting::Call(call)) => match call.find(content) {
                // It takes the hit from the engine's registers.
                Ok(id) if !call.is_after && is_usual_hook(&code, id) => {
                    let at_start = code.iter().filter(|it| it.hooked == Hooked::AtStart);
                    Way::Hooks([at_start.filter_map(|it| it.function).collect(), vec![id]])
                }
                Ok(id) => {
                    code.retain(|it| it.function != Some(id));
                    code.push(OwnDamageCode::of(content, id, Hooked::BySettings));
                    Way::Named(id, call.clone())
                }
                Err(_) => Way::NotRun(WRONG_SETTING),
            },
        };
        Self { code, way }
    }

    pub fn note(&self, content: &Content) -> Option<String> {
        let names = |wanted: fn(Hooked) -> bool| {
            list(self.code.iter().filter(|it| wanted(it.hooked)).map(|code| {
                let place = file_and_line(&code.place.file, code.place.span.start);
                format!("{} ({place})", quote(&code.name))
            }))
        };
        let found = names(|it| it != Hooked::Harmless);
        let is_run = "It is run for melee, for one blow on a victim who stands and has all its hit points. \
            What a blow leaves for later isn't counted.";
        let note = match &self.way {
            Way::Engine if self.code.is_empty() => None,
            Way::Engine => Some(format!(
                "This mod hooks {} into the engine's damage code. That isn't run, since it doesn't seem to change a hit.",
                names(|_| true)
            )),
            Way::Original if found.is_empty() => None,
            Way::Original => Some(format!(
                "This mod has its own damage code, {found}. \
                As [damage] in combat-ls.toml asks, damage and hits here follow the original formula."
            )),
            Way::Hooks(_) => Some(format!(
                "This mod has its own damage code, {found}. {is_run}"
            )),
            Way::Named(..) => {
                let named = names(|it| it == Hooked::BySettings);
                let in_place =
                    match names(|it| !matches!(it, Hooked::BySettings | Hooked::Harmless)) {
                        others if others.is_empty() => others,
                        others => format!(", so {others} isn't run"),
                    };
                Some(format!(
                    "The setting [damage] names {named}{in_place}. {is_run}"
                ))
            }
            Way::NotRun(why) if *why == WRONG_SETTING => Some(
                "Damage and hits are unknown until [damage] in combat-ls.toml is corrected.".into(),
            ),
            Way::NotRun(why) => Some(format!(
                "Damage and hits are unknown because of {found}: {}.",
                why.words(content)
            )),
        };
        let free_aim = content
            .find(FREE_AIM)
            .map(|_| "Gothic Free Aim's head shots aren't counted.".into());
        let notes: Vec<String> = note.into_iter().chain(free_aim).collect();
        (!notes.is_empty()).then(|| notes.join(" "))
    }

    pub fn apply(&self, hit: Hit, by_engine: Damage) -> Known<Damage> {
        let blamed = match (&self.way, hit.attack) {
            (Way::Engine | Way::Original, _) => return Ok(by_engine),
            (Way::NotRun(why), _) => return Err(*why),
            (_, Attack::Ranged(_) | Attack::Spell(_)) => return Err(ONLY_MELEE),
            (Way::Hooks([first, usual]), _) => *usual.first().unwrap_or_else(|| &first[0]),
            (Way::Named(id, _), _) => *id,
        };
        let (mut machine, mut cast) = hit.stage(Told::All);
        let (mut odds, mut assumes) = (Vec::new(), Assumed::new());
        let fighters = cast.others.len();
        for (is_critical, damage, chance) in [
            (false, by_engine.normal, 1.0 - by_engine.chance),
            (true, by_engine.critical, by_engine.chance),
        ] {
            if chance == 0.0 {
                continue;
            }
            cast.others.truncate(fighters);
            hit.add_memory(&mut cast, is_critical);
            let blow = Blow {
                hit,
                damage,
                is_critical,
            };
            let results = machine.odds(blamed, &cast, |machine| blow.run(machine, &self.way));
            for (damage, share) in results.map_err(Reason::OwnCode)? {
                odds.push((damage.map_err(Reason::in_own_code)?, chance * share));
            }
            assumes.extend(machine.assumed());
        }

        let mut damage = Damage::of_odds(odds);
        damage.assumes = assumes;
        Ok(damage)
    }
}

fn is_usual_hook(code: &[OwnDamageCode], function: Id) -> bool {
    let mut usual = code.iter().filter(|it| it.hooked == Hooked::AsUsual);
    usual.any(|it| it.function == Some(function))
}

impl Way {
    fn of(code: &[OwnDamageCode]) -> Self {
        let mut hooks = [Vec::new(), Vec::new()];
        for code in code {
            let why = match (code.hooked, code.function) {
                (Hooked::Harmless, _) => continue,
                (Hooked::AtStart | Hooked::AsUsual, Some(function)) => {
                    hooks[usize::from(code.hooked == Hooked::AsUsual)].push(function);
                    continue;
                }
                (Hooked::UnderCondition, _) => {
                    "a global variable decides whether it is hooked. Set that under [globals]"
                }
                (Hooked::ByUnusedCode, _) => "nothing seems to call the function that hooks it",
                (_, None) => "its hook names no function that a script declares",
                (Hooked::ByPlugin, _) => "a Union plugin calls it",
                _ => "it is hooked at an address that combat-ls doesn't know",
            };
            return Self::NotRun(Reason::NotRun(why));
        }
        if hooks.iter().all(Vec::is_empty) {
            Self::Engine
        } else {
            Self::Hooks(hooks)
        }
    }
}

/// With what the engine has rolled for it.
#[derive(Clone, Copy)]
struct Blow<'a> {
    hit: Hit<'a>,
    damage: i32,
    is_critical: bool,
}

impl<'a> Blow<'a> {
    /// What the code gives, and what it has taken from the victim itself.
    fn run(self, machine: &mut Machine<'a>, way: &Way) -> Result<Known<i32>, Unknown> {
        let index = self.hit.hitpoints_index();
        let index = index.ok_or(Reason::Undeclared("ATR_HITPOINTS"));
        if let (Way::Named(_, DamageCall { is_after: true, .. }), Ok(index)) = (way, index) {
            change_attribute(
                machine.this(),
                Value::Integer(index),
                Value::Integer(-self.damage),
            );
        }
        let before = fields::element(machine.this(), "ATTRIBUTE", index);
        let result = match way {
            Way::Hooks(hooks) => self.run_hooks(machine, hooks)?,
            Way::Named(id, call) => self.run_named(machine, *id, call)?,
            _ => Value::Integer(self.damage),
        };
        let at = index.ok().and_then(|it| usize::try_from(it).ok());
        let left = at.and_then(|at| machine.this().field("ATTRIBUTE").get(at).copied());
        let [result, left] =
            [result, left.unwrap_or(Value::Integer(0))].map(|it| number(machine.settle(it)));
        Ok(result
            .and_then(|result| Ok(result.saturating_add(before?.saturating_sub(left?)).max(0))))
    }

    fn run_hooks(
        self,
        machine: &mut Machine<'a>,
        [first, usual]: &[Vec<Id>; 2],
    ) -> Result<Value<'a>, Unknown> {
        machine.externals.damage_in_register = Some(self.damage);
        let descriptor = machine.fields_of_other(DESCRIPTOR).to_vec();
        for &hook in first {
            machine.call(hook, &[])?;
            // The engine would work with another blow than it was taken to.
            if machine.fields_of_other(DESCRIPTOR) != descriptor {
                return Err(Unknown::of(Cause::Unreadable, hook));
            }
        }
        for &hook in usual {
            machine.call(hook, &[])?;
        }
        let register = self.register();
        match (self.written_register(machine), register, usual.first()) {
            (Some(damage), _, Some(_)) => Ok(damage),
            (_, None, Some(&hook)) => Err(Unknown::of(Cause::Unreadable, hook)),
            _ => Ok(Value::Integer(self.damage)),
        }
    }

    fn register(self) -> Option<Id> {
        let name = damage_register(self.hit.formulas.game);
        self.hit.content.find(name)
    }

    fn written_register(self, machine: &Machine<'a>) -> Option<Value<'a>> {
        let (register, mut written) = (self.register()?, machine.written_globals());
        Some(written.find(|&(id, _)| id == register)?.1)
    }

    fn run_named(
        self,
        machine: &mut Machine<'a>,
        id: Id,
        call: &DamageCall,
    ) -> Result<Value<'a>, Unknown> {
        let arguments = call.arguments.iter().map(|argument| match *argument {
            Argument::Attacker => Value::pointer(ATTACKER),
            Argument::Victim => Value::This,
            Argument::Damage => Value::Integer(self.damage),
            Argument::Descriptor => Value::pointer(DESCRIPTOR),
            Argument::Critical => self.is_critical.into(),
            Argument::Number(number) => Value::Integer(number),
        });
        let result = machine.call(id, &Vec::from_iter(arguments))?;
        Ok(match self.hit.content.declaration(id).has_type("void") {
            _ if call.is_after => Value::Integer(self.damage),
            // What a register means depends on where it is hooked.
            true if self.written_register(machine).is_some() => {
                return Err(Unknown::of(Cause::Unreadable, id));
            }
            true => Value::Integer(0),
            false => result,
        })
    }
}
