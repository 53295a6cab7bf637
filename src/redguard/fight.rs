//! The distances that a fighter keeps, and which attack an enemy picks at each. The target is on his level.

use std::ops::{Range, RangeInclusive};

use super::blow::loss;
use super::game::{Actor, GameData};
use super::schema::*;
use super::{Attack, Combat};

/// The attacks that slots name, each worked out once, since many actors share it.
pub struct Arsenal<'a>(Vec<Option<Pickable<'a>>>);

/// An attack, with all that a pick looks at.
pub struct Pickable<'a> {
    pub number: i32,
    pub attack: Attack<'a>,
    pub lead_number: i32,
    /// The distances at which it is in range.
    pub range: Range<i64>,
    hit_start: i32,
    is_stopped_by_low_block: bool,
    pub is_level: bool,
    has_arc: bool,
    /// The damage of each move that can hit, and whether a sphere decides that.
    blows: Vec<(i32, bool)>,
}

pub struct Fight<'a> {
    slots: [Option<&'a Pickable<'a>>; Slot::ALL.len()],
    pub distances: Distances,
}

/// A slot that names an attack which doesn't load. What the engine does then is unknown.
#[derive(Clone, Copy, PartialEq)]
pub struct UnloadedSlot(pub Slot, pub SectionId);

#[derive(Clone, Copy, PartialEq)]
pub struct Distances {
    /// Inside it, an enemy backs away.
    pub near: i64,
    /// He advances no nearer than this.
    pub mid: i64,
    /// He attacks only inside it.
    pub far: i64,
    /// Beyond it he advances.
    pub hold: i64,
}

/// What an enemy does at one distance.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Picks {
    /// For each of [`Slot::ROLLED`], how many of the roll's six results play it.
    roll: [u8; Slot::ROLLED.len()],
    pub punish: Option<Slot>,
    pub against_block: Option<Slot>,
    /// Nothing if the roll decides.
    pub against_exposed: Option<Slot>,
    outcomes: [Outcome; Slot::ROLLED.len()],
}

/// What becomes of a pick that isn't blocked.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Outcome {
    #[default]
    Lands,
    Misses,
    /// It is out of range, but its sphere may reach.
    MayMiss,
}

/// Why an enemy never picks a slot on level ground.
#[derive(Clone, Copy)]
pub enum Unpicked {
    PlayersSlot(Slot),
    OtherHeight,
    UnknownElevation(i32),
    NeverInRange,
}

/// Distances, and what holds at all of them.
pub type Stretch<T> = (RangeInclusive<i64>, T);

impl<'a> Arsenal<'a> {
    /// `game` has the actors, and may be that of another version.
    pub fn new(combat: &'a Combat, game: &GameData) -> Self {
        let mut attacks = Vec::new();
        for &number in game.attacks_in_slots.range(..combat.end(Table::Attack)) {
            attacks.resize_with(number as usize, || None);
            let section = combat.section(Table::Attack.id(number));
            attacks
                .push(section.map(|section| Pickable::new(number, combat.attack(number, section))));
        }
        Self(attacks)
    }

    /// Nothing unless it loads.
    pub fn get(&self, number: i32) -> Option<&Pickable<'a>> {
        self.0.get(number as usize)?.as_ref()
    }

    /// For an actor that fights.
    pub fn fight(&self, actor: &Actor) -> Result<Fight<'_>, UnloadedSlot> {
        let mut slots = [None; Slot::ALL.len()];
        for (slot, number) in actor.attack_slots() {
            let unloaded = UnloadedSlot(slot, Table::Attack.id(number));
            slots[slot as usize] = Some(self.get(number).ok_or(unloaded)?);
        }
        let distances = Distances::of(slots.iter().flatten().copied());
        Ok(Fight { slots, distances })
    }
}

impl<'a> Pickable<'a> {
    fn new(number: i32, attack: Attack<'a>) -> Self {
        let lead = attack.lead();
        let hitting = attack.moves.iter().filter(|step| step.can_hit());
        Self {
            number,
            lead_number: lead.number,
            range: lead.distances(),
            hit_start: lead.number(HIT_START),
            is_stopped_by_low_block: lead.number(DEFENCE_SLOT) == LOW_DEFENCE,
            is_level: lead.elevation() == 0,
            has_arc: lead.has_arc(),
            blows: hitting
                .map(|step| (step.number(DAMAGE), step.has_sphere()))
                .collect(),
            attack,
        }
    }

    /// Whether it is this attack, or has it as a step.
    pub fn plays(&self, number: i32) -> bool {
        self.number == number || self.attack.moves.iter().any(|step| step.number == number)
    }

    fn outcome_at(&self, distance: i64) -> Outcome {
        if self.range.contains(&distance) && !self.blows.is_empty() {
            Outcome::Lands
        } else if self.blows.iter().any(|&(_, has_sphere)| has_sphere) {
            Outcome::MayMiss
        } else {
            Outcome::Misses
        }
    }
}

impl Distances {
    fn of<'a>(attacks: impl Iterator<Item = &'a Pickable<'a>>) -> Self {
        let (mut near, mut far, mut middles, mut count) = (i64::MAX, 0, 0, 0);
        for Pickable { attack, range, .. } in attacks {
            let (min, max) = (i64::from(attack.min_range), i64::from(attack.max_range));
            near = near.min(min);
            middles += min + (max - min) / 2;
            count += 1;
            // The engine compares the lead's maximum, but takes the whole attack's.
            if range.end > far {
                far = max;
            }
        }
        let (near, mid, far) = match count {
            0 => UNARMED_DISTANCES,
            _ => (near, middles / count, far),
        };
        let hold = mid + (far - mid) / 2;
        Self {
            near,
            mid,
            far,
            hold,
        }
    }

    pub fn by_name(&self) -> [(&'static str, i64); 4] {
        [
            ("near", self.near),
            ("mid", self.mid),
            ("far", self.far),
            ("hold", self.hold),
        ]
    }
}

impl<'a> Fight<'a> {
    pub fn attack_in(&self, slot: Slot) -> Option<&'a Pickable<'a>> {
        self.slots[slot as usize]
    }

    /// The filled slots, in order.
    pub fn attacks(&self) -> impl Iterator<Item = (Slot, &'a Pickable<'a>)> {
        Slot::ALL
            .into_iter()
            .filter_map(|slot| Some((slot, self.attack_in(slot)?)))
    }

    /// The attacks that he could pick, but that end before the distance at which he stops (inferred).
    pub fn out_of_reach(&self) -> impl Iterator<Item = (Slot, &'a Pickable<'a>)> {
        self.attacks().filter(|(slot, attack)| {
            let can_be_picked = slot.is_rolled() && attack.is_level && !attack.range.is_empty();
            can_be_picked && attack.range.end < self.distances.hold
        })
    }

    /// Nothing for a slot that he picks, or that is empty.
    pub fn why_unpicked(&self, slot: Slot) -> Option<Unpicked> {
        let is_picked = || self.choices().iter().any(|(_, picks)| picks.has(slot));
        match self.attack_in(slot)?.attack.lead().elevation() {
            _ if !slot.is_rolled() => Some(Unpicked::PlayersSlot(slot)),
            0 => (!is_picked()).then_some(Unpicked::NeverInRange),
            known if choice_of(ELEVATIONS, known).is_some() => Some(Unpicked::OtherHeight),
            unknown => Some(Unpicked::UnknownElevation(unknown)),
        }
    }

    /// From 1 to just below far, without a gap.
    pub fn choices(&self) -> Vec<Stretch<Picks>> {
        stretches(self.edges(), 1..self.distances.far, |distance| {
            self.picks_at(distance)
        })
    }

    /// The distances at which an attack comes into range, or leaves it.
    pub fn edges(&self) -> impl Iterator<Item = i64> {
        self.attacks()
            .flat_map(|(_, attack)| [attack.range.start, attack.range.end])
    }

    pub fn picks_at(&self, distance: i64) -> Picks {
        let in_range = || {
            self.attacks()
                .filter(|(_, attack)| attack.range.contains(&distance))
        };
        let mut picks = Picks {
            punish: self.quickest(in_range()),
            against_block: self.quickest(in_range().filter(|(_, it)| !it.is_stopped_by_low_block)),
            against_exposed: hardest(in_range()),
            ..Picks::default()
        };
        for drawn in Slot::ROLLED {
            let is_in_range = in_range().any(|(slot, _)| slot == drawn);
            if let Some(slot) = self.played(if is_in_range { drawn } else { Slot::Single }) {
                picks.roll[slot as usize] += 1;
            }
        }
        for (slot, attack) in self.attacks() {
            if picks.has(slot) {
                picks.outcomes[slot as usize] = attack.outcome_at(distance);
            }
        }
        picks
    }

    /// Of equally quick ones, the earliest slot.
    fn quickest(&self, attacks: impl Iterator<Item = (Slot, &'a Pickable<'a>)>) -> Option<Slot> {
        let (slot, _) = attacks.min_by_key(|(_, attack)| attack.hit_start)?;
        self.played(if slot.is_rolled() { slot } else { Slot::Lunge })
    }

    /// Nothing if the slot is empty, or if its attack is for another height.
    fn played(&self, slot: Slot) -> Option<Slot> {
        self.attack_in(slot)?.is_level.then_some(slot)
    }

    /// What one roll takes from `victim` on average, if nothing blocks it. A sphere counts as if it reached.
    pub fn mean_damage(&self, picks: &Picks, attacker: &Actor, victim: &Actor) -> f64 {
        let mut total = 0;
        for (slot, results) in picks.roll() {
            let lands = picks.outcome(slot) == Outcome::Lands;
            for &(damage, has_sphere) in self.attack_in(slot).iter().flat_map(|it| &it.blows) {
                if lands || has_sphere {
                    total += i64::from(results) * loss(damage, attacker, victim);
                }
            }
        }
        total as f64 / Slot::ROLLED.len() as f64
    }
}

/// Of equally hard ones, the earliest slot.
fn hardest<'a>(attacks: impl Iterator<Item = (Slot, &'a Pickable<'a>)>) -> Option<Slot> {
    let (mut best, mut most_damage) = (None, 0);
    for (slot, it) in attacks {
        if slot.is_rolled() && it.is_level && it.has_arc && it.attack.damage > most_damage {
            (best, most_damage) = (Some(slot), it.attack.damage);
        }
    }
    best
}

impl Picks {
    /// Each slot that the roll can play, with the number of its six results that do.
    pub fn roll(&self) -> impl Iterator<Item = (Slot, u8)> + use<> {
        let results = Slot::ROLLED.into_iter().zip(self.roll);
        results.filter(|&(_, results)| results > 0)
    }

    pub fn results_for(&self, slot: Slot) -> u8 {
        self.roll.get(slot as usize).copied().unwrap_or(0)
    }

    pub fn outcome(&self, slot: Slot) -> Outcome {
        self.outcomes
            .get(slot as usize)
            .copied()
            .unwrap_or_default()
    }

    /// Whether only the model's shape can tell if a rolled attack lands.
    pub fn is_roll_uncertain(&self) -> bool {
        self.roll()
            .any(|(slot, _)| self.outcome(slot) == Outcome::MayMiss)
    }

    fn has(&self, slot: Slot) -> bool {
        let answers = [self.punish, self.against_block, self.against_exposed];
        self.results_for(slot) > 0 || answers.contains(&Some(slot))
    }
}

/// Cuts `distances` wherever `value` changes, which it does only at `edges`.
pub fn stretches<T: PartialEq>(
    edges: impl Iterator<Item = i64>,
    distances: Range<i64>,
    value: impl Fn(i64) -> T,
) -> Vec<Stretch<T>> {
    let mut starts: Vec<_> = edges.chain([distances.start]).collect();
    starts.retain(|start| distances.contains(start));
    starts.sort_unstable();
    starts.dedup();
    let mut stretches = Vec::<Stretch<T>>::new();
    for (index, &start) in starts.iter().enumerate() {
        let (last, value) = (
            starts.get(index + 1).unwrap_or(&distances.end) - 1,
            value(start),
        );
        match stretches.last_mut() {
            Some((range, same)) if *same == value => *range = *range.start()..=last,
            _ => stretches.push((start..=last, value)),
        }
    }
    stretches
}
