//! Decides which remarks on a project's HTML are worth a warning.

use super::LintSettings;
use super::addresses::SiteContents;
use super::remarks::{FileMarkup, all_remarks};
use super::tags::{LoneTags, describe_unbalanced};
use crate::front::Remark;
use crate::support::diagnostic::{Code, Diagnostic, Diagnostics};

/// `pictures` are the paths of the files that a build draws for block maps.
pub(crate) fn lint(
    game: &[&FileMarkup],
    pictures: &[String],
    settings: &LintSettings,
) -> Vec<Diagnostic> {
    let others = FileMarkup::of_settings(settings);
    let remarks = all_remarks(game.iter().copied().chain(&others));
    let site = SiteContents::new(settings, pictures);
    let lone_tags = LoneTags::new(&remarks);
    let mut warnings = Diagnostics::default();
    for placed in &remarks {
        if let Remark::Address(url) = placed.remark {
            if let Some(path) = site.missing_path(url)
                && !settings.missing_assets.cover(placed.vertex)
            {
                warnings.add(|| site.describe_missing(&path).on(placed.place));
            }
        } else if !settings.unbalanced_html.cover(placed.vertex)
            && !lone_tags.has_partner_for(placed)
        {
            warnings.add(|| describe_unbalanced(placed.remark).on(placed.place));
        }
    }
    warnings.finish()
}

/// Warns of each address that starts from the server's root, for hosts that put a game in a folder
/// of their own choosing.
pub(crate) fn absolute_addresses(game: &[&FileMarkup], settings: &LintSettings) -> Vec<Diagnostic> {
    let others = FileMarkup::of_settings(settings);
    let mut warnings = Diagnostics::default();
    for placed in all_remarks(game.iter().copied().chain(&others)) {
        if let Remark::Address(url) = placed.remark
            && url.starts_with('/')
            && !url.starts_with("//")
        {
            warnings.add(|| {
                let message = format!(
                    "`{url}` starts from the server's root, so it leads nowhere on itch.io"
                );
                let warning = Diagnostic::error(Code::MissingAsset, message).into_warning();
                warning.on(placed.place).hint("leave out the first `/`")
            });
        }
    }
    warnings.finish()
}
