//! An NPC's fight in words, for hover and for `show --npc`.

use std::sync::Arc;

use super::describe::{HOW_TO_GET_THE_MOVES, bar, not_loaded};
use crate::gothic::Project;
use crate::gothic::engine::Tactic;
use crate::gothic::fights::{Fighter, Fights};
use crate::gothic::npcs::{
    Attack, Damage, Hits, ItemKind, Npc, Played, Repertoire, Role, Share, Spell, Subject,
};
use crate::gothic::questions::Outcome;
use crate::gothic::rules::{too_heavy_weapons, why_too_heavy};
use crate::gothic::schema::{
    Engine, Lookup, Move, MoveKind, Role as SituationRole, Situation, move_label,
};
use crate::gothic::sheets::{AS_WRITTEN_NOTE, Line, NAME_WIDTH, Sheet, npc_sheet};
use crate::ide::Card;
use crate::ide::words::{count, list, quote, table, visible};

pub const AT_SPAWN: &str = "These are its values at spawn.";

pub const SPELLS_NOTE: &str = "A spell's damage is for its first level. \
    Both are taken to stand, alive and in range, and damage over time isn't counted.";

/// What a small popup has room for, with a heading for each.
const MAIN_SITUATIONS: [(&str, &str); 2] = [
    ("MY_W_FOCUS", "In weapon range"),
    ("ENEMY_PREHIT", "When the enemy is about to hit"),
];

/// For an archer, after those.
const BOW_SITUATION: (&str, &str) = ("MY_FK_FOCUS_FAR", "With a bow in hand");

/// For a caster, in place of those.
const SPELL_SITUATION: (&str, &str) = ("MY_FK_FOCUS_MAG", "With a spell in hand");

const MAIN_LINES: [Line; 4] = [Line::Melee, Line::Weapon, Line::Bow, Line::Protection];
const FURTHER_LINES: [Line; 3] = [Line::Wears, Line::Carries, Line::Range];

/// For hover: the short card against the opponent that the settings name, with all that holds for its numbers.
pub fn hover_card(project: &Project, npc: &Npc) -> Card {
    let fights = Fights::new(project);
    let (opponent, problem) = match fights.opponent() {
        Ok(opponent) => (opponent.filter(|opponent| !opponent.npc.is(npc)), None),
        Err(problem) => (None, Some(problem)),
    };
    let opponent = opponent.as_ref();
    short_card(&fights, npc, opponent.map(|opponent| &*opponent.npc))
        .notes(problem)
        .notes(&project.origins.notes)
        .notes(shared_notes(&fights, opponent))
}

/// What holds for every card against one opponent. It is said once, below the last.
pub fn shared_notes(fights: &Fights, opponent: Option<&Fighter>) -> Vec<String> {
    let mut notes = fights.notes();
    notes.push(AT_SPAWN.into());
    notes.extend(opponent.into_iter().flat_map(|it| it.notes.clone()));
    notes
}

/// With the main situations, and its hits on the opponent.
fn short_card(fights: &Fights, npc: &Npc, opponent: Option<&Npc>) -> Card {
    let sheet = npc_sheet(fights, npc);
    let mut lines = short_card_values(&sheet);
    lines.extend(fight_lines(fights, &sheet, npc, opponent, ""));
    with_main_moves(fights, npc, &sheet, lines)
}

/// The lines of a short card that stand before its [`fight_lines`].
pub fn short_card_values(sheet: &Sheet) -> Vec<String> {
    sheet_lines(sheet, &[&MAIN_LINES[..], &[Line::Placed]].concat())
}

/// Ends a short card that starts with `lines`.
pub fn with_main_moves(fights: &Fights, npc: &Npc, sheet: &Sheet, lines: Vec<String>) -> Card {
    let mut situations = MAIN_SITUATIONS.to_vec();
    if fights.casting(npc).only_casts {
        situations = vec![SPELL_SITUATION];
    } else if npc.ranged_item().is_some() {
        situations.push(BOW_SITUATION);
    }
    let situations = situations.into_iter();
    let situations = situations.map(|(name, heading)| (Situation::row(name), heading.to_owned()));
    with_moves(fights, npc, sheet, lines, situations)
}

/// For the command line: every situation that it can get into, and the fight in both directions.
pub fn full_card(fights: &Fights, npc: &Npc, opponent: Option<&Npc>) -> Card {
    let (project, sheet) = (fights.project, npc_sheet(fights, npc));
    let order = [&MAIN_LINES[..], &FURTHER_LINES, &[Line::Placed]].concat();
    let mut lines = sheet_lines(&sheet, &order);
    lines.extend(fight_lines(fights, &sheet, npc, opponent, ""));
    if let Some(opponent) = opponent.filter(|opponent| !opponent.is(npc)) {
        let who = format!("{} ", script_name(opponent));
        lines.extend(fight_lines(fights, &sheet, opponent, Some(npc), &who));
    }
    let members = tactic_of(project, npc).into_iter();
    let lookups = members.flat_map(|tactic| project.members(tactic));
    let situations = lookups.filter_map(|(lookup, _)| {
        let situation = lookup.situation();
        let heading = || format!("{}: {}", situation.name, situation.when);
        can_get_into(fights, npc, situation).then(|| (lookup.row, heading()))
    });
    with_moves(fights, npc, &sheet, lines, situations)
}

fn can_get_into(fights: &Fights, npc: &Npc, situation: &Situation) -> bool {
    let (project, casting) = (fights.project, fights.casting(npc));
    if !project.asks_for(situation) {
        return false;
    }
    let may_cast = !casting.spells.as_ref().is_ok_and(Vec::is_empty);
    if situation.role == SituationRole::Magic {
        return may_cast;
    }
    if situation.is_melee() {
        return !casting.only_casts;
    }
    // OpenGothic falls back on the bow's situations in melee.
    let may_shoot = !matches!(npc.ranged_weapon, Ok(None)) || project.engine == Engine::OpenGothic;
    may_shoot && !casting.only_casts
}

fn script_name(npc: &Npc) -> String {
    visible(npc.name.text(), NAME_WIDTH)
}

/// The title, and each of `lines` that has something to say.
pub fn sheet_lines(sheet: &Sheet, lines: &[Line]) -> Vec<String> {
    let title = sheet.line(Line::Title).unwrap_or_default();
    let mut all = vec![format!("{}: {title}", sheet.full_name())];
    all.extend(sheet.as_written().map(|it| format!("  as written: {it}")));
    let said = lines.iter().filter_map(|&line| sheet.line(line));
    all.extend(said.map(|line| format!("  {line}")));
    all
}

/// Why its unknown values are so, and where it comes from if that isn't one of the mod's scripts.
pub fn sheet_notes(project: &Project, sheet: &Sheet) -> Vec<String> {
    let mut notes = sheet.unknown_notes();
    notes.extend(sheet.as_written().map(|_| AS_WRITTEN_NOTE.into()));
    let origin = project.origins.of(&sheet.name.file);
    notes.extend(origin.map(|origin| format!("From {origin}.")));
    notes
}

/// Each way that the attacker has to fight, with its hits on the victim. `who` opens each sentence.
pub fn fight_lines(
    fights: &Fights,
    sheet: &Sheet,
    attacker: &Npc,
    victim: Option<&Npc>,
    who: &str,
) -> Vec<String> {
    let casting = fights.casting(attacker);
    let mut lines = Vec::new();
    if let Some(victim) = victim.filter(|_| !casting.only_casts) {
        let words = |attack| outcome_in_words(fights, sheet, attacker, attack, victim);
        lines.push(format!("  {who}{}", words(Attack::Melee)));
        if let Some(weapon) = attacker.ranged_item() {
            let attack = Attack::Ranged(weapon);
            lines.push(format!(
                "  with the {}, {who}{}",
                attack.name(),
                words(attack)
            ));
        }
    }
    if let Some(spells) = casting.spells.as_ref().ok().filter(|all| !all.is_empty()) {
        let how = if casting.only_casts {
            "fights only with spells, and may cast"
        } else {
            "may cast"
        };
        let on = victim.map(|victim| format!(", with its hits on {}", script_name(victim)));
        lines.push(format!("  {who}{how}{}:", on.unwrap_or_default()));
        lines.push(spell_table(fights, attacker, spells, victim));
    }
    lines
}

fn spell_table(
    fights: &Fights,
    caster: &Npc,
    spells: &[Arc<Spell>],
    victim: Option<&Npc>,
) -> String {
    let rows = spells.iter().map(|spell| {
        let name = visible(spell.name.text(), NAME_WIDTH);
        let damage = match (spell.damage, &spell.types) {
            _ if spell.is_harmless() => return [name, "no damage".into(), String::new()],
            (Ok(damage), Ok(types)) => format!("{damage} ({})", types.words()),
            _ => "damage unknown".into(),
        };
        let outcome =
            victim.map(|victim| Outcome::of(fights, caster, Attack::Spell(spell), victim));
        let hits = match outcome {
            None => String::new(),
            Some(Err(why)) => format!("hits unknown: {}", why.words(&*fights.project.content)),
            Some(Ok(outcome)) if outcome.hits.best.is_none() => "can't hurt".into(),
            Some(Ok(Outcome { damage, hits, .. })) => {
                let share = victim.and_then(|victim| fights.share(caster, spell, victim));
                let share = share
                    .filter(|&it| it != Share::Full)
                    .map(|it| format!("{} strength, ", it.word()));
                format!(
                    "{} ({}{})",
                    hits_in_words(hits),
                    share.unwrap_or_default(),
                    damage_in_words(&damage)
                )
            }
        };
        [name, damage, hits]
    });
    table("    ", rows)
}

/// "takes 2 hits to bring down PC_Hero (30 damage a hit)".
fn outcome_in_words(
    fights: &Fights,
    sheet: &Sheet,
    attacker: &Npc,
    attack: Attack,
    victim: &Npc,
) -> String {
    let name = script_name(victim);
    let Outcome { damage, hits, .. } = match Outcome::of(fights, attacker, attack, victim) {
        Ok(outcome) => outcome,
        Err(why) => {
            let words = format!("takes an unknown number of hits to bring down {name}");
            let reason = why.words(&*fights.project.content);
            // The reasons of the card's own sheet stand below it.
            if sheet.unknowns().iter().any(|(noted, _)| *noted == reason) {
                return words;
            }
            return format!("{words}: {reason}");
        }
    };
    if hits.best.is_none() {
        return format!("can't hurt {name}");
    }
    let immortal = if victim.is_immortal == Ok(true) {
        "; but that NPC is immortal"
    } else {
        ""
    };
    format!(
        "takes {} to bring down {name} ({}{immortal})",
        hits_in_words(hits),
        damage_in_words(&damage)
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

fn damage_in_words(damage: &Damage) -> String {
    match damage.range() {
        (least, most) if least == most => format!("{most} damage a hit"),
        (least, most) if damage.is_scripted() => match damage.outcomes()[..] {
            [_, (_, chance)] => format!(
                "{least} damage, or {most} at {}%",
                two_decimals(chance * 100.0)
            ),
            _ => format!("{least} to {most} damage"),
        },
        _ => format!(
            "{} damage, or {} if critical",
            damage.normal, damage.critical
        ),
    }
}

fn tactic_of<'a>(project: &'a Project, npc: &Npc) -> Option<&'a Tactic> {
    project.tactics.get(&npc.tactic.ok()?)
}

/// `situations` are rows of the table of situations, each with its heading.
fn with_moves(
    fights: &Fights,
    npc: &Npc,
    sheet: &Sheet,
    mut lines: Vec<String>,
    situations: impl Iterator<Item = (usize, String)>,
) -> Card {
    let (project, repertoire) = (fights.project, fights.repertoire(npc).ok());
    let too_heavy = too_heavy_weapons(project, npc).into_iter();
    let mut notes = Vec::from_iter(fights.broken_code_note(npc.id, Subject::Npc));
    notes.extend(too_heavy.map(|weapon| why_too_heavy(npc, weapon)));
    notes.extend(why_weapon_is_ignored(npc));
    fights.rely_on(&npc.assumes);
    notes.extend(sheet_notes(project, sheet));
    let casting = fights.casting(npc);
    if casting.spells.iter().flatten().any(|it| !it.is_harmless()) {
        notes.push(SPELLS_NOTE.into());
    }
    match (npc.tactic, tactic_of(project, npc)) {
        // The player picks his moves himself.
        _ if npc.role == Role::Hero => {}
        (_, Some(tactic)) => {
            for (row, heading) in situations {
                let tactic = tactic.number;
                if let Some(rows) = moves(project, Lookup { row, tactic }, repertoire.as_ref()) {
                    lines.push(format!("\n{heading}\n{rows}"));
                }
            }
            notes.extend(not_loaded(project, tactic.number));
        }
        (Ok(_), None) if !project.knows_all_tactics() => {
            notes.push(format!("Its moves are unknown. {HOW_TO_GET_THE_MOVES}"))
        }
        (Ok(number), None) if project.is_sound() => notes.push(format!(
            "No Fight-AI instance has the number {number}, so this NPC has no moves."
        )),
        _ => {}
    }
    let missing = repertoire.iter().flat_map(|it| &it.missing_overlays);
    let missing = list(missing.map(|name| visible(name, NAME_WIDTH)));
    if !missing.is_empty() {
        notes.push(format!(
            "The Anims folder lacks {missing}, which may replace some of these animations."
        ));
    }
    Card::new(lines.join("\n")).notes(notes)
}

/// For a monster that has a melee weapon, and fights without it.
fn why_weapon_is_ignored(npc: &Npc) -> Option<String> {
    if npc.is_monster != Ok(true) || !matches!(npc.weapon, Ok(None)) {
        return None;
    }
    let (weapon, why) = match &npc.equipped_weapons[0] {
        Ok(Some(equipped)) => (
            equipped,
            "after `Npc_SetToFistMode`, a monster fights without a weapon",
        ),
        _ => {
            let mut owned = npc.owned.iter();
            let (carried, _) =
                owned.find(|(item, doubt)| item.is(ItemKind::Melee) && doubt.is_none())?;
            (carried, "a monster takes up no weapon that it only carries")
        }
    };
    let name = quote(weapon.name.text());
    Some(format!("It doesn't use {name}: {why}."))
}

/// A line for each move. Nothing for a situation without any.
fn moves(project: &Project, lookup: Lookup, repertoire: Option<&Repertoire>) -> Option<String> {
    let Some(draw) = project.find(lookup)?.draw() else {
        return Some("  moves unknown".into());
    };
    let repertoire = repertoire.filter(|_| lookup.situation().is_melee());
    let rows = draw.odds().into_iter().map(|(value, share)| {
        let is_running = lookup.situation().is_running();
        let animation = repertoire.and_then(|repertoire| animation(repertoire, value, is_running));
        [
            move_label(value, project.engine),
            bar(share),
            share.to_string(),
            animation.unwrap_or_default(),
        ]
    });
    (!draw.live().is_empty()).then(|| table("  ", rows))
}

/// "s_FistAttack, hits after 0.36 s".
fn animation(repertoire: &Repertoire, value: i32, is_running: bool) -> Option<String> {
    let found = match repertoire.played(value, is_running)? {
        Played::Found(found) => found,
        Played::Missing(name) => return Some(format!("its model has no {name}")),
    };
    let mut names: Vec<_> = found
        .iter()
        .map(|(script, animation)| visible(&script.file[animation.name], NAME_WIDTH))
        .collect();
    names.dedup();
    let names = names.join(" + ");
    let is_attack = Move::of(value).is_some_and(|known| known.kind == MoveKind::Attack);
    let (_, first) = found[0];
    let verb = if found.len() > 1 { "first hit" } else { "hits" };
    Some(
        match (repertoire.hits(first).first(), repertoire.seconds(first)) {
            _ if is_attack && first.is_harmless() => {
                format!("{names}, probably never hits: it has no DEF_OPT_FRAME")
            }
            (Some(hit), _) if is_attack => format!("{names}, {verb} after {hit:.2} s"),
            (_, Some(seconds)) => format!("{names}, {seconds:.2} s long"),
            _ => names,
        },
    )
}
