//! SUMO's traps, each on a run small enough to work out by hand.

use giveway::formats::traces::{Layout, Sections};
use itertools::Itertools;

use crate::common::{assert_says, gzip, utf_16};
use crate::{as_csv, labelled_by, read, read_all, values};

/// Vehicle `a` crosses a junction from `km2` to `km10`, and `b` joins from a ramp. `late` never arrives.
pub const FCD_CSV: &str =
    "timestep_time;vehicle_id;vehicle_type;vehicle_speed;vehicle_pos;vehicle_lane;vehicle_leaderGap
0.00;;;;;;
1.00;a;truck;10.00;5.00;km1_0;-1
2.00;a;truck;20.00;25.00;km1_1;-1
3.00;a;truck;25.00;10.00;km2_1;40.50
3.00;b;car;12.50;0.00;ramp_0;-1
4.00;a;truck;30.00;1.00;:j_0_0;30.00
4.00;b;car;15.00;3.00;km10_0;-1
5.00;a;truck;15.00;14.00;km10_0;8.25
5.00;late;car;9.00;5.00;km1_0;-1
6.00;late;car;35.00;40.00;km1_0;-1
";

pub const TRIPINFO: &str = r#"<tripinfos>
    <tripinfo id="a" depart="1.00" arrival="6.00" duration="5.00" vType="truck" vaporized="">
        <emissions CO2_abs="900.00"/>
    </tripinfo>
    <tripinfo id="b" depart="3.00" arrival="5.00" duration="2.00" vType="car" vaporized=""/>
    <tripinfo id="late" depart="5.00" arrival="-1.00" duration="2.00" vType="car" vaporized="end"/>
</tripinfos>
"#;

/// The same steps as XML, with `extra` making more attributes of each vehicle's speed.
fn steps(root: &str, extra: impl Fn(f64) -> String) -> String {
    let rows = FCD_CSV.lines().skip(1).map(|row| row.split(';').collect_vec());
    let steps = rows.chunk_by(|row| row[0]);
    let steps = steps.into_iter().map(|(time, rows)| {
        let vehicles = rows.filter(|row| !row[1].is_empty()).map(|row| {
            let names = ["id", "type", "speed", "pos", "lane", "leaderGap"];
            let attributes =
                names.iter().zip(&row[1..]).map(|(name, value)| format!("{name}=\"{value}\""));
            format!("<vehicle {} {}/>\n", attributes.format(" "), extra(row[3].parse().unwrap()))
        });
        format!("<timestep time=\"{time}\">\n{}</timestep>\n", vehicles.format(""))
    });
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<{root}>\n{}</{root}>\n", steps.format(""))
}

pub fn fcd() -> String {
    steps("fcd-export", |_| String::new())
}

pub fn emission() -> String {
    steps("emission-export", |speed| format!("CO2=\"{}\"", 1000.0 * speed))
}

fn cut(sections: Sections) -> Layout {
    Layout { sections: Some(sections), ..Layout::default() }
}

#[test]
fn sections_follow_travel_order_and_keep_the_highest_speed_and_the_smallest_gap() {
    let data = read(fcd()).unwrap();
    assert_eq!(values(&data, "edge"), "km1 km2 km10 | ramp km10 | km1");
    assert_eq!(values(&data, "section"), "1 2 3 | 1 3 | 1");
    assert_eq!(values(&data, "speed"), "20 30 15 | 12.5 15 | 35");
    assert_eq!(values(&data, "gap"), "? 30 8.25 | ? ? | ?");
    assert_eq!(values(&data, "lane"), "1 1 0 | 0 0 | 0");
    assert_eq!(values(&data, "duration"), "5 5 5 | 2 2 | ?");
}

#[test]
fn on_a_ring_sections_are_counted_along_each_trip() {
    let data = read(FCD_CSV.replace("14.00;km10_0", "14.00;km1_0")).unwrap();
    assert_eq!(values(&data, "section"), "1 2 3 | 1 2 | 1");
    assert_says(&data.origin.notes.join("\n"), "counted along each trip");
}

#[test]
fn distance_goes_on_where_pos_starts_again() {
    // `a` is at 5, 25, 50, 80 and 95 m.
    let data = read_all(&[fcd()], &cut(Sections::Metres(40.0))).unwrap();
    assert_eq!(values(&data, "section"), "1 2 3 | 1 | 1 2");
    assert_eq!(values(&data, "speed"), "20 25 30 | 15 | 9 35");
    let data = read_all(&[fcd(), emission()], &cut(Sections::Step)).unwrap();
    assert_eq!(values(&data, "section"), "1 1 2 2 3 | 1 3 | 1 1");
    assert_eq!(values(&data, "speed"), "10 20 25 30 15 | 12.5 15 | 9 35");
}

#[test]
fn xml_and_csv_however_they_are_saved_give_the_same_traces() {
    let expected = as_csv(&read(fcd()).unwrap());
    let variants = [
        FCD_CSV.into(),
        FCD_CSV.replace(';', ",").replace('\n', "\r\n").into_bytes(),
        FCD_CSV.replace('.', ",").into_bytes(),
        FCD_CSV.replace("timestep_", "").replace("vehicle_", "").into_bytes(),
        format!("Run 4\n\n{}", FCD_CSV.replace("vehicle_speed", "Vehicle Speed")).into_bytes(),
        fcd().replace("time=\"", "time=\"00:00:0").into_bytes(),
        fcd().replace("truck", "truck@a").replace('"', "'").into_bytes(),
        fcd().replace("</timestep>", "<person id=\"p\" speed=\"1\"/></timestep>").into_bytes(),
        utf_16(&fcd().replace("UTF-8", "UTF-16")),
        gzip(fcd().as_bytes()),
    ];
    for (place, variant) in variants.iter().enumerate() {
        assert_eq!(as_csv(&read(variant).unwrap()), expected, "variant {place}");
    }
}

#[test]
fn naming_the_id_column_does_not_turn_sentinels_into_gaps() {
    let layout = Layout { id: Some("vehicle_id".into()), ..Layout::default() };
    assert_eq!(values(&read_all(&[FCD_CSV], &layout).unwrap(), "gap"), "? 30 8.25 | ? ? | ?");
}

#[test]
fn an_objective_is_over_time_steps_and_not_over_sections() {
    let files = [fcd(), emission(), TRIPINFO.into()];
    let labels =
        |objective| read_all(&files, &labelled_by(objective)).unwrap().traces.labels().unwrap();
    // By section, the speeds of `a` are 20, 30 and 15.
    assert_eq!(labels("mean(speed) = 20"), [true, false]);
    assert_eq!(labels("min(speed) <= 36km/h"), [true, false]);
    assert_eq!(labels("sum(CO2) >= 100g & sum(CO2) <= 0.1 kg"), [true, false]);
    assert_eq!(labels("max(CO2) <= 20g/s & duration <= 4"), [false, true]);

    let half_seconds = (0..7).fold(emission(), |text, time| {
        text.replace(&format!("time=\"{time}.00"), &format!("time=\"{}", f64::from(time) / 2.0))
    });
    let data = read_all(&[half_seconds], &labelled_by("sum(CO2) <= 1")).unwrap();
    assert_eq!(values(&data, "sum(CO2)"), "50000 50000 50000 | 13750 13750");
}

#[test]
fn an_unfinished_trip_is_checked_but_not_labelled() {
    let without_late = TRIPINFO.lines().filter(|line| !line.contains("late")).join("\n");
    for files in [vec![fcd()], vec![fcd(), TRIPINFO.into()], vec![fcd(), without_late]] {
        let data = read_all(&files, &labelled_by("duration <= 3")).unwrap();
        let census = data.origin.census.unwrap();
        assert_eq!(
            (census.vehicles, census.unfinished, census.unmatched, data.traces.len()),
            (3, 1, 0, 2)
        );
        assert_says(&data.origin.notes.join("\n"), "Left out: 1 unfinished (late)");

        let data = read_all(&files, &Layout::default()).unwrap();
        let checked = data.check(&["(always, speed>=120km/h, never)".parse().unwrap()], 1).unwrap();
        assert_eq!((checked.violating, &*checked.norms[0].violations[0].trace), (1, "late"));
    }
    let keep = Layout { keep_partial: true, ..labelled_by("max(speed) <= 30") };
    assert_eq!(read_all(&[fcd()], &keep).unwrap().traces.labels().unwrap(), [true, true, false]);
    let none = TRIPINFO.replace("vaporized=\"\"", "vaporized=\"end\"");
    assert_says(
        &read_all(&[none], &labelled_by("duration <= 3")).unwrap_err(),
        "3 vehicles, none finished",
    );
}

#[test]
fn a_join_reports_the_vehicles_that_do_not_match() {
    let notes = |files: &[String]| {
        read_all(files, &labelled_by("max(speed) <= 20")).unwrap().origin.notes.join("\n")
    };
    let renamed = notes(&[fcd(), TRIPINFO.replace("\"b\"", "\"c\"")]);
    assert_says(&renamed, "Left out: 1 missing from 0 (c)");
    assert_says(&renamed, "Left out: 1 missing from 1 (b)");
    let cut_short = FCD_CSV.lines().take(8).join("\n");
    assert_says(&notes(&[cut_short, TRIPINFO.into()]), "Left out: 1 only in part in 0 (a)");
    let no_leader = read_all(&[fcd()], &labelled_by("min(gap) >= 5")).unwrap();
    assert_says(&no_leader.origin.notes.join("\n"), "1 without any `gap` for the objective (b)");
}

#[test]
fn files_of_different_runs_are_joined_only_run_by_run() {
    let faster = |text: String| text.replace("speed=\"25.00\"", "speed=\"31.00\"");
    let refusal = |files: &[String]| read_all(files, &Layout::default()).unwrap_err();
    assert_says(
        &refusal(&[fcd(), faster(emission())]),
        "1, line 12: vehicle `a` has two speeds at 3 s",
    );
    assert_says(
        &refusal(&[fcd(), TRIPINFO.replace("6.00", "4.00")]),
        "1, line 2: vehicle `a` is on the road",
    );
    assert_says(
        &refusal(&[fcd(), TRIPINFO.replace("id=\"", "id=\"x")]),
        "No vehicle is in every file",
    );
    assert_says(&refusal(&[fcd(), fcd(), emission()]), "2 FCD and 1 emission files");

    let data =
        read_all(&[fcd(), faster(fcd()), emission(), faster(emission())], &Layout::default())
            .unwrap();
    assert_eq!(values(&data, "speed"), "20 30 15 | 12.5 15 | 35 | 20 31 15 | 12.5 15 | 35");
}

#[test]
fn labels_may_come_from_an_attribute() {
    let trips =
        TRIPINFO.replace("vType=\"truck\"", "ok=\"no\"").replace("vType=\"car\"", "ok=\"yes\"");
    let layout = Layout { label: Some("ok".into()), ..Layout::default() };
    assert_eq!(read_all(&[fcd(), trips], &layout).unwrap().traces.labels().unwrap(), [false, true]);
}

#[test]
fn units_are_converted_and_printed_and_a_wrong_one_is_refused() {
    let check = |norm: &str| {
        read(fcd()).unwrap().check(&[norm.parse().unwrap()], 9).map(|it| it.to_string())
    };
    let text = check("(section>=2, speed>=90 km/h, never)").unwrap();
    for expected in [
        "1 of 3 traces",
        "speed>=25,",
        "speed in m/s",
        "25 m/s is 90.0 km/h",
        "section 2 is edge km2",
    ] {
        assert_says(&text, expected);
    }
    assert_says(&check("(always, speed>=90, never)").unwrap(), "`speed>=90` is never true");
    assert_says(&check("(always, speed<=12, never)").unwrap(), "--sections step");
    assert_says(&check("(always, speed>=90kg, never)").unwrap_err().to_string(), "km/h");
}

#[test]
fn what_is_wrong_with_a_file_is_said_with_its_line() {
    let cases = [
        (fcd().replace("\"20.00\"", "\"fast\""), "line 9: `speed` is `fast`"),
        (fcd().replace("time=\"2.00\"", ""), "line 8: this has no time"),
        (fcd().replace("</fcd-export>\n", ""), "the file ends before its XML does"),
        (fcd().repeat(2), "a second document"),
        (FCD_CSV.replace("5.00;a", "2.00;a"), "line 9: vehicle `a` goes back in time"),
        (FCD_CSV.replace("5.00;a", "5.00;"), "line 9: this vehicle has no id"),
        (fcd().replace("lane=", "track="), "--sections 100"),
        ("<routes><vehicle id=\"a\"/></routes>".into(), "--fcd-output"),
        ("<fcd-export/>".into(), "no vehicles"),
    ];
    for (text, expected) in cases {
        assert_says(&read(text).unwrap_err(), expected);
    }
}
