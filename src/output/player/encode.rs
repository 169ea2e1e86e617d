//! Writes a program in the shapes that `script/data.js` describes.
//!
//! A level's file names its variables and its targets, so it stays the same when another level changes.

use rustc_hash::FxHashMap;

use super::table::{Node, Table};
use crate::front::Game;
use crate::model::program::{
    Condition, Content, Direction, Edges, Effect, Expr, Grammar, GroupLogic, GroupProse, LevelId,
    LinkLogic, LinkText, ModifierId, Name, Number, Operator, Part, Piece, Placement, Region, Style,
    Variable, VertexId, VertexName, Words,
};
use crate::output::render::{COMPASS, Messages, PageSettings, figure_parts};
use crate::support::digest::Digest;
use crate::support::fingerprint::Shared;

/// A script that is still open in a browser refuses data of any other version.
const DATA_FORMAT: usize = 3;

/// The rooms of a world differ in few of their groups, so most runs of this many are written only once.
const GROUPS_PER_RUN: usize = 6;

/// The one file with a fixed name, which lists the others.
pub(super) fn latest<'a>(game: &str, levels: impl Iterator<Item = &'a str>) -> String {
    let mut table = Table::default();
    let (format, game, levels) = (
        table.index(DATA_FORMAT),
        table.text(game),
        table.texts(levels),
    );
    let root = table.record([
        ("format", Some(format)),
        ("game", Some(game)),
        ("levels", Some(levels)),
    ]);
    table.into_script(root)
}

/// All that belongs to no one level.
pub(super) fn game(game: &Game, settings: &PageSettings) -> String {
    let (mut encoder, logic) = (Encoder::default(), &game.program.logic);
    let mut numbers = Vec::from_iter(game.numbers());
    numbers.sort();
    let numbers = encoder.each(numbers, |encoder, number| encoder.number(&number));
    // A block map has up to 65,025 vertexes, and every player would have to load their names first.
    let largest = logic
        .levels()
        .max_by_key(|&level| logic.numbers_in(level).len())
        .expect("a game has a level");
    let vertexes = encoder.each(logic.levels(), |encoder, level| {
        encoder.table.texts(
            logic
                .vertexes_in(level)
                .filter(|_| level != largest)
                .map(|it| it.name.as_str()),
        )
    });
    let compass = encoder.each(COMPASS, |encoder, row| {
        encoder.each(row, |Encoder { table, .. }, cell| {
            let words = cell.map(|direction| settings.compass_words(direction));
            let fields = [
                (
                    "direction",
                    cell.map(|direction| table.text(direction.label())),
                ),
                (
                    "label",
                    words.as_ref().map(|words| table.text(&words.label)),
                ),
                (
                    "spoken",
                    words.as_ref().map(|words| table.text(&words.spoken)),
                ),
            ];
            table.record(fields)
        })
    });
    let endings = encoder.each(
        settings.wins.iter().chain(&settings.losses),
        |encoder, name| {
            encoder.table.texts(
                [name.as_str()]
                    .into_iter()
                    .chain(settings.ending_classes(name)),
            )
        },
    );
    let (mut table, start) = (
        encoder.table,
        game.program
            .start
            .expect("a game with no error has a start"),
    );
    let fields = [
        ("start", Some(table.text(logic[start].name.as_str()))),
        ("numbers", Some(numbers)),
        ("vertexes", Some(vertexes)),
        ("largestLevel", Some(table.index(largest.0))),
        ("compass", Some(compass)),
        ("compassStart", Some(table.text(settings.compass_start()))),
        ("endings", Some(endings)),
        (
            "hasInlineMessages",
            table.flag(settings.messages == Messages::Inline),
        ),
        (
            "title",
            settings.title.as_deref().map(|title| table.text(title)),
        ),
        ("continueText", Some(table.text(&settings.continue_text))),
        ("restart", Some(table.text(&settings.restart_link("")))),
    ];
    let root = table.record(fields);
    table.into_script(root)
}

pub(super) fn level(game: &Game, level: LevelId) -> String {
    let mut encoder = Encoder::default();
    let ids = game.program.logic.numbers_in(level).map(VertexId);
    let root = encoder.each(ids, |encoder, id| encoder.vertex(game, id));
    encoder.table.into_script(root)
}

#[derive(Default)]
struct Encoder {
    table: Table,
    /// Without this, a rule that uses another twice, which uses another twice, would take for ever.
    shared: FxHashMap<(&'static str, [Digest; 2]), Node>,
}

impl Encoder {
    fn each<T>(
        &mut self,
        all: impl IntoIterator<Item = T>,
        encode: impl Fn(&mut Self, T) -> Node,
    ) -> Node {
        let nodes = Vec::from_iter(all.into_iter().map(|one| encode(self, one)));
        self.table.list(nodes)
    }

    fn once<T>(
        &mut self,
        value: &Shared<T>,
        with: Digest,
        encode: impl FnOnce(&mut Self) -> Node,
    ) -> Node {
        let key = (std::any::type_name::<T>(), [value.digest(), with]);
        self.shared.get(&key).copied().unwrap_or_else(|| {
            let node = encode(self);
            self.shared.insert(key, node);
            node
        })
    }

    fn number(
        &mut self,
        Number {
            name,
            low,
            high,
            start,
            labels,
        }: &Number,
    ) -> Node {
        let table = &mut self.table;
        let fields = [
            ("name", Some(table.text(name.as_str()))),
            ("low", Some(table.integer(*low))),
            ("high", Some(table.integer(*high))),
            ("start", Some(table.integer(*start))),
            (
                "labels",
                (!labels.is_empty()).then(|| table.texts(labels.iter().map(String::as_str))),
            ),
        ];
        table.record(fields)
    }

    fn vertex(&mut self, game: &Game, id: VertexId) -> Node {
        let (logic, prose) = (game.logic(id), game.prose(id));
        let ends = logic
            .groups
            .iter()
            .skip(1)
            .map(|next| next.first_target)
            .chain([logic.targets.len()]);
        let groups = Vec::from_iter(logic.groups.iter().zip(&prose.groups).zip(ends));
        let groups = self.each(groups.chunks(GROUPS_PER_RUN), |this, run| {
            this.each(run, |this, &((group, words), end)| {
                let targets = this.table.texts(
                    logic.targets[group.first_target..end]
                        .iter()
                        .map(VertexName::as_str),
                );
                let modifiers = this.group(&group.modifiers, words);
                this.table.list([modifiers, targets])
            })
        });
        let figure = prose.figure.as_deref().map(|figure| {
            let mut parts = Vec::new();
            figure_parts(figure, "", |part| {
                parts.push(self.table.text(&part.to_string()))
            });
            self.table.list(parts)
        });
        let guard_of =
            |modifier: Option<ModifierId>| modifier.map_or(&[][..], |at| &logic[at].guard);
        let missing_copies = game.unresolved_at(id).iter().filter(|name| !name.is_link);
        let is_broken =
            Expr::any_of(missing_copies.map(|name| Expr::of_guard(guard_of(name.modifier))));
        let fields = [
            ("name", Some(self.table.text(logic.name.as_str()))),
            ("isTransient", self.table.flag(logic.is_transient)),
            ("heading", Some(self.table.text(&prose.heading))),
            ("description", self.text(&prose.description)),
            ("figure", figure),
            (
                "figureGuard",
                self.guard(guard_of(
                    prose.figure.as_ref().and_then(|figure| figure.shown_with),
                )),
            ),
            (
                "isBroken",
                (!is_broken.is_never()).then(|| self.expr(&is_broken)),
            ),
            ("groups", Some(groups)),
        ];
        self.table.record(fields)
    }

    fn group(&mut self, logic: &GroupLogic, prose: &GroupProse) -> Node {
        self.once(logic, prose.digest(), |this| {
            this.each(logic.iter().zip(prose.iter()), |this, (logic, prose)| {
                let link = logic
                    .link
                    .as_ref()
                    .zip(prose.link.as_deref())
                    .map(|(link, text)| this.link(link, text));
                let region = (prose.region != Region::Body)
                    .then(|| this.table.text(&format!("{:?}", prose.region)));
                let fields = [
                    ("guard", this.guard(&logic.guard)),
                    ("text", this.text(&prose.text)),
                    ("region", region),
                    ("link", link),
                ];
                this.table.record(fields)
            })
        })
    }

    fn guard(&mut self, guard: &[Condition]) -> Option<Node> {
        (!guard.is_empty()).then(|| self.expr(&Expr::in_order_tried(guard)))
    }

    fn link(
        &mut self,
        LinkLogic {
            target,
            effects,
            direction,
        }: &LinkLogic,
        text: &LinkText,
    ) -> Node {
        let (mut sets, mut keep_only) = (Vec::new(), None);
        for effect in effects {
            if let Effect::KeepOnly(kept) = effect {
                keep_only = Some(self.table.texts(kept.iter().map(Name::as_str)));
            } else if let Some((name, value)) = effect.subject().zip(effect.value()) {
                let parts = [self.table.text(name.as_str()), self.expr(&value)];
                sets.push(self.table.tagged(
                    if matches!(effect, Effect::Set(..)) {
                        "Number"
                    } else {
                        "Property"
                    },
                    parts,
                ));
            }
        }
        let [message, computed_label] = [&text.message, &text.computed_label]
            .map(|words| Some(self.each(words.as_ref()?.0.iter(), Self::piece)));
        let table = &mut self.table;
        let fields = [
            ("target", target.map(|target| table.index(target))),
            ("keepOnly", keep_only),
            ("sets", (!sets.is_empty()).then(|| table.list(sets))),
            (
                "direction",
                direction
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
            (
                "isInText",
                table.flag(matches!(
                    text.placement,
                    Placement::InText | Placement::Generated
                )),
            ),
            (
                "beside",
                if let Placement::Beside(words) = &text.placement {
                    Some(table.text(words))
                } else {
                    None
                },
            ),
            ("message", message),
        ];
        table.record(fields)
    }

    /// A piece with no words is no part of a page.
    fn text(&mut self, piece: &Piece) -> Option<Node> {
        (!piece.is_blank()).then(|| self.piece(piece))
    }

    fn piece(
        &mut self,
        Piece {
            content,
            edges,
            condition,
        }: &Piece,
    ) -> Node {
        let (tag, parts) = match content {
            Content::Html(html) => ("Html", vec![self.table.text(html)]),
            Content::Number(value) => ("Number", vec![self.expr(value)]),
            Content::Generated(grammar, seed) => {
                ("Generated", vec![self.grammar(grammar), self.exprs(seed)])
            }
            Content::Link => ("Link", Vec::new()),
            Content::Seam(seam) => ("Seam", vec![self.table.index(*seam as usize)]),
            Content::Item(item) => {
                let fields = [
                    ("list", Some(self.table.index(item.list.0.into()))),
                    ("heading", Some(self.table.text(&item.list_heading))),
                    ("html", Some(self.table.text(&item.html))),
                ];
                ("Item", vec![self.table.record(fields)])
            }
        };
        let fields = [
            ("content", Some(self.table.tagged(tag, parts))),
            ("edges", Some(self.edges(*edges))),
            (
                "condition",
                condition.as_deref().map(|test| self.expr(test)),
            ),
        ];
        self.table.record(fields)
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
        self.each(exprs, Self::expr)
    }

    fn expr(&mut self, expr: &Expr) -> Node {
        let (tag, parts) = match expr {
            Expr::Constant(value) => return self.table.integer(*value),
            Expr::Read(Variable::Property(name)) => {
                ("Property", vec![self.table.text(name.as_str())])
            }
            Expr::Read(Variable::Number(number)) => {
                ("Number", vec![self.table.text(number.name.as_str())])
            }
            Expr::Local(at) => ("Local", vec![self.table.index(*at)]),
            Expr::Let(values, body) => ("Let", vec![self.exprs(values), self.expr(body)]),
            Expr::Apply(Operator::And, tests) if tests.len() == 1 => return self.expr(&tests[0]),
            Expr::Apply(operator, operands) => {
                let operands = Vec::from_iter(operands.iter().map(|operand| self.expr(operand)));
                return self.table.tagged(&format!("{operator:?}"), operands);
            }
            Expr::Call(function, arguments) => {
                let body = self.once(function, Digest::default(), |this| {
                    this.expr(&function.body)
                });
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
        self.once(grammar, Digest::default(), |this| {
            let fields = [
                ("root", Some(this.part(&grammar.root))),
                (
                    "pauses",
                    Some(this.table.texts(grammar.pauses.iter().map(String::as_str))),
                ),
                (
                    "links",
                    Some(this.each(&grammar.links, |this, link| this.table.integer(link.0))),
                ),
                (
                    "isSentence",
                    this.table.flag(grammar.style == Style::Sentences),
                ),
            ];
            this.table.record(fields)
        })
    }

    fn part(&mut self, part: &Part) -> Node {
        let (tag, parts) = match part {
            Part::Rule(body) => return self.once(body, Digest::default(), |this| this.part(body)),
            Part::Nothing => ("Seq", vec![self.table.list([])]),
            Part::Words(words) => ("Words", vec![self.words(words)]),
            Part::Article(forms) => (
                "Article",
                forms.iter().map(|words| self.words(words)).collect(),
            ),
            // The script keeps 0 for no pause.
            Part::Pause(pause) => ("Pause", vec![self.table.index(*pause as usize + 1)]),
            Part::Seq(parts) => ("Seq", vec![self.each(parts, Self::part)]),
            Part::Join(parts) => ("Join", vec![self.each(parts, Self::part)]),
            Part::Choice(id, totals, options) => {
                let totals = self.each(totals, |this, &total| this.table.integer(total));
                (
                    "Choice",
                    vec![
                        self.table.integer(id.0),
                        totals,
                        self.each(options, Self::part),
                    ],
                )
            }
            Part::Shuffle(id, options) => (
                "Shuffle",
                vec![self.table.integer(id.0), self.each(options, Self::part)],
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
                    vec![
                        self.table.text(key.as_str()),
                        values,
                        self.each(options, Self::part),
                    ],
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
