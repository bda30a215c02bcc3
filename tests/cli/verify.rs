//! `queens verify`

use crate::{feed, run};

#[test]
fn verify_runs_every_engine_and_says_what_it_left_out() {
    let rows = run("verify 0..13 --format json").json();
    assert!(rows.len() == 14 && rows.iter().all(|row| row["result"] == "pass"));
    for check in
        ["portable", "sweep-portable", "backtrack", "bitmask", "reference", "unique", "list"]
    {
        assert_eq!(rows[8]["checks"][check], true);
    }
    for kernel in &queens::Kernel::available()[1..] {
        assert_eq!(rows[8]["checks"][format!("backtrack-{kernel}")], true);
    }
    assert!(rows[13]["checks"]["reference"].is_null());
    let sweep = run("verify 13 --engine sweep --kernel portable --format json").json();
    assert_eq!(sweep[0]["checks"], serde_json::json!({ "sweep-portable": true }));
    assert!(run("verify 4..6").ok().contains("3 pass, 0 fail"));
}

#[test]
fn a_range_that_reaches_18_ends_with_slices_of_28_and_30() {
    let kernel = queens::Kernel::available()[0];
    let rows = run(&format!("verify 18 --engine sweep --kernel {kernel} --format json")).json();
    assert_eq!(rows.iter().map(|row| row["n"].clone()).collect::<Vec<_>>(), [18, 28, 30]);
    assert!(rows[0].get("part").is_none());
    for row in &rows[1..] {
        assert!(row["part"] == "slices" && row["result"] == "pass" && row["count"].is_null());
        assert_eq!(row["checks"], serde_json::json!({ format!("sweep-{kernel}"): true }));
    }
}

#[test]
fn verify_fails_on_a_wrong_value_and_names_the_size() {
    let ran = feed(
        "verify 6..9 --against - --format json",
        "\u{feff}# b-file\r\n6\t4\r\n\r\n8 93\r\n9 352\r\n",
    );
    let results: Vec<_> = ran.json().iter().map(|row| row["result"].clone()).collect();
    assert_eq!(results, ["pass", "unknown", "fail", "pass"]);
    assert!(ran.status == 1 && ran.err.contains("n = 8") && ran.err.contains("93"));
    feed("verify 7 --against -", "31 92\n").fails(2, "nothing to compare");
    let report = feed("verify --against -", "6 4\n8 92\n24 227514171973736\n").ok();
    assert!(report.contains("2 pass, 0 fail, 0 have") && report.contains("1 value of the file"));
    feed("verify --against -", "# empty\n").fails(2, "holds no values");
}

#[test]
fn a_wrong_file_is_blamed_once_with_its_line_and_no_engine_is() {
    let ran = feed("verify --against -", "4 2\n5 10\n6 5\n");
    assert_eq!(
        (ran.status, &*ran.err),
        (1, "error: n = 6: line 3 of the file has 5, but OEIS A000170 has 4\n")
    );
    assert!(!ran.out.contains("WRONG") && ran.out.contains("FAIL: the file differs"), "{ran:?}");
}

#[test]
fn only_the_columns_that_were_printed_are_explained() {
    let has = |line: &str| {
        let table = run(line).ok();
        ["parity engine", "unique:", "list:", "-: left out"].map(|text| table.contains(text))
    };
    assert_eq!(has("verify 6 --engine bitmask"), [false; 4]);
    assert_eq!(has("verify 6"), [true, true, true, false]);
    assert_eq!(has("verify 13"), [true; 4]);
}

#[test]
fn known_prints_published_values_as_count_prints_its_own() {
    // OEIS A000170.
    assert_eq!(run("known 27").ok(), "234907967154122528\n");
    for options in ["0..12", "1..12 --unique"] {
        assert_eq!(run(&format!("known {options}")).ok(), run(options).ok());
        let heading = |line: String| run(&line).ok().lines().next().unwrap().to_owned();
        let counted = heading(format!("count {options} --format csv"));
        assert_eq!(heading(format!("known {options} --format csv")), counted + ",source");
    }
    let sources = run("known 27..29 --format json").json();
    assert!(sources[0]["source"] == "OEIS A000170");
    assert!(sources[2]["source"].as_str().unwrap().ends_with("unconfirmed"));
    assert!(run("known 29").err.ends_with("unconfirmed\n"));
    run("known 30").fails(1, "`queens approximate 30`");
    let ran = run("known 29..31");
    assert_eq!((ran.status, ran.out.lines().count()), (1, 1));
}

#[test]
fn a_size_that_is_not_counted_is_held_against_the_published_value() {
    // Q(19) is 4968057848, which is 673090552 in 32 bits.
    let ran = feed("verify --against -", "8 92\n19 673090552\n");
    assert!(ran.status == 1 && ran.out.contains("0 pass, 1 fail, 0 have none"), "{ran:?}");
    assert!(
        ran.err
            .contains("n = 19: line 2 of the file has 673090552, but OEIS A000170 has 4968057848")
    );
    let ran = feed("verify 8 --against - --format json", "8 92\n9 353\n");
    assert!(ran.status == 1 && ran.json().len() == 1 && ran.err.contains("n = 9"), "{ran:?}");
    let report = feed("verify --against -", "24 227514171973736\n31 5\n").ok();
    assert!(report.contains("1 pass, 0 fail, 1 have none"), "{report}");
}

#[test]
fn our_own_csv_is_a_table_to_verify_against() {
    for options in ["", "--unique"] {
        let table = run(&format!("4..8 --format csv {options}")).ok();
        assert!(feed("verify --against -", &table).ok().contains("5 pass, 0 fail"));
    }
}
