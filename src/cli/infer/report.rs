//! What `giveway infer` prints.

use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use crate::commitments::likelihood::Speakers;
use crate::commitments::{
    Audit, Belief, Evidence, Inference, Log, Meaning, Method, Quote, Reading, Semantics, Variant,
    Vocabulary,
};
use crate::words::excerpt;

#[derive(Serialize)]
pub struct Report<'a> {
    method: &'static str,
    variant: Option<&'static str>,
    interactions: usize,
    agents: usize,
    semantics: &'static str,
    speakers: Option<Speakers>,
    violating: usize,
    violation_rate: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    precision: Option<f64>,
    meanings: Vec<WordReport<'a>>,
}

#[derive(Serialize)]
struct WordReport<'a> {
    word: &'a str,
    #[serde(flatten)]
    reading: NamedReading<'a>,
    confident: bool,
    alternatives: Vec<NamedReading<'a>>,
    said: usize,
    detached: usize,
    discharged: usize,
    violated: usize,
    closed: usize,
    evidence: Vec<Quotation<'a>>,
}

#[derive(Serialize)]
struct NamedReading<'a> {
    operation: &'static str,
    antecedent: Option<&'a str>,
    consequent: Option<&'a str>,
    belief: f64,
    #[serde(skip)]
    meaning: Meaning,
}

#[derive(Serialize)]
struct Quotation<'a> {
    interaction: &'a str,
    messages: Vec<Said<'a>>,
}

#[derive(Serialize)]
struct Said<'a> {
    line: u64,
    sender: &'a str,
    receiver: &'a str,
    word: &'a str,
    /// Whether this is the message that created, detached or ended the commitment.
    telling: bool,
}

impl<'a> Report<'a> {
    pub fn new(
        log: &'a Log,
        inference: &Inference,
        method: Method,
        variant: Option<Variant>,
        precision: Option<f64>,
    ) -> Self {
        let (specification, semantics) = (&inference.specification, inference.semantics);
        let audit = Audit::new(&log.interactions, specification, semantics);
        let violating = log.violating(&audit);
        let evidence = Evidence::gather(&log.interactions, specification, semantics);
        let meanings = inference
            .beliefs
            .iter()
            .map(|belief| WordReport::new(log, belief, &evidence[belief.word.index()]));
        Self {
            method: method.name(),
            variant: variant.map(Variant::name),
            interactions: log.conversations.len(),
            agents: log.agents.len(),
            semantics: semantics.name(),
            speakers: inference.speakers,
            violating,
            violation_rate: violating as f64 / log.conversations.len() as f64,
            precision,
            meanings: meanings.sorted_by_key(|meaning| meaning.word).collect(),
        }
    }
}

impl<'a> WordReport<'a> {
    fn new(log: &'a Log, belief: &Belief, evidence: &Evidence) -> Self {
        let named = |reading: &Reading| NamedReading::new(&log.vocabulary, reading);
        Self {
            word: log.vocabulary.name(belief.word),
            reading: named(&belief.reading),
            confident: belief.confident,
            alternatives: belief.alternatives.iter().map(named).collect(),
            said: evidence.said,
            detached: evidence.detached,
            discharged: evidence.discharged,
            violated: evidence.violated,
            closed: evidence.closed,
            evidence: evidence.quotes.iter().map(|quote| Quotation::new(log, quote)).collect(),
        }
    }
}

impl<'a> NamedReading<'a> {
    fn new(vocabulary: &'a Vocabulary, &Reading { meaning, weight }: &Reading) -> Self {
        let (antecedent, consequent) = meaning.terms().map(|terms| vocabulary.terms(terms)).unzip();
        let belief = (weight * 1000.0).round() / 1000.0;
        Self { operation: meaning.operation_name(), antecedent, consequent, belief, meaning }
    }
}

impl<'a> Quotation<'a> {
    /// The whole interaction if it is short, or else the three messages that matter.
    fn new(log: &'a Log, quote: &Quote) -> Self {
        const SHORT: usize = 12;
        let messages = &log.interactions[quote.interaction].messages;
        let shown = if messages.len() <= SHORT {
            (0..messages.len()).collect()
        } else {
            quote.messages.to_vec()
        };
        let said = |at: usize| Said {
            line: log.origins[quote.interaction].lines[at],
            sender: log.agent(quote.interaction, messages[at].speaker),
            receiver: log.agent(quote.interaction, messages[at].speaker.other()),
            word: log.vocabulary.name(messages[at].word),
            telling: quote.messages.contains(&at),
        };
        Self {
            interaction: log.conversation(quote.interaction),
            messages: shown.into_iter().map(said).collect(),
        }
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let variant = self.variant.map(|variant| format!(" ({variant})")).unwrap_or_default();
        writeln!(
            f,
            "Interactions: {}. Agents: {}. Words: {}. Learner: {}{variant}.",
            self.interactions,
            self.agents,
            self.meanings.len(),
            self.method
        )?;

        let (idle, meaningful): (Vec<_>, Vec<_>) =
            self.meanings.iter().partition(|word| word.reading.meaning == Meaning::None);
        let in_order = meaningful.iter().sorted_by_key(|word| {
            (word.reading.antecedent, word.reading.consequent, word.reading.meaning)
        });
        for (_, clause) in &in_order.chunk_by(|word| word.reading.meaning.terms()) {
            writeln!(f)?;
            clause.into_iter().try_for_each(|word| write!(f, "{word}"))?;
        }
        writeln!(f)?;
        let (disputed, plain): (Vec<&WordReport>, Vec<_>) = idle.into_iter().partition(|word| {
            !word.confident && !word.alternatives.is_empty() && !meaningful.is_empty()
        });
        disputed.iter().try_for_each(|word| write!(f, "{word}"))?;
        for (heading, confident) in [("Commit nobody", true), ("No meaning found", false)] {
            write_list(
                f,
                heading,
                plain.iter().filter(|word| word.confident == confident).map(|word| word.word),
            )?;
        }

        writeln!(f)?;
        if meaningful.is_empty() {
            writeln!(f, "No commitment was found. A longer log may show some.")?;
        } else {
            self.write_conclusions(f)?;
        }
        self.precision
            .map_or(Ok(()), |precision| writeln!(f, "Precision against the truth: {precision:.3}."))
    }
}

impl Report<'_> {
    fn write_conclusions(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(speakers) = self.speakers {
            writeln!(f, "{}", speakers.describe())?;
        }
        if self
            .meanings
            .iter()
            .any(|word| matches!(word.reading.meaning, Meaning::Cancel(_) | Meaning::Release(_)))
        {
            let when = if self.semantics == Semantics::Paper.name() {
                "only after"
            } else {
                "even before"
            };
            writeln!(
                f,
                "A cancel or release counts {when} the antecedent (semantics `{}`).",
                self.semantics
            )?;
        }
        writeln!(
            f,
            "Violating interactions: {} ({:.1}%).",
            self.violating,
            100.0 * self.violation_rate
        )
    }
}

fn write_list<'a>(
    f: &mut fmt::Formatter,
    heading: &str,
    words: impl Iterator<Item = &'a str>,
) -> fmt::Result {
    const SHOWN: usize = 100;
    let words: Vec<&str> = words.collect();
    let shown = words.iter().take(SHOWN).map(|word| excerpt(word)).join(", ");
    match words.len() {
        0 => Ok(()),
        1..=SHOWN => writeln!(f, "{heading}: {shown}"),
        count => writeln!(f, "{heading}: {shown} and {} more", count - SHOWN),
    }
}

impl fmt::Display for WordReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} = {}", excerpt(self.word), self.reading)?;
        if self.confident {
            write!(f, "  [confident]")?;
        } else {
            let others = self
                .alternatives
                .iter()
                .map(|other| format!("; or {other}, {:.0}%", 100.0 * other.belief));
            write!(f, "  [unsure{}]", others.format(""))?;
        }
        match self.reading.meaning {
            Meaning::None => writeln!(f)?,
            Meaning::Create(_) => writeln!(
                f,
                "  detached {}, discharged {}, violated {}",
                self.detached, self.discharged, self.violated
            )?,
            Meaning::Cancel(_) | Meaning::Release(_) => writeln!(f, "  ended {}", self.closed)?,
        }
        self.evidence.first().map_or(Ok(()), |quotation| writeln!(f, "    {quotation}"))
    }
}

impl fmt::Display for NamedReading<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.meaning.parts(), self.antecedent.zip(self.consequent)) {
            (Some((operation, _)), Some((antecedent, consequent))) => {
                write!(f, "{operation:?}({}, {})", excerpt(antecedent), excerpt(consequent))
            }
            _ => write!(f, "None"),
        }
    }
}

impl fmt::Display for Quotation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let said = self.messages.iter().map(|said| {
            let mark = if said.telling { "*" } else { "" };
            format!("{}: {mark}{}{mark}", excerpt(said.sender), excerpt(said.word))
        });
        write!(f, "interaction {}: {}", excerpt(self.interaction), said.format(", "))
    }
}
