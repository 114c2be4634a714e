//! The `.trace` files of LTL learning.

use itertools::Itertools;

use crate::common::{Folder, assert_says};
use crate::{read, values};

pub const SAMPLE: &str = "1,0;0,1\n0,0;1,0;0,0::1\n---\n1,1\n---\nF,G\n---\n5\n---\nask,grant\n";

#[test]
fn propositions_get_their_names_and_a_loop_is_taken_twice() {
    for text in [SAMPLE.into(), format!("# made by hand\r\n{}", SAMPLE.replace('\n', " \r\n\r\n"))]
    {
        let data = read(text).unwrap();
        assert_eq!(data.traces.labels().unwrap(), [true, true, false]);
        assert_eq!(values(&data, "ask"), "true false | false true false true false | true");
    }
    assert_eq!(values(&read("0,1\n---\n1,0\n---\nF,G").unwrap(), "x1"), "true | false");
}

#[test]
fn a_violation_on_the_second_turn_of_a_loop_is_found() {
    let data = read("1,0;0,1::0\n---\n").unwrap();
    assert_eq!(data.check(&["(x1, x0, never)".parse().unwrap()], 0).unwrap().violating, 1);
}

#[test]
fn revise_recovers_an_absence_between_two_events() {
    // Every trace of four states over p, q and r in which one proposition holds at a time.
    let lines = (0..4).map(|_| ["1,0,0", "0,1,0", "0,0,1", "0,0,0"]).multi_cartesian_product();
    let (negative, positive): (Vec<_>, Vec<_>) =
        lines.map(|states| states.join(";")).partition(|line| {
            line.split("0,0,1").any(|stretch| {
                stretch.split_once("0,1,0").is_some_and(|(_, after)| after.contains("1,0,0"))
            })
        });
    let folder = Folder::new();
    folder.write(
        "a.trace",
        format!("{}\n---\n{}\n---\nF,G\n---\np,q,r", positive.join("\n"), negative.join("\n")),
    );
    let revised = folder.json("revise a.trace");
    assert_eq!(revised["revised"]["norms"][0]["text"], "(q, p, r)");
    assert_eq!(
        (&revised["revised"]["accuracy"], &revised["recommended"]),
        (&1.0.into(), &true.into())
    );
}

#[test]
fn what_is_wrong_with_a_file_is_said_with_its_line() {
    let cases = [
        (SAMPLE.replace("1,1", "1,2"), "line 4: `2` is not 0 or 1"),
        (SAMPLE.replace("1,1", "1,1;1"), "line 4: a state has 1 values and the first had 2"),
        (
            SAMPLE.replace("::1", "::3"),
            "line 2: `::` must be followed by a state's number, from 0 to 2",
        ),
        ("1,0\n0,1\n".into(), "has neither"),
    ];
    for (text, expected) in cases {
        assert_says(&read(text).unwrap_err(), expected);
    }
}
