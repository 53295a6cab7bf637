//! A section in words, for hover, completion, the outline and the views.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use crate::ide::Card;
use crate::ide::words::{count, percent, short_list, table, visible};
use crate::redguard::game::actor_label;
use crate::redguard::schema::*;
use crate::redguard::syntax::Section;
use crate::redguard::{Attack, Combat, Move, Standing, taunts};

/// Rows about actors that fit a popup.
const MOST_ROWS: usize = 8;

/// One line: "combo of 2, damage 14, range 0 to 45000".
pub fn summary(combat: &Combat, section: &Section) -> String {
    match section.meant {
        _ if combat.is_fragment => count(section.fields.len(), "change"),
        None => String::new(),
        Some(SectionId::Misc) => count(section.fields.len(), "setting"),
        Some(SectionId::Numbered(Table::Attack, number)) => {
            let attack = combat.attack(number, section);
            format!("{}, {}", attack_kind(section, &attack), totals(&attack))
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
    format!(
        "damage {}, range {} to {}",
        attack.damage, attack.min_range, attack.max_range
    )
}

/// A label, and its subtitle where that is known.
pub fn spoken(combat: &Combat, label: &str) -> String {
    match combat.game.subtitle(label) {
        _ if label.is_empty() => "no label".into(),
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
    let rows = match kind {
        _ if combat.is_fragment => String::new(),
        Table::Attack => move_rows(&combat.attack(number, section)),
        Table::Defend => defence_rows(combat, id, section),
        Table::Taunt => taunt_rows(combat, number, section),
    };
    if !rows.is_empty() {
        card.answer = format!("{}\n{rows}", card.answer);
    }
    let trigger = choice_of(TAUNT_TYPES, section.number(TYPE))
        .filter(|_| kind == Table::Taunt && !combat.is_fragment);
    let combos = if kind == Table::Attack {
        combat.combos_playing(number)
    } else {
        &[]
    };
    let combos = (!combos.is_empty()).then(|| {
        format!(
            "A step of {}.",
            short_list(combos.iter().map(|&n| kind.id(n)))
        )
    });
    let facts = [
        Some(standing(combat, section)),
        trigger.map(|trigger| trigger.about.into()),
        combos,
    ];
    card.note(facts.into_iter().flatten().collect::<Vec<_>>().join(" "))
        .notes(users(combat, kind, number))
}

fn standing(combat: &Combat, section: &Section) -> String {
    let reason = || {
        section
            .table()
            .and_then(|table| combat.cutoff(table))
            .map(|cutoff| cutoff.reason.replace(['`', '[', ']'], ""))
    };
    match combat.standing(section) {
        Standing::Loads => "Loads.".into(),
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
            "The original COMBAT.INI wasn't found, so what loads is unknown. Set game-dir.".into()
        }
    }
}

/// Who uses a section: the maps' actors or, without maps, its shipped owner.
fn users(combat: &Combat, kind: Table, number: i32) -> Option<String> {
    if !combat.game.has_maps {
        return match kind {
            Table::Defend => {
                shipped::defence_name(number).map(|name| format!("Shipped as the {name} defence."))
            }
            _ => shipped::owner(kind, number).map(|owner| format!("Shipped owner: {owner}.")),
        };
    }
    let combos = if kind == Table::Attack {
        combat.combos_playing(number)
    } else {
        &[]
    };
    let ids = std::iter::once(&number)
        .chain(combos)
        .map(|&number| kind.id(number));
    let mut maps_by_name = BTreeMap::<_, Vec<_>>::new();
    for (actor, maps) in ids.flat_map(|id| combat.game.users(id)) {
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
        let row = |label: &str, window: Range<i64>| {
            [
                label.into(),
                format!("{}  {}", timeline(&window, width), frames(&window)),
            ]
        };
        let plays = [
            "plays".into(),
            format!("{} (group {})", animation(only), only.animation_group()),
        ];
        return table(
            "  ",
            [
                plays,
                row("hits", only.hit_window()),
                row("blockable", only.block_window()),
            ],
        );
    }
    let rows = attack.moves.iter().zip(1..).map(|(step, position)| {
        let absent = if step.section.is_none() { "absent" } else { "" };
        let (damage, hits) = (
            format!("damage {}", step.number(DAMAGE)),
            timeline(&step.hit_window(), width),
        );
        [
            format!("{position}"),
            step.id().to_string(),
            animation(step),
            damage,
            hits,
            absent.into(),
        ]
    });
    table("  ", rows)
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
    let window = Move {
        number: 0,
        section: Some(section),
    }
    .hit_window();
    let own = [
        "window".into(),
        format!("{}  {}", timeline(&window, window.end), frames(&window)),
    ];
    let actors = combat.game.users(id).filter_map(|placed| {
        let frames = placed.0.frames(section.animation_group()?)?;
        Some([actor_label(placed), count(frames.into(), "frame")])
    });
    table("  ", std::iter::once(own).chain(actors.take(MOST_ROWS)))
}

fn taunt_rows(combat: &Combat, number: i32, section: &Section) -> String {
    if combat.standing(section) != Standing::Loads || combat.label(section).is_empty() {
        return String::new();
    }
    let event = section.number(TYPE);
    let row = |owner: String, list: &RangeInclusive<i32>| {
        let odds =
            taunts::odds(combat, list, event, number).map_or("picked at random".into(), percent);
        let at_death =
            taunts::odds(combat, list, DEATH_TAUNT, number).filter(|_| event != DEATH_TAUNT);
        let odds = at_death.map_or(odds.clone(), |at_death| {
            format!("{odds}, and {} at death", percent(at_death))
        });
        [
            odds,
            format!("{owner}, taunts {} to {}", list.start(), list.end()),
        ]
    };
    if combat.game.has_maps {
        let users = combat.game.users(Table::Taunt.id(number)).take(MOST_ROWS);
        table(
            "  ",
            users.map(|placed| row(actor_label(placed), &placed.0.taunts())),
        )
    } else {
        table(
            "  ",
            shipped::blocks(Table::Taunt, number)
                .map(|(list, owner)| row(format!("in the shipped block of {owner}"), list)),
        )
    }
}
