//! Characters that an editor does not show. They come with pasted text, and make two names that
//! look alike differ.

use icu_properties::CodePointSetData;
use icu_properties::props::DefaultIgnorableCodePoint;

pub(super) fn is_invisible(c: char) -> bool {
    !c.is_ascii() && CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c)
}

/// If a name that the message quotes has an invisible character, gives the first such character,
/// and spells out every invisible character in the message.
pub(super) fn reveal(message: &mut String) -> Option<char> {
    let quoted_names = message.split('`').skip(1).step_by(2);
    let first = quoted_names
        .flat_map(str::chars)
        .find(|&c| is_invisible(c))?;
    let mut revealed = String::new();
    for c in message.chars() {
        if is_invisible(c) {
            revealed.push_str(&format!("<U+{:04X}>", u32::from(c)));
        } else {
            revealed.push(c);
        }
    }
    *message = revealed;
    Some(first)
}

/// The first invisible character of `text`, if that text is a single word.
pub(super) fn in_word(text: &str) -> Option<char> {
    if text.contains(['"', ' ']) {
        return None;
    }
    text.chars().find(|&c| is_invisible(c))
}

/// Words the hint about an invisible character.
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
        "U+{:04X} is an invisible character, {name}; delete the name that has it, and type it \
         again",
        u32::from(c)
    )
}
