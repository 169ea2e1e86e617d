//! Answers one request about a file, from the workspace of its game.

use std::collections::HashMap;
use std::path::Path;

use lsp_server::{ErrorCode, Request, RequestId};
use lsp_types::request::{
    CodeActionRequest, Completion, DocumentSymbolRequest, GotoDefinition, HoverRequest,
    PrepareRenameRequest, References, Rename, Request as _,
};
use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, Hover, HoverContents, MarkupContent, MarkupKind,
    Position, ReferenceParams, RenameParams, TextDocumentPositionParams, WorkspaceEdit,
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::client::Client;
use super::documents::Documents;
use super::hover::Topic;
use super::navigation::{Cursor, Navigator};
use super::positions::edit_of;
use super::problems::Problem;
use super::worker::Worker;
use super::workspace::Workspace;
use crate::build::project::{self, FileEdit};
use crate::front::names::Occurrence;
use crate::support::progress::CancelGuard;

/// The requests that name a file.
pub(super) const METHODS: [&str; 8] = [
    GotoDefinition::METHOD,
    References::METHOD,
    DocumentSymbolRequest::METHOD,
    Completion::METHOD,
    PrepareRenameRequest::METHOD,
    Rename::METHOD,
    CodeActionRequest::METHOD,
    HoverRequest::METHOD,
];

pub(super) struct Refusal {
    pub(super) code: ErrorCode,
    pub(super) message: String,
}

pub(super) fn parse<P: DeserializeOwned>(request: &Request) -> Result<P, Refusal> {
    P::deserialize(&request.params).map_err(|error| Refusal {
        code: ErrorCode::InvalidParams,
        message: error.to_string(),
    })
}

/// Gives `None` if the game's settings or files cannot be read.
pub(super) fn navigator<'a>(
    workspace: &'a mut Workspace,
    documents: &'a Documents,
) -> Option<Navigator<'a>> {
    let Workspace {
        game,
        snapshot,
        index,
        ..
    } = workspace;
    let snapshot = snapshot.as_ref()?;
    let index = index.get_or_insert_with(|| game.names(snapshot));
    Some(Navigator::new(index, game, documents))
}

/// A file of a game that has been read since its last edit.
pub(super) struct Subject<'a> {
    pub(super) workspace: &'a mut Workspace,
    pub(super) documents: &'a Documents,
    pub(super) path: &'a Path,
}

impl Subject<'_> {
    /// Answers any request but a hover.
    pub(super) fn answer(&mut self, request: &Request) -> Result<Value, Refusal> {
        let position = || parse::<TextDocumentPositionParams>(request).map(|it| it.position);
        Ok(match request.method.as_str() {
            GotoDefinition::METHOD => {
                json!(self.at_name(position()?, |it, name| Some(it.definitions(name.symbol))))
            }
            References::METHOD => {
                let with_definitions = parse::<ReferenceParams>(request)?
                    .context
                    .include_declaration;
                json!(self.at_name(position()?, |it, name| Some(
                    it.uses(name.symbol, with_definitions)
                )))
            }
            PrepareRenameRequest::METHOD => {
                json!(self.at_name(position()?, |it, name| it.range(name.spot)))
            }
            Completion::METHOD => json!(self.at(position()?, |it, cursor| it.complete(cursor))),
            Rename::METHOD => {
                json!(self.rename(position()?, &parse::<RenameParams>(request)?.new_name)?)
            }
            CodeActionRequest::METHOD => json!(self.fixes(&parse(request)?)),
            _ => json!(self.at(Position::default(), |it, cursor| Some(
                it.outline(cursor.file)
            ))),
        })
    }

    fn at<T>(
        &mut self,
        position: Position,
        work: impl FnOnce(&Navigator<'_>, Cursor) -> Option<T>,
    ) -> Option<T> {
        let navigator = navigator(self.workspace, self.documents)?;
        work(&navigator, navigator.cursor(self.path, position)?)
    }

    fn at_name<T>(
        &mut self,
        position: Position,
        work: impl FnOnce(&Navigator<'_>, Occurrence) -> Option<T>,
    ) -> Option<T> {
        self.at(position, |navigator, cursor| {
            work(navigator, navigator.name_at(cursor)?)
        })
    }

    fn rename(&mut self, position: Position, name: &str) -> Result<WorkspaceEdit, Refusal> {
        let refuse = |message: String| Refusal {
            code: ErrorCode::RequestFailed,
            message,
        };
        let id = self.at_name(position, |_, name| Some(name.symbol));
        let Workspace {
            game,
            snapshot,
            index,
            ..
        } = self.workspace;
        let (Some(id), Some(snapshot), Some(index)) = (id, snapshot, index) else {
            return Err(refuse("there is no name of the game here".to_owned()));
        };
        let edits = project::rename(game, &self.documents.unsaved, (snapshot, index), id, name);
        let edits = edits.map_err(|errors| refuse(errors[0].message.clone()))?;
        let of_file = |FileEdit {
                           path,
                           text,
                           replacements,
                       }: &FileEdit| {
            let edits = replacements.iter().map(|it| edit_of(text, it));
            Some((self.documents.uri_of(path)?, edits.collect()))
        };
        Ok(WorkspaceEdit::new(
            edits.iter().filter_map(of_file).collect(),
        ))
    }

    fn fixes(&self, params: &CodeActionParams) -> Vec<CodeAction> {
        let lines = params.range.start.line..=params.range.end.line;
        let action_for = |Problem { shown, fix }: &Problem| {
            let fix = fix
                .as_ref()
                .filter(|_| lines.contains(&shown.range.start.line))?;
            let uri = params.text_document.uri.clone();
            Some(CodeAction {
                title: fix.title.clone(),
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![shown.clone()]),
                edit: Some(WorkspaceEdit::new(HashMap::from([(
                    uri,
                    vec![fix.edit.clone()],
                )]))),
                is_preferred: Some(true),
                ..CodeAction::default()
            })
        };
        let problems = self.workspace.problems_in(self.path).iter();
        problems.filter_map(action_for).collect()
    }

    /// A hover needs a search, so the worker answers it. Gives `None` if no name is there.
    pub(super) fn start_hover(
        &mut self,
        id: RequestId,
        position: Position,
        worker: &Worker,
        client: Client,
    ) -> Option<CancelGuard> {
        let (topic, range) = self.at(position, |navigator, cursor| {
            let topic = Topic::at(navigator, cursor)?;
            let range = navigator.range(topic.spot);
            Some((topic, range))
        })?;
        let Workspace { game, snapshot, .. } = self.workspace;
        let checker = game.checker(snapshot.as_ref()?);
        Some(worker.run(move |progress| {
            let is_wanted = || !progress.is_cancelled();
            let value = is_wanted().then(|| topic.describe(checker.as_ref(), progress.clone()));
            let hover = value.filter(|_| is_wanted()).map(|value| Hover {
                contents: HoverContents::Markup(MarkupContent {
                    kind: MarkupKind::Markdown,
                    value,
                }),
                range,
            });
            client.answer(id, hover);
        }))
    }
}
