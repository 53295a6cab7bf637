//! Reads `FIGHT.DAT` and `GOTHIC.DAT`.

use std::path::Path;
use std::sync::Arc;

use crate::db::Snapshot;
use crate::gothic::content::ContentScript;
use crate::gothic::{FightScript, compiled};
use crate::limits::COMPILED_BYTES;
use crate::project::settings::settings_for;
use crate::vfs::Unreadable;

pub fn read_fight_ai(snapshot: &Snapshot, path: &Path) -> Result<Arc<FightScript>, Unreadable> {
    snapshot.load(path, |files| {
        let script = compiled::fight_ai(path, &files.bytes(path)?);
        script.map(Arc::new).map_err(Unreadable::Damaged)
    })
}

pub fn read_content(snapshot: &Snapshot, path: &Path) -> Result<Arc<ContentScript>, Unreadable> {
    let encoding = settings_for(snapshot, path).encoding;
    snapshot.load_variant(path, encoding.name(), |files| {
        let Some(bytes) = files.bytes_up_to(path, COMPILED_BYTES)? else {
            let limit = COMPILED_BYTES >> 20;
            return Err(Unreadable::Damaged(format!(
                "is larger than the limit of {limit} MiB, so it isn't read"
            )));
        };
        let file = compiled::content(path, &bytes, encoding).map_err(Unreadable::Damaged)?;
        Ok(ContentScript::parse(file))
    })
}
