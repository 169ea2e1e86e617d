//! Lowers how each item behaves: its reactions and replies, what the player believes of it, and its
//! steps.

use super::attribute::ATTRIBUTES;
use super::declared::{Declared, Entity};
use super::forms::WorldForms;
use super::name::NAME_FORMS;
use super::reaction::{lower_reaction, lower_reaction_body};
use crate::front::levels::core::{Lowerer, Scope, look_up};
use crate::front::levels::world::behaviour::{
    Behaviour, KnownVerb, Pattern, REACTION_KINDS, Reaction, ReactionKind, Trigger,
};
use crate::front::levels::world::{ItemId, ItemKind, Verb};
use crate::front::syntax::Form;
use crate::model::program::Expr;

/// The forms that give the words for a command that succeeds, each with the verb that it answers.
const REPLIES: [(&str, Verb); 3] = [
    ("description", Verb::Examine),
    ("reads", Verb::Read),
    ("says", Verb::Talk),
];

/// The first words of the forms of a behaviour.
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

/// What a form stands directly in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Parent {
    Declaration,
    /// A `when`, or a clause of a `cond`.
    Condition,
    /// A `seems`.
    Belief,
}

impl WorldForms<'_> {
    /// Gives the behaviour of each item. A verb's forms become part of the player's behaviour, so
    /// its reactions apply everywhere.
    pub(crate) fn behaviours(
        &self,
        cx: &mut Lowerer<'_>,
        declared: &[Declared<'_>],
    ) -> Vec<Behaviour> {
        let mut behaviours: Vec<Behaviour> =
            self.world.ids().map(|_| Behaviour::default()).collect();
        self.is_in_behaviour.set(true);
        for declaration in declared {
            cx.scope = Scope::default();
            let owner = match declaration.entity {
                Entity::Item(id) => id,
                Entity::Verb(_) | Entity::Synonyms => ItemId::PLAYER,
            };
            let mut builder = BehaviourBuilder {
                forms: self,
                owner,
                behaviour: &mut behaviours[owner.0],
                is_in_belief: false,
            };
            match declaration.entity {
                Entity::Item(_) => builder.lower_item(cx, declaration.forms),
                Entity::Verb(verb) => builder.lower_verb(cx, Some(verb), declaration.forms),
                Entity::Synonyms => builder.lower_verb(cx, None, declaration.forms),
            }
        }
        self.is_in_behaviour.set(false);
        behaviours
    }
}

/// Adds the forms of one declaration to one item's behaviour.
struct BehaviourBuilder<'a> {
    forms: &'a WorldForms<'a>,
    owner: ItemId,
    behaviour: &'a mut Behaviour,
    /// Whether the forms being lowered are within a `seems`, however deep.
    is_in_belief: bool,
}

impl BehaviourBuilder<'_> {
    fn lower_item(&mut self, cx: &mut Lowerer<'_>, forms: &[Form]) {
        // What the player believes hides what is true, so the beliefs must be known first.
        let (beliefs, others): (Vec<&Form>, Vec<&Form>) =
            forms.iter().partition(|form| form.calls("seems"));
        for form in beliefs.into_iter().chain(others) {
            self.lower_form(cx, form, &Expr::TRUE, Parent::Declaration);
        }
    }

    /// `verb` is `None` if the declaration only has more words for another verb. The forms that a
    /// verb cannot have were reported when it was declared.
    fn lower_verb(&mut self, cx: &mut Lowerer<'_>, verb: Option<Verb>, forms: &[Form]) {
        for form in forms {
            if form.calls("known") {
                if let Some(verb) = verb
                    && let Some([_, condition]) = form.items()
                {
                    let when = self.lower_condition(cx, condition);
                    self.behaviour.known_verbs.push(KnownVerb { verb, when });
                }
            } else if !form.calls("seems") {
                self.lower_form(cx, form, &Expr::TRUE, Parent::Declaration);
            }
        }
    }

    fn lower_condition(&mut self, cx: &mut Lowerer<'_>, form: &Form) -> Expr {
        self.forms
            .lower_item_condition(cx, form, &mut self.behaviour.mentions)
    }

    fn lower_body(&mut self, cx: &mut Lowerer<'_>, body: &[Form], when: &Expr, parent: Parent) {
        for form in body {
            self.lower_form(cx, form, when, parent);
        }
    }

    /// Lowers a form that applies while `when` holds. A declaration's own forms have been checked
    /// already, so any of them that is no part of a behaviour is passed over.
    fn lower_form(
        &mut self,
        cx: &mut Lowerer<'_>,
        form: &Form,
        when: &Expr,
        parent: Parent,
    ) -> Option<()> {
        let is_top_level = parent == Parent::Declaration;
        let Some(call) = form.call() else {
            if is_top_level {
                return None;
            }
            let hint = r#"write (description "Some text.")"#;
            return cx.refuse(form, "this is not a reaction", hint);
        };
        let word = call.word;
        if let Some(kind) = look_up(&REACTION_KINDS, word) {
            let reaction = lower_reaction(cx, self.forms.world, form, kind, Some(self.owner))?;
            return self.add_reaction(cx, form, reaction, when);
        }
        if let Some(verb) = look_up(&REPLIES, word) {
            let reply = self.lower_reply(cx, form, verb)?;
            return self.add_reaction(cx, form, reply, when);
        }
        match word.to_ascii_lowercase().as_str() {
            "when" => self.lower_when(cx, form, when),
            "cond" => self.lower_cond(cx, call.arguments, when),
            "seems" if is_top_level => self.lower_belief(cx, form),
            "known" if is_top_level => self.lower_known(cx, form),
            keyword @ ("route" | "script") if is_top_level => {
                self.lower_steps(cx, call.arguments);
                self.behaviour.is_cyclic = keyword == "route";
                Some(())
            }
            _ if is_top_level => Some(()),
            keyword if parent == Parent::Belief && NAME_FORMS.contains(&keyword) => Some(()),
            keyword if is_item_form(keyword) => {
                let message = format!("`{word}` cannot depend on a condition");
                let hint = "only descriptions and reactions can; to stop an action at times, \
                            write `prevent`";
                cx.refuse(call.head, &message, hint)
            }
            _ => cx.unknown_form(call.head, &conditional_forms(), "under an item's condition"),
        }
    }

    fn lower_reply(&self, cx: &mut Lowerer<'_>, form: &Form, verb: Verb) -> Option<Reaction> {
        let call = form.call()?;
        let word = call.word;
        if call.arguments.is_empty() {
            return cx.misshapen(form, word, &format!(r#"({word} "Some text.")"#));
        }
        let trigger = Trigger::Only(Pattern {
            verb: Some(verb),
            involving: Some(self.owner),
            ..Pattern::default()
        });
        lower_reaction_body(cx, form, ReactionKind::Reply, Some(trigger), call.arguments)
    }

    fn add_reaction(
        &mut self,
        cx: &mut Lowerer<'_>,
        form: &Form,
        mut reaction: Reaction,
        when: &Expr,
    ) -> Option<()> {
        if self.forms.world[self.owner].kind == ItemKind::Topic {
            let call = form.call()?;
            let word = call.word;
            let message = format!("a topic is in no room, so it cannot have `{word}`");
            let hint =
                r#"give it to whoever is asked, as in (instead (ask keeper storm) "She shrugs.")"#;
            return cx.refuse(call.head, &message, hint);
        }
        cx.check_cost(form, when.cost())?;
        // An item's true replies are hidden while the player has any false belief about it.
        let is_hidden = if reaction.kind == ReactionKind::Reply && !self.is_in_belief {
            Expr::any_of(self.behaviour.beliefs.iter().cloned())
        } else {
            Expr::FALSE
        };
        reaction.when = when.clone() & !is_hidden;
        self.behaviour.reactions.push(reaction);
        Some(())
    }

    fn lower_when(&mut self, cx: &mut Lowerer<'_>, form: &Form, outer: &Expr) -> Option<()> {
        let call = form.call()?;
        let Some((condition, body)) = split_condition(call.arguments) else {
            let example = r#"(when (lit lamp) (description "It hisses."))"#;
            return cx.misshapen(form, call.word, example);
        };
        let when = outer.clone() & self.lower_condition(cx, condition);
        self.lower_body(cx, body, &when, Parent::Condition);
        Some(())
    }

    fn lower_cond(&mut self, cx: &mut Lowerer<'_>, clauses: &[Form], outer: &Expr) -> Option<()> {
        let mut undecided = outer.clone();
        for clause in clauses {
            let Some([condition, body @ ..]) = clause.items() else {
                let example = r#"(cond (fed (says "Thanks.")) (else (says "Go away.")))"#;
                return cx.misshapen(clause, "cond", example);
            };
            let holds = if condition.is("else") {
                Expr::TRUE
            } else {
                self.lower_condition(cx, condition)
            };
            let when = undecided.clone() & holds.clone();
            cx.check_cost(clause, when.cost())?;
            self.lower_body(cx, body, &when, Parent::Condition);
            undecided = undecided & !holds;
        }
        Some(())
    }

    /// Lowers a `seems`. Even a misshapen form adds a belief, since the item has a name for each.
    fn lower_belief(&mut self, cx: &mut Lowerer<'_>, form: &Form) -> Option<()> {
        let call = form.call()?;
        let (is_believed, body) = match split_condition(call.arguments) {
            Some((condition, body)) => (self.lower_condition(cx, condition), body),
            None => (Expr::FALSE, &[][..]),
        };
        self.behaviour.beliefs.push(is_believed.clone());
        if body.is_empty() {
            let example = r#"(seems (not bitten) (name "gold coin"))"#;
            return cx.misshapen(form, call.word, example);
        }
        self.is_in_belief = true;
        self.lower_body(cx, body, &is_believed, Parent::Belief);
        self.is_in_belief = false;
        Some(())
    }

    fn lower_known(&mut self, cx: &mut Lowerer<'_>, form: &Form) -> Option<()> {
        let call = form.call()?;
        let Some((condition, [])) = split_condition(call.arguments) else {
            return cx.misshapen(form, call.word, "(known searched)");
        };
        let is_known = self.lower_condition(cx, condition);
        self.behaviour.known = self.behaviour.known.clone() & is_known;
        Some(())
    }

    /// Lowers only the steps that were given places. Any other step is part of a form that has been
    /// reported already.
    fn lower_steps(&mut self, cx: &mut Lowerer<'_>, steps: &[Form]) {
        let actor = &self.forms.world[self.owner];
        if !actor.is_walker || !self.behaviour.steps.is_empty() {
            return;
        }
        for form in steps.iter().take(actor.places.len()) {
            let step = self
                .forms
                .lower_step(cx, form, &mut self.behaviour.mentions);
            self.behaviour.steps.push(step);
        }
    }
}

/// Splits off the condition that a form's arguments start with. A string is no condition.
fn split_condition(arguments: &[Form]) -> Option<(&Form, &[Form])> {
    arguments
        .split_first()
        .filter(|(condition, _)| condition.text().is_none())
}

/// Whether a word in lower case starts any of the forms that an item can have.
fn is_item_form(keyword: &str) -> bool {
    look_up(&ATTRIBUTES, keyword).is_some()
        || NAME_FORMS.contains(&keyword)
        || BEHAVIOUR_FORMS.contains(&keyword)
}

/// The first words of the forms that can stand under a condition.
fn conditional_forms() -> Vec<&'static str> {
    BEHAVIOUR_FORMS
        .into_iter()
        .filter(|word| !matches!(*word, "known" | "seems"))
        .collect()
}
