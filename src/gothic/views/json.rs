//! `show --format json`. Its keys are promised to scripts, and `null` stands for what is unknown.

use std::path::Path;
use std::sync::Arc;

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Map, Value, json};

use crate::gothic::Project;
use crate::gothic::engine::{Draw, Tactic};
use crate::gothic::fights::Fights;
use crate::gothic::npcs::{Attack, Damage, Hits, Item, Npc, Spell};
use crate::gothic::questions::Outcome;
use crate::gothic::schema::{SITUATIONS, move_constant};
use crate::gothic::sheets::{Sheet, Users, item_sheets, npc_sheet, spell_sheet};
use crate::parallel;

/// What is listed.
#[derive(Default)]
pub struct Subjects {
    pub npcs: Vec<Arc<Npc>>,
    pub items: Vec<Arc<Item>>,
    pub spells: Vec<Arc<Spell>>,
}

impl Subjects {
    pub fn all(fights: &Fights) -> Self {
        let content = &fights.project.content;
        Self {
            npcs: fights.npcs(),
            items: content.items(),
            spells: content.spells(),
        }
    }
}

#[derive(serde::Serialize)]
struct Shown<'a> {
    game: &'a str,
    engine: &'a str,
    /// The situations that this engine never asks for.
    never_asked: Vec<&'a str>,
    tactics: Vec<Value>,
    npcs: Vec<ShownNpc>,
    items: Vec<Sheet>,
    spells: Vec<Sheet>,
    own_damage_code: Vec<Value>,
    notes: Vec<String>,
}

struct ShownNpc {
    sheet: Sheet,
    /// Empty without an opponent.
    against: Vec<(&'static str, Value)>,
}

/// `notes` are on the heroes that were named. `name_of` gives a file's name as the user should see it.
pub fn json(
    fights: &Fights,
    subjects: &Subjects,
    opponent: Option<&Npc>,
    mut notes: Vec<String>,
    name_of: impl Fn(&Path) -> String,
) -> String {
    let project = fights.project;
    let never_asked = SITUATIONS
        .iter()
        .filter(|situation| !project.asks_for(situation));
    notes.extend(fights.all_notes());
    let npcs = parallel::map(&subjects.npcs, |npc| ShownNpc::new(fights, npc, opponent));
    // Finding them takes all NPCs.
    let users = |is_needed: bool, find: fn(&Fights) -> Users| {
        if is_needed {
            find(fights)
        } else {
            Users::default()
        }
    };
    let owners = users(!subjects.items.is_empty(), Users::of_items);
    let casters = users(!subjects.spells.is_empty(), Users::of_spells);
    let spells = subjects.spells.iter();
    let own_damage_code = fights.own_damage_code().iter().map(|code| {
        let file = &code.place.file;
        let line = file.line_number(code.place.span.start) + 1;
        json!({"function": code.name, "path": name_of(&file.path), "line": line})
    });
    let shown = Shown {
        game: project.game.name(),
        engine: project.engine.name(),
        never_asked: never_asked.map(|situation| situation.name).collect(),
        tactics: project
            .loaded_tactics()
            .map(|tactic| shown_tactic(project, tactic))
            .collect(),
        npcs,
        items: item_sheets(&*project.content, project.game, &subjects.items, &owners),
        spells: spells
            .map(|it| spell_sheet(&*project.content, it, &casters))
            .collect(),
        own_damage_code: own_damage_code.collect(),
        notes,
    };
    serde_json::to_string_pretty(&shown).expect("all keys are strings")
}

fn shown_tactic(project: &Project, tactic: &Tactic) -> Value {
    let odds = |draw: Draw| -> Map<_, _> {
        draw.odds()
            .into_iter()
            .map(|(value, share)| (move_constant(value), share.probability().into()))
            .collect()
    };
    let situations = project.members(tactic).map(|(lookup, instance)| {
        json!({
            "name": lookup.situation().name,
            "slots": instance.draw().map(|draw| draw.slots),
            "odds": instance.draw().map(odds),
        })
    });
    json!({
        "index": tactic.number,
        "names": project.content.names(tactic.number).collect::<Value>(),
        "used_by": project.content.users(tactic.number).collect::<Value>(),
        "situations": situations.collect::<Value>(),
    })
}

impl ShownNpc {
    fn new(fights: &Fights, npc: &Npc, opponent: Option<&Npc>) -> Self {
        let mut sheet = npc_sheet(fights, npc);
        let Some(opponent) = opponent else {
            let against = Vec::new();
            return Self { sheet, against };
        };
        let mut outcome = |attack| {
            let outcome = Outcome::of(fights, npc, attack, opponent);
            if let Err(why) = outcome {
                sheet.note_unknown(why.words(&*fights.project.content));
            }
            let outcome = outcome.ok();
            json!({
                "damage": outcome.as_ref().map(|outcome| shown_damage(outcome.damage)),
                "hits": outcome.map(|outcome| shown_hits(outcome.hits)),
            })
        };
        let mut melee = outcome(Attack::Melee);
        let ranged = npc.ranged_item().map(|it| outcome(Attack::Ranged(it)));
        let casting = fights.casting(npc);
        let harmful = casting
            .spells
            .iter()
            .flatten()
            .filter(|it| !it.is_harmless());
        let spells = harmful.map(|it| (it.name.text().to_owned(), outcome(Attack::Spell(it))));
        let spells: Map<_, _> = spells.collect();
        let against = vec![
            ("damage", melee["damage"].take()),
            ("hits", melee["hits"].take()),
            ("with_ranged_weapon", ranged.into()),
            ("with_spells", spells.into()),
        ];
        Self { sheet, against }
    }
}

impl Serialize for ShownNpc {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        self.sheet.serialize_entries(&mut map)?;
        for (key, value) in &self.against {
            map.serialize_entry(key, value)?;
        }
        map.end()
    }
}

pub fn shown_damage(damage: Damage) -> Value {
    json!({
        "normal": damage.normal,
        "critical": damage.critical,
        "critical_chance": f64::from(damage.chance) / 100.0,
    })
}

pub fn shown_hits(hits: Hits) -> Value {
    json!({"best": hits.best, "worst": hits.worst, "mean": hits.mean})
}
