//! An NPC's fight in words, for hover and for `show --npc`.

use super::describe::{bar, not_loaded};
use crate::gothic::Project;
use crate::gothic::engine::Tactic;
use crate::gothic::models::Animation;
use crate::gothic::npcs::{Armament, Blow, Damage, DamageKind, Hits, Npc, Played, Repertoire};
use crate::gothic::schema::{Lookup, Move, MoveKind, Situation, move_label};
use crate::ide::Card;
use crate::ide::words::{count, did_you_mean, list, quote, short_list, table, visible};

const UNKNOWN: &str = "unknown";
const NAME_WIDTH: usize = 60;

/// What a small popup has room for, with a heading for each.
const MAIN_SITUATIONS: [(&str, &str); 2] = [
    ("MY_W_FOCUS", "In weapon range"),
    ("ENEMY_PREHIT", "When the enemy is about to hit"),
];

/// For hover: the main situations, and the opponent that the settings name.
pub fn short_card(project: &Project, npc: &Npc) -> Card {
    let opponent = project.opponent();
    let mut lines = values(project, npc);
    if let Some(opponent) = opponent.as_ref().filter(|opponent| opponent.id != npc.id) {
        lines.push(format!("  {}", outcome(project, npc, opponent)));
    }
    let situations =
        MAIN_SITUATIONS.map(|(name, heading)| (Situation::row(name), heading.to_owned()));
    let card = with_moves(project, npc, lines, situations.into_iter());
    match &project.against {
        Some(name) if opponent.is_none() => card.note(format!(
            "The setting `against` is {}, but no NPC has that name.{}",
            quote(name),
            did_you_mean(project.content.closest_npc_name(name).as_deref())
        )),
        _ => card,
    }
}

/// For the command line: every situation that the engine asks for, and the fight in both directions.
pub fn full_card(project: &Project, npc: &Npc, opponent: Option<&Npc>) -> Card {
    let mut lines = values(project, npc);
    lines.extend(
        npc.walking_range
            .map(|range| format!("  walking range {range} cm")),
    );
    if let Some(opponent) = opponent {
        lines.push(format!("  {}", outcome(project, npc, opponent)));
        if opponent.id != npc.id {
            lines.push(format!(
                "  {} {}",
                script_name(opponent),
                outcome(project, opponent, npc)
            ));
        }
    }
    let members = tactic_of(project, npc)
        .into_iter()
        .flat_map(|tactic| project.members(tactic));
    let asked = members.filter(|(lookup, _)| project.asks_for(lookup.situation()));
    let situations = asked.map(|(lookup, _)| {
        let situation = lookup.situation();
        (
            lookup.row,
            format!("{}: {}", situation.name, situation.when),
        )
    });
    with_moves(project, npc, lines, situations)
}

fn script_name(npc: &Npc) -> String {
    visible(npc.name.text(), NAME_WIDTH)
}

/// "Lee (SLD_800_Lee)", or just "Wolf" where both names are one.
pub fn full_name(npc: &Npc) -> String {
    match &npc.display_name {
        Some(shown) if !shown.eq_ignore_ascii_case(npc.name.text()) => {
            format!("{} ({})", visible(shown, NAME_WIDTH), script_name(npc))
        }
        _ => script_name(npc),
    }
}

pub fn or_unknown(value: Option<impl ToString>) -> String {
    value.map_or(UNKNOWN.into(), |value| value.to_string())
}

fn values(project: &Project, npc: &Npc) -> Vec<String> {
    let hitpoints = npc.hitpoints.map_or("hit points unknown".into(), |points| {
        format!("{points} hit points")
    });
    let immortal = if npc.is_immortal == Some(true) {
        ", immortal"
    } else {
        ""
    };
    let tactic = npc.tactic.map_or("tactic unknown".into(), |number| {
        project.title(number).replacen('T', "t", 1)
    });
    let reach = or_unknown(npc.reach.map(|reach| format!("{reach} cm")));
    let mut lines = vec![
        format!(
            "{}: level {}, {hitpoints}{immortal}, {tactic}",
            full_name(npc),
            or_unknown(npc.level)
        ),
        format!("  {}, reach {reach}", blow(project, npc)),
    ];
    lines.extend(weapon(project, npc).map(|weapon| format!("  {weapon}")));
    lines.push(format!("  protection: {}", protection(npc)));
    lines
}

/// "hits for 30 (edge)", before any protection.
fn blow(project: &Project, npc: &Npc) -> String {
    let blow = project.blow(npc);
    let (Blow::Plain { kind, .. }, Some(total)) = (&blow, blow.total()) else {
        let strength = or_unknown(npc.strength);
        return match blow.parts_in_words() {
            Some(parts) => format!("hits with {parts} (total unknown), strength {strength}"),
            None => format!("damage unknown, strength {strength}"),
        };
    };
    match project.critical_chance(npc) {
        Some(chance @ 1..100) => format!("hits for {total} ({}), {chance}% critical", kind.name()),
        _ => format!("hits for {total} ({})", kind.name()),
    }
}

fn weapon(project: &Project, npc: &Npc) -> Option<String> {
    let item = match &npc.armament {
        Armament::Fists => return None,
        Armament::Weapon(weapon) => &weapon.item,
        Armament::Unknown if npc.possible_weapons.len() < 2 => {
            return Some("weapon unknown".into());
        }
        Armament::Unknown => {
            let names = npc
                .possible_weapons
                .iter()
                .map(|item| visible(item.name.text(), NAME_WIDTH));
            return Some(format!("weapon unknown: it may have {}", short_list(names)));
        }
    };
    let remark = match project.counted_weapon(npc) {
        Some(Some(_)) => "",
        Some(None) => " (its damage doesn't count, because it isn't equipped)",
        None => " (it isn't equipped, so its damage may not count)",
    };
    Some(format!(
        "weapon: {}, damage {}, range {}{remark}",
        visible(item.name.text(), NAME_WIDTH),
        or_unknown(item.damage),
        or_unknown(item.range.map(|range| format!("{range} cm")))
    ))
}

fn protection(npc: &Npc) -> String {
    if npc.protection.iter().all(Option::is_none) {
        return UNKNOWN.into();
    }
    let kinds = DamageKind::ALL.into_iter().zip(npc.protection);
    let parts: Vec<_> = kinds
        .map(|(kind, amount)| format!("{} {}", kind.name(), or_unknown(amount)))
        .collect();
    parts.join(", ")
}

/// "takes 2 hits to bring down PC_Hero (30 damage a hit)".
fn outcome(project: &Project, attacker: &Npc, victim: &Npc) -> String {
    let name = script_name(victim);
    let Some((damage, hits)) = project
        .damage(attacker, victim)
        .zip(project.hits(attacker, victim))
    else {
        return format!("takes an unknown number of hits to bring down {name}");
    };
    if hits.best.is_none() {
        return format!("can't hurt {name}");
    }
    let immortal = if victim.is_immortal == Some(true) {
        "; but that NPC is immortal"
    } else {
        ""
    };
    format!(
        "takes {} to bring down {name} ({}{immortal})",
        hits_in_words(hits),
        damage_in_words(damage)
    )
}

/// "2 hits", or "4 to 38 hits, 5.68 on average,".
fn hits_in_words(hits: Hits) -> String {
    let mean = hits
        .mean
        .map(|mean| format!(", {} on average,", two_decimals(mean)))
        .unwrap_or_default();
    let best = hits.best.unwrap_or_default();
    match hits.worst {
        Some(worst) if worst == best => count(best as usize, "hit"),
        Some(worst) => format!("{best} to {worst} hits{mean}"),
        None => format!("{best} or more hits{mean}"),
    }
}

pub fn two_decimals(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}

fn damage_in_words(damage: Damage) -> String {
    match damage.range() {
        (least, most) if least == most => format!("{most} damage a hit"),
        _ => format!(
            "{} damage, or {} if critical",
            damage.normal, damage.critical
        ),
    }
}

fn tactic_of<'a>(project: &'a Project, npc: &Npc) -> Option<&'a Tactic> {
    project.tactics.get(&npc.tactic?)
}

/// `situations` are rows of the table of situations, each with its heading.
fn with_moves(
    project: &Project,
    npc: &Npc,
    mut lines: Vec<String>,
    situations: impl Iterator<Item = (usize, String)>,
) -> Card {
    let repertoire = project.repertoire(npc);
    let mut notes = Vec::new();
    match (npc.tactic, tactic_of(project, npc)) {
        (_, Some(tactic)) => {
            for (row, heading) in situations {
                if let Some(rows) = moves(
                    project,
                    Lookup {
                        row,
                        tactic: tactic.number,
                    },
                    repertoire.as_ref(),
                ) {
                    lines.push(format!("\n{heading}\n{rows}"));
                }
            }
            notes.extend(not_loaded(project, tactic.number));
        }
        (Some(_), None) if !project.knows_all_tactics() => notes.push(format!(
            "Its moves are unknown. {}",
            super::describe::HOW_TO_GET_THE_MOVES
        )),
        (Some(number), None) if project.is_sound() => {
            notes.push(format!(
                "No Fight-AI instance has the number {number}, so this NPC has no moves."
            ));
        }
        _ => {}
    }
    if let Some(repertoire) =
        repertoire.filter(|repertoire| !repertoire.missing_overlays.is_empty())
    {
        let names = list(
            repertoire
                .missing_overlays
                .iter()
                .map(|name| visible(name, NAME_WIDTH)),
        );
        notes.push(format!(
            "The Anims folder lacks {names}, which may replace some of these animations."
        ));
    }
    Card::new(lines.join("\n"))
        .notes(notes)
        .note("These are its values at spawn.")
}

/// A line for each move. Nothing for a situation without any.
fn moves(project: &Project, lookup: Lookup, repertoire: Option<&Repertoire>) -> Option<String> {
    let Some(draw) = project.find(lookup)?.draw() else {
        return Some("  moves unknown".into());
    };
    let repertoire = repertoire.filter(|_| lookup.situation().is_melee());
    let rows = draw.odds().into_iter().map(|(value, share)| {
        let played = repertoire
            .and_then(|repertoire| repertoire.played(value, lookup.situation().is_running()));
        let animation = played
            .map(|played| animation(&played, value))
            .unwrap_or_default();
        [
            move_label(value, project.engine),
            bar(share),
            share.to_string(),
            animation,
        ]
    });
    (!draw.live().is_empty()).then(|| table("  ", rows))
}

/// "s_FistAttack, hits after 0.36 s".
fn animation(played: &Played, value: i32) -> String {
    let found = match played {
        Played::Found(found) => found,
        Played::Missing(name) => return format!("its model has no {name}"),
    };
    let mut names: Vec<_> = found
        .iter()
        .map(|(script, animation)| visible(&script.file[animation.name], NAME_WIDTH))
        .collect();
    names.dedup();
    let is_attack = Move::of(value).is_some_and(|known| known.kind == MoveKind::Attack);
    let (_, first) = found[0];
    let timing = if is_attack {
        first_hit(first, found.len() > 1)
    } else {
        None
    };
    let length = first
        .seconds()
        .map(|seconds| format!("{seconds:.2} s long"));
    let parts = [Some(names.join(" + ")), timing.or(length)];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn first_hit(animation: &Animation, is_combo: bool) -> Option<String> {
    if animation.is_harmless() {
        return Some("probably never hits: it has no DEF_OPT_FRAME".into());
    }
    let verb = if is_combo { "first hit" } else { "hits" };
    Some(format!("{verb} after {:.2} s", animation.hits().next()?))
}
