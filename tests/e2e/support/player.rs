//! What a person does with the player format in a browser.

use serde_json::json;

use super::browser::Browser;
use super::{Game, eventually, on_one_line};

pub(crate) const BEGIN: &str = "Let the journey begin!";
pub(crate) const RESUME: &str = "Continue your game";

impl Game {
    pub(crate) fn front_page(&self) -> String {
        format!("file://{}", self.path("site/index.html").display())
    }
}

impl Browser {
    /// Opens an address in a page that knows nothing yet.
    #[track_caller]
    pub(crate) fn visit(&self, url: &str) {
        self.open("about:blank");
        self.open(url);
        self.settle();
    }

    /// Waits until the player has shown what it is working on.
    #[track_caller]
    pub(crate) fn settle(&self) {
        self.wait_for("document.querySelector('main').ariaBusy", "false");
    }

    pub(crate) fn string(&self, expression: &str) -> String {
        let value = self.eval(expression);
        let text = value.as_str();
        text.unwrap_or_else(|| panic!("{expression}: {value}"))
            .to_owned()
    }

    /// The words of the page, without those of earlier pages.
    pub(crate) fn text(&self) -> String {
        on_one_line(&self.string("document.querySelector('main').innerText"))
    }

    pub(crate) fn address(&self) -> String {
        self.string("location.hash")
    }

    /// Follows a link, if the page has it. A script clicks, which is much quicker than a mouse.
    pub(crate) fn try_choice(&self, label: &str) -> bool {
        let links = "[...document.querySelectorAll('main a')]";
        let link = format!("{links}.find(link => link.text.trim() == {})", json!(label));
        let was_there = self.eval(&format!("(link => (link?.click(), !!link))({link})"));
        self.settle();
        was_there == true
    }

    #[track_caller]
    pub(crate) fn choose(&self, labels: &[&str]) {
        for label in labels {
            assert!(self.try_choice(label), "no {label:?} in {}", self.text());
        }
    }

    /// Clicks the first button with these words, in the topmost dialog if one is open.
    #[track_caller]
    pub(crate) fn push(&self, words: &str) {
        let button = format!("//button[. = {} and not(@disabled)]", json!(words));
        let within = "(/html[not(.//dialog)] | //dialog)[last()]";
        let dialog_count = "document.querySelectorAll('dialog:not([open])').length";
        eventually("closed dialogs are gone", || self.eval(dialog_count) == 0);
        self.click_on(&self.find("xpath", &format!("{within}{button}")));
        eventually("closed dialogs are gone", || self.eval(dialog_count) == 0);
        self.settle();
    }
}
