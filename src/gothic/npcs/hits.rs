//! The landed hits that it takes to bring an opponent down.

use crate::limits::HIT_POINTS_FOR_MEAN;

/// What one landed hit takes from one opponent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Damage {
    pub normal: i32,
    pub critical: i32,
    /// Of a critical hit, from 0 to 100.
    pub chance: i32,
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
    /// The least and the most that a hit can do.
    pub fn range(self) -> (i32, i32) {
        match self.chance {
            0 => (self.normal, self.normal),
            100 => (self.critical, self.critical),
            _ => (
                self.normal.min(self.critical),
                self.normal.max(self.critical),
            ),
        }
    }

    pub fn hits(self, hitpoints: i32) -> Hits {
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
    fn mean_hits(self, hitpoints: usize) -> Option<f64> {
        if hitpoints > HIT_POINTS_FOR_MEAN {
            return None;
        }
        let chance = f64::from(self.chance) / 100.0;
        let outcomes = [(self.critical, chance), (self.normal, 1.0 - chance)];
        let hurting = || outcomes.into_iter().filter(|&(damage, _)| damage > 0);
        // A hit that does nothing leaves the same hit points, which only makes every step take longer.
        let chance_to_hurt: f64 = hurting().map(|(_, chance)| chance).sum();
        let mut means = vec![0.0; hitpoints + 1];
        for left in 1..=hitpoints {
            let afterwards: f64 = hurting()
                .map(|(damage, chance)| chance * means[left.saturating_sub(damage as usize)])
                .sum();
            means[left] = (1.0 + afterwards) / chance_to_hurt;
        }
        Some(means[hitpoints])
    }
}
