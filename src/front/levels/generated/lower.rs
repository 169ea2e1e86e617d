//! Lowers the forms within a `text` rule, a `generate` or a `phrase` to a [`Phrase`].

use std::cell::RefCell;
use std::sync::Arc;

use indexmap::IndexMap;

use super::keys::{KeyAssignment, KeyMention, KeyTest, KeyUses};
use super::phrase::Phrase;
use super::rules::{Rule, Rules};
use super::syntax::{COMBINATORS, Combinator, FINISHING_WORDS, FinishingWord, is_finishing_word};
use crate::front::levels::core::{
    Action, Definition, LinkDraft, Lowerer, Opening, hash_of, look_up, words_of,
};
use crate::front::names::NameKind;
use crate::front::syntax::Form;
use crate::model::machine::{Start, plain_run};
use crate::model::program::{ChoiceId, Content, Grammar, Key, Name, Part, Piece, Placement, Style};
use crate::support::diagnostic::{Code, Diagnostic};
use crate::support::fingerprint::Shared;

/// Weights and chances are kept in millionths, so that no choice depends on rounding.
const WEIGHT_SCALE: u64 = 1_000_000;
/// The largest weight that an author may write.
const MAX_WEIGHT: u64 = 1_000_000;

/// Lowers the forms of one rule or one `generate`, and gathers the links among them. A method gives
/// `None` only after the reason has been reported.
pub(super) struct PhraseLowerer<'a> {
    rules: &'a Rules,
    keys: &'a RefCell<KeyUses>,
    pub(super) links: IndexMap<ChoiceId, LinkDraft>,
}

/// One option of a random choice.
struct WeightedPhrase {
    weight: u64,
    phrase: Phrase,
}

impl<'a> PhraseLowerer<'a> {
    pub(super) fn new(rules: &'a Rules, keys: &'a RefCell<KeyUses>) -> Self {
        Self {
            rules,
            keys,
            links: IndexMap::new(),
        }
    }

    /// A lowerer for forms whose links must be kept apart from those gathered so far.
    fn nested(&self) -> Self {
        Self::new(self.rules, self.keys)
    }

    /// Gives a rule, and lowers it if this is its first use. `mention` is the name at that use.
    pub(super) fn resolve_rule<'d>(
        &self,
        cx: &mut Lowerer<'_>,
        definition: &'d Definition<Rule>,
        mention: Option<&Form>,
    ) -> Option<&'d Rule> {
        let recursion_hint =
            "for a part that may repeat, write it out with `maybe`, as often as it may come";
        cx.resolve(definition, mention, recursion_hint, |cx| {
            let form = &definition.declaration.form;
            let mut lowerer = self.nested();
            // The first two items are the word `text` and the rule's name.
            let body = lowerer.sequence(cx, &form.items()?[2..])?;
            cx.check_cost(form, body.cost)?;
            Some(Rule {
                phrase: body.into_rule(),
                links: lowerer.links,
            })
        })
    }

    pub(super) fn sequence(&mut self, cx: &mut Lowerer<'_>, forms: &[Form]) -> Option<Phrase> {
        self.phrases(cx, forms).map(Phrase::sequence)
    }

    fn phrases(&mut self, cx: &mut Lowerer<'_>, forms: &[Form]) -> Option<Vec<Phrase>> {
        cx.each(forms, |cx, form| self.phrase(cx, form))
    }

    fn phrase(&mut self, cx: &mut Lowerer<'_>, form: &Form) -> Option<Phrase> {
        if let Some(text) = form.text() {
            return Some(match text.trim_ascii() {
                "" => Phrase::empty(),
                words => Phrase::words(&cx.piece(form, words, Opening::Phrase)),
            });
        }
        let Some(word) = form.symbol() else {
            return self.list(cx, form);
        };
        match look_up(&FINISHING_WORDS, word) {
            Some(FinishingWord::Article) => Some(Phrase::article()),
            Some(FinishingWord::Pause(pause)) => Some(Phrase::leaf(Part::Pause(pause))),
            None => self.rule_use(cx, form, word),
        }
    }

    fn list(&mut self, cx: &mut Lowerer<'_>, form: &Form) -> Option<Phrase> {
        let Some(call) = form.call() else {
            return refuse_bare_list(cx, form);
        };
        if let Some(combinator) = look_up(&COMBINATORS, call.word) {
            return cx.deeper(form, |cx| self.combination(cx, form, combinator));
        }
        if call.head.is("seed") {
            let hint = "it comes last in a `generate` or a `phrase`";
            return cx.refuse(form, "a seed cannot stand here", hint);
        }
        if is_finishing_word(call.word) || self.rules.contains_key(&Name::new(call.word)) {
            return refuse_bare_list(cx, form);
        }
        let mut known = words_of(&COMBINATORS).to_vec();
        known.push("seed");
        cx.unknown_form(call.head, &known, "in generated text")
    }

    /// Lowers the symbol `form`, whose spelling `word` should be the name of a rule.
    fn rule_use(&mut self, cx: &mut Lowerer<'_>, form: &Form, word: &str) -> Option<Phrase> {
        let Some(definition) = self.rules.get(&Name::new(word)) else {
            return self.unknown_rule(cx, form, word);
        };
        cx.refer(NameKind::Text, form);
        let rule = self.resolve_rule(cx, definition, Some(form))?;
        cx.spend(form.origin, rule.links.len())?;
        let links = rule.links.iter().map(|(&id, link)| (id, link.clone()));
        self.links.extend(links);
        Some(rule.phrase.clone())
    }

    fn unknown_rule(&self, cx: &mut Lowerer<'_>, form: &Form, word: &str) -> Option<Phrase> {
        // An earlier error may have hidden the rule's declaration.
        if !cx.symbols.is_whole {
            return None;
        }
        let usual_hint = "a rule is declared with `text`; words to show stand in double quotes";
        let hint = cx.hint_for_loose_word(form, usual_hint);
        cx.report(form, || {
            let rule_names = self.rules.keys().map(Name::as_str);
            let message = format!("there is no rule named `{word}`");
            Diagnostic::error(Code::UnknownName, message)
                .suggest(word, rule_names.chain(words_of(&FINISHING_WORDS)))
                .hint(hint)
        })
    }

    /// Lowers a list that starts with `combinator`, or refuses it if it has the wrong shape.
    fn combination(
        &mut self,
        cx: &mut Lowerer<'_>,
        form: &Form,
        combinator: Combinator,
    ) -> Option<Phrase> {
        let call = form.call()?;
        let arguments = call.arguments;
        match (combinator, arguments) {
            (Combinator::Seq, _) => self.sequence(cx, arguments),
            (Combinator::Join, _) => {
                let phrases = cx.joining(|cx| self.phrases(cx, arguments))?;
                Some(Phrase::all(phrases, Part::Join))
            }
            (Combinator::OneOf, [_, ..]) => self.one_of(cx, arguments),
            (Combinator::Weighted, clauses) if are_clauses(clauses) => {
                self.weighted(cx, form, clauses)
            }
            (Combinator::Maybe, [_, ..]) => self.maybe(cx, arguments),
            (Combinator::Shuffle, [_, ..]) => self.shuffle(cx, arguments),
            (Combinator::SetKey, [key, value]) if is_symbol(key) && is_symbol(value) => {
                self.set_key(key, value)
            }
            (Combinator::IfKey, [key, value, branches @ ..])
                if is_symbol(key) && is_symbol(value) && matches!(branches.len(), 1 | 2) =>
            {
                let branches = self.phrases(cx, branches)?;
                self.switch(key, &[value], branches)
            }
            (Combinator::SwitchKey, [key, clauses @ ..])
                if is_symbol(key) && are_clauses(clauses) =>
            {
                self.switch_key(cx, key, clauses)
            }
            (Combinator::Link, [label, actions @ ..]) if !actions.is_empty() => {
                let action = cx.actions(Action::going(form), actions);
                self.link(cx, label, action)
            }
            (Combinator::Aside, [label, words @ ..]) if !words.is_empty() => {
                let action = cx.saying(form, words);
                self.link(cx, label, action)
            }
            _ => cx.misshapen(form, call.word, combinator.example()),
        }
    }

    fn one_of(&mut self, cx: &mut Lowerer<'_>, forms: &[Form]) -> Option<Phrase> {
        let options = cx.each(forms, |cx, form| {
            let phrase = self.phrase(cx, form)?;
            Some(WeightedPhrase { weight: 1, phrase })
        })?;
        Some(random_choice(cx, options))
    }

    fn weighted(&mut self, cx: &mut Lowerer<'_>, form: &Form, clauses: &[Form]) -> Option<Phrase> {
        let options = cx.each(clauses, |cx, clause| {
            let call = clause.call()?;
            let message = "a weight is a number from 0 to 1,000,000";
            let weight = read_weight(cx, call.head, MAX_WEIGHT, message);
            let phrase = self.sequence(cx, call.arguments);
            Some(WeightedPhrase {
                weight: weight?,
                phrase: phrase?,
            })
        })?;
        if options.iter().all(|option| option.weight == 0) {
            return cx.refuse(form, "all these weights are 0", "give one of them more");
        }
        Some(random_choice(cx, options))
    }

    /// Lowers the arguments of `maybe`. Without a number first, the chance is one half.
    fn maybe(&mut self, cx: &mut Lowerer<'_>, arguments: &[Form]) -> Option<Phrase> {
        let mut chance = WEIGHT_SCALE / 2;
        let mut body = arguments;
        if let [first, rest @ ..] = arguments
            && looks_like_number(first)
        {
            let message = "a chance is from 0 to 1, as 0.3 is three in ten";
            chance = read_weight(cx, first, 1, message)?;
            body = rest;
        }
        let shown = WeightedPhrase {
            weight: chance,
            phrase: self.sequence(cx, body)?,
        };
        let omitted = WeightedPhrase {
            weight: WEIGHT_SCALE - chance,
            phrase: Phrase::empty(),
        };
        Some(random_choice(cx, vec![shown, omitted]))
    }

    fn shuffle(&mut self, cx: &mut Lowerer<'_>, forms: &[Form]) -> Option<Phrase> {
        let options = self.phrases(cx, forms)?;
        let id = next_choice_id(cx, ChoiceSeries::of(&options));
        Some(Phrase::any(options, |parts| Part::Shuffle(id, parts)))
    }

    fn set_key(&self, key: &Form, value: &Form) -> Option<Phrase> {
        let key = Key::new(key.symbol()?);
        let value = Key::new(value.symbol()?);
        self.keys.borrow_mut().assignments.push(KeyAssignment {
            key: key.clone(),
            value: value.clone(),
        });
        Some(Phrase::leaf(Part::SetKey(key, value)))
    }

    fn switch_key(&mut self, cx: &mut Lowerer<'_>, key: &Form, clauses: &[Form]) -> Option<Phrase> {
        let mut values: Vec<&Form> = clauses
            .iter()
            .filter_map(|clause| clause.items()?.first())
            .collect();
        values.pop_if(|last| last.is("else"));
        let branches = cx.each(clauses, |cx, clause| {
            self.sequence(cx, &clause.items()?[1..])
        })?;
        self.switch(key, &values, branches)
    }

    /// Makes a choice by the value of a key. `branches` has a phrase for each of `values`, and
    /// perhaps one more for any other value.
    fn switch(&self, key: &Form, values: &[&Form], mut branches: Vec<Phrase>) -> Option<Phrase> {
        let key = KeyMention::of(key)?;
        let values: Vec<KeyMention> = values
            .iter()
            .map(|value| KeyMention::of(value))
            .collect::<Option<_>>()?;
        branches.resize(values.len() + 1, Phrase::empty());
        let phrase = Phrase::any(branches, |parts| {
            let cases = values.iter().map(|value| value.name.clone()).collect();
            Part::Switch(key.name.clone(), cases, parts)
        });
        self.keys.borrow_mut().tests.push(KeyTest { key, values });
        Some(phrase)
    }

    /// Lowers a link. `action` is `None` if it had an error, and the label is checked even so.
    fn link(
        &mut self,
        cx: &mut Lowerer<'_>,
        label: &Form,
        action: Option<Action>,
    ) -> Option<Phrase> {
        let mut label_lowerer = self.nested();
        let words = label_lowerer.phrase(cx, label);
        if !label_lowerer.links.is_empty() {
            let hint = "put the two side by side";
            return cx.refuse(label, "the words of a link cannot hold another link", hint);
        }
        let words = words?;
        let action = action?;
        let id = next_choice_id(cx, ChoiceSeries::Links);
        cx.check_cost(label, words.cost)?;

        let mut link = LinkDraft::new(&sample_text(cx, &words), label.origin, action);
        link.direction = None;
        link.text.placement = Placement::Generated;
        self.links.insert(id, link);
        Some(words.into_link(id))
    }
}

fn is_symbol(form: &Form) -> bool {
    form.symbol().is_some()
}

/// Whether there is at least one form, and each is a list that starts with a symbol.
fn are_clauses(forms: &[Form]) -> bool {
    !forms.is_empty() && forms.iter().all(|form| form.call().is_some())
}

fn looks_like_number(form: &Form) -> bool {
    let starts_number = |c: char| c.is_ascii_digit() || c == '-' || c == '.';
    form.symbol()
        .is_some_and(|word| word.starts_with(starts_number))
}

/// Refuses a list that starts with a part of the text, where a combinator belongs.
fn refuse_bare_list(cx: &mut Lowerer<'_>, form: &Form) -> Option<Phrase> {
    let message = "this list does not say what to do with its parts";
    let hint = "start it with `seq` to use all of them, or `one-of` to use one";
    cx.refuse(form, message, hint)
}

/// Reads a number from 0 to `max`, and gives it in millionths. `message` is the error otherwise.
fn read_weight(cx: &mut Lowerer<'_>, form: &Form, max: u64, message: &str) -> Option<u64> {
    if let Ok(weight) = form.symbol()?.parse::<f64>()
        && (0.0..=max as f64).contains(&weight)
    {
        return Some((weight * WEIGHT_SCALE as f64).round() as u64);
    }
    let hint = "write it with digits and a point, and no other sign";
    cx.refuse(form, message, hint)
}

/// The language's comma, semicolon and full stop.
pub(super) fn pause_marks(cx: &Lowerer<'_>) -> [String; 3] {
    cx.symbols.language.typography().pauses.map(str::to_owned)
}

/// The text that a phrase gives with an empty seed. It stands for a link's words wherever there is
/// no state to generate them from.
fn sample_text(cx: &Lowerer<'_>, phrase: &Phrase) -> String {
    let grammar = Shared::new(Grammar {
        root: phrase.part.clone(),
        style: Style::Phrase,
        pauses: pause_marks(cx),
        links: Vec::new(),
    });
    let piece = Piece::new(Content::Generated(grammar, Arc::default()));
    plain_run(&[piece], &Start).unwrap_or_default()
}

fn random_choice(cx: &mut Lowerer<'_>, options: Vec<WeightedPhrase>) -> Phrase {
    let mut total = 0;
    let mut running_totals = Vec::with_capacity(options.len());
    let mut phrases = Vec::with_capacity(options.len());
    for option in options {
        total += option.weight;
        running_totals.push(total);
        phrases.push(option.phrase);
    }
    let id = next_choice_id(cx, ChoiceSeries::of(&phrases));
    Phrase::any(phrases, |parts| {
        Part::Choice(id, running_totals.clone(), parts)
    })
}

/// Choices that decide links or keys are counted apart from those that decide only words, so that
/// a new choice of words moves no link. The discriminants are hashed into each [`ChoiceId`].
#[derive(Clone, Copy)]
enum ChoiceSeries {
    Words = 0,
    Links = 1,
}

impl ChoiceSeries {
    fn of(options: &[Phrase]) -> Self {
        if options.iter().any(Phrase::affects_links) {
            Self::Links
        } else {
            Self::Words
        }
    }
}

/// Names a choice by its rule, its series and its position in that series.
fn next_choice_id(cx: &mut Lowerer<'_>, series: ChoiceSeries) -> ChoiceId {
    let series = series as usize;
    cx.scope.counters[series] += 1;
    let position = cx.scope.counters[series];
    let rule = cx.scope.definition.as_ref().map_or("", Name::as_str);
    ChoiceId(hash_of(&format!("{rule} {series} {position}")))
}
