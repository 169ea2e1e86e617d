//! A web server for a folder, with a strict content policy, whose answers a test can hold back.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex};

pub(crate) struct WebServer {
    pub(crate) url: String,
    site: Arc<Site>,
}

struct Site {
    root: PathBuf,
    /// No file is sent whose path has this in it.
    held: Mutex<Option<String>>,
    released: Condvar,
}

impl WebServer {
    pub(crate) fn start(root: &Path) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let site = Arc::new(Site {
            root: root.to_owned(),
            held: Mutex::default(),
            released: Condvar::new(),
        });
        let shared = site.clone();
        // A browser opens connections that it may never use, so each needs a thread.
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let site = shared.clone();
                std::thread::spawn(move || site.answer(stream));
            }
        });
        Self { url, site }
    }

    pub(crate) fn hold(&self, part_of_path: &str) {
        *self.site.held.lock().unwrap() = Some(part_of_path.to_owned());
    }

    pub(crate) fn release(&self) {
        *self.site.held.lock().unwrap() = None;
        self.site.released.notify_all();
    }
}

impl Site {
    fn answer(&self, mut stream: TcpStream) -> Option<()> {
        let lines = BufReader::new(&stream).lines().map_while(Result::ok);
        let head = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
        let wanted = head.first()?.split([' ', '?']).nth(1)?;
        let is_held =
            |held: &mut Option<String>| held.as_ref().is_some_and(|it| wanted.contains(it));
        drop(self.released.wait_while(self.held.lock().unwrap(), is_held));

        let path = self.root.join(wanted.trim_start_matches('/'));
        let kind = mime_guess::from_path(&path).first_raw()?;
        let policy = "Content-Security-Policy: default-src 'self'";
        write!(
            stream,
            "HTTP/1.0 200 OK\r\nContent-Type: {kind}\r\n{policy}\r\n\r\n"
        )
        .ok()?;
        stream.write_all(&std::fs::read(path).ok()?).ok()
    }
}
