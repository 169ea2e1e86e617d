//! The parts of generated text.

use indexmap::IndexMap;

use super::vertex::LinkDraft;
use super::{Lowering, Symbol, items, look_up, text, words_of};
use crate::diagnostic::{Code, Diagnostic};
use crate::digest::Digested;
use crate::language::Action;
use crate::language::expr::Start;
use crate::language::generator::{ChoiceId, Generation, Part, Pause, Style};
use crate::language::keys::KeyAt;
use crate::language::name::Key;
use crate::language::symbols::Namespace;
use crate::language::world::Opening;
use crate::language::{Content, Name, Piece};
use crate::syntax::Form;

/// Weights and chances count in millionths, so that no choice rests on rounding.
const WHOLE: u64 = 1_000_000;

/// `None` stands for the article.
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

/// Each with an example.
const SHAPES: [(&str, (Shape, &str)); 11] = [
    ("seq", (Shape::Seq, r#"(seq a colour "door")"#)),
    ("join", (Shape::Join, r#"(join colour "ish")"#)),
    ("one-of", (Shape::OneOf, r#"(one-of "red" "green")"#)),
    ("weighted", (Shape::Weighted, r#"(weighted (3 "often") (1 "seldom"))"#)),
    ("maybe", (Shape::Maybe, r#"(maybe 0.3 "still wet")"#)),
    ("shuffle", (Shape::Shuffle, r#"(shuffle "left" "right")"#)),
    ("set-key", (Shape::SetKey, "(set-key slope up)")),
    ("if-key", (Shape::IfKey, r#"(if-key slope up "climbs" "falls")"#)),
    ("switch-key", (Shape::SwitchKey, r#"(switch-key slope (up "climbs") (down "falls") (else "runs"))"#)),
    ("link", (Shape::Link, r#"(link "a door" (go hall))"#)),
    ("aside", (Shape::Aside, r#"(aside "moss" "It is only moss.")"#)),
];

pub(super) fn is_finishing_word(word: &str) -> bool {
    look_up(&FINISHING, word).is_some()
}

impl Lowering<'_> {
    pub(super) fn sequence(&mut self, forms: &[Form]) -> Option<Part> {
        self.each(forms, Self::part).map(Part::seq)
    }

    /// Gives the links that `lower` meets, and leaves them out of those gathered so far.
    pub(super) fn with_own_links<T>(
        &mut self,
        lower: impl FnOnce(&mut Self) -> T,
    ) -> (T, IndexMap<ChoiceId, LinkDraft>) {
        let outer = std::mem::take(&mut self.scope.links);
        let lowered = lower(self);
        (lowered, std::mem::replace(&mut self.scope.links, outer))
    }

    fn part(&mut self, form: &Form) -> Option<Part> {
        match (text(form).map(str::trim_ascii), self.symbol(form), self.call(form)) {
            (Some(""), ..) => Some(Part::Nothing),
            (Some(words), ..) => Some(Part::Words(self.spun(form, words, Opening::Phrase).into())),
            (_, Some(word), _) => match look_up(&FINISHING, word) {
                Some(pause) => Some(pause.map_or(Part::Article, Part::Pause)),
                None => self.rule_call(form, word),
            },
            (.., Some((head, word, rest))) => match look_up(&SHAPES, word) {
                Some(shape) => self.deeper(form, |this| this.compound(form, word, rest, shape)),
                None if self.is_word(head, "seed") => self.refuse(
                    form,
                    "a seed cannot stand here",
                    "it comes last in a `generate` or a `phrase`",
                ),
                None if is_finishing_word(word)
                    || self.symbols.get(Namespace::Rules, &Name::new(word)).is_some() =>
                {
                    self.unheaded(form)
                }
                None => {
                    self.unknown_form(head, &[words_of(&SHAPES), vec!["seed"]].concat(), "in generated text")
                }
            },
            _ => self.unheaded(form),
        }
    }

    fn unheaded(&mut self, form: &Form) -> Option<Part> {
        self.refuse(
            form,
            "this list does not say what to do with its parts",
            "start it with `seq` to use all of them, or `one-of` to use one",
        )
    }

    fn rule_call(&mut self, form: &Form, word: &str) -> Option<Part> {
        let symbols = self.symbols;
        let Some(definition) = symbols.get(Namespace::Rules, &Name::new(word)) else {
            symbols.is_whole.then_some(())?;
            let hint = self.hint_for_loose_word(
                form,
                "a rule is declared with `text`; words to show stand in double quotes",
            );
            return self.report(form, || {
                Diagnostic::error(Code::UnknownName, format!("there is no rule named `{word}`"))
                    .suggest(word, symbols.names(Namespace::Rules).chain(words_of(&FINISHING)))
                    .hint(hint)
            });
        };
        let Symbol::Rule(part, links) = self.meaning(definition, Some(form))? else { return None };
        self.spend(form, links.len())?;
        self.scope.links.extend(links.iter().map(|(&die, link)| (die, link.clone())));
        Some(part.clone())
    }

    fn compound(
        &mut self,
        form: &Form,
        word: &str,
        rest: &[Form],
        (shape, example): (Shape, &str),
    ) -> Option<Part> {
        let is_name = |form: &Form| self.symbol(form).is_some();
        let is_clause = |form: &Form| self.call(form).is_some();
        Some(match (shape, rest) {
            (Shape::Seq, _) => self.sequence(rest)?,
            (Shape::Join, _) => Part::Join(self.each(rest, Self::part)?),
            (Shape::OneOf, [_, ..]) => {
                let options = self.each(rest, |this, option| Some((1, this.part(option)?)))?;
                self.choice(options)
            }
            (Shape::Weighted, [_, ..]) if rest.iter().all(is_clause) => self.weighted(form, rest)?,
            (Shape::Maybe, [first, ..]) => {
                let is_chance = self
                    .symbol(first)
                    .is_some_and(|word| word.starts_with(|c: char| c.is_ascii_digit() || "-.".contains(c)));
                let chance = if is_chance {
                    self.weight(first, 1, "a chance is from 0 to 1, as 0.3 is three in ten")?
                } else {
                    WHOLE / 2
                };
                let part = self.sequence(&rest[usize::from(is_chance)..])?;
                self.choice(vec![(chance, part), (WHOLE - chance, Part::Nothing)])
            }
            (Shape::Shuffle, [_, ..]) => {
                let options = self.each(rest, Self::part)?;
                Part::Shuffle(self.die(options.iter().any(Part::steers)), options)
            }
            (Shape::SetKey, [key, value]) if rest.iter().all(is_name) => {
                let ((key, _), (value, _)) = (self.key(key)?, self.key(value)?);
                self.keys.set.push((key.clone(), value.clone()));
                Part::SetKey(key, value)
            }
            (Shape::IfKey, [key, value, options @ ..])
                if is_name(key) && is_name(value) && matches!(options.len(), 1 | 2) =>
            {
                let options = self.each(options, Self::part)?;
                self.switch(key, &[value], options)?
            }
            (Shape::SwitchKey, [key, clauses @ ..])
                if is_name(key) && !clauses.is_empty() && clauses.iter().all(is_clause) =>
            {
                let mut values: Vec<&Form> =
                    clauses.iter().filter_map(|clause| items(clause)?.first()).collect();
                values.pop_if(|last| self.is_word(last, "else"));
                let options = self.each(clauses, |this, clause| this.sequence(&items(clause)?[1..]))?;
                self.switch(key, &values, options)?
            }
            (Shape::Link, [label, actions @ ..]) if !actions.is_empty() => {
                let action = self.actions(self.going(form), actions);
                self.generated_link(label, action)?
            }
            (Shape::Aside, [label, words @ ..]) if !words.is_empty() => {
                let action = self.saying(form, words);
                self.generated_link(label, action)?
            }
            _ => {
                return self.misshapen(form, word, example);
            }
        })
    }

    fn die(&mut self, steers: bool) -> ChoiceId {
        self.scope.dice[usize::from(steers)] += 1;
        ChoiceId::new(&self.scope.rule, steers, self.scope.dice[usize::from(steers)])
    }

    fn choice(&mut self, options: Vec<(u64, Part)>) -> Part {
        let (mut weights, options): (Vec<u64>, Vec<Part>) = options.into_iter().unzip();
        (1..weights.len()).for_each(|at| weights[at] += weights[at - 1]);
        Part::Choice(self.die(options.iter().any(Part::steers)), weights, options)
    }

    fn weighted(&mut self, form: &Form, clauses: &[Form]) -> Option<Part> {
        let options = self.each(clauses, |this, clause| {
            let (weight, _, parts) = this.call(clause)?;
            this.weight(weight, WHOLE, "a weight is a number from 0 to 1,000,000").zip(this.sequence(parts))
        })?;
        match options.iter().any(|&(weight, _)| weight > 0) {
            true => Some(self.choice(options)),
            false => self.refuse(form, "all these weights are 0", "give one of them more"),
        }
    }

    fn weight(&mut self, form: &Form, most: u64, rule: &str) -> Option<u64> {
        match self.symbol(form)?.parse::<f64>() {
            Ok(weight) if (0.0..=most as f64).contains(&weight) => {
                Some((weight * WHOLE as f64).round() as u64)
            }
            _ => self.refuse(form, rule, "write it with digits and a point, and no other sign"),
        }
    }

    fn key(&self, form: &Form) -> Option<KeyAt> {
        Some((Key::new(self.symbol(form)?), self.origin(form)))
    }

    /// `options` has a part for each of `values`, and perhaps one more for any other.
    fn switch(&mut self, key: &Form, values: &[&Form], mut options: Vec<Part>) -> Option<Part> {
        let (key, values): (KeyAt, Vec<KeyAt>) =
            (self.key(key)?, values.iter().map(|value| self.key(value)).collect::<Option<_>>()?);
        options.resize(values.len() + 1, Part::Nothing);
        let part =
            Part::Switch(key.0.clone(), values.iter().map(|(value, _)| value.clone()).collect(), options);
        self.keys.tested.push((key, values));
        Some(part)
    }

    fn generated_link(&mut self, label: &Form, action: Option<Action>) -> Option<Part> {
        let (words, inner) = self.with_own_links(|this| this.part(label));
        if !inner.is_empty() {
            return self.refuse(
                label,
                "the words of a link cannot hold another link",
                "put the two side by side",
            );
        }
        let (words, action, die) = (words?, action?, self.die(true));
        self.afford(label, words.cost())?;
        let sample =
            Generation { root: words.clone(), seed: Vec::new(), style: Style::Phrase, links: Vec::new() };
        let sample = Piece::run_on([&Piece::new(Content::Generated(Digested::new(sample)))], &Start);
        self.scope.links.insert(
            die,
            LinkDraft { direction: None, ..LinkDraft::new(&sample, self.origin(label), action) },
        );
        Some(Part::Link(die, Box::new(words)))
    }
}
