//! Experiment 2: how many words a student gives their true meaning.

use itertools::{Itertools, chain};

use super::{Curves, LEARNERS, METHODS, WORDS};
use crate::commitments::experiment::precision_curve;
use crate::commitments::{Community, Meaning, Method, Semantics, Variant};
use crate::experiment::figure::{Figure, Mark, Series};
use crate::experiment::report::{Style, Table, fixed, mean_cell};
use crate::experiment::reproduce::finding::{Claim, Finding};
use crate::experiment::reproduce::{Lab, Study};
use crate::sim::{Seed, Stream};
use crate::statistics::Moments;

/// The numbers of interactions after which precision is tabled.
const TABLED: [usize; 3] = [100, 250, 1000];

/// One curve of experiment 2.
#[derive(Clone, Copy, PartialEq)]
struct Setting {
    name: &'static str,
    variant: Variant,
    discharge_ratio: f64,
    semantics: Semantics,
    /// The precision of the authors' released code at [`TABLED`], on its own generator's logs.
    reference: Option<[f64; 3]>,
}

const fn setting(
    name: &'static str,
    variant: Variant,
    discharge_ratio: f64,
    reference: Option<[f64; 3]>,
) -> Setting {
    Setting { name, variant, discharge_ratio, semantics: Semantics::EarlyClose, reference }
}

const CREATE: Setting = setting("create", Variant::Create, 1.0, Some([0.83, 0.98, 0.99]));
const RELEASE: Setting = setting("release", Variant::Release, 1.0, Some([0.45, 0.69, 0.77]));
const BASIC: Setting = setting("basic", Variant::Basic, 1.0, Some([0.38, 0.49, 0.70]));
const STRICT: Setting =
    Setting { semantics: Semantics::Paper, ..setting("basic, strict", Variant::Basic, 1.0, None) };
const EVEN: Setting = setting("frequency 1:1", Variant::Frequency, 1.0, None);
const TWICE: Setting = setting("frequency 2:1", Variant::Frequency, 2.0, Some([0.28, 0.55, 0.77]));
const FIVEFOLD: Setting = setting("frequency 5:1", Variant::Frequency, 5.0, None);
const PUNISH: Setting = setting("punish", Variant::Punish, 1.0, Some([0.44, 0.55, 0.82]));
const POLICY: Setting = setting("policy", Variant::Policy, 1.0, Some([0.40, 0.51, 0.68]));
const FIGURES: [(&str, &[Setting]); 3] = [
    ("types of specification", &[CREATE, RELEASE, BASIC, STRICT]),
    ("discharges to cancellations", &[EVEN, TWICE, FIVEFOLD]),
    ("punishments and policy", &[PUNISH, POLICY]),
];

/// Where the paper says that one setting is ahead of another, and after how many interactions.
const COMPARISONS: [(&str, &str, [Setting; 2], usize); 6] = [
    ("Section 5.2", "Precision is higher without cancel meanings", [RELEASE, BASIC], 1000),
    (
        "Section 6.1",
        "Discharging twice as often as cancelling raises precision",
        [TWICE, BASIC],
        1000,
    ),
    ("Section 6.1", "Learning creates first raises precision even at 1:1", [EVEN, BASIC], 1000),
    ("Section 6.2", "Seeing punishments raises precision", [PUNISH, BASIC], 1000),
    (
        "Section 6.3",
        "A policy is ahead of punishments after 100 interactions",
        [POLICY, PUNISH],
        100,
    ),
    ("Section 6.3", "Punishments are ahead of a policy in the end", [PUNISH, POLICY], 1000),
];

impl Setting {
    /// The community of one trial, and the stream that goes on to draw its interactions.
    fn community(&self, seed: u64) -> (Community, Stream) {
        let mut random = Seed::new(seed).stream("experiment 2");
        let drawn = Community::random(self.variant, WORDS, &mut random);
        (
            Community { discharge_ratio: self.discharge_ratio, semantics: self.semantics, ..drawn },
            random,
        )
    }

    fn run(&self, lab: &Lab, method: Method) -> anyhow::Result<Curves> {
        let mut counts = match method {
            Method::Paper => (10..=1000).step_by(10).collect(),
            // Each of these is a fresh search.
            Method::Likelihood => vec![10, 25, 50, 100, 250, 500, 1000],
        };
        counts.retain(|count| *count <= lab.scale.size(1000, 50));
        let trials =
            lab.workers.map(&format!("({}, {method})", self.name), &lab.seeds, |&seed| {
                let (community, mut random) = self.community(seed);
                Ok(precision_curve(&community, self.variant, method, &counts, &mut random))
            })?;
        Ok(Curves { counts, trials })
    }

    /// The precision of saying that no word means anything.
    fn baseline(&self, seed: u64) -> f64 {
        let (community, _) = self.community(seed);
        community.specification.iter().filter(|(_, meaning)| *meaning == Meaning::None).count()
            as f64
            / WORDS as f64
    }
}

/// Each setting, with the curves of both learners.
struct Results(Vec<(Setting, [Curves; 2])>);

impl Results {
    fn of(&self, wanted: &Setting) -> &[Curves; 2] {
        let found = self.0.iter().find(|(setting, _)| setting == wanted);
        &found.expect("every setting is in a figure").1
    }

    fn figure(&self, title: String, settings: &[Setting], learner: usize) -> Figure {
        let curve = |setting: &Setting| self.of(setting)[learner].series(setting.name);
        let quoted = |(colour, setting): (usize, &Setting)| {
            let values = setting.reference.filter(|_| METHODS[learner] == Method::Paper)?;
            let points = TABLED.map(|count| count as f64).into_iter().zip(values);
            Some(
                Series::new(Mark::Hollow, format!("{}, authors' code", setting.name), points)
                    .coloured(colour),
            )
        };
        Figure::new(title, "interactions observed", "precision")
            .spanning(0.0, 1.0)
            .with_all(settings.iter().map(curve))
            .with_all(settings.iter().enumerate().filter_map(quoted))
    }

    fn table(&self, seeds: &[u64]) -> Table {
        let header = chain!(
            ["Setting", "Learner"].map(str::to_owned),
            TABLED.map(|count| format!("After {count}"))
        );
        let mut table = Table::new("Precision by the number of interactions observed.", header)
            .styled(0..2, Style::Prose);
        for (setting, learners) in &self.0 {
            let mut row = |labels: [&str; 2], cells: [String; 3]| {
                table.row(chain!(labels.map(str::to_owned), cells))
            };
            let baseline: Moments = seeds.iter().map(|seed| setting.baseline(*seed)).collect();
            row([setting.name, "always None"], TABLED.map(|_| fixed(baseline.mean(), 2)));
            if let Some(values) = setting.reference {
                row(["", "authors' code"], values.map(|value| fixed(value, 2)));
            }
            for (curves, name) in learners.iter().zip(LEARNERS) {
                row(["", name], TABLED.map(|count| mean_cell(&curves.mean(count), 2)));
            }
        }
        table
    }

    fn findings(&self) -> Vec<Finding> {
        let against_reference = |(setting, learners): &(Setting, [Curves; 2])| {
            let [.., stated] = setting.reference?;
            let claim = format!("Precision after 1,000 interactions, {}", setting.name);
            let values = learners.each_ref().map(|curves| curves.mean(1000).mean());
            let mut finding = Claim::new("Figures 1–3", &claim, 2).about(stated, 0.1, values);
            finding.paper += " (authors' code)";
            Some(finding)
        };
        let compared = COMPARISONS.map(|(source, claim, pair, count)| {
            let gaps = |learner: usize| {
                let [higher, lower] = pair.map(|setting| self.of(&setting)[learner].after(count));
                higher.zip(lower).map(|(a, b)| a - b).collect()
            };
            Claim::new(source, claim, 3).positive([0, 1].map(gaps))
        });
        self.0.iter().filter_map(against_reference).chain(compared).collect_vec()
    }
}

pub fn figures_1_to_3(lab: &Lab, study: &mut Study) -> anyhow::Result<()> {
    let mut results = Results(Vec::new());
    for setting in FIGURES.iter().flat_map(|(_, settings)| *settings) {
        let learners = [setting.run(lab, METHODS[0])?, setting.run(lab, METHODS[1])?];
        for (curves, method) in learners.iter().zip(METHODS) {
            curves.record(study, lab, ["precision", setting.name, method.name()]);
        }
        results.0.push((*setting, learners));
    }

    study.page.heading("Figures 1 to 3: precision");
    study.page.text(
        "Precision is the share of the words heard that are given their true meaning. The paper's text has no values for these \
         curves, so hollow markers show the authors' code, as we measured it on six logs for each variant from its own \
         generator. So few leave an error of about 0.1. That code stops a trial at its first perfect score, which takes knowing \
         the truth; here every trial runs to its end. The ratios of Figure 2 are our choice.",
    );
    study.page.text(
        "`create` has only creates, `release` adds releases, and `basic` cancels too. In `frequency` speakers discharge so many \
         times as readily as they cancel, and the paper's learner learns creates first. In `punish` the learner sees who was \
         punished. In `policy` it knows what must be said before a cancel.",
    );
    for ((subject, settings), number) in FIGURES.into_iter().zip(1..) {
        for (learner, method) in METHODS.into_iter().enumerate() {
            let title = format!("Figure {number}: {subject}, {method} learner");
            study.page.figure(
                &format!("figure-{number}-{method}"),
                results.figure(title, settings, learner),
                "",
            );
        }
    }
    study.page.table(results.table(&lab.seeds));
    study.findings.extend(results.findings());
    Ok(())
}
