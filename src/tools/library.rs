//! The library's view of a game that is held in memory. It only joins the front ends, the machine
//! and the checker, and gives a game no meaning of its own.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::build::pipeline::{self, Checker, Inputs};
use crate::build::queries::{Compiler, SourceFile};
use crate::front::{self, Arrival};
use crate::model::machine::{self, Interpreter, Luck, Narration};
use crate::model::program::VertexName;
use crate::support::diagnostic::{Code, Diagnostic, Source, counted};
use crate::support::progress::Progress;
use crate::verify::analysis::{Criteria, Depth, EngineKind, SpannedName};

/// A compiled game, with the default settings. It reads and writes no file.
pub struct Game {
    /// A state's bits mean something only to the game that laid them out, so each state carries its
    /// game's id.
    id: u64,
    levels: Vec<SourceFile>,
    compiled: Arc<front::Game>,
    machine: Interpreter,
}

/// A moment of play: a vertex, with every property and number. It belongs to the [`Game`] that made
/// it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct State {
    game_id: u64,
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
    /// Compiles pairs of a file's name and its text. The game starts at the first vertex of the
    /// first pair.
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
        let levels = levels.into_iter().map(|(name, text)| SourceFile {
            name: name.as_ref().to_owned(),
            bytes: text.as_ref().as_bytes().into(),
        });
        let inputs = Inputs::plain(levels.collect());
        let compiled = pipeline::read(&mut Compiler::default(), &inputs)
            .unless_broken()?
            .game;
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
        match self.arrive_at_start() {
            Ok(arrival) => self.own_state(arrival.state),
            Err(_) => self.own_state(self.machine.start()),
        }
    }

    /// The same state with other luck. In a game with chance, each `seed` gives the dice from there
    /// on their own run of faces. Without this, every play has the same run.
    pub fn with_seed(&self, state: &State, seed: u64) -> State {
        if state.game_id != self.id {
            return state.clone();
        }
        self.own_state(self.machine.with_luck(state.inner.clone(), seed))
    }

    /// What the player is told on the way to [`Game::start`], as HTML.
    pub fn opening(&self) -> Option<String> {
        self.arrive_at_start().ok()?.message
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
        let Some(chosen) = links.get(link) else {
            let count = counted(links.len() as u64, "link");
            let message = format!("there is no link {link}: the page has {count}");
            return Err(Diagnostic::error(Code::BadArgument, message));
        };
        let arrival =
            self.compiled
                .step(&self.machine, &state.inner, chosen.link, Luck::default())?;
        Ok((self.own_state(arrival.state), arrival.message))
    }

    /// Searches the whole game, and gives the errors and findings of `advgen check`.
    ///
    /// `wins` names the vertexes at which the game is won, as `win` under `[endings]` does. It may
    /// be empty.
    pub fn check(&self, wins: &[&str]) -> Vec<Diagnostic> {
        let inputs = Inputs {
            criteria: criteria_with_wins(wins),
            ..Inputs::plain(self.levels.clone())
        };
        let silent: Arc<dyn Progress> = Arc::new(());
        let mut diagnostics = match Checker::new(&mut Compiler::default(), Arc::new(inputs)) {
            Ok(checker) => {
                checker
                    .prepare(EngineKind::Auto, Depth::Findings)
                    .run(&silent)
                    .diagnostics
            }
            Err(errors) => errors,
        };
        for diagnostic in &mut diagnostics {
            if diagnostic.file() == Some(NO_SETTINGS_FILE) {
                diagnostic.place = None;
            }
        }
        diagnostics
    }

    /// Runs from the first vertex through any transient vertexes, to the first page.
    fn arrive_at_start(&self) -> Result<Arrival, Diagnostic> {
        self.compiled.settle(
            &self.machine,
            self.machine.start(),
            Luck::default(),
            Narration::default(),
        )
    }

    /// Marks one of the machine's states as belonging to this game.
    fn own_state(&self, inner: machine::State) -> State {
        State {
            game_id: self.id,
            inner,
        }
    }

    fn page(&self, state: &State) -> Result<machine::Page<'_>, Diagnostic> {
        if state.game_id != self.id {
            let message = "this state belongs to another game";
            return Err(Diagnostic::error(Code::BadArgument, message));
        }
        // `start` gives a state at a transient vertex only if the way on has an error, which is
        // reported here.
        if self.compiled.logic(state.inner.vertex).is_transient {
            self.arrive_at_start()?;
        }
        self.compiled.view(&self.machine, &state.inner)
    }
}

/// The checker points at a win where the settings name it. A game in memory has no settings, so its
/// wins are in a file of this name, and that place is taken off the diagnostics again.
const NO_SETTINGS_FILE: &str = "\0";

fn criteria_with_wins(wins: &[&str]) -> Criteria {
    let source = Source::decode(NO_SETTINGS_FILE, b"").expect("an empty text is well formed");
    let wins = wins.iter().map(|name| SpannedName {
        name: VertexName::new(name),
        span: (0..0).into(),
    });
    Criteria {
        source: Arc::new(source),
        win: wins.collect(),
        ..Criteria::default()
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let levels: Vec<_> = self.levels.iter().map(|level| &level.name).collect();
        f.debug_struct("Game")
            .field("levels", &levels)
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests;
