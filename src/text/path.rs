use std::borrow::Cow;
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

/// The identity of a file, however a client or a `.src` line spells its path.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PathKey(OsString);

impl PathKey {
    /// `path` must be [`normalize`]d.
    pub fn new(path: &Path) -> Self {
        if cfg!(any(windows, target_os = "macos")) {
            Self(path.to_string_lossy().to_lowercase().into())
        } else {
            Self(path.into())
        }
    }

    pub fn path(&self) -> &Path {
        Path::new(&self.0)
    }

    /// Whether it lies right in that folder.
    pub fn is_in(&self, folder: &Self) -> bool {
        self.path().parent().map(Path::as_os_str) == Some(&folder.0)
    }
}

/// Resolves `.` and `..` and unifies separators. Links stay, so that a linked folder is still in its project.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in dunce::simplified(path).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = normal.pop(),
            _ => normal.push(component),
        }
    }
    normal
}

pub fn file_name(path: &Path) -> Cow<'_, str> {
    path.file_name()
        .unwrap_or(path.as_os_str())
        .to_string_lossy()
}

/// In any letter case, as the games see it.
pub fn is_named(path: &Path, name: &str) -> bool {
    path.file_name()
        .is_some_and(|own| own.eq_ignore_ascii_case(name))
}

/// In any letter case, as the games see it.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Such a file is read as a folder, so a path can lead through it.
pub fn is_named_like_archive(path: &Path) -> bool {
    has_extension(path, "vdf") || has_extension(path, "mod")
}
