//! A table's cells: how they are read or refused, and how norms and objectives meet them.

use giveway::formats::traces::Layout;
use giveway::revision::Objective;

use crate::common::{assert_says, norm, violators};
use crate::{as_csv, read, read_all};

const CLEAN: &str = "trace,t,speed,type,label\na,1,50.5,car,positive\na,2,70,car,positive\nb,1,90,truck,negative\nb,2,60,truck,negative\n";

#[test]
fn a_file_as_people_save_it_reads_as_the_clean_one() {
    let variants = [
        CLEAN.to_owned(),
        CLEAN.replace("positive", "1").replace("negative", "0"),
        CLEAN.replace("positive", "Yes").replace("negative", "FALSE"),
        CLEAN
            .replace("a,1,50.5,car,positive", "a,1,50.5,car,")
            .replace("b,2,60,truck", "b,2,60,TRUCK"),
        format!(
            "\u{feff}Road survey;;;;\r\n{}",
            CLEAN.replace(',', ";").replace('.', ",").replace('\n', "\r\n")
        ),
        "trace,t,speed,type,label\na,1,50.5,car,1\nb,1,90,truck,0\n\na,2,70,car,1\nb,2,60,truck,0"
            .into(),
    ];
    for text in variants {
        assert_eq!(as_csv(&read(&text).unwrap()), CLEAN, "{text}");
    }
}

#[test]
fn an_order_column_puts_states_in_order() {
    let text =
        "trace,t,speed,type,label\na,2,70,car,1\nb,2,60,truck,0\nb,1,90,truck,0\na,1,50.5,car,1\n";
    let by = |column: &str| {
        read_all(&[text], &Layout { order: Some(column.into()), ..Layout::default() })
    };
    assert_eq!(as_csv(&by("t").unwrap()), CLEAN);
    assert!(by("type").unwrap_err().contains("only numbers, ISO dates or times"));
}

#[test]
fn an_empty_cell_is_unknown_and_not_zero() {
    for blank in ["", "NA", "nan"] {
        let traces = read(CLEAN.replace("70", blank)).unwrap().traces;
        assert_eq!(violators(&traces, &norm("(always, speed<=10, never)")), [0; 0]);
        assert_eq!(violators(&traces, &norm("(always, speed>=80, never)")), [2]);
        assert!(
            traces.cautions(&norm("(always, speed>=80, never)")).unwrap()[0]
                .contains("unknown in 1 of 4")
        );
    }
}

#[test]
fn what_cannot_be_read_rightly_is_refused_with_its_line() {
    let cases = [
        (CLEAN.replace("70,car,positive", "70,car,negative"), "line 3: trace `a` is labelled both"),
        (CLEAN.replace("90", "9O"), "line 4: `9O` is not a number"),
        (CLEAN.replace("90", "\"1,200\""), "line 4: `1,200` may have decimals or thousands"),
        (CLEAN.replace("negative", "bad"), "line 4: the label `bad`"),
        (CLEAN.replace("b,2", ",2"), "line 5: this row has no trace id"),
        (CLEAN.replace("trace", "vehicle"), "--id-column"),
    ];
    for (text, expected) in cases {
        assert_says(&read(text).unwrap_err(), expected);
    }
}

#[test]
fn a_norm_that_does_not_fit_the_columns_is_refused_or_questioned() {
    let traces = read(CLEAN).unwrap().traces;
    let refusal = |text| traces.violations(&norm(text)).unwrap_err().to_string();
    assert!(refusal("(always, sped>=1, never)").contains("did you mean `speed`?"));
    assert!(refusal("(type>=1, always, never)").contains("holds car, truck"));
    assert!(refusal("(speed, always, never)").contains("holds 50.5 to 90"));
    let cautions = traces.cautions(&norm("(type=car & type=truck, speed>=25, t>=3)")).unwrap();
    let expected = [
        "`speed>=25` is always true: `speed` holds 50.5 to 90.",
        "`t>=3` is never true: `t` holds 1 to 2.",
        "`type=car & type=truck` is never true.",
    ];
    assert_eq!(cautions, expected);
}

#[test]
fn an_objective_labels_whole_traces() {
    let mut traces = read(CLEAN).unwrap().traces;
    let mut labels =
        |text: &str| text.parse::<Objective>()?.label(&mut traces).and_then(|()| traces.labels());
    assert_eq!(labels("max(speed) > 80 & last(speed) <= 60").unwrap(), [false, true]);
    assert_eq!(labels("mean(speed) < 0 | type = car").unwrap(), [true, false]);
    assert!(labels("speed <= 80").unwrap_err().to_string().contains("write max(speed)"));
    assert!(labels("median(speed) <= 80").unwrap_err().to_string().contains("expected max, min"));
}
