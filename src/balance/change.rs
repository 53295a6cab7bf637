//! One difference between what two versions load.

use std::fmt;

use serde::Serialize;
use serde_json::Value;

/// What differs between two models. As JSON, its keys are promised to scripts.
#[derive(Default, Serialize)]
pub struct Comparison {
    pub changes: Vec<Change>,
    /// The declarations and files that differ, and that no change names.
    pub not_compared: Vec<String>,
    /// Sentences on what couldn't be read or run.
    pub notes: Vec<String>,
    /// Those of `notes` that tell of a whole part that wasn't compared.
    #[serde(skip)]
    pub left_out: Vec<String>,
    /// Something couldn't be looked at, so that the two may differ even without a change.
    #[serde(skip)]
    pub is_partial: bool,
    /// Whether Gothic's tactics were compared, and its content with the models.
    #[serde(skip)]
    pub has_tactics: bool,
    #[serde(skip)]
    pub has_content: bool,
}

impl Comparison {
    pub fn leave_out(&mut self, note: String) {
        self.notes.push(note.clone());
        self.left_out.push(note);
        self.is_partial = true;
    }
}

impl From<Vec<Change>> for Comparison {
    fn from(changes: Vec<Change>) -> Self {
        Self {
            changes,
            ..Self::default()
        }
    }
}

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
    pub notes: Vec<ReleaseNote>,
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
            notes: Vec::new(),
        }
    }

    pub fn noted(mut self, heading: impl Into<String>, text: impl Into<String>) -> Self {
        self.notes.push(ReleaseNote {
            heading: heading.into(),
            text: text.into(),
            rank: 0,
        });
        self
    }

    /// The rank, the heading and the text of each of its lines in release notes.
    pub fn for_players(&self) -> Vec<(usize, &str, &str)> {
        if self.notes.is_empty() {
            return vec![(0, &self.group, &self.text)];
        }
        let notes = self.notes.iter();
        notes
            .map(|note| (note.rank, &*note.heading, &*note.text))
            .collect()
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
