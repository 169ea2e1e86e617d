//! The player's `index.html`: the title page, with a template for each thing that the script may have to say.

use html_escape::encode_text;

use crate::output::render::{PageSettings, title_page};

/// Each kind of `Trouble` in the script.
const NOTICES: [&str; 4] = ["fault", "damaged", "outdated", "offline"];

/// `script` is the address of the player's script.
pub(super) fn front_page(settings: &PageSettings, script: &str) -> String {
    let onward = |id: &str, words: &str| {
        format!(
            "<nav class=\"onward\"{id}><a href=\"#1.\">{}</a></nav>\n",
            encode_text(words)
        )
    };
    let others = [
        ("banner", settings.banner("")),
        ("resume", onward("", &settings.continue_text)),
        ("restart", settings.restart_link("")),
    ];
    let mut head = format!("<script src=\"{script}\" defer></script>\n");
    for (name, html) in NOTICES
        .map(|kind| (kind, settings.notice(kind)))
        .into_iter()
        .chain(others)
    {
        head += &format!(
            "<template id=\"advgen-{name}\">{}</template>\n",
            html.trim_end()
        );
    }
    let begin = onward(" id=\"advgen-begin\"", &settings.begin_text);
    title_page(
        settings,
        &head,
        &format!(
            "<noscript>{}</noscript>\n{begin}",
            settings.notice("no-script")
        ),
    )
}
