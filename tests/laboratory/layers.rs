//! Imports follow the table in docs/architecture.md.

use std::fs;
use std::path::Path;

/// In the table's order. A module may use those above it, unless it has a list of its own.
const LAYERS: [(&str, Option<&[&str]>); 15] = [
    ("words", None),
    ("param", None),
    ("synthesis", Some(&["words", "param"])),
    ("revision", Some(&["words", "param"])),
    ("commitments", Some(&["words", "param"])),
    ("sim", Some(&["words", "param"])),
    ("formats", Some(&["words", "param", "synthesis", "revision", "commitments"])),
    ("worlds", None),
    ("scene", None),
    ("experiment", None),
    ("view", None),
    ("panel", None),
    ("record", None),
    ("window", None),
    ("cli", None),
];

fn faults(path: &Path, forbidden: &[&str]) -> Vec<String> {
    if path.is_dir() {
        return fs::read_dir(path)
            .unwrap()
            .flat_map(|entry| faults(&entry.unwrap().path(), forbidden))
            .collect();
    }
    if path.ends_with("tests.rs") {
        return Vec::new();
    }
    let source = fs::read_to_string(path).unwrap();
    let code = source
        .lines()
        .take_while(|line| *line != "mod tests {")
        .filter(|line| !line.trim_start().starts_with("//"));
    let is_fault =
        |line: &&str| forbidden.iter().any(|module| line.contains(&format!("crate::{module}")));
    code.filter(is_fault).map(|line| format!("{}: {line}", path.display())).collect()
}

#[test]
fn no_module_reaches_below_itself() {
    let mut found = Vec::new();
    for (index, (module, only)) in LAYERS.into_iter().enumerate() {
        let may_use = |(other, name): &(usize, &str)| {
            *other == index || only.map_or(*other < index, |only| only.contains(name))
        };
        let mut forbidden: Vec<_> = LAYERS
            .iter()
            .map(|layer| layer.0)
            .enumerate()
            .filter(|it| !may_use(it))
            .map(|it| it.1)
            .collect();
        forbidden.extend(forbidden.contains(&"scene").then_some("Catalog"));
        found.extend(faults(
            &Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(module),
            &forbidden,
        ));
    }
    assert!(found.is_empty(), "{found:#?}");
}
