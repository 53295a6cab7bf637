//! Runs code on several objects, once for each way that its rolls can fall.

use super::externals::Externals;
use super::object::Object;
use super::run::{Machine, Run};
use crate::daedalus::{Id, Value};
use crate::limits::ROLL_STEPS;

/// Who and what a run is about.
pub struct Cast<'a, D> {
    /// [`Value::This`], and the instance that it was made from.
    pub this: (Object<'a, D>, Option<Id>),
    /// What a [`Value::Pointer`] counts through.
    pub others: Vec<(Object<'a, D>, Option<Id>)>,
}

impl<'a, E: Externals<'a>> Machine<'a, E> {
    /// What `run` gives for each way that the rolls can fall, with the chance of that. A limit is blamed on `function`.
    pub fn odds<T>(
        &mut self,
        function: Id,
        cast: &Cast<'a, E::SideEffect>,
        mut run: impl FnMut(&mut Self) -> Run<T>,
    ) -> Run<Vec<(T, f64)>> {
        self.prepare_for(function, cast.this.1);
        self.others.extend(
            cast.others
                .iter()
                .map(|(object, id)| (object.class.clone(), *id)),
        );
        let (mut all, mut steps) = (Vec::new(), 0);
        self.rolls.start_over();
        while self.rolls.next_run() {
            self.start_with(cast.this.0.clone());
            self.memory.course.others = cast.others.iter().map(|it| it.0.fields.clone()).collect();
            let result = run(self);
            steps += std::mem::take(&mut self.steps) + self.rolls.cost();
            if steps > ROLL_STEPS {
                return Err(self.past_limit);
            }
            all.push((result?, self.rolls.chance()));
        }
        Ok(all)
    }

    /// Within [`Self::odds`]: a roll as one number.
    pub fn settle(&mut self, value: Value<'a>) -> Value<'a> {
        self.rolls.settle(value)
    }
}
