//! The server under a real client, which is set up with the lines in the manual.

use std::process::Command;

use serde_json::{Value, json};

use super::{ISLE, ferry};
use crate::support::assert_mentions;

#[test]
#[ignore = "needs Neovim"]
fn an_author_breaks_mends_and_renames_in_neovim() {
    let manual = include_str!("../../../docs/editors.md");
    let (_, rest) = manual.split_once("```lua\n").unwrap();
    let (lines, _) = rest.split_once("```").unwrap();
    let game = ferry();
    game.write("init.lua", lines);
    game.write("session.lua", include_str!("session.lua"));

    let program = std::path::Path::new(env!("CARGO_BIN_EXE_advgen"));
    let others = std::env::var_os("PATH").unwrap();
    let folders =
        std::iter::once(program.parent().unwrap().to_owned()).chain(std::env::split_paths(&others));
    let output = Command::new("nvim")
        .args([
            "--headless",
            "-n",
            "-i",
            "NONE",
            "-u",
            "init.lua",
            ISLE,
            "-c",
            "luafile session.lua",
        ])
        .env("PATH", std::env::join_paths(folders).unwrap())
        .env("XDG_CACHE_HOME", game.path("home"))
        .env("XDG_STATE_HOME", game.path("home"))
        .current_dir(game.root())
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");

    let seen: Value = serde_json::from_str(&game.read("seen.json")).unwrap();
    assert_mentions(&seen["slip"], "did you mean `quay`?");
    assert_eq!(seen["mended"], "  (\"Row back\" (go quay)))");
    assert_mentions(&seen["finding"], "route: Beg → Beg → Sail");
    assert_mentions(&seen["hover"], "from 2 to 3");
    assert_eq!(seen["definition"], json!(["1-quay.adv", 1]));
    assert_mentions(game.read(ISLE), "(show pence)");
    assert_mentions(game.read("advgen.toml"), "coins = \"pence\"");
    assert_eq!(game.json(&["check"])["diagnostics"], json!([]));
}
