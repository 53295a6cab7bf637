//! Whether the game gets to a call that sets a hook.

use rustc_hash::FxHashMap;

use crate::daedalus::{
    Block, Branches, Constants, DeclarationKind, Expr, Id, Ident, Program, Start, Statement, Value,
};
use crate::gothic::content::Content;
use crate::text::Span;

/// The engine or Ninja calls functions with such names by itself.
const STARTED_BY_NAME: [&str; 3] = ["INIT", "STARTUP", "NINJA_"];

#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Probable,
    /// Only with another value of a variable than a new game has.
    NotInNewGame,
    /// No script names the function that it stands in.
    Uncalled,
    /// As a library's call for the other game, under an `if` on a constant.
    Never,
}

pub fn reach_of<'a>(
    content: &'a Content,
    constants: &mut Constants<'a>,
    function: Id,
    call: Span,
) -> Reach {
    let mut is_skipped = |is_new_game| {
        let mut walk = Walk {
            content,
            constants,
            function,
            is_new_game,
            skipped: Vec::new(),
        };
        let tree = content.tree(function.script);
        walk.statements(tree.statements(content.declaration(function)), false);
        walk.skipped.iter().any(|span| span.contains(call))
    };
    if is_skipped(false) {
        Reach::Never
    } else if is_skipped(true) {
        Reach::NotInNewGame
    } else if is_called(content, function) {
        Reach::Probable
    } else {
        Reach::Uncalled
    }
}

fn is_called(content: &Content, function: Id) -> bool {
    let declaration = content.declaration(function);
    let name = Ident::of(content.spelling(function));
    let mut scripts = content.scripts();
    STARTED_BY_NAME
        .iter()
        .any(|it| declaration.key.starts_with(it))
        || declaration.has_type("event")
        || scripts.any(|(_, tree)| tree.uses(name).next().is_some())
}

struct Walk<'w, 'a> {
    content: &'a Content,
    constants: &'w mut Constants<'a>,
    function: Id,
    /// Variables are taken as they start. Otherwise only what can't change decides.
    is_new_game: bool,
    skipped: Vec<Span>,
}

impl<'a> Walk<'_, 'a> {
    /// Tells whether what follows them is skipped.
    fn statements(&mut self, statements: Block, mut is_skipped: bool) -> bool {
        for statement in statements {
            match statement {
                Statement::Expression(_, span) if is_skipped => self.skipped.push(span),
                Statement::Return(..) => is_skipped = true,
                Statement::If(branches) => is_skipped = self.branches(branches, is_skipped),
                _ => {}
            }
        }
        is_skipped
    }

    fn branches(&mut self, branches: Branches, is_skipped: bool) -> bool {
        let (mut is_decided, mut all_return) = (is_skipped, true);
        for branch in branches {
            let truth = branch.condition.map_or(Some(true), |it| self.truth(it));
            all_return &= self.statements(branch.statements, is_decided || truth == Some(false));
            is_decided |= truth == Some(true);
        }
        is_decided && all_return
    }

    fn truth(&mut self, condition: Expr) -> Option<bool> {
        let tree = self.content.tree(self.function.script);
        let names = condition.nodes().filter_map(|node| tree.name(node));
        let values = FxHashMap::from_iter(names.map(|it| (it.ident, self.value_of(it.ident))));
        let in_place = |ident| values.get(&ident)?.as_deref();
        let value = self.constants.evaluate(self.function, condition, in_place);
        Some(value.integer()? != 0)
    }

    /// Nothing if its declaration tells it, and no value if it is unknown.
    fn value_of(&self, name: Ident) -> Option<Vec<Value<'a>>> {
        let content = self.content;
        let tree = content.tree(self.function.script);
        // A function's own ones mostly note that it has run.
        if tree
            .local(content.declaration(self.function), name)
            .is_some()
        {
            return Some(Vec::new());
        }
        let kind = content.declaration(content.look_up(name)?).kind;
        let number = match (content.start_of(name), self.is_new_game) {
            (Start::Set(number), _) | (Start::Written(number), true) => number,
            (Start::Zero, true) if kind == DeclarationKind::Variable => 0,
            (Start::Zero, _) | (Start::Assigned, true) => return None,
            _ => return Some(Vec::new()),
        };
        Some(vec![Value::Integer(number)])
    }
}
