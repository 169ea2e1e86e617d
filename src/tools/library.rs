//! The library's view of a game that is held in memory. It only joins the front ends, the machine and
//! the checker, and gives a game no meaning of its own.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::build::pipeline::{self, Checker, Inputs, Report};
use crate::build::queries::{Compiler, LevelText};
use crate::front::{self, Arrival};
use crate::model::machine::{self, Interpreter, Narration};
use crate::model::program::VertexName;
use crate::support::diagnostic::{Code, Diagnostic, Source, counted};
use crate::support::progress::Progress;
use crate::verify::analysis::{Criteria, Depth, EngineKind, Named};

/// A compiled game, with the default settings. It reads and writes no file.
pub struct Game {
    /// A state's bits mean something only to the game that laid them out, so each state carries this number.
    id: u64,
    levels: Vec<LevelText>,
    compiled: Arc<front::Game>,
    machine: Interpreter,
}

/// A moment of play: a vertex, with every property and number. It belongs to the [`Game`] that made it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct State {
    game: u64,
    inner: machine::State,
}

/// What a state shows.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Page {
    /// The name of the vertex.
    pub vertex: String,
    /// The heading, as plain text.
    pub heading: String,
    /// The status line, as HTML. It is empty if the game has none.
    pub status: String,
    /// The running text, as HTML. A link that stands in it leaves only its words.
    pub text: String,
    /// A line of HTML for each item that the player sees or carries.
    pub items: Vec<String>,
    /// The label of each link, as HTML. [`Game::step`] takes an index into this list.
    pub links: Vec<String>,
}

impl Game {
    /// Compiles pairs of a file's name and its text. The game starts at the first vertex of the first pair.
    ///
    /// This explores nothing, so an error that only play can reveal comes from the other methods.
    ///
    /// # Panics
    ///
    /// If one text is 4 GiB or longer.
    pub fn compile(
        levels: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> Result<Self, Vec<Diagnostic>> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let levels = levels.into_iter().map(|(name, text)| LevelText {
            name: name.as_ref().to_owned(),
            bytes: text.as_ref().as_bytes().into(),
        });
        let (inputs, mut report) = (Inputs::plain(levels.collect()), Report::default());
        let compiled = pipeline::read(&mut Compiler::default(), &inputs, &mut report);
        if !report.is_ok() {
            inputs.sort(&mut report.diagnostics);
            return Err(report.diagnostics);
        }
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Ok(Self {
            id,
            levels: inputs.levels,
            machine: compiled.interpreter(),
            compiled,
        })
    }

    /// The state in which play begins. If the way there has an error, [`Game::view`] gives it.
    pub fn start(&self) -> State {
        let inner = self
            .beginning()
            .map_or_else(|_| self.machine.start(), |arrival| arrival.state);
        State {
            game: self.id,
            inner,
        }
    }

    /// What the player is told on the way to [`Game::start`], as HTML.
    pub fn opening(&self) -> Option<String> {
        self.beginning().ok()?.message
    }

    fn beginning(&self) -> Result<Arrival, Diagnostic> {
        self.compiled
            .settle(&self.machine, self.machine.start(), Narration::default())
    }

    /// The page of a state, or the error that building that page would give.
    pub fn view(&self, state: &State) -> Result<Page, Diagnostic> {
        let page = self.page(state)?;
        Ok(Page {
            vertex: self.compiled.name(state.inner.vertex).to_owned(),
            heading: page.heading.to_string(),
            status: page.status.clone().unwrap_or_default(),
            text: page.text(),
            items: page
                .items
                .iter()
                .map(|(_, item)| item.html.clone())
                .collect(),
            links: (0..page.links.len())
                .map(|link| page.label(link).into_owned())
                .collect(),
        })
    }

    /// Follows one of [`Page::links`]. Gives the next state, and what is told on the way as HTML.
    pub fn step(&self, state: &State, link: usize) -> Result<(State, Option<String>), Diagnostic> {
        let links = self.page(state)?.links;
        let chosen = links.get(link).ok_or_else(|| {
            let count = counted(links.len() as u64, "link");
            Diagnostic::error(
                Code::BadArgument,
                format!("there is no link {link}: the page has {count}"),
            )
        })?;
        let Arrival {
            state: inner,
            message,
        } = self
            .compiled
            .step(&self.machine, &state.inner, chosen.link)?;
        Ok((
            State {
                game: self.id,
                inner,
            },
            message,
        ))
    }

    /// Searches the whole game, and gives the errors and findings of `advgen check`.
    ///
    /// `wins` names the vertexes at which the game is won, as `win` under `[endings]` does. It may be empty.
    pub fn check(&self, wins: &[&str]) -> Vec<Diagnostic> {
        // The checker points at a win in the settings. There are none here, so that place is taken off again.
        const NO_FILE: &str = "\0";
        let source = Arc::new(Source::decode(NO_FILE, b"").expect("an empty text is well formed"));
        let win = wins
            .iter()
            .map(|name| Named {
                name: VertexName::new(name),
                span: (0..0).into(),
            })
            .collect();
        let inputs = Inputs {
            criteria: Criteria {
                source,
                win,
                ..Criteria::default()
            },
            ..Inputs::plain(self.levels.clone())
        };
        let silent: Arc<dyn Progress> = Arc::new(());
        let check = |checker: Checker| {
            checker
                .check(EngineKind::Auto, Depth::Findings, None, &silent)
                .diagnostics
        };
        let mut diagnostics =
            Checker::new(&mut Compiler::default(), inputs).map_or_else(|errors| errors, check);
        diagnostics
            .iter_mut()
            .for_each(|diagnostic| _ = diagnostic.place.take_if(|at| at.file == NO_FILE));
        diagnostics
    }

    fn page(&self, state: &State) -> Result<machine::Page<'_>, Diagnostic> {
        if state.game != self.id {
            return Err(Diagnostic::error(
                Code::BadArgument,
                "this state belongs to another game",
            ));
        }
        if self.compiled.logic(state.inner.vertex).is_transient {
            self.beginning()?;
        }
        self.compiled.view(&self.machine, &state.inner)
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let levels = Vec::from_iter(self.levels.iter().map(|level| &level.name));
        f.debug_struct("Game")
            .field("levels", &levels)
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests;
