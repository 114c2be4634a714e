//! Widgets for what a word means, how sure a learner is of it, and what it goes by.
//!
//! They know nothing of any world, so they serve the market and a user's log alike.

use super::egui::text::{LayoutJob, TextWrapping};
use super::egui::{
    Align2, Color32, FontId, Pos2, Rect, Response, RichText, Sense, Stroke, StrokeKind, TextFormat,
    Ui, Vec2, WidgetInfo, WidgetType, pos2, vec2,
};
use super::widgets::{bold, grouped, paint_art, paint_bar};
use super::{Palette, icons};
use crate::commitments::{Belief, Evidence, Interaction, Meaning, Vocabulary, Word};

/// One word and what a learner makes of it.
#[derive(Clone, Copy)]
pub struct WordCard<'a> {
    pub vocabulary: &'a Vocabulary,
    pub word: Word,
    /// `None` if the word has not been heard.
    pub belief: Option<&'a Belief>,
    /// The true meaning, where that is known.
    pub truth: Option<Meaning>,
    /// From 0 to 1; lights the border.
    pub glow: f32,
}

impl WordCard<'_> {
    /// The height of a card with the truth.
    pub const HEIGHT: f32 = 51.0;
    /// The height of a [line](Self::line).
    pub const LINE_HEIGHT: f32 = 22.0;
    const ROW: f32 = 15.0;

    /// The word with a bar of belief, its meaning as a sentence, and the truth.
    pub fn show(self, ui: &mut Ui) -> Response {
        let height = Self::HEIGHT - self.truth.map_or(Self::ROW, |_| 0.0);
        self.frame(ui, height, |ui, inner| {
            let palette = Palette::of(ui.ctx());
            let row = |index: f32| {
                let top = inner.top() + 3.0 + index * Self::ROW;
                Rect::from_x_y_ranges(inner.x_range(), top..=top + Self::ROW)
            };
            let (name, bar) = row(0.0).split_left_right_at_x(inner.right() - 64.0);
            self.bar(ui, bar);
            let standing = ui.painter().text(
                name.right_center() - vec2(6.0, 0.0),
                Align2::RIGHT_CENTER,
                self.standing(),
                FontId::proportional(11.0),
                palette.weak,
            );
            let name = name.with_max_x(standing.left() - 6.0);
            write(ui, name, self.name(), bold(13.5), palette.text);

            let (gloss, colour) = match self.belief {
                None => (String::new(), palette.weak),
                Some(belief) => match belief.reading.meaning {
                    Meaning::None if !belief.confident => ("no meaning found".into(), palette.weak),
                    meaning => (quoted(self.vocabulary, meaning), palette.text),
                },
            };
            write(ui, row(1.0), &gloss, FontId::proportional(12.0), colour);

            if let Some(truth) = self.truth {
                let text = match self.is_right() {
                    Some(true) => format!("Right: {}", self.vocabulary.describe(truth)),
                    _ => format!("Truth: {}", self.vocabulary.paraphrase(truth)),
                };
                let colour = self.mark(ui, row(2.0).left_center() + vec2(6.0, 0.0));
                let rest = row(2.0).with_min_x(inner.left() + 16.0);
                write(ui, rest, &text, FontId::proportional(11.0), colour);
            }
        })
    }

    /// The same on one line, in the paper's notation, for where there are many words.
    pub fn line(self, ui: &mut Ui) -> Response {
        self.frame(ui, Self::LINE_HEIGHT, |ui, inner| {
            let palette = Palette::of(ui.ctx());
            let (name, rest) = inner.split_left_right_at_fraction(0.24);
            let (meaning, rest) = rest.split_left_right_at_x(inner.right() - 64.0);
            write(ui, name, self.name(), bold(12.5), palette.text);
            if let Some(belief) = self.belief {
                let text = self.vocabulary.describe(belief.reading.meaning);
                let colour = match belief.confident {
                    true => palette.text,
                    false => palette.weak,
                };
                write(ui, meaning, &text, FontId::proportional(12.0), colour);
            }
            self.bar(ui, rest.with_max_x(rest.right() - 18.0));
            if self.truth.is_some() {
                self.mark(ui, rest.right_center() - vec2(6.0, 0.0));
            }
        })
    }

    fn name(&self) -> &str {
        self.vocabulary.name(self.word)
    }

    fn is_right(&self) -> Option<bool> {
        Some(self.belief?.reading.meaning == self.truth?)
    }

    fn standing(&self) -> &'static str {
        match self.belief {
            None => "not heard",
            Some(belief) if belief.confident => "sure",
            Some(_) => "unsure",
        }
    }

    /// Takes the room, and paints only if it is in view, since a log may have thousands of words.
    fn frame(&self, ui: &mut Ui, height: f32, paint: impl FnOnce(&Ui, Rect)) -> Response {
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, self.name()));
        if ui.is_rect_visible(rect) {
            let palette = Palette::of(ui.ctx());
            let glow = self.glow.clamp(0.0, 1.0);
            let border = Stroke::new(1.5, palette.card.lerp_to_gamma(palette.accent, glow));
            ui.painter().rect(rect, 6, palette.card, border, StrokeKind::Inside);
            paint(ui, rect.shrink2(vec2(8.0, 0.0)));
        }
        response
    }

    fn bar(&self, ui: &Ui, rect: Rect) {
        let weight = self.belief.map_or(0.0, |belief| belief.reading.weight);
        let confident = self.belief.is_some_and(|belief| belief.confident);
        belief_bar(ui, rect, weight, confident);
    }

    /// Paints a sign for right, wrong or not heard, and returns its colour.
    fn mark(&self, ui: &Ui, centre: Pos2) -> Color32 {
        let palette = Palette::of(ui.ctx());
        let (icon, colour) = match self.is_right() {
            Some(true) => (icons::GOOD, palette.good),
            Some(false) => (icons::CLOSE, palette.bad),
            None => (icons::NEUTRAL, palette.weak),
        };
        let square = Rect::from_center_size(centre, Vec2::splat(13.0));
        paint_art(ui, icon, square, colour, 0.0);
        colour
    }
}

/// A meaning as its speaker would put it, in quotation marks unless it is `None`.
pub fn quoted(vocabulary: &Vocabulary, meaning: Meaning) -> String {
    match meaning {
        Meaning::None => vocabulary.paraphrase(meaning),
        _ => format!("“{}”", vocabulary.paraphrase(meaning)),
    }
}

/// The meaning given to a word and those that fit about as well, each with its share of belief.
pub fn readings(ui: &mut Ui, vocabulary: &Vocabulary, belief: &Belief) {
    let (palette, font) = (Palette::of(ui.ctx()), FontId::proportional(12.0));
    let others = belief.alternatives.iter().map(|reading| (reading, false));
    let all = std::iter::once((&belief.reading, belief.confident)).chain(others);
    // The paper's learner falls back on `None`, which it never weighs.
    let mut weighed = all.filter(|(reading, _)| reading.weight > 0.0).peekable();
    if weighed.peek().is_none() {
        ui.weak("None stands out.");
    }
    for (reading, confident) in weighed {
        let text = vocabulary.describe(reading.meaning);
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), 16.0), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, &text));
        response.on_hover_text(quoted(vocabulary, reading.meaning));
        let (name, rest) = rect.split_left_right_at_x(rect.right() - 104.0);
        write(ui, name, &text, font.clone(), palette.text);
        let bar = rest.with_max_x(rest.right() - 40.0);
        belief_bar(ui, bar, reading.weight, confident);
        let percent = format!("{:.0}%", 100.0 * reading.weight);
        let (at, anchor) = (rest.right_center(), Align2::RIGHT_CENTER);
        ui.painter().text(at, anchor, percent, font.clone(), palette.weak);
    }
}

/// How often a word was said, and what came of it if it has this `meaning`.
pub fn usage(ui: &mut Ui, meaning: Meaning, evidence: &Evidence) {
    let count = |count: usize| grouped(count as u64);
    let outcome = match meaning {
        Meaning::None => String::new(),
        Meaning::Create(_) => format!(
            " Its commitments: {} detached, {} discharged, {} violated.",
            count(evidence.detached),
            count(evidence.discharged),
            count(evidence.violated)
        ),
        Meaning::Cancel(_) | Meaning::Release(_) => {
            format!(" Commitments it ended: {}.", count(evidence.closed))
        }
    };
    ui.label(format!("Times said: {}.{outcome}", count(evidence.said)));
}

/// An interaction between the `agents` so named, with the `telling` messages picked out. Of a
/// long one, only those are shown.
pub fn transcript(
    ui: &mut Ui,
    vocabulary: &Vocabulary,
    interaction: &Interaction,
    agents: [&str; 2],
    telling: &[usize],
) {
    const SHORT: usize = 12;
    let palette = Palette::of(ui.ctx());
    let is_short = interaction.messages.len() <= SHORT;
    let mut job = LayoutJob::default();
    for (at, message) in interaction.messages.iter().enumerate() {
        let format = match telling.contains(&at) {
            true => TextFormat::simple(bold(12.5), palette.accent),
            false if is_short => TextFormat::simple(FontId::proportional(12.5), palette.text),
            false => continue,
        };
        let gap = match (job.is_empty(), is_short) {
            (true, _) => "",
            (false, true) => "  ",
            (false, false) => " … ",
        };
        // The space does not break, so that a word stays with its speaker.
        let speaker = format!("{gap}{}:\u{a0}", agents[message.speaker.index()]);
        let weak = TextFormat::simple(FontId::proportional(12.5), palette.weak);
        job.append(&speaker, 0.0, weak);
        job.append(vocabulary.name(message.word), 0.0, format);
    }
    if job.is_empty() {
        ui.label(RichText::new("Nothing yet.").weak());
    } else {
        ui.label(job);
    }
}

fn belief_bar(ui: &Ui, rect: Rect, weight: f64, confident: bool) {
    let palette = Palette::of(ui.ctx());
    let track = Rect::from_center_size(rect.center(), vec2(rect.width(), 6.0));
    let colour = match confident {
        true => palette.accent,
        false => palette.weak,
    };
    paint_bar(ui, track, Some([0.0, weight as f32]), colour);
}

/// One line of text in `rect`, cut short if it is too long.
fn write(ui: &Ui, rect: Rect, text: &str, font: FontId, colour: Color32) {
    let mut job = LayoutJob::simple_singleline(text.to_owned(), font, colour);
    job.wrap = TextWrapping::truncate_at_width(rect.width());
    let galley = ui.painter().layout_job(job);
    let corner = pos2(rect.left(), rect.center().y - galley.size().y / 2.0);
    ui.painter().galley(corner, galley, colour);
}
