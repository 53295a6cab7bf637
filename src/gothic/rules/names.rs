//! Names that the compiler doesn't know, doesn't know yet, or knows already.

use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::situations::Misnamed;
use super::{DUPLICATE_NAME, UNDEFINED_NAME};
use crate::daedalus::{Declaration, DeclarationKind, Expr, Name, Op};
use crate::gothic::engine::{Id, Symbols};
use crate::gothic::schema::{CLASS, GUESSED_NAMES, Lookup};
use crate::gothic::{Project, Scope};
use crate::ide::words::{closest, did_you_mean, quote};
use crate::ide::{Findings, Safety};
use crate::text::file_name;

/// Far more than a Fight project declares; it keeps a file of nothing but typos from taking long.
const MOST_CANDIDATES: usize = 200;

/// Tactics that are declared twice and get a fix for that. Each fix looks through its whole file.
const MOST_RENUMBERINGS: usize = 100;

struct Checker<'a, 'f> {
    project: &'a Project,
    findings: &'a mut Findings<'f>,
    constants: OnceCell<Vec<&'a str>>,
    parents: OnceCell<Vec<&'a str>>,
    suggestions: FxHashMap<(&'a str, bool), Option<&'a str>>,
    /// The script whose missing class was reported last: once a file is enough.
    class_reported_in: usize,
}

pub fn check(project: &Project, findings: &mut Findings) {
    let (constants, parents, suggestions) = Default::default();
    let mut checker = Checker {
        project,
        findings,
        constants,
        parents,
        suggestions,
        class_reported_in: 0,
    };
    let class = project.symbols.class();
    for script in project.symbols.judged() {
        let has_plain_names = has_plain_names(&project.symbols, script);
        let declarations = &project.symbols.scripts[script].declarations;
        for (index, declaration) in declarations.iter().enumerate() {
            if index > 0 && declaration.shares_body_with(&declarations[index - 1]) {
                continue;
            }
            let id = Id { script, index };
            checker.head(id, declaration, class);
            if !has_plain_names {
                checker.body(id, declaration, class);
            }
        }
    }
}

/// Most scripts use only the class's fields and what earlier files declare. Their bodies need no look.
fn has_plain_names(symbols: &Symbols, script: usize) -> bool {
    let is_field = |key| {
        symbols
            .class()
            .is_some_and(|class| symbols.declaration(class).local(key).is_some())
    };
    let mut used = symbols.scripts[script].used_names.iter();
    used.all(|key| {
        symbols
            .get(key)
            .map_or_else(|| is_field(key), |declared| declared.script < script)
    })
}

impl<'a> Checker<'a, '_> {
    fn symbols(&self) -> &'a Symbols {
        &self.project.symbols
    }

    fn head(&mut self, id: Id, declaration: &'a Declaration, class: Option<Id>) {
        if let Some(parent) = &declaration.parent {
            self.parent(id, parent, class);
        }
        if !declaration.is_broken {
            declaration
                .size
                .iter()
                .chain(&declaration.values)
                .for_each(|expr| self.needs_earlier(id, expr));
        }
    }

    fn body(&mut self, id: Id, declaration: &'a Declaration, class: Option<Id>) {
        let Some(body) = &declaration.body else {
            return;
        };
        // Functions and other classes' instances may use names that the engine supplies.
        if declaration.kind != DeclarationKind::Class && self.project.instance(id).is_none() {
            return;
        }
        let sizes = body
            .locals
            .iter()
            .flat_map(|local| local.size.iter().chain(&local.values));
        for expr in sizes.chain(
            declaration
                .assignments()
                .filter_map(|assignment| assignment.index.as_ref()),
        ) {
            for name in self
                .names(id, expr.ops.clone())
                .filter(|name| declaration.local(&name.key).is_none())
            {
                self.check_order(id, name, self.symbols().target(id.script, name));
            }
        }
        let fields = class.map(|class| self.symbols().declaration(class));
        // With the class half-typed, any name may be a field.
        let Some(fields) =
            fields.filter(|class| class.body.as_ref().is_some_and(|body| !body.is_opaque))
        else {
            return;
        };
        for name in self.names(id, body.ops.clone()) {
            if self.symbols().target(id.script, name).is_none()
                && fields
                    .local(&name.key)
                    .or_else(|| declaration.local(&name.key))
                    .is_none()
            {
                self.undefined(id, name, false);
            }
        }
    }

    fn names(&self, id: Id, ops: Range<usize>) -> impl Iterator<Item = &'a Name> + use<'a> {
        self.symbols().scripts[id.script].ops[ops]
            .iter()
            .filter_map(Op::name)
    }

    fn needs_earlier(&mut self, id: Id, expr: &Expr) {
        for name in self.names(id, expr.ops.clone()) {
            match self.symbols().target(id.script, name) {
                None => self.undefined(id, name, false),
                found => self.check_order(id, name, found),
            }
        }
    }

    fn parent(&mut self, id: Id, parent: &'a Name, class: Option<Id>) {
        let found = self.symbols().target(id.script, parent);
        let Some(declared) = found else {
            return self.undefined(id, parent, true);
        };
        let is_missing = declared.is_built_in() && self.project.is_sound();
        if found == class
            && (is_missing || declared > id)
            && std::mem::replace(&mut self.class_reported_in, id.script) == id.script
        {
            return;
        }
        if is_missing {
            let message = format!(
                "No file that Fight.src lists declares `{CLASS}`, so the compiler stops here. \
                 List the one that does, usually `_intern\\Fight.d`, first."
            );
            self.findings.add(UNDEFINED_NAME.at(
                self.symbols().scripts[id.script].file.place(parent.span),
                message,
            ));
        }
        self.check_order(id, parent, found);
    }

    fn check_order(&mut self, id: Id, name: &Name, found: Option<Id>) {
        let Some(declared) = found.filter(|&declared| declared >= id) else {
            return;
        };
        // A patch may use the game's name before it replaces it, and may replace one that we don't know of.
        if self.symbols().replaced(declared).is_some() || !self.project.knows_all_tactics() {
            return;
        }
        let place = self.symbols().scripts[id.script].file.place(name.span);
        let advice = match declared {
            _ if declared == id => "It can't refer to itself".into(),
            _ if declared.script == id.script => "Move its declaration up".into(),
            _ => format!(
                "List {} earlier in Fight.src",
                file_name(&self.symbols().name(declared).file.path)
            ),
        };
        let message = format!(
            "{} isn't declared yet at this point, so the compiler probably stops. {advice}.",
            quote(place.text())
        );
        self.findings.add(
            UNDEFINED_NAME
                .at(place, message)
                .because(self.symbols().name(declared), "declared here"),
        );
    }

    fn undefined(&mut self, id: Id, name: &'a Name, is_parent: bool) {
        let symbols = self.symbols();
        let candidates = if is_parent {
            self.parents.get_or_init(|| {
                let parents = symbols
                    .declarations()
                    .filter(|(_, declaration)| declaration.kind == DeclarationKind::Prototype);
                symbols
                    .class()
                    .into_iter()
                    .chain(parents.map(|(id, _)| id))
                    .map(|id| symbols.spelling(id))
                    .collect()
            })
        } else {
            self.constants.get_or_init(|| {
                let array = symbols
                    .slot_array()
                    .map(|(class, array)| &symbols.scripts[class.script].file[array.name.span]);
                array
                    .into_iter()
                    .chain(
                        symbols
                            .constants()
                            .into_iter()
                            .map(|id| symbols.spelling(id)),
                    )
                    .collect()
            })
        };
        let guessed = GUESSED_NAMES.iter().find(|(guess, _)| *guess == name.key);
        let suggest = || match guessed.and_then(|(_, real)| symbols.get(real)) {
            Some(real) => Some(symbols.spelling(real)),
            None => closest(&name.key, candidates.iter().copied().take(MOST_CANDIDATES)),
        };
        let meant = *self
            .suggestions
            .entry((&name.key, is_parent))
            .or_insert_with(suggest);
        let place = symbols.scripts[id.script].file.place(name.span);
        let advice = match meant {
            None if self.project.scope == Scope::Lone => {
                " With no Fight.src above this file, only the game's own names are known.".into()
            }
            None => " Declare it, or use another name.".into(),
            Some(_) => did_you_mean(meant),
        };
        let message = format!(
            "{} isn't declared, so the compiler stops here.{advice}",
            quote(place.text())
        );
        self.findings.add(
            UNDEFINED_NAME
                .at(place, message)
                .respell(Safety::Unsafe, meant),
        );
    }
}

pub fn check_duplicates(project: &Project, misnamed: &Misnamed, findings: &mut Findings) {
    let mut renumberings = FxHashMap::default();
    let free_number = OnceCell::new();
    for &(later, first) in &project.symbols.duplicates {
        let lookup = project.symbols.scripts[later.script].lookups[later.index];
        let is_copy = later.script != first.script && misnamed.correction(later).is_none();
        let copied = if is_copy { lookup } else { None };

        let renumbering = copied.and_then(|Lookup { tactic, .. }| {
            let to = (*free_number.get_or_init(|| project.free_number([])))?;
            let has_room = renumberings.len() < MOST_RENUMBERINGS;
            let make = || {
                if !has_room {
                    return None;
                }
                project.renumbering(later.script, tactic, to)
            };
            renumberings
                .entry((later.script, tactic))
                .or_insert_with(make)
                .clone()
        });
        let (place, first) = (project.symbols.name(later), project.symbols.name(first));
        let (name, file) = (quote(place.text()), file_name(&first.file.path));
        let message = format!(
            "{name} is declared already, in {file}, so the compiler stops here. Rename or remove one of the two."
        );
        let finding = DUPLICATE_NAME
            .at(place, message)
            .because(first.clone(), "first declared here")
            .fix(renumbering);
        findings.add(finding.respell(
            Safety::Unsafe,
            misnamed.correction(later).map(|lookup| lookup.to_string()),
        ));
    }
}
