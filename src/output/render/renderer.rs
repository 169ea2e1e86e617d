//! Writes whole pages: the template, around the markup of a state or of a message.

use std::borrow::Cow;

use html_escape::encode_text;

use super::markup::{PageMarkup, ProseWriter};
use super::messages::MessagePages;
use super::navigator::{Navigator, Told};
use super::story::{has_restart, sounds, story_text};
use super::template::Template;
use super::{Messages, PageSet, Pages};
use crate::model::machine::PageLink;
use crate::model::program::ENDING_CLASS;
use crate::verify::explore::Reached;

/// Each thread that renders has a renderer of its own.
pub(crate) struct Renderer<'a> {
    navigator: &'a Navigator<'a>,
    template: &'a Template<'a>,
    prose: ProseWriter,
}

impl<'a> Renderer<'a> {
    pub(crate) fn new(set: &'a PageSet<'a>) -> Self {
        Self {
            navigator: &set.navigator,
            template: &set.template,
            prose: ProseWriter::new(set.template.to_root),
        }
    }

    /// Replaces the contents of `html` with one of a group's pages.
    pub(crate) fn render(&mut self, pages: &Pages<'a>, index: usize, html: &mut String) {
        match pages {
            Pages::States(vertex) => {
                self.render_state(*vertex, vertex.states().row(index), None, html);
            }
            Pages::Messages(messages) => self.render_message(messages, index, html),
        }
    }

    fn render_message(&mut self, messages: &MessagePages<'a>, index: usize, html: &mut String) {
        let navigator = self.navigator;
        let template = self.template;
        let told = messages.told(index);
        let onward = messages.onward(index);
        let target = navigator
            .space
            .vertex(messages.target)
            .expect("a message leads to a state");
        let is_only_sound = told.html.is_empty() && template.settings.story.is_none();
        if template.settings.messages == Messages::Inline || is_only_sound {
            let row = navigator.state_with_id(target, onward);
            self.render_state(target, row, Some(told), html);
            return;
        }

        let mut classes = String::new();
        let mut status = None;
        if messages.has_surroundings {
            let row = navigator.state_with_id(target, onward);
            let page = target.code.view(navigator.program.prose(target.id), row);
            // A story ends on the page after its last text.
            if template.settings.story.is_none() {
                classes = page.classes;
            }
            status = page.status;
        }
        template.begin("", &classes, html);
        self.push_lead(status.as_deref(), Some(told), html);
        let onward_page = navigator.naming.name(onward);
        template.push_onward(onward_page, &template.settings.continue_text, html);
        template.end(&classes, html);
    }

    fn render_state(
        &mut self,
        vertex: Reached<'a>,
        row: &[u64],
        message: Option<&Told<'_>>,
        html: &mut String,
    ) {
        let navigator = self.navigator;
        let template = self.template;
        let page = vertex.code.view(navigator.program.prose(vertex.id), row);
        let name = &navigator.program.logic[vertex.id].name;
        let settings = template.settings;
        // A knot that is named as an ending may go on for many pages.
        let is_story = settings.story.is_some();
        let has_ended = page.classes == ENDING_CLASS;
        let classes = match settings.ending_classes(name) {
            Some(ending) if is_story => Cow::from(if has_ended { ending } else { "" }),
            Some(ending) => Cow::Owned(format!("{ending} {}", page.classes)),
            None => Cow::from(&page.classes),
        };
        template.begin(&page.heading, &classes, html);
        self.push_lead(page.status.as_deref(), message, html);
        if is_story && has_ended {
            html.push_str(&settings.ending_mark(false));
        }
        let markup = PageMarkup {
            page: &page,
            template,
            prose: &mut self.prose,
            open_link: |shown: &PageLink<'_>, html: &mut String| {
                let landing = navigator.follow(vertex, shown.link, row);
                template.push_href(navigator.first_page(landing), html);
            },
            html,
        };
        markup.write();
        if !is_story && let Some(mark) = settings.ending_mark_at(name) {
            html.push_str(&mark);
        }
        if page.links.is_empty() || message.is_some_and(|told| has_restart(&told.tags)) {
            template.push_restart(html);
        }
        self.push_state_notes(vertex, row, html);
        template.end(&classes, html);
    }

    fn push_lead(&mut self, status: Option<&str>, message: Option<&Told<'_>>, html: &mut String) {
        let Some(told) = message else {
            return self.prose.push_lead(status, None, html);
        };
        let has_own_file = self.template.packing.is_none();
        if self.template.settings.story.is_some() {
            let text = story_text(&told.html, &told.tags, has_own_file);
            return self.prose.push(&text, html);
        }
        let words = Some(&*told.html).filter(|html| !html.is_empty() || told.tags.is_empty());
        self.prose.push_lead(status, words, html);
        self.prose.push(&sounds(&told.tags, has_own_file), html);
    }

    /// Spells out the state in a comment and in a line of text, as far as the settings ask for it.
    fn push_state_notes(&self, vertex: Reached<'a>, row: &[u64], html: &mut String) {
        let options = self.template.settings.markup;
        if !options.has_state_comment && !options.has_state_line {
            return;
        }
        let name = &self.navigator.program.logic[vertex.id].name;
        let state = vertex.code.layout().read(row).spell(name);
        // With `>` escaped, no name can end the comment.
        let state = encode_text(&state);
        if options.has_state_comment {
            html.extend(["<!-- state: ", &state, " -->\n"]);
        }
        if options.has_state_line {
            html.extend(["<p class=\"state\">State: ", &state, "</p>\n"]);
        }
    }
}
