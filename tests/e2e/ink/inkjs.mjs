// Plays story.ink at random with inkjs, as often as the argument says, and prints each play's choices and turns as JSON.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { argv, stdout } from "node:process";
import { URL } from "node:url";

const { Compiler, Story } = createRequire(new URL("../../../.ci/", import.meta.url))("inkjs/full");
const read = (file) => readFileSync(file, "utf8");
const fileHandler = { ResolveInkFilename: (name) => name, LoadInkFileContents: read };
const errorHandler = (message, kind) => {
  if (kind === 2) throw new Error(message);
};
const json = new Compiler(read("story.ink"), { fileHandler, errorHandler, pluginNames: [] }).Compile().ToJson();
const plain = (text) => text.replace(/<\/?i>/g, "").replace(/\s+/g, " ").trim();

let seed = 1;
const below = (limit) => ((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) >>> 16) % limit;

function play() {
  const [story, choices, turns] = [new Story(json), [], []];
  story.allowExternalFunctionFallbacks = true;
  for (;;) {
    const lines = story.ContinueMaximally().split("\n").map(plain).filter(Boolean);
    turns.push([...lines, ...story.currentChoices.map(({ text }) => `*${plain(text)}`)].join("|"));
    if (!story.currentChoices.length) return [choices, turns];
    choices.push(below(story.currentChoices.length));
    story.ChooseChoiceIndex(choices.at(-1));
  }
}

stdout.write(JSON.stringify(Array.from({ length: Number(argv[2]) }, play)));
