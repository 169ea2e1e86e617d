//! The actions that stand in a vertex by themselves, as a list of steps that are taken on arrival.
//!
//! They happen from top to bottom. The first `go` that is met is kept for last, and the text above it is then told.

use super::{Action, Clauses, Destination, Jump, Test, Words};

/// A form of a vertex, as far as it matters on arrival.
pub(crate) enum Statement {
    Text(Vec<Words>),
    Action(Action),
    Conditional(Clauses<Vec<Statement>>),
}

impl Action {
    /// Whether it calls a scene that comes back to the same vertex.
    fn is_detour(&self) -> bool {
        matches!(
            self.target,
            Some(Destination {
                jump: Jump::Call(None),
                ..
            })
        )
    }
}

impl Statement {
    /// Whether a player who comes to these statements never sees the vertex's page.
    pub(super) fn always_leave(all: &[Self]) -> bool {
        all.iter().any(|statement| match statement {
            Self::Text(_) => false,
            Self::Action(action) => action.target.is_some() && !action.is_detour(),
            Self::Conditional(clauses) => {
                clauses.iter().all(|(_, inner)| Self::always_leave(inner))
            }
        })
    }

    pub(super) fn any_action(all: &[Self]) -> bool {
        all.iter().any(|statement| match statement {
            Self::Text(_) => false,
            Self::Action(_) => true,
            Self::Conditional(clauses) => clauses.iter().any(|(_, inner)| Self::any_action(inner)),
        })
    }
}

/// Text that may be told in passing. The number counts the texts that are written before it.
#[derive(Clone)]
pub(super) enum Passed {
    Text(usize, Vec<Words>),
    When(Test, Vec<Passed>),
}

impl Passed {
    /// The words of those texts whose numbers are in a range.
    pub(super) fn words(all: &[Self], range: &std::ops::Range<usize>) -> Vec<Words> {
        let of_one = |passed: &Self| match passed {
            Self::Text(number, words) => {
                if range.contains(number) {
                    words.clone()
                } else {
                    Vec::new()
                }
            }
            Self::When(test, inner) => match Self::words(inner, range) {
                inner if inner.is_empty() => inner,
                inner => vec![Words::When(test.clone(), inner)],
            },
        };
        all.iter().flat_map(of_one).collect()
    }
}

pub(super) enum Step {
    Do(Action),
    /// Tells the text that has been passed, as far as this number, so that it comes before a message or a scene.
    Tell(Vec<Passed>, usize),
    /// A call that comes back to the next step.
    Call(Action),
    /// Chooses the exit at this position, unless one has been chosen.
    ChooseExit(usize),
    /// Goes on at the step of the one test that holds.
    Branch(Vec<(Test, usize)>),
    Skip(usize),
}

#[derive(Default)]
pub(super) struct Arrival {
    pub(super) steps: Vec<Step>,
    /// Each action that leaves the vertex, with the text that is told before it.
    pub(super) exits: Vec<(Action, Vec<Passed>)>,
    /// The text so far. That of a clause which is still open has no test, since the test is known to have held.
    passed: Vec<Passed>,
    text_count: usize,
}

impl Arrival {
    /// `spend` is told how many texts each step copies. It gives `None` once that has become too many.
    pub(super) fn new(
        statements: Vec<Statement>,
        spend: &mut dyn FnMut(usize) -> Option<()>,
    ) -> Option<Self> {
        let mut arrival = Self::default();
        arrival.add(statements, false, spend).map(|()| arrival)
    }

    fn add(
        &mut self,
        statements: Vec<Statement>,
        is_leaving: bool,
        spend: &mut dyn FnMut(usize) -> Option<()>,
    ) -> Option<()> {
        let (is_leaving, mut own_exits) = (
            is_leaving || Statement::always_leave(&statements),
            Vec::new(),
        );
        for statement in statements {
            match statement {
                Statement::Text(words) => {
                    self.passed.push(Passed::Text(self.text_count, words));
                    self.text_count += 1;
                }
                Statement::Action(action) if action.target.is_some() && !action.is_detour() => {
                    own_exits.push(self.exits.len());
                    self.steps.push(Step::ChooseExit(self.exits.len()));
                    self.exits.push((action, Vec::new()));
                }
                Statement::Action(action) => {
                    if is_leaving && (action.message.is_some() || action.is_detour()) {
                        spend(self.text_count)?;
                        self.steps
                            .push(Step::Tell(self.passed.clone(), self.text_count));
                    }
                    self.steps.push(if action.is_detour() {
                        Step::Call(action)
                    } else {
                        Step::Do(action)
                    });
                }
                Statement::Conditional(clauses) => self.add_clauses(clauses, is_leaving, spend)?,
            }
        }
        for exit in own_exits {
            spend(self.text_count)?;
            self.exits[exit].1 = self.passed.clone();
        }
        Some(())
    }

    fn add_clauses(
        &mut self,
        clauses: Clauses<Vec<Statement>>,
        is_leaving: bool,
        spend: &mut dyn FnMut(usize) -> Option<()>,
    ) -> Option<()> {
        let (start, has_action) = (
            self.steps.len(),
            clauses
                .iter()
                .any(|(_, inner)| Statement::any_action(inner)),
        );
        let (mut branches, mut ends, mut closed) = (Vec::new(), Vec::new(), Vec::new());
        self.steps.push(Step::Skip(start + 1));
        for (test, inner) in clauses {
            let (test, outside, goes_on) = (
                Test {
                    mentions: Vec::new(),
                    ..test
                },
                self.passed.len(),
                !Statement::always_leave(&inner),
            );
            branches.push((test.clone(), self.steps.len()));
            self.add(inner, is_leaving, spend)?;
            let inside = self.passed.split_off(outside);
            closed.extend((goes_on && !inside.is_empty()).then_some(Passed::When(test, inside)));
            ends.push(self.steps.len());
            self.steps.push(Step::Skip(start));
        }
        self.passed.extend(closed);
        if has_action {
            let end = self.steps.len();
            self.steps[start] = Step::Branch(branches);
            ends.into_iter()
                .for_each(|at| self.steps[at] = Step::Skip(end));
        } else {
            self.steps.truncate(start);
        }
        Some(())
    }
}
