//! A constant of one family where the field takes another. The compiler sees only numbers.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::catalog::WRONG_CONSTANT;

use crate::daedalus::{Binary, Constants, Depth, Ident, Named, Op, Program, Script, key_of};
use crate::gothic::content::Content;
use crate::gothic::families::{ATTRIBUTES, DAMAGE_KINDS, constants_for_index, constants_for_value};
use crate::ide::words::{list, quote};
use crate::ide::{Finding, Findings, Safety};
use crate::text::{PathKey, Source, Span};

#[derive(Clone, Copy, PartialEq)]
enum Field {
    Attribute,
    Protection,
    Damage,
    DamageType,
}

/// With Ikarus's names for them. A mod's own class may use such a field in any way.
const ENGINE_CLASSES: [&str; 5] = ["C_NPC", "C_ITEM", "C_SPELL", "OCNPC", "OCITEM"];

impl Field {
    const ALL: [Self; 4] = [
        Self::Attribute,
        Self::Protection,
        Self::Damage,
        Self::DamageType,
    ];

    fn name(self) -> &'static str {
        match self {
            Self::Attribute => "attribute",
            Self::Protection => "protection",
            Self::Damage => "damage",
            Self::DamageType => "damagetype",
        }
    }

    fn prefix(self) -> &'static str {
        match self {
            Self::DamageType => constants_for_value(self.name())[0],
            _ => constants_for_index(self.name())[0],
        }
    }

    /// What follows the prefix in the name of each of its constants, in the order of their numbers.
    fn endings(self) -> [&'static str; 8] {
        match self {
            Self::Attribute => ATTRIBUTES.map(|(ending, _)| ending),
            _ => DAMAGE_KINDS,
        }
    }

    /// The number that means `ending` in this field.
    fn number(self, ending: &str) -> Option<i32> {
        let index = self.endings().iter().position(|own| *own == ending)? as i32;
        Some(if self == Self::DamageType {
            1 << index
        } else {
            index
        })
    }

    /// The field that one of the games' own constants is for, and the end of its name.
    fn of_constant(key: &str) -> Option<(Self, &str)> {
        Self::ALL.into_iter().find_map(|field| {
            let ending = key.strip_prefix(field.prefix())?;
            field.number(ending).and(Some((field, ending)))
        })
    }

    /// "`attribute[2]` is mana".
    fn meaning(self, number: i32) -> String {
        let kind = |index: usize| DAMAGE_KINDS[index].to_lowercase();
        let index = usize::try_from(number)
            .ok()
            .filter(|&index| index < DAMAGE_KINDS.len());
        let meaning = match (self, index) {
            (Self::DamageType, _) => {
                let bits = (0..DAMAGE_KINDS.len()).filter(|bit| number & (1 << bit) != 0);
                return match list(bits.map(kind)) {
                    kinds if kinds.is_empty() => "as `damagetype` that is no kind of damage".into(),
                    kinds => format!("as `damagetype` that means {kinds}"),
                };
            }
            (_, None) => "outside the array".into(),
            (Self::Attribute, Some(index)) => ATTRIBUTES[index].1.into(),
            (Self::Protection, Some(index)) => format!("the protection against {}", kind(index)),
            (Self::Damage, Some(index)) => format!("{} damage", kind(index)),
        };
        format!("`{}[{number}]` is {meaning}", self.name())
    }
}

struct WrongConstants(Vec<Finding>);

/// Gives the places that it has reported.
pub fn check(content: &Content, findings: &mut Findings) -> FxHashSet<(PathKey, Span)> {
    let mut places = FxHashSet::default();
    let mut scripts = content.judged();
    scripts.retain(|&it| {
        findings
            .only_in
            .is_none_or(|key| *key == content.tree(it).file.key)
    });
    for found in content.derive(&scripts, Depth::Signature, &(), check_scripts) {
        for finding in &found.0 {
            places.insert((finding.place.file.key.clone(), finding.place.span));
            findings.add(finding.clone());
        }
    }
    places
}

fn check_scripts(program: &dyn Program, (): &(), scripts: &[usize]) -> Vec<WrongConstants> {
    let mut constants = Constants::new(program);
    let check = |&script: &usize| {
        let (tree, mut found) = (program.tree(script), Vec::new());
        for field in Field::ALL {
            for node in tree.uses(Ident::of(field.name())) {
                for given in constants_given(field, tree, node) {
                    let (own, span) = (tree.name_span(node), tree.name_span(given));
                    if let Some(finding) = judge(field, &tree.file, span, &mut constants)
                        && is_engine_field(program, Named::at(program, script, own))
                        && matches!(Named::at(program, script, span), Some(Named::Global(_)))
                    {
                        found.push(finding);
                    }
                }
            }
        }
        WrongConstants(found)
    };
    scripts.iter().map(check).collect()
}

/// The node of the `A` of `[A]`, or for `damagetype` those of `= A | B;`. Anything more may be meant, such as `1 << A`.
fn constants_given(field: Field, tree: &Script, node: usize) -> impl Iterator<Item = usize> {
    let is_name = |node: &usize| matches!(tree.op(*node), Op::Name(_));
    let is_plain =
        |node| is_name(&node) || matches!(tree.op(node), Op::Binary(Binary::BitOr | Binary::Add));
    let nodes = match (field, tree.op(node)) {
        (Field::DamageType, _) => {
            // Its node follows that of the assignment, or that of its owner.
            let mut near = (node.saturating_sub(2)..node).filter_map(|node| tree.assignment(node));
            let assignment = near.find(|it| it.target.node == node && it.compound.is_none());
            let nodes = assignment.map(|it| it.value.nodes());
            nodes
                .filter(|nodes| nodes.clone().all(is_plain))
                .unwrap_or(0..0)
        }
        (_, Op::Element(_) | Op::FieldElement(_)) => node - 1..node,
        _ => 0..0,
    };
    nodes.filter(is_name)
}

/// A name that leads nowhere is taken for such a field, since a mod may lack the prototype or the class.
fn is_engine_field(program: &dyn Program, named: Option<Named>) -> bool {
    match named {
        Some(Named::Field(class, _)) => ENGINE_CLASSES.contains(&&*program.declaration(class).key),
        Some(_) => false,
        None => true,
    }
}

fn judge(
    field: Field,
    file: &Arc<Source>,
    span: Span,
    constants: &mut Constants,
) -> Option<Finding> {
    let (key, place) = (key_of(&file[span]), file.place(span));
    let (own_field, ending) = Field::of_constant(&key).filter(|&(own, _)| own != field)?;
    let number = constants.number(&key)?;
    // `protection[DAM_INDEX_EDGE]` does just what it says.
    if field.number(ending) == Some(number) {
        return None;
    }
    let meant = Some(format!("{}{ending}", field.prefix()))
        .filter(|meant| field.number(ending).is_some() && constants.number(meant).is_some());
    let advice = match &meant {
        Some(meant) => format!("Use `{meant}`."),
        None => format!(
            "That constant is for `{}`. Use one that starts with `{}` here.",
            own_field.name(),
            field.prefix()
        ),
    };
    let message = format!(
        "{} is {number}, and {}. {advice}",
        quote(place.text()),
        field.meaning(number)
    );
    Some(
        WRONG_CONSTANT
            .at(place, message)
            .respell(Safety::Unsafe, meant),
    )
}
