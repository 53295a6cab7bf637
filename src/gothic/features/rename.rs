//! Renames constants and prototypes, and renumbers tactics.

use super::cursor::{Target, target_at};
use super::navigation::uses;
use crate::daedalus::{DeclarationKind, Name, is_name};
use crate::gothic::engine::Id;
use crate::gothic::schema::{Lookup, TACTIC_LIMIT};
use crate::gothic::{Project, Scope};
use crate::ide::Refusal;
use crate::ide::words::quote;
use crate::text::{Edit, Source, Span, file_name};

const KEYWORDS: [&str; 14] = [
    "CONST",
    "VAR",
    "FUNC",
    "CLASS",
    "PROTOTYPE",
    "INSTANCE",
    "IF",
    "ELSE",
    "RETURN",
    "INT",
    "FLOAT",
    "STRING",
    "VOID",
    "SELF",
];

enum Subject {
    Name(Id),
    Tactic(Lookup),
}

fn subject(project: &Project, file: &Source, offset: usize) -> Option<(Span, Subject)> {
    match target_at(project, file, offset)? {
        (span, Target::Symbol(id)) => {
            let kind = project.symbols.declaration(id).kind;
            matches!(kind, DeclarationKind::Constant | DeclarationKind::Prototype)
                .then_some((span, Subject::Name(id)))
        }
        (_, Target::Instance(instance)) => Some((
            project.declaration(instance).name.span,
            Subject::Tactic(instance.lookup?),
        )),
        _ => None,
    }
}

pub fn target(project: &Project, file: &Source, offset: usize) -> Option<Span> {
    subject(project, file, offset).map(|(span, _)| span)
}

pub fn rename(
    project: &Project,
    file: &Source,
    offset: usize,
    new_name: &str,
) -> Result<Vec<Edit>, Refusal> {
    match subject(project, file, offset)
        .ok_or("Put the cursor on a constant, a prototype or an instance's name.")?
        .1
    {
        Subject::Name(id) => rename_symbol(project, id, new_name.trim()),
        Subject::Tactic(lookup) => renumber(project, lookup, new_name.trim()),
    }
}

fn rename_symbol(project: &Project, id: Id, new_name: &str) -> Result<Vec<Edit>, Refusal> {
    let (symbols, key) = (&project.symbols, Name::key(new_name));
    let old_key = &symbols.declaration(id).name.key;
    if id.is_built_in() {
        return Err(format!(
            "{} is declared in Fight.d, which wasn't found.",
            quote(symbols.spelling(id))
        ));
    }
    if old_key == TACTIC_LIMIT && key != TACTIC_LIMIT {
        return Err(format!(
            "The engine looks for `{TACTIC_LIMIT}` by name, and loads no tactic without it."
        ));
    }
    if !new_name.is_ascii() || !is_name(new_name) || KEYWORDS.contains(&key.as_str()) {
        return Err(format!(
            "{} won't do as a name. Use letters from A to Z, digits and `_`, and no keyword.",
            quote(new_name)
        ));
    }
    let local = || {
        symbols
            .declarations()
            .find(|(_, declaration)| declaration.local(&key).is_some())
            .map(|(id, _)| id)
    };
    if let Some(other) = symbols.get(&key).or_else(local).filter(|_| key != *old_key) {
        let home = if other.is_built_in() {
            "Fight.d".into()
        } else {
            file_name(&symbols.scripts[other.script].file.path)
        };
        return Err(format!(
            "{} is declared already, in {home}.",
            quote(new_name)
        ));
    }
    Ok(uses(project, id)
        .into_iter()
        .map(|found| found.place.replace(new_name))
        .collect())
}

/// `new_name` is a number, or the instance's name with another one.
fn renumber(project: &Project, lookup: Lookup, new_name: &str) -> Result<Vec<Edit>, Refusal> {
    let named = || {
        Lookup::parse(&Name::key(new_name))
            .filter(|new| new.row == lookup.row)
            .map(|new| new.tactic)
    };
    let to = new_name
        .parse()
        .ok()
        .filter(|&to: &i32| to >= 0)
        .or_else(named);
    let to = to.ok_or(
        "Renaming an instance renumbers its whole tactic. Change only the number at the end.",
    )?;
    let from = lookup.tactic;
    if to == from {
        return Ok(Vec::new());
    }
    let with_number = |number| {
        project.instances.iter().filter(move |instance| {
            instance
                .lookup
                .is_some_and(|lookup| lookup.tactic == number)
        })
    };
    if let Some(taken) = with_number(to).next() {
        return Err(format!(
            "{} exists already, in {}.",
            project.title(to),
            file_name(&project.file(taken).path)
        ));
    }
    if !project.loads(to) {
        return Err(format!(
            "Tactic {to} would never load. Pick a number from 1 up and below `{TACTIC_LIMIT}`, or raise that first."
        ));
    }
    // The constants of a file that isn't compiled belong to the project's own tactic.
    let naming = project
        .content
        .tactics
        .get(&from)
        .filter(|_| project.scope != Scope::Stray);
    if let Some(other) = project
        .content
        .names(to)
        .next()
        .filter(|_| naming.is_some())
    {
        return Err(format!("{} has the number {to} already.", quote(other)));
    }
    let numbers = with_number(from)
        .map(|instance| project.file(instance).place(project.number_span(instance)));
    let values = naming
        .into_iter()
        .flat_map(|naming| &naming.constants)
        .map(|(name, value)| name.file.place(*value));
    // A constant that only names another one follows by itself.
    let values = values.filter(|value| !is_name(value.text()));
    let literals = naming
        .into_iter()
        .flat_map(|naming| naming.literals.iter().cloned());
    Ok(numbers
        .chain(values)
        .chain(literals)
        .map(|place| place.replace(to.to_string()))
        .collect())
}
