//! Normalizes text into words, so that what a player types can be compared with a game's names.

use icu_properties::props::{DefaultIgnorableCodePoint, Script};
use icu_properties::{CodePointMapData, CodePointSetData};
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
    for run in
        fold(text).split(|c: char| !c.is_alphanumeric() && !is_combining_mark(c) && c != '\'')
    {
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
    let mut letters = String::new();
    let mut base = ' ';
    for character in text.to_lowercase().nfd() {
        if !is_combining_mark(character) {
            base = character;
        } else if is_accent(character, base) {
            continue;
        }
        letters.push(character);
    }
    let unaccented: String = letters.nfc().collect();
    unaccented
        .replace('’', "'")
        .replace('ß', "ss")
        .replace('œ', "oe")
}

/// Whether people leave a mark out when they type. In most scripts a mark makes another letter or a
/// vowel, as in かぎ and तेल, and so it must stay.
fn is_accent(mark: char, base: char) -> bool {
    const BREVE: char = '\u{306}';
    let is_invisible = CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(mark);
    match CodePointMapData::<Script>::new().get(base) {
        _ if is_invisible || !base.is_alphabetic() => true,
        Script::Latin | Script::Greek | Script::Hebrew | Script::Arabic => true,
        // Russians write е for ё, but never и for й.
        Script::Cyrillic => mark != BREVE,
        _ => false,
    }
}
