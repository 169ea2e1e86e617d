// Runs the grammar in the tokenizer that VS Code uses.

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

const REPOSITORY = path.join(__dirname, "../../..");

async function loadGrammar() {
  await oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  const file = path.join(__dirname, "../dist/advgen.tmLanguage.json");
  const registry = new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async () => textmate.parseRawGrammar(fs.readFileSync(file, "utf8"), file),
  });
  const grammar = await registry.loadGrammar("source.advgen");
  assert.ok(grammar);
  return grammar;
}

const loadedGrammar = loadGrammar();

/**
 * Gives each token as its text and its innermost scope, but leaves out punctuation and plain names.
 *
 * @param {string} source
 */
async function tokenize(source) {
  const grammar = await loadedGrammar;
  const tokens = [];
  let stack = textmate.INITIAL;
  for (const line of source.split(/\r?\n/)) {
    const result = grammar.tokenizeLine(line, stack);
    stack = result.ruleStack;
    for (const token of result.tokens) {
      const scope = token.scopes[token.scopes.length - 1].replace(/\.advgen$/, "");
      if (scope !== "source" && !scope.startsWith("punctuation.")) {
        tokens.push([line.slice(token.startIndex, token.endIndex), scope]);
      }
    }
  }
  return { tokens, endsAtTopLevel: stack.depth === 1 };
}

/**
 * @param {string} source
 * @param {string[][]} expected
 */
async function check(source, ...expected) {
  assert.deepEqual(await tokenize(source), { tokens: expected, endsAtTopLevel: true });
}

/**
 * @param {string} folder
 * @param {string} extension
 */
function filesUnder(folder, extension) {
  const names = fs.readdirSync(path.join(REPOSITORY, folder), { recursive: true, encoding: "utf8" });
  const files = names.filter((name) => name.endsWith(extension)).map((name) => path.join(folder, name));
  assert.notEqual(files.length, 0, `${folder} has no ${extension} file`);
  return files;
}

/** @param {string} file */
function read(file) {
  return fs.readFileSync(path.join(REPOSITORY, file), "utf8");
}

const VERTEX = "entity.name.function.vertex";
const VERTEX_USE = "entity.name.function.reference";
const DECLARATION = "storage.type";
const DECLARED = "entity.name.type";
const CONTROL = "keyword.control";
const OPERATOR = "keyword.operator";
const FORM = "support.function";
const NUMBER = "constant.numeric";
const STRING = "string.quoted.double";
const ESCAPE = "constant.character.escape";
const BAD_ESCAPE = "invalid.illegal.escape";
const SLOT = "variable.other.slot";
const COMMENT = "comment.block";
const QUOTE = ['"', STRING];

test("any name can be a vertex's", async () => {
  for (const name of ["5th-floor", "été", "42", "tower:night", "a#|b", "rooms", "when"]) {
    await check(`(${name} ())`, [name, VERTEX]);
  }
  await check("\ufeff[Attic []]", ["Attic", VERTEX]);
  await check("( ; why\n  attic ())", ["; why", "comment.line.semicolon"], ["attic", VERTEX]);
});

test("a description in second place makes a vertex of a declaration's word", async () => {
  for (const word of ["door", "room", "define", "status", "define-map", "assert", "passage"]) {
    await check(`(${word} ())`, [word, VERTEX]);
    await check(`(${word} ["x"])`, [word, VERTEX], QUOTE, ["x", STRING], QUOTE);
    await check(`(${word} (copy-from hall))`, [word, VERTEX], ["copy-from", CONTROL], ["hall", VERTEX_USE]);
  }
  await check("(door\n  ())", ["door", VERTEX]);
});

test("declarations", async () => {
  await check("(NUMBER n -1 9)", ["NUMBER", DECLARATION], ["n", DECLARED], ["-1", NUMBER], ["9", NUMBER]);
  await check("(room hall () (dark))", ["room", DECLARATION], ["hall", VERTEX], ["dark", FORM]);
  await check("(define (f n) (g (* n n)))", ["define", DECLARATION], ["f", DECLARED], ["*", OPERATOR]);
  await check("(status (show n))", ["status", DECLARATION], ["show", FORM]);
  await check(
    "(passage a N b)",
    ["passage", DECLARATION],
    ["a", VERTEX_USE],
    ["N", "constant.language.direction"],
    ["b", VERTEX_USE],
  );
  await check(
    "(define-map\n  (square 1 2 beach ()))",
    ["define-map", DECLARATION],
    ["square", FORM],
    ["1", NUMBER],
    ["2", NUMBER],
    ["beach", VERTEX],
  );
});

test("only a whole word at the start of a list is a form", async () => {
  await check("(v () [WHEN (<= go 0.5)])", ["v", VERTEX], ["WHEN", CONTROL], ["<=", OPERATOR], ["0.5", NUMBER]);
  await check("(v () (whenever 5th x-1 a#|b item))", ["v", VERTEX]);
  await check("(v () (go 42))", ["v", VERTEX], ["go", CONTROL], ["42", VERTEX_USE]);
  await check("(v () (add/go lamp hall))", ["v", VERTEX], ["add/go", CONTROL], ["hall", VERTEX_USE]);
});

test("comments nest, and hide brackets and quotes", async () => {
  await check('; ("', ['; ("', "comment.line.semicolon"]);
  const pieces = ["#|", "(", "#|", '"', "|#", ";", "|#"].map((text) => [text, COMMENT]);
  await check('#|(#|"\n|#;|#(v ())', ...pieces, ["v", VERTEX]);
});

test("strings span lines, and have four escapes", async () => {
  await check('"a;(\n#|"', QUOTE, ["a;(", STRING], ["#|", STRING], QUOTE);
  const escapes = ["\\n", "\\t", '\\"', "\\\\"];
  await check(`"${escapes.join("")}"`, QUOTE, ...escapes.map((text) => [text, ESCAPE]), QUOTE);
  await check('"\\N\\\n"', QUOTE, ["\\N", BAD_ESCAPE], ["\\", BAD_ESCAPE], QUOTE);
});

test("HTML in a string", async () => {
  await check('"</em>&lt;"', QUOTE, ["em", "entity.name.tag"], ["&lt;", "constant.character.entity"], QUOTE);
  await check('"1 < 2 & 3"', QUOTE, ["1 < 2 & 3", STRING], QUOTE);
  await check(
    '"<a id=\\"it\'s\\">x"',
    QUOTE,
    ["a", "entity.name.tag"],
    [" ", "meta.tag"],
    ["id", "entity.other.attribute-name"],
    ["=", "meta.tag"],
    ['\\"', ESCAPE],
    ["it's", "meta.tag"],
    ['\\"', ESCAPE],
    ["x", STRING],
    QUOTE,
  );
});

test("an unfinished tag or slot ends with its string", async () => {
  for (const text of ["<b", "<img src='", '<img src=\\"', "{the cat"]) {
    const { tokens, endsAtTopLevel } = await tokenize(`(v ("${text}") 7 "}>")`);
    assert.ok(endsAtTopLevel, text);
    assert.deepEqual(tokens.slice(-4), [["7", NUMBER], QUOTE, ["}>", STRING], QUOTE]);
  }
});

test("slots", async () => {
  for (const slot of ["{actor’s}", "{dive/dove}", "{The key-2}", "{été}"]) {
    await check(`"${slot}"`, QUOTE, [slot, SLOT], QUOTE);
  }
  await check('"{color: red}{}"', QUOTE, ["{color: red}{}", STRING], QUOTE);
});

test("curly quotes around text and stray brackets are invalid", async () => {
  await check("(v (“Hi :)”))", ["v", VERTEX], ["“Hi :)”", "invalid.illegal.curly-quote"]);
  await check("(v ()))", ["v", VERTEX], [")", "invalid.illegal.bracket"]);
});

test("what is never closed does not end at the top level", async () => {
  for (const source of ["(v ()", '"a', "#| #| |#"]) {
    assert.equal((await tokenize(source)).endsAtTopLevel, false, source);
  }
});

for (const file of [...filesUnder("examples", ".adv"), ...filesUnder("levels", ".adv")]) {
  test(`${file} ends at the top level with nothing invalid`, async () => {
    const { tokens, endsAtTopLevel } = await tokenize(read(file));
    assert.ok(endsAtTopLevel);
    const invalid = tokens.filter(([, scope]) => scope.startsWith("invalid"));
    assert.deepEqual(invalid, []);
  });
}

test("each word in the compiler's tables has a colour", async () => {
  const tables = `VERBS OPERATORS BODY_FORMS TEXT_FORMS OTHER_WORDS COMBINATORS ATTRIBUTES TESTS CHANGES
    BEHAVIOUR_FORMS NAME_FORMS ROOM_FORMS VERB_FORMS KEYS BLOCK_KEYS`;
  const rust = filesUnder("src/front/levels", ".rs").map(read).join("\n");
  for (const table of tables.split(/\s+/)) {
    const entries = rust.match(new RegExp(String.raw`const ${table}: \[\(?&str.*?=(.*?)\];`, "s"));
    assert.ok(entries, `the table ${table} has been renamed or removed`);
    for (const [, word] of entries[1].matchAll(/"([^"]+)"/g)) {
      const { tokens } = await tokenize(`(v () (${word}))`);
      assert.equal(tokens[1]?.[0], word, `build/words.js lacks \`${word}\`, from ${table}`);
    }
  }
});

test("each of the compiler's declarations has a colour", async () => {
  const entries = [...read("src/front/levels/core/keywords.rs").matchAll(/\("([a-z-]+)", Self::/g)];
  assert.notEqual(entries.length, 0, "the table of declarations has moved");
  for (const [, word] of entries) {
    const { tokens } = await tokenize(`(${word} x)`);
    assert.deepEqual(tokens[0], [word, DECLARATION]);
  }
});
