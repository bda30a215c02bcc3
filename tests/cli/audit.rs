//! `audit`, and the way from a bad unit to the right total.

use crate::journals::{falsify, subtotals};
use crate::run_in;
use std::fs;
use tempfile::tempdir;

#[test]
fn the_guide_leads_from_a_failed_double_check_to_the_right_total() {
    let folder = tempdir().unwrap();
    let run = |line: &str| run_in(folder.path(), line, "");
    let shard = |k: u32| {
        run(&format!("16 --engine sweep --double-check --shard {k}/2 --checkpoint {k}")).ok()
    };
    let (_, _, bad) = (shard(1), shard(2), folder.path().join("2"));
    let (unit, right) = subtotals(&bad)[3];
    falsify(&bad, unit, 48);

    let failure = run("merge .");
    failure.fails(1, "one plan gave 14772520, the other 14772512; they differ only in class ");
    assert!(run("status .").ok().contains("fault:      the double check failed"));
    let before = fs::read_to_string(&bad).unwrap();
    let class = failure.err.split("all units of class ").nth(1).unwrap().split(' ').next().unwrap();
    let audit = run(&format!("audit --quick --class {class} --sample all . --format json"));
    assert!(audit.status == 1 && audit.err.contains("1 differs"), "{audit:?}");
    assert!(audit.err.contains("cannot find a bug") && !audit.err.contains("pair kernel"));
    assert_eq!(fs::read_to_string(&bad).unwrap(), before);

    let rows = audit.json();
    let differing: Vec<_> = rows.iter().filter(|row| row["agrees"] == false).collect();
    let [row] = differing[..] else { panic!("{rows:?}") };
    assert_eq!(
        (&row["unit"], &row["file"]),
        (&unit.into(), &format!(".{}2", std::path::MAIN_SEPARATOR).into())
    );
    assert_eq!(
        [&row["recorded"], &row["recounted"]],
        [&(right + 48).to_string(), &right.to_string()]
    );

    let mut lines: Vec<&str> = before.split_inclusive('\n').collect();
    lines.remove(row["line"].as_u64().unwrap() as usize - 1);
    fs::write(&bad, lines.concat()).unwrap();
    shard(2);
    assert_eq!(run("merge . --quiet").ok(), "14772512\n");
    let after = fs::read_to_string(&bad).unwrap();
    assert_eq!(after.strip_prefix(&lines.concat()).unwrap().matches("\nunit ").count(), 1);
}

#[test]
fn an_audit_says_what_it_compared_and_by_what_method() {
    let folder = tempdir().unwrap();
    let run = |line: &str| run_in(folder.path(), line, "");
    run("10 --engine backtrack --shard 1/9 --checkpoint none").ok();
    run("12 --engine backtrack --checkpoint j").ok();
    let audit = run("audit j --sample 20 --seed 7 --quiet").ok();
    assert_eq!(audit.matches(" agrees: ").count(), 20);
    // Twenty of 378 miss 51 bad units with a chance of 5.08%, and 52 with 4.76%.
    for part in [
        "were recounted by ",
        "compared 20 of 378 recorded units (seed 7)",
        "if 14% or more of the units are bad",
    ] {
        assert!(audit.contains(part), "{audit}");
    }
    let said = run("audit j --sample 2 --progress").err;
    let said: Vec<&str> = said.lines().collect();
    assert!(said[0].starts_with("audit: recounting 2 units will take roughly "), "{said:?}");
    assert!(said[1].starts_with("audit: 0.0% done"), "{said:?}");
    // Units that somebody chose are no sample.
    assert!(!run("audit j --unit 1,2,3 --quiet").ok().contains("certainty"));

    let described = run("audit j --unit 5,2 --describe --format json").json();
    assert!(described[0]["unit"] == 2 && described[1]["recounted"].is_null());
    assert!(described[0]["description"].is_string() && described.len() == 2);

    run("audit j --unit 2,378").fails(2, "unit 378 is not recorded");
    run("audit j --unit 2 --sample 3").fails(2, "cannot be used with");
    run("audit j --sample -1").fails(2, "whole number");
    for nothing in ["j --sample 0", "j --host elsewhere", "none"] {
        run(&format!("audit {nothing}")).fails(1, "no unit was compared");
    }
    let label = run("status j --format json").json()[0]["machines"][0]["host"].clone();
    run("audit j --host elsewhere").fails(1, &format!("they know {}", label.as_str().unwrap()));
}

#[test]
fn the_shards_of_an_audit_make_up_its_sample() {
    let folder = tempdir().unwrap();
    let run = |line: &str| run_in(folder.path(), line, "");
    run("12 --engine backtrack --checkpoint j").ok();
    let units = |options: &str| -> Vec<u64> {
        let rows = run(&format!("audit j --sample 20 --seed 7 --format json {options}")).json();
        rows.iter().map(|row| row["unit"].as_u64().unwrap()).collect()
    };
    let mut dealt =
        ["--shard 1/3", "--shard 2/3", "--shard 3/3 --checkpoint a"].map(units).concat();
    dealt.sort_unstable();
    assert_eq!(dealt, units("--describe"));

    // A part claims only what its own units show: ten of 378 miss 96 bad units with a chance of
    // 5.12%, and 97 with 4.94%.
    let part = run("audit j --sample 20 --seed 7 --shard 2/2 --quiet").ok();
    assert!(part.contains("if 26% or more") && part.contains("together they catch 14%"), "{part}");

    run("audit j --shard 1/2").fails(2, "--seed");
    run("audit j --seed 1 --shard 3/2").fails(2, "there is no shard 3/2");
    run("audit j --seed 1 --sample 1 --shard 1/1000").fails(1, "use fewer shards");
}

#[test]
fn a_checkpoint_may_lie_beside_the_run_and_no_other_file_is_taken_for_one() {
    let folder = tempdir().unwrap();
    let run = |line: &str| run_in(folder.path(), line, "");
    run("12 --engine backtrack --checkpoint j").ok();
    let audit = "audit . --sample 5 --seed 3 -t 1 --quiet --checkpoint a.journal";
    assert_eq!(run(audit).ok(), run(audit).ok());
    assert_eq!(run("merge . --quiet").ok(), "14200\n");

    fs::write(folder.path().join("notes"), "my notes").unwrap();
    let contents =
        || ["j", "a.journal", "notes"].map(|name| fs::read(folder.path().join(name)).ok());
    let before = contents();
    for (options, cause) in [
        ("--sample 6 --checkpoint a.journal", "another audit (sample=5, not sample=6)"),
        ("--sample 5 --seed 4 --checkpoint a.journal", "another audit (seed=3, not seed=4)"),
        ("--sample 5 --quick --checkpoint a.journal", "another audit (quick=no, not quick=yes)"),
        ("--checkpoint j", "is the checkpoint of a count"),
        ("--checkpoint notes", "is not the checkpoint of an audit"),
        ("--checkpoint .", "is not a regular file"),
        ("--checkpoint -", "must be a file"),
    ] {
        run(&format!("audit j {options}")).fails(2, cause);
    }
    assert_eq!(contents(), before);
}

#[test]
fn a_resumed_audit_claims_nothing_about_units_that_were_recorded_since() {
    let folder = tempdir().unwrap();
    let run = |line| run_in(folder.path(), line, "");
    let audit = "audit 1 --sample all --checkpoint a";
    run("12 --engine backtrack --checkpoint 1").ok();
    let journal = folder.path().join("1");
    let (whole, units) = (std::fs::read_to_string(&journal).unwrap(), subtotals(&journal));
    std::fs::write(&journal, whole.split_inclusive('\n').take(12).collect::<String>()).unwrap();
    let begun = subtotals(&journal).len();
    assert!(run(audit).out.contains("these were all"));

    std::fs::write(&journal, whole).unwrap();
    falsify(&journal, units[units.len() - 1].0, 8);
    let out = run(audit).out;
    assert!(out.contains(&format!("compared {begun} of {} recorded units", units.len())), "{out}");
    assert!(out.contains("says nothing about the other units") && !out.contains("these were all"));
}
