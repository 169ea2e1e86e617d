//! The one table of edits that `play`, the player and `deploy` are all tested against.

use super::{HAS_CHANGED, game_of, write_source};
use crate::support::Game;

#[derive(Clone, Copy)]
pub(super) struct Case {
    pub(super) name: &'static str,
    source: &'static str,
    pub(super) clicks: &'static [&'static str],
    /// Each old text is replaced wherever it stands.
    edits: &'static [(&'static str, &'static str)],
    /// A line for the settings that comes with the edit.
    setting: &'static str,
    /// Whether the player is told that the game has changed.
    pub(super) is_told: bool,
    /// Whether the play came by its last address before, in what is now another state.
    pub(super) has_ambiguous_bookmark: bool,
    /// Words that the restored page has, and words that it has not.
    shows: &'static str,
    hides: &'static str,
    /// Words of the error that stops a deploy of pages, if one does.
    pub(super) stop: Option<&'static str>,
}

impl Case {
    pub(super) fn game(&self) -> Game {
        game_of(self.source)
    }

    pub(super) fn edit(&self, game: &Game) {
        let mut source = self.source.to_owned();
        for (old, new) in self.edits {
            assert!(source.contains(old), "{}: no {old}", self.name);
            source = source.replace(old, new);
        }
        write_source(game, &source);
        let settings = game.read("advgen.toml");
        game.write("advgen.toml", format!("{}\n{settings}", self.setting));
    }

    #[track_caller]
    pub(super) fn assert_restored(&self, text: &str) {
        let name = self.name;
        assert_eq!(text.contains(HAS_CHANGED), self.is_told, "{name}: {text}");
        // The notice may quote a choice.
        let page = text.rsplit("just before it").next().unwrap();
        assert!(page.contains(self.shows), "{name}: {text}");
        assert!(!page.contains(self.hides), "{name}: {text}");
    }
}

const INN: &str = r#"(number purse 0 9 (start 2))
(inn () "Purse" (show purse) (when cloak "Warm.")
  (once "Hear the song" (say "La.")) (once "Hear the tale" (say "Once.")) (aside "Read the sign" "Open.")
  (when (< purse 5) ("Wash up" (inc purse))) ("Take the cloak" (add cloak)) ("Leave" (go road)))
(road ("Mud.") ("Walk on" (go town)))
(town ("Lamps.") "Purse" (show purse) (when cloak "Dry.") ("Knock" (go gate)))
(gate ("A gate.") ("Wait" (go gate)))"#;

const TRIAL: &str = "VAR lied = false
-> court
=== court
The judge looks up.
* [Plead]
  A hush.
  * * [Beg] -> court.sentence
  * * [Boast]
      ~ lied = true
      -> court.sentence
* (flee) [Flee]
  * * [By the door] -> street
  * * [By the roof] -> roof
= sentence
+ [Listen] -> cell
=== street
+ [Hide in a cart] -> street
=== roof
+ [Cling on] -> roof
=== cell
- (night) {Dusk.|Midnight.|Dawn.}
* [Call the warder] -> night
* [Call the priest] -> night
+ [Pace] -> night
";

const QUIZ: &str = "VAR oaths = 0
-> quiz
=== quiz
Will you serve?
* [Yes]
  ~ oaths = 1
* [No]
- Will you fight?
* [Yes]
  ~ oaths = oaths + 2
* [No]
- (done)
+ [Sworn {oaths}] -> done
";

const USUAL: Case = Case {
    name: "",
    source: INN,
    clicks: &[],
    edits: &[],
    setting: "",
    is_told: false,
    has_ambiguous_bookmark: false,
    shows: "",
    hides: "no such words",
    stop: None,
};

#[rustfmt::skip]
pub(super) const CASES: &[Case] = &[
    Case { name: "all links reworded, with the same logic", clicks: &["Wash up", "Leave"],
        edits: &[("Wash up", "Scrub"), ("Leave", "Go out"), ("Purse", "Coins"), ("Mud", "Mire")],
        shows: "Mire.", ..USUAL },
    Case { name: "a new link before the one taken", clicks: &["Wash up", "Leave", "Walk on"],
        edits: &[("(when (< purse 5)", "(\"Jump in the well\" (go gate)) (when (< purse 5)")],
        shows: "Purse 3", ..USUAL },
    Case { name: "a link reworded, and logic changed elsewhere", clicks: &["Take the cloak", "Leave", "Walk on"],
        edits: &[("Take the cloak", "Borrow the cloak"), ("(\"Wait\" (go gate))", "(\"Wait\" (add cold))")],
        shows: "Dry.", ..USUAL },
    Case { name: "another link in the place of the one taken", clicks: &["Wash up", "Leave"],
        edits: &[("(\"Walk on\" (go town))", "(\"Walk on\" (go town)) (\"Rest\" (go road))"), ("(\"Leave\" (go road))", "(\"Burn the inn\" (add arson) (go road))")],
        is_told: true, shows: "Purse 3", hides: "Mud.", ..USUAL },
    Case { name: "the first of two like choices removed", clicks: &["Hear the song"],
        edits: &[("(once \"Hear the song\" (say \"La.\"))", "")],
        is_told: true, shows: "Hear the tale", stop: Some("mix up which choices"), ..USUAL },
    Case { name: "two like choices exchanged, with the same logic", clicks: &["Hear the song"],
        edits: &[("(once \"Hear the song\" (say \"La.\")) (once \"Hear the tale\" (say \"Once.\"))", "(once \"Hear the tale\" (say \"Once.\")) (once \"Hear the song\" (say \"La.\"))")],
        shows: "Hear the tale", hides: "Hear the song", stop: Some("mix up which choices"), ..USUAL },
    Case { name: "two like choices exchanged, and one reworded", clicks: &["Hear the song"],
        edits: &[("(once \"Hear the song\" (say \"La.\")) (once \"Hear the tale\" (say \"Once.\"))", "(once \"Hear the tale\" (say \"Once.\")) (once \"Hear a ditty\" (say \"La.\"))")],
        shows: "Hear the tale", hides: "Hear a ditty", stop: Some("mix up which choices"), ..USUAL },
    Case { name: "two like choices exchanged, and both reworded", clicks: &["Hear the song"],
        edits: &[("(once \"Hear the song\" (say \"La.\")) (once \"Hear the tale\" (say \"Once.\"))", "(once \"Hear a yarn\" (say \"Once.\")) (once \"Hear a ditty\" (say \"La.\"))")],
        is_told: true, shows: "Hear a yarn", stop: Some("mix up which choices"), ..USUAL },
    Case { name: "a link that changed nothing removed", clicks: &["Read the sign", "Leave"],
        edits: &[("(aside \"Read the sign\" \"Open.\")", "")],
        shows: "Mud.", ..USUAL },
    Case { name: "a choice gains an effect", clicks: &["Leave", "Walk on"],
        edits: &[("(\"Walk on\" (go town))", "(\"Walk on\" (go town) (set purse (+ purse 1)))")],
        shows: "Purse 3", stop: Some("“Walk on” now leaves `purse` otherwise"), ..USUAL },
    Case { name: "a new start for a number", clicks: &["Leave", "Walk on"],
        edits: &[("(start 2)", "(start 0)")],
        is_told: true, shows: "Purse 2", stop: Some("`purse` no longer starts at 2"), ..USUAL },
    Case { name: "a test of something that was forgotten", clicks: &["Take the cloak", "Leave", "Walk on", "Knock"],
        edits: &[("(\"A gate.\")", "(\"A gate.\") (when cloak \"Thief!\")")],
        shows: "Thief!", stop: Some("do not record `cloak`"), ..USUAL },
    Case { name: "visits are counted for the first time", clicks: &["Leave", "Walk on", "Knock", "Wait", "Wait"],
        edits: &[("(\"A gate.\")", "(\"A gate.\") (when (> (visits gate) 2) \"At last.\")")],
        shows: "At last.", has_ambiguous_bookmark: true, ..USUAL },
    Case { name: "a place comes between", clicks: &["Wash up", "Leave", "Walk on", "Knock"],
        edits: &[("(\"Walk on\" (go town)))", "(\"Walk on\" (go ford))) (ford (\"Water.\") (\"Knock\" (go town)))")],
        is_told: true, shows: "Water.", ..USUAL },
    Case { name: "a property renamed", clicks: &["Take the cloak", "Leave", "Walk on"],
        edits: &[("add cloak", "add cape"), ("when cloak", "when cape")],
        shows: "Dry.", ..USUAL },
    Case { name: "a vertex renamed, with no word of it", clicks: &["Leave", "Walk on"],
        edits: &[("road", "lane")],
        is_told: true, shows: "Mud.", ..USUAL },
    Case { name: "a vertex renamed", clicks: &["Hear the song", "Leave", "Walk on"],
        edits: &[("road", "lane"), ("(inn ", "(pub ")], setting: "renamed = { road = 'lane', inn = 'pub' }",
        shows: "Lamps.", ..USUAL },
    Case { name: "nested choices before those taken", source: TRIAL, clicks: &["Flee"],
        edits: &[("      -> court.sentence\n* (flee)", "      * * * [Sneer] -> court.sentence\n* (flee)")],
        shows: "By the roof", hides: "Sneer", stop: Some("would open another page"), ..USUAL },
    Case { name: "a labelled choice reworded and moved", source: TRIAL, clicks: &["Flee", "By the roof"],
        edits: &[("* (flee) [Flee]", "* [Faint] -> cell\n* (flee) [Run for it]")],
        shows: "Cling on", ..USUAL },
    Case { name: "a choice gains a label", source: TRIAL, clicks: &["Plead", "Beg", "Listen", "Call the warder"],
        edits: &[("* [Call the warder]", "* (warder) [Call the warder]")],
        shows: "Call the priest", hides: "Call the warder", ..USUAL },
    Case { name: "a sequence before another", source: TRIAL, clicks: &["Plead", "Beg", "Listen", "Pace"],
        edits: &[("{Dusk.", "{Cold.|Colder.} {Dusk."), ("+ [Pace]", "+ [{night > 1:Late|Early}] -> night\n+ [Pace]")],
        shows: "Late", ..USUAL },
    Case { name: "a variable is read for the first time", source: TRIAL, clicks: &["Plead", "Boast"],
        edits: &[("+ [Listen] -> cell", "+ [Listen] -> cell\n+ {lied} [Recant] -> cell")],
        shows: "Recant", stop: Some("`lied`"), ..USUAL },
    Case { name: "a knot renamed", source: TRIAL, clicks: &["Plead", "Beg", "Listen", "Call the priest"],
        edits: &[("court", "assizes"), ("cell", "gaol")], setting: "renamed = { court = 'assizes', cell = 'gaol' }",
        shows: "Call the warder", hides: "Call the priest", ..USUAL },
    Case { name: "a question with the same answers comes before", source: QUIZ, clicks: &["No", "Yes"],
        edits: &[("- Will you fight?", "- Will you die?\n* [Yes]\n  ~ oaths = 9\n* [No]\n- Will you fight?")],
        is_told: true, shows: "Yes", hides: "Sworn", ..USUAL },
    Case { name: "a question with the same answers is removed", source: QUIZ, clicks: &["Yes"],
        edits: &[("Will you serve?\n* [Yes]\n  ~ oaths = 1\n* [No]\n- ", "")],
        is_told: true, shows: "Yes", hides: "Sworn", ..USUAL },
];
