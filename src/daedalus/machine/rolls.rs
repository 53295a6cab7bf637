//! Exact odds for code that rolls dice.
//!
//! A roll is a range of numbers. Where the code tells two parts of it apart, the run goes on with one, and another
//! run takes the other.

use crate::daedalus::{Binary, Value};

/// The least and the most.
type Range = (i32, i32);

#[derive(Default)]
pub(super) struct Rolls {
    /// What this run takes its rolls to be, in their order.
    ranges: Vec<Range>,
    /// How many numbers each of those that it has made could have been.
    sizes: Vec<f64>,
    /// The `ranges` of the runs that are still to do.
    waiting: Vec<Vec<Range>>,
}

fn size((least, most): Range) -> f64 {
    f64::from(most) - f64::from(least) + 1.0
}

impl Rolls {
    pub fn roll<'a>(&mut self, range: Range) -> Value<'a> {
        let roll = self.sizes.len();
        if roll == self.ranges.len() {
            self.ranges.push(range);
        }
        self.sizes.push(size(range));
        Value::Roll { roll, plus: 0 }
    }

    /// Goes on with the numbers up to `last`.
    fn cut(&mut self, roll: usize, last: i32) {
        let (least, most) = self.ranges[roll];
        if (least..most).contains(&last) {
            let mut other = self.ranges.clone();
            other[roll].0 = last + 1;
            self.waiting.push(other);
            self.ranges[roll].1 = last;
        }
    }

    /// A roll as one number. Any other value stays as it is.
    #[inline]
    pub fn settle<'a>(&mut self, value: Value<'a>) -> Value<'a> {
        let Value::Roll { roll, plus } = value else {
            return value;
        };
        let least = self.ranges[roll].0;
        self.cut(roll, least);
        Value::Integer(least.wrapping_add(plus))
    }

    /// A number that compares with `other` as all of the roll does that is left.
    fn compared<'a>(&mut self, value: Value<'a>, other: i32) -> Value<'a> {
        let Value::Roll { roll, plus } = value else {
            return value;
        };
        let Some(edge) = other.checked_sub(plus) else {
            return self.settle(value);
        };
        self.cut(roll, edge.saturating_sub(1));
        self.cut(roll, edge);
        Value::Integer(self.ranges[roll].0.wrapping_add(plus))
    }

    pub fn as_condition<'a>(&mut self, value: Value<'a>) -> Value<'a> {
        self.compared(value, 0)
    }

    pub fn apply<'a>(
        &mut self,
        operator: Binary,
        left: Value<'a>,
        right: Value<'a>,
    ) -> Option<Value<'a>> {
        use Value::{Integer, Roll, Unknown};
        let (left, right) = match (operator, left, right) {
            (Binary::Add, Roll { roll, plus }, Integer(more))
            | (Binary::Add, Integer(more), Roll { roll, plus }) => {
                let plus = plus.wrapping_add(more);
                return Some(Roll { roll, plus });
            }
            (Binary::And | Binary::Or, ..) => (self.as_condition(left), self.as_condition(right)),
            (_, Unknown(_), _) | (_, _, Unknown(_)) => return None,
            (_, _, Integer(other)) if operator.is_comparison() => {
                (self.compared(left, other), right)
            }
            (_, Integer(other), _) if operator.is_comparison() => {
                (left, self.compared(right, other))
            }
            _ => (self.settle(left), self.settle(right)),
        };
        operator.apply(left, right)
    }

    /// Forgets all runs that are still to do, and plans the first.
    pub fn start_over(&mut self) {
        self.waiting = vec![Vec::new()];
    }

    /// Gets ready for the next run, if one is left.
    pub fn next_run(&mut self) -> bool {
        self.sizes.clear();
        self.waiting
            .pop()
            .map(|ranges| self.ranges = ranges)
            .is_some()
    }

    /// Roughly the steps that this run's cuts have taken.
    pub fn cost(&self) -> usize {
        self.ranges.len().pow(2)
    }

    /// That of this run.
    pub fn chance(&self) -> f64 {
        let made = self.ranges.iter().zip(&self.sizes);
        made.map(|(&range, whole)| size(range) / whole).product()
    }
}
