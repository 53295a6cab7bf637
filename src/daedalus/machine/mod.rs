//! Runs an instance's body, with its prototypes and the functions that it calls.
//!
//! Global variables are unknown until the run sets them. An `if` on something unknown runs both ways, and what they
//! agree on is kept.

mod constants;
mod externals;
mod memory;
mod names;
mod object;
mod program;
mod routine;
mod run;

pub use self::constants::Constants;
pub use self::externals::{Call, Externals};
pub use self::object::{Effect, Object};
pub use self::program::Program;
pub use self::run::Machine;
