//! Changes as release notes: whose they are, and whether the game gets harder or easier.

use std::collections::BTreeSet;

use super::versions::{Versions, attacks, cast, in_words};
use crate::balance::Change;
use crate::ide::words::{count, list, short_list};
use crate::redguard::features::describe;
use crate::redguard::game::{Players, names_of};
use crate::redguard::schema::*;
use crate::redguard::views::owners::{Owners, Side};
use crate::redguard::{Block, Combat, Miss, Move};

const GENERAL: &str = "General";
const DEFENCES: &str = "Blocking";
const TAUNTS: &str = "Voice lines";

/// What a change does to an attack, for the one who uses it.
#[derive(Clone, Copy, PartialEq)]
enum Trend {
    Stronger,
    Weaker,
    Neither,
}

impl Trend {
    fn stronger_if(is_stronger: bool) -> Self {
        if is_stronger {
            Self::Stronger
        } else {
            Self::Weaker
        }
    }
}

pub struct Notes<'a> {
    both: Versions<'a>,
    /// The version that has maps, if only one has.
    cast: &'a Combat,
    owners: Owners<'a>,
    players: Players<'a>,
}

impl<'a> Notes<'a> {
    pub fn new(both: Versions<'a>) -> Self {
        let cast = cast(both);
        Self {
            both,
            cast,
            owners: Owners::new(cast),
            players: Players::of(&cast.game),
        }
    }

    pub fn field(&self, change: Change, id: SectionId, field: &Field) -> Change {
        let [before, after] = self.both.map(|combat| in_words(combat, id, field));
        let key = field.key.replace('_', " ");
        let plainly = format!("{key} is {after} instead of {before}");
        let text = match id {
            SectionId::Misc => self.setting(field).unwrap_or(capitalized(&plainly)),
            SectionId::Numbered(Table::Attack, number) => {
                let (trend, what) = self
                    .move_change(number, field)
                    .unwrap_or((Trend::Neither, format!("changes: {plainly}")));
                self.verdict(
                    number,
                    trend,
                    &format!("{} {what}", self.attack_name(number)),
                )
            }
            SectionId::Numbered(Table::Defend, number) => {
                format!("{} changes: {plainly}", capitalized(&defence_name(number)))
            }
            SectionId::Numbered(Table::Taunt, number) => {
                let line = self.taunt_name(number);
                let [had_label, has_label] = self.both.map(|it| !it.label_of(id).is_empty());
                match field.key {
                    LABEL if !has_label => format!("{line} no longer has a label; it was {before}"),
                    LABEL if !had_label => format!("{line} now has a label: {after}"),
                    LABEL => format!("{line} is now {after} instead of {before}"),
                    TYPE => format!("{line} is now for \"{after}\" instead of \"{before}\""),
                    _ => format!("{line} has another animation"),
                }
            }
        };
        change.noted(self.heading(id), text + ".")
    }

    pub fn steps(&self, change: Change, number: i32) -> Change {
        let Some([old, new]) = attacks(self.both, number) else {
            return change;
        };
        let mut what = if old.moves.len() == new.moves.len() {
            "has other moves".into()
        } else {
            format!(
                "has {} instead of {}",
                count(new.moves.len(), "move"),
                old.moves.len()
            )
        };
        let (before, after, mut trend) =
            (old.landing_damage(), new.landing_damage(), Trend::Neither);
        if before != after {
            what += &format!(", and does {after} damage instead of {before}");
            trend = Trend::stronger_if(after > before);
        }
        if old.reach().1 != new.reach().1 {
            what += &format!(
                ", and hits within {} instead of {}",
                new.reach().1,
                old.reach().1
            );
        }
        let text = self.verdict(
            number,
            trend,
            &format!("{} {what}.", self.attack_name(number)),
        );
        change.noted(self.heading(Table::Attack.id(number)), text)
    }

    pub fn addition(&self, change: Change, id: SectionId) -> Change {
        let new = self.both[1];
        let text = match (id, new.section(id)) {
            (SectionId::Numbered(Table::Attack, number), Some(section)) => {
                let damage = new.attack(number, section).landing_damage();
                format!(
                    "New: {}, which does {damage} damage.",
                    self.attack_name(number)
                )
            }
            (SectionId::Numbered(Table::Defend, number), _) => {
                format!("New: {}.", defence_name(number))
            }
            (SectionId::Numbered(Table::Taunt, number), _) => format!(
                "{} is new: {}, for \"{}\".",
                self.taunt_name(number),
                describe::spoken(new, new.label_of(id)),
                type_name(TAUNT_TYPES, new.number(id, TYPE))
            ),
            _ => return change,
        };
        change.noted(self.heading(id), text)
    }

    /// Sections of one table that come or go together.
    pub fn run(&self, change: Change, ids: &[SectionId]) -> Change {
        let owners: BTreeSet<_> = ids.iter().flat_map(|&id| self.names(id)).collect();
        let mut text = capitalized(&change.text) + ".";
        if !owners.is_empty() {
            text += &format!(" That concerns {}.", short_list(owners));
        }
        let heading = match ids {
            [SectionId::Numbered(Table::Attack, _), _, ..] => GENERAL.into(),
            _ => self.heading(ids[0]),
        };
        change.noted(heading, text)
    }

    fn names(&self, id: SectionId) -> Vec<&str> {
        match id {
            SectionId::Numbered(Table::Attack, number) => self.owners.names(number),
            SectionId::Numbered(Table::Taunt, number) if !self.cast.game.has_maps => {
                Vec::from_iter(original::owner(Table::Taunt, number))
            }
            SectionId::Numbered(Table::Taunt, _) => {
                names_of(self.cast.users(id).map(|(actor, _)| actor))
            }
            _ => Vec::new(),
        }
    }

    /// "Attacks of Skeleton", for the text diff.
    pub fn group(&self, id: SectionId) -> String {
        let SectionId::Numbered(table, _) = id else {
            return "Settings".into();
        };
        match short_list(self.names(id)) {
            names if names.is_empty() => table.title().into(),
            names => format!("{} of {names}", table.title()),
        }
    }

    fn heading(&self, id: SectionId) -> String {
        match id {
            SectionId::Misc => GENERAL.into(),
            SectionId::Numbered(Table::Defend, _) => DEFENCES.into(),
            SectionId::Numbered(Table::Taunt, _) => TAUNTS.into(),
            SectionId::Numbered(Table::Attack, _) => match short_list(self.names(id)) {
                names if names.is_empty() => "Other attacks".into(),
                names => names,
            },
        }
    }

    /// "the thrust (attack 8)", "combo 9" or "attack 4".
    fn attack_name(&self, number: i32) -> String {
        let step = self.both[1].step(number);
        if step.section.is_some_and(|section| section.is_combo()) {
            return format!("combo {number}");
        }
        match animations::move_name(step.animation_group()) {
            Some(name) => format!("the {name} (attack {number})"),
            None => format!("attack {number}"),
        }
    }

    /// "Line 52 of Guards".
    fn taunt_name(&self, number: i32) -> String {
        match short_list(self.names(Table::Taunt.id(number))) {
            names if names.is_empty() => format!("Line {number}"),
            names => format!("Line {number} of {names}"),
        }
    }

    fn verdict(&self, number: i32, trend: Trend, text: &str) -> String {
        let side = self
            .owners
            .side(number)
            .filter(|_| self.owners.is_used(number));
        match (side, trend) {
            (Some(Side::Enemies), Trend::Stronger) | (Some(Side::Player), Trend::Weaker) => {
                format!("Harder: {text}")
            }
            (Some(Side::Enemies), Trend::Weaker) | (Some(Side::Player), Trend::Stronger) => {
                format!("Easier: {text}")
            }
            _ => capitalized(text),
        }
    }

    fn setting(&self, field: &Field) -> Option<String> {
        let [before, after] = self
            .both
            .map(|combat| combat.number(SectionId::Misc, field.key));
        let seconds = |ticks: i32| f64::from(ticks) / TICKS_PER_SECOND;
        match field.key {
            PLAYER_CAN_DIE if after == 0 => {
                Some("Easier: the player can probably no longer die".into())
            }
            PLAYER_CAN_DIE if before == 0 => Some("Harder: the player can probably die".into()),
            BLOCK_INTERVAL => Some(format!(
                "{}: the player must wait {:.2} s between two blocks instead of {:.2} s",
                if after > before { "Harder" } else { "Easier" },
                seconds(after),
                seconds(before)
            )),
            COMBAT_THRESHOLD if before.min(after) >= FARTHEST_FIGHT => Some(format!(
                "In combat threshold is {after} instead of {before}, which changes nothing: both work as {FARTHEST_FIGHT}"
            )),
            MAX_TAUNTS => Some(format!(
                "There is room for {after} voice lines instead of {before}"
            )),
            _ => None,
        }
    }

    /// Nothing for a field whose effect a player can't be told.
    fn move_change(&self, number: i32, field: &Field) -> Option<(Trend, String)> {
        let [old, new] = self.both.map(|combat| self.as_played(combat, number));
        let is_the_leads = [MIN_RANGE, MAX_RANGE, ELEVATION].contains(&field.key);
        if is_the_leads && self.is_only_a_later_step(number) {
            let what = format!(
                "has another {}, but hits as before: in a combo, only the first move's counts",
                field.key.replace('_', " ")
            );
            return Some((Trend::Neither, what));
        }
        let (before, after) = (old.number(field.key), new.number(field.key));
        let either = |is_stronger: bool, stronger: &str, weaker: &str| {
            let what = if is_stronger { stronger } else { weaker };
            (Trend::stronger_if(is_stronger), what.to_owned())
        };
        let combos = if is_the_leads {
            self.about_combos(number)
        } else {
            String::new()
        };
        let decides_hit =
            is_the_leads || [HIT_DURATION, ARC, ARC_CENTER, SPHERE_SIZE].contains(&field.key);
        if decides_hit && old.can_hit() != new.can_hit() {
            let is_certain = new
                .misses()
                .any(|miss| matches!(miss, Miss::NoFrames | Miss::EmptyRange));
            let loss = if is_certain {
                "no longer hits"
            } else {
                "probably no longer hits"
            };
            let (trend, what) = either(new.can_hit(), "can now hit", loss);
            return Some((trend, what + &combos));
        }
        let decides_block = [
            DEFENCE_SLOT,
            BLOCK_START,
            BLOCK_DURATION,
            HIT_START,
            HIT_DURATION,
        ]
        .contains(&field.key);
        if decides_block && let Some(change) = block_change(old.block(), new.block()) {
            return Some(change);
        }

        let frames = count(before.abs_diff(after) as usize, "frame");
        let (trend, what) = match field.key {
            DAMAGE => {
                let what = format!(
                    "does {after} damage instead of {before}{}",
                    self.kills(number)
                );
                (Trend::stronger_if(after > before), what)
            }
            MAX_RANGE if before > 0 => {
                let percent =
                    u64::from(before.abs_diff(after)) * 100 / u64::from(before.unsigned_abs());
                let by = if percent == 0 {
                    "a little".into()
                } else {
                    format!("{percent}%")
                };
                either(
                    after > before,
                    &format!("reaches {by} farther"),
                    &format!("reaches {by} less far"),
                )
            }
            MIN_RANGE => either(
                after < before,
                "also hits from closer",
                "needs more distance",
            ),
            ARC => either(after > before, "swings wider", "swings less wide"),
            HIT_START => either(
                after < before,
                &format!("hits {frames} sooner"),
                &format!("hits {frames} later"),
            ),
            HIT_DURATION if before > 0 && after > 0 => either(
                after > before,
                "can hit for longer",
                "can hit for less long",
            ),
            ANIMATION => (Trend::Neither, "has another animation".into()),
            _ => return None,
        };
        // A sphere takes the place of range and arc.
        let is_replaced =
            new.number(SPHERE_SIZE) != 0 && [MIN_RANGE, MAX_RANGE, ARC].contains(&field.key);
        (new.can_hit() && !is_replaced).then(|| (trend, what + &combos))
    }

    /// Without maps, anyone may play it by itself too.
    fn is_only_a_later_step(&self, number: i32) -> bool {
        let game = &self.cast.game;
        game.has_maps
            && !game.attacks_in_slots.contains(&number)
            && self.both[1].is_only_a_later_step(number)
    }

    fn as_played(&self, combat: &'a Combat, number: i32) -> Move<'a> {
        let step = combat.step(number);
        if self.is_only_a_later_step(number) {
            combat.as_played(step)
        } else {
            step
        }
    }

    /// To follow a change of range or elevation, which a combo takes from its first step.
    fn about_combos(&self, number: i32) -> String {
        let new = self.both[1];
        let led: Vec<_> = new.combos_led_by(number).collect();
        let following = short_list(led.iter().filter_map(|&combo| moves_in_range(new, combo)));
        let mut text = String::new();
        if !following.is_empty() {
            text += &format!("; the same goes for {following}");
        }
        if new.combos_playing(number).len() > led.len() {
            text += "; as a later move of a combo it hits as before";
        }
        text
    }

    /// ", and kills the player in 10 blows instead of 17", for the strongest enemy that has the attack.
    fn kills(&self, number: i32) -> String {
        let users = self.cast.users(Table::Attack.id(number));
        let enemies = users.filter(|(actor, _)| actor.is_enemy());
        let strongest = enemies.max_by_key(|(actor, _)| actor.strength);
        let (Some((enemy, maps)), Some(attacks)) = (strongest, attacks(self.both, number)) else {
            return String::new();
        };
        let player = self.players.met_in(maps);
        let can_die = self.both[1].number(SectionId::Misc, PLAYER_CAN_DIE) != 0;
        match attacks.map(|attack| attack.blows_to_kill(enemy, player)) {
            [Some(before), Some(after)] if before != after && can_die => {
                format!(
                    ", and kills the player in {} instead of {before}",
                    count(after as usize, "blow")
                )
            }
            _ => String::new(),
        }
    }
}

/// "all of combo 3", or "move 1 of combo 3": those for which its range and elevation decide whether they hit.
fn moves_in_range(combat: &Combat, combo: i32) -> Option<String> {
    let moves = combat.attack(combo, combat.step(combo).section?).moves;
    let is_by_range = |step: &Move| {
        let is_the_leads = |miss| matches!(miss, Miss::EmptyRange | Miss::UnknownElevation);
        !step.has_sphere() && step.misses().all(is_the_leads)
    };
    let numbered = moves.iter().zip(1..).filter(|(step, _)| is_by_range(step));
    let positions: Vec<_> = numbered.map(|(_, position)| position).collect();
    let which = match positions[..] {
        [] => return None,
        _ if positions.len() == moves.len() => "all".into(),
        [only] => format!("move {only}"),
        _ => format!("moves {}", list(positions)),
    };
    Some(format!("{which} of combo {combo}"))
}

fn block_change(old: Option<Block>, new: Option<Block>) -> Option<(Trend, String)> {
    match (old?, new?) {
        (Block::By(before), Block::By(after)) => {
            let what = format!("is now stopped by the {after} block instead of the {before} one");
            (before != after).then_some((Trend::Neither, what))
        }
        (Block::By(_), Block::NoWindow) => {
            Some((Trend::Stronger, "can't be blocked any more".into()))
        }
        (Block::By(_), _) => Some((Trend::Stronger, "probably can't be blocked any more".into())),
        (_, Block::By(after)) => Some((
            Trend::Weaker,
            format!("can now be stopped by the {after} block"),
        )),
        _ => None,
    }
}

fn defence_name(number: i32) -> String {
    match original::defence_name(number) {
        Some(name) => format!("the {name} block"),
        None => format!("block {number}"),
    }
}

fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    let first = letters.next().map(|first| first.to_ascii_uppercase());
    first.into_iter().chain(letters).collect()
}
