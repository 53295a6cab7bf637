//! What the light bulb offers where there is no finding.

use super::Fix;
use crate::text::Edit;

/// Why a change can't be made, for the user to read.
pub type Refusal = String;

/// Editors list actions at every move of the cursor, so the edits are worked out only when one is picked.
pub struct Action<'a> {
    pub title: String,
    edits: Box<dyn Fn() -> Result<Vec<Edit>, Refusal> + 'a>,
}

impl<'a> Action<'a> {
    pub fn new(
        title: impl Into<String>,
        edits: impl Fn() -> Result<Vec<Edit>, Refusal> + 'a,
    ) -> Self {
        Self {
            title: title.into(),
            edits: Box::new(edits),
        }
    }

    pub fn edits(&self) -> Result<Vec<Edit>, Refusal> {
        (self.edits)()
    }
}

impl From<Fix> for Action<'_> {
    fn from(fix: Fix) -> Self {
        Self::new(fix.title, move || Ok(fix.edits.clone()))
    }
}
