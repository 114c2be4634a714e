//! Random specifications, and the interactions of agents who share one (section 5).

use rand::{
    Rng, RngExt,
    seq::{IndexedRandom, SliceRandom},
};

use super::{
    Change, Interaction, Ledger, Manner, Meaning, Operation, Policy, Rule, Sayer, Semantics,
    Speaker, Specification, Terms, Word,
};

crate::choice! {
    /// The settings that the paper studies.
    #[derive(Default)]
    pub enum Variant {
        /// Words create commitments, and none cancels or releases (Figure 1a).
        Create = "create",
        /// Words create and release (Figure 1b).
        Release = "release",
        /// Words create, cancel and release (Figure 1c).
        #[default]
        Basic = "basic",
        /// As basic, but debtors discharge more often than they cancel (section 6.1).
        Frequency = "frequency",
        /// As basic, but cancelling is visibly punished (section 6.2).
        Punish = "punish",
        /// As basic, but a known policy limits cancelling (section 6.3).
        Policy = "policy",
    }
}

impl Variant {
    /// Whether words of this variant can mean `operation`.
    pub fn has(self, operation: Operation) -> bool {
        match self {
            Self::Create => operation == Operation::Create,
            Self::Release => operation != Operation::Cancel,
            _ => true,
        }
    }

    /// A random specification of `words` words, of which it takes three to create anything.
    ///
    /// Each word in turn is equally likely to mean nothing, to create a commitment between two
    /// other words, or to cancel or release an earlier one that has no such word yet.
    pub fn specification(self, words: usize, rng: &mut impl Rng) -> Specification {
        let mut order: Vec<Word> = Word::all(words).collect();
        order.shuffle(rng);
        let mut specification = Specification::blank(words);
        let mut unclaimed: Vec<(Operation, Terms)> = Vec::new();
        for &word in &order {
            let mut options = vec![Meaning::None];
            let mut others = order.sample(rng, 3).copied().filter(|&other| other != word);
            if let (Some(antecedent), Some(consequent)) = (others.next(), others.next()) {
                options.push(Meaning::Create(Terms::new(antecedent, consequent)));
            }
            for closer in [Operation::Cancel, Operation::Release] {
                let open = unclaimed
                    .iter()
                    .filter(|(operation, terms)| *operation == closer && !terms.mentions(word));
                let open: Vec<Meaning> = open.map(|&(_, terms)| closer.on(terms)).collect();
                options.extend(open.choose(rng).filter(|_| self.has(closer)));
            }
            let meaning = options[rng.random_range(0..options.len())];
            specification.set(word, meaning);
            unclaimed.retain(|&claim| Some(claim) != meaning.parts());
            if let Meaning::Create(terms) = meaning {
                unclaimed.extend([(Operation::Cancel, terms), (Operation::Release, terms)]);
            }
        }
        specification
    }
}

/// Who is punished after an interaction (section 6.2).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Punishment {
    /// An agent who cancelled a detached commitment, as in the paper.
    ForCancelling,
    /// An agent who said any word that means a cancel, as in the authors' code.
    ForCancelWords,
}

/// Agents who share a specification. Change any field to depart from the paper's setting.
#[derive(Clone, Debug, PartialEq)]
pub struct Community {
    /// What their words mean.
    pub specification: Specification,
    /// When their cancels and releases take effect.
    pub semantics: Semantics,
    /// What must be said before cancelling.
    pub policy: Policy,
    /// Who is punished, if anybody is.
    pub punishment: Option<Punishment>,
    /// How they talk.
    pub manner: Manner,
    /// How many times likelier a debtor is to discharge than to cancel.
    pub discharge_ratio: f64,
    /// The share of interactions in which they are careless and violate a commitment.
    pub violation_rate: f64,
}

impl Community {
    /// The numbers of messages that an interaction may have.
    pub(crate) const LENGTHS: [usize; 4] = [4, 6, 8, 10];

    /// A community of `variant` with a random specification of `words` words.
    pub fn random(variant: Variant, words: usize, rng: &mut impl Rng) -> Self {
        Self::with_specification(variant, variant.specification(words, rng), rng)
    }

    /// A community of `variant` that follows `specification`, less the operations that the
    /// variant lacks. It closes early and punishes cancel words, as the authors' code does.
    pub fn with_specification(
        variant: Variant,
        specification: Specification,
        rng: &mut impl Rng,
    ) -> Self {
        let within_variant = |(_, meaning): (Word, Meaning)| match meaning.parts() {
            Some((operation, _)) if variant.has(operation) => meaning,
            _ => Meaning::None,
        };
        let specification: Specification = specification.iter().map(within_variant).collect();
        Self {
            semantics: Semantics::EarlyClose,
            policy: match variant {
                Variant::Policy => random_policy(&specification, rng),
                _ => Policy::default(),
            },
            punishment: (variant == Variant::Punish).then_some(Punishment::ForCancelWords),
            manner: Manner::Purposeful,
            discharge_ratio: if variant == Variant::Frequency { 2.0 } else { 1.0 },
            violation_rate: 0.0,
            specification,
        }
    }

    /// A member who talks in the given manner.
    pub fn speaker(&self, manner: Manner) -> Speaker<'_> {
        Speaker {
            specification: &self.specification,
            policy: &self.policy,
            manner,
            discharge_ratio: self.discharge_ratio,
        }
    }

    /// `count` interactions between members.
    pub fn interactions(&self, count: usize, rng: &mut impl Rng) -> Vec<Interaction> {
        (0..count).map(|_| self.interaction(rng)).collect()
    }

    /// One interaction, redrawn until it complies or, at the violation rate, until it does not.
    pub fn interaction(&self, rng: &mut impl Rng) -> Interaction {
        /// Some specifications can hardly be violated, or not at all.
        const ATTEMPTS_TO_VIOLATE: usize = 200;
        let length = Self::LENGTHS[rng.random_range(0..Self::LENGTHS.len())];
        let mut attempts_left =
            if rng.random_bool(self.violation_rate) { ATTEMPTS_TO_VIOLATE } else { 0 };
        loop {
            let violate = attempts_left > 0;
            attempts_left = attempts_left.saturating_sub(1);
            let careless = violate && self.manner != Manner::Random;
            let speaker = self.speaker(if careless { Manner::Careless } else { self.manner });
            let (mut ledger, mut interaction) =
                (Ledger::new(self.semantics), Interaction::default());
            for _ in 0..length {
                let message = speaker.speak(&ledger, &interaction.messages, length, rng);
                ledger.hear(message, &self.specification, |_, _| {});
                interaction.messages.push(message);
            }
            if ledger.complies() != violate {
                interaction.punished = self.punished(&interaction);
                return interaction;
            }
        }
    }

    /// Which sides are punished for `interaction`, in a community that punishes.
    pub fn punished(&self, interaction: &Interaction) -> Option<[bool; 2]> {
        let punishment = self.punishment?;
        let mut punished = [false; 2];
        let mut ledger = Ledger::new(self.semantics);
        for &message in &interaction.messages {
            let guilty = &mut punished[message.speaker.index()];
            ledger.hear(message, &self.specification, |commitment, change| {
                *guilty |= change == Change::Cancelled && commitment.detached_at.is_some();
            });
            *guilty |= punishment == Punishment::ForCancelWords
                && matches!(self.specification.meaning(message.word), Meaning::Cancel(_));
        }
        Some(punished)
    }
}

/// One rule for each antecedent, with `*` as consequent, as in section 6.3.
fn random_policy(specification: &Specification, rng: &mut impl Rng) -> Policy {
    // A rule that asked for a cancel word might never be met.
    let sayable =
        specification.iter().filter(|(_, meaning)| !matches!(meaning, Meaning::Cancel(_)));
    let sayable: Vec<Word> = sayable.map(|(word, _)| word).collect();
    let mut rules: Vec<Rule> = Vec::new();
    for (_, terms) in specification.creates() {
        let antecedent = Some(terms.antecedent);
        if rules.iter().all(|rule| rule.antecedent != antecedent) {
            let word = sayable.sample(rng, 2).find(|&&word| word != terms.antecedent);
            rules.extend(word.map(|&word| Rule {
                antecedent,
                consequent: None,
                word,
                sayer: Sayer::Either,
            }));
        }
    }
    Policy { rules }
}
