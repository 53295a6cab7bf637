//! The project's names, and the values of its constants.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::sources::{Base, Scope, Sources};
use crate::daedalus::{Declaration, DeclarationKind, Expr, Id, Name, evaluate_constant};
use crate::gothic::FightScript;
use crate::gothic::schema::{CLASS, Game, MOVES, Move, SLOT_ARRAY, SLOTS};
use crate::text::{PathKey, Place, Source};

pub struct Symbols {
    /// The built-in script, the compiled base if there is one, then the project's.
    pub scripts: Vec<Arc<FightScript>>,
    /// The first script whose instances count.
    first_counted: usize,
    /// The first script that gets findings.
    first_judged: usize,
    /// In a patch, the declaration that each later one of its name replaces.
    replaced: FxHashMap<Id, Id>,
    names: FxHashMap<SmolStr, Id>,
    /// For each script, what each of its used names stands for.
    targets: Vec<Vec<Option<Id>>>,
    /// Each declaration whose name was taken, with the one that took it.
    pub duplicates: Vec<(Id, Id)>,
    /// By script, declaration and element. A script's list ends with its last constant.
    values: Vec<Vec<Vec<Option<i32>>>>,
}

/// What the original game's `Fight.d` declares, for scripts whose own isn't at hand.
fn built_in(game: Game) -> Arc<FightScript> {
    static GOTHIC1: LazyLock<Arc<FightScript>> = LazyLock::new(|| write_built_in(Game::Gothic1));
    static GOTHIC2: LazyLock<Arc<FightScript>> = LazyLock::new(|| write_built_in(Game::Gothic2));
    match game {
        Game::Gothic1 => GOTHIC1.clone(),
        Game::Gothic2 => GOTHIC2.clone(),
    }
}

fn write_built_in(game: Game) -> Arc<FightScript> {
    let mut text = String::new();
    for known in &MOVES {
        if let Some(constant) = known.constant
            && (game == Game::Gothic2 || !known.is_gothic2_only())
        {
            text += &format!("const int {constant} = {};\n", known.value);
        }
    }
    text += &format!(
        "const int MAX_MOVE = {SLOTS};\nclass {CLASS} {{ var int {SLOT_ARRAY}[MAX_MOVE]; }};"
    );
    Arc::new(FightScript::parse(Source::new("", text)))
}

/// By the moves that are declared. Nothing if there are none.
pub fn guess_game(is_declared: impl Fn(&str) -> bool) -> Option<Game> {
    let has = |known: &Move| known.constant.is_some_and(&is_declared);
    if MOVES
        .iter()
        .any(|known| known.is_gothic2_only() && has(known))
    {
        return Some(Game::Gothic2);
    }
    MOVES.iter().any(has).then_some(Game::Gothic1)
}

impl Symbols {
    /// Also tells the game, unless that is given.
    pub(super) fn new(
        sources: &Sources,
        game_of_content: impl FnOnce() -> Option<Game>,
    ) -> (Self, Game) {
        let mut scripts = vec![built_in(Game::Gothic2)];
        if let Base::Compiled(base) = &sources.base {
            scripts.push(base.clone());
        }
        let first_own = scripts.len();
        scripts.extend_from_slice(&sources.scripts);
        let (first_counted, first_judged) = match sources.scope {
            Scope::Stray => (scripts.len() - 1, scripts.len() - 1),
            _ => (1, first_own),
        };
        let total = scripts[first_counted..]
            .iter()
            .map(|script| script.declarations.len())
            .sum();
        let mut names = FxHashMap::with_capacity_and_hasher(total, Default::default());
        let (mut duplicates, mut replaced) = (Vec::new(), FxHashMap::default());
        for (id, declaration) in declarations(&scripts, 1..scripts.len(), first_counted) {
            let known = names.entry(declaration.name.key.clone()).or_insert(id);
            if *known != id && sources.is_patch {
                replaced.insert(id, std::mem::replace(known, id));
            } else if *known != id {
                duplicates.push((id, *known));
            }
        }
        let has_class = names.contains_key(&Name::key(CLASS));
        let game = sources
            .game
            .or_else(|| guess_game(|name| names.contains_key(name)));
        // With nothing to tell by, Gothic 2 is the guess that raises no false alarm.
        let game = game.or_else(game_of_content).unwrap_or(Game::Gothic2);
        scripts[0] = built_in(game);
        if matches!(sources.scope, Scope::Partial | Scope::Lone) || !has_class {
            for (index, declaration) in scripts[0].declarations.iter().enumerate() {
                names
                    .entry(declaration.name.key.clone())
                    .or_insert(Id { script: 0, index });
            }
        }
        let targets = scripts
            .iter()
            .map(|script| resolve(&names, script))
            .collect();
        let values = vec![Vec::new(); scripts.len()];
        let mut symbols = Self {
            scripts,
            first_counted,
            first_judged,
            replaced,
            names,
            targets,
            duplicates,
            values,
        };
        // In order, and only from earlier values, so that no constant can depend on itself.
        for (id, constant) in
            declarations(&symbols.scripts, 0..symbols.scripts.len(), first_counted)
                .filter(|(_, declaration)| declaration.kind == DeclarationKind::Constant)
        {
            let values = constant.values.iter().map(|value| {
                symbols
                    .evaluate(id.script, value)
                    .filter(|_| !constant.is_broken)
            });
            let values = values.collect();
            symbols.values[id.script].resize(id.index, Vec::new());
            symbols.values[id.script].push(values);
        }
        (symbols, game)
    }

    /// In compile order.
    pub fn declarations(&self) -> impl Iterator<Item = (Id, &Declaration)> {
        declarations(&self.scripts, 0..self.scripts.len(), self.first_counted)
    }

    pub fn replaced(&self, id: Id) -> Option<Id> {
        self.replaced.get(&id).copied()
    }

    /// The indices of the scripts that findings are for.
    pub fn judged(&self) -> Range<usize> {
        self.first_judged..self.scripts.len()
    }

    /// Those scripts, with their indices.
    pub fn judged_scripts(&self) -> impl Iterator<Item = (usize, &Arc<FightScript>)> {
        self.scripts.iter().enumerate().skip(self.first_judged)
    }

    pub fn is_judged(&self, id: Id) -> bool {
        id.script >= self.first_judged
    }

    pub fn script_of(&self, key: &PathKey) -> Option<usize> {
        self.scripts
            .iter()
            .rposition(|script| script.file.key == *key)
    }

    /// `key` is in upper case.
    pub fn get(&self, key: &str) -> Option<Id> {
        self.names.get(key).copied()
    }

    /// Like [`Self::get`], for a name that `script` uses, and without a search.
    pub fn target(&self, script: usize, name: &Name) -> Option<Id> {
        self.targets[script][name.usage? as usize]
    }

    pub fn class(&self) -> Option<Id> {
        self.get(&Name::key(CLASS))
    }

    pub fn uses_built_in_class(&self) -> bool {
        self.class().is_some_and(Id::is_built_in)
    }

    pub fn declaration(&self, id: Id) -> &Declaration {
        &self.scripts[id.script].declarations[id.index]
    }

    pub fn name(&self, id: Id) -> Place {
        self.scripts[id.script]
            .file
            .place(self.declaration(id).name.span)
    }

    /// As its declaration spells it.
    pub fn spelling(&self, id: Id) -> &str {
        &self.scripts[id.script].file[self.declaration(id).name.span]
    }

    /// The constants that can be used, in compile order.
    pub fn constants(&self) -> Vec<Id> {
        let is_usable = |(id, declaration): &(Id, &Declaration)| {
            declaration.kind == DeclarationKind::Constant
                && self.get(&declaration.name.key) == Some(*id)
        };
        self.declarations()
            .filter(is_usable)
            .map(|(id, _)| id)
            .collect()
    }

    /// A constant's value, or that of one element.
    pub fn value(&self, id: Id, index: i32) -> Option<i32> {
        *self.values[id.script]
            .get(id.index)?
            .get(usize::try_from(index).ok()?)?
    }

    pub fn named_value(&self, script: usize, name: &Name, index: i32) -> Option<i32> {
        self.value(self.target(script, name)?, index)
    }

    pub fn evaluate(&self, script: usize, expr: &Expr) -> Option<i32> {
        evaluate_constant(
            &self.scripts[script].ops[expr.ops.clone()],
            |name, index| self.named_value(script, name, index),
        )
    }
}

fn resolve(names: &FxHashMap<SmolStr, Id>, script: &FightScript) -> Vec<Option<Id>> {
    let used = script.used_names.iter();
    used.map(|key| names.get(key).copied()).collect()
}

fn declarations(
    scripts: &[Arc<FightScript>],
    range: Range<usize>,
    first_counted: usize,
) -> impl Iterator<Item = (Id, &Declaration)> {
    let all = range.flat_map(|script| {
        scripts[script]
            .declarations
            .iter()
            .enumerate()
            .map(move |(index, declaration)| (Id { script, index }, declaration))
    });
    all.filter(move |(id, declaration)| {
        id.script >= first_counted || declaration.kind != DeclarationKind::Instance
    })
}
