// What the server's answers hold. The Rust files of `tools/serve` write them.

declare const STYLE: string;

/** Only the server looks inside a trail. */
type Trail = object;

interface Problem {
  isError: boolean;
  code: string | null;
  message: string;
  place: string | null;
  /** The text before the mark, within it and after it. */
  line: [string, string, string] | null;
  hints: string[];
  route: string[] | null;
}

interface News {
  id: number;
  good: number;
  findings: string[] | null;
  stoppers: Problem[];
  problems: Problem[];
  note: string | null;
}

interface Control {
  name: string;
  title: string;
  value: string | boolean;
  low?: number;
  high?: number;
  options?: [string, string][] | null;
}

interface Description {
  vertex: string;
  heading: string | null;
  isMessage: boolean;
  source: string;
  messageSource: string | null;
  /** The HTML that was last told, if the page on show has nothing but choices. */
  told: string | null;
  values: [name: string, value: string][];
  steps: { words: string; place?: string }[];
  controls: Control[];
}

interface Destination {
  address: string;
  trail: Trail;
  note: string | null;
  is_provisional: boolean;
}

type Wish = "Stay" | { Back: number } | { Set: { name: string; value: string } } | { Jump: string } | { Route: string[] };

/** What one entry of the browser's history knows. `wanted` is the place to go back to when a build allows it. */
interface Place {
  trail: Trail;
  wanted?: Trail;
  note?: string | null;
  build?: number;
  /** A jump or a route has led here, and the author has not clicked since. */
  isBorrowed?: boolean;
}
