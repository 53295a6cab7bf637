//! How a command ends.

/// What a command ends with. The numbers are promised to scripts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Fine = 0,
    /// Findings at the `--fail-on` level, differences, or unformatted files.
    Found = 1,
    /// A wrong call, a path that can't be read or written, or nothing to check.
    Failed = 2,
}

impl Status {
    pub fn found_if(condition: bool) -> Self {
        if condition { Self::Found } else { Self::Fine }
    }
}

/// An error is one line for the user, and [`Status::Failed`].
pub type Outcome = Result<Status, String>;
