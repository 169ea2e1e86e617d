//! The two promises to users of a release: their programs and scripts keep working, and what they
//! stored still opens. The fixtures are the release's own output, and must never be regenerated.

mod deploy_record;
mod library;
mod scripts;
mod stored_files;

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use crate::support::{Game, tree};

/// The folder that the fixture's `advgen.toml` deploys to.
const TARGET: &str = "www";

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures/release-0.1.0")
        .join(name)
}

fn copy_fixture(name: &str, into: &Path) {
    for (file, bytes) in tree(&fixture(name))
        .iter()
        .filter(|(path, _)| !path.ends_with('/'))
    {
        fs::create_dir_all(into.join(file).parent().unwrap()).unwrap();
        fs::write(into.join(file), bytes).unwrap();
    }
}

/// A copy of the game as the release left it after a deploy, but without its site and its cache.
fn released_game() -> Game {
    let game = Game::blank();
    copy_fixture("game", game.root());
    copy_fixture("deploy-records", &game.path(".advgen/deploy"));
    let archive = File::open(fixture("deployed.zip")).unwrap();
    zip::ZipArchive::new(archive)
        .unwrap()
        .extract(game.path(TARGET))
        .unwrap();
    game
}
