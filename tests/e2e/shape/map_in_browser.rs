//! What a reader sees of a map, on a laptop and on a phone.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::browser::Browser;
use crate::support::{Game, eventually};

const LAPTOP: [u32; 2] = [1280, 800];
const PHONE: [u32; 2] = [390, 720];
const ACT_COUNT: usize = 12;
const ROUTES: [&str; 6] = ["north", "south", "east", "west", "over", "under"];

/// A story that is wider and taller than a window. Each act branches, and then joins again.
fn long_story() -> Game {
    let mut ink = "-> act_0\n".to_owned();
    for act in 0..ACT_COUNT {
        ink += &format!("== act_{act}\n");
        for route in ROUTES {
            ink += &format!("* [Go {route}] -> the_long_and_winding_way_{route}\n");
        }
        for route in ROUTES {
            let next = act + 1;
            ink += &format!("= the_long_and_winding_way_{route}\n* [Walk on] -> act_{next}\n");
        }
    }
    Game::in_ink(&format!("{ink}== act_{ACT_COUNT}\n-> END\n"))
}

/// Rooms with many stairs between them, which no flat map can keep apart.
fn maze() -> Game {
    let mut rng = Rng::with_seed(1);
    let mut level = String::new();
    for room in 0..30 {
        level += &format!("(room r{room} (\"A cave.\") (exits");
        for direction in ["N", "E", "U", "D"] {
            level += &format!(" ({direction} r{})", (room + rng.usize(1..30)) % 30);
        }
        level += "))\n";
    }
    Game::new(level)
}

/// Opens a game's map in a frame, since a browser's window cannot be as narrow as a phone.
fn open_map(browser: &Browser, game: &Game, [width, height]: [u32; 2]) {
    game.json(&["map"]);
    game.write(
        "frame.html",
        format!(
            "<body style='margin:0'><iframe src=map.html width={width} height={height}></iframe>"
        ),
    );
    browser.send("window/rect", json!({ "width": 1400, "height": 1000 }));
    browser.open(&format!("file://{}", game.path("frame.html").display()));
    assert_eq!(browser.send("frame", json!({ "id": 0 })), Value::Null);
}

/// Chooses a place in the index, and waits for its card.
fn choose(browser: &Browser, name: &str) {
    browser.eval(&format!(
        "[...document.querySelectorAll('#index a')].find(link => link.text === '{name}').click()"
    ));
    browser.wait_for("document.querySelector(':target h3')?.innerText", name);
}

fn zoom(browser: &Browser, button: &str) {
    browser.click_on(&browser.find("css selector", button));
}

/// Whether the chosen place is wholly in the window, and clear of the bar and the card.
fn is_chosen_place_in_view(browser: &Browser) -> bool {
    let script = "() => {
        const [place, bar, card] = [':target', '.zoom', ':target aside']
            .map(selector => document.querySelector(selector).getBoundingClientRect());
        return place.left >= 0 && place.right <= innerWidth
            && place.top >= bar.bottom && place.bottom <= card.top;
    }";
    browser.call(script, json!([])) == true
}

#[test]
#[ignore = "needs a browser"]
fn in_a_browser_every_name_is_whole_and_inside_its_box() {
    let browser = Browser::start();
    open_map(&browser, &long_story(), LAPTOP);
    let script = "() => [...document.querySelectorAll('.spot')].map(spot => {
        const box = spot.querySelector('rect').getBBox();
        const fits = [...spot.querySelectorAll(':scope > text')].map(line => line.getBBox())
            .every(line => line.width <= box.width
                && line.y >= box.y && line.y + line.height <= box.y + box.height);
        const shown = [...spot.querySelectorAll('.name')].map(line => line.textContent).join('');
        return fits && shown === spot.querySelector('title').textContent.split('\\n')[0];
    })";
    let place_count = ACT_COUNT * (1 + ROUTES.len()) + 2;
    assert_eq!(
        browser.call(script, json!([])),
        json!(vec![true; place_count])
    );
}

#[test]
#[ignore = "needs a browser"]
fn in_a_browser_no_word_on_a_line_touches_a_box_or_another_word() {
    let browser = Browser::start();
    let script = "() => {
        const areas = selector =>
            [...document.querySelectorAll(selector)].map(it => it.getBoundingClientRect());
        // The halo round a word is no part of its letters.
        for (const word of document.querySelectorAll('.mark text')) word.style.stroke = 'none';
        const words = areas('.mark text');
        const all = [...words, ...areas('.spot rect')];
        const overlap = (a, b) => a !== b && a.left + 1 < b.right && b.left + 1 < a.right
            && a.top + 1 < b.bottom && b.top + 1 < a.bottom;
        const covered = words.filter(word => all.some(other => overlap(word, other)));
        return { words: words.length, covered: covered.length };
    }";
    for game in [maze(), long_story()] {
        open_map(&browser, &game, LAPTOP);
        let counts = browser.call(script, json!([]));
        assert!(counts["words"].as_u64().unwrap() > 40, "{counts}");
        assert_eq!(counts["covered"], 0);
    }
}

#[test]
#[ignore = "needs a browser"]
fn in_a_browser_choosing_a_place_lights_its_lines() {
    let browser = Browser::start();
    open_map(&browser, &long_story(), LAPTOP);
    let lit_lines = "[...document.querySelectorAll('.sheet .way')]
        .filter(line => getComputedStyle(line).strokeWidth === '3px')
        .map(line => line.textContent.split(': ')[1]).join()";
    choose(&browser, "act_3");
    choose(&browser, "act_1.the_long_and_winding_way_east");
    eventually("two lines are lit", || {
        browser.eval(lit_lines) == "Go east,Walk on"
    });
    browser.click("Close");
    eventually("no line is lit", || browser.eval(lit_lines) == "");
}

#[test]
#[ignore = "needs a browser"]
fn in_a_browser_zooming_keeps_the_chosen_place_in_view() {
    let browser = Browser::start();
    let game = long_story();
    for size in [LAPTOP, PHONE] {
        open_map(&browser, &game, size);
        choose(&browser, "act_10.the_long_and_winding_way_under");
        eventually("the place is in view", || is_chosen_place_in_view(&browser));
        for button in ["#large", "#half", "#fit", "#full"] {
            zoom(&browser, button);
            assert!(is_chosen_place_in_view(&browser), "{button} at {size:?}");
        }
    }
}

#[test]
#[ignore = "needs a browser"]
fn in_a_browser_a_phone_opens_on_the_start_at_a_size_that_can_be_read() {
    let browser = Browser::start();
    open_map(&browser, &long_story(), PHONE);
    let script = "() => {
        const name = document.querySelector('.spot.start .name');
        const area = name.getBoundingClientRect();
        const page = document.documentElement;
        return {
            letterSize: Math.round(parseFloat(getComputedStyle(name).fontSize) * name.getScreenCTM().a),
            isInView: area.left >= 0 && area.right <= innerWidth && area.bottom <= innerHeight / 2,
            pageFits: page.scrollWidth <= page.clientWidth,
        };
    }";
    assert_eq!(
        browser.call(script, json!([])),
        json!({ "letterSize": 12, "isInView": true, "pageFits": true })
    );
}
