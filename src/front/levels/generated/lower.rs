//! The parts of generated text.

use std::sync::Arc;

use indexmap::IndexMap;

use super::keys::KeyAt;
use super::phrase::Phrase;
use super::{GeneratedText, Rule, pauses};
use crate::front::levels::core::hash_of;
use crate::front::levels::core::{Action, LinkDraft, Lowerer, Opening, Scope, look_up, words_of};
use crate::front::syntax::Form;
use crate::model::machine::{Start, plain_run};
use crate::model::program::{
    ChoiceId, Content, Grammar, Key, Name, Part, Pause, Piece, Placement, Style,
};
use crate::support::diagnostic::{Code, Diagnostic};
use crate::support::fingerprint::Shared;

/// Weights and chances count in millionths, so that no choice rests on rounding.
const WHOLE: u64 = 1_000_000;

/// The entries without a pause are the article.
const FINISHING: [(&str, Option<Pause>); 6] = [
    ("a", None),
    ("an", None),
    ("comma", Some(Pause::Comma)),
    ("semicolon", Some(Pause::Semicolon)),
    ("stop", Some(Pause::Stop)),
    ("paragraph", Some(Pause::Paragraph)),
];

#[derive(Clone, Copy)]
enum Shape {
    Seq,
    Join,
    OneOf,
    Weighted,
    Maybe,
    Shuffle,
    SetKey,
    IfKey,
    SwitchKey,
    Link,
    Aside,
}

/// Each form, with an example.
const SHAPES: [(&str, (Shape, &str)); 11] = [
    ("seq", (Shape::Seq, r#"(seq a colour "door")"#)),
    ("join", (Shape::Join, r#"(join colour "ish")"#)),
    ("one-of", (Shape::OneOf, r#"(one-of "red" "green")"#)),
    (
        "weighted",
        (Shape::Weighted, r#"(weighted (3 "often") (1 "seldom"))"#),
    ),
    ("maybe", (Shape::Maybe, r#"(maybe 0.3 "still wet")"#)),
    ("shuffle", (Shape::Shuffle, r#"(shuffle "left" "right")"#)),
    ("set-key", (Shape::SetKey, "(set-key slope up)")),
    (
        "if-key",
        (Shape::IfKey, r#"(if-key slope up "climbs" "falls")"#),
    ),
    (
        "switch-key",
        (
            Shape::SwitchKey,
            r#"(switch-key slope (up "climbs") (down "falls") (else "runs"))"#,
        ),
    ),
    ("link", (Shape::Link, r#"(link "a door" (go hall))"#)),
    (
        "aside",
        (Shape::Aside, r#"(aside "moss" "It is only moss.")"#),
    ),
];

pub(super) fn is_finishing_word(word: &str) -> bool {
    look_up(&FINISHING, word).is_some()
}

/// Lowers the parts of one rule or one `generate`, and gathers the links among them.
pub(super) struct RuleLowerer<'g, 'r> {
    text: &'g GeneratedText<'r>,
    pub(super) links: IndexMap<ChoiceId, LinkDraft>,
}

impl<'g, 'r> RuleLowerer<'g, 'r> {
    pub(super) fn new(text: &'g GeneratedText<'r>) -> Self {
        Self {
            text,
            links: IndexMap::new(),
        }
    }

    pub(super) fn sequence(&mut self, cx: &mut Lowerer<'_>, forms: &[Form]) -> Option<Phrase> {
        cx.each(forms, |cx, form| self.part(cx, form))
            .map(Phrase::sequence)
    }

    fn part(&mut self, cx: &mut Lowerer<'_>, form: &Form) -> Option<Phrase> {
        match (form.text().map(str::trim_ascii), form.symbol(), form.call()) {
            (Some(""), ..) => Some(Phrase::leaf(Part::Nothing)),
            (Some(words), ..) => Some(Phrase::words(&cx.piece(form, words, Opening::Phrase))),
            (_, Some(word), _) => match look_up(&FINISHING, word) {
                Some(pause) => Some(
                    pause.map_or_else(Phrase::article, |pause| Phrase::leaf(Part::Pause(pause))),
                ),
                None => self.rule_call(cx, form, word),
            },
            (.., Some((head, word, rest))) => match look_up(&SHAPES, word) {
                Some(shape) => cx.deeper(form, |cx| self.compound(cx, form, word, rest, shape)),
                None if head.is("seed") => cx.refuse(
                    form,
                    "a seed cannot stand here",
                    "it comes last in a `generate` or a `phrase`",
                ),
                None if is_finishing_word(word)
                    || self.text.rules.contains_key(&Name::new(word)) =>
                {
                    self.unheaded(cx, form)
                }
                None => cx.unknown_form(
                    head,
                    &[&words_of(&SHAPES)[..], &["seed"]].concat(),
                    "in generated text",
                ),
            },
            _ => self.unheaded(cx, form),
        }
    }

    fn unheaded(&mut self, cx: &mut Lowerer<'_>, form: &Form) -> Option<Phrase> {
        let hint = "start it with `seq` to use all of them, or `one-of` to use one";
        cx.refuse(
            form,
            "this list does not say what to do with its parts",
            hint,
        )
    }

    fn rule_call(&mut self, cx: &mut Lowerer<'_>, form: &Form, word: &str) -> Option<Phrase> {
        let rules = self.text.rules;
        let Some(definition) = rules.get(&Name::new(word)) else {
            cx.symbols.is_whole.then_some(())?;
            let hint = cx.hint_for_loose_word(
                form,
                "a rule is declared with `text`; words to show stand in double quotes",
            );
            return cx.report(form, || {
                Diagnostic::error(
                    Code::UnknownName,
                    format!("there is no rule named `{word}`"),
                )
                .suggest(
                    word,
                    rules.keys().map(Name::as_str).chain(words_of(&FINISHING)),
                )
                .hint(hint)
            });
        };
        let Rule { phrase, links } = self.text.rule(cx, definition, Some(form))?;
        cx.spend(form.origin, links.len())?;
        self.links
            .extend(links.iter().map(|(&id, link)| (id, link.clone())));
        Some(phrase.clone())
    }

    fn compound(
        &mut self,
        cx: &mut Lowerer<'_>,
        form: &Form,
        word: &str,
        rest: &[Form],
        (shape, example): (Shape, &str),
    ) -> Option<Phrase> {
        let is_name = |form: &Form| form.symbol().is_some();
        let is_clause = |form: &Form| form.call().is_some();
        Some(match (shape, rest) {
            (Shape::Seq, _) => self.sequence(cx, rest)?,
            (Shape::Join, _) => Phrase::all(
                cx.joining(|cx| cx.each(rest, |cx, form| self.part(cx, form)))?,
                Part::Join,
            ),
            (Shape::OneOf, [_, ..]) => {
                let options = cx.each(rest, |cx, option| Some((1, self.part(cx, option)?)))?;
                choice(cx, options)
            }
            (Shape::Weighted, [_, ..]) if rest.iter().all(is_clause) => {
                self.weighted(cx, form, rest)?
            }
            (Shape::Maybe, [first, ..]) => {
                let is_chance = first.symbol().is_some_and(|word| {
                    word.starts_with(|c: char| c.is_ascii_digit() || "-.".contains(c))
                });
                let chance = if is_chance {
                    self.weight(
                        cx,
                        first,
                        1,
                        "a chance is from 0 to 1, as 0.3 is three in ten",
                    )?
                } else {
                    WHOLE / 2
                };
                let part = self.sequence(cx, &rest[usize::from(is_chance)..])?;
                choice(
                    cx,
                    vec![
                        (chance, part),
                        (WHOLE - chance, Phrase::leaf(Part::Nothing)),
                    ],
                )
            }
            (Shape::Shuffle, [_, ..]) => {
                let options = cx.each(rest, |cx, form| self.part(cx, form))?;
                let id = choice_id(cx, Phrase::decide_links(&options));
                Phrase::any(options, |options| Part::Shuffle(id, options))
            }
            (Shape::SetKey, [key, value]) if rest.iter().all(is_name) => {
                let ((key, _), (value, _)) = (key_at(key)?, key_at(value)?);
                self.text
                    .keys
                    .borrow_mut()
                    .set
                    .push((key.clone(), value.clone()));
                Phrase::leaf(Part::SetKey(key, value))
            }
            (Shape::IfKey, [key, value, options @ ..])
                if is_name(key) && is_name(value) && matches!(options.len(), 1 | 2) =>
            {
                let options = cx.each(options, |cx, form| self.part(cx, form))?;
                self.switch(key, &[value], options)?
            }
            (Shape::SwitchKey, [key, clauses @ ..])
                if is_name(key) && !clauses.is_empty() && clauses.iter().all(is_clause) =>
            {
                let mut values: Vec<&Form> = clauses
                    .iter()
                    .filter_map(|clause| clause.items()?.first())
                    .collect();
                values.pop_if(|last| last.is("else"));
                let options = cx.each(clauses, |cx, clause| {
                    self.sequence(cx, &clause.items()?[1..])
                })?;
                self.switch(key, &values, options)?
            }
            (Shape::Link, [label, actions @ ..]) if !actions.is_empty() => {
                let action = cx.actions(Action::going(form), actions);
                self.generated_link(cx, label, action)?
            }
            (Shape::Aside, [label, words @ ..]) if !words.is_empty() => {
                let action = cx.saying(form, words);
                self.generated_link(cx, label, action)?
            }
            _ => {
                return cx.misshapen(form, word, example);
            }
        })
    }

    fn weighted(&mut self, cx: &mut Lowerer<'_>, form: &Form, clauses: &[Form]) -> Option<Phrase> {
        let options = cx.each(clauses, |cx, clause| {
            let (weight, _, parts) = clause.call()?;
            self.weight(
                cx,
                weight,
                WHOLE,
                "a weight is a number from 0 to 1,000,000",
            )
            .zip(self.sequence(cx, parts))
        })?;
        match options.iter().any(|&(weight, _)| weight > 0) {
            true => Some(choice(cx, options)),
            false => cx.refuse(form, "all these weights are 0", "give one of them more"),
        }
    }

    fn weight(&mut self, cx: &mut Lowerer<'_>, form: &Form, most: u64, rule: &str) -> Option<u64> {
        match form.symbol()?.parse::<f64>() {
            Ok(weight) if (0.0..=most as f64).contains(&weight) => {
                Some((weight * WHOLE as f64).round() as u64)
            }
            _ => cx.refuse(
                form,
                rule,
                "write it with digits and a point, and no other sign",
            ),
        }
    }

    /// `options` has a part for each of `values`, and perhaps one more for any other.
    fn switch(&mut self, key: &Form, values: &[&Form], mut options: Vec<Phrase>) -> Option<Phrase> {
        let (key, values): (KeyAt, Vec<KeyAt>) = (
            key_at(key)?,
            values
                .iter()
                .map(|value| key_at(value))
                .collect::<Option<_>>()?,
        );
        options.resize(values.len() + 1, Phrase::leaf(Part::Nothing));
        let cases = || values.iter().map(|(value, _)| value.clone()).collect();
        let part = Phrase::any(options, |options| {
            Part::Switch(key.0.clone(), cases(), options)
        });
        self.text.keys.borrow_mut().tested.push((key, values));
        Some(part)
    }

    fn generated_link(
        &mut self,
        cx: &mut Lowerer<'_>,
        label: &Form,
        action: Option<Action>,
    ) -> Option<Phrase> {
        let mut inner = Self::new(self.text);
        let words = inner.part(cx, label);
        if !inner.links.is_empty() {
            let hint = "put the two side by side";
            return cx.refuse(label, "the words of a link cannot hold another link", hint);
        }
        let (words, action, id) = (words?, action?, choice_id(cx, true));
        cx.afford(label, words.cost)?;
        let sample = Shared::new(Grammar {
            root: words.part.clone(),
            style: Style::Phrase,
            pauses: pauses(cx),
            links: Vec::new(),
        });
        let sample = plain_run(
            &[Piece::new(Content::Generated(sample, Arc::default()))],
            &Start,
        )
        .unwrap_or_default();
        let mut link = LinkDraft::new(&sample, label.origin, action);
        (link.direction, link.text.placement) = (None, Placement::Generated);
        self.links.insert(id, link);
        Some(words.link(id))
    }
}

/// A choice is named by its rule and its position there. Those that decide links or keys are counted
/// apart from the rest, so that a new choice of words moves no link.
fn choice_id(cx: &mut Lowerer<'_>, decides_links: bool) -> ChoiceId {
    let Scope {
        definition,
        counters,
        ..
    } = &mut cx.scope;
    let series = usize::from(decides_links);
    counters[series] += 1;
    let rule = definition.as_ref().map_or("", Name::as_str);
    ChoiceId(hash_of(&format!("{rule} {series} {}", counters[series])))
}

/// Each option comes with its weight.
fn choice(cx: &mut Lowerer<'_>, options: Vec<(u64, Phrase)>) -> Phrase {
    let (mut totals, options): (Vec<u64>, Vec<Phrase>) = options.into_iter().unzip();
    (1..totals.len()).for_each(|at| totals[at] += totals[at - 1]);
    let id = choice_id(cx, Phrase::decide_links(&options));
    Phrase::any(options, |options| Part::Choice(id, totals.clone(), options))
}

fn key_at(form: &Form) -> Option<KeyAt> {
    Some((Key::new(form.symbol()?), form.origin))
}
