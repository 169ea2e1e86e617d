//! Wakes a thread when something may have changed in some folders.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::{Duration, Instant};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

const POLL_INTERVAL: Duration = Duration::from_millis(250);
/// One save is several events, close together.
const QUIET: Duration = Duration::from_millis(3);
const LONGEST_BURST: Duration = Duration::from_millis(200);

/// How changes are noticed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    Events,
    Polling,
}

pub(super) struct Notifier {
    method: Method,
    sender: SyncSender<()>,
    receiver: Receiver<()>,
    watcher: Option<RecommendedWatcher>,
    folders: Arc<BTreeSet<PathBuf>>,
    /// This is set when a watch may be dead: its folder was replaced, or events were lost.
    is_stale: Arc<AtomicBool>,
}

impl Notifier {
    pub(super) fn new(method: Method) -> Self {
        let (sender, receiver) = sync_channel(1);
        Self {
            method,
            sender,
            receiver,
            watcher: None,
            folders: Arc::default(),
            is_stale: Arc::default(),
        }
    }

    /// Watches exactly `folders` from now on. Gives `true` if that took new watches, in which case
    /// something may have changed unnoticed just before.
    pub(super) fn watch_folders(&mut self, folders: &BTreeSet<PathBuf>) -> notify::Result<bool> {
        if self.method == Method::Polling
            || (!self.is_stale.swap(false, Ordering::SeqCst) && *self.folders == *folders)
        {
            return Ok(false);
        }
        self.folders = Arc::new(folders.clone());
        let (sender, watched, is_stale) = (
            self.sender.clone(),
            self.folders.clone(),
            self.is_stale.clone(),
        );
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let is_harmless = |event: &Event| {
                !event.need_rescan() && !event.paths.iter().any(|path| watched.contains(path))
            };
            match event {
                Ok(event) if event.kind.is_access() => return,
                Ok(event) if is_harmless(&event) => {}
                _ => is_stale.store(true, Ordering::SeqCst),
            }
            sender.try_send(()).ok();
        })?;
        for folder in folders {
            match watcher.watch(folder, RecursiveMode::NonRecursive) {
                // A folder that has gone is the build's to report.
                Err(_) if !folder.exists() => self.is_stale.store(true, Ordering::SeqCst),
                outcome => outcome?,
            }
        }
        self.watcher = Some(watcher);
        Ok(true)
    }

    pub(super) fn fall_back_on_polling(&mut self) {
        (self.method, self.watcher) = (Method::Polling, None);
    }

    /// Sleeps until it is worth looking again.
    pub(super) fn wait(&self) {
        if self.method == Method::Polling {
            return std::thread::sleep(POLL_INTERVAL);
        }
        self.receiver.recv().ok();
        let began = Instant::now();
        while began.elapsed() < LONGEST_BURST && self.receiver.recv_timeout(QUIET).is_ok() {}
    }
}
