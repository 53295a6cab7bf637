//! What goes wrong between a patch and the game. Nothing that the original had already is blamed on the patch.

mod conflicts;
mod names;
mod results;
mod sections;
mod side_effects;

use super::Stack;
use super::edits::Editor;
use crate::ide::Findings;

pub fn check(stack: &Stack, findings: &mut Findings) {
    let mut loses_lines = false;
    for layer in stack.own_layers() {
        loses_lines |= names::check(&layer.patch, findings);
        loses_lines |= sections::check_headers(&layer.patch, findings);
    }
    sections::check_repeated_keys(stack, findings);

    let editors: Vec<_> = stack
        .layers
        .iter()
        .map(|layer| Editor::new(&layer.patch))
        .collect();
    loses_lines |= side_effects::check(stack, &editors, findings);
    results::check(stack, &editors, loses_lines, findings);
    conflicts::check(stack, findings);
}
