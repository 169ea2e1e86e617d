//! The short forms, beside their longhand.

use fastrand::Rng;
use serde_json::json;

use crate::support::story::Story;
use crate::support::{Game, assert_mentions, assert_same, counts, crawl};

/// Lets a player hold any mixture of `a`, `b` and `c` in the hall.
const SWITCHES: &str = r#"(yard () (() () "A" (add a)) (() () "B" (add b)) (() () "C" (add c))
                                   (() () "Clear" (go/sel yard)) (() () "In" (go hall)))"#;

#[track_caller]
fn assert_builds_alike(short: &str, long: &str) {
    let [short_site, long_site] = [short, long].map(|forms| {
        let game = Game::new(format!(
            r#"{SWITCHES} (hall ("A hall.") (() () "Out" (go yard)) {forms})"#
        ));
        game.write(
            "levels/other.adv",
            r#"(attic ("Dust.") ((a) ("A.") "" (nop)) ((b) ("B.") "" (nop)))"#,
        );
        game.clean_site()
    });
    assert_same(&short_site, &long_site, short);
}

#[test]
fn each_form_builds_the_bytes_of_its_longhand() {
    for (short, long) in [
        (r#"("Up" (go attic))"#, r#"(() () "Up" (go attic))"#),
        (
            r#"("U" (say "Creak." "Creak.") (rem a) (go attic))"#,
            r#"(() () "U" (rem/go a attic "Creak.\nCreak."))"#,
        ),
        (
            r#"("Up" (rem a) (rem b) (go attic))"#,
            r#"(() () "Up" (go/cut attic a b))"#,
        ),
        (
            r#""More." "Still more.""#,
            r#"(() ("More." "Still more.") "" (nop))"#,
        ),
        (
            r#"(when (a (not b)) "Lit." ("Up" (go attic)))"#,
            r#"((a (not b)) ("Lit.") "Up" (go attic))"#,
        ),
        (
            r#"(when a (when (not b) "Lit.") ((c) ("C.") "" (nop)))"#,
            r#"((a (not b)) ("Lit.") "" (nop)) ((a c) ("C.") "" (nop))"#,
        ),
        (
            r#"(when (or a b) "Lit.")"#,
            r#"((a) ("Lit.") "" (nop)) (((not a) b) ("Lit.") "" (nop))"#,
        ),
        (
            r#"((c (not (and a b))) () "Up" (go attic))"#,
            r#"((c (not a)) () "Up" (go attic)) ((c a (not b)) () "Up" (go attic))"#,
        ),
        (
            r#"(cond ((a b) "Both.") (a "One.") (else ("Up" (go attic))))"#,
            r#"((a b) ("Both.") "" (nop)) ((a (not b)) ("One.") "" (nop)) (((not a)) () "Up" (go attic))"#,
        ),
        (
            r#"(once "Take" (go attic) (add b))"#,
            r#"(((not b)) () "Take" (add/go b attic))"#,
        ),
        (
            r#"(aside "Read" "Keep out.")"#,
            r#"(() () "Read" (nop "Keep out."))"#,
        ),
        (
            r#"(exits (up attic (add a)) (S (say "A wall.")))"#,
            r#"(() () "U" (add/go a attic)) (() () "S" (nop "A wall."))"#,
        ),
        (
            r#"(WHEN (NOT A) (Aside "Read" "No."))"#,
            r#"(((not a)) () "Read" (nop "No."))"#,
        ),
    ] {
        assert_builds_alike(short, long);
    }
}

#[test]
fn exits_and_passages_have_all_ten_directions_and_cross_files() {
    let pairs = [
        ("N", "S"),
        ("NE", "SW"),
        ("E", "W"),
        ("SE", "NW"),
        ("U", "D"),
    ];
    for (there, back) in pairs
        .into_iter()
        .flat_map(|(one, other)| [(one, other), (other, one)])
    {
        let site = |here: &str, far: &str, third: &str| {
            let game = Game::new(format!("(quay () {here})"));
            game.write("levels/isle.adv", format!("(isle () {far})"));
            game.write("levels/third.adv", third);
            game.clean_site()
        };
        let long = site(
            &format!(r#"(() () "{there}" (go isle))"#),
            &format!(r#"(() () "{back}" (go quay))"#),
            "",
        );
        assert_same(
            &site(
                &format!("(exits ({there} isle))"),
                &format!("(exits ({back} quay))"),
                "",
            ),
            &long,
            there,
        );
        assert_same(
            &site(
                "",
                "",
                &format!("(passage quay {} isle)", there.to_lowercase()),
            ),
            &long,
            there,
        );
    }
}

#[test]
fn a_passage_gives_way_to_a_link_with_a_condition() {
    let game = Game::new(
        r#"(passage gate N keep) (gate () (when (not key) (aside "N" "Locked.")) (once "Dig" (add key))) (keep ())"#,
    );
    let gate = game.play();
    assert_eq!(
        (
            gate.click("N").prose().as_str(),
            gate.click("Dig").click("N").heading()
        ),
        ("Locked.", "Keep")
    );
    assert_eq!(game.json(&["check"])["diagnostics"], json!([]));
}

#[test]
fn a_title_is_text_and_changes_nothing_else() {
    let [short, long] =
        [r#"(title "Café <du> Port")"#, ""].map(|title| Game::new(format!("(cafe () {title})")));
    let (short_page, long_page) = (short.play(), long.play());
    assert_eq!(
        short_page.html,
        long_page.html.replace("Cafe", "Café &lt;du&gt; Port")
    );
    assert_eq!(short_page.path.file_name(), long_page.path.file_name());
}

#[test]
fn a_link_in_running_text_leads_where_its_longhand_does() {
    let game = |forms: &str| {
        Game::new(format!(
            r#"(shed ("There is a") {forms} ((lamp) () "Out" (go shed)))"#
        ))
    };
    let short = game(
        r#"(link "lamp" (add lamp) (say "Got.")) (when (not lamp) ", unlit") "." "(" (link "N" (nop)) ")" "... and" "’tis all""#,
    );
    let long = game(r#"(() () "lamp" (add lamp "Got."))"#);
    let (page, listed) = (short.play(), long.play());
    assert_eq!(
        page.prose(),
        "There is a [lamp], unlit. ([N])... and ’tis all"
    );
    assert!(!page.says("choices") && !page.says("compass"));
    let quoted = game(
        r#"(link "cat" (nop)) "’s bowl, and \"" (link "Stay" (nop)) "\" on it." "\"No\"" "’see""#,
    );
    assert_eq!(
        quoted.play().prose(),
        r#"There is a [cat]’s bowl, and "[Stay]" on it. "No" ’see"#
    );
    assert_eq!(page.click("lamp").html, listed.click("lamp").html);
}

#[test]
fn no_word_is_reserved() {
    let game = Game::new(
        r#"(number ("One.") (() () "On" (add/go when text))) (passage (copy-from number))
           (text () ((when) () "On" (add/go or define))) (define () ((or) () "On" (go passage)))"#,
    );
    assert_eq!(game.play().onward().onward().onward().prose(), "One.");
}

#[test]
fn a_condition_that_is_never_true_is_one_finding_whatever_it_holds() {
    let game = Game::new(
        r#"(hall () ("Light" (add lamp))
             (cond (lamp "Lit.")
                   ((lamp (not fed)) "Hungry." ("Eat" (add fed)) (when fed "Full.") (exits (N pantry)))))
           (pantry ())"#,
    );
    let found = game.json(&["check"])["diagnostics"].clone();
    assert_eq!(
        json!([
            found[0]["code"],
            found[0]["line"],
            found[0]["column"],
            found[1]
        ]),
        json!(["never-true", 3, 21, null])
    );
    assert_mentions(&found, "those of a `cond` that come before it");
    assert_mentions(&found, "no play reaches `pantry`");
}

#[test]
fn random_stories_play_like_their_model_pruned_or_not() {
    let mut pruned_away = 0;
    for seed in 0..40 {
        let story = Story::random(&mut Rng::with_seed(seed));
        let game = Game::with_levels(story.files().into_iter().collect());
        game.write("advgen.toml", "game.start = 'place-0'");
        let [whole] = counts(&game.build_with(&["--no-prune"]), ["states"]);
        assert_eq!(
            story.assert_plays_like(&game.path("site")) as u64,
            whole,
            "seed {seed}"
        );
        let [states, pages] = counts(&game.build(), ["states", "pages"]);
        story.assert_plays_like(&game.path("site"));
        assert_eq!(crawl(&game.path("site")).len() as u64, pages, "seed {seed}");
        game.write(
            "advgen.toml",
            "game.start = 'place-0'\nendings.win = ['place-3']",
        );
        assert_eq!(
            game.json(&["check"])["diagnostics"],
            game.json(&["check", "--no-prune"])["diagnostics"],
            "seed {seed}"
        );
        pruned_away += whole.saturating_sub(states);
    }
    assert!(pruned_away > 0, "no story had anything to prune");
}
