//! Lowers one step of an actor's route or script, such as `(pantry "Some text." (until rung))`.

use super::forms::WorldForms;
use crate::front::levels::core::{Action, Lowerer, Mention};
use crate::front::levels::world::behaviour::{ActorStep, StepAction, StepText};
use crate::front::syntax::Form;
use crate::model::program::{Effect, Expr};

impl WorldForms<'_> {
    /// Lowers all that follows a step's room, which was read with the actor's places. The variables
    /// that the step names are added to `mentions`.
    pub(super) fn lower_step(
        &self,
        cx: &mut Lowerer<'_>,
        form: &Form,
        mentions: &mut Vec<Mention>,
    ) -> ActorStep {
        let mut step = ActorStep {
            text: None,
            until: Expr::TRUE,
            actions: Vec::new(),
        };
        let Some([_room, body @ ..]) = form.items() else {
            return step;
        };
        let (words, parts) = cx.split_words(body);
        if !words.is_empty()
            && let Some(lowered) = cx.message(form, words)
        {
            step.text = Some(StepText {
                message: lowered.message,
                origin: words[0].origin,
            });
            mentions.extend(lowered.mentions);
        }
        for part in parts {
            if let Some(call) = part.call()
                && call.head.is("until")
                && let [condition] = call.arguments
            {
                step.until = step.until & self.lower_item_condition(cx, condition, mentions);
            } else if let Some(action) = self.lower_step_action(cx, part, mentions) {
                step.actions.push(action);
            }
        }
        step
    }

    /// Lowers a single action, or a `when` round some actions.
    fn lower_step_action(
        &self,
        cx: &mut Lowerer<'_>,
        form: &Form,
        mentions: &mut Vec<Mention>,
    ) -> Option<StepAction> {
        let (when, actions) = match form.items() {
            Some([head, condition, actions @ ..]) if head.is("when") => {
                (self.lower_item_condition(cx, condition, mentions), actions)
            }
            _ => (Expr::TRUE, std::slice::from_ref(form)),
        };
        let mut action = cx.actions(Action::nothing(form.origin), actions)?;
        if !is_allowed_in_step(&action) {
            let message = "a step cannot move the player or show a message";
            let hint =
                r#"a step looks like (pantry "Some text." (move spoon butler) (until rung))"#;
            return cx.refuse(form, message, hint);
        }
        mentions.append(&mut action.mentions);
        Some(StepAction { when, action })
    }
}

fn is_allowed_in_step(action: &Action) -> bool {
    let clears_state = action
        .effects
        .iter()
        .any(|effect| matches!(effect, Effect::KeepOnly(_)));
    action.target.is_none() && action.message.is_none() && !clears_state
}
