//! Writes open values and their formulas in the shapes that `script/values.js` describes.

use super::encode::Encoder;
use super::table::Node;
use crate::model::program::{Expr, Formula, ListType, Name, OpenDeclarations, OpenVariable, Rule};

impl Encoder {
    pub(super) fn rule(&mut self, rule: &Rule) -> Node {
        let mut parts = vec![self.formula(rule.formula())];
        let tag = match rule {
            Rule::Test(_) => "Test",
            Rule::Reseed(_) => "Reseed",
            Rule::Draw(variable, _) => {
                parts.push(self.table.text(variable.name.as_str()));
                "Draw"
            }
        };
        self.table.tagged(tag, parts)
    }

    pub(super) fn formula(&mut self, formula: &Formula) -> Node {
        let (tag, parts) = match formula {
            Formula::Constant(value) => ("Constant", vec![self.table.text(&value.spell())]),
            Formula::Read(variable) => ("Read", vec![self.table.text(variable.name.as_str())]),
            Formula::Integer(expr) => ("Integer", vec![self.expr(expr)]),
            Formula::Cases(cases) => ("Cases", vec![self.conditional(cases, Self::formula)]),
            Formula::Members(items, types) => {
                let items =
                    self.conditional(items, |this, item| this.table.text(&item.full_name()));
                let types = self.conditional(types, |this, of| this.table.text(&of.name));
                ("Members", vec![items, types])
            }
            Formula::Apply(builtin, operands) => {
                let name = self.table.text(&format!("{builtin:?}"));
                ("Apply", vec![name, self.list_of(operands, Self::formula)])
            }
        };
        self.table.tagged(tag, parts)
    }

    /// A list of things, each after its condition.
    fn conditional<T>(
        &mut self,
        all: &[(Expr, T)],
        encode: impl Fn(&mut Self, &T) -> Node,
    ) -> Node {
        self.list_of(all, |this, (test, thing)| {
            let pair = [this.expr(test), encode(this, thing)];
            this.table.list(pair)
        })
    }

    pub(super) fn declarations(&mut self, open: &OpenDeclarations) -> Node {
        let variables = self.list_of(&open.variables, |this, variable| {
            this.open_variable(variable)
        });
        let list_types = self.list_of(&open.list_types, |this, list_type| {
            this.list_type(list_type)
        });
        let fields = [
            ("variables", Some(variables)),
            ("listTypes", Some(list_types)),
            (
                "places",
                Some(self.table.texts(open.places.iter().map(|it| &**it))),
            ),
            (
                "fragments",
                Some(self.table.texts(open.fragments.iter().map(|it| &**it))),
            ),
            (
                "typed",
                Some(self.table.texts(open.typed.iter().map(Name::as_str))),
            ),
        ];
        self.table.record(fields)
    }

    fn open_variable(&mut self, variable: &OpenVariable) -> Node {
        let fields = [
            ("name", Some(self.table.text(variable.name.as_str()))),
            ("start", Some(self.table.text(&variable.start.spell()))),
            ("isFleeting", self.table.flag(variable.is_fleeting)),
        ];
        self.table.record(fields)
    }

    fn list_type(&mut self, list_type: &ListType) -> Node {
        let numbers = self.list_of(&list_type.numbers, |this, &number| {
            this.table.integer(number)
        });
        let fields = [
            ("name", Some(self.table.text(&list_type.name))),
            (
                "names",
                Some(self.table.texts(list_type.names.iter().map(String::as_str))),
            ),
            ("numbers", Some(numbers)),
        ];
        self.table.record(fields)
    }
}
