//! The inventory's lines are free text, so they can say something else than the item has.

use std::iter::once;

use super::catalog::ITEM_TEXT_DIFFERS;
use super::causes::{Mistake, add_by_cause};

use crate::daedalus::{Constants, Id, Program, Value};
use crate::gothic::content::Content;
use crate::gothic::npcs::{Attribute, DamageKind, Item, ItemKind, Skill};
use crate::ide::words::quote;
use crate::ide::{Finding, Findings, Safety};
use crate::text::Place;

#[derive(Clone, Copy)]
enum Claim {
    Damage,
    Need(Attribute),
    Protection(DamageKind),
    Hands(Skill),
}

const ONE_HANDED: &str = "NAME_OneHanded";
const TWO_HANDED: &str = "NAME_TwoHanded";

/// The constants that both games use for these lines.
const LINES: [(&str, Claim); 11] = [
    ("NAME_Damage", Claim::Damage),
    ("NAME_Str_needed", Claim::Need(Attribute::Strength)),
    ("NAME_Dex_needed", Claim::Need(Attribute::Dexterity)),
    ("NAME_Mana_needed", Claim::Need(Attribute::Mana)),
    ("NAME_Prot_Edge", Claim::Protection(DamageKind::Edge)),
    ("NAME_Prot_Blunt", Claim::Protection(DamageKind::Blunt)),
    ("NAME_Prot_Point", Claim::Protection(DamageKind::Point)),
    ("NAME_Prot_Fire", Claim::Protection(DamageKind::Fire)),
    ("NAME_Prot_Magic", Claim::Protection(DamageKind::Magic)),
    (ONE_HANDED, Claim::Hands(Skill::OneHanded)),
    (TWO_HANDED, Claim::Hands(Skill::TwoHanded)),
];

/// A line whose constant this project declares.
struct Line<'a> {
    constant: &'static str,
    text: &'a str,
    claim: Claim,
}

struct Difference {
    /// "with damage 50", and "it really is 60".
    shown: String,
    real: String,
    /// What would make the line true: a number, or the other line's constant.
    correction: String,
}

/// A line such as `COUNT[2] = 50;`.
struct Write {
    declaration: Id,
    index: String,
    value: Place,
}

pub fn check(content: &Content, findings: &mut Findings) {
    add_by_cause(mistakes(content).iter(), "item", findings);
}

fn mistakes(content: &Content) -> Vec<Mistake> {
    let (lines, mut found) = (declared_lines(content), Vec::new());
    for item in &content.all_items() {
        for (text, count) in &item.inventory {
            // Two constants may have the same words, and then the line is true if one reading is.
            let mut readings = lines.iter().filter(|line| line.text == text);
            let differs = |line: &Line| difference(item, line.claim, count.ok());
            if let Some(line) = readings.next()
                && let Some(difference) = differs(line)
                && readings.all(|other| differs(other).is_some())
            {
                found.push((item.name.clone(), finding(content, item, line, difference)));
            }
        }
    }
    found
}

fn declared_lines(content: &Content) -> Vec<Line<'_>> {
    let mut constants = Constants::new(content);
    let mut lines = Vec::new();
    for (constant, claim) in LINES {
        if let Some(id) = constants.find(constant)
            && let [Value::Text(text)] = *constants.values_at(id)
            && !text.trim().is_empty()
        {
            lines.push(Line {
                constant,
                text,
                claim,
            });
        }
    }
    lines
}

/// Nothing where the line is true, or where that isn't known. Runes and jewellery work through scripts.
fn difference(item: &Item, claim: Claim, count: Option<i32>) -> Option<Difference> {
    let kind = item.kind.ok()??;
    let is_worn = matches!(kind, ItemKind::Armour | ItemKind::Shield);
    let (label, real) = match claim {
        // Without a total, the parts in `damage[]` count.
        Claim::Damage if kind.is_weapon() => (
            "damage".into(),
            item.damage.ok().filter(|&total| total > 0)?,
        ),
        Claim::Need(attribute) if kind.is_weapon() || is_worn => (
            format!("needed {}", attribute.label()),
            item.needs[attribute as usize].ok()?,
        ),
        Claim::Protection(against) if is_worn => (
            against.protection_label().into(),
            item.protection[against as usize].ok()?,
        ),
        Claim::Hands(shown) if kind == ItemKind::Melee => {
            let real = item.skill.ok().filter(|&real| real != shown)?;
            let correction = if real == Skill::OneHanded {
                ONE_HANDED
            } else {
                TWO_HANDED
            };
            return Some(Difference {
                shown: format!("as {}", shown.label()),
                real: format!("its `flags` make it {}", real.label()),
                correction: correction.into(),
            });
        }
        _ => return None,
    };
    let count = count.filter(|&count| count != real)?;
    Some(Difference {
        shown: format!("with {label} {count}"),
        real: format!("it really is {real}"),
        correction: real.to_string(),
    })
}

fn finding(content: &Content, item: &Item, line: &Line, difference: Difference) -> Finding {
    let message = format!(
        "The inventory shows {} {}, but {}. Correct one of the two.",
        quote(item.name.text()),
        difference.shown,
        difference.real
    );
    let Some(wrong) = wrong_value(content, item.id, line) else {
        return ITEM_TEXT_DIFFERS.at(item.name.clone(), message);
    };
    // A prototype's value may be right for its other items.
    let correction = (wrong.declaration == item.id).then_some(difference.correction);
    ITEM_TEXT_DIFFERS
        .at(wrong.value, message)
        .respell(Safety::Unsafe, correction)
}

/// The value of the `COUNT` beside the line's `TEXT`, or for the hands that of the `TEXT`.
fn wrong_value(content: &Content, item: Id, line: &Line) -> Option<Write> {
    let text = last_write(content, item, "TEXT", |_, value| {
        value.eq_ignore_ascii_case(line.constant)
    })?;
    if matches!(line.claim, Claim::Hands(_)) {
        return Some(text);
    }
    last_write(content, item, "COUNT", |index, _| index == text.index)
}

/// The last write to `field`, by the item or else its prototypes, whose index and value are wanted.
fn last_write(
    content: &Content,
    item: Id,
    field: &str,
    is_wanted: impl Fn(&str, &str) -> bool,
) -> Option<Write> {
    for declaration in once(item).chain(content.ancestors(item)) {
        let tree = content.tree(declaration.script);
        let writes: Vec<_> = tree.assignments(content.declaration(declaration)).collect();
        let file = &tree.file;
        for write in writes.into_iter().rev() {
            let index = write.index.as_ref().map_or("", |index| &file[index.span]);
            if write.target.is(field) && is_wanted(index, &file[write.value.span]) {
                return Some(Write {
                    declaration,
                    index: index.into(),
                    value: file.place(write.value.span),
                });
            }
        }
    }
    None
}
