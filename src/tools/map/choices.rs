//! Names the ways from one written vertex to another by the choices that lead along them.
//!
//! A link often leads to a transient instance of its own vertex, and a later link with no words
//! leaves the vertex. Every choice of an Ink story does so. The link that leaves is an **exit**.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use indexmap::IndexSet;

use crate::front::Game;
use crate::model::program::{ModifierId, VertexId};
use crate::support::diagnostic::plain_text;

/// A way that has no choice of its own is named by at most this many earlier choices.
const MAX_EARLIER_CHOICES: usize = 3;

/// A link of one instance.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Link {
    pub(super) instance: VertexId,
    pub(super) modifier: ModifierId,
}

pub(super) struct Choices<'g> {
    game: &'g Game,
    /// For each link of a page that may leave its vertex, the instances at which it then
    /// arrives.
    destinations: BTreeMap<Link, Vec<VertexId>>,
    /// For each exit, the links of its own vertex's pages that lead to it.
    own: BTreeMap<Link, Vec<Link>>,
    /// For each transient instance by its id, the nearest links in other vertexes that lead to it.
    earlier: Vec<Vec<Link>>,
}

impl<'g> Choices<'g> {
    pub(super) fn new(game: &'g Game) -> Self {
        let mut choices = Self {
            game,
            destinations: BTreeMap::new(),
            own: BTreeMap::new(),
            earlier: vec![Vec::new(); game.ids().len()],
        };
        for instance in game.pages() {
            for (choice, target) in links_from(game, instance) {
                choices.add_choice(choice, target);
            }
        }
        choices.spread_to_later_vertexes();
        choices
    }

    /// The instances of other written vertexes that a link of a page may lead to.
    pub(super) fn destinations(&self, choice: Link) -> &[VertexId] {
        self.destinations.get(&choice).map_or(&[], Vec::as_slice)
    }

    /// The words of the choices that lead to an exit from within its own vertex.
    pub(super) fn own_labels(&self, exit: Link) -> IndexSet<String> {
        let choices = self.own.get(&exit).into_iter().flatten();
        choices.map(|&choice| self.label(choice)).collect()
    }

    /// The words of some choices in other vertexes, after which a player comes to an exit with no
    /// further click.
    pub(super) fn earlier_labels(&self, exit: Link) -> IndexSet<String> {
        let choices = self.earlier[exit.instance.0].iter();
        choices.map(|&choice| self.label(choice)).collect()
    }

    /// Whether the only way to an exit is a choice in its own vertex.
    pub(super) fn needs_own_choice(&self, exit: Link) -> bool {
        self.own.contains_key(&exit) && self.earlier[exit.instance.0].is_empty()
    }

    /// The words of a page's link, as plain text.
    pub(super) fn label(&self, choice: Link) -> String {
        let words = plain_text(self.label_as_html(choice));
        if words.is_empty() {
            return "(words that vary)".to_owned();
        }
        words
    }

    fn label_as_html(&self, choice: Link) -> &'g str {
        &self.game.prose(choice.instance).link(choice.modifier).label
    }

    /// Follows a choice through the transient instances of its own vertex.
    fn add_choice(&mut self, choice: Link, target: VertexId) {
        let game = self.game;
        let home = game.original(choice.instance);
        let mut seen = BTreeSet::new();
        let mut queue = VecDeque::from([(choice, target)]);
        while let Some((link, target)) = queue.pop_front() {
            if game.original(target) != home {
                self.destinations.entry(choice).or_default().push(target);
                self.own.entry(link).or_default().push(choice);
            } else if game.logic(target).is_transient && seen.insert(target) {
                queue.extend(links_from(game, target));
            }
        }
    }

    /// Fills `earlier` by a breadth-first search from all exits at once, so that the nearest
    /// choices are the ones kept.
    fn spread_to_later_vertexes(&mut self) {
        let mut queue = VecDeque::new();
        for (&choice, destinations) in &self.destinations {
            queue.extend(destinations.iter().map(|&instance| (choice, instance)));
        }
        while let Some((choice, instance)) = queue.pop_front() {
            let known = &self.earlier[instance.0];
            if !self.game.logic(instance).is_transient || known.len() == MAX_EARLIER_CHOICES {
                continue;
            }
            let label = self.label_as_html(choice);
            if known
                .iter()
                .any(|&other| self.label_as_html(other) == label)
            {
                continue;
            }
            self.earlier[instance.0].push(choice);
            for (_, target) in links_from(self.game, instance) {
                queue.push_back((choice, target));
            }
        }
    }
}

/// Each link of an instance, with the instance that it leads to.
pub(super) fn links_from(
    game: &Game,
    instance: VertexId,
) -> impl Iterator<Item = (Link, VertexId)> {
    let links = game.logic(instance).links();
    links.filter_map(move |(modifier, _, target)| {
        Some((Link { instance, modifier }, game.target(instance, target)?))
    })
}

/// Names a way that a player takes with no click, as in "(after “Knock” or “Wait”)".
pub(super) fn passing_label(earlier_labels: &IndexSet<String>) -> String {
    if earlier_labels.is_empty() {
        return "(passes on)".to_owned();
    }
    let shown = earlier_labels.iter().take(MAX_EARLIER_CHOICES);
    let quoted: Vec<String> = shown.map(|label| format!("“{label}”")).collect();
    format!("(after {})", quoted.join(" or "))
}
