//! `diff`: what changes in a fight between two projects, or between the two engines.

mod causes;
mod compare;
mod compiling;
mod damage;
mod declarations;
mod effects;
mod engines;
mod gear;
mod headings;
mod hidden;
mod npcs;
mod patterns;
mod placements;
mod reassignments;
mod tactics;
mod versions;
mod wording;

pub use self::compare::compare;
pub use self::engines::engine_changes;
