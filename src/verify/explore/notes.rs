//! What checks have worked out from one exploration, kept with it so that a later check need not
//! work it out again.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::support::digest::Digest;

/// A check leaves at most four notes on a level, so this keeps those of the last two checks.
const MAX_NOTES: usize = 8;

/// A note is found by a digest of all that it depends on besides its exploration, so a stale note
/// is never used. Notes only save work, and do not count when explorations are compared.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Notes {
    /// The most recently used note comes last.
    notes: Mutex<VecDeque<Note>>,
    #[serde(skip)]
    is_unsaved: AtomicBool,
}

#[derive(Debug, Serialize, Deserialize)]
struct Note {
    question: Digest,
    #[serde(with = "serde_bytes")]
    answer: Vec<u8>,
}

impl Notes {
    /// The answer that was noted for `question`. If there is none, `work_out` gives one to note.
    pub(crate) fn answer<T: Serialize + DeserializeOwned>(
        &self,
        question: Digest,
        work_out: impl FnOnce() -> T,
    ) -> T {
        if let Some(answer) = self.find(question) {
            return answer;
        }
        let answer = work_out();
        let note = Note {
            question,
            answer: postcard::to_stdvec(&answer).expect("plain data serializes"),
        };
        let mut notes = self.lock();
        notes.push_back(note);
        if notes.len() > MAX_NOTES {
            notes.pop_front();
        }
        self.is_unsaved.store(true, Ordering::Relaxed);
        answer
    }

    /// Whether a note was added since these were read from the cache, or last written to it.
    pub(crate) fn is_unsaved(&self) -> bool {
        self.is_unsaved.load(Ordering::Relaxed)
    }

    pub(crate) fn mark_saved(&self) {
        self.is_unsaved.store(false, Ordering::Relaxed);
    }

    fn find<T: DeserializeOwned>(&self, question: Digest) -> Option<T> {
        let mut notes = self.lock();
        let index = notes.iter().position(|note| note.question == question)?;
        let note = notes.remove(index)?;
        let answer = postcard::from_bytes(&note.answer).ok();
        notes.push_back(note);
        answer
    }

    fn lock(&self) -> MutexGuard<'_, VecDeque<Note>> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl PartialEq for Notes {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Notes {}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::{MAX_NOTES, Notes};
    use crate::support::fingerprint::Fingerprint;

    #[test]
    fn a_note_spares_its_work_until_newer_notes_push_it_out() {
        let runs = Cell::new(0);
        let square = |notes: &Notes, number: usize| {
            let answer = notes.answer(number.fingerprint(), || {
                runs.set(runs.get() + 1);
                number * number
            });
            assert_eq!(answer, number * number);
        };
        let notes = Notes::default();
        square(&notes, 7);
        assert!(notes.is_unsaved());

        let stored = postcard::to_stdvec(&notes).unwrap();
        let notes: Notes = postcard::from_bytes(&stored).unwrap();
        square(&notes, 7);
        assert_eq!(runs.get(), 1);
        assert!(!notes.is_unsaved());

        for number in 100..100 + MAX_NOTES {
            square(&notes, number);
        }
        square(&notes, 7);
        assert_eq!(runs.get(), MAX_NOTES + 2);
    }
}
