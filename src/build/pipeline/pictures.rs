//! The pictures of block maps, which depend on the game and on its assets.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::front::Game;
use crate::front::levels::blocks::BlockMap;
use crate::output::render::picture;
use crate::output::site::{Body, SiteFile};
use crate::support::diagnostic::{Code, Diagnostic, Result, SourceSpan};
use crate::support::digest::Digest;

/// What a build that skips the game must know of a picture.
#[derive(Serialize, Deserialize)]
pub(crate) struct Drawn {
    path: String,
    content: Digest,
    /// The asset that the map asks for, and its content if it existed.
    background: (String, Option<Digest>),
}

/// The asset's path and its bytes. Letter case, and folders such as `./` or `assets/` before the path, count
/// only where they tell two apart.
fn background<'a>(name: &str, assets: &'a [SiteFile]) -> Result<Option<(&'a str, Vec<u8>)>> {
    let name = name.replace('\\', "/");
    let plain = name.to_lowercase();
    let likes = assets
        .iter()
        .filter(|asset| Path::new(&plain).ends_with(asset.path.to_lowercase()));
    let Some(asset) = likes.max_by_key(|asset| (asset.path.len(), name.ends_with(&asset.path)))
    else {
        return Ok(None);
    };
    let mut bytes = Vec::new();
    asset
        .open()?
        .read_to_end(&mut bytes)
        .map_err(|error| Diagnostic::io("read", Path::new(&asset.path), &error))?;
    Ok(Some((&asset.path, bytes)))
}

pub(crate) fn pictures(game: &Game, assets: &[SiteFile]) -> Result<(Vec<SiteFile>, Vec<Drawn>)> {
    let draw = |(map, origin): (&BlockMap, SourceSpan<'_>)| {
        let path = map.picture_path();
        if assets.iter().any(|asset| asset.path.to_lowercase() == path) {
            let message = format!("this map's picture is `{path}`, and so is one of the assets");
            let error = Diagnostic::error(Code::UnsafeOutput, message);
            return Err(error
                .on(origin)
                .hint("rename the asset, or give the map another `id`"));
        }
        let behind = background(&map.background, assets)?;
        let image = behind.as_ref().map(|(path, bytes)| {
            (
                mime_guess::from_path(path)
                    .first_raw()
                    .unwrap_or("image/png"),
                &bytes[..],
            )
        });
        let svg = picture(map, image);
        let background = (
            map.background.clone(),
            image.map(|(_, bytes)| Digest::of_bytes(bytes)),
        );
        let drawn = Drawn {
            path: path.clone(),
            content: Digest::of_bytes(svg.as_bytes()),
            background,
        };
        Ok((
            SiteFile {
                path,
                body: Body::Text(svg),
            },
            drawn,
        ))
    };
    game.block_maps().map(draw).collect()
}

impl Drawn {
    /// The file in the site, if it is still what drawing would give.
    pub(super) fn still_in(&self, site: &Path, assets: &[SiteFile]) -> Option<SiteFile> {
        let behind = background(&self.background.0, assets)
            .ok()?
            .map(|(_, bytes)| Digest::of_bytes(&bytes));
        let svg = std::fs::read_to_string(site.join(&self.path)).ok()?;
        let is_current = behind == self.background.1
            && Digest::of_bytes(svg.as_bytes()) == self.content
            && assets
                .iter()
                .all(|asset| asset.path.to_lowercase() != self.path);
        is_current.then(|| SiteFile {
            path: self.path.clone(),
            body: Body::Text(svg),
        })
    }
}
