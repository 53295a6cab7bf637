//! How the engine picks a move: each slot before the first 0 is as likely as any other.

use std::fmt;

use crate::gothic::schema::{Engine, SLOTS, move_label};
use crate::ide::words::list;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Draw {
    pub slots: [i32; SLOTS],
}

/// Exact odds, shown as a reduced fraction.
#[derive(Clone, Copy, Debug)]
pub struct Share {
    pub slots: usize,
    pub of: usize,
}

impl Draw {
    /// The slots that can be picked.
    pub fn live(&self) -> &[i32] {
        &self.slots[..self.slots.iter().take_while(|&&value| value != 0).count()]
    }

    /// The slots that hold a move but lie past a gap.
    pub fn dead(&self) -> impl Iterator<Item = usize> {
        (self.live().len()..SLOTS).filter(|&slot| self.slots[slot] != 0)
    }

    pub fn share(&self, value: i32) -> Share {
        Share {
            slots: self.live().iter().filter(|&&slot| slot == value).count(),
            of: self.live().len(),
        }
    }

    /// Each move that can be picked, the likeliest first, then in slot order.
    pub fn odds(&self) -> Vec<(i32, Share)> {
        let live = self.live();
        let firsts = live
            .iter()
            .enumerate()
            .filter(|&(slot, value)| !live[..slot].contains(value));
        let mut odds: Vec<_> = firsts
            .map(|(_, &value)| (value, self.share(value)))
            .collect();
        odds.sort_by_key(|(_, share)| std::cmp::Reverse(share.slots));
        odds
    }

    /// "wait 200 ms 1/2, attack 1/3 and strafe 1/6", "always attack" or "no move".
    pub fn summary(&self, engine: Engine) -> String {
        match self.odds()[..] {
            [] => "no move".into(),
            [(only, _)] => format!("always {}", move_label(only, engine)),
            ref odds => list(
                odds.iter()
                    .map(|&(value, share)| format!("{} {share}", move_label(value, engine))),
            ),
        }
    }
}

impl Share {
    pub fn probability(self) -> f64 {
        self.slots as f64 / self.of.max(1) as f64
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let divides_both = |&n: &usize| self.slots.is_multiple_of(n) && self.of.is_multiple_of(n);
        match (1..=self.slots).rfind(divides_both) {
            None => f.write_str("never"),
            Some(divisor) if divisor == self.of => f.write_str("always"),
            Some(divisor) => write!(f, "{}/{}", self.slots / divisor, self.of / divisor),
        }
    }
}
