//! The fields `damagetype` and `damage` of an NPC, a weapon or a spell.

use smallvec::SmallVec;

use super::externals::Object;
use super::fields;
use super::kinds::DamageKind;
use super::known::{Known, Reason};
use super::numbers::Numbers;
use crate::ide::words::list;

#[derive(Clone, Default, PartialEq)]
pub struct DamageTypes {
    kinds: SmallVec<[DamageKind; DamageKind::ALL.len()]>,
    /// By kind. Nearly always 0.
    pub(super) amounts: [i32; DamageKind::ALL.len()],
}

impl DamageTypes {
    pub(super) fn of(object: &Object, numbers: &Numbers) -> Known<Self> {
        let mut bits = fields::number(object, "DAMAGETYPE")?;
        let mut types = Self::default();
        for (kind, index) in DamageKind::ALL.into_iter().zip(numbers.damage) {
            types.amounts[kind as usize] = fields::element(object, "DAMAGE", index)?;
            let bit = 1i32.checked_shl(index?.cast_unsigned()).unwrap_or(0);
            if bits & bit != 0 {
                types.kinds.push(kind);
            }
            bits &= !bit;
        }
        if bits != 0 {
            return Err(Reason::Other(
                "its `damagetype` has the barrier or a fall, which no blow is known to do",
            ));
        }
        Ok(types)
    }

    /// Without any, a blow is blunt.
    pub fn kinds(&self) -> &[DamageKind] {
        if self.kinds.is_empty() {
            &[DamageKind::Blunt]
        } else {
            &self.kinds
        }
    }

    pub(super) fn is_unset(&self) -> bool {
        *self == Self::default()
    }

    /// Several kinds at once, or amounts for each.
    pub fn is_mixed(&self) -> bool {
        self.kinds.len() > 1 || self.amounts.iter().any(|&amount| amount != 0)
    }

    /// Of the amounts that it has for each kind. Nothing if it has none.
    pub fn sum_of_parts(&self) -> Option<i32> {
        let sum = self.amounts.into_iter().try_fold(0, i32::checked_add)?;
        (sum > 0).then_some(sum)
    }

    /// "edge", or "fire 139 and fly 1".
    pub fn words(&self) -> String {
        let mut parts = Vec::new();
        for (kind, amount) in DamageKind::ALL.into_iter().zip(self.amounts) {
            if amount != 0 {
                parts.push(format!("{} {amount}", kind.name()));
            } else if self.kinds.contains(&kind) {
                parts.push(kind.name().into());
            }
        }
        if parts.is_empty() {
            return self.kinds()[0].name().into();
        }
        list(parts)
    }
}
