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

/// This is longer than the tick of any file system's clock.
const CLOCK_TICK: Duration = Duration::from_secs(2);

/// How many pages a thread reads at a time.
const READ_BATCH_SIZE: usize = 256;

pub(crate) struct Site {
    pub(crate) root: PathBuf,
    pub(crate) shape: Shape,
}

/// When each page folder last gained or lost a file. `None` for one that does not exist.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct FolderTimes(Vec<Option<SystemTime>>);

/// The files in some folders that look like advgen's own.
#[derive(Default)]
pub(super) struct Survey {
    pub(super) pages: Vec<FoundPage>,
    pub(super) temporaries: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FoundPage {
    pub(super) name: PageName,
    /// `None` for a page that is empty, cannot be read, or has not been read.
    pub(super) content: Option<Checksum>,
}

impl Site {
    pub(super) fn all_folders(&self) -> Vec<Folder> {
        self.shape.folders().collect()
    }

    pub(super) fn folder_path(&self, folder: Folder) -> PathBuf {
        self.root.join(self.shape.folder_path(folder))
    }

    pub(super) fn page_path(&self, name: PageName) -> PathBuf {
        self.root.join(self.shape.path(name))
    }

    fn modified_time(&self, folder: Folder) -> Option<SystemTime> {
        fs::metadata(self.folder_path(folder)).ok()?.modified().ok()
    }

    /// The folders that something has changed since `times` were taken.
    pub(crate) fn changed_since(&self, times: &FolderTimes) -> Vec<Folder> {
        self.shape
            .folders()
            .filter(|&folder| times.0.get(folder.0) != Some(&self.modified_time(folder)))
            .collect()
    }

    /// Takes the folders' times after a build. Each time that has changed is first set back by a
    /// tick, or a page deleted within the same tick would not show.
    pub(crate) fn stamp(&self, before: &FolderTimes) -> FolderTimes {
        for folder in self.changed_since(before) {
            if let Some(time) = self.modified_time(folder)
                && let Some(earlier) = time.checked_sub(CLOCK_TICK)
                && let Ok(handle) = File::open(self.folder_path(folder))
            {
                handle.set_modified(earlier).ok();
            }
        }
        let folders = self.shape.folders();
        FolderTimes(folders.map(|folder| self.modified_time(folder)).collect())
    }

    /// Lists `folders` without reading any page.
    pub(super) fn list(&self, folders: &[Folder]) -> Result<Survey> {
        let surveys: Vec<Survey> = folders
            .par_iter()
            .map(|&folder| self.list_folder(folder))
            .collect::<Result<_>>()?;
        let mut all = Survey::default();
        for survey in surveys {
            all.pages.extend(survey.pages);
            all.temporaries.extend(survey.temporaries);
        }
        Ok(all)
    }

    fn list_folder(&self, folder: Folder) -> Result<Survey> {
        let path = self.folder_path(folder);
        let prefix = self.shape.folder_path(folder);
        let mut survey = Survey::default();
        for file in disk::file_names(&path)? {
            if disk::is_temporary(&file) {
                survey.temporaries.push(path.join(file));
            } else if let Some(name) = self.shape.parse(&format!("{prefix}{file}")) {
                survey.pages.push(FoundPage {
                    name,
                    content: None,
                });
            }
        }
        Ok(survey)
    }

    /// Lists `folders`, and reads every page in them.
    pub(super) fn survey(&self, folders: &[Folder], progress: &dyn Progress) -> Result<Survey> {
        let mut survey = self.list(folders)?;
        let batches = survey.pages.par_chunks_mut(READ_BATCH_SIZE);
        batches.for_each_init(Vec::new, |buffer, batch| {
            for page in batch.iter_mut() {
                page.content = read_checksum(&self.page_path(page.name), buffer);
            }
            progress.advance(batch.len() as u64);
        });
        Ok(survey)
    }
}

/// Gives `None` for a file that is empty or cannot be read.
fn read_checksum(path: &Path, buffer: &mut Vec<u8>) -> Option<Checksum> {
    buffer.clear();
    let file = File::open(path).ok()?;
    // Through `take`, the reader skips two system calls that only guess at the size.
    file.take(u64::MAX).read_to_end(buffer).ok()?;
    if buffer.is_empty() {
        return None;
    }
    Some(Checksum::of(buffer))
}
