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
const NO_HITPOINTS: Reason = Reason::Undeclared("ATR_HITPOINTS");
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
    Hooks(Hooks),
    Named(Id, DamageCall),
    /// The function that `after` names, which finds the hit as the hooks have left it.
    HooksThenNamed(Hooks, Id, DamageCall),
    NotRun(Reason),
}

/// Those at the start of the engine's function, then those at the usual place.
type Hooks = [Vec<Id>; 2];

impl Formula {
    pub fn find(content: &Content, game: Game, setting: Option<&DamageSetting>) -> Self {
        let mut code = own_damage_code(content, game);
        let way = match setting {
            None => Way::of(&code),
            Some(DamageSetting::Original) => Way::Original,
            Some(DamageSetting::Call(call)) => match call.find(content) {
                // It takes the hit from the engine's registers.
                Ok(id)
                    if !call.is_after && hooked_functions(&code, Hooked::AsUsual).contains(&id) =>
                {
                    Way::Hooks([hooked_functions(&code, Hooked::AtStart), vec![id]])
                }
                Ok(id) => {
                    code.retain(|it| it.function != Some(id));
                    code.push(OwnDamageCode::of(content, id, Hooked::BySettings));
                    let hooks =
                        [Hooked::AtStart, Hooked::AsUsual].map(|it| hooked_functions(&code, it));
                    if call.is_after && !hooks[1].is_empty() {
                        Way::HooksThenNamed(hooks, id, call.clone())
                    } else {
                        Way::Named(id, call.clone())
                    }
                }
                Err(_) => Way::NotRun(WRONG_SETTING),
            },
        };
        Self { code, way }
    }

    pub fn note(&self, content: &Content) -> Option<String> {
        let names = |wanted: &dyn Fn(Hooked) -> bool| {
            list(self.code.iter().filter(|it| wanted(it.hooked)).map(|code| {
                let place = file_and_line(&code.place.file, code.place.span.start);
                format!("{} ({place})", quote(&code.name))
            }))
        };
        let found = names(&|it| it != Hooked::Harmless);
        let is_run = "It is run for melee, for one blow on a victim who stands and has all its hit points. \
            What a blow leaves for later isn't counted.";
        let note = match &self.way {
            Way::Engine if self.code.is_empty() => None,
            Way::Engine => Some(format!(
                "This mod hooks {} into the engine's damage code. That isn't run, since it doesn't seem to change a hit.",
                names(&|_| true)
            )),
            Way::Original if found.is_empty() => None,
            Way::Original => Some(format!(
                "This mod has its own damage code, {found}. \
                As [damage] in combat-ls.toml asks, damage and hits here follow the original formula."
            )),
            Way::Hooks(_) => Some(format!(
                "This mod has its own damage code, {found}. {is_run}"
            )),
            Way::Named(..) | Way::HooksThenNamed(..) => {
                let runs_hooks = matches!(self.way, Way::HooksThenNamed(..));
                let runs_first = |it| runs_hooks && matches!(it, Hooked::AtStart | Hooked::AsUsual);
                let first = names(&runs_first);
                let left_out = names(&|it| {
                    !runs_first(it) && !matches!(it, Hooked::BySettings | Hooked::Harmless)
                });
                let named = names(&|it| it == Hooked::BySettings);
                let mut note = format!("The setting [damage] names {named}");
                if !first.is_empty() {
                    note += &format!(", which runs after {first}");
                }
                if !left_out.is_empty() {
                    note += &format!(", so {left_out} isn't run");
                }
                Some(format!("{note}. {is_run}"))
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
            (Way::Named(id, _) | Way::HooksThenNamed(_, id, _), _) => *id,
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
            let results = hit.odds(&mut machine, blamed, &cast, |machine| {
                blow.run(machine, &self.way)
            });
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

fn hooked_functions(code: &[OwnDamageCode], hooked: Hooked) -> Vec<Id> {
    let wanted = code.iter().filter(|it| it.hooked == hooked);
    wanted.filter_map(|it| it.function).collect()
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
        let mut before = self.hitpoints(machine);
        let mut result = match way {
            Way::Hooks(hooks) | Way::HooksThenNamed(hooks, ..) => self.run_hooks(machine, hooks)?,
            _ => Value::Integer(self.damage),
        };
        if let Way::Named(id, call) | Way::HooksThenNamed(_, id, call) = way {
            let damage = match number(machine.settle(result)) {
                Ok(damage) => damage,
                unknown => return Ok(unknown),
            };
            let blow = Self { damage, ..self };
            if call.is_after {
                let taken = blow.take_off(machine);
                before = before.and_then(|before| Ok(before.saturating_sub(taken?)));
            }
            result = blow.run_named(machine, *id, call)?;
        }
        let (result, left) = (number(machine.settle(result)), self.hitpoints(machine));
        Ok(result
            .and_then(|result| Ok(result.saturating_add(before?.saturating_sub(left?)).max(0))))
    }

    /// The victim's, at this moment.
    fn hitpoints(self, machine: &mut Machine<'a>) -> Known<i32> {
        let index = self.hit.hitpoints_index().ok_or(NO_HITPOINTS)?;
        let attributes = machine.this().field("ATTRIBUTE");
        let at = usize::try_from(index).ok();
        match at.and_then(|at| attributes.get(at).copied()) {
            Some(hitpoints) => number(machine.settle(hitpoints)),
            None => fields::element(machine.this(), "ATTRIBUTE", Ok(index)),
        }
    }

    /// As the engine does. Tells what the victim has lost, which is no more than it had.
    fn take_off(self, machine: &mut Machine<'a>) -> Known<i32> {
        let index = self.hit.hitpoints_index().ok_or(NO_HITPOINTS)?;
        let before = self.hitpoints(machine)?;
        let by = Value::Integer(-self.damage.max(0));
        change_attribute(machine.this(), Value::Integer(index), by);
        Ok(before.saturating_sub(self.hitpoints(machine)?))
    }

    fn run_hooks(
        self,
        machine: &mut Machine<'a>,
        [first, usual]: &Hooks,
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
