//! Takes the editor's messages, and decides when to read a game and when to prove it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Instant;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request};
use lsp_types::notification::{
    DidChangeTextDocument, DidChangeWatchedFiles, DidCloseTextDocument, DidOpenTextDocument,
    DidSaveTextDocument, Exit, Notification as _,
};
use lsp_types::request::{HoverRequest, Rename, Request as _, Shutdown, WorkspaceSymbolRequest};
use lsp_types::{
    ClientCapabilities, DidChangeTextDocumentParams, DidCloseTextDocumentParams,
    DidOpenTextDocumentParams, TextDocumentIdentifier, TextDocumentPositionParams,
    TextDocumentSyncKind, WorkspaceSymbolParams,
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::client::Client;
use super::documents::{Documents, real_path_of};
use super::requests::{METHODS, Refusal, Subject, navigator, parse};
use super::worker::Worker;
use super::workspace::{Phase, Workspace};
use crate::build::pipeline::Checked;
use crate::build::project::Home;
use crate::support::diagnostic::{Code, Diagnostic, Result, counted};
use crate::support::progress::CancelGuard;

enum Event {
    Message(Message),
    /// A proof that was cancelled has no result.
    ProofEnded(u64, Option<Box<Checked>>),
    EditorGone,
}

struct Server {
    client: Client,
    events: Sender<Event>,
    documents: Documents,
    workspaces: BTreeMap<Home, Workspace>,
    prover: Worker,
    proof_count: u64,
    /// A hover does not wait for a proof. Only the latest is of use.
    hover_worker: Worker,
    hover: Option<CancelGuard>,
    is_shut_down: bool,
}

/// Talks to an editor on the standard input and output. Tells whether the editor took its leave.
pub(crate) fn serve_editor() -> Result<bool> {
    let (connection, _) = Connection::stdio();
    let capabilities = greet(&connection).map_err(|error| {
        Diagnostic::error(Code::BadArgument, format!("no editor is there: {error}"))
            .hint("`advgen lsp` is for an editor to run, and not for a terminal")
    })?;
    let client = Client::new(connection, &capabilities);

    let (events, queue) = channel();
    let connection = client.connection.clone();
    let forwarder = events.clone();
    std::thread::spawn(move || {
        for message in &connection.receiver {
            forwarder.send(Event::Message(message)).ok();
        }
        forwarder.send(Event::EditorGone).ok();
    });
    let mut server = Server {
        client,
        events,
        documents: Documents::default(),
        workspaces: BTreeMap::new(),
        prover: Worker::start(),
        proof_count: 0,
        hover_worker: Worker::start(),
        hover: None,
        is_shut_down: false,
    };
    server.run(&queue);
    Ok(server.is_shut_down)
}

fn greet(
    connection: &Connection,
) -> std::result::Result<ClientCapabilities, lsp_server::ProtocolError> {
    let (id, params) = connection.initialize_start()?;
    let answer = json!({
        "serverInfo": { "name": "advgen", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "textDocumentSync": { "openClose": true, "change": TextDocumentSyncKind::INCREMENTAL, "save": true },
            "definitionProvider": true,
            "referencesProvider": true,
            "documentSymbolProvider": true,
            "workspaceSymbolProvider": true,
            "completionProvider": { "triggerCharacters": ["(", ">", ".", "{"] },
            "hoverProvider": true,
            "renameProvider": { "prepareProvider": true },
            "codeActionProvider": { "codeActionKinds": ["quickfix"] },
        },
    });
    connection.initialize_finish(id, answer)?;
    Ok(ClientCapabilities::deserialize(&params["capabilities"]).unwrap_or_default())
}

impl Server {
    fn run(&mut self, queue: &Receiver<Event>) {
        while let Some(event) = self.next_event(queue) {
            match event {
                Event::Message(Message::Notification(it)) if it.method == Exit::METHOD => return,
                Event::Message(Message::Notification(it)) => {
                    self.take_note(it);
                }
                Event::Message(Message::Request(request)) => self.respond(&request),
                Event::Message(Message::Response(_)) => {}
                Event::ProofEnded(number, checked) => self.end_proof(number, checked),
                Event::EditorGone => return,
            }
        }
    }

    /// Works only while no event waits, so that a burst of keystrokes is read once.
    fn next_event(&mut self, queue: &Receiver<Event>) -> Option<Event> {
        if let Ok(event) = queue.try_recv() {
            return Some(event);
        }
        // A proof of a large game is dear to start, so it waits as long as the reading has taken.
        let began = Instant::now();
        self.refresh();
        match queue.recv_timeout(began.elapsed()) {
            Err(RecvTimeoutError::Timeout) => self.start_proofs(),
            event => return event.ok(),
        }
        queue.recv().ok()
    }

    fn refresh(&mut self) {
        for workspace in self.workspaces.values_mut() {
            workspace.refresh(&self.documents, &self.client);
        }
    }

    fn start_proofs(&mut self) {
        let workspaces = self.workspaces.values_mut();
        for workspace in workspaces.filter(|it| matches!(it.phase, Phase::Read)) {
            self.proof_count += 1;
            let number = self.proof_count;
            let events = self.events.clone();
            workspace.prove(number, &self.prover, move |checked| {
                events
                    .send(Event::ProofEnded(number, checked.map(Box::new)))
                    .ok();
            });
            if workspace.awaits(number) {
                self.client.begin_proof(number);
            }
        }
    }

    fn end_proof(&mut self, number: u64, checked: Option<Box<Checked>>) {
        let workspace = self.workspaces.values_mut().find(|it| it.awaits(number));
        let (Some(workspace), Some(checked)) = (workspace, checked) else {
            return self.client.end_proof(number, None);
        };
        let verdict = match checked.diagnostics.len() {
            0 if checked.is_proved => "Proved, with no findings".to_owned(),
            count => counted(count as u64, "finding"),
        };
        workspace.accept(*checked, &self.documents, &self.client);
        self.client.end_proof(number, Some(verdict));
    }

    /// A notification has no answer, so one that makes no sense is passed over.
    fn take_note(&mut self, Notification { method, params }: Notification) -> Option<()> {
        match method.as_str() {
            DidChangeTextDocument::METHOD => {
                return self.change(serde_json::from_value(params).ok()?);
            }
            DidOpenTextDocument::METHOD => {
                let params: DidOpenTextDocumentParams = serde_json::from_value(params).ok()?;
                let item = params.text_document;
                self.documents.open(real_path_of(&item.uri)?, item);
            }
            DidCloseTextDocument::METHOD => {
                let params: DidCloseTextDocumentParams = serde_json::from_value(params).ok()?;
                self.documents
                    .close(&real_path_of(&params.text_document.uri)?);
            }
            DidSaveTextDocument::METHOD | DidChangeWatchedFiles::METHOD => {}
            _ => return None,
        }
        self.survey();
        Some(())
    }

    fn change(&mut self, params: DidChangeTextDocumentParams) -> Option<()> {
        let path = real_path_of(&params.text_document.uri)?;
        let changes = &params.content_changes;
        self.documents
            .change(&path, params.text_document.version, changes);
        self.hover = None;
        let workspace = self.workspaces.get_mut(self.documents.home_of(&path)?)?;
        workspace.follow_changes(&path, changes);
        workspace.phase = Phase::Edited;
        Some(())
    }

    /// Finds the games of the open files, and has each read again.
    fn survey(&mut self) {
        self.documents.find_homes();
        let homes: BTreeSet<&Home> = self.documents.homes().collect();
        for (_, closed) in self
            .workspaces
            .extract_if(.., |home, _| !homes.contains(home))
        {
            closed.withdraw(&self.documents, &self.client);
        }
        for home in homes {
            let entry = self.workspaces.entry(home.clone());
            entry.or_insert_with(|| Workspace::new(home.clone())).phase = Phase::Edited;
        }
    }

    fn respond(&mut self, request: &Request) {
        match self.answer(request) {
            Ok(Some(answer)) => self.client.answer(request.id.clone(), answer),
            Ok(None) => {}
            Err(Refusal { code, message }) => self.client.refuse(request.id.clone(), code, message),
        }
    }

    /// Gives `None` if a worker will answer.
    fn answer(&mut self, request: &Request) -> std::result::Result<Option<Value>, Refusal> {
        let method = request.method.as_str();
        if method == Shutdown::METHOD {
            self.is_shut_down = true;
            self.workspaces.clear();
            return Ok(Some(Value::Null));
        }
        if method == Rename::METHOD {
            // A file that is not open may have changed on disk, and must not get a misplaced edit.
            self.survey();
        }
        self.refresh();
        if method == WorkspaceSymbolRequest::METHOD {
            let query = parse::<WorkspaceSymbolParams>(request)?.query;
            let workspaces = self.workspaces.values_mut();
            let navigators = workspaces.filter_map(|it| navigator(it, &self.documents));
            let symbols: Vec<_> = navigators.flat_map(|it| it.search(&query)).collect();
            return Ok(Some(json!(symbols)));
        }
        if !METHODS.contains(&method) {
            return Err(Refusal {
                code: ErrorCode::MethodNotFound,
                message: format!("advgen does not answer {method}"),
            });
        }

        let file = TextDocumentIdentifier::deserialize(&request.params["textDocument"]);
        let path = file.ok().and_then(|file| real_path_of(&file.uri));
        let home = path.as_ref().and_then(|path| self.documents.home_of(path));
        let (Some(path), Some(workspace)) =
            (&path, home.and_then(|it| self.workspaces.get_mut(it)))
        else {
            return Ok(Some(Value::Null));
        };
        let mut subject = Subject {
            workspace,
            documents: &self.documents,
            path,
        };
        if method != HoverRequest::METHOD {
            return subject.answer(request).map(Some);
        }
        let position = parse::<TextDocumentPositionParams>(request)?.position;
        let client = self.client.clone();
        self.hover = subject.start_hover(request.id.clone(), position, &self.hover_worker, client);
        Ok(self.hover.is_none().then_some(Value::Null))
    }
}
