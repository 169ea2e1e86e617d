//! Links, with their words and the conditions among their actions.
//!
//! A link with such conditions becomes one plain link for each way that they can fall, and exactly one of those shows.

use std::sync::Arc;

use super::{Action, Clauses, LinkDraft, Lowerer, Opening, Test, TextRun, Words, is_conditional};
use crate::front::syntax::{Form, Origin};
use crate::model::machine::{Start, label_text};
use crate::model::program::{Direction, Effect, Piece, Variable};
use crate::support::diagnostic::{Code, Diagnostic, with_commas};

/// The most ways in which the conditions of one link may fall.
const MOST_OUTCOMES: u64 = 1000;

enum LinkAction {
    /// The origin is that of the whole form.
    Plain(Action, Origin),
    Conditional(Clauses<Vec<LinkAction>>),
}

impl Lowerer<'_> {
    pub(super) fn link(
        &mut self,
        form: &Form,
        label: &[Form],
        actions: &[Form],
    ) -> Option<Vec<Words>> {
        let Some(first) = actions.first() else {
            let hint = r#"write ("Link text" (go cellar)); if this is text for the page, leave out its parentheses"#;
            return self.refuse(form, "this link does nothing", hint);
        };
        let blank = self.labelled(
            form,
            label,
            Action::going(first.items().map_or(form, |_| first)),
        );
        let actions = self.link_actions(actions).zip(actions.last());
        self.outcomes(blank?, actions?)
    }

    pub(super) fn exit(&mut self, form: &Form, example: &str) -> Option<Vec<Words>> {
        let Some([way, rest @ ..]) = form.items().filter(|parts| parts.len() > 1) else {
            let hint = format!("write {example}");
            return self.refuse(
                form,
                "an exit is a direction and a vertex, in parentheses",
                &hint,
            );
        };
        let direction = self.direction(way)?;
        let (target, actions) = if rest[0].symbol().is_some() {
            (&rest[0], &rest[1..])
        } else {
            (form, rest)
        };
        let actions = (self.link_actions(actions)?, rest.last()?);
        self.outcomes(
            LinkDraft::leading(direction, way.origin, Action::going(target)),
            actions,
        )
    }

    pub(crate) fn direction(&mut self, form: &Form) -> Option<Direction> {
        let word = form
            .symbol()
            .or(form.text())
            .unwrap_or_default()
            .replace('-', "");
        Direction::named(&word).or_else(|| {
            let names = Direction::ALL
                .map(|(.., name)| name)
                .into_iter()
                .filter(|_| word.len() > 2);
            let labels = Direction::ALL.map(|(_, label, _)| label).join(", ");
            let error = Diagnostic::error(Code::UnknownName, "this is not a direction")
                .suggest(&word, names);
            self.report(form, || error.hint(format!("the directions are {labels}")))
        })
    }

    /// A link with these words. `whole` is the form that they are in.
    pub(super) fn labelled(
        &mut self,
        whole: &Form,
        label: &[Form],
        mut action: Action,
    ) -> Option<LinkDraft> {
        let Some(first) = label.first().filter(|first| {
            (self.is_words(first) || first.calls("use"))
                && (label.len() > 1 || first.text() != Some(""))
        }) else {
            let place = label.first().unwrap_or(whole);
            return self.refuse(
                place,
                "a link needs words to click on",
                r#"write ("Link text" (go cellar))"#,
            );
        };
        if let ([_], Some(words)) = (label, first.text()) {
            return Some(LinkDraft::new(
                &self.spun(first, words, Opening::Phrase),
                first.origin,
                action,
            ));
        }
        let (words, mentions) = self.label(whole, label)?;
        action.mentions.extend(mentions);
        let mut link = LinkDraft::new(&label_text(&words, &Start), first.origin, action);
        if words.fixed().is_none() {
            (link.direction, link.text.computed_label) = (None, Some(words));
        }
        Some(link)
    }

    fn link_actions(&mut self, forms: &[Form]) -> Option<Vec<LinkAction>> {
        let lowered = self.each(forms, |this, form| match form.call() {
            _ if this.is_words(form) && form.text().is_none() => {
                let hint = r#"for a link whose words vary, write (choice "Pay" (show fare) (go ferry)); for a message, (say …)"#;
                this.refuse(form, "this is text, where an action belongs", hint)
            }
            Some((_, word, rest)) if is_conditional(word) => {
                let clauses = this.conditional((form, word, rest), |this, forms| {
                    let actions = this.link_actions(forms)?;
                    this.at_once(Action::nothing(form.origin), plain_ones(&actions)).map(|_| actions)
                });
                Some(vec![LinkAction::Conditional(clauses?)])
            }
            _ if form.calls("use") => this.expand(form, Self::link_actions),
            _ => Some(vec![LinkAction::Plain(this.action(form)?, form.origin)]),
        });
        Some(lowered?.into_iter().flatten().collect())
    }

    /// `last` is the last of the link's forms.
    fn outcomes(
        &mut self,
        mut link: LinkDraft,
        (actions, last): (Vec<LinkAction>, &Form),
    ) -> Option<Vec<Words>> {
        let plain = self.at_once(link.action.clone(), plain_ones(&actions))?;
        match outcome_count(&actions) {
            _ if actions
                .iter()
                .all(|action| matches!(action, LinkAction::Plain(..))) =>
            {
                self.check_together(last, &plain)?;
                Some(vec![offering(LinkDraft {
                    action: plain,
                    ..link
                })])
            }
            ..=MOST_OUTCOMES => {
                // An exit's own target gives way to one under a condition, as a `go` does.
                let exit = Action {
                    target: link.action.target.take(),
                    ..Action::nothing(link.action.origin)
                };
                let exit = LinkAction::Plain(exit, link.label);
                self.decide(link, [vec![&exit], in_reverse(&actions)].concat(), last)
            }
            _ => {
                let message = format!(
                    "the conditions in this link can fall in more than {} ways",
                    with_commas(MOST_OUTCOMES)
                );
                let hint = "go to a vertex that has them as its own actions, where they are taken one after the other";
                self.report_at(link.label, || {
                    Diagnostic::error(Code::Limit, message).hint(hint)
                });
                None
            }
        }
    }

    /// Adds the `waiting` actions to a link, the last first, and forks it at each condition.
    fn decide(
        &mut self,
        mut link: LinkDraft,
        mut waiting: Vec<&LinkAction>,
        last: &Form,
    ) -> Option<Vec<Words>> {
        while let Some(next) = waiting.pop() {
            self.spend(link.label, 1)?;
            match next {
                LinkAction::Plain(action, _) => link.action = followed_by(link.action, action),
                LinkAction::Conditional(clauses) => {
                    let fork = |(test, actions): &(Test, Vec<LinkAction>)| {
                        let rest = [waiting.clone(), in_reverse(actions)].concat();
                        let links =
                            self.deeper(last, |this| this.decide(link.clone(), rest, last))?;
                        Some(Words::When(test.clone(), links))
                    };
                    return clauses.iter().map(fork).collect();
                }
            }
        }
        self.check_together(last, &link.action)
            .map(|()| vec![offering(link)])
    }
}

pub(super) fn offering(link: LinkDraft) -> Words {
    let blank = TextRun::new(Piece::default(), link.label);
    TextRun {
        link: Some(link),
        ..blank
    }
    .into()
}

fn plain_ones(actions: &[LinkAction]) -> impl Iterator<Item = (Action, Origin)> {
    actions.iter().filter_map(|action| match action {
        LinkAction::Plain(action, origin) => Some((action.clone(), *origin)),
        LinkAction::Conditional(_) => None,
    })
}

fn outcome_count(actions: &[LinkAction]) -> u64 {
    let of_one = |action: &LinkAction| match action {
        LinkAction::Plain(..) => 1,
        LinkAction::Conditional(clauses) => clauses
            .iter()
            .map(|(_, inner)| outcome_count(inner))
            .fold(0, u64::saturating_add),
    };
    actions.iter().map(of_one).fold(1, u64::saturating_mul)
}

/// The order in which actions wait. One with a target is taken last, so that one under a condition can come before it.
fn in_reverse(actions: &[LinkAction]) -> Vec<&LinkAction> {
    let mut order = Vec::from_iter(actions.iter().rev());
    order.sort_by_key(|action| {
        !matches!(
            action,
            LinkAction::Plain(
                Action {
                    target: Some(_),
                    ..
                },
                _
            )
        )
    });
    order
}

/// The first target counts. Two changes of one number add up, and of one property the later counts.
fn followed_by(earlier: Action, later: &Action) -> Action {
    if earlier.target.is_some() && later.target.is_some() {
        return earlier;
    }
    let mut later = later.clone();
    for effect in &mut later.effects {
        if let Effect::Set(number, value) = effect {
            let so_far = earlier
                .effects
                .iter()
                .find(|old| old.subject() == Some(&number.name))
                .and_then(Effect::value);
            let own = |read: &Variable| so_far.clone().filter(|_| *read.name() == number.name);
            *value = Arc::new(value.replacing(&own));
        }
    }
    earlier.along_with(&later)
}
