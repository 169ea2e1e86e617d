//! Reads and writes the player's addresses for the preview. This follows `script/address.js`, which gives the spelling.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};

use crate::front::Game;
use crate::model::machine::{Interpreter, State};
use crate::model::program::{Name, Variable, VertexName};

pub(crate) const START_ADDRESS: &str = "#1.";

fn checksum(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0x811c_9dc5, |sum, &byte| {
        (sum ^ u32::from(byte)).wrapping_mul(0x0100_0193)
    })
}

fn scramble(bytes: &[u8], mut key: u32) -> Vec<u8> {
    let mask = |byte: &u8| {
        key = key.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        byte ^ (key >> 24) as u8
    };
    bytes.iter().map(mask).collect()
}

/// `message` is the text that a link of the named vertex tells on the way.
pub(crate) fn address_of(
    machine: &Interpreter,
    state: &State,
    message: Option<(&VertexName, &str)>,
) -> String {
    let values = machine.values(state);
    let mut lines = vec![machine.logic()[state.vertex].name.to_string()];
    lines.extend(values.held().map(Name::to_string));
    lines.extend(
        values
            .changed_numbers()
            .map(|(number, value)| format!("{} {}", number.name, number.spell(value))),
    );
    lines.extend(message.map(|(teller, text)| format!(" {teller} {}", checksum(text.as_bytes()))));
    let spelling = lines.join("\0").into_bytes();
    let sum = checksum(&spelling);
    START_ADDRESS.to_owned()
        + &BASE64_URL_SAFE_NO_PAD
            .encode([&sum.to_be_bytes()[..], &scramble(&spelling, sum)].concat())
}

/// The state of an address, which may be transient, and whether a message comes first.
pub(crate) fn read_address(
    game: &Game,
    machine: &Interpreter,
    address: &str,
) -> Option<(State, bool)> {
    if address == START_ADDRESS {
        return Some((machine.start(), false));
    }
    let bytes = BASE64_URL_SAFE_NO_PAD
        .decode(address.strip_prefix(START_ADDRESS)?)
        .ok()?;
    let (sum, scrambled) = bytes.split_first_chunk()?;
    let spelling = String::from_utf8(scramble(scrambled, u32::from_be_bytes(*sum))).ok()?;
    let mut lines = spelling.split('\0');
    let vertex = game.id(&VertexName::new(lines.next()?))?;
    let value = |line: &str| match line.split_once(' ') {
        None => Some((Variable::Property(Name::new(line)), 1)),
        Some((name, value)) => game.number(&Name::new(name)).and_then(|number| {
            Some((Variable::Number(number.clone()), number.value_spelt(value)?))
        }),
    };
    Some((
        machine.state_at(vertex, lines.filter_map(value)),
        spelling.contains("\0 "),
    ))
}
