//! A project on NFS, where an exclusive lock needs a file that is open for writing.

use std::fs::File;
use std::process::Command;

use crate::support::{Game, TWO_ROOMS};

/// Makes `flock` behave as it does on NFS, and notes each lock that it gives.
const SHIM: &str = r#"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

int flock(int file, int operation) {
    if ((operation & LOCK_EX) && (fcntl(file, F_GETFL) & O_ACCMODE) == O_RDONLY) {
        errno = EBADF;
        return -1;
    }
    char link[64];
    char path[4096] = {0};
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    FILE *log = fopen(getenv("LOCK_LOG"), "a");
    fprintf(log, "%s\n", readlink(link, path, sizeof path - 1) > 0 ? path : "");
    fclose(log);
    return syscall(SYS_flock, file, operation);
}
"#;

#[test]
#[ignore = "needs a C compiler"]
fn a_build_locks_the_project_and_keeps_its_cache() {
    let tools = Game::blank();
    tools.write("nfs.c", SHIM);
    let mut compiler = Command::new("cc");
    compiler.args(["-shared", "-fPIC", "-o", "nfs.so", "nfs.c"]);
    assert!(
        compiler
            .current_dir(tools.root())
            .status()
            .unwrap()
            .success()
    );
    File::create(tools.path("locks")).unwrap();

    let game = Game::new(TWO_ROOMS);
    let build = || {
        let mut command = game.command(&["build", "--json"]);
        command.env("LD_PRELOAD", tools.path("nfs.so"));
        command
            .env("LOCK_LOG", tools.path("locks"))
            .env("TMPDIR", tools.root());
        serde_json::from_slice::<serde_json::Value>(&command.output().unwrap().stdout).unwrap()
    };
    assert_eq!(build()["levels_explored"], 1);
    assert!(
        tools
            .read("locks")
            .lines()
            .next()
            .unwrap()
            .ends_with(".lock")
    );
    game.write("levels/game.adv", format!("; A comment.\n{TWO_ROOMS}"));
    let report = build();
    assert_eq!(report["diagnostics"], serde_json::json!([]));
    assert_eq!(report["levels_explored"], 0);
}
