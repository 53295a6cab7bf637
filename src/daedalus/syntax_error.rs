//! A syntax error, and the finding that tells of it.

use std::sync::Arc;

use crate::ide::{Finding, Fix, Rule, Safety, Severity};
use crate::text::{Source, Span};

pub static SYNTAX_ERROR: Rule = Rule {
    name: "syntax-error",
    severity: Severity::Error,
    summary: "The script is not valid Daedalus.",
    why: "The compiler stops at the first such error. combat-ls goes on at the next statement or declaration. \
          `fmt` leaves the file alone.",
    fix: Some("Add a missing `;` (safe)."),
    example: &[(
        "FAI_Wolf.d",
        "instance FA_MY_W_FOCUS_22 (C_FightAI)\n{\n    move[0] = MOVE_ATTACK\n};\n",
    )],
};

pub(super) struct SyntaxError {
    pub span: Span,
    pub message: String,
    /// The token after which a `;` is all that is missing.
    pub semicolon_after: Option<Span>,
}

impl SyntaxError {
    pub fn finding(self, file: &Arc<Source>) -> Finding {
        let mut finding = SYNTAX_ERROR.at(file.place(self.span), self.message);
        let Some(previous) = self.semicolon_after else {
            return finding;
        };
        if previous != self.span {
            finding = finding.because(file.place(previous), "add `;` after this");
        }
        let edit = file.place(Span::at(previous.end)).replace(";");
        finding.fix(Fix::new(Safety::Safe, "Add the missing `;`", [edit]))
    }
}
