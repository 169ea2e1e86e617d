//! The loop that renders a plan's pages on all cores, and hands them to the site.

use rayon::prelude::*;

use crate::output::render::Renderer;
use crate::output::site::{Pass, RenderJob};
use crate::support::diagnostic::Result;
use crate::support::progress::Progress;

/// How many pages of one group a thread takes at a time.
const BATCH: usize = 256;

/// Gives the number of pages that differed from those on disk.
pub(super) fn render(
    pass: &Pass<'_>,
    jobs: &mut [RenderJob<'_>],
    progress: &dyn Progress,
) -> Result<u64> {
    let batches = jobs.iter_mut().flat_map(|RenderJob { source, pages, .. }| {
        std::iter::repeat(&*source).zip((0..).step_by(BATCH).zip(pages.chunks_mut(BATCH)))
    });
    let batches = batches.filter(|(_, (_, pages))| pages.iter().any(|page| pass.takes(page)));
    let tools = || (Renderer::new(pass.page_set), pass.writer(), String::new());
    // Taken one by one, batches leave no thread with a long stretch to finish alone.
    let threads = batches.par_bridge().try_fold(
        tools,
        |(mut renderer, mut writer, mut html), (source, (first, pages))| {
            let mut count = 0;
            for (index, page) in (first..).zip(pages).filter(|(_, page)| pass.takes(page)) {
                renderer.render(source, index, &mut html);
                writer.write(page, html.as_bytes())?;
                count += 1;
            }
            progress.advance(count);
            Ok((renderer, writer, html))
        },
    );
    threads
        .map(|tools: Result<_>| tools.and_then(|(_, writer, _)| writer.finish()))
        .sum()
}
