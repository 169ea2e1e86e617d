//! Prepares a search for one of the author's own questions, from the command line.

use std::sync::Arc;
use std::time::Instant;

use super::Checker;
use super::reading::errors_of;
use crate::build::queries::{Compiler, Notation, SourceFile};
use crate::front::Game;
use crate::model::program::{Expr, Name, VertexId, VertexName};
use crate::support::diagnostic::{Code, Diagnostic};

/// The name of the made-up file that holds a condition.
const CONDITION_FILE: &str = "--where";

/// An expression, with a checker that can be asked about it at some vertexes.
pub(crate) struct Question {
    pub(crate) checker: Checker,
    pub(crate) vertexes: Vec<VertexId>,
    pub(crate) expr: Expr,
}

impl Question {
    /// `condition` is in the game's own language. It is read as an assertion in one more file, so
    /// that lowering counts and keeps all that it tests.
    pub(crate) fn of_condition(
        checker: &Checker,
        condition: &str,
        at: &VertexName,
    ) -> Result<Self, Vec<Diagnostic>> {
        let began = Instant::now();
        checker.warnings()?;
        let setup = &checker.inputs.setup;
        let condition = condition.replace(char::is_control, " ");
        let text = match setup.notation {
            Notation::Levels => format!("(assert-possible {condition})"),
            Notation::Ink => format!("// advgen: assert-possible {condition}"),
        };
        let mut files = checker.inputs.levels.clone();
        files.push(SourceFile {
            name: CONDITION_FILE.to_owned(),
            bytes: text.as_bytes().into(),
        });
        let game = Compiler::default().read_with_assertions(&files, setup);
        let errors = errors_of(&game);
        if !errors.is_empty() {
            let placed = |error| as_error_in(&condition, error);
            return Err(errors.into_iter().map(placed).collect());
        }
        let Some(expr) = game.sought_by_last_file().cloned() else {
            let message = format!("`{condition}` is not a condition");
            return Err(Diagnostic::error(Code::BadArgument, message).into());
        };
        Self::new(checker, game, Some(at), expr, began)
    }

    /// Without a vertex, the question is about every page.
    pub(crate) fn of_number(
        checker: &Checker,
        name: &Name,
        at: Option<&VertexName>,
    ) -> Result<Self, Vec<Diagnostic>> {
        let began = Instant::now();
        checker.warnings()?;
        // Lowering Ink drops a variable that makes no difference to the story, unless it is kept.
        let mut game = checker.game.clone();
        if game.number(name).is_none() {
            let mut setup = checker.inputs.setup.clone();
            setup.kept.push(name.clone());
            game = Compiler::default().read(&checker.inputs.levels, &setup);
        }
        let Some(number) = game.number(name).filter(|number| number.name.is_written()) else {
            return Err(unknown_number(&game, name).into());
        };
        Self::new(checker, game, at, Expr::number(&number), began)
    }

    fn new(
        checker: &Checker,
        game: Arc<Game>,
        at: Option<&VertexName>,
        expr: Expr,
        began: Instant,
    ) -> Result<Self, Vec<Diagnostic>> {
        let vertexes = match at {
            Some(name) if game.id(name).is_none() => return Err(game.missing(name).into()),
            Some(name) => game.places(name),
            None => game.pages(),
        };
        let mut checker = checker.of_version(game, &vertexes, &[&expr]);
        checker.reading_time += began.elapsed();
        Ok(Self {
            checker,
            vertexes,
            expr,
        })
    }
}

/// The author never wrote the file that holds a condition, so an error there must not show it.
fn as_error_in(condition: &str, mut error: Diagnostic) -> Diagnostic {
    if error.file() == Some(CONDITION_FILE) {
        error.place = None;
        error.message = format!("in the condition `{condition}`: {}", error.message);
    }
    error
}

fn unknown_number(game: &Game, name: &Name) -> Diagnostic {
    let numbers: Vec<_> = game.numbers().filter(|it| it.name.is_written()).collect();
    let message = format!("the game has no number named `{name}` that can change");
    Diagnostic::error(Code::UnknownName, message)
        .suggest(name.as_str(), numbers.iter().map(|it| it.name.as_str()))
}
