//! Writes one block map for a game engine.

use std::io::Write;
use std::path::Path;

use crate::build::project::read_prefix;
use crate::front::Game;
use crate::model::program::VertexName;
use crate::output::render::{BLOCK_MAP_MARK, block_map_file};
use crate::output::site::replace_file;
use crate::support::diagnostic::{Code, Diagnostic, Result, listed};

/// `name` is a map's id or its name. Gives the map's name, and the size of the file.
pub(crate) fn export_block_map(game: &Game, name: &str, path: &Path) -> Result<(String, u64)> {
    let (wanted, maps) = (VertexName::new(name.trim()), || {
        game.block_maps().map(|(map, _)| map)
    });
    let named: Vec<_> = maps()
        .filter(|map| VertexName::new(map.name.trim()) == wanted)
        .collect();
    let map = match (maps().find(|map| map.id == wanted), &named[..]) {
        (Some(map), _) | (None, &[map]) => map,
        (None, []) => {
            let hint = match listed(maps().map(|map| map.name.as_str())) {
                none if none.is_empty() => "a level file holds a map as (define-map …)".to_owned(),
                names => format!("it has {names}"),
            };
            let message = format!("the game has no block map named `{name}`");
            return Err(Diagnostic::error(Code::UnknownName, message).hint(hint));
        }
        (None, _) => {
            let ids = listed(named.iter().map(|map| map.id.as_str()));
            let error = Diagnostic::error(
                Code::DuplicateName,
                format!("several block maps are named `{name}`"),
            );
            return Err(error.hint(format!("give the id of one; they are {ids}")));
        }
    };
    check_destination(path)?;
    let bytes = block_map_file(map);
    replace_file(path, |file| file.write_all(&bytes))
        .map(|()| (map.name.clone(), bytes.len() as u64))
}

fn check_destination(path: &Path) -> Result<()> {
    let start = read_prefix(path, BLOCK_MAP_MARK.len())?;
    let fault = match path.extension() {
        _ if !start.is_empty() && start != BLOCK_MAP_MARK => {
            "is not a block map's file, and would be lost"
        }
        Some(extension) if extension.eq_ignore_ascii_case("zip") => "would not be a zip file",
        _ => return Ok(()),
    };
    let message = format!("{} {fault}", path.display());
    Err(Diagnostic::error(Code::UnsafeOutput, message).hint("name another file, such as river.map"))
}
