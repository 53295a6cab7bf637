//! Engine facts, as tables. "Original" is Gothic 2's engine; Gothic 1's is inferred to match.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Game {
    Gothic1,
    Gothic2,
}

impl Game {
    pub const ALL: [Self; 2] = [Self::Gothic1, Self::Gothic2];

    /// As in settings and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Gothic1 => "gothic1",
            Self::Gothic2 => "gothic2",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Gothic1 => "Gothic 1",
            Self::Gothic2 => "Gothic 2",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    #[default]
    Original,
    OpenGothic,
}

impl Engine {
    pub const ALL: [Self; 2] = [Self::Original, Self::OpenGothic];

    /// As in settings and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Original => "original",
            Self::OpenGothic => "opengothic",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Original => "the original engine",
            Self::OpenGothic => "OpenGothic",
        }
    }

    pub fn first_tactic(self) -> i32 {
        i32::from(self == Self::OpenGothic)
    }

    /// What an NPC does in a situation without a move.
    pub fn when_empty(self) -> &'static str {
        match self {
            Self::Original => "the NPC stands still",
            Self::OpenGothic => "the NPC goes on to its next situation",
        }
    }
}

/// Both engines read this many slots, whatever size the class's array has.
pub const SLOTS: usize = 6;

/// The move that strikes one blow.
pub const ATTACK: i32 = 6;
pub const CLASS: &str = "C_FightAI";
pub const SLOT_ARRAY: &str = "move";
pub const TACTIC_LIMIT: &str = "MAX_FIGHTAI";
pub const INSTANCE_PREFIX: &str = "FA_";

/// In content scripts: the start of a tactic constant's name, and the NPC field that takes it.
pub const TACTIC_PREFIX: &str = "FAI_";
pub const TACTIC_FIELD: &str = "fight_tactic";

#[derive(Debug, PartialEq, Eq)]
pub struct Situation {
    pub name: &'static str,
    /// "priority 2", or the weapon that it is for.
    pub rank: &'static str,
    pub when: &'static str,
    pub role: Role,
    pub open_gothic: InOpenGothic,
    /// The move that a new instance starts with.
    pub usual_move: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Every fight gets here, so an NPC without a move for it is seen to idle.
    Core,
    Optional,
    /// Probably never reached in the original.
    Unreached,
    /// The original asks for it only in Gothic 2.
    Magic,
}

/// What OpenGothic does with a situation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InOpenGothic {
    AskedAlike,
    /// Words to follow "OpenGothic".
    AskedOtherwise(&'static str),
    NeverAsked,
    NotLoaded,
}

impl InOpenGothic {
    /// How it differs from the original, to follow "OpenGothic".
    pub fn difference(self) -> Option<&'static str> {
        match self {
            AskedAlike => None,
            AskedOtherwise(words) => Some(words),
            NeverAsked => Some("never asks for it"),
            NotLoaded => Some("doesn't load it"),
        }
    }
}

const fn situation(
    name: &'static str,
    rank: &'static str,
    when: &'static str,
    role: Role,
    usual_move: i32,
    open_gothic: InOpenGothic,
) -> Situation {
    Situation {
        name,
        rank,
        when,
        role,
        open_gothic,
        usual_move,
    }
}

use InOpenGothic::{AskedAlike, AskedOtherwise, NeverAsked, NotLoaded};
use Role::{Core, Magic, Optional, Unreached};

/// In the order in which the engine tries them.
#[rustfmt::skip]
pub static SITUATIONS: [Situation; 18] = [
    situation("ENEMY_PREHIT", "priority 1", "enemy about to hit", Optional, 3, AskedAlike),
    situation("ENEMY_STORMPREHIT", "priority 1", "enemy makes a storm attack", Optional, 5, AskedOtherwise("tries it before ENEMY_PREHIT")),
    situation("ENEMY_TURNTOHIT_FOCUS", "priority 1", "enemy turns to hit", Unreached, 4, NotLoaded),
    situation("MY_W_COMBO", "priority 2", "in a combo, in weapon range", Unreached, 6, NeverAsked),
    situation("MY_W_RUNTO", "priority 2", "running at an enemy in weapon range", Optional, 4, AskedAlike),
    situation("MY_W_STRAFE", "priority 2", "strafing in weapon range", Unreached, 4, AskedOtherwise("reads it as \"I was just hit\", and tries it first of all")),
    situation("MY_W_FOCUS", "priority 2", "enemy in weapon range and in focus", Core, 6, AskedAlike),
    situation("MY_W_NOFOCUS", "priority 2", "enemy in weapon range, not in focus", Core, 4, AskedOtherwise("also uses it as the last resort")),
    situation("MY_G_COMBO", "priority 3", "in a combo, in walking range", Unreached, 6, NeverAsked),
    situation("MY_G_RUNTO", "priority 3", "running at an enemy in walking range", Core, 6, AskedAlike),
    situation("MY_G_STRAFE", "priority 3", "strafing in walking range", Unreached, 4, NeverAsked),
    situation("MY_G_FOCUS", "priority 3", "enemy in walking range and in focus", Core, 1, AskedAlike),
    situation("MY_G_FK_NOFOCUS", "priority 3 and 4", "enemy in walking range or up to 30 m, not in focus", Core, 4, NeverAsked),
    situation("MY_FK_FOCUS", "priority 4", "enemy up to 30 m and in focus", Core, 1, NeverAsked),
    situation("MY_FK_FOCUS_FAR", "bow", "bow in hand, enemy in focus", Optional, 6, AskedOtherwise("also uses it as a fallback in melee")),
    situation("MY_FK_NOFOCUS_FAR", "bow", "bow in hand, enemy not in focus", Optional, 4, AskedOtherwise("also uses it as a fallback in melee")),
    situation("MY_FK_FOCUS_MAG", "magic", "spell in hand, enemy in focus", Magic, 6, AskedOtherwise("asks for it in both games, and picks between the two spell situations by range, not by focus")),
    situation("MY_FK_NOFOCUS_MAG", "magic", "spell in hand, enemy not in focus", Magic, 4, AskedOtherwise("asks for it in both games, and picks between the two spell situations by range, not by focus")),
];

impl Situation {
    /// Whether an engine looks an instance up by this name.
    pub fn exists(&self, game: Game, engine: Engine) -> bool {
        self.role != Magic || game == Game::Gothic2 || engine == Engine::OpenGothic
    }

    /// Whether an NPC without a move for it is worth a hint.
    pub fn needs_move(&self, engine: Engine) -> bool {
        self.role == Core && (engine == Engine::Original || self.open_gothic != NeverAsked)
    }

    /// Whether a fight can ever get to it.
    pub fn is_asked(&self, game: Game, engine: Engine) -> bool {
        match engine {
            Engine::Original => self.role != Unreached && self.exists(game, engine),
            Engine::OpenGothic => !matches!(self.open_gothic, NeverAsked | NotLoaded),
        }
    }

    /// Whether the NPC runs at its enemy, so that an attack is a storm attack.
    pub fn is_running(&self) -> bool {
        self.name.ends_with("_RUNTO")
    }

    /// Whether it is for fists or a melee weapon, and not for a bow or a spell.
    pub fn is_melee(&self) -> bool {
        !self.name.ends_with("_FAR") && self.role != Magic
    }

    /// The index of a situation that [`SITUATIONS`] has.
    pub fn row(name: &str) -> usize {
        SITUATIONS
            .iter()
            .position(|situation| situation.name == name)
            .expect("the name is in the table")
    }
}

/// The situation and tactic under which the engine looks for an instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lookup {
    /// An index into [`SITUATIONS`].
    pub row: usize,
    pub tactic: i32,
}

impl Lookup {
    /// `name` is in upper case. The number must be plain decimal: `_04` is never found.
    pub fn parse(name: &str) -> Option<Self> {
        let (situation, digits) = name.strip_prefix(INSTANCE_PREFIX)?.rsplit_once('_')?;
        let tactic = digits
            .parse()
            .ok()
            .filter(|_| digits == "0" || !digits.starts_with('0'))?;
        Some(Self {
            row: SITUATIONS
                .iter()
                .position(|known| known.name == situation)?,
            tactic,
        })
    }

    pub fn situation(self) -> &'static Situation {
        &SITUATIONS[self.row]
    }
}

impl fmt::Display for Lookup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{INSTANCE_PREFIX}{}_{}",
            self.situation().name,
            self.tactic
        )
    }
}

/// The engine sees only a slot's number; this is what each one means.
#[derive(Debug)]
pub struct Move {
    pub value: i32,
    /// Its name in the original scripts, if it has one.
    pub constant: Option<&'static str>,
    /// In a table of odds.
    pub label: &'static str,
    pub does: &'static str,
    pub kind: MoveKind,
    /// Its animations. Where the engine picks a side at random, this has one of them.
    pub plays: &'static [Step],
    pub open_gothic: Difference,
}

/// One animation of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Forward,
    Left,
    Right,
    Parade,
    JumpBack,
    Strafe,
    Run,
    Turn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MoveKind {
    Attack,
    Defence,
    Movement,
    Wait,
    /// Does nothing in the original.
    Inert,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Difference {
    Same,
    DoesNothing,
    /// A sentence.
    Other(&'static str),
    /// Its label there, and a sentence.
    Relabelled(&'static str, &'static str),
}

const fn named(
    value: i32,
    constant: &'static str,
    label: &'static str,
    does: &'static str,
    kind: MoveKind,
    plays: &'static [Step],
    open_gothic: Difference,
) -> Move {
    Move {
        value,
        constant: Some(constant),
        label,
        does,
        kind,
        plays,
        open_gothic,
    }
}

const fn state(value: i32, label: &'static str) -> Move {
    let does = "A state that the engine reports; as a move it does nothing.";
    Move {
        value,
        constant: None,
        label,
        does,
        kind: Inert,
        plays: &[],
        open_gothic: DoesNothing,
    }
}

use Difference::{DoesNothing, Other, Relabelled, Same};
use MoveKind::{Attack, Defence, Inert, Movement, Wait};
use Step::{Forward, JumpBack, Left, Parade, Right, Run, Strafe, Turn};

#[rustfmt::skip]
pub static MOVES: [Move; 24] = [
    named(1, "MOVE_RUN", "run", "Runs at the enemy.", Movement, &[Run], Same),
    named(2, "MOVE_RUNBACK", "back away", "Backs away.", Defence, &[], DoesNothing),
    named(3, "MOVE_JUMPBACK", "jump back", "Jumps back.", Defence, &[JumpBack], Same),
    named(4, "MOVE_TURN", "turn", "Turns to face the enemy.", Movement, &[Turn], Other("In OpenGothic it runs at an enemy outside weapon range, and jumps back from a very close one.")),
    named(5, "MOVE_STRAFE", "strafe", "Sidesteps, to a random side.", Movement, &[Strafe], Same),
    named(6, "MOVE_ATTACK", "attack", "Strikes one blow, or a storm attack when moving.", Attack, &[Forward], Same),
    named(7, "MOVE_SIDEATTACK", "side attack", "Strikes left, then right.", Attack, &[Left, Right], Same),
    named(8, "MOVE_FRONTATTACK", "front attack", "Strikes a side blow and a forward one.", Attack, &[Left, Forward], Same),
    named(9, "MOVE_TRIPLEATTACK", "triple attack", "Strikes forward, right, left; or left, right, forward.", Attack, &[Forward, Right, Left], Same),
    named(10, "MOVE_WHIRLATTACK", "whirl attack", "Strikes left, right, left, right.", Attack, &[Left, Right, Left, Right], Same),
    named(11, "MOVE_MASTERATTACK", "master attack", "Strikes left, right, then four times forward.", Attack, &[Left, Right, Forward, Forward, Forward, Forward], Same),
    state(12, "prehit state"),
    state(13, "combo zone state"),
    state(14, "posthit state"),
    named(15, "MOVE_TURNTOHIT", "turn to hit", "Has no effect in the original engine.", Inert, &[], Other("In OpenGothic it turns to the enemy.")),
    state(16, "storm prehit state"),
    named(17, "MOVE_PARADE", "block", "Blocks.", Defence, &[Parade], Same),
    named(18, "MOVE_STANDUP", "stand", "Stands.", Wait, &[], DoesNothing),
    named(19, "MOVE_WAIT", "wait 200 ms", "Waits 200 ms.", Wait, &[], Other("In OpenGothic it jumps back from a very close enemy, as its author saw the original do.")),
    state(20, "on ground state"),
    state(21, "stumble state"),
    Move { value: 22, constant: None, label: "next situation", does: "Tries the next situation.", kind: Movement, plays: &[], open_gothic: DoesNothing },
    named(23, "MOVE_WAIT_LONGER", "wait 400 ms", "Waits 400 ms in the original engine. Gothic 2 only.", Wait, &[], Relabelled("wait 300 ms", "In OpenGothic it waits 300 ms.")),
    named(24, "MOVE_WAIT_EXT", "wait 400 ms (ext)", "Waits 400 ms in the original engine. Gothic 2 only.", Wait, &[], Relabelled("wait 200 ms (ext)", "In OpenGothic it is MOVE_WAIT: it waits 200 ms, or jumps back from a very close enemy.")),
];

impl Move {
    pub fn of(value: i32) -> Option<&'static Self> {
        MOVES.get(usize::try_from(value).ok()?.checked_sub(1)?)
    }

    /// A project that declares one of these is for Gothic 2.
    pub fn is_gothic2_only(&self) -> bool {
        self.value >= 23
    }

    pub fn is_inert(&self, game: Game, engine: Engine) -> bool {
        match engine {
            Engine::Original => {
                self.kind == Inert || (self.is_gothic2_only() && game == Game::Gothic1)
            }
            Engine::OpenGothic => self.open_gothic == DoesNothing,
        }
    }

    pub fn label_in(&self, engine: Engine) -> &'static str {
        match (engine, self.open_gothic) {
            (Engine::OpenGothic, Relabelled(label, _)) => label,
            _ => self.label,
        }
    }

    pub fn open_gothic_note(&self) -> Option<&'static str> {
        match self.open_gothic {
            DoesNothing if self.kind != Inert => Some("In OpenGothic it does nothing."),
            Other(note) | Relabelled(_, note) => Some(note),
            _ => None,
        }
    }
}

/// "jump back", or "move 40" for a number that means nothing.
pub fn move_label(value: i32, engine: Engine) -> String {
    Move::of(value).map_or_else(
        || format!("move {value}"),
        |known| known.label_in(engine).into(),
    )
}

/// Names that people guess for a move, and the name that the scripts have for it.
pub const GUESSED_NAMES: [(&str, &str); 9] = [
    ("MOVE_BLOCK", "MOVE_PARADE"),
    ("MOVE_PARRY", "MOVE_PARADE"),
    ("MOVE_DEFEND", "MOVE_PARADE"),
    ("MOVE_DODGE", "MOVE_JUMPBACK"),
    ("MOVE_SIDESTEP", "MOVE_STRAFE"),
    ("MOVE_RETREAT", "MOVE_RUNBACK"),
    ("MOVE_BACKAWAY", "MOVE_RUNBACK"),
    ("MOVE_STAND", "MOVE_STANDUP"),
    ("MOVE_HIT", "MOVE_ATTACK"),
];

/// "MOVE_JUMPBACK", or the number for a move without a name in the original scripts.
pub fn move_constant(value: i32) -> String {
    Move::of(value)
        .and_then(|known| known.constant)
        .map_or_else(|| value.to_string(), Into::into)
}
