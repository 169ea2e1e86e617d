//! A view of a game that an edit of its prose does not change, so that recorded answers outlast
//! such edits.
//!
//! A new sentence is a new modifier, and changes the indexes of the modifiers after it. An outline
//! leaves such sentences out, and recorded answers refer to modifiers by their indexes in it.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::front::Game;
use crate::model::machine::{FaultKind, Move};
use crate::model::program::{
    Content, GroupLogic, Message, ModifierId, ModifierLogic, VertexId, VertexLogic,
};
use crate::support::digest::Digest;
use crate::support::fingerprint::Fingerprint;
use crate::verify::analysis::Event;

/// A game without the modifiers that only add fixed words. Of `(when key "A." "B.")` it keeps just
/// the first, because a check asks whether the condition ever holds, and one modifier can tell.
///
/// The game and its outline number their modifiers differently, though both use `ModifierId`. To
/// *encode* is to go from the game's number to the outline's.
pub(crate) struct Outline<'a> {
    pub(super) game: &'a Game,
    /// The outline of each group of modifiers, under the digest of the whole group.
    groups: FxHashMap<Digest, GroupOutline>,
}

struct GroupOutline {
    /// For each modifier that is kept, its index in the whole group.
    kept: Vec<usize>,
    /// For each modifier of the whole group, the index in `kept` of the modifier that stands for
    /// it. Fixed words that always apply need no modifier to stand for them.
    representatives: Vec<Option<usize>>,
    /// The fingerprint of the modifiers that are kept.
    digest: Digest,
}

impl GroupOutline {
    fn new(group: &GroupLogic) -> Self {
        let mut kept = Vec::new();
        let mut representatives = Vec::new();
        // For each guard so far, the index in `kept` of the first modifier that has it.
        let mut first_by_guard: FxHashMap<Digest, usize> = FxHashMap::default();
        for (index, modifier) in group.iter().enumerate() {
            let guard = modifier.guard.fingerprint();
            let prints_variable = !modifier.shows.is_empty();
            let is_fixed_words = modifier.link.is_none() && !prints_variable;
            if is_fixed_words && modifier.guard.is_empty() {
                representatives.push(None);
            } else if is_fixed_words && let Some(&first) = first_by_guard.get(&guard) {
                representatives.push(Some(first));
            } else {
                first_by_guard.entry(guard).or_insert(kept.len());
                representatives.push(Some(kept.len()));
                kept.push(index);
            }
        }

        let kept_modifiers: Vec<&ModifierLogic> = kept.iter().map(|&index| &group[index]).collect();
        Self {
            kept,
            representatives,
            digest: kept_modifiers.fingerprint(),
        }
    }
}

impl<'a> Outline<'a> {
    pub(crate) fn new(game: &'a Game) -> Self {
        let groups = VertexLogic::distinct_groups(game.program.logic.vertexes())
            .map(|group| (group.digest(), GroupOutline::new(group)))
            .collect();
        Self { game, groups }
    }

    /// A digest of all that the game's states and the number of its pages depend on.
    pub(crate) fn digest(&self) -> Digest {
        let game = self.game;
        let vertexes: Vec<Digest> = game.ids().map(|id| self.vertex_digest(id)).collect();
        let messages: Vec<Digest> = messages_by_target(game)
            .values()
            .map(|messages| page_sharing_digest(messages))
            .collect();
        let start = game.program.start.map(|start| start.0);
        (vertexes, messages, start).fingerprint()
    }

    fn vertex_digest(&self, vertex: VertexId) -> Digest {
        let logic = self.game.logic(vertex);
        let prose = self.game.prose(vertex);
        let groups: Vec<Digest> = logic
            .groups
            .iter()
            .map(|include| self.groups[&include.modifiers.digest()].digest)
            .collect();
        // A link's message and the words of a transient vertex get pages of their own, whatever
        // they say.
        let mut has_words: Vec<bool> = logic
            .links()
            .map(|(link, ..)| prose.link(link).message.is_some())
            .collect();
        if logic.is_transient {
            has_words.push(prose.has_words());
        }
        (
            &logic.name,
            &logic.targets,
            (groups, &logic.decision),
            has_words,
        )
            .fingerprint()
    }

    fn group_of(&self, vertex: VertexId, modifier: ModifierId) -> &GroupOutline {
        let group = &self.game.logic(vertex).groups[modifier.group];
        &self.groups[&group.modifiers.digest()]
    }

    /// The outline's id for one of the game's modifiers. This is `None` for fixed words that always
    /// apply.
    fn encode_modifier(&self, vertex: VertexId, modifier: ModifierId) -> Option<ModifierId> {
        let index = self.group_of(vertex, modifier).representatives[modifier.index]?;
        Some(modifier.sibling(index))
    }

    /// The same event, with the outline's id in place of the game's for its modifier.
    pub(super) fn encode_event(&self, vertex: VertexId, event: Event) -> Event {
        let encode = |modifier| self.encode_modifier(vertex, modifier);
        let encoded = match event {
            Event::Arrival | Event::NoLink | Event::Endless => Some(event),
            Event::Applies(modifier) => encode(modifier).map(Event::Applies),
            Event::Offered(link) => encode(link).map(Event::Offered),
            Event::Hidden(link) => encode(link).map(Event::Hidden),
            Event::Trap(link) => encode(link).map(Event::Trap),
            Event::Fault(kind) => {
                encode(kind.modifier).map(|modifier| Event::Fault(FaultKind { modifier, ..kind }))
            }
        };
        // A modifier that has no id in the outline applies whenever a player arrives.
        encoded.unwrap_or(Event::Arrival)
    }

    pub(super) fn encode_events(&self, vertex: VertexId, events: &[Event]) -> Vec<Event> {
        events
            .iter()
            .map(|&event| self.encode_event(vertex, event))
            .collect()
    }

    /// The same moves, with the outline's ids in place of the game's for their links.
    pub(super) fn encode_moves<'m>(&self, moves: impl IntoIterator<Item = &'m Move>) -> Vec<Move> {
        let mut encoded = Vec::new();
        for &Move { vertex, link } in moves {
            let link = self.encode_modifier(vertex, link).expect("a link is kept");
            encoded.push(Move { vertex, link });
        }
        encoded
    }

    /// The reverse of [`Self::encode_moves`].
    pub(super) fn decode_moves(&self, mut moves: Vec<Move>) -> Vec<Move> {
        for Move { vertex, link } in &mut moves {
            link.index = self.group_of(*vertex, *link).kept[link.index];
        }
        moves
    }
}

/// The messages of all links, grouped by the vertex that each link leads to.
fn messages_by_target(game: &Game) -> BTreeMap<Option<VertexId>, Vec<&Message>> {
    let mut by_target: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for vertex in game.ids() {
        for (link, _, target) in game.logic(vertex).links() {
            if let Some(message) = &game.prose(vertex).link(link).message {
                let target = game.target(vertex, target);
                by_target.entry(target).or_default().push(message);
            }
        }
    }
    by_target
}

/// A digest of all that decides which of the messages on the way to one vertex share pages.
///
/// Messages share a page if their words come out the same. For fixed messages, it is enough to know
/// which are equal. A message that varies can come out like another by chance, so then the words
/// themselves count.
fn page_sharing_digest(messages: &[&Message]) -> Digest {
    let mut texts = IndexSet::new();
    let mut text_indexes = Vec::new();
    let mut has_generated_text = false;
    let mut has_number = false;
    for message in messages {
        let (index, _) = texts.insert_full(message.fingerprint());
        text_indexes.push(index);
        for piece in message.0.iter() {
            has_generated_text |= matches!(piece.content, Content::Generated(..));
            has_number |= matches!(piece.content, Content::Number(_));
        }
    }
    // One message with numbers in it cannot match another if there is no other.
    let can_match_by_chance = has_generated_text || (has_number && texts.len() > 1);
    let words: Option<Vec<Digest>> = if can_match_by_chance {
        Some(texts.into_iter().collect())
    } else {
        None
    };
    (text_indexes, words).fingerprint()
}
