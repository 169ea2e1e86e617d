//! Sends a target the difference between the site and what it last received.

mod changes;
mod failure;
mod filter;
mod marks;
mod record;
mod remote;
mod rsync;
mod transfer;

use std::path::Path;

use crate::diagnostic::{Diagnostic, Result};
use crate::digest::Digest;
use crate::progress::{Progress, Stage};
use crate::project::Target;
use crate::site::{Listing, Manifest, Mode, Site};
pub(crate) use changes::Changes;
use marks::UNFINISHED;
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

/// `site` was just built, with its cache in `home`.
pub(crate) fn deploy(
    site: &Site,
    home: &Path,
    target: &Target,
    mode: Mode,
    trust: Trust,
    progress: &dyn Progress,
) -> Result<Deployment> {
    progress.begin(Stage::Uploading, None);
    let record_path =
        home.join("deploy").join(Digest::of_stored(&target.name.to_ascii_lowercase()).to_string());
    let (rsync, ours) = (Rsync::new(target), Manifest::load(&site.root)?);
    let (remote, record) = rayon::join(|| Remote::fetch(&rsync, &ours), || DeployRecord::load(&record_path));
    let remote = remote?;
    let why_full = why_full(trust, &remote, record.as_ref());
    let mut deployed = record.unwrap_or_default();
    if why_full.is_some() {
        deployed.records.clear();
    }

    let listing = Listing::new(site, home, |digest| deployed.records.contains_key(digest), progress)?;
    let pages = listing.records.values().flatten().flat_map(|record| record.files());
    let wanted: Files = pages.chain(listing.files.clone()).collect();
    let (held, foreign) = match why_full {
        Some(_) => {
            let (held, foreign) = remote.survey(&rsync, &site.root, &ours, &wanted)?;
            deployed.kept.retain(|file| held.contains_key(file));
            (held, foreign)
        }
        None => {
            let outdated =
                deployed.records.iter().filter(|(digest, _)| !listing.records.contains_key(digest));
            let pages = outdated.flat_map(|(_, record)| record.files());
            (pages.chain(deployed.files.clone()).collect(), remote.manifest.foreign.clone())
        }
    };

    let keeps = |file: &str| target.keeps_retired && !ours.is_obstructed_by(file);
    let changes = Changes::between(&held, &deployed.kept, &wanted, keeps);
    let pages_retired =
        changes.retired.iter().filter(|file| remote.manifest.page(file).is_some()).count() as u64;

    deployed.records.retain(|digest, _| listing.records.contains_key(digest));
    let new_records = listing.records.into_iter().filter_map(|(digest, record)| Some((digest, record?)));
    deployed.records.extend(new_records);
    (deployed.files, deployed.kept) = (listing.files, changes.kept.clone());
    let stamp = deployed.stamp();
    let is_settled = why_full.is_none() && remote.stamp.as_ref() == Some(&stamp);
    if mode == Mode::Write && !is_settled {
        let mut manifest = Manifest { foreign, ..ours };
        for file in &changes.kept {
            match remote.manifest.page(file) {
                Some((shape, _)) => manifest.pages.insert(shape),
                None => manifest.files.insert(file.clone()),
            };
        }
        let transfer = Transfer { rsync: &rsync, site: &site.root, remote: &remote, manifest: &manifest };
        // The record is written during the transfer, but counts only once that has succeeded.
        let draft = record_path.with_extension("draft");
        let (sent, saved) =
            rayon::join(|| transfer.run(&changes, &stamp, progress), || deployed.save(&draft));
        sent.and(saved)?;
        std::fs::rename(&draft, &record_path)
            .map_err(|error| Diagnostic::io("write", &record_path, &error))?;
    }
    Ok(Deployment { changes, pages_retired, why_full })
}

fn why_full(trust: Trust, remote: &Remote, record: Option<&DeployRecord>) -> Option<&'static str> {
    match (remote.stamp.as_deref(), record) {
        _ if trust == Trust::Nothing => Some("you asked for it"),
        (None, _) => Some("the target has no stamp, so it is new or was wiped"),
        (Some(UNFINISHED), _) => Some("the last deploy did not finish"),
        (Some(_), None) => Some("this copy of the project has no record of the last deploy"),
        (Some(stamp), Some(record)) => {
            (stamp != record.stamp()).then_some("the last deploy came from somewhere else")
        }
    }
}
