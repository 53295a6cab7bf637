//! How items and spells change, each in one line with those who have it.

use std::cmp::Ordering;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::causes::{Changed, ChangedItems, Keys, Reach};
use super::effects::{Effect, effects, first_in_words, spell_effect};
use super::headings::{ARMOUR, JEWELLERY, OTHER_ITEMS, SPELLS, WEAPONS, overall, rank};
use super::versions::{Found, NEW_SIDE, OLD, Paired, Versions};
use super::wording::{Reader, differences_in_words, gone, known_names, script_name, shifts, so};
use crate::balance::{Change, ChangeKind};
use crate::daedalus::{Id, key_of};
use crate::gothic::npcs::{Item, ItemKind, Npc, Spell, Subject};
use crate::gothic::sheets::{Difference, Line, Sheet, Users, item_sheets, spell_sheet};
use crate::ide::words::short_list;
use crate::parallel;

/// An item or a spell whose sheet differs.
struct ChangedGear {
    id: Id,
    sheet: Sheet,
    differences: Vec<Difference>,
    /// The changed declarations that it is made from, with its own.
    causes: Keys,
}

pub struct Items {
    paired: Paired<Item>,
    changed: Vec<(&'static str, ChangedGear)>,
}

fn heading(item: &Item) -> &'static str {
    match item.kind {
        Ok(Some(ItemKind::Melee | ItemKind::Ranged)) => WEAPONS,
        Ok(Some(ItemKind::Armour | ItemKind::Shield)) => ARMOUR,
        Ok(Some(ItemKind::Jewellery)) => JEWELLERY,
        Ok(Some(ItemKind::Rune)) => SPELLS,
        _ => OTHER_ITEMS,
    }
}

/// Who has them is compared with the NPCs.
/// They share what their runs look up.
const ITEMS_AT_A_TIME: usize = 32;

fn sheets_of(versions: &Versions, side: usize, items: &[Arc<Item>]) -> Vec<Sheet> {
    let (content, game) = (versions.content(side), versions.fights[side].project.game);
    let parts = Vec::from_iter(items.chunks(ITEMS_AT_A_TIME));
    let sheets = parallel::map(&parts, |it| {
        item_sheets(content, game, it, &Users::default())
    });
    sheets.into_iter().flatten().collect()
}

impl Items {
    pub fn compare(versions: &Versions) -> Self {
        let all = [OLD, NEW_SIDE].map(|side| versions.content(side).items());
        let paired = Paired::new(all, |item| &item.name);
        let [old, new] = [OLD, NEW_SIDE].map(|side| {
            let items = Vec::from_iter(paired.both.iter().map(|pair| pair[side].clone()));
            sheets_of(versions, side, &items)
        });
        let mut reach = Reach::new(versions);
        let mut changed = Vec::new();
        for ((pair, before), sheet) in paired.both.iter().zip(&old).zip(new) {
            let ids = pair.each_ref().map(|item| item.id);
            let gear = ChangedGear::new(versions, &mut reach, ids, Subject::Item, before, sheet);
            changed.extend(gear.map(|gear| (heading(&pair[NEW_SIDE]), gear)));
        }
        Self { paired, changed }
    }

    pub fn changed(&self) -> ChangedItems {
        let all = self.changed.iter().map(|(_, gear)| gear);
        all.map(|gear| (gear.key(), gear.causes.clone())).collect()
    }

    /// `npcs` are those that each item changes.
    pub fn add_changes(
        &self,
        versions: &Versions,
        npcs: &FxHashMap<SmolStr, Vec<Changed>>,
        found: &mut Found,
    ) {
        let users = Users::of_items(versions.fights[NEW_SIDE]);
        let placements = versions.fights[NEW_SIDE].placements();
        let opponent = versions.opponents.as_ref().map(|both| &both[NEW_SIDE]);
        for (heading, gear) in &self.changed {
            let mut changed = Vec::from_iter(npcs.get(&gear.key()).into_iter().flatten());
            changed.sort_by_key(|npc| placements.is_never_placed(&npc.pair[NEW_SIDE]));
            let mut users = users.using(gear.id).to_vec();
            users.extend(
                opponent
                    .filter(|it| is_only_user(it, &users, gear.id))
                    .cloned(),
            );
            let is_met = |npc: &&Changed| !placements.is_never_placed(&npc.pair[NEW_SIDE]);
            let met = Vec::from_iter(changed.iter().copied().filter(is_met));
            let tail = |changed: &[&Changed], reader: Reader, users: String| {
                let effects = first_in_words(versions, changed.iter().copied(), reader);
                used_by("used by", users) + &other_weapons(changed, reader) + &so(effects)
            };
            let tails = [
                tail(
                    &changed,
                    Reader::Modder,
                    short_list(users.iter().map(|npc| script_name(npc))),
                ),
                tail(&met, Reader::Player, met_names(versions, &users)),
            ];
            let mut change = gear.change(versions, heading, tails, found);
            for npc in &changed {
                change
                    .effects
                    .extend(shifts(script_name(&npc.pair[NEW_SIDE]), &npc.differences));
                change
                    .effects
                    .extend(effects(versions, npc).iter().map(Effect::shift));
            }
            found.changes.push(change);
        }
        let lists = [(OLD, &self.paired.removed), (NEW_SIDE, &self.paired.added)];
        let [removed, added] = lists.map(|(side, items)| {
            let headings = items.iter().map(|item| heading(item));
            headings.zip(sheets_of(versions, side, items)).collect()
        });
        added_and_removed(versions, added, removed, found);
    }
}

/// A hero from the settings isn't among the scripts' NPCs.
fn is_only_user(opponent: &Npc, users: &[Arc<Npc>], item: Id) -> bool {
    opponent.items_in_use().any(|used| used.id == item) && !users.iter().any(|npc| npc.is(opponent))
}

/// Those that a player can meet.
fn met_names(versions: &Versions, npcs: &[Arc<Npc>]) -> String {
    let placements = versions.fights[NEW_SIDE].placements();
    let all = npcs.iter().map(Arc::as_ref);
    known_names(all.filter(|npc| !placements.is_never_placed(npc) && !npc.is_player()))
}

fn used_by(how: &str, names: String) -> String {
    if names.is_empty() {
        return names;
    }
    format!("; {how} {names}")
}

/// An NPC takes the best weapon that it can use, and that may be another now.
fn other_weapons(changed: &[&Changed], reader: Reader) -> String {
    let is_weapon = |it: &Difference| it.field == "weapon" || it.field == "ranged_weapon";
    let switching = changed
        .iter()
        .filter(|npc| npc.differences.iter().any(is_weapon));
    let names = short_list(switching.map(|npc| reader.name(&npc.pair[NEW_SIDE])));
    used_by("now another weapon for", names)
}

pub fn compare_spells(versions: &Versions, found: &mut Found) {
    let all = [OLD, NEW_SIDE].map(|side| versions.content(side).spells());
    let paired = Paired::new(all, |spell| &spell.name);
    let sheet =
        |side: usize, spell: &Spell| spell_sheet(versions.content(side), spell, &Users::default());
    let users = Users::of_spells(versions.fights[NEW_SIDE]);
    let mut reach = Reach::new(versions);
    for pair @ [old, new] in &paired.both {
        let (before, after) = (sheet(OLD, old), sheet(NEW_SIDE, new));
        let gear = ChangedGear::new(
            versions,
            &mut reach,
            [old.id, new.id],
            Subject::Spell,
            &before,
            after,
        );
        let Some(gear) = gear else { continue };
        let casters = users.using(gear.id);
        let (placements, mut met_first) =
            (versions.fights[NEW_SIDE].placements(), casters.to_vec());
        met_first.sort_by_key(|npc| placements.is_never_placed(npc));
        let effects = met_first
            .iter()
            .filter_map(|npc| spell_effect(versions, npc, pair));
        let effects: Vec<_> = effects.collect();
        let tail = |reader: Reader, casters| {
            let first = effects.iter().find_map(|effect| effect.words(reader));
            used_by("may be cast by", casters) + &so(Vec::from_iter(first))
        };
        let tails = [
            tail(
                Reader::Modder,
                short_list(casters.iter().map(|npc| script_name(npc))),
            ),
            tail(Reader::Player, met_names(versions, casters)),
        ];
        let mut change = gear.change(versions, SPELLS, tails, found);
        change.effects.extend(effects.iter().map(Effect::shift));
        found.changes.push(change);
    }
    let [removed, added] =
        [(OLD, &paired.removed), (NEW_SIDE, &paired.added)].map(|(side, spells)| {
            spells
                .iter()
                .map(|spell| (SPELLS, sheet(side, spell)))
                .collect()
        });
    added_and_removed(versions, added, removed, found);
}

impl ChangedGear {
    fn new(
        versions: &Versions,
        reach: &mut Reach,
        ids: [Id; 2],
        subject: Subject,
        before: &Sheet,
        sheet: Sheet,
    ) -> Option<Self> {
        let differences = versions.differences([before, &sheet]);
        if differences.is_empty() {
            return None;
        }
        Some(Self {
            id: ids[NEW_SIDE],
            causes: reach.causes_of_gear(ids, subject, &differences),
            sheet,
            differences,
        })
    }

    fn key(&self) -> SmolStr {
        key_of(self.sheet.name.text())
    }

    /// `tails` end the line of the text, and that of the release notes.
    fn change(
        &self,
        versions: &Versions,
        heading: &str,
        tails: [String; 2],
        found: &mut Found,
    ) -> Change {
        found.name_causes(&self.causes);
        let (name, own_key) = (self.sheet.name.text(), self.key());
        let others = self.causes.iter().filter(|&key| *key != own_key);
        let mut from = short_list(others.map(|key| versions.declarations.spelling(key)));
        if !from.is_empty() {
            from = format!(" (from {from})");
        }
        let what = differences_in_words(&self.differences);
        let text = format!("{}: {what}{from}{}", self.sheet.full_name(), tails[0]);
        let mut change = Change::new(heading.into(), ChangeKind::Changed, vec![name.into()], text);
        change.values = shifts(name, &self.differences);
        let how = match overall(self.differences.iter().map(|difference| difference.trend)) {
            Ordering::Greater => " is better",
            Ordering::Less => " is worse",
            Ordering::Equal => "",
        };
        let note = format!("{}{how}: {what}{}", self.sheet.known_as(), tails[1]);
        change.noted(heading, note)
    }
}

/// Each sheet comes with its heading.
fn added_and_removed(
    versions: &Versions,
    added: Vec<(&str, Sheet)>,
    mut removed: Vec<(&str, Sheet)>,
    found: &mut Found,
) {
    for (heading, sheet) in added {
        if !versions.is_absent(OLD, &sheet.name) {
            continue;
        }
        let lines = [
            Line::Title,
            Line::Values,
            Line::Protection,
            Line::Needs,
            Line::Bonus,
        ];
        let values =
            Vec::from_iter(lines.into_iter().filter_map(|line| sheet.line(line))).join(", ");
        let (name, text) = (
            sheet.name.text(),
            format!("{} is new: {values}", sheet.full_name()),
        );
        found.name(name);
        let change = Change::new(heading.into(), ChangeKind::Added, vec![name.into()], text);
        let note = format!("{} is new: {values}", sheet.known_as());
        found.changes.push(change.noted(heading, note));
    }
    removed.retain(|(_, sheet)| versions.is_absent(NEW_SIDE, &sheet.name));
    removed.sort_by_key(|&(heading, _)| rank(heading));
    for group in removed.chunk_by(|a, b| a.0 == b.0) {
        let heading = group[0].0;
        let names = Vec::from_iter(group.iter().map(|(_, sheet)| sheet.name.text().to_owned()));
        let shown = Vec::from_iter(group.iter().map(|(_, sheet)| sheet.known_as().to_owned()));
        names.iter().for_each(|name| found.name(name));
        let change = Change::new(
            heading.into(),
            ChangeKind::Removed,
            names.clone(),
            gone(&names),
        );
        found.changes.push(change.noted(heading, gone(&shown)));
    }
}
