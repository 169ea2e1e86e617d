//! Tests of the library that need its private fields.

use super::*;

/// A game with a number, a function, generated text, items, an actor and a block map.
const LEVEL: &str = r#"
    (number n 0 9)
    (define (next x) (mod (+ x 4) 10))
    (text tree (one-of "oak" "elm" "ash"))
    (room yard
      ("A yard.")
      (generate a tree (seed n))
      ("Count" (set n (next n)) (say (show n)))
      (exits (N top)))
    (item lamp (in yard) (lightable))
    (actor cat (route yard nowhere))
    (define-map (name "Hill") (dimensions 2 1) (layer 3 3)
      (square 1 1 top ("Wind.") ("Descend" (go yard))))"#;

/// The figure on a state's page, which the public `Page` leaves out.
fn figure(game: &Game, state: &State) -> String {
    format!("{:?}", game.page(state).unwrap().figure)
}

#[test]
fn a_program_that_is_written_out_and_read_back_plays_the_same() {
    let game = Game::compile([("all.adv", LEVEL)]).unwrap();
    let json = serde_json::to_string(&game.compiled.program).unwrap();
    let mut copy = Game::compile([("all.adv", LEVEL)]).unwrap();
    copy.machine = Interpreter::new(serde_json::from_str(&json).unwrap(), std::iter::empty());

    let mut state = game.start();
    let mut copy_state = copy.start();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut transcript = String::new();
    for _ in 0..500 {
        let page = game.view(&state).unwrap();
        assert_eq!(copy.view(&copy_state).unwrap(), page);
        assert_eq!(figure(&copy, &copy_state), figure(&game, &state));

        let link = rng.usize(..page.links.len());
        let (next, message) = game.step(&state, link).unwrap();
        let (copy_next, copy_message) = copy.step(&copy_state, link).unwrap();
        assert_eq!(copy_message, message);
        transcript += &format!("{page:?} {message:?}");
        state = next;
        copy_state = copy_next;
    }
    for words in ["oak", "elm", "Wind.", "cat", "Put out", r#"Some("8")"#] {
        assert!(transcript.contains(words), "the walk never met {words}");
    }
}
