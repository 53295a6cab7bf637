//! What a call in an NPC's body sets, after that call.

use crate::daedalus::{Id, Program};
use crate::gothic::Project;
use crate::gothic::npcs::{Formulas, Spawner, Subject};
use crate::gothic::sheets::spawn_sheet;
use crate::ide::Hint;
use crate::text::Span;

/// For the NPCs and their prototypes in one script, as far as those lie in `range`.
pub fn hints(project: &Project, script: usize, range: Span) -> Vec<Hint> {
    let content = &*project.content;
    let tree = content.tree(script);
    let mut ids = Vec::new();
    for (index, head) in tree.declarations.iter().enumerate() {
        let id = Id { script, index };
        let is_in_range = head.span.start <= range.end && range.start <= head.span.end;
        // Of those that share a body, the first stands for all.
        if is_in_range && !tree.shares_body(index) && Subject::of(content, id) == Some(Subject::Npc)
        {
            ids.push(id);
        }
    }
    if ids.is_empty() {
        return Vec::new();
    }
    let formulas = Formulas::new(content, project.game, project.engine);
    let mut spawner = Spawner::new(content);
    let mut hints = Vec::new();
    for call in ids.into_iter().flat_map(|id| spawner.call_effects(id)) {
        let [before, after] =
            [call.before, call.after].map(|npc| spawn_sheet(content, &formulas, &npc));
        let label = after.hint(&before);
        if !label.is_empty() {
            hints.push(Hint {
                offset: call.span.end,
                label,
            });
        }
    }
    hints
}
