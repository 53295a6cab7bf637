//! Names that aren't declared, or not yet. Each is told of once, however many places use it.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::checker::{Missing, Need};
use super::report::Report;
use super::types::TYPE_WORDS;
use crate::cancel::stop_if_cancelled;
use crate::daedalus::DeclarationKind::{Class, Function, Prototype};
use crate::daedalus::externals::family_of;
use crate::daedalus::lexer::is_name_char;
use crate::daedalus::{External, Home, Id, Ident, Named, Program, key_of};
use crate::ide::words::{closest, count, did_you_mean, fits_pattern, quote};
use crate::ide::{Finding, Fix, Safety, Severity};
use crate::text::{Place, file_name};

/// Each looks through all names, and a lost script may leave thousands undeclared.
const MOST_SUGGESTIONS: usize = 50;

/// What Union's zParserExtender declares.
const UNION_NAMES: [&str; 13] = [
    "NaN",
    "SelfTrigger",
    "FirstTrigger",
    "KEY_*",
    "MOUSE_*",
    "GAME_*",
    "C_Trigger",
    "C_Vob",
    "C_Color",
    "C_Position",
    "break",
    "continue",
    "C_*_Data",
];

impl Report<'_> {
    pub(super) fn missing_names(&self, has_union: bool) -> Vec<Finding> {
        let (mut findings, mut suggestions_left) = (Vec::new(), MOST_SUGGESTIONS);
        let (lost, fields) = (OnceCell::new(), OnceCell::new());
        for mut uses in self.missing_by_name() {
            stop_if_cancelled();
            uses.retain(|it| !self.may_be_field(it, &fields));
            let Some(&first) = uses.first() else { continue };
            let place = self.place(first);
            let is_wanted = self.only_in.is_none_or(|key| *key == place.file.key);
            if !is_wanted || self.is_brought(place.text(), first, has_union) {
                continue;
            }
            if let Some(later) = first.later {
                findings.push(self.too_early(&uses, later));
            } else if !lost
                .get_or_init(|| self.lost_words())
                .contains(&first.ident)
            {
                let meant = (suggestions_left > 0).then(|| self.suggestion(place.text(), first));
                suggestions_left = suggestions_left.saturating_sub(1);
                findings.push(self.undeclared(&uses, meant.flatten(), has_union));
            }
        }
        findings
    }

    /// In the order of their first uses.
    fn missing_by_name(&self) -> Vec<Vec<&Missing>> {
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        for missing in self.checked.iter().flat_map(|(_, it)| &it.missing) {
            let is_sure = match missing.later {
                Some(_) => self.has_all_scripts,
                None => self.has_all_names,
            };
            if is_sure {
                let uses = by_name.entry((missing.ident, missing.later));
                uses.or_default().push(missing);
            }
        }
        let mut all: Vec<_> = by_name.into_values().collect();
        for uses in &mut all {
            uses.sort_by_key(|it| (it.user.script, it.span));
            uses.dedup_by_key(|it| (it.user.script, it.span));
        }
        all.sort_by_key(|uses| (uses[0].user.script, uses[0].span));
        all
    }

    fn place(&self, missing: &Missing) -> Place {
        self.names
            .tree(missing.user.script)
            .file
            .place(missing.span)
    }

    /// In a body whose class is unknown, a field of any class may be meant.
    fn may_be_field(&self, missing: &Missing, fields: &OnceCell<FxHashSet<Ident>>) -> bool {
        let names = self.names;
        let all_fields = || {
            let classes = names.declarations().filter(|(_, it)| it.kind == Class);
            let fields = classes.flat_map(|(id, class)| names.tree(id.script).locals(class));
            fields.map(|field| field.ident).collect()
        };
        matches!(missing.need, Need::Read | Need::Target | Need::Constant)
            && names.declaration(missing.user).kind.has_parent()
            && names.class_of(missing.user).is_none()
            && (missing.need == Need::Target
                || fields.get_or_init(all_fields).contains(&missing.ident))
    }

    /// Whether Union or a plugin declares it.
    fn is_brought(&self, name: &str, missing: &Missing, has_union: bool) -> bool {
        let is_unions = || {
            UNION_NAMES
                .iter()
                .any(|pattern| fits_pattern(name, pattern))
                || fits_pattern(name, "*_old")
        };
        let mut of_plugins = self.plugin_functions.iter();
        (has_union && is_unions())
            || (missing.later.is_none() && of_plugins.any(|pattern| fits_pattern(name, pattern)))
    }

    /// The words in code that a syntax error has spoilt. That error has its own finding.
    fn lost_words(&self) -> FxHashSet<Ident> {
        let mut words = FxHashSet::default();
        for script in &self.names.scripts {
            for &span in &script.unreadable {
                words.extend(script.file[span].split(|c| !is_name_char(c)).map(Ident::of));
            }
        }
        words
    }

    fn too_early(&self, uses: &[&Missing], later: Named) -> Finding {
        let (first, declared) = (uses[0], later.name(self.names));
        let advice = match later {
            _ if later == Named::Global(first.user) => "It can't refer to itself".into(),
            _ if later.id().script == first.user.script => "Move its declaration up".into(),
            _ => format!(
                "List {} earlier in {}",
                file_name(&declared.file.path),
                self.list
            ),
        };
        let stops = if first.need == Need::Call {
            "stops"
        } else {
            "probably stops"
        };
        let place = self.place(first);
        let message = format!(
            "{} isn't declared yet at this point, so the compiler {stops}.{} {advice}.",
            quote(place.text()),
            other_places(uses)
        );
        self.name_rule
            .at(place, message)
            .because(declared, "declared here")
    }

    fn undeclared(&self, uses: &[&Missing], meant: Option<&str>, has_union: bool) -> Finding {
        let (first, place) = (uses[0], self.place(uses[0]));
        let (name, others) = (quote(place.text()), other_places(uses));
        let advice = match meant {
            Some(_) => did_you_mean(meant),
            None => format!(" {}", self.advice),
        };
        let may_be_plugins = uses.iter().all(|it| it.need == Need::Call)
            && (has_union || !self.has_family_of(&key_of(place.text())));
        let mut finding = match first.need {
            Need::Field(class) => {
                let class = quote(self.names.spelling(class));
                let message = format!(
                    "{class} has no field {name}, so the compiler stops here.{others}{advice}"
                );
                self.name_rule.at(place, message)
            }
            _ if may_be_plugins => {
                let message = format!(
                    "{name} isn't declared, so the compiler stops here, unless a plugin brings that function.{others}{} \
                     If a plugin does, add it to `plugin-functions` in combat-ls.toml.",
                    did_you_mean(meant)
                );
                self.name_rule
                    .at(place, message)
                    .severity(Severity::Warning)
            }
            _ => {
                let message =
                    format!("{name} isn't declared, so the compiler stops here.{others}{advice}");
                self.name_rule.at(place, message)
            }
        };
        if let Some(meant) = meant.filter(|meant| meant.is_ascii()) {
            let everywhere = if uses.len() > 1 { " everywhere" } else { "" };
            let edits = uses.iter().map(|it| self.place(it).replace(meant));
            let title = format!("Change to `{meant}`{everywhere}");
            finding = finding.fix(Fix::new(Safety::Unsafe, title, edits));
        }
        finding
    }

    /// Whether a known function starts with the same word and `_`. A plugin's mostly have a start of their own.
    fn has_family_of(&self, key: &str) -> bool {
        let mut all = self.names.declarations();
        External::has_family_of(key)
            || family_of(key).is_some_and(|start| {
                all.any(|(_, it)| it.kind == Function && it.key.starts_with(start))
            })
    }

    fn suggestion(&self, word: &str, missing: &Missing) -> Option<&str> {
        let names = self.names;
        let guess = self
            .guesses
            .iter()
            .find(|(guess, _)| word.eq_ignore_ascii_case(guess));
        if let Some(real) = guess.and_then(|(_, real)| names.find(real)) {
            return Some(names.spelling(real));
        }
        let locals_of = |id: Id| {
            let tree = names.tree(id.script);
            tree.locals(names.declaration(id))
                .iter()
                .map(|it| &tree.file[it.name])
        };
        let mut candidates = Vec::new();
        match missing.need {
            Need::Field(class) => return closest(word, locals_of(class)),
            Need::Parent => {}
            Need::Type => candidates.extend(TYPE_WORDS.map(|(word, _)| word)),
            Need::Call => {
                let externals = External::all().iter().filter(|it| it.home != Home::Union);
                candidates.extend(externals.map(|it| it.name));
            }
            Need::Read | Need::Target | Need::Constant => {
                candidates.extend(locals_of(missing.user));
                candidates.extend(names.class_of(missing.user).into_iter().flat_map(locals_of));
            }
        }
        let key = key_of(word);
        let (first, last) = (key.as_bytes().first(), key.as_bytes().last());
        for (id, declaration) in names.declarations() {
            let own = declaration.key.as_bytes();
            let fits = match missing.need {
                Need::Parent => matches!(declaration.kind, Class | Prototype),
                Need::Type => declaration.kind == Class,
                Need::Call => declaration.kind == Function,
                _ => true,
            };
            // Few typos change both ends of a name, and there are tens of thousands to compare.
            let is_near =
                own.len().abs_diff(key.len()) <= 3 && (own.first() == first || own.last() == last);
            if fits && is_near && !declaration.key.contains(':') && names.counts(id) {
                candidates.push(names.spelling(id));
            }
        }
        closest(word, candidates).filter(|meant| !meant.eq_ignore_ascii_case(word))
    }
}

fn other_places(uses: &[&Missing]) -> String {
    match uses.len() - 1 {
        0 => String::new(),
        1 => " It is used in one more place.".into(),
        more => format!(" It is used in {}.", count(more, "more place")),
    }
}
