//! Attacks and defences, on scales that all rows share.

use std::cmp::Reverse;
use std::ops::Range;

use maud::{Markup, html};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Writer, owners};
use crate::balance::parts::{RANKS, Rank, bar, ranking};
use crate::redguard::features::describe;
use crate::redguard::schema::*;
use crate::redguard::syntax::Section;
use crate::redguard::{Attack, Combat, Move, Standing};

const COLUMNS: usize = 4;

/// The lengths that a timeline can have. Its 16 ticks then fall on whole frames.
const TIMELINES: [i64; 3] = [16, 32, 64];

struct Row<'a> {
    number: i32,
    section: &'a Section,
    attack: Attack<'a>,
    owner: String,
}

/// Where each kind of bar ends.
struct Scales {
    damage: i64,
    range: i64,
    frames: i64,
}

impl<'a> Writer<'a> {
    pub fn attacks(&mut self) -> Markup {
        let (combat, owner) = (self.combat, owners::of_attacks(self.combat));
        let rows = combat
            .numbered(Table::Attack)
            .into_iter()
            .map(|(number, section)| Row {
                number,
                section,
                attack: combat.attack(number, section),
                owner: owner(number),
            });
        let rows: Vec<_> = rows.collect();
        let (loaded, lost) =
            rows.split_at(rows.partition_point(|row| row.number < combat.end(Table::Attack)));
        let scales = Scales::of(rows.iter().map(|row| &row.attack));
        let [blows, combos] = [false, true].map(|is_combo| {
            self.hardest(
                loaded.iter().filter(|row| row.attack.is_combo == is_combo),
                &scales,
            )
        });
        html! {
            div.rankings {
                (ranking("Hardest blow", "Each owner's best, before strength and armour", &blows))
                (ranking("Hardest combo", "Each owner's best, as the sum of its steps", &combos))
            }
            section #attacks data-group="attacks" {
                h2 { "Attacks" }
                p.about { (owners::source(combat)) }
                (scales.head("Attack", "Damage"))
                (self.by_owner(loaded, &scales))
                div.lost data-group="cutoff lost" { (cutoff(combat, Table::Attack)) (self.by_owner(lost, &scales)) }
            }
        }
    }

    /// The owners that deal the most damage, each with its best attack.
    fn hardest<'r>(
        &mut self,
        rows: impl Iterator<Item = &'r Row<'r>>,
        scales: &Scales,
    ) -> Vec<Rank> {
        let mut rows: Vec<_> = rows.filter(|row| row.attack.damage > 0).collect();
        rows.sort_by_key(|row| Reverse(row.attack.damage));
        let mut seen = FxHashSet::default();
        let ranks = rows
            .into_iter()
            .filter(|row| seen.insert(&row.owner))
            .take(RANKS)
            .map(|row| Rank {
                name: row.owner.clone(),
                detail: Table::Attack.id(row.number).to_string(),
                picture: bar("damage", 0..row.attack.damage.into(), scales.damage),
                figure: row.attack.damage.to_string(),
                link: self.link(row.section),
            });
        ranks.collect()
    }

    fn by_owner(&mut self, rows: &[Row], scales: &Scales) -> Markup {
        let mut groups = FxHashMap::<_, Vec<_>>::default();
        rows.iter()
            .for_each(|row| groups.entry(&row.owner).or_default().push(row));
        let mut groups = Vec::from_iter(groups);
        groups.sort_by_key(|(_, rows)| rows[0].number);
        html! { @for (owner, rows) in groups { div data-group=(owner) {
            h3 { (owner) }
            table.moves { @for row in rows { (self.attack(row, scales)) } }
        } } }
    }

    fn attack(
        &mut self,
        Row {
            number,
            section,
            attack,
            ..
        }: &Row,
        scales: &Scales,
    ) -> Markup {
        let findings = self.take_findings(section);
        let own_move = attack.moves.first().filter(|_| !attack.is_combo);
        html! { tbody data-item {
            tr data-at=[self.link(section)] {
                th {
                    b { (Table::Attack.id(*number)) } " "
                    small {
                        (describe::attack_kind(section, attack))
                        @if let Some(own) = own_move { ", " (animation(own)) }
                        @if self.combat.standing(section) == Standing::ReadByCombo { ", probably still a step" }
                    }
                }
                td { (scales.damage(attack.damage)) }
                td { (scales.range(attack.min_range, attack.max_range)) }
                td { @if let Some(own) = own_move { (scales.windows(own)) } }
            }
            @for (step, position) in attack.moves.iter().zip(1..).filter(|_| attack.is_combo) {
                tr.step data-at=[self.link(step.section.unwrap_or(section))] {
                    th {
                        (position) ". " (step.id()) " "
                        small { @if step.section.is_some() { (animation(step)) } @else { "absent" } }
                    }
                    td { (scales.damage(step.number(DAMAGE))) }
                    td { (scales.range(step.number(MIN_RANGE), step.number(MAX_RANGE))) }
                    td { (scales.windows(step)) }
                }
            }
            (self.page.findings_row(&findings, COLUMNS))
        } }
    }

    /// A defence has a move's keys for its animation, range and window.
    pub fn defences(&mut self) -> Markup {
        let (combat, rows) = (self.combat, self.combat.numbered(Table::Defend));
        let as_moves: Vec<_> = rows
            .iter()
            .map(|&(number, section)| combat.attack(number, section))
            .collect();
        let scales = Scales::of(as_moves.iter());
        let (loaded, lost) = rows.split_at(combat.loaded(Table::Defend).count());
        html! { section #defences data-group="defences" {
            h2 { "Defences" }
            (scales.head("Defence", "Shipped as"))
            table.moves { @for &(number, section) in loaded { (self.defence(number, section, &scales)) } }
            div.lost data-group="cutoff lost" {
                (cutoff(combat, Table::Defend))
                table.moves { @for &(number, section) in lost { (self.defence(number, section, &scales)) } }
            }
        } }
    }

    fn defence(&mut self, number: i32, section: &'a Section, scales: &Scales) -> Markup {
        let (findings, own) = (
            self.take_findings(section),
            Move {
                number,
                section: Some(section),
            },
        );
        html! { tbody data-item {
            tr data-at=[self.link(section)] {
                th { b { (Table::Defend.id(number)) } " " small { (animation(&own)) } }
                td { (shipped::defence_name(number).unwrap_or_default()) }
                td { (scales.range(own.number(MIN_RANGE), own.number(MAX_RANGE))) }
                td { (scales.window("block", "blocks", own.hit_window())) }
            }
            (self.page.findings_row(&findings, COLUMNS))
        } }
    }
}

fn animation(own: &Move) -> String {
    animations::name_or_number(own.animation_group())
}

fn cutoff(combat: &Combat, table: Table) -> Markup {
    html! { @if let Some(cutoff) = combat.cutoff(table) {
        p.cutoff { b { "Cutoff: " (cutoff.loss()) } (format!(", because {}. {}", cutoff.reason, cutoff.cure).replace('`', "")) }
    } }
}

impl Scales {
    fn of<'a>(attacks: impl Iterator<Item = &'a Attack<'a>> + Clone) -> Self {
        let most = |value: fn(&Attack) -> i32| attacks.clone().map(value).fold(0, i32::max).into();
        let moves = attacks.clone().flat_map(|attack| &attack.moves);
        let windows = moves
            .flat_map(|own| [own.hit_window(), own.block_window()])
            .filter(|window| !window.is_empty());
        let last = windows.map(|window| window.end).max().unwrap_or(0);
        let frames = TIMELINES
            .into_iter()
            .find(|&frames| last <= frames)
            .unwrap_or(TIMELINES[TIMELINES.len() - 1]);
        Self {
            damage: most(|attack| attack.damage),
            range: most(|attack| attack.max_range),
            frames,
        }
    }

    fn head(&self, first: &str, second: &str) -> Markup {
        html! { table.moves.head { thead { tr {
            th { (first) }
            th { (second) }
            th { "Range, from 0 to " (self.range) }
            th { "Timeline of " (self.frames) " frames" }
        } } } }
    }

    fn damage(&self, damage: i32) -> Markup {
        html! { div.gauge.short { span.figure { (damage) } (bar("damage", 0..damage.into(), self.damage)) } }
    }

    fn range(&self, min: i32, max: i32) -> Markup {
        html! { div.gauge { (bar("range", min.into()..max.into(), self.range)) small { (min) " to " (max) } } }
    }

    fn windows(&self, own: &Move) -> Markup {
        html! { (self.window("hit", "hits", own.hit_window())) (self.window("block", "blockable", own.block_window())) }
    }

    fn window(&self, class: &str, verb: &str, frames: Range<i64>) -> Markup {
        let words = describe::frames(&frames);
        let words = if frames.is_empty() {
            [&words, verb]
        } else {
            [verb, &words]
        }
        .join(" ");
        html! { div.gauge.frames { (bar(class, frames, self.frames)) small { (words) } } }
    }
}
