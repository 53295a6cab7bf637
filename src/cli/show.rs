use std::path::PathBuf;
use std::sync::Arc;

use clap::{Args, ValueEnum};

use super::one_unit::one_unit;
use super::reading::Reading;
use super::{Console, Outcome, Status};
use crate::ide::words::short_list;
use crate::text::PathKey;
use crate::{gothic, redguard};

#[derive(Args)]
pub struct Options {
    /// A COMBAT.INI, an INI Changes.txt, a Mod List.txt, a Fight.src, a GOTHIC.DAT, a .mod, or a folder. For a Gothic script, the text shows only what it declares
    #[arg(default_value = ".")]
    path: PathBuf,
    /// How to print it
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Gothic: print this NPC's fight. NAME is its name in the scripts, or the one that players see
    #[arg(long, value_name = "NAME")]
    npc: Option<String>,
    /// Gothic: count the hits that it takes to bring this NPC down
    #[arg(long, value_name = "NAME")]
    against: Option<String>,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Format {
    #[default]
    #[value(alias = "text", alias = "table")]
    Tables,
    Json,
}

pub fn run(options: &Options, console: &mut Console) -> Outcome {
    let snapshot = options.reading.workspace(console).snapshot();
    let unit = one_unit(&snapshot, &options.path, console)?;
    let is_json = options.format == Format::Json;
    if let Some(combat) = unit.model.combat() {
        use redguard::views::show;
        if options.npc.is_some() || options.against.is_some() {
            return Err("--npc and --against are for Gothic's scripts".into());
        }
        console.print(if is_json {
            format!("{:#}", show::json(combat))
        } else {
            show::tables(combat)
        });
    }
    if let Some(project) = unit.model.project() {
        let text = show_gothic(project, options, console)?;
        console.print(text);
    }
    Ok(Status::Fine)
}

fn show_gothic(
    project: &gothic::Project,
    options: &Options,
    console: &mut Console,
) -> Result<String, String> {
    use gothic::views::show;
    let named = |name: &Option<String>| {
        name.as_ref()
            .map(|name| show::npcs_named(project, name))
            .transpose()
    };
    let (npcs, opponents) = (
        named(&options.npc)?,
        named(&options.against)?.unwrap_or_default(),
    );
    if let [first, _, ..] = &opponents[..] {
        let names = short_list(opponents.iter().map(|npc| npc.name.text()));
        console.note(format_args!(
            "note: {names} have that name. The opponent here is {}.",
            first.name.text()
        ));
    }
    let opponent = opponents.first().map(Arc::as_ref);
    if options.format == Format::Json {
        return Ok(show::json(
            project,
            &npcs.unwrap_or_else(|| project.content.npcs()),
            opponent,
        ));
    }
    if let Some(npcs) = npcs {
        return Ok(show::cards(project, &npcs, opponent));
    }
    if let Some(text) = show::of_script(
        project,
        &PathKey::new(&console.absolute(&options.path)),
        opponent,
    ) {
        return Ok(text);
    }
    Ok(opponent.map_or_else(
        || show::tables(project),
        |opponent| show::npc_table(project, opponent),
    ))
}
