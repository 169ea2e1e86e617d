//! The author's preview: the site on 127.0.0.1, with live reload and a panel added on the way out.

mod describe;
mod findings;
mod panel;
mod preview;
mod recover;
mod search;
mod site;
mod trail;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use axum::Router;
use axum::extract::Request;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{Next, from_fn};
use axum::response::{IntoResponse, Response};

use crate::support::diagnostic::{Code, Diagnostic, Result};
pub(crate) use preview::Preview;

const FIRST_PORT: u16 = 8000;
const PORTS_TRIED: u16 = 100;

/// Serves on a thread of its own until the process ends, and gives the address.
pub(crate) fn start(port: Option<u16>, preview: Arc<Preview>) -> Result<String> {
    let ports = port.map_or(FIRST_PORT..=FIRST_PORT + PORTS_TRIED, |port| port..=port);
    let addresses: Vec<_> = ports
        .clone()
        .map(|port| (Ipv4Addr::LOCALHOST, port).into())
        .collect();
    TcpListener::bind(addresses.as_slice())
        .and_then(|listener| run(listener, preview))
        .map_err(|error| {
            let cause = match error.kind() {
                io::ErrorKind::AddrInUse => "another program is using it".to_owned(),
                _ => error.to_string(),
            };
            Diagnostic::error(
                Code::Io,
                format!("cannot serve on port {}: {cause}", ports.start()),
            )
            .hint("choose another with --port, or let the system choose with --port 0")
        })
}

fn run(listener: TcpListener, preview: Arc<Preview>) -> io::Result<String> {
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

/// Any web page can point a name of its own at 127.0.0.1, and would then read an unpublished game.
async fn guard(request: Request, next: Next) -> Response {
    let host = request
        .headers()
        .get(header::HOST)
        .and_then(|host| host.to_str().ok())
        .unwrap_or_default();
    let name = host
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok())
        .map_or(host, |(name, _)| name);
    if !["127.0.0.1", "localhost", "[::1]"]
        .iter()
        .any(|ours| name.eq_ignore_ascii_case(ours))
    {
        return (
            StatusCode::FORBIDDEN,
            "This preview answers only at 127.0.0.1 and localhost.\n",
        )
            .into_response();
    }
    let mut response = next.run(request).await;
    response
        .headers_mut()
        .insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
}
