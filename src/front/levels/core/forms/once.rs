//! `once`: a link that is offered until it has been chosen.
//!
//! The link remembers that by the first property that it adds or, if it adds none, by a property
//! that is made up for it.

use std::collections::BTreeSet;

use crate::front::levels::core::{Action, Enclosing, Lowerer, Mention, Once, Use, Words};
use crate::front::syntax::Form;
use crate::model::program::{Condition, Effect, Name, VariableKind, VertexName};

/// What a link does, over all the ways in which its conditions can fall.
#[derive(Default)]
struct LinkSummary {
    /// The properties that every outcome adds, since only those can remember the link. This is
    /// `None` until an outcome has been seen.
    always_added: Option<Vec<Mention>>,
    /// The variables that any outcome changes, and the vertexes that any outcome goes to.
    names: BTreeSet<String>,
}

impl LinkSummary {
    fn add_outcome(&mut self, action: &Action) {
        let added: Vec<Mention> = action
            .mentions
            .iter()
            .filter(|mention| mention.usage == Use::Add)
            .filter(|mention| action.effects.contains(&Effect::Add(mention.name.clone())))
            .cloned()
            .collect();
        match &mut self.always_added {
            Some(always_added) => always_added
                .retain(|known| added.iter().any(|mention| mention.origin == known.origin)),
            None => self.always_added = Some(added),
        }
        for name in action.effects.iter().filter_map(Effect::subject) {
            self.names.insert(name.as_written().to_owned());
        }
        if let Some(target) = action.target_name()
            && target.is_written()
        {
            self.names.insert(target.to_string());
        }
    }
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
        let mut summary = LinkSummary::default();
        Words::for_each_run(&mut links, &mut |run| {
            if let Some(link) = &run.link {
                summary.add_outcome(&link.action);
            }
        });
        let vertex = self.scope.vertex.as_ref()?.name.clone();
        let always_added = summary.always_added?;

        if let Some(property) = always_added.first() {
            remember_by_own_property(&mut links, property);
            self.notes.onces.push(Once {
                property: property.clone(),
                vertex,
                guard: within.guard.clone(),
                adds_another: always_added.len() > 1,
            });
        } else {
            let property = self.made_up_property(&vertex, summary.names);
            remember_by_made_up_property(&mut links, &property);
        }
        Some(links)
    }

    /// The property of a `once` that adds none. Bookmarks depend on its name, which tells where the
    /// link is written, the `names` that the link goes to and changes, and how many such links come
    /// before it there.
    fn made_up_property(&mut self, vertex: &VertexName, names: BTreeSet<String>) -> Name {
        let home = match &self.scope.snippet {
            Some(snippet) => snippet.to_string(),
            None => vertex.to_string(),
        };
        let mut stem = match &self.scope.snippet {
            Some(_) => format!("use;{home}"),
            None => home.clone(),
        };
        for name in names {
            stem.push(';');
            stem.push_str(&name);
        }
        let count = self.scope.once_counts.entry(stem.clone()).or_default();
        *count += 1;
        let key = format!("{stem};{count}");
        Name::made_up(VariableKind::Once { home, key })
    }
}

/// Offers links only until the player holds a property that they add already.
fn remember_by_own_property(links: &mut [Words], property: &Mention) {
    Words::for_each_run(links, &mut |run| {
        run.guard = vec![Condition::NotHeld(property.name.clone())];
        run.mentions.push(Mention {
            usage: Use::Test,
            ..property.clone()
        });
    });
}

/// Makes links add a property, and offers them only until the player holds it.
fn remember_by_made_up_property(links: &mut [Words], property: &Name) {
    Words::for_each_run(links, &mut |run| {
        run.guard = vec![Condition::NotHeld(property.clone())];
        if let Some(link) = &mut run.link {
            link.action.effects.push(Effect::Add(property.clone()));
        }
    });
}
