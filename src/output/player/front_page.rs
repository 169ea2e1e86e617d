//! The player's `index.html`: the title page, with a template for each thing that the script may
//! have to say.

use html_escape::{encode_double_quoted_attribute, encode_text};

use super::menu::{menu, question_dialog, saves_dialog, screen_dialog};
use crate::front::Game;
use crate::output::render::{PageSettings, title_page};

/// Each kind of `Notice` in the script has one of these.
const NOTICES: [&str; 9] = [
    "fault",
    "damaged",
    "outdated",
    "offline",
    "changed",
    "rewound",
    "storage",
    "not-a-save",
    "other-game",
];

/// `script` is the address of the player's script.
pub(super) fn front_page(game: &Game, settings: &PageSettings, script: &str) -> String {
    let language = &settings.language;
    let mut head = script_element(settings, script);
    for kind in NOTICES {
        head += &template(kind, &settings.notice(kind));
    }
    let earlier = language.html("resume-earlier");
    let loading = language.html("loading");
    head += &template("banner", &settings.banner(""));
    head += &template("resume", &link_to_start("", &settings.player.resume_text));
    head += &template(
        "plays",
        &format!("<nav class=\"plays\">{earlier}<ul></ul></nav>"),
    );
    head += &template("restart", &settings.restart_link(""));
    head += &template(
        "loading",
        &format!("<p class=\"loading\" role=\"status\">{loading}</p>"),
    );
    if settings.player.has_menu {
        head += &template("menu", &menu(game, settings));
        head += &template("saves", &saves_dialog(settings));
        head += &template("question", &question_dialog(language));
        head += &template("screen", &screen_dialog(language));
    }

    let no_script = settings.notice("no-script");
    let begin = link_to_start(" id=\"advgen-begin\"", &settings.begin_text);
    title_page(
        settings,
        &head,
        &format!("<noscript>{no_script}</noscript>\n{begin}"),
    )
}

/// The element carries the settings that the script needs before any data has loaded.
fn script_element(settings: &PageSettings, address: &str) -> String {
    let mut attributes = String::new();
    if let Some(id) = &settings.player.id {
        attributes += &format!(" data-id=\"{}\"", encode_double_quoted_attribute(id));
    }
    if settings.player.scrolls {
        attributes += " data-scrolls";
    }
    format!("<script src=\"{address}\"{attributes} defer></script>\n")
}

fn template(name: &str, html: &str) -> String {
    format!(
        "<template id=\"advgen-{name}\">{}</template>\n",
        html.trim_end()
    )
}

fn link_to_start(attributes: &str, words: &str) -> String {
    let words = encode_text(words);
    format!("<nav class=\"onward\"{attributes}><a href=\"#1.\">{words}</a></nav>\n")
}
