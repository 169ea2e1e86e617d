//! Makes every choice of a generated text.
//!
//! A seed must give the same words in every release, so no result here may change.

use std::cell::RefCell;

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::model::program::{ChoiceId, Grammar, Key, Part, Pause, Words};
use crate::support::digest::Digest;
use crate::support::fingerprint::Shared;

#[derive(Clone, Copy, Debug)]
pub(super) enum Token<'a> {
    Words(&'a Words),
    Article(&'a [Words; 2]),
    Pause(Pause),
    /// The next words have no space before them.
    Join,
    LinkStart(ChoiceId),
    /// The words are for a link that has had none.
    LinkEnd(&'a Words),
}

/// One step of SplitMix64, from a state that `more` is stirred into.
pub(super) fn mix(state: u64, more: u64) -> u64 {
    let mut bits = (state ^ more).wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// A number from 1 to `sides`. Dice with different numbers of sides fall independently for one seed.
pub(super) fn roll(seed: u64, sides: i64) -> i64 {
    1 + ((u128::from(mix(seed, sides as u64)) * sides as u128) >> 64) as i64
}

struct Expansion<'a> {
    seed: u64,
    tokens: Vec<Token<'a>>,
    rolls: FxHashMap<ChoiceId, u64>,
    /// For each shuffle: the options dealt since it was last full, in order.
    dealt: SmallVec<[(ChoiceId, SmallVec<[usize; 4]>); 4]>,
    keys: SmallVec<[(&'a Key, &'a Key); 4]>,
}

pub(super) fn expand(root: &Part, seed: u64) -> Vec<Token<'_>> {
    let mut expansion = Expansion {
        seed,
        tokens: Vec::with_capacity(64),
        rolls: FxHashMap::with_capacity_and_hasher(48, FxBuildHasher),
        dealt: SmallVec::new(),
        keys: SmallVec::new(),
    };
    expansion.add(root);
    expansion.tokens
}

/// Whether a seed gives the link at this position among a grammar's links.
pub(super) fn has_link(grammar: &Shared<Grammar>, seed: u64, position: usize) -> bool {
    thread_local! {
        /// The guards of a text's links ask one after the other, and share one expansion this way.
        static LAST: RefCell<((Digest, u64), Vec<ChoiceId>)> = RefCell::default();
    }
    LAST.with_borrow_mut(|(asked, links)| {
        if std::mem::replace(asked, (grammar.digest(), seed)) != *asked {
            let tokens = expand(&grammar.root, seed).into_iter();
            *links = tokens
                .filter_map(|token| {
                    if let Token::LinkStart(id) = token {
                        Some(id)
                    } else {
                        None
                    }
                })
                .collect();
        }
        links.contains(&grammar.links[position])
    })
}

impl<'a> Expansion<'a> {
    fn add(&mut self, part: &'a Part) {
        match part {
            Part::Nothing => {}
            Part::Words(words) => self.tokens.push(Token::Words(words)),
            Part::Article(forms) => self.tokens.push(Token::Article(forms)),
            Part::Pause(pause) => self.tokens.push(Token::Pause(*pause)),
            Part::Rule(body) => self.add(body),
            Part::Seq(parts) => parts.iter().for_each(|part| self.add(part)),
            Part::Join(parts) => self.join(parts),
            Part::Choice(choice, weights, options) => {
                let roll = self.roll(*choice, weights[weights.len() - 1]);
                self.add(&options[weights.partition_point(|&sum| sum <= roll)]);
            }
            Part::Shuffle(choice, options) => {
                let option = self.deal(*choice, options.len());
                self.add(&options[option]);
            }
            Part::SetKey(key, value) => self.keys.push((key, value)),
            Part::Switch(key, values, options) => {
                let value = self
                    .keys
                    .iter()
                    .rfind(|(known, _)| *known == key)
                    .map(|&(_, value)| value);
                self.add(
                    &options[values
                        .iter()
                        .position(|case| Some(case) == value)
                        .unwrap_or(values.len())],
                );
            }
            Part::Link(choice, label, fallback) => {
                self.tokens.push(Token::LinkStart(*choice));
                self.add(label);
                self.tokens.push(Token::LinkEnd(fallback));
            }
        }
    }

    /// A part that gives nothing must not join its neighbour to what stands outside.
    fn join(&mut self, parts: &'a [Part]) {
        let start = self.tokens.len();
        for part in parts {
            let end = self.tokens.len();
            self.add(part);
            if start < end && end < self.tokens.len() {
                self.tokens.insert(end, Token::Join);
            }
        }
    }

    /// A number below `sides`. It depends only on the seed, the choice, and how often that has been made.
    fn roll(&mut self, choice: ChoiceId, sides: u64) -> u64 {
        let rolls = self.rolls.entry(choice).or_default();
        *rolls += 1;
        ((u128::from(mix(mix(self.seed, choice.0), *rolls)) * u128::from(sides)) >> 64) as u64
    }

    fn deal(&mut self, choice: ChoiceId, count: usize) -> usize {
        let deck = self
            .dealt
            .iter()
            .position(|(known, _)| *known == choice)
            .unwrap_or_else(|| {
                self.dealt.push((choice, SmallVec::new()));
                self.dealt.len() - 1
            });
        if self.dealt[deck].1.len() == count {
            self.dealt[deck].1.clear();
        }
        let among_left = self.roll(choice, (count - self.dealt[deck].1.len()) as u64) as usize;
        let dealt = &mut self.dealt[deck].1;
        let option = dealt.iter().fold(among_left, |option, &gone| {
            option + usize::from(gone <= option)
        });
        dealt.insert(option - among_left, option);
        option
    }
}
