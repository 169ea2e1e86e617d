//! Keeps an engine's answers, so that a later check of the same logic need not search.
//!
//! Findings are worded afresh each time, from the answers and today's text. A new sentence moves the modifiers after
//! it, so answers refer to modifiers by their places in an [`Outline`], which leaves such sentences out.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Cutoff, Engine, Move, Questions};
use crate::front::Game;
use crate::model::machine::FaultKind;
use crate::model::program::{
    Condition, Content, Expr, GroupLogic, Message, ModifierId, VertexId, VertexLogic,
};
use crate::support::digest::Digest;
use crate::support::fingerprint::Fingerprint;
use crate::verify::analysis::{Coverage, Event};

/// A game without the modifiers that only add fixed words under a condition that is there anyway.
pub(crate) struct Outline<'a> {
    game: &'a Game,
    groups: FxHashMap<Digest, GroupOutline>,
}

#[derive(Default)]
struct GroupOutline {
    /// The indexes of the modifiers that are kept.
    kept: Vec<usize>,
    /// For each modifier, the place among those of the one that stands for it. None does if it always applies.
    places: Vec<Option<usize>>,
    digest: Digest,
}

impl GroupOutline {
    fn new(group: &GroupLogic) -> Self {
        let (mut this, mut guards) = (
            Self::default(),
            FxHashMap::from_iter([(Vec::<Condition>::new().fingerprint(), None)]),
        );
        for (index, modifier) in group.iter().enumerate() {
            let (next, is_plain) = (
                Some(this.kept.len()),
                modifier.link.is_none() && modifier.shows.is_empty(),
            );
            let first = *guards.entry(modifier.guard.fingerprint()).or_insert(next);
            this.places.push(if is_plain { first } else { next });
            this.kept
                .extend((this.places[index] == next).then_some(index));
        }
        Self {
            digest: Vec::from_iter(this.kept.iter().map(|&index| &group[index])).fingerprint(),
            ..this
        }
    }
}

impl<'a> Outline<'a> {
    pub(crate) fn new(game: &'a Game) -> Self {
        let groups = VertexLogic::distinct_groups(game.program.logic.vertexes());
        Self {
            game,
            groups: groups
                .map(|group| (group.digest(), GroupOutline::new(group)))
                .collect(),
        }
    }

    /// Stands for all that the game's states and the number of its pages depend on.
    pub(crate) fn digest(&self) -> Digest {
        let game = self.game;
        let mut arriving: BTreeMap<Option<VertexId>, Vec<&Message>> = BTreeMap::new();
        let vertexes = Vec::from_iter(game.ids().map(|vertex| {
            let (logic, mut told) = (game.logic(vertex), Vec::new());
            for (link, _, target) in logic.links() {
                let message = game.prose(vertex).link(link).message.as_ref();
                message.into_iter().for_each(|it| {
                    arriving
                        .entry(game.target(vertex, target))
                        .or_default()
                        .push(it)
                });
                told.push(message.is_some());
            }
            let groups = Vec::from_iter(
                logic
                    .groups
                    .iter()
                    .map(|it| self.groups[&it.modifiers.digest()].digest),
            );
            told.extend(logic.is_transient.then(|| game.prose(vertex).has_words()));
            (&logic.name, &logic.targets, groups, told).fingerprint()
        }));
        // Messages share a page if their words are the same. Only one that varies can be so by chance.
        let alike = Vec::from_iter(arriving.values().map(|messages| {
            let mut texts = indexmap::IndexSet::new();
            let kinds = Vec::from_iter(
                messages
                    .iter()
                    .map(|message| texts.insert_full(message.fingerprint()).0),
            );
            let has = |is_it: fn(&Content) -> bool| {
                messages
                    .iter()
                    .flat_map(|it| it.0.iter())
                    .any(|piece| is_it(&piece.content))
            };
            let words_count = has(|it| matches!(it, Content::Generated(..)))
                || (texts.len() > 1 && has(|it| matches!(it, Content::Number(_))));
            (kinds, words_count.then(|| Vec::from_iter(texts))).fingerprint()
        }));
        (vertexes, alike, game.program.start.map(|start| start.0)).fingerprint()
    }

    fn group(&self, vertex: VertexId, id: ModifierId) -> &GroupOutline {
        &self.groups[&self.game.logic(vertex).groups[id.group].modifiers.digest()]
    }

    fn place(&self, vertex: VertexId, id: ModifierId) -> Option<ModifierId> {
        Some(id.sibling(self.group(vertex, id).places[id.index]?))
    }

    fn event(&self, vertex: VertexId, event: Event) -> Event {
        let placed = |id, make: &dyn Fn(ModifierId) -> Event| {
            self.place(vertex, id).map_or(Event::Arrival, make)
        };
        match event {
            Event::Arrival | Event::NoLink | Event::Endless => event,
            Event::Applies(id) => placed(id, &Event::Applies),
            Event::Offered(id) => placed(id, &Event::Offered),
            Event::Hidden(id) => placed(id, &Event::Hidden),
            Event::Trap(id) => placed(id, &Event::Trap),
            Event::Fault(kind) => placed(kind.modifier, &|modifier| {
                Event::Fault(FaultKind { modifier, ..kind })
            }),
        }
    }

    fn outlined<T: FromIterator<Move>>(&self, moves: impl IntoIterator<Item = Move>) -> T {
        moves
            .into_iter()
            .map(|(vertex, link)| (vertex, self.place(vertex, link).expect("a link is kept")))
            .collect()
    }

    fn actual<T: FromIterator<Move>>(&self, moves: Vec<Move>) -> T {
        moves
            .into_iter()
            .map(|(vertex, at)| (vertex, at.sibling(self.group(vertex, at).kept[at.index])))
            .collect()
    }
}

/// Each answer is kept under the digest of its question.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Answers(BTreeMap<Digest, serde_bytes::ByteBuf>);

/// Answers from a record, and asks an engine what that lacks.
pub(crate) struct Recorded<'a> {
    outline: &'a Outline<'a>,
    engine: Option<&'a dyn Engine>,
    answers: RefCell<Answers>,
    has_gap: Cell<bool>,
}

impl<'a> Recorded<'a> {
    pub(crate) fn new(
        outline: &'a Outline<'a>,
        answers: Answers,
        engine: Option<&'a dyn Engine>,
    ) -> Self {
        Self {
            outline,
            engine,
            answers: answers.into(),
            has_gap: Cell::new(false),
        }
    }

    /// Gives `None` if a question went unanswered, so that nothing built on the answers counts.
    pub(crate) fn finish(self) -> Option<Answers> {
        (!self.has_gap.get()).then(|| self.answers.into_inner())
    }

    fn answer<T: Serialize + DeserializeOwned>(
        &self,
        question: &impl Serialize,
        ask: impl FnOnce(&dyn Engine) -> T,
    ) -> Option<T> {
        let key = Digest::of_stored(question);
        let known = self
            .answers
            .borrow()
            .0
            .get(&key)
            .and_then(|bytes| postcard::from_bytes(bytes).ok());
        let answer = known.or_else(|| {
            let answer = ask(self.engine?);
            self.answers
                .borrow_mut()
                .0
                .insert(key, postcard::to_stdvec(&answer).ok()?.into());
            Some(answer)
        });
        self.has_gap.set(self.has_gap.get() || answer.is_none());
        answer
    }
}

impl Engine for Recorded<'_> {
    fn cutoff(&self) -> Option<Cutoff> {
        self.answer(&"cutoff", |engine| engine.cutoff()).flatten()
    }

    fn happening(&self, questions: Questions<'_>) -> Coverage {
        let (outline, vertexes) = (self.outline, || self.outline.game.ids());
        let outlined = |vertex: VertexId, events: &[Event]| {
            Vec::from_iter(events.iter().map(|&it| outline.event(vertex, it)))
        };
        let asked = Vec::from_iter(vertexes().map(questions));
        let question: Coverage = vertexes()
            .map(|vertex| outlined(vertex, &asked[vertex.0]))
            .collect();
        let answer: Option<Coverage> = self.answer(&("happening", question), |engine| {
            let found = engine.happening(&|vertex| asked[vertex.0].clone());
            vertexes()
                .zip(&found.0)
                .map(|(vertex, events)| outlined(vertex, events))
                .collect()
        });
        let answer = answer.unwrap_or_default();
        let happening = |(vertex, mut events): (VertexId, Vec<Event>)| {
            events.retain(|&event| answer.has(vertex, outline.event(vertex, event)));
            events
        };
        vertexes().zip(asked).map(happening).collect()
    }

    fn traps(&self) -> Result<BTreeSet<Move>, Cutoff> {
        let traps = self.answer(&"traps", |engine| {
            engine.traps().map(|traps| self.outline.outlined(traps))
        });
        traps
            .unwrap_or(Ok(Vec::new()))
            .map(|traps| self.outline.actual(traps))
    }

    fn route(&self, goals: &[(VertexId, Event)]) -> Option<(Vec<Move>, bool)> {
        let question = Vec::from_iter(
            goals
                .iter()
                .map(|&(vertex, event)| (vertex, self.outline.event(vertex, event))),
        );
        let ask = |engine: &dyn Engine| {
            engine
                .route(goals)
                .map(|(moves, is_shortest)| (self.outline.outlined(moves), is_shortest))
        };
        self.answer(&("route", question), ask)?
            .map(|(moves, is_shortest)| (self.outline.actual(moves), is_shortest))
    }

    fn hopeful_moves(&self, moves: &[Move]) -> usize {
        let question: Vec<Move> = self.outline.outlined(moves.iter().copied());
        self.answer(&("hopeful moves", question), |engine| {
            engine.hopeful_moves(moves)
        })
        .unwrap_or_default()
    }

    fn values(&self, vertex: VertexId, expr: &Expr) -> BTreeSet<i64> {
        self.answer(&("values", vertex, expr.fingerprint()), |engine| {
            engine.values(vertex, expr)
        })
        .unwrap_or_default()
    }
}
