// The shapes of data that contain themselves, which JSDoc cannot say of a tuple. The rest are in data.js.

type Expr =
  | bigint
  | ["Property", string]
  | ["Number", string]
  | ["Local", number]
  | ["Let", Expr[], Expr]
  | ["Call", Expr, Expr[]]
  | ["HasLink", Grammar, Expr[], number]
  | [Operator, ...Expr[]];

type Part =
  | Leaf
  | ["Seq", Part[]]
  | ["Join", Part[]]
  | ["Choice", bigint, bigint[], Part[]]
  | ["Shuffle", bigint, Part[]]
  | ["SetKey", string, string]
  | ["Switch", string, string[], Part[]]
  | ["Link", bigint, Part, Words];

type Value = null | boolean | number | string | { float: number } | { place: string } | List | Value[];

type Formula =
  | ["Constant", string]
  | ["Read", string]
  | ["Integer", Expr]
  | ["Cases", [Expr, Formula][]]
  | ["Members", [Expr, string][], [Expr, string][]]
  | ["Apply", string, Formula[]];

type Unavailable = ["Unavailable", Piece[]];
