//! How another front end adds forms to the core language.

use super::{Action, Enclosing, LinkDraft, Lowerer, TextRun, VertexBuilder};
use crate::front::syntax::Form;
use crate::model::program::{Direction, Expr, Name, VertexName};

/// A list that starts with a keyword: the whole form, the keyword as written, and the rest.
pub(crate) type Call<'f> = (&'f Form, &'f str, &'f [Form]);

/// The places in which a form can stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Position {
    Condition,
    Number,
    Action,
    Text,
    /// Among the forms of a vertex.
    Body,
}

/// What a text starts with, which decides whether a slot at its start gets a capital.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Opening {
    #[default]
    Sentence,
    Phrase,
}

/// Each method does nothing by default. One that lowers a form gives `None` only after reporting why.
#[expect(
    unused_variables,
    reason = "the defaults ignore their arguments, whose names document them"
)]
pub(crate) trait Extension {
    /// The first words of the forms that it lowers at a position, with one of the next five methods.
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

    /// The ways in which a link of the vertex at hand can turn out, if their messages differ. Exactly one holds.
    fn outcomes(&self, link: &LinkDraft) -> Option<Vec<(Expr, Action)>> {
        None
    }

    /// The target of an exit that it will add to a vertex by itself.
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

    /// The variables that it declares, which `go/sel` leaves alone.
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

    /// Explains a name that no vertex has, if the name seems to mean something of this front end's.
    fn why_no_vertex(&self, name: &VertexName) -> Option<String> {
        None
    }
}
