use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use rustc_hash::FxHashMap;
use serde_json::json;

use super::one_unit::one_unit;
use super::reading::Reading;
use super::{Console, Outcome, Status, since};
use crate::balance::Change;
use crate::db::Snapshot;
use crate::edit;
use crate::ide::escape_markdown;
use crate::ide::words::{short_list, visible};
use crate::project::{Model, may_hold_a_diff};
use crate::redguard::patch::PatchFile;
use crate::{gothic, redguard};

const NO_CHANGE: &str = "The game loads the same from both.";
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
    let (old, new_path) = match &options.since {
        Some(revision) => (
            since::unit_at(revision, old_path, &options.reading, console)?,
            Some(old_path),
        ),
        None => (
            one_unit(&snapshot, old_path, console)?,
            options.new.as_deref(),
        ),
    };
    let (changes, new) = match new_path {
        Some(new_path) => {
            let new = one_unit(&snapshot, new_path, console)?;
            (
                between_versions([(old_path, &old.model), (new_path, &new.model)], console)?,
                Some(new),
            )
        }
        None => {
            let project = old
                .model
                .project()
                .ok_or("--engines is for Gothic's scripts")?;
            (gothic::views::diff::engine_changes(project), None)
        }
    };
    let output = match options.format {
        Format::Json => format!("{:#}", json!({"changes": changes})),
        Format::IniChanges => {
            let combats = old
                .model
                .combat()
                .zip(new.as_ref().and_then(|new| new.model.combat()));
            let (old, new) =
                combats.ok_or("only COMBAT.INI has patches: choose another --format for Gothic")?;
            redguard::patch::export(old, new)?
        }
        _ if changes.is_empty() && options.engines => NO_ENGINE_CHANGE.into(),
        _ if changes.is_empty() => NO_CHANGE.into(),
        Format::Text => outline(
            changes.iter().map(|change| (&*change.group, &*change.text)),
            str::to_owned,
            |line| format!("  {line}"),
        ),
        Format::Markdown => outline(
            release_notes(&changes),
            |heading| format!("### {}\n", literal(heading)),
            |line| format!("- {}", literal(line)),
        ),
    };
    if let Some(path) = &options.output {
        write(options, &snapshot, &console.absolute(path), output, console)?;
        return Ok(Status::Fine);
    }
    if !output.is_empty() {
        console.print(output);
    }
    Ok(Status::found_if(!changes.is_empty()))
}

/// GitHub links `#12` and `@name` even after a backslash. A space without width stops that.
fn literal(text: &str) -> String {
    let escaped = escape_markdown(text);
    escaped.replace('#', "#&#8203;").replace('@', "@&#8203;")
}

fn between_versions(
    sides: [(&Path, &Model); 2],
    console: &mut Console,
) -> Result<Vec<Change>, String> {
    let [(_, old), (_, new)] = sides;
    if let Some((old, new)) = old.combat().zip(new.combat()) {
        return Ok(redguard::views::diff::changes(old, new));
    }
    let Some((old, new)) = old.project().zip(new.project()) else {
        let [old, new] =
            sides.map(|(path, model)| format!("{} is {}", console.name(path), kind(model)));
        return Err(format!("{old} and {new}, so they can't be compared"));
    };
    let unknown = short_list(gothic::views::diff::incomparable(old, new));
    if !unknown.is_empty() {
        console.note(format_args!(
            "note: the moves of {unknown} are unknown in both, and not compared."
        ));
    }
    if old.knows_all_tactics() != new.knows_all_tactics() {
        console.note("note: the moves of one of the two are unknown, so tactics are not compared.");
    }
    if old.content.is_empty() != new.content.is_empty() {
        console.note(format_args!(
            "note: only one of the two has content scripts, so NPCs are not compared."
        ));
    }
    let changes = gothic::views::diff::changes(old, new);
    if changes.is_empty() && !old.content.is_empty() && !new.content.is_empty() {
        console.note("note: of the content scripts, only the NPCs' values for a melee fight at spawn are compared.");
    }
    Ok(changes)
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
    let mut changes = Vec::from_iter(changes);
    changes.sort_by_key(|change| change.note.as_ref().map_or(0, |note| note.rank));
    let mut notes: Vec<_> = changes.into_iter().map(Change::for_players).collect();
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
