//! The links of a page that stand outside its text: beside items, as choices, and in the compass.

use super::{State, StatePages};
use crate::explore::Link;
use crate::language::world::Shelf;
use crate::language::{Direction, LinkText, ModifierId, Placement};

/// The compass as a table, which stays a grid in a text browser and under any stylesheet.
const COMPASS: [[Option<(Direction, &str)>; 4]; 3] = {
    use Direction::{Down, East, North, NorthEast, NorthWest, South, SouthEast, SouthWest, Up, West};
    [
        [
            Some((NorthWest, "Northwest")),
            Some((North, "North")),
            Some((NorthEast, "Northeast")),
            Some((Up, "Up")),
        ],
        [Some((West, "West")), None, Some((East, "East")), None],
        [
            Some((SouthWest, "Southwest")),
            Some((South, "South")),
            Some((SouthEast, "Southeast")),
            Some((Down, "Down")),
        ],
    ]
};

impl StatePages<'_> {
    /// A room's lists of items, each with its links beside it.
    pub(super) fn push_entries(&self, shown: &[&Link], state: State<'_>, page: &mut String) {
        let modifiers = &self.scene.prose.modifiers;
        let entries =
            modifiers.iter().enumerate().filter_map(|(at, m)| Some((ModifierId(at), m.description.entry()?)));
        let entries: Vec<_> = entries.filter(|&(at, _)| self.scene.play.applies(at, state.1)).collect();
        for shelf in [Shelf::Seen, Shelf::Carried] {
            let start = page.len();
            for (position, &(at, entry)) in
                entries.iter().enumerate().filter(|(_, (_, entry))| entry.shelf == shelf)
            {
                if page.len() == start {
                    page.extend(["<h2 class=\"shelf\">", &entry.heading, "</h2>\n<ul class=\"items\">\n"]);
                }
                page.extend(["<li><span>", &entry.html, "</span>"]);
                let is_own = |link: &&&Link| {
                    link.modifier > at && entries.get(position + 1).is_none_or(|next| link.modifier < next.0)
                };
                for link in shown.iter().filter(is_own) {
                    if let Some(LinkText { label, short: Some(short), .. }) =
                        modifiers[link.modifier.0].link.as_deref()
                    {
                        page.push(' ');
                        self.push_href(link, state, page);
                        page.extend([" aria-label=\"", label, "\">", short, "</a>"]);
                    }
                }
                page.push_str("</li>\n");
            }
            if page.len() > start {
                page.push_str("</ul>\n");
            }
        }
    }

    pub(super) fn push_choices(&self, shown: &[&Link], state: State<'_>, page: &mut String) {
        let mut choices = shown
            .iter()
            .filter(|link| link.direction.is_none() && self.passage(link).placement == Placement::Apart)
            .peekable();
        if choices.peek().is_none() {
            return;
        }
        page.push_str("<ul class=\"choices\">\n");
        for link in choices {
            let passage = self.passage(link);
            page.extend(["<li>", &passage.prefix]);
            self.push_href(link, state, page);
            page.extend([">", &passage.label, "</a>", &passage.suffix, "</li>\n"]);
        }
        page.push_str("</ul>\n");
    }

    pub(super) fn push_compass(&self, shown: &[&Link], state: State<'_>, page: &mut String) {
        if shown.iter().all(|link| link.direction.is_none()) {
            return;
        }
        let is_english = self.frame.look.is_english();
        page.push_str("<nav class=\"compass\"><table role=\"presentation\">\n");
        for cells in COMPASS {
            page.push_str("<tr>");
            for cell in cells {
                page.push_str("<td>");
                if let Some((direction, word)) = cell
                    && let Some(link) = shown.iter().find(|link| link.direction == Some(direction))
                {
                    self.push_href(link, state, page);
                    if is_english {
                        page.extend([" aria-label=\"", word, "\""]);
                    }
                    page.extend([">", &self.passage(link).label, "</a>"]);
                }
            }
            page.push('\n');
        }
        page.push_str("</table></nav>\n");
    }
}
