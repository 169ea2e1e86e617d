// The TextMate grammar of level files, which follows the tokens of src/front/syntax/tokens.rs.
// It is a script because its patterns share many parts. The patterns are in Oniguruma's syntax.

const words = require("./words.js");

const { raw } = String;

const OPEN = raw`[(\[]`;
const CLOSE = raw`[)\]]`;
const CURLY_QUOTES = "“”„«»";
const NAME_CHARACTER = raw`[^\s\x{feff}()\[\]";]`;
const NAME_END = `(?!${NAME_CHARACTER})`;
const NAME = raw`(?!#\||[${CURLY_QUOTES}])${NAME_CHARACTER}++`;
const NUMBER = raw`[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)${NAME_END}`;
const DESCRIPTION_START = raw`${OPEN}\s*(?:"|${CLOSE}|${anyOf(["copy-from"])})`;

const DECLARATION = "storage.type";
const VERTEX = "entity.name.function.vertex";
const VERTEX_USE = "entity.name.function.reference";
const CONTROL = "keyword.control";
const FORM = "support.function";

/**
 * A pattern for any one of some words, whole and in any letter case.
 *
 * @param {string[]} list
 */
function anyOf(list) {
  const escaped = list.map((word) => word.replace(/[+*]/g, "\\$&"));
  return `(?i:${escaped.join("|")})${NAME_END}`;
}

/** @param {string} scope */
function named(scope) {
  return { name: `${scope}.advgen` };
}

/**
 * Gives scopes to the groups of a pattern, in order.
 *
 * @param {string[]} scopes
 */
function captures(...scopes) {
  return Object.fromEntries(scopes.map((scope, index) => [index + 1, named(scope)]));
}

/** @param {string[]} rules */
function include(...rules) {
  return rules.map((rule) => ({ include: `#${rule}` }));
}

/**
 * A rule for the first words of a top-level form. The rule lasts to the end of the form, so that
 * no later word is taken for a first word.
 *
 * @param {string} begin
 * @param {string[]} scopes
 */
function head(begin, ...scopes) {
  return { begin, beginCaptures: captures(...scopes), end: `(?=${CLOSE})`, patterns: include("element") };
}

/**
 * A rule for a list inside a form.
 *
 * @param {string} start The pattern of the list's first words.
 * @param {string[]} scopes
 */
function list(start, ...scopes) {
  return {
    begin: raw`(${OPEN})\s*${start}`,
    beginCaptures: captures("punctuation.section.list.begin", ...scopes),
    end: `(${CLOSE})`,
    endCaptures: captures("punctuation.section.list.end"),
    patterns: include("element"),
  };
}

// The list right after `define`, as in `(define (double n) …)`.
const signature = { ...list("", "entity.name.type"), begin: raw`\G\s*(${OPEN})\s*(${NAME})` };

// No word is reserved: `(door ("Who knocks?"))` is a vertex. A pattern sees only one line, so where
// the line ends after the first word, the likelier reading wins. That is a vertex for `door`, whose
// name would be on the same line, and a declaration for `define-map`.
const heads = [
  head(raw`(${anyOf(["room"])})\s+(${NAME})`, DECLARATION, VERTEX),
  head(
    raw`(${anyOf(["passage"])})\s+(${NAME})(?:\s+(${NAME})\s+(${NAME}))?`,
    DECLARATION,
    VERTEX_USE,
    "constant.language.direction",
    VERTEX_USE,
  ),
  head(raw`(${anyOf(words.NAMED_DECLARATIONS)})\s+(${NAME})`, DECLARATION, "entity.name.type"),
  {
    ...head(raw`(${anyOf(["define"])})(?=\s*(?!${DESCRIPTION_START})${OPEN})`, DECLARATION),
    patterns: [signature, ...include("element")],
  },
  head(raw`(${anyOf(words.UNNAMED_DECLARATIONS)})(?!\s*(?:${DESCRIPTION_START}|${CLOSE}))`, DECLARATION),
  head(`(${NAME})`, VERTEX),
];

const lists = [
  list(raw`(${anyOf(words.VERTEX_FORMS)})(?:\s+(${NAME}))?`, CONTROL, VERTEX_USE),
  list(raw`(${anyOf(words.PROPERTY_AND_VERTEX_FORMS)})(?:\s+${NAME}\s+(${NAME}))?`, CONTROL, VERTEX_USE),
  list(
    raw`(${anyOf(["square"])})\s+([0-9]+)\s+([0-9]+)\s+(${NAME})`,
    FORM,
    "constant.numeric",
    "constant.numeric",
    VERTEX,
  ),
  list(`(${anyOf(words.CONTROL_FORMS)})`, CONTROL),
  list(`(${anyOf(words.OPERATORS)})`, "keyword.operator"),
  list(`(${anyOf(words.OTHER_FORMS)})`, FORM),
  list(""),
];

// A tag may go on in a later string, so the end of the string also ends the tag and any value in it.
const tag = {
  ...named("meta.tag"),
  begin: "(</?)([A-Za-z][A-Za-z0-9-]*)",
  beginCaptures: captures("punctuation.definition.tag", "entity.name.tag"),
  end: '(/?>)|(?=")',
  endCaptures: captures("punctuation.definition.tag"),
  patterns: [
    { ...named("entity.other.attribute-name"), match: "[A-Za-z][A-Za-z0-9:-]*(?==)" },
    { begin: "'", end: `'|(?=")`, patterns: include("escape") },
    {
      begin: raw`(\\")`,
      end: raw`(\\")|(?=")`,
      captures: captures("constant.character.escape"),
      patterns: include("escape"),
    },
    ...include("escape"),
  ],
};

const string = {
  ...named("string.quoted.double"),
  begin: '"',
  end: '"',
  patterns: [
    ...include("escape"),
    tag,
    { ...named("constant.character.entity"), match: "&(?:[A-Za-z][A-Za-z0-9]*|#[0-9]+|#[xX][0-9A-Fa-f]+);" },
    {
      ...named("variable.other.slot"),
      match: raw`\{(?:(?i:the) [^{}"\\]*|\p{Alphabetic}[\p{Alphabetic}/'’ -]*)\}`,
    },
  ],
};

const repository = {
  comment: {
    patterns: [{ ...named("comment.line.semicolon"), match: ";.*" }, ...include("block-comment")],
  },
  "block-comment": { ...named("comment.block"), begin: raw`#\|`, end: raw`\|#`, patterns: include("block-comment") },
  escape: {
    patterns: [
      { ...named("constant.character.escape"), match: raw`\\[nt"\\]` },
      { ...named("invalid.illegal.escape"), match: raw`\\.?` },
    ],
  },
  element: {
    patterns: [
      ...include("comment"),
      string,
      ...lists,
      { ...named("invalid.illegal.curly-quote"), match: raw`[${CURLY_QUOTES}][^"${CURLY_QUOTES}\n]*["${CURLY_QUOTES}]?` },
      { ...named("constant.numeric"), match: NUMBER },
      // A name has no colour, but is taken whole, so that no number or comment is found inside it.
      { match: NAME },
    ],
  },
};

module.exports = {
  scopeName: "source.advgen",
  patterns: [
    { ...list(""), patterns: [...heads, ...include("element")] },
    { ...named("invalid.illegal.bracket"), match: CLOSE },
    ...include("element"),
  ],
  repository,
};
