use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use rustc_hash::{FxHashMap, FxHashSet};

use super::one_unit::one_unit;
use super::reading::Reading;
use super::show::one_named;
use super::{Console, Outcome, Status, since};
use crate::balance::{Change, Comparison};
use crate::db::Snapshot;
use crate::edit;
use crate::gothic::fights::Fights;
use crate::gothic::views::encoding::encoding_note;
use crate::ide::escape_markdown;
use crate::ide::words::{list, short_list, visible};
use crate::project::{Ledger, Model, Side, may_hold_a_diff};
use crate::redguard::game::GameData;
use crate::redguard::patch::PatchFile;
use crate::{gothic, parallel, redguard};

const NO_ENGINE_CHANGE: &str = "No tactic is known to play otherwise in OpenGothic.";

#[derive(Args)]
pub struct Options {
    /// A COMBAT.INI, an INI Changes.txt, a Mod List.txt, a Fight.src, a Gothic.src, a compiled .DAT, a .mod or .vdf, a Gothic mod's .ini, or a folder
    #[arg(required_unless_present_any = ["engines", "since"])]
    old: Option<PathBuf>,
    /// Another of the same game
    #[arg(required_unless_present_any = ["engines", "since"])]
    new: Option<PathBuf>,
    /// Compare with this git revision. Name one mod, or none for this folder
    #[arg(long, value_name = "REV", conflicts_with_all = ["new", "engines"])]
    since: Option<String>,
    /// Gothic: list what OpenGothic plays otherwise than the original engine. Name one project, or none for this folder
    #[arg(long, conflicts_with = "new")]
    engines: bool,
    /// Gothic: count hits against this NPC of the new version, or against a hero from its combat-ls.toml
    #[arg(
        long,
        visible_alias = "hero",
        value_name = "NAME",
        conflicts_with = "engines"
    )]
    against: Option<String>,
    /// How to print it
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// The file to write, after which the exit status is 0 [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Format {
    /// A line a change
    #[default]
    Text,
    /// For a mod's release notes
    Markdown,
    /// For scripts
    Json,
    /// A patch that Redguard's mod manager can lay over OLD
    IniChanges,
}

pub fn run(options: &Options, console: &mut Console) -> Outcome {
    let sides = [&options.old, &options.new].into_iter().flatten();
    let snapshot = options.reading.workspace_beside(sides, console).snapshot();
    let old_path = options.old.as_deref().unwrap_or(Path::new("."));
    let new_path = match options.since {
        Some(_) => Some(old_path),
        None => options.new.as_deref(),
    };
    let folder = console.folder.clone();
    let load_new = || {
        let mut console = Console::in_folder(folder.clone());
        let unit = new_path.map(|path| one_unit(&snapshot, path, &mut console));
        (unit, console)
    };
    let load_old = || match &options.since {
        Some(revision) => since::unit_at(revision, old_path, &options.reading, console),
        None => Ok((
            one_unit(&snapshot, old_path, console)?,
            console.absolute(old_path),
        )),
    };
    let (old, (new, notes_on_new)) = parallel::join(load_old, load_new);
    let (old, former_path) = old?;
    console.take_notes(notes_on_new);
    let (ledger, new) = match new_path.zip(new.transpose()?) {
        Some((new_path, new)) => {
            let models = [(old_path, &old.model), (new_path, &new.model)];
            let comparison = between_versions(models, options, console)?;
            let (before, after) = (&former_path, &console.absolute(new_path));
            let ledger = Ledger::of(
                Side {
                    unit: &old,
                    path: before,
                },
                Side {
                    unit: &new,
                    path: after,
                },
                comparison,
            );
            (ledger, Some(new))
        }
        None => {
            let project = old
                .model
                .project()
                .ok_or("--engines is for Gothic's scripts")?;
            let changes = gothic::views::diff::engine_changes(project);
            (Ledger::without_files(changes.into()), None)
        }
    };
    let comparison = &ledger.comparison;
    let output = match options.format {
        Format::Json => serde_json::to_string_pretty(&ledger).expect("all keys are strings"),
        Format::IniChanges => {
            let combats = old
                .model
                .combat()
                .zip(new.as_ref().and_then(|new| new.model.combat()));
            let (old, new) =
                combats.ok_or("only COMBAT.INI has patches: choose another --format for Gothic")?;
            redguard::patch::export(old, new)?
        }
        _ if comparison.changes.is_empty() && options.engines => NO_ENGINE_CHANGE.into(),
        Format::Text | Format::Markdown => in_words(&ledger, options.format),
    };
    // Whoever sends the output elsewhere should still see that a whole part is missing from it.
    if !console.is_terminal || options.output.is_some() {
        for note in &comparison.left_out {
            console.note(format_args!("note: {note}"));
        }
    }
    if let (Format::IniChanges, Some(files)) = (options.format, files_in_words(&ledger)) {
        console.note(format_args!(
            "note: the patch holds only COMBAT.INI, though {files}."
        ));
    }
    let shown = new.as_ref().unwrap_or(&old).model.project();
    if let Some(note) = shown.and_then(|project| encoding_note(project, &output)) {
        console.note(format_args!("note: {note}"));
    }
    if let Some(path) = &options.output {
        write(options, &snapshot, &console.absolute(path), output, console)?;
        return Ok(Status::Fine);
    }
    if !output.is_empty() {
        console.print(output);
    }
    Ok(Status::found_if(!comparison.changes.is_empty()))
}

/// GitHub links `#12` and `@name` even after a backslash. A space without width stops that.
fn literal(text: &str) -> String {
    let escaped = escape_markdown(text);
    escaped.replace('#', "#&#8203;").replace('@', "@&#8203;")
}

fn between_versions(
    sides: [(&Path, &Model); 2],
    options: &Options,
    console: &mut Console,
) -> Result<Comparison, String> {
    let [(_, old), (_, new)] = sides;
    if let Some((old, new)) = old.combat().zip(new.combat()) {
        if options.against.is_some() {
            return Err("--against is for Gothic's scripts".into());
        }
        let changes = redguard::views::diff::changes(old, new);
        if !changes.is_empty()
            && !old.game.has_maps
            && !new.game.has_maps
            && options.format != Format::IniChanges
        {
            console.note(format_args!("note: {}", GameData::WITHOUT_MAPS));
        }
        return Ok(changes.into());
    }
    let Some((old, new)) = old.project().zip(new.project()) else {
        let [old, new] =
            sides.map(|(path, model)| format!("{} is {}", console.name(path), kind(model)));
        return Err(format!("{old} and {new}, so they can't be compared"));
    };
    let (old, new) = (Fights::new(old), Fights::new(new));
    let against = options.against.as_deref();
    let opponent = against
        .map(|name| one_named(&new, name, console))
        .transpose()?;
    Ok(gothic::views::diff::compare([&old, &new], opponent))
}

/// A rebuilt mod may have very many, and JSON has them all.
const FILES_SHOWN: usize = 30;

/// "2 files differ: A and B".
fn files_in_words(ledger: &Ledger) -> Option<String> {
    let files = &ledger.files_not_compared;
    let mut names = Vec::from_iter(files.iter().take(FILES_SHOWN).cloned());
    if files.len() > FILES_SHOWN {
        names.push(format!("{} more", files.len() - FILES_SHOWN));
    }
    match files.len() {
        0 => None,
        1 => Some(format!("1 file differs: {}", list(names))),
        count => Some(format!("{count} files differ: {}", list(names))),
    }
}

fn in_words(ledger: &Ledger, format: Format) -> String {
    let comparison = &ledger.comparison;
    let (changes, others) = (&comparison.changes, &comparison.not_compared);
    let mut lines = match format {
        Format::Markdown => release_notes(changes),
        _ => changes.iter().map(|it| (&*it.group, &*it.text)).collect(),
    };
    let names = short_list(others);
    let not_compared = match others.len() {
        1 => format!("1 declaration or file has changed: {names}"),
        count => format!("{count} declarations or files have changed: {names}"),
    };
    if !others.is_empty() {
        lines.push(("Not compared", &not_compared));
    }
    let files = files_in_words(ledger);
    lines.extend(files.iter().map(|files| ("Not compared", &**files)));
    lines.extend(comparison.notes.iter().map(|note| ("Notes", &**note)));
    let text = match format {
        Format::Markdown => outline(
            lines,
            |heading| format!("### {}\n", literal(heading)),
            |line| format!("- {}", literal(line)),
        ),
        _ => outline(lines, str::to_owned, |line| format!("  {line}")),
    };
    let Some(verdict) = ledger.verdict() else {
        return text;
    };
    let verdict = visible(&verdict, usize::MAX);
    let opening = match format {
        Format::Markdown => literal(&verdict),
        _ => verdict,
    };
    format!("{opening}\n\n{text}").trim_end().into()
}

fn write(
    options: &Options,
    snapshot: &Snapshot,
    path: &Path,
    mut text: String,
    console: &mut Console,
) -> Result<(), String> {
    let (name, is_patch) = (console.name(path), options.format == Format::IniChanges);
    // From a snapshot of its own, or it would count as one of the inputs.
    let apart = options.reading.workspace(console).snapshot();
    if is_patch && let Ok(old) = crate::project::read_text(&apart, path) {
        let others = short_list(PatchFile::parse(old, false).other_targets());
        if !others.is_empty() {
            return Err(format!(
                "{name} also changes {others}, which would be lost, so it is left alone. \
                Write to another file, and copy its lines over"
            ));
        }
    }
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    edit::write_output(snapshot, path, text.as_bytes(), |path| {
        may_hold_a_diff(path, is_patch)
    })
    .map_err(|reason| format!("{name} {reason}"))?;
    console.note(format_args!("Wrote {name}."));
    Ok(())
}

fn kind(model: &Model) -> &'static str {
    if model.project().is_some() {
        "Gothic's Fight AI"
    } else {
        "Redguard's COMBAT.INI"
    }
}

/// Headings and lines, with all lines of a heading where it first comes.
fn release_notes(changes: &[Change]) -> Vec<(&str, &str)> {
    let mut notes: Vec<_> = changes.iter().flat_map(Change::for_players).collect();
    notes.sort_by_key(|&(rank, ..)| rank);
    let mut notes: Vec<_> = notes
        .into_iter()
        .map(|(_, heading, text)| (heading, text))
        .collect();
    // Players know two items or NPCs under one name as one.
    let mut seen = FxHashSet::default();
    notes.retain(|&note| seen.insert(note));
    let mut first_places = FxHashMap::default();
    for (place, &(heading, _)) in notes.iter().enumerate() {
        first_places.entry(heading).or_insert(place);
    }
    notes.sort_by_key(|(heading, _)| first_places[heading]);
    notes
}

/// Each heading, then its lines.
fn outline<'a>(
    lines: impl IntoIterator<Item = (&'a str, &'a str)>,
    heading: fn(&str) -> String,
    line: fn(&str) -> String,
) -> String {
    let shown = |text: &str| visible(text, usize::MAX);
    let lines = Vec::from_iter(lines);
    let mut groups = Vec::new();
    for group in lines.chunk_by(|a, b| a.0 == b.0) {
        let mut text = heading(&shown(group[0].0));
        for (_, change) in group {
            text.push('\n');
            text.push_str(&line(&shown(change)));
        }
        groups.push(text);
    }
    groups.join("\n\n")
}
