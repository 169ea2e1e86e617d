//! The short forms that a vertex can hold.

use super::{
    Action, Description, Enclosing, Keyword, LinkDraft, Lowerer, Mention, Modifier, Opening, Position,
    TextRun, Use, VertexBuilder, VertexKind, is_description, look_up, words_of,
};
use crate::diagnostic::{Code, Diagnostic, nearest};
use crate::program::{Condition, Direction, Effect};
use crate::syntax::Form;

#[derive(Clone, Copy)]
enum BodyForm {
    When,
    Cond,
    Once,
    Aside,
    Title,
    Exits,
}

/// Each form, with an example.
const BODY_FORMS: [(&str, (BodyForm, &str)); 6] = [
    ("when", (BodyForm::When, r#"(when (lamp) "Some text." ("A link" (go cellar)))"#)),
    ("cond", (BodyForm::Cond, r#"(cond ((lamp) "It is light.") (else "It is dark."))"#)),
    ("once", (BodyForm::Once, r#"(once "Take the lamp" (add lamp))"#)),
    ("aside", (BodyForm::Aside, r#"(aside "Read the sign" "Keep out.")"#)),
    ("title", (BodyForm::Title, r#"(title "Café du Port")"#)),
    ("exits", (BodyForm::Exits, "(exits (N hall) (D cellar))")),
];

impl Lowerer<'_> {
    /// Whether a form is one of a vertex's own, and so cannot be meant as a description.
    pub(crate) fn is_body_form(&self, form: &Form) -> bool {
        form.call().is_some_and(|(_, word, _)| {
            look_up(&BODY_FORMS, word).is_some()
                || self.is_text_keyword(word)
                || self.extension(Position::Body, word).is_some()
        })
    }

    pub(crate) fn body(&mut self, vertex: &mut VertexBuilder, within: &Enclosing, forms: &[Form]) {
        // Loose words in a row are one mistake.
        for run in forms.chunk_by(|a, b| a.symbol().is_some() && b.symbol().is_some()) {
            self.scope.mentions.clear();
            self.body_form(vertex, within, &run[0]);
        }
    }

    fn body_form(&mut self, vertex: &mut VertexBuilder, within: &Enclosing, form: &Form) -> Option<()> {
        self.spend(form.origin, within.copies)?;
        let modifier = match (form.items(), form.call()) {
            (Some([label, actions @ ..]), _) if label.text().is_some() => {
                Modifier::offering(self.link(form, label, actions)?)
            }
            (Some(_), None) => self.classic_modifier(form)?,
            (_, Some((head, word, rest))) if !self.is_text_keyword(word) => {
                match look_up(&BODY_FORMS, word) {
                    Some(item) => return self.named_form(vertex, within, (form, word, rest), item),
                    None if let Some(extension) = self.extension(Position::Body, word) => {
                        return extension.body_form(self, within, form);
                    }
                    None => return self.unknown_body_form(head, word, rest),
                }
            }
            _ => {
                let runs = self.running_text(form)?;
                return runs.into_iter().try_for_each(|run| self.add_text(vertex, within, form, run));
            }
        };
        vertex.own.push(within, modifier);
        Some(())
    }

    fn named_form(
        &mut self,
        vertex: &mut VertexBuilder,
        within: &Enclosing,
        (form, word, rest): (&Form, &str, &[Form]),
        (item, example): (BodyForm, &str),
    ) -> Option<()> {
        match (item, rest, rest.first().and_then(Form::text)) {
            (BodyForm::When, [first, second, ..], None)
                if first.symbol().is_some() && second.symbol().is_some() =>
            {
                let (first, second) = (first.symbol()?, second.symbol()?);
                let hint = format!("write (when ({first} {second} …) …); text stands in double quotes");
                return self.refuse(form, "a condition of several words stands in parentheses", &hint);
            }
            (BodyForm::When, [condition, body @ ..], None) => {
                let guard = self.guard(condition);
                self.branch(vertex, within, (condition, guard), body);
            }
            (BodyForm::Cond, [_, ..], None) => self.cond(vertex, within.clone(), rest, example)?,
            (BodyForm::Once, [label, actions @ ..], Some(_)) => {
                vertex.own.push(within, self.once(form, label, actions)?)
            }
            (BodyForm::Aside, [label, words @ ..], Some(shown)) if !words.is_empty() && !shown.is_empty() => {
                let shown = self.spun(label, shown, Opening::Phrase);
                let link = LinkDraft::new(&shown, label.origin, self.saying(form, words)?);
                vertex.own.push(within, Modifier::offering(link));
            }
            (BodyForm::Title, [_], Some(title)) if within.parent.is_none() && vertex.title.is_none() => {
                vertex.title = Some(title.into());
            }
            (BodyForm::Title, [_], Some(_)) => {
                let hint = "for another heading, make another vertex";
                return self.refuse(form, "a vertex has one title, whatever the player holds", hint);
            }
            (BodyForm::Exits, [_, ..], None) => {
                self.spend(form.origin, within.copies * rest.len())?;
                let exits = self.each(rest, |this, exit| this.exit(exit, example))?;
                exits.into_iter().for_each(|exit| vertex.own.push(within, Modifier::offering(exit)));
            }
            _ => return self.misshapen(form, word, example),
        }
        Some(())
    }

    fn unknown_body_form(&mut self, head: &Form, word: &str, rest: &[Form]) -> Option<()> {
        let is_room = matches!(self.scope.vertex, Some((_, VertexKind::Room)));
        let added = if is_room { self.keywords(Position::Body) } else { Vec::new() };
        let known = [&words_of(&BODY_FORMS)[..], &self.text_keywords(), &added].concat();
        let hint = match rest.first() {
            _ if self.is_verb(word) => {
                format!(r#"an action belongs in a link, as in ("Link text" ({word} …))"#)
            }
            _ if Keyword::named(word).is_some() => "it belongs outside any vertex".to_owned(),
            _ if word.eq_ignore_ascii_case("else") => "it belongs in a `cond`, as its last clause".to_owned(),
            Some(next) if is_description(next) && nearest(word, known.iter().copied()).is_none() => {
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
        vertex: &mut VertexBuilder,
        within: &Enclosing,
        (condition, guard): (&Form, Option<Vec<Condition>>),
        body: &[Form],
    ) {
        // A body under a broken condition is still read for errors, but no play may enter it.
        let guard = guard.unwrap_or_else(|| vec![Condition::against(&[])]);
        let mentions = std::mem::take(&mut self.scope.mentions);
        let inside = vertex.own.nest(within, Modifier { guard, mentions, ..Modifier::at(condition.origin) });
        self.body(vertex, &inside, body);
    }

    fn cond(
        &mut self,
        vertex: &mut VertexBuilder,
        mut within: Enclosing,
        clauses: &[Form],
        example: &str,
    ) -> Option<()> {
        for (at, clause) in clauses.iter().enumerate() {
            let Some([condition, body @ ..]) =
                clause.items().filter(|parts| parts.first().and_then(Form::text).is_none())
            else {
                let hint = format!("write {example}");
                return self.refuse(clause, "a clause of `cond` starts with its condition", &hint);
            };
            let guard = match condition.is("else") {
                true if at + 1 < clauses.len() => {
                    self.refuse(condition, "`else` comes last", "no clause after it could ever show")
                }
                true => Some(Vec::new()),
                false => self.guard(condition),
            };
            self.spend(clause.origin, within.copies)?;
            let passed_over = Condition::against(guard.as_deref().unwrap_or_default());
            self.branch(vertex, &within, (condition, guard), body);
            within.require(passed_over);
        }
        Some(())
    }

    pub(crate) fn link(&mut self, form: &Form, label: &Form, actions: &[Form]) -> Option<LinkDraft> {
        let Some(first) = actions.first() else {
            let hint =
                r#"write ("Link text" (go cellar)); if this is text for the page, leave out its parentheses"#;
            return self.refuse(form, "this link does nothing", hint);
        };
        let action = self.actions(Action::going(first.items().map_or(form, |_| first)), actions)?;
        match label.text().filter(|label| !label.is_empty()) {
            Some(words) => {
                Some(LinkDraft::new(&self.spun(label, words, Opening::Phrase), label.origin, action))
            }
            None => {
                self.refuse(label, "a link needs words to click on", r#"write ("Link text" (go cellar))"#)
            }
        }
    }

    fn once(&mut self, form: &Form, label: &Form, actions: &[Form]) -> Option<Modifier> {
        let link = self.link(form, label, actions)?;
        let Action { effects, mentions, .. } = &link.action;
        let added = effects.iter().find(|effect| matches!(effect, Effect::Add(_))).and_then(Effect::subject);
        let Some(mention) = mentions.iter().find(|at| Some(&at.name) == added && at.usage == Use::Add) else {
            let hint = r#"write (once "Ring" (add rung))"#;
            return self.refuse(form, "`once` needs an `add`, to remember that it has been done", hint);
        };
        let guard = vec![Condition::NotHeld(mention.name.clone())];
        let mentions = vec![Mention { usage: Use::Test, ..mention.clone() }];
        Some(Modifier { guard, mentions, ..Modifier::offering(link) })
    }

    fn exit(&mut self, form: &Form, example: &str) -> Option<LinkDraft> {
        let Some([way, rest @ ..]) = form.items().filter(|parts| parts.len() > 1) else {
            let hint = format!("write {example}");
            return self.refuse(form, "an exit is a direction and a vertex, in parentheses", &hint);
        };
        let direction = self.direction(way)?;
        let (target, actions) =
            if rest[0].symbol().is_some() { (&rest[0], &rest[1..]) } else { (form, rest) };
        Some(LinkDraft::new(direction.label(), way.origin, self.actions(Action::going(target), actions)?))
    }

    pub(crate) fn direction(&mut self, form: &Form) -> Option<Direction> {
        let word = form.symbol().or(form.text()).unwrap_or_default().replace('-', "");
        Direction::named(&word).or_else(|| {
            let names = Direction::ALL.map(|(.., name)| name).into_iter().filter(|_| word.len() > 2);
            let labels = Direction::ALL.map(|(_, label, _)| label).join(", ");
            let error = Diagnostic::error(Code::UnknownName, "this is not a direction").suggest(&word, names);
            self.report(form, || error.hint(format!("the directions are {labels}")))
        })
    }

    /// Each link that generated text can have becomes a modifier, which applies where the seed gives it.
    fn add_text(
        &mut self,
        vertex: &mut VertexBuilder,
        within: &Enclosing,
        form: &Form,
        run: TextRun,
    ) -> Option<()> {
        let TextRun { piece, origin, link, generated_links, mentions } = run;
        let modifiers = 1 + generated_links.len() + usize::from(link.is_some());
        self.spend(form.origin, (1 + within.copies) * modifiers)?;
        let text = Modifier { description: Description::Own(piece), link, mentions, ..Modifier::at(origin) };
        let inside = vertex.own.nest(within, text);
        for (condition, link) in generated_links {
            let guard = vec![Condition::of(condition)];
            vertex.own.push(&inside, Modifier { guard, ..Modifier::offering(link) });
        }
        Some(())
    }
}
