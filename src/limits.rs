//! Bounds on input, each far above real use. `docs/limits.md` lists them.

/// Bytes in a text file. The original COMBAT.INI has 54 KB.
pub const FILE_BYTES: usize = 4 << 20;

/// Bytes in one LSP message.
pub const MESSAGE_BYTES: usize = 32 << 20;

/// Depth of brackets and blocks in a script, and of `.src` files that list each other.
pub const NESTING: usize = 64;

/// Files that one `.src` reaches. Gothic 2's content has about 1,750.
pub const PROJECT_FILES: usize = 20_000;

/// Bytes of all scripts in a Fight project together. Gothic 2's has 125 KB.
pub const PROJECT_BYTES: usize = 16 << 20;

/// Steps in the run of one NPC's body: one for each name, number or operator. The games need under 10,000.
pub const RUN_STEPS: usize = 100_000;

/// Steps in all runs of a mod's damage code for one hit, which is run once for each way that its rolls can fall.
pub const ROLL_STEPS: usize = 1_000_000;

/// Calls and `if` blocks within each other in such a run, and prototypes of prototypes.
pub const RUN_DEPTH: usize = 128;

/// Calls of engine functions that one such run keeps, such as `CreateInvItem`.
pub const RUN_EFFECTS: usize = 4_096;

/// Values in one instance, or in the locals of one function. Gothic 2's `Gil_Values` has about 2,000.
pub const OBJECT_SLOTS: usize = 16_384;

/// Functions that lead to `AI_ReadySpell`, up to which an NPC's spells are worked out. The games have under 10.
pub const SPELL_FUNCTIONS: usize = 256;

/// Changed declarations in the run of one NPC, up to which `diff` finds out which of them changed a value.
pub const CAUSES_PER_NPC: usize = 32;

/// Items that a hero in the settings has on.
pub const ITEMS_OF_A_HERO: usize = 100;

/// Hit points up to which the mean number of hits is worked out.
pub const HIT_POINTS_FOR_MEAN: usize = 100_000;

/// Blows in one animation of a model script. The games have up to four.
pub const BLOWS_PER_ANIMATION: usize = 32;

/// Bytes of the model scripts that are read for a project. The largest, HUMANS.MDS, has about 200 KB.
pub const MODEL_BYTES: usize = 32 << 20;

/// Bytes in a `GOTHIC.DAT`. Gothic 1's has 3.6 MB.
pub const COMPILED_BYTES: usize = 64 << 20;

/// Files and folders in one archive.
pub const ARCHIVE_ENTRIES: usize = 500_000;

/// Folders, and entries in them, that the server searches below a folder that is open in the editor.
pub const SEARCHED_FOLDERS: usize = 5_000;
pub const SEARCHED_ENTRIES: usize = 100_000;

/// Bytes of all content scripts of a project together. Gothic 2's have 12 MB.
pub const CONTENT_BYTES: usize = 256 << 20;

/// Findings shown for one file.
pub const FINDINGS_PER_FILE: usize = 1_000;

/// Findings in one file that a pass of `--fix` looks at.
pub const FIXES_PER_FILE: usize = 50_000;

/// Passes of `--fix`. One fix can uncover the next.
pub const FIX_PASSES: usize = 32;

/// Places that one code lens leads to. Its title counts them all.
pub const PLACES_PER_LENS: usize = 100;

/// Actors' lists of taunts that a report draws. The original file has 32 blocks of them.
pub const REPORT_TAUNT_LISTS: usize = 500;

/// Records in one table of a Redguard game file. ENGLISH.RTX has 4,866.
pub const GAME_RECORDS: usize = 100_000;

/// Bytes read from one Redguard game file.
pub const GAME_BYTES: usize = 16 << 20;

/// Mods that a `Mod List.txt` turns on.
pub const ENABLED_MODS: usize = 200;

/// Bytes of the original and of all enabled patches. A section that several patches change counts once for each.
/// A mod that is turned off is checked in a stack of its own, and all those stacks together have this limit too.
pub const STACK_BYTES: usize = 12 << 20;

/// Names of the content scripts that one completion lists: where anything may stand, and where the place narrows them.
pub const NAMES_PER_COMPLETION: usize = 100;
pub const NAMES_PER_PLACE: usize = 5_000;

/// Names of one project's content scripts that a search for symbols gives.
pub const NAMES_PER_SEARCH: usize = 200;
