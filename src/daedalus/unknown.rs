//! Why the scripts alone don't decide a value.

use crate::ide::words::{quote, visible};
use crate::text::{Source, Span, file_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A global variable, a field of another instance, or a constant that is assigned to.
    Variable,
    /// A local that is read before it is set.
    EarlierCall,
    /// The result of one of the engine's functions.
    External,
    Undeclared,
    MissingPrototype,
    /// A loop, a dialect or a syntax error.
    Unreadable,
    Limit,
    Circle,
    /// A division by zero, a float, or an element past an array's end.
    NoNumber,
}

/// A cause, and the name or expression that has it. It is small, since any value may be one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unknown {
    pub cause: Cause,
    /// One of the values that it stands for is the instance that is running.
    pub may_be_this: bool,
    script: u32,
    start: u32,
    end: u32,
}

impl Unknown {
    pub fn new(cause: Cause, script: usize, span: Span) -> Self {
        Self {
            cause,
            may_be_this: false,
            script: script as u32,
            start: span.start as u32,
            end: span.end as u32,
        }
    }

    pub fn script(self) -> usize {
        self.script as usize
    }

    /// "depends on `Hlp_Random` (Loot.d, line 3)". `file` is that of [`Self::script`].
    pub fn words(self, file: &Source) -> String {
        let span = Span::new(self.start as usize, self.end as usize);
        let name = quote(&file[span]);
        let what = match self.cause {
            Cause::Variable => format!("depends on {name}, which can change during the game"),
            Cause::EarlierCall => format!("depends on what an earlier call left in {name}"),
            Cause::External => format!("depends on {name}"),
            Cause::Undeclared => format!("{name} isn't declared"),
            Cause::MissingPrototype => format!("the prototype {name} isn't declared"),
            Cause::Unreadable if file.is_compiled => {
                format!("{name} can't be turned back from the compiled file")
            }
            Cause::Unreadable => {
                format!("{name} has a loop, a mistake or other code that combat-ls can't run")
            }
            Cause::Limit => format!("running {name} goes past a limit of combat-ls"),
            Cause::Circle => format!("{name} is made from constants that need each other"),
            Cause::NoNumber => format!("{name} gives no whole number"),
        };
        format!("{what} ({})", file_and_line(file, span.start))
    }
}

/// "Loot.d, line 3". A compiled file has no lines.
pub fn file_and_line(file: &Source, offset: usize) -> String {
    let name = visible(&file_name(&file.path), 60);
    if file.is_compiled {
        return name;
    }
    format!("{name}, line {}", file.line_number(offset) + 1)
}
