//! The panels for users' files, driven through their widgets, which are found by their labels.

use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};

use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::job::Job;
use crate::Catalog;
use crate::formats::traces::{Dataset, Layout};
use crate::view::egui::accesskit::Role;
use crate::view::egui::{self, Key};
use crate::window::{Lab, harness};

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        Err("files are streamed, never taken whole".into())
    }
}

struct Window(Harness<'static, Lab>);

impl Window {
    fn dropping(paths: &[PathBuf]) -> Self {
        let scene = Catalog::built_in().scene("market").unwrap();
        let mut window = Self(harness::open(scene, [1280.0, 900.0], 0.25));
        window.settle();
        let dropped = paths.iter().map(|path| Arc::new(Dropped(path.clone())) as _);
        window.0.input_mut().dropped_files.extend(dropped);
        window.settle();
        window
    }

    fn settle(&mut self) {
        harness::wait_until(&mut self.0, |lab| {
            !lab.document.as_ref().is_some_and(|document| document.is_busy())
        });
    }

    fn click(&mut self, label: &str) {
        self.0.get_by_label_contains(label).click();
        self.settle();
    }

    fn enter(&mut self, role: Role, label: &str, text: &str) {
        harness::retype(&self.0, role, label, text);
        self.0.key_press(Key::Enter);
        self.settle();
    }

    #[track_caller]
    fn assert_shows(&self, text: &str) {
        assert!(harness::shows(&self.0, text), "no `{text}` in {:#?}", self.0);
    }
}

fn sumo_run() -> [PathBuf; 3] {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/sumo");
    ["fcd", "emission", "tripinfo"].map(|name| folder.join(format!("{name}.xml.gz")))
}

fn file(text: &str) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    file
}

#[test]
fn a_sumo_run_goes_from_its_variables_to_the_norm_that_the_library_finds() {
    let mut window = Window::dropping(&sumo_run());
    window.assert_shows("traces, without labels");
    window.assert_shows("mg/s");
    window.click("Try the objective max(CO2)<=");
    window.assert_shows("traces under the revision");

    let objective = "max(CO2) <= 70g/s";
    window.enter(Role::MultilineTextInput, "Objective", objective);
    let layout = Layout { objective: objective.parse().ok(), ..Layout::default() };
    let expected =
        Dataset::read(&sumo_run(), &layout).unwrap().revise(&Default::default(), None).unwrap();
    let revised = &expected.assessment.revised;
    window.assert_shows("Recommended");
    window.assert_shows(&revised.norms[0].to_string());
    window.assert_shows(&format!("{} positive and compliant", revised.confusion.true_positive));
    window.assert_shows("speed (m/s) by section");

    window.click("Check this norm");
    window.assert_shows(&format!(
        "{} of {} traces violate",
        revised.confusion.violating(),
        revised.confusion.total()
    ));
    window.click("Back to the scene");
    window.assert_shows("tick ");
}

#[test]
fn a_table_that_cannot_be_read_says_why_and_the_form_mends_it() {
    let table = file("car,speed\na,50\na,70\nb,60\nb,95\n");
    let mut window = Window::dropping(&[table.path().into()]);
    window.assert_shows("id with “Id column”");
    window.click("Columns");
    window.enter(Role::TextInput, "Id column", "car");
    window.assert_shows("2 traces, without labels");
    window.enter(Role::MultilineTextInput, "Norms", "(always, sped>=90, never)");
    window.assert_shows("did you mean `speed`?");
    window.enter(Role::MultilineTextInput, "Norms", "(always, speed>=90, never)");
    window.assert_shows("1 of 2 traces violate");
    window.assert_shows("speed=95");
    window.0.get_by_label("Copy the command").click();
    window.0.step();
    let copied = format!("{:?}", window.0.output().platform_output.commands);
    assert!(copied.contains("giveway check ") && copied.contains("--id-column car"), "{copied}");
}

#[test]
fn a_log_shows_what_its_words_mean() {
    let mut window =
        Window::dropping(&[Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/log.csv.gz")]);
    window.assert_shows("300 interactions among 2 agents");
    window.0.get_by_role_and_label(Role::Button, "t").click();
    window.settle();
    window.assert_shows("Release(b, x)");
    window.assert_shows("Interaction 14, from line");
}

#[test]
fn a_log_whose_words_differ_only_in_case_asks_whether_they_are_one() {
    let log = file("interaction,sender,receiver,word\n1,ann,bob,Pay\n1,bob,ann,pay\n");
    let mut window = Window::dropping(&[log.path().into()]);
    window.click("They are one word");
    window.assert_shows("Times said: 2.");
}

#[test]
fn a_job_shows_its_stage_while_it_runs_and_stops_reading_when_dropped() {
    let ((go, wait), (tell, told)) = (mpsc::channel(), mpsc::channel());
    let (has_begun, begun) = mpsc::channel();
    let job = Job::start(move |reporter| {
        let watcher = reporter.reading(&sumo_run());
        has_begun.send(())?;
        wait.recv()?;
        Ok(tell.send(Dataset::read_watched(&sumo_run(), &Layout::default(), &watcher).err())?)
    });
    begun.recv().unwrap();
    let mut harness = Harness::new_ui_state(|ui, job: &mut Job<()>| job.show(ui), job);
    harness.run_steps(2);
    harness.get_by_label("Reading");
    drop(harness);
    go.send(()).unwrap();
    assert!(told.recv().unwrap().unwrap().message.contains("stopped"));
}

#[test]
fn a_revision_that_nobody_waits_for_is_given_up() {
    let layout = Layout { objective: "max(CO2) <= 70g/s".parse().ok(), ..Layout::default() };
    let data = Dataset::read(&sumo_run(), &layout).unwrap();
    let error = data.revise_while(&Default::default(), None, &|| false).unwrap_err();
    assert!(error.to_string().contains("stopped"));
}
