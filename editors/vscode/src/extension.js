// Runs `advgen lsp` from the moment that a game's file is open.
//
// The extension is activated in every window, because VS Code has no activation event for a file
// name, and to register a language for `.ink` could take those files from an Ink extension.

const os = require("node:os");
const vscode = require("vscode");
const { findStartProblem } = require("./program.js");

/** @import { LanguageClient } from "vscode-languageclient/node" */

const SETTING = "advgen.path";
const OPEN_SETTING = "Open the setting";
const TRY_AGAIN = "Try again";

const GAME_FILES = ["**/*.adv", "**/*.ink", "**/advgen.toml"];
const WATCHED_FILES = [...GAME_FILES, "**/*.ftl"];
const SELECTOR = GAME_FILES.map((pattern) => ({ scheme: "file", pattern }));

/** The language server of one window. */
class Server {
  /** @param {vscode.Disposable[]} subscriptions What VS Code disposes of with the extension. */
  constructor(subscriptions) {
    this.subscriptions = subscriptions;
    /** @type {LanguageClient | undefined} */
    this.client = undefined;
    /** @type {vscode.FileSystemWatcher[] | undefined} */
    this.watchers = undefined;
    /** Stays true after a failed start, so that each further file does not repeat the message. */
    this.wasNeeded = false;
    /** Starts and stops wait for each other here, so that two servers never run at once. */
    this.queue = Promise.resolve();
  }

  startIfNeeded() {
    if (this.wasNeeded || !vscode.workspace.isTrusted) {
      return;
    }
    if (vscode.workspace.textDocuments.some(isGameFile)) {
      this.wasNeeded = true;
      this.restart();
    }
  }

  restart() {
    if (this.wasNeeded) {
      this.queue = this.queue
        .then(() => this.stopClient())
        .then(() => this.startClient())
        .catch(console.error);
    }
  }

  stop() {
    this.wasNeeded = false;
    return this.queue.then(() => this.stopClient());
  }

  async startClient() {
    const program = vscode.workspace.getConfiguration().get(SETTING, "").trim() || "advgen";
    // Windows looks for a program in the working folder first, so that must not be the project.
    const cwd = os.homedir();
    const problem = await findStartProblem(program, cwd);
    if (problem !== undefined) {
      // The message may stay unanswered, and must not hold up the queue.
      this.showProblem(problem);
      return;
    }

    if (this.watchers === undefined) {
      this.watchers = WATCHED_FILES.map((pattern) => vscode.workspace.createFileSystemWatcher(pattern));
      this.subscriptions.push(...this.watchers);
    }
    // A window without a game never pays for loading the library.
    const { LanguageClient, TransportKind } = require("vscode-languageclient/node");
    this.client = new LanguageClient(
      "advgen",
      "advgen",
      { command: program, args: ["lsp"], transport: TransportKind.stdio, options: { cwd } },
      { documentSelector: SELECTOR, synchronize: { fileEvents: this.watchers } },
    );
    await this.client.start();
  }

  async stopClient() {
    const client = this.client;
    this.client = undefined;
    // A server that has crashed or hangs cannot be stopped in good order, but can still be replaced.
    await client?.dispose().catch(console.error);
  }

  /** @param {string} problem */
  async showProblem(problem) {
    const answer = await vscode.window.showErrorMessage(problem, OPEN_SETTING, TRY_AGAIN);
    if (answer === OPEN_SETTING) {
      await vscode.commands.executeCommand("workbench.action.openSettings", SETTING);
    } else if (answer === TRY_AGAIN) {
      this.restart();
    }
  }
}

/** @param {vscode.TextDocument} document */
function isGameFile(document) {
  return vscode.languages.match(SELECTOR, document) > 0;
}

/** @type {Server | undefined} */
let activeServer;

/** @param {vscode.ExtensionContext} context */
function activate(context) {
  const server = new Server(context.subscriptions);
  activeServer = server;
  context.subscriptions.push(
    vscode.workspace.onDidOpenTextDocument(() => server.startIfNeeded()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.startIfNeeded()),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(SETTING)) {
        server.restart();
      }
    }),
  );
  server.startIfNeeded();
}

async function deactivate() {
  await activeServer?.stop();
}

module.exports = { activate, deactivate };
