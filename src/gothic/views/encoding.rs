//! Says which encoding the names in an output were read in, where nobody has chosen one.

use crate::gothic::Project;

/// The signs outside ASCII that our own words have.
const OWN_SIGNS: [char; 5] = ['→', '█', '…', '·', '✕'];

/// Nothing if `shown` has only ASCII of the user's, or every script says itself how it is saved.
pub fn encoding_note(project: &Project, shown: &str) -> Option<String> {
    let encoding = project.assumed_encoding?;
    let is_ours = |sign: char| sign.is_ascii() || OWN_SIGNS.contains(&sign);
    let is_sure = |text: &str| text.is_ascii() || text.starts_with('\u{feff}');
    let mut scripts = project.content.scripts();
    if shown.chars().all(is_ours) || scripts.all(|(_, script)| is_sure(script.file.text())) {
        return None;
    }
    Some(format!(
        "Names were read as {encoding}. If they look wrong, use --encoding or set `encoding` in combat-ls.toml, \
        for example to windows-1250 (Polish, Czech), windows-1251 (Russian) or utf-8."
    ))
}
