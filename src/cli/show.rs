use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::one_unit::one_unit;
use super::reading::Reading;
use super::{Console, Outcome, Status};
use crate::gothic::fights::{Fighter, Fights};
use crate::gothic::views::encoding::encoding_note;
use crate::gothic::views::json::{Subjects, json};
use crate::gothic::views::{answers, show};
use crate::ide::words::short_list;
use crate::redguard;
use crate::text::PathKey;

#[derive(Args)]
pub struct Options {
    /// A COMBAT.INI, an INI Changes.txt, a Mod List.txt, a Fight.src, a GOTHIC.DAT, a .mod, or a folder. For a Gothic script, the text shows only what it declares
    #[arg(default_value = ".")]
    path: PathBuf,
    /// How to print it
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Gothic: count hits against this NPC, or against a hero from combat-ls.toml
    #[arg(long, visible_alias = "hero", value_name = "NAME")]
    against: Option<String>,
    #[command(flatten)]
    topic: Topic,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Args, Default, PartialEq)]
#[group(multiple = false)]
#[command(
    next_help_heading = "Questions; all but --npc are for Gothic, where a NAME is the one in the scripts, or the one that players see"
)]
struct Topic {
    /// Print the fight of this NPC, or of this actor in Redguard's maps
    #[arg(long, value_name = "NAME")]
    npc: Option<String>,
    /// Print this item's values, and who has it
    #[arg(long, value_name = "NAME")]
    item: Option<String>,
    /// Print this spell's damage, and who may cast it
    #[arg(long, value_name = "NAME")]
    spell: Option<String>,
    /// List the hero's hits on this NPC with every weapon, the best first
    #[arg(long, value_name = "NAME")]
    weapons_against: Option<String>,
    /// List the hits that the hero takes from these NPCs in every armour. NAME may be a guild, such as GIL_ORC, or the start of their names
    #[arg(long, alias = "armor-against", value_name = "NAME")]
    armour_against: Option<String>,
    /// List the NPCs that can bring the hero down in so many hits, and when they are placed [default: 2]
    #[arg(long, value_name = "HITS", num_args = 0..=1, require_equals = true, default_missing_value = "2")]
    threats: Option<u32>,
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
        let npc = options.topic.npc.as_deref();
        if (npc.is_none() && options.topic != Topic::default()) || options.against.is_some() {
            return Err("Redguard has only --npc. The other questions, and --against, are for Gothic's scripts".into());
        }
        console.print(match npc {
            Some(name) => show::actor(combat, name, is_json, &|path| console.name(path))?,
            None if is_json => {
                let json =
                    show::json_with_places(combat, unit.model.stack(), |path| console.name(path));
                format!("{json:#}")
            }
            None => show::tables(combat),
        });
    }
    if let Some(project) = unit.model.project() {
        let text = show_gothic(&Fights::new(project), options, console)?;
        console.print(&text);
        if let Some(note) = encoding_note(project, &text) {
            console.note(format_args!("note: {note}"));
        }
    }
    Ok(Status::Fine)
}

/// Of several with that name, the first.
pub fn one_named(fights: &Fights, name: &str, console: &mut Console) -> Result<Fighter, String> {
    let mut found = show::npcs_named(fights, name)?;
    if let [first, _, ..] = &found[..] {
        let names = short_list(found.iter().map(|fighter| fighter.npc.name.text()));
        console.note(format_args!(
            "note: {names} have that name. The opponent here is {}.",
            first.npc.name.text()
        ));
    }
    Ok(found.swap_remove(0))
}

fn show_gothic(
    fights: &Fights,
    options: &Options,
    console: &mut Console,
) -> Result<String, String> {
    let (project, topic) = (fights.project, &options.topic);
    let against = options.against.as_deref();
    let opponent = against
        .map(|name| one_named(fights, name, console))
        .transpose()?;
    if let Some(answer) = answer(fights, topic, opponent.as_ref(), console)? {
        return Ok(match options.format {
            Format::Json => format!("{:#}", answer.json),
            Format::Tables => answer.text,
        });
    }
    let opponent = opponent.as_ref();
    let mut fighters = Vec::new();
    let mut subjects = Subjects::default();
    if let Some(name) = &topic.npc {
        fighters = show::npcs_named(fights, name)?;
        subjects
            .npcs
            .extend(fighters.iter().map(|fighter| fighter.npc.clone()));
    } else if let Some(name) = &topic.item {
        subjects.items = show::items_named(project, name)?;
    } else if let Some(name) = &topic.spell {
        subjects.spells = show::spells_named(project, name)?;
    } else if options.format == Format::Json {
        subjects = Subjects::all(fights);
    }
    if options.format == Format::Json {
        let named = opponent.into_iter().chain(&fighters);
        let notes = named.flat_map(|fighter| fighter.notes.clone()).collect();
        let opponent = opponent.map(|opponent| &*opponent.npc);
        return Ok(json(fights, &subjects, opponent, notes, |path| {
            console.name(path)
        }));
    }
    if !fighters.is_empty() {
        return Ok(show::cards(fights, &fighters, opponent));
    }
    if !subjects.items.is_empty() {
        return Ok(show::of_items(fights, &subjects.items));
    }
    if !subjects.spells.is_empty() {
        return Ok(show::of_spells(fights, &subjects.spells));
    }
    let script = PathKey::new(&console.absolute(&options.path));
    Ok(
        match (show::of_script(fights, &script, opponent), opponent) {
            (Some(text), _) => text,
            (None, Some(opponent)) => show::npc_table(fights, opponent),
            (None, None) => show::tables(project),
        },
    )
}

/// Nothing if no question is asked.
fn answer(
    fights: &Fights,
    topic: &Topic,
    opponent: Option<&Fighter>,
    console: &mut Console,
) -> Result<Option<answers::Answer>, String> {
    let hero = || match opponent {
        Some(opponent) => Ok(opponent.clone()),
        None => fights.opponent()?.ok_or_else(|| {
            "no script declares PC_Hero. Name a hero or an NPC with --against".to_owned()
        }),
    };
    Ok(Some(if let Some(name) = &topic.weapons_against {
        let target = one_named(fights, name, console)?;
        answers::best_weapon(fights, &hero()?, &target.npc)
    } else if let Some(name) = &topic.armour_against {
        let enemies = answers::enemies_named(fights, name)?;
        answers::best_armour(fights, &hero()?, &enemies)
    } else if let Some(most_hits) = topic.threats {
        answers::threats(fights, &hero()?, most_hits)
    } else {
        return Ok(None);
    }))
}
