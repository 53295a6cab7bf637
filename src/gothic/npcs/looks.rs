//! The files that an NPC's animations come from.

use super::externals::{NpcChange, Object, Talent};
use super::kinds::Skill;
use super::known::{Known, certain, number, text};
use super::numbers::Numbers;

pub struct Looks {
    /// As the script spells it. Nothing if no call names one.
    pub model: Known<Option<String>>,
    /// The latest wins.
    pub(super) overlays: Known<Vec<Overlay>>,
}

#[derive(Clone, PartialEq)]
pub(super) enum Overlay {
    /// A file's name, in upper case.
    Named(String),
    /// With its level, 1 or 2.
    Skill(Skill, i32),
}

impl Looks {
    pub(super) fn of(object: &Object, numbers: &Numbers) -> Self {
        let mut model = Ok(None);
        for effect in object.effects() {
            match effect.what {
                NpcChange::SetModel(name) => model = certain(effect.condition).and(text(name)),
                NpcChange::Anything(why) => model = Err(why.into()),
                _ => {}
            }
        }
        Self {
            model: model.map(|name| name.map(str::to_owned)),
            overlays: overlays(object, numbers),
        }
    }
}

fn overlays(object: &Object, numbers: &Numbers) -> Known<Vec<Overlay>> {
    let mut overlays = Vec::new();
    for effect in object.effects() {
        match effect.what {
            NpcChange::ApplyOverlay(name) | NpcChange::RemoveOverlay(name) => {
                certain(effect.condition)?;
                let Some(name) = text(name)? else { continue };
                let overlay = Overlay::Named(name.to_uppercase());
                overlays.retain(|other| *other != overlay);
                if matches!(effect.what, NpcChange::ApplyOverlay(_)) {
                    overlays.push(overlay);
                }
            }
            NpcChange::SetTalent {
                aspect: Talent::Skill,
                talent,
                to,
            } => {
                let talent = number(talent)?;
                let mut melee = [Skill::OneHanded, Skill::TwoHanded].into_iter();
                let Some(skill) =
                    melee.find(|&skill| numbers.talents[skill as usize] == Ok(talent))
                else {
                    continue;
                };
                certain(effect.condition)?;
                let level = number(to)?;
                if (0..=2).contains(&level) {
                    overlays
                        .retain(|other| !matches!(other, Overlay::Skill(of, _) if *of == skill));
                }
                if (1..=2).contains(&level) {
                    overlays.push(Overlay::Skill(skill, level));
                }
            }
            NpcChange::Anything(why) => return Err(why.into()),
            _ => {}
        }
    }
    Ok(overlays)
}
