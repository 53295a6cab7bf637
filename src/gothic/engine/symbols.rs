//! The project's names, and the values of its constants.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::sources::{Base, Scope, Sources};
use crate::daedalus::{
    Constants, Declaration, DeclarationKind, Id, Ident, Names, Program, Script, Start, Winner,
    assigned_constants,
};
use crate::gothic::FightScript;
use crate::gothic::schema::{CLASS, Game, MOVES, Move, SLOT_ARRAY, SLOTS};
use crate::text::{PathKey, Source};

pub struct Symbols {
    /// The built-in script, the compiled base if there is one, then the project's.
    pub scripts: Vec<Arc<FightScript>>,
    pub names: Names,
    /// The first script whose instances count.
    first_counted: usize,
    /// The first script that gets findings.
    first_judged: usize,
    is_patch: bool,
    /// Of each constant, by element.
    values: FxHashMap<Id, Vec<Option<i32>>>,
    assigned_constants: FxHashSet<Ident>,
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
        let is_declared = |name: &str| {
            let (ident, mut all) = (Ident::of(name), scripts[1..].iter());
            all.any(|it| it.has_word(ident) && it.declarations.iter().any(|it| it.ident == ident))
        };
        let has_built_ins =
            matches!(sources.scope, Scope::Partial | Scope::Lone) || !is_declared(CLASS);
        let game = sources.game.or_else(|| guess_game(is_declared));
        // With nothing to tell by, Gothic 2 is the guess that raises no false alarm.
        let game = game.or_else(game_of_content).unwrap_or(Game::Gothic2);
        scripts[0] = built_in(game);
        let trees = scripts.iter().map(|script| script.tree.clone()).collect();
        let winner = if sources.is_patch {
            Winner::Last
        } else {
            Winner::First
        };
        let names = Names::new(trees, winner, |id, declaration| match id.is_built_in() {
            true => has_built_ins,
            false => is_counted(id, declaration, first_counted),
        });
        let symbols = Self {
            scripts,
            values: values_of_constants(&names),
            assigned_constants: FxHashSet::from_iter(assigned_constants(&names)),
            names,
            first_counted,
            first_judged,
            is_patch: sources.is_patch,
        };
        (symbols, game)
    }

    /// In compile order.
    pub fn declarations(&self) -> impl Iterator<Item = (Id, &Declaration)> {
        let all = self.names.declarations();
        all.filter(|&(id, declaration)| is_counted(id, declaration, self.first_counted))
    }

    /// In a patch, the earlier declaration of its name, whose place it takes.
    pub fn replaced(&self, id: Id) -> Option<Id> {
        self.declared_before(id, id).filter(|_| self.is_patch)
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

    pub fn class(&self) -> Option<Id> {
        self.find(CLASS)
    }

    pub fn uses_built_in_class(&self) -> bool {
        self.class().is_some_and(Id::is_built_in)
    }

    /// The constants that can be used, in compile order.
    pub fn constants(&self) -> Vec<Id> {
        let all = self.declarations();
        all.filter(|&(id, it)| it.kind == DeclarationKind::Constant && self.counts(id))
            .map(|(id, _)| id)
            .collect()
    }

    /// A constant's value, or that of one element.
    pub fn value(&self, id: Id, index: i32) -> Option<i32> {
        *self.values.get(&id)?.get(usize::try_from(index).ok()?)?
    }
}

impl Program for Symbols {
    fn tree(&self, script: usize) -> &Script {
        self.names.tree(script)
    }

    fn look_up(&self, ident: Ident) -> Option<Id> {
        self.names.look_up(ident)
    }

    fn versions(&self, ident: Ident) -> &[Id] {
        self.names.versions(ident)
    }

    fn start_of(&self, variable: Ident) -> Start {
        match self.assigned_constants.contains(&variable) {
            true => Start::Assigned,
            false => Start::Unknown,
        }
    }
}

fn is_counted(id: Id, declaration: &Declaration, first_counted: usize) -> bool {
    id.script >= first_counted || declaration.kind != DeclarationKind::Instance
}

fn values_of_constants(names: &Names) -> FxHashMap<Id, Vec<Option<i32>>> {
    let (mut constants, mut all) = (Constants::new(names), FxHashMap::default());
    for (id, declaration) in names.declarations() {
        if declaration.kind == DeclarationKind::Constant {
            let values = constants.values_at(id).iter();
            all.insert(id, values.map(|value| value.integer()).collect());
        }
    }
    all
}
