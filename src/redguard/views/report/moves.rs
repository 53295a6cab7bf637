//! Attacks and defences, on scales that all rows share.

use std::cmp::Reverse;
use std::ops::Range;

use maud::{Markup, html};
use rustc_hash::{FxHashMap, FxHashSet};

use super::writer::{Writer, some_of};
use crate::balance::parts::{RANKS, Rank, bar, open_list, ranking};
use crate::ide::words::list;
use crate::redguard::features::describe;
use crate::redguard::schema::*;
use crate::redguard::syntax::Section;
use crate::redguard::{Attack, Block, Move, Standing};

const COLUMNS: usize = 4;

/// Of the first two columns.
const ATTACK_HEADS: [&str; 2] = ["Attack", "Damage"];
const DEFENCE_HEADS: [&str; 2] = ["Defence", "In the original game"];

/// The lengths that a timeline can have. Its 16 ticks then fall on whole frames.
const TIMELINES: [i64; 3] = [16, 32, 64];

struct Row<'a> {
    number: i32,
    section: &'a Section,
    attack: Attack<'a>,
    owners: Vec<&'a str>,
}

/// Where each kind of bar ends.
struct Scales {
    damage: i64,
    range: i64,
    frames: i64,
}

impl<'a> Writer<'a> {
    /// All that the engine could find, by number.
    fn rows(&self) -> Vec<Row<'a>> {
        let combat = self.combat;
        let row = |(number, section)| Row {
            number,
            section,
            attack: combat.attack_as_played(number, section),
            owners: self.owners.names(number),
        };
        combat
            .numbered(Table::Attack)
            .into_iter()
            .map(row)
            .collect()
    }

    pub fn rankings(&self) -> Markup {
        let rows = self.rows();
        let loaded = &rows[..self.combat.end(Table::Attack) as usize];
        let scales = Scales::of(rows.iter().map(|row| &row.attack));
        let [blows, combos] = [false, true].map(|is_combo| {
            self.hardest(
                loaded.iter().filter(|row| row.attack.is_combo == is_combo),
                &scales,
            )
        });
        html! { div.rankings {
            (ranking("Hardest blow", "Each fighter's best, before strength and armour", &blows, RANKS))
            (ranking("Hardest combo", "Each fighter's best, as the sum of the steps that can hit", &combos, RANKS))
        } }
    }

    pub fn attacks(&mut self) -> Markup {
        let rows = self.rows();
        let (loaded, lost) = rows.split_at(self.combat.end(Table::Attack) as usize);
        let scales = Scales::of(rows.iter().map(|row| &row.attack));
        html! {
            section #attacks data-group="attacks" {
                h2 { "Attacks" }
                p.about { (self.owners.source()) }
                (scales.head(ATTACK_HEADS))
                (self.by_owner(loaded, &scales))
                div.lost data-group="cutoff lost" { (self.scan_cutoff(Table::Attack)) (self.by_owner(lost, &scales)) }
            }
        }
    }

    /// The owners that deal the most damage, each with its best attack. One that can't happen doesn't count.
    fn hardest<'r>(&self, rows: impl Iterator<Item = &'r Row<'r>>, scales: &Scales) -> Vec<Rank> {
        let counts =
            |row: &&Row| row.attack.landing_damage() > 0 && self.owners.is_used(row.number);
        let mut rows: Vec<_> = rows.filter(counts).collect();
        rows.sort_by_key(|row| Reverse(row.attack.landing_damage()));
        let mut seen = FxHashSet::default();
        let rank = |row: &'r Row| {
            let mut owners = row.owners.clone();
            owners.retain(|&owner| seen.insert(owner));
            let damage = row.attack.landing_damage();
            (!owners.is_empty()).then(|| Rank {
                name: some_of(&owners),
                detail: Table::Attack.id(row.number).to_string(),
                picture: bar("damage", 0..damage.into(), scales.damage),
                figure: damage.to_string(),
                row: Table::Attack.id(row.number).to_string(),
            })
        };
        rows.into_iter().filter_map(rank).collect()
    }

    fn by_owner(&mut self, rows: &[Row], scales: &Scales) -> Markup {
        let mut groups = FxHashMap::<_, Vec<_>>::default();
        for row in rows {
            groups.entry(&row.owners).or_default().push(row);
        }
        let mut groups = Vec::from_iter(groups);
        groups.sort_by_key(|(_, rows)| rows[0].number);
        html! { @for (owners, rows) in groups {
            @let heading = if owners.is_empty() { self.owners.nobody().into() } else { some_of(owners) };
            div data-group=(heading) {
            h3 { (heading) }
            table.moves { (scales.head_in_print(ATTACK_HEADS)) @for row in rows { (self.attack(row, scales)) } }
        } } }
    }

    fn attack(
        &mut self,
        Row {
            number,
            section,
            attack,
            owners,
        }: &Row,
        scales: &Scales,
    ) -> Markup {
        let findings = self.take_findings(section);
        let (single, steps) = if attack.is_combo {
            (None, &attack.moves[..])
        } else {
            (Some(attack.lead()), &[][..])
        };
        // The heading has no room for all of them, and here the filter finds each.
        let are_many = some_of(owners) != list(owners);
        html! { tbody id=(Table::Attack.id(*number)) data-item {
            tr data-at=[self.link(section)] {
                th {
                    b { (Table::Attack.id(*number)) } " "
                    small {
                        (describe::attack_kind(section, attack))
                        @if let Some(step) = &single { ", " (animation(step)) }
                        @if self.combat.standing(section) == Standing::ReadByCombo { ", probably still a step" }
                    }
                    (self.changed_by(section))
                }
                td { (scales.damage(attack.damage)) }
                td { (scales.range(attack.reach())) }
                td { @if let Some(step) = &single { (scales.windows(step)) } }
            }
            @for (step, position) in steps.iter().zip(1..) {
                tr.step data-at=[self.link(step.section.unwrap_or(section))] {
                    th {
                        (position) ". " (step.id()) " "
                        small { @if step.section.is_some() { (animation(step)) } @else { "absent" } }
                    }
                    td { (scales.damage(step.number(DAMAGE))) }
                    td { @if step.has_sphere() { small { "a sphere of " (step.number(SPHERE_SIZE)) } } @else { (scales.range(attack.reach())) } }
                    td { (scales.windows(step)) }
                }
            }
            @if are_many { tr.step { td colspan=(COLUMNS) { small { "Used by " } (open_list(owners)) } } }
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
            (scales.head(DEFENCE_HEADS))
            (self.defence_table(loaded, &scales))
            div.lost data-group="cutoff lost" {
                (self.scan_cutoff(Table::Defend))
                (self.defence_table(lost, &scales))
            }
        } }
    }

    fn defence_table(&mut self, rows: &[(i32, &'a Section)], scales: &Scales) -> Markup {
        html! { @if !rows.is_empty() { table.moves {
            (scales.head_in_print(DEFENCE_HEADS))
            @for &(number, section) in rows { (self.defence(number, section, scales)) }
        } } }
    }

    fn defence(&mut self, number: i32, section: &'a Section, scales: &Scales) -> Markup {
        let (findings, step) = (
            self.take_findings(section),
            Move::new(number, Some(section)),
        );
        html! { tbody data-item {
            tr data-at=[self.link(section)] {
                th { b { (Table::Defend.id(number)) } " " small { (animation(&step)) } (self.changed_by(section)) }
                td { (original::defence_name(number).unwrap_or_default()) }
                td { (scales.range((step.number(MIN_RANGE), step.number(MAX_RANGE)))) }
                td { (scales.window("block", step.collide_window(), &defence_words(&step))) }
            }
            (self.page.findings_row(&findings, COLUMNS))
        } }
    }
}

fn animation(step: &Move) -> String {
    animations::name_or_number(step.animation_group())
}

fn defence_words(defence: &Move) -> String {
    match defence.collide_window() {
        window if window.is_empty() => "no window".into(),
        window => format!("window of {}", describe::frames(&window)),
    }
}

impl Scales {
    fn of<'a>(attacks: impl Iterator<Item = &'a Attack<'a>> + Clone) -> Self {
        let most = |value: fn(&Attack) -> i32| attacks.clone().map(value).fold(0, i32::max).into();
        let moves = attacks.clone().flat_map(|attack| &attack.moves);
        let windows = moves
            .flat_map(|step| [step.hit_window(), step.block_window()])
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

    /// On the screen, one head stays at the top for all tables below it.
    fn head(&self, titles: [&str; 2]) -> Markup {
        html! { table.moves.head { thead { (self.head_row(titles)) } } }
    }

    /// On paper each table has its own, which is repeated on each sheet.
    fn head_in_print(&self, titles: [&str; 2]) -> Markup {
        html! { thead.print-only { (self.head_row(titles)) } }
    }

    fn head_row(&self, [first, second]: [&str; 2]) -> Markup {
        html! { tr {
            th { (first) }
            th { (second) }
            th { "Range, from 0 to " (self.range) }
            th { "Timeline of " (self.frames) " frames" }
        } }
    }

    fn damage(&self, damage: i32) -> Markup {
        html! { div.gauge.short { span.figure { (damage) } (bar("damage", 0..damage.into(), self.damage)) } }
    }

    fn range(&self, (min, max): (i32, i32)) -> Markup {
        html! { div.gauge { (bar("range", min.into()..max.into(), self.range)) small { (min) " to " (max) } } }
    }

    fn windows(&self, step: &Move) -> Markup {
        let Some(block) = step.block() else {
            return self.window("hit", 0..0, &describe::stopped_by(step));
        };
        let (frames, words) = match block {
            Block::By(slot) => (
                step.block_window(),
                format!("{slot} block, {}", describe::frames(&step.block_window())),
            ),
            _ => (
                0..0,
                format!(
                    "{}: {}",
                    describe::stopped_by(step),
                    describe::why_unblockable(step, block)
                ),
            ),
        };
        html! {
            (self.window("hit", step.hit_window(), &format!("hits {}", describe::hit_frames(step))))
            (self.window("block", frames, &words))
        }
    }

    fn window(&self, class: &str, frames: Range<i64>, words: &str) -> Markup {
        html! { div.gauge.frames { (bar(class, frames, self.frames)) small { (words) } } }
    }
}
