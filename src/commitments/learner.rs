//! What both learners have in common: they watch interactions and come to an [`Inference`].

use super::{
    Interaction, Meaning, Policy, Semantics, Specification, Variant, Word, likelihood, paper,
};

crate::choice! {
    /// A way to infer a specification.
    #[derive(Default)]
    pub enum Method {
        /// Search for the specification that best explains everything seen.
        #[default]
        Likelihood = "likelihood",
        /// The paper's rewards and punishments, one interaction at a time.
        Paper = "paper",
    }
}

/// A meaning that a word might have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    /// The meaning.
    pub meaning: Meaning,
    /// Its share of the learner's belief about the word, from 0 to 1.
    pub weight: f64,
}

/// What a learner makes of one word that it has heard.
#[derive(Clone, Debug, PartialEq)]
pub struct Belief {
    /// The word.
    pub word: Word,
    /// The meaning that the learner gives it.
    pub reading: Reading,
    /// Whether the learner stands by that meaning.
    pub confident: bool,
    /// Other meanings that fit about as well, the likeliest first.
    pub alternatives: Vec<Reading>,
}

/// A learner's conclusions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inference {
    /// The best reading of every word.
    pub specification: Specification,
    /// The semantics under which to read it.
    pub semantics: Semantics,
    /// One belief for each word heard, in word order.
    pub beliefs: Vec<Belief>,
    /// What `likelihood` concluded about the speakers. The paper's learner has no view.
    pub speakers: Option<likelihood::Speakers>,
}

impl Inference {
    /// The belief about `word`, if it has been heard.
    pub fn belief(&self, word: Word) -> Option<&Belief> {
        let place = self.beliefs.binary_search_by_key(&word, |belief| belief.word);
        place.ok().map(|place| &self.beliefs[place])
    }

    /// Whether the learner stands by any meaning.
    pub(crate) fn is_sure(&self) -> bool {
        self.beliefs.iter().any(|belief| belief.confident)
    }

    /// How many of the words heard have their true meaning.
    pub fn right(&self, truth: &Specification) -> usize {
        let is_right = |belief: &&Belief| belief.reading.meaning == truth.meaning(belief.word);
        self.beliefs.iter().filter(is_right).count()
    }

    /// Their share of the words heard (section 5.2); 0 if none was.
    pub fn precision(&self, truth: &Specification) -> f64 {
        self.right(truth) as f64 / self.beliefs.len().max(1) as f64
    }
}

/// Either learner, following a stream of interactions.
#[derive(Clone, Debug)]
pub struct Learner {
    policy: Policy,
    /// The paper's learner; `likelihood` keeps nothing but its last result.
    student: Option<paper::Student>,
    seen: usize,
    inference: Inference,
}

impl Learner {
    /// A learner that knows `policy`. Only the paper's learner needs telling the `variant` and
    /// how many interactions are `expected`, from which it takes its parameters.
    pub fn new(method: Method, variant: Variant, expected: usize, policy: &Policy) -> Self {
        let parameters =
            (method == Method::Paper).then(|| paper::Parameters::of(variant, expected));
        Self::with_parameters(parameters, policy)
    }

    /// The paper's learner with these parameters or, given none, `likelihood`.
    pub(crate) fn with_parameters(parameters: Option<paper::Parameters>, policy: &Policy) -> Self {
        Self {
            student: parameters.map(|parameters| paper::Student::new(parameters, policy.clone())),
            policy: policy.clone(),
            seen: 0,
            inference: Inference::default(),
        }
    }

    /// Brings the learner up to date with `interactions`, which begin with all those it has
    /// already seen. `likelihood` starts its search from its last result.
    pub fn catch_up(&mut self, interactions: &[Interaction]) -> &Inference {
        self.inference = match &mut self.student {
            Some(student) => {
                interactions[self.seen..]
                    .iter()
                    .for_each(|interaction| student.observe(interaction));
                student.inference()
            }
            None => likelihood::refit(interactions, &self.policy, &self.inference.specification),
        };
        self.seen = interactions.len();
        &self.inference
    }

    /// The conclusions as of the last [`Learner::catch_up`].
    pub fn inference(&self) -> &Inference {
        &self.inference
    }

    /// How many interactions those conclusions rest on.
    pub fn seen(&self) -> usize {
        self.seen
    }
}
