//! The `.ini` in the game's `System`, with which a released mod is started.

use crate::text::lines;

pub const COMPILED_CONTENT: &str = "GOTHIC.DAT";
pub const COMPILED_FIGHT_AI: &str = "FIGHT.DAT";

/// Without an `.ini`, the game starts as with the default one.
pub struct ModIni {
    /// Bare file names, as are the next two.
    pub archives: Vec<String>,
    pub content: String,
    pub fight_ai: String,
    /// The hero's instance, if it names one.
    pub player: Option<String>,
}

impl Default for ModIni {
    fn default() -> Self {
        Self {
            archives: Vec::new(),
            content: COMPILED_CONTENT.into(),
            fight_ai: COMPILED_FIGHT_AI.into(),
            player: None,
        }
    }
}

impl ModIni {
    /// Nothing unless it names one of these files under `[FILES]`, which no COMBAT.INI does.
    pub fn parse(text: &str) -> Option<Self> {
        let (mut ini, mut section, mut names_files) = (Self::default(), String::new(), false);
        for line in lines(text) {
            let line = text[line].split(';').next().unwrap_or_default().trim();
            if let Some(name) = line.strip_prefix('[') {
                section = name.trim_end_matches(']').trim().to_uppercase();
            }
            let Some((key, value)) = line.split_once('=') else {
                continue;
            };
            let value = value.trim();
            match (&*section, &*key.trim().to_uppercase()) {
                ("FILES", "VDF") => ini.archives = value.split_whitespace().map(bare).collect(),
                _ if value.is_empty() => continue,
                ("FILES", "GAME") => ini.content = compiled_name(value),
                ("FILES", "FIGHTAI") => ini.fight_ai = compiled_name(value),
                ("SETTINGS", "PLAYER") => ini.player = Some(value.into()),
                _ => continue,
            }
            names_files |= section == "FILES";
        }
        names_files.then_some(ini)
    }
}

fn bare(path: &str) -> String {
    let name = path.rsplit(['/', '\\', ':']).next();
    name.unwrap_or_default().into()
}

/// `GOTHIC.DAT`, for `Content\Gothic`.
fn compiled_name(path: &str) -> String {
    let name = bare(path).to_uppercase();
    let stem = name.strip_suffix(".SRC").or(name.strip_suffix(".DAT"));
    format!("{}.DAT", stem.unwrap_or(&name))
}
