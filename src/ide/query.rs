//! The letters that a user has typed to find a name.

pub struct Query {
    /// In upper case, and without spaces.
    letters: String,
}

impl Query {
    pub fn new(typed: &str) -> Self {
        Self {
            letters: typed.to_uppercase().replace(' ', ""),
        }
    }

    /// Nothing unless `name` has the letters in their order. Lower is better: a name that starts with them,
    /// one that has them side by side, any other; and then the shorter one.
    pub fn rank(&self, name: &str) -> Option<Rank> {
        if name.is_ascii() {
            self.rank_bytes(name.as_bytes())
        } else {
            self.rank_bytes(name.to_uppercase().as_bytes())
        }
    }

    fn rank_bytes(&self, name: &[u8]) -> Option<Rank> {
        let letters = self.letters.as_bytes();
        let mut rest = name.iter();
        let has_next = |&wanted: &u8| rest.any(|byte| byte.to_ascii_uppercase() == wanted);
        if !letters.iter().all(has_next) {
            return None;
        }
        let mut starts = 0..=name.len() - letters.len();
        let start = starts.find(|&at| name[at..at + letters.len()].eq_ignore_ascii_case(letters));
        let closeness = match start {
            Some(0) => 0,
            Some(_) => 1,
            None => 2,
        };
        Some(Rank(closeness, name.len()))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank(u8, usize);
