//! Which of the manager's mods has a section, so that no new one takes its number, and a gap names that mod.

use std::sync::Arc;

use super::mod_list::ModList;
use super::syntax::PatchFile;
use crate::ide::words::visible;
use crate::redguard::other_mods::{Holder, Holders, Listed};
use crate::redguard::syntax::{Spelling, identify};

/// Of several mods with one section, the first that is added counts.
pub fn add_holder(
    holders: &mut Holders,
    list: &ModList,
    (name, listed): (&str, Listed),
    patch: &PatchFile,
) {
    let shown = visible(name, 60);
    let (advice, fix) = match listed {
        Listed::On => (
            format!("The mod {shown} has it. Put this mod below that one in Mod List.txt."),
            None,
        ),
        Listed::Off => (
            format!("The mod {shown} has it, but is turned off. Turn it on in Mod List.txt."),
            list.turning_on(name),
        ),
        Listed::NotYet | Listed::Unknown => (
            format!("The mod {shown} has it, but isn't in Mod List.txt. Add it there."),
            Some(list.adding(name)),
        ),
    };
    let holder = Arc::new(Holder { advice, fix });
    for section in patch.sections() {
        if let (Some(id), Spelling::Exact) = identify(section.name.trim()) {
            holders.entry(id).or_insert_with(|| holder.clone());
        }
    }
}
