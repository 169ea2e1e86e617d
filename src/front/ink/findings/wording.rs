//! Words the findings about what no play shows.

use super::Story;
use crate::front::front_end::Plays;
use crate::front::ink::graph::{Arm, Counting, FlowId, NodeId, Operation, TOP};
use crate::support::diagnostic::{Code, Diagnostic, counted, listed};

/// Something that a player is meant to see.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Content {
    Flow(FlowId),
    Choice { is_fallback: bool },
    Text,
}

pub(super) fn no_return() -> Diagnostic {
    Diagnostic::error(Code::DeadEnd, "this tunnel never returns")
        .hint("end it with `->->`, or leave out the second arrow here")
}

impl Story {
    fn path(&self, flow: FlowId) -> &str {
        &self.graph.flows[flow.0].path
    }

    pub(super) fn never(&self, content: Content) -> Diagnostic {
        let message = match content {
            Content::Flow(flow) => {
                let message = format!("no play reaches `{}`", self.path(flow));
                return Diagnostic::error(Code::UnreachableVertex, message);
            }
            Content::Choice { is_fallback: false } => "this choice is never offered",
            Content::Choice { is_fallback: true } => "this fallback choice is never needed",
            Content::Text => "this text is never shown",
        };
        Diagnostic::error(Code::NeverTrue, message)
    }

    pub(super) fn never_entered(&self, knots: &[FlowId]) -> Diagnostic {
        let names = listed(knots.iter().map(|&knot| self.path(knot)));
        let message = format!("most of the story is never entered: nothing leads to {names}");
        Diagnostic::error(Code::UnreachableVertex, message).hint(
            "if a game's code jumps to these knots, say so in advgen.toml, with `enters = \"unused\"` \
             under [host]",
        )
    }

    /// Says why no player goes on from one node to another.
    pub(super) fn why(
        &self,
        plays: &dyn Plays,
        from: Option<NodeId>,
        to: NodeId,
    ) -> Option<String> {
        let code = &self.graph.code;
        let Some(from) = from else {
            let mut mentions = self.graph.mentions.iter();
            let way_in =
                mentions.find(|it| it.definition == code[to].origin && it.leads_to.is_some());
            return Some(match way_in.map(|mention| plays.locate(mention.origin)) {
                Some(place) => format!(
                    "nothing that a player can reach leads here, not even the divert at {place}"
                ),
                None => "nothing that a player can reach leads here".to_owned(),
            });
        };
        let place = plays.locate(code[from].origin);
        if let Some(offer) = code.offer_at(from).filter(|offer| !offer.is_fallback) {
            if offer.unclickable_tests().next().is_some() {
                return Some(format!(
                    "the choice at {place} is `UNCLICKABLE` whenever it is shown"
                ));
            }
            return Some(format!(
                "the condition of the choice at {place} is false whenever a player comes to it"
            ));
        }
        let Operation::Branch(arms) = &code[from].operation else {
            return None;
        };
        let mut others = arms.iter().filter(|arm| arm.head != to && arms.len() == 2);
        Some(
            match others.find_map(|arm| self.divert_at_end(arm, code[from].next)) {
                Some(divert) => {
                    let line = plays.locate(code[divert].origin).line();
                    format!(
                        "every play takes the other branch at {place}, which diverts on line {line}"
                    )
                }
                None => format!("every play takes another branch at {place}"),
            },
        )
    }

    /// The divert by which an arm leaves its branch before `join`, if it runs straight to one.
    fn divert_at_end(&self, arm: &Arm, join: NodeId) -> Option<NodeId> {
        let code = &self.graph.code;
        let onward = |&id: &NodeId| {
            code.successors(id)
                .first()
                .copied()
                .filter(|&next| next == code[id].next)
        };
        let last = std::iter::successors(Some(arm.head), onward)
            .take_while(|&id| id != join)
            .last()?;
        let jump = code[last].operation.jump()?;
        (!matches!(jump.counting, Counting::Nothing)).then_some(last)
    }

    pub(super) fn consequences(&self, lost: &[(NodeId, Content)]) -> Vec<String> {
        let mut flows = Vec::new();
        let mut choice_count = 0;
        for (_, content) in lost {
            match *content {
                Content::Flow(flow) if self.path(flow) != TOP => flows.push(self.path(flow)),
                Content::Choice { .. } => choice_count += 1,
                _ => {}
            }
        }
        let mut hints = Vec::new();
        if !flows.is_empty() {
            hints.push(format!("as a result, no play reaches {}", listed(flows)));
        }
        if choice_count > 0 {
            let choices = counted(choice_count, "other choice");
            hints.push(format!("as a result, no player is offered {choices}"));
        }
        hints
    }
}
