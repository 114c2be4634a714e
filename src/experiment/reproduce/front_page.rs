//! The start of each report: what reproduces, and what does not.

use itertools::Itertools;

use super::{Agreement, Reproduction, Subject};
use crate::experiment::report::{Page, Style, Table};

pub fn compose(subject: &Subject, reproduction: &Reproduction) -> Page {
    let Reproduction { trials, first_seed, findings, build, .. } = reproduction;
    let mut page = Page::new(subject.title);
    if reproduction.reduced {
        page.notice(format!(
            "This is a reduced run. Its numbers and verdicts say nothing about the paper: that takes {} trials, without `--quick`.",
            subject.trials
        ));
    }
    page.text(format!(
        "{} The paper's numbers are quoted from its text and tables. Ours were computed for this report by build `{build}`, \
         from {trials} trials on seeds from {first_seed}; `runs.csv` has each trial. Intervals are 95%.",
        subject.citation
    ));

    page.heading("What reproduces");
    let with =
        |agreement| findings.iter().filter(move |finding| finding.reproduces == Some(agreement));
    let [yes, partly, no] =
        [Agreement::Yes, Agreement::Partly, Agreement::No].map(|agreement| with(agreement).count());
    page.text(format!(
        "Of {} claims, {yes} reproduce, {partly} partly and {no} not. A number reproduces if our implementation of the \
         paper's method is within the margin shown, and partly within twice that. A comparison reproduces if the interval \
         of the seed-by-seed difference excludes zero, and partly if only its mean has the right sign. The margins are ours.",
        yes + partly + no
    ));
    if no > 0 {
        let claims = with(Agreement::No).map(|it| {
            format!(
                "{}. {}: {} here; the paper has {}.",
                it.source, it.claim, it.reimplementation, it.paper
            )
        });
        page.notice_with_list("These do not reproduce.", claims.collect_vec());
    }
    let [theirs, ours] = subject.methods;
    let header = ["Where", "Claim", "Paper", theirs, "Reproduces", ours];
    let mut table = Table::new("", header).styled(0..2, Style::Prose).styled([4], Style::Badge);
    for finding in findings {
        table.row([
            &finding.source,
            &finding.claim,
            &format!("{}\n{}", finding.paper, finding.margin),
            &finding.reimplementation,
            finding.verdict(),
            &finding.our_method,
        ]);
    }
    page.table(table);
    page
}
