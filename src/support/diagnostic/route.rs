//! The play that leads to a problem.

use serde::{Deserialize, Serialize};

/// A play that shows a problem, without the clicks that dismiss messages.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Route {
    /// The words of each link, as HTML.
    pub(crate) labels: Vec<String>,
    /// The words of each link as plain text, with a number if its page has the same words twice.
    pub(crate) names: Vec<String>,
    /// If this is false, a shorter play may exist.
    pub(crate) is_shortest: bool,
}

impl Route {
    /// The lines that make `play` follow this route.
    pub(crate) fn commands(&self) -> Vec<String> {
        (1..)
            .zip(&self.names)
            .map(|(step, name)| format!("{step}. {name}"))
            .collect()
    }
}
