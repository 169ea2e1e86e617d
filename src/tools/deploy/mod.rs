//! Sends a target the difference between the site and what it last received.

mod changes;
mod failure;
mod filter;
mod lock;
mod marks;
mod record;
mod remote;
mod rsync;
#[cfg(test)]
mod tests;
mod transfer;

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::build::pipeline::Addresses;
use crate::build::project::Target;
use crate::output::render::NOT_FOUND_FILE;
use crate::output::site::{Checksum, Listing, Manifest, Mode, Site};
use crate::support::diagnostic::{Diagnostic, Result};
use crate::support::digest::Digest;
use crate::support::progress::{Progress, Stage};
pub(crate) use changes::Changes;
use lock::Lock;
use record::{DeployRecord, Files};
use remote::Remote;
use rsync::Rsync;
use transfer::Transfer;

/// Whether to believe the record of the last deploy, when the target agrees with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trust {
    Record,
    Nothing,
}

pub(crate) struct Deployment {
    pub(crate) changes: Changes,
    pub(crate) pages_retired: u64,
    /// Why the target was compared by checksum, if it was.
    pub(crate) why_full: Option<&'static str>,
}

pub(crate) struct Deploy<'a> {
    /// The site was just built, with its cache in `home`.
    pub(crate) site: &'a Site,
    pub(crate) home: &'a Path,
    pub(crate) target: &'a Target,
    pub(crate) mode: Mode,
    pub(crate) trust: Trust,
    pub(crate) progress: &'a dyn Progress,
}

impl Deploy<'_> {
    /// Gives `None`, and sends nothing, if a page in the site's folder is not as it was built.
    ///
    /// `review` is shown what the target's addresses mean, and gives what the site's do.
    pub(crate) fn run(
        &self,
        review: impl FnOnce(Option<&Addresses>) -> Option<Addresses>,
    ) -> Result<Option<Deployment>> {
        self.progress.begin(Stage::Uploading, None);
        let (rsync, ours) = (Rsync::new(self.target), Manifest::load(&self.site.root)?);
        let work = |lock: Option<&Lock<'_>>, remote: Remote| {
            self.update((&rsync, lock), &remote, ours.clone(), review)
        };
        match self.mode {
            Mode::DryRun => work(None, Remote::fetch(&rsync, &ours)?),
            Mode::Write => Lock::hold(
                &rsync,
                (&ours, &self.record_path().with_extension("lock")),
                self.progress,
                |lock, remote| work(Some(lock), remote),
            ),
        }
    }

    fn record_path(&self) -> PathBuf {
        self.home
            .join("deploy")
            .join(Digest::of_stored(&self.target.name.to_ascii_lowercase()).to_string())
    }

    /// Without a lock, this only works out the changes.
    fn update(
        &self,
        (rsync, lock): (&Rsync<'_>, Option<&Lock<'_>>),
        remote: &Remote,
        mut ours: Manifest,
        review: impl FnOnce(Option<&Addresses>) -> Option<Addresses>,
    ) -> Result<Option<Deployment>> {
        let (site, open_cache) = (self.site, || {
            (!ours.pages.is_empty())
                .then(|| Listing::cache_in(self.home))
                .flatten()
        });
        let (record, cache) = rayon::join(|| DeployRecord::load(&self.record_path()), open_cache);
        let why_full = why_full(self.trust, remote, record.as_ref());
        let mut deployed = record.unwrap_or_default();
        if why_full.is_some() {
            deployed.records.clear();
        }
        let mut listing = Listing::new(
            site,
            cache.as_ref(),
            |digest| deployed.records.contains_key(digest),
            self.progress,
        )?;
        if remote.has_foreign_not_found_page {
            deployed.files.remove(NOT_FOUND_FILE);
            deployed.kept.remove(NOT_FOUND_FILE);
            if !ours.not_found.is_empty() {
                ours.disown_not_found_page();
                listing.files.remove(NOT_FOUND_FILE);
            }
        }

        let pages = listing
            .records
            .values()
            .flatten()
            .flat_map(|record| record.files());
        let wanted: Files = pages.chain(listing.files.clone()).collect();
        let (held, foreign) = match why_full {
            Some(_) => {
                let (held, foreign) = remote.survey(rsync, &site.root, &ours, &wanted)?;
                deployed.kept.retain(|file| held.contains_key(file));
                (held, foreign)
            }
            None => {
                let outdated = deployed
                    .records
                    .iter()
                    .filter(|(digest, _)| !listing.records.contains_key(digest));
                let pages = outdated.flat_map(|(_, record)| record.files());
                (
                    pages.chain(deployed.files.clone()).collect(),
                    remote.manifest.foreign.clone(),
                )
            }
        };
        // The record will vouch for each page that is sent or compared, so the cache's word for it is not enough.
        let is_altered = |(file, content): (&String, &Checksum)| {
            let is_new_to_record = !listing.files.contains_key(file)
                && (why_full.is_some() || held.get(file) != Some(content));
            is_new_to_record && Checksum::of_file(&site.root.join(file)).ok() != Some(*content)
        };
        if wanted.par_iter().any(is_altered) {
            return Ok(None);
        }

        let is_obstacle = ours.obstacles();
        let keeps = |file: &str| {
            self.target.keeps_retired
                && !is_obstacle(file)
                && (file != NOT_FOUND_FILE || remote.manifest.not_found.is_empty())
        };
        let mut changes = Changes::between(&held, &deployed.kept, &wanted, keeps);
        if remote.is_unfinished() && !changes.uploads[1].is_empty() {
            let reachable = remote.reachable(rsync, &site.root, [&held, &wanted])?;
            changes.count_as_new(|file| ours.page(file).is_some() && !reachable.contains(file));
        }
        let pages_retired = changes
            .retired
            .iter()
            .filter(|file| remote.manifest.page(file).is_some())
            .count() as u64;

        let addresses = review(
            deployed
                .addresses
                .as_ref()
                .filter(|_| remote.stamp.is_some()),
        );
        let has_new_addresses = addresses != deployed.addresses;
        deployed
            .records
            .retain(|digest, _| listing.records.contains_key(digest));
        deployed.records.extend(
            listing
                .records
                .into_iter()
                .filter_map(|(digest, record)| Some((digest, record?))),
        );
        (deployed.files, deployed.kept, deployed.addresses) =
            (listing.files, changes.kept.clone(), addresses);
        let is_settled = why_full.is_none() && remote.stamp == Some(deployed.stamp());
        if let Some(lock) = lock.filter(|_| !is_settled || has_new_addresses) {
            let mut manifest = Manifest { foreign, ..ours };
            for file in &changes.kept {
                match remote.manifest.page(file) {
                    Some((shape, _)) => manifest.pages.insert(shape),
                    None => manifest.files.insert(file.clone()),
                };
            }
            let transfer = Transfer {
                rsync,
                lock,
                site: &site.root,
                remote,
                manifest: &manifest,
            };
            // Closing the cache takes a while, and so is done while rsync runs.
            rayon::join(|| self.send(&transfer, &changes, &deployed), || drop(cache)).0?;
        }
        Ok(Some(Deployment {
            changes,
            pages_retired,
            why_full,
        }))
    }

    /// The record is written during the transfer, but counts only once that has succeeded.
    fn send(
        &self,
        transfer: &Transfer<'_>,
        changes: &Changes,
        record: &DeployRecord,
    ) -> Result<()> {
        let (path, draft) = (
            self.record_path(),
            self.record_path().with_extension("draft"),
        );
        let (sent, saved) = rayon::join(
            || transfer.run(changes, &record.stamp(), self.progress),
            || record.save(&draft),
        );
        sent.and(saved)?;
        std::fs::rename(&draft, &path).map_err(|error| Diagnostic::io("write", &path, &error))
    }
}

fn why_full(trust: Trust, remote: &Remote, record: Option<&DeployRecord>) -> Option<&'static str> {
    match (remote.stamp.as_deref(), record) {
        _ if trust == Trust::Nothing => Some("you asked for it"),
        (None, _) => Some("the target has no stamp, so it is new or was wiped"),
        _ if remote.is_unfinished() => Some("the last deploy did not finish"),
        (Some(_), None) => Some("this copy of the project has no record of the last deploy"),
        (Some(stamp), Some(record)) => {
            (stamp != record.stamp()).then_some("the last deploy came from somewhere else")
        }
    }
}
