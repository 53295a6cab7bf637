//! A constant of one family where the field takes another. The compiler sees only numbers.

use std::ops::Range;

use super::catalog::WRONG_CONSTANT;
use super::reach::check_batches;
use crate::cancel::stop_if_cancelled;
use crate::daedalus::{Constants, Name, Named, Program, Resolver, Token, code_tokens, mentions};
use crate::gothic::content::Content;
use crate::gothic::families::{ATTRIBUTES, DAMAGE_KINDS, constants_for_index, constants_for_value};
use crate::ide::words::{list, quote};
use crate::ide::{Finding, Findings, Safety};
use crate::text::{Place, Span, content};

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

pub fn check(program: &Content, findings: &mut Findings) {
    for batch in check_batches(program, findings, check_batch, |_, _| false) {
        batch
            .0
            .iter()
            .for_each(|finding| findings.add(finding.clone()));
    }
}

fn check_batch(program: &Content, scripts: Range<usize>) -> WrongConstants {
    let (mut resolver, mut constants) = (Resolver::new(program), Constants::new(program));
    let mut found = Vec::new();
    for position in scripts {
        stop_if_cancelled();
        let file = &program.script(position).file;
        if file.is_compiled {
            continue;
        }
        let (text, all) = (file.text(), content(file.text()));
        for field in Field::ALL {
            for name in mentions(text, all, field.name()) {
                for given in constants_after(field, text, Span::new(name.span.end, all.end)) {
                    let place = file.place(given.span);
                    if let Some(finding) = judge(field, place, &mut constants)
                        && is_engine_field(program, resolver.resolve(position, &name))
                        && matches!(resolver.resolve(position, &given), Some(Named::Global(_)))
                    {
                        found.push(finding);
                    }
                }
            }
        }
    }
    WrongConstants(found)
}

/// The `A` of `[A]`, or for `damagetype` the names of `= A | B;`. Anything more may be meant, such as `1 << A`.
fn constants_after(field: Field, text: &str, rest: Span) -> Vec<Token<'_>> {
    let (start, end) = if field == Field::DamageType {
        ("=", ";")
    } else {
        ("[", "]")
    };
    let mut tokens = code_tokens(text, rest).filter(|token| !token.is_any(&["(", ")"]));
    let mut names = Vec::new();
    if !tokens.next().is_some_and(|token| token.is(start)) {
        return names;
    }
    while let (Some(name), Some(next)) = (tokens.next(), tokens.next()) {
        names.push(name);
        if next.is(end) {
            return names;
        }
        if field != Field::DamageType || !next.is_any(&["|", "+"]) {
            break;
        }
    }
    Vec::new()
}

/// A name that leads nowhere is taken for such a field, since a mod may lack the prototype or the class.
fn is_engine_field(program: &Content, named: Option<Named>) -> bool {
    match named {
        Some(Named::Field(class, _)) => ENGINE_CLASSES.contains(&&*program.head(class).key),
        Some(_) => false,
        None => true,
    }
}

fn judge(field: Field, place: Place, constants: &mut Constants) -> Option<Finding> {
    let key = Name::key(place.text());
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
