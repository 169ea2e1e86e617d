//! A whole vertex: its name, its description, its forms and its passages.

use super::{
    Enclosing, LinkDraft, Lowerer, Scope, Statement, TextRun, VertexBuilder, VertexOrigins,
};
use crate::front::syntax::{Form, Kind};
use crate::model::program::VertexName;

const VERTEX_SHAPE: &str = r#"a vertex looks like (cellar ("It is dark here.") …)"#;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum VertexStyle {
    Plain,
    /// A vertex to which a world adds its items and commands.
    Room,
    /// A square of a block map, in a game with no world.
    Square,
}

impl Lowerer<'_> {
    pub(crate) fn vertex(&mut self, form: &Form, kind: VertexStyle) -> Option<VertexBuilder> {
        let Some([head, rest @ ..]) = form.items() else {
            return self.refuse(
                form,
                "this stands outside any vertex",
                "a comment starts with a semicolon",
            );
        };
        let Some(name) = head.symbol().map(VertexName::new) else {
            let hint = match (&head.kind, rest.first().and_then(|next| next.call())) {
                (Kind::List(_), _) | (_, Some(_)) => {
                    "if this belongs to the vertex above, that has one `)` too many"
                }
                _ => VERTEX_SHAPE,
            };
            return self.refuse(head, "a vertex starts with its name, without quotes", hint);
        };
        let mut vertex =
            self.begin_vertex(name, kind, VertexOrigins::new(form.span(), head.origin));
        let words = rest
            .iter()
            .take_while(|form| form.symbol().is_some())
            .count();
        if words > 0 && rest.get(words).and_then(Form::items).is_some() {
            let hint = "join the words with hyphens, as in dark-room";
            self.refuse::<()>(&rest[0], "a vertex's name is one word", hint);
            return Some(vertex);
        }
        let (description, rest) = match rest {
            [first, rest @ ..] if !self.is_body_form(first) => (self.description(first), rest),
            _ => (
                self.refuse(
                    head,
                    "this vertex has no description",
                    "put one after its name, or () for none",
                ),
                rest,
            ),
        };
        if let Some(description) = description {
            vertex.description = description;
        }
        self.fill_vertex(&mut vertex, rest, []);
        Some(vertex)
    }

    /// Lowers the forms that follow a vertex's description, and adds its passages. `defaults` are exits
    /// that it has unless a link of its own or a passage replaces them.
    pub(crate) fn fill_vertex(
        &mut self,
        vertex: &mut VertexBuilder,
        forms: &[Form],
        defaults: impl IntoIterator<Item = LinkDraft>,
    ) {
        let (extensions, name) = (self.extensions, vertex.name.clone());
        let description = || {
            vec![Statement::Text(vec![
                TextRun::describing(&vertex.description, vertex.origins.name).into(),
            ])]
        };
        let arrival = forms
            .iter()
            .any(|form| self.has_action(form))
            .then(description);
        extensions
            .iter()
            .for_each(|extension| extension.begin_vertex(self, vertex, forms));
        vertex.arrival = arrival;
        self.body(vertex, &Enclosing::default(), forms);
        self.finish_arrival(vertex);
        let written = vertex.own.logic.len();
        let rival = |link: &LinkDraft| {
            extensions
                .iter()
                .find_map(|extension| extension.own_exit(&name, link.direction?))
        };
        for passage in self.symbols.passages.get(&name).into_iter().flatten() {
            if self.spend(vertex.origins.name, written).is_some()
                && rival(passage) != passage.action.target_name()
            {
                vertex.own.push_yielding(written, passage.clone());
            }
        }
        for exit in defaults {
            if !vertex.own.always_leads(exit.direction) && rival(&exit).is_none() {
                vertex.own.push_yielding(written, exit);
            }
        }
        extensions
            .iter()
            .for_each(|extension| extension.finish_vertex(self, vertex));
        vertex.shared.extend(self.symbols.status.get().cloned());
    }

    fn finish_arrival(&mut self, vertex: &mut VertexBuilder) {
        let counting = self
            .counting(&vertex.name, vertex.origins.name)
            .map(Statement::Action);
        let statements = Vec::from_iter(
            counting
                .into_iter()
                .chain(vertex.arrival.take().into_iter().flatten()),
        );
        vertex.origins.always_passes = Statement::always_leave(&statements);
        if vertex.origins.always_passes {
            self.warn_of_unseen_links(vertex, 0);
        }
        if Statement::any_action(&statements) {
            vertex.has_arrival = self.add_transients(vertex, statements).is_some();
        }
    }

    pub(crate) fn begin_vertex(
        &mut self,
        name: VertexName,
        kind: VertexStyle,
        origins: VertexOrigins,
    ) -> VertexBuilder {
        self.scope = Scope {
            vertex: Some((name.clone(), kind)),
            ..Scope::default()
        };
        VertexBuilder::new(name, origins)
    }
}
