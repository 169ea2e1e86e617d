//! Text that a seed picks from an author's rules.
//!
//! The same seed must give the same words in every release, so nothing in `expand` or `finish` may
//! change what it gives.

mod expand;
mod finish;
mod part;

use std::sync::{PoisonError, RwLock};

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::formula::{Fault, Formula, State};
use expand::{Token, expand, mix};
pub(super) use finish::{Style, ends_with_opening_mark, starts_with_closing_mark};
pub(super) use part::{Die, Part, Pause, Rule};

/// A stretch of finished text.
pub(crate) enum Fragment<'a> {
    Html(&'a str),
    /// With the link's position among those that the text can have.
    LinkStart(usize),
    LinkEnd,
}

/// One `generate` or `phrase`.
#[derive(Debug, Serialize)]
pub(crate) struct Generation {
    pub(super) root: Part,
    pub(super) seed: Vec<Formula>,
    pub(super) style: Style,
    pub(super) links: Vec<Die>,
}

fn seed_in(seed: &[Formula], state: &dyn State) -> Result<u64, Fault> {
    seed.iter().try_fold(0, |all, part| Ok(mix(all, part.value(state)? as u64)))
}

fn position(links: &[Die], link: Die) -> usize {
    links.iter().position(|&known| known == link).expect("lowering found every link")
}

impl Generation {
    pub(super) fn tell(&self, state: &dyn State, emit: &mut dyn FnMut(Fragment<'_>)) -> Result<(), Fault> {
        let tokens = expand(&self.root, seed_in(&self.seed, state)?);
        finish::finish(&tokens, self.style, |link| position(&self.links, link), emit);
        Ok(())
    }

    pub(super) fn draw(&self) -> Draw {
        let course = self.root.course().unwrap_or_default();
        Draw { course, seed: self.seed.clone(), links: self.links.clone(), known: RwLock::default() }
    }
}

/// The logic of a generated text: which links it has. It holds no words, so rewording leaves it equal.
#[derive(Debug, Serialize)]
pub(crate) struct Draw {
    course: Part,
    pub(super) seed: Vec<Formula>,
    links: Vec<Die>,
    /// For each seed met: whether it gives each link. Every link asks, at every stage.
    #[serde(skip)]
    known: RwLock<FxHashMap<u64, Box<[bool]>>>,
}

impl Draw {
    pub(super) fn has(&self, link: usize, state: &dyn State) -> Result<bool, Fault> {
        let seed = seed_in(&self.seed, state)?;
        if let Some(drawn) = self.known.read().unwrap_or_else(PoisonError::into_inner).get(&seed) {
            return Ok(drawn[link]);
        }
        let mut drawn: Box<[bool]> = vec![false; self.links.len()].into();
        for token in expand(&self.course, seed) {
            if let Token::LinkStart(link) = token {
                drawn[position(&self.links, link)] = true;
            }
        }
        Ok(self.known.write().unwrap_or_else(PoisonError::into_inner).entry(seed).or_insert(drawn)[link])
    }
}
