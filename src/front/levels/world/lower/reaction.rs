//! Reactions, and the commands that set them off.

use super::WorldForms;
use super::lookup::item_in;
use super::verb::verb_in;
use crate::front::levels::core::{Action, Lowerer, look_up};
use crate::front::levels::world::behaviour::{Pattern, Reaction, ReactionKind, Trigger};
use crate::front::levels::world::command::VerbKind;
use crate::front::levels::world::{ItemId, Second, Verb};
use crate::front::syntax::Form;
use crate::model::program::Expr;

pub(super) const REACTION_KINDS: [(&str, ReactionKind); 4] = [
    ("refuse", ReactionKind::Refuse),
    ("prevent", ReactionKind::Prevent),
    ("instead", ReactionKind::Instead),
    ("after", ReactionKind::After),
];

impl WorldForms<'_> {
    /// `owner` is the item whose form it is.
    pub(super) fn reaction(
        &self,
        cx: &mut Lowerer<'_>,
        form: &Form,
        kind: ReactionKind,
        owner: Option<ItemId>,
    ) -> Option<Reaction> {
        let (_, word, rest) = form.call()?;
        let Some((trigger, body @ [_, ..])) = rest
            .split_first()
            .filter(|(trigger, _)| trigger.text().is_none())
        else {
            return cx.misshapen(form, word, &format!(r#"({word} take "Some text.")"#));
        };
        let trigger = match trigger.call() {
            Some((head, _, spared)) if head.is("any-but") => cx
                .each(spared, |cx, pattern| self.pattern(cx, pattern, None))
                .map(Trigger::AllBut),
            _ => self
                .pattern(cx, trigger, owner.filter(|&owner| owner != ItemId::PLAYER))
                .map(Trigger::Only),
        };
        self.reacting(cx, form, kind, trigger, body)
    }

    pub(super) fn reacting(
        &self,
        cx: &mut Lowerer<'_>,
        form: &Form,
        kind: ReactionKind,
        trigger: Option<Trigger>,
        body: &[Form],
    ) -> Option<Reaction> {
        // As a vertex's description is written.
        let lines = body
            .first()
            .and_then(Form::items)
            .filter(|lines| !lines.is_empty() && lines.iter().all(|line| line.text().is_some()));
        let (words, actions) =
            lines.map_or_else(|| cx.split_words(body), |lines| (lines, &body[1..]));
        if let (ReactionKind::Refuse, Some(action)) = (kind, actions.first()) {
            let hint =
                "if the player tries and something comes of it, write `prevent` or `instead`";
            return cx.refuse(
                action,
                "a refusal changes nothing, and has only words",
                hint,
            );
        }
        let said = if words.is_empty() {
            Action::nothing(form.origin)
        } else {
            cx.saying(form, words)?
        };
        let action = cx.actions(said, actions)?;
        let (trigger, origin) = (trigger?, form.origin);
        Some(Reaction {
            kind,
            trigger,
            when: Expr::TRUE,
            action,
            origin,
            parent: None,
        })
    }

    fn pattern(&self, cx: &mut Lowerer<'_>, form: &Form, owner: Option<ItemId>) -> Option<Pattern> {
        let world = self.world;
        let Some((head, nouns)) = form
            .items()
            .map_or(Some((form, &[][..])), <[Form]>::split_first)
        else {
            return cx.refuse(
                form,
                "this names no verb",
                "write take, (put coin slot) or any",
            );
        };
        let kind = head.symbol().and_then(|word| look_up(&VerbKind::ALL, word));
        let verb = if kind.is_some() || head.is("any") {
            None
        } else {
            Some(verb_in(cx, world, head)?)
        };
        let takes = verb.map_or(Second::Optional, |verb| world.second(verb));
        let mut pattern = Pattern {
            verb,
            kind,
            ..Pattern::default()
        };
        let mut noun = |form: &Form| {
            if form.is("any") {
                Some(None)
            } else {
                item_in(cx, self.world, form).map(Some)
            }
        };
        match (takes, nouns) {
            (Second::NoNoun, []) => {}
            (_, []) => pattern.involving = owner,
            (_, [way]) if verb == Some(Verb::Go) => pattern.direction = Some(cx.direction(way)?),
            (Second::None | Second::Means | Second::Optional | Second::Needed, [first]) => {
                pattern.noun = noun(first)?
            }
            (Second::Means | Second::Optional | Second::Needed, [first, second]) => {
                (pattern.noun, pattern.second) = (noun(first)?, noun(second)?);
            }
            _ => {
                let message = format!("`{}` does not take so many nouns", head.symbol()?);
                let hint = "name only items, as in (put coin slot), with no `in` or `to`";
                return cx.refuse(form, &message, hint);
            }
        }
        Some(pattern)
    }
}
