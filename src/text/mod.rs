//! Text and places in it. Nothing here knows a game.

mod document;
mod edit;
mod lines;
mod path;
mod source;
mod span;

pub use document::Document;
pub use edit::{Edit, apply_edits};
pub use lines::{BLANKS, DOS_END_MARK, content, lines, lines_within};
pub use path::{PathKey, file_name, has_extension, is_named, is_named_like_archive, normalize};
pub use source::{Columns, Place, Position, Source};
pub use span::Span;
