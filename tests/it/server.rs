//! The protocol: each trap of the transport, document sync, and when diagnostics are published.

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::generate::{FIGHT_D, tactic};
use crate::support::marks::ini;
use crate::support::*;

const INI: &str = "COMBAT.INI";
const SCRIPT: &str = "FAI/FAI_1.d";

fn combat() -> Folder {
    Folder::new(&[(INI, &ini("[attack00]\n..."))])
}

fn project() -> Folder {
    Folder::new(&[
        ("Fight.src", "Fight.d\nFAI\\*.d\n"),
        ("Fight.d", FIGHT_D),
        (SCRIPT, &tactic(1, 1)),
    ])
}

fn edit(line: u32, from: u32, to: u32, text: &str) -> Value {
    json!({"range": {"start": {"line": line, "character": from}, "end": {"line": line, "character": to}}, "text": text})
}

fn change(uri: &str, version: i32, edit: Value) -> Value {
    json!({"jsonrpc": "2.0", "method": "textDocument/didChange", "params": {"textDocument": {"uri": uri, "version": version}, "contentChanges": [edit]}})
}

#[test]
fn edits_and_hovers_sent_at_once_stay_in_order() {
    let folder = combat();
    let mut client = Client::start(&folder);
    client.open(INI);
    let mut burst = Vec::new();
    for step in 0..200 {
        burst.extend(frame(
            change(
                &client.uri(INI),
                step + 2,
                edit(2, 10, 99, &(step % 80).to_string()),
            )
            .to_string(),
        ));
        burst.extend(frame(json!({"jsonrpc": "2.0", "id": 1000 + step, "method": "textDocument/hover", "params": client.at(INI, "animation")}).to_string()));
    }
    client.write(&burst);
    for _ in 0..200 {
        let hover = client.receive_answer();
        let step = hover["id"].as_i64().unwrap() - 1000;
        assert_has(
            hover["result"]["contents"]["value"].as_str().unwrap(),
            &[&format!("group {},", step % 80 + 97)],
        );
    }
    client.settle();
    let publications = client.publications(INI);
    let versions: Vec<_> = publications
        .iter()
        .map(|params| params["version"].as_i64().unwrap())
        .collect();
    assert!(
        versions.is_sorted() && versions.last() == Some(&201),
        "{versions:?}"
    );
}

#[test]
fn a_client_that_never_answers_blocks_nothing() {
    let folder = Folder::fixture("gothic1");
    let mut client = Client::start(&folder);
    client.answers_requests = false;
    client.open("_Intern/FIGHT.D");

    client.notify(
        "workspace/didChangeConfiguration",
        json!({"settings": {"combat-ls": {"engine": "opengothic"}}}),
    );
    client.receive_until_logged("workspace/inlayHint/refresh");
    assert_has(&client.hover("_Intern/FIGHT.D", "MOVE_$0WAIT"), &["200 ms"]);
}

#[test]
fn a_panic_is_answered_and_the_server_goes_on() {
    let folder = combat();
    let mut client = Client::spawn(
        &folder,
        folder.command(BINARY).stderr(std::process::Stdio::null()),
    );
    client.initialize(json!({"capabilities": {}}));
    client.write(&frame(
        r#"{"jsonrpc":"2.0","id":"p","method":"combat-ls/panic"}"#,
    ));
    let (internal_error, no_such_method) = (-32603, -32601);
    let code = if cfg!(debug_assertions) {
        internal_error
    } else {
        no_such_method
    };
    assert_eq!(client.receive_answer()["error"]["code"], code);
    if cfg!(debug_assertions) {
        client.settle();
        assert_has(&client.logged(), &["asked to panic"]);
    }
    assert_has(&client.hover(INI, "animation"), &["102"]);
}

#[test]
fn exit_ends_the_process_while_its_input_is_open() {
    let folder = combat();
    for (is_shut_down, status) in [(true, 0), (false, 1)] {
        let mut client = Client::start(&folder);
        if is_shut_down {
            client.write(&frame(
                r#"{"jsonrpc":"2.0","id":"s","method":"shutdown","params":null}"#,
            ));
            assert_eq!(client.receive_answer()["error"], Value::Null);
        }
        client.notify("exit", Value::Null);
        assert_eq!(client.wait(), status);
    }
}

#[test]
fn a_whole_exchange_can_be_sent_at_once() {
    let folder = Folder::new(&[]);
    let mut client = Client::spawn(&folder, &mut folder.command(BINARY));
    let document = json!({"uri": client.uri(INI), "languageId": "ini", "version": 7, "text": "?"});
    let messages = [
        json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"capabilities": {}}}),
        json!({"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": {"textDocument": document}}),
        json!({"jsonrpc": "2.0", "id": 2, "method": "shutdown"}),
    ];
    client.write(&messages.map(|message| frame(message.to_string())).concat());
    drop(client.process.stdin.take());
    client.receive_until(|message| message["id"] == 2);
    assert_eq!(
        (client.rules(INI), client.wait()),
        (vec!["malformed-line".into()], 0)
    );
}

#[test]
fn a_bad_frame_is_answered_and_the_server_goes_on() {
    let folder = combat();
    let mut client = Client::start(&folder);
    let deep = "[".repeat(100_000);
    let bodies = [
        ("{not json", -32700),
        ("", -32700),
        ("[1]", -32600),
        (r#"["2.0","x"]"#, -32600),
        (r#"{"id":1}"#, -32600),
        (&deep, -32600),
    ];
    for (body, code) in bodies {
        client.write(&frame(body));
        assert_eq!(client.receive_answer()["error"]["code"], code, "{body:.20}");
    }
    client.write(b"Content-Length: 99999999999999999999999\r\n\r\n{}");
    assert_has(
        client.receive_answer()["error"]["message"]
            .as_str()
            .unwrap(),
        &["limit of 32 MiB"],
    );
    client.write(b"garbage\xff\r\nContent-Length: x\r\n\r\n");
    client.write(&frame(r#"{"jsonrpc":"2.0","id":77,"result":null}"#));
    client.write(b"Content-Type: text/plain\r\nX-Other: 1\r\n");
    assert_has(&client.hover(INI, "animation"), &["102"]);
}

#[test]
fn an_edit_with_bad_text_is_repaired_not_dropped() {
    let folder = combat();
    let mut client = Client::start(&folder);
    client.open(INI);
    let message = change(&client.uri(INI), 2, edit(1, 0, 0, "a@b\\ud800😀=1\n")).to_string();
    let (head, tail) = message.split_once('@').unwrap();
    for bad in [&br"\ud83d"[..], br"\ude00", b"\xff"] {
        client.write(&frame([head.as_bytes(), bad, tail.as_bytes()].concat()));
        client.settle();
        assert_has(
            &texts(&client.diagnostics(INI), "/message")[0],
            &["`a\u{fffd}b\\ud800😀`"],
        );
    }
    assert_eq!(client.rules(INI).len(), 3);
}

#[test]
fn only_cr_and_lf_end_a_line() {
    let folder = combat();
    let mut client = Client::start(&folder);
    client.open_as(
        INI,
        &format!("; \u{85} \u{2028} \u{b} \u{c}\r{}", folder.read(INI)),
    );
    assert_eq!(
        client.replace(INI, "damage", "damge")[0]["range"]["start"],
        json!({"line": 9, "character": 0})
    );
}

#[test]
fn positions_are_utf16_unless_the_client_offers_utf8() {
    let folder = combat();
    for (offered, chosen, width) in [
        (json!(["utf-32", "utf-16"]), "utf-16", 3),
        (json!(["utf-16", "utf-8"]), "utf-8", 6),
    ] {
        let mut client = Client::spawn(&folder, &mut folder.command(BINARY));
        let result =
            client.initialize(json!({"capabilities": {"general": {"positionEncodings": offered}}}));
        assert_eq!(result["capabilities"]["positionEncoding"], chosen);
        assert_eq!(
            client.open_as(INI, "ä😀")[0]["range"]["end"]["character"],
            width
        );
        assert_has(
            &texts(
                &client.change(INI, "", json!([edit(0, width, width, "!")])),
                "/message",
            )[0],
            &["`ä😀!`"],
        );
    }
}

#[test]
fn one_file_may_be_spelt_in_several_ways() {
    let folder = Folder::new(&[
        ("[Mod] ä/Fight.src", "Fight.d\nA.d"),
        ("[Mod] ä/Fight.d", FIGHT_D),
        ("[Mod] ä/A.d", &tactic(1, 2)),
    ]);
    let mut client = Client::start(&folder);
    client.open("[Mod] ä/Fight.d");
    let plain = client.uri("[Mod] ä/A.d");
    let escaped = plain.replace('[', "%5b").replace(']', "%5D");
    client.notify(
        "textDocument/didOpen",
        json!({"textDocument": {"uri": escaped, "languageId": "d", "version": 1, "text": tactic(1, 2)}}),
    );
    client.settle();
    client.write(&frame(change(&plain, 2, edit(0, 0, 0, "?")).to_string()));
    client.settle();
    let seen: Vec<_> = client
        .publications("[Mod] ä/A.d")
        .iter()
        .map(|params| {
            (
                params["uri"].as_str().unwrap(),
                items(&params["diagnostics"]).len(),
            )
        })
        .collect();
    assert_eq!(
        seen,
        [
            (&*plain, 17),
            (&*plain, 0),
            (&*escaped, 17),
            (&*escaped, 18)
        ]
    );
}

#[test]
fn the_language_comes_from_the_path_and_other_files_get_nothing() {
    let folder = project();
    let mut client = Client::start(&folder);
    assert_eq!(
        texts(&client.open_as("x/Combat.Ini", "?"), "/code"),
        ["malformed-line"]
    );
    let foreign = [
        ("SYSTEM.INI", "?"),
        ("Story/Npc.d", "instance Npc (C_Npc) { while ("),
        ("Menu.src", "gone.d"),
    ];
    let outside = [
        ("../d/fight.d", "module fight;\nclass C { int move; }"),
        ("../d/fai_util.d", "import std.stdio;"),
    ];
    for (path, text) in foreign.into_iter().chain(outside) {
        let before = client.log.len();
        client.open_as(path, text);
        assert_eq!(client.ask("hover", path, text), Value::Null);
        assert!(
            client.log[before..]
                .iter()
                .all(|message| message["method"] != "textDocument/publishDiagnostics"),
            "{path}"
        );
    }
}

#[test]
fn buffers_lie_over_the_disk_until_they_close() {
    let folder = project();
    let mut client = Client::start(&folder);
    client.open("Fight.d");
    assert!(client.publications(SCRIPT).is_empty());
    client.replace("Fight.d", "= 50", "= 1");
    assert_eq!(client.rules(SCRIPT), ["tactic-out-of-range"]);
    client.replace("Fight.d", "const", "CONST");
    assert_eq!(
        (
            client.publications(SCRIPT).len(),
            client.publications("Fight.d").len()
        ),
        (1, 3)
    );
    client.close("Fight.d");
    assert!(client.rules(SCRIPT).is_empty());

    assert_eq!(
        texts(
            &client.open_as("FAI/Unsaved.d", "const int MOVE_RUN = 1;"),
            "/code"
        ),
        ["duplicate-name"]
    );
    client.open("Fight.src");
    client.replace("Fight.src", "FAI\\*.d", "FAI\\FAI_*.d");
    assert!(client.rules("FAI/Unsaved.d").is_empty());
}

#[test]
fn closing_a_single_file_clears_its_findings() {
    let folder = Folder::fixture("redguard/faulty");
    let mut client = Client::start(&folder);
    assert!(!items(&client.open(INI)).is_empty());
    client.close(INI);
    assert!(client.rules(INI).is_empty());
}

#[test]
fn changes_on_disk_are_noticed_without_the_clients_help() {
    let folder = project();
    let mut client = Client::start(&folder);
    client.open(SCRIPT);
    folder.replace("Fight.d", "= 50", "= 1");
    client.await_rules(SCRIPT, &["tactic-out-of-range"]);
    folder.write("FAI/FAI_2.d", "const int MOVE_RUN = 1;");
    client.await_rules("FAI/FAI_2.d", &["duplicate-name"]);
    std::fs::remove_file(folder.path("FAI/FAI_2.d")).unwrap();
    client.await_rules("FAI/FAI_2.d", &[]);
    std::fs::remove_file(folder.path("Fight.src")).unwrap();
    client.await_rules(SCRIPT, &[]);
}

#[test]
fn edits_and_positions_outside_the_text_and_unopened_documents() {
    let folder = combat();
    let mut client = Client::start(&folder);
    client.write(&frame(
        change(&client.uri(INI), 2, edit(0, 0, 0, "?")).to_string(),
    ));
    assert_has(&client.hover(INI, "animation"), &["102"]);
    client.open_as(INI, "ab😀");
    let changes = json!([
        edit(u32::MAX, 0, u32::MAX, "c"),
        edit(0, 1, 0, ""),
        edit(0, 2, 2, "|"),
        edit(0, 999, 999, "d")
    ]);
    assert_has(
        &texts(&client.change(INI, "", changes), "/message")[0],
        &["`b|😀cd`"],
    );
    let far = json!({"line": u32::MAX, "character": u32::MAX});
    for uri in [
        client.uri(INI),
        client.uri("gone/COMBAT.INI"),
        client.uri("gone/FAI_X.d"),
        "untitled:COMBAT.INI".into(),
    ] {
        for method in [
            "hover",
            "definition",
            "completion",
            "documentSymbol",
            "prepareRename",
            "codeLens",
            "foldingRange",
        ] {
            client.request(
                &format!("textDocument/{method}"),
                json!({"textDocument": {"uri": uri}, "position": far}),
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn random_edits_equal_a_fresh_open(
        is_script: bool,
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..6usize, "[😀𝔘äa;=\\[\\]0 \r\n]{0,5}|\r\n"), 1..25),
    ) {
        let folder = if is_script { project() } else { Folder::fixture("redguard/faulty") };
        let path = if is_script { SCRIPT } else { INI };
        let mut client = Client::start(&folder);
        client.open(path);
        let mut text = client.text(path);
        for batch in edits.chunks(3) {
            let mut changes = Vec::new();
            for (start, length, new) in batch {
                // No position lies between a CR and its LF.
                let is_position = |&at: &usize| text.is_char_boundary(at) && !(text[..at].ends_with('\r') && text[at..].starts_with('\n'));
                let positions: Vec<_> = (0..=text.len()).filter(is_position).collect();
                let first = start.index(positions.len());
                let (start, end) = (positions[first], positions[(first + length).min(positions.len() - 1)]);
                changes.push(json!({"range": {"start": position(&text, start), "end": position(&text, end)}, "text": new}));
                text.replace_range(start..end, new);
            }
            client.change(path, &text, changes.into());
        }
        let mut fresh = Client::start(&folder);
        prop_assert_eq!(fresh.open_as(path, &text), client.diagnostics(path));
        prop_assert_eq!(fresh.ask_file("semanticTokens/full", path), client.ask_file("semanticTokens/full", path));
    }
}
