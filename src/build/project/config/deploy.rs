//! The `[deploy.NAME]` tables.

use std::time::Duration;

use crate::build::project::settings::{Setting, Settings};

pub(crate) struct TargetSettings {
    pub(crate) name: Setting<String>,
    pub(crate) to: Option<Setting<String>>,
    pub(crate) ssh: Option<String>,
    pub(crate) keeps_retired: bool,
    pub(crate) timeout: Duration,
}

pub(super) fn read(settings: &mut Settings<'_>) -> Vec<TargetSettings> {
    let mut targets = Vec::new();
    for name in settings.subtables("deploy", &["to", "ssh", "keep-retired", "timeout"]) {
        let table = &["deploy", name.value.as_str()];
        targets.push(TargetSettings {
            to: settings.text((table, "to")),
            ssh: settings.text((table, "ssh")).map(|ssh| ssh.value),
            keeps_retired: settings.flag((table, "keep-retired")).unwrap_or(false),
            timeout: Duration::from_secs(
                settings.number((table, "timeout"), 1..=3600).unwrap_or(60),
            ),
            name,
        });
    }
    targets
}
