//! LSP asks a server to ignore values that it doesn't know, but our protocol types refuse the whole message.

use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_path_to_error::Segment;

/// Far more than any client sends. Each costs one more pass over the message.
const MOST_UNKNOWN_VALUES: usize = 200;

/// `params` without each value that `T` can't take.
pub fn without_unknown_values<T: DeserializeOwned>(mut params: Value) -> Value {
    for _ in 0..MOST_UNKNOWN_VALUES {
        let Err(error) = serde_path_to_error::deserialize::<_, T>(&params) else {
            break;
        };
        let path: Vec<_> = error.path().iter().collect();
        if remove(&mut params, &path).is_none() {
            break;
        }
    }
    params
}

fn remove(value: &mut Value, path: &[&Segment]) -> Option<Value> {
    match (path, value) {
        ([Segment::Map { key }], Value::Object(fields)) => fields.remove(key),
        ([Segment::Seq { index }], Value::Array(items)) if *index < items.len() => {
            Some(items.remove(*index))
        }
        ([Segment::Map { key }, rest @ ..], value) => remove(value.get_mut(key)?, rest),
        ([Segment::Seq { index }, rest @ ..], value) => remove(value.get_mut(index)?, rest),
        _ => None,
    }
}
