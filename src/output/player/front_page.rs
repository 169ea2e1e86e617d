//! The player's `index.html`: the title page, with a template for each thing that the script may
//! have to say.

use html_escape::encode_text;

use crate::output::render::{PageSettings, title_page};

/// Each kind of `Trouble` in the script has a notice.
const NOTICES: [&str; 4] = ["fault", "damaged", "outdated", "offline"];

/// `script` is the address of the player's script.
pub(super) fn front_page(settings: &PageSettings, script: &str) -> String {
    let mut head = format!("<script src=\"{script}\" defer></script>\n");
    for kind in NOTICES {
        head += &template(kind, &settings.notice(kind));
    }
    head += &template("banner", &settings.banner(""));
    head += &template("resume", &link_to_start("", &settings.continue_text));
    head += &template("restart", &settings.restart_link(""));

    let no_script = settings.notice("no-script");
    let begin = link_to_start(" id=\"advgen-begin\"", &settings.begin_text);
    title_page(
        settings,
        &head,
        &format!("<noscript>{no_script}</noscript>\n{begin}"),
    )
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
