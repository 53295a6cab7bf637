//! Model scripts, the `.mds` files that say how long each animation takes and when a blow lands.

mod collection;
mod script;
mod words;

pub use collection::{ModelFile, Models};
pub use script::{Animation, ModelScript};
