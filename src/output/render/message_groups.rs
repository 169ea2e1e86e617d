//! Sorts the clicks that tell something into groups of pages, by the vertex that they lead to and by their words.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::landing::Transit;
use super::page_set::GroupKind;
use super::{Messages, PageGroup, PageSettings};
use crate::model::machine::Link;
use crate::model::program::{Message, Program, Region, VertexId};
use crate::support::digest::Digest;
use crate::support::fingerprint::Fingerprint;
use crate::verify::explore::Reached;

#[derive(Clone, Copy)]
pub(super) enum MessageSource<'a> {
    Link(Reached<'a>, Link<'a>),
    /// What is told before the first page.
    Opening,
}

#[derive(Clone, Copy)]
struct Teller<'a, 't> {
    source: MessageSource<'a>,
    /// The position of the group of the link's vertex, or for the opening that of its target.
    group: usize,
    message: Option<&'a Message>,
    transit: Option<&'t Transit>,
}

impl<'a> Teller<'a, '_> {
    /// The words, if they are the same in every state.
    fn fixed(&self) -> Option<&'a str> {
        self.message?
            .fixed()
            .filter(|_| self.transit.is_none_or(|transit| !transit.has_words))
    }

    fn position(&self) -> Option<usize> {
        if let MessageSource::Link(_, link) = self.source {
            Some(link.position)
        } else {
            None
        }
    }
}

/// `vertexes` are those that have pages, in the order of their ids, and `states` has the group of each.
pub(super) fn message_groups<'a>(
    program: &'a Program,
    settings: &PageSettings,
    (vertexes, states): (&[Reached<'a>], &[PageGroup<'a>]),
    transits: &BTreeMap<VertexId, Transit>,
) -> Vec<PageGroup<'a>> {
    let group_of = |vertex: VertexId| vertexes.binary_search_by_key(&vertex, |it| it.id).ok();
    let told = vertexes
        .par_iter()
        .enumerate()
        .flat_map_iter(|(group, &from)| {
            from.offered_links().filter_map(move |link| {
                let target = program.logic.target(from.id, link.target)?;
                let (message, transit) = (
                    program.prose(from.id).link(link.modifier).message.as_ref(),
                    transits.get(&target),
                );
                let teller = Teller {
                    source: MessageSource::Link(from, link),
                    group,
                    message,
                    transit,
                };
                (message.is_some() || transit.is_some_and(|transit| transit.has_words))
                    .then_some((target, teller))
            })
        });
    let mut by_target: BTreeMap<VertexId, Vec<Teller<'a, '_>>> = BTreeMap::new();
    for (target, teller) in told.collect::<Vec<_>>() {
        match teller.transit {
            None => by_target.entry(target).or_default().push(teller),
            Some(transit) => transit
                .ends
                .iter()
                .for_each(|&end| by_target.entry(end).or_default().push(teller)),
        }
    }
    let opening = program
        .start
        .and_then(|start| transits.get(&start))
        .filter(|transit| transit.has_words);
    for (end, group) in opening
        .iter()
        .flat_map(|transit| &transit.ends)
        .filter_map(|&end| Some((end, group_of(end)?)))
    {
        by_target.entry(end).or_default().push(Teller {
            source: MessageSource::Opening,
            group,
            message: None,
            transit: opening,
        });
    }

    let groups_to = |(target, mut tellers): (VertexId, Vec<Teller<'a, '_>>)| {
        let shown = match settings.messages {
            Messages::Inline => group_of(target)
                .map(|at| [states[at].logic, states[at].words])
                .unwrap_or_default(),
            Messages::OwnPage => surroundings(program, target),
        };
        // A message that varies may come out the same as any other, and then the two share a page.
        let are_fixed = tellers.iter().all(|teller| teller.fixed().is_some());
        let text = |teller: &Teller<'a, '_>| teller.fixed().filter(|_| are_fixed);
        tellers.sort_by_key(|teller| (text(teller), states[teller.group].logic, teller.position()));
        let group = |tellers: &[Teller<'a, '_>]| {
            let logic = tellers.iter().map(|it| {
                (
                    states[it.group].logic,
                    it.position(),
                    it.transit.map(|transit| transit.logic),
                )
            });
            let words = tellers
                .iter()
                .map(|it| (it.message, it.transit.map(|transit| transit.words)));
            PageGroup {
                key: (&program.logic[target].name, text(&tellers[0])).fingerprint(),
                logic: (Vec::from_iter(logic), shown[0]).fingerprint(),
                words: (Vec::from_iter(words), shown[1]).fingerprint(),
                origin: tellers
                    .iter()
                    .map(|teller| states[teller.group].origin)
                    .min()
                    .expect("a group has a source"),
                kind: GroupKind::Messages(
                    target,
                    tellers.iter().map(|teller| teller.source).collect(),
                ),
            }
        };
        Vec::from_iter(tellers.chunk_by(|a, b| text(a) == text(b)).map(group))
    };
    by_target.into_par_iter().flat_map_iter(groups_to).collect()
}

/// Fingerprints of the logic and the words of a vertex's status line and classes, which a message's own page shares.
fn surroundings(program: &Program, vertex: VertexId) -> [Digest; 2] {
    let prose = program.prose(vertex);
    let modifiers = program.logic[vertex]
        .modifiers()
        .map(|(at, logic)| (logic, &prose[at]));
    let (logic, words): (Vec<_>, Vec<_>) = modifiers
        .filter(|(_, it)| matches!(it.region, Region::Status | Region::Class))
        .unzip();
    [logic.fingerprint(), words.fingerprint()]
}
