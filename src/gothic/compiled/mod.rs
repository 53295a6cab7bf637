//! `FIGHT.DAT`, `GOTHIC.DAT` and `.MSB` models. Each is turned back into a script, so that everything else reads it as one.
//!
//! An error is to follow the file's name.

mod body;
mod bytes;
mod decompile;
mod instance_numbers;
mod model;
mod normal_form;
mod table;
mod writer;

use std::path::Path;
use std::sync::Arc;

use encoding_rs::{Encoding, WINDOWS_1252};

pub use self::normal_form::NormalForms;
use self::table::{Kind, Table};
use super::FightScript;
use super::schema::CLASS;
use crate::text::Source;

const CUT_OFF: &str = "it ends too early, or is another kind of file";

/// A call makes the moves of its body unknown, and gives no finding.
const UNKNOWN_MOVES: &str = "MORE_THAN_ASSIGNMENTS()";
/// A body with this can't be parsed, so nothing is claimed of what it does.
const UNKNOWN_CONTENT: &str = "?";

pub fn fight_ai(path: &Path, bytes: &[u8]) -> Result<FightScript, String> {
    match script(bytes, WINDOWS_1252, CLASS, UNKNOWN_MOVES) {
        Ok(text) => Ok(FightScript::parse(Source::compiled(path, text))),
        Err(reason) => Err(format!(
            "is no compiled Fight AI that can be read: {reason}"
        )),
    }
}

pub fn content(
    path: &Path,
    bytes: &[u8],
    encoding: &'static Encoding,
) -> Result<Arc<Source>, String> {
    match script(bytes, encoding, "C_Npc", UNKNOWN_CONTENT) {
        Ok(text) => Ok(Source::compiled(path, text)),
        Err(reason) => Err(format!("is no compiled content that can be read: {reason}")),
    }
}

pub fn model(
    path: &Path,
    bytes: &[u8],
    encoding: &'static Encoding,
) -> Result<Arc<Source>, String> {
    match model::decompile(bytes) {
        Some(text) => Ok(Source::compiled(
            path,
            encoding.decode(&text).0.into_owned(),
        )),
        None => Err(format!("is no compiled model that can be read: {CUT_OFF}")),
    }
}

fn script(
    bytes: &[u8],
    encoding: &'static Encoding,
    class: &str,
    unknown_code: &str,
) -> Result<String, String> {
    let table = Table::read(bytes, encoding).ok_or(CUT_OFF)?;
    if !table.has(Kind::Class, class) {
        return Err(format!("it doesn't have the class {class}"));
    }
    let text = decompile::decompile(&table, bytes.len(), unknown_code);
    text.ok_or_else(|| "it is damaged".into())
}
