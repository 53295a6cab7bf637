//! Texts that are mostly right, with the mistakes and the spacing that people give them.

use proptest::prelude::*;
use proptest::sample::{Index, select};

fn one_of(words: &'static str) -> impl Strategy<Value = &'static str> {
    select(words.split('|').collect::<Vec<_>>())
}

fn joined(lines: impl Strategy<Value = Vec<String>>) -> impl Strategy<Value = String> {
    (lines, one_of("\n|\r\n"), any::<bool>()).prop_map(|(lines, end, has_last)| {
        (lines.join("\n") + if has_last { "\n" } else { "" }).replace('\n', end)
    })
}

fn entry(keys: &'static str) -> impl Strategy<Value = String> {
    let values = one_of("0|0|1|1|2|2|2|3|4|5|9|102|40000|-1||yes|1.5|0x2|abcd|abcde");
    (
        one_of("|||  |\t"),
        one_of(keys),
        one_of("=|=|=| = |\t="),
        values,
        one_of("|||| | ; é"),
    )
        .prop_map(|(indent, key, equals, value, tail)| {
            format!("{indent}{key}{equals}{value}{tail}")
        })
}

fn section() -> impl Strategy<Value = String> {
    let with = |header: BoxedStrategy<String>, keys| {
        let lines = prop::collection::vec(
            prop_oneof![12 => entry(keys), 1 => one_of("|; ü|\n\n").prop_map(String::from)],
            0..6,
        );
        (header, lines).prop_map(|(header, lines)| {
            [header]
                .into_iter()
                .chain(lines)
                .collect::<Vec<_>>()
                .join("\n")
        })
    };
    let numbered = |name: &'static str, count: u32| {
        (0..count)
            .prop_map(move |number| format!("[{name}{number:02}]"))
            .boxed()
    };
    let combo = (0..5, 1..4, 0..5, 0..5).prop_map(|(own, count, a, b)| {
        format!("[attack0{own}]\ntype=2\nnum_attacks={count}\nattack00={a}\nattack01={b}")
    });
    prop_oneof![
        6 => with(numbered("attack", 5), "type|type|Damage|damage|damge|animation|arc|max_range|collide_duration|attack00|num_attacks"),
        3 => with(combo.boxed(), "attack02|attack03|damage|num_attacks"),
        1 => with(one_of("[attack1]|[atack02]|[ ATTACK00 ] ; x|[video]").prop_map(String::from).boxed(), "type|damage"),
        2 => with(numbered("defend", 3), "max_range|max_range|max_rang|animation"),
        2 => with(numbered("taunt", 6), "type|rtx_label|animation"),
        1 => with(Just("[misc]".into()).boxed(), "max_taunts|max_taunts|node_timer"),
    ]
}

pub fn ini() -> impl Strategy<Value = String> {
    joined(
        prop::collection::vec(section(), 0..9).prop_map(|mut sections| {
            sections.push("[attack00]\ntype=0".into());
            sections
        }),
    )
}

pub fn patch() -> impl Strategy<Value = String> {
    joined(prop::collection::vec(section(), 0..4).prop_map(|sections| {
        vec![format!("COMBAT.INI\n{}", sections.join("\n")).replace('\n', "\n  ")]
    }))
}

/// The body of an instance.
pub fn assignments() -> impl Strategy<Value = String> {
    let values = one_of("MOVE_RUN|MOVE_ATTACK|move_wait|MOVE_WAIT|MOVE_ATACK|0|15|1+ -2*(3)");
    let assignment = (
        one_of("\n\t|\n  | "),
        one_of("0|0|0|1|1|2|3|6"),
        one_of(" = |=| = | += "),
        values,
        one_of(";|;|;|;|;| ;|; // é\n|;/*ü*/"),
    )
        .prop_map(|(space, slot, equals, value, end)| {
            format!("{space}move[{slot}]{equals}{value}{end}")
        });
    prop::collection::vec(assignment, 0..4).prop_map(|assignments| assignments.concat())
}

pub fn script() -> impl Strategy<Value = String> {
    let names = one_of(
        "FA_MY_W_FOCUS|FA_MY_G_FOCUS|fa_my_w_runto|FA_ENEMY_PREHIT|FA_MY_FK_FOCUS|FA_MY_W_NOFOCUS|FA_MY_W_FOKUS",
    );
    let instance = (
        names,
        one_of("1|1|1|1|1|2|01|60"),
        one_of("C_FightAI|C_FightAI|Base"),
        assignments(),
        one_of(";|;|;|;|;|;|;\n\n\n\n|"),
    )
        .prop_map(|(name, number, parent, body, end)| {
            format!("instance {name}_{number} ({parent})\n{{{body}\n}}{end}")
        });
    joined(
        prop::collection::vec(instance, 0..6).prop_map(|mut instances| {
            instances.insert(
                0,
                "const int MAX_FIGHTAI  = 50;\nprototype Base(C_FightAI) { move[0] = 4; };".into(),
            );
            instances
        }),
    )
}

/// With pieces cut out, and odd ones put in.
pub fn mangled(text: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    let pieces = one_of(
        "||||[|]|=|;|{|}|(|)|,|.|\"|/*|//|\r|\n| |😀|ß|İ|\u{a0}|\u{feff}|\u{1a}|\0|instance |const int FAI_A = |fight_tactic = |if |else \
         |class C_FightAI { var int move[|func void f() {|2147483647|-2147483648|; combat-ls: allow(|// combat-ls: allow(slot-gap)",
    );
    (
        text,
        prop::collection::vec((any::<Index>(), 0..12usize, pieces), 0..8),
    )
        .prop_map(|(text, changes)| {
            let mut chars: Vec<_> = text.chars().collect();
            for (at, length, piece) in changes {
                let start = at.index(chars.len() + 1);
                chars.splice(start..(start + length).min(chars.len()), piece.chars());
            }
            chars.into_iter().collect()
        })
}
