//! `FIGHT.DAT`, the compiled Fight AI. It is turned back into a script, so that everything else reads it as one.

mod decompile;
mod table;

use std::path::Path;

use super::FightScript;
use crate::text::Source;

/// The error is to follow the file's name.
pub fn read(path: &Path, bytes: &[u8]) -> Result<FightScript, String> {
    let text = table::Table::read(bytes).and_then(|table| decompile::decompile(&table));
    match text {
        Ok(text) => Ok(FightScript::parse(Source::compiled(path, text))),
        Err(reason) => Err(format!(
            "is no compiled Fight AI that can be read: {reason}"
        )),
    }
}
