//! Tells what the proof knows of a name: how a player gets to it, and which values it has there.

use std::sync::Arc;
use std::time::Duration;

use super::navigation::{Cursor, Navigator};
use super::problems::route_in_words;
use crate::build::pipeline::{Checker, Extreme, Question, route_to};
use crate::front::names::{NameKind, Spot};
use crate::model::program::{Name, VertexName};
use crate::support::progress::{Deadline, Progress};
use crate::verify::analysis::{EngineKind, Need};

/// Nobody holds a pointer still for longer.
const MAX_WAIT: Duration = Duration::from_secs(10);

/// The name that the author points at.
pub(super) struct Topic {
    pub(super) spot: Spot,
    heading: String,
    /// The name, if it may be that of a number.
    number: Option<String>,
    /// The place that the name stands for, or else the one that it is written in.
    place: Option<String>,
}

impl Topic {
    pub(super) fn at(navigator: &Navigator<'_>, cursor: Cursor) -> Option<Self> {
        let index = navigator.index;
        let occurrence = navigator.name_at(cursor)?;
        let id = occurrence.symbol;
        let kind = index[id].kind;
        let enclosing = index.place_at(cursor.file, cursor.offset);
        let mut places = index.lineage(id).chain(enclosing);
        let place = places.find(|&it| index[it].kind.is_place());
        let is_number = matches!(kind, NameKind::Number | NameKind::Enum | NameKind::Variable);
        Some(Self {
            spot: occurrence.spot,
            heading: format!("{} `{}`", kind.word(), index.path(id)),
            number: is_number.then(|| index[id].name.clone()),
            place: place.map(|place| index.path(place)),
        })
    }

    /// Gives Markdown. A game with an error has no checker.
    pub(super) fn describe(
        &self,
        checker: Option<&Checker>,
        progress: Arc<dyn Progress>,
    ) -> String {
        let mut paragraphs = vec![self.heading.clone()];
        let progress: Arc<dyn Progress> = Arc::new(Deadline::new(progress, MAX_WAIT));
        match checker.filter(|checker| checker.warnings().is_ok()) {
            Some(checker) => {
                paragraphs.extend(self.describe_range(checker, &progress));
                paragraphs.extend(self.describe_route(checker, &progress));
            }
            None => paragraphs.push("There is more to tell once the game has no error.".to_owned()),
        }
        paragraphs.join("\n\n")
    }

    fn describe_range(&self, checker: &Checker, progress: &Arc<dyn Progress>) -> Option<String> {
        let name = Name::new(self.number.as_ref()?);
        let at = self.place.as_deref().map(VertexName::new);
        let question = Question::of_number(checker, &name, at.as_ref()).ok()?;
        let search = question
            .checker
            .search(EngineKind::Auto, Need::Answers, progress);
        let range = search.ask(|engine| question.range(engine))?;

        let place = match &self.place {
            Some(place) => format!("In `{place}`"),
            None => "In the whole game".to_owned(),
        };
        let lowest = &range.lowest.spelling;
        let highest = &range.highest.spelling;
        if range.is_proved && lowest == highest {
            return Some(format!("{place} it is always {lowest}."));
        }
        let verb = if range.is_proved {
            "is"
        } else {
            "was seen to be"
        };
        let mut lines = vec![format!("{place} it {verb} from {lowest} to {highest}.\n")];
        for Extreme {
            spelling, route, ..
        } in [&range.lowest, &range.highest]
        {
            let route = route.iter().map(|it| escape(&route_in_words(it)));
            lines.extend(route.map(|route| format!("- For {spelling}: {route}")));
        }
        Some(lines.join("\n"))
    }

    fn describe_route(&self, checker: &Checker, progress: &Arc<dyn Progress>) -> Option<String> {
        let place = self.place.as_ref()?;
        let name = VertexName::new(place);
        let game = &checker.game;
        let goal = game.places(&name).last().copied().or(game.id(&name))?;
        let search = checker.search(EngineKind::Auto, Need::Route(goal), progress);
        Some(search.ask(|engine| match route_to(game, engine, &name) {
            Some(route) if route.steps().is_empty() => format!("The game starts in `{place}`."),
            Some(route) => format!("A route to `{place}`: {}", escape(&route_in_words(&route))),
            None if engine.cutoff().is_some() => {
                format!("No route to `{place}` was found in time.")
            }
            None => format!("No play reaches `{place}`."),
        }))
    }
}

/// Keeps the words of links from being read as Markdown.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if "\\`*_[]<>&~".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
