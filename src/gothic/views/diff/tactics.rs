//! How the odds of each tactic change.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use super::headings::{NEVER_PLACED, NEW, OTHER, UNNOTICED, verdict};
use super::wording::known_names;
use crate::balance::{Change, ChangeKind, Shift};
use crate::gothic::Project;
use crate::gothic::engine::{Draw, Instance};
use crate::gothic::features::describe;
use crate::gothic::npcs::Placements;
use crate::gothic::schema::{
    Lookup, Move, MoveKind, SITUATIONS, TACTIC_LIMIT, move_constant, move_label,
};
use crate::ide::words::{count, percent, short_list};

/// The old project and the new one.
pub(super) type Projects<'a> = [&'a Project; 2];

/// Each share of up to six slots is a whole number of these parts.
const PARTS: usize = 60;

/// All odds of a tactic: a situation's row, a move, and its share in [`PARTS`].
type Odds = BTreeSet<(usize, i32, usize)>;

/// Nothing where some moves are unknown.
fn odds(project: &Project, tactic: i32) -> Option<Odds> {
    let mut odds = Odds::new();
    for lookup in lookups(tactic) {
        for (value, share) in draw(project, lookup)?.odds() {
            odds.insert((lookup.row, value, share.slots * PARTS / share.of));
        }
    }
    Some(odds)
}

/// Whether a tactic of the old project and one of the new are known to have the same moves, and have any.
pub(super) fn play_alike([old, new]: Projects, [before, after]: [i32; 2]) -> bool {
    odds(old, before).is_some_and(|known| !known.is_empty() && Some(known) == odds(new, after))
}

/// The tactics whose moves went to another number.
pub(super) struct Renumbering {
    new_numbers: BTreeMap<i32, i32>,
}

impl Renumbering {
    pub fn between(both @ [old, new]: Projects) -> Self {
        let changed: Vec<_> = numbers(both)
            .into_iter()
            .filter(|&number| odds(old, number) != odds(new, number))
            .collect();
        let with_moves = |project, number| odds(project, number).filter(|odds| !odds.is_empty());
        let mut arrivals = BTreeMap::<_, Vec<_>>::new();
        for &number in changed.iter().rev() {
            if let Some(odds) = with_moves(new, number) {
                arrivals.entry(odds).or_default().push(number);
            }
        }
        let mut new_numbers = BTreeMap::new();
        for &number in &changed {
            if let Some(to) =
                with_moves(old, number).and_then(|odds| arrivals.get_mut(&odds)?.pop())
            {
                new_numbers.insert(number, to);
            }
        }
        let mut renumbering = Self { new_numbers };
        renumbering.keep_only_clean_moves(both);
        renumbering
    }

    /// A number that a tactic leaves or takes must have no other moves, unless those are renumbered too.
    /// Otherwise the news is that its moves changed.
    fn keep_only_clean_moves(&mut self, [old, new]: Projects) {
        let mut old_numbers: BTreeMap<_, _> = self
            .new_numbers
            .iter()
            .map(|(&from, &to)| (to, from))
            .collect();
        let mut doubtful: Vec<_> = self.new_numbers.keys().copied().collect();
        while let Some(from) = doubtful.pop() {
            let Some(&to) = self.new_numbers.get(&from) else {
                continue;
            };
            let is_left_clean =
                old_numbers.contains_key(&from) || situations_with_moves(new, from) == 0;
            let was_free =
                self.new_numbers.contains_key(&to) || situations_with_moves(old, to) == 0;
            if !(is_left_clean && was_free) {
                self.new_numbers.remove(&from);
                old_numbers.remove(&to);
                doubtful.push(to);
                doubtful.extend(old_numbers.get(&from));
            }
        }
    }

    /// Where an old tactic's moves are now.
    pub fn follow(&self, number: i32) -> i32 {
        self.new_numbers.get(&number).copied().unwrap_or(number)
    }
}

pub(super) fn changes(
    both @ [old, _]: Projects,
    renumbering: &Renumbering,
    placements: &Placements,
) -> Vec<Change> {
    let taken: BTreeSet<_> = renumbering.new_numbers.values().collect();
    let mut originals = BTreeMap::<_, Vec<_>>::new();
    for tactic in old.loaded_tactics() {
        if let Some(odds) = odds(old, tactic.number) {
            originals.entry(odds).or_default().push(tactic.number);
        }
    }
    let mut changes = Vec::new();
    for tactic in numbers(both) {
        if let Some(&to) = renumbering.new_numbers.get(&tactic) {
            changes.push(renumbered(old, tactic, to));
            continue;
        }
        if taken.contains(&tactic) {
            continue;
        }
        match both.map(|project| situations_with_moves(project, tactic)) {
            [0, 0] => {}
            [_, 0] => changes.push(removed(both, tactic)),
            [0, _] => changes.push(added(both, tactic, &originals)),
            _ => changes
                .extend(lookups(tactic).filter_map(|lookup| odds_change(both, lookup, placements))),
        }
    }
    changes
}

/// The instances whose moves are unknown in both, and so may hide a change.
pub(super) fn incomparable([old, new]: Projects) -> Vec<Lookup> {
    let lookups = numbers([old, new]).into_iter().flat_map(lookups);
    lookups
        .filter(|&lookup| draw(old, lookup).or(draw(new, lookup)).is_none())
        .collect()
}

fn numbers(both: Projects) -> BTreeSet<i32> {
    both.into_iter()
        .flat_map(Project::loaded_tactics)
        .map(|tactic| tactic.number)
        .collect()
}

fn lookups(tactic: i32) -> impl Iterator<Item = Lookup> {
    (0..SITUATIONS.len()).map(move |row| Lookup { row, tactic })
}

/// Nothing if it is unknown. An absent instance is as good as an empty one.
fn draw(project: &Project, lookup: Lookup) -> Option<Draw> {
    match project.find(lookup) {
        Some(instance) if project.loads(lookup.tactic) => Instance::draw(instance),
        _ => Some(Draw::default()),
    }
}

fn situations_with_moves(project: &Project, tactic: i32) -> usize {
    lookups(tactic)
        .filter(|&lookup| draw(project, lookup).is_none_or(|draw| !draw.live().is_empty()))
        .count()
}

/// The NPCs that use a tactic, as players know them. Without any, the tactic's own name.
fn players_name(project: &Project, tactic: i32) -> String {
    let names = known_names(
        project
            .content
            .npcs_with_tactic(tactic)
            .iter()
            .map(AsRef::as_ref),
    );
    if names.is_empty() {
        describe::nickname(project, tactic)
    } else {
        names
    }
}

fn whole_tactic(project: &Project, tactic: i32, kind: ChangeKind, what: &str) -> Change {
    let text = format!("{} {what}", describe::nickname(project, tactic));
    Change::new(
        project.title(tactic),
        kind,
        vec![format!("tactic {tactic}")],
        text,
    )
}

/// `originals` are the old project's tactics.
fn added(both @ [_, new]: Projects, tactic: i32, originals: &BTreeMap<Odds, Vec<i32>>) -> Change {
    let name = players_name(new, tactic);
    let (what, heading, note) = match odds(new, tactic).and_then(|odds| originals.get(&odds)) {
        Some(twins) => (
            match &likely_originals(both, tactic, twins)[..] {
                [original] => format!("now loads, as a copy of tactic {original}"),
                twins => format!(
                    "now loads, with the same moves as tactics {}",
                    short_list(twins)
                ),
            },
            UNNOTICED,
            format!("{name}: a tactic of its own, with moves that the game had already"),
        ),
        None => {
            let situations = count(situations_with_moves(new, tactic), "situation");
            (
                format!("now loads, with moves for {situations}"),
                NEW,
                format!("{name}: a new way to fight"),
            )
        }
    };
    whole_tactic(new, tactic, ChangeKind::Added, &what).noted(heading, note)
}

/// Of several tactics with the same odds: those that the copy's NPCs had, or else those with the very same slots.
fn likely_originals([old, new]: Projects, copy: i32, twins: &[i32]) -> Vec<i32> {
    let users = new.content.npcs_with_tactic(copy);
    let (old_npcs, mut had) = (old.content.npcs(), BTreeSet::new());
    for npc in old_npcs
        .iter()
        .filter(|npc| npc.tactic.is_ok_and(|it| twins.contains(&it)))
    {
        if users
            .iter()
            .any(|user| user.name.text().eq_ignore_ascii_case(npc.name.text()))
        {
            had.extend(npc.tactic);
        }
    }
    let has_same_slots = |&twin: &i32| {
        let slots = |project, tactic| lookups(tactic).map(move |lookup| draw(project, lookup));
        slots(old, twin).eq(slots(new, copy))
    };
    let same_slots = twins.iter().copied().filter(has_same_slots).collect();
    let candidates = [Vec::from_iter(had), same_slots];
    let first = candidates.into_iter().find(|found| !found.is_empty());
    first.unwrap_or_else(|| twins.to_vec())
}

fn removed([old, new]: Projects, tactic: i32) -> Change {
    let mut what = "no longer loads".to_owned();
    if new.tactics.contains_key(&tactic) && !new.loads(tactic) {
        what += &format!(", because its number is outside the range that {TACTIC_LIMIT} sets");
    }
    let note = format!(
        "{}: the old way to fight is gone",
        players_name(old, tactic)
    );
    whole_tactic(old, tactic, ChangeKind::Removed, &what).noted(OTHER, note)
}

fn renumbered(old: &Project, from: i32, to: i32) -> Change {
    let what = format!("is renumbered {from} → {to}, with the same moves");
    let mut change = whole_tactic(old, from, ChangeKind::Changed, &what);
    change
        .values
        .push(Shift::new(&change.subjects[0], "number", [from, to]));
    change.subjects.push(format!("tactic {to}"));
    let note = change.text.clone();
    change.noted(UNNOTICED, note)
}

/// "Snapper, enemy about to hit: chance to pick jump back 100% → 50%, wait 200 ms 0 → 50%".
fn odds_change(
    both @ [_, new]: Projects,
    lookup: Lookup,
    placements: &Placements,
) -> Option<Change> {
    let draws = both.map(|project| draw(project, lookup));
    let chances = |value| draws.map(|draw| draw.map(|draw| draw.share(value).probability()));
    let mut moves = Vec::new();
    for (value, _) in draws.iter().flatten().flat_map(Draw::odds) {
        let [before, after] = chances(value);
        if before != after && !moves.contains(&value) {
            moves.push(value);
        }
    }
    if moves.is_empty() && draws[0].is_some() == draws[1].is_some() {
        return None;
    }
    let mut words = if draws.contains(&None) {
        draws
            .map(|draw| draw.map_or("moves unknown".into(), |draw| draw.summary(new.engine)))
            .join(" → ")
    } else {
        let share = |chance: Option<f64>| {
            chance
                .filter(|&chance| chance > 0.0)
                .map_or("0".into(), percent)
        };
        let shift = |&value: &i32| {
            format!(
                "{} {}",
                move_label(value, new.engine),
                chances(value).map(share).join(" → ")
            )
        };
        format!(
            "chance to pick {}",
            moves.iter().map(shift).collect::<Vec<_>>().join(", ")
        )
    };
    let (mut heading, trend) = trend(draws);
    let users = new.content.npcs_with_tactic(lookup.tactic);
    if !users.is_empty() && users.iter().all(|npc| placements.is_never_placed(npc)) {
        heading = NEVER_PLACED;
    }
    if let Some(reason) = describe::never_asked(new, lookup.situation()) {
        words += &format!(" (but {reason})");
        heading = UNNOTICED;
    }
    let (when, trend) = (
        lookup.situation().when,
        if heading == UNNOTICED { "" } else { trend },
    );
    let text = format!(
        "{}, {when}: {words}",
        describe::nickname(new, lookup.tactic)
    );
    let note = format!(
        "{}, {when}: {trend}{words}",
        players_name(new, lookup.tactic)
    );
    let mut change = Change::new(
        new.title(lookup.tactic),
        ChangeKind::Changed,
        vec![lookup.to_string()],
        text,
    );
    change.values = moves
        .iter()
        .map(|&value| Shift::new(lookup, move_constant(value), chances(value)))
        .collect();
    Some(change.noted(heading, note))
}

/// The heading in release notes, and the words that open the line. More attacks and more defence are harder.
fn trend(draws: [Option<Draw>; 2]) -> (&'static str, &'static str) {
    let [Some(old), Some(new)] = draws else {
        return (OTHER, "");
    };
    let share = |draw: Draw, kind| {
        let slots = draw
            .live()
            .iter()
            .filter(|&&value| Move::of(value).is_some_and(|known| known.kind == kind));
        slots.count() * PARTS / draw.live().len().max(1)
    };
    let [attacks, defence] =
        [MoveKind::Attack, MoveKind::Defence].map(|kind| share(new, kind).cmp(&share(old, kind)));
    let words = match (attacks, defence) {
        (Ordering::Greater, _) => "attacks more often; ",
        (Ordering::Less, _) => "attacks less often; ",
        (_, Ordering::Greater) => "blocks or dodges more often; ",
        (_, Ordering::Less) => "blocks or dodges less often; ",
        _ => "",
    };
    (verdict([attacks, defence]), words)
}
