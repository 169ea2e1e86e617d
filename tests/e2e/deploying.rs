//! `advgen deploy`, with the real rsync.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use fastrand::Rng;
use serde_json::json;

use crate::random_edits::Author;
use crate::support::host::{Host, SENT, deploy, script};
use crate::support::sshd::Sshd;
use crate::support::{
    ADVGEN, Game, Page, TWO_ROOMS, age, assert_mentions, counts, crawl, text, touched, tree,
};
use crate::workloads::hub;

const FOREIGN: [&str; 5] = [
    ".git/HEAD",
    "CNAME",
    "404.html",
    "3f/notes.html",
    ".index.html.backup",
];

fn deployed_hub() -> (Game, Host) {
    let (game, host) = (Game::with_levels(hub(2)), Host::new("www", &FOREIGN));
    game.write("advgen.toml", host.settings("web", None));
    assert_eq!(counts(&deploy(&game, &[]), SENT), [78, 0]);
    (game, host)
}

fn rename_a_property(game: &Game) {
    game.write(
        "levels/wing-2.adv",
        game.read("levels/wing-2.adv").replace("seal-2", "stamp"),
    );
}

#[test]
#[ignore = "needs rsync"]
fn only_the_difference_is_sent_even_at_the_same_size_and_time() {
    let (game, host) = deployed_hub();
    assert_eq!(counts(&deploy(&game, &[]), SENT), [0, 0]);
    for (old, new) in [
        ("This is hub.", "That is hub."),
        ("That is hub.", "Here is hub."),
    ] {
        game.replace("levels/hub.adv", old, new);
        game.build();
    }
    [game.path("site"), host.root()]
        .iter()
        .for_each(|folder| age(folder));
    let dry = deploy(&game, &["--dry-run"]);
    assert_eq!(
        (
            dry["uploads"].as_array().unwrap().len(),
            touched(&host.root()).len()
        ),
        (4, 0)
    );
    let report = deploy(&game, &[]);
    assert_eq!(
        (counts(&report, SENT), &report["full"]),
        ([4, 0], &json!(false))
    );
    assert_eq!(
        touched(&host.root())
            .iter()
            .filter(|file| !file.starts_with(".advgen"))
            .count(),
        4
    );
    host.assert_holds(&game, "after rewording");
}

#[test]
#[ignore = "needs rsync"]
fn a_record_that_the_target_does_not_confirm_is_not_trusted() {
    let (game, host) = deployed_hub();
    let assert_full = |why: &str, sent: [u64; 2], flags: &[&str]| {
        let report = deploy(&game, flags);
        assert_mentions(&report["why_full"], why);
        assert_eq!(counts(&report, SENT), sent, "{why}");
        host.assert_holds(&game, why);
    };
    let other = Game::with_levels(hub(2));
    other.write("advgen.toml", host.settings("web", None));
    other.write("assets/extra.txt", "From CI.");
    rename_a_property(&other);
    deploy(&other, &[]);
    assert_full("somewhere else", [40, 39], &[]);
    fs::remove_dir_all(game.path(".advgen")).unwrap();
    assert_full("no record", [0, 0], &[]);
    let page = Page::open(&host.root().join("index.html")).onward();
    fs::write(&page.path, page.html.replace("hub", "pub")).unwrap();
    assert_full("you asked", [1, 0], &["--full"]);
    for file in tree(&host.root())
        .keys()
        .filter(|file| !host.foreign.contains_key(*file))
    {
        fs::remove_file(host.root().join(file)).ok();
    }
    assert_full("no stamp", [78, 0], &[]);
    fs::remove_dir_all(game.path(".advgen/cache")).unwrap();
    assert_eq!(counts(&deploy(&game, &[]), SENT), [0, 0]);
}

#[test]
#[ignore = "needs rsync"]
fn a_file_that_was_there_first_stays_even_with_the_name_of_a_page() {
    let (game, host) = (
        Game::with_levels(hub(2)),
        Host::new("www", &["01/20241225093000.html", "art/theirs.png"]),
    );
    game.write("assets/art/ours.png", "Ours.");
    for (salt, flags) in [("a", &[][..]), ("b", &["--full"]), ("c", &[])] {
        game.write(
            "advgen.toml",
            format!("build.salt = '{salt}'{}", host.settings("web", None)),
        );
        deploy(&game, flags);
        fs::remove_dir_all(game.path("assets")).ok();
        assert!(
            host.foreign
                .keys()
                .all(|file| host.root().join(file).exists())
        );
    }
    assert!(!host.root().join("art/ours.png").exists());
}

#[test]
#[ignore = "needs rsync"]
fn retired_pages_are_counted_and_can_be_kept_playable() {
    let (game, host) = deployed_hub();
    let (settings, bookmarks) = (game.read("advgen.toml"), crawl(&host.root()));
    game.write("advgen.toml", format!("{settings}keep-retired = true"));
    rename_a_property(&game);
    assert_mentions(text(&game.run(&["deploy"]).stdout), "retires 38 pages");
    assert_eq!(
        counts(
            &deploy(&game, &["--full"]),
            ["uploaded", "removed", "retired"]
        ),
        [0, 0, 0]
    );
    assert!(bookmarks.iter().all(|page| {
        Page::open(page)
            .links()
            .iter()
            .all(|(_, target)| target.exists())
    }));
    game.write("advgen.toml", settings);
    assert_eq!(counts(&deploy(&game, &[]), SENT), [0, 38]);
    host.assert_holds(&game, "once they are let go");
}

#[test]
#[ignore = "needs rsync"]
fn the_target_plays_between_any_two_phases() {
    let (game, host) = deployed_hub();
    let (tools, path) = (Game::blank(), std::env::var("PATH").unwrap());
    script(
        &tools,
        "bin/rsync",
        r#"PATH="$REAL_PATH"; rsync "$@" && cp -R "$TARGET" "$(mktemp -d "$COPIES/after-XXXXXX")/www""#,
    );
    game.write("levels/door.adv", r#"(door () (() () "In" (go hub)))"#);
    rename_a_property(&game);
    let mut command = game.command(&["deploy"]);
    command
        .env("PATH", format!("{}:{path}", tools.path("bin").display()))
        .env("REAL_PATH", path);
    assert!(
        command
            .env("TARGET", host.root())
            .env("COPIES", tools.root())
            .output()
            .unwrap()
            .status
            .success()
    );
    let copies = tools
        .root()
        .read_dir()
        .unwrap()
        .map(|copy| copy.unwrap().path().join("www"))
        .filter(|copy| copy.exists());
    assert!(copies.filter(|copy| !crawl(copy).is_empty()).count() >= 4);
    host.assert_holds(&game, "at the end");
}

#[test]
#[ignore = "needs rsync and sshd"]
fn random_edits_and_cut_off_transfers_end_with_the_site_on_each_target() {
    let (sshd, tools, mut rng) = (Sshd::start(), Game::blank(), Rng::with_seed(1));
    let (near, far) = (Host::new("www", &FOREIGN), Host::new("www", &FOREIGN));
    // Lets only so many bytes through to the server.
    let line = script(
        &tools,
        "line",
        &format!(
            r#"exec {} "$@" < <(dd bs=1 count="$BYTES" 2>/dev/null)"#,
            sshd.login("author")
        ),
    );
    let (mut author, mut cut_off) = (Author::new(11), 0);
    let edit = |author: &mut Author, ssh: &str| {
        (0..3).for_each(|_| _ = author.edit());
        author.save();
        author.game.write(
            "advgen.toml",
            author.game.read("advgen.toml")
                + &near.settings("near", None)
                + &far.settings("far", Some(ssh))
                + "timeout = 5\n",
        );
    };
    for round in 0..10 {
        if round > 0 {
            edit(&mut author, &line);
            let run = author
                .game
                .command(&["deploy", "far", "--break-bookmarks"])
                .env("BYTES", rng.u32(300..4000).to_string())
                .output();
            cut_off += usize::from(!run.unwrap().status.success());
            crawl(&far.root());
        }
        edit(&mut author, &sshd.login("author"));
        for (name, host) in [("far", &far), ("near", &near)]
            .into_iter()
            .take(1 + round % 2)
        {
            deploy(&author.game, &[name, "--break-bookmarks"]);
            host.assert_holds(&author.game, &format!("{name}, round {round}"));
        }
    }
    assert!(cut_off > 0, "no transfer was cut off");
}

#[test]
#[ignore = "needs rsync and sshd"]
fn odd_names_stay_names_and_all_is_readable_whatever_the_umask() {
    let sshd = Sshd::start();
    let names = [
        "-e x",
        "#1",
        ";2",
        "it's \"so\"",
        "a*[b]?\\c",
        "back\\slash",
        "line\nbreak",
        "é $(touch x)/- y",
    ];
    for ssh in [None, Some(sshd.login("author"))] {
        let (game, host) = (
            Game::new(TWO_ROOMS),
            Host::new("-it's a \"game\" $(touch x) *", &[]),
        );
        game.write("advgen.toml", host.settings("web", ssh.as_deref()));
        names
            .iter()
            .for_each(|name| game.write(&format!("assets/{name}"), name));
        let mut private = Command::new("sh");
        let output = private
            .args(["-c", "umask 077; exec \"$0\" deploy", ADVGEN])
            .current_dir(game.root())
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        host.assert_holds(&game, "with odd names");
        for file in tree(&host.root()).keys().map(String::as_str).chain([""]) {
            let path = host.root().join(file);
            assert_eq!(
                path.metadata().unwrap().permissions().mode() & 0o777,
                if path.is_dir() { 0o755 } else { 0o644 },
                "{file}"
            );
        }
        names
            .iter()
            .for_each(|name| fs::write(host.root().join(name), "Altered.").unwrap());
        assert_eq!(counts(&deploy(&game, &["--full"]), SENT), [8, 0]);
        fs::remove_dir_all(game.path("assets")).unwrap();
        assert_eq!(counts(&deploy(&game, &[]), SENT), [0, 8]);
        host.assert_holds(&game, "without them");
    }
}

#[test]
#[ignore = "needs rsync, sshd and unshare"]
fn a_refused_login_and_a_full_disk_are_named() {
    let (sshd, game, host) = (
        Sshd::start(),
        Game::new(TWO_ROOMS),
        Host::new("www", &FOREIGN),
    );
    game.write(
        "advgen.toml",
        host.settings("web", Some(&sshd.login("stranger"))),
    );
    assert_mentions(game.json(&["deploy"]), "refused the login");

    // A disk of its own, in a private namespace that ends with the command.
    game.write("advgen.toml", host.settings("web", None));
    game.write("assets/large.bin", vec![7; 300_000]);
    let mut small = Command::new("unshare");
    small.args([
        "--map-root-user",
        "--mount",
        "sh",
        "-c",
        "mount -t tmpfs -o size=100k tmpfs \"$1\" && exec \"$0\" deploy",
        ADVGEN,
    ]);
    assert_mentions(
        text(
            &small
                .arg(host.root())
                .current_dir(game.root())
                .output()
                .unwrap()
                .stderr,
        ),
        "its disk is full",
    );
}

#[test]
fn what_cannot_be_deployed_is_explained_before_anything_is_sent() {
    let (game, host) = (Game::new(TWO_ROOMS), Host::new("www", &[]));
    let two = host.settings("web", None) + &host.settings("test", None);
    let cases: [(&str, &[&str], &str); 12] = [
        ("", &[], "nowhere to deploy to"),
        (&two, &[], "`test` and `web`"),
        (&two, &["wbe"], "did you mean `web`"),
        (
            "deploy.web.to = 'me@example.org:game'",
            &[],
            "rsync is not installed",
        ),
        (
            "deploy.web.to = 'me@example.org:~ada/www'",
            &[],
            "which folder `~ada` is",
        ),
        ("deploy.web.to = '~ada'", &[], "which folder `~ada` is"),
        ("[deploy.web]", &[], "does not say where"),
        (
            "deploy.web.to = '-oProxyCommand=x:y'",
            &[],
            "not an address",
        ),
        (r"deploy.web.to = 'C:\site'", &[], "a Windows path"),
        ("deploy.web.to = 'D:/site'", &[], "a Windows path"),
        ("deploy.web.to = '.'", &[], "holds the project"),
        ("deploy.web.to = 'site/copy'", &[], "overlaps"),
    ];
    let refusal = |args: &[&str]| {
        text(
            &game
                .command(&["deploy"])
                .args(args)
                .env("PATH", game.root())
                .output()
                .unwrap()
                .stderr,
        )
    };
    for (settings, args, words) in cases {
        game.write("advgen.toml", settings);
        assert_mentions(refusal(args), words);
    }
    game.write("advgen.toml", two);
    game.write("levels/game.adv", "(hall");
    assert!(
        refusal(&["web"]).contains("unclosed")
            && !refusal(&["web"]).contains("rsync")
            && !host.root().exists()
    );
}

#[test]
fn without_rsync_a_folder_gets_the_same_files_and_keeps_those_of_others() {
    let (game, host) = (Game::with_levels(hub(2)), Host::new("www", &FOREIGN));
    game.write("advgen.toml", host.settings("web", None));
    let deploy_bare = |flags: &[&str]| {
        let mut command = game.command(&[&["deploy", "--json"], flags].concat());
        let output = command.env("PATH", game.root()).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        host.assert_holds(&game, "without rsync");
        counts(&serde_json::from_slice(&output.stdout).unwrap(), SENT)
    };
    game.write("assets/maps/isle", "A file.");
    assert_eq!(deploy_bare(&[]), [79, 0]);
    assert_eq!(deploy_bare(&["--full"]), [0, 0]);

    fs::remove_file(game.path("assets/maps/isle")).unwrap();
    game.write("assets/maps/isle/north.txt", "Now a folder.");
    rename_a_property(&game);
    let [uploaded, removed] = deploy_bare(&[]);
    assert!(uploaded > 1 && removed > 1, "{uploaded} {removed}");
    fs::remove_dir_all(game.path("assets")).unwrap();
    fs::remove_dir_all(game.path(".advgen")).unwrap();
    assert_eq!(deploy_bare(&[]), [0, 1]);
}
