//! The programs that users bring. Run these with `--ignored`.

use crate::{Desk, GIVEWAY, SMALL, succeed};

#[test]
#[ignore = "needs GNU parallel"]
fn gnu_parallel_spreads_a_sweep() {
    let desk = Desk::new();
    let each = format!("{SMALL} --jobs 1 --shard {{}}/3 --out shards/{{}} ::: 1 2 3");
    let mut parallel = desk.command("parallel", "--halt now,fail=1 --quote");
    succeed(parallel.arg(GIVEWAY).args(each.split_whitespace()));
    desk.run("merge shards/1 shards/2 shards/3 --out merged");
    desk.run(&format!("{SMALL} --out whole"));
    desk.assert_same_sweep("merged", "whole");
}

#[test]
#[ignore = "needs Python with pandas and SciPy"]
fn pandas_reads_the_files_with_no_options_and_agrees_with_the_summary() {
    let desk = Desk::new();
    desk.run(&format!("{SMALL} --baseline strategy=base --out out"));
    // A version manager's Python may hide the system's, for which packages install pandas.
    let has_pandas = |python: &&str| {
        let import = desk.command(python, "-c").arg("import pandas").output();
        import.is_ok_and(|output| output.status.success())
    };
    let python = ["python3", "/usr/bin/python3"].into_iter().find(has_pandas);
    let script = include_str!("check_with_pandas.py");
    succeed(desk.command(python.expect("pandas is installed"), "-c").arg(script));
}

/// Shows the report in `folder` with no other file, and gives how many commands it lists.
#[track_caller]
fn assert_shows_whole(desk: &Desk, folder: &str) -> usize {
    let figures = std::fs::read_dir(desk.path(folder).join("figures")).unwrap().count() / 2;
    let (report, probe) =
        (desk.read(&format!("{folder}/report.html")), include_str!("measure_page.js"));
    desk.write("alone.html", format!("{report}<script>{probe}</script>"));
    let options = "--headless --no-sandbox --disable-gpu --disable-background-networking \
                   --user-data-dir=profile --window-size=1280,900 --dump-dom alone.html";
    let page = succeed(&mut desk.command("chromium", options));
    let (_, body) = page.split_once("<body>").unwrap();
    let (layout, _) = body.split_once("</body>").unwrap();
    let expected =
        format!("drawn {figures}, clipped 0, colliding 0, linked 0, overflows false, commands ");
    let commands = layout.trim().strip_prefix(&expected).filter(|_| figures > 0);
    commands.unwrap_or_else(|| panic!("{folder}: {layout}")).parse().unwrap()
}

#[test]
#[ignore = "needs Chromium"]
fn a_sweeps_report_shows_in_chromium_with_a_command_for_each_run() {
    let desk = Desk::new();
    desk.run(&format!("{SMALL} --baseline strategy=base --out out"));
    assert_eq!(assert_shows_whole(&desk, "out"), 20);
}

#[test]
#[ignore = "needs Chromium"]
fn each_reproduction_shows_in_chromium() {
    let desk = Desk::new();
    for paper in ["iron", "ddnr", "commitments"] {
        desk.run(&format!("reproduce {paper} --quick --out {paper}"));
        assert_shows_whole(&desk, paper);
    }
}
