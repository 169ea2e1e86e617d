//! Tests through the command line and the library's public surface, on real files.

// Some helpers serve only the tests that need Unix.
#![cfg_attr(not(unix), allow(dead_code, unused_imports))]

mod assertions;
mod block_maps;
mod browsers;
mod chance;
mod checking;
mod classic;
mod commands;
mod compatibility;
mod crashes;
#[cfg(unix)]
mod deploying;
#[cfg(unix)]
mod deploying_safely;
mod editing;
mod engines;
mod errors;
mod everyday;
mod exporting;
mod generating;
mod incremental;
mod incremental_checks;
mod ink;
mod language;
mod languages;
mod large_games;
mod library;
mod long_stories;
mod manual;
mod markup;
#[cfg(target_os = "linux")]
mod network_disks;
mod numbers;
mod own_files;
mod pages;
mod player;
mod playing;
mod preview;
mod preview_in_browser;
mod questions;
mod random_checks;
mod random_edits;
mod random_plays;
mod saves;
mod settings;
mod shape;
mod sharing;
mod size;
mod spin;
mod stories;
mod story_errors;
mod support;
mod typical_pages;
mod typography;
mod watching;
#[path = "../../benches/targets/workloads.rs"]
mod workloads;
mod world;
mod world_errors;
mod world_staples;
