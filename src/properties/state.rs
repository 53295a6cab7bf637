//! Whatever happens in an editor and on the disk, the published findings end up as those of `check`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use futures::StreamExt;
use proptest::prelude::*;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::Request;
use tower_service::Service;
use url::Url;

use super::seeded;
use crate::cli::{Console, Selection};
use crate::project::{Options, Settings};
use crate::vfs::{Files, Memory};

const CLASS: &str = "const int MAX_FIGHTAI = 9;\nclass C_FightAI { var int move[6]; };";
const LOW_LIMIT: &str = "const int MAX_FIGHTAI = 2;\nclass C_FightAI { var int move[6]; };";
const TACTICS: &[&str] = &[
    "instance FA_MY_W_FOCUS_1 (C_FightAI) { move[0] = 2; };",
    "instance FA_MY_W_FOCUS_2 (C_FightAI) { move[1] = 6; };",
    "// combat-ls: allow(slot-gap)\ninstance FA_MY_G_FOCUS_3 (C_FightAI) { move[0] = 15; };",
    "const int OTHER = 1;",
];
const SETTINGS: &[&str] = &[
    "[rules]\nslot-gap = 'off'\nidle-situation = 'error'",
    "engine = 'opengothic'",
    "exclude = ['B.d', 'e']",
];
const INIS: &[&str] = &[
    "[attack00]\ntype=0 ; combat-ls: allow(unknown-key)",
    "[attack00]\ntype=0\n[attack02]\ntype=0",
    "?",
];

/// Each file, and the texts that it may have. There are more projects than stay in memory.
const FILES: [(&str, &[&str]); 17] = [
    (
        "g/Fight.src",
        &["Fight.d\nFAI\\*.d", "Fight.d\nFAI\\A.d", "More.src"],
    ),
    ("g/More.src", &["Fight.d\nFAI\\B.d", "FAI\\FAI_C.d"]),
    ("g/Fight.d", &[CLASS, LOW_LIMIT]),
    ("g/FAI/A.d", TACTICS),
    ("g/FAI/B.d", TACTICS),
    ("g/FAI/FAI_C.d", TACTICS),
    ("g/FAI/combat-ls.toml", SETTINGS),
    ("g/Gothic.src", &["Story\\*.d", ""]),
    (
        "g/Story/Names.d",
        &["const int FAI_A = 1;", "const int FAI_A = 7;"],
    ),
    ("combat-ls.toml", SETTINGS),
    ("a/COMBAT.INI", INIS),
    ("b/COMBAT.INI", INIS),
    ("c/COMBAT.INI", INIS),
    ("d/COMBAT.INI", INIS),
    ("e/COMBAT.INI", INIS),
    ("m/backup/COMBAT.INI", INIS),
    (
        "m/Mods/A/INI Changes.txt",
        &[
            "COMBAT.INI\n  [attack01]\n  type = 0",
            "COMBAT.INI\n  [attack03]\n  type = 0",
        ],
    ),
];

#[derive(Clone, Debug)]
enum Step {
    /// Opens the file if it is closed.
    Type(usize, usize),
    Save(usize),
    Close(usize),
    Write(usize, usize),
    Remove(usize),
    RemoveFolder(usize),
    Engine(&'static str),
    /// Lets the server catch up, and compares.
    Settle,
}

fn step() -> impl Strategy<Value = Step> {
    let file = || 0..FILES.len();
    prop_oneof![
        6 => (file(), 0..4usize).prop_map(|(file, text)| Step::Type(file, text)),
        2 => file().prop_map(Step::Save),
        4 => file().prop_map(Step::Close),
        5 => (file(), 0..4usize).prop_map(|(file, text)| Step::Write(file, text)),
        2 => file().prop_map(Step::Remove),
        1 => file().prop_map(Step::RemoveFolder),
        1 => prop::sample::select(&["original", "opengothic"][..]).prop_map(Step::Engine),
        5 => Just(Step::Settle),
    ]
}

fn root() -> PathBuf {
    std::path::absolute("/mod").unwrap()
}

fn path(file: usize) -> PathBuf {
    FILES[file]
        .0
        .split('/')
        .fold(root(), |path, name| path.join(name))
}

fn text(file: usize, choice: usize) -> &'static str {
    let (_, texts) = FILES[file];
    texts[choice % texts.len()]
}

/// The line, severity and message of each finding, by file.
type Listed = BTreeMap<PathBuf, Vec<(usize, String, String)>>;

struct Editor<S> {
    server: S,
    disk: Arc<Memory>,
    open: BTreeMap<usize, &'static str>,
    engine: &'static str,
    published: Arc<Mutex<Listed>>,
}

impl<S: Service<Request>> Editor<S> {
    async fn notify(&mut self, method: &'static str, params: Value) {
        _ = self
            .server
            .call(Request::build(method).params(params).finish())
            .await;
    }

    async fn changed_on_disk(&mut self, path: PathBuf) {
        let change = json!({"uri": Url::from_file_path(path).unwrap(), "type": 2});
        self.notify(
            "workspace/didChangeWatchedFiles",
            json!({"changes": [change]}),
        )
        .await;
    }

    async fn make_folders(&mut self, file: usize) {
        let path = path(file);
        let folders: Vec<_> = path.ancestors().skip(1).collect();
        for folder in folders.into_iter().rev() {
            if !self.disk.is_folder(folder) {
                self.disk.write(&folder.join("notes.txt"), "");
                self.changed_on_disk(folder.into()).await;
            }
        }
    }

    async fn take(&mut self, step: &Step) {
        let uri = |file| Url::from_file_path(path(file)).unwrap();
        match *step {
            Step::Type(file, choice) => {
                let text = text(file, choice);
                self.make_folders(file).await;
                if self.open.insert(file, text).is_some() {
                    let params = json!({"textDocument": {"uri": uri(file), "version": 2}, "contentChanges": [{"text": text}]});
                    self.notify("textDocument/didChange", params).await;
                } else {
                    let document =
                        json!({"uri": uri(file), "version": 1, "languageId": "", "text": text});
                    self.notify("textDocument/didOpen", json!({"textDocument": document}))
                        .await;
                }
            }
            Step::Save(file) => {
                if let Some(text) = self.open.get(&file) {
                    self.disk.write(&path(file), *text);
                    self.notify(
                        "textDocument/didSave",
                        json!({"textDocument": {"uri": uri(file)}}),
                    )
                    .await;
                }
            }
            Step::Close(file) => {
                self.open.remove(&file);
                self.notify(
                    "textDocument/didClose",
                    json!({"textDocument": {"uri": uri(file)}}),
                )
                .await;
            }
            Step::Write(file, choice) => {
                self.make_folders(file).await;
                self.disk.write(&path(file), text(file, choice));
                self.changed_on_disk(path(file)).await;
            }
            Step::Remove(file) => {
                self.disk.remove(&path(file));
                self.changed_on_disk(path(file)).await;
            }
            Step::RemoveFolder(file) => {
                let folder = path(file).parent().unwrap().to_owned();
                if folder != root()
                    && !self
                        .open
                        .keys()
                        .any(|&open| path(open).starts_with(&folder))
                {
                    self.disk.remove(&folder);
                    self.changed_on_disk(folder).await;
                }
            }
            Step::Engine(engine) => {
                self.engine = engine;
                self.notify(
                    "workspace/didChangeConfiguration",
                    json!({"settings": {"engine": engine}}),
                )
                .await;
            }
            Step::Settle => {
                _ = self
                    .server
                    .call(Request::build("combat-ls/settled").id(1).finish())
                    .await;
                // Lets the last publication through to its reader.
                tokio::task::yield_now().await;
                assert_eq!(*self.published.lock().unwrap(), self.checked());
            }
        }
    }

    /// What `check` finds, once the open files are saved.
    fn checked(&self) -> Listed {
        let disk = self.disk.copy();
        for (&file, text) in &self.open {
            disk.write(&path(file), *text);
        }
        let (editor, _) =
            Settings::from_editor(json!({"engine": self.engine}).as_object().unwrap(), &root());
        let snapshot = crate::project::workspace_over(
            Arc::new(disk),
            Options {
                editor,
                ..Options::default()
            },
        )
        .snapshot();
        let selection =
            Selection::new(&snapshot, &[root()], &mut Console::new()).unwrap_or_default();
        let mut listed = Listed::new();
        for finding in selection.findings(&snapshot) {
            let file = &finding.place.file;
            let line = file.line_number(finding.place.span.start);
            listed.entry(file.path.clone()).or_default().push((
                line,
                finding.severity.name().into(),
                finding.message,
            ));
        }
        listed
    }
}

fn note_publication(published: &mut Listed, params: &Value) {
    let path = Url::parse(params["uri"].as_str().unwrap())
        .unwrap()
        .to_file_path()
        .unwrap();
    published.remove(&path);
    for diagnostic in params["diagnostics"].as_array().unwrap() {
        let severity = ["error", "warning", "information", "hint"]
            [diagnostic["severity"].as_u64().unwrap() as usize - 1];
        let line = diagnostic["range"]["start"]["line"].as_u64().unwrap() as usize;
        let message = diagnostic["message"].as_str().unwrap();
        published
            .entry(path.clone())
            .or_default()
            .push((line, severity.into(), message.into()));
    }
}

async fn run(steps: &[Step]) {
    let disk = Arc::new(Memory::default());
    for (file, (name, _)) in FILES.iter().enumerate() {
        // A folder in memory exists for as long as a file in it does.
        disk.write(&path(file).with_file_name("notes.txt"), "");
        if !name.ends_with(".toml") {
            disk.write(&path(file), text(file, file));
        }
    }
    let (server, mut socket) = crate::lsp::service_over(disk.clone());
    let published = Arc::<Mutex<Listed>>::default();
    let received = published.clone();
    tokio::spawn(async move {
        while let Some(message) = socket.next().await {
            if message.method() == "textDocument/publishDiagnostics" {
                note_publication(&mut received.lock().unwrap(), message.params().unwrap());
            }
        }
    });
    let mut editor = Editor {
        server,
        disk,
        open: BTreeMap::new(),
        engine: "original",
        published,
    };
    let params = json!({"capabilities": {}, "rootUri": Url::from_file_path(root()).unwrap()});
    _ = editor
        .server
        .call(Request::build("initialize").id(0).params(params).finish())
        .await;
    editor.take(&Step::Settle).await;
    assert!(editor.checked().len() > 8);
    for step in steps.iter().chain([&Step::Settle]) {
        editor.take(step).await;
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn published_findings_end_equal_to_those_of_check(steps in prop::collection::vec(step(), 10..60)) {
        tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(run(&steps));
    }
}
