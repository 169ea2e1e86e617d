//! The loop that renders a plan's pages on all cores, and hands them to the site.

use rayon::prelude::*;

use crate::output::render::{Pages, Renderer};
use crate::output::site::{PageWriter, Pass, PlannedPage, RenderJob};
use crate::support::diagnostic::Result;
use crate::support::progress::Progress;

/// How many pages of one group a thread takes at a time.
const BATCH_SIZE: usize = 256;

/// Some consecutive pages of one group.
struct Batch<'j, 'a> {
    source: &'j Pages<'a>,
    /// The index of the first of these pages in the group.
    first: usize,
    pages: &'j mut [PlannedPage],
}

/// What one thread keeps from batch to batch.
struct Worker<'a> {
    renderer: Renderer<'a>,
    writer: PageWriter<'a>,
    html: String,
}

impl<'a> Worker<'a> {
    fn new(pass: &Pass<'a>) -> Self {
        Self {
            renderer: Renderer::new(pass.page_set),
            writer: pass.writer(),
            html: String::new(),
        }
    }

    /// Gives the number of pages rendered.
    fn render(&mut self, pass: &Pass<'a>, batch: Batch<'_, 'a>) -> Result<u64> {
        let mut count = 0;
        for (offset, page) in batch.pages.iter_mut().enumerate() {
            if pass.takes(page) {
                self.renderer
                    .render(batch.source, batch.first + offset, &mut self.html);
                self.writer.write(page, self.html.as_bytes())?;
                count += 1;
            }
        }
        Ok(count)
    }
}

/// Gives the number of pages that differed from those on disk.
pub(super) fn render(
    pass: &Pass<'_>,
    jobs: &mut [RenderJob<'_>],
    progress: &dyn Progress,
) -> Result<u64> {
    let batches = jobs.iter_mut().flat_map(|job| {
        let source = &job.source;
        let chunks = job.pages.chunks_mut(BATCH_SIZE).enumerate();
        chunks.map(move |(index, pages)| Batch {
            source,
            first: index * BATCH_SIZE,
            pages,
        })
    });
    let batches = batches.filter(|batch| batch.pages.iter().any(|page| pass.takes(page)));
    // Taken one by one, batches leave no thread with a long stretch to finish alone.
    let workers = batches.par_bridge().try_fold(
        || Worker::new(pass),
        |mut worker, batch| -> Result<Worker<'_>> {
            progress.advance(worker.render(pass, batch)?);
            Ok(worker)
        },
    );
    workers.map(|worker| worker?.writer.finish()).sum()
}
