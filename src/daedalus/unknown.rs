//! Why the scripts alone don't decide a value.

use super::id::Id;
use super::program::Program;
use super::syntax::{Declaration, Op, Script};
use crate::ide::words::{quote, visible};
use crate::text::{Source, Span, file_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A global variable, or a field of another instance.
    Variable,
    /// A constant that code assigns to.
    Assigned,
    /// A variable that stands as an index.
    Index,
    /// A global variable that is read from the player's options.
    Optional,
    /// What only the engine has, such as a combo counter.
    InGame,
    /// A local that is read before it is set.
    EarlierCall,
    /// The result of one of the engine's functions.
    External,
    Undeclared,
    DeclaredLater,
    MissingPrototype,
    /// A syntax error.
    Mistake,
    ArgumentCount,
    /// Code that the machine has no meaning for.
    Unreadable,
    /// Union's `test` or `func event`.
    Undecided,
    Limit,
    /// A division by zero, a float, or an element past an array's end.
    NoNumber,
}

/// A cause, and the name or expression that has it. It is small, since any value may be one.
///
/// It has no position, so it holds for as long as the tokens of its declaration do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unknown {
    pub cause: Cause,
    /// One of the values that it stands for is the instance that is running.
    pub may_be_this: bool,
    script: u32,
    index: u32,
    /// Counted from the declaration's first.
    node: u32,
}

const OWN_NAME: u32 = u32::MAX;

impl Unknown {
    /// For a value that is handed to a run. It gets its place where the run reads it.
    pub const IN_GAME: Self = Self {
        cause: Cause::InGame,
        may_be_this: false,
        script: 0,
        index: 0,
        node: OWN_NAME,
    };

    /// One that points at a declaration's name.
    pub fn of(cause: Cause, id: Id) -> Self {
        Self {
            cause,
            may_be_this: false,
            script: id.script as u32,
            index: id.index as u32,
            node: OWN_NAME,
        }
    }

    /// `node` is one of the declaration's.
    #[inline]
    pub fn at(cause: Cause, id: Id, declaration: &Declaration, node: usize) -> Self {
        Self {
            node: node as u32 - declaration.nodes.start,
            ..Self::of(cause, id)
        }
    }

    /// Its declaration, and its node as counted from the first of that.
    pub fn site(self) -> (Id, usize) {
        let (script, index) = (self.script as usize, self.index as usize);
        (Id { script, index }, self.node as usize)
    }

    fn span(self, program: &dyn Program) -> (&Script, Span) {
        let tree = program.tree(self.script as usize);
        let declaration = &tree.declarations[self.index as usize];
        let node = declaration.nodes().nth(self.node as usize);
        let span = match node.map(|node| (node, tree.op(node))) {
            None => declaration.name,
            Some((node, _)) if self.cause == Cause::NoNumber => tree.span(node),
            Some((node, op)) if tree.name(node).is_some() || matches!(op, Op::Storage(_)) => {
                tree.name_span(node)
            }
            Some((node, _)) => tree.span(node),
        };
        (tree, span)
    }

    /// "Loot.d, line 3".
    pub fn place(self, program: &dyn Program) -> String {
        let (tree, span) = self.span(program);
        file_and_line(&tree.file, span.start)
    }

    /// "depends on `Hlp_Random` (Loot.d, line 3)". `program` is the one that was run.
    pub fn words(self, program: &dyn Program) -> String {
        let (tree, span) = self.span(program);
        let (file, name) = (&tree.file, quote(&tree.file[span]));
        let what = match self.cause {
            Cause::Variable => format!("depends on {name}, which can change during the game"),
            Cause::Optional | Cause::Assigned => {
                let (place, name) = (file_and_line(file, span.start), visible(&file[span], 60));
                let which = match self.cause {
                    Cause::Optional => "which comes from the player's options",
                    _ => "a constant that a script changes during the game",
                };
                return format!(
                    "depends on `{name}` ({place}), {which}. \
                    Set it under [globals] in combat-ls.toml, with a line like `{name} = 1`"
                );
            }
            Cause::Index => {
                format!("{name} is a variable, which the compiler doesn't follow as an index")
            }
            Cause::ArgumentCount => format!("{name} is called with the wrong number of arguments"),
            Cause::InGame => format!("depends on {name}, which only the running game knows"),
            Cause::EarlierCall => format!("depends on what an earlier call left in {name}"),
            Cause::External => format!("depends on {name}"),
            Cause::Undeclared => format!("{name} isn't declared"),
            Cause::DeclaredLater => format!("{name} is used before it is declared"),
            Cause::MissingPrototype => format!("the prototype {name} isn't declared"),
            Cause::Mistake | Cause::Unreadable if file.is_compiled => {
                format!("{name} can't be turned back from the compiled file")
            }
            Cause::Mistake if tree.foreign_syntax.is_none() => {
                format!("{name} has a mistake that stops the compiler")
            }
            Cause::Mistake | Cause::Unreadable => {
                format!("{name} is code that combat-ls can't run")
            }
            Cause::Undecided => format!("{name} depends on what Union finds when the game starts"),
            Cause::Limit => format!("running {name} goes past a limit of combat-ls"),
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
