//! What the rest of Redguard's game folder says about COMBAT.INI. The readers take any seekable stream.

mod data;
mod file;
mod players;
mod rgm;
mod rtx;
mod sfx;

pub use data::{Actor, GameData, ModData, Placed, actor_label, grouped, names_of};
pub use file::Damage;
pub use players::Players;
pub use rgm::read_actors;
pub use rtx::{changed_lines, read_lines};
pub use sfx::read_sound_count;
