//! Where each norm applies, and the signs that say so.

use std::sync::Arc;

use itertools::Itertools;

use super::layout::{Layout, VERGE};
use crate::param::Hold;
use crate::revision::{Norm, Op};
use crate::view::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, pos2, vec2};
use crate::view::widgets::bold;
use crate::view::{Art, Canvas, Selection, Sprite};
use crate::worlds::highway::{Fleet, Law, Road, Variable, plural};

const LIMIT: Art = crate::art!("highway/limit");
const GAP: Art = crate::art!("highway/gap");
const END: Art = crate::art!("highway/end");
/// Signs are black on white in either theme.
const INK: Color32 = Color32::from_gray(24);
/// The least width of a sign at which it can be read, in points.
const LEGIBLE: f32 = 23.0;

/// A norm as it stands on the road.
pub struct Zone {
    pub norm: Norm,
    pub id: Selection,
    pub hold: Option<Hold>,
    /// Its place among the norms in force, if it is one.
    pub place: Option<usize>,
    /// Its sign, and what that shows.
    pub sign: Art,
    figure: String,
    /// The speed that it prohibits, in km/h, if it is a speed limit.
    pub speed: Option<f64>,
    /// The norm alone, to judge trips by.
    pub law: Law,
    /// For each section, the kinds of vehicle that it can apply to: `None` for none, and empty for all.
    groups: Vec<Option<String>>,
}

impl Zone {
    pub fn all(law: &Law, fleet: &Fleet, road: &Road) -> Arc<[Self]> {
        let zone = |norm| Self {
            hold: law.statutes().hold(norm),
            place: law.norms().iter().position(|it| it == norm),
            ..Self::new(norm, fleet, road).expect("the norms on the books fit the road")
        };
        law.statutes().all().iter().map(zone).collect()
    }

    /// A norm that is not in force. Fails if it does not fit the road.
    pub fn new(norm: &Norm, fleet: &Fleet, road: &Road) -> Result<Self, String> {
        let law = Law::of(norm, fleet)?;
        let reach = (0..fleet.0.len()).map(|kind| law.reach(0, kind, road.sections)).collect_vec();
        let group = |section: usize| {
            let kinds = fleet.0.iter().zip(&reach).filter(|(_, reach)| reach[section]);
            match kinds.map(|(kind, _)| plural(&kind.name)).collect_vec() {
                names if names.is_empty() => None,
                names if names.len() == fleet.0.len() => Some(String::new()),
                names => Some(names.join(", ")),
            }
        };
        let thresholds = |variable: Variable, op: Op| {
            let atoms = norm.prohibition.atoms();
            atoms
                .filter(move |it| it.variable.parse() == Ok(variable) && it.op.direction() == op)
                .filter_map(|it| it.value.number())
        };
        // Of several limits, a sign shows the strictest.
        let speed = thresholds(Variable::Speed, Op::AtLeast).reduce(f64::min);
        let gap = thresholds(Variable::Dist, Op::AtMost).reduce(f64::max);
        let (sign, figure) = match (speed, gap) {
            (Some(speed), _) => (LIMIT, format!("{:.0}", speed.clamp(0.0, 999.0))),
            (None, Some(gap)) => (GAP, format!("{:.0}m", gap.clamp(0.0, 999.0))),
            (None, None) => (LIMIT, "!".into()),
        };
        Ok(Self {
            norm: norm.clone(),
            id: Selection::of_norm(norm.to_string()),
            hold: None,
            place: None,
            sign,
            figure,
            speed,
            groups: (0..road.sections).map(group).collect(),
            law,
        })
    }

    /// Whether it can apply to anyone in a section, counted from 0.
    pub fn covers(&self, section: usize) -> bool {
        self.groups[section].is_some()
    }

    /// Writes its figure on a sign `side` points wide.
    pub fn paint_figure(&self, painter: &Painter, centre: Pos2, side: f32) {
        let size = side * [0.5, 0.5, 0.46, 0.35, 0.28][self.figure.len().min(4)];
        let centre = centre - vec2(0.0, if self.sign == GAP { 0.08 * side } else { 0.0 });
        painter.text(centre, Align2::CENTER_CENTER, &self.figure, bold(size.round().max(1.0)), INK);
    }
}

/// Numbers each section, and puts up a sign wherever a norm begins, ends, or goes on in a new row.
pub fn draw(canvas: &mut Canvas, layout: &Layout, zones: &[Zone]) {
    let (projection, painter) = (canvas.projection, canvas.painter);
    if VERGE * projection.scale < 9.0 {
        return;
    }
    let side = (0.86 * VERGE * projection.scale).clamp(LEGIBLE, 110.0);
    let size = (0.36 * side).clamp(10.0, 20.0).round();
    for (row, section) in
        (0..layout.rows).flat_map(|row| layout.sections_of(row).map(move |it| (row, it)))
    {
        let corner = layout.section(section).left_bottom();
        let mut cursor = projection.to_screen(corner + vec2(0.0, 0.5 * VERGE)) + vec2(3.0, 0.0);
        if !projection.screen.expand(400.0).contains(cursor) {
            continue;
        }
        let number = match section {
            0 => "Section 1".to_owned(),
            _ => (section + 1).to_string(),
        };
        let colour = canvas.palette.text.gamma_multiply(0.85);
        cursor.x =
            painter.text(cursor, Align2::LEFT_CENTER, number, bold(size + 1.0), colour).right()
                + 7.0;

        for zone in zones.iter().filter(|zone| zone.place.is_some()) {
            let (here, before) = (
                &zone.groups[section],
                section.checked_sub(1).and_then(|it| zone.groups[it].as_ref()),
            );
            let is_repeated = here.is_some() && layout.sections_of(row).start == section;
            if here.as_ref() == before && !is_repeated {
                continue;
            }
            let centre = cursor + vec2(side / 2.0, 0.0);
            let (at, width) = (projection.to_world(centre), side / projection.scale);
            canvas.clickable(zone.id, at, width / 2.0);
            cursor.x += side + 4.0;
            let Some(group) = here else {
                canvas.add(Sprite::new(END, at, 0.85 * width));
                continue;
            };
            canvas.add(Sprite::new(zone.sign, at, width));
            zone.paint_figure(painter, centre, side);
            if !group.is_empty() {
                let galley = painter.layout_no_wrap(group.clone(), FontId::proportional(size), INK);
                let corner = pos2(cursor.x + 3.0, cursor.y - galley.size().y / 2.0);
                let plate = Rect::from_min_size(corner, galley.size()).expand2(vec2(4.0, 1.5));
                painter.rect_filled(plate, 3, Color32::WHITE);
                painter.galley(corner, galley, INK);
                cursor.x = plate.right() + 7.0;
            }
        }
    }
}
