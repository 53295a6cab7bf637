//! The checks. One mistake gives one finding, so each check stays quiet about what another one explains.

mod catalog;
mod combos;
pub(super) mod edits;
mod enemies;
mod game;
mod hits;
mod keys;
mod missing;
mod scan;
mod sections;
mod values;

pub use catalog::*;
pub(super) use sections::put_back_title;

use super::schema::Table;
use super::syntax::Section;
use super::{Combat, Standing};
use crate::ide::Findings;

pub fn check(combat: &Combat, findings: &mut Findings) {
    sections::check_orphans(combat, findings);
    for section in &combat.ini.sections {
        crate::cancel::stop_if_cancelled();
        let standing = combat.standing(section);
        check_section(combat, section, standing, findings);
        if standing.is_read() || standing == Standing::Unknown {
            game::check_names(combat, section, findings);
        }
    }
    game::check_files(combat, findings);
    if !combat.is_fragment {
        scan::check(combat, findings);
        missing::check_misc(combat, findings);
        game::check_actors(combat, findings);
        enemies::check(combat, findings);
    }
}

fn check_section(combat: &Combat, section: &Section, standing: Standing, findings: &mut Findings) {
    sections::check(combat, section, standing, findings);
    if standing == Standing::Repeat {
        return;
    }
    keys::check(combat, section, findings);
    values::check(combat, section, findings);
    let is_attack = section.table() == Some(Table::Attack);
    if is_attack && (standing == Standing::Loads || standing == Standing::Unknown) {
        combos::check_count(combat, section, findings);
    }
    if is_attack && standing == Standing::Loads {
        combos::check_steps(combat, section, findings);
    }
    // The section that ends a scan has its finding already.
    let passes_later = standing == Standing::Loads && combat.is_earlier_version(section);
    if (standing.is_read() && section.passes_scan()) || passes_later {
        missing::check(combat, section, findings);
        if is_attack {
            combos::check_ignored_keys(combat, section, findings);
            hits::check_move(combat, section, findings);
        }
        if section.table() == Some(Table::Defend) {
            hits::check_defence(combat, section, findings);
        }
    }
}
