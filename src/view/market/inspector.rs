//! What there is to know about a trader, the newcomer, a word, or the talk so far.

use itertools::Itertools;

use super::beliefs::card;
use super::links::{Look, label};
use super::{Market, select};
use crate::commitments::{Manner, Method, Rule, Sayer, Vocabulary, Word};
use crate::view::egui::{Grid, Ui};
use crate::view::meaning::{readings, transcript, usage};
use crate::view::widgets::{self, grouped, section};
use crate::view::{Desk, Palette, Selection};
use crate::worlds::market::{LinkState, Overheard, Trader};

pub fn trader(market: &Market, trader: Trader, ui: &mut Ui, desk: &mut Desk) {
    ui.heading(trader.name());
    let Some((meeting, side)) = market.seat(trader) else {
        ui.weak("Waiting for a partner. Pause and step to follow a trader.");
        return;
    };
    let (vocabulary, partner) = (&market.custom.vocabulary, meeting.traders[side.other().index()]);
    ui.horizontal(|ui| {
        ui.label("Meeting");
        desk.offer(Selection::Agent(partner.0 as u64), &ui.link(partner.name()));
    });
    if meeting.manner == Manner::Careless {
        ui.weak("These two give no thought to what they owe.");
    }

    section(ui, "What has been said");
    let telling = market
        .links_of(meeting)
        .flat_map(|link| [Some(link.commitment.created_at), link.commitment.detached_at]);
    let (names, telling) = (meeting.traders.map(Trader::name), telling.flatten().collect_vec());
    transcript(ui, vocabulary, &meeting.interaction, names, &telling);

    section(ui, "Commitments");
    if market.links_of(meeting).next().is_none() {
        ui.weak("None.");
    }
    for link in market.links_of(meeting) {
        let [debtor, creditor] = meeting.parties(&link.commitment).map(Trader::name);
        ui.horizontal_wrapped(|ui| {
            state_sign(ui, link.state);
            ui.label(format!("{debtor} to {creditor}: {}", label(link, vocabulary)));
        });
    }

    let mut messages = meeting.interaction.messages.iter();
    if let Some(last) = messages.rfind(|message| message.speaker == side) {
        section(ui, "What the newcomer makes of its last word");
        desk.offer(select(last.word), &card(market, last.word).show(ui));
    }
}

pub fn newcomer(market: &Market, ui: &mut Ui, desk: &mut Desk) {
    let notes = &market.notes;
    ui.heading("The newcomer");
    ui.label("It hears who says what, and sees no commitment. It thinks again whenever it has heard a fifth more.");
    ui.label(format!(
        "Interactions heard: {}. Thought over: {}.",
        grouped(market.heard as u64),
        grouped(notes.studied as u64)
    ));
    if let Some(speakers) = notes.inference().speakers.filter(|_| notes.inference().is_sure()) {
        ui.label(speakers.describe());
    }

    section(ui, "Its two learners");
    let truth = &market.custom.community.specification;
    for &method in Method::ALL {
        let right = notes.mind(method).inference().right(truth);
        let text = format!("{method}: {right} of {} words right", truth.words());
        if ui.radio(notes.method == method, text).clicked() && notes.method != method {
            desk.edit("learner", method);
        }
    }

    section(ui, "Its last change of mind");
    if notes.shown().news().next().is_none() {
        ui.weak("None yet.");
    }
    for belief in notes.shown().news() {
        desk.offer(select(belief.word), &card(market, belief.word).show(ui));
    }
}

pub fn word(market: &Market, word: Word, ui: &mut Ui) {
    let (vocabulary, notes) = (&market.custom.vocabulary, &market.notes);
    card(market, word).show(ui);
    let (Some(belief), Some((evidence, quoted))) =
        (notes.inference().belief(word), notes.grounds(word))
    else {
        ui.weak("The newcomer has not thought about this word yet.");
        return;
    };
    for &method in Method::ALL {
        if let Some(belief) = notes.mind(method).inference().belief(word) {
            section(ui, &format!("Readings by the learner “{method}”"));
            readings(ui, vocabulary, belief);
        }
    }
    section(ui, "Evidence");
    usage(ui, belief.reading.meaning, evidence);
    for (quote, overheard) in evidence.quotes.iter().zip(quoted) {
        quotation(ui, vocabulary, overheard, &quote.messages);
    }
}

/// What became of commitments, the policy, and the last interactions.
pub fn overheard(market: &Market, ui: &mut Ui) {
    let (vocabulary, tally) = (&market.custom.vocabulary, &market.tally);
    section(ui, "Commitments so far");
    let counts = [
        (LinkState::Active, tally.created, "promised"),
        (LinkState::Detached, tally.detached, "taken up, and so owed"),
        (LinkState::Discharged, tally.discharged, "kept"),
        (LinkState::Cancelled, tally.cancelled, "taken back by the debtor"),
        (LinkState::Released, tally.released, "waived by the creditor"),
        (LinkState::Violated, tally.violated, "still owed on parting"),
    ];
    Grid::new("tally").min_col_width(14.0).show(ui, |ui| {
        for (state, count, gloss) in counts {
            state_sign(ui, state);
            ui.label(match state {
                LinkState::Active => "created",
                _ => Look::of(state, Palette::of(ui.ctx())).name,
            });
            ui.label(grouped(count));
            ui.weak(gloss);
            ui.end_row();
        }
    });

    let rules = &market.custom.community.policy.rules;
    if !rules.is_empty() {
        section(ui, "The policy, which the newcomer knows");
        rules.iter().for_each(|rule| _ = ui.label(spell_out(rule, vocabulary)));
    }

    section(ui, "The last interactions heard");
    if market.recent.is_empty() {
        ui.weak("None yet.");
    }
    for overheard in &market.recent {
        quotation(ui, vocabulary, overheard, &[]);
    }
}

fn state_sign(ui: &mut Ui, state: LinkState) {
    let (art, tint) = Look::of(state, Palette::of(ui.ctx())).icon;
    ui.add(art.image(ui.ctx(), 15.0).tint(tint));
}

fn quotation(ui: &mut Ui, vocabulary: &Vocabulary, overheard: &Overheard, telling: &[usize]) {
    let (traders, interaction) = overheard;
    widgets::card(ui, 0.0, |ui| {
        transcript(ui, vocabulary, interaction, traders.map(Trader::name), telling);
    });
}

fn spell_out(rule: &Rule, vocabulary: &Vocabulary) -> String {
    let [antecedent, consequent] = [rule.antecedent, rule.consequent]
        .map(|word| word.map_or("anything", |word| vocabulary.name(word)));
    let sayer = match rule.sayer {
        Sayer::Debtor => "the debtor",
        Sayer::Creditor => "the creditor",
        Sayer::Either => "somebody",
    };
    let word = vocabulary.name(rule.word);
    format!(
        "A promise of {consequent} for {antecedent} may be cancelled only once {sayer} has said {word}."
    )
}
