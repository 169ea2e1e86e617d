//! One level file as forms, before any name in it is looked up.

use std::sync::Arc;

use super::blocks::{self, BlockMap, DeclaredMap, Outline};
use super::core::{Declaration, Keyword, VertexStyle, is_assertion, is_description};
use super::misplaced::misplaced;
use super::world::DeclaredRoom;
use super::{Markup, MarkupReader};
use crate::front::syntax::{Form, FormKind, Origin, parse};
use crate::model::program::VertexName;
use crate::support::diagnostic::{Code, Diagnostic, Diagnostics, Source, SourceSpan, Span};

/// The actions whose string is the name of a file.
const SOUND_FORMS: [&str; 2] = ["music", "sound"];

#[derive(Debug, Default)]
pub(crate) struct ParsedFile {
    /// The number by which origins refer to this file. Numbers rise in the game's order.
    pub(in crate::front) number: u32,
    pub(crate) source: Arc<Source>,
    pub(crate) interface: Arc<Interface>,
    pub(super) vertexes: Vec<VertexForm>,
    /// The names of the vertexes that were left out for a syntax error.
    pub(super) broken_vertexes: Vec<Origin>,
    /// These are in the order of the interface's outlines.
    pub(in crate::front) maps: Vec<BlockMap>,
    pub(in crate::front) diagnostics: Vec<Diagnostic>,
    /// The offset of each anchor but the first, which is the start of the file.
    anchors: Vec<usize>,
    /// A file in another language has no forms, so its front end supplies all that they would.
    foreign: Option<ForeignFile>,
}

#[derive(Debug)]
pub(super) struct VertexForm {
    /// A room's form has lost the word `room`.
    pub(super) form: Form,
    pub(super) style: VertexStyle,
}

/// A file that another language's parser has read.
#[derive(Debug)]
pub(in crate::front) struct ForeignFile {
    pub(in crate::front) number: u32,
    pub(in crate::front) source: Arc<Source>,
    pub(in crate::front) is_whole: bool,
    pub(in crate::front) diagnostics: Vec<Diagnostic>,
    /// Each origin in the file is an anchor of its own. This has the span of each but the first.
    pub(in crate::front) spans: Vec<Span>,
    pub(in crate::front) markup: Vec<Markup>,
    pub(in crate::front) texts: Arc<Vec<Arc<str>>>,
}

/// All of a file that the meaning of other files can depend on.
///
/// The spans in each part count from an anchor of its own. So an edit within a vertex leaves the
/// interface equal, even where it moves the declarations that follow.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Interface {
    pub(in crate::front) declarations: Vec<Arc<Declaration>>,
    pub(super) rooms: Vec<DeclaredRoom>,
    pub(super) maps: Vec<DeclaredMap>,
    /// This is false when an error hid part of the file, and with it perhaps some names.
    pub(super) is_whole: bool,
}

impl Interface {
    /// Whether other files mean the same with this file as without it.
    pub(crate) fn is_empty(&self) -> bool {
        self.is_whole
            && self.declarations.is_empty()
            && self.rooms.is_empty()
            && self.maps.is_empty()
    }
}

impl ParsedFile {
    /// This never fails. What can be understood is kept, so that other errors show in the same run.
    pub(crate) fn read(number: u32, name: &str, bytes: &[u8]) -> Self {
        let mut file = Self {
            number,
            ..Self::default()
        };
        match Source::decode(name, bytes) {
            Ok(source) => file.source = Arc::new(source),
            Err(error) => {
                file.diagnostics.push(error);
                return file;
            }
        }
        let mut errors = Diagnostics::default();
        let mut forms = parse(
            &file.source,
            number as usize,
            ["define-map", "layer"],
            &mut errors,
        );
        // Loose words in a row are one mistake, such as a comment without its semicolon.
        forms
            .well_formed
            .dedup_by(|a, b| a.items().is_none() && b.items().is_none());

        let mut interface = Interface {
            is_whole: forms.is_whole,
            ..Interface::default()
        };
        for head in forms.broken_heads {
            if Keyword::named(&file.source.text()[head.range()]).is_some() {
                interface.is_whole = false;
            } else {
                file.broken_vertexes
                    .push(Origin::new(number as usize, head));
            }
        }
        for form in forms.well_formed {
            file.add(form, &mut interface, &mut errors);
        }
        file.interface = Arc::new(interface);
        file.diagnostics = errors.finish();
        file
    }

    pub(in crate::front) fn foreign(mut foreign: ForeignFile) -> Self {
        Self {
            number: foreign.number,
            source: foreign.source.clone(),
            interface: Arc::new(Interface {
                is_whole: foreign.is_whole,
                ..Interface::default()
            }),
            diagnostics: std::mem::take(&mut foreign.diagnostics),
            foreign: Some(foreign),
            ..Self::default()
        }
    }

    pub(in crate::front) fn locate(&self, origin: Origin) -> SourceSpan<'_> {
        let span = match (origin.anchor as usize, &self.foreign) {
            (0, _) => origin.span,
            (anchor, Some(foreign)) => foreign.spans[anchor - 1],
            (anchor, None) => {
                let offset = self.anchors[anchor - 1];
                (offset + origin.span.start()..offset + origin.span.end()).into()
            }
        };
        SourceSpan {
            source: &self.source,
            span,
        }
    }

    /// The same place, counted from a new anchor at its start.
    fn anchor(&mut self, origin: Origin) -> Origin {
        self.anchors.push(origin.span.start());
        origin.anchored(self.anchors.len(), origin.span.start())
    }

    /// Files a form at the top level as a vertex, a room, a map or a declaration.
    fn add(&mut self, mut form: Form, interface: &mut Interface, errors: &mut Diagnostics) {
        if form.items().is_none() && self.source.text().starts_with("{\\rtf") {
            errors.add(|| {
                Diagnostic::error(Code::BadForm, "this stands outside any vertex")
                    .at(&self.source, form.span())
                    .hint("this file is saved as rich text; save it as plain text")
            });
            return;
        }
        // A form with a description in second place is a vertex, whatever its name. So no word is
        // reserved.
        let call = form
            .call()
            .filter(|call| !call.arguments.first().is_none_or(is_description));
        let Some(call) = call else {
            self.vertexes.push(VertexForm {
                form,
                style: VertexStyle::Plain,
            });
            return;
        };
        match Keyword::named(call.word) {
            Some(Keyword::Room) => {
                let name_form = &call.arguments[0];
                if let Some(name) = name_form.symbol() {
                    interface.rooms.push(DeclaredRoom {
                        name: VertexName::new(name),
                        origin: self.anchor(name_form.origin),
                    });
                }
                if let FormKind::List(parts) = &mut form.kind {
                    parts.remove(0);
                }
                self.vertexes.push(VertexForm {
                    form,
                    style: VertexStyle::Room,
                });
            }
            Some(Keyword::Map) => match blocks::read(&self.source, form, errors) {
                Some(map) => {
                    interface.maps.push(DeclaredMap {
                        outline: Arc::new(Outline::of(&map)),
                        origin: self.anchor(map.origin),
                    });
                    self.maps.push(map);
                }
                None => interface.is_whole = false,
            },
            Some(keyword) => {
                self.anchors.push(form.span().start());
                form.anchor(self.anchors.len(), form.span().start());
                interface
                    .declarations
                    .push(Arc::new(Declaration { keyword, form }));
            }
            None => match misplaced(call.word, call.arguments) {
                Some(misplaced) => {
                    interface.is_whole &= !misplaced.hides_names;
                    errors.add(|| misplaced.error.at(&self.source, call.head.span()));
                }
                None => self.vertexes.push(VertexForm {
                    form,
                    style: VertexStyle::Plain,
                }),
            },
        }
    }

    /// The forms whose prose belongs to no one vertex.
    fn shared_forms(&self) -> impl Iterator<Item = &Form> {
        let declarations = self
            .interface
            .declarations
            .iter()
            .map(|declaration| &declaration.form);
        declarations.chain(self.maps.iter().flat_map(BlockMap::prose_forms))
    }

    /// The remarks on the HTML of each vertex and declaration that has any.
    pub(crate) fn markup(&self) -> Vec<Markup> {
        if let Some(foreign) = &self.foreign {
            return foreign.markup.clone();
        }
        let text = self.source.text();
        if !text.contains('<') && !SOUND_FORMS.iter().any(|word| text.contains(word)) {
            return Vec::new();
        }
        let mut markup = Vec::new();
        for VertexForm { form, .. } in &self.vertexes {
            let name = form.call().map(|call| VertexName::new(call.word));
            markup.extend(self.markup_of(form, name));
        }
        for form in self.shared_forms() {
            markup.extend(self.markup_of(form, None));
        }
        markup
    }

    fn markup_of(&self, form: &Form, vertex: Option<VertexName>) -> Option<Markup> {
        let mut reader = MarkupReader::default();
        self.read_markup(form, &mut reader);
        reader.finish(&self.source, vertex)
    }

    fn read_markup(&self, form: &Form, reader: &mut MarkupReader) {
        if let Some(text) = form.text() {
            reader.push(text, self.locate(form.origin).span);
            return;
        }
        reader.push_gap();
        let items = form.items().unwrap_or_default();
        // A heading is plain text, and so is the reason for an assertion.
        if is_assertion(form)
            || matches!(items, [head, words] if head.is("title") && words.text().is_some())
        {
            return;
        }
        if let [head, file] = items
            && SOUND_FORMS.iter().any(|word| head.is(word))
            && let Some(address) = file.text()
        {
            // As an element, the file is looked for among the assets like any other.
            let source = html_escape::encode_double_quoted_attribute(address);
            let element = format!("<audio src=\"{source}\"></audio>");
            reader.push(&element, self.locate(file.origin).span);
            reader.push_gap();
            return;
        }
        for item in items {
            self.read_markup(item, reader);
        }
        reader.push_gap();
    }

    /// All the prose in quotes, in no particular order. Strings that stand side by side come as one,
    /// since a tag may span them.
    pub(crate) fn strings(&self) -> Vec<String> {
        if let Some(foreign) = &self.foreign {
            return foreign.texts.iter().map(ToString::to_string).collect();
        }
        let vertexes = self.vertexes.iter().map(|vertex| &vertex.form);
        let mut stack: Vec<&Form> = vertexes.chain(self.shared_forms()).collect();
        let mut strings: Vec<String> = stack
            .iter()
            .filter_map(|form| form.text())
            .map(str::to_owned)
            .collect();
        while let Some(form) = stack.pop() {
            if is_assertion(form) {
                continue;
            }
            let items = form.items().unwrap_or_default();
            for run in items.chunk_by(|a, b| a.text().is_some() && b.text().is_some()) {
                if run[0].text().is_some() {
                    let texts: Vec<&str> = run.iter().filter_map(Form::text).collect();
                    strings.push(texts.join("\n"));
                } else {
                    stack.push(&run[0]);
                }
            }
        }
        strings
    }
}
