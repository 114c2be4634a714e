//! The programs that users bring. Run these with `--ignored`.

use crate::common::{Folder, GIVEWAY, python, succeed};
use crate::{SMALL, assert_same_sweep};

#[test]
#[ignore = "needs GNU parallel"]
fn gnu_parallel_spreads_a_sweep() {
    let folder = Folder::new();
    let each = format!("{SMALL} --jobs 1 --shard {{}}/3 --out shards/{{}} ::: 1 2 3");
    let mut parallel = folder.command("parallel", "--halt now,fail=1 --quote");
    succeed(parallel.arg(GIVEWAY).args(each.split_whitespace()));
    folder.run("merge shards/1 shards/2 shards/3 --out merged");
    folder.run(&format!("{SMALL} --out whole"));
    assert_same_sweep(&folder, "merged", "whole");
}

#[test]
#[ignore = "needs pandas and SciPy, in the system's Python or the one that PYTHON names"]
fn pandas_reads_the_files_with_no_options_and_agrees_with_the_summary() {
    let folder = Folder::new();
    folder.run(&format!("{SMALL} --baseline strategy=base --out out"));
    succeed(folder.command(&python(), "-c").arg(include_str!("check_with_pandas.py")));
}

/// Shows the report in `out` with no other file, and gives how many commands it lists.
#[track_caller]
fn assert_shows_whole(folder: &Folder, out: &str) -> usize {
    let figures = std::fs::read_dir(folder.path(out).join("figures")).unwrap().count() / 2;
    let (report, probe) =
        (folder.read(&format!("{out}/report.html")), include_str!("measure_page.js"));
    folder.write("alone.html", format!("{report}<script>{probe}</script>"));
    let options = "--headless --no-sandbox --disable-gpu --disable-background-networking \
                   --user-data-dir=profile --window-size=1280,900 --dump-dom alone.html";
    let page = succeed(&mut folder.command("chromium", options));
    let (_, body) = page.split_once("<body>").unwrap();
    let (layout, _) = body.split_once("</body>").unwrap();
    let expected =
        format!("drawn {figures}, clipped 0, colliding 0, linked 0, overflows false, commands ");
    let commands = layout.trim().strip_prefix(&expected).filter(|_| figures > 0);
    commands.unwrap_or_else(|| panic!("{out}: {layout}")).parse().unwrap()
}

#[test]
#[ignore = "needs Chromium"]
fn a_sweeps_report_shows_in_chromium_with_a_command_for_each_run() {
    let folder = Folder::new();
    folder.run(&format!("{SMALL} --baseline strategy=base --out out"));
    assert_eq!(assert_shows_whole(&folder, "out"), 20);
}

#[test]
#[ignore = "needs Chromium"]
fn each_reproduction_shows_in_chromium() {
    let folder = Folder::new();
    for paper in ["iron", "ddnr", "commitments"] {
        folder.run(&format!("reproduce {paper} --quick --out {paper}"));
        assert_shows_whole(&folder, paper);
    }
}
