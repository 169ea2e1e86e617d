//! Brings a site up to date, in whichever format it has.

use std::sync::Arc;

use super::pages::build_pages;
use super::player::build_player;
use super::updating::Build;
use super::{BuildOptions, Inputs, Output, Report, SiteFormat};
use crate::build::queries::Compiler;
use crate::support::progress::Progress;

pub(crate) fn build(
    compiler: &mut Compiler,
    inputs: &Inputs,
    output: &Output,
    options: &BuildOptions,
    progress: &Arc<dyn Progress>,
) -> Report {
    let mut build = Build::new(inputs, output, options, progress);
    let outcome = match output.format {
        SiteFormat::Pages => build_pages(&mut build, compiler),
        SiteFormat::Player => build_player(&mut build, compiler),
    };
    if let Err(error) = outcome {
        build.report.diagnostics.push(error);
    }
    build.report
}
