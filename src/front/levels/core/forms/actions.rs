//! Lowers a list of actions that happen at once, and refuses those that disagree.

use std::collections::BTreeSet;

use crate::front::levels::core::{Action, Lowerer, Throw};
use crate::front::syntax::{Form, Origin};
use crate::model::program::{Effect, Name};

/// An action, with the origin of its whole form.
#[derive(Clone)]
pub(super) struct WrittenAction {
    pub(super) action: Action,
    pub(super) origin: Origin,
}

impl Lowerer<'_> {
    /// Adds the actions of `forms` to `all`, in a place where no condition and no die may stand among them.
    pub(crate) fn actions(&mut self, all: Action, forms: &[Form]) -> Option<Action> {
        let actions = self.throwing(Throw::Never, |this| this.each(forms, Self::written_action))?;
        let all = self.merge_actions(all, actions)?;
        if let Some(last) = forms.last() {
            self.check_together(last, &all)?;
        }
        Some(all)
    }

    pub(super) fn written_action(&mut self, form: &Form) -> Option<WrittenAction> {
        Some(WrittenAction {
            action: self.action(form)?,
            origin: form.origin,
        })
    }

    /// Adds actions to `all`. They happen at once, so no two of them may disagree.
    pub(super) fn merge_actions(
        &mut self,
        mut all: Action,
        actions: impl IntoIterator<Item = WrittenAction>,
    ) -> Option<Action> {
        let mut changed: BTreeSet<Name> = BTreeSet::new();
        for WrittenAction { action, origin } in actions {
            let names: BTreeSet<&Name> =
                action.effects.iter().filter_map(Effect::subject).collect();
            for name in names {
                if !changed.insert(name.clone()) {
                    let message = format!("this link changes `{}` twice", name.as_written());
                    let hint = "a link's actions all happen at once, so keep one of them";
                    self.refuse_at(origin, &message, hint);
                    return None;
                }
            }
            if all.target.is_some() && action.target.is_some() {
                let hint = "keep one, or make two links";
                self.refuse_at(origin, "this link goes to two places", hint);
                return None;
            }
            if all.message.is_some() && action.message.is_some() {
                let hint = r#"put both in one: (say "First." "Second.")"#;
                self.refuse_at(origin, "this link has two messages", hint);
                return None;
            }

            if action.target.is_some() {
                all.target = action.target;
                all.origin = action.origin;
            }
            all.message = all.message.or(action.message);
            all.sounds.extend(action.sounds);
            all.effects.extend(action.effects);
            all.mentions.extend(action.mentions);
        }
        Some(all)
    }

    /// Lets each extension refuse actions that cannot happen at once. `last` is the last of their
    /// forms.
    pub(super) fn check_together(&mut self, last: &Form, all: &Action) -> Option<()> {
        for extension in self.extensions {
            extension.check_actions(self, last, all)?;
        }
        Some(())
    }
}
