//! Follows Ink's rules for a weave: which gather each choice goes on to.

use super::compiler::{ChoiceWords, Compiler, Container, Label, Sink};
use crate::front::ink::graph::{Assignment, FlowId, Offer, Operation, Role, Term};
use crate::front::ink::syntax::ast::{
    Block, Choice, Gather, Identifier, Line, Statement, contains,
};
use crate::front::syntax::Origin;
use crate::model::program::{Builtin, Name, VariableKind};
use crate::support::diagnostic::Code;

/// A choice or a gather that goes on to the next gather.
#[derive(Clone, Copy)]
struct LooseEnd {
    container: Container,
    /// Only a gather has a depth.
    gather_depth: Option<usize>,
    /// Its last line, if none of its lines has a divert or a `TODO`.
    unfinished: Option<Origin>,
}

/// A weave that is being compiled.
struct Weave {
    /// Where the next choice is offered.
    section: Container,
    /// Where the next plain line goes.
    current: Container,
    loose_ends: Vec<LooseEnd>,
    /// The last choice or gather.
    previous: Option<LooseEnd>,
    /// The key of the section's choices, once it has one, and their number.
    set_key: Option<String>,
    choice_count: usize,
}

impl Weave {
    /// Ink takes the last choice or gather off the loose ends once something else continues it. If
    /// that is gone already, it takes off the latest loose end in its place.
    fn continue_previous(&mut self) {
        let Some(previous) = self.previous else {
            return;
        };
        let ends = &mut self.loose_ends;
        match ends
            .iter()
            .position(|end| end.container == previous.container)
        {
            Some(index) => _ = ends.remove(index),
            None => _ = ends.pop(),
        }
    }

    fn start_part(&mut self, container: Container, gather_depth: Option<usize>, line: &Line) {
        let end = LooseEnd {
            container,
            gather_depth,
            unfinished: unfinished_after(Some(line.origin), line),
        };
        self.current = container;
        self.previous = Some(end);
        self.loose_ends.push(end);
    }
}

fn depth_of(line: &Line) -> Option<usize> {
    match &line.statement {
        Statement::Choice(choice) => Some(choice.depth),
        Statement::Gather(gather) => Some(gather.depth),
        _ => None,
    }
}

/// Gives the last line of some lines that have no way on, now that one more is added to them.
fn unfinished_after(unfinished: Option<Origin>, line: &Line) -> Option<Origin> {
    let is_way_on = |statement: &Statement| {
        matches!(
            statement,
            Statement::Divert(_) | Statement::Onward(_) | Statement::Todo
        )
    };
    let earlier = unfinished.filter(|_| !contains(std::slice::from_ref(line), is_way_on))?;
    match line.statement {
        Statement::Newline | Statement::Declare(_) | Statement::Assert(_) => Some(earlier),
        _ => Some(line.origin),
    }
}

impl<'a> Compiler<'a> {
    pub(super) fn knot_or_stitch(&mut self, id: FlowId) {
        let Some(tree) = self.scopes[id.0].tree.filter(|tree| !tree.is_function) else {
            return;
        };
        let start = self.begin_flow(id);
        let lines: Vec<&Line> = tree.body.iter().collect();
        let ends = self.weave(&lines, 1, start);

        // Only a knot with nothing at all of its own goes on to its first stitch.
        let is_assertion = |line: &Line| matches!(line.statement, Statement::Assert(_));
        if let Some(stitch) = tree.stitches.first()
            && tree.body.iter().all(is_assertion)
        {
            if stitch.parameters.is_empty() {
                let stitch = self.scopes[id.0].children[stitch.name.text.as_str()];
                self.enter_flow(stitch, start, tree.name.origin);
            }
            return;
        }
        let mut unfinished: Vec<Origin> = ends.iter().filter_map(|end| end.unfinished).collect();
        if lines.iter().all(|line| depth_of(line).is_none()) {
            unfinished.extend(
                lines
                    .into_iter()
                    .fold(Some(tree.name.origin), unfinished_after),
            );
        }
        let loose_ends = unfinished.into_iter().map(|origin| (id, origin));
        self.graph.loose_ends.extend(loose_ends);
    }

    /// Compiles a weave whose last line is a gather, and gives that gather's container.
    pub(super) fn weave_of_flow(&mut self, lines: &[&'a Line], start: Container) -> Container {
        let ends = self.weave(lines, 1, start);
        ends.last().map_or(start, |end| end.container)
    }

    /// A choice within a block of its own must divert, since no gather outside takes it up.
    pub(super) fn block(&mut self, block: &'a Block, container: Container) {
        let lines: Vec<&Line> = block.iter().collect();
        self.weave(
            &lines,
            block.iter().find_map(depth_of).unwrap_or(1),
            container,
        );
    }

    /// Lines that stand deeper than `base` form weaves of their own. Gives the loose ends that no
    /// gather in `lines` takes up.
    fn weave(&mut self, mut lines: &[&'a Line], base: usize, root: Container) -> Vec<LooseEnd> {
        let mut weave = Weave {
            section: root,
            current: root,
            loose_ends: Vec::new(),
            previous: None,
            set_key: None,
            choice_count: 0,
        };
        let is_passing = !self.calls.is_empty() || !matches!(self.sink, Sink::Page);
        while let Some(&line) = lines.first().filter(|_| self.is_reachable()) {
            let mut length = 1;
            match (&line.statement, depth_of(line)) {
                (_, Some(_)) if is_passing => self.weave_point_in_passing(line, weave.current),
                (_, Some(depth)) if depth > base => {
                    let is_outer = |line: &&Line| depth_of(line).is_some_and(|it| it <= base);
                    length = lines.iter().position(is_outer).unwrap_or(lines.len());
                    self.inner_weave(&lines[..length], depth, &mut weave);
                }
                (Statement::Choice(choice), _) => self.choice_in(choice, line, &mut weave),
                (Statement::Gather(gather), _) => self.gather(gather, line, &mut weave),
                _ => {
                    self.statement(line, weave.current);
                    if let Some(end) = weave.loose_ends.last_mut() {
                        end.unfinished = unfinished_after(end.unfinished, line);
                    }
                }
            }
            lines = &lines[length..];
        }
        weave.loose_ends
    }

    /// In a function, a gather does nothing but count its visits.
    fn weave_point_in_passing(&mut self, line: &Line, container: Container) {
        let Statement::Gather(gather) = &line.statement else {
            let message = "a choice cannot stand in a function, in a string or in another's words";
            self.problems.error(line.origin, Code::BadForm, message);
            return;
        };
        if let Some(label) = self.label_named(&gather.label) {
            self.set(
                container,
                vec![Assignment::increment(label.count)],
                line.origin,
            );
        }
    }

    fn label_named(&self, name: &Option<Identifier>) -> Option<Label> {
        let labels = &self.scopes[self.home().0].labels;
        labels.get(name.as_ref()?.text.as_str()).copied()
    }

    fn inner_weave(&mut self, lines: &[&'a Line], depth: usize, outer: &mut Weave) {
        let origin = lines[0].origin;
        let head = self.node(Operation::Pass, Default::default(), origin);
        let container = self.enclose(outer.current, head);
        let ends = self.nested(origin, |this| this.weave(lines, depth, container));
        // Ink hands the loose ends on from the last to the first.
        outer.loose_ends.extend(ends.into_iter().flatten().rev());
        outer.continue_previous();
    }

    fn gather(&mut self, gather: &Gather, line: &Line, weave: &mut Weave) {
        let head = match self.label_named(&gather.label) {
            Some(label) => label.place.node,
            None => self.unconnected(Operation::Pass, line.origin),
        };
        weave.choice_count = 0;
        weave.section = match weave.set_key.take() {
            Some(_) => self.container(head),
            None => self.enclose(weave.section, head),
        };
        for end in weave.loose_ends.drain(..) {
            if end.gather_depth != Some(gather.depth) {
                self.push(end.container, Operation::go_to(head), line.origin);
            }
        }
        if let Some(label) = &gather.label {
            self.anchor = format!("{}.{}", self.graph.flows[self.flow.0].key, label.text);
        }
        weave.start_part(weave.section, Some(gather.depth), line);
    }

    fn choice_in(&mut self, choice: &'a Choice, line: &Line, weave: &mut Weave) {
        if weave.previous.is_some_and(|it| it.gather_depth.is_some()) {
            weave.continue_previous();
        }
        let set_key = weave.set_key.get_or_insert_with(|| self.key("")).clone();
        weave.choice_count += 1;
        let mut key = format!("{set_key}.{}", weave.choice_count);
        if let Some(label) = &choice.label {
            key = format!("{}.{}", self.graph.flows[self.flow.0].key, label.text);
        }
        let body = self.choice(choice, key, set_key, weave.section, line.origin);
        weave.start_part(body, None, line);
    }

    /// Gives the container of what follows the choice.
    fn choice(
        &mut self,
        choice: &'a Choice,
        key: String,
        set_key: String,
        section: Container,
        origin: Origin,
    ) -> Container {
        let (body, is_used) = match self.label_named(&choice.label) {
            Some(label) => (label.place.node, label.count),
            None => {
                let home = Name::new(&self.anchor).to_string();
                let spell = |mark: &str| {
                    Name::made_up(VariableKind::Once {
                        home: home.clone(),
                        key: format!("{key}{mark}"),
                    })
                };
                let is_used = self.graph.variables.add(spell, Role::Scratch, origin);
                let mark_used = Operation::Set(vec![Assignment::new(is_used, Term::TRUE)]);
                (self.unconnected(mark_used, origin), is_used)
            }
        };
        // Ink works out the words first, even for a choice that it will not offer.
        let words = self.choice_words(choice, &key, section, origin);
        let conditions = self.arguments(&choice.conditions, section, origin);
        let mut tests: Vec<Term> = conditions.into_iter().map(Term::truth).collect();
        if !choice.is_sticky {
            tests.push(Term::Read(is_used).negation());
        }
        let offer = Offer {
            guard: Term::joined(Builtin::And, tests).unwrap_or(Term::TRUE),
            label: words.label,
            tags: words.tags,
            is_labelled: choice.label.is_some(),
            is_fallback: choice.is_fallback,
            ..Offer::next_in(&self.graph.code, self.flow, key, set_key, body)
        };
        let offer = self.graph.code.add_offer(offer);
        self.push(section, offer, origin);
        let container = self.container(body);
        self.block(&choice.start, container);
        self.block(&choice.rest, container);
        container
    }

    fn choice_words(
        &mut self,
        choice: &'a Choice,
        key: &str,
        section: Container,
        origin: Origin,
    ) -> ChoiceWords {
        let reset = self.push(section, Operation::Pass, origin);
        self.sink = Sink::Choice(ChoiceWords {
            label: Vec::new(),
            tags: Vec::new(),
            depth: self.depth,
            key: key.to_owned(),
        });
        self.block(&choice.start, section);
        self.block(&choice.in_brackets, section);
        let Sink::Choice(words) = std::mem::replace(&mut self.sink, Sink::Page) else {
            unreachable!("whatever changes the sink puts it back");
        };
        let mut flags = Vec::new();
        for wording in words.label.iter().chain(words.tags.iter().flatten()) {
            if let Term::Read(flag) = wording.test {
                flags.push(Assignment::new(flag, Term::FALSE));
            }
        }
        self.graph.code[reset].operation = Operation::Set(flags);
        words
    }
}
