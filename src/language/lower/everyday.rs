//! The short forms that a vertex can hold.

use super::action::is_verb;
use super::text::{TEXT_FORMS, TextRun};
use super::vertex::{Enclosing, LinkDraft, Modifier, Vertex};
use super::world::{ROOM_FORMS, is_room_form};
use super::{Lowering, is_description, items, look_up, text, words_of};
use crate::diagnostic::{Code, Diagnostic, nearest};
use crate::digest::Digested;
use crate::language::file::Keyword;
use crate::language::level::{Mention, Use};
use crate::language::prose::Description;
use crate::language::world::Opening;
use crate::language::{Condition, Content, Direction, Effect, Expr, Placement};
use crate::syntax::{Form, Kind};

#[derive(Clone, Copy)]
enum Item {
    When,
    Cond,
    Once,
    Aside,
    Title,
    Exits,
}

/// Each with an example.
const ITEMS: [(&str, (Item, &str)); 6] = [
    ("when", (Item::When, r#"(when (lamp) "Some text." ("A link" (go cellar)))"#)),
    ("cond", (Item::Cond, r#"(cond ((lamp) "It is light.") (else "It is dark."))"#)),
    ("once", (Item::Once, r#"(once "Take the lamp" (add lamp))"#)),
    ("aside", (Item::Aside, r#"(aside "Read the sign" "Keep out.")"#)),
    ("title", (Item::Title, r#"(title "Café du Port")"#)),
    ("exits", (Item::Exits, "(exits (N hall) (D cellar))")),
];

impl Lowering<'_> {
    /// Whether a form is one of a vertex's own, and so cannot be meant as a description.
    pub(super) fn is_item(&self, form: &Form) -> bool {
        self.call(form).is_some_and(|(_, word, _)| {
            look_up(&ITEMS, word).is_some() || look_up(&TEXT_FORMS, word).is_some() || is_room_form(word)
        })
    }

    pub(super) fn items(&mut self, vertex: &mut Vertex, within: &Enclosing, forms: &[Form]) {
        // Loose words in a row are one mistake.
        for run in forms.chunk_by(|a, b| matches!((&a.kind, &b.kind), (Kind::Symbol, Kind::Symbol))) {
            self.scope.mentions.clear();
            self.item(vertex, within, &run[0]);
        }
    }

    fn item(&mut self, vertex: &mut Vertex, within: &Enclosing, form: &Form) -> Option<()> {
        self.spend(form, within.copies)?;
        let modifier = match (items(form), self.call(form)) {
            (Some([label, actions @ ..]), _) if text(label).is_some() => {
                Modifier::offering(self.link(form, label, actions)?)
            }
            (Some(_), None) => self.classic_modifier(form)?,
            (_, Some((head, word, rest))) if look_up(&TEXT_FORMS, word).is_none() => {
                match look_up(&ITEMS, word) {
                    Some(item) => return self.named_item(vertex, within, (form, word, rest), item),
                    None if is_room_form(word) => return self.room_form(within, form),
                    None => return self.unknown_item(head, word, rest),
                }
            }
            _ => {
                return self
                    .running_text(form)?
                    .into_iter()
                    .try_for_each(|told| self.tell(vertex, within, form, told));
            }
        };
        vertex.push(within, modifier);
        Some(())
    }

    fn named_item(
        &mut self,
        vertex: &mut Vertex,
        within: &Enclosing,
        (form, word, rest): (&Form, &str, &[Form]),
        (item, example): (Item, &str),
    ) -> Option<()> {
        match (item, rest, rest.first().and_then(text)) {
            (Item::When, [first, second, ..], None)
                if self.symbol(first).is_some() && self.symbol(second).is_some() =>
            {
                let (first, second) = (self.symbol(first)?, self.symbol(second)?);
                let hint = format!("write (when ({first} {second} …) …); text stands in double quotes");
                return self.refuse(form, "a condition of several words stands in parentheses", &hint);
            }
            (Item::When, [condition, body @ ..], None) => {
                let guard = self.guard(condition);
                self.branch(vertex, within, (condition, guard), body);
            }
            (Item::Cond, [_, ..], None) => self.cond(vertex, within.clone(), rest, example)?,
            (Item::Once, [label, actions @ ..], Some(_)) => {
                vertex.push(within, self.once(form, label, actions)?)
            }
            (Item::Aside, [label, words @ ..], Some(shown)) if !words.is_empty() && !shown.is_empty() => {
                let link = LinkDraft::new(
                    &self.spun(label, shown, Opening::Phrase),
                    self.origin(label),
                    self.saying(form, words)?,
                );
                vertex.push(within, Modifier::offering(link));
            }
            (Item::Title, [_], Some(title)) if within.parent.is_none() && vertex.title.is_none() => {
                vertex.title = Some(title.into());
            }
            (Item::Title, [_], Some(_)) => {
                return self.refuse(
                    form,
                    "a vertex has one title, whatever the player holds",
                    "for another heading, make another vertex",
                );
            }
            (Item::Exits, [_, ..], None) => {
                self.spend(form, within.copies * rest.len())?;
                let exits = self.each(rest, |this, exit| this.exit(exit, example))?;
                exits.into_iter().for_each(|exit| vertex.push(within, Modifier::offering(exit)));
            }
            _ => {
                return self.misshapen(form, word, example);
            }
        }
        Some(())
    }

    fn unknown_item(&mut self, head: &Form, word: &str, rest: &[Form]) -> Option<()> {
        let known = [
            words_of(&ITEMS),
            words_of(&TEXT_FORMS),
            Vec::from_iter(ROOM_FORMS.into_iter().filter(|_| self.scope.room.is_some())),
        ]
        .concat();
        let hint = match rest.first() {
            _ if is_verb(word) => format!(r#"an action belongs in a link, as in ("Link text" ({word} …))"#),
            _ if Keyword::named(word).is_some() => "it belongs outside any vertex".to_owned(),
            _ if word.eq_ignore_ascii_case("else") => "it belongs in a `cond`, as its last clause".to_owned(),
            Some(next)
                if is_description(self.source, next) && nearest(word, known.iter().copied()).is_none() =>
            {
                format!(
                    "if it is a new vertex, the one above lacks a `)`; if it is a condition, write (({word}) …)"
                )
            }
            _ => return self.unknown_form(head, &known, "in a vertex"),
        };
        self.report(head, || {
            Diagnostic::error(Code::UnknownForm, format!("`{word}` cannot stand here")).hint(hint)
        })
    }

    /// A modifier that shows nothing stands for the condition, so that a check reports it once.
    fn branch(
        &mut self,
        vertex: &mut Vertex,
        within: &Enclosing,
        (condition, guard): (&Form, Option<Vec<Condition>>),
        body: &[Form],
    ) {
        // A body under a broken condition is still read for errors, but no play may enter it.
        let guard = guard.unwrap_or_else(|| vec![Condition::against(&[])]);
        let mentions = std::mem::take(&mut self.scope.mentions);
        let inside =
            vertex.nest(within, Modifier { guard, mentions, ..Modifier::at(self.origin(condition)) });
        self.items(vertex, &inside, body);
    }

    fn cond(
        &mut self,
        vertex: &mut Vertex,
        mut within: Enclosing,
        clauses: &[Form],
        example: &str,
    ) -> Option<()> {
        for (at, clause) in clauses.iter().enumerate() {
            let Some([condition, body @ ..]) =
                items(clause).filter(|parts| parts.first().and_then(text).is_none())
            else {
                return self.refuse(
                    clause,
                    "a clause of `cond` starts with its condition",
                    &format!("write {example}"),
                );
            };
            let guard = match self.is_word(condition, "else") {
                true if at + 1 < clauses.len() => {
                    self.refuse(condition, "`else` comes last", "no clause after it could ever show")
                }
                true => Some(Vec::new()),
                false => self.guard(condition),
            };
            self.spend(clause, within.copies)?;
            let passed_over = Condition::against(guard.as_deref().unwrap_or_default());
            self.branch(vertex, &within, (condition, guard), body);
            within.require(passed_over);
        }
        Some(())
    }

    pub(super) fn link(&mut self, form: &Form, label: &Form, actions: &[Form]) -> Option<LinkDraft> {
        let Some(first) = actions.first() else {
            let hint =
                r#"write ("Link text" (go cellar)); if this is text for the page, leave out its parentheses"#;
            return self.refuse(form, "this link does nothing", hint);
        };
        let action = self.actions(self.going(items(first).map_or(form, |_| first)), actions)?;
        match text(label).filter(|label| !label.is_empty()) {
            Some(words) => {
                Some(LinkDraft::new(&self.spun(label, words, Opening::Phrase), self.origin(label), action))
            }
            None => {
                self.refuse(label, "a link needs words to click on", r#"write ("Link text" (go cellar))"#)
            }
        }
    }

    fn once(&mut self, form: &Form, label: &Form, actions: &[Form]) -> Option<Modifier> {
        let link = self.link(form, label, actions)?;
        let added = link
            .action
            .effects
            .iter()
            .find_map(|effect| if let Effect::Add(name) = effect { Some(name) } else { None });
        let Some(mention) = link
            .action
            .mentions
            .iter()
            .find(|mention| Some(&mention.name) == added && mention.usage == Use::Add)
        else {
            return self.refuse(
                form,
                "`once` needs an `add`, to remember that it has been done",
                r#"write (once "Ring" (add rung))"#,
            );
        };
        let (guard, mentions) = (
            vec![Condition::NotHeld(mention.name.clone())],
            vec![Mention { usage: Use::Test, ..mention.clone() }],
        );
        Some(Modifier { guard, mentions, ..Modifier::offering(link) })
    }

    fn exit(&mut self, form: &Form, example: &str) -> Option<LinkDraft> {
        let Some([way, rest @ ..]) = items(form).filter(|parts| parts.len() > 1) else {
            return self.refuse(
                form,
                "an exit is a direction and a vertex, in parentheses",
                &format!("write {example}"),
            );
        };
        let direction = self.direction(way)?;
        let (target, actions) =
            if self.symbol(&rest[0]).is_some() { (&rest[0], &rest[1..]) } else { (form, rest) };
        Some(LinkDraft::new(direction.label(), self.origin(way), self.actions(self.going(target), actions)?))
    }

    pub(super) fn direction(&mut self, form: &Form) -> Option<Direction> {
        let word = self.symbol(form).or(text(form)).unwrap_or_default().replace('-', "");
        let found = Direction::ALL
            .into_iter()
            .find(|(_, label, name)| [label, name].iter().any(|known| word.eq_ignore_ascii_case(known)));
        found.map(|(direction, ..)| direction).or_else(|| {
            self.report(form, || {
                Diagnostic::error(Code::UnknownName, "this is not a direction")
                    .suggest(
                        &word,
                        Direction::ALL.map(|(.., name)| name).into_iter().filter(|_| word.len() > 2),
                    )
                    .hint(format!(
                        "the directions are {}",
                        Direction::ALL.map(|(_, label, _)| label).join(", ")
                    ))
            })
        })
    }

    /// Each link that generated text can have becomes a modifier, which applies where the seed gives it.
    fn tell(&mut self, vertex: &mut Vertex, within: &Enclosing, form: &Form, told: TextRun) -> Option<()> {
        let TextRun { piece, origin, mut links, mentions } = told;
        self.spend(form, (1 + within.copies) * (1 + links.len()))?;
        let draw = match &piece.content {
            Content::Generated(generation) if !links.is_empty() => Some(Digested::new(generation.draw())),
            _ => None,
        };
        let link = if draw.is_none() { links.pop() } else { None };
        let inside = vertex.nest(
            within,
            Modifier { description: Description::Own(piece), link, mentions, ..Modifier::at(origin) },
        );
        for (position, mut link) in links.into_iter().enumerate() {
            link.text.placement = Placement::Generated(inside.parent?);
            let guard = vec![Condition::of(Expr::Drawn(draw.clone()?, position))];
            vertex.push(&inside, Modifier { guard, ..Modifier::offering(link) });
        }
        Some(())
    }
}
