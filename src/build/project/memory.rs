//! What a project keeps in memory from one build to the next.

use std::sync::Arc;

use super::unsaved::Unsaved;
use crate::build::queries::Compiler;
use crate::output::site::KnownTexts;
use crate::support::file_memo::FileMemo;

#[derive(Default)]
pub(super) struct Memory {
    pub(super) compiler: Compiler,
    /// The bytes of each level file.
    pub(super) levels: FileMemo<Arc<[u8]>>,
    pub(super) unsaved: Unsaved,
    pub(super) site_texts: Arc<KnownTexts>,
}

impl Memory {
    /// Makes the next build read every file again.
    pub(super) fn distrust_files(&mut self) {
        self.levels = FileMemo::default();
        self.site_texts = Arc::default();
    }
}
