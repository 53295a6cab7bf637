//! A temporary folder of files, and the command line run in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use super::{BINARY, repository, texts};

pub struct Folder(TempDir);

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::Builder::new().prefix("mod").tempdir().unwrap());
        files
            .iter()
            .for_each(|(path, text)| folder.write(path, text));
        folder
    }

    pub fn copy_of(source: &Path) -> Self {
        let folder = Self::new(&[]);
        for entry in walkdir::WalkDir::new(source)
            .into_iter()
            .map(Result::unwrap)
            .filter(|entry| entry.file_type().is_file())
        {
            folder.write(
                entry.path().strip_prefix(source).unwrap().to_str().unwrap(),
                fs::read(entry.path()).unwrap(),
            );
        }
        folder
    }

    /// A copy of a folder below `fixtures`.
    pub fn fixture(name: &str) -> Self {
        Self::copy_of(&repository("fixtures").join(name))
    }

    pub fn path(&self, path: &str) -> PathBuf {
        path.split('/')
            .fold(self.0.path().to_owned(), |path, step| path.join(step))
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
    }

    pub fn bytes(&self, path: &str) -> Vec<u8> {
        fs::read(self.path(path)).unwrap()
    }

    pub fn read(&self, path: &str) -> String {
        encoding_rs::WINDOWS_1252.decode(&self.bytes(path)).0.into()
    }

    /// Replaces the first `old` in a Windows-1252 file.
    #[track_caller]
    pub fn replace(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "no {old:?} in {path}");
        self.write(
            path,
            encoding_rs::WINDOWS_1252
                .encode(&text.replacen(old, new, 1))
                .0,
        );
    }

    /// The paths of all its files, in order.
    pub fn files(&self) -> Vec<String> {
        let entries = walkdir::WalkDir::new(self.0.path())
            .sort_by_file_name()
            .into_iter()
            .map(Result::unwrap);
        let files = entries.filter(|entry| entry.file_type().is_file());
        files
            .map(|entry| {
                entry
                    .path()
                    .strip_prefix(self.0.path())
                    .unwrap()
                    .to_str()
                    .unwrap()
                    .replace('\\', "/")
            })
            .collect()
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.0.path())
            .stdin(Stdio::null())
            .env_remove("CLICOLOR_FORCE");
        command
    }

    #[track_caller]
    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(self.command(BINARY).args(arguments))
    }

    /// All findings in the folder, as JSON.
    #[track_caller]
    pub fn findings(&self) -> Value {
        self.run(&["check", "--format", "json"]).json()
    }

    /// The rule of each finding in the folder.
    #[track_caller]
    pub fn rules(&self) -> Vec<String> {
        texts(&self.findings(), "/rule")
    }

    /// What loads, as JSON. Where it is written is left out, so that two forms of a mod can be compared.
    #[track_caller]
    pub fn show(&self, path: &str) -> Value {
        let mut shown = self.run(&["show", path, "--format", "json"]).json();
        for (key, list) in shown.as_object_mut().unwrap() {
            if key != "own_damage_code" {
                forget_places(list);
            }
        }
        shown
    }
}

fn forget_places(value: &mut Value) {
    match value {
        Value::Array(list) => list.iter_mut().for_each(forget_places),
        Value::Object(object) => {
            object.retain(|key, _| key != "path" && key != "line");
            object.values_mut().for_each(forget_places);
        }
        _ => {}
    }
}

impl Run {
    #[track_caller]
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        let status = output
            .status
            .code()
            .filter(|status| (0..=2).contains(status));
        Self {
            status: status.unwrap_or_else(|| panic!("ended with {}:\n{stderr}", output.status)),
            stdout,
            stderr,
        }
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error} in:\n{}{}", self.stdout, self.stderr))
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}{}", self.stdout, self.stderr);
        self
    }
}
