//! What Redguard's page of the report must keep in reach. `tests/report` tries the filter in a browser.

use crate::support::game_files::{Actor, guard, rgm};
use crate::support::*;

const INI: &str = "COMBAT.INI";

fn body(folder: &Folder) -> String {
    let html = folder.run(&["report"]).exits(0).stdout;
    let (_, body) = html.split_once("<main>").unwrap();
    body.split("</main>").next().unwrap().into()
}

/// The first row that has `text`.
fn row<'a>(body: &'a str, text: &str) -> &'a str {
    let mut rows = body
        .split("<tbody")
        .skip(1)
        .map(|rest| rest.split("</tbody>").next().unwrap());
    rows.find(|row| row.contains(text)).unwrap()
}

#[test]
fn every_owner_is_in_its_rows() {
    let folder = Folder::fixture("redguard/clean");
    let names = [
        "ANN", "BOB", "CAL", "DOT", "EVE", "FAY", "GUS", "HAL", "IDA",
    ];
    folder.write(
        "maps/A.RGM",
        rgm(&names.map(|name| Actor { name, ..guard() }), true),
    );
    let body = body(&folder);
    assert_has(row(&body, "<b>attack01"), &names);
    assert_has(row(&body, "taunt00"), &names);
}

#[test]
fn nothing_is_only_in_a_tooltip() {
    let body = body(&Folder::fixture("redguard/clean"));
    assert!(!body.contains(" title="));
    assert_has(row(&body, "node_timer"), &["Ticks out of sight"]);
}

#[test]
fn taunts_lost_to_the_limit_are_one_line() {
    let folder = Folder::fixture("redguard/clean");
    folder.replace(INI, "max_taunts=600", "max_taunts=150");
    let lost = folder.rules().len();
    assert!(lost > 200);
    let line = format!("{lost} taunts, from taunt150 to taunt599, never load");
    let body = body(&folder);
    let (top, _) = body.split_once("<nav>").unwrap();
    assert_has(top, &["1 warning.", &line]);
}

#[test]
fn the_cutoff_banner_leads_to_the_cause() {
    for (old, new, cause) in [
        ("[attack80]", "[atack80]", "[atack80]"),
        ("[attack80]", "attack80]", "attack80]"),
        ("max_taunts=600", "max_taunts=150", "max_taunts=150"),
    ] {
        let folder = Folder::fixture("redguard/clean");
        folder.replace(INI, old, new);
        let line = 1 + folder
            .read(INI)
            .lines()
            .position(|line| line.starts_with(cause))
            .unwrap();
        let link = format!("class=\"cutoff\" data-at=\"0:{line}\"");
        assert_has(&body(&folder), &[&link, &format!("See COMBAT.INI:{line}.")]);
    }
}
