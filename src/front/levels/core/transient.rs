//! Lowers the steps of an arrival to transient vertexes.
//!
//! Which vertexes there are never depends on the text, so an edit of prose explores nothing.

use std::collections::BTreeMap;

use super::arrival::{Arrival, Passed, Step};
use super::{
    Action, Authorship, Destination, Enclosing, Jump, LinkDraft, Lowerer, Modifier, Statement,
    VertexBuilder, VertexOrigins,
};
use crate::model::program::{Effect, Name, Region, VertexKind, VertexName};

/// How far an arrival has come.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Progress {
    step: usize,
    exit: Option<usize>,
    /// The last step that told the text.
    told_at: Option<usize>,
}

struct Builder<'a> {
    page: &'a VertexBuilder,
    arrival: Arrival,
    names: BTreeMap<Progress, VertexName>,
    waiting: Vec<(VertexName, Progress)>,
    /// The vertex to which the call at each step comes back.
    returns: BTreeMap<usize, VertexName>,
}

impl Lowerer<'_> {
    pub(super) fn add_transients(
        &mut self,
        page: &VertexBuilder,
        statements: Vec<Statement>,
    ) -> Option<()> {
        let origin = page.origins.name;
        let arrival = Arrival::new(statements, &mut |copies| self.spend(origin, copies))?;
        let waiting = vec![(page.name.arrival(), Progress::default())];
        let mut builder = Builder {
            page,
            arrival,
            names: BTreeMap::new(),
            waiting,
            returns: BTreeMap::new(),
        };
        while let Some((name, progress)) = builder.waiting.pop() {
            let mut vertex =
                VertexBuilder::new(name, VertexOrigins::new(page.origins.whole, origin));
            vertex.is_transient = true;
            // Even past the limit the vertex must exist, since links name it.
            builder.fill(self, &mut vertex, progress);
            self.transients.push(vertex.finish());
        }
        Some(())
    }
}

impl Builder<'_> {
    fn fill(
        &mut self,
        cx: &mut Lowerer<'_>,
        vertex: &mut VertexBuilder,
        progress: Progress,
    ) -> Option<()> {
        cx.spend(self.page.origins.name, 10)?;
        let (mut at, outside) = (self.advanced(progress), Enclosing::default());
        let told = |at: Progress, steps: &[Step]| match at.told_at.map(|step| &steps[step]) {
            Some(Step::Tell(_, count)) => *count,
            _ => 0,
        };
        let mut words = Vec::new();
        if let Some(Step::Tell(passed, count)) = self.arrival.steps.get(at.step) {
            let passed = at.exit.map_or(passed, |exit| &self.arrival.exits[exit].1);
            words = Passed::words(passed, &(told(at, &self.arrival.steps)..*count));
            at = self.advanced(Progress {
                step: at.step + 1,
                told_at: Some(at.step),
                ..at
            });
        }
        let links = match (self.arrival.steps.get(at.step), at.exit) {
            (None, Some(exit)) => {
                let (action, passed) = &self.arrival.exits[exit];
                words.extend(Passed::words(
                    passed,
                    &(told(at, &self.arrival.steps)..usize::MAX),
                ));
                vec![(None, action.clone())]
            }
            (Some(Step::Branch(branches)), _) => {
                let branches = branches.clone().into_iter();
                branches
                    .map(|(test, step)| (Some(test), self.straight_on(Progress { step, ..at })))
                    .collect()
            }
            (Some(Step::Call(action)), _) => vec![(None, self.calling(action.clone(), at))],
            _ => vec![(None, self.straight_on(at))],
        };
        cx.add_words(&mut vertex.own, &outside, words, Region::Body)?;
        for (test, action) in links {
            let within = test.map_or_else(Enclosing::default, |test| {
                test.nest(&mut vertex.own, &outside)
            });
            let link = Modifier::offering(LinkDraft::new("", action.origin, action));
            vertex.own.push(
                &within,
                Modifier {
                    authorship: Authorship::Implied,
                    ..link
                },
            );
        }
        Some(())
    }

    /// Moves past the steps that need no link.
    fn advanced(&self, mut at: Progress) -> Progress {
        loop {
            match self.arrival.steps.get(at.step) {
                Some(&Step::Skip(step)) => at.step = step,
                Some(&Step::ChooseExit(exit)) => {
                    (at.step, at.exit) = (at.step + 1, at.exit.or(Some(exit)))
                }
                Some(Step::Call(_)) if at.exit.is_some() => at.step += 1,
                _ => return at,
            }
        }
    }

    /// One link for as many actions in a row as can happen at once, which leads to the step after them.
    fn straight_on(&mut self, from: Progress) -> Action {
        let (mut at, mut all) = (self.advanced(from), None::<Action>);
        while let Some(Step::Do(next)) = self.arrival.steps.get(at.step)
            && all.as_ref().is_none_or(|all| are_independent(all, next))
        {
            all = Some(all.map_or_else(|| next.clone(), |all| all.along_with(next)));
            at = self.advanced(Progress {
                step: at.step + 1,
                ..at
            });
        }
        let vertex = match (self.arrival.steps.get(at.step), at.exit) {
            (None, None) => self.page.name.clone(),
            _ => {
                let name = VertexName::made_up(VertexKind::Step {
                    vertex: self.page.name.clone(),
                    number: self.names.len() + 1,
                });
                self.names
                    .entry(at)
                    .or_insert_with(|| {
                        self.waiting.push((name.clone(), at));
                        name
                    })
                    .clone()
            }
        };
        Action {
            target: Some(Destination {
                vertex,
                jump: Jump::Resume,
            }),
            ..all.unwrap_or(Action::nothing(self.page.origins.name))
        }
    }

    /// The addresses of a scene's pages name the vertex that it comes back to, so only another call of the same
    /// scene may change that name.
    fn calling(&mut self, mut action: Action, at: Progress) -> Action {
        let (scene, steps) = (
            action.target_name().cloned().unwrap_or_default(),
            &self.arrival.steps,
        );
        let vertex = self.returns.entry(at.step).or_insert_with(|| {
            let is_alike =
                |step: &&Step| matches!(step, Step::Call(other) if other.target_name() == Some(&scene));
            let name = VertexName::made_up(VertexKind::AfterCall {
                vertex: self.page.name.clone(),
                scene: scene.clone(),
                number: steps[..=at.step].iter().filter(is_alike).count(),
            });
            self.waiting.push((name.clone(), Progress { step: at.step + 1, ..at }));
            name
        });
        let next = Box::new(Destination {
            vertex: vertex.clone(),
            jump: Jump::Resume,
        });
        action.target = Some(Destination {
            vertex: scene,
            jump: Jump::Call(Some(next)),
        });
        action
    }
}

/// Whether doing both at once is the same as doing one and then the other.
fn are_independent(first: &Action, second: &Action) -> bool {
    const MOST_AT_ONCE: usize = 100;
    let is_written = |name: &Name| {
        first
            .effects
            .iter()
            .any(|effect| effect.subject() == Some(name))
    };
    let depends = |effect: &Effect| {
        let mut read = effect
            .expr()
            .into_iter()
            .flat_map(|expr| expr.reads())
            .map(|variable| variable.name());
        effect.subject().is_some_and(is_written) || read.any(is_written)
    };
    first.message.is_none()
        && first.effects.len() < MOST_AT_ONCE
        && !second.effects.iter().any(depends)
}
