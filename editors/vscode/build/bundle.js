// Writes dist/, which is all that the packed extension runs: one script, and the grammar as JSON.

const fs = require("node:fs");
const path = require("node:path");
const esbuild = require("esbuild");
const grammar = require("./grammar.js");

const ROOT = path.join(__dirname, "..");
const DIST = path.join(ROOT, "dist");

/**
 * The licences of the packages that have files in the bundle.
 *
 * @param {string[]} bundledFiles
 */
function collectLicences(bundledFiles) {
  const folders = new Set(bundledFiles.flatMap((file) => file.match(/.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
  const sections = [];
  for (const folder of [...folders].sort()) {
    const file = fs.readdirSync(path.join(ROOT, folder)).find((name) => /^licen[cs]e/i.test(name));
    if (file === undefined) {
      throw new Error(`${folder} has no licence file`);
    }
    const licence = fs.readFileSync(path.join(ROOT, folder, file), "utf8");
    sections.push(`== ${path.basename(folder)} ==\n\n${licence}`);
  }
  return sections.join("\n\n");
}

fs.rmSync(DIST, { recursive: true, force: true });
const { metafile } = esbuild.buildSync({
  absWorkingDir: ROOT,
  entryPoints: ["src/extension.js"],
  outdir: DIST,
  bundle: true,
  minify: true,
  metafile: true,
  external: ["vscode"],
  platform: "node",
  // The Node inside the oldest VS Code that package.json allows.
  target: "node18",
});
fs.writeFileSync(path.join(DIST, "third-party-licences.txt"), collectLicences(Object.keys(metafile.inputs)));
fs.writeFileSync(path.join(DIST, "advgen.tmLanguage.json"), JSON.stringify(grammar));

// The language client ends a hung server with this script, which it expects beside its own code.
const terminator = "terminateProcess.sh";
fs.copyFileSync(path.join(ROOT, "node_modules/vscode-languageclient/lib/node", terminator), path.join(DIST, terminator));
fs.chmodSync(path.join(DIST, terminator), 0o755);
