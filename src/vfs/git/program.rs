//! Runs `git`.

use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

/// A hook inherits these, and they would make git look at another repository than the folder's.
const REPOSITORY_VARIABLES: [&str; 6] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
];

fn git(folder: &Path, arguments: &[&str]) -> Command {
    let mut git = Command::new("git");
    for variable in REPOSITORY_VARIABLES {
        git.env_remove(variable);
    }
    git.arg("-C").arg(folder).args(arguments);
    git
}

fn not_started(error: io::Error) -> String {
    format!("--since needs the program git, which can't be started: {error}")
}

pub fn run_for_bytes(folder: &Path, arguments: &[&str]) -> Result<Vec<u8>, String> {
    let output = git(folder, arguments).stdin(Stdio::null()).output();
    let output = output.map_err(not_started)?;
    if !output.status.success() {
        let reason = String::from_utf8_lossy(&output.stderr);
        return Err(format!(
            "--since can't read the repository. git says: {}",
            reason.trim()
        ));
    }
    Ok(output.stdout)
}

/// What it prints, without the last line end.
pub fn run(folder: &Path, arguments: &[&str]) -> Result<String, String> {
    let output = run_for_bytes(folder, arguments)?;
    Ok(String::from_utf8_lossy(&output)
        .trim_end_matches('\n')
        .into())
}

/// `name` is a path as git prints it.
pub fn below(root: &Path, name: &str) -> PathBuf {
    let mut path = root.to_owned();
    path.extend(name.split_terminator('/'));
    path
}

/// A command that answers one question after the other.
pub struct Dialogue {
    child: Child,
    pub answers: BufReader<ChildStdout>,
}

impl Dialogue {
    pub fn start(folder: &Path, arguments: &[&str]) -> Result<Self, String> {
        let mut command = git(folder, arguments);
        command
            .env("GIT_FLUSH", "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut child = command.spawn().map_err(not_started)?;
        let answers = BufReader::new(child.stdout.take().ok_or("git gives no output")?);
        Ok(Self { child, answers })
    }

    pub fn ask(&mut self, question: &str) -> io::Result<()> {
        let input = self.child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        input.write_all(question.as_bytes())
    }

    /// What comes before the next `end`.
    pub fn answer(&mut self, end: u8) -> io::Result<String> {
        let mut answer = Vec::new();
        self.answers.read_until(end, &mut answer)?;
        answer.pop();
        Ok(String::from_utf8_lossy(&answer).into_owned())
    }
}

impl Drop for Dialogue {
    fn drop(&mut self) {
        // This closes its input, at which git ends.
        _ = self.child.wait();
    }
}
