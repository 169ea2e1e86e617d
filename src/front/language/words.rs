//! Normalizes text into words, so that what a player types can be compared with a game's names.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Words as [`words`] gives them.
pub(crate) type Words = Vec<String>;

/// An apostrophe after one of these elided words ends the word, as in "l'épée". Any other
/// apostrophe is dropped.
const ELIDED_WORDS: [&str; 9] = ["c", "d", "j", "l", "m", "n", "qu", "s", "t"];

/// Splits text into words in lower case, without accents or punctuation.
pub(crate) fn words(text: &str) -> Words {
    let mut words = Vec::new();
    for run in fold(text).split(|c: char| !c.is_alphanumeric() && c != '\'') {
        let mut rest = run;
        if let Some((elided, after)) = run.split_once('\'')
            && ELIDED_WORDS.contains(&elided)
        {
            words.push(elided.to_owned());
            rest = after;
        }
        let word = rest.replace('\'', "");
        if !word.is_empty() {
            words.push(word);
        }
    }
    words
}

/// Gives text in lower case, with no accents, no ligatures and only straight apostrophes.
fn fold(text: &str) -> String {
    let unaccented: String = text
        .to_lowercase()
        .nfd()
        .filter(|&c| !is_combining_mark(c))
        .collect();
    unaccented
        .replace('’', "'")
        .replace('ß', "ss")
        .replace('œ', "oe")
}
