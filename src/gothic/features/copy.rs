//! Makes a new tactic out of a copy of another, in one edit: its file, its line in `Fight.src` and its constant.

use std::path::PathBuf;
use std::sync::Arc;

use super::cursor::{Target, target_at};
use super::tactic_tests::{lines_in_words, tests_of_tactic};
use super::tactic_text::tactic_text;
use crate::daedalus::{Id, Program, Statement, key_of};
use crate::gothic::content::Content;
use crate::gothic::engine::Tactic;
use crate::gothic::npcs::Npc;
use crate::gothic::schema::{TACTIC_FIELD, TACTIC_LIMIT, TACTIC_PREFIX};
use crate::gothic::{Project, Scope};
use crate::ide::words::quote;
use crate::ide::{Action, Fix, Refusal};
use crate::text::{Edit, Source, Span, file_name};

struct Copy {
    number: i32,
    /// What stands for it in a content script: its constant, or else its number.
    name: String,
    edits: Vec<Edit>,
}

/// They are offered on the first line of a declaration, and on a tactic's constant.
pub fn actions<'a>(project: &'a Project, file: &Arc<Source>, offset: usize) -> Vec<Action<'a>> {
    if project.scope != Scope::Whole || project.lists.is_empty() || project.is_patch {
        return Vec::new();
    }
    let is_on_line = |name: Span| file.line(name.start).touches(offset);
    let mut actions = Vec::new();
    if let Some(script) = project.symbols.script_of(&file.key) {
        let mut instances = project.instances_in(script).iter();
        let instance = instances.find(|instance| is_on_line(project.declaration(instance).name));
        if let Some(lookup) = instance.and_then(|instance| instance.lookup) {
            if project.is_declared_twice(script, lookup.tactic) {
                actions.extend(renumber_copy(project, script, lookup.tactic).map(Action::from));
            } else {
                actions.extend(copy_tactic(project, lookup.tactic));
            }
        }
    } else if let Some(script) = project.content.position(&file.key) {
        let tree = project.content.tree(script);
        let line_end = file.line(offset).end;
        let given = &project.content.script(script).tactic_words.assignments;
        if let Some(index) = tree.declaration_before(line_end)
            && (is_on_line(tree.declarations[index].name)
                || given.iter().any(|given| is_on_line(given.value)))
            && let Some(npc) = project.content.npc_at(Id { script, index })
        {
            actions.extend(own_copy(project, npc));
        } else if let Some((_, Target::Tactic(number))) = target_at(project, file, offset) {
            actions.extend(copy_tactic(project, number));
        }
    }
    actions
}

/// The file that is compiled later gets this as the fix of its finding.
fn renumber_copy(project: &Project, script: usize, tactic: i32) -> Option<Fix> {
    let is_reported = project
        .symbols
        .names
        .duplicates()
        .iter()
        .any(|(later, _)| later.script == script);
    if is_reported {
        return None;
    }
    project.renumbering(script, tactic, project.free_number([])?)
}

fn copy_tactic(project: &Project, number: i32) -> Option<Action<'_>> {
    let tactic = project.tactics.get(&number)?;
    Some(Action::new("Copy to a new tactic", move || {
        let path = &project.file(project.first_member(tactic)).path;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let name = project.content.names(number).next().unwrap_or(&stem);
        Ok(copy(project, tactic, &format!("{name}_Copy"))?.edits)
    }))
}

fn own_copy(project: &Project, npc: Arc<Npc>) -> Option<Action<'_>> {
    let tactic = project.tactics.get(&npc.tactic.ok()?)?;
    let has_own_body = !ways_to_point(&project.content, &npc, "").is_empty();
    if !project.loads(tactic.number) || !has_own_body {
        return None;
    }
    let edits = move || own_copy_edits(project, &npc, tactic);
    Some(Action::new("Give it its own copy of its tactic", edits))
}

fn own_copy_edits(project: &Project, npc: &Npc, tactic: &Tactic) -> Result<Vec<Edit>, Refusal> {
    let (content, name) = (&project.content, npc.name.text());
    let tests = tests_of_tactic(content, tactic.number);
    if let Some(first) = tests.first() {
        return Err(format!(
            "No copy is made, since {} would behave otherwise: the scripts ask who has tactic {}, with {} on {}. \
             Use \"Copy to a new tactic\" on the tactic, add the new constant to each such test, then give it to the NPC.",
            quote(name),
            tactic.number,
            quote(first.text()),
            lines_in_words(&tests)
        ));
    }
    let copy = copy(project, tactic, name)?;
    for pointing in ways_to_point(content, npc, &copy.name) {
        let edits = [copy.edits.clone(), pointing].concat();
        let after = content.with_edits(&edits).npc(name);
        if after.is_some_and(|after| after.tactic == Ok(copy.number)) {
            return Ok(edits);
        }
    }
    Err(format!(
        "No copy is made, since a new `{TACTIC_FIELD}` line in the body of {} wouldn't decide its tactic.",
        quote(name)
    ))
}

fn copy(project: &Project, tactic: &Tactic, wanted_name: &str) -> Result<Copy, Refusal> {
    let no_number = || {
        format!(
            "No copy is made, since no number below `{TACTIC_LIMIT}` is free. Raise that first."
        )
    };
    let in_use = project
        .content
        .npcs()
        .into_iter()
        .filter_map(|npc| npc.tactic.ok());
    let number = project.free_number(in_use).ok_or_else(no_number)?;
    let text = tactic_text(project, tactic, number).ok_or_else(|| {
        format!(
            "No copy is made, since some moves of tactic {} are unknown. Fix its findings, and use only plain `move[0] = ...;` lines.",
            tactic.number
        )
    })?;
    let name = free_name(project, wanted_name, number);
    let is_the_mods = |edit: &Edit| !project.origins.is_the_games(&edit.place.file);
    let original = project.file(project.first_member(tactic));
    let beside = match project.lists.first() {
        Some(list) if project.origins.is_the_games(original) => &list.file,
        _ => original,
    };
    let path = beside.path.with_file_name(format!("{name}.d"));
    let mut edits = vec![Source::new(&path, "").place(Span::at(0)).replace(text)];
    edits.extend(listing(project, path));
    if !project.loads(number) {
        edits.push(
            project
                .raise_limit(number)
                .filter(is_the_mods)
                .ok_or_else(no_number)?,
        );
    }
    let constant = name.to_ascii_uppercase();
    let declaration = project
        .content
        .declare_tactic(&constant, number)
        .filter(is_the_mods);
    let name = if declaration.is_some() {
        constant
    } else {
        number.to_string()
    };
    edits.extend(declaration);
    Ok(Copy {
        number,
        name,
        edits,
    })
}

/// For both the file and the constant.
fn free_name(project: &Project, wanted: &str, number: i32) -> String {
    if !wanted
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    {
        return format!("{TACTIC_PREFIX}Tactic_{number}");
    }
    let has_prefix = key_of(wanted).starts_with(TACTIC_PREFIX);
    let name = format!("{}{wanted}", if has_prefix { "" } else { TACTIC_PREFIX });
    let mut files = project
        .symbols
        .scripts
        .iter()
        .map(|script| file_name(&script.file.path));
    let has_file = files.any(|file| file.eq_ignore_ascii_case(&format!("{name}.d")));
    if has_file || project.content.find(&key_of(&name)).is_some() {
        format!("{name}_{number}")
    } else {
        name
    }
}

/// Nothing if a wildcard reaches the file already.
fn listing(project: &Project, path: PathBuf) -> Option<Edit> {
    if project.lists.iter().any(|list| list.would_match(&path)) {
        return None;
    }
    Some(project.lists.first()?.append(&path).1)
}

/// The edits that may give an NPC another tactic, the smallest first. A later call can undo the first.
fn ways_to_point(content: &Content, npc: &Npc, tactic: &str) -> Vec<Vec<Edit>> {
    let (tree, declaration) = (content.tree(npc.id.script), content.declaration(npc.id));
    // Instances that are declared together share their body, and all would change.
    let is_alone = tree
        .declarations
        .iter()
        .filter(|it| it.span == declaration.span)
        .count()
        == 1;
    let Some(body) = declaration
        .body
        .as_ref()
        .filter(|body| body.is_closed && is_alone)
    else {
        return Vec::new();
    };
    let own = tree
        .statements(declaration)
        .filter_map(|statement| match statement {
            Statement::Assignment(assignment) if assignment.target.is(TACTIC_FIELD) => {
                Some(assignment)
            }
            _ => None,
        });
    let (file, own) = (&tree.file, own.last());
    let (statement, brace) = (format!("{TACTIC_FIELD} = {tactic};"), body.span.end - 1);
    let at_end = if file.line(brace).trim(file.text()).start == brace {
        file.insert_above(
            brace,
            &[format!("{}{statement}", body_indent(file, body.span))],
        )
    } else {
        file.place(Span::at(brace)).replace(format!("{statement} "))
    };
    match own {
        Some(own) => vec![
            vec![file.place(own.value.span).replace(tactic)],
            vec![file.place(own.span).remove(), at_end],
        ],
        None => vec![vec![at_end]],
    }
}

/// That of its first indented line, or a tab.
fn body_indent(file: &Source, body: Span) -> &str {
    let lines = crate::text::lines_within(file.text(), body).skip(1);
    let mut indents = lines
        .filter(|line| !line.trim(file.text()).is_empty())
        .map(|line| file.indent(line.start));
    indents.find(|indent| !indent.is_empty()).unwrap_or("\t")
}
