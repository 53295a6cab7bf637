//! One difference between what two versions load.

use std::fmt;

use serde::Serialize;
use serde_json::Value;

/// As JSON, its keys are promised to scripts.
#[derive(Serialize)]
pub struct Change {
    /// The heading that it stands under.
    pub group: String,
    pub kind: ChangeKind,
    /// Sections, instances or NPCs by name, or "tactic 7".
    pub subjects: Vec<String>,
    /// All of it in one line of plain text.
    pub text: String,
    pub values: Vec<Shift>,
    /// What follows from `values`.
    pub effects: Vec<Shift>,
    /// How release notes say it, if not as `group` and `text` do.
    #[serde(skip)]
    pub note: Option<ReleaseNote>,
}

/// A change in a player's words: the names that they know, and what gets harder or easier.
pub struct ReleaseNote {
    pub heading: String,
    pub text: String,
    /// Headings with a lower one come first. The others keep the order of the changes.
    pub rank: usize,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    Added,
    Removed,
    Changed,
}

/// A value before and after.
#[derive(Serialize)]
pub struct Shift {
    pub subject: String,
    pub field: String,
    pub old: Value,
    pub new: Value,
}

impl Change {
    pub fn new(group: String, kind: ChangeKind, subjects: Vec<String>, text: String) -> Self {
        Self {
            group,
            kind,
            subjects,
            text,
            values: Vec::new(),
            effects: Vec::new(),
            note: None,
        }
    }

    pub fn noted(self, heading: impl Into<String>, text: impl Into<String>) -> Self {
        let note = ReleaseNote {
            heading: heading.into(),
            text: text.into(),
            rank: 0,
        };
        Self {
            note: Some(note),
            ..self
        }
    }

    /// Its heading and its line in release notes.
    pub fn for_players(&self) -> (&str, &str) {
        match &self.note {
            Some(note) => (&note.heading, &note.text),
            None => (&self.group, &self.text),
        }
    }

    /// `values` are all of one subject.
    pub fn of_values(group: String, text: String, values: Vec<Shift>) -> Self {
        let subjects = values
            .iter()
            .take(1)
            .map(|shift| shift.subject.clone())
            .collect();
        Self {
            values,
            ..Self::new(group, ChangeKind::Changed, subjects, text)
        }
    }
}

impl Shift {
    pub fn new<T: Into<Value>>(
        subject: impl ToString,
        field: impl Into<String>,
        [old, new]: [T; 2],
    ) -> Self {
        Self {
            subject: subject.to_string(),
            field: field.into(),
            old: old.into(),
            new: new.into(),
        }
    }

    pub fn is_change(&self) -> bool {
        self.old != self.new
    }
}

impl fmt::Display for Shift {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} → {}", self.old, self.new)
    }
}
