//! Indexes the names in a game of levels, from its declarations and from what lowering has noted.

use super::Game;
use crate::front::levels::LevelNames;
use crate::front::levels::core::{Declaration, Keyword, value_names};
use crate::front::levels::world::names_in_slots;
use crate::front::names::{NameIndex, NameKind, Spot, Symbol, SymbolId};
use crate::front::syntax::Origin;
use crate::model::program::{Name, VertexName};

/// These kinds share one table of names.
const VALUES: [NameKind; 3] = [NameKind::Number, NameKind::Enum, NameKind::Definition];

struct Indexer<'g> {
    game: &'g Game,
    index: NameIndex,
}

impl Game {
    /// The game must be one of levels. Its assertions count only if it has kept them.
    pub(crate) fn index_levels(&self) -> NameIndex {
        let sources = self.levels.iter().map(|level| level.file.source.clone());
        let mut indexer = Indexer {
            game: self,
            index: NameIndex::new(&LevelNames, sources.collect()),
        };
        indexer.define_vertexes();
        for level in &self.levels {
            for declaration in &level.file.interface.declarations {
                indexer.declare(declaration);
            }
        }
        indexer.add_references();
        if self.world().exists() {
            indexer.add_slots();
        }
        indexer.index
    }

    /// Says so if generated text would come out differently were this name another.
    pub(crate) fn why_name_seeds(&self, Symbol { kind, name, .. }: &Symbol) -> Option<String> {
        let vertex = VertexName::new(name);
        let is_seed = self.notes().any(|it| it.seeding_vertexes.contains(&vertex));
        if *kind == NameKind::Vertex && is_seed {
            return Some(format!(
                "its name is the seed of its generated text, so first end that text with (seed \"{vertex}\")"
            ));
        }
        let is_one_string = self.symbols.core.plain_texts.contains_key(&Name::new(name));
        let reason = "a rule's choices follow from its name, so its words and links would change \
                      everywhere; if you want that, change the name by hand";
        (*kind == NameKind::Text && !is_one_string).then(|| reason.to_owned())
    }
}

fn kind_declared_by(keyword: Keyword) -> Option<NameKind> {
    match keyword {
        Keyword::Number => Some(NameKind::Number),
        Keyword::Enum => Some(NameKind::Enum),
        Keyword::Define => Some(NameKind::Definition),
        Keyword::Snippet => Some(NameKind::Snippet),
        Keyword::Text => Some(NameKind::Text),
        Keyword::Verb => Some(NameKind::Verb),
        Keyword::Item | Keyword::Actor | Keyword::Door | Keyword::Substance | Keyword::Topic => {
            Some(NameKind::Item)
        }
        Keyword::Passage | Keyword::Status | Keyword::Room | Keyword::Map | Keyword::Assertion => {
            None
        }
    }
}

impl Indexer<'_> {
    fn spot(&self, origin: Origin) -> Spot {
        let levels = &self.game.levels;
        Spot {
            file: levels.partition_point(|level| level.file.number < origin.file),
            span: self.game.locate(origin).span,
        }
    }

    /// Finds the symbol that is named at a spot, or makes it.
    fn symbol(&mut self, kind: NameKind, spot: Spot, whole: Option<Spot>) -> SymbolId {
        let kinds = if VALUES.contains(&kind) {
            &VALUES[..]
        } else {
            &[kind]
        };
        let name = self.index.text(spot);
        if let Some(id) = self.index.child(None, name, kinds) {
            return id;
        }
        self.index.add_symbol(Symbol {
            kind,
            name: name.to_owned(),
            parent: None,
            whole,
            first_definition: whole.map(|_| spot),
        })
    }

    fn define(&mut self, kind: NameKind, name: Spot, whole: Spot) {
        let id = self.symbol(kind, name, Some(whole));
        self.index.add_definition(name, id);
    }

    fn define_vertexes(&mut self) {
        let game = self.game;
        for id in game.written() {
            let name = self.spot(game.name_origin(id));
            let whole = Spot {
                span: game.whole_span(id),
                ..name
            };
            // Most squares of a block map have a name that is written nowhere.
            if self.index.rules.key(self.index.text(name)) == game.name(id) {
                self.define(NameKind::Vertex, name, whole);
            }
        }
        for (map, _) in game.block_maps() {
            if game.id(&map.id).is_some() {
                self.index.add_symbol(Symbol {
                    kind: NameKind::Vertex,
                    name: map.id.to_string(),
                    parent: None,
                    whole: Some(self.spot(map.origin)),
                    first_definition: None,
                });
            }
            if let Some(origin) = map.start_name {
                let spot = self.spot(origin);
                let square = self.symbol(NameKind::Vertex, spot, None);
                self.index.add_use(spot, square);
            }
        }
    }

    fn declare(&mut self, Declaration { keyword, form }: &Declaration) {
        let (Some(kind), Some([_, header, body @ ..])) = (kind_declared_by(*keyword), form.items())
        else {
            return;
        };
        // A function's name stands in a list with its parameters.
        let name = header.call().map_or(header, |call| call.head);
        if name.symbol().is_none() {
            return;
        }
        self.define(kind, self.spot(name.origin), self.spot(form.origin));
        if kind == NameKind::Enum {
            for value in value_names(body) {
                let spot = self.spot(value.origin);
                self.define(NameKind::Value, spot, spot);
            }
        }
    }

    fn add_references(&mut self) {
        for reference in self.game.notes().flat_map(|notes| &notes.references) {
            let spot = self.spot(reference.origin);
            let id = self.symbol(reference.kind, spot, None);
            if reference.adds_property {
                self.index.add_definition(spot, id);
            } else {
                self.index.add_use(spot, id);
            }
        }
    }

    fn add_slots(&mut self) {
        for (file, level) in self.game.levels.iter().enumerate() {
            let text = level.file.source.text();
            for range in names_in_slots(text) {
                let name = &text[range.clone()];
                if let Some(item) = self.index.child(None, name, &[NameKind::Item]) {
                    let span = range.into();
                    self.index.add_use(Spot { file, span }, item);
                }
            }
        }
    }
}
