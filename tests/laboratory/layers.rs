//! Imports follow the table in docs/architecture.md.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use proc_macro2::{TokenStream, TokenTree};

use crate::common::in_repository;

const PAGE: &str = include_str!("../../docs/architecture.md");
const LEARNERS: [&str; 3] = ["synthesis", "revision", "commitments"];
/// What the crate's root holds besides modules, and the module that each comes from.
const AT_THE_ROOT: [(&str, &str); 4] =
    [("Catalog", "scene"), ("parameters", "param"), ("choice", "param"), ("art", "view")];

/// The table's rows: a module, its job, and what it may use.
fn table() -> Vec<[&'static str; 3]> {
    let lines = PAGE.lines().skip_while(|line| !line.starts_with("| Module |")).skip(2);
    let cells = |line: &'static str| {
        let [_, module, job, may_use, _] =
            line.split('|').map(str::trim).collect_array().expect(line);
        [module.trim_matches('`'), job, may_use]
    };
    lines.take_while(|line| line.starts_with('|')).map(cells).collect()
}

/// What `module` may use: itself, those its row names, and those open to all. A module is open to
/// all if its row says so, or if it builds on no other.
fn allowed(module: &str) -> Vec<&'static str> {
    let table = table();
    let row = table.iter().position(|[name, ..]| *name == module);
    let row = row.unwrap_or_else(|| panic!("`{module}` has no row in docs/architecture.md"));
    let names = table.iter().map(|[name, ..]| *name);
    let named = match table[row][2] {
        "" => Vec::new(),
        "all" => names.collect(),
        "all above" => names.take(row).collect(),
        "the three learners" => LEARNERS.to_vec(),
        list => {
            let modules = list.split(", ").filter(|&it| it != "Bevy ECS");
            let known = |it| names.clone().find(|name| format!("`{name}`") == it);
            modules.map(|it| known(it).unwrap_or_else(|| panic!("{it} is no module"))).collect()
        }
    };
    let open = table
        .iter()
        .filter(|[_, job, may_use]| may_use.is_empty() || job.contains("Every module may use"));
    open.map(|[name, ..]| *name).chain(named).chain([table[row][0]]).collect()
}

/// The names at the crate's root that a path leads to, from `depth` modules below the root.
fn destinations(path: &[TokenTree], depth: usize) -> Vec<String> {
    use TokenTree::{Group, Ident, Punct};
    match path {
        [Ident(step), Punct(colon), _, rest @ ..] if colon.as_char() == ':' && depth > 0 => {
            match step.to_string().as_str() {
                "crate" => destinations(rest, 0),
                "super" => destinations(rest, depth - 1),
                _ => Vec::new(),
            }
        }
        [Group(list), ..] => {
            let tokens = list.stream().into_iter().collect_vec();
            let paths = tokens.split(|token| matches!(token, Punct(it) if it.as_char() == ','));
            paths.flat_map(|path| destinations(path, depth)).collect()
        }
        [name, ..] if depth == 0 => vec![name.to_string()],
        _ => Vec::new(),
    }
}

/// The names at the crate's root that any path in `code` leads to, outside its tests.
fn reached(code: TokenStream, depth: usize) -> Vec<String> {
    use TokenTree::{Group, Ident};
    let tokens = code.into_iter().collect_vec();
    let from = |at: usize| match &tokens[..=at] {
        [.., Ident(word), Ident(name), Group(body)] if word == "mod" => match name == "tests" {
            true => Vec::new(),
            false => reached(body.stream(), depth + 1),
        },
        [.., Group(group)] => reached(group.stream(), depth),
        _ => destinations(&tokens[at..], depth),
    };
    (0..tokens.len()).flat_map(from).collect()
}

/// The modules that `source` uses and may not, if it is the file `path` within `src`.
fn faults(path: &Path, source: &str) -> Vec<String> {
    let path = path.with_extension("");
    let modules = path.iter().filter(|&part| part != "mod").collect_vec();
    let allowed = allowed(modules[0].to_str().unwrap());
    let owner = |name: String| {
        AT_THE_ROOT.iter().find(|it| it.0 == name).map_or(name, |it| it.1.to_owned())
    };
    let used = reached(source.parse().unwrap(), modules.len()).into_iter().map(owner).unique();
    used.filter(|module| !allowed.contains(&module.as_str())).collect()
}

fn files_in(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| files_in(entry.unwrap().path())).collect(),
        Err(_) => vec![path],
    }
}

#[test]
fn no_module_uses_one_that_the_table_denies_it() {
    let src = in_repository("src");
    let mut files = files_in(src.clone());
    files.retain(|file| {
        file.extension().is_some_and(|it| it == "rs")
            && !["src/lib.rs", "src/main.rs", "tests.rs"].iter().any(|it| file.ends_with(it))
    });
    assert!(files.len() > table().len());
    let found = files.iter().flat_map(|file| {
        let faults = faults(file.strip_prefix(&src).unwrap(), &fs::read_to_string(file).unwrap());
        faults.into_iter().map(move |module| format!("{} uses `{module}`", file.display()))
    });
    let found = found.collect_vec();
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn a_denied_module_is_found_however_its_path_is_written() {
    for (file, source, expected) in [
        ("sim/mod.rs", "use crate::worlds::junction;", "worlds"),
        ("sim/mod.rs", "use crate::{\n param::Param,\n cli,\n view::{Art, View},\n};", "cli view"),
        ("sim/mod.rs", "use super::revision;", "revision"),
        ("sim/clock.rs", "use super::super::scene::Scene;", "scene"),
        ("sim/clock.rs", "use super::{Seed, super::{words, formats}};", "formats"),
        ("sim/clock.rs", "mod inner { use super::super::super::cli; }", "cli"),
        ("sim/clock.rs", "use crate::*;", "*"),
        ("formats/mod.rs", "fn f() { dbg!(crate::sim::Seed::new(1), crate::revision::X); }", "sim"),
        ("worlds/mod.rs", "use crate::{Catalog, parameters, sim};", "scene"),
        ("param/mod.rs", "use crate::{synthesis, words};", "synthesis"),
        ("sim/a/b.rs", "use super::super::scene; pub(crate) fn f() {}", ""),
        ("sim/mod.rs", "/// [crate::cli]\nmod tests { use crate::cli; } use crate::view;", "view"),
    ] {
        assert_eq!(faults(Path::new(file), source).join(" "), expected, "{file}: {source}");
    }
}
