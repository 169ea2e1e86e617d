//! Writes whole pages: the template, round the markup of a state or of a message.

use std::borrow::Cow;

use html_escape::encode_text;

use super::markup::{PageMarkup, Prose};
use super::{Messages, PageSet, Pages};
use crate::model::machine::PageLink;
use crate::verify::explore::Reached;

/// Each thread that renders has one of its own.
pub(crate) struct Renderer<'a> {
    set: &'a PageSet<'a>,
    prose: Prose,
}

impl<'a> Renderer<'a> {
    pub(crate) fn new(set: &'a PageSet<'a>) -> Self {
        Self {
            set,
            prose: Prose::new(set.template.way_up),
        }
    }

    /// Replaces the contents of `html` with one of a group's pages.
    pub(crate) fn render(&mut self, pages: &Pages<'a>, index: usize, html: &mut String) {
        let (set, messages) = match pages {
            Pages::States(vertex) => {
                return self.state(*vertex, vertex.states().row(index), None, html);
            }
            Pages::Messages(messages) => (self.set, messages),
        };
        let (template, (text, onward)) = (&set.template, messages.get(index));
        let target = set
            .space
            .vertex(messages.target)
            .expect("a message leads to a state");
        if template.settings.messages == Messages::Inline {
            return self.state(target, set.state_with(target, onward), Some(text), html);
        }
        let view = || {
            target
                .code
                .view(set.program.prose(target.id), set.state_with(target, onward))
        };
        let (classes, status) = messages
            .has_surroundings
            .then(view)
            .map(|page| (page.classes, page.status))
            .unwrap_or_default();
        template.begin("", &classes, html);
        self.prose.push_lead(status.as_deref(), Some(text), html);
        template.push_onward(
            set.naming.name(onward),
            &template.settings.continue_text,
            html,
        );
        template.end(&classes, html);
    }

    fn state(
        &mut self,
        vertex: Reached<'a>,
        row: &[u64],
        message: Option<&str>,
        html: &mut String,
    ) {
        let set @ PageSet {
            program, template, ..
        } = self.set;
        let (page, layout) = (
            vertex.code.view(program.prose(vertex.id), row),
            vertex.code.layout(),
        );
        let open_link = |shown: &PageLink<'_>, html: &mut String| {
            template.push_href(set.first_page(set.follow(vertex, shown.link, row)), html)
        };
        let ending = template
            .settings
            .ending_classes(&program.logic[vertex.id].name);
        let classes = ending.map_or(Cow::from(&page.classes), |ending| {
            format!("{ending} {}", page.classes).into()
        });
        template.begin(&page.heading, &classes, html);
        self.prose.push_lead(page.status.as_deref(), message, html);
        PageMarkup {
            page: &page,
            template,
            prose: &mut self.prose,
            open_link,
            html,
        }
        .write();
        let markup = template.settings.markup;
        if markup.has_state_comment || markup.has_state_line {
            // With `>` escaped, no name can end the comment.
            let state =
                encode_text(&layout.read(row).spell(&program.logic[vertex.id].name)).into_owned();
            html.extend(
                markup
                    .has_state_comment
                    .then(|| format!("<!-- state: {state} -->\n")),
            );
            html.extend(
                markup
                    .has_state_line
                    .then(|| format!("<p class=\"state\">State: {state}</p>\n")),
            );
        }
        template.end(&classes, html);
    }
}
