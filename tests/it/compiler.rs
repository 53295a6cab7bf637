//! What the compiler says of content scripts. One mistake gives one finding.

use serde_json::json;

use crate::script_rules::{check, fixed, game};
use crate::support::marks::check_in;
use crate::support::*;

#[test]
fn odd_code_that_compiles_gets_no_finding() {
    check(
        r#"
const float HALF = 5.0e-001, WHOLE = 1., BACK = -HALF, ROUND = 2;
const int TABLE[3] = { 1, 2, 3, }, 2nd = 2;
const func LOOT = GiveLoot;
instance One, Two (C_Npc);;
func int Stack () { Later; Early.own; };
func C_Npc Nobody () { return; };
func int Early (var int class, var func callback, var C_Item instance) {
    if (class) && !(Later) {} if Stack () { own + Stack (); } else if TABLE[2nd] {};
                                            ^^^^^^^^^^^^^^ no-effect
    var int own, row[2], var string text;
    TABLE = LOOT; row[1] = ItMw_Sword; callback = NOFUNC; One = Nobody (); instance = null;
    slf.own = One.attribute[ATR_STRENGTH]; Early (1, GiveLoot, One); Stack ();
    AI_Wait (self, 1); AI_Wait (self, -0.5); Npc_ClearInventory (self); AI_LookForItem (self, 1);
};
func void PlayVideoEx () {};
var int Later;"#,
    );
}

#[test]
fn a_name_of_the_wrong_kind_is_a_mismatch() {
    check(
        "
var int Count; var func Later; const int ROW[2] = { 1, 2 };
instance Odd (Count) {};
              ^^^^^ error type-mismatch: a class or a prototype is needed
instance Odder (GiveLoot) {};
                ^^^^^^^^ type-mismatch: is a function
var Count other_count;
    ^^^^^ type-mismatch: a type is needed
const int ROLLED = Hlp_Random (3);
                   ^^^^^^^^^^ warning variable-as-constant: can't run a call
func void Wrong () {
    Count (); Later ();
    ^^^^^ type-mismatch: a function is needed
    C_Npc ();
    ^^^^^ type-mismatch: is a class
    Count.level = 1;
    ^^^^^ type-mismatch: an instance is needed
    Count = ROW[-1];
                ^^ array-size: no element -1
};",
    );
}

#[test]
fn check_says_what_it_has_left_unchecked() {
    let folder = Folder::fixture("own-damage");
    folder.write("Loose.d", "func void Broken () { Gone () };");
    assert_has(
        &folder.run(&["check", "Loose.d"]).stderr,
        &["Loose.d wasn't checked"],
    );
    assert_eq!(folder.run(&["check", "Damage.d"]).stderr, "");

    folder.write("Autorun/Plugin.d", "func void Mine () { B_Gone (); };");
    assert_has(
        &folder.run(&["check", "Autorun"]).stderr,
        &["isn't declared gets no finding"],
    );
}

#[test]
fn a_syntax_error_is_told_once_and_where_it_belongs() {
    let folder = check(
        "
func void Short () { GiveLoot (self)
                                   ^ error syntax-error: A `;` is missing
    if (1) {} ; else {};
              ^ syntax-error: This `;` ends the `if`
    var int count = 1;
                  ^ syntax-error: A `var` can't have a value
};
const\u{a0}int\u{a0}PASTED = 1;
     ^ syntax-error: no-break space",
    );
    assert_has(&fixed(&folder), &["(self);", "count; count = 1;"]);
    check(
        r#"
func void Open () {
    if (1) {
           ^ syntax-error: never closed
        Gone ();
};
func void Early () {
    if (1) { };
    };
    GiveLoot (self);
    ^^^^^^^^ syntax-error: a `}` too many
    var int self;
};
func void Bare () { if (1) GiveLoot (self); Gone (); };
                           ^^^^^^^^ syntax-error: expects `{`
func void Deep () { self.level.more = 1; };
                              ^ syntax-error
var int global = 1;
               ^ syntax-error: Make it a `const`
const int SOUND = 1;
void Lost (var int a) {};
^^^^ syntax-error
func void Fine () { Lost (1); Open (); global = 2; Typo; };
                                                   ^^^^ undeclared-name
func void Quote () { Print ("lost);
                            ^ syntax-error: probably missing on this line
    Print ("next"); };"#,
    );
}

#[test]
fn only_a_name_that_is_read_may_be_declared_later() {
    check(
        "
const int FIRST = SECOND, SECOND = 44;
                  ^^^^^^ error undeclared-name: isn't declared yet
func void A () { var Late kept; own = 1; var int own; var int row[2];
                     ^^^^ undeclared-name: Move its declaration up
                                ^^^ undeclared-name: isn't declared yet
    B (); B (); A (); counter = total; row[SLOT] = 1; };
    ^ undeclared-name: so the compiler stops. It is used in one more place
                      ^^^^^^^ undeclared-name
                                           ^^^^ undeclared-name
instance Child (Parent) { level = 1; };
                ^^^^^^ undeclared-name
class Late { var int a; }; prototype Parent (C_Npc) {}; func void B () {};
var int counter, total; const int SLOT = 1;",
    );
}

#[test]
fn fields_arguments_and_arrays() {
    check(
        "
const int FEW[3] = { 1, 2 };
          ^^^ error array-size: room for 3, but gets 2 values
var int chapter;
const int MOVING = chapter;
                   ^^^^^^^ warning variable-as-constant
func void A (var C_Npc npc) { npc.levle = 1; nobody.level = 1;
                                  ^^^^^ error undeclared-name: `C_Npc` has no field `levle`, so the compiler stops here. Did you mean `level`?
                                             ^^^^^^ undeclared-name
    GiveLoot (); EquipItem (npc, ItMw_Sword, 1);
    ^^^^^^^^ error argument-count: takes 1 argument, but gets 0
                 ^^^^^^^^^ argument-count: `void EquipItem (instance npc, int item)`
    npc.attribute[8] = npc.damage[chapter]; };
                  ^ warning array-size: from 0 to 7
                                  ^^^^^^^ variable-as-constant
func void B (var int twice) { if (1) { var int TWICE; }; };
                                               ^^^^^ error duplicate-name
var int GIL_TROLL;
        ^^^^^^^^^ error duplicate-name: in Game.d
func void Print (var string text) {};
          ^^^^^ duplicate-name: a function of the engine",
    );
}

#[test]
fn types_and_statements_that_do_something_else() {
    check(
        r#"
func int A (var string text, var int n) {
    n = "1"; text = 2; n = 1.5; n = GiveLoot (self);
        ^^^ error type-mismatch: is a string, but a whole number is needed
                    ^ error type-mismatch: `IntToString`
                           ^^^ error type-mismatch
                                    ^^^^^^^^^^^^^^^ error type-mismatch: gives no value
    if (text == "a") { return; };
        ^^^^ type-mismatch: `Hlp_StrCmp`
                       ^^^^^^^ warning type-mismatch: must give a value
    AI_Wait (self, n); GiveLoot (3); n = ();
                   ^ warning type-mismatch: `IntToFloat`
                                 ^ warning type-mismatch
                                         ^^ warning syntax-error
};
func void B () { return 1; };
                 ^^^^^^^^^ warning type-mismatch: is `void`"#,
    );
    let folder = check(
        "
instance A (C_Npc) { level == 3; if (guild = 1) {}; };
                     ^^^^^^^^^^ warning no-effect: Did you mean `=`?
                                           ^ warning inner-assignment",
    );
    assert_has(&fixed(&folder), &["level = 3; if (guild == 1)"]);
}

#[test]
fn a_function_that_a_plugin_may_bring_is_a_warning_until_it_is_listed() {
    let folder = check(
        "
func void A () { Voice_Play (1); Quest_Mark (); Npc_Dance (self); };
                 ^^^^^^^^^^ warning undeclared-name: `plugin-functions`
                                 ^^^^^^^^^^ warning undeclared-name
                                                ^^^^^^^^^ error undeclared-name",
    );
    let settings = "plugin-functions = ['voice_play', 'Quest_*', 'Npc_Dance']";
    folder.write("combat-ls.toml", settings);
    assert_eq!(folder.rules(), [""; 0]);
    folder.write("combat-ls.toml", "plugin-functions = ['Voice_Play(1)']");
    assert_has(
        &folder.run(&["check"]).exits(2).stderr,
        &["only the function's name"],
    );
}

#[test]
fn lines_of_the_list() {
    let typo = (
        "Mod.d",
        "\nconst int A = B;\n              ^ undeclared-name",
    );
    let notes = "\n; a note\nGame.d\nStory\\Notes\n^^^^^^^^^^^ warning ignored-line\nMod.d\ngame.D";
    check_in(&game(), &[("Gothic.src", notes), typo]);
    for line in [
        "Gaem.d\n^^^^^^ error missing-include: Did you mean `Game.d`? Until then, undeclared names aren't reported",
        "Gone\\*.d\n^^^^^^^^ error missing-include",
        "X*.d\n^^^^ warning missing-include",
        "Old.d\0\0\n^^^^^ warning ignored-line: NUL bytes\nX*.d\n^^^^ missing-include",
        "One.d\n^^^^^ hint missing-include: lacks 3 scripts\nTwo.d\nThree.d",
    ] {
        let list = format!("Game.d\nMod.d\n{line}");
        check_in(
            &game(),
            &[("Gothic.src", &list), ("Mod.d", "const int A = B;")],
        );
    }
}

#[test]
fn a_copy_of_a_script_is_one_finding() {
    let folder = check("const int A = 1, B = 2; func void C () {};");
    folder.write("Mod - Copy.d", folder.read("Mod.d"));
    folder.write("Gothic.src", "Game.d\nMod*.d");
    assert_has(
        &texts(&folder.findings(), "/message").concat(),
        &["share 2 more names"],
    );
    assert_eq!(folder.rules(), ["duplicate-name"]);
}

#[test]
fn an_open_script_that_no_list_reaches_can_be_listed() {
    let folder = check("");
    folder.write("Story/New.d", "// Mine\nconst int A = B;");
    folder.write("System/Menu.src", "Main.d");
    folder.write("System/Main.d", "const int A = 1;");
    folder.write("Inject.d", "META { Parser = Game };");
    let mut client = Client::start(&folder);
    assert_eq!(
        texts(&client.open("Story/New.d"), "/code"),
        ["file-not-included"]
    );
    assert_eq!(
        [client.open("System/Main.d"), client.open("Inject.d")],
        [json!([]), json!([])]
    );
    client.close("Story/New.d");
    assert_eq!(client.rules("Story/New.d"), [""; 0]);
    crate::copies::take(&folder, "Story/New.d", "const", "Add this file");
    assert_eq!(folder.rules(), ["undeclared-name"]);
}

#[test]
fn a_card_says_that_it_rests_on_broken_code() {
    let folder = game();
    folder.write(
        "Mod.d",
        "func void Train (var C_Npc npc) { npc.levle = 9; };
instance A (Npc_Default) { Train (self); }; instance B (Npc_Default) {};",
    );
    let card = |name| folder.run(&["show", "--npc", name]).stdout;
    assert_has(
        &card("A"),
        &["level 1", "rest on `Train`, which has a mistake"],
    );
    assert!(!card("B").contains("mistake"));
}

#[test]
fn no_finding_depends_on_how_letters_were_read() {
    let folder = game();
    let declared = "const int Face_ähnlich = 7, Città = 1, Größe = 2, Grüße = 3;";
    folder.write("Game.d", folder.read("Game.d") + declared);
    folder.write(
        "Mod.d",
        "instance A (C_Npc) { level = Face_ähnlich; guild = Città + Größe; };",
    );
    assert_eq!(folder.rules(), [""; 0]);
    for open in ["Game.d", "Mod.d"] {
        let mut client = Client::start(&folder);
        assert_eq!(client.open(open), json!([]));
        assert_eq!(
            [client.rules("Game.d"), client.rules("Mod.d")],
            [[""; 0]; 2]
        );
        assert_has(&client.hover("Mod.d", "A ("), &["level 7"]);
    }
}

#[test]
fn a_call_shows_its_parameters_as_it_is_typed() {
    let folder = game();
    folder.write(
        "Mod.d",
        "// Dresses it.\nfunc void Dress (var C_Npc npc, var int armour) {};
func void A () { Dress (self, (1 + 2)); Mdl_SetVisual (self, \"a, b\"); Npc_GetDistToW };",
    );
    let mut client = Client::start(&folder);
    client.open("Mod.d");
    let mut help = |at| {
        let mut params = client.at("Mod.d", at);
        params["context"] = json!({"triggerKind": 1, "isRetrigger": false});
        let help = client.request("textDocument/signatureHelp", params);
        let own = &help["signatures"][0];
        json!([
            own["label"],
            help["activeParameter"],
            own["parameters"][1]["label"]
        ])
    };
    let dress = "func void Dress (var C_Npc npc, var int armour)";
    assert_eq!(help("(1 + $02"), json!([dress, 1, [32, 46]]));
    let model = "void Mdl_SetVisual (instance npc, string model)";
    assert_eq!(help("a, $0b"), json!([model, 1, [34, 46]]));
    assert_eq!(help("2));$0"), json!([null, null, null]));
    assert_eq!(
        client.complete("Mod.d", "DistToW$0")[0].0,
        "Npc_GetDistToWP"
    );
}

#[test]
fn a_kept_result_follows_its_cause_to_another_line() {
    let folder = game();
    folder.write("Gothic.src", "Game.d\nMod.d\nNpcs.d");
    folder.write(
        "Mod.d",
        "func void Roll () { self.level = Hlp_Random (9); };",
    );
    folder.write(
        "Npcs.d",
        "instance A (C_Npc) { Roll (); }; func void B () { Roll (1); };",
    );
    let mut client = Client::start(&folder);
    client.open("Mod.d");
    client.replace("Mod.d", "{", "\n\n{");
    client.replace("Mod.d", "func", "\nfunc");
    let cause = &client.diagnostics("Npcs.d")[0]["relatedInformation"][0];
    assert_eq!(cause["location"]["range"]["start"]["line"], 1);
    let report = client.request("combat-ls/report", client.document("Mod.d"));
    assert_has(&report.to_string(), &["(Mod.d, line 4)"]);
}
