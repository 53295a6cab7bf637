//! One content script. It may be in any dialect, so its syntax is never judged, and it is read only as far as needed.

use std::sync::{Arc, OnceLock};

use super::calls::{CallSite, CalledNames, PLACE_NPC, PlacementCall, find_calls};
use crate::daedalus::{
    DeclarationKind, Head, Outline, Token, TokenKind, code_tokens, names_around, occurrences,
    tokens,
};
use crate::gothic::schema::{CLASS, Game, INSTANCE_PREFIX, Lookup, TACTIC_FIELD, TACTIC_PREFIX};
use crate::ide::{Allow, find_allows};
use crate::text::{Source, Span, content};

pub struct ContentScript {
    pub file: Arc<Source>,
    outline: OnceLock<Outline>,
    tactic_words: OnceLock<TacticWords>,
    called_names: OnceLock<CalledNames>,
    placements: OnceLock<Vec<PlacementCall>>,
}

/// Where a script speaks of tactics. Found by token, so also within statements that only a dialect has.
#[derive(Default)]
pub struct TacticWords {
    /// The heads of its `FAI_` constants.
    pub constants: Vec<usize>,
    /// Each `FAI_` name outside its declaration.
    pub mentions: Vec<Span>,
    pub assignments: Vec<TacticAssignment>,
    pub allows: Vec<Allow>,
}

/// `fight_tactic = FAI_WOLF;`, or with another name or a number.
pub struct TacticAssignment {
    pub value: Span,
    pub is_literal: bool,
    /// The head of the declaration around it.
    pub head: Option<usize>,
}

impl ContentScript {
    pub fn new(file: Arc<Source>) -> Self {
        Self {
            file,
            outline: OnceLock::new(),
            tactic_words: OnceLock::new(),
            called_names: OnceLock::new(),
            placements: OnceLock::new(),
        }
    }

    pub fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Outline::new(self.file.clone()))
    }

    pub fn tactic_words(&self) -> &TacticWords {
        self.tactic_words.get_or_init(|| self.find_tactic_words())
    }

    /// Only Gothic 2's NPCs have a hit chance. Nothing if it doesn't declare their class.
    pub fn guess_game(&self) -> Option<Game> {
        let is_class = |head: &Head| head.kind == DeclarationKind::Class && head.key == "C_NPC";
        let class = self.outline().heads.iter().rposition(is_class)?;
        let (tree, index) = self.outline().parse(class)?;
        Some(match tree.declarations[index].local("HITCHANCE") {
            Some(_) => Game::Gothic2,
            None => Game::Gothic1,
        })
    }

    pub(super) fn called_names(&self) -> &CalledNames {
        self.called_names
            .get_or_init(|| CalledNames::new(self.file.text()))
    }

    /// The calls of a function, whose name `key` is in upper case.
    pub fn calls(&self, key: &str) -> Vec<CallSite> {
        let ends = self.called_names().ends_of(key);
        if ends.is_empty() {
            return Vec::new();
        }
        find_calls(self.outline(), key, &ends)
    }

    pub fn placements(&self) -> &[PlacementCall] {
        self.placements.get_or_init(|| {
            let calls = self.calls(PLACE_NPC).into_iter();
            calls
                .filter_map(|call| PlacementCall::new(self.file.text(), call))
                .collect()
        })
    }

    /// Whether it has what belongs in `Fight.src`, and not in `Gothic.src`.
    pub fn has_fight_instances(&self) -> bool {
        self.fight_heads()
            .any(|head| head.kind == DeclarationKind::Instance)
    }

    /// Whether it declares the Fight-AI class, or anything of that class.
    pub fn is_fight_script(&self) -> bool {
        self.fight_heads().next().is_some()
    }

    fn fight_heads(&self) -> impl Iterator<Item = &Head> {
        let heads = if self.has_any(&[CLASS, INSTANCE_PREFIX]) {
            &self.outline().heads[..]
        } else {
            &[]
        };
        heads.iter().filter(|head| match &head.parent {
            Some(parent) => {
                parent.eq_ignore_ascii_case(CLASS) || Lookup::parse(&head.key).is_some()
            }
            None => head.kind == DeclarationKind::Class && head.key.eq_ignore_ascii_case(CLASS),
        })
    }

    /// Whether `fight_tactic` stands anywhere in its text.
    pub fn names_tactic_field(&self) -> bool {
        self.has_any(&[TACTIC_FIELD])
    }

    fn has_any(&self, words: &[&str]) -> bool {
        let text = self.file.text();
        !occurrences(text, content(text), words).is_empty()
    }

    /// The instance or prototype that an assignment stands in.
    pub fn owner(&self, assignment: &TacticAssignment) -> Option<usize> {
        assignment
            .head
            .filter(|&head| self.outline().heads[head].parent.is_some())
    }

    fn find_tactic_words(&self) -> TacticWords {
        let text = self.file.text();
        let mut words = TacticWords {
            allows: self.allows(),
            ..TacticWords::default()
        };
        let offsets = occurrences(text, content(text), &[TACTIC_PREFIX, TACTIC_FIELD]);
        let names: Vec<_> = names_around(text, content(text), offsets).collect();
        if names.is_empty() {
            return words;
        }
        let heads = &self.outline().heads;
        for name in names {
            if name.is(TACTIC_FIELD) {
                words.assignments.extend(self.assignment(&name));
            } else if starts_with(name.text.as_bytes(), TACTIC_PREFIX) {
                match heads.binary_search_by_key(&name.span, |head| head.name) {
                    Ok(head) if self.is_integer_constant(&heads[head]) => {
                        words.constants.push(head)
                    }
                    Ok(_) => {}
                    Err(_) => words.mentions.push(name.span),
                }
            }
        }
        words
    }

    fn is_integer_constant(&self, head: &Head) -> bool {
        let type_name = code_tokens(self.file.text(), head.span).nth(1);
        head.kind == DeclarationKind::Constant && type_name.is_some_and(|name| name.is("int"))
    }

    fn assignment(&self, field: &Token) -> Option<TacticAssignment> {
        let text = self.file.text();
        let mut rest = code_tokens(text, Span::new(field.span.end, text.len()));
        let (equals, value, end) = (rest.next()?, rest.next()?, rest.next()?);
        if !equals.is("=") || !end.is_any(&[";", "}"]) {
            return None;
        }
        let outline = self.outline();
        Some(TacticAssignment {
            value: value.span,
            is_literal: value.kind == TokenKind::Integer,
            head: outline
                .head_before(field.span.start)
                .filter(|&head| outline.heads[head].span.contains(field.span)),
        })
    }

    fn allows(&self) -> Vec<Allow> {
        let text = self.file.text();
        if !self.has_any(&["combat-ls:"]) {
            return Vec::new();
        }
        let comments = tokens(text).filter(|token| token.kind == TokenKind::Comment);
        let comments: Vec<_> = comments.map(|comment| comment.span).collect();
        let outline = self.outline();
        find_allows(&self.file, &comments, |offset| {
            let span = outline.heads[outline.head_before(offset)?].span;
            Some(span).filter(|span| span.start == offset)
        })
    }
}

fn starts_with(text: &[u8], prefix: &str) -> bool {
    text.get(..prefix.len())
        .is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()))
}
