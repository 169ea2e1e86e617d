//! One level file as forms, before any name in it is looked up.

use std::sync::{Arc, OnceLock};

use super::blocks::{self, BlockMap, Outline};
use super::core::{Declaration, Keyword, VertexStyle, is_description, words_of};
use super::{Markup, MarkupReader, world};
use crate::front::syntax::{Form, Kind, Origin, parse};
use crate::model::program::{LevelId, VertexName};
use crate::support::diagnostic::{
    Code, Diagnostic, Diagnostics, Source, SourceSpan, Span, nearest,
};

#[derive(Debug, Default)]
pub(crate) struct ParsedFile {
    pub(crate) source: Source,
    pub(crate) interface: Arc<Interface>,
    /// A room's form has lost the word `room`.
    pub(in crate::front) vertexes: Vec<(Form, VertexStyle)>,
    /// The names of the vertexes that were left out for a slip.
    pub(in crate::front) broken_vertexes: Vec<Origin>,
    /// These are in the order of the interface's outlines.
    pub(in crate::front) maps: Vec<BlockMap>,
    pub(in crate::front) diagnostics: Vec<Diagnostic>,
    /// The offset of each anchor but the first, which is the start of the file.
    anchors: Vec<usize>,
    markup: OnceLock<Vec<Markup>>,
    /// The prose of a file that has no forms.
    texts: Vec<String>,
}

/// All of a file that the meaning of other files can depend on. Each part has an anchor of its own, so an
/// edit within a vertex leaves the interface equal, even where it moves the declarations that follow.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Interface {
    pub(in crate::front) declarations: Vec<Arc<Declaration>>,
    pub(in crate::front) rooms: Vec<(VertexName, Origin)>,
    pub(in crate::front) maps: Vec<(Arc<Outline>, Origin)>,
    /// False when an error hid part of the file, and with it perhaps some names.
    pub(in crate::front) is_whole: bool,
}

impl ParsedFile {
    /// This never fails: what can be understood is kept, so that other errors are found in the same run.
    pub(crate) fn read(level: LevelId, name: &str, bytes: &[u8]) -> Self {
        let source = match Source::decode(name, bytes) {
            Ok(source) => source,
            Err(error) => {
                return Self {
                    diagnostics: vec![error],
                    ..Self::default()
                };
            }
        };
        let mut errors = Diagnostics::default();
        let mut forms = parse(&source, level.0, ["define-map", "layer"], &mut errors);
        // Loose words in a row are one mistake, such as a comment without its semicolon.
        forms
            .sound
            .dedup_by(|a, b| a.items().is_none() && b.items().is_none());
        let (broken_declarations, broken_vertexes): (Vec<Span>, Vec<Span>) = forms
            .broken_heads
            .iter()
            .partition(|head| Keyword::named(&source.text()[head.range()]).is_some());
        let mut interface = Interface {
            is_whole: forms.is_whole && broken_declarations.is_empty(),
            ..Interface::default()
        };
        let broken_vertexes = broken_vertexes
            .into_iter()
            .map(|span| Origin::new(level.0, span))
            .collect();
        let mut file = Self {
            source,
            broken_vertexes,
            ..Self::default()
        };
        forms
            .sound
            .into_iter()
            .for_each(|form| file.add(form, &mut interface, &mut errors));
        Self {
            interface: Arc::new(interface),
            diagnostics: errors.finish(),
            ..file
        }
    }

    /// A file that another language's parser has read.
    pub(in crate::front) fn foreign(
        source: Source,
        is_whole: bool,
        diagnostics: Vec<Diagnostic>,
        (markup, texts): (Vec<Markup>, Vec<String>),
    ) -> Self {
        let interface = Arc::new(Interface {
            is_whole,
            ..Interface::default()
        });
        Self {
            source,
            interface,
            diagnostics,
            markup: markup.into(),
            texts,
            ..Self::default()
        }
    }

    pub(in crate::front) fn locate(&self, Origin { anchor, span, .. }: Origin) -> SourceSpan<'_> {
        let offset = anchor
            .checked_sub(1)
            .map_or(0, |at| self.anchors[at as usize]);
        SourceSpan {
            source: &self.source,
            span: (offset + span.start()..offset + span.end()).into(),
        }
    }

    /// The same place, counted from a new anchor at its start.
    fn anchor(&mut self, origin: Origin) -> Origin {
        self.anchors.push(origin.span.start());
        origin.anchored(self.anchors.len(), origin.span.start())
    }

    /// A form with a description in second place is a vertex, whatever its name. So no word is reserved.
    fn add(&mut self, mut form: Form, interface: &mut Interface, errors: &mut Diagnostics) {
        let Some((head, word, rest)) = form
            .call()
            .filter(|(.., rest)| !rest.first().is_none_or(is_description))
        else {
            if form.items().is_none() && self.source.text().starts_with("{\\rtf") {
                let error = Diagnostic::error(Code::BadForm, "this stands outside any vertex")
                    .at(&self.source, form.span());
                return errors
                    .add(|| error.hint("this file is saved as rich text; save it as plain text"));
            }
            return self.vertexes.push((form, VertexStyle::Plain));
        };
        match Keyword::named(word) {
            Some(Keyword::Room) => {
                interface.rooms.extend(
                    rest[0]
                        .symbol()
                        .map(|name| (VertexName::new(name), self.anchor(rest[0].origin))),
                );
                if let Kind::List(parts) = &mut form.kind {
                    parts.remove(0);
                }
                self.vertexes.push((form, VertexStyle::Room));
            }
            Some(Keyword::Map) => match blocks::read(&self.source, form, errors) {
                Some(map) => {
                    interface
                        .maps
                        .push((Arc::new(Outline::of(&map)), self.anchor(map.origin)));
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
            None => match misplaced(word, rest, interface) {
                Some(error) => errors.add(|| error.at(&self.source, head.span())),
                None => self.vertexes.push((form, VertexStyle::Plain)),
            },
        }
    }

    pub(in crate::front) fn markup(&self) -> &[Markup] {
        let read = |(form, is_vertex): (&Form, bool)| {
            let mut reader = MarkupReader::default();
            self.read_markup(form, &mut reader);
            reader.finish(
                &self.source,
                form.call()
                    .filter(|_| is_vertex)
                    .map(|(_, name, _)| VertexName::new(name)),
            )
        };
        self.markup.get_or_init(|| {
            let declarations = self
                .interface
                .declarations
                .iter()
                .map(|declaration| &declaration.form);
            let shared = declarations
                .chain(self.maps.iter().flat_map(BlockMap::prose_forms))
                .map(|form| (form, false));
            let forms = self
                .vertexes
                .iter()
                .map(|(form, _)| (form, true))
                .chain(shared);
            if self.source.text().contains('<') {
                forms.filter_map(read).collect()
            } else {
                Vec::new()
            }
        })
    }

    fn read_markup(&self, form: &Form, reader: &mut MarkupReader) {
        if let Some(text) = form.text() {
            return reader.push(text, self.locate(form.origin).span);
        }
        reader.push_gap();
        // A heading is plain text.
        if !matches!(form.items(), Some([head, words]) if head.is("title") && words.text().is_some())
        {
            form.items()
                .unwrap_or_default()
                .iter()
                .for_each(|item| self.read_markup(item, reader));
            reader.push_gap();
        }
    }

    /// All the text in quotes. Strings that stand side by side come as one, since a tag may span them.
    pub(crate) fn strings(&self) -> Vec<String> {
        let declarations = self
            .interface
            .declarations
            .iter()
            .map(|declaration| &declaration.form);
        let forms = declarations.chain(self.vertexes.iter().map(|(form, _)| form));
        let mut waiting =
            Vec::from_iter(forms.chain(self.maps.iter().flat_map(BlockMap::prose_forms)));
        let mut strings = Vec::from_iter(
            waiting
                .iter()
                .filter_map(|form| form.text())
                .map(str::to_owned),
        );
        while let Some(form) = waiting.pop() {
            for run in form
                .items()
                .unwrap_or_default()
                .chunk_by(|a, b| a.text().is_some() && b.text().is_some())
            {
                match run[0].text() {
                    Some(_) => {
                        strings.push(Vec::from_iter(run.iter().filter_map(Form::text)).join("\n"))
                    }
                    None => waiting.push(&run[0]),
                }
            }
        }
        [strings, self.texts.clone()].concat()
    }
}

/// The error for a form that is neither a declaration nor, by the look of it, a vertex.
fn misplaced(word: &str, rest: &[Form], interface: &mut Interface) -> Option<Diagnostic> {
    let stray = |home: &str| {
        let error = Diagnostic::error(Code::UnknownForm, format!("`{word}` belongs inside {home}"));
        error.hint("if it is meant for the one above, that has one `)` too many")
    };
    let is_among = |words: &[&str]| words.iter().any(|known| word.eq_ignore_ascii_case(known));
    if is_among(&world::ROOM_FORMS) && !rest.get(1).is_some_and(is_description) {
        return Some(stray("a room or an item"));
    }
    let is_misspelt = |meant: &&str| match *meant {
        "room" => rest[0].symbol().is_some() && rest.get(1).is_some_and(is_description),
        _ => !rest.iter().any(is_description) && rest[0].text().is_none() && rest.len() > 1,
    };
    let error = if is_among(&blocks::KEYS)
        && rest[0]
            .symbol()
            .is_some_and(|first| first.parse::<f32>().is_ok())
    {
        stray("a `define-map`")
    } else {
        let map = rest
            .iter()
            .any(|form| form.calls("layer"))
            .then_some("define-map");
        let meant = map.or(nearest(word, words_of(&Keyword::ALL)).filter(is_misspelt))?;
        Diagnostic::error(Code::UnknownForm, format!("unknown form `{word}`"))
            .hint(format!("did you mean `{meant}`?"))
    };
    interface.is_whole = false;
    Some(error)
}
