//! The grammar of English that a catalogue cannot hold: the forms of verbs and pronouns, and the
//! choice between "a" and "an".

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Tense {
    #[default]
    Present,
    Past,
}

/// A pronoun of the third person.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pronoun {
    It,
    He,
    She,
    They,
}

/// What a verb agrees with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    I,
    /// A plural, or "you".
    Many,
    /// The third person singular.
    One,
}

/// The part that a pronoun plays in its sentence. It is an index into a pronoun's forms.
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
    /// The pronoun's form for each [`Role`].
    pub(crate) fn forms(self) -> [&'static str; 4] {
        match self {
            Self::It => ["it", "it", "its", "itself"],
            Self::He => ["he", "him", "his", "himself"],
            Self::She => ["she", "her", "her", "herself"],
            Self::They => ["they", "them", "their", "themselves"],
        }
    }
}

/// The indefinite articles. [`takes_an`] says which words need the second.
pub(crate) const ARTICLES: [&str; 2] = ["a", "an"];

/// A verb that follows one of these words has the same subject as the verb before.
pub(crate) const CONJUNCTIONS: [&str; 4] = ["and", "but", "or", "then"];

/// The verbs whose past tense no rule gives. Each entry is a verb, a space and its past tense.
const IRREGULAR_VERBS: &str = "\
    arise arose,awake awoke,bear bore,beat beat,become became,begin began,behold beheld,\
    bend bent,bid bade,bind bound,bite bit,bleed bled,blow blew,break broke,breed bred,\
    bring brought,build built,burst burst,buy bought,cast cast,catch caught,choose chose,\
    cling clung,come came,cost cost,creep crept,cut cut,deal dealt,dig dug,do did,draw drew,\
    drink drank,drive drove,eat ate,fall fell,feed fed,feel felt,fight fought,find found,\
    flee fled,fling flung,fly flew,forbid forbade,forget forgot,forgive forgave,freeze froze,\
    get got,give gave,go went,grind ground,grow grew,hang hung,have had,hear heard,hide hid,\
    hit hit,hold held,hurt hurt,keep kept,kneel knelt,know knew,lay laid,lead led,leave left,\
    lend lent,let let,lie lay,light lit,lose lost,make made,mean meant,meet met,pay paid,put put,\
    quit quit,read read,ride rode,ring rang,rise rose,run ran,say said,see saw,seek sought,\
    sell sold,send sent,set set,shake shook,shed shed,shine shone,shoot shot,shrink shrank,\
    shut shut,sing sang,sink sank,sit sat,slay slew,sleep slept,slide slid,sling slung,\
    slink slunk,slit slit,speak spoke,speed sped,spend spent,spin spun,spit spat,split split,\
    spread spread,spring sprang,stand stood,steal stole,stick stuck,sting stung,stink stank,\
    stride strode,strike struck,string strung,swear swore,sweep swept,swim swam,swing swung,\
    take took,teach taught,tear tore,tell told,think thought,throw threw,thrust thrust,\
    tread trod,upset upset,wake woke,wear wore,weave wove,weep wept,win won,wind wound,\
    wring wrung,write wrote,admit admitted,commit committed,compel compelled,control controlled,\
    equip equipped,occur occurred,panic panicked,patrol patrolled,permit permitted,\
    prefer preferred,refer referred,regret regretted,submit submitted,unplug unplugged,\
    unwrap unwrapped,unzip unzipped";

/// An irregular verb keeps its past tense after one of these prefixes, as in "undid".
const VERB_PREFIXES: [&str; 8] = ["", "mis", "out", "over", "re", "un", "under", "with"];

/// The ending of a contraction such as "doesn’t".
const NEGATIVE_SUFFIX: &str = "n’t";

/// Gives the base form of a verb that is written in the present tense, and the subject that the
/// written form agrees with. A contraction keeps its "n’t", so "doesn’t" gives "don’t".
pub(crate) fn analyse(written: &str) -> (String, Subject) {
    let negated = written
        .strip_suffix(NEGATIVE_SUFFIX)
        .or(written.strip_suffix("n't"));
    if let Some(negated) = negated {
        let verb = match negated {
            "ca" => "can",
            "wo" => "will",
            other => other,
        };
        let (base, subject) = analyse(verb);
        return (base + NEGATIVE_SUFFIX, subject);
    }
    if matches!(written, "am" | "are" | "be") {
        return ("be".to_owned(), Subject::Many);
    }
    match base_of_third_person(written) {
        Some(base) => (base, Subject::One),
        None => (written.to_owned(), Subject::Many),
    }
}

/// The base form of a verb, if it is written in the third person singular.
fn base_of_third_person(written: &str) -> Option<String> {
    match written {
        "is" => return Some("be".to_owned()),
        "has" => return Some("have".to_owned()),
        _ => {}
    }
    let stem = written.strip_suffix('s')?;
    // Verbs such as "pass" and "focus" end in an s of their own.
    if stem.ends_with(['s', 'u']) {
        return None;
    }
    // "Carries" comes from "carry", but "lies" and "unties" only add an s.
    if let Some(start) = stem.strip_suffix("ie")
        && start.len() > 1
        && start != "unt"
    {
        return Some(format!("{start}y"));
    }
    // "Reaches" comes from "reach", but "aches" only adds an s.
    if let Some(start) = stem.strip_suffix('e')
        && takes_es(start)
        && start != "ach"
    {
        return Some(start.to_owned());
    }
    Some(stem.to_owned())
}

/// Conjugates a base form, as [`analyse`] gives it.
pub(crate) fn conjugate(verb: &str, subject: Subject, tense: Tense) -> String {
    if let Some(positive) = verb.strip_suffix(NEGATIVE_SUFFIX) {
        return negate(&conjugate(positive, subject, tense));
    }
    match tense {
        Tense::Present => present_tense(verb, subject),
        Tense::Past => past_tense(verb, subject),
    }
}

fn negate(conjugated: &str) -> String {
    let stem = match conjugated {
        "am" => return "am not".to_owned(),
        "can" => "ca",
        "will" => "wo",
        "had to" => "could",
        other => other,
    };
    format!("{stem}{NEGATIVE_SUFFIX}")
}

fn present_tense(verb: &str, subject: Subject) -> String {
    match (verb, subject) {
        ("be", Subject::I) => "am".to_owned(),
        ("be", Subject::Many) => "are".to_owned(),
        ("be", Subject::One) => "is".to_owned(),
        ("have", Subject::One) => "has".to_owned(),
        (_, Subject::One) if !is_modal(verb) => third_person(verb),
        _ => verb.to_owned(),
    }
}

fn third_person(verb: &str) -> String {
    if let Some(stem) = strip_y_after_consonant(verb) {
        format!("{stem}ies")
    } else if takes_es(verb) || verb.ends_with('s') {
        format!("{verb}es")
    } else {
        format!("{verb}s")
    }
}

fn past_tense(verb: &str, subject: Subject) -> String {
    if let Some(past) = past_of_modal(verb) {
        return past.to_owned();
    }
    match (verb, subject) {
        ("be", Subject::Many) => "were".to_owned(),
        ("be", _) => "was".to_owned(),
        _ => irregular_past(verb).unwrap_or_else(|| regular_past(verb)),
    }
}

/// A modal verb takes no -s in the third person.
fn is_modal(verb: &str) -> bool {
    past_of_modal(verb).is_some()
}

fn past_of_modal(verb: &str) -> Option<&'static str> {
    match verb {
        "can" => Some("could"),
        "cannot" => Some("could not"),
        "may" => Some("might"),
        "must" => Some("had to"),
        "shall" => Some("should"),
        "will" => Some("would"),
        _ => None,
    }
}

fn irregular_past(verb: &str) -> Option<String> {
    for prefix in VERB_PREFIXES {
        let Some(stem) = verb.strip_prefix(prefix) else {
            continue;
        };
        let past = IRREGULAR_VERBS
            .split(',')
            .find_map(|entry| entry.strip_prefix(stem)?.strip_prefix(' '));
        if let Some(past) = past {
            return Some(format!("{prefix}{past}"));
        }
    }
    None
}

fn regular_past(verb: &str) -> String {
    if let Some(stem) = strip_y_after_consonant(verb) {
        format!("{stem}ied")
    } else if verb.ends_with('e') {
        format!("{verb}d")
    } else if let Some(consonant) = doubled_consonant(verb) {
        format!("{verb}{consonant}ed")
    } else {
        format!("{verb}ed")
    }
}

/// The final consonant of a verb such as "stop" or "quiz", which is doubled before "-ed". Such a
/// verb has a single vowel, with a single consonant after it.
fn doubled_consonant(verb: &str) -> Option<char> {
    let from_first_vowel: Vec<char> = verb
        .replace("qu", "q")
        .chars()
        .skip_while(|&letter| !is_vowel(letter))
        .collect();
    match from_first_vowel[..] {
        [_, last] if !is_vowel(last) && !"wxy".contains(last) => Some(last),
        _ => None,
    }
}

fn is_vowel(letter: char) -> bool {
    "aeiou".contains(letter)
}

/// Whether a verb adds "-es" in the third person, in place of "-s".
fn takes_es(verb: &str) -> bool {
    let sibilants = ["ss", "sh", "ch", "x", "zz"];
    sibilants.iter().any(|ending| verb.ends_with(ending))
        || ["go", "do", "undo", "echo"].contains(&verb)
}

/// Gives "carr" for "carry", and nothing for "play".
fn strip_y_after_consonant(verb: &str) -> Option<&str> {
    verb.strip_suffix('y')
        .filter(|stem| !stem.ends_with(is_vowel))
}

pub(crate) fn possessive(name: &str, is_plural: bool) -> String {
    if is_plural && name.ends_with('s') {
        format!("{name}’")
    } else {
        format!("{name}’s")
    }
}

/// Whether `text` takes "an" in place of "a". This goes by the spelling of the first word, and
/// knows the common exceptions.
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
    let starts_with_any =
        |prefixes: &[&str]| prefixes.iter().any(|prefix| word.starts_with(prefix));
    match word.as_str() {
        "one" | "once" | "utopia" | "utility" => false,
        "11" | "18" | "11th" | "18th" => true,
        // A single letter or digit is read out by its name, as in "an x".
        letter if letter.chars().count() == 1 => "aefhilmnorsx8".contains(letter),
        _ if starts_with_any(&SOUNDS_LIKE_Y) => false,
        _ if starts_with_any(&SILENT_H) => true,
        _ => word.starts_with(|c| "aeiou8àáâäæèéêëìíîïòóôöœ".contains(c)),
    }
}
