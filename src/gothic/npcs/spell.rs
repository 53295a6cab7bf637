//! A spell's values, and which spell a number stands for.

use super::damage_types::DamageTypes;
use super::externals::Object;
use super::fields;
use super::known::{Known, Reason, text};
use super::numbers::Numbers;
use super::subject::Subject;
use crate::daedalus::{Constants, Id, Program, Value, key_of};
use crate::text::Place;

/// By a spell's number: the end of its instance's name, and the name that players see.
const INSTANCE_NAMES: &str = "spellFxInstanceNames";
const DISPLAY_NAMES: &str = "TXT_SPELLS";
const INSTANCE_PREFIX: &str = "SPELL_";

#[derive(Clone)]
pub struct Spell {
    pub id: Id,
    /// In its declaration.
    pub name: Place,
    pub display_name: Option<String>,
    /// Of several that share the instance, the first or the one that it was asked for by.
    pub(super) number: Option<i32>,
    /// The bits of `targetCollectType`.
    pub(super) targets: Known<i32>,
    /// For each level that it is charged to.
    pub damage: Known<i32>,
    pub types: Known<DamageTypes>,
}

/// How much of a spell gets to the victim, before its protection.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Share {
    None,
    Half,
    Full,
    Double,
}

impl Share {
    /// From what the scripts answer.
    pub(super) fn of_bits(bits: i32) -> Self {
        match bits {
            _ if bits & 4 != 0 => Self::Half,
            _ if bits & 8 != 0 => Self::Double,
            _ if bits & 3 != 0 => Self::Full,
            _ => Self::None,
        }
    }

    pub(super) fn of(self, damage: i64) -> i64 {
        damage * [0, 1, 2, 4][self as usize] / 2
    }

    /// As in "half damage".
    pub fn word(self) -> &'static str {
        ["no", "half", "full", "double"][self as usize]
    }
}

impl Spell {
    pub(super) fn read(
        program: &dyn Program,
        id: Id,
        object: &Object,
        numbers: &Numbers,
        constants: &mut Constants,
    ) -> Self {
        let listed = numbers_of(&program.declaration(id).key, constants).unwrap_or_default();
        Self {
            id,
            name: program.declared_name(id),
            display_name: display_name(&listed, constants),
            number: listed.first().and_then(|&it| it.try_into().ok()),
            targets: fields::number(object, "TARGETCOLLECTTYPE"),
            damage: fields::number(object, "DAMAGE_PER_LEVEL"),
            types: DamageTypes::of(object, numbers),
        }
    }

    /// The games' prototype gives 1 to those that heal, summon or the like.
    pub fn is_harmless(&self) -> bool {
        self.damage.is_ok_and(|damage| damage <= 1)
    }

    /// The name that players see, or else the one in the scripts.
    pub fn known_as(&self) -> &str {
        self.display_name.as_deref().unwrap_or(self.name.text())
    }
}

fn numbers_of(key: &str, constants: &mut Constants) -> Option<Vec<usize>> {
    let ending = key.strip_prefix(INSTANCE_PREFIX)?;

    let endings = constants.values_at(constants.find(&key_of(INSTANCE_NAMES))?);
    let is_ours = |value| matches!(value, Value::Text(text) if text.eq_ignore_ascii_case(ending));
    let numbers = (0..endings.len()).filter(|&number| is_ours(endings[number]));
    Some(numbers.collect())
}

/// Nothing where several spells with different names share the instance.
fn display_name(numbers: &[usize], constants: &mut Constants) -> Option<String> {
    let shown = constants.values_at(constants.find(DISPLAY_NAMES)?);
    let name = *shown.get(*numbers.first()?)?;
    let is_shared = numbers.iter().any(|&at| shown.get(at) != Some(&name));
    let name = text(name).ok()??;
    (!is_shared).then(|| name.to_owned())
}

pub(super) fn spell_numbered(
    program: &dyn Program,
    constants: &mut Constants,
    number: i32,
) -> Known<Id> {
    const NO_SPELL: Reason = Reason::Other(
        "`spellFxInstanceNames` gives no declared `Spell_` instance for the spell's number",
    );
    let names = constants.find(&key_of(INSTANCE_NAMES));
    let names = constants.values_at(names.ok_or(Reason::Undeclared(INSTANCE_NAMES))?);
    let name = usize::try_from(number).ok().and_then(|at| names.get(at));
    let ending = text(*name.ok_or(NO_SPELL)?)?.ok_or(NO_SPELL)?;
    let id = program.find(&key_of(&format!("{INSTANCE_PREFIX}{ending}")));
    id.filter(|&id| Subject::of(program, id) == Some(Subject::Spell))
        .ok_or(NO_SPELL)
}
