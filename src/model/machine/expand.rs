//! Makes every random choice of a generated text, which turns a grammar and a seed into a list of
//! tokens. The roll of a die in an expression comes from here too.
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
    /// Holds the label to use if the link has had no words of its own.
    LinkEnd(&'a Words),
}

/// Stirs `more` into `state`, and then takes one step of SplitMix64.
pub(super) fn mix(state: u64, more: u64) -> u64 {
    let mut bits = (state ^ more).wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// Scales 64 random bits to a number below `limit`.
fn scale_below(bits: u64, limit: u64) -> u64 {
    ((u128::from(bits) * u128::from(limit)) >> 64) as u64
}

/// A number from 1 to `sides`, which is positive. Dice with different numbers of sides fall
/// independently for one seed.
pub(super) fn roll(seed: u64, sides: i64) -> i64 {
    let sides = sides as u64;
    1 + scale_below(mix(seed, sides), sides) as i64
}

/// The tokens that a seed gives.
pub(super) fn expand(root: &Part, seed: u64) -> Vec<Token<'_>> {
    let mut expansion = Expansion {
        seed,
        tokens: Vec::with_capacity(64),
        draw_counts: FxHashMap::with_capacity_and_hasher(48, FxBuildHasher),
        decks: SmallVec::new(),
        bindings: SmallVec::new(),
    };
    expansion.add(root);
    expansion.tokens
}

/// The links that one seed gives for one grammar.
#[derive(Default)]
struct ExpandedLinks {
    grammar: Digest,
    seed: u64,
    links: Vec<ChoiceId>,
}

/// Whether a seed gives the link at this position among a grammar's links.
pub(super) fn has_link(grammar: &Shared<Grammar>, seed: u64, position: usize) -> bool {
    thread_local! {
        /// The guards of a text's links are tried one after the other, so remembering the latest
        /// expansion lets them all share it.
        static LATEST: RefCell<ExpandedLinks> = RefCell::default();
    }
    LATEST.with_borrow_mut(|latest| {
        if latest.grammar != grammar.digest() || latest.seed != seed {
            latest.grammar = grammar.digest();
            latest.seed = seed;
            latest.links.clear();
            for token in expand(&grammar.root, seed) {
                if let Token::LinkStart(link) = token {
                    latest.links.push(link);
                }
            }
        }
        latest.links.contains(&grammar.links[position])
    })
}

struct Expansion<'a> {
    seed: u64,
    tokens: Vec<Token<'a>>,
    /// How many random numbers each choice has drawn so far.
    draw_counts: FxHashMap<ChoiceId, u64>,
    decks: SmallVec<[Deck; 4]>,
    /// Every setting of a key so far. The last one for a key counts.
    bindings: SmallVec<[Binding<'a>; 4]>,
}

/// The progress of one shuffle.
struct Deck {
    shuffle: ChoiceId,
    /// The indexes of the options that were dealt since the deck was last full, in rising order.
    dealt: SmallVec<[usize; 4]>,
}

struct Binding<'a> {
    key: &'a Key,
    value: &'a Key,
}

impl<'a> Expansion<'a> {
    fn add(&mut self, part: &'a Part) {
        match part {
            Part::Nothing => {}
            Part::Words(words) => self.tokens.push(Token::Words(words)),
            Part::Article(forms) => self.tokens.push(Token::Article(forms)),
            Part::Pause(pause) => self.tokens.push(Token::Pause(*pause)),
            Part::Rule(body) => self.add(body),
            Part::Seq(parts) => {
                for part in parts {
                    self.add(part);
                }
            }
            Part::Join(parts) => self.add_joined(parts),
            Part::Choice(choice, running_totals, options) => {
                let total_weight = running_totals[running_totals.len() - 1];
                let drawn = self.draw(*choice, total_weight);
                let index = running_totals.partition_point(|&total| total <= drawn);
                self.add(&options[index]);
            }
            Part::Shuffle(shuffle, options) => {
                let index = self.deal(*shuffle, options.len());
                self.add(&options[index]);
            }
            Part::SetKey(key, value) => self.bindings.push(Binding { key, value }),
            Part::Switch(key, cases, options) => {
                // The option after those of the cases is the default.
                let index = self.matching_case(key, cases).unwrap_or(cases.len());
                self.add(&options[index]);
            }
            Part::Link(link, label, fallback) => {
                self.tokens.push(Token::LinkStart(*link));
                self.add(label);
                self.tokens.push(Token::LinkEnd(fallback));
            }
        }
    }

    /// Adds parts with no spaces between them. A join goes only between two parts that give tokens,
    /// so that an empty part does not join its neighbour to the text outside.
    fn add_joined(&mut self, parts: &'a [Part]) {
        let start = self.tokens.len();
        for part in parts {
            let part_start = self.tokens.len();
            self.add(part);
            let follows_tokens = start < part_start;
            let gave_tokens = part_start < self.tokens.len();
            if follows_tokens && gave_tokens {
                self.tokens.insert(part_start, Token::Join);
            }
        }
    }

    /// The index of the case that equals a key's present value.
    fn matching_case(&self, key: &Key, cases: &[Key]) -> Option<usize> {
        let binding = self.bindings.iter().rfind(|binding| binding.key == key)?;
        cases.iter().position(|case| case == binding.value)
    }

    /// A number below `limit`. It depends only on the seed, the choice, and how often that choice
    /// has been made.
    fn draw(&mut self, choice: ChoiceId, limit: u64) -> u64 {
        let draw_count = self.draw_counts.entry(choice).or_default();
        *draw_count += 1;
        let bits = mix(mix(self.seed, choice.0), *draw_count);
        scale_below(bits, limit)
    }

    /// The index of a shuffle's next option. The deck is refilled once all options have been dealt.
    fn deal(&mut self, shuffle: ChoiceId, option_count: usize) -> usize {
        let deck = self.deck_index(shuffle);
        if self.decks[deck].dealt.len() == option_count {
            self.decks[deck].dealt.clear();
        }
        let remaining = option_count - self.decks[deck].dealt.len();
        let index_among_remaining = self.draw(shuffle, remaining as u64) as usize;

        // Stepping over the options that are gone gives the index among all options.
        let dealt = &mut self.decks[deck].dealt;
        let mut index = index_among_remaining;
        for &gone in dealt.iter() {
            if gone <= index {
                index += 1;
            }
        }
        let skipped = index - index_among_remaining;
        dealt.insert(skipped, index);
        index
    }

    /// Finds a shuffle's deck, and starts a full one if the shuffle has none yet.
    fn deck_index(&mut self, shuffle: ChoiceId) -> usize {
        if let Some(index) = self.decks.iter().position(|deck| deck.shuffle == shuffle) {
            return index;
        }
        self.decks.push(Deck {
            shuffle,
            dealt: SmallVec::new(),
        });
        self.decks.len() - 1
    }
}
