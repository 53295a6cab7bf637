//! A section in words, for hover, completion, the outline and the views.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use super::{fight_words, kills, picks};
use crate::ide::Card;
use crate::ide::words::{count, percent, short_list, table, visible};
use crate::redguard::game::actor_label;
use crate::redguard::schema::*;
use crate::redguard::syntax::Section;
use crate::redguard::{Attack, Block, Combat, Miss, Move, Standing, taunts};

/// Rows about actors that fit a popup.
const MOST_ROWS: usize = 8;

/// One line: "combo of 2, damage 14, range 0 to 45000".
pub fn summary(combat: &Combat, section: &Section) -> String {
    if combat.is_fragment {
        return count(section.fields.len(), "change");
    }
    match section.meant {
        None => String::new(),
        Some(SectionId::Misc) => count(section.fields.len(), "setting"),
        Some(SectionId::Numbered(Table::Attack, number)) => {
            let attack = combat.attack_as_played(number, section);
            let mut text = format!("{}, {}", attack_kind(section, &attack), totals(&attack));
            let own = (section.number(MIN_RANGE), section.number(MAX_RANGE));
            if !attack.is_combo && attack.reach() != own {
                text += " as a later step";
            }
            text
        }
        Some(SectionId::Numbered(Table::Defend, _)) => {
            let animation = section
                .animation_group()
                .map(animations::name_or_number)
                .unwrap_or_default();
            format!(
                "{animation}, range {} to {}",
                section.number(MIN_RANGE),
                section.number(MAX_RANGE)
            )
        }
        Some(SectionId::Numbered(Table::Taunt, _)) => {
            format!(
                "{}, {}",
                type_name(TAUNT_TYPES, section.number(TYPE)),
                spoken(combat, combat.label(section))
            )
        }
    }
}

/// "melee", or "combo of 2".
pub fn attack_kind(section: &Section, attack: &Attack) -> String {
    if attack.is_combo {
        format!("combo of {}", attack.moves.len())
    } else {
        type_name(ATTACK_TYPES, section.number(TYPE))
    }
}

pub fn totals(attack: &Attack) -> String {
    let (min, max) = attack.reach();
    format!("damage {}, range {min} to {max}", attack.damage)
}

/// A label, and its subtitle where that is known.
pub fn spoken(combat: &Combat, label: &str) -> String {
    if label.is_empty() {
        return "no label".into();
    }
    match combat.subtitle(label) {
        Some(subtitle) => format!("{} \"{subtitle}\"", visible(label, LABEL_LENGTH)),
        None => visible(label, LABEL_LENGTH),
    }
}

pub fn card(combat: &Combat, section: &Section) -> Card {
    let Some(id) = section.meant else {
        let name = visible(combat.text(section.header.name), 60);
        return Card::new(format!("[{name}]: not a section that the engine reads"));
    };
    let mut card = Card::new(format!("{id}: {}", summary(combat, section)));
    let SectionId::Numbered(kind, number) = id else {
        return card.note(standing(combat, section));
    };
    let mut facts = standing(combat, section);
    if !combat.is_fragment {
        let rows = match kind {
            Table::Attack => attack_rows(combat, number, section),
            Table::Defend => defence_rows(combat, id, section),
            Table::Taunt => taunt_rows(combat, number, section),
        };
        if !rows.is_empty() {
            card.answer += &format!("\n{rows}");
        }
        if kind == Table::Taunt
            && let Some(trigger) = choice_of(TAUNT_TYPES, section.number(TYPE))
        {
            facts += &format!(" {}", trigger.about);
        }
    }
    let combos = combat.combos_playing(number);
    if kind == Table::Attack && !combos.is_empty() {
        facts += &format!(
            " A step of {}.",
            short_list(combos.iter().map(|&combo| kind.id(combo)))
        );
    }
    let users = users(combat, kind, number);
    card.note(facts)
        .notes(about_lead(combat, id, section))
        .notes(users)
        .notes(combat.mods.about_map_changes())
}

/// Says so where a combo's first step decides in place of another's own values.
fn about_lead(combat: &Combat, id: SectionId, section: &Section) -> Option<String> {
    let number = id
        .number_in(Table::Attack)
        .filter(|_| !combat.is_fragment)?;
    if !section.is_combo() {
        let is_later_step =
            combat.combos_playing(number).len() > combat.combos_led_by(number).count();
        return is_later_step.then(|| {
            "As a later step, it has the range and elevation of the combo's first step.".into()
        });
    }
    let attack = combat.attack(number, section);
    let loaded = (attack.min_range, attack.max_range);
    (attack.moves.len() > 1 && loaded != attack.reach()).then(|| {
        format!(
            "Every step has the range of the first. Their own ranges, {} to {} together, only set the distance that an enemy keeps.",
            loaded.0, loaded.1
        )
    })
}

fn standing(combat: &Combat, section: &Section) -> String {
    let reason = || {
        section
            .table()
            .and_then(|table| combat.cutoff(table))
            .map(|cutoff| cutoff.reason.replace(['`', '[', ']'], ""))
    };
    match combat.standing(section) {
        Standing::Loads if combat.inactive_mod.is_some() => "With this mod turned on, the game would load this section.".into(),
        Standing::Loads => "The game loads this section.".into(),
        Standing::ReadByCombo => format!(
            "Does not load: past the scan cutoff, since {}. A combo probably still plays it, but no actor can select it.",
            reason().unwrap_or_default()
        ),
        Standing::PastCutoff => format!(
            "Does not load: past the scan cutoff, since {}.",
            reason().unwrap_or_default()
        ),
        Standing::PastTauntLimit => {
            format!("Does not load: max_taunts is {}.", combat.end(Table::Taunt))
        }
        Standing::Repeat => "Probably does not load: an earlier section has this name.".into(),
        Standing::NeverFound => {
            "Probably does not load: the engine asks for another spelling of the header.".into()
        }
        Standing::Unknown => {
            "The original COMBAT.INI wasn't found, so it is unknown what the game loads. Set game-dir in combat-ls.toml to the game's folder.".into()
        }
    }
}

/// Who uses a section: the maps' actors or, without maps, those of the original game.
fn users(combat: &Combat, kind: Table, number: i32) -> Option<String> {
    if !combat.game.has_maps {
        return Some(match kind {
            Table::Defend => format!(
                "In the original game, this is the {} defence.",
                original::defence_name(number)?
            ),
            _ => format!(
                "In the original game, this belongs to {}.",
                original::owner(kind, number)?
            ),
        });
    }
    let mut maps_by_name = BTreeMap::<_, Vec<_>>::new();
    for (actor, maps) in combat.users(kind.id(number)) {
        maps_by_name.entry(&actor.name).or_default().extend(maps);
    }
    let actors = maps_by_name.into_iter().map(|(name, mut maps)| {
        maps.sort();
        maps.dedup();
        format!("{name} ({})", short_list(maps))
    });
    Some(match short_list(actors) {
        actors if actors.is_empty() => {
            "No actor in the maps starts with it, though a script can assign it.".into()
        }
        actors => format!("Used by {actors}."),
    })
}

fn attack_rows(combat: &Combat, number: i32, section: &Section) -> String {
    let attack = combat.attack_as_played(number, section);
    let mut rows = move_rows(&attack);
    if combat.standing(section).is_read() {
        if let Some(picks) = picks::lines(combat, number) {
            rows += &format!("\n\n{picks}");
        }
        let kills = kills::lines(combat, number, &attack);
        if !kills.is_empty() {
            rows += &format!(
                "\n\n{}\n  (from starting values, which scripts can change)",
                kills.join("\n")
            );
        }
    }
    rows
}

fn move_rows(attack: &Attack) -> String {
    let windows = attack
        .moves
        .iter()
        .flat_map(|step| [step.hit_window(), step.block_window()]);
    let width = windows
        .filter(|window| !window.is_empty())
        .map(|window| window.end)
        .max()
        .unwrap_or(0);
    let animation = |step: &Move| animations::name_or_number(step.animation_group());
    if let (false, [only]) = (attack.is_combo, &attack.moves[..]) {
        let row = |label: &str, window: Range<i64>, words: String| {
            [
                label.into(),
                format!("{}  {words}", timeline(&window, width)),
            ]
        };
        let block = match only.block() {
            Some(Block::By(slot)) => {
                let words = format!("{}, by the {slot} defence", frames(&only.block_window()));
                Some(row("blockable", only.block_window(), words))
            }
            Some(block) => {
                let doubt = if block == Block::NoWindow {
                    ""
                } else {
                    "probably, "
                };
                let reason = format!("{doubt}since {}", why_unblockable(only, block));
                Some(["unblockable".into(), reason])
            }
            None => None,
        };
        let plays = [
            "plays".into(),
            format!("{} (group {})", animation(only), only.animation_group()),
        ];
        let hits = row("hits", landing_window(only), hit_frames(only));
        return table("  ", [plays, hits].into_iter().chain(block));
    }
    let rows = attack.moves.iter().zip(1..).map(|(step, position)| {
        let fate = if step.section.is_none() {
            "absent".into()
        } else {
            stopped_by(step)
        };
        let (damage, hits) = (
            format!("damage {}", step.number(DAMAGE)),
            timeline(&landing_window(step), width),
        );
        [
            format!("{position}"),
            step.id().to_string(),
            animation(step),
            damage,
            hits,
            fate,
        ]
    });
    table("  ", rows)
}

/// Empty for a move that never hits.
fn landing_window(step: &Move) -> Range<i64> {
    if step.can_hit() {
        step.hit_window()
    } else {
        0..0
    }
}

/// When a move can hit: "frames 2 to 3", or "never" with the reason.
pub fn hit_frames(step: &Move) -> String {
    let window = frames(&step.hit_window());
    match step.misses().next() {
        None if step.is_tested_late() => format!("{window}, in one late test"),
        None => window,
        Some(Miss::NoFrames) => "never".into(),
        Some(Miss::EmptyRange) => "never: no target is in range".into(),
        Some(Miss::NoArc) => format!("probably never: {ARC} + {ARC_CENTER} isn't above 0"),
        Some(Miss::NegativeSphere) => format!("probably never: {SPHERE_SIZE} is below 0"),
        Some(Miss::UnknownElevation) => {
            format!("probably never: {ELEVATION} is {}", step.elevation())
        }
    }
}

/// "low block", "unblockable" or "never hits". The last two may be only probable.
pub fn stopped_by(step: &Move) -> String {
    match (step.block(), step.misses().next()) {
        (Some(Block::By(slot)), _) => format!("{slot} block"),
        (Some(block), _) => fight_words::unblockable(block).into(),
        (None, Some(Miss::NoFrames | Miss::EmptyRange)) => "never hits".into(),
        (None, _) => "probably never hits".into(),
    }
}

/// Those of the types that the engine probes for are inferred.
pub fn taunt_odds(event: i32, odds: f64) -> String {
    if WALKED_TAUNTS.contains(&event) {
        percent(odds)
    } else {
        format!("probably {}", percent(odds))
    }
}

pub fn why_unblockable(step: &Move, block: Block) -> String {
    match block {
        Block::By(_) => String::new(),
        Block::NoSlot => format!("{DEFENCE_SLOT} is {}", step.number(DEFENCE_SLOT)),
        Block::NoWindow => "it has no block window".into(),
        Block::WindowMissesHit => {
            format!(
                "its block window ({}) misses the hit",
                frames(&step.block_window())
            )
        }
    }
}

/// "..##....", a character a frame.
fn timeline(window: &Range<i64>, frames: i64) -> String {
    const MOST_FRAMES: i64 = 32;
    let marks = (0..frames.clamp(8, MOST_FRAMES))
        .map(|frame| if window.contains(&frame) { '#' } else { '.' });
    marks.chain((frames > MOST_FRAMES).then_some('…')).collect()
}

/// "frames 2 to 3", or "never".
pub fn frames(window: &Range<i64>) -> String {
    match window.end - window.start {
        ..=0 => "never".into(),
        1 => format!("frame {}", window.start),
        _ => format!("frames {} to {}", window.start, window.end - 1),
    }
}

fn defence_rows(combat: &Combat, id: SectionId, section: &Section) -> String {
    let window = Move::new(0, Some(section)).collide_window();
    let window_row = [
        "window".into(),
        format!("{}  {}", timeline(&window, window.end), frames(&window)),
    ];
    let actors = combat.users(id).filter_map(|placed| {
        let frames = placed.0.frames(section.animation_group()?)?;
        Some([actor_label(placed), count(frames.into(), "frame")])
    });
    table(
        "  ",
        std::iter::once(window_row).chain(actors.take(MOST_ROWS)),
    )
}

fn taunt_rows(combat: &Combat, number: i32, section: &Section) -> String {
    if combat.standing(section) != Standing::Loads || combat.label(section).is_empty() {
        return String::new();
    }
    let event = section.number(TYPE);
    let row = |owner: String, list: &RangeInclusive<i32>| {
        let odds = taunts::odds(combat, list, event, number);
        let mut odds = odds.map_or("never".into(), |odds| taunt_odds(event, odds));
        if event != DEATH_TAUNT
            && let Some(at_death) = taunts::odds(combat, list, DEATH_TAUNT, number)
        {
            odds += &format!(", and {} at death", percent(at_death));
        }
        [
            odds,
            format!("{owner}, taunts {} to {}", list.start(), list.end()),
        ]
    };
    if combat.game.has_maps {
        let users = combat.users(Table::Taunt.id(number)).take(MOST_ROWS);
        table(
            "  ",
            users.map(|placed| row(actor_label(placed), &placed.0.taunts())),
        )
    } else {
        table(
            "  ",
            original::blocks(Table::Taunt, number)
                .map(|(list, owner)| row(format!("for {owner} in the original game"), list)),
        )
    }
}
