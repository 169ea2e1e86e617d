//! `once`: a link that is offered until it has been chosen.

use std::collections::{BTreeMap, BTreeSet};

use super::{Enclosing, Lowerer, Mention, Problem, Use, Words};
use crate::front::syntax::{Form, Origin};
use crate::model::program::{Condition, Effect, Expr, Name, VariableKind, VertexName};
use crate::support::diagnostic::{Code, Diagnostic};

/// A `once` is compared with this many of those before it that add the same property.
const MOST_COMPARED: usize = 20;

/// A `once` that remembers by a property of the author's.
pub(crate) struct Once {
    property: Mention,
    vertex: VertexName,
    guard: Vec<Condition>,
    adds_another: bool,
}

impl Lowerer<'_> {
    pub(super) fn once(
        &mut self,
        within: &Enclosing,
        form: &Form,
        label: &Form,
        actions: &[Form],
    ) -> Option<Vec<Words>> {
        let mut links = self.link(form, std::slice::from_ref(label), actions)?;
        let (mut adds, mut names): (Option<Vec<Mention>>, BTreeSet<String>) = Default::default();
        Words::for_each_run(&mut links, &mut |run| {
            let Some(action) = run.link.as_ref().map(|link| &link.action) else {
                return;
            };
            let is_added = |at: &&Mention| {
                at.usage == Use::Add && action.effects.contains(&Effect::Add(at.name.clone()))
            };
            let own = Vec::from_iter(action.mentions.iter().filter(is_added).cloned());
            // Only an `add` that happens however the link turns out can remember it.
            adds.get_or_insert(own.clone())
                .retain(|known| own.iter().any(|at| at.origin == known.origin));
            names.extend(
                action
                    .effects
                    .iter()
                    .filter_map(Effect::subject)
                    .map(|name| name.as_written().to_owned()),
            );
            names.extend(
                action
                    .target_name()
                    .filter(|name| name.is_written())
                    .map(VertexName::to_string),
            );
        });
        let (vertex, adds) = (self.scope.vertex.clone()?.0, adds?);
        let name = adds
            .first()
            .map_or_else(|| self.memory(&vertex, names), |first| first.name.clone());
        Words::for_each_run(&mut links, &mut |run| {
            run.guard = vec![Condition::NotHeld(name.clone())];
            match (adds.first(), &mut run.link) {
                (Some(first), _) => run.mentions.push(Mention {
                    usage: Use::Test,
                    ..first.clone()
                }),
                (None, link) => link
                    .iter_mut()
                    .for_each(|link| link.action.effects.push(Effect::Add(name.clone()))),
            }
        });
        let once = |first: &Mention| Once {
            property: first.clone(),
            vertex,
            guard: within.guard.clone(),
            adds_another: adds.len() > 1,
        };
        self.notes.onces.extend(adds.first().map(once));
        Some(links)
    }

    /// The property of a `once` that adds none. Bookmarks rest on this name. It tells where the link is written,
    /// the `names` that it goes to and changes, and how many such links come before it there.
    fn memory(&mut self, vertex: &VertexName, names: BTreeSet<String>) -> Name {
        let (home, prefix) = match &self.scope.snippet {
            Some(snippet) => (snippet.to_string(), format!("use;{snippet}")),
            None => (vertex.to_string(), vertex.to_string()),
        };
        let stem = Vec::from_iter([prefix].into_iter().chain(names)).join(";");
        let count = self.scope.once_counts.entry(stem.clone()).or_default();
        *count += 1;
        let key = format!("{stem};{count}");
        Name::made_up(VariableKind::Once { home, key })
    }
}

impl Once {
    /// Links that add just one property from different vertexes are most often one deed, offered in two places.
    fn may_remove(&self, other: &Self) -> bool {
        let excludes = |a: &Self, b: &Self| {
            let opposite = |condition: &Condition| {
                (!Expr::of_guard(std::slice::from_ref(condition))).into_guard()
            };
            a.guard.iter().any(|condition| {
                opposite(condition)
                    .iter()
                    .all(|part| b.guard.contains(part))
            })
        };
        let has_own_test = |a: &Self, b: &Self| {
            a.guard
                .iter()
                .any(|it| it.test().is_some() && !b.guard.contains(it))
        };
        let are_alternatives = excludes(self, other)
            || excludes(other, self)
            || (has_own_test(self, other) && has_own_test(other, self));
        self.property.origin != other.property.origin
            && if self.vertex == other.vertex {
                !are_alternatives
            } else {
                self.adds_another || other.adds_another
            }
    }
}

/// Warns of each `once` that an earlier one takes away, since both remember by one property.
pub(crate) fn shared_onces<'a>(onces: impl Iterator<Item = &'a Once>) -> Vec<Problem> {
    let (mut earlier, mut problems) = (
        BTreeMap::<&Name, Vec<&Once>>::new(),
        BTreeMap::<Origin, Problem>::new(),
    );
    for once in onces {
        let Mention { name, origin, .. } = &once.property;
        let others = earlier.entry(name).or_default();
        if let Some(other) = others
            .iter()
            .rev()
            .take(MOST_COMPARED)
            .find(|other| other.may_remove(once))
        {
            let message = format!(
                "choosing this `once` also takes away another, since both add `{name}` first"
            );
            let diagnostic = Diagnostic::error(Code::SharedOnce, message)
                .into_warning()
                .hint("a `once` remembers by the first property that it adds, so put one of its own first")
                .hint(format!("if only one may be chosen, write plain links inside (when (not {name}) …)"));
            problems.insert(
                *origin,
                Problem {
                    diagnostic,
                    origin: *origin,
                    first: Some(other.property.origin),
                },
            );
        }
        others.push(once);
    }
    problems.into_values().collect()
}
