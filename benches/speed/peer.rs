//! One server process, and the least that a client must do to talk to it.

use std::io::{BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use url::Url;

use crate::inputs::Input;
use crate::wire::{frame, read_frame};
use crate::{BINARY, floor, timed};

pub const HOVER: &str = "textDocument/hover";

pub struct Peer<'a> {
    process: Child,
    output: BufReader<ChildStdout>,
    pub input: &'a Input,
    uri: String,
    version: usize,
    is_floor: bool,
}

fn notification(method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "method": method, "params": params})
}

fn request(id: &str, method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params})
}

fn settled() -> Value {
    json!({"jsonrpc": "2.0", "id": "s", "method": "combat-ls/settled"})
}

impl<'a> Peer<'a> {
    /// Also gives the time from before the spawn to the first diagnostics.
    pub fn start(input: &'a Input, is_floor: bool) -> (Self, f64) {
        let mut command = Command::new(if is_floor {
            std::env::current_exe().unwrap()
        } else {
            BINARY.into()
        });
        command
            .arg(if is_floor { floor::FLAG } else { "--stdio" })
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let uri = String::from(Url::from_file_path(&input.path).unwrap());
        let document = json!({"uri": uri, "languageId": "", "version": 1, "text": input.text});
        let actions = json!({
            "codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}},
            "dataSupport": true,
            "resolveSupport": {"properties": ["edit"]},
        });
        let capabilities = json!({"textDocument": {"hover": {"contentFormat": ["markdown"]}, "codeAction": actions}});
        let mut process = None;
        let mut time = timed(|| process = command.spawn().ok());
        let mut process = process.expect("the server starts");
        let output = BufReader::new(process.stdout.take().unwrap());
        let mut peer = Self {
            process,
            output,
            input,
            uri,
            version: 1,
            is_floor,
        };
        time += peer.request("initialize", json!({"capabilities": capabilities}));
        peer.send("initialized", json!({}));
        time += peer.notify("textDocument/didOpen", json!({"textDocument": document}));
        (peer, time)
    }

    /// The time from writing `message` to having read one that holds `marker`, and that one.
    fn exchange(&mut self, messages: &[Value], marker: &str) -> (f64, Value) {
        let bytes: Vec<_> = messages
            .iter()
            .flat_map(|message| frame(message.to_string()))
            .collect();
        let mut answer = Vec::new();
        let time = timed(|| {
            self.write(&bytes);
            while memchr::memmem::rfind(&answer, marker.as_bytes()).is_none() {
                answer = read_frame(&mut self.output).expect("the server answers");
            }
        });
        (time, serde_json::from_slice(&answer).unwrap())
    }

    fn write(&mut self, bytes: &[u8]) {
        self.process
            .stdin
            .as_mut()
            .unwrap()
            .write_all(bytes)
            .unwrap();
    }

    /// Without waiting for anything.
    pub fn send(&mut self, method: &str, params: Value) {
        self.write(&frame(notification(method, params).to_string()));
    }

    fn notify(&mut self, method: &str, params: Value) -> f64 {
        self.exchange(
            &[notification(method, params)],
            &format!("\"version\":{}", self.version),
        )
        .0
    }

    /// Waits until the server has nothing left to do.
    pub fn settle(&mut self) {
        self.exchange(&[settled()], r#""id":"s""#);
    }

    /// Gives the time from opening it until all has settled.
    pub fn open_and_close(&mut self, path: &Path, text: &str) -> f64 {
        let document = json!({"uri": Url::from_file_path(path).unwrap(), "languageId": "", "version": 1, "text": text});
        let [opening, _] = ["textDocument/didOpen", "textDocument/didClose"].map(|method| {
            let message = notification(method, json!({"textDocument": document}));
            self.exchange(&[message, settled()], r#""id":"s""#).0
        });
        opening
    }

    /// From a keystroke to the answer of a request that is sent with it.
    pub fn ask_after_keystroke(&mut self, method: &str, position: &Value) -> f64 {
        let messages = [
            self.next_change(),
            request("q", method, self.params(method, position)),
        ];
        let (time, answer) = self.exchange(&messages, r#""id":"q""#);
        assert!(answer["error"].is_null(), "{method} failed: {answer}");
        self.settle();
        time
    }

    pub fn request(&mut self, method: &str, params: Value) -> f64 {
        let (time, answer) = self.exchange(&[request("q", method, params)], r#""id":"q""#);
        assert!(
            self.is_floor || !answer["result"].is_null(),
            "{method} did no work: {answer}"
        );
        time
    }

    /// Types, or takes it back, and waits for the diagnostics.
    pub fn keystroke(&mut self) -> f64 {
        let change = self.next_change();
        self.exchange(&[change], &format!("\"version\":{}", self.version))
            .0
    }

    fn next_change(&mut self) -> Value {
        self.version += 1;
        let (start, mut end) = (&self.input.typing, self.input.typing.clone());
        let is_typing = self.version.is_multiple_of(2);
        let taken_back = if is_typing {
            0
        } else {
            self.input.typed.len() as u64
        };
        end["character"] = (start["character"].as_u64().unwrap() + taken_back).into();
        let change = json!({"range": {"start": start, "end": end}, "text": if is_typing { self.input.typed } else { "" }});
        notification(
            "textDocument/didChange",
            json!({"textDocument": {"uri": self.uri, "version": self.version}, "contentChanges": [change]}),
        )
    }

    /// Any request about the open file.
    pub fn ask(&mut self, method: &str, position: &Value) -> f64 {
        self.request(method, self.params(method, position))
    }

    /// Each request takes those that it needs.
    fn params(&self, method: &str, position: &Value) -> Value {
        let start = if method.ends_with("inlayHint") {
            &json!({"line": 0, "character": 0})
        } else {
            position
        };
        let end = if method.ends_with("inlayHint") {
            &json!({"line": 9_999_999, "character": 0})
        } else {
            position
        };
        let mut params = json!({"textDocument": {"uri": self.uri}, "position": position});
        if !method.ends_with("hover") && !method.ends_with("definition") {
            params["range"] = json!({"start": start, "end": end});
            params["context"] =
                json!({"includeDeclaration": true, "diagnostics": [], "triggerKind": 1});
            params["options"] = json!({"tabSize": 4, "insertSpaces": false});
            (params["newName"], params["query"]) = (self.input.free_number.into(), "".into());
        }
        params
    }

    /// In KiB: `VmRSS` is the present size, and `VmHWM` the peak. Only Linux tells.
    pub fn memory(&self, field: &str) -> Option<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id())).ok()?;
        status
            .lines()
            .find_map(|line| line.strip_prefix(field)?.strip_prefix(':'))?
            .trim()
            .trim_end_matches(" kB")
            .parse()
            .ok()
    }
}

impl Drop for Peer<'_> {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
