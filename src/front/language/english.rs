//! The grammar of English that a catalogue cannot hold: the forms of verbs and pronouns, and "a" or "an".

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Tense {
    #[default]
    Present,
    Past,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pronoun {
    It,
    He,
    She,
    They,
}

/// The second is for words that [take it](takes_an).
pub(crate) const ARTICLES: [&str; 2] = ["a", "an"];

/// A verb after one of these has the subject of the verb before.
pub(crate) const CONJUNCTIONS: [&str; 4] = ["and", "but", "or", "then"];

/// Each verb with its past.
const IRREGULAR: &str = "arise arose,awake awoke,bear bore,beat beat,become became,begin began,behold beheld,\
    bend bent,bid bade,bind bound,bite bit,bleed bled,blow blew,break broke,breed bred,bring brought,\
    build built,burst burst,buy bought,cast cast,catch caught,choose chose,cling clung,come came,cost cost,\
    creep crept,cut cut,deal dealt,dig dug,do did,draw drew,drink drank,drive drove,eat ate,fall fell,\
    feed fed,feel felt,fight fought,find found,flee fled,fling flung,fly flew,forbid forbade,forget forgot,\
    forgive forgave,freeze froze,get got,give gave,go went,grind ground,grow grew,hang hung,have had,\
    hear heard,hide hid,hit hit,hold held,hurt hurt,keep kept,kneel knelt,know knew,lay laid,lead led,\
    leave left,lend lent,let let,lie lay,light lit,lose lost,make made,mean meant,meet met,\
    pay paid,put put,quit quit,read read,ride rode,ring rang,rise rose,run ran,say said,\
    see saw,seek sought,sell sold,send sent,set set,shake shook,shed shed,shine shone,shoot shot,\
    shrink shrank,shut shut,sing sang,sink sank,sit sat,slay slew,sleep slept,slide slid,sling slung,\
    slink slunk,slit slit,speak spoke,speed sped,spend spent,spin spun,spit spat,split split,spread spread,\
    spring sprang,stand stood,steal stole,stick stuck,sting stung,stink stank,stride strode,strike struck,\
    string strung,swear swore,sweep swept,swim swam,swing swung,take took,teach taught,tear tore,tell told,\
    think thought,throw threw,thrust thrust,tread trod,\
    upset upset,wake woke,wear wore,weave wove,weep wept,win won,wind wound,wring wrung,\
    write wrote,admit admitted,commit committed,compel compelled,control controlled,equip equipped,\
    occur occurred,panic panicked,patrol patrolled,permit permitted,prefer preferred,refer referred,\
    regret regretted,submit submitted,unplug unplugged,unwrap unwrapped,unzip unzipped";

const NOT: &str = "n’t";

/// These take no -s.
const MODAL: [(&str, &str); 6] = [
    ("can", "could"),
    ("cannot", "could not"),
    ("may", "might"),
    ("must", "had to"),
    ("shall", "should"),
    ("will", "would"),
];

/// What a verb agrees with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    I,
    /// Or "you".
    Many,
    One,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Subject,
    Object,
    Owner,
    Reflexive,
}

pub(crate) const FIRST_PERSON: [&str; 4] = ["I", "me", "my", "myself"];
pub(crate) const SECOND_PERSON: [&str; 4] = ["you", "you", "your", "yourself"];

impl Pronoun {
    /// One for each [`Role`].
    pub(crate) fn forms(self) -> [&'static str; 4] {
        match self {
            Self::It => ["it", "it", "its", "itself"],
            Self::He => ["he", "him", "his", "himself"],
            Self::She => ["she", "her", "her", "herself"],
            Self::They => ["they", "them", "their", "themselves"],
        }
    }
}

fn is_vowel(letter: char) -> bool {
    "aeiou".contains(letter)
}

fn takes_es(stem: &str) -> bool {
    ["ss", "sh", "ch", "x", "zz"]
        .iter()
        .any(|end| stem.ends_with(end))
        || ["go", "do", "undo", "echo"].contains(&stem)
}

/// What stands before a final y that follows a consonant.
fn before_y(verb: &str) -> Option<&str> {
    verb.strip_suffix('y')
        .filter(|stem| !stem.ends_with(is_vowel))
}

/// The plain form of a verb in the present, and the subject that it is written for.
pub(crate) fn analyse(written: &str) -> (String, Subject) {
    if let Some(start) = written.strip_suffix(NOT).or(written.strip_suffix("n't")) {
        let (plain, subject) = analyse(match start {
            "ca" => "can",
            "wo" => "will",
            other => other,
        });
        return (plain + NOT, subject);
    }
    let stem = written
        .strip_suffix('s')
        .filter(|stem| !stem.ends_with(['s', 'u']));
    let plain = match (written, stem) {
        ("am" | "are" | "be", _) => return ("be".to_owned(), Subject::Many),
        (_, None) => return (written.to_owned(), Subject::Many),
        ("is", _) => "be".to_owned(),
        ("has", _) => "have".to_owned(),
        (_, Some(stem)) => match (stem.strip_suffix("ie"), stem.strip_suffix('e')) {
            (Some(start), _) if start.len() > 1 && start != "unt" => format!("{start}y"),
            (_, Some(start)) if takes_es(start) && start != "ach" => start.to_owned(),
            _ => stem.to_owned(),
        },
    };
    (plain, Subject::One)
}

pub(crate) fn conjugate(verb: &str, subject: Subject, tense: Tense) -> String {
    if let Some(plain) = verb.strip_suffix(NOT) {
        return match conjugate(plain, subject, tense).as_str() {
            "am" => "am not".to_owned(),
            "can" => format!("ca{NOT}"),
            "will" => format!("wo{NOT}"),
            "had to" => format!("could{NOT}"),
            form => format!("{form}{NOT}"),
        };
    }
    let modal = MODAL.iter().find(|(present, _)| *present == verb);
    let fixed = match (verb, tense, subject, modal) {
        (_, Tense::Past, _, Some((_, past))) => past,
        ("be", Tense::Past, Subject::Many, _) => "were",
        ("be", Tense::Past, ..) => "was",
        ("be", _, Subject::I, _) => "am",
        ("be", _, Subject::Many, _) => "are",
        ("be", ..) => "is",
        (_, Tense::Past, ..) => return past(verb),
        ("have", _, Subject::One, _) => "has",
        (_, _, Subject::One, None) => {
            let ending = if takes_es(verb) || verb.ends_with('s') {
                "es"
            } else {
                "s"
            };
            return before_y(verb).map_or(format!("{verb}{ending}"), |stem| format!("{stem}ies"));
        }
        _ => verb,
    };
    fixed.to_owned()
}

fn past(verb: &str) -> String {
    for prefix in ["", "mis", "out", "over", "re", "un", "under", "with"] {
        let irregular = |stem: &str| {
            IRREGULAR
                .split(',')
                .find_map(|pair| pair.strip_prefix(stem)?.strip_prefix(' '))
        };
        if let Some(past) = verb.strip_prefix(prefix).and_then(irregular) {
            return format!("{prefix}{past}");
        }
    }
    let from_vowel: Vec<char> = verb
        .replace("qu", "q")
        .chars()
        .skip_while(|&letter| !is_vowel(letter))
        .collect();
    match (before_y(verb), &from_vowel[..]) {
        (Some(stem), _) => format!("{stem}ied"),
        _ if verb.ends_with('e') => format!("{verb}d"),
        (_, &[_, last]) if !is_vowel(last) && !"wxy".contains(last) => format!("{verb}{last}ed"),
        _ => format!("{verb}ed"),
    }
}

pub(crate) fn possessive(name: &str, is_plural: bool) -> String {
    format!(
        "{name}’{}",
        if is_plural && name.ends_with('s') {
            ""
        } else {
            "s"
        }
    )
}

/// By the spelling of English, with its common exceptions.
pub(crate) fn takes_an(text: &str) -> bool {
    const SILENT_H: [&str; 4] = ["heir", "honest", "hono", "hour"];
    const SOUNDS_LIKE_Y: [&str; 17] = [
        "eu", "ewe", "ubi", "uku", "unanim", "unic", "unif", "unio", "uniq", "unis", "unit",
        "univ", "ura", "uri", "use", "usu", "ute",
    ];
    let word = text
        .split(|c: char| !c.is_alphanumeric())
        .next()
        .unwrap_or_default()
        .to_lowercase();
    let starts = |beginnings: &[&str]| {
        beginnings
            .iter()
            .any(|beginning| word.starts_with(beginning))
    };
    match word.as_str() {
        "one" | "once" | "utopia" | "utility" => false,
        "11" | "18" | "11th" | "18th" => true,
        letter if letter.chars().count() == 1 => "aefhilmnorsx8".contains(letter),
        _ if starts(&SOUNDS_LIKE_Y) => false,
        _ => starts(&SILENT_H) || word.starts_with(|c| "aeiou8àáâäæèéêëìíîïòóôöœ".contains(c)),
    }
}
