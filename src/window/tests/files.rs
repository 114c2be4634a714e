//! Saving, opening, exporting and recording.

use egui_kittest::kittest::NodeT;

use super::*;

#[test]
fn a_saved_run_opens_to_the_same_hash_and_is_not_replaced_by_accident() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my run.ron");
    let mut bench = Bench::junction(50);
    bench.edit("demand", "0.4");
    bench.send(Command::Seek(90));
    let hash = bench.lab().player.frame.state_hash.clone().unwrap();
    bench.press(Key::S);
    bench.type_path(&path);
    bench.click("Save");
    let saved = std::fs::read_to_string(&path).unwrap();

    bench.press(Key::N);
    bench.press(Key::S);
    bench.type_path(&path);
    bench.press(Key::Enter);
    assert!(bench.shows("that file exists"));
    assert_eq!(std::fs::read_to_string(&path).unwrap(), saved);
    bench.click("Cancel");

    bench.press(Key::O);
    bench.type_path(&path);
    bench.click("Open");
    assert!(bench.shows(&format!("Replayed to the saved state, {hash}")));
}

#[test]
fn a_plot_is_exported_as_svg_and_csv() {
    let folder = tempfile::tempdir().unwrap();
    let mut bench = Bench::junction(200);
    for (name, start) in [("plot.svg", "<svg"), ("plot.csv", "series,")] {
        bench.0.get_by_role_and_label(Role::Button, "Collisions a tick").click();
        bench.settle();
        bench.click("Export as SVG or CSV…");
        bench.type_path(&folder.path().join(name));
        bench.click("Export");
        let text = std::fs::read_to_string(folder.path().join(name)).unwrap();
        assert!(text.contains(start) && text.contains("a norm was broken"), "{text}");
    }
}

#[test]
fn a_film_from_here_on_is_offered_only_before_the_end() {
    for (tick, is_over) in [(2, false), (500, true)] {
        let mut bench = Bench::open("market", &["interactions=3"], tick, USUAL);
        bench.press(Key::V);
        assert_eq!(bench.0.get_by_label("From here on").accesskit_node().is_disabled(), is_over);
    }
}
