use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::select::one_unit;
use super::{Console, Outcome, Status};
use crate::workspace::Workspace;
use crate::{gothic, redguard};

#[derive(Args)]
pub struct Options {
    /// A COMBAT.INI, an INI Changes.txt, a Fight.src, or the folder of one
    #[arg(default_value = ".")]
    path: PathBuf,
    /// How to print it
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Format {
    #[default]
    #[value(alias = "text", alias = "table")]
    Tables,
    Json,
}

pub fn run(options: &Options, console: &mut Console) -> Outcome {
    let unit = one_unit(&Workspace::default(), &options.path, console)?;
    let is_json = options.format == Format::Json;
    if let Some(combat) = unit.model.combat() {
        use redguard::views::show;
        console.print(if is_json {
            format!("{:#}", show::json(combat))
        } else {
            show::tables(combat)
        });
    }
    if let Some(project) = unit.model.project() {
        use gothic::views::show;
        console.print(if is_json {
            format!("{:#}", show::json(project))
        } else {
            show::tables(project)
        });
    }
    Ok(Status::Fine)
}
