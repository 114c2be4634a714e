//! The speed of both commitment learners, and their precision on random specifications.
//!
//! `cargo bench --bench market -- speed` runs one half, and `-- precision 40` the other with
//! 40 specifications to a row.

mod common;

use std::fmt::Write;

use giveway::commitments::{
    Audit, Community, Inference, Interaction, Learner, Manner, Method, Semantics, Variant,
};
use giveway::formats::logs::{LogOptions, read_log};
use giveway::sim::Seed;

use crate::common::{Folder, figure, is_asked, measure, peak_megabytes, scene, timed};

fn main() -> anyhow::Result<()> {
    if !is_asked("precision") {
        speed()?;
    }
    if !is_asked("speed") {
        precision(std::env::args().find_map(|it| it.parse().ok()).unwrap_or(8));
    }
    Ok(())
}

/// A kind of community.
#[derive(Clone, Copy)]
struct Setting {
    name: &'static str,
    variant: Variant,
    words: usize,
    adjust: fn(&mut Community),
}

impl Setting {
    fn of(variant: Variant) -> Self {
        Self { name: variant.name(), variant, words: 16, adjust: |_| {} }
    }

    fn basic(name: &'static str, adjust: fn(&mut Community)) -> Self {
        Self { name, adjust, ..Self::of(Variant::Basic) }
    }

    fn draw(&self, count: usize, seed: u64) -> (Community, Vec<Interaction>) {
        let mut rng = Seed::new(seed).stream(self.name);
        let mut community = Community::random(self.variant, self.words, &mut rng);
        (self.adjust)(&mut community);
        let interactions = community.interactions(count, &mut rng);
        (community, interactions)
    }

    fn learn(&self, method: Method, community: &Community, seen: &[Interaction]) -> Inference {
        let mut learner = Learner::new(method, self.variant, seen.len(), &community.policy);
        learner.catch_up(seen).clone()
    }
}

fn speed() -> anyhow::Result<()> {
    println!(
        "words  interactions     paper  likelihood  (precision)  giveway infer   reading  checking"
    );
    let folder = Folder::new();
    for (words, count, seeds) in [(16, 1_000, 5), (16, 10_000, 1), (64, 4_000, 1), (256, 16_000, 1)]
    {
        let setting = Setting { words, ..Setting::of(Variant::Basic) };
        let mut means = [0.0; 6];
        for seed in 0..seeds {
            let (community, seen) = setting.draw(count, seed);
            let truth = &community.specification;
            let (paper, _) = timed(|| setting.learn(Method::Paper, &community, &seen));
            let (likelihood, found) =
                timed(|| setting.learn(Method::Likelihood, &community, &seen));
            let path = folder.write("log.csv", as_csv(&seen)?);
            let command = measure(&mut folder.giveway("infer log.csv"))?.seconds;
            let (reading, log) = timed(|| read_log(&path, &LogOptions::default()));
            anyhow::ensure!(log?.interactions.len() == count, "the log was misread");
            let (checking, _) = timed(|| Audit::as_followed(&seen, truth));
            let figures = [paper, likelihood, found.precision(truth), command, reading, checking];
            for (mean, figure) in means.iter_mut().zip(figures) {
                *mean += figure / seeds as f64;
            }
        }
        let [paper, likelihood, precision, command, reading, checking] = means;
        println!(
            "{words:5}{count:14}{:7.0} ms{likelihood:10.2} s{precision:13.2}{command:13.2} s{:7.1} ms{:7.1} ms",
            1e3 * paper,
            1e3 * reading,
            1e3 * checking
        );
    }
    println!("Peak memory over all of these: {} MB", figure(peak_megabytes("self"), 0));

    for settings in [&[][..], &["words=16", "interactions=1000"]] {
        let mut simulation = scene("market", 1, settings).start()?;
        let (seconds, ()) = timed(|| simulation.run());
        let ticks = simulation.tick();
        let (talking, ()) = timed(|| simulation.run_to(ticks + 100_000));
        println!(
            "Scene {settings:?}: {ticks} ticks with all refits in {seconds:.2} s; {:.0} ticks/s without",
            1e5 / talking
        );
    }
    Ok(())
}

fn as_csv(interactions: &[Interaction]) -> anyhow::Result<String> {
    let mut text = "interaction,sender,receiver,word\n".to_owned();
    for (number, interaction) in interactions.iter().enumerate() {
        for message in &interaction.messages {
            let (sender, word) = (message.speaker.index(), message.word.0);
            writeln!(text, "{number},a{sender},a{},w{word}", 1 - sender)?;
        }
    }
    Ok(text)
}

/// Counts of words, pooled over specifications.
#[derive(Clone, Copy, Default)]
struct Words {
    heard: usize,
    right_by_paper: usize,
    right: usize,
    confident: usize,
    confident_and_right: usize,
}

impl Words {
    fn add(&mut self, community: &Community, paper: &Inference, likelihood: &Inference) {
        let truth = &community.specification;
        self.heard += likelihood.beliefs.len();
        self.right_by_paper += paper.right(truth);
        self.right += likelihood.right(truth);
        for belief in likelihood.beliefs.iter().filter(|belief| belief.confident) {
            self.confident += 1;
            self.confident_and_right +=
                usize::from(belief.reading.meaning == truth.meaning(belief.word));
        }
    }

    fn columns(self) -> String {
        let shares = [
            (self.right_by_paper, self.heard),
            (self.right, self.heard),
            (self.confident, self.heard),
            (self.confident_and_right, self.confident),
        ];
        let column = |(part, whole): (usize, usize)| match whole {
            0 => format!("{:>11}", "-"),
            _ => format!("{:11.3}", part as f64 / whole as f64),
        };
        shares.map(column).concat()
    }
}

fn precision(specifications: u64) {
    const COUNTS: [usize; 2] = [100, 1_000];
    let others = [
        Setting::basic("strict", |it| it.semantics = Semantics::Paper),
        Setting::basic("5% violating", |it| it.violation_rate = 0.05),
        Setting::basic("random speakers", |it| it.manner = Manner::Random),
    ];
    let heading = "      paper likelihood  confident  and right";
    println!(
        "\n{specifications} specifications of 16 words to a row; at 100 interactions, then 1,000"
    );
    println!("{:16}{heading}  |{heading}", "");
    let print = |name: &str, [few, many]: [Words; 2]| {
        println!("{name:16}{}  |{}", few.columns(), many.columns());
    };
    let mut pooled = [Words::default(); 2];
    for setting in Variant::ALL.iter().copied().map(Setting::of).chain(others) {
        let mut row = [Words::default(); 2];
        for seed in 0..specifications {
            let (community, seen) = setting.draw(COUNTS[1], seed);
            for (column, count) in COUNTS.into_iter().enumerate() {
                let [paper, likelihood] = [Method::Paper, Method::Likelihood]
                    .map(|method| setting.learn(method, &community, &seen[..count]));
                row[column].add(&community, &paper, &likelihood);
                pooled[column].add(&community, &paper, &likelihood);
            }
        }
        print(setting.name, row);
    }
    print("pooled", pooled);
}
