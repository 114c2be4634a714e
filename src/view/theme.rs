//! The palette and the type. Accents follow Okabe and Ito, so they hold under colour blindness.

use std::sync::Arc;

use super::Tone;
use super::egui::epaint::FontColorTransferFunction;
use super::egui::{
    self, Color32, FontData, FontDefinitions, FontFamily, FontId, Stroke, TextStyle, Theme, vec2,
};
use crate::sim::EventKind;

/// Every colour that Giveway draws with.
#[derive(Debug)]
pub struct Palette {
    /// Behind the panels.
    pub panel: Color32,
    /// Cards, menus and captions.
    pub card: Color32,
    /// Controls and empty tracks.
    pub control: Color32,
    /// Borders and rules.
    pub line: Color32,
    /// Text.
    pub text: Color32,
    /// Secondary text.
    pub weak: Color32,
    /// What is selected or in force.
    pub accent: Color32,
    /// Good news.
    pub good: Color32,
    /// Bad news.
    pub bad: Color32,
    /// The lines of a plot, in order.
    pub series: [Color32; 5],
    /// The ground of a stage.
    pub grass: Color32,
    /// Trees.
    pub foliage: Color32,
    /// Beside a road.
    pub pavement: Color32,
    /// A road.
    pub asphalt: Color32,
    /// Paint on a road.
    pub marking: Color32,
    /// An agent to whom no norm applies.
    pub free: Color32,
    /// An agent who obeys one.
    pub complying: Color32,
    /// An agent who breaks one.
    pub infringing: Color32,
    /// An agent who is held up.
    pub stalled: Color32,
    /// An agent who has come to harm.
    pub crashed: Color32,
    /// What is pointed out on a stage.
    pub highlight: Color32,
    /// Brake lights.
    pub brake: Color32,
    /// A green light.
    pub go: Color32,
    /// Indicators.
    pub indicator: Color32,
}

const fn hex(rgb: u32) -> Color32 {
    Color32::from_rgb((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
}

const DARK: Palette = Palette {
    panel: hex(0x16191f),
    card: hex(0x222730),
    control: hex(0x303743),
    line: hex(0x39414e),
    text: hex(0xe9ecf1),
    weak: hex(0xa0a9b8),
    accent: hex(0x56b4e9),
    good: hex(0x3ecf9f),
    bad: hex(0xff8557),
    series: [hex(0x56b4e9), hex(0xe69f00), hex(0x3ecf9f), hex(0xcc79a7), hex(0xf0e442)],
    grass: hex(0x24382f),
    foliage: hex(0x35573f),
    pavement: hex(0x4d545c),
    asphalt: hex(0x2c3038),
    marking: hex(0xb9bec6),
    free: hex(0xe4e7ec),
    complying: hex(0x56b4e9),
    infringing: hex(0xf0a30a),
    stalled: hex(0xcc79a7),
    crashed: hex(0xd55e00),
    highlight: hex(0xf0e442),
    brake: hex(0xff3b30),
    go: hex(0x2ee6a8),
    indicator: hex(0xffb01f),
};

const LIGHT: Palette = Palette {
    panel: hex(0xf2f4f7),
    card: hex(0xffffff),
    control: hex(0xdfe4eb),
    line: hex(0xcdd4de),
    text: hex(0x1b2029),
    weak: hex(0x566070),
    accent: hex(0x0072b2),
    good: hex(0x007a59),
    bad: hex(0xb84700),
    series: [hex(0x0072b2), hex(0xc98200), hex(0x009e73), hex(0xb5508a), hex(0x566070)],
    grass: hex(0xbcd6a8),
    foliage: hex(0x84b273),
    pavement: hex(0xd9dbd8),
    asphalt: hex(0x50565f),
    marking: hex(0xf2f3f5),
    ..DARK
};

impl Palette {
    /// The palette of the theme in use.
    pub fn of(context: &egui::Context) -> &'static Self {
        match context.theme() {
            Theme::Dark => &DARK,
            Theme::Light => &LIGHT,
        }
    }

    /// The colour of good, bad or no news.
    pub fn tone(&self, tone: Tone) -> Color32 {
        match tone {
            Tone::Good => self.good,
            Tone::Neutral => self.weak,
            Tone::Bad => self.bad,
        }
    }

    /// The colour of a kind of event.
    pub fn event(&self, kind: EventKind) -> Color32 {
        match kind {
            EventKind::Conflict => self.bad,
            EventKind::Change => self.accent,
            EventKind::Insight => self.series[3],
            EventKind::Edit => self.series[1],
            EventKind::Milestone => self.good,
        }
    }
}

/// The semibold face at some size.
pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

/// Sets up both themes. The fonts are there from the next frame on.
pub(crate) fn install_theme(context: &egui::Context) {
    let mut fonts = FontDefinitions::default();
    let fallback = fonts.families[&FontFamily::Proportional].clone();
    for (name, family, data) in [
        (
            "regular",
            FontFamily::Proportional,
            &include_bytes!("../../assets/fonts/Inter-Regular.otf")[..],
        ),
        ("bold", bold(1.0).family, &include_bytes!("../../assets/fonts/Inter-SemiBold.otf")[..]),
    ] {
        fonts.font_data.insert(name.to_owned(), Arc::new(FontData::from_static(data)));
        fonts.families.insert(family, [vec![name.to_owned()], fallback.clone()].concat());
    }
    context.set_fonts(fonts);
    context.style_mut_of(Theme::Dark, |style| DARK.apply(style));
    context.style_mut_of(Theme::Light, |style| LIGHT.apply(style));
}

impl Palette {
    fn apply(&self, style: &mut egui::Style) {
        style.text_styles = [
            (TextStyle::Small, FontId::proportional(11.0)),
            (TextStyle::Body, FontId::proportional(13.5)),
            (TextStyle::Button, FontId::proportional(13.5)),
            (TextStyle::Monospace, FontId::monospace(11.5)),
            (TextStyle::Heading, bold(16.0)),
        ]
        .into();
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.spacing.button_padding = vec2(8.0, 4.0);
        style.spacing.interact_size.y = 20.0;
        style.spacing.slider_rail_height = 5.0;
        style.spacing.tooltip_width = 340.0;
        style.spacing.scroll = egui::style::ScrollStyle::thin();
        style.interaction.selectable_labels = false;

        let visuals = &mut style.visuals;
        // The renderer clears to the panel colour, which spares software rendering a blend.
        visuals.panel_fill = Color32::TRANSPARENT;
        // Bevy blends in linear light, which thins dark text and thickens light text: the
        // opposite of what egui's defaults make up for.
        visuals.text_options.color_transfer_function = match visuals.dark_mode {
            true => FontColorTransferFunction::Off,
            false => FontColorTransferFunction::TwoCoverageMinusCoverageSq,
        };
        visuals.window_fill = self.card;
        visuals.window_stroke = Stroke::new(1.0, self.line);
        visuals.extreme_bg_color = self.panel;
        visuals.text_edit_bg_color = Some(self.control.lerp_to_gamma(self.panel, 0.4));
        visuals.weak_text_color = Some(self.weak);
        visuals.error_fg_color = self.bad;
        visuals.hyperlink_color = self.accent;
        // bevy_egui draws without a pause while egui waits for any later frame, such as a blink.
        visuals.text_cursor.blink = false;
        visuals.slider_trailing_fill = true;
        visuals.handle_shape = egui::style::HandleShape::Circle;
        visuals.selection.bg_fill = self.card.lerp_to_gamma(self.accent, 0.4);
        visuals.selection.stroke = Stroke::new(1.0, self.text);
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, self.line);
        for (state, lift) in [
            (&mut widgets.noninteractive, 0.0),
            (&mut widgets.inactive, 0.0),
            (&mut widgets.open, 0.15),
            (&mut widgets.hovered, 0.2),
            (&mut widgets.active, 0.35),
        ] {
            state.bg_fill = self.control.lerp_to_gamma(self.accent, lift);
            state.weak_bg_fill = state.bg_fill;
            state.fg_stroke = Stroke::new(1.2, self.text);
            state.corner_radius = 5.into();
        }
    }
}
