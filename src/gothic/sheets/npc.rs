//! The rows of an NPC's sheet.

use std::sync::Arc;

use super::fact::{Fact, NAME_WIDTH, Playing};
use super::sheet::Compared::{IfKnown, UnlessFollowsFrom, UnlessMovesWith};
use super::sheet::Stronger::{Higher, Lower, Protection};
use super::sheet::{Draft, Line, NAME_KEY, Sheet};
use crate::daedalus::{DeclarationKind, Program};
use crate::gothic::fights::Fights;
use crate::gothic::npcs::{
    AsWritten, Attack, Attribute, DamageKind, Formulas, Item, ItemKind, Known, Npc, Played,
    Repertoire, Role, Skill,
};
use crate::gothic::schema::{ATTACK, Game, MOVES};
use crate::ide::words::{count, short_list, visible};

/// What makes an NPC play other animations.
const OTHER_LOOKS: &[&str] = &["first_hit", "model", "weapon"];
const OTHER_MODEL: &[&str] = OTHER_LOOKS.split_at(1).1;

pub fn npc_sheet(fights: &Fights, npc: &Npc) -> Sheet {
    let project = fights.project;
    let tactic = npc.tactic.map(|number| project.number_and_names(number));
    let mut draft = at_spawn(&*project.content, &fights.formulas, npc, tactic);
    add_as_written(&mut draft, fights, npc);
    add_spells(&mut draft, fights, npc);
    add_placements(&mut draft, fights, npc);
    match fights.repertoire(npc) {
        Ok(repertoire) => add_animations(&mut draft, &repertoire),
        Err(why) => {
            let reason = why.words(draft.program, &project.models);
            for key in [
                "animations",
                "first_hit",
                "storm_attack",
                "missing_overlays",
            ] {
                draft
                    .add_explained(key, "animations", Err(reason.clone()))
                    .compared(IfKnown);
            }
        }
    }
    draft.sheet
}

/// Only the rows that the NPC's own run decides. `program` is the one that was run.
pub fn spawn_sheet(program: &dyn Program, formulas: &Formulas, npc: &Npc) -> Sheet {
    let tactic = npc.tactic.map(|number| number.to_string());
    at_spawn(program, formulas, npc, tactic).sheet
}

fn at_spawn<'a>(
    program: &'a dyn Program,
    formulas: &Formulas,
    npc: &Npc,
    tactic_in_words: Known<String>,
) -> Draft<'a> {
    let mut draft = Draft::new(&npc.name, program);
    let display_name = npc.display_name.clone().map(|name| name.map(Fact::Text));
    draft.add("display_name", "name", display_name);
    draft.add("guild", "guild", npc.guild);
    let level = draft.add("level", "level", npc.level).hinted("level {}");
    if npc.role != Role::Hero {
        level.on(Line::Title, "level {}");
    }
    add_attributes(&mut draft, npc);
    let tactic = format!("tactic {}", tactic_in_words.as_deref().unwrap_or("unknown"));
    draft
        .add("tactic", "tactic", npc.tactic)
        .worded(Line::Title, (npc.role != Role::Hero).then_some(tactic))
        .hinted("tactic {}");
    add_weapon(&mut draft, formulas, npc);
    add_melee(&mut draft, formulas, npc);
    add_ranged_weapon(&mut draft, formulas, npc);
    add_skills(&mut draft, formulas, npc);
    for (kind, amount) in DamageKind::ALL.into_iter().zip(npc.protection) {
        let amount = amount.map(|amount| protection(amount, formulas.game));
        draft
            .add(kind.name(), kind.protection_label(), amount)
            .group("protection")
            .stronger(Protection)
            .on(Line::Protection, format!("{} {{}}", kind.name()))
            .hinted(format!("{} {{}}", kind.name()));
    }
    add_other_items(&mut draft, npc);
    let model = npc.looks.model.clone().map(|name| name.map(Fact::Name));
    draft.add("model", "model", model);
    draft
}

/// What a negative one does to a blow isn't known for Gothic 1.
fn protection(amount: i32, game: Game) -> Fact {
    if amount < 0 && game == Game::Gothic2 {
        return Fact::Immune(amount);
    }
    amount.into()
}

fn add_as_written(draft: &mut Draft, fights: &Fights, npc: &Npc) {
    let (content, game) = (&*fights.project.content, fights.project.game);
    // Among all of the game's scripts, a function that isn't found is a mistake.
    let lacks_game = || !content.is_whole() || content.needs_built_ins();
    let Some(body) = AsWritten::of(content, npc).filter(|_| lacks_game()) else {
        return;
    };
    let name = body.value("name", |npc| npc.display_name.clone()).flatten();
    draft.set_as_written("display_name", name.map(Fact::Text));
    draft.set_as_written("level", body.value("level", |npc| npc.level));
    for attribute in Attribute::ALL {
        draft.set_as_written(
            attribute.key(),
            body.value("attribute", |npc| npc.attribute(attribute)),
        );
    }
    for kind in DamageKind::ALL {
        let amount = body.value("protection", |npc| npc.protection[kind as usize]);
        let field = format!("protection.{}", kind.name());
        draft.set_as_written(&field, amount.map(|amount| protection(amount, game)));
    }
}

fn add_attributes(draft: &mut Draft, npc: &Npc) {
    draft
        .add("hitpoints", "hit points", npc.hitpoints())
        .stronger(Higher)
        .on(Line::Title, "{} hit points")
        .hinted("{} hit points");
    let is_hurt = |&points: &i32| points != 0 && npc.hitpoints().is_ok_and(|most| most != points);
    let at_start = npc.starting_hitpoints.ok().filter(is_hurt);
    draft
        .add(
            "starting_hitpoints",
            "hit points at the start",
            npc.starting_hitpoints,
        )
        .stronger(Higher)
        .compared(UnlessMovesWith("hitpoints"))
        .worded(
            Line::Title,
            at_start.map(|points| format!("{points} at the start")),
        );
    let immortal = (npc.is_immortal == Ok(true)).then(|| "immortal".into());
    draft
        .add("immortal", "immortal", npc.is_immortal)
        .stronger(Higher)
        .worded(Line::Title, immortal);
    for attribute in [Attribute::Strength, Attribute::Dexterity, Attribute::Mana] {
        let phrase = format!("{} {{}}", attribute.label());
        let row = draft.add(attribute.key(), attribute.label(), npc.attribute(attribute));
        row.stronger(Higher).hinted(phrase.clone());
        if npc.role == Role::Hero {
            row.on(Line::Title, phrase);
        }
    }
}

fn name_of(item: &Item) -> String {
    visible(item.name.text(), NAME_WIDTH)
}

/// "weapon unknown: it may have A and B".
fn unknown_weapon(npc: &Npc, noun: &str, kind: ItemKind) -> String {
    let possible = npc.owned.iter().filter(|(item, _)| item.is(kind));
    let names: Vec<_> = possible.map(|(item, _)| name_of(item)).collect();
    if names.is_empty() {
        return format!("{noun} unknown");
    }
    format!("{noun} unknown: it may have {}", short_list(names))
}

fn add_weapon(draft: &mut Draft, formulas: &Formulas, npc: &Npc) {
    let item = npc.weapon.as_ref().map_err(|&why| why);
    let item = item.map(|weapon| weapon.as_ref().map(|weapon| &weapon.item));
    let words = match item {
        Ok(item) => item.map(|item| format!("weapon: {}", name_of(item))),
        Err(_) => Some(unknown_weapon(npc, "weapon", ItemKind::Melee)),
    };
    let name = item.map(|item| item.map(|item| Fact::name(item.name.text())));
    draft
        .add(NAME_KEY, "weapon", name)
        .group("weapon")
        .worded(Line::Weapon, words);
    let value = |of: fn(&Item) -> Known<i32>| item?.map_or(Ok(0), |item| of(item));
    let is_armed = matches!(item, Ok(Some(_)));
    let damage = draft.add("damage", "weapon damage", value(|item| item.damage));
    damage.group("weapon").stronger(Higher).compared(IfKnown);
    if is_armed {
        damage
            .on(Line::Weapon, "damage {}")
            .hinted("weapon damage {}");
    }
    let range = draft.add("range", "weapon range", value(|item| item.range));
    range.group("weapon").unit(" cm").stronger(Higher);
    range.compared(UnlessFollowsFrom(&["reach"]));
    if is_armed {
        let remark = match formulas.counted_weapon(npc) {
            Ok(Some(_)) => "",
            Ok(None) => " (its damage doesn't count, because it isn't equipped)",
            Err(_) => " (it isn't equipped, so its damage may not count)",
        };
        range.on(Line::Weapon, format!("range {{}}{remark}"));
        range.hinted("range {}");
    }
}

fn add_melee(draft: &mut Draft, formulas: &Formulas, npc: &Npc) {
    let types = formulas.melee_types(npc);
    let total = formulas.total(npc, Attack::Melee);
    let strength = npc.attribute(Attribute::Strength);
    let strength = strength.map_or("unknown".into(), |strength| strength.to_string());
    let words = match (total, types) {
        (Ok(total), Ok(types)) => format!("hits for {total} ({})", types.words()),
        (_, Ok(types)) if types.is_mixed() => {
            format!(
                "hits with {} (total unknown), strength {strength}",
                types.words()
            )
        }
        _ => format!("damage unknown, strength {strength}"),
    };
    draft
        .add("melee_damage", "damage", total)
        .stronger(Higher)
        .compared(UnlessFollowsFrom(&[
            "strength",
            "weapon.damage",
            "damage_type",
        ]))
        .worded(Line::Melee, Some(words));
    let types = types.map(|types| Fact::Text(types.words()));
    draft
        .add("damage_type", "kind of damage", types)
        .compared(IfKnown);
    let chance = formulas.critical_chance(npc, Attack::Melee);
    draft
        .add("critical_percent", "percent of critical hits", chance)
        .stronger(Higher)
        .compared(IfKnown)
        .worded(Line::Melee, critical_in_words(chance));
    draft
        .add("reach", "reach", formulas.reach(npc))
        .unit(" cm")
        .stronger(Higher)
        .compared(IfKnown)
        .on(Line::Melee, "reach {}");
    draft
        .add(
            "walking_range",
            "walking range",
            formulas.walking_range(npc).transpose(),
        )
        .unit(" cm")
        .compared(UnlessMovesWith("reach"))
        .on(Line::Range, "walking range {}");
}

fn critical_in_words(chance: Known<i32>) -> Option<String> {
    let chance = chance.ok().filter(|chance| (1..100).contains(chance))?;
    Some(format!("{chance}% critical"))
}

fn add_ranged_weapon(draft: &mut Draft, formulas: &Formulas, npc: &Npc) {
    const GROUP: &str = "ranged_weapon";
    let item = npc.ranged_weapon.as_ref().map_err(|&why| why);
    let item = item.map(Option::as_deref);
    let words = match item {
        Ok(item) => item.map(|item| format!("{}: {}", Attack::Ranged(item).name(), name_of(item))),
        Err(_) => Some(unknown_weapon(npc, "bow", ItemKind::Ranged)),
    };
    let name = item.map(|item| item.map(|item| Fact::name(item.name.text())));
    draft
        .add(NAME_KEY, "bow", name)
        .group(GROUP)
        .worded(Line::Bow, words);
    // An unknown bow has said so already.
    let item = item.ok().flatten();
    draft
        .add(
            "damage",
            "bow damage",
            item.map(|item| item.damage).transpose(),
        )
        .group(GROUP)
        .stronger(Higher)
        .compared(IfKnown)
        .on(Line::Bow, "damage {}")
        .hinted("bow damage {}");
    let total = item.map(|item| formulas.total(npc, Attack::Ranged(item)));
    let types = item.map(|item| item.types.as_ref().map(|types| types.words()));
    let words = match (total, &types) {
        (Some(Ok(total)), Some(Ok(types))) => Some(format!("hits for {total} ({types})")),
        (_, Some(Ok(types))) => Some(format!("hits with {types} (total unknown)")),
        _ => None,
    };
    const SHOT: &[&str] = &[
        "dexterity",
        GROUP,
        "ranged_weapon.damage",
        "ranged_damage_type",
    ];
    draft
        .add("ranged_damage", "damage of a shot", total.transpose())
        .stronger(Higher)
        .compared(UnlessFollowsFrom(SHOT))
        .worded(Line::Bow, words);
    let types = types.transpose().map_err(|&why| why);
    draft
        .add(
            "ranged_damage_type",
            "kind of a shot's damage",
            types.map(|it| it.map(Fact::Text)),
        )
        .compared(UnlessFollowsFrom(&[GROUP]));
    let Some(item) = item else { return };
    let critical = critical_in_words(formulas.critical_chance(npc, Attack::Ranged(item)));
    let landing = formulas.chance_to_land(npc, item).ok();
    let landing = landing.map(|(percent, metres)| format!("{percent}% land at {metres} m"));
    // Both are one of its skills or its dexterity, which have their rows.
    for words in [critical, landing].into_iter().flatten() {
        draft.add_to_line(Line::Bow, &words);
    }
}

fn add_skills(draft: &mut Draft, formulas: &Formulas, npc: &Npc) {
    let in_use = npc.melee_item().map(|item| item.skill);
    for (skill, percent) in Skill::ALL.into_iter().zip(npc.skills(formulas.game)) {
        let row = draft.add(skill.key(), format!("{} skill", skill.label()), percent);
        row.group("skills").unit("%").stronger(Higher);
        row.hinted(format!("{} {{}}", skill.label()));
        if in_use == Some(Ok(skill)) {
            row.compared(UnlessMovesWith("critical_percent"));
        }
    }
}

fn add_other_items(draft: &mut Draft, npc: &Npc) {
    let worn = Fact::names(npc.worn.iter().map(|item| item.name.text()));
    draft
        .add("wears", "wears", Ok(worn))
        .on(Line::Wears, "wears {}");
    let is_in_use = |item: &Arc<Item>| npc.items_in_use().any(|used| used.id == item.id);
    for (key, label, is_by_chance) in [
        ("carries", "carries", false),
        ("may_carry", "may carry", true),
    ] {
        let carried = npc
            .owned
            .iter()
            .filter(|(item, condition)| condition.is_some() == is_by_chance && !is_in_use(item));
        let names = Fact::names(carried.map(|(item, _)| item.name.text()));
        let row = draft.add(key, label, Ok(names));
        if !is_by_chance {
            row.on(Line::Carries, "carries {}");
        }
    }
}

fn add_spells(draft: &mut Draft, fights: &Fights, npc: &Npc) {
    let casting = fights.casting(npc);
    let spells = casting.spells.as_ref().map_err(|&why| why);
    let names = spells.map(|spells| Fact::names(spells.iter().map(|spell| spell.name.text())));
    draft.add("spells", "spells", names);
    draft.add(
        "only_casts",
        "fights only with spells",
        Ok(casting.only_casts),
    );
    if casting.only_casts {
        for line in [Line::Melee, Line::Weapon, Line::Bow, Line::Range] {
            draft.take_off_card(line);
        }
    }
}

fn add_placements(draft: &mut Draft, fights: &Fights, npc: &Npc) {
    let placements = fights.placements();
    let name = |function| draft.program.declared_name(function).text().to_owned();
    let by_function = placements.by_function(npc).into_iter();
    let functions = Fact::counts(by_function.map(|(id, times)| (name(id), times)));
    let is_instance = draft.program.declaration(npc.id).kind == DeclarationKind::Instance;
    let words = match placements.of(npc).len() {
        0 if placements.is_never_placed(npc) && is_instance => {
            Some("never placed: no Wld_InsertNpc names it".into())
        }
        0 => None,
        1 => Some("placed once".into()),
        times => Some(format!("placed {}", count(times, "time"))),
    };
    draft
        .add("placed", "placements", placements.count(npc))
        .worded(Line::Placed, words);
    draft
        .add("placed_by", "placed by", Ok(functions))
        .on(Line::Placed, "by {}");
}

fn add_animations(draft: &mut Draft, repertoire: &Repertoire) {
    let playing = |value, is_running| match repertoire.played(value, is_running)? {
        Played::Missing(_) => None,
        Played::Found(found) => {
            let names = found
                .iter()
                .map(|(script, animation)| script.file[animation.name].into());
            let mut names: Vec<String> = names.collect();
            names.dedup();
            Some(Playing {
                names,
                seconds: repertoire.seconds(found[0].1),
                hits: repertoire.hits(found[0].1),
            })
        }
    };
    let attack = playing(ATTACK, false);
    for known in MOVES.iter().filter(|known| !known.plays.is_empty()) {
        let played = playing(known.value, false);
        let is_attack = |it: &Playing| {
            attack
                .as_ref()
                .is_some_and(|own| own.names[0] == it.names[0])
        };
        let follows_from = if played.as_ref().is_some_and(is_attack) {
            OTHER_LOOKS
        } else {
            OTHER_MODEL
        };
        let label = format!("animation for \"{}\"", known.label);
        draft
            .add(
                known.constant.unwrap_or_default(),
                label,
                Ok(played.map(Fact::Playing)),
            )
            .group("animations")
            .optional()
            .compared(UnlessFollowsFrom(follows_from));
    }
    let first_hit = attack.and_then(|attack| attack.hits.first().copied());
    let row = draft.add(
        "first_hit",
        "seconds until its attack hits",
        Ok(first_hit.map(Fact::Seconds)),
    );
    row.compared(IfKnown);
    if first_hit.is_some() {
        row.stronger(Lower);
    }
    let storm_attack = playing(ATTACK, true).map(Fact::Playing);
    draft
        .add(
            "storm_attack",
            "animation for a storm attack",
            Ok(storm_attack),
        )
        .compared(UnlessFollowsFrom(OTHER_MODEL));
    let missing = Fact::names(repertoire.missing_overlays.iter().copied());
    draft
        .add(
            "missing_overlays",
            "overlays that the Anims folder lacks",
            Ok(missing),
        )
        .compared(IfKnown);
}
