//! Lowers a whole vertex: its name, its description, its forms and its passages.

use crate::front::levels::core::{
    CurrentVertex, Enclosing, LinkDraft, Lowerer, Scope, Statement, TextRun, Throw, VertexBuilder,
    VertexOrigins, VertexStyle,
};
use crate::front::syntax::Form;
use crate::model::program::VertexName;

const VERTEX_SHAPE: &str = r#"a vertex looks like (cellar ("It is dark here.") …)"#;

impl<'a> Lowerer<'a> {
    /// Lowers a vertex. One that has a name exists even if it has errors, so that links to it are
    /// no errors of their own.
    pub(crate) fn vertex(&mut self, form: &Form, style: VertexStyle) -> Option<VertexBuilder> {
        let Some([head, rest @ ..]) = form.items() else {
            let hint = "a comment starts with a semicolon";
            return self.refuse(form, "this stands outside any vertex", hint);
        };
        let Some(name) = head.symbol().map(VertexName::new) else {
            let is_stray_body_form =
                head.items().is_some() || rest.first().and_then(Form::call).is_some();
            let hint = if is_stray_body_form {
                "if this belongs to the vertex above, that has one `)` too many"
            } else {
                VERTEX_SHAPE
            };
            return self.refuse(head, "a vertex starts with its name, without quotes", hint);
        };
        let origins = VertexOrigins::new(form.span(), head.origin);
        let mut vertex = self.begin_vertex(name, style, origins);

        let extra_words = rest.iter().map_while(Form::symbol).count();
        if extra_words > 0 && rest.get(extra_words).and_then(Form::items).is_some() {
            let hint = "join the words with hyphens, as in dark-room";
            self.refuse_at(rest[0].origin, "a vertex's name is one word", hint);
            return Some(vertex);
        }
        let body = match rest {
            [first, body @ ..] if !self.is_body_form(first) => {
                if let Some(description) = self.description(first) {
                    vertex.description = description;
                }
                body
            }
            _ => {
                let hint = "put one after its name, or () for none";
                self.refuse_at(head.origin, "this vertex has no description", hint);
                rest
            }
        };
        self.fill_vertex(&mut vertex, body, []);
        Some(vertex)
    }

    /// Starts a vertex, and gives the lowerer a fresh scope for it.
    pub(crate) fn begin_vertex(
        &mut self,
        name: VertexName,
        style: VertexStyle,
        origins: VertexOrigins,
    ) -> VertexBuilder {
        self.scope = Scope {
            vertex: Some(CurrentVertex {
                name: name.clone(),
                style,
            }),
            ..Scope::default()
        };
        VertexBuilder::new(name, origins)
    }

    /// Lowers the forms that follow a vertex's description, and adds its passages. The vertex gets
    /// each of the `default_exits` unless a link of its own or a passage replaces that exit.
    pub(crate) fn fill_vertex(
        &mut self,
        vertex: &mut VertexBuilder,
        forms: &[Form],
        default_exits: impl IntoIterator<Item = LinkDraft>,
    ) {
        // An arrival starts with the description as written, which an extension may take away.
        let mut statements = None;
        if forms.iter().any(|form| self.has_action(form)) {
            let description = TextRun::describing(&vertex.description, vertex.origins.name);
            statements = Some(vec![Statement::Text(vec![description.into()])]);
        }
        for extension in self.extensions {
            extension.begin_vertex(self, vertex, forms);
        }
        vertex.statements = statements;
        self.throwing(Throw::OnArrival, |this| {
            this.body(vertex, &Enclosing::default(), forms)
        });
        self.finish_arrival(vertex);
        self.add_implied_exits(vertex, default_exits);
        for extension in self.extensions {
            extension.finish_vertex(self, vertex);
        }
        if let Some(status) = self.symbols.status.get() {
            vertex.shared.push(status.clone());
        }
    }

    /// Makes the transient vertexes that count the arrival, throw its dice and run the vertex's own actions.
    fn finish_arrival(&mut self, vertex: &mut VertexBuilder) {
        let mut statements = vertex.statements.take().unwrap_or_default();
        statements.splice(..0, self.scope.arrival_dice.drain(..).map(Statement::Throw));
        if let Some(action) = self.count_arrival(&vertex.name, vertex.origins.name) {
            statements.insert(0, Statement::Action(action));
        }
        vertex.origins.always_passes = Statement::always_leave(&statements);
        if vertex.origins.always_passes {
            self.warn_of_unseen_links(vertex, 0);
        }
        if Statement::any_action(&statements) {
            vertex.has_arrival = self.add_transients(vertex, statements).is_some();
        }
    }

    /// Adds the exits that are not written in the vertex: its passages, and then its default exits.
    fn add_implied_exits(
        &mut self,
        vertex: &mut VertexBuilder,
        default_exits: impl IntoIterator<Item = LinkDraft>,
    ) {
        let written_count = vertex.own.logic.len();
        let passages = self.symbols.passages.get(&vertex.name);
        for passage in passages.into_iter().flatten() {
            if self.spend(vertex.origins.name, written_count).is_some()
                && self.extension_exit(&vertex.name, passage) != passage.action.target_name()
            {
                vertex.own.push_yielding(written_count, passage.clone());
            }
        }
        for exit in default_exits {
            if !vertex.own.always_leads(exit.direction)
                && self.extension_exit(&vertex.name, &exit).is_none()
            {
                vertex.own.push_yielding(written_count, exit);
            }
        }
    }

    /// The target of the exit that an extension will add to a vertex in the direction of `link`.
    fn extension_exit(&self, vertex: &VertexName, link: &LinkDraft) -> Option<&'a VertexName> {
        let direction = link.direction?;
        self.extensions
            .iter()
            .find_map(|extension| extension.own_exit(vertex, direction))
    }
}
