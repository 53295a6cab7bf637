//! A project's NPCs as they fight: with its formulas, their spells and places, and the opponent.
//!
//! It is made for one request or command, and works each part out when that is first asked for.

use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashMap;

use super::Project;
use super::npcs::{
    Attack, Casting, Damage, Formulas, Hero, HitScripts, Item, Known, NoAnimations, Npc,
    OwnDamageCode, Placements, Repertoire, Role, Share, Spawner, Spell, SpellChoosers, Subject,
    dressing_problems, hero_name,
};
use super::rules::{content_errors, wrong_settings};
use crate::daedalus::{Assumed, Id, Program, file_and_line, key_of};
use crate::ide::Finding;
use crate::ide::words::{closest, did_you_mean, list, quote};
use crate::lock;

const HOW_TO_DESCRIBE_A_HERO: &str = "is the hero as a new game starts. \
    For a later one, describe him under [heroes.NAME] in combat-ls.toml, and set `against`.";

pub struct Fights<'a> {
    pub project: &'a Project,
    pub formulas: Formulas,
    placements: OnceLock<Placements>,
    choosers: OnceLock<SpellChoosers>,
    castings: Mutex<FxHashMap<Id, Arc<Casting>>>,
    hit_scripts: HitScripts<'a>,
    assumed: Mutex<Assumed>,
    errors: OnceLock<Vec<Finding>>,
}

/// An NPC or a hero that a user has named.
#[derive(Clone)]
pub struct Fighter {
    pub npc: Arc<Npc>,
    /// How the settings describe him, if they do.
    pub hero: Option<Hero>,
    /// What the user should know of him, as sentences.
    pub notes: Vec<String>,
}

impl From<Arc<Npc>> for Fighter {
    fn from(npc: Arc<Npc>) -> Self {
        Self {
            npc,
            hero: None,
            notes: Vec::new(),
        }
    }
}

impl<'a> Fights<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self {
            project,
            formulas: Formulas::new(&*project.content, project.game, project.engine),
            placements: OnceLock::new(),
            choosers: OnceLock::new(),
            castings: Mutex::default(),
            hit_scripts: HitScripts::new(&project.content, project.damage.as_ref()),
            assumed: Mutex::default(),
            errors: OnceLock::new(),
        }
    }

    /// All NPCs. Their spells are worked out together, which is far quicker than one by one.
    pub fn npcs(&self) -> Vec<Arc<Npc>> {
        let castings = self.choosers().castings(&self.project.content);
        lock(&self.castings).extend(castings);
        self.project.content.npcs()
    }

    pub fn choosers(&self) -> &SpellChoosers {
        self.choosers
            .get_or_init(|| SpellChoosers::find(&self.project.content))
    }

    pub fn casting(&self, npc: &Npc) -> Arc<Casting> {
        let work_out = || {
            let mut spawner = Spawner::new(&*self.project.content);
            Arc::new(self.choosers().casting(&mut spawner, npc))
        };
        if npc.role == Role::Hero {
            return work_out();
        }
        lock(&self.castings)
            .entry(npc.id)
            .or_insert_with(work_out)
            .clone()
    }

    pub fn placements(&self) -> &Placements {
        self.placements
            .get_or_init(|| Placements::new(self.project.content.clone()))
    }

    /// What one landed hit does. Immortality is left aside, and a spell is charged to its first level.
    pub fn damage(&self, attacker: &Npc, attack: Attack, victim: &Npc) -> Known<Damage> {
        let damage = self
            .hit_scripts
            .damage(&self.formulas, attacker, attack, victim)?;
        for assumed in [&damage.assumes, &attacker.assumes, &victim.assumes] {
            self.rely_on(assumed);
        }
        Ok(damage)
    }

    /// How much of a spell gets to the victim. Nothing if that is unknown, or left to chance.
    pub fn share(&self, caster: &Npc, spell: &Spell, victim: &Npc) -> Option<Share> {
        self.hit_scripts
            .share(&self.formulas, caster, spell, victim)
    }

    pub fn own_damage_code(&self) -> &[OwnDamageCode] {
        self.hit_scripts.own_damage_code(&self.formulas)
    }

    /// The sentences that go with any number of hits, for a mod with damage code of its own.
    pub fn own_damage_note(&self) -> Option<String> {
        self.hit_scripts.own_damage_note(&self.formulas)
    }

    /// Has [`Self::notes`] name these global variables, which a value that is shown takes as 0.
    pub fn rely_on(&self, assumed: &Assumed) {
        if !assumed.is_empty() {
            lock(&self.assumed).extend(assumed.iter().cloned());
        }
    }

    fn assumed_note(&self) -> Option<String> {
        let names = list(lock(&self.assumed).iter().map(|name| quote(name)));
        (!names.is_empty()).then(|| {
            format!(
                "Some of these numbers take {names} as 0, as in a new game. \
                Give other values under [globals] in combat-ls.toml."
            )
        })
    }

    /// A sentence, if the code that gives an NPC, an item or a spell its values has an error.
    pub fn broken_code_note(&self, id: Id, subject: Subject) -> Option<String> {
        if self.errors().is_empty() {
            return None;
        }
        let called = Spawner::new(&*self.project.content).called_by(id, subject);
        self.first_mistake("These values", called)
    }

    fn errors(&self) -> &[Finding] {
        self.errors.get_or_init(|| content_errors(self.project))
    }

    /// A sentence that says that `numbers` rest on the first of `called` that has an error.
    fn first_mistake(&self, numbers: &str, mut called: Vec<Id>) -> Option<String> {
        let content = &*self.project.content;
        called.sort_unstable();
        called.into_iter().find_map(|id| {
            let errors = self.errors();
            let (file, span) = (&content.tree(id.script).file, content.declaration(id).span);
            let first = errors.partition_point(|it| it.place.order() < (&file.key, span.start));
            let error = &errors.get(first)?.place;
            (error.file.key == file.key && span.contains(error.span)).then(|| {
                format!(
                    "{numbers} rest on {}, which has a mistake that stops the compiler ({}). Fix that first.",
                    quote(content.spelling(id)),
                    file_and_line(file, error.span.start)
                )
            })
        })
    }

    /// What holds for all numbers that it has given so far, as sentences.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::from_iter(self.own_damage_note());
        notes.extend(self.first_mistake("Damage and hits", self.hit_scripts.deciders()));
        notes.extend(self.assumed_note());
        notes.extend(wrong_settings(self.project).into_iter().map(|wrong| {
            let place = file_and_line(&wrong.place.file, wrong.place.span.start);
            format!("{place}: {}", wrong.message)
        }));
        notes.extend(self.project.content.gaps().notes());
        notes
    }

    /// [`Self::notes`], and those on the game's files, which the command line prints by itself.
    pub fn all_notes(&self) -> Vec<String> {
        [self.notes(), self.project.origins.notes.clone()].concat()
    }

    pub fn repertoire<'n>(&'n self, npc: &'n Npc) -> Result<Repertoire<'n>, NoAnimations> {
        let project = self.project;
        Repertoire::new(&project.models, npc, project.game, project.engine)
    }

    /// The hero or the NPC with this name in the scripts, or else all that players see under it.
    /// Letter case doesn't matter.
    pub fn named(&self, name: &str) -> Vec<Fighter> {
        let (content, key) = (&self.project.content, key_of(name.trim()));
        let mut heroes = self.project.heroes.iter();
        if let Some(hero) = heroes.find(|hero| key_of(hero.name.text()) == key) {
            return vec![self.hero(hero)];
        }
        if let Some(npc) = content.npc(&key) {
            return vec![npc.into()];
        }
        let mut npcs = content.npcs();
        npcs.retain(|npc| key_of(npc.known_as()) == key);
        npcs.into_iter().map(Fighter::from).collect()
    }

    /// " Did you mean `Wolf`?" for a name that [`Self::named`] finds nothing for, or an empty text.
    pub fn suggestion(&self, name: &str) -> String {
        let (name, npcs) = (name.trim(), self.project.content.npcs());
        let heroes = self.project.heroes.iter().map(|hero| hero.name.text());
        let in_scripts = heroes.chain(npcs.iter().map(|npc| npc.name.text()));
        let shown = npcs.iter().map(|npc| npc.known_as());
        did_you_mean(closest(name, in_scripts).or_else(|| closest(name, shown)))
    }

    /// The one that the setting `against` names, or else `PC_Hero`. An error is a sentence for the user.
    pub fn opponent(&self) -> Result<Option<Fighter>, String> {
        let Some(name) = &self.project.against else {
            let name = hero_name(&*self.project.content);
            return Ok(self.project.content.npc(name).map(|npc| Fighter {
                notes: vec![format!("{name} {HOW_TO_DESCRIBE_A_HERO}")],
                ..npc.into()
            }));
        };
        match self.named(name).into_iter().next() {
            Some(fighter) => Ok(Some(fighter)),
            None => Err(format!(
                "The setting `against` is {}, but no NPC has that name.{}",
                quote(name),
                self.suggestion(name)
            )),
        }
    }

    pub fn hero(&self, hero: &Hero) -> Fighter {
        let content = &self.project.content;
        let mut spawner = Spawner::new(&**content);
        let (player, who) = (spawner.player(), quote(hero.name.text()));
        let (items, unknown) = spawner.items_of(hero);
        let npc = spawner.hero(hero, player, &items);
        let mut notes = Vec::new();
        if player.is_none() {
            notes.push(format!(
                "No script declares {}, so the values that the hero {who} leaves out are 0.",
                hero_name(&**content)
            ));
        }
        for name in unknown {
            let all = content.items();
            let meant = closest(name, all.iter().map(|item| item.name.text()));
            notes.push(format!(
                "The hero {who} goes without {}, because no item has that name in the scripts.{}",
                quote(name),
                did_you_mean(meant)
            ));
        }
        notes.extend(dressing_problems(&npc, &items));
        Fighter {
            npc: Arc::new(npc),
            hero: Some(hero.clone()),
            notes,
        }
    }

    /// The fighter as he would be with each of `items`, put on after all that he has.
    pub fn with_each(&self, fighter: &Fighter, items: &[Arc<Item>]) -> Vec<Npc> {
        let mut spawner = Spawner::new(&*self.project.content);
        let (hero, base) = match &fighter.hero {
            Some(hero) => (hero.clone(), spawner.player()),
            None => (Hero::new(fighter.npc.name.clone()), Some(fighter.npc.id)),
        };
        let (own, _) = spawner.items_of(&hero);
        let with = |item: &Arc<Item>| {
            let all = [&own, std::slice::from_ref(item)].concat();
            spawner.hero(&hero, base, &all)
        };
        items.iter().map(with).collect()
    }
}

/// The ways to fight that an NPC has. An error stands for one that it may have.
pub fn attacks<'a>(npc: &'a Npc, casting: &'a Casting) -> Vec<Known<Attack<'a>>> {
    let mut attacks = Vec::new();
    if !casting.only_casts {
        attacks.push(Ok(Attack::Melee));
        match &npc.ranged_weapon {
            Ok(weapon) => attacks.extend(weapon.as_deref().map(Attack::Ranged).map(Ok)),
            Err(why) => attacks.push(Err(*why)),
        }
    }
    match &casting.spells {
        Ok(spells) => {
            let harmful = spells.iter().filter(|spell| !spell.is_harmless());
            attacks.extend(harmful.map(|spell| Ok(Attack::Spell(spell))));
        }
        Err(why) => attacks.push(Err(*why)),
    }
    attacks
}
