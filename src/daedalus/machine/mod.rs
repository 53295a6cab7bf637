//! Runs an instance's body, with its prototypes and the functions that it calls.
//!
//! An `if` on something unknown runs both ways, and what they agree on is kept.

mod expressions;
mod externals;
mod ikarus;
mod loops;
mod memory;
mod object;
mod odds;
mod others;
mod rolls;
mod routine;
mod routines;
mod run;
mod statements;

pub use self::externals::{Call, Externals, NoEngine, Unset};
pub use self::object::{Effect, Numbers, Object, Read};
pub use self::odds::Cast;
pub use self::run::Machine;
