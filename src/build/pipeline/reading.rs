//! Reads a game, and finds all that is wrong with it that needs no exploring.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Inputs;
use super::renamed::check_renamed;
use crate::build::queries::Compiler;
use crate::front::Game;
use crate::front::levels::world::ItemKind;
use crate::model::machine::StateLayout;
use crate::support::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::verify::analysis::{Criteria, warn_of_unresolved};

/// A game that has been read but not explored.
pub(crate) struct Reading {
    pub(crate) game: Arc<Game>,
    /// The version that has the game's assertions, if there are any and they have no error.
    pub(super) asserting_game: Option<Arc<Game>>,
    /// Errors and warnings, in the order of the game's files.
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl Reading {
    pub(crate) fn is_ok(&self) -> bool {
        !self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Fails with all diagnostics if one of them is an error.
    pub(crate) fn unless_broken(self) -> Result<Self, Vec<Diagnostic>> {
        if self.is_ok() {
            Ok(self)
        } else {
            Err(self.diagnostics)
        }
    }

    /// A link to a missing vertex is an error only if a player can meet it. So a game with such a
    /// link is explored even if it has other errors, and its author hears of them all in one run.
    pub(super) fn is_worth_exploring(&self) -> bool {
        self.is_ok() || !self.game.unresolved.is_empty()
    }
}

pub(crate) fn read(compiler: &mut Compiler, inputs: &Inputs) -> Reading {
    let game = compiler.read(&inputs.levels, &inputs.setup);
    let mut diagnostics = inputs.warnings.clone();
    diagnostics.extend_from_slice(&game.diagnostics);
    // A syntax error may have hidden a name that the settings mention.
    if game.is_whole() {
        diagnostics.extend(unknown_vertexes(&game, &inputs.criteria));
        diagnostics.extend(unknown_focus(&game, &inputs.criteria));
    }
    diagnostics.extend(cautions(&game, &inputs.criteria));
    diagnostics.extend(unknown_kept(&game, &inputs.criteria));
    if !game.diagnostics.iter().any(Diagnostic::is_error) {
        diagnostics.extend(check_renamed(&game, inputs));
    }
    if let Some(settings) = &inputs.lint_settings {
        diagnostics.extend(compiler.lints(settings));
    }
    let mut asserting_game = None;
    if game.has_omitted_assertions() && !game.diagnostics.iter().any(Diagnostic::is_error) {
        let version = compiler.read_with_assertions(&inputs.levels, &inputs.setup);
        match errors_of(&version) {
            errors if errors.is_empty() => asserting_game = Some(version),
            errors => diagnostics.extend(errors),
        }
    }
    inputs.sort(&mut diagnostics);
    Reading {
        game,
        asserting_game,
        diagnostics,
    }
}

/// The errors of a second version of a game, whose warnings repeat those of the first.
pub(super) fn errors_of(version: &Game) -> Vec<Diagnostic> {
    let diagnostics = version.diagnostics.iter();
    diagnostics.filter(|it| it.is_error()).cloned().collect()
}

/// Nothing is explored for the player, so every link to a missing vertex gets a warning.
pub(crate) fn read_for_player(compiler: &mut Compiler, inputs: &Inputs) -> Reading {
    let mut reading = read(compiler, inputs);
    reading
        .diagnostics
        .extend(warn_of_unresolved(&reading.game, &inputs.criteria));
    inputs.sort(&mut reading.diagnostics);
    reading
}

/// The front end's warnings that the settings do not allow.
fn cautions(game: &Game, criteria: &Criteria) -> Vec<Diagnostic> {
    let mut warnings = Diagnostics::default();
    for caution in game.front_end.cautions() {
        let allows = criteria.allows(caution.warning.code);
        if !caution.names.iter().any(|name| allows(name)) {
            warnings.add(|| caution.warning.on(game.locate(caution.origin)));
        }
    }
    warnings.finish()
}

fn unknown_vertexes(game: &Game, criteria: &Criteria) -> Vec<Diagnostic> {
    let unknown = criteria
        .vertexes()
        .filter(|named| game.id(&named.name).is_none());
    unknown
        .map(|named| game.missing(&named.name).at(&criteria.source, named.span))
        .collect()
}

fn unknown_focus(game: &Game, criteria: &Criteria) -> Option<Diagnostic> {
    let focus = criteria.focus.as_ref()?;
    let world = game.world();
    let items = world.ids().map(|id| &world[id]);
    let actors: Vec<&str> = items
        .filter(|item| item.kind == ItemKind::Actor)
        .map(|item| item.id.as_str())
        .collect();
    let name = focus.name.as_str();
    if actors.contains(&name) {
        return None;
    }
    let error = Diagnostic::error(
        Code::Config,
        format!("the game has no actor named `{name}`"),
    );
    Some(error.at(&criteria.source, focus.span).suggest(name, actors))
}

/// Warns of each name under `keep` that is not that of a variable.
fn unknown_kept(game: &Game, criteria: &Criteria) -> Vec<Diagnostic> {
    if criteria.kept.is_empty() || game.diagnostics.iter().any(Diagnostic::is_error) {
        return Vec::new();
    }
    let written = StateLayout::covering(game.program.logic.vertexes(), []);
    let known: BTreeSet<&str> = written
        .fields()
        .map(|(variable, _)| variable.name().as_written())
        .collect();
    let mut warnings = Vec::new();
    for named in &criteria.kept {
        let name = named.name.as_str();
        if !known.contains(name) {
            let message =
                format!("nothing in the game changes `{name}`, so there is nothing to keep");
            let warning = Diagnostic::error(Code::Config, message).into_warning();
            warnings.push(
                warning
                    .at(&criteria.source, named.span)
                    .suggest(name, known.iter().copied()),
            );
        }
    }
    warnings
}
