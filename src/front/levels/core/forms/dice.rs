//! Lowers the dice that have no seed, and the links that throw them.
//!
//! Such a link leads to a chance step for each of its dice, and from there to a transient vertex that
//! has the link's conditions and actions.

use crate::front::levels::core::{
    Action, Authorship, Destination, Die, Enclosing, GroupBuilder, Jump, LinkDraft, Lowerer,
    Modifier, TextRun, Throw, VertexBuilder, VertexOrigins, Words,
};
use crate::front::syntax::{Form, Origin};
use crate::model::program::{Effect, Expr, Limit, Name, Number, VertexKind, VertexName};
use crate::support::fingerprint::Shared;

/// A check tries every side of a die that has no seed.
pub(super) const MAX_SIDES: i64 = 1000;

impl Lowerer<'_> {
    /// Runs `lower` with another rule for the dice that it meets.
    pub(super) fn throwing<T>(&mut self, throw: Throw, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope.throw, throw);
        let lowered = lower(self);
        self.scope.throw = outer;
        lowered
    }

    /// Lowers `(roll SIDES)` to the number that will hold the die's face.
    pub(super) fn die(&mut self, form: &Form, sides: i64) -> Option<Expr> {
        let scope = &mut self.scope;
        // A page may test its own dice after any number of scenes, so no other vertex shares them.
        // A link's dice are done with at once, and sharing those keeps addresses short.
        let (dice, home) = match (scope.throw, &scope.vertex) {
            (Throw::OnArrival, Some(vertex)) => {
                (&mut scope.arrival_dice, format!("{};", vertex.name))
            }
            (Throw::OnClick, Some(_)) => (&mut scope.link_dice, String::new()),
            _ => {
                let message = "a die with no seed cannot be thrown here";
                let hint = "throw it in a vertex or in one of its links, and keep its face in a \
                            number: (set luck (roll 6))";
                return self.refuse(form, message, hint);
            }
        };
        let number = Shared::new(Number {
            name: Name::of_scratch("roll", format!("{home}{};d{sides}", dice.len() + 1)),
            low: 1,
            high: sides,
            start: 1,
            labels: Box::default(),
            limit: Limit::Strict,
        });
        dice.push(Die {
            number: number.clone(),
            origin: form.origin,
        });
        self.read_state(form, "throw a die")?;
        self.spend(form.origin, sides as usize)?;
        self.notes.dice.insert(number.clone());
        Some(Expr::number(&number))
    }

    /// Lowers the actions of a link, whose dice are thrown each time that the link is followed.
    pub(super) fn with_link_dice(
        &mut self,
        lower: impl FnOnce(&mut Self) -> Option<Vec<Words>>,
    ) -> Option<Vec<Words>> {
        if self.scope.throw == Throw::Never {
            return lower(self);
        }
        let outer_dice = std::mem::take(&mut self.scope.link_dice);
        let outcomes = self.throwing(Throw::OnClick, lower);
        let dice = std::mem::replace(&mut self.scope.link_dice, outer_dice);
        if dice.is_empty() {
            return outcomes;
        }
        Some(vec![Words::Chance(dice, outcomes?)])
    }

    /// Makes the transient vertexes for a link that throws dice, and gives the link for the page.
    pub(super) fn chance_link(
        &mut self,
        dice: &[Die],
        mut outcomes: Vec<Words>,
    ) -> Option<TextRun> {
        let page = self.scope.vertex.as_ref()?.name.clone();
        // All outcomes have the same words, and the same guard from a `once`.
        let mut on_page = None;
        Words::for_each_run(&mut outcomes, &mut |run| {
            on_page.get_or_insert_with(|| run.clone());
            if let Some(link) = &mut run.link {
                act_on_behalf_of(&page, dice, &mut link.action);
            }
        });
        let mut on_page = on_page?;
        let link = on_page.link.as_mut()?;

        let mut name = self.next_throw_name(&page);
        link.action = Action {
            target: Some(Destination::resume(name.clone())),
            ..Action::nothing(link.label)
        };
        for die in dice {
            let next = self.next_throw_name(&page);
            let mut vertex = transient(name, die.origin);
            for mut face in die.faces() {
                face.target = Some(Destination::resume(next.clone()));
                let link = LinkDraft::new("", die.origin, face);
                vertex.own.push(&Enclosing::default(), implied(link));
            }
            self.transients.push(vertex.finish());
            name = next;
        }
        let mut vertex = transient(name, link.label);
        add_outcomes(&mut vertex.own, &Enclosing::default(), outcomes);
        self.transients.push(vertex.finish());
        Some(on_page)
    }

    fn next_throw_name(&mut self, page: &VertexName) -> VertexName {
        self.scope.throw_count += 1;
        VertexName::made_up(VertexKind::Throw {
            vertex: page.clone(),
            number: self.scope.throw_count,
        })
    }
}

/// Makes an action do from a transient vertex what it would have done from its page.
fn act_on_behalf_of(page: &VertexName, dice: &[Die], action: &mut Action) {
    let back = Destination::resume(page.clone());
    match &mut action.target {
        None => action.target = Some(back),
        Some(target) if target.jump == Jump::Call(None) => {
            target.jump = Jump::Call(Some(Box::new(back)));
        }
        Some(_) => {}
    }
    // The link's message may show a die, and is told after its effects.
    for effect in &mut action.effects {
        if let Effect::KeepOnly(kept) = effect {
            kept.extend(dice.iter().map(|die| die.number.name.clone()));
        }
    }
}

fn transient(name: VertexName, origin: Origin) -> VertexBuilder {
    let mut vertex = VertexBuilder::new(name, VertexOrigins::new(origin.span, origin));
    vertex.is_transient = true;
    vertex
}

fn implied(link: LinkDraft) -> Modifier {
    Modifier {
        authorship: Authorship::Implied,
        ..Modifier::offering(link)
    }
}

fn add_outcomes(group: &mut GroupBuilder, within: &Enclosing, outcomes: Vec<Words>) {
    for words in outcomes {
        match words {
            Words::Run(run) => {
                if let Some(link) = run.link {
                    let link = LinkDraft::new("", link.label, link.action);
                    group.push(within, implied(link));
                }
            }
            Words::When(test, inner) => {
                let inside = test.nest(group, within);
                add_outcomes(group, &inside, inner);
            }
            Words::Chance(..) => unreachable!("a link's actions hold no other link"),
        }
    }
}
