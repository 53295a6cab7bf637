//! An LSP client that talks to the real binary over its standard input and output.

use std::collections::HashMap;
use std::io::{BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

pub use super::wire::frame;
use super::wire::read_frame;
use super::{BINARY, Folder, items, texts};

/// Only a hung server takes this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub struct Client<'a> {
    pub folder: &'a Folder,
    pub process: Child,
    messages: Receiver<Value>,
    next_id: i64,
    /// The version and text of each open file, by its path in the folder.
    documents: HashMap<String, (i64, String)>,
    /// All that the server has sent but responses.
    pub log: Vec<Value>,
    pub answers_requests: bool,
}

/// What a full-featured editor announces.
pub fn rich_capabilities() -> Value {
    json!({
        "textDocument": {
            "hover": {"contentFormat": ["markdown"]},
            "completion": {"completionItem": {"snippetSupport": true, "documentationFormat": ["markdown"]}},
            "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
            "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
            "publishDiagnostics": {"relatedInformation": true, "tagSupport": {"valueSet": [1]}},
        },
        "workspace": {
            "workspaceEdit": {"documentChanges": true, "resourceOperations": ["create"]},
            "inlayHint": {"refreshSupport": true},
        },
        "window": {"workDoneProgress": true},
    })
}

/// Null stands for no parameters.
pub fn request(id: impl Into<Value>, method: &str, params: Value) -> Value {
    let mut request = json!({"jsonrpc": "2.0", "id": id.into(), "method": method});
    if !params.is_null() {
        request["params"] = params;
    }
    request
}

impl<'a> Client<'a> {
    pub fn start(folder: &'a Folder) -> Self {
        Self::with(folder, rich_capabilities())
    }

    pub fn with(folder: &'a Folder, capabilities: Value) -> Self {
        let mut client = Self::spawn(folder, folder.command(BINARY).arg("--stdio"));
        client.initialize(json!({"capabilities": capabilities, "rootUri": null}));
        client
    }

    /// Like an editor that has opened the folder, and no file.
    pub fn in_folder(folder: &'a Folder) -> Self {
        let mut client = Self::spawn(folder, &mut folder.command(BINARY));
        client.initialize(json!({"capabilities": rich_capabilities(), "rootUri": client.uri("")}));
        client.settle();
        client
    }

    pub fn spawn(folder: &'a Folder, command: &mut Command) -> Self {
        let mut process = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut output, (sender, messages)) =
            (BufReader::new(process.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            while let Some(body) = read_frame(&mut output) {
                _ = sender.send(serde_json::from_slice(&body).unwrap());
            }
        });
        Self {
            folder,
            process,
            messages,
            next_id: 0,
            documents: HashMap::new(),
            log: Vec::new(),
            answers_requests: true,
        }
    }

    pub fn initialize(&mut self, params: Value) -> Value {
        let result = self.request("initialize", params);
        self.notify("initialized", json!({}));
        result
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.process
            .stdin
            .as_mut()
            .unwrap()
            .write_all(bytes)
            .unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.write(&frame(
            json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string(),
        ));
    }

    #[track_caller]
    pub fn receive(&mut self) -> Value {
        let message = self
            .messages
            .recv_timeout(PATIENCE)
            .unwrap_or_else(|error| panic!("{error}, after {:#?}", self.log.last()));
        if message["method"].is_string() {
            self.log.push(message.clone());
            if self.answers_requests && !message["id"].is_null() {
                self.write(&frame(
                    json!({"jsonrpc": "2.0", "id": message["id"], "result": null}).to_string(),
                ));
            }
        }
        message
    }

    /// The next answer to a request.
    #[track_caller]
    pub fn receive_answer(&mut self) -> Value {
        self.receive_until(|message| message["method"].is_null())
    }

    #[track_caller]
    pub fn receive_until(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message = self.receive();
            if is_wanted(&message) {
                return message;
            }
        }
    }

    /// The whole response, with its result or error.
    #[track_caller]
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.next_id += 1;
        let id = self.next_id;
        self.write(&frame(request(id, method, params).to_string()));
        self.receive_until(|message| message["id"] == id && message["method"].is_null())
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let response = self.call(method, params);
        assert!(response["error"].is_null(), "{method}: {response}");
        response["result"].clone()
    }

    /// Returns once the server has handled all that was sent.
    pub fn settle(&mut self) {
        self.request("combat-ls/settled", Value::Null);
    }

    pub fn uri(&self, path: &str) -> String {
        Url::from_file_path(self.folder.path(path)).unwrap().into()
    }

    /// The path within the folder.
    pub fn path_of(&self, uri: &Value) -> String {
        let path = Url::parse(uri.as_str().unwrap())
            .unwrap()
            .to_file_path()
            .unwrap();
        path.strip_prefix(self.folder.path(""))
            .unwrap()
            .to_str()
            .unwrap()
            .replace('\\', "/")
    }

    pub fn text(&self, path: &str) -> String {
        self.documents
            .get(path)
            .map_or_else(|| self.folder.read(path), |(_, text)| text.clone())
    }

    pub fn open(&mut self, path: &str) -> Value {
        self.open_as(path, &self.folder.read(path))
    }

    /// Gives the file's diagnostics.
    pub fn open_as(&mut self, path: &str, text: &str) -> Value {
        self.documents.insert(path.into(), (1, text.into()));
        self.notify(
            "textDocument/didOpen",
            json!({"textDocument": {"uri": self.uri(path), "languageId": "", "version": 1, "text": text}}),
        );
        self.settle();
        self.diagnostics(path)
    }

    /// Sends `changes`, which make the text `text`, and gives the file's diagnostics.
    pub fn change(&mut self, path: &str, text: &str, changes: Value) -> Value {
        let version = self.documents[path].0 + 1;
        self.documents.insert(path.into(), (version, text.into()));
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": {"uri": self.uri(path), "version": version}, "contentChanges": changes}),
        );
        self.settle();
        self.diagnostics(path)
    }

    /// Types `new` over the first `old`.
    #[track_caller]
    pub fn replace(&mut self, path: &str, old: &str, new: &str) -> Value {
        let text = self.text(path);
        let start = text
            .find(old)
            .unwrap_or_else(|| panic!("no {old:?} in {path}"));
        let range =
            json!({"start": position(&text, start), "end": position(&text, start + old.len())});
        self.change(
            path,
            &text.replacen(old, new, 1),
            json!([{"range": range, "text": new}]),
        )
    }

    pub fn close(&mut self, path: &str) {
        self.documents.remove(path);
        self.notify("textDocument/didClose", self.document(path));
        self.settle();
    }

    /// The parameters of each publication for a file.
    pub fn publications(&self, path: &str) -> Vec<&Value> {
        let all = self
            .log
            .iter()
            .filter(|message| message["method"] == "textDocument/publishDiagnostics")
            .map(|message| &message["params"]);
        all.filter(|params| self.path_of(&params["uri"]) == path)
            .collect()
    }

    pub fn diagnostics(&self, path: &str) -> Value {
        self.publications(path)
            .last()
            .map_or(json!([]), |params| params["diagnostics"].clone())
    }

    pub fn rules(&self, path: &str) -> Vec<String> {
        texts(&self.diagnostics(path), "/code")
    }

    /// Waits, sending nothing, until a file's diagnostics are of these rules.
    #[track_caller]
    pub fn await_rules(&mut self, path: &str, rules: &[&str]) {
        while self.rules(path) != rules {
            self.receive();
        }
    }

    /// What the server has logged so far.
    pub fn logged(&self) -> String {
        let lines = self
            .log
            .iter()
            .filter(|message| message["method"] == "window/logMessage");
        texts(&lines.cloned().collect(), "/params/message").join("\n")
    }

    pub fn document(&self, path: &str) -> Value {
        json!({"textDocument": {"uri": self.uri(path)}})
    }

    /// Parameters for the cursor at the `$0` in `snippet`, which is looked up in the file.
    #[track_caller]
    pub fn at(&self, path: &str, snippet: &str) -> Value {
        let (text, needle) = (self.text(path), snippet.replace("$0", ""));
        let offset = text
            .find(&needle)
            .unwrap_or_else(|| panic!("no {needle:?} in {path}"))
            + snippet.find("$0").unwrap_or(0);
        let at = position(&text, offset);
        json!({"textDocument": {"uri": self.uri(path)}, "position": at, "range": {"start": at, "end": at},
               "context": {"includeDeclaration": true, "diagnostics": [], "triggerKind": 1}})
    }

    #[track_caller]
    pub fn ask(&mut self, method: &str, path: &str, snippet: &str) -> Value {
        self.request(&format!("textDocument/{method}"), self.at(path, snippet))
    }

    /// Asks about a whole file.
    #[track_caller]
    pub fn ask_file(&mut self, method: &str, path: &str) -> Value {
        let mut params = self.document(path);
        params["range"] =
            json!({"start": {"line": 0, "character": 0}, "end": {"line": 999_999, "character": 0}});
        params["options"] = json!({"tabSize": 4, "insertSpaces": true});
        let answer = self.request(&format!("textDocument/{method}"), params);
        if method != "codeLens" || answer.is_null() {
            return answer;
        }
        let resolve = |lens: &Value| self.request("codeLens/resolve", lens.clone());
        items(&answer).iter().map(resolve).collect()
    }

    #[track_caller]
    pub fn hover(&mut self, path: &str, snippet: &str) -> String {
        self.ask("hover", path, snippet)["contents"]["value"]
            .as_str()
            .unwrap_or_default()
            .into()
    }

    /// Hovers until a change on disk has brought `part`.
    #[track_caller]
    pub fn await_hover(&mut self, path: &str, snippet: &str, part: &str) -> String {
        for _ in 0..PATIENCE.as_millis() / 20 {
            match self.hover(path, snippet) {
                hover if hover.contains(part) => return hover,
                _ => std::thread::sleep(Duration::from_millis(20)),
            }
        }
        panic!("no {part:?} in {}", self.hover(path, snippet))
    }

    /// "path:line: text" for each location, lines counted from 1.
    pub fn places(&self, locations: &Value) -> Vec<String> {
        let place = |location: &Value| {
            let (path, range) = (self.path_of(&location["uri"]), &location["range"]);
            format!(
                "{path}:{}: {}",
                range["start"]["line"].as_u64().unwrap() + 1,
                slice(&self.text(&path), range)
            )
        };
        items(locations).iter().map(place).collect()
    }

    /// The new text of each file that a workspace edit changes.
    pub fn applied(&self, edit: &Value) -> HashMap<String, String> {
        let (mut texts, mut made) = (HashMap::new(), Vec::new());
        for change in items(&edit["documentChanges"]) {
            if change["kind"] == "create" {
                made.push(self.path_of(&change["uri"]));
                continue;
            }
            let path = self.path_of(&change["textDocument"]["uri"]);
            let old = if made.contains(&path) {
                String::new()
            } else {
                self.text(&path)
            };
            texts.insert(path, apply(&old, &change["edits"]));
        }
        texts
    }

    /// The label and the inserted text of each completion.
    #[track_caller]
    pub fn complete(&mut self, path: &str, snippet: &str) -> Vec<(String, String)> {
        let list = self.ask("completion", path, snippet);
        texts(&list["items"], "/label")
            .into_iter()
            .zip(texts(&list["items"], "/textEdit/newText"))
            .collect()
    }

    /// The new texts, or the reason for the refusal.
    #[track_caller]
    pub fn rename(
        &mut self,
        path: &str,
        snippet: &str,
        name: &str,
    ) -> Result<HashMap<String, String>, String> {
        let mut params = self.at(path, snippet);
        params["newName"] = name.into();
        let response = self.call("textDocument/rename", params);
        response["error"]["message"].as_str().map_or_else(
            || Ok(self.applied(&response["result"])),
            |reason| Err(reason.into()),
        )
    }

    /// "text type" for each semantic token of an ASCII file.
    pub fn tokens(folder: &Folder, path: &str) -> Vec<String> {
        let mut client = Client::spawn(folder, &mut folder.command(BINARY));
        let offer = client.initialize(json!({"capabilities": {}}));
        let types = texts(
            &offer["capabilities"]["semanticTokensProvider"]["legend"]["tokenTypes"],
            "",
        );
        let data: Vec<usize> =
            serde_json::from_value(client.ask_file("semanticTokens/full", path)["data"].clone())
                .unwrap();
        let (text, mut line, mut column) = (folder.read(path), 0, 0);
        let token = |token: &[usize]| {
            (line, column) = (
                line + token[0],
                token[1] + if token[0] == 0 { column } else { 0 },
            );
            format!(
                "{} {}",
                &text.lines().nth(line).unwrap()[column..column + token[2]],
                types[token[3]]
            )
        };
        data.chunks(5).map(token).collect()
    }

    /// The first message with this method, now or once it comes.
    #[track_caller]
    pub fn receive_until_logged(&mut self, method: &str) -> Value {
        let logged = self
            .log
            .iter()
            .find(|message| message["method"] == method)
            .cloned();
        logged.unwrap_or_else(|| self.receive_until(|message| message["method"] == method))
    }

    /// The exit status.
    pub fn wait(&mut self) -> i32 {
        // Taken, because waiting would close it, and the end of the input ends the server too.
        let _input = self.process.stdin.take();
        while self.messages.recv_timeout(PATIENCE).is_ok() {}
        (0..3000)
            .find_map(|_| {
                self.process.try_wait().unwrap().or_else(|| {
                    std::thread::sleep(Duration::from_millis(10));
                    None
                })
            })
            .expect("an exit")
            .code()
            .unwrap()
    }
}

impl Drop for Client<'_> {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

fn line_starts(text: &str) -> Vec<usize> {
    let ends = text
        .match_indices(['\r', '\n'])
        .filter(|&(at, _)| !text[at..].starts_with("\r\n"));
    [0].into_iter().chain(ends.map(|(at, _)| at + 1)).collect()
}

/// In UTF-16.
pub fn position(text: &str, offset: usize) -> Value {
    let starts = line_starts(text);
    let line = starts.partition_point(|&start| start <= offset) - 1;
    json!({"line": line, "character": text[starts[line]..offset].encode_utf16().count()})
}

fn offset(text: &str, at: &Value) -> usize {
    let start = line_starts(text)[at["line"].as_u64().unwrap() as usize];
    let units: Vec<_> = text[start..]
        .encode_utf16()
        .take(at["character"].as_u64().unwrap() as usize)
        .collect();
    start + String::from_utf16(&units).unwrap().len()
}

pub fn slice<'t>(text: &'t str, range: &Value) -> &'t str {
    &text[offset(text, &range["start"])..offset(text, &range["end"])]
}

pub fn apply(text: &str, edits: &Value) -> String {
    let mut edits: Vec<_> = items(edits)
        .iter()
        .map(|edit| {
            (
                offset(text, &edit["range"]["start"]),
                offset(text, &edit["range"]["end"]),
                edit,
            )
        })
        .collect();
    edits.sort_by_key(|&(start, end, _)| (start, end));
    let mut text = text.to_owned();
    for (start, end, edit) in edits.into_iter().rev() {
        text.replace_range(start..end, edit["newText"].as_str().unwrap());
    }
    text
}
