//! Each move's odds, after its assignment.

use crate::daedalus::Assignment;
use crate::gothic::Project;
use crate::gothic::engine::{Instance, Share, Write};
use crate::ide::Hint;

/// What becomes of the move that an assignment gives.
pub enum Fate {
    Picked(Share),
    Overwritten,
    /// Past a gap, or past the slots that the engine reads.
    Dead,
}

impl Fate {
    fn short(&self) -> String {
        match self {
            Self::Picked(share) => share.to_string(),
            Self::Overwritten => "overwritten".into(),
            Self::Dead => "never".into(),
        }
    }

    pub fn long(&self) -> String {
        match self {
            Self::Picked(share) if share.slots == share.of => "always picked here".into(),
            Self::Picked(share) => {
                format!(
                    "picked {share} of the time here: it has {} of {} slots",
                    share.slots, share.of
                )
            }
            Self::Overwritten => "never picked: a later line sets this slot again".into(),
            Self::Dead => "never picked: the engine stops reading before this slot".into(),
        }
    }
}

/// Nothing in a prototype, whose instances have the last word, or where the slots are unknown.
pub fn fate(
    project: &Project,
    instance: &Instance,
    assignment: Assignment,
    write: &Write,
) -> Option<Fate> {
    let draw = instance
        .draw()
        .filter(|_| !project.is_prototype(instance))?;
    let (slot, value) = (
        usize::try_from(write.slot?).unwrap_or(usize::MAX),
        write.value.filter(|&value| value != 0)?,
    );
    Some(match project.origin(instance, slot) {
        Some((owner, last)) if (owner, last.node) != (instance.id, assignment.node) => {
            Fate::Overwritten
        }
        _ if slot < draw.live().len() => Fate::Picked(draw.share(value)),
        _ => Fate::Dead,
    })
}

pub fn hints(project: &Project, script: usize) -> Vec<Hint> {
    let hints = project.instances_in(script).iter().flat_map(|instance| {
        // In a loop, one line may set several slots.
        let writes = project
            .writes(instance)
            .filter(|_| project.only_assigns(instance));
        writes.filter_map(|(assignment, write)| {
            Some(Hint {
                offset: assignment.span.end,
                label: fate(project, instance, assignment, write)?.short(),
            })
        })
    });
    hints.collect()
}
