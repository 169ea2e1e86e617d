//! The forms for stories, one at a time.

use std::collections::BTreeSet;

use serde_json::json;

use crate::support::{Game, Page, assert_mentions, counts, crawl, on_one_line};

fn inline(level: &str) -> Game {
    let game = Game::new(level);
    game.write("advgen.toml", "page.messages = 'inline'");
    game
}

fn told(page: &Page) -> String {
    on_one_line(page.message().unwrap_or_default())
}

fn page_names(game: &Game) -> BTreeSet<String> {
    game.build();
    game.site()
        .into_keys()
        .filter(|path| path.ends_with(".html"))
        .collect()
}

#[track_caller]
fn findings(game: &Game) -> Vec<String> {
    let report = game.json(&["check"]);
    let line = |it: &serde_json::Value| format!("{} {}", it["code"].as_str().unwrap(), it["line"]);
    report["diagnostics"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect()
}

#[test]
fn enums_clamps_and_named_conditions() {
    let game = inline(
        r#"(enum who (ada "<i>Ada</i>") Bo) (number nerve 0 10 (clamp) (start 5)) (define bold (and keen (> total 8)))
        (define total (let ((twice (* 2 nerve))) (- twice nerve))) (define keen (= who bo))
        (a () (title "Hello <" (show who)) (show who) (show (let ((x 1)) (+ x total))) (when bold "Bold.")
          ("Swap" (set who (if keen ada bo))) ("Up" (inc nerve 9)) ("Down" (dec nerve 99)))"#,
    );
    let page = game.play();
    assert_eq!(
        [page.heading(), &page.prose()],
        ["Hello &lt; Ada", "<i>Ada</i> 6"]
    );
    assert_eq!(page.click("Swap").click("Up").prose(), "Bo 11 Bold.");
    assert_eq!(page.click("Down").prose(), "<i>Ada</i> 1");
    assert_eq!(findings(&game), [""; 0]);

    let before = page_names(&game);
    game.replace("levels/game.adv", " Bo)", r#" cy (bo "Bodil"))"#);
    assert_eq!(
        page_names(&game),
        before,
        "addresses name values, and not their positions"
    );
}

#[test]
fn an_authors_own_names_win() {
    let game = Game::new(
        r#"(define (roll a) (* a 2)) (status ("A vertex.") (when (visits use) "Held.") (show (roll 4))
          ("Take" (add visits) (add use)) ("On" (go enum))) (enum ("Another."))"#,
    );
    assert_eq!(game.play().click("Take").prose(), "A vertex. Held. 8");
}

#[test]
fn conditions_stand_in_any_text() {
    let game = inline(
        r#"(snippet dear (cond (she "Madam") (else "dear" "Sir")))
        (a () "To" (join (when she "the") (use dear) (when she "e") ":") (link (use dear) (say (when she "Only her.")))
          (choice "Bow to" (use dear) (add she) (say "Thank you," (use dear) "."))
          (choice (when she "Wink") (nop)))"#,
    );
    let page = game.play();
    assert_eq!(page.prose(), "To dear Sir: [dear Sir]");
    assert_eq!(page.labels(), ["dear\nSir", "Bow to\ndear\nSir", "…"]);
    assert_eq!(
        page.click("dear\nSir").path,
        page.path,
        "a message with nothing to say is none"
    );
    let page = page.click("Bow to\ndear\nSir");
    assert_eq!(
        [told(&page), page.prose()],
        ["Thank you, Madam.", "To theMadame: [Madam]"]
    );
    assert_eq!(told(&page.click("Madam")), "Only her.");
}

#[test]
fn conditions_among_actions_see_the_state_before_the_click() {
    let game = inline(
        r#"(number n 0 9) (status (show n))
        (a () (once "Train" (add fit))
          ("Jump" (go river) (say "You run.") (inc n) (when fit (inc n 2) (say "You fly.") (go bank)) (rem fit) (when fit (inc n))))
        (bank ()) (river ())"#,
    );
    let (weak, fit) = (
        game.play().click("Jump"),
        game.play().click("Train").click("Jump"),
    );
    assert_eq!(
        [weak.heading(), &told(&weak), weak.status().unwrap()],
        ["River", "You run.", "1"]
    );
    assert_eq!(
        [fit.heading(), &told(&fit), fit.status().unwrap()],
        ["Bank", "You run. You fly.", "4"]
    );
    assert_eq!(findings(&game), [""; 0]);
}

#[test]
fn a_once_remembers_by_what_it_does_and_not_by_its_words() {
    let game = inline(
        r#"(snippet chat (once "Chat" (say "Hm.")))
        (a () (once "Ask" (say "No.")) (once "Beg" (say "Still no.")) (once "Leave" (go b)) (use chat) ("Stay" (nop)))
        (b () (use chat) ("Back" (go a)))"#,
    );
    let page = game
        .play()
        .click("Beg")
        .click("Leave")
        .click("Chat")
        .click("Back");
    assert_eq!(page.labels(), ["Ask", "Stay"]);
    game.replace("levels/game.adv", r#"(once "Leave" (go b))"#, "");
    game.replace(
        "levels/game.adv",
        r#"(once "Ask" (say "No."))"#,
        r#"(once "Go" (go b)) (once "Enquire" (say "Nay."))"#,
    );
    assert_eq!(counts(&game.build(), ["states"]), [24]);
    assert_eq!(Page::open(&page.path).labels(), ["Enquire", "Stay"]);
}

#[test]
fn actions_happen_on_arrival_from_top_to_bottom() {
    let game = inline(
        r#"(number n 0 99 (clamp))
        (a () (inc n) (when (= n 1) (inc n 10) (say "First," (show n) ".")) (when (> n 12) "Enough." (go end)) (set n (min n 13))
          "At" (show n) ("Stay" (say "Here.")) ("Again" (go a)) ("Errand" (call errand)))
        (errand ("Out.") ("Back" (return))) (end () (show n))"#,
    );
    let page = game.play();
    assert_eq!([told(&page), page.prose()], ["First, 11.", "At 11"]);
    assert_eq!(page.click("Stay").prose(), "At 11");
    assert_eq!(page.click("Errand").click("Back").prose(), "At 11");
    let page = page.click("Again");
    assert_eq!([told(&page), page.prose()], ["", "At 12"]);
    let page = page.click("Again");
    assert_eq!([told(&page), page.prose()], ["Enough.", "13"]);
    assert_eq!(findings(&game), [""; 0]);
}

#[test]
fn passing_through_gathers_the_text_in_order_and_makes_no_page() {
    let game = Game::with_levels(vec![
        ("1.adv".into(), r#"(number n 0 3) (a ("One.") (call aside) "Three." (say "Four.") (go b)) (c ("Here.") ("Round" (say "Zero.") (go b)))"#.into()),
        ("2.adv".into(), r#"(aside (copy-from two) (return)) (two ("Two.")) (b () (when (< n 3) (inc n) (show n) (go b)) (go c) (go a))"#.into()),
    ]);
    let opening = game.play();
    assert_eq!(
        opening.message(),
        Some("One.\n<p>Two.\n<p>Three.\n<p>Four.\n<p>1\n<p>2\n<p>3")
    );
    assert!(opening.says("<div class=\"message\">"));
    assert_eq!(opening.onward().click("Round").message(), Some("Zero."));
    assert_eq!(counts(&game.build(), ["states", "pages"]), [1, 3]);
    assert_eq!(game.json(&["path", "b"])["steps"], json!([]));
    game.assert_transcript("restart | ~One. Two. Three. Four. 1 2 3\nround | Zero.");
    assert_eq!(findings(&game), [""; 0]);

    let library =
        advgen::Game::compile([("a", r#"(status "Fine") (a ("Once.") (go b)) (b ("Here."))"#)])
            .unwrap();
    let page = library.view(&library.start()).unwrap();
    assert_eq!(
        [library.opening().unwrap(), page.vertex, page.status],
        ["Once.", "b", "Fine"]
    );
}

#[test]
fn a_route_is_the_shortest_in_clicks() {
    let game = Game::new(
        r#"(a () ("Walk" (go b)) ("Ride" (go t1))) (b () ("On" (go end))) (t1 () (go t2)) (t2 () (go t3)) (t3 () (go end)) (end ())"#,
    );
    game.write("advgen.toml", "endings.win = ['end']");
    assert_eq!(game.json(&["path", "end"])["steps"], json!(["Ride"]));
    let stats = game.json(&["stats"]);
    assert_eq!(
        [
            &stats["vertexes"],
            &stats["states"],
            &stats["shortest_win"]["steps"]
        ],
        [6, 3, 1]
    );
    let map = game.json(&["map", "--format", "dot"])["map"].to_string();
    assert!(
        map.contains("passed through") && !map.contains("arrival"),
        "{map}"
    );
}

#[test]
fn a_called_scene_is_pruned_as_sharply_as_copies_of_it() {
    let callers = r#"(a () (once "Coin" (add coin)) (when coin "Rich.") ("Pray" (CALL-A)))
        (b () (when blessed "Blessed.") ("Pray" (CALL-B)))"#;
    let scene = |name: &str, exit: &str| {
        format!(
            r#"({name} () ("Kneel" (add blessed) (go {name}:2))) ({name}:2 () ("Rise" {exit}))"#
        )
    };
    let called = callers
        .replace("CALL-A", "call chapel c")
        .replace("CALL-B", "call chapel")
        + &scene("chapel", "(return)");
    let copied = callers
        .replace("CALL-A", "go one")
        .replace("CALL-B", "go two")
        + &scene("one", "(go c)")
        + &scene("two", "(go b)");
    let [called, copied] =
        [called, copied].map(|level| Game::new(level + r#"(c () ("On" (go/cut b blessed)))"#));
    assert_eq!(
        counts(&called.build(), ["states", "pages"]),
        counts(&copied.build(), ["states", "pages"])
    );
    let page = called
        .play()
        .after(&["Pray", "Kneel", "Rise", "On", "Pray", "Kneel", "Rise"]);
    assert_eq!([page.heading(), &page.prose()], ["B", "Blessed."]);
    called.assert_transcript("pray\nsave\nkneel\nrise\nrestore | ~Chapel\nkneel\nrise | ~On");
}

#[test]
fn rooms_take_actions_and_calls_by_link_and_by_typing() {
    let game = Game::new(
        r#"(passage hall E yard) (status "Yard" (show (min 2 (visits yard))))
        (room hall ("A hall.")) (room yard ("A yard.") (when (carried bell) (say "It rings.")))
        (item bell (in hall) (instead examine (call close-up))) (close-up ("Brass.") ("Enough" (return)))"#,
    );
    game.assert_transcript(
        "take bell\ne | ~It rings. [Yard 1]\nx bell | ~Brass.\nenough | ~[Yard 1] # Yard\nw\ne | ~[Yard 2]",
    );
}

#[test]
fn visits_are_counted_only_as_far_as_the_game_can_tell() {
    for (text, states, fifth) in [
        (r#"(when (> (visits a) 1) "Again.")"#, 2, "Again."),
        (r#"(when (>= (+ (visits a) 1) 4) "Often.")"#, 3, "Often."),
        (r#"(when (odd? (visits a)) "Odd.")"#, 2, "Odd."),
        (r#"(in-turn "One." "Two." "More.")"#, 3, "More."),
        (r#"(cycle "A" "B" "C")"#, 3, "B"),
        (
            r#"(in-turn "First" "Later") (cycle "a" "b") (cycle "x" "y" "z")"#,
            7,
            "Later a y",
        ),
        (r#"(show (min 6 (visits a)))"#, 6, "5"),
        (r#"(show (mod (div (visits a) 2) 2))"#, 4, "0"),
    ] {
        let game = Game::new(format!(
            r#"(define (odd? n) (= (mod n 2) 1)) (a () {text} ("Again" (go a)))"#
        ));
        assert_eq!(game.play().after(&["Again"; 4]).prose(), fifth, "{text}");
        assert_eq!(counts(&game.build(), ["states"]), [states], "{text}");
    }
}

#[test]
fn a_roll_is_the_same_in_every_release() {
    let rolls = String::from_iter((0..12).map(|n| format!(r#"(show (roll 6 (seed "door" {n})))"#)));
    assert_eq!(
        Game::new(format!("(a () {rolls})")).play().prose(),
        "4 1 1 2 6 2 3 1 2 6 6 3"
    );
}

#[test]
fn a_finding_in_a_snippet_or_a_scene_comes_once_and_only_if_it_holds_everywhere() {
    let game = Game::new(
        r#"(snippet both (when key "Key.")
          (when (and key (not key)) "Never."))
        (snippet spoken (when lamp "Lamp."))
        (a () (use both) (use spoken) ("Visit" (call scene)) ("On" (add key) (add lamp) (say (use spoken)) (go b)))
        (b () (use both) ("Visit" (call scene)) ("End" (go end)))
        (scene () (when key "Seen from b.")
          (when (> (visits end) 0) "Never.")
          ("Back" (return)))
        (lost () (inc n) (go lost:2)) (lost:2 ()) (end ()) (number n 0 1 (clamp)) (status (when (= n 1) "Never."))"#,
    );
    assert_eq!(
        findings(&game),
        ["never-true 2", "never-true 7", "unreachable-vertex 9"]
    );
}

#[test]
fn inline_messages_keep_their_addresses_and_the_status_line_is_on_every_page() {
    let game = Game::new(
        r#"(status "Key:" (cond (key "yes") (else "no")))
        (hall ("A hall.") (when key (class "lit" "a\"b")) (once "Take" (add key) (say "Got it.")) ("Out" (go yard)) ("Down" (go pit)))
        (yard ()) (pit ())"#,
    );
    let settings = "endings = { win = ['yard'], lose = ['pit'] }\npage.head = 'head.html'\n";
    game.write("advgen.toml", settings);
    game.write("head.html", "<link rel='icon' href='icon.png'>");
    let (names, message) = (page_names(&game), game.play().click("Take"));
    assert!(message.is_message());
    assert_eq!(
        [message.status().unwrap(), message.classes()],
        ["Key:\nyes", "lit a&quot;b"]
    );
    assert_eq!(
        [
            game.play().click("Out").classes(),
            game.play().click("Down").classes()
        ],
        ["ending win", "ending lose"]
    );
    assert_mentions(
        message.html.split("</head>").next().unwrap(),
        "href=\"../icon.png\"",
    );
    assert_mentions(
        game.read("site/index.html")
            .split("</head>")
            .next()
            .unwrap(),
        "href='icon.png'",
    );

    game.write("advgen.toml", format!("{settings}page.messages = 'inline'"));
    assert_eq!(page_names(&game), names);
    let page = Page::open(&message.path);
    assert_eq!(
        (told(&page), page.prose(), page.labels()),
        ("Got it.".into(), "A hall.".into(), vec!["Out", "Down"])
    );
    game.replace("levels/game.adv", "A hall.", "A lobby.");
    assert_eq!(
        counts(&game.build(), ["levels_explored", "written"]),
        [0, 3]
    );
}

#[test]
fn the_example_story_is_proved_and_can_be_won() {
    let game = Game::example("lost-property");
    let report = game.json(&["check"]);
    assert_eq!(
        [&report["diagnostics"], &report["winnable"]],
        [&json!([]), &json!(true)]
    );
    let route = game.json(&["path", "platform-two"]);
    let labels = route["steps"]
        .as_array()
        .unwrap()
        .iter()
        .map(|label| label.as_str().unwrap());
    assert_eq!(
        labels
            .fold(game.play(), |page, label| page.click(label))
            .classes(),
        "ending win"
    );
    assert!(crawl(&game.path("site")).len() > 100);
}
