//! The rules of `docs/design.md` on who may import whom, and on matches that must be exhaustive.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{ExprMatch, ItemImpl, ItemMod, ItemUse, Pat, UseTree};

use crate::support::file;

const PIPELINE: [&str; 14] = [
    "text",
    "json",
    "outcome",
    "shape",
    "validate",
    "tell",
    "read",
    "ground",
    "telemetry",
    "guard",
    "define",
    "extract",
    "tools",
    "testing",
];

/// The enums that a new form or rule adds a case to.
const OWN_ENUMS: [&str; 9] = [
    "Form",
    "Rule",
    "Condition",
    "Rest",
    "Selector",
    "Absence",
    "Precision",
    "Comparison",
    "Demand",
];

type Module = Vec<String>;

/// What one source file says.
#[derive(Default)]
struct Facts {
    module: Module,
    /// Each path of the crate that it names, from the crate's root.
    paths: BTreeSet<Module>,
    /// For each name that it takes from a module of its own, that module.
    exports: BTreeMap<String, String>,
    wildcards: Vec<String>,
    is_in_own_enum: bool,
}

impl Facts {
    fn of(module: Module, source: &str) -> Self {
        let mut facts = Self { module, ..Self::default() };
        facts.visit_file(&syn::parse_file(source).unwrap());
        facts
    }

    fn note(&mut self, path: &[String]) {
        let supers = path.iter().take_while(|name| *name == "super").count();
        if path[0] == "crate" && path.len() > 1 {
            self.paths.insert(path[1..].to_vec());
        } else if supers > 0 && path.len() > supers {
            self.paths
                .insert([&self.module[..self.module.len() - supers], &path[supers..]].concat());
        } else if let [module, name] = path {
            self.exports.insert(name.clone(), module.clone());
        }
    }

    fn note_tree(&mut self, start: &[String], tree: &UseTree) {
        let with = |name: &syn::Ident| [start, &[name.to_string()]].concat();
        match tree {
            UseTree::Path(path) => self.note_tree(&with(&path.ident), &path.tree),
            UseTree::Name(name) => self.note(&with(&name.ident)),
            UseTree::Rename(rename) => self.note(&with(&rename.ident)),
            UseTree::Glob(_) => self.note(start),
            UseTree::Group(group) => {
                group.items.iter().for_each(|tree| self.note_tree(start, tree))
            }
        }
    }

    fn names_own_enum(&self, pattern: &Pat) -> bool {
        let text = pattern.to_token_stream().to_string();
        let words: Vec<_> = text.split([' ', '(', '[']).collect();
        let is_own = |name| OWN_ENUMS.contains(&name) || (name == "Self" && self.is_in_own_enum);
        words.windows(2).any(|pair| is_own(pair[0]) && pair[1] == "::")
    }
}

impl Visit<'_> for Facts {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.note_tree(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.note(
            &path.segments.iter().map(|segment| segment.ident.to_string()).collect::<Vec<_>>(),
        );
        visit::visit_path(self, path);
    }

    /// A module with a body is a unit test.
    fn visit_item_mod(&mut self, _: &ItemMod) {}

    fn visit_item_impl(&mut self, item: &ItemImpl) {
        self.is_in_own_enum =
            OWN_ENUMS.contains(&item.self_ty.to_token_stream().to_string().as_str());
        visit::visit_item_impl(self, item);
    }

    fn visit_expr_match(&mut self, expression: &ExprMatch) {
        // An arm with a guard does not count towards exhaustiveness, so it hides no case.
        let (guarded, plain): (Vec<_>, Vec<_>) = expression
            .arms
            .iter()
            .map(|arm| &arm.pat)
            .partition(|pattern| matches!(pattern, Pat::Guard(_)));
        let bare = guarded.into_iter().filter_map(|pattern| {
            if let Pat::Guard(guard) = pattern { Some(&*guard.pat) } else { None }
        });
        if bare.chain(plain.iter().copied()).any(|pattern| self.names_own_enum(pattern)) {
            let others = plain.iter().filter(|pattern| !self.names_own_enum(pattern));
            let others: Vec<_> =
                others.map(|pattern| pattern.to_token_stream().to_string()).collect();
            self.wildcards.extend(others);
        }
        visit::visit_expr_match(self, expression);
    }
}

fn read_folder(folder: &Path, module: &[String], files: &mut Vec<Facts>) {
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let is_parent = name == "mod" || name == "lib";
        let own = if is_parent { module.to_vec() } else { [module, &[name]].concat() };
        if path.is_dir() {
            read_folder(&path, &own, files);
        } else {
            files.push(Facts::of(own, &std::fs::read_to_string(path).unwrap()));
        }
    }
}

fn files_of(name: &str) -> Vec<Facts> {
    let mut files = Vec::new();
    read_folder(&file(&format!("../{name}/src")), &[], &mut files);
    files
}

/// The modules that can reach themselves through imports from their siblings.
fn circles(files: &[Facts]) -> Vec<String> {
    let modules: BTreeSet<&[String]> = files.iter().map(|file| &file.module[..]).collect();
    let mut imports: BTreeMap<&[String], BTreeSet<&[String]>> = BTreeMap::new();
    let root = files.iter().find(|file| file.module.is_empty());
    for Facts { module, paths, .. } in files {
        for path in paths {
            // `crate::Record` names the module from which the root exports it.
            let is_module = modules.contains(&path[..1]);
            let home = root.filter(|_| !is_module).and_then(|root| root.exports.get(&path[0]));
            let path = home.map_or(&path[..], std::slice::from_ref);
            let shared = module.iter().zip(path).take_while(|(left, right)| left == right).count();
            if let (Some(from), Some(to)) = (module.get(..=shared), path.get(..=shared))
                && modules.contains(to)
            {
                imports.entry(from).or_default().insert(to);
            }
        }
    }
    let reaches_itself = |start: &&[String]| {
        let (mut reached, mut waiting) = (BTreeSet::new(), vec![*start]);
        while let Some(module) = waiting.pop() {
            waiting.extend(
                imports.get(module).into_iter().flatten().filter(|next| reached.insert(**next)),
            );
        }
        reached.contains(start)
    };
    imports.keys().copied().filter(reaches_itself).map(|module| module.join("::")).collect()
}

#[test]
fn each_folder_of_the_core_imports_only_from_those_above_it() {
    let files = files_of("contract-core");
    let folders: BTreeSet<_> =
        files.iter().filter_map(|file| file.module.first()).map(String::as_str).collect();
    assert_eq!(folders, PIPELINE.into());
    let rank = |name: &String| PIPELINE.iter().position(|folder| folder == name);
    for Facts { module, paths, .. } in files.iter().filter(|file| !file.module.is_empty()) {
        for path in paths {
            // What is taken through the crate's root has no rank.
            let is_allowed = rank(&path[0]).is_some_and(|used| Some(used) <= rank(&module[0]));
            assert!(is_allowed, "{} imports {}", module.join("::"), path.join("::"));
        }
    }
}

#[test]
fn no_files_import_one_another_in_a_circle() {
    for name in ["core", "derive", "client", "gate", "document", "tool"] {
        assert_eq!(circles(&files_of(&format!("contract-{name}"))), [""; 0], "in {name}");
    }
    let file = |name: &str, source| Facts::of(vec![name.to_owned()], source);
    let files = [
        file("a", "use crate::b::B;"),
        file("b", "fn f() { super::a::g() }"),
        file("c", "use crate::a;"),
    ];
    assert_eq!(circles(&files), ["a", "b"]);
}

#[test]
fn a_match_on_a_form_or_a_rule_has_no_wildcard_arm() {
    let files = [files_of("contract-core"), files_of("contract-derive")];
    let files = files.iter().flatten().filter(|file| !file.wildcards.is_empty());
    let found: Vec<_> =
        files.map(|file| format!("{}: {:?}", file.module.join("::"), file.wildcards)).collect();
    assert_eq!(found, [""; 0]);
    let source =
        "fn f() { match (form, 1) { (Form::Text, _) if x => {} (_, 1) => {} other => {} } }";
    assert_eq!(Facts::of(Vec::new(), source).wildcards, ["(_ , 1)", "other"]);
}
