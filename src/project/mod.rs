//! Which files belong together, their settings, and how each game's model is loaded from a snapshot.
//!
//! A file's [`UnitId`] names the [`Unit`] of files that it is checked with.

mod catalog;
mod findings;
mod game_folder;
mod gothic;
mod inputs;
mod ledger;
mod model;
mod names;
mod overview;
mod redguard;
mod search;
mod settings;
mod src_walk;
mod text;
mod unit;
mod unit_files;
mod unit_id;
mod workspaces;

pub use catalog::{RULE_GROUPS, rules};
pub use findings::{UnitFindings, combined, early_findings, findings_in, with_findings_in};
pub use game_folder::why_no_game_in;
pub use gothic::{installed_game, is_game_folder, mod_ini};
pub use inputs::{game_in, patches_in};
pub use ledger::{Ledger, Side, files_of};
pub use model::Model;
pub use names::{is_original, may_hold_a_diff};
pub use overview::{Checked, ClosedUnits, OpenUnits, closed_units, open_units, visit_units};
pub use search::{repository_of, search_whole};
pub use settings::{EDITOR_KEYS, Options, Overrides, Settings, encoding_named, settings_for};
pub use text::read_text;
pub use unit::{Subject, Unit, subject_of, unit_for, unit_of};
pub use unit_id::{UnitId, unit_id_of};
pub use workspaces::{open_revision, workspace_on_disk, workspace_over};
