//! Text that a seed picks from an author's rules.
//!
//! The same seed must give the same words in every release, so nothing in `expand` or `finish` may
//! change what it gives.

mod expand;
mod finish;
mod part;

use std::cell::RefCell;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use serde::Serialize;
use smallvec::SmallVec;

use super::expr::{Expr, Outcome, State};
use crate::digest::{Digest, Digested};
use expand::{Token, expand, mix};
pub(super) use finish::{
    Style, ends_sentence, ends_with_opening_mark, first_letter, starts_with_closing_mark, takes_an,
};
pub(super) use part::{ChoiceId, Part, Pause, Rule};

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
    pub(super) seed: Vec<Expr>,
    pub(super) style: Style,
    pub(super) links: Vec<ChoiceId>,
}

fn seed_in(seed: &[Expr], state: &dyn State) -> Outcome<u64> {
    seed.iter().try_fold(0, |all, part| Ok(mix(all, part.value(state)? as u64)))
}

fn position(links: &[ChoiceId], link: ChoiceId) -> usize {
    links.iter().position(|&known| known == link).expect("lowering found every link")
}

impl Generation {
    pub(super) fn tell(&self, state: &dyn State, emit: &mut dyn FnMut(Fragment<'_>)) -> Outcome<()> {
        let tokens = expand(&self.root, seed_in(&self.seed, state)?);
        finish::finish(&tokens, self.style, |link| position(&self.links, link), emit);
        Ok(())
    }

    pub(super) fn draw(&self) -> Draw {
        let course = self.root.course().unwrap_or_default();
        Draw { course, seed: self.seed.clone(), links: self.links.clone() }
    }
}

/// A bit for each link that a text can have: whether one seed gives it.
type Drawn = SmallVec<[u64; 1]>;
/// The digest of a [`Draw`], and a seed.
type Question = (Digest, u64);

/// The logic of a generated text: which links it has. It holds no words, so rewording leaves it equal.
#[derive(Debug, Serialize)]
pub(crate) struct Draw {
    course: Part,
    pub(super) seed: Vec<Expr>,
    links: Vec<ChoiceId>,
}

impl Digested<Draw> {
    pub(super) fn has(&self, link: usize, state: &dyn State) -> Outcome<bool> {
        thread_local! {
            /// A page's links ask one after the other. Drawing again is cheaper than a table that threads share.
            static RECENT: RefCell<[(Option<Question>, Drawn); 256]> =
                RefCell::new(std::array::from_fn(|_| Default::default()));
        }
        let seed = seed_in(&self.seed, state)?;
        let question = (self.digest(), seed);
        Ok(RECENT.with_borrow_mut(|recent| {
            let (asked, drawn) = &mut recent[FxBuildHasher.hash_one(question) as usize % recent.len()];
            if asked.replace(question) != Some(question) {
                *drawn = self.links_for(seed);
            }
            drawn[link / 64] >> (link % 64) & 1 == 1
        }))
    }

    fn links_for(&self, seed: u64) -> Drawn {
        let mut drawn = Drawn::from_elem(0, self.links.len().div_ceil(64));
        for token in expand(&self.course, seed) {
            if let Token::LinkStart(link) = token {
                let at = position(&self.links, link);
                drawn[at / 64] |= 1 << (at % 64);
            }
        }
        drawn
    }
}
