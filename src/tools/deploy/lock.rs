//! Makes deploys to one target take turns, with nothing but files, since a server may allow nothing but rsync.
//!
//! A deploy writes a lock file of its own and then looks for others, so two can never both find themselves alone.
//! It rewrites that file as it works. One that stays the same for its whole lease belongs to a deploy that has died.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use super::marks::{self, LOCK_PREFIX};
use super::remote::Remote;
use super::rsync::Rsync;
use crate::output::site::Manifest;
use crate::support::diagnostic::{Diagnostic, Result};
use crate::support::progress::{Progress, Stage};

const FIRST_PAUSE: Duration = Duration::from_millis(50);

pub(super) struct Lock<'a> {
    rsync: &'a Rsync<'a>,
    /// The name of this deploy's lock file.
    pub(super) name: String,
}

impl<'a> Lock<'a> {
    /// Runs `work` with the target to itself. The file `note` names the lock for as long as it may exist, so that
    /// the next deploy from this project knows it for dead without waiting.
    pub(super) fn hold<T>(
        rsync: &'a Rsync<'a>,
        (ours, note): (&Manifest, &Path),
        progress: &dyn Progress,
        work: impl FnOnce(&Self, Remote) -> Result<T>,
    ) -> Result<T> {
        let lock = Self {
            rsync,
            name: format!("{LOCK_PREFIX}{:016x}", fastrand::u64(..)),
        };
        let mut remote = Remote::fetch(rsync, ours)?;
        let earlier = std::fs::read_to_string(note)
            .ok()
            .filter(|name| name.starts_with(LOCK_PREFIX));
        if let Some(dead) =
            earlier.filter(|dead| remote.locks.keys().any(|name| name.starts_with(dead)))
        {
            marks::remove_lock(rsync, &dead)?;
            remote.locks.retain(|name, _| !name.starts_with(&dead));
        }
        let noted = note
            .parent()
            .map_or(Ok(()), std::fs::create_dir_all)
            .and_then(|()| std::fs::write(note, &lock.name));
        noted.map_err(|error| Diagnostic::io("write", note, &error))?;
        if !remote.exists {
            rsync.create()?;
        }
        let outcome = lock.acquire(remote, ours, progress).and_then(|remote| {
            std::thread::scope(|scope| {
                let (_working, done) = channel::<()>();
                let lock = &lock;
                scope.spawn(move || {
                    while done.recv_timeout(rsync.timeout() / 4) == Err(RecvTimeoutError::Timeout) {
                        // If this fails for long, another deploy takes over, and the stamp shows that.
                        lock.renew().ok();
                    }
                });
                work(lock, remote)
            })
        });
        if marks::remove_lock(rsync, &lock.name).is_ok() {
            std::fs::remove_file(note).ok();
        }
        outcome
    }

    fn renew(&self) -> Result<()> {
        marks::write_lock(
            self.rsync,
            &self.name,
            &format!("{} {}\n", self.rsync.timeout().as_secs(), fastrand::u64(..)),
        )
    }

    /// Gives the target as it is once no other deploy is at work.
    fn acquire(
        &self,
        mut remote: Remote,
        ours: &Manifest,
        progress: &dyn Progress,
    ) -> Result<Remote> {
        // Only pauses count toward a lease, for the clocks of two computers may differ.
        let mut unchanged = BTreeMap::<(String, String), Duration>::new();
        let (mut is_claimed, mut pause) = (false, Duration::ZERO);
        loop {
            remote.locks.retain(|name, _| !name.starts_with(&self.name));
            if is_claimed && remote.locks.is_empty() {
                return Ok(remote);
            }
            // Of two that claim the target at once, the one with the later name steps back.
            let steps_back = !remote.locks.is_empty()
                && (!is_claimed || remote.locks.keys().any(|name| *name < self.name));
            match (steps_back, std::mem::replace(&mut is_claimed, !steps_back)) {
                (false, _) => self.renew()?,
                (true, true) => marks::remove_lock(self.rsync, &self.name)?,
                (true, false) => {}
            }
            if !remote.locks.is_empty() {
                if pause.is_zero() {
                    progress.begin(Stage::Waiting, None);
                }
                pause = (2 * pause).max(FIRST_PAUSE).min(self.rsync.timeout() / 10);
                std::thread::sleep(pause);
            }
            for (name, text) in remote.locks {
                let lease = text
                    .split(' ')
                    .next()
                    .and_then(|seconds| seconds.parse().ok())
                    .map(Duration::from_secs);
                let waited = unchanged.entry((name.clone(), text)).or_default();
                if *waited > lease.unwrap_or(self.rsync.timeout()) {
                    marks::remove_lock(self.rsync, &name)?;
                }
                *waited += pause;
            }
            remote = Remote::fetch(self.rsync, ours)?;
        }
    }
}
