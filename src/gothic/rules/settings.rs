//! Names in the settings that the scripts don't have.

use crate::daedalus::{DeclarationKind, Program, Start};
use crate::gothic::Project;
use crate::gothic::content::{Content, SetGlobal};
use crate::gothic::npcs::DamageSetting;
use crate::ide::Finding;
use crate::ide::rules::INVALID_SETTING;
use crate::ide::words::{closest, did_you_mean, quote};

pub fn wrong_settings(project: &Project) -> Vec<Finding> {
    let content = &project.content;
    let globals = content.set_globals.iter();
    let mut wrong: Vec<_> = globals.filter_map(|it| wrong_global(content, it)).collect();
    if let Some(DamageSetting::Call(call)) = &project.damage
        && let Err(message) = call.find(content)
    {
        wrong.push(INVALID_SETTING.at(call.place.clone(), message));
    }
    wrong
}

fn wrong_global(content: &Content, global: &SetGlobal) -> Option<Finding> {
    let (word, name) = (global.name.text(), quote(global.name.text()));
    let message = match content.find(word).map(|id| content.declaration(id)) {
        Some(it) if it.has_type("int") && matches!(content.start_of(it.ident), Start::Set(_)) => {
            return None;
        }
        Some(it) if it.kind == DeclarationKind::Constant => {
            format!("{name} is a constant. Change it in its script.")
        }
        Some(_) => format!("{name} is no `var int`, and only those can be set."),
        None => {
            let meant = closest(word, content.names_of(DeclarationKind::Variable));
            format!(
                "No script declares a global variable {name}.{}",
                did_you_mean(meant)
            )
        }
    };
    Some(INVALID_SETTING.at(global.name.clone(), message))
}
