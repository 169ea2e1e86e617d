//! Links, with their words and the conditions among their actions.
//!
//! A link with such conditions becomes one plain link for each way that they can fall, and exactly
//! one of those outcomes shows in any state.

use std::sync::Arc;

use super::actions::WrittenAction;
use super::conditional::is_conditional;
use crate::front::levels::core::{Action, Clause, LinkDraft, Lowerer, Opening, Words};
use crate::front::syntax::Form;
use crate::model::machine::{Start, label_text};
use crate::model::program::{Direction, Effect, Variable};
use crate::support::diagnostic::{Code, Diagnostic, with_commas};

/// The limit on the ways in which the conditions of one link may fall.
const MAX_OUTCOMES: u64 = 1000;

enum LinkAction {
    Plain(WrittenAction),
    Conditional(Vec<Clause<Vec<LinkAction>>>),
}

impl LinkAction {
    fn as_plain(&self) -> Option<&WrittenAction> {
        match self {
            Self::Plain(written) => Some(written),
            Self::Conditional(_) => None,
        }
    }

    fn has_target(&self) -> bool {
        self.as_plain()
            .is_some_and(|written| written.action.target.is_some())
    }
}

impl Lowerer<'_> {
    /// Lowers the link `form`, whose parts are its `label` and its `actions`.
    pub(super) fn link(
        &mut self,
        form: &Form,
        label: &[Form],
        actions: &[Form],
    ) -> Option<Vec<Words>> {
        let Some(first) = actions.first() else {
            let hint = "write (\"Link text\" (go cellar)); if this is text for the page, leave \
                        out its parentheses";
            return self.refuse(form, "this link does nothing", hint);
        };
        let origin = match first.items() {
            Some(_) => first.origin,
            None => form.origin,
        };
        // The actions are lowered even if the label is wrong, so that all errors are reported.
        let link = self.labelled_link(form, label, Action::nothing(origin));
        self.with_link_dice(|this| {
            let lowered = this.link_actions(actions);
            this.outcomes(link?, &lowered?, actions.last()?)
        })
    }

    /// Lowers one entry of an `exits`: a direction, and then a vertex, actions or both.
    pub(super) fn exit(&mut self, form: &Form, example: &str) -> Option<Vec<Words>> {
        let Some(parts @ [way, second, ..]) = form.items() else {
            let message = "an exit is a direction and a vertex, in parentheses";
            return self.refuse(form, message, &format!("write {example}"));
        };
        let direction = self.direction(way)?;
        let mut link = LinkDraft::leading(direction, way.origin, Action::nothing(form.origin));
        let mut actions = &parts[1..];
        if self.vertex_name(second).is_some() {
            link.action = Action::going(second);
            actions = &parts[2..];
        }
        self.with_link_dice(|this| {
            let lowered = this.link_actions(actions)?;
            this.outcomes(link, &lowered, parts.last()?)
        })
    }

    pub(crate) fn direction(&mut self, form: &Form) -> Option<Direction> {
        let written = form.symbol().or(form.text()).unwrap_or_default();
        let word = written.replace('-', "");
        if let Some(direction) = Direction::named(&word) {
            return Some(direction);
        }
        self.report(form, || {
            let mut error = Diagnostic::error(Code::UnknownName, "this is not a direction");
            // A word as short as `NE` is not a misspelling of a direction's full name.
            if word.len() > 2 {
                error = error.suggest(&word, Direction::ALL.map(|(.., name)| name));
            }
            let labels = Direction::ALL.map(|(_, label, _)| label).join(", ");
            error.hint(format!("the directions are {labels}"))
        })
    }

    /// A link with the words of `label`. `whole` is the form that the words are in.
    pub(super) fn labelled_link(
        &mut self,
        whole: &Form,
        label: &[Form],
        mut action: Action,
    ) -> Option<LinkDraft> {
        let has_words = match label {
            [] => false,
            [only] if only.text() == Some("") => false,
            [first, ..] => self.may_be_words(first),
        };
        if !has_words {
            let culprit = label.first().unwrap_or(whole);
            let hint = r#"write ("Link text" (go cellar))"#;
            return self.refuse(culprit, "a link needs words to click on", hint);
        }
        let origin = label[0].origin;
        if let [only] = label
            && let Some(html) = only.text()
        {
            let html = self.typeset_text(only, html, Opening::Phrase);
            return Some(LinkDraft::new(&html, origin, action));
        }
        let lowered = self.label(whole, label)?;
        action.mentions.extend(lowered.mentions);
        let words = lowered.message;
        let mut link = LinkDraft::new(&label_text(&words, &Start), origin, action);
        if words.fixed().is_none() {
            link.direction = None;
            link.text.computed_label = Some(words);
        }
        Some(link)
    }

    fn link_actions(&mut self, forms: &[Form]) -> Option<Vec<LinkAction>> {
        let lowered = self.each(forms, Self::link_action)?;
        Some(lowered.into_iter().flatten().collect())
    }

    /// Lowers one form among a link's actions. A `use` may stand for any number of actions.
    fn link_action(&mut self, form: &Form) -> Option<Vec<LinkAction>> {
        if self.is_words(form) && form.text().is_none() {
            let hint = "for a link whose words vary, write (choice \"Pay\" (show fare) \
                        (go ferry)); for a message, (say …)";
            return self.refuse(form, "this is text, where an action belongs", hint);
        }
        if let Some(call) = form.call()
            && is_conditional(call.word)
        {
            let clauses = self.conditional(call, |this, forms| {
                let actions = this.link_actions(forms)?;
                // Merging serves only to refuse a clause whose actions disagree.
                this.merge_actions(Action::nothing(form.origin), plain_actions(&actions))?;
                Some(actions)
            })?;
            return Some(vec![LinkAction::Conditional(clauses)]);
        }
        if form.calls("use") {
            return self.expand_snippet(form, Self::link_actions);
        }
        Some(vec![LinkAction::Plain(self.written_action(form)?)])
    }

    /// Gives a link its actions, as one plain link for each way that their conditions can fall.
    /// `last` is the last of the link's forms.
    fn outcomes(
        &mut self,
        mut link: LinkDraft,
        actions: &[LinkAction],
        last: &Form,
    ) -> Option<Vec<Words>> {
        let unconditional = self.merge_actions(link.action.clone(), plain_actions(actions))?;
        if actions.iter().all(|action| action.as_plain().is_some()) {
            self.check_together(last, &unconditional)?;
            link.action = unconditional;
            return Some(vec![Words::offering(link)]);
        }
        if outcome_count(actions) > MAX_OUTCOMES {
            let message = format!(
                "the conditions in this link can fall in more than {} ways",
                with_commas(MAX_OUTCOMES)
            );
            let hint = "go to a vertex that has them as its own actions, where they are taken \
                        one after the other";
            self.report_at(link.label, || {
                Diagnostic::error(Code::Limit, message).hint(hint)
            });
            return None;
        }
        // An exit's own target gives way to a target under a condition, as a `go` does.
        let own_target = LinkAction::Plain(WrittenAction {
            action: Action {
                target: link.action.target.take(),
                ..Action::nothing(link.action.origin)
            },
            origin: link.label,
        });
        let mut stack = vec![&own_target];
        push_actions(&mut stack, actions);
        self.fork_link(link, stack, last)
    }

    /// Pops actions off `stack` and adds them to a link, which is forked at each condition.
    fn fork_link(
        &mut self,
        mut link: LinkDraft,
        mut stack: Vec<&LinkAction>,
        last: &Form,
    ) -> Option<Vec<Words>> {
        while let Some(next) = stack.pop() {
            self.spend(link.label, 1)?;
            let clauses = match next {
                LinkAction::Plain(written) => {
                    link.action = followed_by(link.action, &written.action);
                    continue;
                }
                LinkAction::Conditional(clauses) => clauses,
            };
            let mut forks = Vec::with_capacity(clauses.len());
            for clause in clauses {
                let mut rest = stack.clone();
                push_actions(&mut rest, &clause.body);
                let links = self.deeper(last, |this| this.fork_link(link.clone(), rest, last))?;
                forks.push(Words::When(clause.test.clone(), links));
            }
            return Some(forks);
        }
        self.check_together(last, &link.action)?;
        Some(vec![Words::offering(link)])
    }
}

/// The actions that stand under no further condition.
fn plain_actions(actions: &[LinkAction]) -> impl Iterator<Item = WrittenAction> {
    actions.iter().filter_map(LinkAction::as_plain).cloned()
}

/// The number of ways in which the conditions among `actions` can fall.
fn outcome_count(actions: &[LinkAction]) -> u64 {
    let mut product: u64 = 1;
    for action in actions {
        if let LinkAction::Conditional(clauses) = action {
            let counts = clauses.iter().map(|clause| outcome_count(&clause.body));
            product = product.saturating_mul(counts.fold(0, u64::saturating_add));
        }
    }
    product
}

/// Pushes actions so that they are popped in the order written, except that one with a target is
/// popped last. The first target wins, so that lets a target under a condition overrule it.
fn push_actions<'l>(stack: &mut Vec<&'l LinkAction>, actions: &'l [LinkAction]) {
    stack.extend(actions.iter().rev().filter(|action| action.has_target()));
    stack.extend(actions.iter().rev().filter(|action| !action.has_target()));
}

/// Combines two actions of one link. If both have a target, the later action is dropped. Two
/// changes of one number add up, and of two changes of one property the later counts.
fn followed_by(earlier: Action, later: &Action) -> Action {
    if earlier.target.is_some() && later.target.is_some() {
        return earlier;
    }
    let mut later = later.clone();
    for effect in &mut later.effects {
        let Effect::Set(number, value) = effect else {
            continue;
        };
        let value_so_far = earlier
            .effects
            .iter()
            .find(|old| old.subject() == Some(&number.name))
            .and_then(Effect::value);
        let replacement = |read: &Variable| {
            if *read.name() == number.name {
                value_so_far.clone()
            } else {
                None
            }
        };
        *value = Arc::new(value.replacing(&replacement));
    }
    earlier.along_with(&later)
}
