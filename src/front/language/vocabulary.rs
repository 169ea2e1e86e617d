//! The words that a player may type, in a form in which they can be compared.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::Language;
use crate::model::program::Direction;

pub(crate) type Words = Vec<String>;

/// An apostrophe after one of these ends a word, as in "l'épée". Any other is passed over.
const ELIDED: [&str; 9] = ["c", "d", "j", "l", "m", "n", "qu", "s", "t"];

/// Splits text into words in lower case, without accents or punctuation.
pub(crate) fn words(text: &str) -> Words {
    let folded: String = text
        .to_lowercase()
        .nfd()
        .filter(|&c| !is_combining_mark(c))
        .collect();
    let folded = folded
        .replace('’', "'")
        .replace('ß', "ss")
        .replace('œ', "oe");
    let parts = folded
        .split(|c: char| !c.is_alphanumeric() && c != '\'')
        .flat_map(|word| {
            match word
                .split_once('\'')
                .filter(|(start, _)| ELIDED.contains(start))
            {
                Some((start, rest)) => [start, rest],
                None => [word, ""],
            }
        });
    parts
        .map(|word| word.replace('\'', ""))
        .filter(|word| !word.is_empty())
        .collect()
}

macro_rules! word_classes {
    ($($class:ident $key:literal)*) => {
        /// A list of the catalogue that is not a verb's or a direction's.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum WordClass { $($class),* }

        const CLASS_KEYS: &[&str] = &[$(concat!("words-", $key)),*];
    };
}

word_classes! {
    Again "again" Undo "undo" Restart "restart" Quit "quit" Help "help" Links "links" Save "save" Restore "restore"
    Go "go" Look "look" Inventory "inventory"
    Article "article" BeforeNoun "before-noun" Particle "particle" Preposition "preposition"
    And "and" All "all" Except "except" Me "me" It "it" Him "him" Her "her" Them "them"
    One "one" Ordinal "ordinal" Floor "floor" On "on" At "at" From "from"
}

pub(crate) struct Vocabulary {
    pub(crate) language: Language,
    pub(crate) verb_may_follow: bool,
    classes: Vec<Vec<Words>>,
    /// The words of each direction are run together, so that "north east" is one.
    directions: [Vec<String>; Direction::COUNT],
    /// Each ending of a plural, with that of its singular.
    plurals: Vec<(String, String)>,
    case_endings: Vec<String>,
}

impl Vocabulary {
    pub(crate) fn new(language: &Language) -> Self {
        let phrases = |key: &str| {
            Vec::from_iter(
                language
                    .list(key)
                    .iter()
                    .map(|it| words(it))
                    .filter(|it| !it.is_empty()),
            )
        };
        let joined = |key: &str| Vec::from_iter(phrases(key).iter().map(|phrase| phrase.concat()));
        let plural = |endings: Words| {
            (
                endings[0].clone(),
                endings.get(1).cloned().unwrap_or_default(),
            )
        };
        Self {
            language: language.clone(),
            verb_may_follow: joined("verb-may-follow") == ["yes"],
            classes: CLASS_KEYS.iter().map(|key| phrases(key)).collect(),
            directions: Direction::ALL.map(|(.., name)| joined(&format!("words-{name}"))),
            plurals: phrases("plural-endings").into_iter().map(plural).collect(),
            case_endings: joined("case-endings"),
        }
    }

    pub(crate) fn phrases(&self, class: WordClass) -> &[Words] {
        &self.classes[class as usize]
    }

    pub(crate) fn has(&self, class: WordClass, word: &str) -> bool {
        self.phrases(class).iter().any(|phrase| *phrase == [word])
    }

    pub(crate) fn is(&self, class: WordClass, typed: &[String]) -> bool {
        self.phrases(class).iter().any(|phrase| phrase == typed)
    }

    /// What follows the longest phrase of a class that `typed` starts with.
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

    pub(crate) fn direction(&self, words: &[String]) -> Option<Direction> {
        let typed = words.concat();
        self.directions
            .iter()
            .position(|known| known.contains(&typed))
            .map(|at| Direction::ALL[at].0)
    }

    /// Reads a direction with or without its verb, as in "north" or "go north".
    pub(crate) fn going(&self, typed: &[String]) -> Option<Direction> {
        self.direction(typed)
            .or_else(|| self.direction(&self.without_articles(self.after(WordClass::Go, typed)?)))
    }

    pub(crate) fn is_plural_of(&self, typed: &str, word: &str) -> bool {
        let fits = |(plural, singular): &(String, String)| {
            typed
                .strip_suffix(plural)
                .is_some_and(|stem| word.strip_suffix(singular) == Some(stem))
        };
        self.plurals.iter().any(fits)
    }

    /// Whether two words differ only in the ending of their case, as "schwarzen" and "schwarze" do.
    pub(crate) fn is_case_of(&self, typed: &str, word: &str) -> bool {
        let stems = |word: &'_ str| {
            let stems = self
                .case_endings
                .iter()
                .filter_map(|ending| word.strip_suffix(ending));
            Vec::from_iter(stems.chain([word]).map(str::to_owned))
        };
        stems(typed).iter().any(|stem| stems(word).contains(stem))
    }
}
