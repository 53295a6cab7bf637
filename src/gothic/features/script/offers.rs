//! The completions of each kind of name, as far as they have the typed letters.

use super::hover;
use super::symbols::{best_matches, kind_of};
use crate::cancel::stop_if_cancelled;
use crate::daedalus::DeclarationKind::{self, Class, Constant, Prototype};
use crate::daedalus::{Constants, External, Home, Id, Named, Program, Takes};
use crate::gothic::Project;
use crate::gothic::content::Content;
use crate::gothic::families::is_of_family;
use crate::gothic::features::describe;
use crate::gothic::features::typing::Typing;
use crate::gothic::npcs::{Attribute, DamageKind, Item, ItemKind, Known};
use crate::gothic::schema::Game;
use crate::ide::words::visible;
use crate::ide::{Card, Completion, Kind, Query};
use crate::limits::{NAMES_PER_COMPLETION, NAMES_PER_PLACE};

pub struct Offers<'a> {
    project: &'a Project,
    content: &'a Content,
    typing: &'a Typing<'a>,
    query: Query,
    constants: Constants<'a>,
    list: Vec<Completion>,
}

impl<'a> Offers<'a> {
    pub fn new(project: &'a Project, typing: &'a Typing<'a>) -> Self {
        Self {
            project,
            content: &project.content,
            typing,
            query: Query::new(typing.typed),
            constants: Constants::new(&*project.content),
            list: Vec::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub fn finish(self) -> Vec<Completion> {
        self.list
    }

    /// Only ASCII means the same in every encoding that the file may have.
    fn can_offer(&self, name: &str) -> bool {
        self.list.len() < NAMES_PER_PLACE && name.is_ascii()
    }

    fn wants(&self, name: &str) -> bool {
        self.can_offer(name) && self.query.rank(name).is_some()
    }

    /// Each has its own filter, so that the editor asks again after the next letter.
    fn completion(&self, kind: Kind, name: &str) -> Completion {
        Completion::new(kind, name, self.typing.word, name.to_owned()).found_by(name.into())
    }

    fn add_word(&mut self, kind: Kind, word: &str, detail: &str) {
        if self.wants(word) {
            let completion = self.completion(kind, word);
            self.list
                .push(completion.explained(detail, Card::default()));
        }
    }

    fn add(&mut self, named: Named) {
        stop_if_cancelled();
        let name = named.name(self.content);
        if !self.wants(name.text()) {
            return;
        }
        let (kind, value) = match named {
            Named::Global(id) => (
                kind_of(self.content.declaration(id).kind),
                hover::constant_value(self.content, &mut self.constants, id),
            ),
            Named::Local(..) => (Kind::Constant, None),
            Named::Field(..) => (Kind::Key, None),
        };
        let mut completion = self.completion(kind, name.text());
        completion.detail = value.map(|value| value.to_string()).unwrap_or_default();
        // Each of these reads the text around its declaration, and nobody scrolls further.
        if self.list.len() < NAMES_PER_COMPLETION {
            completion.docs = Card::default().notes(hover::comment(self.content, named));
            if value.is_none() {
                completion.detail = hover::signature(self.content, named);
            }
        }
        self.list.push(completion);
    }

    /// The declarations that count, of those whose kind and key pass `is_wanted`.
    fn declared(&self, is_wanted: impl Fn(DeclarationKind, &str) -> bool) -> Vec<Id> {
        let mut ids = Vec::new();
        // A whole project that lacks a built-in name can't use it.
        let first = usize::from(self.content.is_whole());
        for script in first..self.content.positions().end {
            for (index, head) in self.content.tree(script).declarations.iter().enumerate() {
                let id = Id { script, index };
                if is_wanted(head.kind, &head.key) && self.content.counts(id) {
                    ids.push(id);
                }
            }
        }
        ids
    }

    pub fn constants(&mut self, prefixes: &[&str]) {
        if prefixes.is_empty() {
            return;
        }
        let is_wanted = |key: &str| prefixes.iter().any(|prefix| is_of_family(key, prefix));
        for id in self.declared(|kind, key| kind == Constant && is_wanted(key)) {
            self.add(Named::Global(id));
        }
    }

    /// Those for NPCs and items first. `child` is the one whose parent is being typed.
    pub fn parents(&mut self, child: Option<Id>) {
        let mut ids = self.declared(|kind, _| matches!(kind, Prototype | Class));
        ids.retain(|&id| Some(id) != child);

        ids.sort_by_cached_key(|&id| {
            let class = &self
                .content
                .declaration(self.content.class_of(id).unwrap_or(id))
                .key;
            (class != "C_NPC", class != "C_ITEM")
        });
        ids.into_iter().for_each(|id| self.add(Named::Global(id)));
    }

    pub fn types(&mut self) {
        for name in ["int", "string", "float", "void", "func"] {
            self.add_word(Kind::Block, name, "");
        }
        for id in self.declared(|kind, _| kind == Class) {
            self.add(Named::Global(id));
        }
    }

    /// Those of a class, or the locals of a function.
    pub fn fields(&mut self, owner: Option<Id>) {
        let Some(owner) = owner else { return };
        let content = self.content;
        for local in content
            .tree(owner.script)
            .locals(content.declaration(owner))
        {
            if let Some(named) = Named::member(content, owner, local.ident) {
                self.add(named);
            }
        }
    }

    /// The few that fit the typed letters best. A game has some 45,000.
    pub fn globals(&mut self) {
        for id in best_matches(self.content, &self.query, NAMES_PER_COMPLETION) {
            self.add(Named::Global(id));
        }
    }

    /// Those of the project's game. Before any letter is typed, only those that a fight uses.
    pub fn externals(&mut self) {
        for external in External::all() {
            let is_there = match external.home {
                Home::BothGames => true,
                Home::Gothic1 => self.project.game == Game::Gothic1,
                Home::Gothic2 => self.project.game == Game::Gothic2,
                Home::Union => self.content.listing.has_union,
            };
            let is_of_use = external.does.is_some() || !self.typing.typed.is_empty();
            if is_there
                && is_of_use
                && self.wants(external.name)
                && self.content.look_up(external.ident).is_none()
            {
                let docs = Card::default().notes(hover::external_notes(external));
                let completion = self.completion(Kind::Function, external.name);
                self.list
                    .push(completion.explained(external.signature(), docs));
            }
        }
    }

    pub fn engine_variables(&mut self) {
        self.add_word(Kind::Constant, "self", "this NPC");
        self.add_word(Kind::Constant, "other", "the NPC that it deals with");
        self.add_word(Kind::Constant, "hero", "the player's character");
    }

    pub fn tactics(&mut self) {
        for &number in self.content.tactics().keys() {
            for name in self.content.names(number) {
                if self.wants(name) {
                    let card = describe::tactic_card(self.project, number);
                    let completion = self.completion(Kind::Constant, name);
                    self.list
                        .push(completion.explained(format!("tactic {number}"), card));
                }
            }
        }
    }

    pub fn models(&mut self) {
        for name in self.project.models.script_names() {
            if self.wants(&name) {
                let mut completion = self.completion(Kind::Label, &name);
                if !self.typing.is_in_string {
                    completion.insert = format!("\"{name}\"").into();
                }
                self.list.push(completion);
            }
        }
    }

    /// Weapons first.
    pub fn items(&mut self, takes: Takes) {
        let mut items = self.content.all_items();
        items.retain(|item| match takes {
            Takes::Armour => matches!(item.kind, Ok(Some(ItemKind::Armour)) | Err(_)),
            Takes::Gear => item.kind != Ok(None),
            _ => true,
        });
        items.sort_by_key(|item| {
            item.kind
                .ok()
                .flatten()
                .map_or(usize::MAX, |kind| kind as usize)
        });
        for item in items {
            let (name, shown) = (item.name.text(), visible(item.known_as(), 60));
            let both_names = format!("{name} {shown}");
            if self.can_offer(name) && self.query.rank(&both_names).is_some() {
                let completion = self.completion(Kind::Situation, name).found_by(both_names);
                self.list
                    .push(completion.explained(item_detail(&item, shown), Card::default()));
            }
        }
    }
}

/// "Short sword: damage 30, range 50 cm, needs strength 25". Values that are 0 or unknown are left out.
fn item_detail(item: &Item, shown: String) -> String {
    let mut parts = Vec::new();
    let mut add = |label: &str, value: Known<i32>, unit: &str| {
        if let Ok(value @ 1..) = value {
            parts.push(format!("{label} {value}{unit}"));
        }
    };
    add("damage", item.damage, "");
    add("range", item.range, " cm");
    for (kind, amount) in DamageKind::ALL.into_iter().zip(item.protection) {
        add(kind.name(), amount, "");
    }
    for (attribute, need) in Attribute::ALL.into_iter().zip(item.needs) {
        add(&format!("needs {}", attribute.label()), need, "");
    }
    if parts.is_empty() {
        return shown;
    }
    format!("{shown}: {}", parts.join(", "))
}
