//! The commands in the manual work as printed.

#![cfg(unix)]

use std::path::Path;
use std::{env, fs};

use itertools::Itertools;
use rayon::prelude::*;

use crate::common::{Folder, GIVEWAY, in_repository, outcome};

fn pages() -> Vec<(std::path::PathBuf, String)> {
    let docs = fs::read_dir(in_repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = docs
        .chain([in_repository("README.md")])
        .filter(|path| path.extension().is_some_and(|it| it == "md"));
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// A page's blocks marked `sh` run in order, in an empty folder.
#[test]
fn every_page_can_be_followed() {
    let binaries = Path::new(GIVEWAY).parent().unwrap().to_owned();
    let search_path = env::join_paths(
        [binaries].into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap())),
    )
    .unwrap();
    let followed = pages().into_par_iter().filter(|(page, text)| {
        let script = text
            .split("```")
            .skip(1)
            .step_by(2)
            .filter_map(|block| block.strip_prefix("sh\n"))
            .join("");
        let folder = Folder::new();
        let mut bash = folder.command("bash", "-euxc");
        bash.arg(&script).env("PATH", &search_path).env("GIVEWAY", in_repository(""));
        let (status, printed) = outcome(&mut bash);
        assert_eq!(status, 0, "{}:\n{printed}", page.display());
        !script.is_empty()
    });
    assert!(followed.count() >= 5);
}

#[test]
fn every_link_within_the_manual_leads_somewhere() {
    let anchor = |heading: &str| {
        heading
            .to_lowercase()
            .replace(' ', "-")
            .replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    };
    for (page, text) in pages() {
        for link in text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next())
            .filter(|link| !link.contains("://"))
        {
            let (file, section) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{}: {link}", page.display());
            if !section.is_empty() {
                let text = fs::read_to_string(target).unwrap();
                let mut headings = text
                    .lines()
                    .filter_map(|line| line.strip_prefix('#'))
                    .map(|it| it.trim_start_matches(['#', ' ']));
                assert!(
                    headings.any(|heading| anchor(heading) == section),
                    "{}: {link}",
                    page.display()
                );
            }
        }
    }
}
