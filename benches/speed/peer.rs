//! One server process, and the least that a client must do to talk to it.

use std::io::{BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

use crate::inputs::Input;
use crate::wire::{frame, read_frame};
use crate::{BINARY, floor, timed};

pub struct Peer<'a> {
    process: Child,
    output: BufReader<ChildStdout>,
    pub input: &'a Input,
    uri: String,
    version: usize,
    is_floor: bool,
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
        let capabilities = json!({"textDocument": {"hover": {"contentFormat": ["markdown"]}}});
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
        peer.process
            .stdin
            .as_mut()
            .unwrap()
            .write_all(&frame(
                r#"{"jsonrpc":"2.0","method":"initialized","params":{}}"#,
            ))
            .unwrap();
        time += peer.notify("textDocument/didOpen", json!({"textDocument": document}));
        (peer, time)
    }

    /// The time from writing `message` to having read one that holds `marker`, and that one.
    fn exchange(&mut self, message: Value, marker: &str) -> (f64, Value) {
        let (bytes, mut answer) = (frame(message.to_string()), Vec::new());
        let time = timed(|| {
            self.process
                .stdin
                .as_mut()
                .unwrap()
                .write_all(&bytes)
                .unwrap();
            while memchr::memmem::rfind(&answer, marker.as_bytes()).is_none() {
                answer = read_frame(&mut self.output).expect("the server answers");
            }
        });
        (time, serde_json::from_slice(&answer).unwrap())
    }

    fn notify(&mut self, method: &str, params: Value) -> f64 {
        self.exchange(
            json!({"jsonrpc": "2.0", "method": method, "params": params}),
            &format!("\"version\":{}", self.version),
        )
        .0
    }

    pub fn request(&mut self, method: &str, params: Value) -> f64 {
        let (time, answer) = self.exchange(
            json!({"jsonrpc": "2.0", "id": "q", "method": method, "params": params}),
            r#""id":"q""#,
        );
        assert!(
            self.is_floor || !answer["result"].is_null(),
            "{method} did no work: {answer}"
        );
        time
    }

    /// Types a digit, or takes it back, and waits for the diagnostics.
    pub fn keystroke(&mut self) -> f64 {
        self.version += 1;
        let (start, mut end) = (&self.input.typing, self.input.typing.clone());
        let is_typing = self.version.is_multiple_of(2);
        end["character"] = (start["character"].as_u64().unwrap() + u64::from(!is_typing)).into();
        let change = json!({"range": {"start": start, "end": end}, "text": if is_typing { "1" } else { "" }});
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": {"uri": self.uri, "version": self.version}, "contentChanges": [change]}),
        )
    }

    /// Any request about the open file. Each takes the parameters that it needs.
    pub fn ask(&mut self, method: &str, position: &Value) -> f64 {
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
            (params["newName"], params["query"]) = ("0".into(), "".into());
        }
        self.request(method, params)
    }

    /// In KiB. Only Linux tells.
    pub fn peak_memory(&self) -> Option<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id())).ok()?;
        status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:"))?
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
