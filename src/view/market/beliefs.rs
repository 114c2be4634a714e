//! What the newcomer believes, word by word, beside the truth.

use std::sync::Arc;

use itertools::Itertools;

use super::{Market, select};
use crate::commitments::{Evidence, Inference, Method, Word};
use crate::view::Desk;
use crate::view::egui::{RichText, Ui};
use crate::view::meaning::WordCard;
use crate::view::widgets::{bold, freshness, grouped};
use crate::worlds::market::{Mind, Newcomer, Overheard};

/// The newcomer's last thinking, with its grounds. Exhibits share it until it thinks again.
pub struct Notes {
    /// The learner on show.
    pub method: Method,
    /// How many interactions it rests on.
    pub studied: usize,
    minds: Vec<Arc<Mind>>,
    /// By word: how it was used, and each interaction quoted for it.
    grounds: Vec<(Evidence, Vec<Overheard>)>,
}

impl Notes {
    pub fn take(newcomer: &Newcomer, method: Method) -> Self {
        let (studied, inference) = (newcomer.studied(), newcomer.inference(method));
        let (pairs, interactions): (Vec<_>, Vec<_>) =
            newcomer.overheard().take(studied).cloned().unzip();
        let with_quotes = |evidence: Evidence| {
            let places = evidence.quotes.iter().map(|quote| quote.interaction);
            let quoted = places.map(|at| (pairs[at], interactions[at].clone())).collect();
            (evidence, quoted)
        };
        let evidence =
            Evidence::gather(&interactions, &inference.specification, inference.semantics);
        Self {
            method,
            studied,
            minds: Method::ALL.iter().map(|&it| newcomer.mind(it).clone()).collect(),
            grounds: evidence.into_iter().map(with_quotes).collect(),
        }
    }

    pub fn are_current(&self, newcomer: &Newcomer, method: Method) -> bool {
        self.method == method && Arc::ptr_eq(&self.minds[method as usize], newcomer.mind(method))
    }

    pub fn mind(&self, method: Method) -> &Mind {
        &self.minds[method as usize]
    }

    pub fn shown(&self) -> &Mind {
        self.mind(self.method)
    }

    pub fn inference(&self) -> &Inference {
        self.shown().inference()
    }

    pub fn grounds(&self, word: Word) -> Option<&(Evidence, Vec<Overheard>)> {
        self.grounds.get(word.index())
    }
}

pub fn show(market: &Market, ui: &mut Ui, desk: &mut Desk) {
    const GAP: f32 = 4.0;
    let heading = match market.notes.studied {
        0 => "The newcomer knows no word yet".to_owned(),
        1 => "Beliefs after 1 interaction".to_owned(),
        studied => format!("Beliefs after {} interactions", grouped(studied as u64)),
    };
    ui.spacing_mut().item_spacing.y = GAP;
    ui.label(RichText::new(heading).font(bold(13.5))).on_hover_text(
        "A bar is the newcomer's belief in a meaning. The truth is shown to you, never to it.",
    );

    // A video cannot scroll, so many words get a line each, and the rest are counted.
    let words = market.custom.vocabulary.words().collect_vec();
    let fitting = |height: f32| ((desk.height - 18.0) / (height + GAP)) as usize;
    if desk.interactive || words.len() <= fitting(WordCard::HEIGHT) {
        for word in words {
            desk.offer(select(word), &card(market, word).show(ui));
        }
        return;
    }
    let lines = match fitting(WordCard::LINE_HEIGHT) {
        lines if lines >= words.len() => words.len(),
        lines => lines.saturating_sub(1),
    };
    for &word in &words[..lines] {
        card(market, word).line(ui);
    }
    if lines < words.len() {
        ui.weak(format!("and {} more", words.len() - lines));
    }
}

/// The card of a word. It glows for a few ticks after the newcomer changes its mind about it.
pub fn card(market: &Market, word: Word) -> WordCard<'_> {
    let mind = market.notes.shown();
    let freshness = freshness(mind.changed_at(), market.tick);
    let is_news = freshness > 0.0 && mind.news().any(|belief| belief.word == word);
    WordCard {
        vocabulary: &market.custom.vocabulary,
        word,
        belief: mind.inference().belief(word),
        truth: Some(market.custom.community.specification.meaning(word)),
        glow: if is_news { freshness } else { 0.0 },
    }
}
