//! Standard output and error, and paths as the user would write them.

use std::fmt::Display;
use std::io::{ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use super::{Outcome, Status};
use crate::text::normalize;
use crate::vfs::resolve;

pub struct Console {
    pub folder: PathBuf,
    pub is_terminal: bool,
    /// The window may close with the program, so that should wait until the user has read it.
    pub needs_reading: bool,
    /// What the paths in formats for GitHub start from: the repository's root, or else the current folder.
    pub root: PathBuf,
    output: Vec<u8>,
    has_colour: bool,
    notes: String,
    has_failed: bool,
}

impl Console {
    pub fn new() -> Self {
        Self::in_folder(normalize(&std::env::current_dir().unwrap_or_default()))
    }

    pub fn in_folder(folder: PathBuf) -> Self {
        Self {
            root: folder.clone(),
            folder,
            needs_reading: false,
            is_terminal: std::io::stdout().is_terminal(),
            output: Vec::new(),
            has_colour: false,
            notes: String::new(),
            has_failed: false,
        }
    }

    pub fn absolute(&self, path: &Path) -> PathBuf {
        resolve(&self.folder.join(path))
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
        harmless_line(&self.relative(path).to_string_lossy())
    }

    pub fn wants_colour(&self) -> bool {
        anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never
    }

    /// To standard output, ending in a line break. A terminal gets no character that it would obey.
    pub fn print(&mut self, text: impl Display) {
        let mut text = text.to_string();
        if self.is_terminal {
            text = harmless(&text);
        }
        self.print_bytes(text.as_bytes());
    }

    /// For text with our own colours, in which all of the user's is [`harmless`] already.
    pub fn print_styled(&mut self, text: impl Display) {
        self.has_colour |= self.wants_colour();
        self.print_bytes(text.to_string().as_bytes());
    }

    pub fn print_bytes(&mut self, bytes: &[u8]) {
        self.output.extend_from_slice(bytes);
        if !self.output.ends_with(b"\n") {
            self.output.push(b'\n');
        }
    }

    /// To standard error.
    pub fn note(&mut self, text: impl Display) {
        self.notes += &harmless(&text.to_string());
        self.notes.push('\n');
    }

    /// Adds those of a console that another thread has used.
    pub fn take_notes(&mut self, other: Self) {
        self.notes += &other.notes;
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
        let mut stdout: Box<dyn Write> = if self.has_colour {
            Box::new(anstream::stdout())
        } else {
            Box::new(std::io::stdout())
        };
        match stdout.write_all(&self.output).and_then(|()| stdout.flush()) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => self.notes.clear(),
            Err(error) => self.error(format_args!("the output can't be written: {error}")),
            Ok(()) => {}
        }
        _ = std::io::stderr().write_all(self.notes.as_bytes());
        if self.needs_reading {
            wait_for_enter();
        }
        if self.has_failed {
            Status::Failed
        } else {
            status
        }
    }
}

/// Whether a terminal obeys a character, or turns the text after it around.
fn is_command(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Like [`harmless`], but on one line.
pub fn harmless_line(text: &str) -> String {
    text.replace(is_command, "?")
}

/// With `?` for each control character but tabs and line ends. Every character keeps its length in bytes.
pub fn harmless(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        if !is_command(c) || c == '\t' || c == '\n' || text[at..].starts_with("\r\n") {
            shown.push(c);
        } else {
            shown.push(['?', '¿', char::REPLACEMENT_CHARACTER][c.len_utf8() - 1]);
        }
    }
    shown
}

/// Keeps a window open that only this program has.
fn wait_for_enter() {
    if std::io::stdin().is_terminal() && std::io::stderr().is_terminal() {
        eprintln!("\nPress Enter to close.");
        _ = std::io::stdin().read_line(&mut String::new());
    }
}
