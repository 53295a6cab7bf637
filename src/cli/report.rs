use std::path::PathBuf;

use clap::Args;

use super::reading::Reading;
use super::select::one_unit;
use super::{Console, Outcome, Status};
use crate::text::has_extension;

#[derive(Args)]
pub struct Options {
    /// A COMBAT.INI, an INI Changes.txt, a Fight.src, or the folder of one
    #[arg(default_value = ".")]
    path: PathBuf,
    /// The HTML file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(options: &Options, console: &mut Console) -> Outcome {
    let snapshot = options.reading.workspace(console).snapshot();
    let html = one_unit(&snapshot, &options.path, console)?.report()?.html;
    let Some(output) = options.output.as_ref().map(|path| console.absolute(path)) else {
        console.print(html);
        return Ok(Status::Fine);
    };
    let name = console.name(&output);
    let is_page =
        |path: &std::path::Path| has_extension(path, "html") || has_extension(path, "htm");
    snapshot
        .write_output(&output, html.as_bytes(), is_page)
        .map_err(|reason| format!("{name} {reason}"))?;
    console.note(format_args!("Wrote {name}."));
    Ok(Status::Fine)
}
