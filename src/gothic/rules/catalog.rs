//! The page of each rule for Gothic.

use crate::daedalus::SYNTAX_ERROR;
use crate::daedalus::check::rules::*;
use crate::ide::Rule;
use crate::ide::Severity::{Error, Hint, Warning};

pub static RULES: [&Rule; 32] = [
    &SYNTAX_ERROR,
    &UNDEFINED_NAME,
    &UNDECLARED_NAME,
    &DUPLICATE_NAME,
    &ARGUMENT_COUNT,
    &TYPE_MISMATCH,
    &ARRAY_SIZE,
    &VARIABLE_AS_CONSTANT,
    &NO_EFFECT,
    &INNER_ASSIGNMENT,
    &OTHER_COMPILER,
    &MISSING_INCLUDE,
    &IGNORED_LINE,
    &PATCH_WILDCARD,
    &SLOT_OUT_OF_RANGE,
    &SLOT_OVERWRITTEN,
    &SLOT_GAP,
    &UNKNOWN_SITUATION,
    &TACTIC_OUT_OF_RANGE,
    &INERT_MOVE,
    &MIXED_TACTICS,
    &FILE_NOT_INCLUDED,
    &IDLE_SITUATION,
    &UNDEFINED_TACTIC,
    &UNUSED_TACTIC,
    &UNDECLARED_TACTIC,
    &TACTIC_OVERWRITTEN,
    &UNKNOWN_MOVES,
    &WRONG_CONSTANT,
    &HITPOINTS_ABOVE_MAXIMUM,
    &WEAPON_TOO_HEAVY,
    &ITEM_TEXT_DIFFERS,
];

const SCRIPT: &str = "FAI_Wolf.d";

/// The smallest project that the content rules can be shown on.
const MISMATCHED_PROJECT: crate::ide::Example = &[
    ("Fight.src", "FAI_Wolf.d\n"),
    (
        SCRIPT,
        "const int MAX_FIGHTAI = 50;\nclass C_FightAI { var int move[6]; };\ninstance FA_MY_W_FOCUS_27 (C_FightAI) { move[0] = 6; };\n",
    ),
    ("Gothic.src", "Constants.d\n"),
    ("Constants.d", "const int FAI_WOLF = 47;\n"),
];

pub static UNDEFINED_NAME: Rule = Rule {
    name: "undefined-name",
    severity: Error,
    summary: "A Fight-AI script uses a name that is not declared, or not yet.",
    why: "The compiler stops. A class, a prototype, an array's size or index and a name in a constant's value must be \
          declared earlier, in `.src` order; a move's value may come later (inferred).",
    fix: Some("Correct the spelling (unsafe)."),
    example: &[(
        SCRIPT,
        "instance FA_MY_W_FOCUS_22 (C_FightAI)\n{\n    move[0] = MOVE_ATACK;\n};\n",
    )],
};

pub static MISSING_INCLUDE: Rule = Rule {
    name: "missing-include",
    severity: Error,
    summary: "A line of a `.src` list matches no file.",
    why: "The compiler stops. Paths are relative to the `.src` file, in any letter case, and `*` and `?` work in the \
          file's name. A wildcard that matches nothing in its folder is a warning. \
          A mod that holds only the scripts that it changes gets one hint, or nothing if the game is found.",
    fix: Some("Correct the spelling (unsafe)."),
    example: &[("Fight.src", "FAI\\FAI_*.d\n")],
};

pub static IGNORED_LINE: Rule = Rule {
    name: "ignored-line",
    severity: Warning,
    summary: "A line of a `.src` list names no `.d` and no `.src` file.",
    why: "The compiler passes over it. A line that starts with `//` or `;` is a comment, and gets no finding.",
    fix: None,
    example: &[("Fight.src", "FAI_Wolf\n")],
};

pub static PATCH_WILDCARD: Rule = Rule {
    name: "patch-wildcard",
    severity: Error,
    summary: "A line in a Ninja patch's list has `*` or `?`.",
    why: "A patch's lists may have no wildcards, as Ninja's own patch validator says. List each script by its name.",
    fix: None,
    example: &[
        ("Content_G2.src", "Monsters\\*.d\n"),
        ("Monsters/Wolf.d", "const int WOLF_LEVEL = 9;\n"),
    ],
};

pub static SLOT_OUT_OF_RANGE: Rule = Rule {
    name: "slot-out-of-range",
    severity: Error,
    summary: "A slot is outside the class's array, or past the engine's six.",
    why: "`MAX_MOVE` sizes only the array: both engines read slots 0 to 5. \
          A slot that is within a larger array but past those is a warning.",
    fix: Some("Move it to a free slot (unsafe)."),
    example: &[(
        SCRIPT,
        "instance FA_MY_W_FOCUS_22 (C_FightAI)\n{\n    move[6] = MOVE_ATTACK;\n};\n",
    )],
};

pub static SLOT_OVERWRITTEN: Rule = Rule {
    name: "slot-overwritten",
    severity: Warning,
    summary: "One body sets a slot twice.",
    why: "The last assignment wins, and the earlier move is lost. The original Gothic 1 has two of these. \
          Replacing a prototype's slot is fine.",
    fix: Some("Move the later one to a free slot (unsafe), or remove the lost one (editor only)."),
    example: &[(
        SCRIPT,
        "instance FA_ENEMY_PREHIT_22 (C_FightAI)\n{\n    move[0] = MOVE_STRAFE;\n    move[0] = MOVE_PARADE;\n};\n",
    )],
};

pub static SLOT_GAP: Rule = Rule {
    name: "slot-gap",
    severity: Warning,
    summary: "A move comes after an empty slot.",
    why: "The engine picks only from the slots before the first empty one. The snapper of the original Gothic 2 has such a gap.",
    fix: Some("Close the gap (unsafe)."),
    example: &[(
        SCRIPT,
        "instance FA_MY_W_FOCUS_22 (C_FightAI)\n{\n    move[0] = MOVE_ATTACK;\n    move[2] = MOVE_STRAFE;\n};\n",
    )],
};

pub static UNKNOWN_SITUATION: Rule = Rule {
    name: "unknown-situation",
    severity: Warning,
    summary: "The engine never asks for an instance of this name.",
    why: "It looks for `FA_<situation>_<tactic>`, with the number in plain decimal, so `_04` is never found. \
          The original Gothic 1 has no `_MAG` situations.",
    fix: Some("Correct the name (unsafe)."),
    example: &[(SCRIPT, "instance FA_MY_W_FOKUS_22 (C_FightAI) {};\n")],
};

pub static TACTIC_OUT_OF_RANGE: Rule = Rule {
    name: "tactic-out-of-range",
    severity: Warning,
    summary: "A tactic's number is not below `MAX_FIGHTAI`.",
    why: "The engine loads tactics up to `MAX_FIGHTAI` - 1, and none if that constant is missing. \
          The original starts at 0, OpenGothic at 1.",
    fix: Some("Raise `MAX_FIGHTAI` (unsafe)."),
    example: &[(
        SCRIPT,
        "const int MAX_FIGHTAI = 50;\ninstance FA_MY_W_FOCUS_50 (C_FightAI) {};\n",
    )],
};

pub static INERT_MOVE: Rule = Rule {
    name: "inert-move",
    severity: Warning,
    summary: "A slot holds a number that does nothing in the chosen engine.",
    why: "It is picked like any other move. The `engine` setting decides: \
          `MOVE_TURNTOHIT` works only in OpenGothic, and `MOVE_RUNBACK`, `MOVE_STANDUP` and move 22 only in the original.",
    fix: None,
    example: &[(
        SCRIPT,
        "instance FA_MY_W_FOCUS_22 (C_FightAI)\n{\n    move[0] = MOVE_TURNTOHIT;\n};\n",
    )],
};

pub static MIXED_TACTICS: Rule = Rule {
    name: "mixed-tactics",
    severity: Warning,
    summary: "An instance has another number than the rest of its file.",
    why: "After copying a tactic, one number left unchanged gives its moves to the wrong monster. \
          Several whole tactics in one file are fine.",
    fix: Some("Give it the file's number (unsafe)."),
    example: &[(
        SCRIPT,
        "instance FA_MY_W_RUNTO_22 (C_FightAI) {};\ninstance FA_MY_W_FOCUS_22 (C_FightAI) {};\n\
         instance FA_MY_G_RUNTO_18 (C_FightAI) {};\ninstance FA_MY_G_FOCUS_22 (C_FightAI) {};\n",
    )],
};

pub static FILE_NOT_INCLUDED: Rule = Rule {
    name: "file-not-included",
    severity: Warning,
    summary: "The list above a script doesn't reach it.",
    why: "It is never compiled, so nothing of it exists in the game. \
          A content script gets this only while it is open in the editor, since most mods keep some spare ones.",
    fix: Some(
        "Add the file to its list (unsafe; for a content script, editor only). If it is a copy of a listed one, give its tactic a free number first (editor only).",
    ),
    example: &[
        ("Fight.src", "// FAI_Wolf.d\n"),
        (SCRIPT, "instance FA_MY_W_FOCUS_22 (C_FightAI) {};\n"),
    ],
};

pub static IDLE_SITUATION: Rule = Rule {
    name: "idle-situation",
    severity: Hint,
    summary: "A tactic has no move for a situation that every fight reaches.",
    why: "In the original the NPC stands still there, and in OpenGothic it goes on to its next situation. \
          The situations are `MY_W_FOCUS`, `MY_W_NOFOCUS`, `MY_G_RUNTO`, `MY_G_FOCUS`, `MY_FK_FOCUS` and `MY_G_FK_NOFOCUS`.",
    fix: None,
    example: &[(SCRIPT, "instance FA_MY_W_FOCUS_22 (C_FightAI) {};\n")],
};

pub static UNDEFINED_TACTIC: Rule = Rule {
    name: "undefined-tactic",
    severity: Warning,
    summary: "A content script names a tactic number that no instance has.",
    why: "Gothic.src and Fight.src compile apart, and no compiler checks the number that links them. \
          Needs the content scripts, with at least one `FAI_` constant.",
    fix: Some(
        "Take the number of the unused tactic whose file is named after the constant (unsafe).",
    ),
    example: MISMATCHED_PROJECT,
};

pub static UNUSED_TACTIC: Rule = Rule {
    name: "unused-tactic",
    severity: Hint,
    summary: "No constant or literal in the content scripts has a tactic's number.",
    why: "No NPC can be given the tactic. Needs the content scripts, with at least one `FAI_` constant.",
    fix: Some("Declare a constant for it, named after its file (unsafe)."),
    example: MISMATCHED_PROJECT,
};

pub static UNDECLARED_TACTIC: Rule = Rule {
    name: "undeclared-tactic",
    severity: Warning,
    summary: "An NPC is given a tactic's constant that no script declares.",
    why: "The compiler stops, unless the constant is in a script that combat-ls can't see. If it sees all, this is an error. \
          Needs the content scripts, with at least one other `FAI_` constant.",
    fix: Some("Correct the spelling (unsafe)."),
    example: &[
        ("Fight.src", ""),
        ("Gothic.src", "Boss.d\n"),
        (
            "Boss.d",
            "const int FAI_BOSS = 0;\ninstance Boss (C_Npc) { fight_tactic = FAI_BOS; };\n",
        ),
    ],
};

pub static TACTIC_OVERWRITTEN: Rule = Rule {
    name: "tactic-overwritten",
    severity: Hint,
    summary: "One body sets `fight_tactic` twice.",
    why: "The last one counts, so changing the first has no effect. \
          Replacing a prototype's tactic is fine, and so is setting it within an `if`.",
    fix: Some("Remove the earlier line (editor only)."),
    example: &[
        ("Fight.src", ""),
        ("Gothic.src", "Boss.d\n"),
        (
            "Boss.d",
            "instance Boss (C_Npc)\n{\n    fight_tactic = FAI_HUMAN_MASTER;\n    fight_tactic = FAI_HUMAN_COWARD;\n};\n",
        ),
    ],
};

pub const HOW_TO_GET_THE_MOVES: &str = "Put the game's FIGHT.DAT in a folder `_compiled` beside the folder of the scripts, \
     or set `game-dir` in combat-ls.toml to the folder of the game.";

pub static UNKNOWN_MOVES: Rule = Rule {
    name: "unknown-moves",
    severity: Hint,
    summary: "A mod has only content scripts, and the game's compiled tactics weren't found.",
    why: "Such a mod runs on the game's `FIGHT.DAT`. combat-ls looks for it in `../_compiled`, then in the installed game and its archives. \
          Without it, the NPCs' values are still shown and checked, but not their moves.",
    fix: None,
    example: &[
        ("Gothic.src", "Constants.d\n"),
        ("Constants.d", "const int FAI_WOLF = 22;\n"),
    ],
};

pub static UNDECLARED_NAME: Rule = Rule {
    name: "undeclared-name",
    severity: Error,
    summary: "A content script uses a name or a field that is not declared, or not yet.",
    why: "The compiler stops. Each name is reported once, where it is first used. Only a name that is read may be \
          declared later. The rule needs every script that Gothic.src lists, and is silent in a Ninja patch. \
          A function that a plugin may bring is a warning, until you list it in the setting `plugin-functions`.",
    fix: Some("Correct the spelling (unsafe)."),
    example: &[
        ("Fight.src", ""),
        ("Gothic.src", "Boss.d\n"),
        (
            "Boss.d",
            "class C_Npc { var int guild; };\nconst int GIL_TROLL = 46;\ninstance Boss (C_Npc) { guild = GIL_TROL; };\n",
        ),
    ],
};

pub static WRONG_CONSTANT: Rule = Rule {
    name: "wrong-constant",
    severity: Warning,
    summary: "A constant of another family stands in `attribute[]`, `protection[]`, `damage[]` or `damagetype`.",
    why: "The compiler sees only the number, which means something else there. `attribute` takes `ATR_`, \
          `protection` takes `PROT_`, `damage` takes `DAM_INDEX_`, and `damagetype` takes `DAM_`. \
          The second and the third have the same numbers, so mixing those two is fine.",
    fix: Some("Take the constant of the right family, if there is one with that ending (unsafe)."),
    example: &[
        ("Fight.src", ""),
        ("Gothic.src", "Boss.d\n"),
        (
            "Boss.d",
            "instance Boss (C_Npc) { protection[DAM_EDGE] = 100; };\n",
        ),
    ],
};

pub static HITPOINTS_ABOVE_MAXIMUM: Rule = Rule {
    name: "hitpoints-above-maximum",
    severity: Warning,
    summary: "An NPC spawns with more hit points than its maximum.",
    why: "Usually one of the two lines was changed and the other forgotten. No NPC of the original games has this. \
          If a prototype or a helper causes it, it is reported there, once. Fewer hit points than the maximum are fine.",
    fix: Some("Lower the hit points, or raise the maximum (editor only)."),
    example: &[
        ("Fight.src", ""),
        ("Gothic.src", "Boss.d\n"),
        (
            "Boss.d",
            "instance Boss (C_Npc)\n{\n    attribute[ATR_HITPOINTS_MAX] = 60;\n    attribute[ATR_HITPOINTS] = 600;\n};\n",
        ),
    ],
};

pub static WEAPON_TOO_HEAVY: Rule = Rule {
    name: "weapon-too-heavy",
    severity: Warning,
    summary: "An NPC equips a weapon whose needs it doesn't meet.",
    why: "Gothic 2's original engine probably leaves such a weapon unused. That is inferred from a mod that had to fix it. \
          For a bow or a crossbow it is only a hint. OpenGothic doesn't check the needs and Gothic 1 seems not to, \
          so there the rule is silent.",
    fix: None,
    example: &[
        ("combat-ls.toml", "game = \"gothic2\"\n"),
        ("Fight.src", ""),
        ("Gothic.src", "Boss.d\n"),
        (
            "Boss.d",
            "instance ItMw_Axe (C_Item) { mainflag = ITEM_KAT_NF; cond_atr[2] = ATR_STRENGTH; cond_value[2] = 90; };\n\
             instance Boss (C_Npc) { attribute[ATR_STRENGTH] = 50; EquipItem (self, ItMw_Axe); };\n",
        ),
    ],
};

pub static ITEM_TEXT_DIFFERS: Rule = Rule {
    name: "item-text-differs",
    severity: Hint,
    summary: "The inventory shows another damage, protection, need or number of hands than the item has.",
    why: "`TEXT` and `COUNT` are free text, which nothing ties to the real values. The lines are known by the games' own \
          constants, such as `NAME_Damage`. One sword of the original Gothic 1 has this mistake; some mods do it on purpose.",
    fix: Some("Show the real value (unsafe)."),
    example: &[
        ("Fight.src", ""),
        ("Gothic.src", "Axe.d\n"),
        (
            "Axe.d",
            "const string NAME_Damage = \"Damage:\";\ninstance ItMw_Axe (C_Item)\n{\n    mainflag = ITEM_KAT_NF;\n    \
             damageTotal = 60;\n    TEXT[2] = NAME_Damage;\n    COUNT[2] = 50;\n};\n",
        ),
    ],
};
