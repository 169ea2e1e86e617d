//! Carries out one command: a link, a meta command such as undo, or an action in the world.

use html_escape::encode_text;

use super::reply::Note;
use super::state::{Flow, Session};
use crate::front::language::{WordClass, Words};
use crate::front::levels::world::{Command, ItemId, Noun, Place, Verb, Verdict};
use crate::support::diagnostic::Result;
use crate::tools::play::item_tree::item_tree;
use crate::tools::play::parser::ParseError;

impl Session<'_> {
    /// Carries out one command. `chosen` has the player's answers to "which do you mean?".
    ///
    /// A link's number comes first, then a link's exact words, then the meta commands, and last the
    /// commands of the world.
    pub(super) fn execute(&mut self, typed: Words, chosen: Vec<Noun>) -> Result<Flow> {
        let named_links = self.view.links_named(&typed);
        if let Ok(number) = typed.join(" ").parse::<usize>() {
            if (1..=self.view.links.len()).contains(&number) {
                self.last_command = typed;
                return self.follow_link(number - 1);
            }
            // A number that is no link's number may still be a link's label.
            if named_links.is_empty() {
                self.last_command = typed;
                self.reject(Note::with_number(
                    "play-no-such-link",
                    number.try_into().unwrap_or(i64::MAX),
                ));
                return Ok(Flow::Stop);
            }
        }
        if !named_links.is_empty() {
            self.last_command.clone_from(&typed);
            return self.follow_one_of(&named_links, &typed);
        }
        if self.view.vocabulary.is(WordClass::Again, &typed) {
            return self.repeat_last_command(chosen);
        }
        if let Some(flow) = self.execute_meta_command(&typed)? {
            return Ok(flow);
        }
        self.last_command.clone_from(&typed);
        self.parse_and_perform(typed, chosen)
    }

    fn repeat_last_command(&mut self, chosen: Vec<Noun>) -> Result<Flow> {
        if self.last_command.is_empty() {
            self.reject(Note::plain("play-nothing-to-repeat"));
            return Ok(Flow::Stop);
        }
        let command = self.last_command.clone();
        self.choose_vocabulary(&command);
        self.execute(command, chosen)
    }

    /// Gives `None` if the words are not a meta command.
    fn execute_meta_command(&mut self, typed: &[String]) -> Result<Option<Flow>> {
        let vocabulary = self.view.vocabulary.clone();
        // In a room, "look" and "inventory" are commands of the world.
        let is_word_outside_room = !self.view.is_room() && typed.len() == 1;
        let flow = if vocabulary.is(WordClass::Undo, typed) {
            self.undo()?
        } else if vocabulary.is(WordClass::Restart, typed) {
            self.restart(None)?;
            Flow::Continue
        } else if vocabulary.is(WordClass::Quit, typed) {
            self.reply.wants_to_quit = true;
            Flow::Stop
        } else if vocabulary.is(WordClass::Help, typed) {
            self.help();
            Flow::Continue
        } else if vocabulary.is(WordClass::Links, typed) {
            self.print(&self.view.menu_html(|_| true));
            Flow::Continue
        } else if typed.join(" ") == "world tree" {
            self.print(&format!(
                "<pre>{}</pre>",
                encode_text(&item_tree(&self.view))
            ));
            Flow::Continue
        } else if is_word_outside_room && vocabulary.is(WordClass::Look, typed) {
            self.print(&self.view.page_html());
            Flow::Continue
        } else if is_word_outside_room && vocabulary.is(WordClass::Inventory, typed) {
            self.reject(Note::plain("play-no-room"));
            Flow::Stop
        } else {
            return Ok(None);
        };
        Ok(Some(flow))
    }

    /// Carries out a command of the world. Words that are none may still be part of a link's words.
    fn parse_and_perform(&mut self, typed: Words, chosen: Vec<Noun>) -> Result<Flow> {
        let parsed = self.parser(&chosen).and_then(|parser| parser.parse(&typed));
        let similar_links = self.view.links_containing(&typed);
        match parsed {
            Some(Ok(command)) => {
                // "leave" and the like may be the start of a link's words.
                let is_in_or_out = command.direction.is_some_and(|way| way.is_in_or_out());
                if !is_in_or_out || similar_links.is_empty() {
                    return self.perform(command);
                }
            }
            Some(Err(failure)) => {
                let is_question = matches!(
                    failure.error,
                    ParseError::Ambiguous(_) | ParseError::Unfinished(_)
                );
                if is_question || similar_links.is_empty() {
                    self.report_error(failure, typed, chosen)?;
                    return Ok(Flow::Stop);
                }
            }
            None => {
                let is_direction = self.view.vocabulary.going(&typed).is_some();
                if is_direction && similar_links.is_empty() && !self.view.links.is_empty() {
                    self.note(Note::plain("play-no-such-way"));
                    return Ok(Flow::Stop);
                }
            }
        }
        self.follow_one_of(&similar_links, &typed)
    }

    /// Follows the link that `typed` means, or says why there is no such one link. `candidates` has
    /// the indexes of the links that fit the words.
    pub(super) fn follow_one_of(&mut self, candidates: &[usize], typed: &[String]) -> Result<Flow> {
        let note = match *candidates {
            [only] => return self.follow_link(only),
            [] => self.no_link_note(typed),
            _ => self.which_link_note(candidates),
        };
        self.reject(note);
        Ok(Flow::Stop)
    }

    fn which_link_note(&self, candidates: &[usize]) -> Note {
        let numbered = candidates
            .iter()
            .map(|&index| format!("{} ({})", self.view.links[index].label, index + 1));
        let options = self.view.game.language().join("join-or", numbered);
        Note::with_slot("play-which-link", "options", options)
    }

    fn no_link_note(&self, typed: &[String]) -> Note {
        if self.view.links.is_empty() && !self.view.is_room() {
            return Note::plain("play-over");
        }
        let bare = self.view.vocabulary.without_articles(typed);
        if let Some(word) = bare.iter().find(|word| !self.view.any_link_has_word(word)) {
            return self.unknown_word_note(word);
        }
        if self.view.is_room() {
            Note::plain("play-no-verb")
        } else {
            Note::plain("play-no-such-words")
        }
    }

    /// Carries out a parsed command of the world.
    fn perform(&mut self, command: Command) -> Result<Flow> {
        self.record_spoken_of(&command);
        if command.direction.is_some()
            && let Some(exit) = self
                .view
                .links
                .iter()
                .position(|link| link.direction == command.direction)
        {
            return self.follow_link(exit);
        }
        let Some(scope) = &self.view.scope else {
            return Ok(Flow::Stop);
        };
        let Some(turn) = self.view.attempt(scope.cases(&command))? else {
            return Ok(Flow::Stop);
        };
        let is_silent = turn.arrival.message.is_none() && turn.arrival.state == self.view.state;
        let is_done = turn.verdict == Verdict::Done;
        let flow = self.take_turn(turn)?;

        // A page always shows its room and its items, but a player who types has to ask for them.
        match command.verb {
            Verb::Look if is_silent => self.print(&self.view.page_html()),
            Verb::Inventory if is_silent => self.print(&self.view.inventory_html()),
            Verb::Examine if is_done => {
                let contents = self.view.item_lists_html(|item| {
                    command
                        .noun
                        .is_some_and(|examined| self.is_held_by(item.id, examined.item))
                });
                self.print(&contents);
            }
            _ => {}
        }
        Ok(flow)
    }

    /// Moves a command's nouns to the end of `spoken_of`. The first noun goes last, so that "it"
    /// means that noun.
    fn record_spoken_of(&mut self, command: &Command) {
        self.spoken_of
            .retain(|noun| command.nouns().all(|named| named != *noun));
        self.spoken_of.extend(command.second);
        self.spoken_of.extend(command.noun);
    }

    /// Whether `item` is directly in or on `holder`, or is the substance that fills `holder`.
    fn is_held_by(&self, item: ItemId, holder: ItemId) -> bool {
        let place = self.view.place_of(item);
        matches!(place, Some(&Place::Item(_, parent)) if parent == holder)
            || self
                .view
                .holds(&self.view.game.world()[holder].is_full_of(item))
    }
}
