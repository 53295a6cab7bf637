//! Names in the bodies of NPCs and items that no script declares. Each is reported once, however many use it.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use super::catalog::UNDECLARED_NAME;
use super::reach::check_batches;
use crate::cancel::stop_if_cancelled;
use crate::daedalus::DeclarationKind::{Class, Function, Prototype};
use crate::daedalus::{Id, Name, Named, Program, Resolver, Token, code_tokens, mentions};
use crate::gothic::content::Content;
use crate::gothic::schema::TACTIC_FIELD;
use crate::ide::words::{closest, did_you_mean, quote};
use crate::ide::{Finding, Findings, Fix, Safety};
use crate::text::Place;

const CLASSES: [&str; 2] = ["C_NPC", "C_ITEM"];

/// They tell an NPC or an item whose prototype is unknown.
const TELLING_FIELDS: [&str; 4] = [TACTIC_FIELD, "guild", "attribute", "mainflag"];

/// What the compiler, the engine, Union's zParserExtender or Ikarus's loops know without a declaration.
const OWN_WORDS: [&str; 25] = [
    "if", "else", "return", "var", "const", "int", "float", "string", "void", "func", "instance",
    "nofunc", "self", "other", "victim", "hero", "item", "null", "nan", "this", "while", "repeat",
    "break", "continue", "end",
];

/// How the functions of the engine and of its plugins start. There are too many to know each.
const ENGINE_PREFIXES: [&str; 32] = [
    "AI_",
    "APPLY_",
    "CAST_",
    "CONCATSTRINGS",
    "CREATEINVITEM",
    "DOC_",
    "EQUIPITEM",
    "EXIT",
    "FLOATTO",
    "GAME_",
    "HLP_",
    "INFO",
    "INTRODUCECHAPTER",
    "INTTO",
    "LOG_",
    "MDL_",
    "MENU_",
    "MIS_",
    "MOB_",
    "NPC_",
    "PAR_",
    "PERC_",
    "PLAYVIDEO",
    "PRINT",
    "RTN_",
    "SETPERCENTDONE",
    "SND_",
    "STR_",
    "TA",
    "UPDATE_",
    "VOB_",
    "WLD_",
];

/// By habit only the scripts' own functions start so.
const SCRIPT_PREFIXES: [&str; 2] = ["B_", "C_"];

/// Each looks through all names, and a broken file may leave thousands undeclared.
const MOST_SUGGESTIONS: usize = 50;

#[derive(Clone, Copy)]
enum Role {
    Parent {
        is_npc_or_item: bool,
    },
    Call,
    /// With the class whose fields it could have meant.
    Value(Id),
}

struct Use {
    key: SmolStr,
    place: Place,
    role: Role,
}

struct UndeclaredUses(Vec<Use>);

/// `told` are the keys of the names that another rule has reported.
pub fn check(content: &Content, told: &FxHashSet<SmolStr>, findings: &mut Findings) {
    // With the game's classes missing, this is only a part of the scripts, whatever its list says.
    let has_classes = content
        .find(CLASSES[0])
        .is_some_and(|class| !class.is_built_in());
    if !content.is_whole() || !has_classes {
        return;
    }
    let batches = check_batches(content, findings, find_in_batch, has_any);
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    for found in batches.iter().flat_map(|batch| &batch.0) {
        by_name.entry(&found.key).or_default().push(found);
    }
    by_name.retain(|key, _| !told.contains(*key));
    for (index, uses) in by_name.values().enumerate() {
        stop_if_cancelled();
        let meant = if index < MOST_SUGGESTIONS {
            suggestion(content, uses[0])
        } else {
            None
        };
        if is_sure(uses[0], meant.is_some()) {
            findings.add(finding(uses, meant));
        }
    }
}

/// Then the other scripts decide whether the name is told here, and how often it is used.
fn has_any(content: &Content, script: usize) -> bool {
    let own = content.derive_batch(script..script + 1, find_in_batch);
    !own.0.is_empty()
}

fn find_in_batch(content: &Content, scripts: Range<usize>) -> UndeclaredUses {
    let mut search = Search {
        content,
        resolver: Resolver::new(content),
        declared: FxHashSet::default(),
        uses: Vec::new(),
    };
    for script in scripts {
        stop_if_cancelled();
        let outline = content.outline(script);
        for (index, head) in outline.heads.iter().enumerate() {
            // Instances that are declared together have one body.
            let is_first = index == 0 || outline.heads[index - 1].span != head.span;
            if head.parent.is_some() && head.has_body && is_first && !outline.file.is_compiled {
                search.declaration(Id { script, index });
            }
        }
    }
    UndeclaredUses(search.uses)
}

struct Search<'a> {
    content: &'a Content,
    resolver: Resolver<'a>,
    /// The spellings that were found already, by the class of the body.
    declared: FxHashSet<(Id, &'a str)>,
    uses: Vec<Use>,
}

impl<'a> Search<'a> {
    fn declaration(&mut self, id: Id) {
        let outline = self.content.outline(id.script);
        let found = match self.resolver.class_of(id) {
            Some(class) if is_npc_or_item_class(self.content, class) => self.in_body(id, class),
            Some(_) => return,
            None => Vec::from_iter(self.unknown_parent(id)),
        };
        // In a dialect or in half-typed text, a word may be anything.
        if found.is_empty()
            || outline
                .parse(id.index)
                .is_none_or(|(tree, _)| !tree.errors.is_empty())
        {
            return;
        }
        for (name, role) in found {
            self.uses.push(Use {
                key: Name::key(name.text),
                place: outline.file.place(name.span),
                role,
            });
        }
    }

    fn unknown_parent(&self, id: Id) -> Option<(Token<'a>, Role)> {
        let (head, text) = (
            self.content.head(id),
            self.content.outline(id.script).file.text(),
        );
        if self.content.find(head.parent.as_ref()?).is_some() {
            return None;
        }
        let parent = code_tokens(text, head.span)
            .skip_while(|token| !token.is("("))
            .nth(1)?;
        let has_field = |field: &&str| mentions(text, head.span, field).next().is_some();
        let is_npc_or_item = TELLING_FIELDS.iter().any(has_field);
        Some((parent, Role::Parent { is_npc_or_item }))
    }

    fn in_body(&mut self, id: Id, class: Id) -> Vec<(Token<'a>, Role)> {
        let text = self.content.outline(id.script).file.text();
        let mut tokens = code_tokens(text, self.content.head(id).span).peekable();
        let mut found = Vec::new();
        let mut previous = "";
        tokens.find(|token| token.is("{"));
        while let Some(token) = tokens.next() {
            let next = tokens.peek().map_or("", |next| next.text);
            // The compiler lets `slf.level` pass where no `slf` is declared.
            let has_dot = previous == "." || next == ".";
            previous = token.text;
            if !token.is_name() || has_dot || self.is_known(id, class, &token) {
                continue;
            }
            if next != "(" {
                found.push((token, Role::Value(class)));
            } else if !starts_with_any(&Name::key(token.text), &ENGINE_PREFIXES) {
                found.push((token, Role::Call));
            }
        }
        found
    }

    fn is_known(&mut self, id: Id, class: Id, name: &Token<'a>) -> bool {
        if self.declared.contains(&(class, name.text)) {
            return true;
        }
        let key = Name::key(name.text);
        let is_known = match self.resolver.look_up(Some(id), &key) {
            Some(Named::Local(..)) => return true,
            Some(_) => true,
            // Ninja adds names of its own, and zParserExtender keeps what it replaces as `NAME_old`.
            None => name.is_any(&OWN_WORDS) || key.starts_with("NINJA_") || key.ends_with("_OLD"),
        };
        if is_known {
            self.declared.insert((class, name.text));
        }
        is_known
    }
}

fn is_npc_or_item_class(content: &Content, class: Id) -> bool {
    CLASSES.contains(&&*content.head(class).key)
}

fn starts_with_any(key: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| key.starts_with(prefix))
}

fn is_sure(found: &Use, has_suggestion: bool) -> bool {
    match found.role {
        Role::Parent { is_npc_or_item } => is_npc_or_item || has_suggestion,
        Role::Call => has_suggestion || starts_with_any(&found.key, &SCRIPT_PREFIXES),
        Role::Value(_) => true,
    }
}

fn suggestion<'a>(content: &'a Content, found: &Use) -> Option<&'a str> {
    let resolver = Resolver::new(content);
    let key = found.key.as_bytes();
    let mut candidates = Vec::new();
    for (script, text) in content.scripts() {
        for (index, head) in text.outline().heads.iter().enumerate() {
            let (id, other) = (Id { script, index }, head.key.as_bytes());
            let fits = match found.role {
                Role::Parent { .. } => {
                    matches!(head.kind, Prototype | Class)
                        && is_npc_or_item_class(content, resolver.class_of(id).unwrap_or(id))
                }
                // A function of a plugin may well be like a helper but for its first letters.
                Role::Call => head.kind == Function && key.get(..2) == other.get(..2),
                Role::Value(_) => key.first() == other.first() || key.last() == other.last(),
            };
            if fits {
                candidates.push(&text.file[head.name]);
            }
        }
    }
    if let Role::Value(class) = found.role {
        let outline = content.outline(class.script);
        let fields = outline.locals(class.index).into_iter();
        candidates.extend(fields.map(|field| &outline.file[field.name]));
    }
    closest(found.place.text(), candidates)
}

fn finding(uses: &[&Use], meant: Option<&str>) -> Finding {
    let place = uses[0].place.clone();
    let others = match uses.len() - 1 {
        0 => String::new(),
        1 => " It is used in one more place.".into(),
        more => format!(" It is used in {more} more places."),
    };
    let advice = match meant {
        Some(_) => did_you_mean(meant),
        None => " Declare it, or correct the name.".into(),
    };
    let message = format!(
        "No script that is compiled declares {}, so the compiler probably stops here.{others}{advice}",
        quote(place.text())
    );
    let fix = meant.filter(|meant| meant.is_ascii()).map(|meant| {
        let everywhere = if uses.len() > 1 { " everywhere" } else { "" };
        let edits = uses.iter().map(|found| found.place.clone().replace(meant));
        Fix::new(
            Safety::Unsafe,
            format!("Change to `{meant}`{everywhere}"),
            edits,
        )
    });
    UNDECLARED_NAME.at(place, message).fix(fix)
}
