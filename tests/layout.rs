//! Holds the source to its layout: no import points up, and none runs in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use syn::visit::{self, Visit};
use walkdir::WalkDir;

/// The groups of `src`, from the bottom up. A group may use only itself and those before it.
const GROUPS: [&str; 8] = [
    "support", "model", "front", "verify", "output", "build", "tools", "cli",
];

/// A module on the left must not use the one on the right, though the groups would allow it.
const FORBIDDEN: [(&str, &str); 9] = [
    ("verify", "front::ink"),
    ("verify", "front::levels"),
    ("output", "front::ink"),
    ("output", "verify::analysis"),
    ("output", "verify::symbolic"),
    ("tools", "front::syntax"),
    ("cli", "front::syntax"),
    ("cli", "front::levels"),
    ("cli", "front::ink"),
];

/// Each of these crates belongs to a few parts of the source.
const CRATE_HOMES: [(&str, &[&str]); 6] = [
    ("clap", &["cli"]),
    ("salsa", &["build::queries"]),
    ("sled", &["output::site"]),
    ("lexpr", &["front::syntax"]),
    (
        "oxidd",
        &["verify::diagrams", "verify::symbolic", "verify::backward"],
    ),
    ("html5gum", &["support::html"]),
];

/// The only modules that may use each other.
const ALLOWED_CIRCLES: [&str; 1] = [
    // Forms nest: the lowerer calls an extension, which lowers its own parts with the lowerer.
    "front::levels::core::extension, front::levels::core::lowerer",
];

/// The names from the crate's root down to a module or an item.
type Segments = Vec<String>;

/// What one file declares and names.
#[derive(Default)]
struct Module {
    /// Each name that a `use` brings in, with the path that it stands for.
    imports: BTreeMap<String, Segments>,
    /// The paths that the file's own code depends on. A `pub use` only passes a name on, so it is
    /// not among them.
    mentions: Vec<Segments>,
}

impl Module {
    fn add_imports(&mut self, tree: &syn::UseTree, mut path: Segments, is_private: bool) {
        let (last, name) = match tree {
            syn::UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.add_imports(&step.tree, path, is_private);
            }
            syn::UseTree::Group(group) => {
                for item in &group.items {
                    self.add_imports(item, path.clone(), is_private);
                }
                return;
            }
            syn::UseTree::Glob(_) => return self.mentions.push(path),
            syn::UseTree::Name(name) => (&name.ident, &name.ident),
            syn::UseTree::Rename(rename) => (&rename.ident, &rename.rename),
        };
        if last != "self" {
            path.push(last.to_string());
        }
        let mut name = name.to_string();
        if name == "self" {
            name = path.last().unwrap().clone();
        }
        if is_private {
            self.mentions.push(path.clone());
        }
        // A macro is exported by a `use` of its bare name.
        if path != [name.clone()] {
            self.imports.insert(name, path);
        }
    }
}

impl<'ast> Visit<'ast> for Module {
    fn visit_item_use(&mut self, item: &'ast syn::ItemUse) {
        let is_private = matches!(item.vis, syn::Visibility::Inherited);
        self.add_imports(&item.tree, Vec::new(), is_private);
    }

    fn visit_path(&mut self, path: &'ast syn::Path) {
        let segments: Segments = path
            .segments
            .iter()
            .map(|segment| segment.ident.to_string())
            .collect();
        // A lone name in lower case is most often a local variable.
        if segments.len() > 1 || segments[0].starts_with(char::is_uppercase) {
            self.mentions.push(segments);
        }
        visit::visit_path(self, path);
    }

    /// `pub(in path)` names a module without depending on it.
    fn visit_visibility(&mut self, _: &'ast syn::Visibility) {}

    /// The only inline modules are unit tests.
    fn visit_item_mod(&mut self, _: &'ast syn::ItemMod) {}
}

#[derive(Default)]
struct Crate {
    modules: BTreeMap<Segments, Module>,
}

impl Crate {
    fn read_source() -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        let mut source = Self::default();
        for entry in WalkDir::new(&root) {
            let file = entry.unwrap().into_path();
            let name = file.strip_prefix(&root).unwrap().to_string_lossy();
            let name = name.replace('\\', "/");
            if name.ends_with(".rs") && name != "main.rs" && !name.ends_with("/tests.rs") {
                source.add(&name, &std::fs::read_to_string(&file).unwrap());
            }
        }
        source
    }

    fn add(&mut self, file: &str, text: &str) {
        let names = file.trim_end_matches(".rs").split('/');
        let path = names.filter(|name| !["mod", "lib"].contains(name));
        let mut module = Module::default();
        module.visit_file(&syn::parse_file(text).unwrap());
        self.modules
            .insert(path.map(String::from).collect(), module);
    }

    /// The module that defines what `path` names, through any re-exports. Another crate's item has
    /// none.
    fn defining_module(&self, from: &Segments, path: &[String]) -> Option<Segments> {
        let mut here = from.clone();
        for (index, name) in path.iter().enumerate() {
            let child = [&here[..], std::slice::from_ref(name)].concat();
            let import = self.modules[&here].imports.get(name);
            if name == "crate" {
                here.clear();
            } else if name == "super" {
                here.pop();
            } else if name == "self" {
                continue;
            } else if self.modules.contains_key(&child)
                && (import.is_none() || index + 1 < path.len())
            {
                here = child;
            } else if index == 0
                && import.is_some_and(|import| import[0] == *name)
                && !self.modules.contains_key(&child)
            {
                // This is another crate's item that has the crate's own name.
                return None;
            } else if let Some(import) = import {
                let rest = &path[index + 1..];
                return self.defining_module(&here, &[import, rest].concat());
            } else {
                return (index > 0).then_some(here);
            }
        }
        // A module's name alone uses nothing in it.
        None
    }

    /// Each pair of a module and another whose items it uses.
    fn dependencies(&self) -> BTreeSet<(Segments, Segments)> {
        let mut dependencies = BTreeSet::new();
        for (from, module) in &self.modules {
            for path in &module.mentions {
                if let Some(to) = self.defining_module(from, path)
                    && to != *from
                {
                    dependencies.insert((from.clone(), to));
                }
            }
        }
        dependencies
    }

    fn upward_imports(&self) -> Vec<String> {
        // The crate's root is above every group.
        let height = |module: &Segments| match module.first() {
            Some(group) => GROUPS.iter().position(|known| known == group).expect(group),
            None => GROUPS.len(),
        };
        let mut faults = Vec::new();
        for (from, to) in self.dependencies() {
            if height(&to) > height(&from) {
                faults.push(format!("{} uses {}", from.join("::"), to.join("::")));
            }
        }
        faults
    }

    /// The files and folders that lie side by side in one folder, and use each other in a circle.
    fn circles(&self) -> Vec<String> {
        let mut edges = Vec::new();
        for (from, to) in self.dependencies() {
            let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
            let neighbour = |module: &Segments| module[..module.len().min(shared + 1)].join("::");
            let label = |module: &Segments| {
                if module.len() == shared {
                    neighbour(module) + "::mod"
                } else {
                    neighbour(module)
                }
            };
            edges.push((label(&from), label(&to)));
        }
        let graph: DiGraphMap<&str, ()> = edges.iter().map(|(a, b)| (&a[..], &b[..])).collect();
        let mut circles = Vec::new();
        for mut members in kosaraju_scc(&graph) {
            if members.len() > 1 {
                members.sort_unstable();
                circles.push(members.join(", "));
            }
        }
        circles.sort();
        circles
    }
}

fn is_within(module: &Segments, outer: &str) -> bool {
    let outer: Segments = outer.split("::").map(String::from).collect();
    module.starts_with(&outer)
}

#[test]
fn no_import_points_up() {
    let faults = Crate::read_source().upward_imports();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn no_files_or_folders_use_each_other_in_a_circle() {
    assert_eq!(Crate::read_source().circles(), ALLOWED_CIRCLES);
}

#[test]
fn no_module_names_what_it_must_not_know() {
    let source = Crate::read_source();
    let mut faults = BTreeSet::new();
    for (from, module) in &source.modules {
        for path in &module.mentions {
            let mut fault =
                || faults.insert(format!("{} names {}", from.join("::"), path.join("::")));
            for (outer, forbidden) in FORBIDDEN {
                if is_within(from, outer) && is_within(path, &format!("crate::{forbidden}")) {
                    fault();
                }
            }
            for (dependency, homes) in CRATE_HOMES {
                if path[0] == dependency && !homes.iter().any(|home| is_within(from, home)) {
                    fault();
                }
            }
        }
    }
    assert!(faults.is_empty(), "\n{}", Vec::from_iter(faults).join("\n"));
}

#[test]
fn faults_are_seen_through_re_exports_and_inline_paths() {
    let mut source = Crate::default();
    source.add("lib.rs", "");
    source.add("cli/mod.rs", "pub(crate) use printer::Printer;");
    source.add("cli/printer.rs", "use crate::model::Name;");
    source.add("model/mod.rs", "pub(crate) use name::Name;");
    source.add("model/name.rs", "fn show(_: super::expr::Expr) {}");
    source.add("model/expr.rs", "use super::Name;");
    assert!(source.upward_imports().is_empty());
    assert_eq!(source.circles(), ["model::expr, model::name"]);

    source.add("model/expr.rs", "fn print(_: crate::cli::Printer) {}");
    assert_eq!(source.upward_imports(), ["model::expr uses cli::printer"]);
    assert_eq!(source.circles(), ["cli, model"]);
}
