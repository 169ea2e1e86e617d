use super::*;

const LEVEL: &str = r#"(number n 0 9) (define (next x) (mod (+ x 4) 10)) (text tree (one-of "oak" "elm" "ash"))
    (room yard ("A yard.") (generate a tree (seed n)) ("Count" (set n (next n)) (say (show n))) (exits (N top)))
    (item lamp (in yard) (lightable)) (actor cat (route yard nowhere))
    (define-map (name "Hill") (dimensions 2 1) (layer 3 3) (square 1 1 top ("Wind.") ("Descend" (go yard))))"#;

#[test]
fn a_program_that_is_written_out_and_read_back_plays_the_same() {
    let [game, mut copy] = [(); 2].map(|()| Game::compile([("all.adv", LEVEL)]).unwrap());
    let json = serde_json::to_string(&game.compiled.program).unwrap();
    copy.machine = Interpreter::new(serde_json::from_str(&json).unwrap(), std::iter::empty());
    let (mut states, mut rng) = ([game.start(), copy.start()], fastrand::Rng::with_seed(1));
    let mut seen = String::new();
    for _ in 0..500 {
        let page = game.view(&states[0]).unwrap();
        assert_eq!(copy.view(&states[1]).unwrap(), page);
        let figure = |game: &Game, state| format!("{:?}", game.page(state).unwrap().figure);
        assert_eq!(figure(&copy, &states[1]), figure(&game, &states[0]));
        let link = rng.usize(..page.links.len());
        let (ours, theirs) = (
            game.step(&states[0], link).unwrap(),
            copy.step(&states[1], link).unwrap(),
        );
        assert_eq!(theirs.1, ours.1);
        seen += &format!("{page:?} {:?}", ours.1);
        states = [ours.0, theirs.0];
    }
    for words in ["oak", "elm", "Wind.", "cat", "Put out", r#"Some("8")"#] {
        assert!(seen.contains(words), "the walk never met {words}");
    }
}
