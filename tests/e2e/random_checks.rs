//! `check` and `path` against a naive search, on random games.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use serde_json::Value;

use crate::support::Game;
use crate::support::expression::NUMBERS;
use crate::support::model::{FaultAt, Model};
use crate::support::modifier::{Fault, PROPERTIES};
use crate::support::naive::{Fact, Naive};

/// The room and the modifier that a diagnostic points at, and the rest of that line.
fn place_of(diagnostic: &Value, game: &Game) -> (usize, usize, String) {
    let (text, line) = (
        game.read(diagnostic["file"].as_str().unwrap()),
        diagnostic["line"].as_u64().unwrap() as usize,
    );
    let above: Vec<&str> = text.lines().take(line).collect();
    let head = above
        .iter()
        .rposition(|line| line.starts_with("(room-"))
        .unwrap();
    let marked = &above[line - 1][diagnostic["column"].as_u64().unwrap() as usize - 1..];
    (
        above[head][6..7].parse().unwrap(),
        (line - head).wrapping_sub(2),
        marked.to_owned(),
    )
}

fn fault_of(error: &Value, game: &Game) -> FaultAt {
    let (room, at, marked) = place_of(error, game);
    let fault = match error["code"].as_str().unwrap() {
        "out-of-range" => Fault::OutOfRange,
        "division-by-zero" if marked.starts_with("(show") => Fault::DivisionInText,
        "division-by-zero" if marked.starts_with('"') => Fault::DivisionInLink,
        "division-by-zero" => Fault::DivisionInCondition,
        _ => panic!("{error}"),
    };
    (room, at, fault)
}

fn fact_of(finding: &Value, game: &Game) -> Fact {
    let (room, at, marked) = place_of(finding, game);
    let property = || {
        PROPERTIES
            .into_iter()
            .chain(NUMBERS)
            .find(|name| marked.starts_with(name))
            .unwrap()
    };
    match finding["code"].as_str().unwrap() {
        "never-added" => Fact::NeverAdded(property()),
        "never-tested" => Fact::NeverTested(property()),
        "never-true" => Fact::NeverTrue(room, at),
        "duplicate-direction" => Fact::Hidden(room, at),
        "unreachable-vertex" => Fact::Unreached(room),
        "unwinnable" => Fact::Trap(room, at),
        "dead-end" => Fact::DeadEnd(room),
        "missing-vertex" => Fact::Missing(room, at),
        _ => panic!("{finding}"),
    }
}

fn labels(route: &Value) -> Option<Vec<&str>> {
    Some(
        route
            .as_array()?
            .iter()
            .map(|label| label.as_str().unwrap())
            .collect(),
    )
}

fn assert_route(finding: &Value, fact: Fact, model: &Model, naive: &Naive<'_>) {
    let mut route = labels(&finding["route"]);
    if let (Some(route), Fact::Trap(room, at) | Fact::Missing(room, at)) = (&mut route, fact) {
        assert_eq!(
            route.pop(),
            Some(model.rooms[room].modifiers[at].label.as_str()),
            "{finding}"
        );
    }
    assert_eq!(
        route.as_ref().map(Vec::len),
        naive.shortest(|state| naive.shows(fact, state)),
        "{finding}"
    );
    assert!(
        route.is_none_or(|route| naive.shows(fact, &model.replay(&route))),
        "{finding}"
    );
}

fn game_count() -> u64 {
    std::env::var("ADVGEN_RANDOM_GAMES").map_or(200, |count| count.parse().unwrap())
}

#[test]
fn findings_routes_and_paths_are_those_of_a_naive_search() {
    let mut seen: BTreeMap<String, usize> = BTreeMap::new();
    let mut about_numbers = 0;
    for seed in 0..game_count() {
        let mut rng = Rng::with_seed(seed);
        let model = Model::rough(&mut rng);
        let (game, endings) = (
            model.project(),
            rng.choose_multiple(1..model.rooms.len(), 4),
        );
        let (win, lose) = (
            &endings[..seed as usize % 3],
            &endings[2..2 + rng.usize(..3)],
        );
        let names = |rooms: &[usize]| {
            rooms
                .iter()
                .map(|room| format!("room-{room}"))
                .collect::<Vec<_>>()
        };
        game.write(
            "advgen.toml",
            format!(
                "[endings]\nwin = {:?}\nlose = {:?}",
                names(win),
                names(lose)
            ),
        );
        let naive = Naive::new(&model, win, lose);

        let (report, unpruned) = (game.json(&["check"]), game.json(&["check", "--no-prune"]));
        assert_eq!(
            report["diagnostics"], unpruned["diagnostics"],
            "seed {seed}"
        );
        assert_eq!(unpruned["states"], naive.distances.len(), "seed {seed}");
        let is_broken = naive.missing().iter().any(|&fact| naive.is_ever(fact));
        let is_lost = !is_broken
            && !win.is_empty()
            && naive.shortest(|state| win.contains(&state.room)).is_none();
        let mut wanted = if is_broken {
            naive.missing()
        } else {
            naive.causes()
        };
        wanted.retain(|fact| {
            !(is_lost && matches!(fact, Fact::Unreached(room) if win.contains(room)))
        });

        let (mut found, mut says_lost) = (BTreeSet::new(), false);
        for finding in report["diagnostics"].as_array().unwrap() {
            *seen
                .entry(format!("{} {}", finding["severity"], finding["code"]))
                .or_default() += 1;
            if finding["file"] == "advgen.toml" {
                says_lost = finding["code"] == "unwinnable" && finding["severity"] == "error";
                continue;
            }
            let fact = fact_of(finding, &game);
            assert!(found.insert(fact), "seed {seed}: {fact:?} comes twice");
            assert_route(finding, fact, &model, &naive);
            about_numbers += usize::from(
                matches!(fact, Fact::NeverAdded(name) | Fact::NeverTested(name) if NUMBERS.contains(&name)),
            );
        }
        assert_eq!(
            (found, says_lost),
            (wanted, is_lost),
            "seed {seed}: {:#?}",
            model.files()
        );
        assert_eq!(report["ok"], !is_broken && !is_lost, "seed {seed}");

        let goal = rng.usize(..model.rooms.len());
        let path = game.json(&["path", &format!("room-{goal}")]);
        let (steps, shortest) = (
            labels(&path["steps"]),
            naive.shortest(|state| state.room == goal && !is_broken),
        );
        assert_eq!(steps.as_ref().map(Vec::len), shortest, "seed {seed}");
        assert!(
            steps.is_none_or(|steps| model.replay(&steps).room == goal),
            "seed {seed}"
        );
    }
    // The eight warnings, and the two that can be errors.
    assert!(
        seen.len() == 10 && seen.values().all(|&count| count >= 3),
        "{seen:#?}"
    );
    assert!(about_numbers >= 3, "{about_numbers}");
}

#[test]
fn number_faults_are_reported_exactly_where_the_model_meets_them() {
    let (mut seen, mut built) = (BTreeMap::<Fault, usize>::new(), 0);
    for seed in 0..game_count() / 2 {
        let model = Model::with_any_faults(&mut Rng::with_seed(seed));
        let (game, context) = (
            model.project(),
            format!("seed {seed}: {:#?}", model.files()),
        );
        let report = game.json(&["build", "--dry-run"]);
        let unpruned = game.json(&["build", "--dry-run", "--no-prune"]);
        assert_eq!(report["diagnostics"], unpruned["diagnostics"], "{context}");

        let mut found = BTreeMap::new();
        for error in report["diagnostics"].as_array().unwrap() {
            let (place @ (room, at, fault), mut route) =
                (fault_of(error, &game), labels(&error["route"]).unwrap());
            if matches!(fault, Fault::DivisionInLink | Fault::OutOfRange) {
                assert_eq!(
                    route.pop(),
                    Some(model.rooms[room].modifiers[at].label.as_str()),
                    "{error}"
                );
            }
            assert!(
                model.faults_in(&model.replay(&route)).contains(&place),
                "{error} {context}"
            );
            assert!(
                found.insert(place, route.len()).is_none(),
                "{place:?} comes twice in {context}"
            );
            *seen.entry(fault).or_default() += 1;
        }
        assert_eq!(found, model.faults(), "{context}");
        assert_eq!(report["ok"], found.is_empty(), "{context}");
        if found.is_empty() {
            built += usize::from(!model.numbers.is_empty());
        } else {
            assert_eq!(
                game.json(&["check"])["diagnostics"],
                report["diagnostics"],
                "{context}"
            );
        }
    }
    assert!(
        built >= 10 && seen.len() == 4 && seen.values().all(|&count| count >= 3),
        "{built} {seen:?}"
    );
}
