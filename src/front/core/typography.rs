//! What the marks and letters at the ends of some HTML mean for the text around it.

const SENTENCE_ENDS: [char; 7] = ['.', '!', '?', '…', '。', '！', '？'];
const CLOSERS: [char; 4] = [')', ']', '”', '’'];

/// As in ", and a key", "." or "’s bowl", but not "’tis" or "... and then".
pub(crate) fn starts_with_closing_mark(html: &str) -> bool {
    let is_mark = |c: char| matches!(c, '.' | ',' | ';' | ':' | '!' | '?') || CLOSERS.contains(&c);
    let is_closing_quote = |rest: &&str| {
        rest.chars().next().is_some_and(|next| next.is_whitespace() || is_mark(next))
            && !rest.starts_with("..")
    };
    let possessive = html.strip_prefix("’s").or(html.strip_prefix("'s"));
    let rest = possessive
        .or(html.strip_prefix('"').filter(is_closing_quote))
        .unwrap_or(html)
        .trim_start_matches(is_mark);
    rest.len() < html.len() && !html.starts_with("..") && !rest.starts_with(char::is_alphanumeric)
}

/// German closes a quotation with “, so the mark must not follow a word.
pub(crate) fn ends_with_opening_mark(html: &str) -> bool {
    // A straight quote with nothing before it might close as well.
    let rest = html
        .strip_suffix('"')
        .filter(|rest| rest.ends_with(' '))
        .unwrap_or(html)
        .trim_end_matches(['(', '[', '“', '‘']);
    rest.len() < html.len() && rest.chars().next_back().is_none_or(|c| c.is_whitespace() || c == '>')
}

/// Where the first letter or digit is, outside tags.
pub(crate) fn first_letter(html: &str) -> Option<(usize, char)> {
    let mut closer = None;
    html.char_indices().find(|&(at, c)| {
        let is_entity = || {
            html[at + 1..]
                .trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '#')
                .starts_with(';')
        };
        closer = match (closer, c) {
            (None, '<') => Some('>'),
            (None, '&') if is_entity() => Some(';'),
            _ => closer.filter(|&closer| closer != c),
        };
        closer.is_none() && c.is_alphanumeric()
    })
}

pub(crate) fn ends_sentence(mut html: &str) -> bool {
    loop {
        html = html.trim_end_matches(|c| c == '"' || c == '\'' || CLOSERS.contains(&c));
        match html.strip_suffix('>').and_then(|rest| rest.rsplit_once('<')) {
            Some((before, _)) => html = before,
            None => return html.ends_with(SENTENCE_ENDS),
        }
    }
}

/// By the spelling of English, with its common exceptions.
pub(crate) fn takes_an(text: &str) -> bool {
    const SILENT_H: [&str; 4] = ["heir", "honest", "hono", "hour"];
    const SOUNDS_LIKE_Y: [&str; 17] = [
        "eu", "ewe", "ubi", "uku", "unanim", "unic", "unif", "unio", "uniq", "unis", "unit", "univ", "ura",
        "uri", "use", "usu", "ute",
    ];
    let word = text.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default().to_lowercase();
    let starts = |beginnings: &[&str]| beginnings.iter().any(|beginning| word.starts_with(beginning));
    match word.as_str() {
        "one" | "once" | "utopia" | "utility" => false,
        "11" | "18" | "11th" | "18th" => true,
        letter if letter.chars().count() == 1 => "aefhilmnorsx8".contains(letter),
        _ if starts(&SOUNDS_LIKE_Y) => false,
        _ => starts(&SILENT_H) || word.starts_with(|c| "aeiou8àáâäæèéêëìíîïòóôöœ".contains(c)),
    }
}
