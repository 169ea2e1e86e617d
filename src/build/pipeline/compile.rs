//! Level texts to an explored game, with every error that can be found on the way.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::lint::lint;
use super::{Inputs, Report};
use crate::build::queries::{Compiler, Halt, Setup};
use crate::front::Game;
use crate::front::levels::world::ItemKind;
use crate::model::machine::StateLayout;
use crate::support::diagnostic::{Code, Diagnostic, Result};
use crate::support::progress::{Progress, Stage};
use crate::verify::analysis::{
    Endings, EngineKind, Explicit, Explored, Extent, Named, Need, Search, errors, too_many_pages,
    warn_of_unresolved,
};
use crate::verify::explore::{Explosion, TaskKey};

/// Gives the game unless it has an error, and the tasks that had to be searched.
///
/// `prepare` runs between reading and exploring.
pub(crate) fn compile(
    compiler: &mut Compiler,
    inputs: &Inputs,
    progress: &Arc<dyn Progress>,
    report: &mut Report,
    prepare: impl FnOnce(&mut Compiler, &Game),
) -> Option<(Explored, BTreeSet<TaskKey>)> {
    progress.begin(Stage::Parsing, None);
    let game = read(compiler, inputs, report);
    // Only exploring tells a loose end's error from a warning; other errors need none.
    let explored = (report.is_ok() || !game.unresolved.is_empty()).then(|| {
        prepare(compiler, &game);
        let expected: u64 = compiler
            .latest()
            .iter()
            .map(|level| level.state_count())
            .sum();
        progress.begin(
            Stage::Exploring,
            Some(expected).filter(|&states| states > 0),
        );
        compiler.explore(progress.clone())
    });
    match &explored {
        Some(Ok((explored, searched))) => {
            report.states = explored.space.state_count();
            report.levels_explored = explored
                .space
                .explorations()
                .filter(|level| searched.contains(&level.key))
                .count() as u64;
            report.diagnostics.extend(errors(
                &game,
                &Explicit::new(explored, Endings::default()),
                &inputs.criteria,
            ));
        }
        Some(Err(Halt::Cancelled)) => report.diagnostics.push(Diagnostic::error(
            Code::Cancelled,
            "the build was cancelled",
        )),
        Some(Err(Halt::Explosion(explosion))) => {
            let Setup {
                max_pages, pruning, ..
            } = inputs.setup;
            let measure = || {
                Search::run(
                    &game,
                    &inputs.criteria,
                    (EngineKind::Auto, pruning),
                    Need::Size(max_pages),
                    progress,
                )
            };
            let extent = report
                .is_ok()
                .then(measure)
                .and_then(|search| inputs.extent(&search).ok());
            report.diagnostics.push(too_many_pages(
                &game,
                explosion,
                extent.as_ref(),
                (max_pages, pruning),
            ));
        }
        None => {}
    }
    inputs.sort(&mut report.diagnostics);
    explored?.ok().filter(|_| report.is_ok())
}

/// The game, with the errors that need no exploring in `report`.
pub(crate) fn read(compiler: &mut Compiler, inputs: &Inputs, report: &mut Report) -> Arc<Game> {
    let game = compiler.read(&inputs.levels, &inputs.setup);
    report.levels = inputs.levels.len() as u64;
    report.diagnostics.extend(
        inputs
            .warnings
            .iter()
            .chain(&game.diagnostics)
            .cloned()
            .chain(unknown_mentions(&game, inputs)),
    );
    report.diagnostics.extend(
        unknown_kept(&game, inputs)
            .into_iter()
            .chain(lint(&game, inputs)),
    );
    game
}

/// Gives the game with its warnings, or else all that is wrong with its text.
pub(crate) fn read_sound(
    compiler: &mut Compiler,
    inputs: Inputs,
) -> std::result::Result<(Arc<Game>, Inputs, Vec<Diagnostic>), Vec<Diagnostic>> {
    let mut report = Report::default();
    let game = read(compiler, &inputs, &mut report);
    inputs.sort(&mut report.diagnostics);
    if report.is_ok() {
        Ok((game, inputs, report.diagnostics))
    } else {
        Err(report.diagnostics)
    }
}

/// Gives the game unless it has an error that shows without exploring.
pub(crate) fn read_unexplored(
    compiler: &mut Compiler,
    inputs: &Inputs,
    report: &mut Report,
) -> Option<Arc<Game>> {
    let game = read(compiler, inputs, report);
    report
        .diagnostics
        .extend(warn_of_unresolved(&game, &inputs.criteria));
    inputs.sort(&mut report.diagnostics);
    report.is_ok().then_some(game)
}

/// The game of a good build, again. Its memos answer, unless the build had no need to explore.
pub(crate) fn recall(compiler: &mut Compiler, inputs: &Inputs) -> Option<Explored> {
    let silent: Arc<dyn Progress> = Arc::new(());
    Some(compile(compiler, inputs, &silent, &mut Report::default(), |_, _| {})?.0)
}

fn unknown_mentions(game: &Game, inputs: &Inputs) -> Vec<Diagnostic> {
    let criteria = &inputs.criteria;
    let unknown = criteria
        .vertexes()
        .filter(|named| game.is_whole() && game.id(&named.name).is_none());
    let world = game.world();
    let actors = || {
        world
            .ids()
            .filter(|&item| world[item].kind == ItemKind::Actor)
            .map(|item| world[item].id.as_str())
    };
    let focus = criteria
        .focus
        .iter()
        .filter(|focus| game.is_whole() && !actors().any(|actor| actor == focus.name.as_str()));
    let no_actor = focus.map(|Named { name, span }| {
        Diagnostic::error(
            Code::Config,
            format!("the game has no actor named `{name}`"),
        )
        .at(&criteria.source, *span)
        .suggest(name.as_str(), actors())
    });
    unknown
        .map(|named| game.missing(&named.name).at(&criteria.source, named.span))
        .chain(no_actor)
        .collect()
}

fn unknown_kept(game: &Game, Inputs { criteria, .. }: &Inputs) -> Vec<Diagnostic> {
    if criteria.kept.is_empty() || game.diagnostics.iter().any(Diagnostic::is_error) {
        return Vec::new();
    }
    let written = StateLayout::covering(game.program.logic.vertexes(), []);
    let known = BTreeSet::from_iter(
        written
            .fields()
            .map(|(variable, _)| variable.name().as_written()),
    );
    let warn = |Named { name, span }: &Named| {
        Diagnostic::error(
            Code::Config,
            format!("nothing in the game changes `{name}`, so there is nothing to keep"),
        )
        .into_warning()
        .at(&criteria.source, *span)
        .suggest(name.as_str(), known.iter().copied())
    };
    criteria
        .kept
        .iter()
        .filter(|named| !known.contains(named.name.as_str()))
        .map(warn)
        .collect()
}

/// For a command that writes no site, and must still refuse what a build would.
pub(crate) fn count_pages(explored: &Explored, inputs: &Inputs) -> Result<u64> {
    let pages = inputs.page_set(explored)?.counts().into_iter().sum();
    if pages > inputs.setup.max_pages {
        Err(too_many_messages(explored, pages, &inputs.setup))
    } else {
        Ok(pages)
    }
}

/// For a game whose states alone are within the limit.
pub(super) fn too_many_messages(explored: &Explored, pages: u64, setup: &Setup) -> Diagnostic {
    let largest = explored
        .space
        .largest()
        .expect("an explored game has a level");
    let (explosion, states) = (
        Explosion::of(&explored.game.program.logic, largest),
        explored.space.state_count().into(),
    );
    let extent = Extent {
        engine: EngineKind::Explicit,
        is_complete: true,
        states,
        pages: Some(pages),
        set_aside: Vec::new(),
    };
    too_many_pages(
        &explored.game,
        &explosion,
        Some(&extent),
        (setup.max_pages, setup.pruning),
    )
    .hint("a link's message is a page too, one for each state that the link leads to")
}
