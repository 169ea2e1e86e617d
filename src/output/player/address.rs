//! Reads and writes the player's addresses for the preview. This follows `script/address.js`, which
//! gives the spelling.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};

use crate::front::Game;
use crate::model::machine::{Interpreter, State};
use crate::model::program::{Name, Number, Variable, VertexName};
use crate::support::fingerprint::Shared;

pub(crate) const START_ADDRESS: &str = "#1.";
const LUCK_LINE: &str = "(luck) ";

/// The 32-bit FNV-1a hash.
fn checksum(bytes: &[u8]) -> u32 {
    let mut sum: u32 = 0x811c_9dc5;
    for &byte in bytes {
        sum = (sum ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    }
    sum
}

/// Hides the names in an address from a casual look. Scrambling twice gives the bytes back.
fn scramble(bytes: &[u8], mut key: u32) -> Vec<u8> {
    let mut scrambled = Vec::with_capacity(bytes.len());
    for byte in bytes {
        key = key.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        scrambled.push(byte ^ (key >> 24) as u8);
    }
    scrambled
}

/// `message` is the text that a link of the named vertex tells on the way, and `script` has the
/// outcomes of the chance steps that follow.
///
/// The address has no stamp of the logic, since the preview itself sees to what an edit does.
pub(crate) fn address_of(
    machine: &Interpreter,
    state: &State,
    message: Option<(&VertexName, &str)>,
    script: &[usize],
) -> String {
    let values = machine.values(state);
    let mut lines = vec![machine.logic()[state.vertex].name.to_string()];
    lines.extend(values.held().map(Name::to_string));
    for (name, spelling) in values.spellings() {
        lines.push(format!("{name} {spelling}"));
    }
    if let Some((teller, text)) = message {
        lines.push(format!(" {teller} {}", checksum(text.as_bytes())));
    }
    if !script.is_empty() {
        let outcomes: Vec<String> = script.iter().map(usize::to_string).collect();
        lines.push(format!("{LUCK_LINE}{}", outcomes.join(",")));
    }
    let spelling = lines.join("\0").into_bytes();
    let sum = checksum(&spelling);
    let mut bytes = sum.to_be_bytes().to_vec();
    bytes.extend(scramble(&spelling, sum));
    format!("{START_ADDRESS}{}", BASE64_URL_SAFE_NO_PAD.encode(bytes))
}

pub(crate) struct Addressed {
    /// This state may be transient.
    pub(crate) state: State,
    /// Whether a link's message comes before the state's page.
    pub(crate) has_message: bool,
    /// The outcomes of the first chance steps on the way to the page.
    pub(crate) script: Vec<usize>,
}

pub(crate) fn read_address(game: &Game, machine: &Interpreter, address: &str) -> Option<Addressed> {
    if address == START_ADDRESS {
        return Some(Addressed {
            state: machine.start(),
            has_message: false,
            script: Vec::new(),
        });
    }
    let bytes = BASE64_URL_SAFE_NO_PAD
        .decode(address.strip_prefix(START_ADDRESS)?)
        .ok()?;
    let (sum, scrambled) = bytes.split_first_chunk()?;
    let spelling = String::from_utf8(scramble(scrambled, u32::from_be_bytes(*sum))).ok()?;
    let mut lines = spelling.split('\0');
    let vertex = game.id(&VertexName::new(lines.next()?))?;
    let numbers: BTreeMap<Name, Shared<Number>> =
        game.numbers().map(|it| (it.name.clone(), it)).collect();
    let values = lines.clone().filter_map(|line| read_value(&numbers, line));
    let mut state = machine.state_at(vertex, values);
    let luck = lines.clone().find_map(|line| line.strip_prefix(LUCK_LINE));
    let outcomes = luck.into_iter().flat_map(|luck| luck.split(','));
    let script = outcomes.filter_map(|it| it.parse().ok()).collect();
    let open = game.front_end.open_declarations();
    for (name, spelling) in lines.filter_map(|line| line.split_once(' ')) {
        if let Some(variable) = open.variable(&Name::new(name)) {
            state.set_open(variable, open.parse_value(spelling)?);
        }
    }
    // Only a message's line starts with a space.
    let has_message = spelling.contains("\0 ");
    Some(Addressed {
        state,
        has_message,
        script,
    })
}

/// Gives `None` for a number or a value that the game lacks.
fn read_value(numbers: &BTreeMap<Name, Shared<Number>>, line: &str) -> Option<(Variable, i64)> {
    let Some((name, value)) = line.split_once(' ') else {
        return Some((Variable::Property(Name::new(line)), 1));
    };
    let number = numbers.get(&Name::new(name))?.clone();
    let value = number.parse_value(value)?;
    Some((Variable::Number(number), value))
}
