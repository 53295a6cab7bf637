//! Runs an instance's body, with its prototypes and the functions that it calls.
//!
//! Global variables are unknown until the run sets them. An `if` on something unknown runs both ways, and what they
//! agree on is kept.

mod expressions;
mod externals;
mod ikarus;
mod loops;
mod memory;
mod object;
mod routine;
mod routines;
mod run;
mod statements;

pub use self::externals::{Call, Externals};
pub use self::object::{Effect, Object};
pub use self::run::Machine;
