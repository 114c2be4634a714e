//! The programs that users bring. Run these with `--include-ignored`.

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
    succeed(
        desk.command("python3", "-c")
            .arg(include_str!("check_with_pandas.py")),
    );
}

#[test]
#[ignore = "needs Chromium"]
fn the_report_shows_in_chromium_with_no_other_file_and_nothing_clipped() {
    let desk = Desk::new();
    desk.run(&format!("{SMALL} --baseline strategy=base --out out"));
    let figures = std::fs::read_dir(desk.path("out/figures")).unwrap().count() / 2;
    let probe = include_str!("measure_page.js");
    desk.write(
        "alone.html",
        format!("{}<script>{probe}</script>", desk.read("out/report.html")),
    );
    let options = "--headless --no-sandbox --disable-gpu --disable-background-networking \
                   --user-data-dir=profile --window-size=1280,900 --dump-dom alone.html";
    let page = succeed(&mut desk.command("chromium", options));
    let expected = format!("drawn {figures}, clipped 0, linked 0, overflows false, commands 20");
    assert!(figures > 0 && page.contains(&expected), "{page}");
}
