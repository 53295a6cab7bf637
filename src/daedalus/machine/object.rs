//! An instance as a run leaves it, and how two possible courses of a run are joined.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::daedalus::{Id, Ident, Unknown, Value};

/// Where each field of a class, or each local of a body, lies in a row of values.
#[derive(Default)]
pub(super) struct Layout {
    /// In the order of their declarations.
    pub slots: Vec<Slots>,
    pub by_name: FxHashMap<Ident, Slots>,
    pub size: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Slots {
    pub start: usize,
    pub count: usize,
}

impl Slots {
    pub fn range(self) -> Range<usize> {
        self.start..self.start + self.count
    }

    pub fn shifted(self, by: usize) -> Self {
        Self {
            start: self.start + by,
            ..self
        }
    }
}

/// Values that the courses of a run share until one of them writes.
pub(super) type Row<'a> = Rc<Vec<Value<'a>>>;

/// Keeps what both agree on. `condition` is what decides between them.
pub(super) fn join_rows<'a>(ours: &mut Row<'a>, theirs: &Row<'a>, condition: Unknown) {
    if Rc::ptr_eq(ours, theirs) {
        return;
    }
    for (ours, &theirs) in Rc::make_mut(ours).iter_mut().zip(theirs.iter()) {
        join_values(ours, theirs, condition);
    }
}

pub(super) fn join_values<'a>(ours: &mut Value<'a>, theirs: Value<'a>, condition: Unknown) {
    if *ours == theirs {
        return;
    }
    let may_be_this = |value: Value| match value {
        Value::Unknown(unknown) => unknown.may_be_this,
        _ => value == Value::This,
    };
    let mut unknown = ours.unknown().or(theirs.unknown()).unwrap_or(condition);
    unknown.may_be_this = may_be_this(*ours) || may_be_this(theirs);
    *ours = Value::Unknown(unknown);
}

/// Something that a run has looked at in an object. Nothing stands for the running one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Read {
    Field(Option<u8>, usize),
    /// Whether one of them was made from this instance.
    Identity(Id),
}

/// Something that a call of an external did.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Effect<D> {
    pub what: D,
    /// What decides whether it happens. Nothing if it happens whichever way each `if` goes.
    pub condition: Option<Unknown>,
}

/// An object's fields, to keep beyond its program: the position of each that isn't 0, with its number if it has one.
#[derive(Clone, Default)]
pub struct Numbers(Box<[(u32, Option<i32>)]>);

impl Numbers {
    pub fn get(&self, position: usize) -> Option<i32> {
        let found = self
            .0
            .binary_search_by_key(&position, |&(at, _)| at as usize);
        found.map_or(Some(0), |at| self.0[at].1)
    }
}

#[derive(Clone)]
pub struct Object<'a, D> {
    pub(super) class: Rc<Layout>,
    pub(super) fields: Row<'a>,
    effects: Rc<Vec<Effect<D>>>,
}

impl<'a, D: Copy + PartialEq + From<Unknown>> Object<'a, D> {
    pub(super) fn new(class: Rc<Layout>) -> Self {
        Self {
            fields: Rc::new(vec![Value::Integer(0); class.size]),
            class,
            effects: Rc::default(),
        }
    }

    /// Plain memory, four bytes to a value.
    pub fn of_words(words: Vec<Value<'a>>) -> Self {
        Self {
            fields: Rc::new(words),
            ..Self::new(Rc::default())
        }
    }

    pub fn numbers(&self) -> Numbers {
        let set = (0..)
            .zip(self.fields.iter())
            .filter(|(_, it)| !matches!(it, Value::Integer(0)));
        Numbers(set.map(|(at, value)| (at, value.integer())).collect())
    }

    /// A blank one with these. Nothing leaves all its fields to the running game.
    pub fn with(mut self, numbers: Option<&Numbers>) -> Self {
        let fields = Rc::make_mut(&mut self.fields);
        let Some(numbers) = numbers else {
            fields.fill(Value::IN_GAME);
            return self;
        };
        for &(at, number) in &numbers.0 {
            if let Some(field) = fields.get_mut(at as usize) {
                *field = number.map_or(Value::IN_GAME, Value::Integer);
            }
        }
        self
    }

    /// Whether it knows nothing that `other` doesn't know too.
    pub fn knows_no_more_than(&self, other: &Self) -> bool {
        let mut fields = self.fields.iter().zip(other.fields.iter());
        let sure = |object: &Self| {
            Vec::from_iter(
                object
                    .effects
                    .iter()
                    .filter(|it| it.condition.is_none())
                    .copied(),
            )
        };
        fields.all(|(ours, theirs)| ours == theirs || ours.unknown().is_some())
            && sure(self) == sure(other)
    }

    /// All elements of a field, by its name. None if the class lacks it.
    pub fn field(&self, name: &str) -> &[Value<'a>] {
        match self.class.by_name.get(&Ident::of(name)) {
            Some(slots) => &self.fields[slots.range()],
            None => &[],
        }
    }

    pub fn field_mut(&mut self, name: &str) -> &mut [Value<'a>] {
        match self.class.by_name.get(&Ident::of(name)) {
            Some(slots) => &mut Rc::make_mut(&mut self.fields)[slots.range()],
            None => &mut [],
        }
    }

    /// In the order of the calls.
    pub fn effects(&self) -> &[Effect<D>] {
        &self.effects
    }

    pub fn add_effect(&mut self, what: D) {
        self.add_effect_if(what, None);
    }

    pub fn add_effect_if(&mut self, what: D, condition: Option<Unknown>) {
        Rc::make_mut(&mut self.effects).push(Effect { what, condition });
    }

    /// After code that may have done anything.
    pub(super) fn forget(&mut self, why: Unknown) {
        Rc::make_mut(&mut self.fields).fill(Value::Unknown(why));
        self.add_effect(why.into());
    }

    pub(super) fn join(&mut self, other: &Self, condition: Unknown) {
        join_rows(&mut self.fields, &other.fields, condition);
        if Rc::ptr_eq(&self.effects, &other.effects) {
            return;
        }
        let effects = Rc::make_mut(&mut self.effects);
        let pairs = effects.iter().zip(other.effects());
        let shared = pairs.take_while(|(ours, theirs)| ours == theirs).count();
        effects.extend_from_slice(&other.effects[shared..]);
        for effect in &mut effects[shared..] {
            effect.condition.get_or_insert(condition);
        }
    }
}
