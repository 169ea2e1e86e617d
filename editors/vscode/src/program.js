// Tries the advgen program before the language client does. The client reports a failed start in
// several messages, which are written for programmers.

const { execFile } = require("node:child_process");
const { promisify } = require("node:util");

const TIMEOUT_MS = 15_000;

/**
 * Says why `program` cannot be the language server, and what to do. Gives nothing if it can.
 *
 * @param {string} program
 * @param {string} cwd
 * @returns {Promise<string | undefined>}
 */
async function findStartProblem(program, cwd) {
  const cure = "put its full path in the setting advgen.path.";
  const wrongProgram =
    `Your game cannot be checked: "${program}" is not advgen, or is too old to work with an editor. ` +
    `Install the latest advgen, or ${cure}`;
  try {
    const options = { cwd, timeout: TIMEOUT_MS, windowsHide: true };
    const help = await promisify(execFile)(program, ["help", "lsp"], options);
    // The usage line has the name of the file, which need not be "advgen".
    return /Usage:.* lsp/.test(help.stdout) ? undefined : wrongProgram;
  } catch (error) {
    const { code } = /** @type {import("node:child_process").ExecFileException} */ (error);
    if (code === "ENOENT") {
      return `Your game cannot be checked: the program "${program}" was not found. Install advgen, or ${cure}`;
    }
    // A number is an exit status, so the program did run.
    if (typeof code === "number") {
      return wrongProgram;
    }
    return `Your game cannot be checked: "${program}" could not be run. Find the advgen program, and ${cure}`;
  }
}

module.exports = { findStartProblem };
