//! Makes a level of each file of a story, by putting the prose into the drafts of its knots.

use std::sync::Arc;

use super::story::LoweredStory;
use super::syntax::InkFile;
use crate::front::levels::ForeignFile;
use crate::front::levels::core::{LoweredVertexes, Notes};
use crate::front::{Level, ParsedFile, UnlinkedLogic};
use crate::model::program::LevelLogic;

impl LoweredStory {
    /// `prose` gives the text at a position in any file, since a knot may call a function in
    /// another.
    pub(crate) fn level_of(&self, file: &InkFile, prose: &dyn Fn(u32, usize) -> Arc<str>) -> Level {
        let first = self
            .drafts
            .partition_point(|draft| draft.file < file.number);
        let own = self.drafts[first..]
            .iter()
            .take_while(|draft| draft.file == file.number);
        let mut vertexes = LoweredVertexes::default();
        for draft in own {
            vertexes.push(draft.finish(&|id| prose(id.file, id.index)));
        }

        let mut foreign = ForeignFile {
            number: file.number,
            source: file.source.clone(),
            is_whole: self.front_end.is_some(),
            diagnostics: file.diagnostics.clone(),
            spans: file.spans.clone(),
            markup: file.markup(),
            texts: file.prose.clone(),
        };
        let mut notes = Notes {
            has_assertions: file.tree.has_omitted_assertions,
            ..Notes::default()
        };
        let mut problems = Vec::new();
        if file.number == self.main_file {
            foreign
                .diagnostics
                .extend_from_slice(&self.problems.in_settings);
            problems.clone_from(&self.problems.in_story);
            notes.assertions.clone_from(&self.assertions);
        }
        let logic = UnlinkedLogic {
            logic: Arc::new(LevelLogic {
                vertexes: vertexes.logic,
            }),
            ..UnlinkedLogic::default()
        };
        Level {
            file: Arc::new(ParsedFile::foreign(foreign)),
            logic: Arc::new(logic),
            prose: Arc::new(vertexes.prose),
            origins: vertexes.origins,
            notes,
            problems,
            ..Level::default()
        }
    }
}
