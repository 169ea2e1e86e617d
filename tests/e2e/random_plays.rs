//! Random walks agree in `play` and on the built site.

use std::sync::LazyLock;

use fastrand::Rng;

use crate::support::random_games::scenes_game;
use crate::support::scenes::random_scenes;
use crate::support::story::Story;
use crate::support::worlds::random_world;
use crate::support::{Game, Page, counts, crawl, on_one_line};

/// `play` leaves out what the player carries. The heading of that list is read from a page, so that
/// a rewording cannot turn the check of the other list off.
static CARRIED_HEADING: LazyLock<String> = LazyLock::new(|| {
    let page = Game::new("(room hall ()) (item hat (of player))").play();
    let [(heading, _)] = page.item_lists()[..] else {
        panic!("{}", page.html)
    };
    heading.to_owned()
});

/// How much of a game a walk has compared.
struct Compared {
    steps: usize,
    items: usize,
}

fn untagged(html: &str) -> String {
    let words: String = html
        .split('<')
        .map(|part| part.split_once('>').map_or(part, |(_, words)| words))
        .collect();
    html_escape::decode_html_entities(&words).into_owned()
}

/// So that wrapping and the numbers of links make no difference.
fn letters(html: &str) -> String {
    untagged(html)
        .chars()
        .filter(|c| c.is_alphabetic())
        .collect()
}

/// Types the words of each link that the walk clicks, so in a room it is the parser that plays.
fn walk(game: &Game, rng: &mut Rng, steps: usize, context: &str) -> Compared {
    let past_message = |page: Page| {
        if page.is_message() {
            page.onward()
        } else {
            page
        }
    };
    let (mut pages, mut messages, mut lines) =
        (vec![past_message(game.play())], Vec::new(), Vec::new());
    for _ in 0..steps {
        let page = pages.last().unwrap();
        let labels = page.labels();
        let is_unique = |label: &&&str| labels.iter().filter(|other| other == label).count() == 1;
        let Some(label) = rng.choice(Vec::from_iter(labels.iter().filter(is_unique))) else {
            break;
        };
        let next = page.click(label);
        lines.push(on_one_line(&untagged(&label.replace("<p>", " "))));
        messages.push(next.message().map(str::to_owned));
        pages.push(past_message(next));
    }
    let typed = game.replies(&Vec::from_iter(lines.iter().map(String::as_str)));
    for (at, (page, reply)) in pages.iter().zip(&typed).enumerate() {
        let context = format!("{context}, after {:?}: {reply}", &lines[..at]);
        let mut offered: Vec<&str> = reply["links"]
            .as_array()
            .unwrap()
            .iter()
            .map(|link| link.as_str().unwrap())
            .collect();
        let mut linked = page.labels();
        offered.sort_unstable();
        linked.sort_unstable();
        assert_eq!(offered, linked, "{context}");
        let message = at
            .checked_sub(1)
            .and_then(|step| messages[step].as_deref())
            .unwrap_or_default();
        assert!(
            letters(reply["text"].as_str().unwrap()).starts_with(&letters(message)),
            "{context}"
        );
    }
    // Each `restore` shows the whole page, without taking a turn.
    let looking: Vec<&str> = lines
        .iter()
        .flat_map(|line| [line, "save", "restore"])
        .collect();
    let mut items = 0;
    for (page, reply) in pages[1..]
        .iter()
        .zip(game.replies(&looking).iter().skip(3).step_by(3))
    {
        items += assert_shows(page, &on_one_line(reply["text"].as_str().unwrap()), context);
    }
    Compared {
        steps: lines.len(),
        items,
    }
}

/// Gives the number of items that it looked for.
fn assert_shows(page: &Page, text: &str, context: &str) -> usize {
    let prose = if page.labels().is_empty() {
        String::new()
    } else {
        page.prose()
    };
    let heading = html_escape::decode_html_entities(page.heading());
    let start = letters(page.status().unwrap_or_default()) + &letters(&heading) + &letters(&prose);
    assert!(
        letters(text).starts_with(&start),
        "{context}: {text} is not {}",
        page.html
    );
    let lists = page
        .item_lists()
        .into_iter()
        .filter(|(heading, _)| *heading != *CARRIED_HEADING);
    let in_room: Vec<String> = lists.flat_map(|(_, items)| items).collect();
    for item in &in_room {
        assert!(text.contains(item), "{context}: no {item} in {text}");
    }
    in_room.len()
}

#[test]
fn in_random_worlds() {
    let mut items = 0;
    for seed in 0..24 {
        let world = random_world(seed, 0);
        let game = Game::new(&world);
        game.write("advgen.toml", format!("[build]\nprune = {}", seed % 4 > 0));
        let compared = walk(&game, &mut Rng::with_seed(seed), 60, &world);
        assert!(compared.steps > 0, "{world}");
        items += compared.items;
    }
    assert!(items > 1000, "only {items} items were compared");
}

#[test]
fn in_random_stories() {
    let mut steps = 0;
    for seed in 0..10 {
        let (mut rng, game) = (Rng::with_seed(seed), Game::blank());
        game.write("advgen.toml", "[game]\nstart = \"place-0\"");
        Story::random(&mut rng)
            .files()
            .iter()
            .for_each(|(name, text)| game.write(&format!("levels/{name}"), text));
        steps += walk(&game, &mut rng, 30, &format!("seed {seed}")).steps;
    }
    assert!(steps > 100, "{steps}");
}

#[test]
fn in_random_stories_with_calls_and_arrivals_pruned_or_not() {
    let mut steps = 0;
    for seed in 0..50 {
        let game = scenes_game(seed);
        game.write(
            "advgen.toml",
            format!("{}build.prune = {}", game.read("advgen.toml"), seed % 3 > 0),
        );
        steps += walk(
            &game,
            &mut Rng::with_seed(seed),
            30,
            &format!("seed {seed}"),
        )
        .steps;
    }
    assert!(steps > 120, "{steps}");
}

#[test]
fn an_edited_story_equals_a_clean_build_and_a_rewording_explores_nothing() {
    for first in [0, 1] {
        let (game, mut levels) = (scenes_game(first), random_scenes(first, 0));
        game.build();
        for seed in 2..14 {
            let (at, file) = (
                seed as usize % 3,
                format!("levels/{}", levels[seed as usize % 3].0),
            );
            for wording in [0, 7] {
                levels[at] = random_scenes(100 * first + seed, wording).swap_remove(at);
                game.write(&file, &levels[at].1);
                let [explored] = counts(&game.build(), ["levels_explored"]);
                assert!(wording == 0 || explored == 0, "seed {seed}: {levels:#?}");
                game.assert_equals_clean_build(&format!("seed {seed}, wording {wording}"));
            }
        }
        let site = game.path("site");
        assert!(crawl(&site).len() > 1);
    }
}

#[test]
fn in_the_examples() {
    for (name, game) in [
        ("sample", Game::sample()),
        ("river", Game::example("blocky-river")),
        ("lost", Game::example("lost-property")),
        ("cloak", Game::example("cloak-of-darkness")),
    ] {
        (0..4).for_each(|seed| assert!(walk(&game, &mut Rng::with_seed(seed), 80, name).steps > 4));
    }
}

#[test]
fn an_edited_world_equals_a_clean_build_and_a_rewording_explores_nothing() {
    let game = Game::new("");
    for seed in 100..106 {
        game.write("levels/game.adv", random_world(seed, 0));
        game.build();
        game.assert_equals_clean_build(&format!("seed {seed}"));
        game.write("levels/game.adv", random_world(seed, 7));
        let [explored, written] = counts(&game.build(), ["levels_explored", "written"]);
        assert!(explored == 0 && written > 0, "seed {seed}");
        game.assert_equals_clean_build(&format!("seed {seed}, reworded"));
    }
}
