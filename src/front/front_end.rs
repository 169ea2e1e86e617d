//! What each language brings to a game besides its program: its endings, its names and its wording.
//!
//! The checker and the tools ask a game's [`FrontEnd`], and never which language the game was
//! written in.

use std::collections::BTreeSet;

use super::syntax::Origin;
use crate::model::machine::{Fault, Move};
use crate::model::program::{
    GameLogic, ModifierId, Name, Number, OpenDeclarations, VertexId, VertexName,
};
use crate::support::diagnostic::{Diagnostic, SourceSpan};
use crate::support::fingerprint::Shared;

/// The questions whose answers depend on the language that a game is written in.
pub(crate) trait FrontEnd: Send + Sync {
    fn wording(&self) -> &'static Wording;

    /// Whether all text is told on the way to a page, which then has only links.
    fn has_bare_pages(&self) -> bool;

    /// Every number that a state can hold, even one that no link changes.
    fn numbers(&self) -> Vec<Shared<Number>>;

    /// The variables that the provers leave out, and all that their values are made of.
    fn open_declarations(&self) -> OpenDeclarations;

    /// Where each of the author's own variables is written. Other names may be among these.
    fn variable_origins(&self) -> Vec<Origin>;

    /// The vertexes at which the game is won and lost.
    fn endings(&self, logic: &GameLogic, named: &NamedEndings<'_>) -> Endings;

    /// The vertexes at which the checker reports no dead end and no trap.
    fn stops(&self, logic: &GameLogic, named: &NamedEndings<'_>) -> BTreeSet<VertexId>;

    /// The parts of the text, if each runs on until the next one starts. This is empty if each
    /// vertex is written as one form, with an end of its own.
    fn sections(&self) -> Vec<Section>;

    /// The error for an expression that failed. The caller adds the place where it is written.
    fn describe_fault(&self, fault: &Fault) -> Diagnostic;

    /// Hints for a game with too many states. `multipliers` are the variables to blame, the worst
    /// first.
    fn size_hints(&self, multipliers: &[Name]) -> Vec<String>;

    /// Warnings that need no search, but that the settings can allow as they do a finding.
    fn cautions(&self) -> Vec<Caution<'_>>;

    /// Warnings about the text that no play shows and the places where a play cannot go on, in the
    /// language's own terms.
    ///
    /// This is `None` if the program's modifiers stand for what the author wrote. The checker then
    /// finds such text and places in the program itself.
    fn findings(&self, plays: &dyn Plays) -> Option<Vec<SourceFinding<'_>>>;
}

/// The words in which messages differ from one language to another.
pub(crate) struct Wording {
    /// What an author calls a place in the game.
    pub(crate) place: &'static str,
    /// How to mend a loop that passes a player from vertex to vertex for ever.
    pub(crate) endless_loop_hint: &'static str,
    /// How to mend a link after which a player cannot win.
    pub(crate) trap_hint: &'static str,
    /// The error for a game that cannot be won, if the settings name no win.
    pub(crate) no_win: &'static str,
}

/// The names under `[endings]` in the settings.
pub(crate) struct NamedEndings<'a> {
    pub(crate) wins: Vec<&'a VertexName>,
    pub(crate) losses: Vec<&'a VertexName>,
}

/// The vertexes at which a game is won and lost. Each list is sorted.
#[derive(Clone, Default)]
pub(crate) struct Endings {
    pub(crate) wins: Vec<VertexId>,
    pub(crate) losses: Vec<VertexId>,
}

/// A part of the text that runs from its heading to the next heading, as a knot does.
pub(crate) struct Section {
    pub(crate) heading: Origin,
    /// The written vertex that the text belongs to. A function has none.
    pub(crate) vertex: Option<VertexName>,
}

/// What a search has found out about the plays of a game.
pub(crate) trait Plays {
    /// Whether some play is known to arrive at this vertex.
    fn reaches(&self, vertex: VertexId) -> bool;

    /// This is false only if it is proved that no player is offered the link.
    fn may_offer(&self, vertex: VertexId, link: ModifierId) -> bool;

    /// Finds an origin in the current text of its file.
    fn locate(&self, origin: Origin) -> SourceSpan<'_>;
}

/// A finding that a front end has worded. The checker adds its route.
pub(crate) struct SourceFinding<'a> {
    pub(crate) warning: Diagnostic,
    /// The settings can allow the finding under any of these names.
    pub(crate) names: Vec<&'a str>,
    /// A play to any of these vertexes shows the finding.
    pub(crate) vertexes: Vec<VertexId>,
    /// The links that would show the text in question, but that no player is offered.
    pub(crate) closed_links: Vec<Move>,
}

/// A warning that a front end gives from the text alone.
pub(crate) struct Caution<'a> {
    pub(crate) warning: Diagnostic,
    pub(crate) origin: Origin,
    /// The settings can allow the warning under any of these names.
    pub(crate) names: Vec<&'a str>,
}
