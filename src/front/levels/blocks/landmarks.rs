//! Reads the forms that refer to single squares of a map: `square` and `start`.

use super::map::{BlockMap, Landmark, Square, WrittenPosition};
use super::values::Reader;
use crate::front::syntax::{Form, FormKind};
use crate::model::program::VertexName;
use crate::support::diagnostic::{Code, Diagnostic, Span};

impl Reader<'_> {
    /// Reads a form such as `(square 4 7 ford …)`, in which the name is optional.
    pub(super) fn described_square(&mut self, map: &mut BlockMap, form: Form) -> Option<()> {
        let whole = form.span();
        let FormKind::List(mut items) = form.kind else {
            return None;
        };
        let [_, column, row, rest @ ..] = &items[..] else {
            let hint = r#"write (square 4 7 ford ("Shallows."))"#;
            return self.refuse(whole, "a square starts with its column and its row", hint);
        };
        let square = self.square(map, column, row)?;
        let position = span_of_position(column, row);
        if starts_with_malformed_name(rest) {
            let message = "a square's name is one word, without quotes";
            let hint = "join words with hyphens, as in old-boat";
            return self.refuse(rest[0].span(), message, hint);
        }

        let name = rest.first().and_then(Form::symbol).map(VertexName::new);
        let mut head = position;
        let mut body_length = rest.len();
        if name.is_some() {
            head = rest[0].span();
            body_length -= 1;
        }
        let landmark = Landmark {
            name,
            whole,
            head,
            forms: items.split_off(items.len() - body_length),
        };
        if let Some(first) = map.landmarks.insert(square, landmark) {
            let line = self.source.line_of(first.head);
            let hint = format!("the first is on line {line}; put all of it in one");
            return self.refuse(position, "this square is given twice", &hint);
        }
        Some(())
    }

    /// Reads a `start` form, which gives either a position or the name of a square.
    pub(super) fn start(&mut self, map: &BlockMap, form: &Form) -> Option<Square> {
        let name = match &form.items()?[1..] {
            [column, row] => return self.square(map, column, row),
            [name] if let Some(name) = name.symbol() => VertexName::new(name),
            _ => {
                let message = "`start` takes a column and a row, or a square's name";
                return self.refuse(form.span(), message, "write (start 1 10)");
            }
        };
        if let Some(square) = find_square(map, &name) {
            return Some(square);
        }
        self.report(form.span(), || {
            let message = format!("this map has no square named `{name}`");
            let known = map.square_names().map(|(_, known)| known.as_str());
            Diagnostic::error(Code::UnknownName, message).suggest(name.as_str(), known)
        });
        None
    }

    /// Reads the position of a square, which must be one that a player can stand on.
    fn square(&mut self, map: &BlockMap, column: &Form, row: &Form) -> Option<Square> {
        let column_number = self.byte(column, 1..=map.width, "the column");
        let row_number = self.byte(row, 1..=map.height, "the row");
        let square = Square {
            column: column_number? - 1,
            row: row_number? - 1,
        };
        if !map.can_stand(square) {
            let surface = map.surface(square);
            let message = format!("nobody can stand on this square: it is {surface}");
            let hint = "the column comes first, and both count from 1 at the top left";
            return self.refuse(span_of_position(column, row), &message, hint);
        }
        Some(square)
    }
}

fn span_of_position(column: &Form, row: &Form) -> Span {
    (column.span().start()..row.span().end()).into()
}

/// Whether the forms after a square's position start with an attempt at a name that is either
/// several words, or a string before the square's description.
fn starts_with_malformed_name(forms: &[Form]) -> bool {
    let [first, second, ..] = forms else {
        return false;
    };
    if first.symbol().is_some() {
        return second.symbol().is_some();
    }
    let start_of_second = second.items().and_then(<[Form]>::first);
    first.text().is_some() && start_of_second.and_then(Form::text).is_some()
}

/// Finds a square that can be stood on, by the author's name for it or by a name such as
/// `the-pond:2,1`.
fn find_square(map: &BlockMap, name: &VertexName) -> Option<Square> {
    if let Some((square, _)) = map.square_names().find(|&(_, known)| known == name) {
        return Some(square);
    }
    let position = WrittenPosition::parse(name, &map.id)?;
    map.dimensions()
        .square_at(position)
        .filter(|&square| map.can_stand(square))
}
