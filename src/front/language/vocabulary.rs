//! The catalogue's lists of the words that a player may type, normalized for comparison.

use super::locale::Language;
use super::words::{Words, words};
use crate::model::program::Direction;

/// Declares [`WordClass`] together with the catalogue's key for each class, in the same order.
macro_rules! word_classes {
    ($($class:ident => $key:literal,)*) => {
        /// A list of words in the catalogue, other than those for a verb or a direction.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum WordClass { $($class),* }

        const CLASS_KEYS: &[&str] = &[$($key),*];
    };
}

word_classes! {
    Again => "words-again",
    Undo => "words-undo",
    Restart => "words-restart",
    Quit => "words-quit",
    Help => "words-help",
    Links => "words-links",
    Save => "words-save",
    Restore => "words-restore",
    Go => "words-go",
    Look => "words-look",
    Inventory => "words-inventory",
    Article => "words-article",
    BeforeNoun => "words-before-noun",
    Particle => "words-particle",
    Preposition => "words-preposition",
    And => "words-and",
    All => "words-all",
    Except => "words-except",
    Me => "words-me",
    It => "words-it",
    Him => "words-him",
    Her => "words-her",
    Them => "words-them",
    One => "words-one",
    Ordinal => "words-ordinal",
    Floor => "words-floor",
    On => "words-on",
    At => "words-at",
    From => "words-from",
}

pub(crate) struct Vocabulary {
    pub(crate) language: Language,
    /// Whether a command's verb may come after its nouns.
    pub(crate) verb_may_follow: bool,
    /// The phrases of each [`WordClass`].
    classes: Vec<Vec<Words>>,
    /// The phrases for each direction. Their words are run together, so that "north east" and
    /// "northeast" are the same.
    directions: [Vec<String>; Direction::COUNT],
    plural_rules: Vec<PluralRule>,
    case_endings: Vec<String>,
}

/// The ending of a plural, with the ending that the singular has in its place.
struct PluralRule {
    plural: String,
    singular: String,
}

/// The phrases of one list in the catalogue.
fn read_phrases(language: &Language, key: &str) -> Vec<Words> {
    language
        .list(key)
        .iter()
        .map(|item| words(item))
        .filter(|phrase| !phrase.is_empty())
        .collect()
}

/// The phrases of one list in the catalogue, each with its words run together.
fn read_joined_phrases(language: &Language, key: &str) -> Vec<String> {
    let phrases = read_phrases(language, key);
    phrases.iter().map(|phrase| phrase.concat()).collect()
}

impl Vocabulary {
    pub(crate) fn new(language: &Language) -> Self {
        let classes = CLASS_KEYS
            .iter()
            .map(|key| read_phrases(language, key))
            .collect();
        let directions = Direction::ALL
            .map(|(.., name)| read_joined_phrases(language, &format!("words-{name}")));
        let plural_rules = read_phrases(language, "plural-endings")
            .into_iter()
            .map(|endings| PluralRule {
                plural: endings[0].clone(),
                singular: endings.get(1).cloned().unwrap_or_default(),
            })
            .collect();
        Self {
            language: language.clone(),
            verb_may_follow: read_joined_phrases(language, "verb-may-follow") == ["yes"],
            classes,
            directions,
            plural_rules,
            case_endings: read_joined_phrases(language, "case-endings"),
        }
    }

    pub(crate) fn phrases(&self, class: WordClass) -> &[Words] {
        &self.classes[class as usize]
    }

    /// Whether `word` by itself is a phrase of the class.
    pub(crate) fn has(&self, class: WordClass, word: &str) -> bool {
        self.phrases(class).iter().any(|phrase| *phrase == [word])
    }

    /// Whether all of `typed` is a phrase of the class.
    pub(crate) fn is(&self, class: WordClass, typed: &[String]) -> bool {
        self.phrases(class).iter().any(|phrase| phrase == typed)
    }

    /// The words that follow the longest phrase of the class that `typed` starts with.
    pub(crate) fn after<'w>(&self, class: WordClass, typed: &'w [String]) -> Option<&'w [String]> {
        self.phrases(class)
            .iter()
            .filter_map(|phrase| typed.strip_prefix(&phrase[..]))
            .min_by_key(|rest| rest.len())
    }

    pub(crate) fn without_articles(&self, words: &[String]) -> Words {
        words
            .iter()
            .filter(|word| !self.has(WordClass::Article, word))
            .cloned()
            .collect()
    }

    /// Reads a direction that has no verb, as in "north".
    pub(crate) fn direction(&self, words: &[String]) -> Option<Direction> {
        let typed = words.concat();
        let index = self
            .directions
            .iter()
            .position(|phrases| phrases.contains(&typed))?;
        let (direction, ..) = Direction::ALL[index];
        Some(direction)
    }

    /// Reads a direction with or without its verb, as in "north" or "go north".
    pub(crate) fn going(&self, typed: &[String]) -> Option<Direction> {
        if let Some(direction) = self.direction(typed) {
            return Some(direction);
        }
        let after_verb = self.after(WordClass::Go, typed)?;
        self.direction(&self.without_articles(after_verb))
    }

    pub(crate) fn is_plural_of(&self, typed: &str, word: &str) -> bool {
        self.plural_rules.iter().any(|rule| {
            let stem = typed.strip_suffix(&rule.plural);
            stem.is_some() && stem == word.strip_suffix(&rule.singular)
        })
    }

    /// Whether two words differ only in their case endings, as "schwarzen" and "schwarze" do.
    pub(crate) fn is_case_of(&self, typed: &str, word: &str) -> bool {
        self.stems(typed)
            .any(|typed_stem| self.stems(word).any(|stem| stem == typed_stem))
    }

    /// A word without each case ending that it may have, and then the whole word.
    fn stems<'w>(&self, word: &'w str) -> impl Iterator<Item = &'w str> {
        self.case_endings
            .iter()
            .filter_map(move |ending| word.strip_suffix(ending))
            .chain([word])
    }
}
