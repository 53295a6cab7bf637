//! What a run has done so far, and how two possible courses of it are joined.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::Externals;
use crate::daedalus::Value;

/// Where each field of a class, or each local of a body, lies in a row of values.
#[derive(Default)]
pub(super) struct Layout {
    pub slots: FxHashMap<SmolStr, Slots>,
    pub size: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Slots {
    pub start: usize,
    pub count: usize,
}

impl Slots {
    fn range(self) -> Range<usize> {
        self.start..self.start + self.count
    }

    pub fn read<'a>(self, row: &[Value<'a>], index: Value) -> Value<'a> {
        element(&row[self.range()], index)
    }

    /// A write to an unknown element may have hit any.
    pub fn write<'a>(self, row: &mut [Value<'a>], index: Value, value: Value<'a>) {
        let elements = &mut row[self.range()];
        let Value::Integer(index) = index else {
            return elements.fill(Value::Unknown);
        };
        if let Some(element) = usize::try_from(index)
            .ok()
            .and_then(|index| elements.get_mut(index))
        {
            *element = value;
        }
    }
}

pub(super) fn element<'a>(elements: &[Value<'a>], index: Value) -> Value<'a> {
    let index = index
        .integer()
        .and_then(|index| usize::try_from(index).ok());
    index
        .and_then(|index| elements.get(index).copied())
        .unwrap_or(Value::Unknown)
}

/// Something that a call of an external did.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Effect<E> {
    pub what: E,
    /// It happens whichever way each `if` goes.
    pub is_certain: bool,
}

/// An instance, as its body leaves it.
#[derive(Clone)]
pub struct Object<'a, E> {
    pub(super) class: Rc<Layout>,
    pub(super) fields: Vec<Value<'a>>,
    /// In the order of the calls.
    pub effects: Vec<Effect<E>>,
}

impl<'a, E: Externals<'a>> Object<'a, E> {
    pub(super) fn new(class: Rc<Layout>) -> Self {
        Self {
            fields: vec![Value::Integer(0); class.size],
            class,
            effects: Vec::new(),
        }
    }

    /// All elements of a field, by its name in upper case. None if the class lacks it.
    pub fn field(&self, key: &str) -> &[Value<'a>] {
        self.class
            .slots
            .get(key)
            .map_or(&[], |slots| &self.fields[slots.range()])
    }

    pub fn element(&self, key: &str, index: Option<i32>) -> Value<'a> {
        element(self.field(key), index.into())
    }

    pub fn integer(&self, key: &str) -> Option<i32> {
        self.field(key).first()?.integer()
    }

    /// Like [`Self::element`], where a field that the class lacks is as good as 0.
    pub fn amount(&self, key: &str, index: Option<i32>) -> Option<i32> {
        match self.field(key) {
            [] => Some(0),
            elements => element(elements, index.into()).integer(),
        }
    }

    /// After code that may have done anything.
    pub(super) fn forget(&mut self) {
        self.fields.fill(Value::Unknown);
        self.effects.push(Effect {
            what: E::ANYTHING,
            is_certain: true,
        });
    }

    /// Keeps what both courses agree on.
    pub(super) fn join(&mut self, other: &Self) {
        keep_agreed(&mut self.fields, &other.fields);
        let shared = self
            .effects
            .iter()
            .zip(&other.effects)
            .take_while(|(ours, theirs)| ours == theirs)
            .count();
        self.effects.extend_from_slice(&other.effects[shared..]);
        for effect in &mut self.effects[shared..] {
            effect.is_certain = false;
        }
    }
}

pub(super) fn keep_agreed<'a>(ours: &mut [Value<'a>], theirs: &[Value<'a>]) {
    for (ours, theirs) in ours.iter_mut().zip(theirs) {
        if ours != theirs {
            *ours = Value::Unknown;
        }
    }
}
