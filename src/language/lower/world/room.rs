//! A room: a vertex with the world's items, commands and turns added as modifiers.

use std::sync::Arc;

use super::super::vertex::{Enclosing, LinkDraft, Modifier, Vertex};
use super::super::{Lowering, PARTS_IN_A_COPY, items, look_up, text};
use super::reaction::REACTION_KINDS;
use crate::diagnostic::{Code, Diagnostic};
use crate::language::level::{Authorship, Use};
use crate::language::prose::{Description, Entry};
use crate::language::world::{
    Branch, Case, Command, ItemId, MOST_CASES, Pattern, Reaction, ReactionKind, Room, RoomScope, Shelf,
    Trigger, Verb,
};
use crate::language::{Action, Condition, Content, Direction, Expr, ModifierId, Piece, Placement};
use crate::syntax::Form;

pub(in crate::language) const ROOM_FORMS: [&str; 6] =
    ["dark", "blocked", "refuse", "prevent", "instead", "after"];
const DARK_SHAPE: &str = r#"(dark), or (dark CONDITION "What the player senses.")"#;

pub(in crate::language) fn is_room_form(word: &str) -> bool {
    ROOM_FORMS.iter().any(|known| word.eq_ignore_ascii_case(known))
}

/// What a room's forms have said so far.
#[derive(Default)]
pub(in crate::language) struct RoomDraft {
    /// `None` in a room that is always lit.
    pub(in crate::language) darkness: Option<Expr>,
    reactions: Vec<Reaction>,
}

impl Lowering<'_> {
    /// Before the room's other forms, which may ask whether it is dark.
    pub(in crate::language::lower) fn begin_room(
        &mut self,
        vertex: &mut Vertex,
        forms: &[Form],
    ) -> Option<()> {
        self.scope.room = Some(RoomDraft::default());
        let darks =
            forms.iter().filter(|form| self.call(form).is_some_and(|(head, ..)| self.is_word(head, "dark")));
        let darks: Vec<&Form> = darks.collect();
        if let Some(second) = darks.get(1) {
            return self.refuse(second, "a room has one `dark`", "join the conditions with `or`");
        }
        let form = *darks.first()?;
        let (guard, words) = match &items(form)?[1..] {
            [condition, words @ ..] if text(condition).is_none() => (self.guard(condition)?, words),
            words => (Vec::new(), words),
        };
        let mentions = std::mem::take(&mut self.scope.mentions);
        let world = &self.symbols.world;
        let darkness = Expr::of_guard(&guard) & !world.is_lighted(&vertex.name);
        let description = std::mem::replace(&mut vertex.description, Description::Own(Piece::default()));
        let lit = Modifier {
            description,
            mentions,
            ..Modifier::when(!darkness.clone(), self.origin(form), Authorship::Implied)
        };
        vertex.spans.description = Some(ModifierId(vertex.logic.len()));
        vertex.push(&Enclosing::default(), lit);
        self.scope.room = Some(RoomDraft { darkness: Some(darkness.clone()), reactions: Vec::new() });

        let mut dark = Modifier::when(darkness, self.origin(form), Authorship::Written);
        if words.is_empty() {
            dark.description = Description::Own(Piece::new(Content::Html(world.usual_darkness().into())));
        } else if !self.split_words(words).1.is_empty() {
            return self.misshapen(form, "dark", DARK_SHAPE);
        }
        let inside = vertex.nest(&Enclosing::default(), dark);
        self.items(vertex, &inside, words);
        Some(())
    }

    /// One of the [`ROOM_FORMS`].
    pub(in crate::language::lower) fn room_form(&mut self, within: &Enclosing, form: &Form) -> Option<()> {
        let (head, word, rest) = self.call(form)?;
        let mut reaction = match (look_up(&REACTION_KINDS, word), rest) {
            _ if self.scope.is_square => {
                let hint = "squares are rooms once the game has an item; (actor player) will do";
                return self.refuse(head, &format!("`{word}` belongs in a room"), hint);
            }
            _ if self.scope.room.is_none() => {
                let hint = format!(
                    "start this vertex with the word `room`, as in (room {} …)",
                    self.scope.vertex.as_ref()?
                );
                return self.refuse(head, &format!("`{word}` belongs in a room"), &hint);
            }
            (Some(kind), _) => self.reaction(form, kind, None)?,
            _ if self.is_word(head, "dark") && within.parent.is_none() => return Some(()),
            _ if self.is_word(head, "dark") => {
                return self.refuse(form, "`dark` takes its own condition", &format!("write {DARK_SHAPE}"));
            }
            (None, [way, words @ ..]) if !words.is_empty() => {
                let going = |way: Direction| Pattern {
                    verb: Some(Verb::Go),
                    direction: Some(way),
                    ..Pattern::default()
                };
                let trigger = self.direction(way).map(going).map(Trigger::Only);
                self.reacting(form, ReactionKind::Refuse, trigger, words)?
            }
            _ => return self.misshapen(form, word, r#"(blocked N "The crack is too narrow.")"#),
        };
        (reaction.when, reaction.parent) = (Expr::of_guard(&within.guard), within.parent);
        self.scope.room.as_mut()?.reactions.push(reaction);
        Some(())
    }

    pub(in crate::language::lower) fn finish_room(&mut self, vertex: &mut Vertex, name: &Form) -> Option<()> {
        let (RoomDraft { darkness, reactions }, world) = (self.scope.room.take()?, &self.symbols.world);
        let darkness = darkness.unwrap_or(Expr::FALSE);
        let room =
            Arc::new(Room { name: vertex.name.clone(), origin: self.origin(name), darkness, reactions });
        vertex.spans.room = Some(room.clone());
        let scope = RoomScope::new(world, &room);

        let ways = Direction::ALL
            .map(|(way, ..)| Command::going(way))
            .into_iter()
            .filter(|going| scope.concerns(going));
        let goings: Vec<(Command, Vec<Branch>)> =
            ways.map(|going| (going, take_exits(vertex, going.direction))).collect();
        for (going, exits) in &goings {
            let door = going.direction.and_then(|way| world.door(&room.name, way));
            if let Some(((door, _), exit)) = door.zip(exits.iter().find(|exit| exit.when == Expr::TRUE)) {
                self.complain(
                    &exit.action.origin,
                    &format!("the door `{}` already leads this way", door.id),
                    "a door needs no exit or passage; leave this one out",
                );
            }
        }
        for link in vertex.logic.iter_mut().filter_map(|modifier| modifier.link.as_mut()) {
            let target = Some(link.target.clone()).filter(|target| *target != room.name);
            let action =
                Action { target, effects: link.effects.clone(), ..Action::nothing(room.origin.clone()) };
            if action.changes_something() {
                link.effects = world.with_turn(action, &room.name).effects;
            }
        }
        let mut added: Vec<Modifier> = scope.listed().flat_map(|item| step_words(&scope, item)).collect();
        for command in scope.commands(None) {
            added.extend(self.links(&scope, &command, Vec::new())?);
        }
        for (going, exits) in goings {
            added.extend(self.links(&scope, &going, exits)?);
        }
        self.add_all(vertex, name, added)?;
        for item in scope.in_order() {
            self.add_all(vertex, name, entries(&scope, item))?;
            for command in scope.commands(Some(item)) {
                let links = self.links(&scope, &command, Vec::new())?;
                self.add_all(vertex, name, links)?;
            }
        }
        for command in scope.commands(Some(ItemId::PLAYER)) {
            let links = self.links(&scope, &command, Vec::new())?;
            self.add_all(vertex, name, links)?;
        }
        add_markers(vertex, &scope);
        Some(())
    }

    fn links(
        &mut self,
        scope: &RoomScope<'_>,
        command: &Command,
        exits: Vec<Branch>,
    ) -> Option<Vec<Modifier>> {
        let cases = scope.cases_with(command, exits);
        if cases.len() == MOST_CASES {
            let message =
                format!("with its reactions, one command could turn out in {MOST_CASES} ways or more");
            self.findings.add(|| Diagnostic::error(Code::Limit, message).on(&scope.origin(command)));
            return None;
        }
        Some(links(scope, command, cases))
    }

    fn add_all(&mut self, vertex: &mut Vertex, name: &Form, modifiers: Vec<Modifier>) -> Option<()> {
        for modifier in modifiers {
            let effects = modifier
                .link
                .iter()
                .flat_map(|link| &link.action.effects)
                .filter_map(|effect| effect.value());
            let tests = modifier.guard.iter().filter_map(Condition::test).map(|test| test.all().count());
            self.spend(
                name,
                1 + tests.chain(effects.map(|value| value.all().count())).sum::<usize>() / PARTS_IN_A_COPY,
            )?;
            vertex.push(&Enclosing::default(), modifier);
        }
        Some(())
    }
}

/// Takes a vertex's links in one direction off their modifiers, the last first.
fn take_exits(vertex: &mut Vertex, direction: Option<Direction>) -> Vec<Branch> {
    let mut exits = Vec::new();
    for (at, modifier) in vertex.logic.iter_mut().enumerate().rev() {
        let Some(link) = modifier.link.take_if(|link| link.direction == direction) else { continue };
        let (text, origins) = (vertex.prose[at].link.take(), &mut vertex.origins[at]);
        let action = Action {
            target: Some(link.target).filter(|target| *target != vertex.name),
            effects: link.effects,
            message: text.and_then(|text| text.message.clone()),
            origin: origins.action.clone(),
            mentions: origins.mentions.extract_if(.., |mention| mention.usage != Use::Test).collect(),
        };
        exits.push(Branch { when: Expr::of_guard(&modifier.guard), action, line: None });
    }
    exits
}

fn links(scope: &RoomScope<'_>, command: &Command, cases: Vec<Case>) -> Vec<Modifier> {
    let (can_name, [label, short]) = (scope.can_name(command), scope.world.labels(command));
    let offered = cases.into_iter().filter(|case| !case.offered.is_never());
    let link = offered.filter_map(|case| {
        let when = can_name.clone() & case.when & case.offered;
        let authorship = if case.line.is_some() { Authorship::Echo } else { Authorship::Implied };
        let origin = case.line.unwrap_or_else(|| {
            if command.noun.is_some() { scope.origin(command) } else { case.action.origin.clone() }
        });
        let mut link = LinkDraft::new(
            command.direction.map_or(label.as_str(), |way| way.label()),
            origin.clone(),
            case.action,
        );
        if command.noun.is_some_and(|noun| noun.item != ItemId::PLAYER) {
            (link.text.placement, link.text.short) = (Placement::Beside, Some(short.as_str().into()));
        }
        (!when.is_never()).then(|| Modifier { link: Some(link), ..Modifier::when(when, origin, authorship) })
    });
    link.collect()
}

fn entries(scope: &RoomScope<'_>, item: ItemId) -> Vec<Modifier> {
    let [seen, carried] =
        [Shelf::Seen, Shelf::Carried].map(|shelf| Arc::<str>::from(scope.world.heading(shelf)));
    let entry = scope.lines(item).into_iter().map(|line| {
        let heading = if line.shelf == Shelf::Seen { seen.clone() } else { carried.clone() };
        let entry = Entry { item, shelf: line.shelf, heading, html: line.html };
        let description = Description::Own(Piece::new(Content::Entry(Arc::new(entry))));
        Modifier {
            description,
            ..Modifier::when(line.when, scope.world[item].origin.clone(), Authorship::Echo)
        }
    });
    entry.collect()
}

/// What an actor is seen doing here.
fn step_words(scope: &RoomScope<'_>, actor: ItemId) -> Vec<Modifier> {
    let mut told = Vec::new();
    for (at, step) in scope.world.behaviours[actor.0].steps.iter().enumerate() {
        let Some((message, origin)) =
            step.words.as_ref().filter(|_| scope.has(&scope.world[actor].places[at]))
        else {
            continue;
        };
        let when = scope.world[actor].is_at(at) & scope.noticed(actor);
        told.extend(message.0.iter().map(|piece| Modifier {
            description: Description::Own(piece.clone()),
            ..Modifier::when(when.clone(), origin.clone(), Authorship::Echo)
        }));
    }
    told
}

/// Modifiers that show nothing, by which a check knows of lines that gave no link here.
fn add_markers(vertex: &mut Vertex, scope: &RoomScope<'_>) {
    let world = scope.world;
    for Reaction { origin, action, parent, .. } in
        scope.reactions.iter().filter(|reaction| reaction.is_for_pages(world))
    {
        let marker = Modifier::when(Expr::FALSE, origin.clone(), Authorship::Echo);
        vertex.push(
            &Enclosing { parent: *parent, ..Enclosing::default() },
            Modifier { mentions: action.mentions.clone(), ..marker },
        );
    }
    for item in
        scope.listed().chain([ItemId::PLAYER]).filter(|item| !world.behaviours[item.0].mentions.is_empty())
    {
        let marker = Modifier::when(Expr::TRUE, world[item].origin.clone(), Authorship::Implied);
        vertex.push(
            &Enclosing::default(),
            Modifier { mentions: world.behaviours[item.0].mentions.clone(), ..marker },
        );
    }
}
