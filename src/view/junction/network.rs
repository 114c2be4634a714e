//! The normative network as a layered graph, from narrow norms on the left to general ones.

use itertools::Itertools;

use super::inspector::standing;
use super::picture::paint_row;
use super::{Junction, select};
use crate::synthesis::{Network, Node};
use crate::view::egui::epaint::CubicBezierShape;
use crate::view::egui::{
    Color32, Id, Pos2, Rect, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, WidgetType, pos2,
    vec2,
};
use crate::view::{Desk, Palette};

const NODE: Vec2 = vec2(60.0, 20.0);
const ROW: f32 = 25.0;

pub fn show(junction: &Junction, ui: &mut Ui, desk: &mut Desk) {
    let (network, palette) = (junction.regulator.network(), Palette::of(ui.ctx()));
    ui.small("Every norm explored: narrow on the left, general on the right. Those in force are outlined.");
    let edges = edges(network);
    let places = lay_out(network, &edges);
    let extent = places.iter().fold(Pos2::ZERO, |extent, &place| extent.max(place));
    let (rect, _) =
        ui.allocate_exact_size(vec2(ui.available_width(), (extent.y + 1.0) * ROW), Sense::hover());
    let column = (rect.width() - NODE.x - 8.0) / extent.x.max(2.0);

    // Nodes glide to their places, so that a generalisation can be seen to happen.
    let boxes = places.iter().enumerate().map(|(index, place)| {
        let glide = |axis: &str, to: f32| {
            ui.ctx().animate_value_with_time(Id::new(("network", axis, index)), to, 0.4)
        };
        Rect::from_min_size(
            rect.min + vec2(4.0 + glide("x", place.x * column), 2.0 + glide("y", place.y * ROW)),
            NODE,
        )
    });
    let boxes = boxes.collect_vec();
    for &(child, parent) in &edges {
        let (from, to) = (boxes[child].right_center(), boxes[parent].left_center());
        let pull = vec2((to.x - from.x) / 2.0, 0.0);
        let colour = if network.nodes()[parent].in_force() { palette.accent } else { palette.line };
        let points = [from, from + pull, to - pull, to];
        ui.painter().add(CubicBezierShape::from_points_stroke(
            points,
            false,
            Color32::TRANSPARENT,
            Stroke::new(1.2, colour),
        ));
    }
    for (node, &frame) in network.nodes().iter().zip(&boxes) {
        ui.painter().rect_filled(frame, 4, palette.card);
        paint_row(
            ui,
            &junction.vocabulary,
            &node.norm,
            frame,
            if node.in_force() { 1.0 } else { 0.55 },
        );
        if node.in_force() {
            let colour = palette.accent.lerp_to_gamma(palette.text, junction.freshness(node));
            ui.painter().rect_stroke(frame, 4, Stroke::new(1.5, colour), StrokeKind::Outside);
        }
        let describe = || {
            format!("{}, {}: {}", node.id, standing(node), junction.vocabulary.sentence(&node.norm))
        };
        let response = ui
            .interact(frame, ui.id().with(node.id), Sense::click())
            .on_hover_ui(|ui| _ = ui.label(describe()));
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, describe()));
        desk.offer(select(node), &response);
    }
}

/// Child and parent. A general norm that was not built up from children is joined to the
/// explored norms that it covers.
fn edges(network: &Network) -> Vec<(usize, usize)> {
    let children = |parent: &Node| match parent.children.is_empty() {
        false => parent.children.clone(),
        true => {
            let covers = |node: &&Node| {
                node.id != parent.id && network.grammar().generalises(&parent.norm, &node.norm)
            };
            network.nodes().iter().filter(covers).map(|node| node.id).collect()
        }
    };
    let nodes = network.nodes().iter();
    nodes
        .flat_map(|parent| {
            children(parent).into_iter().map(|child| (child.index(), parent.id.index()))
        })
        .collect()
}

/// Column and row of each node. A column is a degree of generality. Its nodes are ordered by
/// their parents and then drawn towards their children, which keeps edges short.
fn lay_out(network: &Network, edges: &[(usize, usize)]) -> Vec<Pos2> {
    let taxonomy = network.grammar().taxonomy();
    let depth = |node: &Node| -> usize {
        node.norm
            .terms()
            .iter()
            .map(|&term| std::iter::successors(Some(term), |&term| taxonomy.parent(term)).count())
            .sum()
    };
    let by_depth = network.nodes().iter().into_group_map_by(|node| std::cmp::Reverse(depth(node)));
    let mut columns = by_depth
        .into_iter()
        .sorted_by_key(|(depth, _)| *depth)
        .map(|(_, nodes)| nodes)
        .collect_vec();

    let mut rows = vec![0.0_f32; network.nodes().len()];
    let mean_row = |rows: &[f32], neighbours: &mut dyn Iterator<Item = usize>| {
        let (sum, count) =
            neighbours.fold((0.0, 0.0), |(sum, count), other| (sum + rows[other], count + 1.0));
        (count > 0.0).then(|| sum / count)
    };
    for column in columns.iter_mut().rev() {
        let parents = |node: &Node| {
            mean_row(&rows, &mut edges.iter().filter(|it| it.0 == node.id.index()).map(|it| it.1))
        };
        column.sort_by(|a, b| {
            parents(a).unwrap_or(f32::MAX).total_cmp(&parents(b).unwrap_or(f32::MAX))
        });
        column.iter().enumerate().for_each(|(row, node)| rows[node.id.index()] = row as f32);
    }
    let mut places = vec![Pos2::ZERO; rows.len()];
    let height = columns.iter().map(Vec::len).max().unwrap_or(0) as f32;
    for (x, column) in columns.iter().enumerate() {
        let children = |node: &Node| {
            mean_row(&rows, &mut edges.iter().filter(|it| it.1 == node.id.index()).map(|it| it.0))
        };
        let wishes = column
            .iter()
            .map(|node| (node.id.index(), children(node).unwrap_or(rows[node.id.index()])));
        let mut free = 0.0_f32;
        for (done, (index, wish)) in wishes.sorted_by(|a, b| a.1.total_cmp(&b.1)).enumerate() {
            rows[index] = wish.min(height - (column.len() - done) as f32).max(free);
            free = rows[index] + 1.0;
            places[index] = pos2(x as f32, rows[index]);
        }
    }
    places
}
