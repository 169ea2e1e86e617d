//! Starts the preview's HTTP server, and keeps it from answering to any name but this computer's.

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::ops::RangeInclusive;
use std::sync::Arc;

use axum::Router;
use axum::extract::Request;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{Next, from_fn};
use axum::response::{IntoResponse, Response};

use super::preview::Preview;
use super::{panel, site};
use crate::support::diagnostic::{Code, Diagnostic, Result};

/// If the author names no port, the first of these that is free is used.
const DEFAULT_PORTS: RangeInclusive<u16> = 8000..=8100;
const LOCAL_HOST_NAMES: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];

/// Serves on a thread of its own until the process ends. Returns the preview's URL.
pub(crate) fn start(port: Option<u16>, preview: Arc<Preview>) -> Result<String> {
    let ports = match port {
        Some(port) => port..=port,
        None => DEFAULT_PORTS,
    };
    let first_port = *ports.start();
    listen(ports, preview).map_err(|error| cannot_serve(first_port, &error))
}

fn listen(ports: RangeInclusive<u16>, preview: Arc<Preview>) -> io::Result<String> {
    let addresses: Vec<SocketAddr> = ports
        .map(|port| (Ipv4Addr::LOCALHOST, port).into())
        .collect();
    let listener = TcpListener::bind(addresses.as_slice())?;
    let url = format!("http://{}/", listener.local_addr()?);

    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    listener.set_nonblocking(true)?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    let routes: Router = panel::routes()
        .fallback(site::get)
        .layer(from_fn(guard))
        .with_state(preview);
    std::thread::spawn(move || runtime.block_on(axum::serve(listener, routes).into_future()));
    Ok(url)
}

fn cannot_serve(port: u16, error: &io::Error) -> Diagnostic {
    let cause = match error.kind() {
        io::ErrorKind::AddrInUse => "another program is using it".to_owned(),
        _ => error.to_string(),
    };
    Diagnostic::error(Code::Io, format!("cannot serve on port {port}: {cause}"))
        .hint("choose another with --port, or let the system choose with --port 0")
}

/// Refuses a request for a foreign host, and forbids the caching of every other answer.
///
/// Any web page can point a host name of its own at 127.0.0.1, and could then read an unpublished
/// game.
async fn guard(request: Request, next: Next) -> Response {
    if !is_for_local_host(&request) {
        let refusal = "This preview answers only at 127.0.0.1 and localhost.\n";
        return (StatusCode::FORBIDDEN, refusal).into_response();
    }
    let mut response = next.run(request).await;
    response
        .headers_mut()
        .insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
}

fn is_for_local_host(request: &Request) -> bool {
    let host = request
        .headers()
        .get(header::HOST)
        .and_then(|host| host.to_str().ok())
        .unwrap_or_default();
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => host,
    };
    LOCAL_HOST_NAMES
        .iter()
        .any(|local_name| name.eq_ignore_ascii_case(local_name))
}
