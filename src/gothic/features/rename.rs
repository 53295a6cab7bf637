//! Renames constants and prototypes. A rename reaches every use, or it is refused.

use super::cursor::{Target, target_at};
use super::navigation::uses;
use super::renumber::{new_number, renumber};
use crate::daedalus::{DeclarationKind, Ident, Program, is_name, key_of};
use crate::gothic::engine::{Id, Instance};
use crate::gothic::schema::{TACTIC_LIMIT, TACTIC_PREFIX};
use crate::gothic::{Project, Scope};
use crate::ide::Refusal;
use crate::ide::words::quote;
use crate::text::{Edit, Place, Source, Span, file_name};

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

enum Subject<'a> {
    Name(Id),
    /// An instance stands for its whole tactic.
    Tactic(&'a Instance),
    /// In a content script, with its value.
    TacticConstant(i32),
}

fn subject<'a>(project: &'a Project, file: &Source, offset: usize) -> Option<(Span, Subject<'a>)> {
    match target_at(project, file, offset)? {
        (span, Target::Symbol(id)) => {
            let kind = project.symbols.declaration(id).kind;
            matches!(kind, DeclarationKind::Constant | DeclarationKind::Prototype)
                .then_some((span, Subject::Name(id)))
        }
        (span, Target::Instance(instance)) if instance.lookup.is_some() => {
            Some((span, Subject::Tactic(instance)))
        }
        (span, Target::Tactic(number)) => Some((span, Subject::TacticConstant(number))),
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
    let (span, subject) = subject(project, file, offset).ok_or(
        "Only a tactic's number, a `FAI_` constant, and the constants and prototypes of the Fight AI can be renamed.",
    )?;
    if let Some(entry) = project.lists.iter().find_map(|list| list.missing_entry()) {
        return Err(format!(
            "Nothing is renamed, since a use might be missed: {} in {} matches no file.",
            quote(entry.text()),
            file_name(&entry.file.path)
        ));
    }
    if project.scope == Scope::Partial && project.knows_all_tactics() {
        return Err(
            "Nothing is renamed, since a use might be missed: not all scripts could be read."
                .into(),
        );
    }
    let new_name = new_name.trim();
    match subject {
        Subject::Name(id) => rename_symbol(project, file, id, new_name),
        Subject::Tactic(instance) => {
            let lookup = instance.lookup.ok_or("This instance is in no tactic.")?;
            renumber(
                project,
                Some(instance.id.script),
                lookup.tactic,
                new_number(lookup, new_name)?,
            )
        }
        Subject::TacticConstant(number) => match new_name.parse() {
            Ok(to) => renumber(project, None, number, to),
            Err(_) if !is_name(&file[span]) => {
                Err("This is a tactic's number. Type its new number.".into())
            }
            Err(_) => rename_tactic_constant(project, file, &file[span], new_name),
        },
    }
}

fn check_spelling(name: &str) -> Result<(), Refusal> {
    if name.is_ascii() && is_name(name) && !KEYWORDS.contains(&key_of(name).as_str()) {
        return Ok(());
    }
    Err(format!(
        "{} can't be a name. Use letters from A to Z, digits and `_`, and no keyword.",
        quote(name)
    ))
}

fn rename_symbol(
    project: &Project,
    file: &Source,
    id: Id,
    new_name: &str,
) -> Result<Vec<Edit>, Refusal> {
    let (symbols, key) = (&project.symbols, key_of(new_name));
    let old_key = &symbols.declaration(id).key;
    let old_name = quote(symbols.spelling(id));
    if id.is_built_in() {
        return Err(format!(
            "{old_name} is declared in Fight.d, which wasn't found."
        ));
    }
    if symbols.replaced(id).is_some() || symbols.declared_name(id).file.is_compiled {
        return Err(format!(
            "{old_name} is one of the game's own names, which a patch can't change."
        ));
    }
    if old_key == TACTIC_LIMIT && key != TACTIC_LIMIT {
        return Err(format!(
            "The engine looks for `{TACTIC_LIMIT}` by name, and loads no tactic without it."
        ));
    }
    check_spelling(new_name)?;
    let local = || {
        let mut declarations = symbols.declarations();
        declarations
            .find(|(id, declaration)| {
                symbols
                    .tree(id.script)
                    .local(declaration, Ident::of(&key))
                    .is_some()
            })
            .map(|(id, _)| id)
    };
    if key != *old_key
        && let Some(other) = symbols.find(&key).or_else(local)
    {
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
    let declarations = symbols
        .declarations()
        .filter(|(id, declaration)| !id.is_built_in() && declaration.key == *old_key);
    let declared: Vec<_> = declarations
        .map(|(id, _)| symbols.declared_name(id))
        .collect();
    if project.scope == Scope::Stray && declared.iter().all(|name| name.file.key != file.key) {
        let home = file_name(&declared[0].file.path);
        return Err(format!(
            "Fight.src doesn't list this file. Rename {old_name} where it is declared, in {home}."
        ));
    }
    let places = uses(project, id)
        .into_iter()
        .map(|found| found.place)
        .collect();
    renamed(places, &declared, file, new_name)
}

fn rename_tactic_constant(
    project: &Project,
    file: &Source,
    old_name: &str,
    new_name: &str,
) -> Result<Vec<Edit>, Refusal> {
    let (content, old_key, key) = (&project.content, key_of(old_name), key_of(new_name));
    check_spelling(new_name)?;
    if !key.starts_with(TACTIC_PREFIX) {
        return Err(format!(
            "Keep `{TACTIC_PREFIX}` at the start of the name, since that is how a tactic's constant is found."
        ));
    }
    if let Some(entry) = &project.missing_content {
        return Err(format!(
            "Nothing is renamed, since scripts that aren't here may use {}: {} in {} matches no file.",
            quote(old_name),
            quote(entry.text()),
            file_name(&entry.file.path)
        ));
    }
    let (mut places, mut declared) = (Vec::new(), Vec::new());
    for (_, script) in content.scripts() {
        let words = &script.tactic_words;
        if words.constants.is_empty() && words.mentions.is_empty() {
            continue;
        }
        if key != old_key && script.has_word(Ident::of(&key)) {
            return Err(format!(
                "{} is used already, in {}.",
                quote(new_name),
                file_name(&script.file.path)
            ));
        }
        let spans = script.mentions(Ident::of(&old_key)).into_iter();
        places.extend(spans.map(|span| script.file.place(span)));
        let own = words
            .constants
            .iter()
            .filter(|&&it| script.declarations[it].key == old_key);
        declared.extend(own.map(|&index| script.declared_name(index)));
    }
    if key != old_key
        && let Some(other) = content.find(&key)
    {
        return Err(format!(
            "{} is declared already, in {}.",
            quote(new_name),
            file_name(&content.declared_name(other).file.path)
        ));
    }
    renamed(places, &declared, file, new_name)
}

/// Where a name is declared twice, only the file at hand changes.
fn renamed(
    mut places: Vec<Place>,
    declared: &[Place],
    file: &Source,
    new_name: &str,
) -> Result<Vec<Edit>, Refusal> {
    if let [first, second, ..] = declared {
        if declared
            .iter()
            .filter(|name| name.file.key == file.key)
            .count()
            != 1
        {
            return Err(format!(
                "{} is declared twice, in {} and in {}, so it isn't clear which one is meant here. \
                 Remove one, or rename it by hand.",
                quote(first.text()),
                file_name(&first.file.path),
                file_name(&second.file.path)
            ));
        }
        places.retain(|place| place.file.key == file.key);
    }
    Ok(places
        .into_iter()
        .map(|place| place.replace(new_name))
        .collect())
}
