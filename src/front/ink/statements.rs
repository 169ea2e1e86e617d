//! Compiles the statements other than choices and gathers.

use super::ast::{Block, Call, Ending, Expression, Statement};
use super::compile::{Compiler, Container};
use super::graph::{Operation, Place, Role, Term, Word};
use super::names::Meaning;
use crate::front::syntax::Origin;
use crate::model::program::Name;
use crate::model::program::Operator;
use crate::support::diagnostic::{Code, counted};

impl<'a> Compiler<'a> {
    pub(super) fn statement(
        &mut self,
        statement: &'a Statement,
        container: Container,
        origin: Origin,
    ) {
        let is_in_passing = !self.calls.is_empty() || self.label.is_some();
        let operation = match statement {
            Statement::Text(text) => return self.tell(Word::Text(text.clone()), container, origin),
            Statement::Glue | Statement::Newline if self.label.is_some() => None,
            Statement::Glue => Some(Operation::Glue),
            Statement::Newline => Some(Operation::Newline),
            Statement::Print(value) => return self.print(value, container, origin),
            Statement::Divert(_) | Statement::Tunnel(_) | Statement::Onward(_) if is_in_passing => {
                return self.problems.unsupported(
                    origin,
                    "a divert inside a function, or inside the words of a choice",
                );
            }
            Statement::Divert(call) if call.name.text == "END" => Some(Operation::End),
            Statement::Divert(call) if call.name.text == "DONE" => Some(Operation::Done),
            Statement::Divert(call) => self.place(call, container).map(Operation::Divert),
            Statement::Tunnel(call) => {
                let key = self.key(&format!("{};", call.name.text));
                self.place(call, container)
                    .map(|place| Operation::Tunnel(place, key))
            }
            Statement::Onward(Some(call)) if call.name.text == "END" => Some(Operation::End),
            Statement::Onward(Some(call)) if call.name.text == "DONE" => Some(Operation::Done),
            Statement::Onward(call) => Some(Operation::Onward(
                call.as_ref().and_then(|call| self.place(call, container)),
            )),
            Statement::Conditional(query, branches) => {
                let query = query
                    .as_ref()
                    .map(|query| self.term(query, container, origin));
                let is_disturbed = branches
                    .iter()
                    .flat_map(|(test, _)| test)
                    .any(Expression::has_call);
                let query = query.map(|query| {
                    if is_disturbed {
                        self.stored(query, container, origin)
                    } else {
                        query
                    }
                });
                return self.conditional(query.as_ref(), branches, container, origin);
            }
            Statement::Sequence {
                ending,
                is_shuffle,
                elements,
            } => {
                let first = self.graph.nodes.len();
                self.sequence(*ending, elements, container, origin);
                return self
                    .graph
                    .shuffles
                    .extend(is_shuffle.then_some(first..self.graph.nodes.len()));
            }
            Statement::Assign { name, value, .. } => {
                let (variable, value) = (
                    self.variable_named(&name.text),
                    self.term(value, container, origin),
                );
                if variable.is_none() {
                    self.unknown(name, "variable", Code::UnknownName);
                }
                variable.map(|variable| Operation::Set(vec![(variable, value)]))
            }
            Statement::Evaluate(Expression::Call(call)) => self.inline(call, container).and(None),
            Statement::Evaluate(value) => {
                self.term(value, container, origin);
                None
            }
            Statement::Return(value) => {
                let value = value
                    .as_ref()
                    .map(|value| self.term(value, container, origin));
                let Some(call) = self.calls.last() else {
                    return self.problems.error(
                        origin,
                        Code::BadForm,
                        "`return` belongs inside a function; a tunnel ends with `->->`",
                    );
                };
                let ([result, has_result], node) = (call.result, call.exit);
                let sets =
                    value.map(|value| vec![(result, value), (has_result, Term::Boolean(true))]);
                self.push(container, Operation::Set(sets.unwrap_or_default()), origin);
                Some(Operation::Divert(Place {
                    node,
                    also_counts: None,
                }))
            }
            Statement::Assert(assertion) => return self.assertion(assertion, container, origin),
            Statement::Include(_) => {
                return self
                    .problems
                    .unsupported(origin, "`INCLUDE` after the first knot");
            }
            Statement::Choice(_) | Statement::Gather { .. } => {
                unreachable!("the weave takes these")
            }
        };
        operation.map(|operation| self.push(container, operation, origin));
    }

    /// In the words of a choice, a word under a condition sets a variable that makes the page show it.
    pub(super) fn tell(&mut self, word: Word, container: Container, origin: Origin) {
        let Some((depth, key)) = self
            .label
            .as_ref()
            .map(|label| (label.depth, label.key.clone()))
        else {
            self.push(container, Operation::Tell(word), origin);
            return;
        };
        // The words keep the value that they had here, whatever the story does before the player's turn.
        let word = if let Word::Value(term) = word {
            Word::Value(self.stored(term, container, origin))
        } else {
            word
        };
        let flag = (self.depth > depth).then(|| {
            self.variable(
                |mark| Name::of_scratch("wording", format!("{key}{mark}")),
                Role::Scratch,
                origin,
            )
        });
        flag.map(|flag| {
            self.push(
                container,
                Operation::Set(vec![(flag, Term::Boolean(true))]),
                origin,
            )
        });
        if let Some(label) = &mut self.label {
            label.words.push((flag, word));
        }
    }

    fn print(&mut self, value: &'a Expression, container: Container, origin: Origin) {
        match value {
            Expression::String(block, _) => self.block(block, container),
            Expression::Call(call) => {
                if let Some([result, has_result]) = self.inline(call, container) {
                    let arms = self.branch(vec![Term::Read(has_result)], container, origin);
                    self.nested(origin, |this| {
                        this.tell(Word::Value(Term::Read(result)), arms[0], origin)
                    });
                }
            }
            _ => {
                let term = self.term(value, container, origin);
                self.tell(Word::Value(term), container, origin);
            }
        }
    }

    /// Finds where a divert leads, and gives that flow's parameters their values.
    fn place(&mut self, Call { name, arguments }: &'a Call, container: Container) -> Option<Place> {
        let (place, parameters) = match self.meaning(&name.text) {
            Some(Meaning::Label(place, _)) => (place, Vec::new()),
            Some(Meaning::Flow(flow)) => {
                let (Some(node), scope) = (self.graph.flows[flow.0].entry, &self.scopes[flow.0])
                else {
                    self.problems.error(
                        name.origin,
                        Code::BadForm,
                        format!("`{0}` is a function, so call it as in `~ {0}()`", name.text),
                    );
                    return None;
                };
                let parameters = scope.tree.iter().flat_map(|tree| &tree.parameters);
                (
                    Place {
                        node,
                        also_counts: None,
                    },
                    parameters
                        .map(|(name, _)| scope.locals[name.text.as_str()])
                        .collect(),
                )
            }
            None => {
                self.unknown(name, "knot, stitch or label", Code::MissingVertex);
                return None;
            }
        };
        self.check_arity(name, parameters.len(), arguments.len())?;
        let values = self.operands(arguments, container, name.origin);
        self.push(
            container,
            Operation::Set(parameters.into_iter().zip(values).collect()),
            name.origin,
        );
        Some(place)
    }

    pub(super) fn check_arity(
        &self,
        name: &super::ast::Identifier,
        wanted: usize,
        given: usize,
    ) -> Option<()> {
        if wanted != given {
            let message = format!(
                "`{}` takes {}, and is given {given}",
                name.text,
                counted(wanted as u64, "value")
            );
            self.problems.error(name.origin, Code::BadForm, message);
        }
        (wanted == given).then_some(())
    }

    /// Gives a container for each test, and then one for when none is true.
    fn branch(&mut self, tests: Vec<Term>, container: Container, origin: Origin) -> Vec<Container> {
        let (fork, join) = (
            self.push(container, Operation::Pass, origin),
            self.push(container, Operation::Pass, origin),
        );
        let arm = |test: Option<Term>| {
            let (head, container) = self.leading_to(join, origin);
            ((test, head), container)
        };
        let (arms, containers) = tests.into_iter().map(Some).chain([None]).map(arm).unzip();
        self.graph.nodes[fork.0].operation = Operation::Branch(arms);
        containers
    }

    fn conditional(
        &mut self,
        query: Option<&Term>,
        branches: &'a [(Option<Expression>, Block)],
        container: Container,
        origin: Origin,
    ) {
        // A function in a later test runs only if the earlier tests fail.
        let is_plain = |(at, (test, _)): &(usize, &(Option<Expression>, Block))| {
            test.as_ref().is_some_and(|it| *at == 0 || !it.has_call())
        };
        let (first, rest) =
            branches.split_at(branches.iter().enumerate().take_while(is_plain).count());
        let mut test = |test: &'a Expression| {
            let term = self.term(test, container, origin);
            query.map_or(term.clone(), |query| {
                Term::Apply(Operator::Equal, vec![query.clone(), term])
            })
        };
        let tests = first.iter().flat_map(|(it, _)| it).map(&mut test).collect();
        let arms = self.branch(tests, container, origin);
        self.nested(origin, |this| {
            first
                .iter()
                .zip(&arms)
                .for_each(|((_, block), &arm)| this.block(block, arm));
            match rest {
                [] => {}
                [(None, block), ..] => this.block(block, arms[first.len()]),
                _ => this.conditional(query, rest, arms[first.len()], origin),
            }
        });
    }

    fn sequence(
        &mut self,
        ending: Ending,
        elements: &'a [Block],
        container: Container,
        origin: Origin,
    ) {
        let position = self.sequences.get(&origin).copied().unwrap_or_else(|| {
            let key = self.key("alternatives");
            self.variable(
                |mark| Name::of_scratch("alternatives", format!("{key}{mark}")),
                Role::Scratch,
                origin,
            )
        });
        self.sequences.insert(origin, position);
        let last = elements
            .len()
            .saturating_sub(usize::from(ending != Ending::Nothing));
        let is_at = |at: usize| {
            Term::Apply(
                Operator::Equal,
                vec![Term::Read(position), Term::Integer(at as i64)],
            )
        };
        let arms = self.branch((0..last).map(is_at).collect(), container, origin);
        self.nested(origin, |this| {
            for (at, (element, arm)) in elements.iter().zip(arms).enumerate() {
                let next = if at < last {
                    Some(at + 1)
                } else {
                    (ending == Ending::Cycle).then_some(0)
                };
                this.push(
                    arm,
                    Operation::Set(Vec::from_iter(
                        next.map(|next| (position, Term::Integer(next as i64))),
                    )),
                    origin,
                );
                this.block(element, arm);
            }
        });
    }
}
