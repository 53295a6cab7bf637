//! The page of each COMBAT.INI rule.

use crate::ide::Rule;
use crate::ide::Severity::{Error, Hint, Warning};

pub static RULES: [&Rule; 35] = [
    &SCAN_CUTOFF,
    &UNLOADED_SECTION,
    &COMBO_PAST_CUTOFF,
    &COMBO_MISSING_ATTACK,
    &NESTED_COMBO,
    &COMBO_COUNT,
    &MISSING_FIELD,
    &INVALID_NUMBER,
    &UNKNOWN_VALUE,
    &NEVER_HITS,
    &UNBLOCKABLE,
    &LATE_BLOCK,
    &OUT_OF_REACH,
    &NEVER_PICKED,
    &UNKNOWN_KEY,
    &UNKNOWN_SECTION,
    &MISNUMBERED_SECTION,
    &DUPLICATE_KEY,
    &DUPLICATE_SECTION,
    &IGNORED_KEY,
    &MALFORMED_LINE,
    &TAUNT_PAST_LIMIT,
    &TAUNT_LABEL,
    &UNKNOWN_LABEL,
    &UNKNOWN_SOUND,
    &ACTOR_MOVE_UNLOADED,
    &ACTOR_LACKS_ANIMATION,
    &UNUSED_ATTACK,
    &PATCH_CASE,
    &PATCH_FILE_NAME,
    &PATCH_LOST_HEADER,
    &PATCH_SIDE_EFFECT,
    &PATCH_CONFLICT,
    &MOD_LIST,
    &UNLISTED_MOD,
];

const INI: &str = "COMBAT.INI";
const ORIGINAL: &str = "backup/COMBAT.INI";
const PATCH: &str = "Mods/Mine/INI Changes.txt";
const LIST: &str = "Mod List.txt";

pub static SCAN_CUTOFF: Rule = Rule {
    name: "scan-cutoff",
    severity: Error,
    summary: "The scan for attacks or defences stops early, and later sections never load.",
    why: "The engine counts up from `attack00` and stops at the first number that is absent or has neither `type` \
          nor `damage`. It counts up from `defend00` too, and stops where `max_range` loads as 0. \
          The order in the file doesn't matter. Where a mod lower in `Mod List.txt` fills a patch's gap, this is only a hint.",
    fix: Some(
        "Put a lost header back, fill each gap with a harmless placeholder, or give the section what the scan looks for, \
         so that later numbers stay as the maps know them (unsafe). If another mod has the section, turn that on (editor only).",
    ),
    example: &[(INI, "[attack00]\ndamage=4\n\n[attack02]\ndamage=6\n")],
};

pub static UNLOADED_SECTION: Rule = Rule {
    name: "unloaded-section",
    severity: Hint,
    summary: "A section lies past the scan cutoff, and nothing reads it.",
    why: "Editors fade its header. It loads again once the `scan-cutoff` is fixed.",
    fix: None,
    example: &[(INI, "[attack01]\ndamage=4\n\n[attack02]\ndamage=6\n")],
};

pub static COMBO_PAST_CUTOFF: Rule = Rule {
    name: "combo-past-cutoff",
    severity: Warning,
    summary: "A combo's step names an attack past the scan cutoff.",
    why: "A combo reads the named section directly, so the step probably still plays (inferred). \
          The attack is not in the table, so no actor can select it by itself.",
    fix: None,
    example: &[(
        INI,
        "[attack00]\ntype=2\nnum_attacks=1\nattack00=2\n\n[attack02]\ndamage=6\n",
    )],
};

pub static COMBO_MISSING_ATTACK: Rule = Rule {
    name: "combo-missing-attack",
    severity: Error,
    summary: "A combo's step names a section that doesn't exist.",
    why: "The step probably reads as all zeros (inferred): it never hits, and it pulls the combo's minimum range to 0.",
    fix: Some("Add a placeholder, or turn on the mod that has the attack (editor only)."),
    example: &[(INI, "[attack00]\ntype=2\nnum_attacks=1\nattack00=7\n")],
};

pub static NESTED_COMBO: Rule = Rule {
    name: "nested-combo",
    severity: Warning,
    summary: "A combo's step names a combo.",
    why: "The engine probably reads that section as one plain move (inferred), and a combo has none of a move's fields.",
    fix: None,
    example: &[(INI, "[attack00]\ntype=2\nnum_attacks=1\nattack00=0\n")],
};

pub static COMBO_COUNT: Rule = Rule {
    name: "combo-count",
    severity: Error,
    summary: "`num_attacks` is not 1, 2 or 3.",
    why: "A combo has room for three moves, and with none it does nothing.",
    fix: Some("Match the count to the steps (unsafe)."),
    example: &[(INI, "[attack00]\ntype=2\nnum_attacks=4\n")],
};

pub static MISSING_FIELD: Rule = Rule {
    name: "missing-field",
    severity: Warning,
    summary: "A field is omitted or empty, and loads as 0.",
    why: "A move without `collide_duration` never hits, and one without `animation` plays a turn. \
          A section gets one finding that lists all it lacks. \
          For `force`, `defense` and the keys of `[misc]` other than `max_taunts`, this is only a hint.",
    fix: Some(
        "Add the fields as 0 (safe). In `[misc]` add the original game's values, \
         and in a combo match `num_attacks` to the steps (unsafe).",
    ),
    example: &[(INI, "[attack00]\ntype=0\ndamage=6\n")],
};

pub static INVALID_NUMBER: Rule = Rule {
    name: "invalid-number",
    severity: Error,
    summary: "A value is not a 32-bit decimal number or a switch word.",
    why: "The engine takes signed decimals and `yes`, `on`, `true`, `no`, `off` and `false`. \
          What it does with anything else is undocumented; combat-ls goes on with the leading digits, or 0.",
    fix: Some(
        "Write the number behind a name, hex or quotes, or start a trailing comment with `;` (unsafe).",
    ),
    example: &[(INI, "[attack00]\ndamage=1.5\n")],
};

pub static UNKNOWN_VALUE: Rule = Rule {
    name: "unknown-value",
    severity: Warning,
    summary: "A type, elevation, defence slot or animation is outside the engine's table.",
    why: "Animation groups run from 0 to 177. The engine adds 97 to an attack's or a defence's value, \
          and 152 to a taunt's, so the group's own number is too high.",
    fix: Some("Turn a group's number into the value that plays it (unsafe)."),
    example: &[(INI, "[attack00]\ntype=0\nanimation=102\n")],
};

pub static NEVER_HITS: Rule = Rule {
    name: "never-hits",
    severity: Warning,
    summary: "A move with damage can never hit.",
    why: "It hits only during `collide_duration` frames and, unless it has a sphere, \
          only a target strictly between `min_range` and `max_range`. In a combo, the first step's range counts for all. \
          With a negative sphere it probably never hits, nor if `arc` and `arc_center` add up to 0 or less, which is only a hint.",
    fix: None,
    example: &[(INI, "[attack00]\ndamage=6\ncollide_duration=0\n")],
};

pub static UNBLOCKABLE: Rule = Rule {
    name: "unblockable",
    severity: Hint,
    summary: "A move with damage can't be blocked.",
    why: "A block needs a block window. It probably also needs a `defense` from 1 to 4, and the window to be open when the move hits (inferred).",
    fix: None,
    example: &[(
        INI,
        "[attack00]\ndamage=6\nmax_range=35000\narc=256\ncollide_duration=2\ndefense=1\ndefend_duration=-1\n",
    )],
};

pub static LATE_BLOCK: Rule = Rule {
    name: "late-block",
    severity: Hint,
    summary: "No enemy can start to block before the hit.",
    why: "An enemy blocks if the hit will come strictly inside his defence's window. That probably can't be if the window has \
          fewer than two frames, or if one of the player's moves hits no later than it opens (inferred).",
    fix: None,
    example: &[(
        INI,
        "[defend00]\nmax_range=40000\n\n[defend01]\nmax_range=40000\ncollide_duration=1\n",
    )],
};

pub static OUT_OF_REACH: Rule = Rule {
    name: "out-of-reach",
    severity: Hint,
    summary: "An enemy stops before one of his attacks is in range.",
    why: "The distance that he keeps comes from the ranges of all his attacks, so a longer one can put a short one out of reach (inferred). \
          In the example an enemy has attack 1, which reaches only as far as its first step. Needs the game folder.",
    fix: None,
    example: &[(
        INI,
        "[attack00]\ndamage=6\nmax_range=20000\n\n[attack01]\ntype=2\nnum_attacks=2\nattack00=0\nattack01=2\n\n[attack02]\ndamage=6\nmax_range=55000\n",
    )],
};

pub static NEVER_PICKED: Rule = Rule {
    name: "never-picked",
    severity: Hint,
    summary: "An enemy has an attack that he all but never picks.",
    why: "On level ground he drops an attack whose `elevation` isn't 0, and he doesn't play his slots for jumps and for disarming (inferred). \
          In the example, an enemy has attack 1. Needs the game folder.",
    fix: None,
    example: &[(
        INI,
        "[attack00]\ndamage=6\n\n[attack01]\ndamage=6\nelevation=1\n",
    )],
};

pub static UNKNOWN_KEY: Rule = Rule {
    name: "unknown-key",
    severity: Warning,
    summary: "The engine reads no such key in this kind of section.",
    why: "The line does nothing, and the field that was meant loads as 0.",
    fix: Some("Correct the spelling (unsafe)."),
    example: &[(INI, "[attack00]\ntype=0\ndamge=6\n")],
};

pub static UNKNOWN_SECTION: Rule = Rule {
    name: "unknown-section",
    severity: Warning,
    summary: "The engine reads no section of this name.",
    why: "It asks only for `misc`, `attackNN`, `defendNN` and `tauntNN`.",
    fix: Some("Correct the spelling (unsafe)."),
    example: &[(INI, "[defense00]\nmax_range=40000\n")],
};

pub static MISNUMBERED_SECTION: Rule = Rule {
    name: "misnumbered-section",
    severity: Warning,
    summary: "A section's number has too few or too many digits.",
    why: "The engine asks for sections by name, with at least two digits, \
          so it probably never finds `[attack5]` or `[attack005]` (inferred).",
    fix: Some("Correct the number (unsafe)."),
    example: &[(INI, "[attack0]\ndamage=6\n")],
};

pub static DUPLICATE_KEY: Rule = Rule {
    name: "duplicate-key",
    severity: Warning,
    summary: "A key is set twice in one section.",
    why: "The engine reads the first one, even if it is empty. \
        Where a patch changes an existing section, the mod manager keeps the last one instead.",
    fix: Some(
        "Remove the later line (safe if it has the same value, else unsafe), or the first (editor only). \
        Where the lines may be a section that has lost its header, only the editor offers either.",
    ),
    example: &[(INI, "[attack00]\ndamage=6\ndamage=12\n")],
};

pub static DUPLICATE_SECTION: Rule = Rule {
    name: "duplicate-section",
    severity: Warning,
    summary: "Two sections have one name.",
    why: "The engine reads the first one, and probably nothing of the second (inferred). \
        In a patch it is an error: at the second header, the mod manager drops all lines under the first.",
    fix: Some(
        "Remove the later section (safe if it only repeats the first, else unsafe). In a patch, join the two (unsafe).",
    ),
    example: &[(INI, "[attack00]\ndamage=6\n\n[attack00]\ndamage=12\n")],
};

pub static IGNORED_KEY: Rule = Rule {
    name: "ignored-key",
    severity: Warning,
    summary: "A real key stands where the engine doesn't read it.",
    why: "A combo reads only `type`, `num_attacks` and that many steps. Any other attack reads no count and no steps.",
    fix: Some("Remove a move's field from a combo, or match `num_attacks` to the steps (unsafe)."),
    example: &[(
        INI,
        "[attack00]\ndamage=6\n\n[attack01]\ntype=2\nnum_attacks=1\nattack00=0\ndamage=20\n",
    )],
};

pub static MALFORMED_LINE: Rule = Rule {
    name: "malformed-line",
    severity: Warning,
    summary: "A line is not a header, an entry or a comment, or stands above the first header.",
    why: "The engine takes nothing from it, and `fmt` leaves a file with such a line alone. \
        In a patch, a line that doesn't start with a space is an error, even if it is a comment: \
        the mod manager takes it for the name of a file, and drops the lines below it.",
    fix: Some("Add the missing `=` or bracket, or indent the patch's lines with spaces (unsafe)."),
    example: &[(INI, "[attack00]\ntype=0\ndamage 6\n")],
};

pub static TAUNT_PAST_LIMIT: Rule = Rule {
    name: "taunt-past-limit",
    severity: Warning,
    summary: "A taunt's number is not below `max_taunts`.",
    why: "The taunt table has `max_taunts` places, counted from 0, and the engine reads no more.",
    fix: Some("Raise `max_taunts` (unsafe)."),
    example: &[(
        INI,
        "[misc]\nmax_taunts=600\n\n[taunt600]\ntype=0\nrtx_label=za54\n",
    )],
};

pub static TAUNT_LABEL: Rule = Rule {
    name: "taunt-label",
    severity: Warning,
    summary: "A label is not four characters long.",
    why: "The engine keeps the first four bytes of `rtx_label`, and every label in ENGLISH.RTX has four.",
    fix: Some("Keep the first four characters (editor only)."),
    example: &[(INI, "[taunt00]\ntype=0\nrtx_label=za541\n")],
};

pub static UNKNOWN_LABEL: Rule = Rule {
    name: "unknown-label",
    severity: Warning,
    summary: "ENGLISH.RTX has no line with this label.",
    why: "The taunt has nothing to play. Lines that a mod adds in its `RTX Changes.txt` count too. Needs the game folder.",
    fix: None,
    example: &[(
        INI,
        "[misc]\nmax_taunts=1\n\n[taunt00]\ntype=0\nrtx_label=nope\n",
    )],
};

pub static UNKNOWN_SOUND: Rule = Rule {
    name: "unknown-sound",
    severity: Warning,
    summary: "MAIN.SFX has no sound with this number.",
    why: "Sounds count from 0, and the original game has 118. Needs the game folder.",
    fix: None,
    example: &[(INI, "[misc]\nsword_clank_1=118\n")],
};

pub static ACTOR_MOVE_UNLOADED: Rule = Rule {
    name: "actor-move-unloaded",
    severity: Warning,
    summary: "An actor names an attack or a defence that doesn't load, or has taunts past `max_taunts`.",
    why: "Maps name attacks, defences and taunts by number alone. In the example, an actor has attack 1 in a slot. \
        Actors that never fight are left out. Needs the game folder.",
    fix: Some("For taunts, raise `max_taunts` (unsafe). Else add a placeholder (editor only)."),
    example: &[(INI, "[attack00]\ndamage=6\n")],
};

pub static ACTOR_LACKS_ANIMATION: Rule = Rule {
    name: "actor-lacks-animation",
    severity: Hint,
    summary: "An actor that uses a move lacks its animation, or the animation ends before the move can hit.",
    why: "Each actor has its own animation groups. In the example, an actor with attack 1 in a slot can't swim. \
          Scripts can change slots while the game runs, so this is a hint. Needs the game folder.",
    fix: None,
    example: &[(
        INI,
        "[attack00]\ndamage=6\n\n[attack01]\ndamage=6\nanimation=45\n",
    )],
};

pub static UNUSED_ATTACK: Rule = Rule {
    name: "unused-attack",
    severity: Hint,
    summary: "A mod adds an attack that no actor has and no combo plays.",
    why: "Actors name their attacks by number in the maps, so a new number does nothing by itself. \
        Needs the game folder. There is no such hint while a mod has a `Map Changes.txt`, which combat-ls doesn't follow.",
    fix: None,
    example: &[
        (ORIGINAL, "[attack00]\ndamage=6\n\n[attack01]\ndamage=6\n"),
        (PATCH, "COMBAT.INI\n  [attack02]\n  damage = 12\n"),
    ],
};

pub static PATCH_CASE: Rule = Rule {
    name: "patch-case",
    severity: Warning,
    summary: "The mod manager would add a key or section instead of replacing it.",
    why: "The manager matches names by exact case, so it adds `Damage` after `damage`, and the engine reads the first. \
          It also mangles a header with a comment after it, so that the whole section is lost, which is an error.",
    fix: Some(
        "Spell the name as the original does, or move the comment to a line of its own (unsafe).",
    ),
    example: &[
        (ORIGINAL, "[attack00]\ndamage=6\n"),
        (PATCH, "COMBAT.INI\n  [attack00]\n  Damage = 12\n"),
    ],
};

pub static PATCH_FILE_NAME: Rule = Rule {
    name: "patch-file-name",
    severity: Error,
    summary: "The mod manager drops a patch's lines, because the name of their file is missing or wrong.",
    why: "The name must be exactly `COMBAT.INI`, alone at the start of its line. Another letter case, an indent, \
        a comment after it, or a byte-order mark (BOM) before it loses every line below.",
    fix: Some("Add or correct the name (unsafe)."),
    example: &[(PATCH, "combat.ini\n  [attack00]\n  damage = 12\n")],
};

pub static PATCH_LOST_HEADER: Rule = Rule {
    name: "patch-lost-header",
    severity: Error,
    summary: "Lines of a patch have lost their header, and so change the section above them.",
    why: "The header is deleted, or has become a comment. The mod manager puts the lines into the section above, \
        where they replace its values. If the game has the other section anyway, this is a warning.",
    fix: Some("Put the header back (unsafe if the game misses that section, else editor only)."),
    example: &[
        (ORIGINAL, "[attack00]\ndamage=6\n\n[attack01]\ndamage=9\n"),
        (
            PATCH,
            "COMBAT.INI\n  [attack00]\n  force = 5\n  ; [attack01]\n  damage = 12\n",
        ),
    ],
};

pub static PATCH_SIDE_EFFECT: Rule = Rule {
    name: "patch-side-effect",
    severity: Error,
    summary: "Applying the patch changes values that it doesn't set.",
    why: "The mod manager rewrites the whole original. It loses a section whose header has a comment after it, \
        and of a repeated section or key it keeps the last, where the engine read the first.",
    fix: Some("Set the lost values in the patch (unsafe)."),
    example: &[
        (
            ORIGINAL,
            "[attack00]\ndamage=6\n\n[attack01] ; troll\ndamage=9\n",
        ),
        (PATCH, "COMBAT.INI\n  [attack00]\n  damage = 12\n"),
    ],
};

pub static PATCH_CONFLICT: Rule = Rule {
    name: "patch-conflict",
    severity: Warning,
    summary: "Two enabled mods set one key to different values, or both add one section.",
    why: "Mods apply from the top of `Mod List.txt` down, so the lower one wins. Both patches get the warning. \
        If one mod is meant to override the other, silence it with an `allow` comment.",
    fix: Some("Give one of two added sections a free number (editor only)."),
    example: &[
        (LIST, "true\tMine\ntrue\tTheirs\n"),
        (PATCH, "COMBAT.INI\n  [attack00]\n  damage = 12\n"),
        (
            "Mods/Theirs/INI Changes.txt",
            "COMBAT.INI\n  [attack00]\n  damage = 3\n",
        ),
        (ORIGINAL, "[attack00]\ndamage=6\n"),
    ],
};

pub static MOD_LIST: Rule = Rule {
    name: "mod-list",
    severity: Warning,
    summary: "A line of `Mod List.txt` can't be read, names a mod that isn't there, or repeats one.",
    why: "Each line is `true` or `false`, one tab, and the name of a folder in `Mods`. A line without a tab, even an empty one, \
        is an error: going by its source code, the mod manager then doesn't start. \
        A space or a byte-order mark (BOM) before `true` turns the mod off.",
    fix: Some(
        "Put a tab before the name, correct the name, or remove the empty line or the space (unsafe).",
    ),
    example: &[(LIST, "true Mine\n"), (PATCH, "COMBAT.INI\n")],
};

pub static UNLISTED_MOD: Rule = Rule {
    name: "unlisted-mod",
    severity: Warning,
    summary: "`Mod List.txt` has no line for this mod.",
    why: "The mod manager applies only the mods that its list turns on. The patch is checked as if it were the last of them.",
    fix: Some("Add the mod to the list, or correct the line of its old name (editor only)."),
    example: &[(LIST, ""), (PATCH, "COMBAT.INI\n")],
};
