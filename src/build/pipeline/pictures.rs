//! The pictures of block maps, which depend on the game and on its assets.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Inputs;
use crate::front::Game;
use crate::front::levels::blocks::BlockMap;
use crate::output::render::picture;
use crate::output::site::SiteFile;
use crate::support::diagnostic::{Code, Diagnostic, Result};
use crate::support::digest::Digest;
use crate::support::paths::folded;

/// The files that go with a game in either format: the theme, `404.html`, the assets and the
/// pictures of its maps.
pub(crate) fn companions(
    game: &Game,
    inputs: &Inputs,
    assets: &[SiteFile],
) -> Result<Vec<SiteFile>> {
    Ok(with_companions(
        Pictures::draw(game, assets)?.files,
        inputs,
        assets,
    ))
}

/// Works as [`companions`] does, for pictures that are already drawn.
pub(super) fn with_companions(
    pictures: Vec<SiteFile>,
    inputs: &Inputs,
    assets: &[SiteFile],
) -> Vec<SiteFile> {
    let mut files = inputs.standard_files(assets);
    files.extend_from_slice(assets);
    files.extend(pictures);
    files
}

#[derive(Default)]
pub(super) struct Pictures {
    pub(super) files: Vec<SiteFile>,
    pub(super) records: Vec<PictureRecord>,
}

/// What a build that skips the game must know of a picture, to tell whether it is still right.
#[derive(Serialize, Deserialize)]
pub(super) struct PictureRecord {
    path: String,
    content: Digest,
    /// The name of the asset that the map asks for as its background.
    background_name: String,
    /// That asset's content, if it existed.
    background: Option<Digest>,
}

struct Background {
    media_type: &'static str,
    bytes: Vec<u8>,
}

impl Background {
    /// Finds the asset that a map names. Letter case, and folders such as `./` or `assets/` before
    /// the path, count only where they tell two assets apart.
    fn find(name: &str, assets: &[SiteFile]) -> Result<Option<Self>> {
        let name = name.replace('\\', "/");
        let folded_name = folded(&name);
        let candidates = assets
            .iter()
            .filter(|asset| Path::new(&folded_name).ends_with(folded(&asset.path)));
        let Some(asset) =
            candidates.max_by_key(|asset| (asset.path.len(), name.ends_with(&asset.path)))
        else {
            return Ok(None);
        };
        let mut bytes = Vec::new();
        if let Err(error) = asset.open()?.read_to_end(&mut bytes) {
            return Err(Diagnostic::io("read", Path::new(&asset.path), &error));
        }
        let media_type = mime_guess::from_path(&asset.path)
            .first_raw()
            .unwrap_or("image/png");
        Ok(Some(Self { media_type, bytes }))
    }

    fn digest(&self) -> Digest {
        Digest::of_bytes(&self.bytes)
    }
}

fn is_taken(path: &str, assets: &[SiteFile]) -> bool {
    assets.iter().any(|asset| folded(&asset.path) == path)
}

impl Pictures {
    pub(super) fn draw(game: &Game, assets: &[SiteFile]) -> Result<Self> {
        let mut pictures = Self::default();
        for (map, place) in game.block_maps() {
            let path = map.picture_path();
            if is_taken(&path, assets) {
                let message =
                    format!("this map's picture is `{path}`, and so is one of the assets");
                let error = Diagnostic::error(Code::UnsafeOutput, message).on(place);
                return Err(error.hint("rename the asset, or give the map another `id`"));
            }
            pictures.add(map, path, Background::find(&map.background, assets)?);
        }
        Ok(pictures)
    }

    fn add(&mut self, map: &BlockMap, path: String, background: Option<Background>) {
        let svg = picture(
            map,
            background
                .as_ref()
                .map(|image| (image.media_type, &image.bytes[..])),
        );
        let content = Digest::of_bytes(svg.as_bytes());
        self.files.push(SiteFile::text(&path, svg));
        self.records.push(PictureRecord {
            path,
            content,
            background_name: map.background.clone(),
            background: background.as_ref().map(Background::digest),
        });
    }
}

impl PictureRecord {
    /// The file in the site, if it is still what drawing would give.
    pub(super) fn still_in(&self, site: &Path, assets: &[SiteFile]) -> Option<SiteFile> {
        let background = Background::find(&self.background_name, assets).ok()?;
        let svg = std::fs::read_to_string(site.join(&self.path)).ok()?;
        let is_current = background.as_ref().map(Background::digest) == self.background
            && Digest::of_bytes(svg.as_bytes()) == self.content
            && !is_taken(&self.path, assets);
        is_current.then(|| SiteFile::text(&self.path, svg))
    }
}
