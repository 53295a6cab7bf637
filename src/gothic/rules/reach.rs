//! How much a rule must look at, when only one open script's findings are wanted.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use crate::daedalus::{DeclarationKind, Head, Id, Program};
use crate::gothic::Project;
use crate::gothic::content::Content;
use crate::gothic::npcs::Subject;
use crate::ide::Findings;

pub fn wants_a_fight_script(project: &Project, findings: &Findings) -> bool {
    let Some(wanted) = findings.only_in else {
        return true;
    };
    project.symbols.script_of(wanted).is_some()
}

/// The results of `check_batch` that can give a wanted finding.
/// `depends_on_others` tells whether other scripts can have a part in the findings of the one at a position.
pub fn check_batches<T: Any + Send + Sync>(
    content: &Content,
    findings: &Findings,
    check_batch: fn(&Content, Range<usize>) -> T,
    depends_on_others: fn(&Content, usize) -> bool,
) -> Vec<Arc<T>> {
    match findings.only_in.and_then(|key| content.position(key)) {
        Some(script) if content.is_open(script) && !depends_on_others(content, script) => {
            vec![content.derive_batch(script..script + 1, check_batch)]
        }
        _ => content.derive_in_batches(check_batch),
    }
}

pub fn has_prototype_for(content: &Content, script: usize, subject: Subject) -> bool {
    let mut heads = content.outline(script).heads.iter().enumerate();
    heads.any(|(index, head)| {
        head.kind == DeclarationKind::Prototype
            && Subject::of(content, Id { script, index }) == Some(subject)
    })
}

/// Whether an open script has a prototype for NPCs, or a function that `matters` and that other scripts may get to.
pub fn may_shape_other_npcs(
    content: &Content,
    script: usize,
    matters: impl Fn(&Head) -> bool,
) -> bool {
    if has_prototype_for(content, script, Subject::Npc) {
        return true;
    }
    let heads = content.outline(script).heads.iter();
    let functions: Vec<_> = heads
        .filter(|head| head.kind == DeclarationKind::Function)
        .collect();
    // Any one is a way in, since it may call the others.
    content.others_may_call_any(script, &functions) && functions.into_iter().any(matters)
}
