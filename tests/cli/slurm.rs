//! scripts/slurm-count.sh, against stand-ins for Slurm's commands. scripts/test-slurm.sh uses real ones.

use crate::{QUEENS, Ran, run_in};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;
use tempfile::{TempDir, tempdir};

/// Numbers the jobs from 1, and keeps the options and the script of each. Of any clusters, it picks `west`.
const SBATCH: &str = r#"cd "$SITE"; job=$(($(cat calls 2>/dev/null | wc -l) + 1))
case "$*" in *"${REFUSE:-nothing at all}"*) echo "sbatch: error: QOSMaxSubmitJobPerUserLimit" >&2; exit 1; esac
echo "$*" >>calls; cat >job-$job; env >environment
case "$*" in *--clusters=*) echo "$job;west" ;; *) echo "$job"; esac"#;

struct Site(TempDir);

impl Site {
    fn new(config: &str) -> Self {
        let site = Site(tempdir().unwrap());
        site.install("sbatch", SBATCH);
        site.install("squeue", "true");
        site.install("scontrol", &format!("echo '{config}'"));
        site
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn install(&self, name: &str, script: &str) {
        // Written by another process, since a file that this one has open cannot be run.
        let write = Command::new("sh")
            .args(["-c", r#"printf '#!/bin/sh\n%s\n' "$0" >"$1""#, script])
            .arg(self.path(name))
            .status();
        assert!(write.unwrap().success());
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    fn shell(&self, line: &str) -> Ran {
        let (site, path) = (self.0.path(), std::env::var("PATH").unwrap());
        let mut command = Command::new("bash");
        command.args(["-c", line, concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/slurm-count.sh")]);
        command.current_dir(site).env("SITE", site).env("QUEENS", QUEENS);
        Ran::from(command.env("PATH", format!("{}:{path}", site.display())).output().unwrap())
    }

    fn submit(&self, arguments: &str) -> Ran {
        self.shell(&format!("rm -f calls; \"$0\" {arguments}"))
    }

    fn calls(&self) -> Vec<String> {
        fs::read_to_string(self.path("calls")).unwrap_or_default().lines().map(Into::into).collect()
    }

    fn arrays(&self) -> Vec<String> {
        let array = |call: &String| Some(call.split_once("--array=")?.1.split(' ').next()?.into());
        self.calls().iter().filter_map(array).collect()
    }

    #[track_caller]
    fn refuses(&self, arguments: &str, cause: &str) {
        let ran = self.submit(arguments);
        assert!(ran.status == 2 && ran.err.contains(cause) && self.calls().is_empty(), "{ran:?}");
    }
}

const ROOMY: &str = "MaxArraySize = 1001";

#[test]
fn a_task_keeps_to_the_processors_and_the_memory_that_it_asked_for() {
    let site = Site::new(ROOMY);
    site.submit("12 3 run --format json --engine backtrack").ok();
    let task = |variables: &str| {
        site.shell(&format!("SLURM_ARRAY_TASK_ID=1 SLURM_CPUS_ON_NODE=30 {variables} bash job-1"))
    };
    assert_eq!(task("SLURM_CPUS_PER_TASK=8 SLURM_MEM_PER_NODE=4096").json()[0]["threads"], 8);
    assert_eq!(task("SLURM_MEM_PER_NODE=0").json()[0]["threads"], 30);
    assert!(task("SLURM_MEM_PER_NODE=20").err.contains("memory allows only"));
    assert!(task("SLURM_CPUS_PER_TASK=2 SLURM_MEM_PER_CPU=3").err.contains("and has 6 MiB"));
}

#[test]
fn the_engine_is_that_of_the_journals_or_else_the_fastest() {
    let site = Site::new(ROOMY);
    let script = || fs::read_to_string(site.path("job-1")).unwrap();
    site.submit("30 3 large").ok();
    let fastest = queens::Counter::new(30).validate().unwrap().engine();
    assert!(script().contains(&format!("--engine {fastest} ")));

    fs::create_dir(site.path("run")).unwrap();
    fs::write(site.path("run/shard-1.journal"), [0; 99]).unwrap();
    site.submit("15 3 run").ok();
    assert_eq!(site.arrays(), ["1-3"]);
    run_in(
        site.0.path(),
        "15 --engine backtrack --unique --shard 2/3 --checkpoint run/shard-2.journal",
        "",
    )
    .ok();
    assert_eq!(site.submit("15 3 run").status, 0);
    assert_eq!(site.arrays(), ["1-1,3-3"]);
    assert!(script().contains("--engine backtrack ") && script().contains("--unique"));
    assert_eq!(site.submit("15 3 run --double-check").status, 0);
    assert_eq!(site.arrays(), ["1-3"]);
    site.refuses("15 3 run --engine parity", "another run (engine=backtrack, not engine=parity)");
    site.refuses("15 4 run", "another run");
}

#[test]
fn a_relative_board_and_a_thread_count_reach_the_tasks() {
    let site = Site::new(ROOMY);
    fs::write(site.path("my board"), ".#..\n....\n....\n....\n").unwrap();
    site.submit("4 2 run --board 'my board' --threads 3 --memory 1G").ok();
    let jobs = "export SLURM_MEM_PER_NODE=1; for k in 1 2; do SLURM_ARRAY_TASK_ID=$k bash job-1; done; bash job-2";
    assert_eq!(site.shell(jobs).status, 0);
    assert_eq!(fs::read_to_string(site.path("run/total.txt")).unwrap(), "1\n");
    site.refuses("4 2 other --threads 0", "1 to 4096");
    site.refuses("4 2 other --board absent", "cannot read the board");
}

#[test]
fn nothing_is_submitted_while_slurm_cannot_be_asked() {
    Site::new("MaxArraySize = 0").refuses("8 3 run", "no job arrays");
    Site::new("").refuses("8 3 run", "did not give MaxArraySize");
    for command in ["scontrol", "squeue"] {
        let site = Site::new(ROOMY);
        site.install(command, "exit 1");
        site.refuses("8 3 run", &format!("{command} failed"));
    }
}

#[test]
fn a_run_is_seen_in_the_queue_under_another_name_and_in_a_hidden_partition() {
    let site = Site::new(ROOMY);
    site.submit("8 3 run -- -J mine").ok();
    site.install(
        "squeue",
        r#"case "$SQUEUE_PARTITION$*" in --all*) echo 1 mine; echo 77 other; esac"#,
    );
    site.refuses("8 3 run -- -J mine", "still in the queue; wait for it, or scancel 1\n");
    assert_eq!(site.shell("SQUEUE_PARTITION=open \"$0\" 8 3 run").status, 2);
}

#[test]
fn arrays_keep_within_the_limits_of_the_site() {
    let site = Site::new(
        "MaxArraySize = 1001\nMaxJobCount = 13\nSchedulerParameters = a,max_array_tasks=4,b",
    );
    site.install("squeue", "echo 70 other; echo 71 other");
    assert!(site.submit("18 25 run").err.contains("15 shards must wait"));
    assert_eq!(site.arrays(), ["1-4", "1-4", "1-2"]);
    assert!(site.calls()[3].contains("--dependency=afterany:1:2:3 "));

    site.submit("18 25 run --throttle 2 --at-most=6");
    assert_eq!(site.arrays(), ["1-4%2", "1-2%2"]);
    assert!(site.calls()[1].contains("--dependency=afterany:1 "));
    site.refuses("18 25 run -- --array=%2", "--throttle");
    site.refuses("18 25 run --throttle", "needs a value");
}

#[test]
fn a_refused_array_leaves_a_merge_and_advice() {
    let site = Site::new("MaxArraySize = 3");
    let ran = site.shell("REFUSE=task-2+ \"$0\" 18 6 run");
    assert!(
        ran.status == 2 && ran.err.contains("shards from 3 on") && ran.err.contains("--at-most")
    );
    assert!(site.calls().len() == 2 && site.calls()[1].contains("--dependency=afterany:1 "));
}

#[test]
fn the_merge_gets_the_site_options_and_none_of_the_resources() {
    let site = Site::new(ROOMY);
    let options = "--exclusive -A maths --mem=99G --partition long -c 8 --qos=low --time 9";
    site.shell(&format!("MERGE_OPTIONS=--nice \"$0\" 8 3 run -- {options}")).ok();
    let [array, merge] = &site.calls()[..] else { panic!() };
    assert!(array.contains(options), "{array}");
    assert!(
        merge.contains("append -Amaths --partition=long --qos=low --output=merge.log --nice "),
        "{merge}"
    );
}

#[test]
fn a_task_does_not_inherit_the_resources_of_the_job_that_submits_it() {
    let site = Site::new(ROOMY);
    let job = "SLURM_CPUS_PER_TASK=7 SLURM_MEM_PER_NODE=5 SLURM_MEM_PER_CPU=1 QUEENS_HOST=login";
    site.shell(&format!("{job} SLURM_CONF=kept \"$0\" 8 3 run")).ok();
    let environment = fs::read_to_string(site.path("environment")).unwrap();
    assert!(environment.contains("SLURM_CONF=kept"));
    for variable in job.split(' ') {
        assert!(!environment.contains(variable), "{variable}");
    }
}

#[test]
fn a_kernel_that_only_the_nodes_have_reaches_the_tasks() {
    let site = Site::new(ROOMY);
    let foreign = if cfg!(target_arch = "aarch64") { "avx2" } else { "neon" };
    for option in [format!("--kernel {foreign}"), format!("--kernel={foreign}")] {
        site.submit(&format!("16 3 run {option}")).ok();
        assert!(fs::read_to_string(site.path("job-1")).unwrap().contains(foreign));
    }
    site.refuses("16 3 run --kernel avx51", "invalid value 'avx51'");
}

#[test]
fn of_several_clusters_each_is_asked_and_all_jobs_go_to_one() {
    let site = Site::new(ROOMY);
    // As the real one does, it takes one cluster at a time.
    let scontrol = r#"case "$SLURM_CLUSTERS$1" in
        --clusters=east) echo MaxArraySize = 3 ;; --clusters=west) echo MaxArraySize = 9 ;; *) exit 1
    esac"#;
    site.install("scontrol", scontrol);
    for line in ["\"$0\" 18 4 run -- -M east,west", "SBATCH_CLUSTERS=east,west \"$0\" 18 4 run"] {
        site.shell(&format!("rm -f calls; {line}")).ok();
        assert_eq!(site.arrays(), ["1-2", "1-2"]);
        let calls = site.calls();
        assert!(calls[0].contains("--clusters=east,west --chdir"), "{calls:?}");
        assert!(
            calls[1..].iter().all(|call| call.contains("--clusters=west --chdir")),
            "{calls:?}"
        );
    }

    // Job 1 of the other cluster is somebody else's.
    site.install("squeue", r#"case "$*" in *=east*) echo 1 renamed; esac"#);
    site.submit("18 4 run -- -M east,west").ok();
    site.install("squeue", r#"case "$*" in *=west*) echo 1 renamed; esac"#);
    site.refuses("18 4 run -- -M east", "scancel -M west 1\n");
    site.refuses("18 4 run -- -M all", "name the clusters");
}

#[test]
fn a_run_without_units_still_gets_its_total() {
    let site = Site::new(ROOMY);
    site.submit("2 1 run").ok();
    assert_eq!(site.shell("SLURM_ARRAY_TASK_ID=1 bash job-1 && bash job-2").status, 0);
    assert_eq!(fs::read_to_string(site.path("run/total.txt")).unwrap(), "0\n");
    site.refuses("8 1 other --engine reference", "checkpoint");
}

#[test]
fn a_test_of_the_options_submits_no_merge_and_binds_the_folder_to_nothing() {
    let site = Site::new(ROOMY);
    let ran = site.submit("12 3 run -- --test-only");
    assert!(ran.status == 0 && ran.out.is_empty() && ran.err.contains("nothing was"), "{ran:?}");
    assert!(matches!(&site.calls()[..], [call] if call.contains("--test-only")));
    site.submit("12 4 run --engine backtrack").ok();
    assert_eq!(site.arrays(), ["1-4"]);
}
