//! How another front end adds forms to the core language.

use super::{
    Action, ActionVariant, Enclosing, LinkDraft, Lowerer, Opening, Position, TextRun, VertexBuilder,
};
use crate::front::syntax::{Call, Form};
use crate::model::program::{Direction, Expr, Name, VertexName};

/// A front end that adds forms. The lowerer calls it for those forms, and it calls the lowerer for
/// the core forms within them.
///
/// Each method does nothing by default. A method that lowers a form gives `None` only after
/// reporting why.
#[expect(
    unused_variables,
    reason = "the defaults ignore their arguments, whose names document them"
)]
pub(crate) trait Extension {
    /// The first words of the forms that the extension lowers at a position. Each position has
    /// its method: `condition`, `number`, `action`, `text` or `body_form`.
    fn keywords(&self, position: Position) -> &'static [&'static str] {
        &[]
    }

    fn condition(&self, cx: &mut Lowerer<'_>, call: Call<'_>) -> Option<Expr> {
        None
    }

    fn number(&self, cx: &mut Lowerer<'_>, call: Call<'_>) -> Option<Expr> {
        None
    }

    fn action(&self, cx: &mut Lowerer<'_>, call: Call<'_>) -> Option<Action> {
        None
    }

    fn text(&self, cx: &mut Lowerer<'_>, call: Call<'_>) -> Option<TextRun> {
        None
    }

    fn body_form(&self, cx: &mut Lowerer<'_>, within: &Enclosing, form: &Form) -> Option<()> {
        None
    }

    /// Runs before the forms of a vertex are lowered.
    fn begin_vertex(&self, cx: &mut Lowerer<'_>, vertex: &mut VertexBuilder, forms: &[Form]) {}

    /// Runs after the forms of a vertex, and its passages, have been lowered.
    fn finish_vertex(&self, cx: &mut Lowerer<'_>, vertex: &mut VertexBuilder) {}

    /// The ways in which a link of the current vertex can turn out, if their messages differ. In
    /// every state, the condition of exactly one of them holds.
    fn outcomes(&self, link: &LinkDraft) -> Option<Vec<ActionVariant>> {
        None
    }

    /// The target of an exit that the extension will add to a vertex by itself.
    fn own_exit(&self, vertex: &VertexName, direction: Direction) -> Option<&VertexName> {
        None
    }

    /// The condition that a bare name stands for here, in place of a property.
    fn named_condition(&self, name: &Name) -> Option<Expr> {
        None
    }

    /// Whether a name is that of an item, and so cannot be a property's.
    fn is_item(&self, name: &Name) -> bool {
        false
    }

    /// The variables that the extension declares, which `go/sel` leaves alone.
    fn variables(&self) -> Vec<Name> {
        Vec::new()
    }

    /// Refuses actions that cannot happen at once. `last` is the last of their forms.
    fn check_actions(&self, cx: &mut Lowerer<'_>, last: &Form, actions: &Action) -> Option<()> {
        Some(())
    }

    /// An author's text with its slots filled, if it has any.
    fn fill_slots(
        &self,
        cx: &mut Lowerer<'_>,
        form: &Form,
        html: &str,
        opening: Opening,
    ) -> Option<String> {
        None
    }

    /// Explains a name that no vertex has, if the name seems to mean something to this extension.
    fn why_no_vertex(&self, name: &VertexName) -> Option<String> {
        None
    }
}
