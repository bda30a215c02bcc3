use crate::{feed, run, run_in};

#[test]
fn estimate_gives_core_and_wall_time() {
    let row = &run("estimate 14 --cores 1 --format json").json()[0];
    assert!(row["core_seconds"].is_f64() && row["core_seconds"] == row["wall_seconds"]);
    assert!(run("estimate 14 --cores 64").ok().contains("on 64 cores"));
    assert!(row["bus_bytes"].is_null());
}

#[test]
fn completions_and_the_manual_know_every_option() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(run(&format!("completions {shell}")).ok().contains("double-check"));
    }
    let page = run("man").ok();
    assert!(
        page.contains(".TH queens 1")
            && page.contains("QUEENS MERGE")
            && page.contains("double\\-check")
    );
    assert!(run("count --help").ok().contains("Examples:"));
}

#[test]
fn every_plot_refuses_a_name_that_promises_another_format() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| run_in(folder.path(), line, "");
    for command in [
        "30 --by-square",
        "merge no-such-checkpoint",
        "bench 30",
        "bench --score",
        "bench --duration 2h",
        "bench --compare no-such-result",
    ] {
        run(&format!("{command} --plot heat.png")).fails(2, "only SVG, but heat.png ends in .png");
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
    run("4 --by-square --plot HEAT.SVG").ok();
}

#[test]
fn control_characters_reach_stderr_only_as_escapes() {
    const NAME: &str = "a\x1b[2J\r\n\x07b";
    for words in [
        &["check"][..],
        &["status"],
        &["merge"],
        &["count", "--board"],
        &["verify", "--against"],
        &["bench", "--compare"],
    ] {
        let output = std::process::Command::new(crate::QUEENS).args(words).arg(NAME).output();
        crate::Ran::from(output.unwrap()).fails(2, r"a\u{1b}[2J\r\n\u{7}b");
    }
    let usage = std::process::Command::new(crate::QUEENS).args(["count", "8\r9"]).output();
    crate::Ran::from(usage.unwrap()).fails(2, r"8\r9");

    let result = include_str!("../data/bench/release-0.1.json");
    let ran = feed("bench --compare -", &(result.replace("0.1.0", r"\u001b[2J") + result));
    assert!(ran.err.contains(r"\u{1b}[2J") && !(ran.err + &ran.out).contains('\x1b'));
}
