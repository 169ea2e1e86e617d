//! Runs searches one after the other, away from the thread that answers the editor.

use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};

use rayon::ThreadPoolBuilder;

use crate::support::progress::{CancelGuard, Progress, cancel_on_drop};

type Job = Box<dyn FnOnce() + Send>;

pub(super) struct Worker(Sender<Job>);

impl Worker {
    pub(super) fn start() -> Self {
        let (sender, jobs) = channel::<Job>();
        // On the shared threads, the reading of an edit would queue behind a search.
        let pool = ThreadPoolBuilder::new().build();
        let pool = pool.expect("threads can be started");
        std::thread::spawn(move || {
            for job in jobs {
                pool.install(job);
            }
        });
        Self(sender)
    }

    /// The job is cancelled when the result is dropped. It runs even then, so that it can say so.
    pub(super) fn run(&self, job: impl FnOnce(Arc<dyn Progress>) + Send + 'static) -> CancelGuard {
        let (guard, progress) = cancel_on_drop();
        self.0.send(Box::new(move || job(progress))).ok();
        guard
    }
}
