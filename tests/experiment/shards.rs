//! `--shard` and `merge`.

use itertools::Itertools;

use crate::{Desk, SMALL};

#[test]
fn merged_shards_are_the_uninterrupted_sweep() {
    let desk = Desk::new();
    desk.run(&format!("{SMALL} --baseline strategy=base --out whole"));
    // Counting from 1 and from 0, and with more shards than runs.
    for numbers in [1..4, 0..3, 1..23] {
        let (count, name) = (numbers.len(), format!("{numbers:?}"));
        for number in numbers.clone() {
            desk.run(&format!(
                "{SMALL} --baseline strategy=base --shard {number}/{count} --out {name}/{number}"
            ));
        }
        let shards = numbers.rev().map(|number| format!("{name}/{number}")).join(" ");
        desk.run(&format!("merge {shards} --out {name}/all"));
        desk.assert_same_sweep("whole", &format!("{name}/all"));
        desk.run(&format!("merge {shards} {name}/all --out {name}/all"));
        desk.assert_same_sweep("whole", &format!("{name}/all"));
    }
}

#[test]
fn a_merge_names_what_is_missing_doubled_foreign_or_unfinished() {
    let desk = Desk::new();
    for (folder, more) in [("a", "1/2"), ("b", "2/2"), ("third", "2/3"), ("other", "2/2 --seed 9")]
    {
        desk.run(&format!("{SMALL} --out {folder} --shard {more}"));
    }
    desk.refuses("merge a --out all", "add the folders of 2/2");
    desk.refuses("merge a a b --out all", "both hold shard 1/2");
    desk.refuses("merge a third --out all", "one split");
    desk.refuses("merge a other --out all", "not part of the same sweep");
    desk.refuses("merge a nowhere --out all", "not a sweep's folder");
    desk.refuses("merge a b --out a", "names the shard");
    let runs = desk.read("b/runs.csv");
    desk.write("b/runs.csv", &runs[..runs.len() - 1]);
    desk.refuses("merge a b --out all", "9 of the 10 runs of shard 2/2");
    assert!(!desk.path("all").exists());
}
