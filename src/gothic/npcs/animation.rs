//! The animation that a move plays, through an NPC's overlays, as OpenGothic picks it.

use super::equipment::Armament;
use super::externals::{Deed, Talent};
use super::numbers::Numbers;
use super::{Npc, Object};
use crate::daedalus::Value;
use crate::gothic::Project;
use crate::gothic::models::{Animation, ModelScript};
use crate::gothic::schema::{Engine, Game};

/// The only model that has overlays for weapon skills in the original games.
const HUMAN_MODEL: &str = "HUMANS";

/// The files that an NPC's animations come from.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Looks {
    /// As the script spells it.
    pub model: Option<String>,
    /// The latest wins. Nothing if they are unknown.
    overlays: Option<Vec<Overlay>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Overlay {
    /// A file's name, in upper case.
    Named(String),
    Skill(Stance, i32),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stance {
    Fist,
    OneHanded,
    TwoHanded,
}

impl Stance {
    fn of(npc: &Npc) -> Option<Self> {
        Some(match &npc.armament {
            Armament::Fists => Self::Fist,
            Armament::Weapon(weapon) if weapon.item.is_two_handed? => Self::TwoHanded,
            Armament::Weapon(_) => Self::OneHanded,
            Armament::Unknown => return None,
        })
    }

    /// As in the names of animations.
    fn word(self) -> &'static str {
        match self {
            Self::Fist => "Fist",
            Self::OneHanded => "1h",
            Self::TwoHanded => "2h",
        }
    }
}

impl Looks {
    pub(super) fn of(object: &Object, numbers: &Numbers) -> Self {
        let mut model = None;
        for effect in &object.effects {
            match effect.what {
                Deed::SetModel(Value::Text(name)) if effect.is_certain => model = Some(name.trim()),
                Deed::SetModel(_) | Deed::Anything => model = None,
                _ => {}
            }
        }
        Self {
            model: model.map(str::to_owned),
            overlays: overlays(object, numbers),
        }
    }
}

fn overlays(object: &Object, numbers: &Numbers) -> Option<Vec<Overlay>> {
    let mut overlays = Vec::new();
    for effect in &object.effects {
        match effect.what {
            Deed::ApplyOverlay(name) | Deed::RemoveOverlay(name) => {
                let (Value::Text(name), true) = (name, effect.is_certain) else {
                    return None;
                };
                let overlay = Overlay::Named(name.trim().to_uppercase());
                overlays.retain(|other| *other != overlay);
                if matches!(effect.what, Deed::ApplyOverlay(_)) {
                    overlays.push(overlay);
                }
            }
            Deed::SetTalent {
                aspect: Talent::Skill,
                talent,
                to,
            } => {
                let Some(stance) = numbers.stance_of_talent(talent?) else {
                    continue;
                };
                let skill = to.filter(|_| effect.is_certain)?;
                if (0..=2).contains(&skill) {
                    overlays
                        .retain(|other| !matches!(other, Overlay::Skill(of, _) if *of == stance));
                }
                if (1..=2).contains(&skill) {
                    overlays.push(Overlay::Skill(stance, skill));
                }
            }
            Deed::Anything => return None,
            _ => {}
        }
    }
    Some(overlays)
}

impl Numbers {
    fn stance_of_talent(&self, talent: i32) -> Option<Stance> {
        if self.one_handed_talent == Some(talent) {
            Some(Stance::OneHanded)
        } else {
            (self.two_handed_talent == Some(talent)).then_some(Stance::TwoHanded)
        }
    }
}

/// One animation of a move.
#[derive(Clone, Copy, PartialEq)]
enum Step {
    Forward,
    Left,
    Right,
    Parade,
    JumpBack,
    Strafe,
    Run,
    Turn,
}

use Step::{Forward, Left, Right};

/// The moves that play an animation.
pub const ANIMATED_MOVES: [i32; 11] = [6, 7, 8, 9, 10, 11, 17, 3, 5, 1, 4];

/// Where the engine picks a side at random, this has one of them.
fn steps(value: i32) -> &'static [Step] {
    match value {
        1 => &[Step::Run],
        3 => &[Step::JumpBack],
        4 => &[Step::Turn],
        5 => &[Step::Strafe],
        6 => &[Forward],
        7 => &[Left, Right],
        8 => &[Left, Forward],
        9 => &[Forward, Right, Left],
        10 => &[Left, Right, Left, Right],
        11 => &[Left, Right, Forward, Forward, Forward, Forward],
        17 => &[Step::Parade],
        _ => &[],
    }
}

/// What a move plays.
pub enum Played<'a> {
    /// One animation, or one for each blow of a combo.
    Found(Vec<(&'a ModelScript, &'a Animation)>),
    /// The name that no model script of the NPC has.
    Missing(String),
}

/// An NPC's model scripts.
pub struct Repertoire<'a> {
    /// In the order in which they are searched.
    scripts: Vec<&'a ModelScript>,
    /// Overlays that it has on, but that aren't in the project.
    pub missing_overlays: Vec<&'a str>,
    stance: Stance,
    game: Game,
    engine: Engine,
}

impl Project {
    /// Nothing where the NPC's model or weapon is unknown, or a file that decides its blows isn't in the project.
    pub fn repertoire<'a>(&'a self, npc: &'a Npc) -> Option<Repertoire<'a>> {
        let model = npc.looks.model.as_deref()?.to_uppercase();
        let base = self.models.get(&model)?;
        let stem = model.strip_suffix(".MDS").unwrap_or(&model);
        let stance = Stance::of(npc)?;
        let (mut scripts, mut missing_overlays) = (Vec::new(), Vec::new());
        for overlay in npc.looks.overlays.as_ref()?.iter().rev() {
            match overlay {
                Overlay::Named(name) => match self.models.get(name) {
                    Some(script) => scripts.push(script),
                    None => missing_overlays.push(name.as_str()),
                },
                Overlay::Skill(of, skill) => {
                    match self.models.get(&format!("{stem}_{}ST{skill}", of.word())) {
                        Some(script) => scripts.push(script),
                        None if *of == stance && stem == HUMAN_MODEL => return None,
                        None => {}
                    }
                }
            }
        }
        scripts.push(base);
        Some(Repertoire {
            scripts,
            missing_overlays,
            stance,
            game: self.game,
            engine: self.engine,
        })
    }
}

impl<'a> Repertoire<'a> {
    /// Nothing for a move without an animation, such as a wait.
    pub fn played(&self, value: i32, is_running: bool) -> Option<Played<'a>> {
        let steps = steps(value);
        let mut found = Vec::new();
        for &step in steps {
            let names = if is_running && steps == [Forward] {
                &[("t_", "AttackMove")]
            } else {
                self.names(step)
            };
            match self.find(names) {
                Some(animation) => found.push(animation),
                None => {
                    return Some(Played::Missing(
                        [names[0].0, self.stance.word(), names[0].1].concat(),
                    ));
                }
            }
        }
        (!found.is_empty()).then_some(Played::Found(found))
    }

    /// The names to try, each as what stands before and after the word for the stance.
    fn names(&self, step: Step) -> &'static [(&'static str, &'static str)] {
        let has_fists = self.stance == Stance::Fist;
        match step {
            Left if !has_fists => &[("t_", "AttackL")],
            Right if !has_fists => &[("t_", "AttackR")],
            Forward | Left | Right => &[("s_", "Attack")],
            // The letter in one game, and the digit in the other.
            Step::Parade if self.game == Game::Gothic1 => &[("t_", "Parade_O")],
            Step::Parade => &[("t_", "Parade_0")],
            Step::JumpBack if has_fists || self.engine == Engine::Original => {
                &[("t_", "ParadeJumpB"), ("t_", "JumpB")]
            }
            Step::JumpBack => &[("t_", "JumpB")],
            Step::Strafe => &[("t_", "RunStrafeL")],
            Step::Run => &[("s_", "RunL")],
            Step::Turn => &[("t_", "RunTurnL")],
        }
    }

    fn find(&self, names: &[(&str, &str)]) -> Option<(&'a ModelScript, &'a Animation)> {
        for word in [self.stance.word(), "", Stance::Fist.word()] {
            for &(before, after) in names {
                let mut key = [before, word, after].concat();
                key.make_ascii_uppercase();
                for &script in &self.scripts {
                    if let Some(animation) = script.animation(&key) {
                        return Some((script, animation));
                    }
                }
            }
        }
        None
    }
}
