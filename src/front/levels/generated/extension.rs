//! Adds the `generate` and `phrase` forms to running text.

use std::cell::RefCell;

use super::keys::KeyUses;
use super::lower::{PhraseLowerer, pause_marks};
use super::rules::{Rule, Rules};
use crate::front::levels::core::{Definition, Extension, Lowerer, Position, TextRun};
use crate::front::syntax::{Call, Form};
use crate::model::program::{ChoiceId, Content, Edges, Expr, Grammar, Piece, Style};
use crate::support::fingerprint::Shared;

pub(crate) struct GeneratedText<'r> {
    rules: &'r Rules,
    /// The keys that the text lowered so far sets and tests.
    pub(crate) keys: RefCell<KeyUses>,
}

impl<'r> GeneratedText<'r> {
    pub(crate) fn new(rules: &'r Rules) -> Self {
        Self {
            rules,
            keys: RefCell::default(),
        }
    }

    /// Gives a rule, and lowers it if this is its first use. `mention` is the name at that use.
    pub(crate) fn rule(
        &self,
        cx: &mut Lowerer<'_>,
        definition: &'r Definition<Rule>,
        mention: Option<&Form>,
    ) -> Option<&'r Rule> {
        self.lowerer().resolve_rule(cx, definition, mention)
    }

    fn lowerer(&self) -> PhraseLowerer<'_> {
        PhraseLowerer::new(self.rules, &self.keys)
    }
}

impl Extension for GeneratedText<'_> {
    fn keywords(&self, position: Position) -> &'static [&'static str] {
        match position {
            Position::Text => &["generate", "phrase"],
            _ => &[],
        }
    }

    fn text(&self, cx: &mut Lowerer<'_>, call: Call<'_>) -> Option<TextRun> {
        let style = if call.word.eq_ignore_ascii_case("generate") {
            Style::Sentences
        } else {
            Style::Phrase
        };
        let Some((last, before_last)) = call.arguments.split_last() else {
            return cx.misshapen(call.form, call.word, example_of(style));
        };
        let mut body = call.arguments;
        let mut seed_values = None;
        if last.calls("seed") {
            body = before_last;
            seed_values = last.call().map(|call| call.arguments);
        }

        // The seed is lowered even if the body has an error, so that one run finds all errors.
        let mut lowerer = self.lowerer();
        let root = lowerer.sequence(cx, body);
        let seed = cx.seed(seed_values)?;
        let root = root?;
        cx.check_cost(call.form, root.cost)?;

        let link_ids: Vec<ChoiceId> = lowerer.links.keys().copied().collect();
        let skeleton = Shared::new(Grammar {
            root: root.skeleton.unwrap_or_default(),
            style: Style::Phrase,
            pauses: Default::default(),
            links: link_ids.clone(),
        });
        let grammar = Shared::new(Grammar {
            root: root.part,
            style,
            pauses: pause_marks(cx),
            links: link_ids,
        });
        let piece = Piece {
            edges: edges_of(cx, style),
            ..Piece::new(Content::Generated(grammar, seed[..].into()))
        };
        // Each link that the text can have is guarded by whether this seed gives it.
        let guards = (0..).map(|index| Expr::HasLink(skeleton.clone(), seed.clone(), index));
        Some(TextRun {
            generated_links: guards.zip(lowerer.links.into_values()).collect(),
            ..TextRun::new(piece, call.form.origin)
        })
    }
}

fn example_of(style: Style) -> &'static str {
    match style {
        Style::Sentences => "(generate weather (seed day))",
        Style::Phrase => "(phrase colour (seed door))",
    }
}

/// How generated text meets its neighbours. In a script without spaces, it needs none beside it.
fn edges_of(cx: &Lowerer<'_>, style: Style) -> Edges {
    let is_unspaced = cx.symbols.language.typography().is_unspaced;
    Edges {
        joins_previous: is_unspaced,
        joins_next: is_unspaced,
        ends_sentence: style == Style::Sentences,
        ..Edges::default()
    }
}
