//! Shows a report in the browser. That is all a person sees who drops a mod on the program.

use std::path::{Path, PathBuf};

use maud::{DOCTYPE, html};

use super::one_unit::one_unit;
use super::reading::Reading;
use super::{Console, Outcome, Status};
use crate::edit::write_temporary_page;

/// `program` is what users call the one that opens such a file.
pub fn open(page: &Path, program: &str, console: &mut Console) -> Result<(), String> {
    let name = console.name(page);
    open::that(page)
        .map_err(|_| format!("no {program} could be started. Open this file in yours: {name}"))?;
    console.note(format_args!("Opened {name} in your {program}."));
    Ok(())
}

pub fn show(html: &str, console: &mut Console) -> Result<(), String> {
    open(&write_temporary_page(html)?, "browser", console)
}

/// Windows closes the program's window as soon as it ends, so an error is shown in the browser too.
pub fn show_dropped(paths: &[PathBuf], console: &mut Console) -> Outcome {
    let snapshot = Reading::default().workspace(console).snapshot();
    let (mut pages, mut status) = (Vec::new(), Status::Fine);
    for path in paths {
        let report = one_unit(&snapshot, path, console).and_then(|unit| unit.report());
        let page = report.map(|report| report.html()).unwrap_or_else(|reason| {
            console.note(format_args!("error: {reason}"));
            status = Status::Failed;
            error_page(&console.absolute(path), &reason)
        });
        // Several scripts of one mod have one report.
        if !pages.contains(&page) {
            pages.push(page);
        }
    }
    for page in pages {
        show(&page, console).inspect_err(|_| console.needs_reading = true)?;
    }
    Ok(status)
}

fn error_page(path: &Path, reason: &str) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="color-scheme" content="light dark";
                title { "combat-ls has no report" }
            }
            body style="font: 1.1rem/1.5 system-ui, sans-serif; max-width: 45rem; margin: 3rem auto; overflow-wrap: anywhere" {
                h1 { "There is no report" }
                p { "You gave combat-ls " code { (path.display()) } "." }
                p style="white-space: pre-wrap" { strong { "The problem: " } (reason) }
                p {
                    "Drop one mod on the program: its folder, or a file such as COMBAT.INI, INI Changes.txt, "
                    "Fight.src or Gothic.src. Nothing was changed."
                }
            }
        }
    };
    page.into_string()
}
