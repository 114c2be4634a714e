//! The highway's speed and, with `-- starts` or `-- grid`, how well `steer` does. Everything runs on one core.
//!
//! If `sumo` and `netconvert` are on the path, SUMO runs the same road and demand for comparison.

mod common;

use std::fmt::Write as _;
use std::fs::File;
use std::io::{BufWriter, Write};

use anyhow::{Context, Result};
use giveway::formats::traces;
use giveway::param::Settings;
use giveway::revision::{Method, Norm, Request};
use giveway::sim::{Seed, Simulation};
use giveway::worlds::highway::{self, Law, paper_settings, positive_share};
use itertools::{Itertools, iproduct};
use rand::RngExt;

use crate::common::{Folder, figure, is_asked, measure, scene, timed};

fn main() -> Result<()> {
    if is_asked("starts") {
        return steer_from_random_norms();
    } else if is_asked("grid") {
        return steer_against_a_grid();
    }
    simulation()?;
    searches()?;
    a_million_traces()
}

/// A scene run to its end, and the seconds that took.
fn run(name: &str, seed: u64, settings: &[&str]) -> Result<(Simulation, f64)> {
    let mut simulation = scene(name, seed, settings).start()?;
    let (seconds, ()) = timed(|| simulation.run());
    Ok((simulation, seconds))
}

fn simulation() -> Result<()> {
    let (simulation, seconds) = run("highway-10km", 1, &["rounds=1", "vehicles=15000"])?;
    let ours = simulation.report().fields["vehicle_steps"].as_f64().context("no steps")? / seconds;
    println!("highway-10km, vehicle updates a second  {ours:>12.0}");
    match sumo() {
        Ok(theirs) => println!(
            "SUMO on the same road                   {theirs:>12.0}  (ours is {:.0} times that)",
            ours / theirs
        ),
        Err(error) => println!("SUMO was not run: {error:#}"),
    }
    for scene in ["highway", "highway-10km"] {
        println!("a whole steer run of {scene:<19}{:>12.2} s", run(scene, 1, &[])?.1);
    }
    Ok(())
}

/// SUMO's own count of its vehicle updates a second, with no output, monitoring or emissions to compute.
fn sumo() -> Result<f64> {
    let folder = Folder::new();
    let nodes =
        (0..=10).map(|km| format!(r#"<node id="n{km}" x="{}" y="0"/>"#, km * 1000)).join("\n");
    let edges = (1..=10)
        .map(|km| {
            format!(r#"<edge id="km{km}" from="n{}" to="n{km}" numLanes="3" speed="100"/>"#, km - 1)
        })
        .join("\n");
    let route = (1..=10).map(|km| format!("km{km}")).join(" ");
    let mut routes = format!(
        r#"<vType id="car" vClass="passenger"/><vType id="truck" vClass="truck"/><route id="r" edges="{route}"/>"#
    );
    let mut random = Seed::new(1).stream("demand");
    for id in 0..4000 {
        let kind = if random.random() { "car" } else { "truck" };
        writeln!(
            routes,
            r#"<vehicle id="{id}" type="{kind}" route="r" depart="{}" departLane="random" departPos="0" departSpeed="9"/>"#,
            id / 2
        )?;
    }
    for (name, body) in [("nodes", nodes), ("edges", edges), ("routes", routes)] {
        folder.write(&format!("{name}.xml"), format!("<{name}>\n{body}\n</{name}>"));
    }
    measure(&mut folder.command("netconvert", "-n nodes.xml -e edges.xml -o net.xml -X never"))?;
    let arguments = "-n net.xml -r routes.xml --max-depart-delay 0 --collision.action none -X never --no-step-log --duration-log.statistics";
    let log = measure(&mut folder.command("sumo", arguments))?.stdout;
    Ok(log
        .lines()
        .find_map(|line| line.trim().strip_prefix("UPS: "))
        .context("it printed no rate")?
        .parse()?)
}

/// Each search is on its own data: 1,500 traces under random norms.
fn searches() -> Result<()> {
    let mut random = Seed::new(1).stream("norms");
    for (count, &method) in iproduct!([1, 2], Method::ALL) {
        let mut times = Vec::new();
        for seed in 0..30 {
            let norms = [
                highway::random_speed_norm(&mut random),
                highway::random_distance_norm(&mut random),
            ][..count]
                .to_vec();
            let traces = highway::simulate(&paper_settings(), &norms, Seed::new(seed), 1500)?;
            let (seconds, revision) =
                timed(|| Request { norms, method, ..Request::default() }.revise(&traces));
            times.push((1000.0 * seconds, revision?.complete));
        }
        times.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (name, complete) = (
            format!("{method}, {count} norm(s), 1,500 traces"),
            times.iter().filter(|it| it.1).count(),
        );
        println!(
            "{name:<40}{:>12.1} ms median, {:.1} at worst; {complete} of 30 complete",
            times[15].0, times[29].0
        );
    }
    Ok(())
}

fn a_million_traces() -> Result<()> {
    let norms: Vec<Norm> = vec!["(km>=7 & type=car, speed>=108, km>=8)".parse()?];
    let folder = Folder::new();
    let mut out = BufWriter::new(File::create(folder.path("traces.csv"))?);
    traces::write(
        &highway::simulate(&paper_settings(), &norms, Seed::new(1), 1_000_000)?,
        &mut out,
    )?;
    out.flush()?;
    for method in Method::NAMES {
        let line = format!("revise traces.csv --norm '{}' --method {method}", norms[0]);
        let run = measure(folder.giveway(&line).env("RAYON_NUM_THREADS", "1"))?;
        let name = format!("revise a million traces from CSV, {method}");
        println!("{name:<40}{:>12.2} s, memory {} MB", run.seconds, figure(run.peak_megabytes, 0));
    }
    Ok(())
}

/// The positive share under `norms` on seeds that neither the run nor its rehearsals have seen.
fn fresh_share(settings: &Settings, norms: &[Norm]) -> Result<f64> {
    Ok((0..4)
        .map(|seed| positive_share(settings, norms, Seed::new(1_000_000 + seed), 1500))
        .sum::<Result<f64, _>>()?
        / 4.0)
}

fn steer_from_random_norms() -> Result<()> {
    for reviser in ["steer", "ddnr", "exact"] {
        let (mut shares, mut slowest, mut jams) = (Vec::new(), 0.0_f64, 0);
        for seed in 1..=100 {
            let (simulation, seconds) =
                run("highway", seed, &["norms=random", &format!("reviser={reviser}")])?;
            let first_round = &simulation.report().fields["by_round"][0];
            jams += u32::from(first_round["positive_share"].as_f64().context("no round")? < 0.1);
            shares.push(fresh_share(
                &paper_settings(),
                simulation.world().resource::<Law>().norms(),
            )?);
            slowest = slowest.max(seconds);
        }
        let (good, mean) = (
            shares.iter().filter(|&&share| share >= 0.95).count(),
            shares.iter().sum::<f64>() / 100.0,
        );
        let least = shares.iter().copied().fold(1.0, f64::min);
        println!(
            "{reviser}: {good} of 100 starts ({jams} jams) end at 0.95 or more; mean {mean:.3}, least {least:.3}; slowest run {slowest:.1} s"
        );
    }
    Ok(())
}

fn steer_against_a_grid() -> Result<()> {
    let mix = |car: u32, truck: u32| {
        let types = paper_settings().field::<String>("types");
        let types = types.replace(r#""car", share: 1"#, &format!(r#""car", share: {car}"#));
        format!(
            "types={}",
            types.replace(r#""truck", share: 1"#, &format!(r#""truck", share: {truck}"#))
        )
    };
    let cases = [
        ("max(co2) <= 85 & duration <= 42", "80% trucks", vec![mix(1, 4)]),
        (
            "max(speed) <= 125 & duration <= 40",
            "90% cars, light traffic",
            vec![mix(9, 1), "demand=0.8".into()],
        ),
        ("duration <= 36", "70% cars", vec![mix(7, 3)]),
        (
            "min(dist) >= 15 & mean(co2) <= 55",
            "even mix, two lanes",
            vec!["lanes=2".into(), "demand=0.7".into()],
        ),
    ];
    for (objective, traffic, mut settings) in cases {
        settings.push(format!("objective={objective}"));
        let (simulation, _) =
            run("highway", 1, &settings.iter().map(String::as_str).collect_vec())?;
        let (settings, steered) =
            (simulation.settings(), simulation.world().resource::<Law>().norms());
        let best = grid_search(settings)?;
        println!("{objective}, {traffic}: no norm {:.3}", fresh_share(settings, &[])?);
        for (name, norms) in [("steer", steered), ("grid", &best)] {
            println!(
                "  {name:<6}{:.3}  {}",
                fresh_share(settings, norms)?,
                norms.iter().join("; ")
            );
        }
    }
    Ok(())
}

/// The best of no norm, 1,260 speed limits and 360 gaps: all on 500 vehicles, then the best 30 on 6,000.
fn grid_search(settings: &Settings) -> Result<Vec<Norm>> {
    let windows = iproduct!([1, 3, 5, 7, 9], [3, 5, 7, 9, 11])
        .filter(|(from, until)| from < until)
        .collect_vec();
    let speeds = (60..=168).step_by(4).map(|limit| format!("speed>={limit}"));
    let gaps = (5..=60).step_by(5).map(|limit| format!("dist<={limit}"));
    let limits = iproduct!(["always", "type=car", "type=truck"], windows, speeds.chain(gaps))
        // A gap at the entry would raise the share by keeping vehicles out.
        .filter(|(_, (from, _), limit)| *from > 1 || limit.starts_with("speed"))
        .map(|(who, (from, until), limit)| {
            Norm::parse_list(&format!("(km>={from} & {who}, {limit}, km>={until})"))
        });
    let mut field: Vec<Vec<Norm>> = limits.try_collect()?;
    for (count, kept) in [(500, 30), (6000, 1)] {
        let scored = std::iter::once(Vec::new()).chain(field).map(|norms| {
            Ok((positive_share(settings, &norms, Seed::new(2_000_000), count)?, norms))
        });
        let scored =
            scored.collect::<Result<Vec<_>>>()?.into_iter().sorted_by(|a, b| b.0.total_cmp(&a.0));
        field = scored.take(kept).map(|(_, norms)| norms).collect();
    }
    Ok(field.remove(0))
}
