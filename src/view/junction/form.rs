//! Writing a norm by hand: a term for each cell.

use super::Junction;
use super::picture::picture;
use crate::param::Hold;
use crate::synthesis::{Norm, Term};
use crate::view::Palette;
use crate::view::editor::Editable;
use crate::view::egui::{ComboBox, Grid, Ui};

impl Editable for Junction {
    type Norm = Norm;
    type Form = Norm;

    const LEARNER: &str = "strategy";
    const CAN_RELEASE: bool = false;

    fn held(&self, hold: Hold) -> impl Iterator<Item = &Norm> {
        let nodes = self.regulator.network().nodes().iter();
        nodes.filter(move |node| node.hold == Some(hold)).map(|node| &node.norm)
    }

    fn write(&self, norm: &Norm) -> String {
        self.vocabulary.grammar().write(norm)
    }

    fn form(&self, norm: Option<&Norm>) -> Norm {
        let slots = self.vocabulary.grammar().slots();
        norm.cloned().unwrap_or_else(|| slots.iter().map(|_| Term::ANYTHING).collect())
    }

    fn can_show(&self, norm: &Norm) -> bool {
        let taxonomy = self.vocabulary.grammar().taxonomy();
        norm.terms().iter().all(|term| taxonomy.terms().any(|known| known == *term))
    }

    fn fill_in(&self, norm: &mut Norm, ui: &mut Ui) -> Option<Norm> {
        let grammar = self.vocabulary.grammar();
        let taxonomy = grammar.taxonomy();
        ui.horizontal(|ui| {
            picture(ui, &self.vocabulary, norm, 27.0, Palette::of(ui.ctx()).complying);
            ui.vertical(|ui| ui.label(self.vocabulary.sentence(norm)));
        });
        Grid::new("cells").show(ui, |ui| {
            for (slot, name) in grammar.slots().iter().enumerate() {
                let label = ui.label(name);
                let mut chosen = norm.terms()[slot];
                let choice =
                    ComboBox::from_id_salt(slot).width(210.0).selected_text(taxonomy.name(chosen));
                let shown = choice.show_ui(ui, |ui| {
                    for term in taxonomy.terms() {
                        ui.selectable_value(&mut chosen, term, taxonomy.name(term));
                    }
                });
                shown.response.labelled_by(label.id);
                *norm = norm.with(slot, chosen);
                ui.end_row();
            }
        });
        if grammar.extension([&*norm]).is_clear() {
            ui.weak("No car on this map can ever see that.");
            return None;
        }
        Some(norm.clone())
    }
}
