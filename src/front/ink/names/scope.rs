//! What a name means where it stands. This follows `compile/names.rs`.

use crate::front::names::{NameIndex, NameKind, SymbolId};

pub(super) const PLACES: [NameKind; 4] = [
    NameKind::Label,
    NameKind::Stitch,
    NameKind::Knot,
    NameKind::Function,
];
pub(super) const GLOBALS: [NameKind; 3] = [NameKind::Variable, NameKind::List, NameKind::Constant];

/// The names that can be seen from one knot, stitch or function, or from the top of the story.
#[derive(Clone, Copy)]
pub(super) struct Scope<'i> {
    pub(super) index: &'i NameIndex,
    pub(super) flow: Option<SymbolId>,
}

impl Scope<'_> {
    /// The flow itself, the knot that it is in, and then the top of the story.
    pub(super) fn outward(self) -> Vec<Option<SymbolId>> {
        let flows = self.flow.iter().flat_map(|&id| self.index.lineage(id));
        flows.map(Some).chain([None]).collect()
    }

    pub(super) fn temporary(self, name: &str) -> Option<SymbolId> {
        self.index.child(self.flow, name, &[NameKind::Temporary])
    }

    /// A temporary at the top of the story can be used in any knot.
    pub(super) fn variable(self, name: &str) -> Option<SymbolId> {
        self.temporary(name)
            .or_else(|| self.index.child(None, name, &GLOBALS))
            .or_else(|| self.index.child(None, name, &[NameKind::Temporary]))
    }

    /// Gives the symbol of each name of a path, as far as they are found.
    pub(super) fn place(self, path: &str) -> Vec<SymbolId> {
        let mut names = path.split('.');
        let first = names.next().unwrap_or_default();
        let within = |flow| self.index.child(flow, first, &PLACES);
        let knot = self.flow.and_then(|flow| self.index.lineage(flow).last());
        let start = self.outward().into_iter().find_map(within);
        let start = start.or_else(|| self.in_stitch_of(knot?, first));
        let next = |&outer: &SymbolId| {
            let name = names.next()?;
            let direct = self.index.child(Some(outer), name, &PLACES);
            direct.or_else(|| self.in_stitch_of(outer, name))
        };
        std::iter::successors(start, next).collect()
    }

    /// A label in any stitch of a knot.
    fn in_stitch_of(self, knot: SymbolId, name: &str) -> Option<SymbolId> {
        let stitches = self.index.children_of(knot).iter();
        stitches
            .filter_map(|&stitch| self.index.child(Some(stitch), name, &[NameKind::Label]))
            .next()
    }
}
