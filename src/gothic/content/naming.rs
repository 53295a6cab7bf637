//! How the content scripts name tactics.

use std::collections::BTreeMap;

use crate::daedalus::Ident;
use rustc_hash::FxHashMap;

use crate::text::{Place, Span};

/// What the content says of one tactic number.
#[derive(Default)]
pub struct Naming {
    /// Each constant's name and value.
    pub constants: Vec<(Place, Span)>,
    /// The bare numbers given to `fight_tactic`.
    pub literals: Vec<Place>,
}

#[derive(Default)]
pub(super) struct TacticNames {
    /// The `FAI_` constants. One that depends on something unknown has no value.
    pub values: FxHashMap<Ident, Option<i32>>,
    pub by_number: BTreeMap<i32, Naming>,
}

/// For each tactic, the NPCs and prototypes whose own body gives it to them.
pub(super) struct TacticUsers(pub BTreeMap<i32, Vec<Place>>);
