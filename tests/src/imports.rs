//! Imports run one way: no circle of files, and none from the runtime to a feature.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, anyhow, bail, ensure};
use proc_macro2::{TokenStream, TokenTree};
use xtask::files::{self, root};

/// A path of modules, from the crate's root.
type Module = Vec<String>;
type Imports = BTreeMap<Module, BTreeSet<Module>>;

pub fn run_one_way() -> Result<()> {
    for name in ["rust/core", "rust/extension", "rust/xtask", "tests"] {
        let (folder, mut sources) = (root().join(name).join("src"), vec![]);
        // A program's root is a crate of its own.
        for file in files::below(&folder)?.iter().filter(|file| !file.ends_with("main.rs")) {
            if file.extension().is_some_and(|it| it == "rs") {
                let module =
                    file.with_extension("").iter().map(|part| part.to_string_lossy().into()).collect();
                sources.push((module, std::fs::read_to_string(folder.join(file))?));
            }
        }
        check(&sources)?;
    }
    Ok(())
}

fn check(sources: &[(Module, String)]) -> Result<()> {
    let module_of = |file: &Module| {
        file.iter().filter(|part| !["mod", "lib"].contains(&part.as_str())).cloned().collect()
    };
    let modules: BTreeSet<Module> = sources.iter().map(|(file, _)| module_of(file)).collect();
    let mut imports = Imports::new();
    for (file, text) in sources {
        let (module, mut paths) = (module_of(file), vec![]);
        scan(text.parse().map_err(|error| anyhow!("{file:?}: {error}"))?, &module, None, &mut paths);
        // The file that a path leads to is the longest module that it begins with.
        let file_of = |path: &Module| modules.iter().filter(|module| path.starts_with(module)).max().cloned();
        let named = paths.iter().filter_map(file_of).filter(|named| *named != module);
        imports.insert(module.clone(), named.collect());
    }
    for (module, named) in imports.iter().filter(|(module, _)| module.starts_with(&["runtime".into()])) {
        ensure!(named.iter().all(|it| it.first() == module.first()), "{module:?} imports {named:?}");
    }
    let mut cleared = BTreeSet::new();
    imports.keys().try_for_each(|module| follow(module, &imports, &mut vec![], &mut cleared))
}

/// Adds every path in `tokens`, as if it began in the module `here`. In a `use`'s braces, each has a `prefix`.
fn scan(tokens: TokenStream, here: &Module, prefix: Option<&Module>, paths: &mut Vec<Module>) {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let is = |at: usize, text: &str| tokens.get(at).is_some_and(|token| token.to_string() == text);
    let mut path: Option<Module> = None;
    for (at, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Ident(name) => {
                let goes_on = is(at + 1, ":") && is(at + 2, ":");
                let Some(mut so_far) = path.take().or(prefix.cloned()).or(goes_on.then(|| here.clone()))
                else {
                    continue;
                };
                match name.to_string().as_str() {
                    "crate" => so_far.clear(),
                    "super" => drop(so_far.pop()),
                    "self" => {}
                    name => so_far.push(name.into()),
                }
                if goes_on { path = Some(so_far) } else { paths.push(so_far) }
            }
            TokenTree::Group(group) if at >= 2 && is(at - 2, "mod") => {
                scan(group.stream(), &[here.clone(), vec![tokens[at - 1].to_string()]].concat(), None, paths);
            }
            TokenTree::Group(group) => scan(group.stream(), here, path.take().as_ref(), paths),
            _ if is(at, ":") => {}
            _ => paths.extend(path.take()),
        }
    }
}

fn follow<'a>(
    module: &'a Module,
    imports: &'a Imports,
    trail: &mut Vec<&'a Module>,
    cleared: &mut BTreeSet<&'a Module>,
) -> Result<()> {
    if let Some(start) = trail.iter().position(|visited| *visited == module) {
        bail!("a circle of imports: {:?}", trail[start..].iter().map(|it| it.join("::")).collect::<Vec<_>>());
    }
    if !cleared.contains(module) {
        trail.push(module);
        imports[module].iter().try_for_each(|named| follow(named, imports, trail, cleared))?;
        trail.pop();
        cleared.insert(module);
    }
    Ok(())
}

pub fn rejects_what_it_should() -> Result<()> {
    let check_with = |last: &str, runtime: &str| {
        let files = [
            ("a/mod", "pub use b::B;"),
            ("a/b", "use crate::{c::{self, C}, runtime}; mod tests { use super::*; }"),
            ("c", last),
            ("d", ""),
            ("runtime", runtime),
        ];
        check(&files.map(|(file, text)| (file.split('/').map(String::from).collect(), text.into())))
    };
    check_with("/// Not [`crate::a`].\nuse crate::d;", "")?;
    for last in ["use crate::a::B;", "fn f() { super::a::b::f() }", "use crate::{d, a::b::*};"] {
        ensure!(
            check_with(last, "").is_err_and(|error| error.to_string().contains("circle")),
            "{last} passed"
        );
    }
    ensure!(check_with("", "use crate::d;").is_err(), "the runtime imported a feature");
    Ok(())
}
