//! Where the content scripts ask who has a tactic. Gothic 1 lets only `FAI_HUMAN_MAGE` cast spells,
//! so an NPC with another number behaves otherwise, even with the same moves.

use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use crate::cancel::stop_if_cancelled;
use crate::daedalus::{Binary, Constants, Op, Script};
use crate::gothic::content::Content;
use crate::ide::words::{short_list, visible};
use crate::text::{Place, file_name};

struct Test {
    place: Place,
    /// Nothing for one that asks how high the number is.
    number: Option<i32>,
    /// The key of the declaration around it, and its line within that. Edits elsewhere leave these as they are.
    position: Option<(SmolStr, usize)>,
}

pub struct TacticTests(Vec<Test>);

impl TacticTests {
    fn of(&self, number: i32) -> impl Iterator<Item = &Test> {
        self.0
            .iter()
            .filter(move |test| test.number.is_none_or(|own| own == number))
    }
}

/// The comparisons that may tell tactic `number` from another one.
pub fn tests_of_tactic(scripts: &Content, number: i32) -> Vec<Place> {
    let all = all_tactic_tests(scripts);
    all.of(number).map(|test| test.place.clone()).collect()
}

/// For an NPC whose tactic goes from one number to another, the lines that now treat it otherwise.
pub fn tests_that_differ([old, new]: &[TacticTests; 2], [before, after]: [i32; 2]) -> Vec<Place> {
    let [old_tests, new_tests] = [old.of(before), new.of(after)].map(Vec::from_iter);
    let mut places = Vec::new();
    for (ours, theirs) in [(&old_tests, &new_tests), (&new_tests, &old_tests)] {
        let positions = FxHashSet::from_iter(theirs.iter().map(|test| &test.position));
        let is_shared = |test: &Test| test.number.is_some() && positions.contains(&test.position);
        places.extend(
            ours.iter()
                .filter(|test| !is_shared(test))
                .map(|test| test.place.clone()),
        );
    }
    places.sort_by_key(|place| (file_name(&place.file.path).into_owned(), place.span));
    places
}

pub fn all_tactic_tests(scripts: &Content) -> TacticTests {
    let mut constants = Constants::new(scripts);
    let mut tests = Vec::new();
    for (_, script) in scripts.scripts() {
        stop_if_cancelled();
        if script.tactic_words.mentions.is_empty() && !script.names_tactic_field() {
            continue;
        }
        for operation in script.operations() {
            let is_by_size = match operation.operator {
                Some(Binary::Equal | Binary::NotEqual) => false,
                Some(Binary::Less | Binary::LessOrEqual) => true,
                Some(Binary::Greater | Binary::GreaterOrEqual) => true,
                _ => continue,
            };
            let [left, right] = operation.sides;
            let has_field = script.is_tactic_field(left) || script.is_tactic_field(right);
            // Beside anything but the field, only a `FAI_` constant is sure to mean a tactic.
            let mut number_at = |node| match script.op(node) {
                Op::Integer(number) if has_field => Some(number),
                Op::Name(_) => {
                    let name = &script.file[script.span(node)];
                    let may_be_tactic = has_field || scripts.is_tactic_constant(name);
                    constants.number(name).filter(|_| may_be_tactic)
                }
                _ => None,
            };
            let number = number_at(left).or_else(|| number_at(right));
            if number.is_some() || (has_field && is_by_size) {
                let span = script.span(left).cover(script.span(right));
                tests.push(Test {
                    place: script.file.place(span),
                    number: number.filter(|_| !is_by_size),
                    position: position(script, span.start),
                });
            }
        }
    }
    TacticTests(tests)
}

fn position(tree: &Script, offset: usize) -> Option<(SmolStr, usize)> {
    let head = &tree.declarations[tree.declaration_before(offset)?];
    let [first, own] = [head.span.start, offset].map(|at| tree.file.line_number(at));
    Some((head.key.clone(), own - first))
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
