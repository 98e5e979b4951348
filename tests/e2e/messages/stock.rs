//! The statements that descriptions make again and again.

use super::{listed, verify};
use crate::sandbox::Sandbox;

const PAY: &str = "TIMEOUT = 30\nMAX_RETRIES = 3\nSTRICT = False\n\n\ndef charge():\n    pass\n";
const PACKAGE: &str = "{\n\"dependencies\": {\n\"left-pad\": \"1.2.0\",\n\"chalk\": \"5.0.0\"\n}\n}\n";

fn shop() -> Sandbox {
    Sandbox::with(&[
        (".gitignore", "scratch/\n"),
        ("README.md", "# Shop\n"),
        ("package.json", PACKAGE),
        ("shop/pay.py", PAY),
        ("shop/tax.py", "def tax_for():\n    pass\n"),
        ("src/lib.rs", "pub fn fee() {}\n\n#[cfg(test)]\nmod tests {\n}\n"),
        ("tests/test_pay.py", "def test_charge():\n    pass\n"),
    ])
}

/// A staged change that raises `TIMEOUT` to 45, adds `round_down()` and bumps left-pad to 1.3.0.
fn staged() -> Sandbox {
    let sandbox = shop();
    let pay = PAY.replace("30", "45") + "\n\ndef round_down():\n    pass\n";
    sandbox.stage(&[("shop/pay.py", &pay), ("package.json", &PACKAGE.replace("1.2.0", "1.3.0"))]);
    sandbox
}

/// Each finding on a body as `severity rule`.
fn rules(sandbox: &Sandbox, body: &str) -> String {
    let found = listed(&verify(sandbox, &["--staged"], format!("Tidy\n\n{}", body.replace("\\n", "\n"))));
    Vec::from_iter(found.iter().map(|line| Vec::from_iter(line.split(' ').take(2)).join(" "))).join("; ")
}

#[test]
fn each_wording_raises_the_rule_that_it_stands_under() {
    let (sandbox, mut expected, mut report) = (staged(), String::new(), String::new());
    for line in include_str!("wordings/stock.txt").lines().filter(|line| !line.is_empty()) {
        match line.strip_prefix("== ") {
            Some("nothing") => expected.clear(),
            Some(rule) => expected = format!("warning {rule}"),
            None => {
                let found = rules(&sandbox, line);
                report
                    .extend((found != expected).then(|| format!("{line}\n  expected {expected:?}, found {found:?}\n")));
            }
        }
    }
    assert!(report.is_empty(), "{report}");
}

#[test]
fn tests_docs_versions_and_values_lie_in_many_places() {
    let pinned = format!("steps:\n  - uses: actions/checkout@{}\n", "a1".repeat(20));
    let cases = [
        ("Added tests.", "tests/test_tax.py", "def test_tax():\n    pass\n", true),
        ("Added tests.", "src/main/PayIT.java", "class PayIT {}\n", true),
        ("Added tests.", "src/pay.eval.ts", "export {};\n", true),
        ("Added tests.", "src/lib.rs", "pub fn fee() {}\n\n#[cfg(test)]\nmod tests {\n    fn a() {}\n}\n", true),
        ("Added tests.", "src/lib.rs", "pub fn fees() {}\n\n#[cfg(test)]\nmod tests {\n}\n", false),
        ("Added tests.", "shop/tax.py", "def tax_for():\n    \"\"\"\n    >>> tax_for()\n    \"\"\"\n", true),
        ("Added tests on Windows.", ".github/workflows/ci.yml", "run: cargo test\n", true),
        ("Added tests.", "shop/tax.py", "latest = 1\n", false),
        ("Added tests.", "package.json", "{\"chalk\": \"latest\"}\n", false),
        ("Updated the docs.", "docs/guide.rst", "Guide\n", true),
        ("Updated the docs.", "shop/tax.py", "def tax_for():\n    \"\"\"The tax.\"\"\"\n", true),
        ("Updated the docs.", "shop/tax.py", "def tax_for():\n    'The tax.'\n", true),
        ("Updated the docs.", "shop/tax.py", "def tax_for():\n    return 'tax'\n", false),
        ("Updated the README.", "UNIFIED_EVALS.md", "Guide\n", true),
        ("Updated the README.", "docs/guide.md", "Guide\n", false),
        ("Updated the README.", "shop/README.md", "Guide\n", true),
        ("Added a changelog entry.", ".changeset/red-fox.md", "Fix\n", true),
        ("Added a changelog entry.", "README.md", "Fix\n", false),
        ("Bump actions/checkout to v5.", ".github/workflows/ci.yml", &pinned, true),
        ("Bump serde to 1.0.9.", "Cargo.lock", "name = \"serde\"\nversion = \"1.0.9\"\n", true),
        ("Bump serde to 1.0.9.", "Cargo.lock", "name = \"serde\"\nversion = \"1.0.90\"\n", false),
        ("Bump the model to 4.6.", "shop/tax.py", "MODEL = 'large-4-6'\n", true),
        ("Raise `TIMEOUT` to 60 seconds.", "shop/pay.py", "TIMEOUT = 60_000\n", true),
        ("Raise `TIMEOUT` to 10,000.", "shop/pay.py", "TIMEOUT = 10000\n", true),
        ("Raise `TIMEOUT` to 120.", "shop/pay.py", "TIMEOUT = 4 * HALF_MINUTE\n", true),
        ("Set `STRICT` to true.", "shop/pay.py", "STRICT = True\n", true),
    ];
    for (statement, path, text, is_silent) in cases {
        let sandbox = shop();
        sandbox.stage(&[(path, text)]);
        assert_eq!(rules(&sandbox, statement).is_empty(), is_silent, "{statement} {path}");
    }
}

#[test]
fn a_scope_may_name_a_changed_file_or_the_one_that_a_changed_test_is_for() {
    let sandbox = shop();
    sandbox.stage(&[("tests/test_pay.py", "\n")]);
    let found = ["test_pay.py", "pay.py", "tax.py", "gateway.ts", "billing"]
        .map(|scope| listed(&verify(&sandbox, &["--staged"], format!("fix({scope}): tidy"))).concat());
    assert_eq!(found, ["", "", "warning wrong-scope tax.py", "warning wrong-scope gateway.ts", ""]);
}

#[test]
fn the_type_of_a_title_is_no_statement() {
    assert_eq!(listed(&verify(&staged(), &["--staged"], "test: improved logging")), [""; 0]);
}

#[test]
fn a_commit_that_the_clone_has_may_be_named() {
    let sandbox = staged();
    assert_eq!(rules(&sandbox, &format!("Fixed in commit {}.", &sandbox.git(&["rev-parse", "HEAD"])[..9])), "");
}

#[test]
fn an_empty_commit_and_the_steps_of_a_squash_are_not_held_to_them() {
    assert_eq!(rules(&shop(), "Added tests. Bump chalk to 6.0.0."), "");
    let squashed = "Tidy (#7)\n\n* Add tests\n\n* Bump chalk to 6.0.0\n";
    assert_eq!(listed(&verify(&staged(), &["--staged"], squashed)), [""; 0]);
}

#[test]
fn a_team_can_make_one_an_error() {
    let sandbox = staged();
    sandbox.stage(&[(
        ".skillweave/config.yaml",
        "rules:\n  no-test-change: error\n  not-new: error\n  not-bumped: off\n",
    )]);
    let said = "Added tests. Bump chalk to 6.0.0. New `format_version()` helper.";
    assert_eq!(rules(&sandbox, said), "error no-test-change; error not-new");
}
