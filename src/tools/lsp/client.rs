//! Sends messages to the editor, from any thread.

use std::sync::Arc;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, RequestId, Response};
use lsp_types::notification::{self, Progress};
use lsp_types::request::WorkDoneProgressCreate;
use lsp_types::{
    ClientCapabilities, NumberOrString, ProgressParams, ProgressParamsValue, WorkDoneProgress,
    WorkDoneProgressBegin, WorkDoneProgressCreateParams, WorkDoneProgressEnd, request,
};
use serde::Serialize;

#[derive(Clone)]
pub(super) struct Client {
    pub(super) connection: Arc<Connection>,
    shows_progress: bool,
}

impl Client {
    pub(super) fn new(connection: Connection, capabilities: &ClientCapabilities) -> Self {
        let window = capabilities.window.as_ref();
        Self {
            connection: Arc::new(connection),
            shows_progress: window.and_then(|it| it.work_done_progress) == Some(true),
        }
    }

    /// The server ends once it finds that the editor has gone, so a failure here needs no word.
    fn send(&self, message: impl Into<Message>) {
        self.connection.sender.send(message.into()).ok();
    }

    pub(super) fn notify<N: notification::Notification>(&self, params: N::Params) {
        self.send(Notification::new(N::METHOD.to_owned(), params));
    }

    /// No answer of the editor's is of use, so none is awaited.
    pub(super) fn ask<R: request::Request>(&self, id: String, params: R::Params) {
        self.send(Request::new(id.into(), R::METHOD.to_owned(), params));
    }

    pub(super) fn answer(&self, id: RequestId, result: impl Serialize) {
        self.send(Response::new_ok(id, result));
    }

    pub(super) fn refuse(&self, id: RequestId, code: ErrorCode, message: String) {
        self.send(Response::new_err(id, code as i32, message));
    }

    /// Has the editor show that a proof is under way. No two proofs have one number.
    pub(super) fn begin_proof(&self, number: u64) {
        if !self.shows_progress {
            return;
        }
        let token = token_of(number);
        let params = WorkDoneProgressCreateParams { token };
        self.ask::<WorkDoneProgressCreate>(format!("proof {number}"), params);
        let begin = WorkDoneProgressBegin {
            title: "Proving the game".to_owned(),
            ..WorkDoneProgressBegin::default()
        };
        self.report(number, WorkDoneProgress::Begin(begin));
    }

    /// A proof that was cancelled has no verdict.
    pub(super) fn end_proof(&self, number: u64, verdict: Option<String>) {
        if self.shows_progress {
            let end = WorkDoneProgressEnd { message: verdict };
            self.report(number, WorkDoneProgress::End(end));
        }
    }

    fn report(&self, number: u64, progress: WorkDoneProgress) {
        self.notify::<Progress>(ProgressParams {
            token: token_of(number),
            value: ProgressParamsValue::WorkDone(progress),
        });
    }
}

fn token_of(number: u64) -> NumberOrString {
    NumberOrString::String(format!("advgen proof {number}"))
}
