//! The landed hits that it takes to bring an opponent down.

use smallvec::{SmallVec, smallvec};

use crate::daedalus::Assumed;
use crate::limits::HIT_POINTS_FOR_MEAN;

/// What one landed hit takes from one opponent.
#[derive(Clone, Debug, PartialEq)]
pub struct Damage {
    pub normal: i32,
    pub critical: i32,
    /// Of a critical hit, from 0 to 1.
    pub chance: f64,
    /// Where scripts decide: each damage with its chance, from `normal` up to `critical`.
    rolled: Vec<(i32, f64)>,
    /// The global variables that those scripts have taken as 0.
    pub assumes: Assumed,
}

/// Landed hits until an opponent is down. Each is nothing where that never happens.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hits {
    pub best: Option<u32>,
    pub worst: Option<u32>,
    /// Also nothing for hit points past the limit.
    pub mean: Option<f64>,
}

impl Damage {
    pub(super) fn new(normal: i32, critical: i32, percent: i32) -> Self {
        Self {
            normal,
            critical,
            chance: f64::from(percent) / 100.0,
            rolled: Vec::new(),
            assumes: Assumed::new(),
        }
    }

    /// From each damage with its chance, in any order.
    pub(super) fn of_odds(mut odds: Vec<(i32, f64)>) -> Self {
        odds.sort_by_key(|&(damage, _)| damage);
        let whole: f64 = odds.iter().map(|&(_, chance)| chance).sum();
        let merged = odds.chunk_by(|a, b| a.0 == b.0).map(|same| {
            let chance: f64 = same.iter().map(|&(_, chance)| chance).sum();
            // Without the noise of many small sums.
            (same[0].0, (chance / whole * 1e12).round().max(1.0) / 1e12)
        });
        let rolled: Vec<_> = merged.collect();
        let (normal, _) = rolled.first().copied().unwrap_or_default();
        let (critical, chance) = rolled.last().copied().unwrap_or_default();
        Self {
            normal,
            critical,
            chance,
            rolled,
            assumes: Assumed::new(),
        }
    }

    /// Whether a script has given its outcomes, which then needn't be a normal and a critical hit.
    pub fn is_scripted(&self) -> bool {
        !self.rolled.is_empty()
    }

    /// Each damage that a hit can do, rising, with its chance.
    pub fn outcomes(&self) -> SmallVec<[(i32, f64); 2]> {
        if self.is_scripted() {
            return SmallVec::from_slice(&self.rolled);
        }
        if self.chance == 0.0 || self.normal == self.critical {
            return smallvec![(self.normal, 1.0)];
        }
        if self.chance == 1.0 {
            return smallvec![(self.critical, 1.0)];
        }
        let otherwise = (100.0 - self.chance * 100.0).round() / 100.0;
        let mut both = [(self.normal, otherwise), (self.critical, self.chance)];
        both.sort_by_key(|&(damage, _)| damage);
        both.into()
    }

    /// The least and the most that a hit can do.
    pub fn range(&self) -> (i32, i32) {
        let outcomes = self.outcomes();
        (outcomes[0].0, outcomes[outcomes.len() - 1].0)
    }

    /// Whether it is sure to need no more hits than `other`.
    pub fn is_as_good_as(&self, other: &Self) -> bool {
        if self.is_scripted() || other.is_scripted() {
            return self.range().0 >= other.range().1 || self.rolled == other.rolled;
        }
        self.normal >= other.normal
            && self.critical >= other.critical
            && self.chance >= other.chance
    }

    pub fn hits(&self, hitpoints: i32) -> Hits {
        let hitpoints = hitpoints.max(0).unsigned_abs();
        let needed = |damage: i32| (damage > 0).then(|| hitpoints.div_ceil(damage.unsigned_abs()));
        let (least, most) = self.range();
        let (best, worst) = (needed(most), needed(least));
        let mean = if best == worst {
            best.map(f64::from)
        } else {
            self.mean_hits(hitpoints as usize)
        };
        Hits { best, worst, mean }
    }

    /// Works up from 0 hit points: one hit, and then the mean for what that leaves.
    fn mean_hits(&self, hitpoints: usize) -> Option<f64> {
        let mut hurting = self.outcomes();
        if hitpoints.saturating_mul(hurting.len()) > HIT_POINTS_FOR_MEAN * 2 {
            return None;
        }
        hurting.retain(|&mut (damage, _)| damage > 0);
        // A hit that does nothing leaves the same hit points, which only makes every step take longer.
        let chance_to_hurt: f64 = hurting.iter().map(|(_, chance)| chance).sum();
        let mut means = vec![0.0; hitpoints + 1];
        for left in 1..=hitpoints {
            let afterwards: f64 = hurting
                .iter()
                .map(|&(damage, chance)| chance * means[left.saturating_sub(damage as usize)])
                .sum();
            means[left] = (1.0 + afterwards) / chance_to_hurt;
        }
        Some(means[hitpoints])
    }
}
