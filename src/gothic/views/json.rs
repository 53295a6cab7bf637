//! `show --format json`. Its keys are promised to scripts, and `null` stands for what is unknown.

use std::path::Path;
use std::sync::Arc;

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Map, Value, json};

use crate::daedalus::Assumed;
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
    npcs: Vec<ShownSheet>,
    items: Vec<ShownSheet>,
    spells: Vec<ShownSheet>,
    own_damage_code: Vec<Value>,
    notes: Vec<String>,
}

struct ShownSheet {
    sheet: Sheet,
    /// The keys that follow those of the sheet.
    more: Vec<(&'static str, Value)>,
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

    let npcs = parallel::map(&subjects.npcs, |npc| {
        ShownSheet::of_npc(fights, npc, opponent)
    });
    notes.extend(fights.all_notes());
    let with_place = |mut shown: ShownSheet| {
        let place = &shown.sheet.name;
        shown.more.push(("path", name_of(&place.file.path).into()));
        shown.more.push(("line", place.shown_line().into()));
        shown
    };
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
    let items = item_sheets(&*project.content, project.game, &subjects.items, &owners);
    let spells = subjects.spells.iter();
    let spells = spells.map(|it| spell_sheet(&*project.content, it, &casters));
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
            .map(|tactic| shown_tactic(project, tactic, &name_of))
            .collect(),
        npcs: npcs.into_iter().map(with_place).collect(),
        items: items
            .into_iter()
            .map(ShownSheet::new)
            .map(with_place)
            .collect(),
        spells: spells.map(ShownSheet::new).map(with_place).collect(),
        own_damage_code: own_damage_code.collect(),
        notes,
    };
    serde_json::to_string_pretty(&shown).expect("all keys are strings")
}

fn shown_tactic(project: &Project, tactic: &Tactic, name_of: impl Fn(&Path) -> String) -> Value {
    let odds = |draw: Draw| -> Map<_, _> {
        draw.odds()
            .into_iter()
            .map(|(value, share)| (move_constant(value), share.probability().into()))
            .collect()
    };
    let situations = project.members(tactic).map(|(lookup, instance)| {
        let place = project.name(instance);
        json!({
            "name": lookup.situation().name,
            "slots": instance.draw().map(|draw| draw.slots),
            "odds": instance.draw().map(odds),
            "path": name_of(&place.file.path),
            "line": place.shown_line(),
        })
    });
    json!({
        "index": tactic.number,
        "names": project.content.names(tactic.number).collect::<Value>(),
        "used_by": project.content.users(tactic.number).collect::<Value>(),
        "situations": situations.collect::<Value>(),
    })
}

impl ShownSheet {
    fn new(sheet: Sheet) -> Self {
        let more = Vec::new();
        Self { sheet, more }
    }

    fn of_npc(fights: &Fights, npc: &Npc, opponent: Option<&Npc>) -> Self {
        let mut sheet = npc_sheet(fights, npc);
        fights.rely_on(&npc.assumes);
        let mut assumed = npc.assumes.clone();
        let assumes = |all: Assumed| ("assumes", all.iter().map(|it| it.as_str()).collect());
        let Some(opponent) = opponent else {
            let more = vec![assumes(assumed)];
            return Self { sheet, more };
        };
        let mut outcome = |attack| {
            let outcome = Outcome::of(fights, npc, attack, opponent);
            if let Err(why) = outcome {
                sheet.note_unknown(why.words(&*fights.project.content));
            }
            let outcome = outcome.ok();
            assumed.extend(outcome.iter().flat_map(|it| it.damage.assumes.clone()));
            json!({
                "damage": outcome.as_ref().map(|outcome| shown_damage(&outcome.damage)),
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
        let more = vec![
            ("damage", melee["damage"].take()),
            ("hits", melee["hits"].take()),
            ("with_ranged_weapon", ranged.into()),
            ("with_spells", spells.into()),
            assumes(assumed),
        ];
        Self { sheet, more }
    }
}

impl Serialize for ShownSheet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        self.sheet.serialize_entries(&mut map)?;
        for (key, value) in &self.more {
            map.serialize_entry(key, value)?;
        }
        map.end()
    }
}

pub fn shown_damage(damage: &Damage) -> Value {
    let outcomes = damage.outcomes().into_iter();
    let outcomes = outcomes.map(|(damage, chance)| json!({"damage": damage, "chance": chance}));
    json!({
        "normal": damage.normal,
        "critical": damage.critical,
        "critical_chance": damage.chance,
    "outcomes": outcomes.collect::<Value>(),
    })
}

pub fn shown_hits(hits: Hits) -> Value {
    json!({"best": hits.best, "worst": hits.worst, "mean": hits.mean})
}
