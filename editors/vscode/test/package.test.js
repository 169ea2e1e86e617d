// Unzips advgen.vsix away from any node_modules, and runs its script between a fake VS Code and a
// fake advgen. The language client in between is the real one.

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const { isBuiltin } = require("node:module");
const os = require("node:os");
const path = require("node:path");
const { after, test } = require("node:test");
const { setTimeout: sleep } = require("node:timers/promises");
const vm = require("node:vm");
const { FakeWindow } = require("./fake-vscode.js");

const SCRATCH = fs.mkdtempSync(path.join(os.tmpdir(), "advgen-vsix-"));
after(() => fs.rmSync(SCRATCH, { recursive: true }));
execFileSync("unzip", ["-q", path.join(__dirname, "../advgen.vsix"), "-d", SCRATCH]);
const EXTENSION = path.join(SCRATCH, "extension");
const manifest = JSON.parse(fs.readFileSync(path.join(EXTENSION, "package.json"), "utf8"));

/**
 * Loads a fresh copy of the packed script, which may require only `vscode` and Node's own modules.
 * Gives the function that deactivates it.
 *
 * @param {import("node:test").TestContext} context
 * @param {FakeWindow} window
 * @returns {() => Promise<void>}
 */
function activate(context, window) {
  /** @param {string} name */
  function requireInWindow(name) {
    if (name === "vscode") {
      return window.api;
    }
    assert.ok(isBuiltin(name), `${name} is not in the bundle`);
    return require(name);
  }
  const main = path.join(EXTENSION, manifest.main);
  const run = vm.compileFunction(fs.readFileSync(main, "utf8"), ["module", "require", "__dirname"]);
  /** @type {{ exports: any }} */
  const loaded = { exports: {} };
  run(loaded, requireInWindow, path.dirname(main));
  loaded.exports.activate({ subscriptions: [] });
  context.after(loaded.exports.deactivate);
  return loaded.exports.deactivate;
}

/** Writes a program into a folder of its own, with a space in its path. */
function install(script = fs.readFileSync(path.join(__dirname, "fake-advgen.js"), "utf8")) {
  const program = path.join(fs.mkdtempSync(path.join(SCRATCH, "my tools ")), "advgen");
  fs.writeFileSync(program, script, { mode: 0o755 });
  return program;
}

/**
 * The parameters of each message with `method` that a fake advgen has received.
 *
 * @param {string} program
 * @param {string} method
 * @returns {any[]}
 */
function received(program, method) {
  const log = `${program}.log`;
  const lines = fs.existsSync(log) ? fs.readFileSync(log, "utf8").split("\n").slice(0, -1) : [];
  const messages = lines.map((line) => JSON.parse(line));
  return messages.filter((message) => message.method === method).map((message) => message.params);
}

/** @param {() => boolean} isDone */
async function waitUntil(isDone) {
  const deadline = Date.now() + 30_000;
  while (!isDone()) {
    assert.ok(Date.now() < deadline, `timed out: ${isDone}`);
    await sleep(20);
  }
}

test("the package has the files that its manifest names", () => {
  const { languages, grammars } = manifest.contributes;
  for (const file of [languages[0].configuration, grammars[0].path]) {
    JSON.parse(fs.readFileSync(path.join(EXTENSION, file), "utf8"));
  }
});

test("a project cannot choose the program", () => {
  assert.equal(manifest.contributes.configuration.properties["advgen.path"].scope, "machine");
});

test("the lock file names no registry", () => {
  assert.doesNotMatch(fs.readFileSync(path.join(__dirname, "../package-lock.json"), "utf8"), /"resolved"/);
});

test("a lone Ink file starts the server, which hears only of a game's files", async (context) => {
  assert.ok(manifest.activationEvents.includes("onStartupFinished"));
  const program = install();
  const window = new FakeWindow(program);
  const deactivate = activate(context, window);
  window.open("/game/Cargo.toml");
  window.open("/game/story.ink");
  await waitUntil(() => received(program, "textDocument/didOpen").length > 0);

  const watched = ["/game/levels/a.adv", "/game/b.ink", "/game/languages/fr.ftl", "/game/advgen.toml"];
  for (const file of ["/game/site/index.html", ...watched]) {
    window.changeOnDisk(file);
  }
  await waitUntil(() => received(program, "workspace/didChangeWatchedFiles").length > 0);
  await deactivate();

  assert.deepEqual(received(program, "started"), [["lsp", "--stdio"]]);
  const opened = received(program, "textDocument/didOpen").map((params) => params.textDocument.uri);
  assert.deepEqual(opened, ["file:///game/story.ink"]);
  const changes = watched.map((file) => ({ uri: `file://${file}`, type: 2 }));
  assert.deepEqual(received(program, "workspace/didChangeWatchedFiles"), [{ changes }]);
  assert.equal(received(program, "shutdown").length, 1);
  assert.deepEqual(window.errors, []);
});

test("a window without a game runs nothing", async (context) => {
  const window = new FakeWindow(path.join(SCRATCH, "absent"));
  window.open("/notes/list.txt");
  const deactivate = activate(context, window);
  await deactivate();
  assert.deepEqual(window.errors, []);
});

test("the server waits until the folder is trusted", async (context) => {
  const untrusted = install();
  const window = new FakeWindow(untrusted);
  window.workspace.isTrusted = false;
  window.open("/game/a.adv");
  activate(context, window);
  await sleep(100);
  const trusted = install();
  window.setProgram(trusted);
  window.trust();
  await waitUntil(() => received(trusted, "initialized").length > 0);
  assert.deepEqual(received(untrusted, "started"), []);
});

test("a change of the setting replaces the server", async (context) => {
  const first = install();
  const second = install();
  const window = new FakeWindow(first);
  window.open("/game/advgen.toml");
  activate(context, window);
  await waitUntil(() => received(first, "textDocument/didOpen").length > 0);
  window.setProgram(second);
  await waitUntil(() => received(second, "textDocument/didOpen").length > 0);
  assert.equal(received(first, "shutdown").length, 1);
});

const BAD_PROGRAMS = [
  { kind: "a missing program", program: path.join(SCRATCH, "absent"), message: /was not found/ },
  { kind: "a folder", program: SCRATCH, message: /could not be run/ },
  { kind: "an old advgen", program: install("#!/bin/sh\nexit 2\n"), message: /too old/ },
  { kind: "another program", program: install("#!/bin/sh\necho hello\n"), message: /is not advgen/ },
];

for (const { kind, program, message } of BAD_PROGRAMS) {
  test(`${kind} gives one message, and the setting cures it`, async (context) => {
    const window = new FakeWindow(program);
    window.open("/game/a.adv");
    activate(context, window);
    await waitUntil(() => window.errors.length > 0);
    window.open("/game/b.adv");
    await sleep(100);
    const cure = install();
    window.setProgram(cure);
    await waitUntil(() => received(cure, "textDocument/didOpen").length === 2);
    assert.equal(window.errors.length, 1);
    assert.match(window.errors[0], message);
  });
}
