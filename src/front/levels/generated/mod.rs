//! Generated text: `text` rules, and the `generate` and `phrase` forms that use them.

mod keys;
mod phrase;
mod rule;

use std::cell::RefCell;
use std::sync::Arc;

use indexmap::IndexMap;

use crate::front::levels::core::{
    Call, Declaration, Definition, Definitions, Extension, LinkDraft, Lowerer, Position, TextRun,
};
use crate::front::syntax::Form;
use crate::model::program::{ChoiceId, Content, Edges, Expr, Grammar, Part, Piece, Style};
use crate::support::fingerprint::Shared;
use phrase::Phrase;
use rule::{RuleLowerer, is_finishing_word};

pub(crate) use keys::{KeyUses, check_keys};

const TEXT_SHAPE: &str = r#"write (text colour (one-of "red" "green"))"#;

/// A `text` declaration, with the links that it can give.
pub(crate) struct Rule {
    phrase: Phrase,
    links: IndexMap<ChoiceId, LinkDraft>,
}

/// Rules have names of their own, so a number and the rule that describes it may share one.
pub(crate) type Rules = Definitions<Rule>;

pub(crate) fn declare_rule(
    cx: &mut Lowerer<'_>,
    rules: &mut Rules,
    declaration: &Arc<Declaration>,
) -> Option<()> {
    cx.declare(
        rules,
        declaration,
        (declaration.form.items()?.get(1)?, TEXT_SHAPE),
        is_finishing_word,
    )
}

pub(crate) struct GeneratedText<'r> {
    rules: &'r Rules,
    pub(crate) keys: RefCell<KeyUses>,
}

impl<'r> GeneratedText<'r> {
    pub(crate) fn new(rules: &'r Rules) -> Self {
        Self {
            rules,
            keys: RefCell::default(),
        }
    }

    /// Lowers a rule on its first use. `mention` is the name by which it is needed.
    pub(crate) fn rule(
        &self,
        cx: &mut Lowerer<'_>,
        definition: &'r Definition<Rule>,
        mention: Option<&Form>,
    ) -> Option<&'r Rule> {
        let hint = "for a part that may repeat, write it out with `maybe`, as often as it may come";
        cx.resolve(definition, (mention, hint), |cx| {
            let (form, mut lowerer) = (&definition.declaration.form, RuleLowerer::new(self));
            let body = lowerer.sequence(cx, &form.items()?[2..])?;
            cx.afford(form, body.cost)?;
            Some(Rule {
                phrase: body.shared(),
                links: lowerer.links,
            })
        })
    }
}

impl Extension for GeneratedText<'_> {
    fn keywords(&self, position: Position) -> &'static [&'static str] {
        if position == Position::Text {
            &["generate", "phrase"]
        } else {
            &[]
        }
    }

    fn text(&self, cx: &mut Lowerer<'_>, (form, word, parts): Call<'_>) -> Option<TextRun> {
        let (style, example) = match word.eq_ignore_ascii_case("generate") {
            true => (Style::Sentences, "(generate weather (seed day))"),
            false => (Style::Phrase, "(phrase colour (seed door))"),
        };
        let Some(last) = parts.last() else {
            return cx.misshapen(form, word, example);
        };
        let (seed, mut lowerer) = (
            last.call().filter(|_| last.calls("seed")),
            RuleLowerer::new(self),
        );
        let root = lowerer.sequence(cx, &parts[..parts.len() - usize::from(seed.is_some())]);
        let seed = cx.seed(seed.map(|(.., values)| values))?;
        let Phrase {
            part,
            skeleton,
            cost,
        } = root?;
        cx.afford(form, cost)?;
        let grammar = |root: Part, style: Style, pauses: [String; 3]| {
            Shared::new(Grammar {
                root,
                style,
                pauses,
                links: lowerer.links.keys().copied().collect(),
            })
        };
        let skeleton = grammar(
            skeleton.unwrap_or_default(),
            Style::Phrase,
            Default::default(),
        );
        let content = Content::Generated(grammar(part, style, pauses(cx)), seed[..].into());
        // What is generated in a script with no spaces needs none beside it.
        let is_joined = cx.symbols.language.typography().is_unspaced;
        let ends_sentence = style == Style::Sentences;
        let edges = Edges {
            joins_previous: is_joined,
            joins_next: is_joined,
            ends_sentence,
            ..Edges::default()
        };
        let conditions =
            (0..).map(|position| Expr::HasLink(skeleton.clone(), seed.clone(), position));
        Some(TextRun {
            generated_links: conditions.zip(lowerer.links.into_values()).collect(),
            ..TextRun::new(
                Piece {
                    edges,
                    ..Piece::new(content)
                },
                form.origin,
            )
        })
    }
}

fn pauses(cx: &Lowerer<'_>) -> [String; 3] {
    cx.symbols.language.typography().pauses.map(str::to_owned)
}
