//! `--shard` and `merge`.

use itertools::Itertools;

use crate::common::Folder;
use crate::{SMALL, assert_same_sweep};

#[test]
fn merged_shards_are_the_uninterrupted_sweep() {
    let folder = Folder::new();
    folder.run(&format!("{SMALL} --baseline strategy=base --out whole"));
    // Counting from 1 and from 0, and with more shards than runs.
    for numbers in [1..4, 0..3, 1..23] {
        let (count, name) = (numbers.len(), format!("{numbers:?}"));
        for number in numbers.clone() {
            folder.run(&format!(
                "{SMALL} --baseline strategy=base --shard {number}/{count} --out {name}/{number}"
            ));
        }
        let shards = numbers.rev().map(|number| format!("{name}/{number}")).join(" ");
        folder.run(&format!("merge {shards} --out {name}/all"));
        assert_same_sweep(&folder, "whole", &format!("{name}/all"));
        folder.run(&format!("merge {shards} {name}/all --out {name}/all"));
        assert_same_sweep(&folder, "whole", &format!("{name}/all"));
    }
}

#[test]
fn a_merge_names_what_is_missing_doubled_foreign_or_unfinished() {
    let folder = Folder::new();
    for (out, more) in [("a", "1/2"), ("b", "2/2"), ("third", "2/3"), ("other", "2/2 --seed 9")] {
        folder.run(&format!("{SMALL} --out {out} --shard {more}"));
    }
    folder.refuses("merge a --out all", "add the folders of 2/2");
    folder.refuses("merge a a b --out all", "both hold shard 1/2");
    folder.refuses("merge a third --out all", "one split");
    folder.refuses("merge a other --out all", "not part of the same sweep");
    folder.refuses("merge a nowhere --out all", "not a sweep's folder");
    folder.refuses("merge a b --out a", "names the shard");
    let runs = folder.read("b/runs.csv");
    folder.write("b/runs.csv", &runs[..runs.len() - 1]);
    folder.refuses("merge a b --out all", "9 of the 10 runs of shard 2/2");
    assert!(!folder.path("all").exists());
}
