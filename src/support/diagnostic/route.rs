//! The play that leads to a problem.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

const LUCK_START: &str = "[rolls ";

/// A play that shows a problem, without the clicks that dismiss messages.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Route {
    /// The words of each link, as HTML.
    pub(crate) labels: Vec<String>,
    /// The words of each link as plain text, with a number if its page has the same words twice.
    pub(crate) names: Vec<String>,
    /// The outcomes of the chance steps that follow so many links. Each is an index, from 0.
    pub(crate) luck: BTreeMap<usize, Vec<usize>>,
    /// If this is false, a shorter play may exist.
    pub(crate) is_shortest: bool,
}

/// A link of a route, or the luck on the way to the first page.
pub(crate) struct RouteStep {
    /// The first link has number 1.
    pub(crate) number: usize,
    /// The link's name and its luck, as in `Throw the dice [rolls 4, 2]`.
    pub(crate) text: String,
}

impl Route {
    pub(crate) fn steps(&self) -> Vec<RouteStep> {
        let mut steps = Vec::new();
        let names = std::iter::once("").chain(self.names.iter().map(String::as_str));
        for (number, name) in names.enumerate() {
            let mut text = name.to_owned();
            if let Some(outcomes) = self.luck.get(&number) {
                let faces: Vec<String> = outcomes.iter().map(|it| (it + 1).to_string()).collect();
                text = format!("{name} {LUCK_START}{}]", faces.join(", "))
                    .trim_start()
                    .to_owned();
            }
            if !text.is_empty() {
                steps.push(RouteStep { number, text });
            }
        }
        steps
    }

    /// The text of each step.
    pub(crate) fn step_texts(&self) -> Vec<String> {
        self.steps().into_iter().map(|step| step.text).collect()
    }

    /// The lines that make `play` follow this route.
    pub(crate) fn commands(&self) -> Vec<String> {
        let steps = self.steps().into_iter();
        steps
            .map(|RouteStep { number, text }| format!("{number}. {text}"))
            .collect()
    }
}

/// The text of a [`RouteStep`], read back.
pub(crate) struct NamedStep<'a> {
    /// This is empty for the luck before the first page.
    pub(crate) name: &'a str,
    pub(crate) luck: Vec<usize>,
}

impl<'a> NamedStep<'a> {
    /// `is_name` tells the names of the links on show, since one may end as luck does.
    pub(crate) fn read(text: &'a str, is_name: impl Fn(&str) -> bool) -> Self {
        match Self::with_luck(text) {
            Some(step) if !is_name(text) => step,
            _ => Self {
                name: text,
                luck: Vec::new(),
            },
        }
    }

    fn with_luck(text: &'a str) -> Option<Self> {
        let (name, faces) = text.strip_suffix(']')?.rsplit_once(LUCK_START)?;
        let outcome = |face: &str| face.trim().parse::<usize>().ok()?.checked_sub(1);
        Some(Self {
            name: name.trim_end(),
            luck: faces.split(',').map(outcome).collect::<Option<_>>()?,
        })
    }
}
