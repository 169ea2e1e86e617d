//! Makes a version of a game that starts in the middle, so that a prover can look ahead from there.

use std::sync::Arc;

use super::Game;
use crate::front::Level;
use crate::front::levels::core::VertexOrigins;
use crate::model::machine::{Env, Interpreter, State, seed_number};
use crate::model::program::{
    Effect, Expr, Formula, Include, LevelLogic, LinkLogic, ModifierLogic, ModifierProse, Piece,
    Program, Region, Variable, VertexKind, VertexLogic, VertexName, VertexProse,
};
use crate::support::diagnostic::Span;
use crate::support::fingerprint::Shared;

/// The words of a vertex that has one link, and tells nothing.
fn silent_step() -> VertexProse {
    let link = ModifierProse {
        text: Piece::default(),
        region: Region::default(),
        link: Some(Arc::default()),
    };
    VertexProse {
        heading: Default::default(),
        description: Piece::default(),
        figure: None,
        groups: [Shared::new([link].into())].into(),
    }
}

impl Game {
    /// The new game has one more level, whose one vertex sets every variable as `state` has it. All
    /// other vertexes keep their ids. `machine` is this game's own.
    pub(crate) fn resumed_in(&self, machine: &Interpreter, state: &State) -> Self {
        let target = &self.logic(state.vertex).name;
        let name = VertexName::made_up(VertexKind::Instance {
            original: target.written().clone(),
            context: "resumed here".to_owned(),
        });
        let link = ModifierLogic {
            guard: Vec::new(),
            shows: Box::default(),
            link: Some(LinkLogic {
                target: Some(0),
                effects: self.effects_giving(machine, state),
                direction: None,
            }),
        };
        let entrance = VertexLogic {
            name: name.clone(),
            is_transient: true,
            decision: None,
            groups: [Include {
                modifiers: Shared::new([link].into()),
                first_target: 0,
            }]
            .into(),
            targets: [target.clone()].into(),
        };

        let logic = self.program.logic.with_level(LevelLogic {
            vertexes: vec![entrance],
        });
        let mut prose = self.program.prose.clone();
        prose.push(Arc::new(vec![silent_step()]));
        let mut levels = self.levels.clone();
        levels.push(Arc::new(Level {
            file: self.levels[self.levels.len() - 1].file.clone(),
            origins: vec![VertexOrigins::new(
                Span::default(),
                self.name_origin(state.vertex),
            )],
            ..Level::default()
        }));
        Self {
            program: Arc::new(Program {
                start: logic.id(&name),
                logic: Arc::new(logic),
                prose,
            }),
            unresolved: Vec::new(),
            diagnostics: Vec::new(),
            front_end: self.front_end.clone(),
            levels,
            symbols: self.symbols.clone(),
            linked: self.linked.clone(),
        }
    }

    /// The effects that turn the start of the game into `state`.
    fn effects_giving(&self, machine: &Interpreter, state: &State) -> Vec<Effect> {
        let values = machine.values(state);
        let mut effects = Vec::new();
        for (variable, _) in machine.layout().fields() {
            let value = values.read(variable);
            if value == variable.start() || *variable.name() == seed_number().name {
                continue;
            }
            effects.push(match variable {
                Variable::Property(name) => Effect::Add(name.clone()),
                Variable::Number(number) => {
                    Effect::Set(number.clone(), Arc::new(Expr::Constant(value)))
                }
            });
        }
        for variable in self.front_end.open_declarations().variables {
            let value = values.value_of(&variable).clone();
            if value != variable.start {
                effects.push(Effect::Assign(variable, Arc::new(Formula::Constant(value))));
            }
        }
        effects
    }
}
