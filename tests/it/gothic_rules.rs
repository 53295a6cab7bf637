//! What the Daedalus compiler and the Fight AI do, and each finding about it.

use serde_json::{Value, json};

use crate::support::generate::FIGHT_D;
use crate::support::marks::check_files;
use crate::support::*;

const LIST: (&str, &str) = ("Fight.src", "Fight.d\nFAI_*.d");

#[track_caller]
fn check(script: &str) {
    check_files(&[LIST, ("Fight.d", FIGHT_D), ("FAI_A.d", script)]);
}

/// The slots of each situation of the first tactic.
fn slots(script: &str) -> Value {
    let shown = Folder::new(&[LIST, ("Fight.d", FIGHT_D), ("FAI_A.d", script)]).show(".");
    items(&shown["tactics"][0]["situations"])
        .iter()
        .map(|situation| situation["slots"].clone())
        .collect()
}

#[test]
fn all_of_the_grammar_is_accepted() {
    check(
        r#"
/* two
   lines */ const string Größe = "a\", B@^ = "two
lines";
const float 3rd = -1.5;
const int Table[2] = { 1, 2 }, class = 3;
var int a, b[MAX_MOVE], var func c;
class Other { var int x; var instance y, z; };
func int Pick (var int n, var string s) {
    if (n > 1) && !Hlp_Random(3) { return Table[1]; } else if n { a += 1; } else { Other.x = 2; }
    if n { return 2; };
    return 0;
};
instance One, Two (Other);
instance Three (Other) { x = One; };"#,
    );
}

#[test]
fn constants_prototypes_and_expressions_are_evaluated() {
    let script = "
const int T[2] = { 1 + 2 * 3 - 1, (1 << 2) | 1 };
prototype Base (C_FightAI) { move[0] = MOVE_RUN; move[1] = LATER; };
instance FA_MY_W_RUNTO_1, FA_MY_W_FOCUS_1 (Base) { const int N = 2; move[0] = T[0]; MOVE[N] = t[N - 1]; move[N] += -~0 * (2 > 1); };
instance FA_MY_W_NOFOCUS_1 (base);
const int LATER = 20 - 9 % 4;";
    check(script);
    assert_eq!(
        slots(script),
        json!([
            [6, 19, 6, 0, 0, 0],
            [6, 19, 6, 0, 0, 0],
            [1, 19, 0, 0, 0, 0]
        ])
    );
}

#[test]
fn a_body_is_run_and_is_unjudged_where_that_decides_nothing() {
    let script = "
func int Twice (var int n) { return 2 * n; };
instance FA_MY_W_RUNTO_1 (C_FightAI) { if (1) { move[0] = Twice (3); } else { move[0] = 1; }; };
instance FA_MY_W_FOCUS_1 (C_FightAI) { move[3] = Hlp_Random (6); };
instance FA_MY_W_NOFOCUS_1 (C_FightAI) { move[3] = 1 / 0; };";
    check(script);
    assert_eq!(slots(script), json!([[6, 0, 0, 0, 0, 0], null, null]));
}

#[test]
fn the_parser_recovers() {
    check(
        "
instance FA_MY_W_RUNTO_1 (C_FightAI) {
    move[0] = ;
              ^ error syntax-error: expects a value, but finds `;`
    mov
    move[3] = MOVE_RUN;
instance FA_MY_W_FOCUS_1 (C_FightAI) {
    move[0] = MOVE_RUN
              ^^^^^^^^ syntax-error: A `;` is missing
    move[2] = MOVE_RUN;
    ^^^^^^^^^^^^^^^^^^^ slot-gap
};
const int HALF = ;
                 ^ syntax-error
instance FA_
instance FA_MY_G_FOCUS_1 (C_FightAI) { move[0] = HALF; move[9] = 1; };
^^^^^^^^ syntax-error: expects `(`
                                                            ^ slot-out-of-range
/* never closed
^^ syntax-error: never ends",
    );
}

#[test]
fn names() {
    check(
        "
const int SELFISH = SELFISH + 1;
                    ^^^^^^^ undefined-name: can't refer to itself
instance FA_MY_W_RUNTO_1 (C_FightAl) { move[0] = MOVE_ATACK; move[2] = 1; };
                          ^^^^^^^^^ undefined-name: Did you mean `C_FightAI`?
                                                 ^^^^^^^^^^ error undefined-name: Did you mean `MOVE_ATTACK`?
instance FA_MY_W_FOCUS_1 (Late) { mvoe[0] = 1; move[SLOT] = 1; };
                          ^^^^ undefined-name: isn't declared yet
                                  ^^^^ undefined-name: `move`
                                                    ^^^^ undefined-name: Move its declaration up
prototype Late (C_FightAI) {};
const int SLOT = 1, move_run = 1;
                    ^^^^^^^^ error duplicate-name: in Fight.d",
    );
}

#[test]
fn a_missing_fight_d_is_one_finding() {
    let tactic = "instance FA_MY_W_FOCUS_1 (C_FightAI) { move[0] = MOVE_RUN; };\ninstance FA_MY_G_FOCUS_1 (C_FightAI) {};";
    check_files(&[
        (
            "Fight.src",
            "Fihgt.d\n^^^^^^^ error missing-include: Did you mean `Fight.d`?\nFAI_A.d",
        ),
        ("Fight.d", FIGHT_D),
        ("FAI_A.d", tactic),
    ]);
    let marked = tactic.replacen(
        '\n',
        "\n                          ^^^^^^^^^ undefined-name: Fight.d\n",
        1,
    );
    check_files(&[("Fight.src", "FAI_A.d"), ("FAI_A.d", &marked)]);
    check_files(&[
        ("Fight.src", "FAI_A.d\nFight.d"),
        ("Fight.d", FIGHT_D),
        ("FAI_A.d", &marked),
    ]);
}

#[test]
fn lists_have_wildcards_backslashes_any_case_and_nesting() {
    let instance = "instance FA_MY_W_FOCUS_1 (C_FightAI) {};";
    let later = format!("{instance}\n         ^^^^^^^^^^^^^^^ duplicate-name: in fai_B.D");
    check_files(&[
        (
            "FIGHT.SRC",
            "// first\n\n  _INTERN\\fight.D  // the class\nMore\\List.src\n_intern/Fight.d\nFight.src",
        ),
        ("_Intern/Fight.d", FIGHT_D),
        (
            "more/list.SRC",
            "..\\Fai\\FAI_?.d\n..\\Fight.src\nnone*.d\n^^^^^^^ missing-include",
        ),
        ("fai/fai_B.D", instance),
        // Upper-cased, `_` sorts after the letters.
        ("fai/FAI__.d", &later),
    ]);
}

#[test]
fn slots_out_of_range() {
    let script = "
instance FA_MY_W_FOCUS_1 (C_FightAI) { move[-1] = 1; move[7] = 1; move[8] = 1; };
                                            ^^ error slot-out-of-range
                                                          ^ warning slot-out-of-range: only slots 0 to 5
                                                                       ^ error slot-out-of-range: from 0 to 7";
    check_files(&[
        LIST,
        ("Fight.d", &FIGHT_D.replace("MAX_MOVE = 6", "MAX_MOVE = 8")),
        ("FAI_A.d", script),
    ]);
}

#[test]
fn overwritten_slots_and_gaps() {
    check(
        "
prototype Base (C_FightAI) { move[0] = MOVE_RUN; move[2] = MOVE_TURN; };
                                                 ^^^^^^^^^^^^^^^^^^^^ slot-gap: in `FA_MY_G_RUNTO_1`
instance FA_MY_W_RUNTO_1 (Base) { move[0] = MOVE_WAIT; move[1] = MOVE_WAIT; };
instance FA_MY_G_RUNTO_1 (Base);
instance FA_MY_G_FOCUS_1 (Base);
instance FA_MY_W_FOCUS_1 (C_FightAI) {
    move[0] = MOVE_STRAFE;
    move[0] = MOVE_ATTACK;
    ^^^^^^^^^^^^^^^^^^^^^^ warning slot-overwritten: `MOVE_STRAFE` is lost
    move[1] = MOVE_WAIT;
    move[2] = 0;
    move[3] = MOVE_RUN;
    ^^^^^^^^^^^^^^^^^^^ warning slot-gap: attack 1/2 and wait 200 ms 1/2
    move[5] = MOVE_RUN;
};",
    );
}

#[test]
fn a_lost_sum_is_not_called_by_its_last_part() {
    check(
        "
instance FA_MY_W_FOCUS_1 (C_FightAI) {
    move[0] = MOVE_RUN;
    move[0] += 1;
    move[0] = MOVE_ATTACK;
    ^^^^^^^^^^^^^^^^^^^^^^ warning slot-overwritten: the result of `move[0] += 1;` is lost
};",
    );
}

#[test]
fn names_that_the_engine_never_asks_for() {
    check(
        "
instance FA_MY_W_FOKUS_1 (C_FightAI) {};
         ^^^^^^^^^^^^^^^ unknown-situation: Did you mean `FA_MY_W_FOCUS_1`?
instance FA_MY_G_FOCUS_01 (C_FightAI) {};
         ^^^^^^^^^^^^^^^^ unknown-situation: leading zero
instance FA_MY_G_RUNTO (C_FightAI) {};
         ^^^^^^^^^^^^^ unknown-situation: `FA_MY_G_RUNTO_1`
instance fa_my_fk_focus_mag_1 (c_fightai) {};",
    );
}

#[test]
fn the_game_and_the_engine_decide() {
    let gothic1 = FIGHT_D.replace("const int MOVE_WAIT_LONGER = 23;", "");
    let line = "instance FA_MY_FK_FOCUS_MAG_0 (C_FightAI) { move[0] = 15; move[1] = 2; move[2] = 23; move[3] = 40; move[4] = 22; };";
    let with = |settings: &str, marks: &[(&str, &str)]| {
        let marks = marks.iter().map(|(text, rule)| {
            format!(
                "\n{}{} {rule}",
                " ".repeat(line.find(text).unwrap()),
                "^".repeat(text.trim_end_matches(';').len())
            )
        });
        check_files(&[
            LIST,
            ("Fight.d", &gothic1),
            ("combat-ls.toml", settings),
            ("FAI_A.d", &(line.to_owned() + &marks.collect::<String>())),
        ]);
    };
    let name = "FA_MY_FK_FOCUS_MAG_0";
    with(
        "",
        &[
            (name, "unknown-situation: Gothic 1"),
            ("15", "inert-move"),
            ("23", "inert-move: Gothic 1"),
            ("40", "inert-move"),
        ],
    );
    with(
        "game = 'gothic2'",
        &[("15", "inert-move"), ("40", "inert-move")],
    );
    with(
        "engine = 'opengothic'",
        &[
            (name, "tactic-out-of-range: starts at 1"),
            ("2;", "inert-move: OpenGothic"),
            ("40", "inert-move"),
            ("22", "inert-move: OpenGothic"),
        ],
    );
}

#[test]
fn tactics_out_of_range() {
    let script = "
instance FA_MY_W_FOCUS_50 (C_FightAI) {};
         ^^^^^^^^^^^^^^^^ tactic-out-of-range: `MAX_FIGHTAI`
instance FA_MY_G_FOCUS_50 (C_FightAI) {};";
    check(script);
    check_files(&[
        LIST,
        ("Fight.d", &FIGHT_D.replace("MAX_FIGHTAI", "OTHER")),
        ("FAI_A.d", script),
    ]);
}

#[test]
fn a_lone_file_works_on_built_in_constants() {
    check_files(&[(
        "Wolf.D",
        "
instance FA_MY_FK_FOCUS_MAG_90 (C_FightAI) { move[0] = MOVE_WAIT_EXT; move[2] = MOVE_RUN; };
                                                                      ^^^^^^^^^^^^^^^^^^^ slot-gap",
    )]);
}

#[test]
fn a_stray_number_is_one_finding_and_whole_tactics_are_none() {
    let whole = |number| generate::tactic(number, 1);
    check(&(whole(1) + &whole(2)));
    let slip = whole(1).replace("FA_MY_W_FOCUS_1 (C_FightAI)", "FA_MY_W_FOCUS_7 (C_FightAI)");
    let folder = Folder::new(&[LIST, ("Fight.d", FIGHT_D), ("FAI_A.d", &slip)]);
    assert_eq!(folder.rules(), ["mixed-tactics"]);
    assert_has(
        &texts(&folder.findings(), "/message")[0],
        &["goes to tactic 7, and tactic 1 has no MY_W_FOCUS"],
    );
}

#[test]
fn files_that_the_list_does_not_reach() {
    let tactic = "instance FA_MY_W_FOCUS_1 (C_FightAI) { move[0] = MOVE_RUN; };";
    let marked = |words| format!("{tactic}\n         ^^^^^^^^^^^^^^^ file-not-included: {words}");
    check_files(&[
        LIST,
        ("Fight.d", FIGHT_D),
        ("FAI_A.d", tactic),
        ("Old/FAI_A.d", &marked("repeats names")),
        (
            "New/Wolf.d",
            &marked("`New\\Wolf.d`").replacen("_1", "_2", 1),
        ),
        ("Story/Npc.d", "instance Npc (C_Npc) { while { #if"),
    ]);
}

#[test]
fn idle_situations() {
    check(
        "
instance FA_MY_W_COMBO_1 (C_FightAI) {};
         ^^^^^^^^^^^^^^^ hint idle-situation: no instance for MY_G_RUNTO, MY_G_FOCUS, MY_G_FK_NOFOCUS and MY_FK_FOCUS
instance FA_MY_W_FOCUS_1 (C_FightAI) {};
         ^^^^^^^^^^^^^^^ idle-situation: stands still
instance FA_MY_W_NOFOCUS_1 (C_FightAI) { move[1] = 4; };
                                         ^^^^^^^^^^^^ slot-gap: there is no move",
    );
}
