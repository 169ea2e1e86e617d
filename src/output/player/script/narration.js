// Gathers all that one click tells into paragraphs and tags. This follows `machine/narration.rs`.

/**
 * @typedef {{ paragraph: number, text: string }} Tag It stands in or before its paragraph.
 * @typedef {{ hasWords?: boolean, holdsSpace?: boolean, holdsBreak?: boolean }} Insert
 */

/** These are the values of `Seam` in `prose.rs`. Of several seams in a row, the greatest counts. */
const [OPEN_SEAM, PARAGRAPH_SEAM, GLUE_SEAM] = [0, 1, 2];

class Narration {
  constructor() {
    /** @type {string[]} */
    this.paragraphs = [];
    /** @type {Tag[]} */
    this.tags = [];
    this.seam = PARAGRAPH_SEAM;
    this.hasFinalBreak = false;
    this.isGluedForGood = false;
    this.hasSoftSpace = false;
    /** @type {Insert[]} */
    this.inserts = [];
    /** @type {{ text: string, endsInGlue: boolean } | undefined} */
    this.openTag = undefined;
  }

  /**
   * @param {Piece[]} message
   * @param {State} state
   */
  addMessage(message, state) {
    this.addTagsOf(message);
    if (!message.some(({ content }) => content[0] === "Seam")) {
      const paragraph = plainRun(message, state);
      if (paragraph !== undefined) this.paragraphs.push(paragraph);
      return;
    }
    for (const piece of message.filter(({ condition }) => holds(condition, state))) {
      const { content } = piece;
      if (content[0] === "Seam") this.addSeam(content[1]);
      else if (content[0] === "Mark") this.addMark(content[1]);
      else this.addLines(assemble(piece, state).join(""));
    }
  }

  /** @param {Piece[]} message */
  addTagsOf(message) {
    for (const { content } of message) {
      if (content[0] === "Tag") this.tags.push({ paragraph: this.paragraphs.length, text: content[1] });
    }
  }

  /** @param {string} lines */
  addLines(lines) {
    lines.split("\n").forEach((words, index) => {
      if (index > 0) this.addSeam(PARAGRAPH_SEAM);
      this.addWords(words);
    });
  }

  /** @param {number} seam */
  addSeam(seam) {
    const insert = this.inserts[this.inserts.length - 1];
    if (this.openTag) {
      this.openTag.endsInGlue ||= seam === GLUE_SEAM;
    } else if (seam === PARAGRAPH_SEAM && insert) {
      insert.holdsBreak = insert.hasWords;
    } else {
      if (seam === GLUE_SEAM) this.releaseWhiteSpace(false);
      this.writeSeam(seam);
    }
  }

  /** @param {Mark} mark */
  addMark(mark) {
    if (mark === "InsertStart") this.inserts.push({});
    else if (mark === "InsertEnd") this.inserts.pop();
    else if (mark === "Space") this.hasSoftSpace = true;
    else this.endTag();
    if (mark !== "TagStart") return;
    this.releaseWhiteSpace(true);
    this.hasFinalBreak ||= this.seam === PARAGRAPH_SEAM;
    this.isGluedForGood ||= this.seam === GLUE_SEAM;
    this.openTag = { text: "", endsInGlue: false };
  }

  endTag() {
    const text = tagText(this.openTag?.text ?? "");
    this.isGluedForGood ||= Boolean(this.openTag?.endsInGlue);
    this.openTag = undefined;
    const isInLast = !this.hasFinalBreak && this.paragraphs.length > 0;
    if (text) this.tags.push({ paragraph: this.paragraphs.length - Number(isInLast), text });
  }

  /** @param {string} words */
  addWords(words) {
    const isBlank = !trimSpaces(words);
    const insert = this.inserts[this.inserts.length - 1];
    if (this.openTag) {
      this.openTag.text += words;
      this.openTag.endsInGlue &&= isBlank;
    } else if (isBlank && insert) {
      insert.holdsSpace ||= words !== "";
    } else {
      this.releaseWhiteSpace(true);
      this.writeWords(words);
    }
  }

  /**
   * Tells the white space that inserts hold back, now that something follows it.
   * @param {boolean} hasWords
   */
  releaseWhiteSpace(hasWords) {
    this.inserts.forEach((held, index) => {
      this.inserts[index] = { hasWords: hasWords || held.hasWords };
      if (held.holdsSpace) this.writeWords(" ");
      if (held.holdsBreak) this.writeSeam(PARAGRAPH_SEAM);
    });
  }

  /** @param {number} seam */
  writeSeam(seam) {
    if (seam !== PARAGRAPH_SEAM || !this.isGluedForGood) this.seam = Math.max(seam, this.seam);
  }

  /** @param {string} words */
  writeWords(words) {
    const trimmed = words.replace(/^[ \t]+/, "");
    if (this.seam !== PARAGRAPH_SEAM && !this.hasFinalBreak && this.paragraphs.length) {
      this.paragraphs[this.paragraphs.length - 1] += (this.hasSoftSpace ? " " : "") + words;
      this.hasSoftSpace = false;
    } else if (trimmed) {
      this.paragraphs.push(trimmed);
    }
    if (!trimmed) return;
    this.seam = OPEN_SEAM;
    this.hasFinalBreak = false;
    this.hasSoftSpace = false;
  }
}

/** @type {(written: string) => string} */
function tagText(written) {
  return trimSpaces(written).replace(/[ \t]+/g, " ");
}
