//! `check` and `revise` on each format, at two sizes: time and peak memory of the whole command.
//!
//! Beside each is the bare parser underneath, and Python doing no more than parse, where it is installed.

mod common;

use std::fs::File;
use std::io::{BufReader, BufWriter, Write};
use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use quick_xml::events::Event;
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};

use crate::common::{Folder, figure, measure, python};

type Out = BufWriter<File>;

fn main() -> Result<()> {
    println!(
        "{:46}{:>7}{:>8}{:>7}{:>9}{:>13}{:>13}",
        "", "MB", "s", "MB/s", "peak MB", "parser MB/s", "Python MB/s"
    );
    let by_section = "check --norm '(section>=2 & type=truck, speed>=90km/h, section>=7)'";
    let by_km = "revise --norm '(km>=7 & type=car, speed>=108, km>=8)'";
    let by_event = r#"check --norm '("concept:name"=a1, cost>=90, "concept:name"=a2)'"#;
    row("revise, CSV, 100,000 traces", by_km, |out| table(out, 100_000))?;
    row("revise, CSV, 1,000,000 traces", by_km, |out| table(out, 1_000_000))?;
    row("check, SUMO XML, 3,000 vehicles", by_section, |out| sumo(out, 3_000, 1, true))?;
    row("check, SUMO XML, 30,000 vehicles", by_section, |out| sumo(out, 30_000, 1, true))?;
    row("check, SUMO XML, 3,000 vehicles, 0.1 s steps", by_section, |out| {
        sumo(out, 3_000, 10, true)
    })?;
    row("check, SUMO CSV, 3,000 vehicles", by_section, |out| sumo(out, 3_000, 1, false))?;
    row("check, SUMO CSV, 30,000 vehicles", by_section, |out| sumo(out, 30_000, 1, false))?;
    row("check, XES, 5,000 traces", by_event, |out| event_log(out, 5_000))?;
    row("check, XES, 50,000 traces", by_event, |out| event_log(out, 50_000))?;
    row("revise, .trace, 10,000 traces", "revise", |out| ltl(out, 10_000))?;
    row("revise, .trace, 100,000 traces", "revise", |out| ltl(out, 100_000))?;
    Ok(())
}

/// Writes a file, runs `giveway` on it, and prints what that took.
fn row(name: &str, line: &str, write: impl FnOnce(&mut Out) -> Result<()>) -> Result<()> {
    let folder = Folder::new();
    let file = folder.path("input");
    let mut out = BufWriter::new(File::create(&file)?);
    write(&mut out)?;
    out.flush()?;
    let megabytes = file.metadata()?.len() as f64 / 1e6;
    let run = measure(folder.giveway(line).arg(&file))?;
    let (seconds, peak) = (run.seconds, figure(run.peak_megabytes, 0));

    let is_xml = name.contains("XML") || name.contains("XES");
    let is_parsed = is_xml || name.contains("CSV");
    let parser = is_parsed.then(|| parse_only(&file, is_xml)).transpose()?;
    let python = (is_parsed && megabytes < 50.0).then(|| parse_in_python(&file, is_xml)).flatten();
    let [own, parser, python] =
        [Some(seconds), parser, python].map(|it| figure(it.map(|seconds| megabytes / seconds), 0));
    println!("{name:46}{megabytes:>7.0}{seconds:>8.2}{own:>7}{peak:>9}{parser:>13}{python:>13}");
    Ok(())
}

/// The seconds that it takes to walk every attribute or cell, and do nothing with it.
fn parse_only(path: &Path, is_xml: bool) -> Result<f64> {
    let (start, file) = (Instant::now(), BufReader::with_capacity(1 << 16, File::open(path)?));
    if is_xml {
        let (mut reader, mut buffer) = (quick_xml::Reader::from_reader(file), Vec::new());
        loop {
            match reader.read_event_into(&mut buffer)? {
                Event::Start(tag) | Event::Empty(tag) => {
                    _ = std::hint::black_box(tag.attributes().with_checks(false).count())
                }
                Event::Eof => break,
                _ => buffer.clear(),
            }
        }
    } else {
        let (mut reader, mut record) = (csv::Reader::from_reader(file), csv::StringRecord::new());
        while reader.read_record(&mut record)? {}
    }
    Ok(start.elapsed().as_secs_f64())
}

/// The seconds that `iterparse` or pandas takes, without starting Python or importing them.
fn parse_in_python(path: &Path, is_xml: bool) -> Option<f64> {
    let (import, work) = match is_xml {
        true => (
            "xml.etree.ElementTree as xml",
            "for _, element in xml.iterparse(sys.argv[1]): element.clear()",
        ),
        false => ("pandas", "pandas.read_csv(sys.argv[1])"),
    };
    let script = format!(
        "import sys, time, {import}\nstart = time.time()\n{work}\nprint(time.time() - start)"
    );
    let run = measure(std::process::Command::new(python()).args(["-c", &script]).arg(path)).ok()?;
    run.stdout.trim().parse().ok()
}

/// Ten states a trace. A truck that goes fast is mostly negative.
fn table(out: &mut Out, traces: u64) -> Result<()> {
    let mut random = Random::seed_from_u64(traces);
    writeln!(out, "trace,km,type,speed,dist,label")?;
    for trace in 0..traces {
        let (is_truck, top) = (random.random_bool(0.5), random.random_range(80..150));
        let label = if (is_truck && top > 105) != random.random_bool(0.1) {
            "negative"
        } else {
            "positive"
        };
        for km in 1..=10 {
            let (speed, gap) =
                (top.min(50 + 12 * km) - random.random_range(0..8), random.random_range(5..300));
            writeln!(
                out,
                "{trace},{km},{},{speed},{gap},{label}",
                ["car", "truck"][usize::from(is_truck)]
            )?;
        }
    }
    Ok(())
}

/// FCD with leaders, of ten edges of 100 m that one vehicle enters each second.
fn sumo(out: &mut Out, vehicles: u32, steps_a_second: u32, is_xml: bool) -> Result<()> {
    const NAMES: [&str; 12] = [
        "id",
        "x",
        "y",
        "angle",
        "type",
        "speed",
        "pos",
        "lane",
        "slope",
        "leaderID",
        "leaderSpeed",
        "leaderGap",
    ];
    let (mut random, mut on_road) = (Random::seed_from_u64(vehicles.into()), Vec::new());
    match is_xml {
        true => writeln!(out, "<fcd-export>")?,
        false => writeln!(out, "timestep_time,vehicle_{}", NAMES.join(",vehicle_"))?,
    }
    for step in 0..(vehicles + 70) * steps_a_second {
        let time = f64::from(step) / f64::from(steps_a_second);
        if step % steps_a_second == 0 && time < vehicles.into() {
            on_road.push((step / steps_a_second, 0.0, random.random_range(18.0..32.0)));
        }
        if is_xml {
            writeln!(out, "    <timestep time=\"{time:.2}\">")?;
        }
        for (id, x, wish) in &mut on_road {
            let (speed, gap): (f64, f64) =
                (*wish - random.random_range(0.0..1.0), random.random_range(5.0..99.0));
            *x += speed / f64::from(steps_a_second);
            let (kind, pos, edge) =
                (["car", "truck"][*id as usize % 2], *x % 100.0, (*x / 100.0).min(9.0) as u32);
            let row = format!(
                "veh{id},{x:.2},-4.80,90.00,{kind},{speed:.2},{pos:.2},e{edge}_1,0.00,veh0,{wish:.2},{gap:.2}"
            );
            if is_xml {
                write!(out, "        <vehicle")?;
                NAMES
                    .iter()
                    .zip(row.split(','))
                    .try_for_each(|(name, value)| write!(out, " {name}=\"{value}\""))?;
                writeln!(out, "/>")?;
            } else {
                writeln!(out, "{time:.2},{row}")?;
            }
        }
        if is_xml {
            writeln!(out, "    </timestep>")?;
        }
        on_road.retain(|&(_, x, _)| x < 1000.0);
    }
    Ok(write!(out, "{}", if is_xml { "</fcd-export>" } else { "" })?)
}

/// Fifteen events a trace, with four attributes each.
fn event_log(out: &mut Out, traces: u64) -> Result<()> {
    let mut random = Random::seed_from_u64(traces);
    writeln!(out, "<log>")?;
    for trace in 0..traces {
        writeln!(out, "\t<trace>\n\t\t<string key=\"concept:name\" value=\"{trace}\"/>")?;
        for day in 10..25 {
            let [activity, clerk, cost, minute] =
                [20, 50, 100, 60].map(|below| random.random_range(0..below));
            writeln!(
                out,
                "\t\t<event>\n\t\t\t<string key=\"concept:name\" value=\"a{activity}\"/>\n\
                 \t\t\t<string key=\"org:resource\" value=\"clerk {clerk}\"/>\n\t\t\t<int key=\"cost\" value=\"{cost}\"/>\n\
                 \t\t\t<date key=\"time:timestamp\" value=\"2024-05-{day}T09:{minute:02}:00.000+02:00\"/>\n\t\t</event>"
            )?;
        }
        writeln!(out, "\t</trace>")?;
    }
    Ok(writeln!(out, "</log>")?)
}

/// Twenty states a trace. In the positive ones, the first two propositions never hold together.
fn ltl(out: &mut Out, traces: u64) -> Result<()> {
    let mut random = Random::seed_from_u64(traces);
    for kinds in [6, 8] {
        for _ in 0..traces / 2 {
            let states = (0..20)
                .map(|_| random.random_range(0..kinds))
                .map(|bits: u8| format!("{},{},{}", bits >> 2, bits >> 1 & 1, bits & 1));
            writeln!(out, "{}", states.collect::<Vec<_>>().join(";"))?;
        }
        writeln!(out, "---")?;
    }
    Ok(())
}
