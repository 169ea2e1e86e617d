//! Characters that an editor does not show. They come with pasted text, and make two names that look alike differ.

use icu_properties::CodePointSetData;
use icu_properties::props::DefaultIgnorableCodePoint;

pub(super) fn is_invisible(c: char) -> bool {
    !c.is_ascii() && CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c)
}

/// Spells out each invisible character in the names that a message quotes, and gives the first of them.
pub(super) fn reveal(message: &mut String) -> Option<char> {
    let first = message
        .split('`')
        .skip(1)
        .step_by(2)
        .flat_map(str::chars)
        .find(|&c| is_invisible(c))?;
    let spelt = |c: char| {
        if is_invisible(c) {
            format!("<U+{:04X}>", u32::from(c))
        } else {
            c.to_string()
        }
    };
    *message = message.chars().map(spelt).collect();
    Some(first)
}

/// The first invisible character of a single word.
pub(super) fn in_word(word: &str) -> Option<char> {
    word.chars()
        .find(|&c| is_invisible(c))
        .filter(|_| !word.contains(['"', ' ']))
}

pub(super) fn explain(c: char) -> String {
    let name = match c {
        '\u{ad}' => "a soft hyphen",
        '\u{200b}' => "a zero-width space",
        '\u{200c}' => "a zero-width non-joiner",
        '\u{200d}' => "a zero-width joiner",
        '\u{2060}' => "a word joiner",
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            "a mark of the text's direction"
        }
        '\u{fe00}'..='\u{fe0f}' => "a variation selector",
        _ => "a formatting mark",
    };
    format!(
        "U+{:04X} is an invisible character, {name}; delete the name that has it, and type it again",
        u32::from(c)
    )
}
