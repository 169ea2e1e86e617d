//! Explores a game for its pages, and finds the errors that only its states can show.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use super::reading::{Reading, read};
use super::{Inputs, Report};
use crate::build::queries::{CheckExplorer, Compiler, Halt, Notation};
use crate::front::{Endings, Game};
use crate::model::program::Rule;
use crate::support::diagnostic::{Code, Diagnostic};
use crate::support::progress::{Deadline, Progress, Stage};
use crate::verify::analysis::{
    EngineKind, Explicit, Explored, Extent, Need, Problem, Search, errors, too_many_pages,
};
use crate::verify::explore::{Explosion, StateSpace, TaskKey};

/// A game with no error, and all of its states.
pub(super) struct Compiled {
    pub(super) explored: Explored,
    /// The tasks that no memo and no earlier exploration answered.
    pub(super) searched: BTreeSet<TaskKey>,
}

/// Gives `None` if the game has an error. Its diagnostics and its counts go into `report`.
pub(super) fn explore(
    compiler: &Compiler,
    inputs: &Inputs,
    reading: Reading,
    progress: &Arc<dyn Progress>,
    report: &mut Report,
) -> Option<Compiled> {
    let is_worth_exploring = reading.is_worth_exploring();
    report.diagnostics = reading.diagnostics;
    if !is_worth_exploring {
        return None;
    }
    if let Some(error) = refuse_pages(&reading.game, inputs.setup.notation) {
        report.diagnostics.push(error);
        inputs.sort(&mut report.diagnostics);
        return None;
    }
    progress.begin(Stage::Exploring, compiler.explorations().state_count());
    let (explored, searched) = match compiler.explore(progress) {
        Ok(found) => found,
        Err(halt) => {
            let error = match halt {
                Halt::Cancelled => Diagnostic::error(Code::Cancelled, "the build was cancelled"),
                Halt::Explosion(explosion) => {
                    let extent = report
                        .is_ok()
                        .then(|| measure(compiler, inputs, &reading.game, progress));
                    describe_explosion(&reading.game, inputs, &explosion, extent.flatten())
                }
            };
            report.diagnostics.push(error);
            inputs.sort(&mut report.diagnostics);
            return None;
        }
    };
    report.states = explored.space.state_count();
    report.levels_explored = count_searched(&explored.space, &searched);
    let engine = Explicit::new(&explored, Endings::default());
    report
        .diagnostics
        .extend(errors(&reading.game, &engine, &inputs.criteria));
    inputs.sort(&mut report.diagnostics);
    report.is_ok().then_some(Compiled { explored, searched })
}

/// A link between pages leads to one page, and pages list every state. So they can have no chance
/// and no open value.
pub(crate) fn refuse_pages(game: &Game, notation: Notation) -> Option<Diagnostic> {
    let step = game.first_for_player()?;
    let logic = game.logic(step);
    let is_draw = logic
        .decision
        .as_ref()
        .is_some_and(|it| !matches!(it.rule, Rule::Test(_)));
    let reason = if logic.is_chance() || is_draw {
        "pages cannot leave anything to chance"
    } else {
        "pages cannot hold a value with no limit, such as a string that is built, a fraction, a \
         counter that keeps growing or the depth of a call that may call itself"
    };
    let error = Diagnostic::error(
        Code::Unsupported,
        format!("{reason}, so this game needs the player format"),
    )
    .on(game.locate(game.origin_of_step(step)))
    .hint("set format = \"player\" under [build] in advgen.toml");
    if notation == Notation::Ink {
        return Some(error);
    }
    Some(
        error.hint(
            "or give the die a seed, as in (roll 6 (seed day)), so that it always falls alike",
        ),
    )
}

/// Counts the levels of `space` whose tasks are among those `searched`.
pub(super) fn count_searched(space: &StateSpace, searched: &BTreeSet<TaskKey>) -> u64 {
    space
        .explorations()
        .filter(|level| searched.contains(&level.key))
        .count() as u64
}

/// Finds out how large a game is that has too many pages, as far as that is quick.
fn measure(
    compiler: &Compiler,
    inputs: &Inputs,
    game: &Arc<Game>,
    progress: &Arc<dyn Progress>,
) -> Option<Extent> {
    let criteria = &inputs.criteria;
    let limit = Duration::from_secs(criteria.limits.seconds);
    let deadline = Arc::new(Deadline::new(progress.clone(), limit));
    let search = Search::run(
        Problem::new(game, criteria, &compiler.liveness(), &deadline),
        &CheckExplorer::new(compiler.explorations()),
        EngineKind::Auto,
        Need::Size(inputs.setup.max_pages),
    );
    let pages = inputs.page_count_if_known(search.explored()).ok()?;
    let mut extent = search.extent();
    extent.pages = pages.or(extent.pages);
    Some(extent)
}

fn describe_explosion(
    game: &Game,
    inputs: &Inputs,
    explosion: &Explosion,
    extent: Option<Extent>,
) -> Diagnostic {
    too_many_pages(
        game,
        explosion,
        extent.as_ref(),
        inputs.setup.max_pages,
        inputs.setup.pruning,
    )
}

/// The error for a game whose states are within the limit, but not with its messages.
pub(super) fn too_many_messages(explored: &Explored, inputs: &Inputs, pages: u64) -> Diagnostic {
    let extent = Extent {
        engine: EngineKind::Explicit,
        is_complete: true,
        states: explored.space.state_count().into(),
        pages: Some(pages),
        set_aside: Vec::new(),
    };
    describe_explosion(
        &explored.game,
        inputs,
        &explored.space.explosion(),
        Some(extent),
    )
    .hint("a link's message is a page too, one for each state that the link leads to")
}

/// The states of a game that has just been built as pages. Memos answer, unless that build found
/// the site up to date and so never read the game.
pub(crate) fn recall(compiler: &mut Compiler, inputs: &Inputs) -> Option<Explored> {
    compiler.read(&inputs.levels, &inputs.setup);
    let silent: Arc<dyn Progress> = Arc::new(());
    let (explored, _) = compiler.explore(&silent).ok()?;
    Some(explored)
}

/// Explores a game without writing a site, and refuses all that a build would. Also gives the
/// game's warnings.
pub(crate) fn explore_for_export(
    compiler: &mut Compiler,
    inputs: &Inputs,
    progress: &Arc<dyn Progress>,
) -> Result<(Explored, Vec<Diagnostic>), Vec<Diagnostic>> {
    progress.begin(Stage::Parsing, None);
    let reading = read(compiler, inputs);
    let mut report = Report::default();
    let Some(Compiled { explored, .. }) = explore(compiler, inputs, reading, progress, &mut report)
    else {
        return Err(report.diagnostics);
    };
    let error = match inputs.page_count(&explored) {
        Ok(pages) if pages <= inputs.setup.max_pages => return Ok((explored, report.diagnostics)),
        Ok(pages) => too_many_messages(&explored, inputs, pages),
        Err(error) => error,
    };
    report.diagnostics.push(error);
    Err(report.diagnostics)
}
