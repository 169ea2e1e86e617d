// Stands in for the `vscode` module, with as much as the extension and the language client use.

const path = require("node:path");

class Emitter {
  constructor() {
    /** @type {Set<(value: unknown) => void>} */
    this.listeners = new Set();
    /** @param {(value: unknown) => void} listener */
    this.event = (listener) => {
      this.listeners.add(listener);
      return { dispose: () => this.listeners.delete(listener) };
    };
  }

  /** @param {unknown} [value] */
  fire(value) {
    for (const listener of [...this.listeners]) {
      listener(value);
    }
  }

  dispose() {}
}

/**
 * Gives `known`, in which any other member is a function that does nothing. That function also
 * serves as a class for the language client to extend.
 *
 * @param {Record<string | symbol, unknown>} known
 */
function lenient(known) {
  function doNothing() {
    return { dispose() {} };
  }
  return new Proxy(known, { get: (target, key) => (key in target ? target[key] : doNothing) });
}

/**
 * Understands only patterns for a file's name in any folder.
 *
 * @param {string} pattern
 * @param {string} file
 */
function matchesGlob(pattern, file) {
  const name = pattern.replace("**/", "");
  return name.startsWith("*") ? file.endsWith(name.slice(1)) : path.basename(file) === name;
}

/** @param {string} file */
function uriOf(file) {
  return { scheme: "file", fsPath: file, toString: () => `file://${file}` };
}

/** A window of the editor. A test calls its methods, and hands its `api` to the extension. */
class FakeWindow {
  /** @param {string} program The value of `advgen.path`. */
  constructor(program) {
    this.program = program;
    /** @type {string[]} */
    this.errors = [];
    /** @type {object[]} */
    this.documents = [];
    /** @type {{ pattern: string, changed: Emitter }[]} */
    this.watchers = [];
    this.opened = new Emitter();
    this.configured = new Emitter();
    this.trusted = new Emitter();
    this.workspace = lenient({
      isTrusted: true,
      workspaceFolders: undefined,
      textDocuments: this.documents,
      notebookDocuments: [],
      onDidOpenTextDocument: this.opened.event,
      onDidChangeConfiguration: this.configured.event,
      onDidGrantWorkspaceTrust: this.trusted.event,
      getConfiguration: () => ({ get: this.setting.bind(this) }),
      createFileSystemWatcher: this.watch.bind(this),
    });
    this.api = lenient({
      version: "1.82.0",
      env: { appName: "test", language: "en" },
      EventEmitter: Emitter,
      workspace: this.workspace,
      languages: lenient({ match: FakeWindow.match }),
      window: lenient({
        tabGroups: lenient({ all: [] }),
        createOutputChannel: () => lenient({}),
        showErrorMessage: async (/** @type {string} */ message) => void this.errors.push(message),
      }),
    });
  }

  /**
   * @param {{ scheme: string, pattern: string }[]} selector
   * @param {{ uri: { scheme: string, fsPath: string } }} document
   */
  static match(selector, { uri }) {
    return selector.filter(({ scheme, pattern }) => scheme === uri.scheme && matchesGlob(pattern, uri.fsPath)).length;
  }

  /**
   * @param {string} key
   * @param {unknown} fallback
   */
  setting(key, fallback) {
    return key === "advgen.path" ? this.program : fallback;
  }

  /** @param {string} pattern */
  watch(pattern) {
    const changed = new Emitter();
    this.watchers.push({ pattern, changed });
    return lenient({ onDidChange: changed.event });
  }

  /** Opens a file as plain text, as VS Code does when no extension has claimed it. */
  open(/** @type {string} */ file, text = "") {
    const document = { uri: uriOf(file), languageId: "plaintext", version: 1, getText: () => text };
    this.documents.push(document);
    this.opened.fire(document);
  }

  /** @param {string} file */
  changeOnDisk(file) {
    for (const { pattern, changed } of this.watchers) {
      if (matchesGlob(pattern, file)) {
        changed.fire(uriOf(file));
      }
    }
  }

  /** @param {string} program */
  setProgram(program) {
    this.program = program;
    this.configured.fire({ affectsConfiguration: (/** @type {string} */ key) => key === "advgen.path" });
  }

  trust() {
    this.workspace.isTrusted = true;
    this.trusted.fire();
  }
}

module.exports = { FakeWindow };
