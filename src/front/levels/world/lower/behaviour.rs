//! How an item behaves: its reactions and replies, what the player believes of it, and its steps.

use super::WorldForms;
use super::declare::Declared;
use super::item::is_trait;
use super::name::NAME_FORMS;
use super::reaction::REACTION_KINDS;
use crate::front::levels::core::{Action, Lowerer, Scope, look_up};
use crate::front::levels::world::behaviour::{Behaviour, Pattern, ReactionKind, Step, Trigger};
use crate::front::levels::world::{ItemId, ItemKind, Verb};
use crate::front::syntax::Form;
use crate::model::program::{Effect, Expr};

const REPLIES: [(&str, Verb); 3] = [
    ("description", Verb::Examine),
    ("reads", Verb::Read),
    ("says", Verb::Talk),
];
pub(super) const BEHAVIOUR_FORMS: [&str; 11] = [
    "description",
    "reads",
    "says",
    "refuse",
    "prevent",
    "instead",
    "after",
    "when",
    "cond",
    "known",
    "seems",
];

/// What the forms being read stand in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Nesting {
    Top,
    When,
    Belief,
}

impl WorldForms<'_> {
    /// Gives the behaviour of each item. A verb's reactions apply everywhere, as the player's do.
    pub(crate) fn behaviours(
        &self,
        cx: &mut Lowerer<'_>,
        declared: &[Declared<'_>],
    ) -> Vec<Behaviour> {
        let mut behaviours: Vec<Behaviour> =
            self.world.ids().map(|_| Behaviour::default()).collect();
        self.is_behaviour.set(true);
        for &Declared { item, verb, forms } in declared {
            cx.scope = Scope::default();
            let owner = item.unwrap_or(ItemId::PLAYER);
            // What the player believes hides what is true.
            let is_belief = |form: &&Form| form.calls("seems");
            let (beliefs, others): (Vec<&Form>, Vec<&Form>) = forms.iter().partition(is_belief);
            for form in beliefs.into_iter().filter(|_| item.is_some()).chain(others) {
                let behaviour = &mut behaviours[owner.0];
                match (form.items(), verb) {
                    (Some([_, condition]), Some(verb)) if form.calls("known") => {
                        let known = self.item_test(cx, behaviour, condition);
                        behaviour.known_verbs.push((verb, known));
                    }
                    _ if item.is_none() && form.calls("known") => {}
                    _ => {
                        _ = self.behaviour(cx, behaviour, owner, (&Expr::TRUE, Nesting::Top), form)
                    }
                }
            }
        }
        self.is_behaviour.set(false);
        behaviours
    }

    /// Lowers a condition, whose names count as used wherever the item may be.
    fn item_test(&self, cx: &mut Lowerer<'_>, behaviour: &mut Behaviour, form: &Form) -> Expr {
        self.is_item_test.set(true);
        let guard = cx.guard(form);
        self.is_item_test.set(false);
        behaviour.mentions.append(&mut cx.scope.mentions);
        guard.map_or(Expr::FALSE, |guard| Expr::of_guard(&guard))
    }

    fn behaviour(
        &self,
        cx: &mut Lowerer<'_>,
        behaviour: &mut Behaviour,
        owner: ItemId,
        (when, nesting): (&Expr, Nesting),
        form: &Form,
    ) -> Option<()> {
        let Some((head, word, rest)) = form.call() else {
            (nesting != Nesting::Top).then_some(())?;
            return cx.refuse(
                form,
                "this is not a reaction",
                r#"write (description "Some text.")"#,
            );
        };
        let condition = rest
            .split_first()
            .filter(|(condition, _)| condition.text().is_none());
        let lower = word.to_ascii_lowercase();
        let mut reaction = match (
            lower.as_str(),
            look_up(&REACTION_KINDS, word),
            look_up(&REPLIES, word),
        ) {
            (_, Some(kind), _) => self.reaction(cx, form, kind, Some(owner))?,
            (_, _, Some(_)) if rest.is_empty() => {
                return cx.misshapen(form, word, &format!(r#"({word} "Some text.")"#));
            }
            (_, _, Some(verb)) => {
                let pattern = Pattern {
                    verb: Some(verb),
                    involving: Some(owner),
                    ..Pattern::default()
                };
                self.reacting(
                    cx,
                    form,
                    ReactionKind::Reply,
                    Some(Trigger::Only(pattern)),
                    rest,
                )?
            }
            ("when", ..) => {
                let Some((condition, body)) = condition else {
                    return cx.misshapen(
                        form,
                        word,
                        r#"(when (lit lamp) (description "It hisses."))"#,
                    );
                };
                let when = when.clone() & self.item_test(cx, behaviour, condition);
                body.iter().for_each(|form| {
                    _ = self.behaviour(cx, behaviour, owner, (&when, Nesting::When), form)
                });
                return Some(());
            }
            ("cond", ..) => return self.first_of(cx, behaviour, owner, when.clone(), rest),
            ("seems", ..) if nesting == Nesting::Top => {
                let test = condition.map_or(Expr::FALSE, |(condition, _)| {
                    self.item_test(cx, behaviour, condition)
                });
                behaviour.beliefs.push(test.clone());
                let Some((_, body @ [_, ..])) = condition else {
                    return cx.misshapen(form, word, r#"(seems (not bitten) (name "gold coin"))"#);
                };
                self.is_belief.set(true);
                body.iter().for_each(|form| {
                    _ = self.behaviour(cx, behaviour, owner, (&test, Nesting::Belief), form)
                });
                self.is_belief.set(false);
                return Some(());
            }
            ("known", ..) if nesting == Nesting::Top => {
                let Some((condition, [])) = condition else {
                    return cx.misshapen(form, word, "(known searched)");
                };
                behaviour.known =
                    behaviour.known.clone() & self.item_test(cx, behaviour, condition);
                return Some(());
            }
            (kind @ ("route" | "script"), ..) if nesting == Nesting::Top => {
                let is_own = behaviour.steps.is_empty() && self.world[owner].is_walker;
                let steps = rest
                    .iter()
                    .take(self.world[owner].places.len())
                    .filter(|_| is_own);
                let steps: Vec<Step> = steps.map(|step| self.step(cx, behaviour, step)).collect();
                behaviour.steps.extend(steps);
                behaviour.goes_round = kind == "route";
                return Some(());
            }
            _ if nesting == Nesting::Top => return Some(()),
            (name, ..) if nesting == Nesting::Belief && NAME_FORMS.contains(&name) => {
                return Some(());
            }
            (name, ..)
                if is_trait(name)
                    || NAME_FORMS.contains(&name)
                    || BEHAVIOUR_FORMS.contains(&name) =>
            {
                let hint = "only descriptions and reactions can; to stop an action at times, write `prevent`";
                return cx.refuse(
                    head,
                    &format!("`{word}` cannot depend on a condition"),
                    hint,
                );
            }
            _ => return cx.unknown_form(head, &BEHAVIOUR_FORMS[..9], "under an item's condition"),
        };
        if self.world[owner].kind == ItemKind::Topic {
            let hint =
                r#"give it to whoever is asked, as in (instead (ask keeper storm) "She shrugs.")"#;
            return cx.refuse(
                head,
                &format!("a topic is in no room, so it cannot have `{word}`"),
                hint,
            );
        }
        cx.afford(form, when.cost())?;
        let is_hidden = reaction.kind == ReactionKind::Reply && !self.is_belief.get();
        reaction.when =
            when.clone() & !Expr::any_of(behaviour.beliefs.iter().filter(|_| is_hidden).cloned());
        behaviour.reactions.push(reaction);
        Some(())
    }

    fn first_of(
        &self,
        cx: &mut Lowerer<'_>,
        behaviour: &mut Behaviour,
        owner: ItemId,
        mut open: Expr,
        clauses: &[Form],
    ) -> Option<()> {
        for clause in clauses {
            let Some((condition, body)) = clause.items().and_then(<[Form]>::split_first) else {
                let example = r#"(cond (fed (says "Thanks.")) (else (says "Go away.")))"#;
                return cx.misshapen(clause, "cond", example);
            };
            let test = if condition.is("else") {
                Expr::TRUE
            } else {
                self.item_test(cx, behaviour, condition)
            };
            let when = open.clone() & test.clone();
            cx.afford(clause, when.cost())?;
            body.iter().for_each(|form| {
                _ = self.behaviour(cx, behaviour, owner, (&when, Nesting::When), form)
            });
            open = open & !test;
        }
        Some(())
    }

    fn step(&self, cx: &mut Lowerer<'_>, behaviour: &mut Behaviour, form: &Form) -> Step {
        let mut step = Step {
            words: None,
            until: Expr::TRUE,
            deeds: Vec::new(),
        };
        let (words, rest) = cx.split_words(
            form.items()
                .and_then(|parts| parts.get(1..))
                .unwrap_or_default(),
        );
        if !words.is_empty()
            && let Some((message, mentions)) = cx.message(form, words)
        {
            step.words = Some((message, words[0].origin));
            behaviour.mentions.extend(mentions);
        }
        for part in rest {
            let (test, actions) = match part.call() {
                Some((head, _, [condition])) if head.is("until") => {
                    step.until = step.until & self.item_test(cx, behaviour, condition);
                    continue;
                }
                Some((head, _, [condition, actions @ ..])) if head.is("when") => {
                    (self.item_test(cx, behaviour, condition), actions)
                }
                _ => (Expr::TRUE, std::slice::from_ref(part)),
            };
            let Some(mut deed) = cx.actions(Action::nothing(part.origin), actions) else {
                continue;
            };
            if deed.target.is_some()
                || deed.message.is_some()
                || deed
                    .effects
                    .iter()
                    .any(|e| matches!(e, Effect::KeepOnly(_)))
            {
                let hint =
                    r#"a step looks like (pantry "Some text." (move spoon butler) (until rung))"#;
                cx.refuse::<()>(
                    part,
                    "a step cannot move the player or show a message",
                    hint,
                );
                continue;
            }
            behaviour.mentions.append(&mut deed.mentions);
            step.deeds.push((test, deed));
        }
        step
    }
}
