//! Ends a command whose search has run past its limit.
//!
//! A search stops by itself when its time is up, but it looks at the clock only between steps, and
//! one step on large diagrams can take many seconds.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use super::bars::Bars;
use crate::support::progress::{Progress, Stage};

/// A search may take this much longer than its limit, to word what it has found.
const GRACE: Duration = Duration::from_millis(1600);

enum Signal {
    /// The command waits for another one, which does not count as its own time.
    Waiting,
    Working,
    Finished,
}

struct Signalling {
    bars: Arc<Bars>,
    signals: Sender<Signal>,
}

impl Progress for Signalling {
    fn begin(&self, stage: Stage, total: Option<u64>) {
        let signal = if stage == Stage::Waiting {
            Signal::Waiting
        } else {
            Signal::Working
        };
        self.signals.send(signal).ok();
        self.bars.begin(stage, total);
    }

    fn advance(&self, amount: u64) {
        self.bars.advance(amount);
    }
}

/// Tells the watchdog that the work is over, even if it has panicked.
struct FinishOnDrop(Sender<Signal>);

impl Drop for FinishOnDrop {
    fn drop(&mut self) {
        self.0.send(Signal::Finished).ok();
    }
}

/// Runs `work` with progress bars. If that overruns `limit`, `give_up` tells the author so and says
/// whether the command still counts as a success, and the process ends.
pub(super) fn within_limit<T>(
    limit: Duration,
    work: impl FnOnce(Arc<dyn Progress>) -> T,
    give_up: impl FnOnce() -> bool + Send,
) -> T {
    let bars = Bars::new();
    let (signals, receiver) = channel();
    let result = std::thread::scope(|scope| {
        let bars = &bars;
        scope.spawn(move || {
            if overruns(&receiver, limit + GRACE) {
                bars.clear();
                std::process::exit(i32::from(!give_up()));
            }
        });
        let _finish = FinishOnDrop(signals.clone());
        work(Arc::new(Signalling {
            bars: bars.clone(),
            signals,
        }))
    });
    bars.clear();
    result
}

fn overruns(signals: &Receiver<Signal>, limit: Duration) -> bool {
    let mut end = Instant::now() + limit;
    loop {
        match signals.recv_timeout(end.saturating_duration_since(Instant::now())) {
            Ok(Signal::Working) => {}
            Ok(Signal::Waiting) => {
                let began = Instant::now();
                if !matches!(signals.recv(), Ok(Signal::Working | Signal::Waiting)) {
                    return false;
                }
                end += began.elapsed();
            }
            Ok(Signal::Finished) | Err(RecvTimeoutError::Disconnected) => return false,
            Err(RecvTimeoutError::Timeout) => return true,
        }
    }
}
