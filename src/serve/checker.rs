//! Checks each built game for the panel, without holding up the next build.

use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};

use rayon::ThreadPoolBuilder;

use crate::analysis::{Criteria, check};
use crate::diagnostic::Diagnostic;
use crate::pipeline::BuiltGame;

pub(super) type Job = (Arc<BuiltGame>, Criteria);

/// Of the games that arrive during a check, only the last gets the next one.
pub(super) fn start(report: impl Fn(&Arc<BuiltGame>, Vec<Diagnostic>) + Send + 'static) -> Sender<Job> {
    let (sender, jobs) = channel::<Job>();
    // On the shared threads, a build would queue behind the check.
    let pool = ThreadPoolBuilder::new().num_threads(1).build().expect("a thread can be started");
    std::thread::spawn(move || {
        while let Ok(job) = jobs.recv() {
            let (game, criteria) = jobs.try_iter().last().unwrap_or(job);
            report(&game, pool.install(|| check(&game.explored, &criteria)).findings);
        }
    });
    sender
}
