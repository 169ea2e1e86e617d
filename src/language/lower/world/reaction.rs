//! Reactions, and the commands that set them off.

use super::super::text::TEXT_FORMS;
use super::super::{Lowering, items, look_up, text};
use crate::language::world::{ItemId, Kind, Pattern, Reaction, ReactionKind, Second, Trigger, Verb};
use crate::language::{Action, Expr};
use crate::syntax::Form;

pub(super) const REACTION_KINDS: [(&str, ReactionKind); 4] = [
    ("refuse", ReactionKind::Refuse),
    ("prevent", ReactionKind::Prevent),
    ("instead", ReactionKind::Instead),
    ("after", ReactionKind::After),
];

impl Lowering<'_> {
    /// `owner` is the item whose form it is.
    pub(super) fn reaction(
        &mut self,
        form: &Form,
        kind: ReactionKind,
        owner: Option<ItemId>,
    ) -> Option<Reaction> {
        let (_, word, rest) = self.call(form)?;
        let Some((trigger, body @ [_, ..])) =
            rest.split_first().filter(|(trigger, _)| text(trigger).is_none())
        else {
            return self.misshapen(form, word, &format!(r#"({word} take "Some text.")"#));
        };
        let trigger = match self.call(trigger) {
            Some((head, _, spared)) if self.is_word(head, "any-but") => {
                self.each(spared, |this, pattern| this.pattern(pattern, None)).map(Trigger::AllBut)
            }
            _ => self.pattern(trigger, owner.filter(|&owner| owner != ItemId::PLAYER)).map(Trigger::Only),
        };
        self.reacting(form, kind, trigger, body)
    }

    pub(super) fn reacting(
        &mut self,
        form: &Form,
        kind: ReactionKind,
        trigger: Option<Trigger>,
        body: &[Form],
    ) -> Option<Reaction> {
        // As a vertex's description is written.
        let lines = body
            .first()
            .and_then(items)
            .filter(|lines| !lines.is_empty() && lines.iter().all(|line| text(line).is_some()));
        let (words, actions) = lines.map_or_else(|| self.split_words(body), |lines| (lines, &body[1..]));
        if let (ReactionKind::Refuse, Some(action)) = (kind, actions.first()) {
            let hint = "if the player tries and something comes of it, write `prevent` or `instead`";
            return self.refuse(action, "a refusal changes nothing, and has only words", hint);
        }
        let said =
            if words.is_empty() { Action::nothing(self.origin(form)) } else { self.saying(form, words)? };
        let action = self.actions(said, actions)?;
        Some(Reaction {
            kind,
            trigger: trigger?,
            when: Expr::TRUE,
            action,
            origin: self.origin(form),
            parent: None,
        })
    }

    /// The running text that `forms` start with, and the rest.
    pub(super) fn split_words<'f>(&self, forms: &'f [Form]) -> (&'f [Form], &'f [Form]) {
        let is_words = |form: &&Form| {
            text(form).is_some()
                || self.call(form).is_some_and(|(_, word, _)| look_up(&TEXT_FORMS, word).is_some())
        };
        forms.split_at(forms.iter().take_while(is_words).count())
    }

    fn pattern(&mut self, form: &Form, owner: Option<ItemId>) -> Option<Pattern> {
        let world = &self.symbols.world;
        let Some((head, nouns)) = items(form).map_or(Some((form, &[][..])), <[Form]>::split_first) else {
            return self.refuse(form, "this names no verb", "write take, (put coin slot) or any");
        };
        let kind = self.symbol(head).and_then(|word| look_up(&Kind::ALL, word));
        let verb =
            if kind.is_some() || self.is_word(head, "any") { None } else { Some(self.verb_in(world, head)?) };
        let takes = verb.map_or(Second::Optional, |verb| world.second(verb));
        let mut pattern = Pattern { verb, kind, ..Pattern::default() };
        let mut noun = |form: &Form| {
            if self.is_word(form, "any") { Some(None) } else { self.item_named(form).map(Some) }
        };
        match (takes, nouns) {
            (Second::NoNoun, []) => {}
            (_, []) => pattern.involving = owner,
            (_, [way]) if verb == Some(Verb::Go) => pattern.direction = Some(self.direction(way)?),
            (Second::None | Second::Means | Second::Optional | Second::Needed, [first]) => {
                pattern.noun = noun(first)?
            }
            (Second::Means | Second::Optional | Second::Needed, [first, second]) => {
                (pattern.noun, pattern.second) = (noun(first)?, noun(second)?);
            }
            _ => {
                let message = format!("`{}` does not take so many nouns", self.symbol(head)?);
                return self.refuse(
                    form,
                    &message,
                    "name only items, as in (put coin slot), with no `in` or `to`",
                );
            }
        }
        Some(pattern)
    }
}
