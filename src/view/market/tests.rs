//! The market's side panel.

use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::{Market, NEWCOMER, select};
use crate::commitments::Method;
use crate::view::bench::{self, Bench, click, inspect};
use crate::view::egui::accesskit::Role;
use crate::view::{Exhibit, Selection};

fn open(tick: u64) -> (Harness<'static, Bench>, Market) {
    let harness = bench::open("market", &[], tick);
    let market = Market::capture(&harness.state().simulation, None);
    (harness, market)
}

#[test]
fn a_words_card_leads_to_each_learners_readings_and_the_evidence() {
    let (mut harness, market) = open(200);
    let word = market.notes.inference().beliefs[0].word;
    click(&mut harness, market.custom.vocabulary.name(word));
    assert_eq!(harness.state().selection, Some(select(word)));
    for method in Method::ALL {
        harness.get_by_label(&format!("Readings by the learner “{method}”"));
    }
    let (evidence, _) = market.notes.grounds(word).unwrap();
    harness.get_by_label_contains(&format!("Times said: {}.", evidence.said));
}

#[test]
fn what_is_not_known_yet_or_not_there_is_said_to_be_so() {
    let (mut harness, market) = open(0);
    inspect(&mut harness, select(market.custom.vocabulary.words().next().unwrap()));
    harness.get_by_label("The newcomer has not thought about this word yet.");
    for stranger in [Selection::Agent(market.traders.len() as u64), Selection::Norm(usize::MAX)] {
        inspect(&mut harness, stranger);
        harness.get_by_label("That is not in this market.");
    }
}

#[test]
fn a_traders_inspector_lists_its_commitments_and_leads_to_its_partner() {
    let (mut harness, market) = (200..).map(open).find(|(_, it)| !it.links.is_empty()).unwrap();
    let link = &market.links[0];
    let meeting = market.meetings.iter().find(|it| it.stall == link.stall).unwrap();
    let [debtor, creditor] = meeting.parties(&link.commitment);
    inspect(&mut harness, Selection::Agent(debtor.0 as u64));
    let owing = format!("{} to {}: ", debtor.name(), creditor.name());
    assert!(harness.query_all_by_label_contains(&owing).next().is_some());
    click(&mut harness, creditor.name());
    assert_eq!(harness.state().selection, Some(Selection::Agent(creditor.0 as u64)));
}

#[test]
fn the_newcomers_radio_buttons_choose_the_learner_with_one_edit() {
    let (mut harness, market) = open(200);
    inspect(&mut harness, Selection::Agent(NEWCOMER));
    let other = *Method::ALL.iter().find(|&&method| method != market.notes.method).unwrap();
    let right = market.notes.mind(other).inference().right(&market.custom.community.specification);
    let label = format!("{other}: {right} of {} words right", market.custom.vocabulary.len());
    for _ in 0..2 {
        harness.get_by_role_and_label(Role::RadioButton, &label).click();
        harness.run_steps(3);
    }
    let simulation = &harness.state().simulation;
    assert_eq!(Market::capture(simulation, None).notes.method, other);
    assert_eq!(simulation.edits().len(), 1);
}

#[test]
fn the_overheard_tab_counts_the_commitments_made() {
    let (mut harness, market) = open(200);
    harness.state_mut().tab = 1;
    harness.run_steps(2);
    assert!(market.tally.created > 0);
    assert!(harness.query_all_by_label(&market.tally.created.to_string()).next().is_some());
}
