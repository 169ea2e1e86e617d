//! Random games that use every kind of form between them.

use fastrand::Rng;

use super::Game;
use super::model::Model;
use super::scenes::random_scenes;
use super::story::Story;
use super::worlds::random_world;

fn pick(rng: &mut Rng, options: &[&'static str]) -> &'static str {
    rng.choice(options).unwrap()
}

/// Fills each `?` of a template with what `part` gives.
fn fill(template: &str, mut part: impl FnMut() -> String) -> String {
    template
        .split('?')
        .map(str::to_owned)
        .reduce(|text, rest| text + &part() + &rest)
        .unwrap()
}

#[rustfmt::skip]
fn text_part(rng: &mut Rng, depth: u8) -> String {
    let leaves = [
        r#""owl""#, r#""hour""#, r#""<i>élan</i>""#, r#""“""#, r#""”""#, r#""Stop!""#, r#""""#, "a", "a", "comma",
        "semicolon", "stop", "paragraph", "deck", "deck", "(set-key mood low)", "(set-key mood high)",
    ];
    let branches = [
        "(seq ? ? ?)", "(join ? ?)", "(one-of ? ? ?)", "(weighted (3 ?) (1 ? ?))", "(maybe 0.6 ?)", "(shuffle ? ?)",
        "(if-key mood low ? ?)", "(switch-key mood (high ?) (else ?))",
    ];
    match depth {
        0 => pick(rng, &leaves).to_owned(),
        _ => fill(pick(rng, &branches), || { let less = rng.u8(..depth); text_part(rng, less) }),
    }
}

/// Its values need all 64 bits, but cannot overflow.
#[rustfmt::skip]
fn number(rng: &mut Rng, depth: u8) -> String {
    let leaves = ["n", "(- n)", "7", "-3", "(* n 9007199254740993)", "(twice n)"];
    let branches = [
        "(+ ? ?)", "(- ? ? ?)", "(* -2 ?)", "(div ? -7)", "(div ? 5)", "(mod ? -11)", "(mod ? 1000003)", "(min ? ?)",
        "(max ? ? ?)", "(abs ?)", "(if (< ? ? ?) ? ?)", "(if (or (= ? ?) (and (>= ? ?) (not (!= ? 7)))) ? ?)",
        "(if (or (> ? ?) (<= ? ?)) 1 0)", "(let ((x ?) (y (+ x 1))) (- y (twice (mod x 9))))",
    ];
    match depth {
        0 => pick(rng, &leaves).to_owned(),
        _ => fill(pick(rng, &branches), || number(rng, depth - 1)),
    }
}

/// A road whose pages are all generated text and arithmetic.
fn random_road(rng: &mut Rng) -> String {
    let road = r#"(number n -20 20) (define (twice x) (* 2 x))
        (text deck (shuffle "ace" "king" "eight"))
        (text moods (one-of (set-key mood low) (set-key mood high) "") (if-key mood high "up" ""))
        (road () (generate moods ? ? (maybe (link (maybe "door") (set n (- n)))) ? (seed n "left")) "and"
          (phrase ? a deck ? (aside deck "Only a card.") (seed (* n -9007199254740993)))
          ("On" (set n (- (mod (+ n 27) 41) 20)) (say "Mile" (show n) (generate ? deck (seed n)))) SUMS)"#;
    fill(road, || text_part(rng, 3))
        .replace("SUMS", &fill(&"(show ?) ".repeat(6), || number(rng, 3)))
}

fn random_map(rng: &mut Rng) -> String {
    let layers = fill(&format!("(layer {})", "? ".repeat(20)), || {
        pick(rng, &["0", "3", "5"]).to_owned()
    });
    format!(
        r#"(define-map (name "Hill <1>") (dimensions 5 4) (layer {}) {layers} (start 1 1)
             (square 2 1 pit ("A pit.") (dark (not lit)) (once "Strike a match" (add lit))))
           (item hat (in pit) (wearable))"#,
        "2 ".repeat(20)
    )
}

/// One game of each kind. All of them build, if they are small enough.
pub(crate) fn random_games(seed: u64) -> [Game; 7] {
    let rng = &mut Rng::with_seed(seed);
    let story = Game::with_levels(Story::random(rng).files().into_iter().collect());
    story.write(
        "advgen.toml",
        "game.start = 'place-0'\ngame.title = 'A <story>'\npage.language = 'cy'",
    );
    let (rooms, declarations) = crate::sharing::random_world(seed);
    let [road, map, small, large] = [
        random_road(rng),
        random_map(rng),
        random_world(seed, 0),
        rooms.join("\n") + &declarations,
    ]
    .map(Game::new);
    [
        story,
        Model::random(rng).project(),
        road,
        map,
        small,
        large,
        scenes_game(seed),
    ]
}

/// Half of these have their messages inline.
pub(crate) fn scenes_game(seed: u64) -> Game {
    let game = Game::with_levels(random_scenes(seed, 0));
    game.write(
        "advgen.toml",
        format!(
            "page.messages = '{}'\n",
            ["inline", "own-page"][seed as usize % 2]
        ),
    );
    game
}
