//! How many blows of an attack kill, from the values that the maps start their actors with.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use crate::ide::words::{count, list};
use crate::redguard::game::{Actor, Players};
use crate::redguard::schema::{PLAYER_CAN_DIE, SectionId, Table};
use crate::redguard::{Attack, Combat};

const NAMES_IN_A_ROW: usize = 5;
/// Rows that fit a popup. The original game's enemies fit in them.
const MOST_ROWS: usize = 16;

/// The other side's names by the blows that it takes, where nothing means never.
type Outcomes<'a> = BTreeMap<Option<i64>, BTreeSet<Cow<'a, str>>>;

/// Lines for the attack's card. None without maps, or if nobody has the attack.
pub fn lines(combat: &Combat, number: i32, attack: &Attack) -> Vec<String> {
    if !attack.can_hit() {
        return Vec::new();
    }
    let id = Table::Attack.id(number);
    let users = combat.users(id);
    let (players_with_it, enemies): (Vec<_>, Vec<_>) = users.partition(|(it, _)| it.is_player());
    let players = Players::of(&combat.game);
    // By the player's health.
    let mut on_player = BTreeMap::<_, Outcomes>::new();
    for (enemy, maps) in enemies {
        let player = players.met_in(maps);
        let outcomes = on_player.entry(player.health()).or_default();
        let names = outcomes.entry(attack.blows_to_kill(enemy, player));
        names.or_default().insert(Cow::from(&enemy.name));
    }
    let mut on_enemies = Outcomes::new();
    if !players_with_it.is_empty() {
        for (enemy, maps) in combat.game.enemies() {
            let player = players.met_in(maps);
            if combat.is_used_by(player, id) {
                let names = on_enemies.entry(attack.blows_to_kill(player, enemy));
                names.or_default().insert(victim_name(enemy));
            }
        }
    }

    let mut lines = Vec::new();
    let misc = combat.section(SectionId::Misc);
    let cannot_die = misc.is_some_and(|misc| misc.number(PLAYER_CAN_DIE) == 0);
    if !on_player.is_empty() && cannot_die {
        lines.push(format!(
            "The player probably can't die: {PLAYER_CAN_DIE} is 0"
        ));
    } else {
        for (health, outcomes) in on_player {
            lines.push(format!("To kill the player ({health} health)"));
            lines.extend(rows(outcomes, "from "));
        }
    }
    if !on_enemies.is_empty() {
        lines.push("For the player to kill".into());
        lines.extend(rows(on_enemies, ""));
    }
    lines
}

/// Scripts may hand the player another weapon, so the one that counts is named.
fn victim_name(enemy: &Actor) -> Cow<'_, str> {
    match enemy.only_hurt_by.filter(|_| !enemy.is_invulnerable) {
        Some(weapon) => format!("{} (only weapon {weapon} hurts him)", enemy.name).into(),
        None => Cow::from(&enemy.name),
    }
}

fn rows(outcomes: Outcomes, preposition: &str) -> Vec<String> {
    let mut outcomes = Vec::from_iter(outcomes);
    outcomes.sort_by_key(|&(blows, _)| blows.unwrap_or(i64::MAX));
    let (mut rows, mut hidden) = (Vec::new(), 0);
    for (blows, names) in outcomes {
        let blows = blows.map_or("never".into(), |blows| count(blows as usize, "blow"));
        for names in Vec::from_iter(names).chunks(NAMES_IN_A_ROW) {
            if rows.len() < MOST_ROWS {
                rows.push(format!("  {blows:9}  {preposition}{}", list(names)));
            } else {
                hidden += names.len();
            }
        }
    }
    if hidden > 0 {
        rows.push(format!("  and {hidden} more"));
    }
    rows
}
