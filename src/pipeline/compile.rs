//! Level texts to an explored game, with every error that can be found on the way.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Inputs, Report};
use crate::analysis::{Explored, judge_loose_ends, too_many_pages};
use crate::diagnostic::{Code, Diagnostic};
use crate::explore::TaskKey;
use crate::language::Game;
use crate::progress::{Progress, Stage};
use crate::queries::{Compiler, Halt};

/// Gives the game unless it has an error, and the tasks that had to be searched.
///
/// `prepare` runs between reading and exploring, and learns whether an error may lie ahead.
pub(crate) fn compile(
    compiler: &mut Compiler,
    inputs: &Inputs,
    progress: &Arc<dyn Progress>,
    report: &mut Report,
    prepare: impl FnOnce(&mut Compiler, Outlook),
) -> Option<(Explored, BTreeSet<TaskKey>)> {
    progress.begin(Stage::Parsing, None);
    let game = compiler.read(&inputs.levels, &inputs.setup);
    report.levels = inputs.levels.len() as u64;
    report.diagnostics.extend(game.diagnostics.iter().cloned().chain(unknown_mentions(&game, inputs)));
    // Only exploring tells a loose end's error from a warning; other errors need none.
    let explored = (report.is_ok() || !game.loose_ends.is_empty()).then(|| {
        prepare(compiler, if game.loose_ends.is_empty() { Outlook::Clear } else { Outlook::Doubtful });
        let expected: u64 = compiler.latest().iter().map(|level| level.state_count()).sum();
        progress.begin(Stage::Exploring, Some(expected).filter(|&states| states > 0));
        compiler.explore(progress.clone())
    });
    match &explored {
        Some(Ok((explored, searched))) => {
            report.states = explored.reach.state_count();
            report.levels_explored =
                explored.reach.levels().filter(|(_, level)| searched.contains(&level.key)).count() as u64;
            report.diagnostics.extend(judge_loose_ends(explored));
        }
        Some(Err(Halt::Cancelled)) => {
            report.diagnostics.push(Diagnostic::error(Code::Cancelled, "the build was cancelled"))
        }
        Some(Err(Halt::Explosion(explosion))) => report.diagnostics.push(too_many_pages(
            &game,
            explosion,
            inputs.setup.max_pages,
            inputs.setup.pruning,
        )),
        None => {}
    }
    let position = |diagnostic: &Diagnostic| {
        let file = inputs.levels.iter().position(|level| Some(level.name.as_str()) == diagnostic.file());
        (file, diagnostic.excerpt().map(|at| (at.line, at.column)))
    };
    report.diagnostics.sort_by_cached_key(position);
    explored?.ok().filter(|_| report.is_ok())
}

/// The game of a good build, again. Its memos answer, unless the build had no need to explore.
pub(crate) fn recall(compiler: &mut Compiler, inputs: &Inputs) -> Option<Explored> {
    let silent: Arc<dyn Progress> = Arc::new(());
    Some(compile(compiler, inputs, &silent, &mut Report::default(), |_, _| {})?.0)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outlook {
    Clear,
    Doubtful,
}

fn unknown_mentions<'a>(game: &'a Game, inputs: &'a Inputs) -> impl Iterator<Item = Diagnostic> + 'a {
    let unknown =
        inputs.mentions.iter().filter(|mention| game.is_whole() && game.id(&mention.vertex).is_none());
    unknown.map(|mention| {
        Diagnostic::error(Code::MissingVertex, format!("there is no vertex named `{}`", mention.vertex))
            .at(&mention.source, mention.span)
            .suggest(mention.vertex.as_str(), game.names())
    })
}
