//! The settings that say what the author expects of the game: `[endings]`, `[allow]` and `[check]`.

use std::sync::Arc;

use crate::build::project::settings::{Setting, Settings, texts_in};
use crate::model::program::VertexName;
use crate::support::diagnostic::{Code, Source};
use crate::verify::analysis::{Allowance, Criteria, Limits, SpannedName};

pub(super) fn read(source: &Arc<Source>, settings: &mut Settings<'_>) -> Criteria {
    let win = all_named(settings.texts((&["endings"], "win")));
    let lose = all_named(settings.texts((&["endings"], "lose")));
    for loss in &lose {
        if win.iter().any(|win| win.name == loss.name) {
            settings.refuse(
                loss.span,
                format!("`{}` cannot be both a `win` and a `lose`", loss.name),
            );
        }
    }
    Criteria {
        allowances: read_allowances(settings),
        source: source.clone(),
        start: settings.text((&["game"], "start")).map(named),
        focus: settings.text((&["spin"], "focus")).map(named),
        kept: all_named(settings.texts((&["build"], "keep"))),
        screens: all_named(settings.texts((&["player"], "screens"))),
        renamed: super::renamed::read(settings),
        win,
        lose,
        limits: read_limits(settings),
    }
}

fn named(text: Setting<String>) -> SpannedName {
    SpannedName {
        name: VertexName::new(&text.value),
        span: text.span,
    }
}

fn all_named(texts: Vec<Setting<String>>) -> Vec<SpannedName> {
    texts.into_iter().map(named).collect()
}

fn read_allowances(settings: &mut Settings<'_>) -> Vec<(Code, Allowance)> {
    let wanted = r#"true, false, or a list of names like ["one", "two"]"#;
    let mut allowances = Vec::new();
    for (code, key) in Code::FINDINGS {
        let setting = settings.get((&["allow"], key), wanted, |value| match value.as_bool() {
            Some(true) => Some(Allowance::Everywhere),
            Some(false) => Some(Allowance::For(Vec::new())),
            None => texts_in(value).map(all_named).map(Allowance::For),
        });
        if let Some(setting) = setting {
            allowances.push((code, setting.value));
        }
    }
    allowances
}

fn read_limits(settings: &mut Settings<'_>) -> Limits {
    let default = Limits::default();
    let seconds = settings.number((&["check"], "max-seconds"), 1..=1_000_000);
    let megabytes = settings.number((&["check"], "max-megabytes"), 1..=1_000_000);
    Limits {
        seconds: seconds.unwrap_or(default.seconds),
        megabytes: megabytes.unwrap_or(default.megabytes),
    }
}
