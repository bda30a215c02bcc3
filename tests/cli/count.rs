use crate::{QUEENS, feed, run};

#[test]
fn a_size_gives_a_number_and_a_range_gives_a_b_file() {
    assert_eq!(run("8").ok(), "92\n");
    assert_eq!(run("-t 3 12 --engine backtrack --quiet").ok(), "14200\n");
    assert_eq!(run("count 0..6").ok(), "0 1\n1 1\n2 0\n3 0\n4 2\n5 10\n6 4\n");
    assert_eq!(run("5..5 --unique").ok(), "5 2\n");
    assert_eq!(run("8 --unique --double-check --kernel portable").ok(), "12\n");
}

#[test]
fn json_has_the_count_as_text_and_csv_has_one_header() {
    let rows = run("count 7..8 --format json -t 2").json();
    assert_eq!((rows.len(), &rows[1]["n"], &rows[1]["count"]), (2, &8.into(), &"92".into()));
    assert_eq!((&rows[1]["engine"], &rows[1]["threads"]), (&"parity".into(), &2.into()));
    assert!(rows[1]["seconds"].is_f64() && rows[1]["matches_published"] == true);
    assert!(run("8 --place a1 --format json").json()[0]["matches_published"].is_null());

    let csv = run("count 7..8 --format csv").ok();
    let starts: Vec<&str> = csv.lines().map(|line| &line[..11]).collect();
    assert_eq!(starts, ["n,count,eng", "7,40,parity", "8,92,parity"]);
}

#[test]
fn a_count_up_to_symmetry_gives_its_three_terms_too() {
    let row = &run("12 --unique --format json").json()[0];
    let terms = ["count", "total", "half_turn", "quarter_turn"].map(|key| row[key].as_str());
    assert_eq!(terms, ["1787", "14200", "80", "8"].map(Some));
}

#[test]
fn progress_can_be_had_off_a_terminal() {
    let ran = run("12 --progress");
    assert!(ran.out == "14200\n" && ran.err.starts_with("n = 12: 0.0% done, "), "{ran:?}");
    assert_eq!(run("12 --progress --quiet").ok(), "14200\n");
}

#[test]
fn little_memory_means_fewer_threads_and_a_note() {
    let ran = run("12 --engine backtrack -t 30 --memory 20M --format json");
    assert!(ran.err.starts_with("note: memory allows only") && ran.status == 0, "{ran:?}");
    assert!(ran.json()[0]["count"] == "14200" && ran.json()[0]["threads"].as_u64() < Some(30));
}

#[test]
fn the_time_goes_to_standard_error() {
    let ran = run("8 --time");
    assert!(ran.out == "92\n" && ran.err.starts_with("n = 8: ") && ran.err.ends_with(" s\n"));
}

#[test]
fn bad_usage_gets_one_message_and_status_2() {
    for (line, cause) in [
        ("33", "0 to 32"),
        ("999", "0 to 32"),
        ("-1", "0 to 32"),
        ("8.5", "whole number"),
        ("9..4", "write 4..9"),
        ("4..33", "0 to 32"),
        ("8 -t 0", "1 to 4096"),
        ("8 -t 4097", "1 to 4096"),
        ("33 --engine parity --place a1", "backtrack"),
        ("8 --engine reference --kernel portable", "has no kernels"),
        ("8 --unique --place a1", "symmetry"),
        ("4..8 --board -", "not a range"),
        ("4..8 --place e1", "off a board of size 4"),
        ("0 --by-square", "size from 1"),
        ("33 --by-first-row", "to 32"),
        ("8 --by-square --by-first-row", "cannot be used with"),
        ("8 --by-square --unique", "cannot be used with"),
        ("8 --plot unused.svg", "--by-square"),
        ("32 --by-square --plot no/such/folder.svg", "cannot write the plot"),
        ("estimate 8 --engine reference", "no estimate"),
        ("8 --place i1", "off a board of size 8"),
        ("8 --place 0:1", "count from 1"),
        ("8 --place queen", "is no square"),
        ("8 --memory 8", "give a unit"),
        ("8 --memory 1M", "too little memory"),
        ("estimate 8 --memory 1M", "too little memory"),
        ("8 --shard 1/2", "--checkpoint"),
        ("count --board - --skip -", "cannot both read standard input"),
        ("4..8 --skip .", "not a range"),
        ("8 --shard 3/2 --checkpoint unused", "no shard 3/2"),
        ("count --board no-such-file", "cannot read no-such-file"),
        ("list 65", "0 to 64"),
        ("list 12 --format svg", "--limit"),
        ("construct 10000001", "0 to 10000000"),
        ("construct 501 --format grid", "too large to look at"),
        ("bench 8 --plot no/such/folder.svg", "cannot write the plot"),
    ] {
        run(line).fails(2, cause);
    }
}

#[test]
fn the_environment_sets_the_default_threads() {
    let with = |value: &str| {
        let mut command = std::process::Command::new(QUEENS);
        command.args(["8", "--format", "json"]).env("RAYON_NUM_THREADS", value).output().unwrap()
    };
    assert!(String::from_utf8(with("3").stdout).unwrap().contains("\"threads\":3"));
    assert_eq!(with("many").status.code(), Some(2));
}

#[test]
fn the_middle_column_counts_once() {
    for engine in ["auto", "parity", "backtrack", "reference"] {
        let counts = run(&format!("count 7 --by-first-row --engine {engine}")).ok();
        assert_eq!(counts, "1 4\n2 7\n3 6\n4 6\n5 6\n6 7\n7 4\n");
    }
}

#[test]
fn given_queens_have_no_mirror_image() {
    for engine in ["parity", "backtrack", "reference"] {
        for (place, count) in
            [("a1", "4\n"), ("b4,d5", "2\n"), ("5:2,4:4", "2\n"), ("B4 --place d5,d5", "2\n")]
        {
            assert_eq!(run(&format!("count 8 --engine {engine} --place {place}")).ok(), count);
        }
    }
}

#[test]
fn queens_that_attack_each_other_count_zero_with_a_note() {
    let ran = run("count 8 --place a1,h8");
    assert!(ran.status == 0 && ran.out == "0\n" && ran.err.contains("share a diagonal"));
}

#[test]
fn a_board_file_gives_the_size() {
    assert_eq!(feed("count --board -", ".#..\n....\n....\n....\n").out, "1\n");
    assert_eq!(feed("list --board -", "....\nQ...\n....\n....\n").out, "3 1 4 2\n");
    feed("count 5 --board -", "....\n....\n....\n....\n").fails(2, "size 4, not 5");
    feed("count --board -", "....\n....\n....\n").fails(2, "not square");
    let full = run("construct 64 --format grid").out;
    assert_eq!(feed("count --board -", &full.replacen('Q', ".", 1)).out, "1\n");
}

#[test]
fn a_size_that_is_too_large_to_count_names_the_approximation() {
    for line in ["33", "65", "1000", "30..40", "30..=40", "estimate 33", "estimate 100"] {
        run(line).fails(2, "`queens approximate");
    }
    assert!(!run("8.5").err.contains("approximate"));
}

#[test]
fn a_streamed_checkpoint_has_standard_output_to_itself() {
    let folder = tempfile::tempdir().unwrap();
    for (options, result) in
        [("", "14200\n"), ("--format csv", "\n12,14200,"), ("--shard 1/1", "is finished")]
    {
        let ran = crate::run_in(folder.path(), &format!("12 --checkpoint - {options}"), "");
        assert!(ran.status == 0 && ran.err.contains(result), "{ran:?}");
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
        let kinds = ["queens-journal 2", "run ", "sitting ", "unit ", "clock "];
        assert!(ran.out.lines().all(|line| kinds.iter().any(|kind| line.starts_with(kind))));
        #[cfg(unix)]
        assert_eq!(feed("merge -q -", &ran.out).ok(), "14200\n");
    }
}

#[test]
#[cfg(unix)]
fn a_machine_without_a_shared_disk_gets_what_to_skip_through_a_pipe() {
    let shard = |shard: &str, received: &str| {
        let line = format!("12 -q --engine backtrack --shard {shard} --skip - --checkpoint -");
        feed(&line, received).ok()
    };
    let first = shard("2/3", "");
    let mut received = first[..first.len() / 2].to_owned();
    received.truncate(received.rfind('\n').unwrap() + 1);
    for part in ["1/2", "2/2"] {
        received += &shard(part, &received);
    }
    let merged = &feed("merge - --format json", &received).json()[0];
    assert_eq!((&merged["count"], &merged["units_confirmed"]), (&"14200".into(), &0.into()));
    // With nothing left to do, there is only the header.
    assert_eq!(shard("1/5", &received).lines().count(), 2);
}

#[test]
#[cfg(unix)]
fn a_count_stops_when_nobody_reads_its_checkpoint() {
    use std::io::{BufRead, BufReader, Read};
    use std::os::{fd::OwnedFd, unix::net::UnixStream};
    let (pipe, socket) = (std::io::pipe().unwrap(), UnixStream::pair().unwrap());
    let ends: [(Box<dyn Read>, OwnedFd); 2] =
        [(Box::new(pipe.0), pipe.1.into()), (Box::new(socket.0), socket.1.into())];
    for (reader, writer) in ends {
        // Its first unit alone would take hours.
        let mut command = std::process::Command::new(QUEENS);
        command.args("26 --engine backtrack -t 1 --checkpoint -".split(' ')).stdout(writer);
        let mut child = command.stderr(std::process::Stdio::null()).spawn().unwrap();
        let third_line = BufReader::new(reader).lines().nth(2).unwrap().unwrap();
        let start = std::time::Instant::now();
        while child.try_wait().unwrap().is_none() && start.elapsed().as_secs() < 25 {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        child.kill().unwrap();
        assert!(third_line.starts_with("sitting "));
        assert_eq!(child.wait().unwrap().code(), Some(141));
    }
}

#[test]
fn a_machine_has_a_pseudonym_unless_the_environment_labels_it() {
    let host = |label: &str| {
        let mut command = std::process::Command::new(QUEENS);
        command.args(["8", "--checkpoint", "-"]).env("QUEENS_HOST", label);
        let journal = String::from_utf8(command.output().unwrap().stdout).unwrap();
        journal.split(' ').find_map(|word| word.strip_prefix("host=")).unwrap().to_owned()
    };
    assert_eq!(host("me@spot-7"), "me@spot-7");
    assert_eq!(host("a friend's\nlaptop"), "a_friend's_laptop");

    let pseudonym = host("");
    assert!(pseudonym.len() == 8 && u32::from_str_radix(&pseudonym, 16).is_ok(), "{pseudonym}");
    assert_eq!(host(""), pseudonym);
    assert!(!sysinfo::System::host_name().unwrap().contains(&pseudonym));
}

#[test]
fn a_dry_run_gives_the_engine_and_the_units_without_timing_any() {
    // The units are those of the header in `tests/library/plans.rs`.
    let plain = run("estimate 32 --engine backtrack --dry-run --double-check --unique").ok();
    let lines = ["engine:     backtrack\n", "units:      315384\n", "count, recount, half-turn"];
    assert!(lines.iter().all(|line| plain.contains(line)), "{plain}");

    let fields =
        &run("estimate 30 --dry-run --shards 5 --memory 300M -t 1 --format json").json()[0];
    assert_eq!((&fields["engine"], &fields["unfinished_shards"]), (&"sweep".into(), &"1-5".into()));
    assert!(fields["bytes_per_thread"].as_u64() < Some(300 << 20) && fields["seconds"].is_null());
    run("estimate 8 --dry-run --unique --place a1").fails(2, "symmetry");
    run("estimate 8 --skip .").fails(2, "--dry-run");
}

#[test]
fn auto_takes_the_sweep_from_24() {
    let engine = |n: usize| {
        run(&format!("estimate {n} --dry-run --format json")).json()[0]["engine"].clone()
    };
    assert_eq!([23, 24].map(engine), ["parity", "sweep"]);
}

#[test]
fn an_estimate_samples_every_pass_that_is_asked_for() {
    let samples = |options: &str| {
        run(&format!("estimate 10 --format json {options}")).json()[0]["samples"].as_u64().unwrap()
    };
    assert_eq!(["", "--double-check", "--double-check --unique"].map(samples), [64, 128, 256]);
}

#[test]
fn a_count_reports_no_more_threads_than_it_may_start() {
    let most = 32.max(4 * std::thread::available_parallelism().unwrap().get());
    assert_eq!(run("8 -t 4096 --format json").json()[0]["threads"], most.min(4096));
}

#[test]
fn a_range_with_no_squares_at_all_is_refused() {
    run("0..0 --by-square").fails(2, "needs a size from 1");
    assert_eq!(run("0..1 --by-square").ok(), "1\n");
}
