//! The project's names, and the values of its constants.

use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::Scope;
use crate::gothic::schema::{CLASS, Game, MOVES, SLOT_ARRAY, SLOTS};
use crate::gothic::syntax::{Declaration, DeclarationKind, Expr, Name, Script, evaluate};
use crate::text::{Place, Source};

/// A top-level declaration. The order is the compiler's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id {
    pub script: usize,
    pub index: usize,
}

impl Id {
    pub fn is_built_in(self) -> bool {
        self.script == 0
    }
}

pub struct Symbols {
    /// The built-in script, then the project's.
    pub scripts: Vec<Arc<Script>>,
    /// The first script whose instances count.
    first_judged: usize,
    names: FxHashMap<SmolStr, Id>,
    /// For each script, what each of its used names stands for.
    targets: Vec<Vec<Option<Id>>>,
    /// Each declaration whose name was taken, with the one that took it.
    pub duplicates: Vec<(Id, Id)>,
    /// By script, declaration and element. A script's list ends with its last constant.
    values: Vec<Vec<Vec<Option<i32>>>>,
}

/// What the shipped `Fight.d` declares, for scripts whose own isn't at hand.
static BUILT_IN: LazyLock<[Arc<Script>; 2]> = LazyLock::new(|| {
    Game::ALL.map(|game| {
        let moves = MOVES
            .iter()
            .filter(|known| game == Game::Gothic2 || !known.is_gothic2_only());
        let constants = moves.filter_map(|known| {
            Some(format!(
                "const int {} = {};\n",
                known.constant?, known.value
            ))
        });
        let class = format!(
            "const int MAX_MOVE = {SLOTS};\nclass {CLASS} {{ var int {SLOT_ARRAY}[MAX_MOVE]; }};"
        );
        Arc::new(Script::parse(Source::new(
            "",
            constants.chain([class]).collect::<String>(),
        )))
    })
});

impl Symbols {
    /// Also tells the game, unless that is given.
    pub(super) fn new(
        mut scripts: Vec<Arc<Script>>,
        scope: Scope,
        game: Option<Game>,
    ) -> (Self, Game) {
        let total = scripts.iter().map(|script| script.declarations.len()).sum();
        let first_judged = if scope == Scope::Stray {
            scripts.len()
        } else {
            1
        };
        scripts.insert(0, BUILT_IN[0].clone());
        let (mut names, mut duplicates) = (
            FxHashMap::with_capacity_and_hasher(total, Default::default()),
            Vec::new(),
        );
        for (id, declaration) in
            declarations(&scripts, first_judged).filter(|(id, _)| !id.is_built_in())
        {
            let first = *names.entry(declaration.name.key.clone()).or_insert(id);
            duplicates.extend((first != id).then_some((id, first)));
        }

        let has_class = names.contains_key(&Name::key(CLASS));
        let (mut gothic2_moves, mut other_moves) = (false, false);
        for known in MOVES
            .iter()
            .filter(|known| known.constant.is_some_and(|name| names.contains_key(name)))
        {
            *if known.is_gothic2_only() {
                &mut gothic2_moves
            } else {
                &mut other_moves
            } = true;
        }
        // With no moves to tell by, Gothic 2 is the guess that raises no false alarm.
        let game = game.unwrap_or(if gothic2_moves || !other_moves {
            Game::Gothic2
        } else {
            Game::Gothic1
        });
        scripts[0] = BUILT_IN[game as usize].clone();
        if matches!(scope, Scope::Partial | Scope::Lone) || !has_class {
            for (index, declaration) in scripts[0].declarations.iter().enumerate() {
                names
                    .entry(declaration.name.key.clone())
                    .or_insert(Id { script: 0, index });
            }
        }

        let resolve = |script: &Arc<Script>| {
            script
                .used_names
                .iter()
                .map(|key| names.get(key).copied())
                .collect()
        };
        let targets = scripts.iter().map(resolve).collect();
        let values = vec![Vec::new(); scripts.len()];
        let mut symbols = Self {
            scripts,
            first_judged,
            names,
            targets,
            duplicates,
            values,
        };
        // In order, and only from earlier values, so that no constant can depend on itself.
        for (id, constant) in declarations(&symbols.scripts, first_judged)
            .filter(|(_, own)| own.kind == DeclarationKind::Constant)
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
        declarations(&self.scripts, self.first_judged)
    }

    /// The scripts that findings are for, with their indices.
    pub fn judged_scripts(&self) -> impl Iterator<Item = (usize, &Arc<Script>)> {
        self.scripts.iter().enumerate().skip(self.first_judged)
    }

    pub fn is_judged(&self, id: Id) -> bool {
        id.script >= self.first_judged
    }

    pub fn script_of(&self, file: &Source) -> Option<usize> {
        self.scripts
            .iter()
            .rposition(|script| script.file.key == file.key)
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
        let is_usable = |id, own: &Declaration| {
            own.kind == DeclarationKind::Constant && self.get(&own.name.key) == Some(id)
        };
        self.declarations()
            .filter(|&(id, own)| is_usable(id, own))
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
        evaluate(
            &self.scripts[script].ops[expr.ops.clone()],
            |name, index| self.named_value(script, name, index),
        )
    }
}

fn declarations(
    scripts: &[Arc<Script>],
    first_judged: usize,
) -> impl Iterator<Item = (Id, &Declaration)> {
    let all = scripts.iter().enumerate().flat_map(|(script, own)| {
        own.declarations
            .iter()
            .enumerate()
            .map(move |(index, declaration)| (Id { script, index }, declaration))
    });
    all.filter(move |(id, declaration)| {
        id.script >= first_judged || declaration.kind != DeclarationKind::Instance
    })
}
