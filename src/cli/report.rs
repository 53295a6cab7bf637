use std::path::{Path, PathBuf};

use clap::Args;

use super::one_unit::one_unit;
use super::reading::Reading;
use super::show::one_named;
use super::{Console, Outcome, Status, browser};
use crate::edit;
use crate::gothic::fights::Fights;
use crate::text::has_extension;

#[derive(Args)]
pub struct Options {
    /// A mod's or a game's folder, or a file such as COMBAT.INI, INI Changes.txt, Mod List.txt, Fight.src, GOTHIC.DAT or a .mod
    #[arg(default_value = ".")]
    path: PathBuf,
    /// The file to write: a page, or an Excel workbook if its name ends in .xlsx [default: the page, on standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Gothic: count hits against this NPC, or against a hero from combat-ls.toml
    #[arg(long, visible_alias = "hero", value_name = "NAME")]
    against: Option<String>,
    /// Show the page in your browser, or the workbook in your spreadsheet program
    #[arg(long)]
    open: bool,
    #[command(flatten)]
    reading: Reading,
}

/// Whoever asks for one of these wants a table, and would get a page that no spreadsheet program opens.
const OTHER_SPREADSHEETS: [&str; 4] = ["csv", "xls", "xlsm", "ods"];

pub fn run(options: &Options, console: &mut Console) -> Outcome {
    let output = options.output.as_ref().map(|path| console.absolute(path));
    let is_named = |ending| output.as_ref().is_some_and(|it| has_extension(it, ending));
    if OTHER_SPREADSHEETS.into_iter().any(is_named) {
        return Err(
            "for a spreadsheet, let the name end in .xlsx. Excel and LibreOffice both open that"
                .into(),
        );
    }
    let against = options.against.as_deref();
    let mut workspace = options.reading.workspace_against(against, console);
    let snapshot = workspace.snapshot();
    let unit = one_unit(&snapshot, &options.path, console)?;
    if let Some(name) = against {
        let project = unit.model.project();
        let project = project.ok_or("--against is for Gothic's scripts")?;
        one_named(&Fights::new(project), name, console)?;
    }
    let Some(output) = &output else {
        let html = unit.report()?.html();
        if options.open {
            browser::show(&html, console)?
        } else {
            console.print(html)
        }
        return Ok(Status::Fine);
    };
    let (bytes, endings, program) = if is_named("xlsx") {
        let bytes = unit.workbook(&|path| console.name(path))?;
        (bytes, &["xlsx"][..], "spreadsheet program")
    } else {
        let html = unit.report()?.html();
        (html.into_bytes(), &["html", "htm"][..], "browser")
    };
    let name = console.name(output);
    let is_same_kind = |path: &Path| endings.iter().any(|ending| has_extension(path, ending));
    edit::write_output(&snapshot, output, &bytes, is_same_kind)
        .map_err(|reason| format!("{name} {reason}"))?;
    console.note(format_args!("Wrote {name}."));
    if options.open {
        browser::open(output, program, console)?;
    }
    Ok(Status::Fine)
}
