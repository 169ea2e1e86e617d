//! Puts lowered text and links on a page, as the modifiers of a group.

use crate::front::levels::core::{
    ActionVariant, Authorship, Description, Enclosing, GroupBuilder, LinkDraft, Lowerer, Modifier,
    TextRun, Words,
};
use crate::model::program::{Condition, Content, Piece, Region};

impl Lowerer<'_> {
    /// Adds a modifier for each run of `all`, and one for each test that runs stand under.
    pub(super) fn add_words(
        &mut self,
        group: &mut GroupBuilder,
        within: &Enclosing,
        all: Vec<Words>,
        region: Region,
    ) -> Option<()> {
        for words in all {
            match words {
                Words::Run(run) => self.add_run(group, within, *run, region)?,
                Words::Chance(dice, outcomes) => {
                    let link = self.chance_link(&dice, outcomes)?;
                    self.add_run(group, within, link, region)?;
                }
                Words::When(test, inner) => {
                    self.spend(test.origin, 1 + within.copies)?;
                    let inside = test.nest(group, within);
                    self.add_words(group, &inside, inner, region)?;
                }
            }
        }
        Some(())
    }

    /// Adds the modifier for a run. Each link that generated text can have gets a modifier too,
    /// which applies where the seed gives that link.
    fn add_run(
        &mut self,
        group: &mut GroupBuilder,
        within: &Enclosing,
        run: TextRun,
        region: Region,
    ) -> Option<()> {
        let has_link = run.link.is_some();
        if !has_link || !run.piece.is_blank() {
            let modifier_count = 1 + run.generated_links.len() + usize::from(has_link);
            self.spend(run.origin, (1 + within.copies) * modifier_count)?;
        }
        // Text shows whenever the clause around it holds, so only that clause can be a finding.
        let is_in_implied_clause = within
            .parent
            .is_some_and(|parent| group.origins[parent].authorship == Authorship::Implied);
        let authorship = if is_in_implied_clause && !has_link {
            Authorship::Implied
        } else {
            Authorship::Written
        };
        let description = match run.copy_from {
            Some(name) => Description::CopyFrom(name, run.origin),
            None => Description::Own(run.piece),
        };
        let text = Modifier {
            guard: run.guard,
            condition: run.origin,
            authorship,
            description,
            region,
            link: run.link,
            mentions: run.mentions,
            item: None,
        };
        if run.generated_links.is_empty() {
            self.add_modifier(group, within, text);
            return Some(());
        }
        let inside = group.nest(within, text);
        for (condition, link) in run.generated_links {
            let modifier = Modifier {
                guard: vec![Condition::of(condition)],
                ..Modifier::offering(link)
            };
            group.push(&inside, modifier);
        }
        Some(())
    }

    /// Adds a modifier. If an extension says that its link can turn out in several ways, each of
    /// those outcomes gets a link of its own.
    pub(super) fn add_modifier(
        &mut self,
        group: &mut GroupBuilder,
        within: &Enclosing,
        mut modifier: Modifier,
    ) {
        let Some(link) = modifier.link.take() else {
            group.push(within, modifier);
            return;
        };
        let Some(outcomes) = self.extension_outcomes(&link) else {
            modifier.link = Some(link);
            group.push(within, modifier);
            return;
        };
        // A link within the text takes its piece along to each outcome.
        let piece = match &mut modifier.description {
            Description::Own(piece) if matches!(piece.content, Content::Link) => {
                std::mem::take(piece)
            }
            _ => Piece::default(),
        };
        let inside = group.nest(within, modifier);
        for ActionVariant { when, action } in outcomes {
            let link = LinkDraft {
                action,
                ..link.clone()
            };
            let outcome = Modifier {
                guard: when.into_guard(),
                description: Description::Own(piece.clone()),
                authorship: Authorship::Implied,
                ..Modifier::offering(link)
            };
            group.push(&inside, outcome);
        }
    }

    fn extension_outcomes(&self, link: &LinkDraft) -> Option<Vec<ActionVariant>> {
        self.extensions
            .iter()
            .find_map(|extension| extension.outcomes(link))
    }
}
