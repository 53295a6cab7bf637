//! The animation that a move plays, through an NPC's overlays, as OpenGothic picks it.

use super::kinds::Skill;
use super::known::Reason;
use super::looks::Overlay;
use super::npc::Npc;
use crate::daedalus::Program;
use crate::gothic::models::{Animation, ModelScript, Models};
use crate::gothic::schema::Step::{Forward, Left, Right};
use crate::gothic::schema::{Engine, Game, Move, Step};

/// The only model that has overlays for weapon skills in the original games.
const HUMAN_MODEL: &str = "HUMANS";

/// As in the names of animations. No skill stands for fists.
fn stance_word(skill: Option<Skill>) -> &'static str {
    match skill {
        None => "Fist",
        Some(Skill::TwoHanded) => "2h",
        Some(_) => "1h",
    }
}

/// Why an NPC's animations aren't known.
pub enum NoAnimations {
    NoModelScripts,
    Unknown(Reason),
    /// The name of a model script that decides its blows.
    Unread(String),
}

impl From<Reason> for NoAnimations {
    fn from(why: Reason) -> Self {
        Self::Unknown(why)
    }
}

impl NoAnimations {
    pub fn words(&self, program: &dyn Program, models: &Models) -> String {
        match self {
            Self::NoModelScripts => {
                "no model scripts (.mds) were found. Put them in a folder `Anims` beside \
                `Scripts`, or set `game-dir` in combat-ls.toml"
                    .into()
            }
            Self::Unknown(why) => why.words(program),
            Self::Unread(name) => models.why_not(name).unwrap_or_default(),
        }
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
    /// Overlays that it has on, but that aren't in the project or can't be read.
    pub missing_overlays: Vec<&'a str>,
    /// That of its weapon.
    skill: Option<Skill>,
    game: Game,
    engine: Engine,
}

impl<'a> Repertoire<'a> {
    pub fn new(
        models: &'a Models,
        npc: &'a Npc,
        game: Game,
        engine: Engine,
    ) -> Result<Self, NoAnimations> {
        if models.is_empty() {
            return Err(NoAnimations::NoModelScripts);
        }
        let name = npc.looks.model.as_ref().map_err(|&why| why)?.as_deref();
        let name = name.ok_or(Reason::Other("no call of `Mdl_SetVisual` gives it a model"))?;
        let base = models.get(name);
        let base = base.ok_or_else(|| NoAnimations::Unread(name.into()))?;
        let model = name.to_uppercase();
        let stem = model.strip_suffix(".MDS").unwrap_or(&model);
        let weapon = npc.weapon.as_ref().map_err(|&why| why)?.as_ref();
        let skill = weapon.map(|weapon| weapon.item.skill).transpose()?;
        let (mut scripts, mut missing_overlays) = (Vec::new(), Vec::new());
        let overlays = npc.looks.overlays.as_ref().map_err(|&why| why)?;
        for overlay in overlays.iter().rev() {
            match overlay {
                Overlay::Named(name) => match models.get(name) {
                    Some(script) => scripts.extend(with_patch(models, name, script)?),
                    None if models.has(name) => return Err(NoAnimations::Unread(name.clone())),
                    None => missing_overlays.push(name.as_str()),
                },
                &Overlay::Skill(of, level) => {
                    let name = format!("{stem}_{}ST{level}.MDS", stance_word(Some(of)));
                    let must_be_there = stem == HUMAN_MODEL || models.has(&name);
                    match models.get(&name) {
                        Some(script) => scripts.extend(with_patch(models, &name, script)?),
                        None if Some(of) == skill && must_be_there => {
                            return Err(NoAnimations::Unread(name));
                        }
                        None => {}
                    }
                }
            }
        }
        scripts.extend(with_patch(models, name, base)?);
        Ok(Self {
            scripts,
            missing_overlays,
            skill,
            game,
            engine,
        })
    }

    /// The seconds after which its blow lands, if it has one.
    pub fn hits(&self, animation: &Animation) -> Vec<f64> {
        Vec::from_iter(animation.hit(self.start_of(animation)))
    }

    pub fn seconds(&self, animation: &Animation) -> Option<f64> {
        animation.seconds(self.start_of(animation))
    }

    /// OpenGothic takes the tags' numbers for frames of the source file.
    fn start_of(&self, animation: &Animation) -> u32 {
        match self.engine {
            Engine::Original => 0,
            Engine::OpenGothic => animation.first_frame,
        }
    }

    /// Nothing for a move without an animation, such as a wait.
    pub fn played(&self, value: i32, is_running: bool) -> Option<Played<'a>> {
        let steps = Move::of(value)?.plays;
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
                        [names[0].0, stance_word(self.skill), names[0].1].concat(),
                    ));
                }
            }
        }
        (!found.is_empty()).then_some(Played::Found(found))
    }

    /// The names to try, each as what stands before and after the word for the stance.
    fn names(&self, step: Step) -> &'static [(&'static str, &'static str)] {
        let has_fists = self.skill.is_none();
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
        for word in [stance_word(self.skill), "", stance_word(None)] {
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

/// What a Ninja patch adds to a model script is searched before it.
fn with_patch<'a>(
    models: &'a Models,
    name: &str,
    script: &'a ModelScript,
) -> Result<Vec<&'a ModelScript>, NoAnimations> {
    let patch = Models::patch_name(name);
    match models.get(&patch) {
        Some(patch) => Ok(vec![patch, script]),
        None if models.has(&patch) => Err(NoAnimations::Unread(patch)),
        None => Ok(vec![script]),
    }
}
