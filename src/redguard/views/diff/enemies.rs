//! What the changes do to the maps' enemies: their distances, their picks and their blocks.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::versions::{Versions, cast};
use crate::balance::{Change, ChangeKind, Shift};
use crate::ide::words::short_list;
use crate::redguard::features::fight_words::{self as words, OCCASIONS};
use crate::redguard::fight::{Fight, Picks, Stretch, stretches};
use crate::redguard::game::{Placed, grouped, names_of};
use crate::redguard::schema::Slot;
use crate::redguard::sheet::{PlayersMove, Sheet, Sheets};
use crate::redguard::views::actors::frames_json;

const GROUP: &str = "Enemies";

/// Collects the changes for actors that fight alike.
struct Telling<'a> {
    names: Vec<&'a str>,
    /// The names, with their maps if others of those names fight otherwise.
    who: String,
    changes: Vec<Change>,
}

/// What a change means for the player.
#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Harder,
    Easier,
    Neither,
}

use Verdict::*;

impl Verdict {
    fn harder_if(is_harder: bool) -> Self {
        if is_harder { Harder } else { Easier }
    }
}

pub fn changes(both: Versions) -> Vec<Change> {
    let game = &cast(both).game;
    let sheets = both.map(|combat| Sheets::new(combat, game));
    let fighters = game.actors.iter().filter(|(actor, _)| actor.fights);
    let player = |maps| sheets[1].players.met_in(maps);
    let attacking_alike = grouped(fighters, |(actor, maps)| {
        let own = (actor.attacks, actor.strength, actor.weapon);
        (actor.is_player(), own, player(maps).armour)
    });
    let blocking_alike = grouped(game.enemies(), |(actor, maps)| {
        (actor.defences, player(maps).attacks)
    });
    let mut changes = tell_each(&attacking_alike, &sheets, Telling::attacks);
    changes.extend(tell_each(&blocking_alike, &sheets, Telling::blocks));
    changes
}

/// Each group is compared once, by its first actor.
fn tell_each<'a>(
    groups: &[Vec<Placed<'a>>],
    sheets: &[Sheets; 2],
    compare: fn(&mut Telling<'a>, &[Sheet; 2]),
) -> Vec<Change> {
    let mut groups_by_name = FxHashMap::<_, usize>::default();
    for name in groups.iter().flat_map(|group| names_in(group)) {
        *groups_by_name.entry(name).or_default() += 1;
    }
    let mut changes = Vec::new();
    for group in groups {
        let names = names_in(group);
        let mut who = short_list(&names);
        if names.iter().any(|name| groups_by_name[name] > 1) {
            let maps = BTreeSet::from_iter(group.iter().flat_map(|(_, maps)| *maps));
            who += &format!(" (in {})", short_list(maps));
        }
        let mut telling = Telling {
            names,
            who,
            changes: Vec::new(),
        };
        let both = sheets.each_ref().map(|sheets| sheets.of(group[0]));
        compare(&mut telling, &both);
        changes.extend(telling.changes);
    }
    changes
}

fn names_in<'a>(group: &[Placed<'a>]) -> Vec<&'a str> {
    names_of(group.iter().map(|&(actor, _)| actor))
}

impl Telling<'_> {
    fn attacks(&mut self, sheets @ [old, new]: &[Sheet; 2]) {
        match (old.known_fight(), new.known_fight(), new.unloaded_slot()) {
            (Some(old), Some(new), _) if sheets[0].actor.is_player() => {
                self.players_distances([old, new])
            }
            (Some(old), Some(new), _) => {
                self.distances([old, new]);
                self.reach([old, new]);
                self.picks([old, new]);
                self.damage(sheets, [old, new]);
            }
            (Some(_), None, Some(slot)) => {
                let text = format!(
                    "It is now unknown what {} will do: {}",
                    self.who,
                    words::why_unknown(slot)
                );
                self.tell(Neither, text, Vec::new());
            }
            (None, Some(_), _) => {
                self.tell(
                    Neither,
                    format!("All attacks of {} now load", self.who),
                    Vec::new(),
                );
            }
            _ => {}
        }
    }

    /// "TROLL now stays", or "GUARD and THUG now stay".
    fn now(&self, singular: &str, plural: &str) -> String {
        format!("{} now {}", self.who, self.by_number(singular, plural))
    }

    fn his(&self) -> &'static str {
        self.by_number("his", "their")
    }

    fn by_number<'w>(&self, singular: &'w str, plural: &'w str) -> &'w str {
        if self.names.len() == 1 {
            singular
        } else {
            plural
        }
    }

    /// `values` are a field with its old and its new value, and become an effect for each actor.
    fn tell(&mut self, verdict: Verdict, text: String, values: Vec<(String, [Value; 2])>) {
        let subjects = self.names.iter().map(|&name| name.into()).collect();
        let note = match verdict {
            Harder => format!("Harder: {text}."),
            Easier => format!("Easier: {text}."),
            Neither => format!("{text}."),
        };
        let mut change = Change::new(GROUP.into(), ChangeKind::Changed, subjects, text);
        for name in &self.names {
            let shifts = values
                .iter()
                .map(|(field, both)| Shift::new(name, field, both.clone()));
            change.effects.extend(shifts);
        }
        self.changes
            .push(change.noted(short_list(&self.names), note));
    }

    fn players_distances(&mut self, fights: [&Fight; 2]) {
        let [old, new] = fights.map(|fight| fight.distances);
        if (old.near, old.far) != (new.near, new.far) {
            let text = format!(
                "Enemies now block {} between {} and {}, instead of {} and {}",
                self.who, new.near, new.far, old.near, old.far
            );
            self.tell(Neither, text, changed_distances(fights));
        }
    }

    fn distances(&mut self, fights: [&Fight; 2]) {
        let [old, new] = fights.map(|fight| fight.distances);
        let mut parts = Vec::new();
        let mut compare = |singular, plural, before: i64, after: i64| {
            if before != after {
                parts.push(format!(
                    "{} {after} instead of {before}",
                    self.by_number(singular, plural)
                ));
            }
        };
        compare("closes in to", "close in to", old.hold, new.hold);
        compare("attacks within", "attack within", old.far, new.far);
        compare("backs away within", "back away within", old.near, new.near);
        if old.hold == new.hold {
            compare(
                "comes no nearer than",
                "come no nearer than",
                old.mid,
                new.mid,
            );
        }
        if !parts.is_empty() {
            let text = format!("{} now {}", self.who, parts.join(", and "));
            self.tell(Neither, text, changed_distances(fights));
        }
    }

    fn reach(&mut self, fights: [&Fight; 2]) {
        let [before, after] =
            fights.map(|fight| Vec::from_iter(fight.out_of_reach().map(|(slot, _)| slot)));
        let names = |slots: &[Slot]| Value::from_iter(slots.iter().map(|slot| slot.name()));
        let is_within_reach = |slot: Slot| {
            let attack = fights[1].attack_in(slot);
            attack.is_some_and(|it| it.is_level && !it.range.is_empty() && !after.contains(&slot))
        };
        let lost: Vec<_> = after.iter().filter(|slot| !before.contains(slot)).collect();
        let regained: Vec<_> = before
            .iter()
            .filter(|&&slot| is_within_reach(slot))
            .collect();
        let mut values = vec![("out_of_reach".to_owned(), [names(&before), names(&after)])];
        for (slots, verdict, start) in [
            (lost, Easier, self.now("stays out of", "stay out of")),
            (regained, Harder, self.now("comes within", "come within")),
        ] {
            if !slots.is_empty() {
                let attacks = short_list(slots.iter().map(|slot| slot.noun()));
                let text = format!("{start} reach of {} {attacks}", self.his());
                self.tell(verdict, text, std::mem::take(&mut values));
            }
        }
    }

    fn picks(&mut self, fights: [&Fight; 2]) {
        for (distances, [before, after]) in differences(fights, |_, picks| words::roll(picks)) {
            let text = format!(
                "{} {after} {}; before it was {before}",
                self.now("picks", "pick"),
                at(&distances)
            );
            self.tell(
                Neither,
                text,
                vec![("choices.roll".into(), [before, after].map(Value::from))],
            );
        }
        for occasion in &OCCASIONS {
            for (distances, slots) in differences(fights, |_, picks| (occasion.pick)(picks)) {
                let [before, after] =
                    slots.map(|slot| slot.map(|slot| format!("{} {}", self.his(), slot.noun())));
                let now = match after {
                    Some(attack) => format!("{} {attack}", self.now("uses", "use")),
                    None => format!("{} by chance", self.now("picks", "pick")),
                };
                let before = before.unwrap_or("a pick by chance".into());
                let text = format!(
                    "{now} {}, instead of {before}, {}",
                    occasion.clause,
                    at(&distances)
                );
                let values = slots.map(|slot| slot.map(Slot::name).into());
                self.tell(
                    Neither,
                    text,
                    vec![(format!("choices.{}", occasion.key), values)],
                );
            }
        }
    }

    /// One line, with the figures of the longest stretch. Where a sphere leaves them unknown, nothing is said.
    fn damage(&mut self, sheets: &[Sheet; 2], fights: [&Fight; 2]) {
        let mean = |side: usize, picks: &Picks| {
            (!picks.is_roll_uncertain()).then(|| sheets[side].mean_damage(picks))
        };
        let mut known = Vec::new();
        for (distances, [before, after]) in differences(fights, mean) {
            known.extend(before.zip(after).map(|means| (distances, means)));
        }
        let Some((distances, (before, after))) =
            known.iter().max_by_key(|(it, _)| it.end() - it.start())
        else {
            return;
        };
        let goes_one_way = known
            .iter()
            .all(|(_, (old, new))| (new > old) == (after > before));
        let verdict = if goes_one_way {
            Verdict::harder_if(after > before)
        } else {
            Neither
        };
        let text = format!(
            "{} {} damage a pick on average instead of {}, {}{}",
            self.now("does", "do"),
            words::mean(*after),
            words::mean(*before),
            at(distances),
            if known.len() > 1 {
                "; it changes at other distances too"
            } else {
                ""
            }
        );
        let values = [*before, *after].map(Value::from);
        self.tell(verdict, text, vec![("choices.mean_damage".into(), values)]);
    }

    fn blocks(&mut self, [old, new]: &[Sheet; 2]) {
        for after in &new.blocks {
            let is_same = |it: &&PlayersMove| (it.slot, it.step) == (after.slot, after.step);
            let Some(before) = old.blocks.iter().find(is_same) else {
                continue;
            };
            match (before.blocking.can_block(), after.blocking.can_block()) {
                (Some(true), Some(true)) => self.block_frames([before, after]),
                (Some(could), Some(can)) if could != can => self.can_block(after, can),
                _ => {}
            }
        }
    }

    fn can_block(&mut self, it: &PlayersMove, can: bool) {
        let when = if can { "now" } else { "probably no longer" };
        let text = format!(
            "{} can {when} block the player's {}",
            self.who,
            words::players_move(it)
        );
        let field = format!("blocks.{}", it.slot.name());
        let values = vec![(field, [!can, can].map(Value::from))];
        self.tell(Verdict::harder_if(can), text, values);
    }

    fn block_frames(&mut self, moves @ [_, new]: [&PlayersMove; 2]) {
        let [before, after] = moves.map(|it| words::block_start(&it.blocking));
        if before == after {
            return;
        }
        let text = format!(
            "{} to block the player's {} {after}; before it was {before}",
            self.now("starts", "start"),
            words::players_move(new)
        );
        let field = format!("blocks.{}.frames", new.slot.name());
        let frames = moves.map(|it| frames_json(&it.blocking));
        let values = (frames[0] != frames[1]).then_some((field, frames));
        self.tell(Neither, text, Vec::from_iter(values));
    }
}

fn changed_distances(fights: [&Fight; 2]) -> Vec<(String, [Value; 2])> {
    let [old, new] = fights.map(|fight| fight.distances.by_name());
    let mut changed = Vec::new();
    for ((name, before), (_, after)) in old.into_iter().zip(new) {
        if before != after {
            changed.push((format!("distances.{name}"), [before.into(), after.into()]));
        }
    }
    changed
}

/// Where `value` differs, of the distances at which both versions attack. It gets the side and its picks.
fn differences<T: PartialEq>(
    fights @ [old, new]: [&Fight; 2],
    value: impl Fn(usize, &Picks) -> T,
) -> Vec<Stretch<[T; 2]>> {
    let shared = 1..old.distances.far.min(new.distances.far);
    let both_at = |distance| [0, 1].map(|side| value(side, &fights[side].picks_at(distance)));
    let mut all = stretches(old.edges().chain(new.edges()), shared, both_at);
    all.retain(|(_, [before, after])| before != after);
    all
}

/// "at distances up to 30000".
fn at(distances: &RangeInclusive<i64>) -> String {
    format!("at distances {}", words::distances(distances))
}
