//! The author's preview: the site on 127.0.0.1, with live reload and a panel added on the way out.
//!
//! The `server` answers with the files of the `site`, and with the routes of the `panel`. Both read
//! the `status` that the `preview` keeps of the builds. The browser knows the author's place as a
//! `trail` of clicks, which a `walk` plays on the latest build.

mod checker;
mod describe;
mod destination;
mod follow;
mod nearest;
mod news;
mod panel;
mod preview;
mod recover;
mod search;
mod server;
mod site;
mod status;
mod trail;
mod values;
mod walk;

pub(crate) use preview::Preview;
pub(crate) use server::start;
