//! What the marks and letters at the ends of some HTML mean for the text around it.
//!
//! Unicode's properties say which marks open and close. The language settles the quotation marks that can do either.

use std::borrow::Cow;

use html_escape::decode_html_entities;
use icu_locale::{LanguageIdentifier, LocaleDirectionality, LocaleExpander};
use icu_properties::props::{
    EastAsianWidth, GeneralCategory, GeneralCategoryGroup, LineBreak, QuotationMark,
    SentenceTerminal, TerminalPunctuation,
};
use icu_properties::{CodePointMapData, CodePointSetData};

use crate::model::program::{Edges, Piece};

const NO_BREAK_SPACE: char = '\u{a0}';
/// These languages quote „so“.
const LOW_QUOTES: [&str; 13] = [
    "be", "bg", "cs", "da", "de", "et", "is", "ka", "lt", "ru", "sk", "sl", "uk",
];
/// These languages quote »so«, but for Swiss German.
const INWARD_GUILLEMETS: [&str; 7] = ["cs", "da", "de", "hr", "hu", "sk", "sl"];
/// These languages run a short word into the next, as in “l’épée”.
const ELIDING: [&str; 4] = ["ca", "fr", "it", "oc"];
/// These scripts put no spaces between words.
const UNSPACED: [&str; 10] = [
    "Hani", "Hans", "Hant", "Hira", "Jpan", "Khmr", "Laoo", "Mymr", "Thai", "Tibt",
];
/// The text of these elements is kept exactly as written.
const VERBATIM: [&str; 5] = ["script", "style", "pre", "code", "textarea"];

#[derive(Clone, Debug)]
pub(crate) struct Typography {
    pub(crate) is_right_to_left: bool,
    pub(crate) is_unspaced: bool,
    /// The comma, the semicolon and the full stop.
    pub(crate) pauses: [&'static str; 3],
    has_low_quotes: bool,
    has_inward_guillemets: bool,
    elides: bool,
    /// The marks that stand apart from their words, by a space at which no line breaks.
    spaced_marks: &'static str,
}

impl Typography {
    pub(super) fn of(id: &LanguageIdentifier) -> Self {
        let mut full = id.clone();
        LocaleExpander::new_common().maximize(&mut full);
        let language = id.language.as_str();
        let script = full.script.as_ref().map_or("", |script| script.as_str());
        let region = id.region.as_ref().map_or("", |region| region.as_str());
        let spaced_marks = match (language, region) {
            ("fr", "CA" | "CH") => ":«»‹›",
            ("fr", _) => ";:!?«»‹›",
            _ => "",
        };
        let pauses = match script {
            "Jpan" | "Hira" => ["、", "；", "。"],
            "Hani" | "Hans" | "Hant" => ["，", "；", "。"],
            "Arab" => ["،", "؛", if language == "ur" { "۔" } else { "." }],
            "Deva" | "Beng" | "Guru" => [",", ";", "।"],
            "Grek" => [",", "·", "."],
            _ if spaced_marks.contains(';') => [",", "\u{a0};", "."],
            _ => [",", ";", "."],
        };
        Self {
            is_right_to_left: LocaleDirectionality::new_common().is_right_to_left(id),
            is_unspaced: UNSPACED.contains(&script),
            pauses,
            has_low_quotes: LOW_QUOTES.contains(&language),
            has_inward_guillemets: INWARD_GUILLEMETS.contains(&language)
                && !["CH", "LI"].contains(&region),
            elides: ELIDING.contains(&language),
            spaced_marks,
        }
    }

    /// A piece of running text. A mark at its edge brings the space that belongs between it and its neighbour.
    pub(crate) fn piece(&self, html: &str) -> Piece {
        let edges = self.edges(html);
        let is_spaced = |mark: char| self.spaced_marks.contains(mark);
        let gap = |is_needed: bool| if is_needed { "\u{a0}" } else { "" };
        let before = gap(edges.joins_previous && html.starts_with(is_spaced));
        let after = gap(edges.joins_next && html.ends_with(is_spaced));
        Piece {
            edges,
            ..Piece::html([before, html, after].concat())
        }
    }

    pub(crate) fn edges(&self, html: &str) -> Edges {
        let text = decode_html_entities(html);
        let (start, end) = (
            without_leading_tags(&text, "<"),
            without_trailing_tags(&text),
        );
        let needs_no_space =
            |c: char| is_wide_mark(c) || (self.is_unspaced && is_unspaced_letter(c));
        let after_ellipsis = text.strip_prefix('…').or(text.strip_prefix("..."));
        Edges {
            joins_previous: start.starts_with(needs_no_space)
                || self.starts_with_closing_mark(&text),
            joins_next: end.ends_with(needs_no_space) || self.ends_with_opening_mark(&text),
            starts_with_ellipsis: after_ellipsis
                .is_some_and(|rest| !rest.starts_with(char::is_alphanumeric)),
            ends_sentence: ends_sentence(&text),
        }
    }

    fn closes(&self, mark: char) -> bool {
        match mark {
            '“' | '‘' => self.has_low_quotes,
            '«' | '‹' => self.has_inward_guillemets,
            '»' | '›' => !self.has_inward_guillemets,
            _ => {
                matches!(
                    category(mark),
                    GeneralCategory::ClosePunctuation | GeneralCategory::FinalPunctuation
                ) || CodePointSetData::new::<TerminalPunctuation>().contains(mark)
            }
        }
    }

    /// As in ", and a key", "." or "’s bowl", but not "’tis" or "... and then".
    pub(crate) fn starts_with_closing_mark(&self, html: &str) -> bool {
        let html = without_leading_tags(html, "</");
        let closes = |c: char| self.closes(c);
        let ends_quotation = |rest: &&str| {
            rest.starts_with(|next: char| next.is_whitespace() || closes(next))
                && !rest.starts_with("..")
        };
        let possessive = html.strip_prefix("’s").or(html.strip_prefix("'s"));
        let rest = possessive
            .or(html.strip_prefix(['"', '“', '‘']).filter(ends_quotation))
            .unwrap_or(html);
        let rest = rest.trim_start_matches(closes);
        rest.len() < html.len()
            && !html.starts_with("..")
            && !rest.starts_with(char::is_alphanumeric)
    }

    fn ends_with_opening_mark(&self, html: &str) -> bool {
        // A mark that could also close must have a space before it.
        let after_space = html
            .strip_suffix(is_quotation_mark)
            .filter(|rest| rest.ends_with(' ') && !html.ends_with(['\'', '’', '»', '›', '”']));
        let opens = |mark: char| match mark {
            '“' | '‘' | '«' | '‹' | '»' | '›' => !self.closes(mark),
            _ => CodePointMapData::<LineBreak>::new().get(mark) == LineBreak::OpenPunctuation,
        };
        let rest = after_space.unwrap_or(html).trim_end_matches(opens);
        let is_elided = |word: &str| {
            word.ends_with("qu")
                || word.ends_with(|c: char| c.is_alphabetic() && !"aeiou".contains(c))
        };
        (rest.len() < html.len()
            && rest
                .chars()
                .next_back()
                .is_none_or(|c| c.is_whitespace() || c == '>'))
            || (self.elides && html.strip_suffix(['’', '\'']).is_some_and(is_elided))
    }

    /// Mends the spaces within some HTML: those beside the spaced marks, and the ends of lines in a script that has none.
    pub(crate) fn typeset<'t>(&self, html: Cow<'t, str>) -> Cow<'t, str> {
        if self.spaced_marks.is_empty() && !self.is_unspaced {
            return html;
        }
        // A piece may start inside a tag that an earlier one opened.
        let tag_end = html
            .find(['<', '>'])
            .filter(|&at| html[at..].starts_with('>'))
            .unwrap_or(0);
        let (mut done, mut rest) = (html[..tag_end].to_owned(), &html[tag_end..]);
        while let Some(first) = rest.chars().next() {
            let blank = rest.len() - rest.trim_ascii_start().len();
            let (taken, after) =
                rest.split_at(blank.max(markup_length(rest)).max(first.len_utf8()));
            let (previous, next) = (
                || without_trailing_tags(&done),
                || without_leading_tags(after, "<"),
            );
            let is_tight = |c: char| is_wide_mark(c) || is_unspaced_letter(c);
            let opens = |c: char| "«‹".contains(c) && self.spaced_marks.contains(c);
            let closes = |c: char| !opens(c) && self.spaced_marks.contains(c);
            match blank {
                1.. if done.ends_with(opens) || after.starts_with(closes) => {
                    done.push(NO_BREAK_SPACE)
                }
                1.. if self.is_unspaced
                    && taken.contains('\n')
                    && previous().ends_with(is_tight)
                    && next().starts_with(is_tight) => {}
                _ => done.push_str(taken),
            }
            rest = after;
        }
        done.into()
    }
}

fn category(c: char) -> GeneralCategory {
    CodePointMapData::<GeneralCategory>::new().get(c)
}

fn is_quotation_mark(c: char) -> bool {
    CodePointSetData::new::<QuotationMark>().contains(c)
}

/// Such a mark, as `。` or `「`, has its space within it.
fn is_wide_mark(c: char) -> bool {
    let width = CodePointMapData::<EastAsianWidth>::new().get(c);
    GeneralCategoryGroup::Punctuation.contains(category(c))
        && [EastAsianWidth::Wide, EastAsianWidth::Fullwidth].contains(&width)
}

fn is_unspaced_letter(c: char) -> bool {
    let classes = [
        LineBreak::Ideographic,
        LineBreak::ConditionalJapaneseStarter,
        LineBreak::Nonstarter,
        LineBreak::ComplexContext,
    ];
    classes.contains(&CodePointMapData::<LineBreak>::new().get(c))
}

/// The length of the tag or the verbatim element that some HTML starts with, or 0.
fn markup_length(html: &str) -> usize {
    let Some(tag) = html
        .strip_prefix('<')
        .filter(|tag| tag.starts_with(|c: char| c.is_ascii_alphabetic()))
    else {
        return 0;
    };
    let name = tag
        .split(|c: char| !c.is_ascii_alphabetic())
        .next()
        .unwrap_or_default();
    let is_end = |&(at, _): &(usize, &str)| {
        html[at + 2..]
            .get(..name.len())
            .is_some_and(|it| it.eq_ignore_ascii_case(name))
    };
    match VERBATIM
        .iter()
        .any(|known| name.eq_ignore_ascii_case(known))
    {
        true => html
            .match_indices("</")
            .find(is_end)
            .map_or(html.len(), |(at, _)| at),
        false => html.find('>').map_or(html.len(), |at| at + 1),
    }
}

/// Skips the tags that begin with `start`.
fn without_leading_tags<'h>(mut html: &'h str, start: &str) -> &'h str {
    while let Some((_, rest)) = html.strip_prefix(start).and_then(|tag| tag.split_once('>')) {
        html = rest;
    }
    html
}

fn without_trailing_tags(mut html: &str) -> &str {
    while let Some((before, _)) = html
        .strip_suffix('>')
        .and_then(|rest| rest.rsplit_once('<'))
    {
        html = before;
    }
    html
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
    let is_closer = |c: char| {
        is_quotation_mark(c)
            || c == NO_BREAK_SPACE
            || category(c) == GeneralCategory::ClosePunctuation
    };
    loop {
        let rest = without_trailing_tags(html.trim_end_matches(is_closer));
        if std::mem::replace(&mut html, rest).len() == rest.len() {
            return rest.ends_with(|c| {
                c == '…' || CodePointSetData::new::<SentenceTerminal>().contains(c)
            });
        }
    }
}
