//! Lowers the instructions of an arrival to transient vertexes.
//!
//! Which vertexes there are never depends on the text, so an edit of prose explores nothing.

use std::collections::BTreeMap;

use super::arrival::{Arrival, Instruction, PassedText};
use crate::front::levels::core::{
    Action, Authorship, ClauseTest, Destination, Enclosing, GroupBuilder, LinkDraft, Lowerer,
    Modifier, Statement, VertexBuilder, VertexOrigins,
};
use crate::model::program::{Effect, Name, Region, VertexKind, VertexName};

/// What one transient vertex counts toward the file's limit, besides its text.
const VERTEX_WEIGHT: usize = 10;

/// A link that has this many effects takes on no further action.
const MAX_MERGED_EFFECTS: usize = 100;

/// How far an arrival has come.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Cursor {
    /// The index of the next instruction.
    index: usize,
    /// The index of the exit that has been chosen.
    exit: Option<usize>,
    /// The index of the last instruction that told text.
    last_tell: Option<usize>,
}

impl Cursor {
    fn next(self) -> Self {
        Self {
            index: self.index + 1,
            ..self
        }
    }
}

/// A transient vertex that a link names, and that has not been built yet.
struct PendingVertex {
    name: VertexName,
    start: Cursor,
}

struct TransientBuilder<'a> {
    /// The written vertex that the player arrives at.
    page: &'a VertexBuilder,
    arrival: &'a Arrival,
    /// The vertex that goes on from each cursor.
    names: BTreeMap<Cursor, VertexName>,
    /// The vertex to which each call comes back, by the index of its instruction.
    returns: BTreeMap<usize, VertexName>,
    worklist: Vec<PendingVertex>,
}

impl Lowerer<'_> {
    /// Makes the transient vertexes that run `statements` on the way to `page`.
    pub(super) fn add_transients(
        &mut self,
        page: &VertexBuilder,
        statements: Vec<Statement>,
    ) -> Option<()> {
        let origin = page.origins.name;
        let arrival = Arrival::compile(self, origin, statements)?;
        let entrance = PendingVertex {
            name: page.name.arrival(),
            start: Cursor::default(),
        };
        let mut builder = TransientBuilder {
            page,
            arrival: &arrival,
            names: BTreeMap::new(),
            returns: BTreeMap::new(),
            worklist: vec![entrance],
        };
        while let Some(PendingVertex { name, start }) = builder.worklist.pop() {
            let origins = VertexOrigins::new(page.origins.whole, origin);
            let mut vertex = VertexBuilder::new(name, origins);
            vertex.is_transient = true;
            // Filling fails past the file's limit, but the vertex must exist, since links name it.
            builder.fill(self, &mut vertex.own, start);
            self.transients.push(vertex.finish());
        }
        Some(())
    }
}

impl<'a> TransientBuilder<'a> {
    /// The instruction at a cursor, or `None` at the end of the arrival.
    fn instruction(&self, cursor: Cursor) -> Option<&'a Instruction> {
        self.arrival.instructions.get(cursor.index)
    }

    /// Adds the text and the links of the vertex that goes on from `start`.
    fn fill(
        &mut self,
        cx: &mut Lowerer<'_>,
        group: &mut GroupBuilder,
        start: Cursor,
    ) -> Option<()> {
        cx.spend(self.page.origins.name, VERTEX_WEIGHT)?;
        let arrival = self.arrival;
        let mut cursor = self.skip_silent(start);
        let mut words = Vec::new();
        if let Some(Instruction::Tell { passed, text_count }) = self.instruction(cursor) {
            let passed = match cursor.exit {
                Some(exit) => &arrival.exits[exit].passed,
                None => passed,
            };
            words = PassedText::words(passed, &(self.told_count(cursor)..*text_count));
            cursor.last_tell = Some(cursor.index);
            cursor = self.skip_silent(cursor.next());
        }

        // The links are made first, so that the vertexes they lead to exist even if the text fails.
        let mut links = Vec::new();
        match (self.instruction(cursor), cursor.exit) {
            (None, Some(exit)) => {
                let exit = &arrival.exits[exit];
                let untold = self.told_count(cursor)..usize::MAX;
                words.extend(PassedText::words(&exit.passed, &untold));
                links.push(TransientLink::always(exit.action.clone()));
            }
            (Some(Instruction::Branch(clauses)), _) => {
                for clause in clauses {
                    let index = clause.body;
                    links.push(TransientLink {
                        test: Some(clause.test.clone()),
                        action: self.straight_run(Cursor { index, ..cursor }),
                    });
                }
            }
            (Some(Instruction::Throw(die)), _) => {
                let next = self.vertex_at(self.skip_silent(cursor.next()));
                for mut face in die.faces() {
                    face.target = Some(Destination::resume(next.clone()));
                    links.push(TransientLink::always(face));
                }
            }
            (Some(Instruction::Call(action)), _) => {
                links.push(TransientLink::always(self.call(action.clone(), cursor)));
            }
            _ => links.push(TransientLink::always(self.straight_run(cursor))),
        }
        cx.add_words(group, &Enclosing::default(), words, Region::Body)?;
        for link in links {
            link.add_to(group);
        }
        Some(())
    }

    /// How many texts have been told before a cursor.
    fn told_count(&self, cursor: Cursor) -> usize {
        let instructions = &self.arrival.instructions;
        match cursor.last_tell.map(|index| &instructions[index]) {
            Some(Instruction::Tell { text_count, .. }) => *text_count,
            _ => 0,
        }
    }

    /// Moves past the instructions that need no link.
    fn skip_silent(&self, mut cursor: Cursor) -> Cursor {
        loop {
            match self.instruction(cursor) {
                Some(&Instruction::SkipTo(index)) => cursor.index = index,
                Some(&Instruction::ChooseExit(exit)) => {
                    cursor.exit = cursor.exit.or(Some(exit));
                    cursor.index += 1;
                }
                // Once an exit has been chosen, no later scene is called.
                Some(Instruction::Call(_)) if cursor.exit.is_some() => cursor.index += 1,
                _ => return cursor,
            }
        }
    }

    /// One action for as many instructions in a row as can happen at once. It leads to the vertex
    /// that goes on after them.
    fn straight_run(&mut self, start: Cursor) -> Action {
        let mut cursor = self.skip_silent(start);
        let mut merged: Option<Action> = None;
        while let Some(Instruction::Do(next)) = self.instruction(cursor)
            && merged.as_ref().is_none_or(|so_far| can_merge(so_far, next))
        {
            merged = Some(match merged {
                Some(so_far) => so_far.along_with(next),
                None => next.clone(),
            });
            cursor = self.skip_silent(cursor.next());
        }
        Action {
            target: Some(Destination::resume(self.vertex_at(cursor))),
            ..merged.unwrap_or(Action::nothing(self.page.origins.name))
        }
    }

    /// The vertex that goes on from a cursor. A new one is put on the worklist.
    fn vertex_at(&mut self, cursor: Cursor) -> VertexName {
        if self.instruction(cursor).is_none() && cursor.exit.is_none() {
            return self.page.name.clone();
        }
        if let Some(name) = self.names.get(&cursor) {
            return name.clone();
        }
        let name = VertexName::made_up(VertexKind::Step {
            vertex: self.page.name.clone(),
            number: self.names.len() + 1,
        });
        self.names.insert(cursor, name.clone());
        self.worklist.push(PendingVertex {
            name: name.clone(),
            start: cursor,
        });
        name
    }

    /// Makes the call at a cursor come back to the instruction after it.
    fn call(&mut self, mut action: Action, cursor: Cursor) -> Action {
        let scene = action.target_name().cloned().unwrap_or_default();
        let return_to = Destination::resume(self.vertex_after_call(&scene, cursor));
        action.target = Some(Destination::call(scene, Some(return_to)));
        action
    }

    /// The vertex that the call at a cursor comes back to. The addresses of the scene's pages hold
    /// its name, so only another call of the same scene may change that name.
    fn vertex_after_call(&mut self, scene: &VertexName, cursor: Cursor) -> VertexName {
        if let Some(name) = self.returns.get(&cursor.index) {
            return name.clone();
        }
        let calls_scene = |instruction: &&Instruction| match instruction {
            Instruction::Call(action) => action.target_name() == Some(scene),
            _ => false,
        };
        let so_far = &self.arrival.instructions[..=cursor.index];
        let name = VertexName::made_up(VertexKind::AfterCall {
            vertex: self.page.name.clone(),
            scene: scene.clone(),
            number: so_far.iter().filter(calls_scene).count(),
        });
        self.returns.insert(cursor.index, name.clone());
        self.worklist.push(PendingVertex {
            name: name.clone(),
            start: cursor.next(),
        });
        name
    }
}

/// A link out of a transient vertex. It has no words, since it is followed with no click.
struct TransientLink {
    test: Option<ClauseTest>,
    action: Action,
}

impl TransientLink {
    fn always(action: Action) -> Self {
        Self { test: None, action }
    }

    fn add_to(self, group: &mut GroupBuilder) {
        let mut within = Enclosing::default();
        if let Some(test) = self.test {
            within = test.nest(group, &within);
        }
        let link = LinkDraft::new("", self.action.origin, self.action);
        let modifier = Modifier {
            authorship: Authorship::Implied,
            ..Modifier::offering(link)
        };
        group.push(&within, modifier);
    }
}

/// Whether two actions may share a link. Doing both at once must be the same as doing one and then
/// the other.
fn can_merge(first: &Action, second: &Action) -> bool {
    if first.message.is_some() || first.effects.len() >= MAX_MERGED_EFFECTS {
        return false;
    }
    !second
        .effects
        .iter()
        .any(|effect| depends_on(effect, first))
}

/// Whether an effect reads or writes a variable that `action` writes.
fn depends_on(effect: &Effect, action: &Action) -> bool {
    let is_written = |name: &Name| {
        let mut subjects = action.effects.iter().filter_map(Effect::subject);
        subjects.any(|subject| subject == name)
    };
    if effect.subject().is_some_and(is_written) {
        return true;
    }
    effect
        .expr()
        .is_some_and(|expr| expr.reads().any(|variable| is_written(variable.name())))
}
