import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { test } from "node:test";

import * as rpc from "vscode-jsonrpc/node";

import { documented } from "../support/docs.mjs";
import { place, read, write } from "../support/files.mjs";
import { eventually, patience } from "../support/poll.mjs";
import { drop, hostFolder, run, runBatch, serve, unpacked, windowsFolder } from "./wine.mjs";

function assertLine(output, start, rule) {
  const lines = output.split(/\r?\n/);
  assert(
    lines.some((line) => line.startsWith(start) && line.includes(rule)),
    output,
  );
}

test("the zip holds every file that its first text names", () => {
  const text = read(`${unpacked}/START HERE.txt`);
  assert.doesNotMatch(text, /[^\r]\n|[^\0-~]/);
  const names = text.match(/combat-ls\.\w+|\w+\\[\w\\.]*\w/g);
  assert(names.includes("combat-ls.vsix") && names.includes("docs\\tutorial.md"), names.join());
  for (const name of names)
    assert(fs.existsSync(`${unpacked}/${name.replaceAll("\\", "/")}`), name);
});

test("dropping a folder on the program opens its report, or a page with the error", async () => {
  const report = await drop(`${windowsFolder}\\redguard\\faulty`);
  assert.match(report, /<h1>faulty: COMBAT\.INI<\/h1>.*?<h2>Findings<\/h2>.*scan-cutoff/s);
  fs.mkdirSync(`${hostFolder}/Leer ä`);
  assert.match(await drop(`${windowsFolder}\\Leer ä`), /There is no report.*Leer ä/s);
});

test("the documented .bat starts the game only if there is no error", async () => {
  const game = `${hostFolder}/../Gothic II`;
  const content = `${game}/_work/Data/Scripts/Content`;
  fs.cpSync(`${hostFolder}/gothic2`, content, { recursive: true });
  for (const name of ["combat-ls.exe", "bcryptprimitives.dll"]) {
    fs.copyFileSync(`${unpacked}/${name}`, `${game}/${name}`);
  }
  fs.mkdirSync(`${game}/System`);
  const standIn = [`${import.meta.dirname}/game.c`, "-o", `${game}/System/Gothic2.exe`];
  execFileSync("x86_64-w64-mingw32-gcc", standIn);
  const lines = documented("docs/command-line.md", "errorlevel").replaceAll("\n", "\r\n");
  write(`${game}/check-and-play.bat`, lines);

  const list = read(`${content}/Fight.src`);
  write(`${content}/Fight.src`, `${list}Absent.d\n`);
  const stopped = runBatch(game, "check-and-play.bat");
  assert.match(stopped.stdout, /error\[missing-include\][^]*Press any key/);
  assert.equal(stopped.status, 1);
  assert(!fs.existsSync(`${game}/System/started.txt`));

  write(`${content}/Fight.src`, list);
  assert.doesNotMatch(runBatch(game, "check-and-play.bat").stdout, /Press any key/);
  await eventually(() => assert(fs.existsSync(`${game}/System/started.txt`)));
});

test("check passes the clean fixtures", () => {
  const { status, stdout, stderr } = run(
    "check",
    String.raw`redguard\clean`,
    "gothic1",
    "--fail-on=hint",
  );
  assert.equal(status, 0, stdout + stderr);
});

test("check prints a path in full unless it lies below the current folder", () => {
  write(`${hostFolder}/../Anderes ä/COMBAT.INI`, read(`${hostFolder}/redguard/faulty/COMBAT.INI`));
  const outside = String.raw`C:\Meine Spiele\Anderes ä\COMBAT.INI`;
  const below = String.raw`redguard\faulty\COMBAT.INI`;
  const { status, stdout } = run(
    "check",
    outside,
    `${windowsFolder}\\${below}`,
    "--format=concise",
  );
  assertLine(stdout, `${outside}:`, "error[scan-cutoff]");
  assertLine(stdout, `${below}:`, "error[scan-cutoff]");
  assert.equal(status, 1);
});

test("check follows Fight.src, and prints relative paths with backslashes", () => {
  const { stdout } = run("check", "gothic2", "--format=concise");
  assertLine(stdout, String.raw`gothic2\FAI\FAI_Moor_Stalker.d:`, "warning[slot-gap]");
  assertLine(stdout, String.raw`gothic2\FAI\FAI_Duelist.d:`, "warning[slot-overwritten]");
  assert.equal(stdout.match(/(error|warning|hint)\[/g).length, 2, stdout);
});

test("a packed game is read, and so is a mod that is dropped on the program", async () => {
  const json = run("show", String.raw`packed\system\BOSS.ini`, "--npc=Boss", "--format=json");
  const [boss] = JSON.parse(json.stdout).npcs;
  assert.deepEqual(
    [boss.strength, boss.tactic, boss.animations.MOVE_ATTACK.hits],
    [300, 27, [0.2]],
  );
  const mod = String.raw`${windowsFolder}\packed\Data\ModVDF\Boss.mod`;
  assert.match(run("diff", "packed", mod).stdout, /30 → 35/);
  assert.match(await drop(mod), /<h1>.*Boss\.mod.*Keiler/s);
});

test("check names a path that it cannot read", () => {
  const { status, stderr } = run("check", String.raw`C:\Spiele ä\COMBAT.INI`);
  assert(stderr.includes(String.raw`C:\Spiele ä\COMBAT.INI`), stderr);
  assert.equal(status, 2);
});

test("fmt replaces a file and keeps its bytes", () => {
  const tidy = "; Größe\r\n[misc]\r\nmax_taunts=1\r\n";
  const file = write(`${hostFolder}/untidy/COMBAT.INI`, tidy.replace("=1", "=1  "));
  assert.equal(run("fmt", "untidy").status, 0);
  assert.equal(read(file), tidy);
});

for (const [editor, root] of [
  ["VS Code", "file:///c%3A/Meine%20Spiele/%5BMod%5D%20%C3%A4"],
  ["Helix", "file:///C:/Meine%20Spiele/[Mod]%20%C3%A4"],
]) {
  test(`the server speaks URIs as ${editor} spells them`, { timeout: 3 * patience }, async (t) => {
    const child = serve();
    t.after(() => child.kill());
    const lsp = rpc.createMessageConnection(child.stdout, child.stdin);
    const rules = new Map();
    lsp.onNotification("textDocument/publishDiagnostics", ({ uri, diagnostics }) => {
      rules.set(
        uri,
        diagnostics.map(({ code }) => code),
      );
    });
    lsp.listen();
    await lsp.sendRequest("initialize", { capabilities: {}, rootUri: null });
    await lsp.sendNotification("initialized", {});

    const open = (name, text = read(`${hostFolder}/${name}`)) =>
      lsp.sendNotification("textDocument/didOpen", {
        textDocument: { uri: `${root}/${name}`, languageId: "", version: 1, text },
      });
    const flags = (name, rule) =>
      eventually(() =>
        assert(rules.get(`${root}/${name}`)?.includes(rule), JSON.stringify([...rules])),
      );
    function ask(method, name, marked) {
      const { line, column } = place(`${hostFolder}/${name}`, marked);
      return lsp.sendRequest(`textDocument/${method}`, {
        textDocument: { uri: `${root}/${name}` },
        position: { line: line - 1, character: column - 1 },
      });
    }
    const definition = async (name, marked) =>
      [await ask("definition", name, marked)].flat()[0].uri;

    const ini = "redguard/faulty/COMBAT.INI";
    await open(ini);
    await flags(ini, "combo-past-cutoff");
    assert.match(JSON.stringify(await ask("hover", ini, "animation=$05")), /\b102\b/);
    assert.equal(await definition(ini, "attack01=$06"), `${root}/${ini}`);

    const stalker = "gothic2/FAI/FAI_Moor_Stalker.d";
    const constants = "gothic2/_intern/Fight.d";
    await open(stalker);
    await flags(stalker, "slot-gap");
    assert.equal(
      decodeURIComponent(await definition(stalker, "MOVE_WAIT")).replace("///c:", "///C:"),
      `file:///C:/Meine Spiele/[Mod] ä/${constants}`,
    );

    // An unsaved buffer must count as the very file that Fight.src lists.
    const firstUser = "gothic2/FAI/FAI_Duelist.d";
    await open(firstUser);
    await open(constants, read(`${hostFolder}/${constants}`).replace("MOVE_STRAFE", "MOVE_DODGE"));
    await flags(firstUser, "undefined-name");

    await lsp.sendRequest("shutdown");
    const exit = once(child, "exit");
    await lsp.sendNotification("exit");
    assert.deepEqual(await exit, [0, null]);
  });
}
