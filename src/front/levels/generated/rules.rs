//! The named rules of generated text, which `text` forms declare.

use std::sync::Arc;

use indexmap::IndexMap;

use super::phrase::Phrase;
use super::syntax::is_finishing_word;
use crate::front::levels::core::{Declaration, Definitions, LinkDraft, Lowerer};
use crate::model::program::ChoiceId;

/// A lowered `text` declaration.
pub(crate) struct Rule {
    pub(super) phrase: Phrase,
    /// Every link that the rule can give.
    pub(super) links: IndexMap<ChoiceId, LinkDraft>,
}

/// Rules have a namespace of their own, so a number and the rule that describes it may share a
/// name.
pub(crate) type Rules = Definitions<Rule>;

/// Adds the name of a `text` declaration to `rules`. The rule's body is lowered on its first use.
pub(crate) fn declare_rule(
    cx: &mut Lowerer<'_>,
    rules: &mut Rules,
    declaration: &Arc<Declaration>,
) -> Option<()> {
    let name = declaration.form.items()?.get(1)?;
    let hint = r#"write (text colour (one-of "red" "green"))"#;
    cx.declare(rules, declaration, name, hint, is_finishing_word)
}
