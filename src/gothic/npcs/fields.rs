//! Reads and sets an instance's fields. Their names are in upper case, and one that the class lacks is as good as 0.

use super::externals::Object;
use super::known::{self, Known, Reason};
use crate::daedalus::Value;

pub(super) fn number(object: &Object, key: &str) -> Known<i32> {
    element(object, key, Ok(0))
}

pub(super) fn element(object: &Object, key: &str, index: Known<i32>) -> Known<i32> {
    let elements = object.field(key);
    if elements.is_empty() {
        return Ok(0);
    }
    let position = usize::try_from(index?).ok();
    match position.and_then(|at| elements.get(at)) {
        Some(&value) => known::number(value),
        None => Err(Reason::Other("its index lies outside the class's array")),
    }
}

/// Whether a field has any of `bits`.
pub(super) fn has_any(object: &Object, key: &str, bits: Known<i32>) -> Known<bool> {
    Ok(number(object, key)? & bits? != 0)
}

/// Of an array of strings, the first. Nothing if it was never set.
pub(super) fn text(object: &Object, key: &str) -> Known<Option<String>> {
    match object.field(key).first() {
        Some(&value) => Ok(known::text(value)?.map(str::to_owned)),
        None => Ok(None),
    }
}

pub(super) fn set<'a>(object: &mut Object<'a>, key: &str, index: Known<i32>, value: Value<'a>) {
    let position = index.ok().and_then(|index| usize::try_from(index).ok());
    if let Some(element) = position.and_then(|at| object.field_mut(key).get_mut(at)) {
        *element = value;
    }
}
