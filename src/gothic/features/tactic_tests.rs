//! Where the content scripts ask who has a tactic. Gothic 1 lets only `FAI_HUMAN_MAGE` cast spells,
//! so an NPC with another number behaves otherwise, even with the same moves.

use crate::cancel::stop_if_cancelled;
use crate::daedalus::{Constants, Name, Token, code_tokens};
use crate::gothic::content::Content;
use crate::gothic::schema::TACTIC_FIELD;
use crate::ide::words::{short_list, visible};
use crate::text::{Place, content, file_name};

const SAME_OR_NOT: [&str; 2] = ["==", "!="];
const BY_SIZE: [&str; 4] = ["<", ">", "<=", ">="];

/// The comparisons that may tell tactic `number` from another one. By token, so also those in a dialect.
pub fn tests_of_tactic(scripts: &Content, number: i32) -> Vec<Place> {
    let mut constants = Constants::new(scripts);
    let mut tests = Vec::new();
    for (_, script) in scripts.scripts() {
        stop_if_cancelled();
        let file = &script.file;
        if script.tactic_words().mentions.is_empty() && !script.names_tactic_field() {
            continue;
        }
        // Brackets around a lone value make no difference.
        let code: Vec<_> = code_tokens(file.text(), content(file.text()))
            .filter(|token| !token.is_any(&["(", ")"]))
            .collect();
        for (index, operator) in code.iter().enumerate().skip(1) {
            if !operator.is_any(&SAME_OR_NOT) && !operator.is_any(&BY_SIZE) {
                continue;
            }
            let (left, right) = match &code[index - 1..] {
                [left, _, _, dot, field, ..] if dot.is(".") => (left, field),
                [left, _, right, ..] => (left, right),
                _ => continue,
            };
            let has_field = left.is(TACTIC_FIELD) || right.is(TACTIC_FIELD);
            let mut is_number = |token: &Token| {
                let key = Name::key(token.text);
                // Beside anything but the field, only a `FAI_` constant is sure to mean a tactic.
                if !has_field && !scripts.is_tactic_constant(&key) {
                    return false;
                }
                let constant = || constants.number(&key);
                key.parse().ok().or_else(constant) == Some(number)
            };
            if (has_field && operator.is_any(&BY_SIZE)) || is_number(left) || is_number(right) {
                tests.push(file.place(left.span.cover(right.span)));
            }
        }
    }
    tests
}

/// "line 161 of B_SelectWeapon.d and line 205 of C_Functions.d".
pub fn lines_in_words(places: &[Place]) -> String {
    let mut lines = Vec::new();
    for Place { file, span } in places {
        let line = file.line_number(span.start) + 1;
        let name = visible(&file_name(&file.path), 60);
        lines.push(format!("line {line} of {name}"));
    }
    lines.dedup();
    short_list(lines)
}
