//! Times programs, and the least that writing a site could take.
//!
//! Each measurement runs in a fresh copy of this program, because a child's peak memory counts
//! that of the parent that started it.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use serde::{Deserialize, Serialize};
use wait4::Wait4;
use walkdir::WalkDir;

#[derive(Serialize, Deserialize)]
pub(crate) struct Run {
    pub(crate) seconds: f64,
    pub(crate) megabytes: f64,
    pub(crate) succeeded: bool,
    pub(crate) stdout: String,
}

impl Run {
    /// A number from the JSON that advgen printed.
    pub(crate) fn count(&self, key: &str) -> u64 {
        let report: serde_json::Value =
            serde_json::from_str(&self.stdout).expect("advgen prints JSON");
        report[key].as_u64().expect("the key holds a count")
    }
}

fn in_helper(folder: &Path, args: &[&str]) -> Vec<u8> {
    let mut helper = Command::new(std::env::current_exe().expect("the benchmark has a path"));
    helper
        .current_dir(folder)
        .args(args)
        .stderr(Stdio::inherit())
        .output()
        .expect("the helper starts")
        .stdout
}

/// `None` if the program is not installed.
pub(crate) fn run(folder: &Path, command: &[&str]) -> Option<Run> {
    serde_json::from_slice(&in_helper(folder, &[&["--run"], command].concat())).ok()
}

/// Seconds for all cores to write the files of `folder`'s site, from memory, into ready folders.
pub(crate) fn write_floor(folder: &Path) -> f64 {
    serde_json::from_slice(&in_helper(folder, &["--floor"])).expect("the floor is a number")
}

/// Does a helper's work, if this process is one.
pub(crate) fn act_as_helper() -> bool {
    let args: Vec<OsString> = std::env::args_os().skip(1).collect();
    match args.as_slice() {
        [flag, program, args @ ..] if flag == "--run" => {
            println!(
                "{}",
                time(Command::new(program).args(args))
                    .map(|run| serde_json::json!(run))
                    .unwrap_or_default()
            );
        }
        [flag] if flag == "--floor" => {
            println!("{}", write_site_again().expect("the site can be written"))
        }
        _ => return false,
    }
    true
}

fn time(command: &mut Command) -> std::io::Result<Run> {
    let began = Instant::now();
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let stdout = child
        .stdout
        .take()
        .map(std::io::read_to_string)
        .transpose()?
        .unwrap_or_default();
    let usage = child.wait4()?;
    let (seconds, megabytes) = (
        began.elapsed().as_secs_f64(),
        usage.rusage.maxrss as f64 / 1e6,
    );
    Ok(Run {
        seconds,
        megabytes,
        succeeded: usage.status.success(),
        stdout,
    })
}

fn write_site_again() -> std::io::Result<f64> {
    let (mut folders, mut files): (Vec<PathBuf>, Vec<(PathBuf, Vec<u8>)>) =
        (Vec::new(), Vec::new());
    for entry in WalkDir::new(std::path::absolute("site")?).sort_by_file_name() {
        let entry = entry.map_err(std::io::Error::other)?;
        match entry.file_type().is_dir() {
            true => folders.push(entry.path().to_owned()),
            false => files.push((entry.path().to_owned(), fs::read(entry.path())?)),
        }
    }
    // Like a cold build, it writes where a site was just removed. Room never used before is slower.
    fs::remove_dir_all("site")?;
    folders.iter().try_for_each(fs::create_dir)?;
    let share = files
        .len()
        .div_ceil(std::thread::available_parallelism()?.get());
    let began = Instant::now();
    std::thread::scope(|scope| {
        for files in files.chunks(share) {
            scope.spawn(move || {
                files
                    .iter()
                    .for_each(|(path, bytes)| fs::write(path, bytes).expect("there is room"))
            });
        }
    });
    Ok(began.elapsed().as_secs_f64())
}

pub(crate) fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
