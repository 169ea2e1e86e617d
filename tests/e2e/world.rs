//! Rooms, things, doors and actors: typed at, clicked on and checked.

use serde_json::{Value, json};

use crate::support::{Game, assert_mentions, assert_same, counts, on_one_line, text};

fn findings(game: &Game) -> Vec<(String, u64)> {
    let place = |finding: &Value| {
        (
            finding["code"].as_str().unwrap().to_owned(),
            finding["line"].as_u64().unwrap(),
        )
    };
    game.json(&["check"])["diagnostics"]
        .as_array()
        .unwrap()
        .iter()
        .map(place)
        .collect()
}

#[test]
fn cloak_of_darkness_is_won_and_lost_as_the_standard_says() {
    let game = Game::example("cloak-of-darkness");
    let ending = |start: &str| {
        let output = game.run_with_input(
            &["play"],
            format!("{start}w\nhang cloak on hook\ne and then s\nread message\n"),
        );
        assert!(output.status.success(), "{output:?}");
        on_one_line(&text(&output.stdout))
    };
    assert!(ending("").ends_with("You have won"));
    assert!(ending("n\ns\nn\ndrop cloak\ns\ne\nn\n").ends_with("You have won"));
    for blunder in [
        "w",
        "u",
        "look",
        "i",
        "wait",
        "x cloak",
        "drop cloak",
        "remove cloak",
        "read message",
        "take chair",
    ] {
        assert!(
            ending(&format!("s\n{blunder}\n{blunder}\nn\n")).ends_with("You have lost"),
            "{blunder}"
        );
    }
    let rest = [
        "N",
        "W",
        "Put the velvet cloak on the brass hook",
        "E",
        "S",
        "Read the message",
    ];
    assert!(game.play().after(&["S"]).after(&rest).says("You have won"));
    assert!(
        game.play()
            .after(&["S", "E", "Look around"])
            .after(&rest)
            .says("You have lost")
    );
    assert!(counts(&game.build(), ["pages"])[0] < 200);

    assert_eq!(
        (findings(&game), &game.json(&["check"])["allowed"]),
        (Vec::new(), &json!(1))
    );
    game.replace("advgen.toml", r#"unwinnable = ["bar"]"#, "");
    let line = game
        .read("levels/opera.adv")
        .lines()
        .position(|line| line.contains("(instead"))
        .unwrap() as u64
        + 1;
    assert_eq!(findings(&game), [("unwinnable".to_owned(), line)]);
}

#[test]
fn skerry_light_is_sound_and_its_walkthrough_can_be_typed() {
    let game = Game::example("skerry-light");
    assert_eq!(findings(&game), []);
    let path = game.json(&["path", "shining"]);
    let steps: Vec<&str> = path["steps"]
        .as_array()
        .unwrap()
        .iter()
        .map(|step| step.as_str().unwrap())
        .collect();
    let replies = game.replies(&steps);
    assert_eq!(replies.last().unwrap()["vertex"], "shining");
    assert_mentions(
        &replies[steps
            .iter()
            .position(|step| *step == "Open the tower door")
            .unwrap()
            + 1]["text"],
        "I opened the tower door.",
    );
    let tree = game.replies(&["world tree"])[1]["text"]
        .as_str()
        .unwrap()
        .to_owned();
    assert!(
        tree.lines().filter(|line| !line.contains('[')).count() >= 16,
        "{tree}"
    );
}

#[test]
fn containers_carry_and_hide_their_contents_and_nothing_gets_inside_itself() {
    let game = Game::new(
        r#"(passage shed E yard) (room shed ()) (room yard ())
           (item sack (in shed) (holds in) (rests (in tin) yard))
           (item tin (in shed) (holds in on) (closed) (rests (in sack)))
           (item seed (in tin) (rests (on tin)))
           (item case (part-of yard) (holds in) (closed) (transparent))
           (item moth (in case))"#,
    );
    game.assert_transcript(
        "x seed | [I do not know the word “seed” here.]
         open tin | You open the tin. You see a seed (in the tin).
         get seed from sack | You cannot take the seed from the sack: the seed is not there.
         get seed from tin | You take the seed from the tin.
         put seed in sack | You decide not to put the seed in the sack: that is no place for the seed.
         put seed on sack | ~nothing stays on it.
         close tin. put seed in tin | You close the tin. You cannot put the seed in the tin: it is closed.
         put seed on tin | You put the seed on the tin.
         take tin and sack
         put tin in tin | ~nothing goes inside itself.
         open tin then put tin in sack
         put sack in tin | ~nothing goes inside itself.
         i | You have a sack, a tin (open, in the sack) and a seed (on the tin).
         e | ~You see a case (closed) and a moth (in the case).
         x moth | You see nothing special about the moth.
         take moth | You cannot take the moth: it is out of reach.
         take case | You cannot take the case: it is fixed in place.
         drop sack
         world tree | shed yard sack [in] tin [in, open] seed [on] case [part-of, closed] moth [in] player [in]
         w | !seed
         take seed | [The seed is not in view.]",
    );
    let page = game.play();
    assert_eq!(page.items(), ["a sack", "a tin (closed)"]);
    assert_eq!(
        page.labels(),
        ["Take the sack", "Take the tin", "Open the tin", "E"]
    );
    let nested = page.after(&[
        "Take the sack",
        "Open the tin",
        "Take the tin",
        "Put the tin in the sack",
    ]);
    assert_eq!(
        nested.items(),
        ["a sack", "a tin (open, in the sack)", "a seed (in the tin)"]
    );
    assert!(!nested.labels().contains(&"Put the sack in the tin"));
}

#[test]
fn an_authors_move_never_puts_an_item_inside_itself() {
    Game::new(
        r#"(room shed () ("Shake" (move sack (in tin))))
           (item sack (in shed) (holds in) (rests (in tin))) (item tin (in sack) (holds in))"#,
    )
    .assert_transcript("shake\nworld tree | shed sack [in] tin [in] player [in]\ntake tin\nshake\ni | You have a sack (in the tin) and a tin.");
}

#[test]
fn light_decides_what_is_seen() {
    let game = Game::new(
        r#"(room mine ("Coal.") (dark) (when dark "Water drips."))
           (plan (copy-from mine))
           (item pick (in mine) (description "Blunt."))
           (item chart (of player) (reads (go plan)))
           (item lamp (of player) (lightable) (rests (in jar) (in tin)))
           (item jar (of player) (holds in) (open) (transparent))
           (item tin (of player) (holds in) (open))"#,
    );
    game.assert_transcript(
        "look | # Mine It is too dark to see. Water drips.
         take pick | [I do not know the word “pick” here.]
         read chart | You cannot read the chart: it is too dark.
         light lamp | You light the lamp. # Mine Coal. You see a pick.
         light lamp | You cannot light the lamp: it is lit already.
         put lamp in jar, close jar, x pick | ~Blunt.
         open jar, take lamp, put lamp in tin, close tin | ~too dark
         open tin | ~Coal.
         turn lamp off | ~You put out the lamp.
         turn on lamp then read chart | ~# Plan Coal.",
    );
    assert_eq!(
        game.play().items(),
        ["a chart", "a lamp", "a jar (open)", "a tin (open)"]
    );
}

#[test]
fn a_door_is_seen_and_locked_from_both_sides() {
    let game = Game::new(
        r#"(room gully () (blocked N "The crack {is} too narrow.")) (room crypt ())
           (door grate (between gully D crypt) (locked-by iron-key))
           (item iron-key (in gully)) (item tin-key (of player))"#,
    );
    game.assert_transcript(
        "n | The crack is too narrow.
         e | You decide not to go east: there is no way.
         d | You find the grate locked.
         open grate | You cannot open the grate: it is locked.
         unlock grate | You cannot unlock the grate: you carry no key that fits.
         take iron key
         unlock grate with tin key | You cannot unlock the grate with the tin key: it does not fit.
         unlock grate with iron key | You unlock the grate with the iron key.
         open grate | You open the grate.
         open grate | You cannot open the grate: it is open already.
         lock grate | You cannot lock the grate: it is open.
         go through grate | # Crypt You see a grate (open). Exits: up.
         close grate and lock it | You close the grate. You lock the grate.
         u | You find the grate locked.",
    );
    assert!(game.play().click("N").says("The crack is too narrow."));
    assert_eq!(
        game.play()
            .after(&[
                "Take the iron key",
                "Unlock the grate",
                "Open the grate",
                "D"
            ])
            .heading(),
        "Crypt"
    );
}

#[test]
fn substances_come_from_sources_and_travel_in_vessels() {
    Game::new(
        r#"(passage well E bed) (room well ()) (room bed () (when (carried water) "Something sloshes."))
           (substance water) (substance oil (instead drink "No."))
           (item spring (part-of well) (source water))
           (item flask (of player) (vessel water oil) (full-of oil)) (item cup (of player) (vessel water))
           (item bean (part-of bed) (after (pour water bean) "It shoots up." (add grown)) (when grown (instead climb (go sky))))
           (sky ())"#,
    )
    .assert_transcript(
        "take water | You cannot take the water: it needs something to be carried in.
         fill flask with water | You cannot fill the flask with the water: the flask is full.
         drink from flask | No.
         pour oil into cup | You pour the oil on the cup.
         fill flask from spring | You fill the flask with the water.
         e | ~Something sloshes.
         fill cup | ~there is not enough
         pour water into cup | You pour the water into the cup.
         i | You have a flask, a cup and some water (in the cup).
         climb bean | You climb the bean, but nothing comes of it.
         empty cup over bean | It shoots up.
         i | You have a flask and a cup.
         climb bean | # Sky",
    );
}

const BUTLER: &str = r#"(passage hall E pantry) (room hall () (blocked N "Not now.")) (room pantry ())
    (item vase (in hall) (when (here butler) (prevent take "{the butler} {cough}.")))
    (item hat (on player) (rests (of butler)))
    (actor butler (pronoun he) (says "“Sir.”") (route (hall "{the butler} {dust}.") pantry pantry))"#;

#[test]
fn a_failure_takes_a_turn_but_a_refusal_or_a_look_does_not() {
    let game = Game::new(BUTLER);
    game.assert_transcript(
        "n | Not now.
         drop hat | You decide not to drop the hat: this is no place for it.
         x vase | You see nothing special about the vase.
         look | ~The butler dusts.
         take vase | The butler coughs. The butler leaves.
         wear hat | You cannot wear the hat: you are wearing it already.
         wait | Time passes. The butler arrives. The butler dusts.
         talk to butler | “Sir.” The butler leaves.
         take vase | You take the vase.
         take off hat | ~You take off the hat. The butler arrives.
         give vase to butler | ~You cannot give the vase to the butler: he does not want the vase.
         e | ~You see a butler.
         give the butler the hat | ~You give the hat to the butler.
         w, wait, wait, take hat | ~someone else has it.",
    );
    assert_eq!(
        game.play().after(&["N"]).items(),
        ["a vase", "a butler", "a hat (worn)"]
    );
    assert_eq!(
        game.play().after(&["Take the vase"]).items(),
        ["a vase", "a hat (worn)"]
    );
}

#[test]
fn a_script_runs_once_waits_for_its_cue_and_acts_after_the_player() {
    let game = Game::new(
        r#"(room lawn () (once "Clap" (add clapped)) (when robbed "Feathers."))
           (item ring (in lawn) (rests (of magpie)))
           (actor magpie (script (nowhere (until clapped)) lawn
             (nowhere (when (not (carried ring)) (move ring magpie) (add robbed)))))"#,
    );
    game.assert_transcript(
        "z | Time passes.
         clap | ~You see a ring and a magpie.
         take ring | You take the ring. The magpie leaves.
         z, z, z, look | !Feathers
         undo. undo
         restart. clap. z. look | ~Feathers.
         x ring | [The ring is not in view.]",
    );
    assert!(game.play().after(&["Clap", "Wait"]).says("Feathers"));
    assert!(
        !game
            .play()
            .after(&["Clap", "Take the ring", "Wait"])
            .says("Feathers")
    );
}

#[test]
fn authors_add_verbs_and_reactions() {
    let game = Game::new(
        r#"(number wishes 0 2)
           (verb rub (words "rub" "polish")) (verb tie (joined-by "to" "round"))
           (verb sniff (alone) (kind sense) (instead sniff "Sand."))
           (room tomb () (when tied (prevent configure "The rope is in the way.")) (when tied ("Cut" (rem tied))))
           (item lamp (in tomb)
             (cond ((< wishes 2) (instead rub "Wish" (show wishes) "." (inc wishes))) (else (refuse rub "Enough.")))
             (after take "It is warm."))
           (item rope (of player) (instead (tie rope lamp) "Knotted." (add tied)))"#,
    );
    game.assert_transcript(
        "polish lamp | Wish 1.
         g | Wish 2.
         rub it | Enough.
         rub rope | You rub the rope, but nothing comes of it.
         sniff | Sand.
         tie rope round lamp | ~Knotted.
         take lamp | The rope is in the way.
         cut
         take lamp | It is warm.
         i | You have a lamp and a rope.",
    );
    assert_eq!(
        game.play().labels(),
        [
            "Take the lamp",
            "Rub the lamp",
            "Tie the rope to the lamp",
            "Sniff"
        ]
    );
}

#[test]
fn what_the_player_knows_is_kept_apart_from_what_is_true() {
    let game = Game::new(
        r#"(room market () (once "Search the straw" (add searched)))
           (item purse (in market) (holds in) (known searched))
           (item slug (name "lead slug") (in purse) (description "Grey.")
             (seems (not bitten) (name "gold coin") (instead use "It bends." (add bitten))))"#,
    );
    game.assert_transcript(
        "x purse | [I do not know the word “purse” here.]
         x coin | [I do not know the word “coin” here.]
         world tree | market purse [in] slug [in] player [in]
         search straw | ~You see a purse and a gold coin (in the purse).
         take slug | [I do not know the word “slug” here.]
         take coin. x it | You take the gold coin. You see nothing special about the gold coin.
         use coin | It bends. You have a lead slug.
         x slug | Grey.",
    );
    assert!(!game.play().says("purse"));
    assert!(!game.play().after(&["Search the straw"]).says("slug"));
}

#[test]
fn an_item_rests_only_where_it_is_allowed_and_stats_says_what_that_costs() {
    let level = |rests: &str| {
        format!(
            "(passage a E b) (passage b E c) (room a ()) (room b ()) (room c ()) (item lamp (in a) (lightable) {rests})"
        )
    };
    for (rests, places) in [
        ("(fixed)", 1),
        ("", 2),
        ("(rests c)", 3),
        ("(rests anywhere)", 4),
    ] {
        let stats = Game::new(level(rests)).json(&["stats"]);
        assert_eq!(stats["states"], 3 * places * 2, "{rests}");
        let costs = stats["items"].as_array().unwrap();
        assert_eq!(
            (costs.len(), &costs[0]["name"], &stats["properties"]),
            (1, &json!("lamp"), &json!([]))
        );
    }
    assert_mentions(text(&Game::new(level("")).run(&["stats"]).stdout), "Item");
    let game = Game::new(level("(rests anywhere)"));
    game.write("advgen.toml", "[build]\nmax-pages = 10");
    assert_mentions(&game.error()["hints"], "may rest in multiplies the pages");
}

#[test]
fn bookmarks_outlast_new_places_and_a_new_order() {
    let names = |level: &str| {
        let game = Game::new(level);
        game.write("advgen.toml", "[game]\nstart = \"a\"");
        game.build();
        game.site()
            .into_keys()
            .collect::<std::collections::BTreeSet<_>>()
    };
    let before =
        names("(room a ()) (item peg (part-of a) (holds on)) (item hat (in a) (rests (on peg)))");
    let after = names(
        "(item hat (in a) (wearable) (rests (in tub) (on peg))) (item tub (in a) (holds in) (fixed)) (item peg (part-of a) (holds on)) (room a ())",
    );
    assert!(before.is_subset(&after) && before.len() < after.len());
}

#[test]
fn a_world_keeps_its_state_through_other_vertexes_and_files() {
    let game = Game::new(r#"(room hall () ("Doze" (go dream))) (item hat (in hall))"#);
    game.write(
        "levels/later.adv",
        r#"(dream () ((carried hat) ("A hat floats by.") "" (nop)) ("Wake" (go/sel hall)))"#,
    );
    let dream = game.play().after(&["Take the hat", "Doze"]);
    assert!(dream.says("A hat floats by.") && dream.items().is_empty());
    assert!(dream.after(&["Wake"]).labels().contains(&"Drop the hat"));
}

#[test]
fn findings_point_at_the_authors_lines_and_come_once() {
    let game = Game::new(
        r#"(passage a E b) (room a () (when (open safe) (prevent any "Alarm.")))
           (room b () (exits (D pit)))
           (item safe (part-of a) (holds in) (locked))
           (item gem (in safe))
           (item pass (of player) (rests (of cat))
             (when wet (description "Soggy."))
             (instead (use pass safe) "No slot.")
             (instead (use pass cat) "Never together."))
           (actor cat (nowhere))
           (room pit () (when (carried pass) ("Show it" (go out))))
           (item shelf (part-of b) (holds on))
           (out ())"#,
    );
    game.write("advgen.toml", "[endings]\nwin = [\"out\"]");
    let expected = [
        ("never-true", 1),
        ("never-true", 4),
        ("never-added", 6),
        ("never-true", 8),
    ];
    assert_eq!(
        findings(&game),
        expected.map(|(code, line)| (code.to_owned(), line))
    );
    assert_eq!(
        game.json(&["check"])["diagnostics"][1]["message"],
        "no player ever sees `gem`"
    );
    assert_eq!(
        game.json(&["check"])["diagnostics"],
        game.json(&["check", "--no-prune"])["diagnostics"]
    );
    game.write(
        "advgen.toml",
        "[allow]\nnever-true = [\"gem\", \"pass\"]\nnever-added = true",
    );
    assert_eq!(findings(&game).len(), 1);
}

#[test]
fn names_stay_text_and_a_world_reads_the_same_however_it_is_saved() {
    let level = "(room café (\"{actor} {sit}.\"))\n(item pâté (name \"<b>\\\"R&D\\\" {tin}\") (in café) (description \"Cold.\"))\n";
    let game = Game::new(level);
    let page = game.play();
    assert!(
        !page.says("<b>")
            && page.says("aria-label=\"Take the &lt;b&gt;&quot;R&amp;D&quot; {tin}\""),
        "{}",
        page.html
    );
    assert!(
        page.click(page.labels()[1])
            .says("You take the &lt;b&gt;\"R&amp;D\" {tin}.")
    );
    let shouted = level
        .replace("room café", "ROOM CAFÉ")
        .replace("(item", "(Item")
        .replace("(in", "(IN")
        .replace("(name", "(Name");
    let other = Game::new(format!("\u{feff}{}", shouted.replace('\n', "\r\n")));
    other.build();
    assert_same(&other.site(), &game.site(), "saved on Windows");
}

#[test]
fn the_worlds_words_stay_free_in_a_game_without_one() {
    let game = Game::new(
        r#"(room ("{actor} {keep}") ((open door) ("Both.") "" (nop)) ("Push" (add open) (add door) (add dark) (go item)))
           (item () (when (dark) ("Back" (go room))))"#,
    );
    assert_eq!(
        game.play().after(&["Push", "Back"]).prose(),
        "{actor} {keep} Both."
    );
}

#[test]
fn the_vessel_that_is_named_is_the_one_poured() {
    let game = Game::new(
        "(room shed ()) (substance oil)
         (item jug (of player) (vessel oil) (full-of oil)) (item cup (of player) (full-of oil))",
    );
    game.assert_transcript(
        "empty cup | You pour out the oil.
         look in jug | ~You have some oil (in the jug).
         drink from jug | You drink a little of the oil.
         fill cup from jug | You pour the oil into the cup.
         x jug | !oil
         pour oil from jug | ~you are not carrying any.
         pour the oil from the cup into the jug | You pour the oil into the jug.",
    );
    assert_eq!(
        game.play()
            .after(&["Pour out the oil from the cup"])
            .items(),
        ["a jug", "a cup", "some oil (in the jug)"]
    );
}

#[test]
fn a_door_takes_the_place_of_a_passage() {
    Game::new("(room a ()) (room b ()) (passage a N b) (door gate (between a N b) (locked))")
        .assert_transcript("n | You find the gate locked.");
}

#[test]
fn an_after_for_many_verbs_joins_the_items_own() {
    Game::new(
        r#"(room a () (after any "Tick.") (after take "Rustle."))
           (item pen (in a) (after take "Ink." (add stained))) (item cap (in a))
           (actor player (name "Ada") (when stained (description ("Inky."))))"#,
    )
    .assert_transcript("take pen | ~Ink. Tick.\ntake cap | Rustle. Tick.\ndrop cap | You drop the cap. Tick.\nlinks | ~Examine yourself");
}

#[test]
fn a_misspelling_that_hides_a_key_is_blamed_for_the_locked_wing() {
    let game = Game::new(
        "(room a ()) (room b ()) (door gate (between a N b) (locked-by key))
         (item key (in a) (known fonud))",
    );
    let check = game.json(&["check"]);
    let all = check["diagnostics"].as_array().unwrap();
    assert!(
        all.iter()
            .all(|finding| finding["code"] != "unreachable-vertex"),
        "{check}"
    );
    assert_mentions(&check, "as a result, no play reaches `b`");
}

#[test]
fn a_check_says_what_keeps_a_room_or_a_key_out_of_reach() {
    let locked_in =
        "(room a ()) (room b ()) (door d (between a N b) (locked-by k)) (item k (in b))";
    assert_mentions(
        Game::new(locked_in).json(&["check"]),
        "it starts in `b`, which no play reaches",
    );
    let blocked = r#"(passage a N b) (room a () (blocked N "Never.")) (b ())"#;
    assert_mentions(
        Game::new(blocked).json(&["check"]),
        "each passage to `b` is always blocked",
    );
}
