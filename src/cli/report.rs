use std::path::PathBuf;

use clap::Args;

use super::select::one_unit;
use super::{Console, Outcome, Status};
use crate::text::has_extension;
use crate::workspace::{Workspace, write_atomically};

#[derive(Args)]
pub struct Options {
    /// A COMBAT.INI, an INI Changes.txt, a Fight.src, or the folder of one
    #[arg(default_value = ".")]
    path: PathBuf,
    /// The HTML file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(options: &Options, console: &mut Console) -> Outcome {
    let workspace = Workspace::default();
    let html = one_unit(&workspace, &options.path, console)?.report()?.html;
    let Some(output) = options.output.as_ref().map(|path| console.absolute(path)) else {
        console.print(html);
        return Ok(Status::Fine);
    };
    let name = console.name(&output);
    // Swapped arguments must not cost anyone their mod.
    if output.is_file()
        && !["html", "htm"]
            .iter()
            .any(|extension| has_extension(&output, extension))
    {
        return Err(format!(
            "{name} exists and is no .html file, so it is left alone"
        ));
    }
    write_atomically(&output, html.as_bytes()).map_err(|reason| format!("{name} {reason}"))?;
    console.note(format_args!("Wrote {name}."));
    Ok(Status::Fine)
}
