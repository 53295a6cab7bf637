use super::{Rule, Severity};
use crate::text::{Edit, Place};

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub place: Place,
    /// What the game will do, then how to fix it.
    pub message: String,
    /// Where the mistake comes from, if that is elsewhere.
    pub cause: Option<(Place, String)>,
    pub fixes: Vec<Fix>,
    /// The game never reads this text, so editors fade it.
    pub faded: bool,
}

#[derive(Clone, Debug)]
pub struct Fix {
    pub title: String,
    pub safety: Safety,
    pub edits: Vec<Edit>,
    /// The names that it brings into a project. Fixes that insert at one place go together if these differ.
    pub new_names: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Safety {
    /// The game behaves the same afterwards.
    Safe,
    /// The one evident fix. It guesses what was meant, and may change the game.
    Unsafe,
    /// One fix among others, so only a person picks it.
    Manual,
}

impl Fix {
    pub fn new(
        safety: Safety,
        title: impl Into<String>,
        edits: impl IntoIterator<Item = Edit>,
    ) -> Self {
        Self {
            title: title.into(),
            safety,
            edits: edits.into_iter().collect(),
            new_names: Vec::new(),
        }
    }

    pub fn bringing(self, names: impl IntoIterator<Item = impl ToString>) -> Self {
        let new_names = names.into_iter().map(|name| name.to_string()).collect();
        Self { new_names, ..self }
    }
}

impl Rule {
    pub fn at(&'static self, place: Place, message: impl Into<String>) -> Finding {
        let message = message.into();
        Finding {
            rule: self,
            severity: self.severity,
            place,
            message,
            cause: None,
            fixes: Vec::new(),
            faded: false,
        }
    }
}

impl Finding {
    pub fn severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    pub fn because(self, place: Place, label: impl Into<String>) -> Self {
        Self {
            cause: Some((place, label.into())),
            ..self
        }
    }

    pub fn fix(mut self, fix: impl Into<Option<Fix>>) -> Self {
        self.fixes.extend(fix.into());
        self
    }

    pub fn faded(self) -> Self {
        Self {
            faded: true,
            ..self
        }
    }

    /// Whether an editor shows both the same. It asks for their fixes later.
    pub fn looks_like(&self, other: &Self) -> bool {
        let has_same_cause = match (&self.cause, &other.cause) {
            (Some((place, label)), Some((other_place, other_label))) => {
                place.is(other_place) && label == other_label
            }
            (None, None) => true,
            _ => false,
        };
        self.place.is(&other.place)
            && self.rule == other.rule
            && self.severity == other.severity
            && self.faded == other.faded
            && self.message == other.message
            && has_same_cause
    }

    /// Offers to write `replacement` in place of the text that the finding points at.
    pub fn respell(self, safety: Safety, replacement: Option<impl Into<String>>) -> Self {
        // Only ASCII means the same in every encoding that the file may have.
        let replacement = replacement.map(Into::into).filter(|text| text.is_ascii());
        let place = self.place.clone();
        self.fix(
            replacement
                .map(|text| Fix::new(safety, format!("Change to `{text}`"), [place.replace(text)])),
        )
    }
}
