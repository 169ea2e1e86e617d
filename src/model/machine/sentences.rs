//! Joins the chosen words of a generated text into sentences, with spaces, punctuation and
//! capitals.
//!
//! The page of a message is named by the message's text, so no result here may change.

use super::expand::Token;
use super::inline::{Inline, is_spaced};
use crate::model::program::{Grammar, Pause, Style, Words};

/// Appends the text of `tokens`, which were expanded from `grammar`, to `text`.
pub(super) fn write<'a>(grammar: &'a Grammar, tokens: &[Token<'a>], text: &mut Vec<Inline<'a>>) {
    let is_sentence = grammar.style == Style::Sentences;
    let mut writer = SentenceWriter {
        text,
        pause_marks: &grammar.pauses,
        previous_words: None,
        pending_pause: None,
        pending_join: false,
        pending_link: None,
        needs_capital: is_sentence,
    };
    for (index, &token) in tokens.iter().enumerate() {
        match token {
            Token::Words(words) => writer.write_words(words),
            Token::Article(forms) => writer.write_words(choose_article(forms, &tokens[index..])),
            Token::Pause(pause) => writer.add_pause(pause),
            Token::Join => writer.pending_join = true,
            Token::LinkStart(link) => {
                writer.pending_link = grammar.links.iter().position(|&known| known == link);
            }
            Token::LinkEnd(fallback) => writer.end_link(fallback),
        }
    }
    if is_sentence {
        writer.add_pause(Pause::Stop);
    }
    writer.write_pending_pause();
}

/// The form of an article that suits the first of the following words to have a letter or a digit.
fn choose_article<'a>(forms: &'a [Words; 2], following: &[Token<'_>]) -> &'a Words {
    for token in following {
        if let Token::Words(words) = token
            && words.capitalised.is_some()
        {
            return &forms[usize::from(words.takes_second_article)];
        }
    }
    &forms[0]
}

/// A pause, a join and the start of a link are **pending** until the next words are written.
struct SentenceWriter<'a, 't> {
    text: &'t mut Vec<Inline<'a>>,
    /// The marks for a comma, a semicolon and a full stop.
    pause_marks: &'a [String; 3],
    previous_words: Option<&'a Words>,
    pending_pause: Option<Pause>,
    pending_join: bool,
    /// The link's position among the links of the grammar.
    pending_link: Option<usize>,
    needs_capital: bool,
}

impl<'a> SentenceWriter<'a, '_> {
    fn push(&mut self, html: &'a str) {
        self.text.push(Inline::Html(html.into()));
    }

    /// Of several pauses in a row, only the strongest is written.
    fn add_pause(&mut self, pause: Pause) {
        self.pending_pause = self.pending_pause.max(Some(pause));
    }

    /// Writes the pending pause, if there is one, and returns it.
    fn write_pending_pause(&mut self) -> Option<Pause> {
        let pause = self.pending_pause.take()?;
        // No mark opens the text, and words that end their own sentence need no second stop.
        if let Some(previous) = self.previous_words
            && (pause < Pause::Stop || !previous.edges.ends_sentence)
        {
            let mark = &self.pause_marks[pause.min(Pause::Stop) as usize];
            self.push(mark);
        }
        if pause == Pause::Paragraph {
            self.push("\n<p>");
        }
        Some(pause)
    }

    fn write_words(&mut self, words: &'a Words) {
        let pause = self.write_pending_pause();
        if matches!(pause, Some(Pause::Stop | Pause::Paragraph)) {
            self.needs_capital = true;
        }

        let is_joined = self.pending_join || pause == Some(Pause::Paragraph);
        self.pending_join = false;
        if !is_joined
            && let Some(previous) = self.previous_words
            && is_spaced(previous.edges, words.edges)
        {
            self.push(" ");
        }

        if let Some(position) = self.pending_link.take() {
            self.text.push(Inline::LinkStart(position));
        }
        // Words with no letter or digit, such as an opening quote, leave the capital to the next.
        if self.needs_capital
            && let Some(capitalised) = &words.capitalised
        {
            self.push(capitalised);
            self.needs_capital = false;
        } else {
            self.push(&words.html);
        }
        self.previous_words = Some(words);
    }

    /// A link that is still pending at its end has had no words, and so gets `fallback`.
    fn end_link(&mut self, fallback: &'a Words) {
        if self.pending_link.is_some() {
            self.write_words(fallback);
        }
        self.text.push(Inline::LinkEnd);
    }
}
