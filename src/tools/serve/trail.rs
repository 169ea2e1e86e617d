//! An author's clicks, in terms that outlast an edit, and the playing of them on one build.
//!
//! The browser keeps each tab's trail and sends it with its questions, so a trail outlasts the server too.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::build::pipeline::BuiltGame;
use crate::front::{Arrival, link_names};
use crate::model::machine::{Narration, Page, State, message_text};
use crate::model::program::{ModifierId, Name, Variable, VertexName};
use crate::output::player::{START_ADDRESS, address_of};
use crate::output::render::Position;

/// Below this, the game is always served in the player format.
pub(super) const PLAYER_ROOT: &str = "/.advgen/player/";

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Trail {
    pub(super) steps: Vec<Step>,
    /// Where the steps led when they were last played.
    pub(super) end: Snapshot,
    /// Whether the message of the last step is on show.
    pub(super) is_reading: bool,
}

/// A state that nothing is pruned from, by its names.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Snapshot {
    pub(super) vertex: VertexName,
    pub(super) held: BTreeSet<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Step {
    Click(Click),
    Set {
        name: Name,
        value: String,
    },
    /// To a state that no clicks were found for.
    Jump(Snapshot),
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Click {
    pub(super) name: String,
    /// The link's position on its page, and the number of links there.
    position: [usize; 2],
    from: VertexName,
    to: VertexName,
}

/// A play of one build.
#[derive(Clone)]
pub(super) struct Walk<'b> {
    pub(super) build: &'b BuiltGame,
    pub(super) state: State,
    /// What the last step told, while that is on show.
    pub(super) message: Option<String>,
    /// The last step, if that was a click.
    pub(super) last_link: Option<(State, ModifierId)>,
    pub(super) steps: Vec<Step>,
}

impl<'b> Walk<'b> {
    /// Gives `None` if the game has a fault before its first page.
    pub(super) fn begin(build: &'b BuiltGame) -> Option<Self> {
        let Arrival { state, message } = build
            .game()
            .settle(
                build.machine(),
                build.machine().start(),
                Narration::default(),
            )
            .ok()?;
        Some(Self {
            build,
            state,
            message,
            last_link: None,
            steps: Vec::new(),
        })
    }

    /// Plays the steps that can be played, and gives the first that cannot, with the walk as far as that.
    pub(super) fn replay<'t>(
        build: &'b BuiltGame,
        trail: &'t Trail,
    ) -> Option<(Self, Option<(&'t Step, Self)>)> {
        let (mut walk, mut missed) = (Self::begin(build)?, None);
        for step in &trail.steps {
            if walk.take(step).is_none() && missed.is_none() {
                missed = Some((step, walk.clone()));
            }
        }
        walk.message.take_if(|_| !trail.is_reading);
        Some((walk, missed))
    }

    pub(super) fn page(&self) -> Option<Page<'b>> {
        self.build.machine().view(&self.state).ok()
    }

    pub(super) fn vertex(&self) -> &'b VertexName {
        &self.build.game().logic(self.state.vertex).name
    }

    pub(super) fn held(&self, state: &State) -> BTreeSet<String> {
        self.build.machine().values(state).words().collect()
    }

    pub(super) fn position(&self) -> Position {
        Position {
            vertex: self.vertex().clone(),
            held: self.held(&self.state),
            message: self.message.clone(),
        }
    }

    pub(super) fn trail(&self) -> Trail {
        let end = Snapshot {
            vertex: self.vertex().clone(),
            held: self.held(&self.state),
        };
        Trail {
            steps: self.steps.clone(),
            end,
            is_reading: self.message.is_some(),
        }
    }

    /// Follows the link at a position of the page.
    pub(super) fn click(&mut self, position: usize) -> Option<()> {
        let (page, game) = (self.page()?, self.build.game());
        let link = page.links.get(position)?.link;
        let Arrival { state, message } = game.step(self.build.machine(), &self.state, link).ok()?;
        let (name, from, to) = (
            link_names(&page).swap_remove(position),
            self.vertex().clone(),
            game.logic(state.vertex).name.clone(),
        );
        self.steps.push(Step::Click(Click {
            name,
            position: [position, page.links.len()],
            from,
            to,
        }));
        (self.last_link, self.message) = (
            Some((std::mem::replace(&mut self.state, state), link.modifier)),
            message,
        );
        Some(())
    }

    pub(super) fn click_named(&mut self, name: &str) -> Option<()> {
        self.click(
            link_names(&self.page()?)
                .iter()
                .position(|own| own == name)?,
        )
    }

    pub(super) fn take(&mut self, step: &Step) -> Option<()> {
        let (game, machine) = (self.build.game(), self.build.machine());
        let (vertex, held) = match step {
            Step::Click(click) => return self.click(self.find(click)?),
            Step::Jump(Snapshot { vertex, held }) => (
                game.id(vertex).filter(|&id| !game.logic(id).is_transient)?,
                held.clone(),
            ),
            Step::Set { name, value } => {
                let (variable, _) = machine
                    .layout()
                    .fields()
                    .find(|(variable, _)| variable.name() == name)?;
                let (mut held, start) = (self.held(&self.state), format!("{name}="));
                held.retain(|word| word != name.as_str() && !word.starts_with(&start));
                match variable {
                    Variable::Property(_) => {
                        held.extend((value == "true").then(|| name.to_string()))
                    }
                    Variable::Number(number) => {
                        _ = held.insert(start + &number.spell(number.value_spelt(value)?))
                    }
                }
                (self.state.vertex, held)
            }
        };
        let value = |variable: &Variable| match variable {
            Variable::Property(name) => held.contains(name.as_str()).then_some(1),
            Variable::Number(number) => {
                let start = format!("{}=", number.name);
                number.value_spelt(held.range(start.clone()..).next()?.strip_prefix(&start)?)
            }
        };
        let values = machine
            .layout()
            .fields()
            .filter_map(|(variable, _)| Some((variable.clone(), value(variable)?)));
        (self.state, self.message, self.last_link) = (machine.state_at(vertex, values), None, None);
        self.steps.push(step.clone());
        Some(())
    }

    /// The position of the link that a click meant. It may have been reworded, or moved, or its target renamed.
    fn find(&self, click: &Click) -> Option<usize> {
        const ALIKE: f64 = 0.6;
        let (page, game) = (self.page()?, self.build.game());
        let is_gone = |name: &VertexName| game.id(name).is_none();
        // After a click that was lost, the same words may be on a page that has nothing to do with this one.
        (*self.vertex() == click.from || is_gone(&click.from)).then_some(())?;
        let (names, [position, count]) = (link_names(&page), click.position);
        let rank = |at: usize| {
            let next = game
                .step(self.build.machine(), &self.state, page.links[at].link)
                .ok()?
                .state;
            let arrives = game.logic(next.vertex).name == click.to;
            let (likeness, is_in_place) = (
                strsim::normalized_levenshtein(&names[at], &click.name),
                at == position && count == names.len(),
            );
            let is_only_way = click.from != click.to && page.links[at].link.direction().is_none();
            let fits = names[at] == click.name
                || (arrives && (is_in_place || is_only_way || likeness >= ALIKE))
                || (is_in_place && is_gone(&click.to));
            fits.then_some((
                (
                    arrives,
                    names[at] == click.name,
                    is_in_place,
                    (likeness * 100.0) as u8,
                ),
                at,
            ))
        };
        (0..names.len()).filter_map(rank).max().map(|(_, at)| at)
    }

    /// Whether a page at some position shows this state, or what pruning leaves of it.
    pub(super) fn shows_as(&self, state: &State, seen: &Position) -> bool {
        self.build.game().logic(state.vertex).name == seen.vertex
            && seen.held.is_subset(&self.held(state))
            && self.held(&self.build.pruned(state)).is_subset(&seen.held)
    }

    /// The path of this state's page, if the site has one.
    pub(super) fn page_path(&self) -> Option<String> {
        let set = self.build.page_set()?;
        let name = set.page_for(
            &self.position(),
            &self.held(&self.build.pruned(&self.state)),
        )?;
        Some(format!("/{}", set.shape().path(name)))
    }

    /// The address that shows this state in the player format.
    pub(super) fn player_path(&self) -> String {
        let (game, machine) = (self.build.game(), self.build.machine());
        let telling = |(before, link): &(State, ModifierId)| {
            let next = machine.follow(before, *link)?;
            let text = game
                .prose(before.vertex)
                .link(*link)
                .message
                .as_ref()
                .and_then(|it| message_text(it, &machine.values(&next)));
            Some(address_of(
                machine,
                &next,
                text.as_deref()
                    .map(|text| (&game.logic(before.vertex).name, text)),
            ))
        };
        let told = self.message.as_ref().map(|_| {
            self.last_link
                .as_ref()
                .and_then(telling)
                .unwrap_or(START_ADDRESS.to_owned())
        });
        let root = if self.build.explored.is_some() {
            PLAYER_ROOT
        } else {
            "/"
        };
        root.to_owned() + &told.unwrap_or_else(|| address_of(machine, &self.state, None))
    }
}
