//! The statements of a body that no sheet shows, so that one compared change doesn't hide them.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::declarations::meaning;
use crate::daedalus::{
    Block, Branch, DeclarationKind, Expr, Id, Name, Op, Program, Script, Statement, code_tokens,
};
use crate::gothic::content::Content;
use crate::limits::RUN_DEPTH;
use crate::text::Span;

/// All that is given to these shows on a sheet.
#[rustfmt::skip]
const SHOWN_FIELDS: [&str; 23] = [
    "name", "guild", "level", "attribute", "protection", "hitChance", "fight_tactic", "damageType", "damage",
    "damageTotal", "range", "mainflag", "cond_atr", "cond_value", "change_atr", "change_value", "spell", "mag_circle",
    "value", "damage_per_level", "fight_range_base", "fight_range_fist", "fight_range_g",
];

/// And all that these do.
#[rustfmt::skip]
const SHOWN_CALLS: [&str; 8] = [
    "EquipItem", "Mdl_SetVisual", "Npc_SetToFistMode", "Npc_SetToFightMode", "Npc_SetTalentValue", "Npc_ChangeAttribute",
    "Wld_InsertNpc", "Wld_InsertNpcAndRespawn",
];

/// These show, if they give an item that is for a fight.
const CALLS_WITH_ITEM: [&str; 2] = ["CreateInvItem", "CreateInvItems"];

/// Its head, and those statements with the conditions around them, as words.
pub fn hidden_statements(content: &Content, id: Id) -> Vec<String> {
    let (tree, declaration) = (content.tree(id.script), content.declaration(id));
    let body = declaration.body.as_ref();
    let Some(body) = body.filter(|_| !declaration.has_mistake()) else {
        return vec![words(tree, declaration.span)];
    };
    let mut hidden = vec![words(
        tree,
        Span::new(declaration.span.start, body.span.start),
    )];
    // A variable matters only where something hidden may read it.
    if Search::within(content, id).has_hidden(id) {
        let locals = tree.locals(declaration).iter();
        hidden.extend(locals.map(|local| words(tree, tree.storage_span(local))));
        Search::within(content, id).list(id, tree.statements(declaration), false, &mut hidden);
    }
    hidden
}

fn words(tree: &Script, span: Span) -> String {
    let tokens = code_tokens(tree.file.text(), span).filter(|token| !token.is(";"));
    tokens.map(|it| format!("{} ", meaning(it))).collect()
}

fn is_any(name: Name, all: &[&str]) -> bool {
    all.iter().any(|it| name.is(it))
}

struct Search<'a> {
    content: &'a Content,
    /// The functions that are being searched, or have nothing hidden.
    entered: FxHashSet<Id>,
    /// Whether a declaration names a global variable.
    has_variable: FxHashMap<Id, bool>,
}

impl<'a> Search<'a> {
    fn within(content: &'a Content, id: Id) -> Self {
        let entered = FxHashSet::from_iter([id]);
        Self {
            content,
            entered,
            has_variable: FxHashMap::default(),
        }
    }

    /// Adds what is hidden, and what sets a variable or a result.
    fn list(&mut self, owner: Id, block: Block<'a>, wants_all: bool, found: &mut Vec<String>) {
        for statement in block {
            let span = match &statement {
                Statement::Assignment(assignment) => assignment.span,
                Statement::Expression(_, span) | Statement::Return(_, span) => *span,
                Statement::If(branches) | Statement::Test(branches) => {
                    self.list_branches(owner, *branches, wants_all, found);
                    continue;
                }
                Statement::While(condition, statements) => {
                    let (condition, statements) = (Some(*condition), *statements);
                    self.list_branches(
                        owner,
                        [Branch {
                            condition,
                            statements,
                        }],
                        wants_all,
                        found,
                    );
                    continue;
                }
            };
            if wants_all
                || self.is_about_variable(owner, &statement)
                || self.is_hidden(owner, statement)
            {
                found.push(words(self.content.tree(owner.script), span));
            }
        }
    }

    /// A condition matters up to the last branch that adds something.
    fn list_branches(
        &mut self,
        owner: Id,
        branches: impl IntoIterator<Item = Branch<'a>>,
        mut wants_all: bool,
        found: &mut Vec<String>,
    ) {
        let tree = self.content.tree(owner.script);
        let mut needed = found.len();
        for branch in branches {
            found.extend(branch.condition.map(|it| words(tree, it.span)));
            wants_all |= branch.condition.is_some_and(|it| self.varies(owner, it));
            let before = found.len();
            self.list(owner, branch.statements, wants_all, found);
            let has_added = found.len() > before;
            found.push("}".into());
            if has_added {
                needed = found.len();
            }
        }
        found.truncate(needed);
    }

    /// A sheet shows what comes of just one value of a global variable. A local may have taken that value.
    fn varies(&mut self, owner: Id, expr: Expr) -> bool {
        let content = self.content;
        let (tree, declaration) = (content.tree(owner.script), content.declaration(owner));
        let names = |nodes: Range<usize>| {
            let plain = nodes.filter(|&it| matches!(tree.op(it), Op::Name(_) | Op::Element(_)));
            plain.filter_map(|node| tree.name(node))
        };
        let is_global = |name| {
            let found = content
                .resolve(owner, name)
                .map(|id| content.declaration(id));
            found.is_some_and(|it| it.kind == DeclarationKind::Variable && it.has_type("int"))
        };
        let has_variable = self.has_variable.entry(owner);
        *has_variable.or_insert_with(|| names(declaration.nodes()).any(is_global))
            && names(expr.nodes())
                .any(|it| is_global(it) || tree.local(declaration, it.ident).is_some())
    }

    fn is_about_variable(&self, owner: Id, statement: &Statement) -> bool {
        let tree = self.content.tree(owner.script);
        let local = |name: Name| tree.local(self.content.declaration(owner), name.ident);
        let assignment = statement.plain_assignment();
        matches!(statement, Statement::Return(..))
            || assignment.is_some_and(|it| local(it.target).is_some())
    }

    fn has_hidden(&mut self, owner: Id) -> bool {
        let declaration = self.content.declaration(owner);
        let mut statements = self.content.tree(owner.script).statements(declaration);
        declaration.has_mistake() || statements.any(|it| self.is_hidden(owner, it))
    }

    fn is_hidden(&mut self, owner: Id, statement: Statement) -> bool {
        if self.is_about_variable(owner, &statement) {
            return false;
        }
        match statement {
            Statement::Assignment(assignment) => {
                !is_any(assignment.target, &SHOWN_FIELDS) || self.varies(owner, assignment.value)
            }
            Statement::Expression(call, _) => {
                self.varies(owner, call) || self.is_hidden_call(owner, call)
            }
            Statement::If(mut branches) | Statement::Test(mut branches) => {
                branches.any(|mut it| {
                    it.condition.is_some_and(|it| self.varies(owner, it))
                        || it.statements.any(|it| self.is_hidden(owner, it))
                })
            }
            Statement::While(condition, mut inner) => {
                self.varies(owner, condition) || inner.any(|it| self.is_hidden(owner, it))
            }
            Statement::Return(..) => false,
        }
    }

    fn is_hidden_call(&mut self, owner: Id, call: Expr) -> bool {
        let (content, tree) = (self.content, self.content.tree(owner.script));
        let (Op::Call(..), Some(name)) = (tree.op(call.last), tree.name(call.last)) else {
            return true;
        };
        if is_any(name, &CALLS_WITH_ITEM) {
            let given = tree.operands(call.last).get(1).copied();
            let id = given.and_then(|it| content.look_up(tree.lone_name(it)?.ident));
            let item = id.and_then(|id| content.item_at(id));
            return !item.is_some_and(|item| matches!(item.kind, Ok(Some(_))));
        }
        let is_function = |&id: &Id| content.declaration(id).kind == DeclarationKind::Function;
        let Some(function) = content.look_up(name.ident).filter(is_function) else {
            return !is_any(name, &SHOWN_CALLS);
        };
        if self.entered.len() > RUN_DEPTH {
            return true;
        }
        if !self.entered.insert(function) {
            return false;
        }
        let is_hidden = self.has_hidden(function);
        if is_hidden {
            self.entered.remove(&function);
        }
        is_hidden
    }
}
