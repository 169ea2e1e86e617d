//! How an item behaves: its reactions and replies, what the player believes of it, and its steps.

use super::super::{Lowering, Scope, items, look_up, text};
use super::Declared;
use super::item::is_trait;
use super::name::NAME_FORMS;
use super::reaction::REACTION_KINDS;
use crate::language::world::{Behaviour, ItemId, Pattern, ReactionKind, Step, Trigger, Verb};
use crate::language::{Action, Effect, Expr};
use crate::syntax::Form;

const REPLIES: [(&str, Verb); 3] =
    [("description", Verb::Examine), ("reads", Verb::Read), ("says", Verb::Talk)];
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

impl<'a> Lowering<'a> {
    /// One for each item. A verb's reactions apply everywhere, as the player's do.
    pub(in crate::language) fn behaviours(&mut self, declared: &[Declared<'a>]) -> Vec<Behaviour> {
        let mut behaviours: Vec<Behaviour> = self.symbols.world.ids().map(|_| Behaviour::default()).collect();
        for &Declared { file, item, forms } in declared {
            (self.source, self.scope) = (&file.source, Scope::default());
            let owner = item.unwrap_or(ItemId::PLAYER);
            // What the player believes hides what is true.
            let is_belief =
                |form: &&Form| self.call(form).is_some_and(|(head, ..)| self.is_word(head, "seems"));
            let (beliefs, others): (Vec<&Form>, Vec<&Form>) = forms.iter().partition(is_belief);
            for form in beliefs.into_iter().filter(|_| item.is_some()).chain(others) {
                self.behaviour(&mut behaviours[owner.0], owner, (&Expr::TRUE, Nesting::Top), form);
            }
        }
        behaviours
    }

    /// A condition, whose names count as used wherever the item may be.
    fn item_test(&mut self, behaviour: &mut Behaviour, form: &Form) -> Expr {
        self.scope.is_item_test = true;
        let guard = self.guard(form);
        self.scope.is_item_test = false;
        behaviour.mentions.append(&mut self.scope.mentions);
        guard.map_or(Expr::FALSE, |guard| Expr::of_guard(&guard))
    }

    fn behaviour(
        &mut self,
        behaviour: &mut Behaviour,
        owner: ItemId,
        (when, nesting): (&Expr, Nesting),
        form: &Form,
    ) -> Option<()> {
        let Some((head, word, rest)) = self.call(form) else {
            (nesting != Nesting::Top).then_some(())?;
            return self.refuse(form, "this is not a reaction", r#"write (description "Some text.")"#);
        };
        let condition = rest.split_first().filter(|(condition, _)| text(condition).is_none());
        let mut reaction = match (
            word.to_ascii_lowercase().as_str(),
            look_up(&REACTION_KINDS, word),
            look_up(&REPLIES, word),
        ) {
            (_, Some(kind), _) => self.reaction(form, kind, Some(owner))?,
            (_, _, Some(_)) if rest.is_empty() => {
                return self.misshapen(form, word, &format!(r#"({word} "Some text.")"#));
            }
            (_, _, Some(verb)) => {
                let pattern = Pattern { verb: Some(verb), involving: Some(owner), ..Pattern::default() };
                self.reacting(form, ReactionKind::Reply, Some(Trigger::Only(pattern)), rest)?
            }
            ("when", ..) => {
                let Some((condition, body)) = condition else {
                    return self.misshapen(form, word, r#"(when (lit lamp) (description "It hisses."))"#);
                };
                let when = when.clone() & self.item_test(behaviour, condition);
                body.iter()
                    .for_each(|form| _ = self.behaviour(behaviour, owner, (&when, Nesting::When), form));
                return Some(());
            }
            ("cond", ..) => return self.first_of(behaviour, owner, when.clone(), rest),
            ("seems", ..) if nesting == Nesting::Top => {
                let test =
                    condition.map_or(Expr::FALSE, |(condition, _)| self.item_test(behaviour, condition));
                behaviour.beliefs.push(test.clone());
                let Some((_, body @ [_, ..])) = condition else {
                    return self.misshapen(form, word, r#"(seems (not bitten) (name "gold coin"))"#);
                };
                self.scope.is_belief = true;
                body.iter()
                    .for_each(|form| _ = self.behaviour(behaviour, owner, (&test, Nesting::Belief), form));
                self.scope.is_belief = false;
                return Some(());
            }
            ("known", ..) if nesting == Nesting::Top => {
                let Some((condition, [])) = condition else {
                    return self.misshapen(form, word, "(known searched)");
                };
                behaviour.known = behaviour.known.clone() & self.item_test(behaviour, condition);
                return Some(());
            }
            (kind @ ("route" | "script"), ..) if nesting == Nesting::Top => {
                let is_own = behaviour.steps.is_empty() && self.symbols.world[owner].is_walker;
                let steps = rest.iter().take(self.symbols.world[owner].places.len()).filter(|_| is_own);
                let steps: Vec<Step> = steps.map(|step| self.step(behaviour, step)).collect();
                behaviour.steps.extend(steps);
                behaviour.goes_round = kind == "route";
                return Some(());
            }
            _ if nesting == Nesting::Top => return Some(()),
            (name, ..) if nesting == Nesting::Belief && NAME_FORMS.contains(&name) => return Some(()),
            (name, ..) if is_trait(name) || NAME_FORMS.contains(&name) || BEHAVIOUR_FORMS.contains(&name) => {
                let hint = "only descriptions and reactions can; to stop an action at times, write `prevent`";
                return self.refuse(head, &format!("`{word}` cannot depend on a condition"), hint);
            }
            _ => return self.unknown_form(head, &BEHAVIOUR_FORMS[..9], "under an item's condition"),
        };
        self.afford(form, when.cost())?;
        let is_hidden = reaction.kind == ReactionKind::Reply && !self.scope.is_belief;
        reaction.when = when.clone() & !Expr::any_of(behaviour.beliefs.iter().filter(|_| is_hidden).cloned());
        behaviour.reactions.push(reaction);
        Some(())
    }

    fn first_of(
        &mut self,
        behaviour: &mut Behaviour,
        owner: ItemId,
        mut open: Expr,
        clauses: &[Form],
    ) -> Option<()> {
        for clause in clauses {
            let Some((condition, body)) = items(clause).and_then(<[Form]>::split_first) else {
                return self.misshapen(
                    clause,
                    "cond",
                    r#"(cond (fed (says "Thanks.")) (else (says "Go away.")))"#,
                );
            };
            let test = if self.is_word(condition, "else") {
                Expr::TRUE
            } else {
                self.item_test(behaviour, condition)
            };
            let when = open.clone() & test.clone();
            self.afford(clause, when.cost())?;
            body.iter().for_each(|form| _ = self.behaviour(behaviour, owner, (&when, Nesting::When), form));
            open = open & !test;
        }
        Some(())
    }

    fn step(&mut self, behaviour: &mut Behaviour, form: &Form) -> Step {
        let mut step = Step { words: None, until: Expr::TRUE, deeds: Vec::new() };
        let (words, rest) =
            self.split_words(items(form).and_then(|parts| parts.get(1..)).unwrap_or_default());
        if !words.is_empty()
            && let Some((message, mentions)) = self.message(form, words)
        {
            step.words = Some((message, self.origin(&words[0])));
            behaviour.mentions.extend(mentions);
        }
        for part in rest {
            let (test, actions) = match self.call(part) {
                Some((head, _, [condition])) if self.is_word(head, "until") => {
                    step.until = step.until & self.item_test(behaviour, condition);
                    continue;
                }
                Some((head, _, [condition, actions @ ..])) if self.is_word(head, "when") => {
                    (self.item_test(behaviour, condition), actions)
                }
                _ => (Expr::TRUE, std::slice::from_ref(part)),
            };
            let Some(mut deed) = self.actions(Action::nothing(self.origin(part)), actions) else { continue };
            if deed.target.is_some()
                || deed.message.is_some()
                || deed.effects.iter().any(|e| matches!(e, Effect::KeepOnly(_)))
            {
                let hint = r#"a step looks like (pantry "Some text." (move spoon butler) (until rung))"#;
                self.refuse::<()>(part, "a step cannot move the player or show a message", hint);
                continue;
            }
            behaviour.mentions.append(&mut deed.mentions);
            step.deeds.push((test, deed));
        }
        step
    }
}
