//! Writes one block map for a game engine.

use std::io::{Read, Write};
use std::path::Path;

use crate::diagnostic::{Code, Diagnostic, Result, listed};
use crate::front::Game;
use crate::program::VertexName;
use crate::render::{BLOCK_MAP_MARK, block_map_file};
use crate::site::replace_file;

/// `name` is a map's id or its name. Gives the map's name, and the size of the file.
pub(crate) fn export_block_map(game: &Game, name: &str, path: &Path) -> Result<(String, u64)> {
    let (wanted, maps) = (VertexName::new(name.trim()), || game.block_maps().map(|(map, _)| map));
    let named: Vec<_> = maps().filter(|map| VertexName::new(map.name.trim()) == wanted).collect();
    let map = match (maps().find(|map| map.id == wanted), &named[..]) {
        (Some(map), _) | (None, &[map]) => map,
        (None, []) => {
            let hint = match listed(maps().map(|map| map.name.as_str())) {
                none if none.is_empty() => "a level file holds a map as (define-map …)".to_owned(),
                names => format!("it has {names}"),
            };
            return Err(Diagnostic::error(
                Code::UnknownName,
                format!("the game has no block map named `{name}`"),
            )
            .hint(hint));
        }
        (None, _) => {
            let ids = listed(named.iter().map(|map| map.id.as_str()));
            let error =
                Diagnostic::error(Code::DuplicateName, format!("several block maps are named `{name}`"));
            return Err(error.hint(format!("give the id of one; they are {ids}")));
        }
    };
    let mut start = Vec::new();
    if let Ok(file) = std::fs::File::open(path) {
        file.take(BLOCK_MAP_MARK.len() as u64)
            .read_to_end(&mut start)
            .map_err(|error| Diagnostic::io("write", path, &error))?;
    }
    let fault = match path.extension() {
        _ if !start.is_empty() && start != BLOCK_MAP_MARK => {
            Some("is not a block map's file, and would be lost")
        }
        Some(extension) if extension.eq_ignore_ascii_case("zip") => Some("would not be a zip file"),
        _ => None,
    };
    if let Some(fault) = fault {
        let message = format!("{} {fault}", path.display());
        return Err(
            Diagnostic::error(Code::UnsafeOutput, message).hint("name another file, such as river.map")
        );
    }
    let bytes = block_map_file(map);
    replace_file(path, |file| file.write_all(&bytes)).map(|()| (map.name.clone(), bytes.len() as u64))
}
