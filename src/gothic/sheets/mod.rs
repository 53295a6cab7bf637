//! An NPC, an item and a spell each have one sheet: all that is known of it, as rows.
//!
//! Cards, inlay hints, JSON, tables, the report and `diff` render sheets. So a new fact is one row, and whatever a card
//! shows, `diff` compares.

mod difference;
mod fact;
mod gear;
mod npc;
mod sheet;

pub use self::difference::{Difference, differences};
pub use self::fact::{Fact, NAME_WIDTH};
pub use self::gear::{Users, item_sheets, spell_sheet};
pub use self::npc::{npc_sheet, spawn_sheet};
pub use self::sheet::{AS_WRITTEN_NOTE, Line, Sheet, full_name};
