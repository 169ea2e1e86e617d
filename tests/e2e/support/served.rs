//! A project that `advgen serve` is showing.

use std::io::{Read, Write};
use std::net::TcpStream;

use super::{Game, Page, Running};

pub(crate) struct Served {
    pub(crate) server: Running,
    pub(crate) address: String,
    pub(crate) game: Game,
}

impl Served {
    pub(crate) fn start(game: Game, flags: &[&str]) -> Self {
        let server = Running::start(game.command(&["serve", "--json"]).args(flags));
        let address = server.report()["url"]
            .as_str()
            .unwrap()
            .trim_start_matches("http://")
            .trim_end_matches('/')
            .to_owned();
        server.report();
        Self {
            server,
            address,
            game,
        }
    }

    pub(crate) fn new(game: Game) -> Self {
        Self::start(game, &["--port", "0"])
    }

    /// The whole answer. Written by hand, since a client would tidy the path.
    pub(crate) fn ask(&self, path: &str, host: &str) -> String {
        let (mut stream, mut answer) = (TcpStream::connect(&self.address).unwrap(), Vec::new());
        write!(
            stream,
            "GET {path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n"
        )
        .unwrap();
        stream.read_to_end(&mut answer).unwrap();
        super::text(&answer)
    }

    pub(crate) fn get(&self, path: &str) -> String {
        self.ask(path, &self.address)
    }

    pub(crate) fn path_of(&self, page: &Page) -> String {
        format!(
            "/{}",
            page.path
                .strip_prefix(self.game.path("site").canonicalize().unwrap())
                .unwrap()
                .display()
        )
    }

    pub(crate) fn start_page(&self) -> Page {
        Page::open(&self.game.path("site/index.html")).onward()
    }

    pub(crate) fn edit(&self, old: &str, new: &str) {
        self.game.replace("levels/game.adv", old, new);
        self.server.report();
    }
}
