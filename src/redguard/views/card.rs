//! An actor's sheet as text.

use crate::ide::words::{short_list, table};
use crate::redguard::features::describe;
use crate::redguard::features::fight_words::{self as words, OCCASIONS};
use crate::redguard::fight::Fight;
use crate::redguard::schema::*;
use crate::redguard::sheet::Sheet;

/// What holds for every card.
pub const ABOUT_CARDS: &str = "\
    An enemy punishes when your swing is over. You are exposed if your back is turned, or if you aren't in combat stance.\n\
    At other times he picks by chance. The mean damage is that of one such pick, if you don't block it.\n\
    It counts his strength and your armour, which the damage of an attack doesn't.\n\
    All this is for level ground, and for the values that the maps start with. A distance of 256 is one map unit.";

pub fn card(sheet: &Sheet) -> String {
    let mut parts = vec![headline(sheet)];
    if !sheet.choices.is_empty() {
        parts[0] += &format!("\n{}", choices(sheet));
    }
    parts.extend(sheet.known_fight().and_then(|fight| attacks(sheet, fight)));
    parts.extend(blocks(sheet));
    parts.extend(taunts(sheet));
    parts.push(format!("In {}.", short_list(sheet.maps)));
    parts.join("\n\n")
}

/// "TROLL: 120 health, closes in to 42083, attacks within 55000".
fn headline(sheet: &Sheet) -> String {
    let actor = sheet.actor;
    let mut facts = vec![format!("{} health", actor.health())];
    for (name, percent) in [("strength", actor.strength), ("armour", actor.armour)] {
        if percent > 0 {
            facts.push(format!("{name} {percent}%"));
        }
    }
    if actor.is_invulnerable {
        facts.push("can't be hurt".into());
    } else if let Some(weapon) = actor.only_hurt_by {
        facts.push(format!("hurt only by weapon {weapon}"));
    }
    format!("{}: {}, {}", actor.name, facts.join(", "), distances(sheet))
}

/// "closes in to 42083, attacks within 55000".
pub fn distances(sheet: &Sheet) -> String {
    let it = match &sheet.fight {
        None => return "never fights".into(),
        Some(Err(slot)) => {
            return format!(
                "distances and picks unknown, since {}",
                words::why_unknown(*slot)
            );
        }
        Some(Ok(fight)) => fight.distances,
    };
    if sheet.actor.is_player() {
        return format!("enemies block him between {} and {}", it.near, it.far);
    }
    let mut text = format!("closes in to {}, attacks within {}", it.hold, it.far);
    if it.near > 0 {
        text += &format!(", backs away within {}", it.near);
    }
    text
}

fn choices(sheet: &Sheet) -> String {
    let [block, punish, exposed] = OCCASIONS.map(|occasion| occasion.label);
    let mut rows =
        vec![["distance", "picks", block, punish, exposed, "mean damage"].map(String::from)];
    for (distances, picks) in &sheet.choices {
        let [block, punish, exposed] =
            OCCASIONS.map(|occasion| words::pick(picks, (occasion.pick)(picks)));
        let bound = if picks.is_roll_uncertain() {
            "up to "
        } else {
            ""
        };
        let damage = format!("{bound}{}", words::mean(sheet.mean_damage(picks)));
        rows.push([
            words::distances(distances),
            words::roll(picks),
            block,
            punish,
            exposed,
            damage,
        ]);
    }
    table("  ", rows)
}

fn attacks(sheet: &Sheet, fight: &Fight) -> Option<String> {
    let mut rows = Vec::new();
    for (slot, it) in fight.attacks() {
        let blocks: Vec<_> = it.attack.moves.iter().map(describe::stopped_by).collect();
        let remark = if !sheet.actor.is_enemy() {
            String::new()
        } else if let Some(why) = fight.why_unpicked(slot) {
            words::unpicked(why)
        } else if fight.out_of_reach().any(|(other, _)| other == slot) {
            "he stops out of its reach".into()
        } else {
            String::new()
        };
        rows.push([
            slot.name().into(),
            Table::Attack.id(it.number).to_string(),
            describe::totals(&it.attack),
            format!("from frame {}", it.attack.lead().hit_window().start),
            blocks.join(", "),
            remark,
        ]);
    }
    (!rows.is_empty()).then(|| format!("His attacks\n{}", table("  ", rows)))
}

fn blocks(sheet: &Sheet) -> Option<String> {
    if !sheet.actor.is_enemy() {
        return None;
    }
    if sheet.actor.defence_slots().next().is_none() {
        return Some("He has no defence, so he never blocks.".into());
    }
    if sheet.blocks.is_empty() {
        return Some(format!(
            "What he blocks is unknown, since no map has {PLAYER_NAME} with an attack that can hit."
        ));
    }
    let rows = sheet.blocks.iter().map(|it| {
        let id = Table::Attack.id(it.number);
        [
            words::players_move(it),
            id.to_string(),
            words::blocking(&it.blocking),
        ]
    });
    Some(format!("Against your attacks\n{}", table("  ", rows)))
}

fn taunts(sheet: &Sheet) -> Option<String> {
    let (combat, mut rows) = (sheet.combat, Vec::new());
    for (event, lines) in sheet.taunts() {
        let mut trigger = type_name(TAUNT_TYPES, event);
        for (number, odds) in lines {
            let id = Table::Taunt.id(number);
            let line = describe::spoken(combat, combat.label_of(id));
            rows.push([
                std::mem::take(&mut trigger),
                id.to_string(),
                describe::taunt_odds(event, odds),
                line,
            ]);
        }
    }
    (!rows.is_empty()).then(|| format!("When he speaks\n{}", table("  ", rows)))
}
