//! Follows links backward: gives the states from which a link leads into a set.
//!
//! The diagrams have no variables for the next state. A link's effects are substituted into the set
//! instead. Each part of a link is compiled when a search first needs it.

use std::sync::Arc;

use indexmap::IndexMap;
use oxidd::{BooleanFunction, BooleanFunctionQuant, FunctionSubst, Subst};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::abstraction::Abstraction;
use super::encoding::Encoding;
use super::flow::{FlowLink, LinkId};
use super::formula::{Formula, LinkFault};
use super::variables::{VariableId, VariableSet};
use crate::model::program::{Effect, Expr, ModifierLogic};
use crate::support::digest::Digest;
use crate::support::fingerprint::Fingerprint;
use crate::verify::diagrams::{Bounded, Halt, Set, depends_on};

pub(super) struct Model {
    pub(super) encoding: Encoding,
    links: Vec<Option<Arc<CompiledLink>>>,
    /// Equal parts of different links are compiled once. The keys are their fingerprints.
    requirements: IndexMap<Digest, Requirement, FxBuildHasher>,
    writes: IndexMap<Digest, Write, FxBuildHasher>,
    /// A substitution for each list of indexes into `writes`. OxiDD remembers its results for each.
    substitutions: FxHashMap<Vec<usize>, Subst<Set>>,
}

struct CompiledLink {
    /// These are indexes into [`Model::requirements`].
    requirements: Vec<usize>,
    /// The variables that the link gives a constant value.
    fixed: Vec<VariableId>,
    /// The states in which those variables have those values.
    fixed_values: Set,
    /// The link's other writes, as indexes into [`Model::writes`].
    writes: Vec<usize>,
}

/// Something that must be true for a link to be followed.
struct Requirement {
    formula: Formula,
    reads: VariableSet,
    states: Option<Bounded<Set>>,
}

/// A new value for a variable, which depends on the state.
struct Write {
    variable: VariableId,
    value: Expr,
    reads: VariableSet,
}

impl Model {
    pub(super) fn new(encoding: Encoding) -> Self {
        Self {
            links: vec![None; encoding.sketch.link_count()],
            encoding,
            requirements: IndexMap::default(),
            writes: IndexMap::default(),
            substitutions: FxHashMap::default(),
        }
    }

    /// The states from which a link leads into `target`, for some values of the hidden variables.
    /// `target` must depend on visible variables alone.
    pub(super) fn preimage(
        &mut self,
        id: LinkId,
        target: &Set,
        abstraction: &mut Abstraction,
    ) -> Bounded<Set> {
        if !target.satisfiable() {
            return Ok(target.clone());
        }
        self.encoding.store.checkpoint()?;
        let link = self.link(id)?;
        let mut states = self.before_effects(&link, target, abstraction)?;
        for &index in &link.requirements {
            // With none of its variables visible, a requirement could only rule out a link that is
            // never offered. That is not worth compiling it.
            let reads = &self.requirements[index].reads;
            if !reads.is_empty() && reads.is_disjoint(&abstraction.visible) {
                continue;
            }
            let required = self.required_states(index)?;
            let reads = &self.requirements[index].reads;
            states = states.and(&abstraction.hide(&self.encoding, required, reads)?)?;
        }
        let from = self.encoding.sketch.graph[id].from;
        abstraction.simplify(&self.encoding, from, states)
    }

    fn before_effects(
        &mut self,
        link: &CompiledLink,
        target: &Set,
        abstraction: &Abstraction,
    ) -> Bounded<Set> {
        let mut states = target.clone();
        if link.fixed.iter().any(|&id| abstraction.sees(id)) {
            states = states.restrict(&link.fixed_values)?;
        }
        let writes = self.writes_that_matter(link, &states, abstraction);
        if writes.is_empty() {
            return Ok(states);
        }
        let hidden = self.hidden_reads(&writes, abstraction);
        states = states.substitute(self.substitution(writes)?)?;
        Ok(states.exists(&self.encoding.cube(&hidden)?)?)
    }

    fn writes_that_matter(
        &self,
        link: &CompiledLink,
        set: &Set,
        abstraction: &Abstraction,
    ) -> Vec<usize> {
        let matters = |&index: &usize| {
            let variable = self.writes[index].variable;
            abstraction.sees(variable) && depends_on(set, self.encoding.levels(variable))
        };
        link.writes.iter().copied().filter(matters).collect()
    }

    fn hidden_reads(&self, writes: &[usize], abstraction: &Abstraction) -> VariableSet {
        let reads = writes.iter().flat_map(|&index| &self.writes[index].reads);
        reads.copied().filter(|&id| !abstraction.sees(id)).collect()
    }

    /// The hidden variables that keep a link from leading into `target` from one row, although the
    /// link's [preimage](Self::preimage) has that row.
    pub(super) fn blame(
        &mut self,
        id: LinkId,
        target: &Set,
        row: &[u64],
        abstraction: &Abstraction,
    ) -> Bounded<VariableSet> {
        let link = self.link(id)?;
        for &index in &link.requirements {
            let hidden = &self.requirements[index].reads - &abstraction.visible;
            if hidden.is_empty() {
                continue;
            }
            let required = self.required_states(index)?;
            if self.encoding.contains(&required, row) {
                continue;
            }
            // No values meet such a requirement, which a search learns once it sees any variable.
            if !required.satisfiable() {
                return Ok(hidden);
            }
            return self.fewest_to_exclude(required, hidden, row);
        }
        // The link is open, so a hidden variable must have given a visible one the wrong value.
        let writes = self.writes_that_matter(&link, target, abstraction);
        Ok(self.hidden_reads(&writes, abstraction))
    }

    /// Those of the `suspects` whose values keep a row out of a set, whatever the others are.
    fn fewest_to_exclude(
        &self,
        mut set: Set,
        suspects: VariableSet,
        row: &[u64],
    ) -> Bounded<VariableSet> {
        // The suspects with the most values are the dearest to see, so they are let off first.
        let mut suspects: Vec<VariableId> = suspects.into_iter().collect();
        suspects.sort_by_key(|&id| std::cmp::Reverse(self.encoding.levels(id).len()));
        let mut needed = VariableSet::new();
        for id in suspects {
            let without = set.exists(&self.encoding.cube(&VariableSet::from([id]))?)?;
            if self.encoding.contains(&without, row) {
                needed.insert(id);
            } else {
                set = without;
            }
        }
        Ok(needed)
    }

    fn required_states(&mut self, index: usize) -> Bounded<Set> {
        let requirement = &mut self.requirements[index];
        if let Some(known) = &requirement.states {
            return known.clone();
        }
        let states = self.encoding.states_with(&requirement.formula);
        // Any other halt may not happen again, with more time or after garbage has been collected.
        if matches!(states, Ok(_) | Err(Halt::TooManySeeds)) {
            requirement.states = Some(states.clone());
        }
        states
    }

    fn substitution(&mut self, writes: Vec<usize>) -> Bounded<&Subst<Set>> {
        if !self.substitutions.contains_key(&writes) {
            let mut levels = Vec::new();
            let mut codes = Vec::new();
            for write in writes.iter().map(|&index| &self.writes[index]) {
                levels.extend(self.encoding.bit_levels(write.variable));
                codes.extend(self.encoding.code_of(write.variable, &write.value)?);
            }
            self.substitutions
                .insert(writes.clone(), Subst::new(levels, codes));
        }
        Ok(&self.substitutions[&writes])
    }

    fn link(&mut self, id: LinkId) -> Bounded<Arc<CompiledLink>> {
        if let Some(link) = &self.links[id.0] {
            return Ok(link.clone());
        }
        let link = Arc::new(self.compile(self.encoding.sketch.graph[id])?);
        self.links[id.0] = Some(link.clone());
        Ok(link)
    }

    fn compile(&mut self, link: FlowLink) -> Bounded<CompiledLink> {
        let sketch = self.encoding.sketch.clone();
        let vertex = &sketch.machine.logic()[link.from];
        let mut compiled = CompiledLink {
            requirements: Vec::new(),
            fixed: Vec::new(),
            fixed_values: self.encoding.store.all.clone(),
            writes: Vec::new(),
        };

        let mut formulas = Formula::needed_to_show(vertex, link.modifier);
        let faults = LinkFault::all_of(&vertex[link.modifier]);
        formulas.extend(faults.into_iter().map(|fault| !fault.happens));
        for formula in formulas {
            if sketch.rules_out(link.from, &!formula.clone()) {
                continue;
            }
            let entry = self.requirements.entry(formula.fingerprint());
            compiled.requirements.push(entry.index());
            entry.or_insert_with(|| Requirement {
                reads: sketch.read_by(&formula.exprs()),
                formula,
                states: None,
            });
        }

        for (variable, value) in self.new_values(&vertex[link.modifier]) {
            if let Expr::Constant(constant) = value {
                compiled.fixed.push(variable);
                compiled.fixed_values =
                    self.encoding
                        .with_value(variable, constant, compiled.fixed_values)?;
                continue;
            }
            let entry = self.writes.entry((variable.0, &value).fingerprint());
            compiled.writes.push(entry.index());
            entry.or_insert_with(|| Write {
                variable,
                reads: sketch.read_by(&[&value]),
                value,
            });
        }
        Ok(compiled)
    }

    /// The value that a link gives to each variable that it changes.
    fn new_values(&self, modifier: &ModifierLogic) -> IndexMap<VariableId, Expr, FxBuildHasher> {
        let variables = self.encoding.sketch.variables();
        let mut values = IndexMap::default();
        for effect in modifier.effects() {
            let Effect::KeepOnly(kept) = effect else {
                continue;
            };
            for id in variables.ids() {
                if !kept.contains(variables[id].name()) {
                    values.insert(id, Expr::Constant(variables[id].start()));
                }
            }
        }
        for effect in modifier.effects() {
            if let Some(id) = effect.subject().and_then(|name| variables.id(name))
                && let Some(value) = effect.value()
            {
                values.insert(id, value);
            }
        }
        values
    }
}
