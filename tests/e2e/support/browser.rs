//! A browser, driven through WebDriver. It is Chromium, or Firefox if `ADVGEN_BROWSER` says so.

use std::path::{Path, PathBuf};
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

#[derive(Clone, Copy, Default)]
pub(crate) struct Options {
    /// A script may look into frames from disk, and click faster than any player.
    pub(crate) is_scripted: bool,
    pub(crate) lacks_javascript: bool,
    pub(crate) is_dark: bool,
    /// Commands do not wait for all of a page's files.
    pub(crate) is_impatient: bool,
}

pub(crate) struct Browser {
    session: String,
    _driver: Running,
    profile: TempDir,
}

/// The driver's command, and the capabilities that ask it for a browser.
fn chromium(options: Options, profile: &Path) -> (Command, Value) {
    let mut args = vec![
        "--headless".to_owned(),
        "--no-sandbox".to_owned(),
        "--disable-gpu".to_owned(),
        "--no-first-run".to_owned(),
        "--disable-background-networking".to_owned(),
        "--disable-component-update".to_owned(),
        "--disable-sync".to_owned(),
        "--disable-quic".to_owned(),
        format!("--user-data-dir={}", profile.display()),
        format!(
            "--blink-settings=preferredColorScheme={}",
            u8::from(!options.is_dark)
        ),
    ];
    if options.is_scripted {
        args.push("--allow-file-access-from-files".to_owned());
        args.push("--disable-ipc-flooding-protection".to_owned());
    }
    let prefs = json!({
        "profile.managed_default_content_settings.javascript": 1 + u8::from(options.lacks_javascript),
        "download.default_directory": profile.join(DOWNLOADS),
    });
    let mut driver = Command::new("chromedriver");
    driver.arg("--port=0");
    (
        driver,
        json!({ "goog:chromeOptions": { "args": args, "prefs": prefs } }),
    )
}

fn firefox(options: Options, profile: &Path) -> (Command, Value) {
    let mut prefs = json!({
        "javascript.enabled": !options.lacks_javascript,
        "layout.css.prefers-color-scheme.content-override": u8::from(!options.is_dark),
        "browser.download.folderList": 2,
        "browser.download.dir": profile.join(DOWNLOADS),
        "browser.download.alwaysOpenPanel": false,
        "security.fileuri.strict_origin_policy": !options.is_scripted,
    });
    if options.is_scripted {
        prefs["dom.navigation.navigationRateLimit.count"] = json!(0);
    }
    let mut driver = Command::new("geckodriver");
    driver.args(["--port=0", "--websocket-port=0", "--profile-root"]);
    driver.arg(profile).env("HOME", profile);
    (
        driver,
        json!({ "moz:firefoxOptions": { "args": ["-headless"], "prefs": prefs } }),
    )
}

const DOWNLOADS: &str = "downloads";

impl Browser {
    pub(crate) fn start() -> Self {
        Self::with(Options::default())
    }

    pub(crate) fn scripted() -> Self {
        Self::with(Options {
            is_scripted: true,
            ..Options::default()
        })
    }

    pub(crate) fn with(options: Options) -> Self {
        let profile = TempDir::new().unwrap();
        std::fs::create_dir(profile.path().join(DOWNLOADS)).unwrap();
        let (mut command, mut capabilities) = match std::env::var("ADVGEN_BROWSER").as_deref() {
            Ok("firefox") => firefox(options, profile.path()),
            _ => chromium(options, profile.path()),
        };
        if options.is_impatient {
            capabilities["pageLoadStrategy"] = json!("eager");
        }
        let driver = Running::start(&mut command);
        let line = std::iter::repeat_with(|| driver.line())
            .find(|line| line.contains("successfully") || line.contains("Listening"))
            .unwrap();
        let port = line.trim_end_matches('.').rsplit([' ', ':']).next();
        let address = format!("http://127.0.0.1:{}/session", port.unwrap());
        let answer: Value = http()
            .post(&address)
            .send_json(json!({ "capabilities": { "alwaysMatch": capabilities } }))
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
            profile,
        }
    }

    pub(crate) fn downloads(&self) -> PathBuf {
        self.profile.path().join(DOWNLOADS)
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

    pub(crate) fn get(&self, route: &str) -> Value {
        let mut answer = http()
            .get(format!("{}/{route}", self.session))
            .call()
            .unwrap();
        answer.body_mut().read_json::<Value>().unwrap()["value"].clone()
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

    /// The route of the first element that one of WebDriver's strategies finds.
    #[track_caller]
    pub(crate) fn find(&self, strategy: &str, value: &str) -> String {
        let found = self.send("element", json!({ "using": strategy, "value": value }));
        assert!(found.get("error").is_none(), "no {value:?}: {found}");
        let id = found.as_object().unwrap().values().next().unwrap();
        format!("element/{}", id.as_str().unwrap())
    }

    /// Clicks the link that a player sees with this text.
    #[track_caller]
    pub(crate) fn click(&self, label: &str) {
        // The page may be loading again, or still waiting for its stylesheet.
        eventually(&format!("{label:?} takes a click"), || {
            self.try_click_on(&self.find("link text", label)) == Value::Null
        });
    }

    #[track_caller]
    pub(crate) fn click_on(&self, element: &str) {
        assert_eq!(self.try_click_on(element), Value::Null);
    }

    /// The links of a new page take no click for a moment, so this ends that moment first.
    fn try_click_on(&self, element: &str) -> Value {
        self.eval("document.getAnimations().forEach(animation => animation.finish())");
        self.send(&format!("{element}/click"), json!({}))
    }

    /// Presses keys, one after the other, wherever the focus is.
    pub(crate) fn press(&self, keys: &str) {
        let strokes = keys
            .chars()
            .flat_map(|key| ["keyDown", "keyUp"].map(|kind| json!({ "type": kind, "value": key })));
        let actions = json!([{ "type": "key", "id": "keys", "actions": Vec::from_iter(strokes) }]);
        assert_eq!(
            self.send("actions", json!({ "actions": actions })),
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
