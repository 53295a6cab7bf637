//! Standard output and error, and paths as the user would write them.

use std::fmt::{Display, Write as _};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::{Outcome, Status};
use crate::text::normalize;

pub struct Console {
    pub folder: PathBuf,
    output: String,
    notes: String,
    has_failed: bool,
}

impl Console {
    pub fn new() -> Self {
        let folder = normalize(&std::env::current_dir().unwrap_or_default());
        Self {
            folder,
            output: String::new(),
            notes: String::new(),
            has_failed: false,
        }
    }

    pub fn absolute(&self, path: &Path) -> PathBuf {
        normalize(&self.folder.join(path))
    }

    /// Relative if it lies below the current folder.
    pub fn relative<'a>(&self, path: &'a Path) -> &'a Path {
        match path.strip_prefix(&self.folder) {
            Ok(below) if below.as_os_str().is_empty() => Path::new("."),
            below => below.unwrap_or(path),
        }
    }

    /// On one line, whatever the name holds.
    pub fn name(&self, path: &Path) -> String {
        self.relative(path)
            .to_string_lossy()
            .replace(char::is_control, "?")
    }

    pub fn wants_colour(&self) -> bool {
        anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never
    }

    /// To standard output, ending in a line break.
    pub fn print(&mut self, text: impl Display) {
        _ = write!(self.output, "{text}");
        if !self.output.ends_with('\n') {
            self.output.push('\n');
        }
    }

    /// To standard error.
    pub fn note(&mut self, text: impl Display) {
        _ = writeln!(self.notes, "{text}");
    }

    /// Reports an error, and lets the command go on with its other files.
    pub fn error(&mut self, text: impl Display) {
        self.note(format_args!("error: {text}"));
        self.has_failed = true;
    }

    pub fn has_failed(&self) -> bool {
        self.has_failed
    }

    /// Writes it all. A reader that has gone, as `head` does, is no error.
    pub fn finish(mut self, outcome: Outcome) -> Status {
        let status = outcome.unwrap_or_else(|message| {
            self.error(message);
            Status::Failed
        });
        let mut stdout: Box<dyn Write> = if self.output.contains('\x1b') {
            Box::new(anstream::stdout())
        } else {
            Box::new(std::io::stdout())
        };
        match stdout
            .write_all(self.output.as_bytes())
            .and_then(|()| stdout.flush())
        {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => self.notes.clear(),
            Err(error) => self.error(format_args!("the output can't be written: {error}")),
            Ok(()) => {}
        }
        _ = std::io::stderr().write_all(self.notes.as_bytes());
        if self.has_failed {
            Status::Failed
        } else {
            status
        }
    }
}
