//! Words the warnings about tags that have no partner.

use std::collections::BTreeSet;

use super::remarks::PlacedRemark;
use crate::front::Remark;
use crate::support::diagnostic::{Code, Diagnostic};

/// A start tag or an end tag that has no partner in its own piece of text.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct LoneTag<'a> {
    name: &'a str,
    is_end: bool,
    /// Whether the tag is outside any vertex, and so may be on any page.
    is_shared: bool,
}

impl<'a> LoneTag<'a> {
    fn of(placed: &PlacedRemark<'a>) -> Option<Self> {
        let (name, is_end) = match placed.remark {
            Remark::Unclosed(name) => (name, false),
            Remark::Stray(name) => (name, true),
            Remark::Address(_) | Remark::Unfinished => return None,
        };
        Some(Self {
            name,
            is_end,
            is_shared: placed.vertex.is_none(),
        })
    }
}

/// All lone tags of a project.
pub(super) struct LoneTags<'a>(BTreeSet<LoneTag<'a>>);

impl<'a> LoneTags<'a> {
    pub(super) fn new(remarks: &[PlacedRemark<'a>]) -> Self {
        Self(remarks.iter().filter_map(LoneTag::of).collect())
    }

    /// A snippet or a prologue may open what other text closes. Two vertexes are never on one page,
    /// so at least one of the two tags must be shared.
    pub(super) fn has_partner_for(&self, placed: &PlacedRemark<'a>) -> bool {
        let Some(tag) = LoneTag::of(placed) else {
            return false;
        };
        let partner = |is_shared: bool| LoneTag {
            name: tag.name,
            is_end: !tag.is_end,
            is_shared,
        };
        self.0.contains(&partner(true)) || (tag.is_shared && self.0.contains(&partner(false)))
    }
}

pub(super) fn describe_unbalanced(remark: &Remark) -> Diagnostic {
    const ESCAPE: &str = "write `&lt;` for a `<` that is no tag";
    let warning = |message: String| Diagnostic::error(Code::UnbalancedHtml, message).into_warning();
    match remark {
        Remark::Unclosed(name) => warning(format!("this `<{name}>` is never closed"))
            .hint(format!("add `</{name}>` where it should end, or {ESCAPE}")),
        Remark::Stray(name) => warning(format!("this `</{name}>` closes nothing"))
            .hint(format!("remove it, or add `<{name}>` before it")),
        Remark::Unfinished | Remark::Address(_) => {
            let message = "this tag or comment never ends, so it hides the rest of the page";
            warning(message.to_owned()).hint(format!("end it with `>` or `-->`, or {ESCAPE}"))
        }
    }
}
