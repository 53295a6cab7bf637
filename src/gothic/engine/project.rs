//! A Gothic project: its Fight AI, with the content and the models around it.

use std::ops::Deref;
use std::sync::Arc;

use super::compilation::{Compilation, Tactic};
use super::instances::{Instance, Write};
use super::sources::{Base, Scope};
use crate::daedalus::{Assignment, Declaration, Id, Program, SrcList};
use crate::gothic::Origins;
use crate::gothic::content::Content;
use crate::gothic::models::Models;
use crate::gothic::npcs::{DamageSetting, Hero};
use crate::gothic::schema::{Lookup, Situation, TACTIC_LIMIT};
use crate::text::{PathKey, Place, Source, Span};

pub struct Project {
    pub compilation: Arc<Compilation>,
    pub content: Arc<Content>,
    pub models: Arc<Models>,
    pub origins: Arc<Origins>,
    /// The first line of a list of content scripts that matches no file.
    pub missing_content: Option<Place>,
    /// The opponent that hits are counted against, if it isn't the hero.
    pub against: Option<String>,
    pub heroes: Vec<Hero>,
    pub damage: Option<DamageSetting>,
    pub plugin_functions: Vec<String>,
    /// The encoding that the scripts were read in, if no setting names one.
    pub assumed_encoding: Option<&'static str>,
}

impl Deref for Project {
    type Target = Compilation;

    fn deref(&self) -> &Compilation {
        &self.compilation
    }
}

impl Project {
    /// Whether some of its content scripts are the mod's own, and others the game's.
    pub fn lies_over_game(&self) -> bool {
        let has = |wanted| {
            let mut scripts = self.content.scripts();
            scripts.any(|(_, script)| self.origins.is_the_games(&script.file) == wanted)
        };
        has(true) && has(false)
    }

    pub fn without_content(compilation: Arc<Compilation>) -> Self {
        Self {
            compilation,
            content: Arc::default(),
            models: Arc::default(),
            origins: Arc::default(),
            missing_content: None,
            against: None,
            heroes: Vec::new(),
            damage: None,
            plugin_functions: Vec::new(),
            assumed_encoding: None,
        }
    }

    pub fn declaration(&self, instance: &Instance) -> &Declaration {
        self.symbols.declaration(instance.id)
    }

    pub fn file(&self, instance: &Instance) -> &Arc<Source> {
        &self.symbols.scripts[instance.id.script].file
    }

    pub fn name(&self, instance: &Instance) -> Place {
        self.symbols.declared_name(instance.id)
    }

    /// The digits that end the name of an instance that the engine finds.
    pub fn number_span(&self, instance: &Instance) -> Span {
        let name = self.name(instance);
        Span::new(
            name.span.start
                + name
                    .text()
                    .trim_end_matches(|c: char| c.is_ascii_digit())
                    .len(),
            name.span.end,
        )
    }

    /// Nothing for a name that this game and engine never ask for.
    pub fn lookup(&self, instance: &Instance) -> Option<Lookup> {
        instance
            .lookup
            .filter(|lookup| lookup.situation().exists(self.game, self.engine))
    }

    /// Whether a fight in this game and engine can ever get to a situation. If not, its moves are never played.
    pub fn asks_for(&self, situation: &Situation) -> bool {
        situation.is_asked(self.game, self.engine)
    }

    pub fn is_prototype(&self, instance: &Instance) -> bool {
        instance.is_prototype
    }

    pub fn instance(&self, id: Id) -> Option<&Instance> {
        self.instances()
            .binary_search_by_key(&id, |instance| instance.id)
            .ok()
            .map(|index| &self.instances()[index])
    }

    /// The assignments that a run of an instance gets to in its own body, in order.
    pub fn writes<'a>(
        &'a self,
        instance: &'a Instance,
    ) -> impl Iterator<Item = (Assignment, &'a Write)> {
        let (tree, writes) = (
            self.symbols.tree(instance.id.script),
            self.bodies.writes_of(instance),
        );
        writes
            .iter()
            .filter_map(|write| Some((tree.assignment(write.node)?, write)))
    }

    /// Whether its body does nothing but assign, so that each line runs once.
    pub fn only_assigns(&self, instance: &Instance) -> bool {
        let tree = self.symbols.tree(instance.id.script);
        tree.only_assigns(self.declaration(instance))
    }

    /// The assignment that decides a slot, which may be a prototype's.
    pub fn origin(&self, instance: &Instance, slot: usize) -> Option<(Id, Assignment)> {
        let (owner, node) = (*instance.origins.get(slot)?)?;
        Some((owner, self.symbols.tree(owner.script).assignment(node)?))
    }

    pub fn assignment_place(&self, owner: Id, assignment: Assignment) -> Place {
        self.symbols.scripts[owner.script]
            .file
            .place(assignment.span)
    }

    /// The `.src` file with this key, of the Fight AI or of the content.
    pub fn list(&self, key: &PathKey) -> Option<&Arc<SrcList>> {
        let mut all = self.lists.iter().chain(&self.content.listing.lists);
        all.find(|list| list.file.key == *key)
    }

    /// Whether it misses something that an installed game has.
    pub fn lacks_game(&self) -> bool {
        let gaps = self.content.gaps();
        let lacks_models = !self.content.is_empty() && self.models.is_empty();
        !self.knows_all_tactics() || gaps.lacks_game || !gaps.missing.is_empty() || lacks_models
    }

    pub fn knows_all_tactics(&self) -> bool {
        !matches!(self.base, Base::Unknown(_))
    }

    /// Whether the game has a tactic already, before the project's own scripts.
    pub fn is_in_base(&self, tactic: i32) -> bool {
        self.base_numbers.contains(&tactic)
    }

    /// The earlier instance of the same name, which a patch replaces with this one.
    pub fn replaced_instance(&self, id: Id) -> Option<&Instance> {
        self.instance(self.symbols.replaced(id)?)
    }

    /// The instance that the engine finds.
    pub fn find(&self, lookup: Lookup) -> Option<&Instance> {
        self.member(self.tactics.get(&lookup.tactic)?, lookup.row)
    }

    pub fn member(&self, tactic: &Tactic, row: usize) -> Option<&Instance> {
        Some(&self.instances()[tactic.rows[row]?])
    }

    /// A tactic's instances, in priority order.
    pub fn members<'a>(
        &'a self,
        tactic: &'a Tactic,
    ) -> impl Iterator<Item = (Lookup, &'a Instance)> {
        let rows = tactic.rows.iter().enumerate();
        rows.filter_map(|(row, index)| {
            Some((
                Lookup {
                    row,
                    tactic: tactic.number,
                },
                &self.instances()[(*index)?],
            ))
        })
    }

    /// The one that is compiled first, of the project's own if it has any.
    pub fn first_member(&self, tactic: &Tactic) -> &Instance {
        &self.instances()[tactic.first]
    }

    /// `MAX_FIGHTAI`, where it is known. A whole project without it loads nothing.
    pub fn tactic_limit(&self) -> Option<i32> {
        match self.symbols.find(TACTIC_LIMIT) {
            Some(id) => self.symbols.value(id, 0),
            None => self
                .is_sound()
                .then_some(0)
                .filter(|_| !self.symbols.uses_built_in_class()),
        }
    }

    /// Whether everything was read, so that what isn't found isn't there.
    pub fn is_sound(&self) -> bool {
        self.scope == Scope::Whole
            && self
                .symbols
                .scripts
                .iter()
                .all(|script| script.errors.is_empty())
    }

    pub fn loads(&self, tactic: i32) -> bool {
        tactic >= self.engine.first_tactic()
            && self.tactic_limit().is_none_or(|limit| tactic < limit)
    }

    pub fn loaded_tactics(&self) -> impl Iterator<Item = &Tactic> {
        self.tactics
            .values()
            .filter(|tactic| self.loads(tactic.number))
    }

    /// "Tactic 17", or "Tactic 17 (FAI_SKELETON)".
    pub fn title(&self, tactic: i32) -> String {
        format!("Tactic {}", self.number_and_names(tactic))
    }

    /// "17", or "17 (FAI_SKELETON)".
    pub fn number_and_names(&self, tactic: i32) -> String {
        let names: Vec<_> = self.content.names(tactic).take(3).collect();
        if names.is_empty() {
            return tactic.to_string();
        }
        format!("{tactic} ({})", names.join(", "))
    }
}
