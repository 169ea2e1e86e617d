//! Looks at what a site's folders really hold.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::disk;
use super::record::Checksum;
use crate::output::render::{Folder, PageName, Shape};
use crate::support::diagnostic::Result;
use crate::support::progress::Progress;

/// Longer than the tick of any file system's clock.
const CLOCK_TICK: Duration = Duration::from_secs(2);

pub(crate) struct Site {
    pub(crate) root: PathBuf,
    pub(crate) shape: Shape,
}

/// When each page folder last gained or lost a file. `None` for one that does not exist.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct FolderTimes(Vec<Option<SystemTime>>);

/// What some folders hold that is ours.
#[derive(Default)]
pub(super) struct Survey {
    /// An empty or unreadable page has no content.
    pub(super) pages: Vec<(PageName, Option<Checksum>)>,
    pub(super) temporaries: Vec<PathBuf>,
}

impl Site {
    pub(super) fn folder_path(&self, folder: Folder) -> PathBuf {
        self.root.join(self.shape.folder_path(folder))
    }

    pub(super) fn page_path(&self, name: PageName) -> PathBuf {
        self.root.join(self.shape.path(name))
    }

    fn time(&self, folder: Folder) -> Option<SystemTime> {
        fs::metadata(self.folder_path(folder))
            .and_then(|folder| folder.modified())
            .ok()
    }

    /// The folders that something has changed since `times` were taken.
    pub(crate) fn changed_since(&self, times: &FolderTimes) -> Vec<Folder> {
        self.shape
            .folders()
            .filter(|&folder| times.0.get(folder.0) != Some(&self.time(folder)))
            .collect()
    }

    /// Takes the folders' times after a build. Those that are new are first set back a tick, or a
    /// page deleted within the same tick would not show.
    pub(crate) fn stamp(&self, before: &FolderTimes) -> FolderTimes {
        for folder in self.changed_since(before) {
            if let Some(earlier) = self
                .time(folder)
                .and_then(|time| time.checked_sub(CLOCK_TICK))
            {
                File::open(self.folder_path(folder))
                    .and_then(|folder| folder.set_modified(earlier))
                    .ok();
            }
        }
        FolderTimes(
            self.shape
                .folders()
                .map(|folder| self.time(folder))
                .collect(),
        )
    }

    /// Lists `folders`, and leaves all contents unknown.
    pub(super) fn list(&self, folders: &[Folder]) -> Result<Survey> {
        let list_one = |&folder: &Folder| {
            let (path, prefix) = (self.folder_path(folder), self.shape.folder_path(folder));
            let mut survey = Survey::default();
            for file in disk::file_names(&path)? {
                if disk::is_temporary(&file) {
                    survey.temporaries.push(path.join(file));
                } else {
                    survey.pages.extend(
                        self.shape
                            .parse(&format!("{prefix}{file}"))
                            .map(|name| (name, None)),
                    );
                }
            }
            Ok(survey)
        };
        let mut all = Survey::default();
        for survey in folders
            .par_iter()
            .map(list_one)
            .collect::<Result<Vec<Survey>>>()?
        {
            all.pages.extend(survey.pages);
            all.temporaries.extend(survey.temporaries);
        }
        Ok(all)
    }

    /// Lists `folders`, and reads every page in them.
    pub(super) fn survey(&self, folders: &[Folder], progress: &dyn Progress) -> Result<Survey> {
        let mut survey = self.list(folders)?;
        survey
            .pages
            .par_chunks_mut(256)
            .for_each_init(Vec::new, |bytes, pages| {
                pages
                    .iter_mut()
                    .for_each(|(name, content)| *content = read(&self.page_path(*name), bytes));
                progress.advance(pages.len() as u64);
            });
        Ok(survey)
    }
}

fn read(path: &Path, bytes: &mut Vec<u8>) -> Option<Checksum> {
    bytes.clear();
    // Through `take`, the reader skips two system calls that only guess at the size.
    let size = File::open(path)
        .and_then(|file| file.take(u64::MAX).read_to_end(bytes))
        .ok()?;
    (size > 0).then(|| Checksum::of(bytes))
}
