//! Turns chosen words into sentences: spaces, punctuation, capitals, and a or an.

use serde::Serialize;

use super::Fragment;
use super::expand::Token;
use super::part::{ChoiceId, Pause};

/// Stands for a link whose words came to nothing, which a player must still be able to follow.
const NO_LABEL: &str = "…";
const SENTENCE_ENDS: [char; 7] = ['.', '!', '?', '…', '。', '！', '？'];
const CLOSERS: [char; 4] = [')', ']', '”', '’'];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(in crate::language) enum Style {
    /// Starts with a capital, and ends with a stop.
    Sentences,
    Phrase,
}

/// As in ", and a key", "." or "’s bowl", but not "’tis" or "... and then".
pub(in crate::language) fn starts_with_closing_mark(html: &str) -> bool {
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
pub(in crate::language) fn ends_with_opening_mark(html: &str) -> bool {
    // A straight quote with nothing before it might close as well.
    let rest = html
        .strip_suffix('"')
        .filter(|rest| rest.ends_with(' '))
        .unwrap_or(html)
        .trim_end_matches(['(', '[', '“', '‘']);
    rest.len() < html.len() && rest.chars().next_back().is_none_or(|c| c.is_whitespace() || c == '>')
}

/// Where the first letter or digit is, outside tags.
pub(in crate::language) fn first_letter(html: &str) -> Option<(usize, char)> {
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

pub(in crate::language) fn ends_sentence(mut html: &str) -> bool {
    loop {
        html = html.trim_end_matches(|c| c == '"' || c == '\'' || CLOSERS.contains(&c));
        match html.strip_suffix('>').and_then(|rest| rest.rsplit_once('<')) {
            Some((before, _)) => html = before,
            None => return html.ends_with(SENTENCE_ENDS),
        }
    }
}

/// By the spelling of English, with its common exceptions.
pub(in crate::language) fn takes_an(text: &str) -> bool {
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

fn article(later: &[Token<'_>]) -> &'static str {
    let next = later.iter().find_map(|token| match token {
        Token::Words(words) => first_letter(words).map(|(at, _)| &words[at..]),
        _ => None,
    });
    if next.is_some_and(takes_an) { "an" } else { "a" }
}

struct Writer<'a, 'e> {
    emit: &'e mut dyn FnMut(Fragment<'_>),
    last: Option<&'a str>,
    /// These three wait for the next words.
    pause: Option<Pause>,
    is_joined: bool,
    link: Option<usize>,
    needs_capital: bool,
}

pub(super) fn finish(
    tokens: &[Token<'_>],
    style: Style,
    position: impl Fn(ChoiceId) -> usize,
    emit: &mut dyn FnMut(Fragment<'_>),
) {
    let needs_capital = style == Style::Sentences;
    let mut writer = Writer { emit, last: None, pause: None, is_joined: false, link: None, needs_capital };
    for (at, &token) in tokens.iter().enumerate() {
        match token {
            Token::Words(words) => writer.write(words),
            Token::Article => writer.write(article(&tokens[at..])),
            Token::Pause(pause) => writer.pause = writer.pause.max(Some(pause)),
            Token::Join => writer.is_joined = true,
            Token::LinkStart(link) => writer.link = Some(position(link)),
            Token::LinkEnd => {
                if writer.link.is_some() {
                    writer.write(NO_LABEL);
                }
                (writer.emit)(Fragment::LinkEnd);
            }
        }
    }
    writer.pause = writer.pause.max((style == Style::Sentences).then_some(Pause::Stop));
    writer.punctuate();
}

impl<'a> Writer<'a, '_> {
    /// Gives the pause that was waiting.
    fn punctuate(&mut self) -> Option<Pause> {
        let pause = self.pause.take()?;
        let mark = match pause {
            Pause::Comma => ",",
            Pause::Semicolon => ";",
            Pause::Stop | Pause::Paragraph => ".",
        };
        if self.last.is_some_and(|last| pause < Pause::Stop || !ends_sentence(last)) {
            (self.emit)(Fragment::Html(mark));
        }
        if pause == Pause::Paragraph {
            (self.emit)(Fragment::Html("\n<p>"));
        }
        Some(pause)
    }

    fn write(&mut self, words: &'a str) {
        let pause = self.punctuate();
        self.needs_capital |= pause >= Some(Pause::Stop);
        let is_joined = std::mem::take(&mut self.is_joined) || starts_with_closing_mark(words);
        if pause != Some(Pause::Paragraph)
            && self.last.is_some_and(|last| !is_joined && !ends_with_opening_mark(last))
        {
            (self.emit)(Fragment::Html(" "));
        }
        if let Some(link) = self.link.take() {
            (self.emit)(Fragment::LinkStart(link));
        }
        self.last = Some(words);
        match self.needs_capital.then(|| first_letter(words)).flatten() {
            Some((at, letter)) => {
                let (before, after) = (&words[..at], &words[at + letter.len_utf8()..]);
                (self.emit)(Fragment::Html(&format!("{before}{}{after}", letter.to_uppercase())));
                self.needs_capital = false;
            }
            None => (self.emit)(Fragment::Html(words)),
        }
    }
}
