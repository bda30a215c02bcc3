//! `audit`, and the way from a bad unit to the right total.

use crate::journals::{falsify, subtotals};
use crate::run_in;
use std::fs;
use tempfile::tempdir;

#[test]
fn the_guide_leads_from_a_failed_double_check_to_the_right_total() {
    let folder = tempdir().unwrap();
    let run = |line: &str| run_in(folder.path(), line, "");
    let shard = |k: u32| run(&format!("16 --double-check --shard {k}/2 --checkpoint {k}")).ok();
    let (_, _, bad) = (shard(1), shard(2), folder.path().join("2"));
    let (unit, right) = subtotals(&bad)[3];
    falsify(&bad, unit, 48);

    let failure = run("merge .");
    failure.fails(1, "one plan gave 14772520, the other 14772512; they differ only in class ");
    assert!(run("status .").ok().contains("fault:      the double check failed"));
    let before = fs::read_to_string(&bad).unwrap();
    let advised = failure.err.split('`').nth(1).unwrap().strip_prefix("queens ").unwrap();
    let audit = run(&format!("{advised} . --format json"));
    assert!(audit.status == 1 && audit.err.contains("1 differs"), "{audit:?}");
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
fn an_audit_says_what_it_compared_and_by_what_means() {
    let folder = tempdir().unwrap();
    let run = |line: &str| run_in(folder.path(), line, "");
    run("10 --engine backtrack --shard 1/9 --checkpoint none").ok();
    run("12 --engine backtrack --checkpoint j").ok();
    let audit = run("audit j --sample 20 --seed 7").ok();
    assert_eq!(audit.matches(" agrees: ").count(), 20);
    // Twenty of 378 miss 51 bad units with a chance of 5.08%, and 52 with 4.76%.
    for part in [
        "were recounted by ",
        "compared 20 of 378 recorded units (seed 7)",
        "if 14% or more of the units are bad",
    ] {
        assert!(audit.contains(part), "{audit}");
    }
    assert!(run("audit j --sample 2 --progress").err.starts_with("audit: 0.0% done"));

    let described = run("audit j --unit 5,2 --describe --format json").json();
    assert!(described[0]["unit"] == 2 && described[1]["recounted"].is_null());
    assert!(described[0]["description"].is_string() && described.len() == 2);

    run("audit j --unit 2,378").fails(2, "unit 378 is not recorded");
    run("audit j --unit 2 --sample 3").fails(2, "cannot be used with");
    run("audit j --sample -1").fails(2, "whole number");
    for nothing in ["j --sample 0", "j --host elsewhere", "none"] {
        run(&format!("audit {nothing}")).fails(1, "no unit was compared");
    }
}
