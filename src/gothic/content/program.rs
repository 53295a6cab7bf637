//! All content scripts as one program, as they are in the editor.

use std::ops::Range;
use std::sync::{Arc, LazyLock, OnceLock};

use rustc_hash::FxHashMap;

use super::gaps::Gaps;
use super::listing::Listing;
use super::naming::{TacticNames, TacticUsers};

use super::script::ContentScript;
use crate::daedalus::{DeclarationKind, Globals, Id, Ident, Names, Program, Script, Start, Winner};
use crate::gothic::schema::Game;
use crate::text::{PathKey, Place, Source};

static BUILT_IN: LazyLock<Arc<ContentScript>> =
    LazyLock::new(|| ContentScript::parse(Source::new("", include_str!("built_in.d"))));

/// A line of `[globals]` in the settings.
#[derive(Clone)]
pub struct SetGlobal {
    pub name: Place,
    pub value: i32,
}

pub struct Content {
    pub names: Arc<Names>,
    /// The built-in script, then the project's in compile order.
    scripts: Vec<Arc<ContentScript>>,
    positions: Arc<FxHashMap<PathKey, usize>>,
    pub listing: Arc<Listing>,
    pub set_globals: Vec<SetGlobal>,
    pub(super) globals: OnceLock<Globals>,
    pub(super) tactic_names: OnceLock<TacticNames>,
    pub(super) tactic_users: OnceLock<TacticUsers>,
}

impl Default for Content {
    fn default() -> Self {
        Self::new(Vec::new(), Listing::default())
    }
}

impl Content {
    /// `scripts` are in compile order.
    pub fn new(mut scripts: Vec<Arc<ContentScript>>, listing: Listing) -> Self {
        scripts.insert(0, BUILT_IN.clone());
        let keys = scripts.iter().map(|script| script.file.key.clone());
        let positions = keys.zip(0..).skip(1).collect();
        let names = names_in(trees_of(&scripts), &listing);
        Self::of(names, scripts, Arc::new(positions), Arc::new(listing))
    }

    /// With other texts of some of its scripts. Any other script is left out.
    pub fn with_scripts(&self, others: impl IntoIterator<Item = Arc<ContentScript>>) -> Self {
        let mut scripts = self.scripts.clone();
        for script in others {
            if let Some(position) = self.position(&script.file.key) {
                scripts[position] = script;
            }
        }
        let trees = trees_of(&scripts);
        let names = self.names.with_same_table(&trees);
        let names = names.unwrap_or_else(|| names_in(trees, &self.listing));
        Self {
            set_globals: self.set_globals.clone(),
            ..Self::of(names, scripts, self.positions.clone(), self.listing.clone())
        }
    }

    /// With the values that the settings give to global variables.
    pub fn with_globals(self: Arc<Self>, globals: &[SetGlobal]) -> Arc<Self> {
        if globals.is_empty() {
            return self;
        }
        Arc::new(Self {
            names: self.names.clone(),
            scripts: self.scripts.clone(),
            positions: self.positions.clone(),
            listing: self.listing.clone(),
            set_globals: globals.into(),
            globals: OnceLock::new(),
            tactic_names: OnceLock::new(),
            tactic_users: OnceLock::new(),
        })
    }

    fn of(
        names: Names,
        scripts: Vec<Arc<ContentScript>>,
        positions: Arc<FxHashMap<PathKey, usize>>,
        listing: Arc<Listing>,
    ) -> Self {
        Self {
            names: Arc::new(names),
            set_globals: Vec::new(),
            globals: OnceLock::new(),
            scripts,
            positions,
            listing,
            tactic_names: OnceLock::new(),
            tactic_users: OnceLock::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.positions.is_empty()
    }

    /// Whether a name that isn't found here is sure not to be in the game.
    pub fn is_whole(&self) -> bool {
        !self.listing.is_partial
    }

    pub fn gaps(&self) -> &Gaps {
        &self.listing.gaps
    }

    pub fn script(&self, position: usize) -> &ContentScript {
        &self.scripts[position]
    }

    pub fn position(&self, key: &PathKey) -> Option<usize> {
        self.positions.get(key).copied()
    }

    pub fn file(&self, key: &PathKey) -> Option<&Arc<Source>> {
        Some(&self.script(self.position(key)?).file)
    }

    /// Those of the project's scripts, in compile order.
    pub fn positions(&self) -> Range<usize> {
        1..self.scripts.len()
    }

    /// Those of the scripts that get findings: the mod's own, unless they come from a compiled file.
    pub fn judged(&self) -> Vec<usize> {
        let (first, borrowed) = (1 + self.listing.scripts_below, &self.listing.borrowed);
        let is_own = |&position: &usize| {
            borrowed.is_empty() || !borrowed.contains(&self.script(position).file.key)
        };
        (first..self.scripts.len()).filter(is_own).collect()
    }

    /// The project's, in compile order and with their positions.
    pub fn scripts(&self) -> impl Iterator<Item = (usize, &ContentScript)> {
        self.positions()
            .map(|position| (position, self.script(position)))
    }

    /// As the project's scripts spell them.
    pub fn names_of(&self, kind: DeclarationKind) -> impl Iterator<Item = &str> {
        self.scripts().flat_map(move |(_, tree)| {
            let of_kind = tree.declarations.iter().filter(move |it| it.kind == kind);
            of_kind.map(|it| &tree.file[it.name])
        })
    }

    /// Nothing if no script declares the class of NPCs.
    pub fn guess_game(&self) -> Option<Game> {
        let class = self.find("C_NPC").filter(|class| !class.is_built_in())?;
        self.script(class.script).guess_game()
    }

    /// Whether it declares so few of the built-in names that it must count on the game's own scripts for them.
    pub fn needs_built_ins(&self) -> bool {
        let all = &BUILT_IN.declarations;
        let in_use = all
            .iter()
            .filter(|it| self.look_up(it.ident).is_some_and(Id::is_built_in));
        in_use.count() * 4 > all.len()
    }
}

fn trees_of(scripts: &[Arc<ContentScript>]) -> Vec<Arc<Script>> {
    scripts.iter().map(|script| script.tree.clone()).collect()
}

fn names_in(trees: Vec<Arc<Script>>, listing: &Listing) -> Names {
    let mut names = Names::new(trees, Winner::Last, |_, _| true);
    names.player.clone_from(&listing.player);
    names
}

impl Program for Content {
    fn player(&self) -> Option<&str> {
        self.listing.player.as_deref()
    }

    fn tree(&self, script: usize) -> &Script {
        self.names.tree(script)
    }

    fn look_up(&self, ident: Ident) -> Option<Id> {
        self.names.look_up(ident)
    }

    fn start_of(&self, variable: Ident) -> Start {
        self.globals().start_of(variable)
    }

    fn versions(&self, ident: Ident) -> &[Id] {
        self.names.versions(ident)
    }
}
