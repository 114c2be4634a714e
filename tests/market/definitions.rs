//! The paper's definitions and worked examples.

use giveway::commitments::paper::{Parameters, Student, dischargeable};
use giveway::commitments::{
    Audit, Interaction, Ledger, Meaning, Message, Operation, Policy, Punishment, Rule, Sayer,
    Semantics, Side, Specification, State, Terms, Variant, Vocabulary, Word,
};
use itertools::{Itertools, iproduct};
use proptest::prelude::*;

use crate::common::seeded;
use crate::{overhear, said};

fn terms(vocabulary: &Vocabulary, antecedent: &str, consequent: &str) -> Terms {
    let [antecedent, consequent] = [antecedent, consequent].map(|it| vocabulary.get(it).unwrap());
    Terms::new(antecedent, consequent)
}

fn transaction(text: &str, semantics: Semantics) -> Ledger {
    let (vocabulary, specification) = Specification::transaction();
    Ledger::after(&said(&vocabulary, text), &specification, semantics)
}

fn complies(text: &str) -> bool {
    transaction(text, Semantics::Paper).complies()
}

/// Definition 6.2: whether every message of `interaction` is permitted.
fn allows(policy: &Policy, interaction: &Interaction, specification: &Specification) -> bool {
    let messages = &interaction.messages;
    messages.iter().enumerate().all(|(at, message)| {
        policy.permits(specification.meaning(message.word), message.speaker, &messages[..at])
    })
}

#[test]
fn of_the_three_interactions_of_section_3_only_the_first_violates() {
    assert!(!complies("1:Offer 2:Pay"));
    assert!(complies("1:Offer 2:Pay 1:Withdraw"));
    assert!(complies("1:Offer 2:Pay 1:Item"));

    let after = transaction("1:Offer 2:Pay 1:Item", Semantics::Paper);
    let refund = terms(&Specification::transaction().0, "Complain", "ReturnMoney");
    assert_eq!(after.state(refund, Side::First), State::Active);
}

#[test]
fn only_the_debtor_cancels_and_only_the_creditor_releases() {
    // The paper prints I₂ like this, with the wrong sender.
    assert!(!complies("1:Offer 2:Pay 2:Withdraw"));
    assert!(!complies("1:Offer 2:Pay 1:Reject"));
    assert!(complies("1:Offer 2:Pay 2:Reject"));
}

#[test]
fn a_consequent_said_before_the_antecedent_discharges_nothing() {
    assert!(!complies("1:Offer 1:Item 2:Pay"));
}

#[test]
fn closing_before_the_antecedent_counts_only_under_early_close() {
    for text in ["1:Offer 1:Withdraw 2:Pay", "1:Offer 2:Reject 2:Pay"] {
        assert!(!complies(text));
        assert!(transaction(text, Semantics::EarlyClose).complies());
    }
}

#[test]
fn the_example_of_definition_4_1_has_two_dischargeable_commitments() {
    let (vocabulary, _) = Specification::transaction();
    let messages = said(&vocabulary, "1:Offer 2:Pay 1:Receipt 1:Item").messages;
    let expected = ["Item", "Receipt"].map(|consequent| terms(&vocabulary, "Pay", consequent));
    assert_eq!(dischargeable(&messages, 0).into_iter().sorted().collect_vec(), expected);
    assert_eq!(dischargeable(&messages, 1), []);
}

#[test]
fn the_student_rewards_and_punishes_as_section_4_says() {
    let (vocabulary, _) = Specification::transaction();
    let [offer, item] = ["Offer", "Item"].map(|name| vocabulary.get(name).unwrap());
    let [receipt, sale] = ["Receipt", "Item"].map(|it| terms(&vocabulary, "Pay", it));
    let mut student = Student::new(Parameters::of(Variant::Basic, 3), Policy::default());

    student.observe(&said(&vocabulary, "1:Offer 2:Pay 1:Receipt"));
    assert_eq!(student.weight(offer, Meaning::Create(receipt)), Some(2.0));

    // The example of Definition 4.2: the receipt is now detached, so Item may have cancelled it.
    student.observe(&said(&vocabulary, "1:Offer 2:Pay 1:Item"));
    assert_eq!(student.weight(offer, Meaning::Create(sale)), Some(2.0));
    assert_eq!(student.weight(item, Meaning::Cancel(receipt)), Some(2.0 * 0.5 * 0.5));

    student.observe(&said(&vocabulary, "1:Offer 2:Pay"));
    assert_eq!(student.weight(offer, Meaning::Create(sale)), None);
}

#[test]
fn the_policy_of_section_6_3_allows_a_cancel_only_after_the_debtors_emergency() {
    let (mut vocabulary, specification) = Specification::transaction();
    let rules = vec![Rule {
        antecedent: None,
        consequent: vocabulary.get("Item"),
        word: vocabulary.intern("Emergency"),
        sayer: Sayer::Debtor,
    }];
    let policy = Policy { rules };
    let allows = |text| allows(&policy, &said(&vocabulary, text), &specification);
    assert!(allows("1:Offer 2:Pay 1:Emergency 1:Withdraw"));
    assert!(allows("1:Offer 2:Pay 2:Reject"));
    assert!(!allows("1:Offer 2:Pay 1:Withdraw 1:Emergency"));
    assert!(!allows("1:Offer 2:Pay 2:Emergency 1:Withdraw"));
}

#[test]
fn the_paper_punishes_cancelling_and_the_authors_code_any_cancel_word() {
    let (vocabulary, specification) = Specification::transaction();
    let (mut community, _) = overhear(Variant::Punish, 0, 0, |it| it.specification = specification);
    let interaction = said(&vocabulary, "1:Offer 2:Pay 1:Withdraw 2:Withdraw");
    assert_eq!(community.punished(&interaction), Some([true, true]));
    community.punishment = Some(Punishment::ForCancelling);
    assert_eq!(community.punished(&interaction), Some([true, false]));
}

#[test]
fn generated_interactions_comply_with_their_specification_and_policy() {
    for (&variant, &semantics, seed) in iproduct!(Variant::ALL, Semantics::ALL, 0..4) {
        let (community, seen) = overhear(variant, seed, 150, |it| it.semantics = semantics);
        let truth = &community.specification;
        let audit = Audit::new(&seen, truth, semantics);
        assert!(audit.detached > 20 && audit.violations.is_empty(), "{variant} {seed}");
        assert!(seen.iter().all(|it| allows(&community.policy, it, truth)));
        for (word, meaning) in truth.iter() {
            if let Some((operation, terms)) = meaning.parts() {
                assert!(variant.has(operation) && !terms.mentions(word));
                assert!(truth.words_for(Meaning::Create(terms)).next().is_some());
            }
        }
    }
}

/// Definition 3.5 as the paper writes it, by recursion on the last message.
fn sigma(
    commitment @ (terms, debtor): (Terms, Side),
    messages: &[Message],
    specification: &Specification,
    semantics: Semantics,
) -> State {
    let Some((last, earlier)) = messages.split_last() else {
        return State::Inactive;
    };
    let before = sigma(commitment, earlier, specification, semantics);
    let means = specification.meaning(last.word);
    let (active, detached) = (before == State::Active, before == State::Detached);
    let early = active && semantics == Semantics::EarlyClose;
    if last.speaker == debtor {
        if before == State::Inactive && means == Meaning::Create(terms) {
            return State::Active;
        }
        let cancels = (detached || early) && means == Meaning::Cancel(terms);
        if cancels || (detached && last.word == terms.consequent) {
            return State::Inactive;
        }
    } else if active && last.word == terms.antecedent {
        return State::Detached;
    } else if (detached || early) && means == Meaning::Release(terms) {
        return State::Inactive;
    }
    before
}

const WORDS: u32 = 5;

/// Any meaning at all. Terms are few, so that several words meet in one commitment.
fn meaning() -> impl Strategy<Value = Meaning> {
    let operations = [Operation::Create, Operation::Create, Operation::Cancel, Operation::Release];
    (0..5_usize, 0..2_u32, 1..3_u32).prop_map(move |(kind, antecedent, consequent)| {
        let terms = Terms::new(Word(antecedent), Word(consequent));
        operations.get(kind).map_or(Meaning::None, |operation| operation.on(terms))
    })
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn the_ledger_is_the_state_function_of_definition_3_5(
        meanings in prop::collection::vec(meaning(), WORDS as usize),
        messages in prop::collection::vec((0..2_usize, 0..WORDS), 0..24),
        semantics in prop::sample::select(Semantics::ALL),
    ) {
        let specification: Specification = meanings.into_iter().collect();
        let interaction: Interaction =
            messages.into_iter().map(|(side, word)| (Side::BOTH[side], Word(word))).collect();
        let ledger = Ledger::after(&interaction, &specification, semantics);
        let mut any_detached = false;
        for (antecedent, consequent, debtor) in iproduct!(0..WORDS, 0..WORDS, Side::BOTH) {
            let terms = Terms::new(Word(antecedent), Word(consequent));
            let state = sigma((terms, debtor), &interaction.messages, &specification, semantics);
            prop_assert_eq!(ledger.state(terms, debtor), state);
            any_detached |= state == State::Detached;
        }
        prop_assert_eq!(ledger.complies(), !any_detached);
    }
}
