// Plays story.ink with inkjs, and prints the result as JSON.
//
//   first N        N plays with random choices, in which every chance takes its first outcome
//   lucky N        the same with real chance
//   route WORDS…   whether some luck makes the story run aground just after the choices that start with these words

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { argv, stdout } from "node:process";
import { URL } from "node:url";

const require = createRequire(new URL("../../../.ci/", import.meta.url));
const { Compiler } = require("inkjs/compiler/Compiler");
const { InkList } = require("inkjs/engine/InkList");
const { PRNG } = require("inkjs/engine/PRNG");

const ERROR = 2;
const MOST_TURNS = 60;
const LUCK_TRIED = 400;
const [mode, ...rest] = argv.slice(2);

if (mode === "first") {
  PRNG.prototype.next = () => 0;
  InkList.prototype.entries = function () {
    return [...Map.prototype.entries.call(this)].sort((a, b) => a[1] - b[1]).values();
  };
}

const read = (file) => readFileSync(file, "utf8");
const fileHandler = { ResolveInkFilename: (name) => name, LoadInkFileContents: read };
const errorHandler = (message, kind) => {
  if (kind === ERROR) throw new Error(message);
};
const compiler = new Compiler(read("story.ink"), { fileHandler, errorHandler, pluginNames: [] });
const story = compiler.Compile();
story.allowExternalFunctionFallbacks = true;
for (const name of compiler.parsedStory.externals.keys()) {
  if (!story.KnotContainerWithName(name)) story.BindExternalFunctionGeneral(name, () => 0, true);
}

const plain = (text) => text.replace(/<\/?i>/g, "").replace(/\s+/g, " ").trim();
let seed = 1;
const below = (limit) => ((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) >>> 16) % limit;

function turn() {
  const [lines, tags] = [[], []];
  while (story.canContinue) {
    lines.push(...story.Continue().split("\n").map(plain).filter(Boolean));
    tags.push(...story.currentTags.map(plain).filter(Boolean).map((tag) => `#${tag}`));
  }
  return [...lines, ...tags, ...story.currentChoices.map(({ text }) => `*${plain(text)}`)].join("|");
}

/** `choose` gives the index of the next choice, or -1 to stop. */
function play(choose) {
  const result = { choices: [], turns: [], isAground: false };
  story.onError = (_, kind) => (result.isAground ||= kind === ERROR);
  story.ResetState();
  story.state.storySeed = below(10000);
  try {
    for (result.turns.push(turn()); !result.isAground && story.currentChoices.length; result.turns.push(turn())) {
      const index = choose(result.choices.length);
      if (index < 0) break;
      result.choices.push(index);
      story.ChooseChoiceIndex(index);
    }
  } catch {
    result.isAground = true;
  }
  return result;
}

function runsAgroundAfter(words) {
  const named = (step) => story.currentChoices.findIndex(({ text }) => step < words.length && text.startsWith(words[step]));
  const { isAground, choices } = play(named);
  return isAground && choices.length === words.length;
}

const atRandom = (step) => (step < MOST_TURNS ? below(story.currentChoices.length) : -1);
if (mode === "route") stdout.write(String(Array.from({ length: LUCK_TRIED }).some(() => runsAgroundAfter(rest))));
else stdout.write(JSON.stringify(Array.from({ length: Number(rest[0]) }, () => play(atRandom))));
