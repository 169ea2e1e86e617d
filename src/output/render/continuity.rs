//! Finds the addresses of an old site to which a new site gives another meaning.
//!
//! An address stands for the choices that lead to it. So every play of the old site is made again
//! on the new one, link by link. An old address has **shifted** if the new site still has it, but
//! the same choices now lead to another page. Where a play cannot be made again, because a link is
//! gone or a page has come between, it goes on from the new site's page with its own address.

use std::cell::OnceCell;
use std::collections::{BTreeMap, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use super::likeness::{Likeness, same_link};
use super::naming::PageId;
use super::navigator::Landing;
use super::page_set::all_page_ids;
use super::{Messages, PageSet};
use crate::model::machine::{Move, Page, Row};
use crate::model::program::{Name, VertexId};
use crate::verify::explore::Reached;

/// An author needs no more than this many examples.
const MAX_SHIFTS: usize = 5;
/// An old state may be reached together with several new ones, but a comparison must end.
const MAX_PAIRS_PER_STATE: usize = 8;

/// Some old addresses that have a new meaning.
pub(crate) struct Shift {
    /// The vertex of the new game at which those addresses now open.
    pub(crate) vertex: VertexId,
    pub(crate) cause: Cause,
    /// The link of the new game at which the old and the new play part, if that is known.
    pub(crate) link: Option<Move>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cause {
    /// The address now belongs to other choices. This has the words of one that it had.
    OtherPage(String),
    /// The same choices now give this variable another value than the address has.
    Value(Name),
    /// The address leaves out a number that was at its start, and this is that old start.
    Start(Name, String),
    /// Names are so short that an unrelated page now has the address.
    ShortName,
    /// The sites differ too much to be compared.
    Unknown,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Place {
    vertex: VertexId,
    state: PageId,
}

/// Where the same choices lead on each site.
#[derive(Clone, Copy)]
struct Pair {
    old: Place,
    new: Place,
    parting: Option<Move>,
}

struct Comparison<'a> {
    old: &'a PageSet<'a>,
    new: &'a PageSet<'a>,
    likeness: Likeness<'a>,
    /// The vertex of each state of the new site.
    new_states: FxHashMap<PageId, VertexId>,
    new_pages: OnceCell<FxHashSet<PageId>>,
    /// The old start of each number that has a new one.
    old_starts: BTreeMap<Name, String>,
    live_masks: FxHashMap<VertexId, Row>,
    pairs: VecDeque<Pair>,
    seen_pairs: FxHashSet<(PageId, PageId)>,
    seen_old: FxHashSet<PageId>,
    /// The new states that a play with another old address leads to, each with that play.
    taken: FxHashMap<PageId, Pair>,
    /// The old pages that a play has come to which cannot be made again.
    lost: VecDeque<Landing<'a>>,
    /// The lost states whose addresses have shifted. Several messages may lead to each.
    doubted: FxHashMap<PageId, Cause>,
    shifts: BTreeMap<Cause, Shift>,
}

/// Both sites must name their pages alike.
pub(crate) fn shifted_addresses<'a>(old: &'a PageSet<'a>, new: &'a PageSet<'a>) -> Vec<Shift> {
    let mut comparison = Comparison::new(old, new);
    comparison.run();
    let mut shifts: Vec<Shift> = comparison.shifts.into_values().collect();
    shifts.extend(reused_name(old, new));
    shifts
}

impl From<&Landing<'_>> for Place {
    fn from(landing: &Landing<'_>) -> Self {
        Self {
            vertex: landing.vertex,
            state: landing.state,
        }
    }
}

impl<'a> PageSet<'a> {
    fn state_at(&self, place: Place) -> (Reached<'a>, &'a [u64]) {
        let vertex = self.navigator.space.vertex(place.vertex);
        let vertex = vertex.expect("a play has come to the vertex");
        (vertex, self.navigator.state_with_id(vertex, place.state))
    }

    fn page_at(&self, place: Place) -> Page<'a> {
        let (vertex, row) = self.state_at(place);
        vertex
            .code
            .view(self.navigator.program.prose(vertex.id), row)
    }

    fn follow_from(&self, place: Place, page: &Page<'a>, position: usize) -> Option<Landing<'a>> {
        let (vertex, row) = self.state_at(place);
        self.navigator
            .follow(vertex, page.links[position].link, row)
    }

    /// The start of each number that an author has declared, by its first spelling.
    fn starts(&self) -> BTreeMap<&str, (&'a Name, String)> {
        let levels = self.navigator.space.entered();
        let variables = levels.flat_map(|(_, level)| level.layout().fields());
        let numbers = variables.filter_map(|(variable, _)| variable.number());
        let naming = &self.navigator.naming;
        let mut starts = BTreeMap::new();
        for number in numbers.filter(|number| number.name.is_written()) {
            let start = naming.first(&number.spell(number.start)).to_owned();
            starts.insert(naming.first(number.name.as_str()), (&number.name, start));
        }
        starts
    }
}

impl<'a> Comparison<'a> {
    fn new(old: &'a PageSet<'a>, new: &'a PageSet<'a>) -> Self {
        let mut new_states = FxHashMap::default();
        for vertex in new.navigator.space.vertexes() {
            if !vertex.is_transient() {
                let ids = new.navigator.state_ids(vertex).iter();
                new_states.extend(ids.map(|&id| (id, vertex.id)));
            }
        }
        let mut old_starts = BTreeMap::new();
        let new_starts = new.starts();
        for (first, (_, old_start)) in old.starts() {
            if let Some((name, new_start)) = new_starts.get(first)
                && *new_start != old_start
            {
                old_starts.insert((*name).clone(), old_start);
            }
        }
        Self {
            likeness: Likeness::new(&old.navigator, &new.navigator),
            new_pages: OnceCell::new(),
            live_masks: FxHashMap::default(),
            pairs: VecDeque::new(),
            seen_pairs: FxHashSet::default(),
            seen_old: FxHashSet::default(),
            taken: FxHashMap::default(),
            lost: VecDeque::new(),
            doubted: FxHashMap::default(),
            shifts: BTreeMap::new(),
            old,
            new,
            new_states,
            old_starts,
        }
    }

    fn run(&mut self) {
        let Some(opening) = self.old.navigator.opening() else {
            return;
        };
        let new_opening = self.new.navigator.opening();
        self.arrive(opening, new_opening.as_ref().map(Place::from), None);
        let state_count = self.old.navigator.space.state_count() as usize + self.new_states.len();
        while self.shifts.len() < MAX_SHIFTS {
            // A lost play waits, since its page may yet turn out to have a play that holds.
            if let Some(pair) = self.pairs.pop_front() {
                if self.seen_pairs.len() > MAX_PAIRS_PER_STATE * state_count {
                    return self.report(pair.new.vertex, Cause::Unknown, pair.parting);
                }
                self.follow_links(pair);
            } else if let Some(landing) = self.lost.pop_front() {
                self.pick_up(&landing);
            } else {
                return;
            }
        }
    }

    fn follow_links(&mut self, pair: Pair) {
        let old_page = self.old.page_at(pair.old);
        let new_page = self.new.page_at(pair.new);
        let old_words: Vec<_> = (0..old_page.links.len())
            .map(|at| old_page.label(at))
            .collect();
        let new_words: Vec<_> = (0..new_page.links.len())
            .map(|at| new_page.label(at))
            .collect();
        for position in 0..old_words.len() {
            let Some(old) = self.old.follow_from(pair.old, &old_page, position) else {
                continue;
            };
            let is_reworded = !new_words.contains(&old_words[position]);
            let by_message = is_reworded.then(|| self.link_telling(pair.new, &new_page, &old));
            let by_words = same_link(&old_words, position, &new_words);
            let is_new = |at: &usize| !old_words.contains(&new_words[*at]);
            let Some(position) = by_message.flatten().filter(is_new).or(by_words) else {
                self.arrive(old, None, None);
                continue;
            };
            let new = self.new.follow_from(pair.new, &new_page, position);
            let own_move = Move {
                vertex: pair.new.vertex,
                link: new_page.links[position].link.modifier,
            };
            let parting = pair.parting.or(Some(own_move));
            self.arrive(old, new.as_ref().map(Place::from), parting);
        }
    }

    /// The position of the one link of a new page that tells what an old link told.
    fn link_telling(&self, place: Place, page: &Page<'a>, old: &Landing<'a>) -> Option<usize> {
        let message = old.message.as_ref()?;
        let tells_it = |&position: &usize| {
            let landing = self.new.follow_from(place, page, position);
            landing.is_some_and(|it| it.message.as_ref() == Some(message))
        };
        let mut positions = (0..page.links.len()).filter(tells_it);
        let first = positions.next()?;
        positions.next().is_none().then_some(first)
    }

    /// Notes that some choices lead to `landing` on the old site, and to `new` on the new one.
    fn arrive(&mut self, landing: Landing<'a>, new: Option<Place>, parting: Option<Move>) {
        let old = Place::from(&landing);
        let Some(new) = new.filter(|new| self.likeness.is_same_page(old.vertex, new.vertex)) else {
            if !self.seen_old.contains(&old.state) || self.doubted.contains_key(&old.state) {
                self.lost.push_back(landing);
            }
            return;
        };
        if let Some(addressed) = self.at_address_of(old)
            && let Some(cause) = self.difference(old, addressed, new)
            && self.is_still_there(&landing)
        {
            self.report(addressed.vertex, cause, parting);
        }
        let parting = parting.filter(|_| old.state != new.state);
        self.add(Pair { old, new, parting });
    }

    fn add(&mut self, pair: Pair) {
        if !self.seen_pairs.insert((pair.old.state, pair.new.state)) {
            return;
        }
        self.seen_old.insert(pair.old.state);
        if pair.old.state != pair.new.state {
            self.taken.entry(pair.new.state).or_insert(pair);
        }
        self.pairs.push_back(pair);
    }

    /// Goes on from an old page to which no play can be made again.
    fn pick_up(&mut self, landing: &Landing<'a>) {
        let old = Place::from(landing);
        let is_new = self.seen_old.insert(old.state);
        if let Some(new) = self.at_address_of(old) {
            if is_new {
                let Some(cause) = self.reason_to_doubt(old, new) else {
                    let parting = None;
                    return self.add(Pair { old, new, parting });
                };
                self.doubted.insert(old.state, cause);
            }
            if let Some(cause) = self.doubted.get(&old.state)
                && self.is_still_there(landing)
            {
                self.report(new.vertex, cause.clone(), None);
            }
        }
        if !is_new {
            return;
        }
        let page = self.old.page_at(old);
        for position in 0..page.links.len() {
            if let Some(next) = self.old.follow_from(old, &page, position) {
                self.arrive(next, None, None);
            }
        }
    }

    /// Why the page `new`, which has the address of `old`, cannot be taken for it.
    fn reason_to_doubt(&mut self, old: Place, new: Place) -> Option<Cause> {
        let rival = self.taken.get(&new.state);
        let variable = rival.and_then(|&rival| self.changed_variable(rival));
        self.difference(old, new, new)
            .or(variable.map(Cause::Value))
    }

    /// The state of the new site that has the same name as an old one.
    fn at_address_of(&self, old: Place) -> Option<Place> {
        let vertex = *self.new_states.get(&old.state)?;
        Some(Place { vertex, ..old })
    }

    /// Whether the new site has a page that a player may have bookmarked on landing here. The new
    /// site must have the landing's state.
    fn is_still_there(&self, landing: &Landing<'_>) -> bool {
        if landing.message.is_none() || self.old.template.settings.messages == Messages::OwnPage {
            return true;
        }
        let pages = self.new_pages.get_or_init(|| {
            let ids = all_page_ids(&self.new.groups, &self.new.navigator);
            ids.into_iter().collect()
        });
        pages.contains(&self.old.navigator.first_page_id(landing))
    }

    /// How the page that now has the address of `old` differs from the one to which its choices lead.
    fn difference(&mut self, old: Place, addressed: Place, chosen: Place) -> Option<Cause> {
        if addressed.vertex != chosen.vertex
            || !self.likeness.is_same_page(old.vertex, addressed.vertex)
        {
            let page = self.old.page_at(old);
            let words = (!page.links.is_empty()).then(|| page.label(0).into_owned());
            return Some(Cause::OtherPage(words.unwrap_or_default()));
        }
        if addressed == chosen && self.old_starts.is_empty() {
            return None;
        }
        let (vertex, addressed_row) = self.new.state_at(addressed);
        let (_, chosen_row) = self.new.state_at(chosen);
        let layout = vertex.code.layout();
        let liveness = &self.new.navigator.space.liveness;
        let live = self.live_masks.entry(vertex.id);
        let live = live.or_insert_with(|| liveness.live_in(layout)(vertex.id));
        for (variable, field) in layout.fields().filter(|(_, field)| field.read(live) != 0) {
            let name = variable.name();
            if field.read(addressed_row) == 0
                && let Some(start) = self.old_starts.get(name)
            {
                return Some(Cause::Start(name.clone(), start.clone()));
            }
            if field.read(addressed_row) != field.read(chosen_row) {
                return Some(Cause::Value(name.clone()));
            }
        }
        None
    }

    /// A variable that the new state of a pair has, and that its old state does not have alike.
    fn changed_variable(&self, pair: Pair) -> Option<Name> {
        let (old_vertex, old_row) = self.old.state_at(pair.old);
        let (vertex, row) = self.new.state_at(pair.new);
        let old_words: Vec<String> = old_vertex.code.layout().read(old_row).words().collect();
        let values = vertex.code.layout().read(row);
        let numbers = values.changed_numbers().map(|(number, _)| &number.name);
        let mut variables = values.held().chain(numbers).zip(values.words());
        let (name, _) = variables.find(|(_, word)| !old_words.contains(word))?;
        Some(name.clone())
    }

    fn report(&mut self, vertex: VertexId, cause: Cause, link: Option<Move>) {
        self.shifts.entry(cause.clone()).or_insert(Shift {
            vertex,
            cause,
            link,
        });
    }
}

/// Short names run out, so the name of a page that is gone may pass to an unrelated page.
fn reused_name(old: &PageSet<'_>, new: &PageSet<'_>) -> Option<Shift> {
    if !new.shape().can_collide() {
        return None;
    }
    let mut owners = FxHashMap::default();
    for id in all_page_ids(&new.groups, &new.navigator) {
        owners.insert(new.navigator.naming.name(id), id);
    }
    let has_other_owner = |id: PageId| {
        let owner = owners.get(&old.navigator.naming.name(id));
        owner.is_some_and(|&owner| owner != id)
    };
    let mut old_ids = all_page_ids(&old.groups, &old.navigator).into_iter();
    old_ids.any(has_other_owner).then_some(Shift {
        vertex: new.navigator.program.start?,
        cause: Cause::ShortName,
        link: None,
    })
}
