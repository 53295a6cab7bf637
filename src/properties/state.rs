//! Whatever happens in an editor and on the disk, the published findings end up as those of `check`,
//! and the cards as those of a server that has just started.

use std::collections::BTreeMap;
use std::ops::Range;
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
use crate::lsp::Guard;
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
    "against = 'Lee'",
    "exclude = ['B.d', 'e']",
];
const INIS: &[&str] = &[
    "[attack00]\ntype=0 ; combat-ls: allow(unknown-key)",
    "[attack00]\ntype=0\n[attack02]\ntype=0",
    "?",
];

const PARENTS: &[&str] = &[
    "const int LEVEL = 3;\nprototype Beast (C_Npc) { level = LEVEL; fight_tactic = FAI_A; };",
    "const int LEVEL = 4;\ninstance Beast (C_Npc) { level = LEVEL; };",
    "prototype Beast (C_Npc) { fight_tactic = 2; };\nfunc void B_Arm (var C_Npc npc) { EquipItem (npc, Axe); };",
    "instance Axe (C_Item) { mainflag = 2; damageTotal = 30; };\nprototype Beast (C_Npc) {};",
];
const CHILDREN: &[&str] = &[
    "instance Wolf (Beast) { name = \"Lee\"; attribute[1] = 40; attribute[4] = 20; };",
    "instance Wolf (Beast) { B_Arm (self); level = LEVEL; };\ninstance Cub (Beast) {};",
    "instance Cub (C_Npc) { name = \"Lee\"; fight_tactic = 1; attribute[1] = LEVEL; };",
    "const int LEVEL = 9;\ninstance Axe (C_Item) { mainflag = 2; damageTotal = 50; };",
];
/// What is typed over a few characters, anywhere in a file.
const KEYSTROKES: [&str; 5] = ["", "1", "x", "\n", "//"];
/// Empty scripts between the parents and the children, so that not all NPCs are run in one go.
const FILLERS: usize = 130;

/// Each file, and the texts that it may have. There are more projects than stay in memory.
const FILES: [(&str, &[&str]); 21] = [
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
    (
        "g/Gothic.src",
        &["", "Story\\*.d", "Story\\C*.d", "Story\\*.d"],
    ),
    (
        "g/Story/Names.d",
        &["const int FAI_A = 1;", "const int FAI_A = 7;"],
    ),
    ("g/Story/Beasts.d", PARENTS),
    ("g/Story/Cubs.d", CHILDREN),
    ("g/Story/Wolves.d", CHILDREN),
    ("g/Story/Zoo.d", PARENTS),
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
    /// In an open file: where, how many characters go, and which of the keystrokes comes.
    Key(usize, prop::sample::Index, usize, usize),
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
    let content = 8..13usize;
    let file = || prop_oneof![0..FILES.len(), content.clone()];
    prop_oneof![
        6 => (file(), 0..4usize).prop_map(|(file, text)| Step::Type(file, text)),
        6 => (file(), any::<prop::sample::Index>(), 0..3usize, 0..KEYSTROKES.len())
            .prop_map(|(file, at, length, key)| Step::Key(file, at, length, key)),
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

fn uri(file: usize) -> Url {
    Url::from_file_path(path(file)).unwrap()
}

/// All texts here are ASCII.
fn position(text: &str, offset: usize) -> Value {
    let before = &text[..offset];
    json!({"line": before.matches('\n').count(), "character": before.rsplit('\n').next().unwrap().len()})
}

fn text(file: usize, choice: usize) -> &'static str {
    let (_, texts) = FILES[file];
    texts[choice % texts.len()]
}

/// The line, severity and message of each finding, by file.
type Listed = BTreeMap<PathBuf, Vec<(usize, String, String)>>;

struct Editor {
    server: Guard,
    disk: Arc<Memory>,
    open: BTreeMap<usize, String>,
    engine: &'static str,
    published: Arc<Mutex<Listed>>,
}

impl Editor {
    async fn notify(&mut self, method: &'static str, params: Value) {
        _ = self
            .server
            .call(Request::build(method).params(params).finish())
            .await;
    }

    async fn request(&mut self, method: &'static str, params: Value) -> Value {
        let request = Request::build(method).id(1).params(params).finish();
        let response = self.server.call(request).await.unwrap().unwrap();
        json!(response)
    }

    async fn open(&mut self, file: usize, text: String) {
        let document = json!({"uri": uri(file), "version": 1, "languageId": "", "text": text});
        self.open.insert(file, text);
        self.notify("textDocument/didOpen", json!({"textDocument": document}))
            .await;
    }

    async fn type_over(&mut self, file: usize, range: Range<usize>, new: &str) {
        let text = self.open.get_mut(&file).unwrap();
        let place = json!({"start": position(text, range.start), "end": position(text, range.end)});
        text.replace_range(range, new);
        let params = json!({"textDocument": {"uri": uri(file), "version": 2}, "contentChanges": [{"range": place, "text": new}]});
        self.notify("textDocument/didChange", params).await;
    }

    /// The hover on each instance's name, open or not, and the report, which shows every NPC.
    async fn cards(&mut self) -> Vec<Value> {
        let mut cards = Vec::new();
        for file in (0..FILES.len()).filter(|&file| FILES[file].0.ends_with(".d")) {
            let saved = (&*self.disk as &dyn Files)
                .bytes(&path(file))
                .unwrap_or_default();
            let text = self
                .open
                .get(&file)
                .cloned()
                .unwrap_or_else(|| String::from_utf8(saved).unwrap());
            for (start, keyword) in text.match_indices("instance ") {
                let at = json!({"textDocument": {"uri": uri(file)}, "position": position(&text, start + keyword.len())});
                cards.push(self.request("textDocument/hover", at).await);
            }
        }
        cards.push(
            self.request("combat-ls/report", json!({"textDocument": {"uri": uri(0)}}))
                .await,
        );
        cards
    }

    /// A new server on the same files, with the same ones open.
    async fn fresh_cards(&self) -> Vec<Value> {
        let mut fresh = start(Arc::new(self.disk.copy()), self.engine).await;
        for (&file, text) in &self.open {
            fresh.open(file, text.clone()).await;
        }
        fresh.cards().await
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
        match *step {
            Step::Type(file, choice) => {
                let text = text(file, choice);
                self.make_folders(file).await;
                match self.open.get(&file) {
                    Some(old) => self.type_over(file, 0..old.len(), text).await,
                    None => self.open(file, text.into()).await,
                }
            }
            Step::Key(file, at, length, key) => {
                // `check` refuses to run under broken settings.
                if let Some(text) = self.open.get(&file)
                    && !FILES[file].0.ends_with(".toml")
                {
                    let start = at.index(text.len() + 1);
                    let range = start..text.len().min(start + length);
                    self.type_over(file, range, KEYSTROKES[key]).await;
                }
            }
            Step::Save(file) => {
                if let Some(text) = self.open.get(&file) {
                    self.disk.write(&path(file), text.as_str());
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
                assert_eq!(self.cards().await, self.fresh_cards().await);
            }
        }
    }

    /// What `check` finds, once the open files are saved.
    fn checked(&self) -> Listed {
        let disk = self.disk.copy();
        for (&file, text) in &self.open {
            disk.write(&path(file), text.as_str());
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
        // `check` has no open scripts, and so doesn't tell of this.
        if message.starts_with("Gothic.src doesn't list") {
            continue;
        }
        published
            .entry(path.clone())
            .or_default()
            .push((line, severity.into(), message.into()));
    }
}

async fn start(disk: Arc<Memory>, engine: &'static str) -> Editor {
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
        engine,
        published,
    };
    let params = json!({"capabilities": {}, "initializationOptions": {"engine": engine}, "rootUri": Url::from_file_path(root()).unwrap()});
    _ = editor
        .server
        .call(Request::build("initialize").id(0).params(params).finish())
        .await;
    editor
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
    for filler in 0..FILLERS {
        disk.write(&path(8).with_file_name(format!("Filler{filler}.d")), "");
    }
    let mut editor = start(disk, "original").await;
    let cards = editor.cards().await;
    assert!(
        cards
            .iter()
            .any(|card| card["result"]["contents"].to_string().contains("Cub"))
    );
    editor.take(&Step::Settle).await;
    assert!(editor.checked().len() > 8);
    for step in steps.iter().chain([&Step::Settle]) {
        editor.take(step).await;
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn findings_and_cards_end_equal_to_a_fresh_start(steps in prop::collection::vec(step(), 10..60)) {
        tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(run(&steps));
    }
}
