//! Writes the parts of a program in the shapes that `script/data.js` describes.
//!
//! A value's place in the table depends on the order in which values are first written, and a data
//! file is named after its bytes. So a change of order here makes every player load the game again.

use rustc_hash::FxHashMap;

use super::LevelProgram;
use super::table::{Node, Table};
use crate::model::program::{
    Condition, Content, Direction, Edges, Effect, Expr, Figure, Grammar, GroupLogic, GroupProse,
    Limit, LinkLogic, LinkText, Message, ModifierId, ModifierLogic, ModifierProse, Name, Number,
    Operator, Part, Piece, Placement, Region, Style, Variable, VertexLogic, VertexName,
    VertexProse, Words,
};
use crate::output::render::figure_parts;
use crate::support::digest::Digest;
use crate::support::fingerprint::Shared;

/// The rooms of a world differ in few of their groups, so most runs of this many are written once.
const GROUPS_PER_RUN: usize = 6;

#[derive(Default)]
pub(super) struct Encoder {
    pub(super) table: Table,
    /// Each shared value is encoded once. Otherwise a rule that uses another twice, which uses a
    /// third twice, and so on, would take exponential time.
    encoded: FxHashMap<SharedKey, Node>,
}

#[derive(PartialEq, Eq, Hash)]
struct SharedKey {
    type_name: &'static str,
    value: Digest,
    /// A group's logic is encoded together with its prose.
    prose: Option<Digest>,
}

impl SharedKey {
    fn of<T>(value: &Shared<T>) -> Self {
        Self {
            type_name: std::any::type_name::<T>(),
            value: value.digest(),
            prose: None,
        }
    }
}

impl Encoder {
    pub(super) fn list_of<T>(
        &mut self,
        all: impl IntoIterator<Item = T>,
        encode: impl Fn(&mut Self, T) -> Node,
    ) -> Node {
        let nodes: Vec<Node> = all.into_iter().map(|one| encode(self, one)).collect();
        self.table.list(nodes)
    }

    fn memoized(&mut self, key: SharedKey, encode: impl FnOnce(&mut Self) -> Node) -> Node {
        if let Some(&node) = self.encoded.get(&key) {
            return node;
        }
        let node = encode(self);
        self.encoded.insert(key, node);
        node
    }

    pub(super) fn number(&mut self, number: &Number) -> Node {
        let table = &mut self.table;
        let labels = number.labels.iter().map(String::as_str);
        let fields = [
            ("name", Some(table.text(number.name.as_str()))),
            ("low", Some(table.integer(number.low))),
            ("high", Some(table.integer(number.high))),
            ("start", Some(table.integer(number.start))),
            (
                "labels",
                (!number.labels.is_empty()).then(|| table.texts(labels)),
            ),
            ("isCapped", table.flag(number.limit == Limit::Capped)),
            ("isGuessed", table.flag(number.limit == Limit::Guessed)),
        ];
        table.record(fields)
    }

    pub(super) fn vertex(&mut self, level: &LevelProgram, position: usize) -> Node {
        let logic = &level.logic.vertexes[position];
        let prose = &level.prose[position];
        let groups = self.groups(logic, prose);
        let figure = prose.figure.as_deref().map(|figure| self.figure(figure));
        let guard_of = |modifier: Option<ModifierId>| match modifier {
            Some(modifier) => &logic[modifier].guard[..],
            None => &[],
        };
        let figure_guard = guard_of(prose.figure.as_ref().and_then(|figure| figure.shown_with));
        let missing_copies = level.missing_copies_at(position);
        let is_broken =
            Expr::any_of(missing_copies.map(|copy| Expr::of_guard(guard_of(copy.modifier))));
        let fields = [
            ("name", Some(self.table.text(logic.name.as_str()))),
            ("isTransient", self.table.flag(logic.is_transient)),
            (
                "decision",
                logic.decision.as_ref().map(|it| self.rule(&it.rule)),
            ),
            (
                "isDecisive",
                self.table
                    .flag(logic.decision.as_ref().is_some_and(|it| it.is_decisive)),
            ),
            ("heading", Some(self.table.text(&prose.heading))),
            ("description", self.text(&prose.description)),
            ("figure", figure),
            ("figureGuard", self.guard(figure_guard)),
            (
                "isBroken",
                (!is_broken.is_never()).then(|| self.expr(&is_broken)),
            ),
            ("groups", Some(groups)),
        ];
        self.table.record(fields)
    }

    /// A list of runs, each of which is a list of groups with their targets.
    fn groups(&mut self, logic: &VertexLogic, prose: &VertexProse) -> Node {
        let indexes: Vec<usize> = (0..logic.groups.len()).collect();
        self.list_of(indexes.chunks(GROUPS_PER_RUN), |this, run| {
            this.list_of(run, |this, &index| {
                this.group_with_targets(logic, prose, index)
            })
        })
    }

    fn group_with_targets(
        &mut self,
        logic: &VertexLogic,
        prose: &VertexProse,
        index: usize,
    ) -> Node {
        let group = &logic.groups[index];
        let end = logic
            .groups
            .get(index + 1)
            .map_or(logic.targets.len(), |next| next.first_target);
        let targets = self.table.texts(
            logic.targets[group.first_target..end]
                .iter()
                .map(VertexName::as_str),
        );
        let modifiers = self.group(&group.modifiers, &prose.groups[index]);
        self.table.list([modifiers, targets])
    }

    fn figure(&mut self, figure: &Figure) -> Node {
        let mut parts = Vec::new();
        figure_parts(figure, "", |part| {
            parts.push(self.table.text(&part.to_string()))
        });
        self.table.list(parts)
    }

    fn group(&mut self, logic: &GroupLogic, prose: &GroupProse) -> Node {
        let key = SharedKey {
            prose: Some(prose.digest()),
            ..SharedKey::of(logic)
        };
        self.memoized(key, |this| {
            this.list_of(logic.iter().zip(prose.iter()), |this, (logic, prose)| {
                this.modifier(logic, prose)
            })
        })
    }

    fn modifier(&mut self, logic: &ModifierLogic, prose: &ModifierProse) -> Node {
        let link = match (&logic.link, &prose.link) {
            (Some(link), Some(text)) => Some(self.link(link, text)),
            _ => None,
        };
        let region = match prose.region {
            Region::Body => None,
            other => Some(self.table.text(&format!("{other:?}"))),
        };
        let fields = [
            ("guard", self.guard(&logic.guard)),
            ("text", self.text(&prose.text)),
            ("region", region),
            ("link", link),
        ];
        self.table.record(fields)
    }

    fn guard(&mut self, guard: &[Condition]) -> Option<Node> {
        if guard.is_empty() {
            return None;
        }
        Some(self.expr(&Expr::in_order_tried(guard)))
    }

    fn link(&mut self, link: &LinkLogic, text: &LinkText) -> Node {
        let mut sets = Vec::new();
        let mut keep_only = None;
        for effect in &link.effects {
            if let Effect::KeepOnly(kept) = effect {
                keep_only = Some(self.table.texts(kept.iter().map(Name::as_str)));
            } else {
                sets.extend(self.assignment(effect));
            }
        }
        let message = text.message.as_ref().map(|message| self.message(message));
        let computed_label = text
            .computed_label
            .as_ref()
            .map(|label| self.message(label));
        let tags = (!text.tags.is_empty()).then(|| self.list_of(&text.tags, Self::message));
        let is_in_text = matches!(text.placement, Placement::InText | Placement::Generated);
        let beside = match &text.placement {
            Placement::Beside(words) => Some(words),
            _ => None,
        };
        let table = &mut self.table;
        let fields = [
            ("target", link.target.map(|target| table.index(target))),
            ("keepOnly", keep_only),
            ("sets", (!sets.is_empty()).then(|| table.list(sets))),
            (
                "direction",
                link.direction
                    .map(Direction::label)
                    .map(|label| table.text(label)),
            ),
            ("label", Some(table.text(&text.label))),
            ("computedLabel", computed_label),
            (
                "prefix",
                (!text.prefix.is_empty()).then(|| table.text(&text.prefix)),
            ),
            (
                "suffix",
                (!text.suffix.is_empty()).then(|| table.text(&text.suffix)),
            ),
            ("isInText", table.flag(is_in_text)),
            ("beside", beside.map(|words| table.text(words))),
            ("message", message),
            ("tags", tags),
            ("name", text.name.as_ref().map(|it| table.text(it.as_str()))),
        ];
        table.record(fields)
    }

    /// Gives `None` for an effect that sets no variable.
    fn assignment(&mut self, effect: &Effect) -> Option<Node> {
        if let Effect::Assign(variable, formula) = effect {
            let parts = [
                self.table.text(variable.name.as_str()),
                self.formula(formula),
            ];
            return Some(self.table.tagged("Open", parts));
        }
        let name = effect.subject()?;
        let value = effect.value()?;
        let parts = [self.table.text(name.as_str()), self.expr(&value)];
        let tag = if matches!(effect, Effect::Set(..)) {
            "Number"
        } else {
            "Property"
        };
        Some(self.table.tagged(tag, parts))
    }

    fn message(&mut self, message: &Message) -> Node {
        self.list_of(message.0.iter(), Self::piece)
    }

    /// A piece with no words is no part of a page.
    fn text(&mut self, piece: &Piece) -> Option<Node> {
        if piece.is_blank() {
            return None;
        }
        Some(self.piece(piece))
    }

    fn piece(&mut self, piece: &Piece) -> Node {
        let fields = [
            ("content", Some(self.content(&piece.content))),
            ("edges", Some(self.edges(piece.edges))),
            (
                "condition",
                piece.condition.as_deref().map(|test| self.expr(test)),
            ),
        ];
        self.table.record(fields)
    }

    fn content(&mut self, content: &Content) -> Node {
        let (tag, parts) = match content {
            Content::Html(html) => ("Html", vec![self.table.text(html)]),
            Content::Number(value) => ("Number", vec![self.expr(value)]),
            Content::Generated(grammar, seed) => {
                ("Generated", vec![self.grammar(grammar), self.exprs(seed)])
            }
            Content::Link => ("Link", Vec::new()),
            Content::Seam(seam) => ("Seam", vec![self.table.index(*seam as usize)]),
            Content::Mark(mark) => ("Mark", vec![self.table.text(&format!("{mark:?}"))]),
            Content::Value(formula, _) => ("Value", vec![self.formula(formula)]),
            Content::Unavailable(words) => ("Unavailable", vec![self.message(words)]),
            Content::Tag(text) => ("Tag", vec![self.table.text(text)]),
            Content::Typed(variable) => ("Typed", vec![self.table.text(variable.name.as_str())]),
            Content::Question(question) => {
                let name = self.table.text(question.variable.name.as_str());
                ("Question", vec![name, self.table.text(&question.prompt)])
            }
            Content::Item(item) => {
                let fields = [
                    ("list", Some(self.table.index(item.list.0.into()))),
                    ("heading", Some(self.table.text(&item.list_heading))),
                    ("html", Some(self.table.text(&item.html))),
                ];
                ("Item", vec![self.table.record(fields)])
            }
        };
        self.table.tagged(tag, parts)
    }

    fn edges(&mut self, edges: Edges) -> Node {
        let table = &mut self.table;
        let fields = [
            ("joinsPrevious", table.flag(edges.joins_previous)),
            ("joinsNext", table.flag(edges.joins_next)),
            ("startsWithEllipsis", table.flag(edges.starts_with_ellipsis)),
            ("endsSentence", table.flag(edges.ends_sentence)),
        ];
        table.record(fields)
    }

    fn exprs(&mut self, exprs: &[Expr]) -> Node {
        self.list_of(exprs, Self::expr)
    }

    pub(super) fn expr(&mut self, expr: &Expr) -> Node {
        let (tag, parts) = match expr {
            Expr::Constant(value) => return self.table.integer(*value),
            Expr::Read(Variable::Property(name)) => {
                ("Property", vec![self.table.text(name.as_str())])
            }
            Expr::Read(Variable::Number(number)) => {
                ("Number", vec![self.table.text(number.name.as_str())])
            }
            Expr::Local(index) => ("Local", vec![self.table.index(*index)]),
            Expr::Let(values, body) => ("Let", vec![self.exprs(values), self.expr(body)]),
            Expr::Apply(Operator::And, tests) if tests.len() == 1 => return self.expr(&tests[0]),
            Expr::Apply(operator, operands) => {
                let operands: Vec<Node> =
                    operands.iter().map(|operand| self.expr(operand)).collect();
                return self.table.tagged(&format!("{operator:?}"), operands);
            }
            Expr::Call(function, arguments) => {
                let body = self.memoized(SharedKey::of(function), |this| this.expr(&function.body));
                ("Call", vec![body, self.exprs(arguments)])
            }
            Expr::HasLink(grammar, seed, link) => (
                "HasLink",
                vec![
                    self.grammar(grammar),
                    self.exprs(seed),
                    self.table.index(*link),
                ],
            ),
        };
        self.table.tagged(tag, parts)
    }

    fn grammar(&mut self, grammar: &Shared<Grammar>) -> Node {
        self.memoized(SharedKey::of(grammar), |this| {
            let fields = [
                ("root", Some(this.part(&grammar.root))),
                (
                    "pauses",
                    Some(this.table.texts(grammar.pauses.iter().map(String::as_str))),
                ),
                (
                    "links",
                    Some(this.list_of(&grammar.links, |this, link| this.table.integer(link.0))),
                ),
                (
                    "isSentence",
                    this.table.flag(grammar.style == Style::Sentences),
                ),
            ];
            this.table.record(fields)
        })
    }

    fn parts(&mut self, parts: &[Part]) -> Node {
        self.list_of(parts, Self::part)
    }

    fn part(&mut self, part: &Part) -> Node {
        let (tag, parts) = match part {
            Part::Rule(body) => return self.memoized(SharedKey::of(body), |this| this.part(body)),
            Part::Nothing => ("Seq", vec![self.table.list([])]),
            Part::Words(words) => ("Words", vec![self.words(words)]),
            Part::Article(forms) => (
                "Article",
                forms.iter().map(|words| self.words(words)).collect(),
            ),
            // The script keeps 0 for no pause.
            Part::Pause(pause) => ("Pause", vec![self.table.index(*pause as usize + 1)]),
            Part::Seq(parts) => ("Seq", vec![self.parts(parts)]),
            Part::Join(parts) => ("Join", vec![self.parts(parts)]),
            Part::Choice(id, totals, options) => {
                let totals = self.list_of(totals, |this, &total| this.table.integer(total));
                (
                    "Choice",
                    vec![self.table.integer(id.0), totals, self.parts(options)],
                )
            }
            Part::Shuffle(id, options) => (
                "Shuffle",
                vec![self.table.integer(id.0), self.parts(options)],
            ),
            Part::SetKey(key, value) => (
                "SetKey",
                vec![
                    self.table.text(key.as_str()),
                    self.table.text(value.as_str()),
                ],
            ),
            Part::Switch(key, values, options) => {
                let values = self.table.texts(values.iter().map(|value| value.as_str()));
                (
                    "Switch",
                    vec![self.table.text(key.as_str()), values, self.parts(options)],
                )
            }
            Part::Link(id, label, fallback) => (
                "Link",
                vec![
                    self.table.integer(id.0),
                    self.part(label),
                    self.words(fallback),
                ],
            ),
        };
        self.table.tagged(tag, parts)
    }

    fn words(&mut self, words: &Words) -> Node {
        let edges = self.edges(words.edges);
        let table = &mut self.table;
        let fields = [
            ("html", Some(table.text(&words.html))),
            (
                "capitalised",
                words.capitalised.as_deref().map(|html| table.text(html)),
            ),
            ("edges", Some(edges)),
            ("takesSecondArticle", table.flag(words.takes_second_article)),
        ];
        table.record(fields)
    }
}
