//! Builds a site in the player format. Nothing is explored, and only files that differ are written.

use super::pictures::companions;
use super::reading::read_for_player;
use super::updating::Build;
use crate::build::queries::Compiler;
use crate::output::player::Player;
use crate::output::site::{PageWork, Receipt};
use crate::support::diagnostic::Result;
use crate::support::progress::Stage;

pub(super) fn build_player(build: &mut Build<'_>, compiler: &mut Compiler) -> Result<()> {
    build.progress.begin(Stage::Parsing, None);
    let reading = read_for_player(compiler, build.inputs);
    build.report.diagnostics = reading.diagnostics;
    if !build.report.is_ok() {
        return Ok(());
    }
    let companions = companions(&reading.game, build.inputs, &build.output.assets)?;
    let player = compiler.player(&build.inputs.page_settings);
    if build.options.explain {
        build.report.explanation = explain(build, &player);
    }
    withdraw_receipt(build)?;
    let mut files = player.into_files();
    files.extend(companions);
    build.update_site(PageWork::NoPages, &files)
}

/// A receipt vouches for pages, and any that this site has are about to go.
fn withdraw_receipt(build: &Build<'_>) -> Result<()> {
    if let Some(home) = build.cache_to_write()
        && let Some(receipt) = Receipt::<()>::load(home)
        && receipt.site == build.site_digest()
    {
        Receipt::<()>::withdraw(home)?;
    }
    Ok(())
}

fn explain(build: &Build<'_>, player: &Player) -> Vec<String> {
    let mut lines = Vec::new();
    for (level, path) in build.inputs.levels.iter().zip(player.level_paths()) {
        let name = &level.name;
        if build.site.root.join(&path).exists() {
            lines.push(format!("{name}: up to date"));
        } else {
            lines.push(format!(
                "{name}: written as {path}, because the site lacked this version"
            ));
        }
    }
    lines
}
