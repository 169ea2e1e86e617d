//! One level file as forms, before any name in it is looked up.

use std::sync::Arc;

use super::blocks::{self, BlockMap};
use super::lower::{is_description, is_room_form, items, symbol, text};
use super::world::ItemKind;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Origin, Source, Span, nearest};
use crate::syntax::{self, Form, Kind};

/// What a form at the top of a file declares, if it is no vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Keyword {
    Passage,
    Number,
    Define,
    Text,
    Room,
    Item(ItemKind),
    Verb,
    Map,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum VertexKind {
    Plain,
    /// Its form has lost the word `room`.
    Room,
    /// Of a block map, in a game with no world.
    Square,
}

impl Keyword {
    const ALL: [(Self, &str); 11] = [
        (Self::Passage, "passage"),
        (Self::Number, "number"),
        (Self::Define, "define"),
        (Self::Text, "text"),
        (Self::Room, "room"),
        (Self::Item(ItemKind::Thing), "item"),
        (Self::Item(ItemKind::Actor), "actor"),
        (Self::Item(ItemKind::Door), "door"),
        (Self::Item(ItemKind::Substance), "substance"),
        (Self::Verb, "verb"),
        (Self::Map, "define-map"),
    ];

    pub(super) fn is_of_world(self) -> bool {
        matches!(self, Self::Room | Self::Item(_) | Self::Verb)
    }

    pub(super) fn named(word: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|(_, spelling)| word.eq_ignore_ascii_case(spelling))
            .map(|(keyword, _)| keyword)
    }
}

#[derive(Debug, Default)]
pub(crate) struct ParsedFile {
    pub(crate) source: Arc<Source>,
    pub(super) vertexes: Vec<(Form, VertexKind)>,
    /// The names of vertexes that were left out for a slip.
    pub(super) broken_vertexes: Vec<Span>,
    pub(super) declarations: Vec<(Keyword, Form)>,
    pub(super) maps: Vec<Arc<BlockMap>>,
    pub(super) diagnostics: Vec<Diagnostic>,
    /// False when an error hid part of the file, and with it perhaps some names.
    pub(super) is_whole: bool,
}

impl PartialEq for ParsedFile {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source && self.diagnostics == other.diagnostics
    }
}

impl Eq for ParsedFile {}

impl ParsedFile {
    /// Never fails: what can be understood is kept, so that other errors are found in the same run.
    pub(crate) fn read(file: &str, bytes: &[u8]) -> Self {
        let source = match Source::decode(file, bytes) {
            Ok(source) => Arc::new(source),
            Err(error) => return Self { diagnostics: vec![error], ..Self::default() },
        };
        let mut findings = Diagnostics::default();
        let mut forms = syntax::parse(&source, ["define-map", "layer"], &mut findings);
        // Loose words in a row are one mistake, such as a comment without its semicolon.
        forms.sound.dedup_by(|a, b| items(a).is_none() && items(b).is_none());
        let (broken_declarations, broken_vertexes): (Vec<Span>, Vec<Span>) = forms
            .broken_heads
            .iter()
            .partition(|head| Keyword::named(&source.text()[head.range()]).is_some());
        let is_whole = forms.is_whole && broken_declarations.is_empty();
        let mut file = Self { source, broken_vertexes, is_whole, ..Self::default() };
        forms.sound.into_iter().for_each(|form| file.sort_in(form, &mut findings));
        Self { diagnostics: findings.finish(), ..file }
    }

    /// A form with a description in second place is a vertex, whatever its name. So no word is reserved.
    fn sort_in(&mut self, mut form: Form, findings: &mut Diagnostics) {
        let source = &*self.source;
        let Some([head @ Form { kind: Kind::Symbol, .. }, rest @ ..]) = items(&form) else {
            return self.vertexes.push((form, VertexKind::Plain));
        };
        let (word, is_described) = (&source.text()[head.span.range()], |form| is_description(source, form));
        if rest.first().is_none_or(is_described) {
            return self.vertexes.push((form, VertexKind::Plain));
        }
        match Keyword::named(word) {
            Some(Keyword::Room) => {
                if let Kind::List(parts) = &mut form.kind {
                    parts.remove(0);
                }
                return self.vertexes.push((form, VertexKind::Room));
            }
            Some(Keyword::Map) => {
                let map = blocks::read(source, form, findings);
                self.is_whole &= map.is_some();
                return self.maps.extend(map.map(Arc::new));
            }
            Some(keyword) => return self.declarations.push((keyword, form)),
            None => {}
        }
        let stray = |home: &str| {
            Diagnostic::error(Code::UnknownForm, format!("`{word}` belongs inside {home}"))
                .at(source, head.span)
                .hint("if it is meant for the one above, that has one `)` too many")
        };
        if is_room_form(word) && !rest.get(1).is_some_and(is_described) {
            return findings.add(|| stray("a room or an item"));
        }
        let has_number = symbol(source, &rest[0]).is_some_and(|first| first.parse::<f32>().is_ok());
        if has_number && blocks::KEYS.iter().any(|key| word.eq_ignore_ascii_case(key)) {
            self.is_whole = false;
            return findings.add(|| stray("a `define-map`"));
        }
        let is_misspelt = |meant: &&str| match *meant {
            "room" => matches!(rest[0].kind, Kind::Symbol) && rest.get(1).is_some_and(is_described),
            _ => !rest.iter().any(is_described) && text(&rest[0]).is_none() && rest.len() > 1,
        };
        let is_layer = |form: &Form| {
            items(form)
                .and_then(|parts| symbol(source, parts.first()?))
                .is_some_and(|key| key.eq_ignore_ascii_case("layer"))
        };
        let map = rest.iter().any(is_layer).then_some("define-map");
        match map.or(nearest(word, Keyword::ALL.map(|(_, spelling)| spelling)).filter(is_misspelt)) {
            Some(meant) => {
                let error = Diagnostic::error(Code::UnknownForm, format!("unknown form `{word}`"));
                findings.add(|| error.at(source, head.span).hint(format!("did you mean `{meant}`?")));
                self.is_whole = false;
            }
            None => self.vertexes.push((form, VertexKind::Plain)),
        }
    }

    /// Whether the meaning of other files may depend on it.
    pub(crate) fn is_shared(&self) -> bool {
        !self.declarations.is_empty()
            || !self.maps.is_empty()
            || !self.is_whole
            || self.room_names().next().is_some()
    }

    pub(super) fn room_names(&self) -> impl Iterator<Item = Origin> {
        let rooms = self.vertexes.iter().filter(|(_, kind)| *kind == VertexKind::Room);
        let names = rooms
            .filter_map(|(form, _)| items(form)?.first())
            .filter(|name| matches!(name.kind, Kind::Symbol));
        names.map(|name| Origin { source: self.source.clone(), span: name.span })
    }

    /// All the text in quotes. Strings that stand side by side come as one, since a tag may span them.
    pub(crate) fn strings(&self) -> Vec<String> {
        let mut waiting: Vec<&Form> = self
            .declarations
            .iter()
            .map(|(_, form)| form)
            .chain(self.vertexes.iter().map(|(form, _)| form))
            .collect();
        let mut strings = Vec::new();
        for map in &self.maps {
            waiting.extend(map.types.values().filter_map(|kind| kind.description.1.as_ref()));
            for form in map.landmarks.values().flat_map(|landmark| &landmark.forms) {
                strings.extend(text(form).map(str::to_owned));
                waiting.push(form);
            }
        }
        while let Some(form) = waiting.pop() {
            for run in items(form).unwrap_or_default().chunk_by(|a, b| text(a).is_some() && text(b).is_some())
            {
                match text(&run[0]) {
                    Some(_) => strings.push(run.iter().filter_map(text).collect::<Vec<_>>().join("\n")),
                    None => waiting.push(&run[0]),
                }
            }
        }
        strings
    }
}
