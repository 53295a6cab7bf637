//! LSP 3.17 beyond the transport: cancelling, what a client may lack, settings and the log.

use serde_json::{Value, json};

use crate::support::generate::{fight_project, tactic};
use crate::support::*;

const INI: &str = "COMBAT.INI";

fn large_project() -> Folder {
    let folder = Folder::new(&[]);
    for (path, text) in fight_project(300, 1) {
        folder.write(&path, text);
    }
    folder
}

fn at_once(messages: &[Value]) -> Vec<u8> {
    messages
        .iter()
        .flat_map(|message| frame(message.to_string()))
        .collect()
}

#[test]
fn a_quick_request_overtakes_a_slow_one_and_a_cancel_ends_that() {
    let (folder, script) = (large_project(), "FAI/FAI_1.d");
    let mut client = Client::start(&folder);
    client.open(script);
    let slow = |id: &str| request(id, "combat-ls/report", client.document(script));
    let quick = request(
        "quick",
        "textDocument/hover",
        client.at(script, "MOVE_WAIT"),
    );
    let cancel =
        json!({"jsonrpc": "2.0", "method": "$/cancelRequest", "params": {"id": "cancelled"}});
    client.write(&at_once(&[slow("slow"), slow("cancelled"), quick, cancel]));
    let answers: Value = (0..3).map(|_| client.receive_answer()).collect();
    let answer = |id: &str| {
        items(&answers)
            .iter()
            .find(|answer| answer["id"] == id)
            .unwrap()
    };
    assert!(answer("quick")["result"]["contents"].is_object());
    assert_eq!(answer("cancelled")["error"]["code"], -32800);
    assert_eq!(answers[2]["id"], "slow");
    assert!(answers[2]["result"]["html"].is_string());
}

#[test]
fn values_that_we_dont_know_are_ignored_at_the_start() {
    let folder = Folder::new(&[(INI, "[attack00]\nanimation=5")]);
    let mut client = Client::spawn(&folder, &mut folder.command(BINARY));
    client.initialize(json!({
        "processId": null, "rootUri": "", "trace": "compact", "workspaceFolders": [{"uri": "", "name": ""}],
        "capabilities": {
            "textDocument": {
                "foldingRange": {"foldingRangeKind": {"valueSet": ["custom", "region"]}},
                "hover": {"contentFormat": ["html", "markdown"]},
            },
            "workspace": {"workspaceEdit": {"resourceOperations": ["copy"], "failureHandling": "later"}},
        },
    }));
    assert_has(&client.hover(INI, "animation"), &["```text"]);
    assert_eq!(client.call("$/unknown", json!({}))["error"]["code"], -32601);
}

#[cfg(unix)]
#[test]
fn the_server_ends_with_its_parent() {
    let folder = Folder::new(&[]);
    let mut parent = folder.command("sleep").arg("600").spawn().unwrap();
    let mut client = Client::spawn(&folder, &mut folder.command(BINARY));
    client.initialize(json!({"processId": parent.id(), "capabilities": {}}));
    client.settle();
    parent.kill().unwrap();
    parent.wait().unwrap();
    assert_eq!(client.wait(), 1);
}

#[test]
fn settings_are_pulled_where_that_is_offered() {
    let script = tactic(1, 1).replacen("MOVE_WAIT", "MOVE_RUNBACK", 1);
    let folder = Folder::new(&[("FAI_A.d", &script)]);
    let mut client = Client::with(&folder, json!({"workspace": {"configuration": true}}));
    client.answers_requests = false;
    for (engine, rules) in [("opengothic", &["inert-move"][..]), ("original", &[])] {
        let pull = client.receive_until(|message| message["method"] == "workspace/configuration");
        assert_eq!(pull["params"]["items"], json!([{"section": "combat-ls"}]));
        client.open("FAI_A.d");
        client.write(&at_once(&[
            json!({"jsonrpc": "2.0", "id": pull["id"], "result": [{"engine": engine}]}),
        ]));
        client.await_rules("FAI_A.d", rules);
        client.notify(
            "workspace/didChangeConfiguration",
            json!({"settings": null}),
        );
    }
}

#[test]
fn a_client_gets_only_what_it_has_announced() {
    let folder = Folder::new(&[(
        INI,
        "[taunt00]\ntype=0\ntype=0\n[attack01]\ntype=0\n[attack02]\ntype=0\n",
    )]);
    let rich = Client::start(&folder).open(INI).to_string();
    assert_has(&rich, &["\"tags\"", "\"relatedInformation\""]);

    let mut client = Client::with(&folder, json!({}));
    let plain = client.open(INI).to_string();
    assert!(
        !plain.contains("\"tags\"") && !plain.contains("\"relatedInformation\""),
        "{plain}"
    );
    let action = client.ask("codeAction", INI, "0\n$0type")[0].clone();
    assert!(
        action["command"].is_string() && action["edit"].is_null(),
        "{action}"
    );
    client.request("workspace/executeCommand", action);
    let edit = &client.receive_until_logged("workspace/applyEdit")["params"]["edit"];
    assert_eq!(
        apply(&folder.read(INI), &edit["changes"][client.uri(INI)]),
        folder.read(INI).replacen("type=0\n", "", 1)
    );
}

#[test]
fn lenses_carry_no_places_until_they_are_resolved() {
    let folder = Folder::new(&[(
        "FAI_A.d",
        &(1..=100)
            .map(|number| tactic(number, 1))
            .collect::<String>(),
    )]);
    let mut client = Client::start(&folder);
    client.open("FAI_A.d");
    let lenses = client.request("textDocument/codeLens", client.document("FAI_A.d"));
    assert!(items(&lenses).len() > 1700 && lenses.to_string().len() < folder.read("FAI_A.d").len());
    let resolved = client.request("codeLens/resolve", lenses[1].clone());
    assert_eq!(items(&resolved["command"]["arguments"][2]).len(), 99);
    client.replace("FAI_A.d", "// ", "\n// ");
    assert_eq!(
        client.call("codeLens/resolve", lenses[1].clone())["error"]["code"],
        -32801
    );
}

#[test]
fn the_log_tells_what_happens_at_the_chosen_level() {
    let folder = Folder::fixture("gothic2");
    let mut client = Client::in_folder(&folder);
    client
        .rename("FAI/FAI_Tusker.d", "FA_MY_W_FOCUS", "x")
        .unwrap_err();
    client.notify(
        "workspace/didChangeConfiguration",
        json!({"settings": {"engine": "opengothic"}}),
    );
    client.settle();
    assert_has(
        &client.logged(),
        &["has started", "Fight.src", "Refused: ", "opengothic"],
    );
    assert!(!client.logged().contains("Received"));

    for (level, is_logged) in [("debug", true), ("error", false)] {
        client.notify(
            "workspace/didChangeConfiguration",
            json!({"settings": {"log-level": level}}),
        );
        client.settle();
        client.log.clear();
        client.open("Fight.src");
        assert_eq!(
            client.logged().contains("Received textDocument/didOpen"),
            is_logged
        );
    }
}
