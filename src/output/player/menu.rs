//! The markup of the player's menu and of its dialogs. `script/menu.js` finds each part by its
//! `data-part`.

use html_escape::{encode_double_quoted_attribute, encode_text};

use crate::front::Game;
use crate::front::language::{Language, Slots};
use crate::model::program::VertexName;
use crate::output::render::PageSettings;
use crate::support::diagnostic::capitalised;

/// A button whose words are the catalogue's for its part.
fn button(language: &Language, part: &str) -> String {
    let words = language.html(&format!("menu-{part}"));
    format!("<button type=\"button\" data-part=\"{part}\">{words}</button>")
}

fn buttons(language: &Language, parts: &[&str]) -> String {
    let all: String = parts.iter().map(|part| button(language, part)).collect();
    format!("<div class=\"buttons\">{all}</div>")
}

pub(super) fn menu(game: &Game, settings: &PageSettings) -> String {
    let language = &settings.language;
    let label = language.text("menu");
    let label = encode_double_quoted_attribute(&label);
    let mut html = format!("<nav class=\"menu\" aria-label=\"{label}\">");
    html += &button(language, "mute");
    for name in &settings.player.screens {
        html += &format!(
            "<button type=\"button\" data-screen=\"{}\">{}</button>",
            encode_double_quoted_attribute(name.as_str()),
            encode_text(&title_of_screen(game, name))
        );
    }
    for part in ["undo", "saves", "restart"] {
        html += &button(language, part);
    }
    html + "</nav>"
}

/// A knot in Ink has no heading, and so goes by its name.
fn title_of_screen(game: &Game, name: &VertexName) -> String {
    let heading = game.id(name).map(|id| game.prose(id).heading.trim());
    match heading.filter(|heading| !heading.is_empty()) {
        Some(heading) => heading.to_owned(),
        None => capitalised(&name.as_str().replace(['_', '-', '.'], " ")),
    }
}

pub(super) fn saves_dialog(settings: &PageSettings) -> String {
    let language = &settings.language;
    let title = language.html("menu-saves");
    let mut html = format!(
        "<dialog class=\"saves\" aria-labelledby=\"advgen-saves-title\">\
         <h2 id=\"advgen-saves-title\">{title}</h2>\
         <p role=\"status\" data-part=\"status\"></p>\
         <p hidden data-part=\"saved\">{}</p>\
         <p hidden data-part=\"empty\">{}</p><ul class=\"slots\">",
        language.html("menu-saved"),
        language.html("menu-empty"),
    );
    for number in 1..=settings.player.slot_count {
        let slots = Slots::default().with_number("number", number as i64);
        let name = language.format("menu-slot", &slots);
        html += &format!(
            "<li><span id=\"advgen-slot-{number}\">{name} <small></small></span>{}{}</li>",
            button(language, "save"),
            button(language, "load"),
        );
    }
    let last_row = buttons(language, &["save-file", "load-file", "close"]);
    format!("{html}</ul>{last_row}<input type=\"file\" hidden></dialog>")
}

pub(super) fn question_dialog(language: &Language) -> String {
    let mut html = "<dialog role=\"alertdialog\" aria-labelledby=\"advgen-asked\">\
                    <p id=\"advgen-asked\">"
        .to_owned();
    for part in ["ask-restart", "ask-replace"] {
        let words = language.html(&format!("menu-{part}"));
        html += &format!("<span data-part=\"{part}\">{words}</span>");
    }
    format!(
        "{html}</p>{}</dialog>",
        buttons(language, &["cancel", "ok"])
    )
}

pub(super) fn screen_dialog(language: &Language) -> String {
    let last_row = buttons(language, &["close"]);
    format!(
        "<dialog class=\"screen\"><div data-part=\"content\" tabindex=\"-1\"></div>{last_row}</dialog>"
    )
}
