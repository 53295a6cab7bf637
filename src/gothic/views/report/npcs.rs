//! Every NPC's values at spawn, as plots and as a table that sorts.

use std::sync::Arc;

use maud::{Markup, html};

use super::cells::{Names, UNKNOWN, figure, in_scripts, mean_hits, name_with_card, value};
use super::heroes::Heroes;
use super::plot::{Axis, Plot, Point};
use super::writer::{Writer, npc_id, tactic_id, tactic_names};
use crate::balance::choices::{Choice, Choices, list_of_choices};
use crate::balance::parts::{SortBy, prose, sortable};
use crate::gothic::Project;
use crate::gothic::features::npc_card;
use crate::gothic::fights::{Fighter, Fights, attacks};
use crate::gothic::npcs::{Attack, Attribute, Known, Npc};
use crate::gothic::questions::Outcome;
use crate::gothic::sheets::{AS_WRITTEN_NOTE, Sheet, npc_sheet};
use crate::ide::Card;
use crate::ide::words::count;
use crate::parallel;

#[derive(Clone, Copy, PartialEq)]
enum Measure {
    Damage,
    Strength,
    Hitpoints,
    Level,
}

/// What goes up, and what across.
const PLOTS: [(Measure, Measure); 4] = [
    (Measure::Damage, Measure::Level),
    (Measure::Strength, Measure::Level),
    (Measure::Hitpoints, Measure::Level),
    (Measure::Damage, Measure::Hitpoints),
];

/// What one hit brings, before any protection.
#[derive(Clone, Copy)]
enum Blow {
    Melee(i32),
    /// The strongest, of an NPC that only casts.
    Spell(i32),
    /// How the game adds several kinds of damage up isn't known.
    SumOfParts(i32),
}

impl Blow {
    fn of(fights: &Fights, npc: &Npc) -> Known<Self> {
        let (formulas, casting) = (&fights.formulas, fights.casting(npc));
        if casting.only_casts {
            let mut most = 0;
            for attack in attacks(npc, &casting) {
                most = most.max(formulas.total(npc, attack?)?);
            }
            return Ok(Self::Spell(most));
        }
        formulas
            .total(npc, Attack::Melee)
            .map(Self::Melee)
            .or_else(|why| {
                let sum = formulas.melee_types(npc)?.sum_of_parts();
                sum.map(Self::SumOfParts).ok_or(why)
            })
    }

    fn amount(self) -> i32 {
        match self {
            Self::Melee(amount) | Self::Spell(amount) | Self::SumOfParts(amount) => amount,
        }
    }
}

impl Measure {
    fn axis(self) -> Axis<'static> {
        let label = match self {
            Self::Damage => "Damage",
            Self::Strength => "Strength",
            Self::Hitpoints => "Hit points",
            Self::Level => "Level",
        };
        Axis {
            label,
            is_by_tens: true,
        }
    }

    fn of(self, npc: &Npc, blow: Known<Blow>) -> Known<i32> {
        match self {
            Self::Damage => blow.map(Blow::amount),
            Self::Strength => npc.attribute(Attribute::Strength),
            Self::Hitpoints => npc.hitpoints(),
            Self::Level => npc.level,
        }
    }
}

/// An NPC's row, with what differs between the heroes in their order.
struct Row<'a> {
    npc: &'a Npc,
    sheet: Sheet,
    blow: Known<Blow>,
    hits: Vec<Markup>,
    /// The lines of its card that stand between its values and its moves.
    fight_lines: Vec<Markup>,
    moves: Card,
}

impl<'a> Row<'a> {
    fn new(fights: &Fights, heroes: &[Fighter], npc: &'a Npc) -> Self {
        let sheet = npc_sheet(fights, npc);
        let lines_against = |opponent: Option<&Npc>| {
            let opponent = opponent.filter(|opponent| !opponent.is(npc));
            let lines = npc_card::fight_lines(fights, &sheet, npc, opponent, "");
            html! { @for line in lines { "\n" (line) } }
        };
        let (mut hits, mut fight_lines) = (Vec::new(), Vec::new());
        for hero in heroes {
            hits.push(mean_hits(Outcome::best(fights, npc, &hero.npc).as_ref()));
            fight_lines.push(lines_against(Some(&hero.npc)));
        }
        if heroes.is_empty() {
            fight_lines.push(lines_against(None));
        }
        Self {
            npc,
            blow: Blow::of(fights, npc),
            hits,
            fight_lines,
            // The empty line stands for those above.
            moves: npc_card::with_main_moves(fights, npc, &sheet, vec![String::new()]),
            sheet,
        }
    }

    fn name(&self, names: &Names) -> Markup {
        let as_written = self.sheet.row("display_name");
        let as_written = as_written.and_then(|row| Some(row.as_written.as_ref()?.words()));
        let (npc, shown) = (self.npc, as_written.as_deref());
        let shown = shown.unwrap_or(npc.known_as());
        html! {
            (shown) (in_scripts(shown, &npc.name))
            @if as_written.is_some() { " " small { "as written" } }
            @if npc.is_immortal == Ok(true) { " " small { "immortal" } }
            " " (names.mark(&npc.name))
        }
    }
}

impl Writer<'_> {
    pub fn npcs(
        &mut self,
        fights: &Fights,
        heroes: &Heroes,
        names: &Names,
        npcs: &[Arc<Npc>],
    ) -> Markup {
        let mut npcs = Vec::from_iter(npcs);
        npcs.sort_by_key(|npc| !names.is_mods_own(&npc.name));
        let all_heroes = &heroes.all;
        let rows = parallel::map(&npcs, |&npc| Row::new(fights, all_heroes, npc));
        let has_as_written = rows.iter().any(|row| row.sheet.as_written().is_some());
        // The mod's newest may have no place yet.
        let (aside, met): (Vec<_>, Vec<_>) = rows.into_iter().partition(|row| {
            fights.placements().is_never_placed(row.npc) && !names.is_mods_own(&row.npc.name)
        });
        html! {
            @if !npcs.is_empty() {
                section #npcs data-group="npcs" {
                    h2 { "NPCs" }
                    p.about {
                        "These are the values at spawn. Damage is before the enemy's protection. "
                        @if !heroes.all.is_empty() {
                            "Hits says how many it needs to bring down the hero, on average and with its best way to fight. "
                        }
                        "A question mark means that the scripts alone don't decide the value. The card says why."
                        @if has_as_written { " “As written” marks a value from an NPC's own body. " (prose(AS_WRITTEN_NOTE)) }
                        @if !aside.is_empty() {
                            " Not in the plot and this table: " a href="#never-placed" { (count(aside.len(), "NPC")) }
                            " that no script places."
                        }
                    }
                    (plots(&heroes.choices, names, &met))
                    (self.npc_table(fights, heroes, names, met))
                }
            }
            @if !aside.is_empty() {
                section #never-placed data-group="never placed" {
                    h2 { "Never placed" }
                    p.about { "No Wld_InsertNpc names these. Most such NPCs are summoned, or are test models." }
                    (self.npc_table(fights, heroes, names, aside))
                }
            }
        }
    }

    fn npc_table(
        &mut self,
        fights: &Fights,
        heroes: &Heroes,
        names: &Names,
        rows: Vec<Row>,
    ) -> Markup {
        html! {
            table.sheets.npcs data-long {
                thead {
                    tr {
                        (sortable("NPC", SortBy::Text)) (sortable("Level", SortBy::Number))
                        (sortable("Hit points", SortBy::Number)) (sortable("Damage", SortBy::Number))
                        @if !heroes.all.is_empty() { (sortable("Hits", SortBy::Number)) }
                        th.weapon { "Weapon" } th.tactic { "Tactic" }
                    }
                }
                @for row in rows { (self.npc(fights, heroes, names, row)) }
            }
        }
    }

    fn npc(&mut self, fights: &Fights, heroes: &Heroes, names: &Names, row: Row) -> Markup {
        let (npc, name) = (row.npc, row.name(names));
        let values = npc_card::short_card_values(&row.sheet).join("\n");
        let answer = html! { (values) (heroes.inline_of(row.fight_lines)) (row.moves.answer) };
        let weapon = npc.melee_item().filter(|_| !fights.casting(npc).only_casts);
        html! {
            tbody id=(npc_id(npc)) data-item data-guild=[npc.guild.ok()] data-games[names.is_the_games(&npc.name)] {
                tr data-at=[self.link(&npc.name)] {
                    (name_with_card(name, answer, &row.moves.notes))
                    td { (value(&row.sheet, "level")) }
                    td { (value(&row.sheet, "hitpoints")) }
                    td { (damage(row.blow)) }
                    @if !heroes.all.is_empty() { td { (heroes.inline_of(row.hits)) } }
                    td.weapon { @if let Some(weapon) = weapon { (weapon.name.text()) } }
                    td.tactic { (tactic(self.project, npc)) }
                }
            }
        }
    }
}

fn damage(blow: Known<Blow>) -> Markup {
    html! {
        (figure(blow.map(Blow::amount)))
        @match blow {
            Ok(Blow::Spell(_)) => { " " small { "spell" } }
            Ok(Blow::SumOfParts(_)) => { " " small { "sum of parts" } }
            _ => {}
        }
    }
}

fn plots(choices: &Choices, names: &Names, rows: &[Row]) -> Markup {
    let (mut titles, mut figures) = (Vec::new(), Vec::new());
    for (up, across) in PLOTS {
        let mut points = Vec::new();
        for &Row { npc, blow, .. } in rows {
            if let (Ok(height), Ok(distance)) = (up.of(npc, blow), across.of(npc, blow)) {
                points.push(Point {
                    name: npc.name.text().into(),
                    row: npc_id(npc),
                    across: distance,
                    up: height,
                    is_hollow: up == Measure::Damage && matches!(blow, Ok(Blow::SumOfParts(_))),
                    is_mods_own: names.is_mods_own(&npc.name),
                });
            }
        }
        let plot = Plot {
            up: up.axis(),
            across: across.axis(),
            noun: "NPC",
            hollow: "the sum of several kinds of damage, which the game may add up otherwise",
        };
        if !points.is_empty() {
            titles.push(Choice::new(plot.title()));
            figures.push(plot.draw(&points, rows.len()));
        }
    }
    html! {
        @if titles.len() > 1 { p.plot { (list_of_choices("plot", "Plot", titles)) } }
        (choices.block("plot", figures))
    }
}

fn tactic(project: &Project, npc: &Npc) -> Markup {
    let Ok(number) = npc.tactic else {
        return html! { (UNKNOWN) };
    };
    html! {
        @if project.tactics.contains_key(&number) {
            @let (name, detail) = tactic_names(project, number);
            a href={ "#" (tactic_id(number)) } { (name) } " " small { (detail) }
        } @else {
            small { "tactic " (number) }
        }
    }
}
