//! Compiles the actions that stand in a vertex by themselves to a list of instructions, which run
//! when a player arrives.
//!
//! The actions happen from top to bottom. The first `go` that is reached is kept for last, and the
//! text above it is then told.

use std::ops::Range;

use crate::front::levels::core::{Action, Clause, ClauseTest, Die, Lowerer, Statement, Words};
use crate::front::syntax::Origin;

/// All that can happen while a player arrives at one vertex.
#[derive(Default)]
pub(super) struct Arrival {
    pub(super) instructions: Vec<Instruction>,
    pub(super) exits: Vec<Exit>,
}

pub(super) enum Instruction {
    Do(Action),
    Throw(Die),
    /// Tells the text that has been passed, so that it comes before a message or a scene.
    Tell {
        passed: Vec<PassedText>,
        /// How many texts are written before this instruction.
        text_count: usize,
    },
    /// Calls a scene, which comes back to the next instruction.
    Call(Action),
    /// Chooses the exit with this index, unless an exit has been chosen already.
    ChooseExit(usize),
    /// Goes on with the one clause whose test holds. A body is the index of its first instruction.
    Branch(Vec<Clause<usize>>),
    /// Goes on at the instruction with this index.
    SkipTo(usize),
}

/// An action that leaves the vertex.
pub(super) struct Exit {
    pub(super) action: Action,
    /// The text that is told before the action.
    pub(super) passed: Vec<PassedText>,
}

/// Text that may be told in passing, to a player who does not stay to see the page.
#[derive(Clone)]
pub(super) enum PassedText {
    Text {
        /// How many texts are written before this one.
        index: usize,
        words: Vec<Words>,
    },
    When(ClauseTest, Vec<PassedText>),
}

impl PassedText {
    /// The words of the texts whose indexes are in `range`.
    pub(super) fn words(texts: &[Self], range: &Range<usize>) -> Vec<Words> {
        let mut selected = Vec::new();
        for text in texts {
            match text {
                Self::Text { index, words } => {
                    if range.contains(index) {
                        selected.extend_from_slice(words);
                    }
                }
                Self::When(test, inner) => {
                    let inner = Self::words(inner, range);
                    if !inner.is_empty() {
                        selected.push(Words::When(test.clone(), inner));
                    }
                }
            }
        }
        selected
    }
}

impl Arrival {
    /// Gives `None` if the copies of text take the file past its limit, which is then reported at
    /// `origin`.
    pub(super) fn compile(
        cx: &mut Lowerer<'_>,
        origin: Origin,
        statements: Vec<Statement>,
    ) -> Option<Self> {
        let mut compiler = ArrivalCompiler {
            cx,
            origin,
            arrival: Self::default(),
            passed: Vec::new(),
            text_count: 0,
            is_leaving: false,
        };
        compiler.add_block(statements)?;
        Some(compiler.arrival)
    }
}

struct ArrivalCompiler<'c, 'a> {
    cx: &'c mut Lowerer<'a>,
    origin: Origin,
    arrival: Arrival,
    /// The text so far. That of a clause which is still open has no test, since the test is known
    /// to have held.
    passed: Vec<PassedText>,
    text_count: usize,
    /// Whether a player in the current block is sure to leave without seeing the page.
    is_leaving: bool,
}

impl ArrivalCompiler<'_, '_> {
    fn emit(&mut self, instruction: Instruction) {
        self.arrival.instructions.push(instruction);
    }

    /// The index that the next instruction will have.
    fn next_index(&self) -> usize {
        self.arrival.instructions.len()
    }

    /// Copies the text so far, and counts the copy toward the file's limit.
    fn copy_passed(&mut self) -> Option<Vec<PassedText>> {
        self.cx.spend(self.origin, self.text_count)?;
        Some(self.passed.clone())
    }

    /// Compiles the statements of the whole vertex, or of one clause.
    fn add_block(&mut self, statements: Vec<Statement>) -> Option<()> {
        let was_leaving = self.is_leaving;
        self.is_leaving = was_leaving || Statement::always_leave(&statements);
        let mut own_exits = Vec::new();
        for statement in statements {
            match statement {
                Statement::Text(words) => {
                    let index = self.text_count;
                    self.passed.push(PassedText::Text { index, words });
                    self.text_count += 1;
                }
                Statement::Action(action) if action.is_exit() => {
                    let exit = self.arrival.exits.len();
                    own_exits.push(exit);
                    self.emit(Instruction::ChooseExit(exit));
                    self.arrival.exits.push(Exit {
                        action,
                        passed: Vec::new(),
                    });
                }
                Statement::Action(action) => self.add_action(action)?,
                Statement::Throw(die) => self.emit(Instruction::Throw(die)),
                Statement::Conditional(clauses) => self.add_clauses(clauses)?,
            }
        }
        // An exit tells the text as far as the end of its own block.
        for exit in own_exits {
            self.arrival.exits[exit].passed = self.copy_passed()?;
        }
        self.is_leaving = was_leaving;
        Some(())
    }

    /// Compiles an action that is no exit.
    fn add_action(&mut self, action: Action) -> Option<()> {
        if self.is_leaving && (action.message.is_some() || action.is_detour()) {
            let passed = self.copy_passed()?;
            let text_count = self.text_count;
            self.emit(Instruction::Tell { passed, text_count });
        }
        if action.is_detour() {
            self.emit(Instruction::Call(action));
        } else {
            self.emit(Instruction::Do(action));
        }
        Some(())
    }

    fn add_clauses(&mut self, clauses: Vec<Clause<Vec<Statement>>>) -> Option<()> {
        let has_action = clauses
            .iter()
            .any(|clause| Statement::any_action(&clause.body));
        // The branch, and the skip after each clause, are placeholders until their indexes are
        // known.
        let start = self.next_index();
        self.emit(Instruction::Branch(Vec::new()));
        let mut branches = Vec::new();
        let mut clause_ends = Vec::new();
        let mut conditional_text = Vec::new();
        for Clause { test, body } in clauses {
            let test = test.without_mentions();
            let falls_through = !Statement::always_leave(&body);
            let outer_count = self.passed.len();
            branches.push(Clause {
                test: test.clone(),
                body: self.next_index(),
            });
            self.add_block(body)?;
            let inner_text = self.passed.split_off(outer_count);
            if falls_through && !inner_text.is_empty() {
                conditional_text.push(PassedText::When(test, inner_text));
            }
            clause_ends.push(self.next_index());
            self.emit(Instruction::SkipTo(start));
        }
        self.passed.extend(conditional_text);

        let instructions = &mut self.arrival.instructions;
        if !has_action {
            // Clauses that hold only text need no branch, since the text keeps its tests.
            instructions.truncate(start);
            return Some(());
        }
        let end = instructions.len();
        instructions[start] = Instruction::Branch(branches);
        for index in clause_ends {
            instructions[index] = Instruction::SkipTo(end);
        }
        Some(())
    }
}
