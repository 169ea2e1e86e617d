//! Writes whole pages: the template, round the markup of a state or of a message.

use html_escape::encode_text;

use super::markup::{PageMarkup, Prose};
use super::{PageSet, Pages};
use crate::explore::Reached;
use crate::machine::{PageLink, message_text};

/// Each thread that renders has one of its own.
pub(crate) struct Renderer<'a> {
    set: &'a PageSet<'a>,
    prose: Prose,
}

impl<'a> Renderer<'a> {
    pub(crate) fn new(set: &'a PageSet<'a>) -> Self {
        Self { set, prose: Prose::new(set.template.way_up) }
    }

    /// Replaces the contents of `html` with one of a group's pages.
    pub(crate) fn render(&mut self, pages: &Pages<'_>, index: usize, html: &mut String) {
        let template = &self.set.template;
        match pages {
            Pages::States(vertex) => self.state(*vertex, vertex.states().row(index), html),
            Pages::Messages(messages) => {
                let (text, onward) = messages.get(index);
                template.begin("", html);
                html.push_str("<p class=\"message\">");
                self.prose.push(text, html);
                html.push('\n');
                template.push_onward(self.set.naming.name(onward), &template.settings.continue_text, html);
            }
        }
        template.end(html);
    }

    fn state(&mut self, vertex: Reached<'_>, row: &[u64], html: &mut String) {
        let PageSet { program, template, naming, .. } = self.set;
        let (page, layout) = (vertex.code.view(program.prose(vertex.id), row), vertex.code.layout());
        let open_link = |PageLink { link, text, .. }: &PageLink<'_>, html: &mut String| {
            let (next, state) = self.set.follow(vertex, *link, row);
            let message = text.message.as_ref().map(|message| message_text(message, &layout.read(&next)));
            let id = message.map_or(state, |text| naming.message(&blake3::hash(text.as_bytes()), state));
            template.push_href(naming.name(id), html);
        };
        template.begin(page.heading, html);
        PageMarkup { page: &page, template, prose: &mut self.prose, open_link, html }.write();
        let markup = template.settings.markup;
        if markup.has_state_comment || markup.has_state_line {
            // With `>` escaped, no name can end the comment.
            let state = encode_text(&layout.read(row).spell(&program.logic[vertex.id].name)).into_owned();
            html.extend(markup.has_state_comment.then(|| format!("<!-- state: {state} -->\n")));
            html.extend(markup.has_state_line.then(|| format!("<p class=\"state\">State: {state}</p>\n")));
        }
    }
}
