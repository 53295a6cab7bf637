//! One content script, and what it says of tactics and placements.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use smol_str::SmolStr;

use super::kept::Kept;
use crate::daedalus::{Declaration, DeclarationKind, Ident, Op, Script, key_of};
use crate::gothic::schema::{CLASS, Game, Lookup, TACTIC_FIELD, TACTIC_PREFIX};
use crate::text::{Source, Span};

pub const PLACE_NPC: &str = "WLD_INSERTNPC";

pub struct ContentScript {
    pub(super) tree: Arc<Script>,
    pub(super) kept: Kept,
    pub tactic_words: TacticWords,
    placements: OnceLock<Vec<PlacementCall>>,
}

/// Where a script speaks of tactics.
#[derive(Default)]
pub struct TacticWords {
    /// The indices of its `FAI_` constants.
    pub constants: Vec<usize>,
    /// Each `FAI_` name outside its declaration.
    pub mentions: Vec<Span>,
    pub assignments: Vec<TacticAssignment>,
}

/// `fight_tactic = FAI_WOLF;`, or with another name or a number.
pub struct TacticAssignment {
    pub value: Span,
    /// Nothing for a number.
    pub name: Option<Ident>,
    /// The index of the declaration around it.
    pub around: usize,
}

/// `Wld_InsertNpc (NAME, "WAYPOINT")`.
pub struct PlacementCall {
    /// The NPC's name in upper case.
    pub npc: SmolStr,
    pub waypoint: Span,
    /// The index of the declaration around it.
    pub around: usize,
}

impl ContentScript {
    pub fn parse(file: Arc<Source>) -> Arc<Self> {
        let tree = Script::parse(file);
        Arc::new(Self {
            tactic_words: TacticWords::of(&tree),
            tree: Arc::new(tree),
            kept: Kept::default(),
            placements: OnceLock::new(),
        })
    }

    /// Only Gothic 2's NPCs have a hit chance. Nothing if it doesn't declare their class.
    pub fn guess_game(&self) -> Option<Game> {
        let mut classes = self
            .declarations
            .iter()
            .filter(|it| it.kind == DeclarationKind::Class);
        let class = classes.rfind(|class| class.key == "C_NPC")?;
        Some(match self.local(class, Ident::of("HitChance")) {
            Some(_) => Game::Gothic2,
            None => Game::Gothic1,
        })
    }

    pub fn placements(&self) -> &[PlacementCall] {
        let placement = |call| {
            let [npc, waypoint] = self.operands(call)[..] else {
                return None;
            };
            Some(PlacementCall {
                npc: key_of(self.spelling(self.lone_name(npc)?)),
                waypoint: waypoint.span,
                around: self.declaration_of(call)?,
            })
        };
        self.placements.get_or_init(|| {
            self.calls(Ident::of(PLACE_NPC))
                .filter_map(placement)
                .collect()
        })
    }

    /// Whether it has what belongs in `Fight.src`, and not in `Gothic.src`.
    pub fn has_fight_instances(&self) -> bool {
        let mut all = self.declarations.iter();
        all.any(|it| it.kind == DeclarationKind::Instance && is_of_fight_ai(it))
    }

    /// Whether it declares the Fight-AI class, or anything of that class.
    pub fn is_fight_script(&self) -> bool {
        self.declarations.iter().any(is_of_fight_ai)
    }

    pub fn names_tactic_field(&self) -> bool {
        self.has_word(Ident::of(TACTIC_FIELD))
    }

    pub fn is_tactic_field(&self, node: usize) -> bool {
        self.name(node).is_some_and(|name| name.is(TACTIC_FIELD))
    }

    /// The instance or prototype that an assignment stands in.
    pub fn owner(&self, assignment: &TacticAssignment) -> Option<usize> {
        Some(assignment.around).filter(|&index| self.declarations[index].parent().is_some())
    }
}

impl Deref for ContentScript {
    type Target = Script;

    fn deref(&self) -> &Script {
        &self.tree
    }
}

fn is_of_fight_ai(declaration: &Declaration) -> bool {
    match declaration.parent() {
        Some(parent) => parent.is(CLASS) || Lookup::parse(&declaration.key).is_some(),
        None => declaration.kind == DeclarationKind::Class && declaration.ident == Ident::of(CLASS),
    }
}

impl TacticWords {
    fn of(tree: &Script) -> Self {
        let mut words = Self::default();
        for (index, declaration) in tree.declarations.iter().enumerate() {
            if declaration.kind == DeclarationKind::Constant
                && declaration.key.starts_with(TACTIC_PREFIX)
                && declaration.has_type("int")
            {
                words.constants.push(index);
            }
        }
        let mentions = tree.uses_starting_with(TACTIC_PREFIX).into_iter();
        words
            .mentions
            .extend(mentions.map(|node| tree.name_span(node)));
        let field = Ident::of(TACTIC_FIELD);
        let nodes = if tree.has_word(field) {
            tree.nodes()
        } else {
            0..0
        };
        for node in nodes {
            if let Some(given) = tree.assignment(node)
                && given.target.ident == field
                && given.compound.is_none()
                && matches!(tree.op(given.value.last), Op::Name(_) | Op::Integer(_))
                && let Some(around) = tree.declaration_of(node)
            {
                words.assignments.push(TacticAssignment {
                    value: given.value.span,
                    name: tree.lone_name(given.value).map(|name| name.ident),
                    around,
                });
            }
        }
        words.mentions.sort_unstable();
        words.mentions.dedup();
        words
    }
}
