//! Chromium, driven through chromedriver.

use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Running, eventually};

pub(crate) fn http() -> ureq::Agent {
    ureq::Agent::config_builder()
        .http_status_as_error(false)
        .max_redirects(0)
        .proxy(None)
        .build()
        .into()
}

/// With these flags a script can look into frames from disk, and click faster than any player.
pub(crate) const SCRIPTED: [&str; 2] = [
    "--allow-file-access-from-files",
    "--disable-ipc-flooding-protection",
];

pub(crate) struct Browser {
    session: String,
    _driver: Running,
    _profile: TempDir,
}

impl Browser {
    /// `settings` are Chromium's own preferences.
    pub(crate) fn start(flags: &[&str], settings: Value) -> Self {
        let (driver, profile) = (
            Running::start(Command::new("chromedriver").arg("--port=0")),
            TempDir::new().unwrap(),
        );
        let line = std::iter::repeat_with(|| driver.line())
            .find(|line| line.contains("successfully"))
            .unwrap();
        let address = format!(
            "http://127.0.0.1:{}/session",
            line.trim_end_matches('.').rsplit(' ').next().unwrap()
        );
        let own = format!("--user-data-dir={}", profile.path().display());
        let quiet = [
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--disable-quic",
        ];
        let args = [
            &[
                "--headless",
                "--no-sandbox",
                "--disable-gpu",
                "--no-first-run",
                &own,
            ],
            &quiet[..],
            flags,
        ]
        .concat();
        let wanted = json!({ "capabilities": { "alwaysMatch": { "goog:chromeOptions": { "args": args, "prefs": settings } } } });
        let answer: Value = http()
            .post(&address)
            .send_json(wanted)
            .unwrap()
            .body_mut()
            .read_json()
            .unwrap();
        let id = answer["value"]["sessionId"]
            .as_str()
            .unwrap_or_else(|| panic!("{answer}"));
        Self {
            session: format!("{address}/{id}"),
            _driver: driver,
            _profile: profile,
        }
    }

    pub(crate) fn send(&self, route: &str, body: Value) -> Value {
        let answer: Value = http()
            .post(format!("{}/{route}", self.session))
            .send_json(body)
            .unwrap()
            .body_mut()
            .read_json()
            .unwrap();
        answer["value"].clone()
    }

    pub(crate) fn open(&self, url: &str) {
        self.send("url", json!({ "url": url }));
    }

    /// Works even where a page's own scripts are off.
    pub(crate) fn eval(&self, expression: &str) -> Value {
        self.send(
            "execute/sync",
            json!({ "script": format!("return {expression}"), "args": [] }),
        )
    }

    /// Runs a script that is one function, and waits for the promise that it gives.
    pub(crate) fn call(&self, function: &str, args: Value) -> Value {
        self.send("timeouts", json!({ "script": 300_000 }));
        let script = format!(
            "return ({})(...arguments)",
            function.trim_end().trim_end_matches(';')
        );
        self.send("execute/sync", json!({ "script": script, "args": args }))
    }

    /// Clicks the link that a player sees with this text.
    #[track_caller]
    pub(crate) fn click(&self, label: &str) {
        let found = self.send("element", json!({ "using": "link text", "value": label }));
        assert!(found.get("error").is_none(), "no link {label:?}: {found}");
        let id = found
            .as_object()
            .unwrap()
            .values()
            .next()
            .unwrap()
            .as_str()
            .unwrap();
        assert_eq!(
            self.send(&format!("element/{id}/click"), json!({})),
            Value::Null
        );
    }

    #[track_caller]
    pub(crate) fn wait_for(&self, expression: &str, words: &str) {
        eventually(&format!("{expression} holds {words:?}"), || {
            self.eval(expression)
                .as_str()
                .is_some_and(|text| text.contains(words))
        });
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        http().delete(&self.session).call().ok();
    }
}
