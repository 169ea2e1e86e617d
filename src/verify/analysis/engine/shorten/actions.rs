//! Sorts a game's links into walking links and actions.
//!
//! A walking link changes only the player's vertex and the [ambient variables](ambient_variables).
//! Every other link does an action.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::model::machine::{Interpreter, Row};
use crate::model::program::{Effect, LinkLogic, ModifierId, Name, VertexId};
use crate::support::digest::Digest;
use crate::support::fingerprint::Fingerprint;
use crate::verify::symbolic::ambient_variables;

/// Links with the same effects and the same target do one action, in whichever room they are.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ActionId(usize);

pub(super) struct ActionTable {
    /// The action of each link that is not a walking link.
    actions: FxHashMap<(VertexId, ModifierId), ActionId>,
    links: FxHashMap<(VertexId, ActionId), Vec<ModifierId>>,
    /// The bits of the ambient variables, which are all that a walk can change.
    pub(super) ambient_mask: Row,
    /// The bits that decide where walks lead.
    pub(super) walk_mask: Row,
}

impl ActionTable {
    pub(super) fn new(machine: &Interpreter) -> Self {
        let logic = machine.logic();
        let ambient = ambient_variables(logic);
        let mut read_by_walks: IndexSet<&Name, FxBuildHasher> = ambient.iter().collect();
        let mut signatures: IndexSet<Digest, FxBuildHasher> = IndexSet::default();
        let mut actions = FxHashMap::default();
        let mut links: FxHashMap<_, Vec<_>> = FxHashMap::default();

        for vertex in logic.ids() {
            for (id, link, target) in logic[vertex].links() {
                let is_walking = is_walking_link(link, &ambient);
                let does_something = link.target.is_some() || !link.effects.is_empty();
                // Any link with a direction matters to walks, since it can hide a walking link.
                if link.direction.is_some() || (is_walking && does_something) {
                    read_by_walks.extend(logic[vertex][id].reads());
                }
                if is_walking {
                    continue;
                }
                let destination = link.target.map(|_| logic[vertex].name_of(target));
                let changes: Vec<&Effect> = state_changes(link).collect();
                let (index, _) = signatures.insert_full((destination, changes).fingerprint());
                let action = ActionId(index);
                actions.insert((vertex, id), action);
                links.entry((vertex, action)).or_default().push(id);
            }
        }

        Self {
            actions,
            links,
            ambient_mask: machine.layout().mask_of(&ambient),
            walk_mask: machine.layout().mask_of(read_by_walks),
        }
    }

    /// The action that a link does, or `None` for a walking link.
    pub(super) fn action_of(&self, vertex: VertexId, link: ModifierId) -> Option<ActionId> {
        self.actions.get(&(vertex, link)).copied()
    }

    /// The links of a vertex that do an action.
    pub(super) fn links_for(&self, vertex: VertexId, action: ActionId) -> &[ModifierId] {
        match self.links.get(&(vertex, action)) {
            Some(links) => links,
            None => &[],
        }
    }
}

fn is_walking_link(link: &LinkLogic, ambient: &BTreeSet<Name>) -> bool {
    state_changes(link).all(|effect| effect.subject().is_some_and(|name| ambient.contains(name)))
}

/// A link's effects, without those that only give its message a value.
fn state_changes(link: &LinkLogic) -> impl Iterator<Item = &Effect> {
    link.effects
        .iter()
        .filter(|effect| !matches!(effect, Effect::Show(_)))
}
