//! The files that are no part of a fight. Any kind that isn't here may be one.

use std::path::Path;

use crate::project::names::{MANAGER_SETTINGS_FILE, MOD_LIST_FILE, is_managers_patch};
use crate::text::{has_extension, is_named};

const SOUNDS: &[&str] = &["wav", "ogg", "mp3", "flac", "mid", "sgt", "sty", "dls"];
const PICTURES: &[&str] = &[
    "tga", "tex", "dds", "fnt", "png", "jpg", "jpeg", "bmp", "gif", "ico", "bik", "smk", "avi",
    "mp4",
];
const DOCUMENTS: &[&str] = &[
    "txt", "md", "pdf", "rtf", "htm", "html", "doc", "docx", "odt", "xlsx", "log",
];
const DOCUMENT_NAMES: [&str; 3] = ["README", "LICENSE", "CHANGELOG"];

pub fn is_no_part_of_a_fight(path: &Path) -> bool {
    if is_managers_patch(path)
        || is_named(path, MOD_LIST_FILE)
        || is_named(path, MANAGER_SETTINGS_FILE)
    {
        return false;
    }
    let mut extensions = [SOUNDS, PICTURES, DOCUMENTS].into_iter().flatten();
    extensions.any(|it| has_extension(path, it))
        || DOCUMENT_NAMES.iter().any(|it| is_named(path, it))
}
