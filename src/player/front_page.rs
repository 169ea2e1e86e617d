//! The player's `index.html`: the title page, with a template for each thing that the script may have to say.

use html_escape::encode_text;

use crate::render::{PageSettings, title_page};

/// Each kind of `Trouble` in the script, with what the player is told.
const NOTICES: [(&str, &str); 4] = [
    (
        "fault",
        "Sorry, this part of the game has a mistake in it. Please try something else, and tell the author.",
    ),
    ("damaged", "This address is not a place in the game. Part of it may have been lost when it was copied."),
    ("outdated", "The game has changed since this address was saved, and it no longer has that place."),
    (
        "offline",
        "This part of the game could not be loaded. Check your connection, and then reload the page.",
    ),
];

const NO_SCRIPT: &str = "This game needs JavaScript. Turn it on for this page, and then reload.";

/// `script` is the address of the player's script.
pub(super) fn front_page(settings: &PageSettings, script: &str) -> String {
    let notice = |words: &str| format!("<p class=\"message\" role=\"alert\" lang=\"en\">{words}</p>");
    let onward = |id: &str, words: &str| {
        format!("<nav class=\"onward\"{id}><a href=\"#1.\">{}</a></nav>\n", encode_text(words))
    };
    let others = [
        ("banner", settings.banner("")),
        ("resume", onward("", &settings.continue_text)),
        ("restart", settings.restart_link("")),
    ];
    let mut head = format!("<script src=\"{script}\" defer></script>\n");
    for (name, html) in NOTICES.map(|(kind, words)| (kind, notice(words))).into_iter().chain(others) {
        head += &format!("<template id=\"advgen-{name}\">{}</template>\n", html.trim_end());
    }
    let begin = onward(" id=\"advgen-begin\"", &settings.begin_text);
    title_page(settings, &head, &format!("<noscript>{}</noscript>\n{begin}", notice(NO_SCRIPT)))
}
