//! The words that operate on one commitment, and what they do over a whole corpus.
//!
//! A commitment's state depends on no word outside its clause. So a change to a specification is
//! scored by replaying only the clauses it touches, and only from the turns that create them.

use smallvec::SmallVec;

use super::corpus::{Corpus, Stage};
use crate::commitments::{Change, Meaning, Operation, Policy, Semantics, Side, State, Terms, Word};

/// All the words whose meaning has the same terms.
#[derive(Clone, Debug, PartialEq)]
pub struct Clause {
    pub terms: Terms,
    pub members: SmallVec<[(Word, Operation); 4]>,
}

impl Clause {
    pub fn empty(terms: Terms) -> Self {
        Self { terms, members: SmallVec::new() }
    }

    pub fn words(&self, operation: Operation) -> impl Iterator<Item = Word> + '_ {
        self.members.iter().filter(move |member| member.1 == operation).map(|member| member.0)
    }

    /// The words that can change the commitment's state.
    pub fn relevant_words(&self) -> impl Iterator<Item = Word> + '_ {
        let members = self.members.iter().map(|member| member.0);
        members.chain([self.terms.antecedent, self.terms.consequent])
    }

    /// What hearing `word` does to the commitment in `state`.
    pub fn change(
        &self,
        state: State,
        by_debtor: bool,
        word: Word,
        semantics: Semantics,
    ) -> Option<Change> {
        let member = self.members.iter().find(|member| member.0 == word);
        let meaning = member.map_or(Meaning::None, |member| member.1.on(self.terms));
        state.change(self.terms, by_debtor, (word, meaning), semantics)
    }
}

/// A reason to say one word rather than another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motive {
    /// The creditor of an active commitment may take it up.
    Detach,
    /// The debtor of a detached one may discharge or cancel it.
    Settle,
    /// Its creditor may release it.
    Release,
}

/// A turn at which a live commitment gave the speaker a motive.
#[derive(Clone, Copy, Debug)]
pub struct Opening {
    pub turn: u32,
    pub motive: Motive,
    pub stage: Stage,
    /// The appeal of all the words that would act on the motive.
    pub offered: f32,
    /// The appeal of the word that was said, or 0 if it is not one of them.
    pub taken: f32,
}

/// A stretch of one interaction during which a commitment was live, and at some point detached.
#[derive(Clone, Copy, Debug)]
pub struct Episode {
    pub debtor: Side,
    pub created: u32,
    pub detached: u32,
    /// The last turn of the stretch.
    pub last: u32,
    /// How it ended, unless it was violated.
    pub ending: Option<Change>,
    /// Whether the debtor had, by the end, a cancel word that it was allowed to say.
    pub could_cancel: bool,
}

/// Everything a clause does in a corpus.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub openings: Vec<Opening>,
    pub episodes: Vec<Episode>,
    pub violations: usize,
}

/// Replays clauses over a corpus.
#[derive(Clone)]
pub struct Replayer<'a> {
    pub corpus: &'a Corpus<'a>,
    pub policy: &'a Policy,
    pub semantics: Semantics,
    /// The appeal of a cancel word, when that of the consequent is 1.
    pub cancel_appeal: f32,
    /// For each word, its row in the table of the clause being replayed, or 0.
    rows: Vec<u16>,
}

/// What a word does, and its appeal, by `[is detached][is said by the debtor]`.
type Row = [[(Option<Change>, f32); 2]; 2];

impl<'a> Replayer<'a> {
    pub fn new(corpus: &'a Corpus, policy: &'a Policy, semantics: Semantics) -> Self {
        Self { corpus, policy, semantics, cancel_appeal: 1.0, rows: vec![0; corpus.words()] }
    }

    /// A rare word cannot be anybody's usual choice.
    fn appeal(&self, word: Word) -> f32 {
        (2.0 * self.corpus.heard.len() as f64 * self.corpus.frequency(word)).min(1.0) as f32
    }

    /// Fills `trace` with what `clause` does.
    pub fn replay(&mut self, clause: &Clause, trace: &mut Trace) {
        trace.openings.clear();
        trace.episodes.clear();
        let has_cancel = clause.words(Operation::Cancel).next().is_some();
        let governed = has_cancel && self.policy.rules_for(clause.terms).next().is_some();
        let (table, offers) = self.tabulate(clause, governed);

        let corpus = self.corpus;
        for debtor in Side::BOTH {
            let mut resume = 0;
            let mut permission = (u32::MAX, 0);
            let creations = clause.words(Operation::Create).map(|word| corpus.occurrences(word));
            for &created in itertools::kmerge(creations) {
                let creation = &corpus.turns[created as usize];
                if created < resume || creation.speaker != debtor {
                    continue;
                }
                if governed && permission.0 != creation.interaction {
                    let messages = &corpus.interactions[creation.interaction as usize].messages;
                    let from = self.policy.permitted_from(clause.terms, debtor, messages);
                    let start = corpus.span(creation).start;
                    permission =
                        (creation.interaction, from.map_or(u32::MAX, |from| (start + from) as u32));
                }
                let cancel_from = if has_cancel { permission.1 } else { u32::MAX };
                resume = self.follow(created, cancel_from, &table, &offers, trace) + 1;
            }
        }
        trace.violations = trace.episodes.iter().filter(|episode| episode.ending.is_none()).count();
        for word in clause.relevant_words() {
            self.rows[word.index()] = 0;
        }
    }

    /// Works out once what each of the clause's words does in each state.
    fn tabulate(&mut self, clause: &Clause, governed: bool) -> (SmallVec<[Row; 8]>, Offers) {
        let mut table: SmallVec<[Row; 8]> = SmallVec::from_elem(Row::default(), 1);
        let mut offers = Offers::default();
        for word in clause.relevant_words() {
            let row = [State::Active, State::Detached].map(|state| {
                [false, true].map(|by_debtor| {
                    let change = clause.change(state, by_debtor, word, self.semantics);
                    let (total, appeal) = match (state, change) {
                        (_, Some(Change::Detached)) => (&mut offers.detach, self.appeal(word)),
                        (_, Some(Change::Discharged)) => (&mut offers.discharge, self.appeal(word)),
                        (State::Detached, Some(Change::Released)) => {
                            (&mut offers.release, self.appeal(word))
                        }
                        // A policy makes a word rare without making it unattractive.
                        (State::Detached, Some(Change::Cancelled)) => (
                            &mut offers.cancel,
                            self.cancel_appeal * if governed { 1.0 } else { self.appeal(word) },
                        ),
                        _ => return (change, 0.0),
                    };
                    *total += appeal;
                    (change, appeal)
                })
            });
            self.rows[word.index()] = table.len() as u16;
            table.push(row);
        }
        (table, offers)
    }

    /// Follows the commitment created at turn `created` to its end, and returns its last turn.
    fn follow(
        &self,
        created: u32,
        cancel_from: u32,
        table: &[Row],
        offers: &Offers,
        trace: &mut Trace,
    ) -> u32 {
        let turns = &self.corpus.turns;
        let (debtor, end) = (turns[created as usize].speaker, turns[created as usize].end);
        let (mut detached, mut ending, mut last) = (None, None, created);
        while ending.is_none() && last + 1 < end {
            last += 1;
            let turn = &turns[last as usize];
            let by_debtor = turn.speaker == debtor;
            let row = &table[usize::from(self.rows[turn.word.index()])];
            let (change, appeal) = row[usize::from(detached.is_some())][usize::from(by_debtor)];
            let (motive, offered, taken) = match (detached, by_debtor) {
                (None, false) => (Motive::Detach, offers.detach, appeal),
                (None, true) => (Motive::Settle, 0.0, 0.0),
                (Some(_), false) => (Motive::Release, offers.release, appeal),
                (Some(_), true) if last >= cancel_from => {
                    (Motive::Settle, offers.discharge + offers.cancel, appeal)
                }
                (Some(_), true) if change == Some(Change::Cancelled) => {
                    (Motive::Settle, offers.discharge, 0.0)
                }
                (Some(_), true) => (Motive::Settle, offers.discharge, appeal),
            };
            if offered > 0.0 {
                // More ways to act share a motive; they do not strengthen it.
                let scale = offered.max(1.0).recip();
                let (offered, taken) = (offered * scale, taken * scale);
                trace.openings.push(Opening {
                    turn: last,
                    motive,
                    stage: turn.stage,
                    offered,
                    taken,
                });
            }
            match change {
                Some(Change::Detached) => detached = Some(last),
                other => ending = other,
            }
        }
        if let Some(detached) = detached {
            trace.episodes.push(Episode {
                debtor,
                created,
                detached,
                last,
                ending,
                could_cancel: last >= cancel_from,
            });
        }
        last
    }
}

/// The total appeal of a clause's words of each kind.
#[derive(Default)]
struct Offers {
    detach: f32,
    discharge: f32,
    cancel: f32,
    release: f32,
}
