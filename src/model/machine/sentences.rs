//! Joins the chosen words of a generated text into sentences, with spaces, punctuation and capitals.
//!
//! Messages are named by their text, so no result here may change.

use super::Inline;
use super::expand::Token;
use super::text::is_spaced;
use crate::model::program::{Grammar, Pause, Style, Words};

struct Writer<'a, 't> {
    text: &'t mut Vec<Inline<'a>>,
    pauses: &'a [String; 3],
    last: Option<&'a Words>,
    /// These three wait for the next words.
    pause: Option<Pause>,
    is_joined: bool,
    link: Option<usize>,
    needs_capital: bool,
}

pub(super) fn write<'a>(grammar: &'a Grammar, tokens: &[Token<'a>], text: &mut Vec<Inline<'a>>) {
    let is_sentence = grammar.style == Style::Sentences;
    let mut writer = Writer {
        text,
        pauses: &grammar.pauses,
        last: None,
        pause: None,
        is_joined: false,
        link: None,
        needs_capital: is_sentence,
    };
    for (at, &token) in tokens.iter().enumerate() {
        match token {
            Token::Words(words) => writer.write(words),
            Token::Article(forms) => {
                let next = tokens[at..].iter().find_map(|token| match token {
                    Token::Words(words) if words.capitalised.is_some() => Some(words),
                    _ => None,
                });
                writer
                    .write(&forms[usize::from(next.is_some_and(|next| next.takes_second_article))]);
            }
            Token::Pause(pause) => writer.pause = writer.pause.max(Some(pause)),
            Token::Join => writer.is_joined = true,
            Token::LinkStart(link) => {
                writer.link = grammar.links.iter().position(|&known| known == link)
            }
            Token::LinkEnd(fallback) => {
                if writer.link.is_some() {
                    writer.write(fallback);
                }
                writer.text.push(Inline::LinkEnd);
            }
        }
    }
    writer.pause = writer.pause.max(is_sentence.then_some(Pause::Stop));
    writer.punctuate();
}

impl<'a> Writer<'a, '_> {
    fn push(&mut self, html: &'a str) {
        self.text.push(Inline::Html(html.into()));
    }

    /// Writes the pause that was waiting, and gives it.
    fn punctuate(&mut self) -> Option<Pause> {
        let pause = self.pause.take()?;
        if self
            .last
            .is_some_and(|last| pause < Pause::Stop || !last.edges.ends_sentence)
        {
            self.push(&self.pauses[pause.min(Pause::Stop) as usize]);
        }
        if pause == Pause::Paragraph {
            self.push("\n<p>");
        }
        Some(pause)
    }

    fn write(&mut self, words: &'a Words) {
        let pause = self.punctuate();
        self.needs_capital |= pause >= Some(Pause::Stop);
        let is_joined = std::mem::take(&mut self.is_joined) || pause == Some(Pause::Paragraph);
        if !is_joined
            && self
                .last
                .is_some_and(|last| is_spaced(last.edges, words.edges))
        {
            self.push(" ");
        }
        self.text.extend(self.link.take().map(Inline::LinkStart));
        let capitalised = words.capitalised.as_ref().filter(|_| self.needs_capital);
        self.push(capitalised.unwrap_or(&words.html));
        self.needs_capital &= capitalised.is_none();
        self.last = Some(words);
    }
}
