//! Which values of the text reach the game. Two files load alike if they agree on these.

use std::collections::BTreeSet;

use super::Combat;
use super::schema::*;
use super::syntax::Section;

/// What a field means to the game.
#[derive(PartialEq)]
pub(super) enum Value {
    Number(i32),
    Label(String),
}

impl Combat {
    /// Whether a section enters its table. A taunt that sets nothing is the empty record that an absent one is.
    pub fn loads(&self, id: SectionId) -> bool {
        match id {
            SectionId::Misc => true,
            SectionId::Numbered(table, number) if !(0..self.end(table)).contains(&number) => false,
            SectionId::Numbered(Table::Taunt, _) => {
                self.number(id, TYPE) != 0
                    || self.number(id, ANIMATION) != 0
                    || !self.label_of(id).is_empty()
            }
            SectionId::Numbered(..) => true,
        }
    }

    /// Each section that loads or that a loaded combo plays, even an absent one.
    pub fn read_sections(&self) -> BTreeSet<SectionId> {
        let loading = self
            .ini
            .sections
            .iter()
            .filter_map(Section::id)
            .filter(|&id| self.loads(id));
        let steps = self
            .loaded(Table::Attack)
            .flat_map(|(_, section)| section.steps());
        loading
            .chain(steps.map(|step| Table::Attack.id(step)))
            .chain([SectionId::Misc])
            .collect()
    }

    pub fn reads(&self, id: SectionId, field: &Field) -> bool {
        let Some(number) = id.number_in(Table::Attack) else {
            return self.loads(id);
        };
        let combo = self
            .section(id)
            .filter(|section| section.is_combo() && self.loads(id));
        match field.value {
            ValueKind::StepCount => combo.is_some(),
            ValueKind::Step => {
                combo.is_some_and(|combo| combo.counted_steps().contains(&field.key))
            }
            _ => {
                (self.loads(id) && field.fits(combo.is_some()))
                    || !self.combos_playing(number).is_empty()
            }
        }
    }

    /// Whether a field would mean the same to the game in both files.
    pub fn agrees_with(&self, other: &Self, id: SectionId, field: &Field) -> bool {
        self.value(self.section(id), field) == other.value(other.section(id), field)
    }

    /// An absent section reads as all zeros.
    pub(super) fn value(&self, section: Option<&Section>, field: &Field) -> Value {
        let number = section.map_or(0, |section| section.number(field.key));
        match field.value {
            ValueKind::Label => Value::Label(
                section
                    .map_or("", |taunt| self.label(taunt))
                    .to_ascii_lowercase(),
            ),
            ValueKind::StepCount => Value::Number(number.clamp(0, STEPS.len() as i32)),
            _ => Value::Number(number),
        }
    }

    /// An absent section reads as all zeros.
    pub fn number(&self, id: SectionId, key: Key) -> i32 {
        self.section(id).map_or(0, |section| section.number(key))
    }

    pub fn label_of(&self, id: SectionId) -> &str {
        self.section(id).map_or("", |taunt| self.label(taunt))
    }
}
