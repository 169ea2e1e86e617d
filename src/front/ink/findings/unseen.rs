//! Finds what no play shows, with one finding for all that lies behind one turning that nobody
//! takes.

use std::collections::{BTreeMap, BTreeSet};

use super::Story;
use super::wording::{Content, no_return};
use crate::front::front_end::{Plays, SourceFinding};
use crate::front::ink::graph::{FlowId, JumpKind, NodeId, Operation, Term, Word};
use crate::front::syntax::Origin;
use crate::model::machine::Move;
use crate::model::program::{ModifierId, VertexId};

/// What is known of each node of the story's own graph.
struct Survey {
    contents: Vec<Option<Content>>,
    /// The vertexes from which a player may pass each node.
    passed_from: Vec<Vec<VertexId>>,
    /// The links through each node that no player is offered, although their vertex is reached.
    closed_links: BTreeMap<NodeId, Vec<Move>>,
    /// Whether each node is passed, or is covered by a finding.
    is_done: Vec<bool>,
    /// Whether a `->->` can follow each node, as far as the text shows.
    can_return: Vec<bool>,
    /// The contents that are shown or reported. A function's text is in the graph for each call.
    told: BTreeSet<(Content, Origin)>,
}

impl Story {
    fn contents(&self) -> Vec<Option<Content>> {
        let code = &self.graph.code;
        let is_text =
            |id| matches!(code[id].operation, Operation::Tell(Word::Prose(text)) if !text.is_blank);
        let mut contents: Vec<_> = code
            .ids()
            .map(|id| is_text(id).then_some(Content::Text))
            .collect();
        for offer in &code.offers {
            let is_fallback = offer.is_fallback;
            contents[offer.body.0] = Some(Content::Choice { is_fallback });
        }
        for (index, flow) in self.graph.flows.iter().enumerate() {
            if let Some(entry) = flow.entry {
                contents[entry.0] = Some(Content::Flow(FlowId(index)));
            }
        }
        contents
    }

    fn survey(&self, plays: &dyn Plays) -> Survey {
        let graph = &self.graph;
        let mut passed_from = vec![Vec::new(); graph.code.nodes.len()];
        let mut closed_links = BTreeMap::<NodeId, Vec<Move>>::new();
        let mut told = BTreeSet::new();
        for (vertex, source) in self.vertexes() {
            for (index, nodes) in source.links.iter().enumerate() {
                let link = ModifierId { group: 0, index };
                if plays.may_offer(vertex, link) {
                    for node in nodes {
                        passed_from[node.0].push(vertex);
                    }
                    let flows = graph.enclosing(source.flow);
                    told.extend(
                        flows.map(|flow| (Content::Flow(flow), graph.flows[flow.0].origin)),
                    );
                } else if plays.reaches(vertex) {
                    for &node in nodes {
                        closed_links
                            .entry(node)
                            .or_default()
                            .push(Move { vertex, link });
                    }
                }
            }
        }
        let mut is_done: Vec<bool> = passed_from.iter().map(|from| !from.is_empty()).collect();
        // In Ink, any element of a shuffle may come first.
        for nodes in &graph.ordered_shuffles {
            if is_done[nodes.start] {
                is_done[nodes.clone()].fill(true);
            }
        }
        let contents = self.contents();
        for id in graph.code.ids().filter(|id| is_done[id.0]) {
            told.extend(contents[id.0].map(|content| (content, graph.code[id].origin)));
        }
        Survey {
            contents,
            passed_from,
            closed_links,
            is_done,
            can_return: graph.code.can_return(&graph.code.predecessors()),
            told,
        }
    }

    /// Marks as done all that lies behind a node, and gives the contents there that are news.
    fn lose(&self, start: NodeId, survey: &mut Survey) -> Vec<(NodeId, Content)> {
        let code = &self.graph.code;
        let mut lost = Vec::new();
        let mut waiting = vec![start];
        while let Some(id) = waiting.pop() {
            if std::mem::replace(&mut survey.is_done[id.0], true) {
                continue;
            }
            if let Some(content) = survey.contents[id.0]
                && survey.told.insert((content, code[id].origin))
            {
                lost.push((id, content));
            }
            waiting.extend(code.successors(id).into_iter().rev());
        }
        lost
    }

    /// Whether a node calls a tunnel that has no `->->`.
    fn is_one_way_call(&self, id: NodeId, survey: &Survey) -> bool {
        self.graph.code[id].operation.jump().is_some_and(|jump| {
            matches!(jump.kind, JumpKind::Tunnel(_)) && !survey.can_return[jump.place.node.0]
        })
    }

    pub(super) fn unseen(&self, plays: &dyn Plays) -> Vec<SourceFinding<'_>> {
        let code = &self.graph.code;
        let mut survey = self.survey(plays);
        let mut findings = Vec::new();
        // That a tunnel has no `->->` shows in the text, and so is told even where no player comes.
        for call in code.ids().filter(|id| survey.passed_from[id.0].is_empty()) {
            if self.is_one_way_call(call, &survey) {
                findings.push(self.finding(plays, call, no_return()));
            }
        }
        // A choice that is always unclickable is there only to be seen.
        for offer in &code.offers {
            if offer.unclickable_tests().any(|test| *test == Term::TRUE) {
                self.lose(offer.body, &mut survey);
            }
        }
        let passed: Vec<NodeId> = code.ids().filter(|id| survey.is_done[id.0]).collect();
        for from in passed {
            for to in code.successors(from) {
                findings.extend(self.turning(plays, Some(from), to, &mut survey));
            }
        }
        findings.extend(self.left_to_host(plays, &mut survey));
        let mut strays: Vec<NodeId> = code
            .ids()
            .filter(|id| survey.contents[id.0].is_some())
            .collect();
        strays.sort_by_key(|&id| code[id].origin);
        for stray in strays {
            findings.extend(self.turning(plays, None, stray, &mut survey));
        }
        findings
    }

    /// The finding for a way from one node to another, if no play takes it.
    fn turning(
        &self,
        plays: &dyn Plays,
        from: Option<NodeId>,
        to: NodeId,
        survey: &mut Survey,
    ) -> Option<SourceFinding<'_>> {
        let lost = self.lose(to, survey);
        let call = from
            .filter(|&it| self.is_one_way_call(it, survey) && survey.passed_from[to.0].is_empty());
        let mut finding = match call {
            Some(call) => self.finding(plays, call, no_return().hints(self.consequences(&lost))),
            None => {
                let (&(first, content), others) = lost.split_first()?;
                let error = self.never(content).hints(self.why(plays, from, to));
                self.finding(plays, first, error.hints(self.consequences(others)))
            }
        };
        let places = lost.iter().map(|&(node, _)| self.graph.code[node].origin);
        finding.warning = finding
            .warning
            .with_unseen(places.map(|it| plays.locate(it)));
        finding.vertexes = from.map_or(Vec::new(), |from| survey.passed_from[from.0].clone());
        finding.closed_links = survey.closed_links.remove(&to).unwrap_or_default();
        Some(finding)
    }

    /// If most of a story lies in knots that nothing leads to, a game's code most likely enters
    /// them. They then get one finding between them.
    fn left_to_host(&self, plays: &dyn Plays, survey: &mut Survey) -> Option<SourceFinding<'_>> {
        let graph = &self.graph;
        let entry = |knot: &FlowId| graph.flows[knot.0].entry.expect("a knot has an entry");
        let mut knots = graph.unused_knots();
        knots.retain(|knot| !survey.is_done[entry(knot).0]);
        let contents = graph
            .code
            .ids()
            .filter(|id| survey.contents[id.0].is_some());
        let (done, left): (Vec<NodeId>, Vec<NodeId>) =
            contents.partition(|id| survey.is_done[id.0]);
        if graph.host.is_some() || knots.len() < 2 || left.len() <= done.len() {
            return None;
        }
        for id in left {
            self.lose(id, survey);
        }
        let mut finding = self.finding(plays, entry(&knots[0]), self.never_entered(&knots));
        finding.names = knots.iter().flat_map(|&knot| self.names(knot)).collect();
        Some(finding)
    }
}
