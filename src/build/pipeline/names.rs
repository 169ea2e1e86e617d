//! The names of a whole project: those in its game, and those that its settings mention.

use super::Inputs;
use crate::build::queries::{Compiler, Notation};
use crate::front::names::{NameIndex, NameKind, Spot, SymbolId};
use crate::support::diagnostic::{Code, Span};
use crate::verify::analysis::Allowance;

const PLACES: &[NameKind] = &[
    NameKind::Vertex,
    NameKind::Knot,
    NameKind::Stitch,
    NameKind::Label,
    NameKind::Function,
];
const VARIABLES: &[NameKind] = &[
    NameKind::Property,
    NameKind::Number,
    NameKind::Enum,
    NameKind::Item,
    NameKind::Variable,
    NameKind::List,
];

/// The settings are the index's last file.
pub(crate) fn index_names(compiler: &mut Compiler, inputs: &Inputs) -> NameIndex {
    let mut index = compiler.names(&inputs.levels, &inputs.setup);
    let file = index.sources.len();
    index.sources.push(inputs.criteria.source.clone());
    for (span, kinds) in mentions(inputs) {
        add_mention(
            &mut index,
            Spot { file, span },
            kinds,
            inputs.setup.notation,
        );
    }
    index
}

/// Each key or string of the settings that is a name, with the kinds that it may be of.
fn mentions(inputs: &Inputs) -> Vec<(Span, &'static [NameKind])> {
    let criteria = &inputs.criteria;
    let host = &inputs.setup.host;
    let mut all = Vec::new();
    all.extend(criteria.vertexes().map(|it| (it.span, PLACES)));
    all.extend(criteria.kept.iter().map(|it| (it.span, VARIABLES)));
    all.extend(
        criteria
            .focus
            .iter()
            .map(|it| (it.span, &[NameKind::Item][..])),
    );
    all.extend(host.enters.iter().map(|it| (it.span, PLACES)));
    all.extend(host.sets.iter().map(|it| (it.name.span, VARIABLES)));
    all.extend(host.returns.iter().map(|it| (it.name.span, PLACES)));
    for (code, allowance) in &criteria.allowances {
        let kinds = match code {
            Code::NeverAdded | Code::NeverTested => VARIABLES,
            _ => PLACES,
        };
        if let Allowance::For(names) = allowance {
            all.extend(names.iter().map(|it| (it.span, kinds)));
        }
    }
    all
}

fn add_mention(index: &mut NameIndex, spot: Spot, kinds: &[NameKind], notation: Notation) {
    let settings = index.sources[spot.file].clone();
    let written = &settings.text()[spot.span.range()];
    let is_padding = |it: char| it == '"' || it == '\'' || it.is_whitespace();
    let mut start = spot.span.end() - written.trim_start_matches(is_padding).len();
    let mut parent = None;
    let path = written.trim_matches(is_padding);
    for name in path.split(|it| it == '.' && notation == Notation::Ink) {
        let Some(id) = find_in_any_case(index, parent, name, kinds) else {
            return;
        };
        let span = (start..start + name.len()).into();
        index.add_use(Spot { span, ..spot }, id);
        start += name.len() + 1;
        parent = Some(id);
    }
}

/// Letter case does not count in the settings, though it does in Ink.
fn find_in_any_case(
    index: &NameIndex,
    parent: Option<SymbolId>,
    name: &str,
    kinds: &[NameKind],
) -> Option<SymbolId> {
    let is_alike = |&id: &SymbolId| {
        let symbol = &index[id];
        symbol.parent == parent
            && kinds.contains(&symbol.kind)
            && symbol.name.to_lowercase() == name.to_lowercase()
    };
    index
        .child(parent, name, kinds)
        .or_else(|| index.ids().find(is_alike))
}
