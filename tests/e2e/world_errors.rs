//! Slips in a world each get one error, at their place.

use insta::assert_snapshot;

use crate::support::{Diagnostics, Game, assert_mentions};

const START: &str = "(room hall ()) (room yard ()) (item box (in hall) (holds in)) (actor cat (route hall yard)) (substance ale)\n";

#[test]
fn each_slip_gets_one_error_that_says_what_to_do() {
    let mut printed = Diagnostics::default();
    // The error points at the text after the `|`.
    for (slip, advice) in [
        ("(item hat (in |hal))", "did you mean `hall`?"),
        ("(attic ()) (item hat (in |attic))", "(room attic"),
        ("(item hat (on |box))", "(holds on)"),
        ("(item hat (in |cat))", "(of cat)"),
        ("(item hat (of |box))", "only an actor"),
        ("(item |hat)", "no place to start"),
        ("(number coins 0 3) (bank () |\"You have {coins}.\")", "(show coins)"),
        ("(bank () |(when not key \"Shut.\"))", "(when (not key …) …)"),
        ("(bank () (when |(not key lamp) \"Shut.\"))", "(not (or"),
        ("(item hat (in hall) |(in yard))", "(rests …)"),
        ("(item hat (in hall) (|wearble))", "did you mean `wearable`?"),
        ("(item hat (in hall) |\"Felt.\")", "(description"),
        ("(item hat (in hall) |(name hat))", "double quotes"),
        ("(item hat (in hall) (rests |box))", "(in box)"),
        ("(item hat (in hall) (|between hall N yard))", "does not apply"),
        ("(item |box (in hall))", "declared twice"),
        ("(item |yard (in hall))", "already a room"),
        ("(item |pot (in pan) (holds in)) (item pan (in pot) (holds in))", "inside itself"),
        ("(item mug (in hall) (vessel |box))", "not a substance"),
        ("(door gate (between hall N |hall))", "two different rooms"),
        ("(door gate (between hall N yard) (locked-by |kye))", "no item named `kye`"),
        ("(actor player (|in yard))", "first vertex"),
        ("(actor dog (script hall (yard |(go hall))))", "cannot move the player"),
        ("(|itme hat (in hall))", "did you mean `item`?"),
        ("(|rom attic (\"Dust.\"))", "did you mean `room`?"),
        ("(verb |take)", "(means put)"),
        ("(verb hang (means |putt))", "did you mean `put`?"),
        ("(room a () (instead |get \"No.\"))", "its name is `take`"),
        ("(room a () (instead |rub \"No.\"))", "(verb rub)"),
        ("(room a () (instead |(put box in box) \"No.\"))", "no `in` or `to`"),
        ("(room a () (refuse take \"No.\" |(add x)))", "changes nothing"),
        ("(room a () |(after take))", "(after take"),
        ("(a () (|dark))", "(room a"),
        ("(room a () (when x |(dark)))", "its own condition"),
        ("(room a () (when |box \"Hm.\"))", "(carried box)"),
        ("(room a () (when (carried |bxo) \"Hm.\"))", "did you mean `box`?"),
        ("(room a () (when |(open box) \"Hm.\"))", "(open) or (closed)"),
        ("(room a () (\"Go\" (add |box)))", "(move box player)"),
        ("(room a () (\"Go\" (move box |yard)))", "(rests (in yard))"),
        ("(room a () (\"Go\" (move |cat hall)))", "follows its steps"),
        ("(room a () (\"Go\" |(light box)))", "(lightable)"),
        ("(room a |(\"{actr} {wait}.\"))", "{actor}"),
        ("(room a |(\"{the bxo} {creak}.\"))", "did you mean `box`?"),
        ("(room a |(\"The {box} {creaks}.\"))", "{the box}"),
        ("(room a |(\"{actor} {do not} care.\"))", "{do} not"),
        ("(verb |snatch (words \"snatch\" \"take\"))", "already means `take`"),
        ("(|after take \"Hm.\")", "inside a room or an item"),
        ("(item hat (in hall) (when x (|fixed)))", "cannot depend on a condition"),
        ("(door a (between hall N yard)) (door b (between yard |S hall))", "already leads this way"),
        ("(room a () (exits (N |yard))) (door gate (between a N hall))", "already leads this way"),
        ("(define (full n) |(carried box))", "cannot see the world"),
        (
            "(item pot (in hall) (holds in) (rests (in pan))) (item pan (in hall) (holds in) (rests (in pot)))
             (room a () (\"Go\" (move pot (in pan)) |(move pan (in pot))))",
            "inside the other",
        ),
    ] {
        let game = Game::new(format!("{START}{}", slip.replace('|', "")));
        let error = game.error();
        assert_mentions(format!("{} {}", error["message"], error["hints"]), advice);
        let before = slip.split_once('|').unwrap().0;
        let place = (before.lines().count().max(1) + 1, before.lines().last().unwrap_or("").chars().count() + 1);
        assert_eq!((error["line"].as_u64().unwrap() as usize, error["column"].as_u64().unwrap() as usize), place, "{slip}: {error}");
        printed.record(&game, &["build"]);
    }
    assert_snapshot!(printed);
}

#[test]
fn worlds_past_the_limits_are_refused() {
    let mut printed = Diagnostics::default();
    let all: String = (0..30).map(|at| format!("(in bag-{at}) ")).collect();
    let bags: String = (0..30)
        .map(|at| format!("(item bag-{at} (in hall) (holds in) (rests {all}))"))
        .collect();
    let deep: String = (0..5000)
        .map(|at| format!("(item doll-{at} (holds in) (in doll-{}))", at + 1))
        .collect();
    let crowd: String = (0..60)
        .map(|at| format!("(actor ant-{at} (route hall (yard (set n (max n n)))))"))
        .collect();
    let fussy: String = (0..3000)
        .map(|at| format!("(when p{at} (instead look \"No.\"))"))
        .collect();
    for level in [
        format!("(room a () {fussy})"),
        bags,
        deep + "(item doll-5000 (holds in) (in hall))",
        crowd + "(number n 0 1)",
    ] {
        let game = Game::new(format!("{START}{level}"));
        assert_eq!(game.errors()[0]["code"], "limit");
        printed.record_first(&game, &["build"]);
    }
    assert_snapshot!(printed);
}
