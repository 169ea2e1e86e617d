//! Finds which events happen in the states of one level, and notes the answer on its exploration.

use rayon::prelude::*;

use crate::model::program::{GameLogic, VertexId};
use crate::support::digest::Digest;
use crate::support::fingerprint::Fingerprint;
use crate::verify::analysis::Event;
use crate::verify::analysis::engine::Questions;
use crate::verify::explore::{ExploredLevel, Reached};

/// The events that happen at one vertex.
pub(super) struct VertexEvents {
    pub(super) vertex: VertexId,
    pub(super) events: Vec<Event>,
}

/// The events that are in question at one vertex.
struct Question<'a> {
    vertex: Reached<'a>,
    events: Vec<Event>,
}

/// Answers for each event that a single state can show. That leaves out traps and endless loops.
pub(super) fn events_in(
    logic: &GameLogic,
    level: &ExploredLevel,
    questions: Questions<'_>,
) -> Vec<VertexEvents> {
    let mut open = Vec::new();
    for vertex in level.vertexes() {
        let mut events = questions(vertex.id);
        // Exploring has already found out at which vertexes anything fails.
        events.retain(|event| match event {
            Event::Fault(_) => vertex.has_fault(),
            _ => *event != Event::Endless,
        });
        if !events.is_empty() {
            open.push(Question { vertex, events });
        }
    }
    if open.is_empty() {
        return Vec::new();
    }

    let search = |question: &Question<'_>| {
        let Question { vertex, events } = question;
        Event::find_in_rows(vertex.code, vertex.states().rows(), events.clone())
    };
    let notes = &level.exploration.notes;
    let answers: Vec<Vec<Event>> = notes.answer(digest_of(logic, &open), || {
        open.par_iter().map(search).collect()
    });
    let answered = open.iter().zip(answers);
    answered
        .map(|(question, events)| VertexEvents {
            vertex: question.vertex.id,
            events,
        })
        .collect()
}

/// An event names a modifier by its position, so the digest covers each vertex's modifiers too.
fn digest_of(logic: &GameLogic, questions: &[Question<'_>]) -> Digest {
    let mut parts = Vec::new();
    for Question { vertex, events } in questions {
        parts.push((logic[vertex.id].fingerprint(), events));
    }
    Digest::of_stored(&("events", parts))
}
