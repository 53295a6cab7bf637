use std::path::{Path, PathBuf};

use clap::Args;

use super::one_unit::one_unit;
use super::reading::Reading;
use super::{Console, Outcome, Status, browser};
use crate::edit;
use crate::text::has_extension;

#[derive(Args)]
pub struct Options {
    /// A mod's or a game's folder, or a file such as COMBAT.INI, INI Changes.txt, Mod List.txt, Fight.src, GOTHIC.DAT or a .mod
    #[arg(default_value = ".")]
    path: PathBuf,
    /// The HTML file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Show the page in your browser
    #[arg(long)]
    open: bool,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(options: &Options, console: &mut Console) -> Outcome {
    let snapshot = options.reading.workspace(console).snapshot();
    let html = one_unit(&snapshot, &options.path, console)?
        .report()?
        .html();
    let Some(output) = options.output.as_ref().map(|path| console.absolute(path)) else {
        if options.open {
            browser::show(&html, console)?
        } else {
            console.print(html)
        }
        return Ok(Status::Fine);
    };
    let name = console.name(&output);
    let is_page = |path: &Path| has_extension(path, "html") || has_extension(path, "htm");
    edit::write_output(&snapshot, &output, html.as_bytes(), is_page)
        .map_err(|reason| format!("{name} {reason}"))?;
    console.note(format_args!("Wrote {name}."));
    if options.open {
        browser::open(&output, console)?;
    }
    Ok(Status::Fine)
}
