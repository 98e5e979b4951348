//! The caches that only a repository of some size has.

use crate::sandbox::{Sandbox, findings};

const JOBS: usize = 100;

/// Each job has a source file, and a doc that cites it.
fn jobs() -> Sandbox {
    let repo = Sandbox::empty();
    for job in 0..JOBS {
        repo.write(&format!("src/job{job}.py"), format!("def run_job_{job}():\n    first_step = 1\n"));
        repo.write(&format!("docs/job{job}.mdx"), format!("Call `run_job_{job}()`.\n"));
    }
    repo.stage(&[]);
    repo.commit("Add the jobs");
    repo
}

#[test]
fn the_stored_words_follow_files_that_come_go_and_change() {
    let repo = jobs();
    assert_eq!(repo.json(&["verify", "--all"])["findings"], serde_json::json!([]));
    let stored = std::fs::read(repo.root.join(".git/skillweave/words")).unwrap();

    repo.git(&["rm", "--quiet", "src/job1.py", "src/job2.py"]);
    repo.stage(&[("src/a.py", "def run_job_2(): ...\n"), ("src/job3.py", "def other(): ...\n")]);
    repo.commit("Move some");
    let warm = repo.json(&["verify", "--all"]);
    assert_eq!(stored, std::fs::read(repo.root.join(".git/skillweave/words")).unwrap());
    let lost: Vec<_> = warm["findings"].as_array().unwrap().iter().map(|it| it["text"].as_str().unwrap()).collect();
    assert_eq!(lost, ["run_job_1()", "run_job_3()"]);

    std::fs::remove_dir_all(repo.root.join(".git/skillweave")).unwrap();
    assert_eq!(warm["findings"], repo.json(&["verify", "--all"])["findings"]);
}

#[test]
fn a_loss_is_stopped_while_only_some_docs_have_been_read() {
    let repo = jobs();
    let errors = |source| {
        repo.stage(&[("src/job99.py", source)]);
        findings(&repo.json(&["verify", "--staged"]), "error").len()
    };
    let stored = || std::fs::metadata(repo.root.join(".git/skillweave/citations-0")).unwrap().len();
    assert_eq!(errors("def run_job_99():\n    second_step = 1\n"), 0);
    let of_some = stored();
    assert_eq!(errors("def start_job():\n    first_step = 1\n"), 1);
    assert!(stored() > 2 * of_some);
}
