//! A limit on work either lets the check finish or is reported.

use serde_json::{Value, json};

use super::{listed, staged, verify};
use crate::sandbox::Sandbox;

/// The notices, without the message's name.
fn notices(sandbox: &Sandbox, result: &Value) -> Vec<String> {
    let name = sandbox.outside("message").display().to_string();
    result["notices"].as_array().unwrap().iter().map(|notice| notice.as_str().unwrap().replace(&name, "")).collect()
}

/// Commits the files and leaves the staged change as it is.
fn commit_beside(sandbox: &Sandbox, files: impl IntoIterator<Item = (String, Vec<u8>)>) {
    files.into_iter().for_each(|(name, contents)| sandbox.write(&format!("more/{name}"), contents));
    sandbox.git(&["add", "more"]);
    sandbox.git(&["commit", "--quiet", "--message", "More", "more"]);
}

#[test]
fn every_name_of_a_long_message_is_looked_up() {
    let sandbox = staged();
    commit_beside(&sandbox, (0..600).map(|n| (format!("{n}.rs"), format!("fn real_{n}_fn() {{}}\n").into_bytes())));
    let item = |n: usize| format!("- Fix a crash in `real_{}_fn()` and `ghost_{n}()`\n", n * 30);
    let result = verify(&sandbox, &["--staged"], format!("Round\n\n{}", (0..20).map(item).collect::<String>()));
    let expected: Vec<_> = (0..20).map(|n| format!("error unknown-reference ghost_{n}()")).collect();
    assert_eq!(listed(&result), expected);
}

#[test]
fn a_name_is_found_inside_another_and_in_utf16() {
    let sandbox = staged();
    let wide = "\u{feff}void wide_fn();".encode_utf16().flat_map(u16::to_le_bytes).collect();
    commit_beside(&sandbox, [("a.c".to_owned(), b"void read_file_fast();".to_vec()), ("b.c".to_owned(), wide)]);
    let message = "Fix a crash in `read_file()`, `file_fast()`, `read_file_fast()`, `wide_fn()` and `read_file_slow()`";
    assert_eq!(listed(&verify(&sandbox, &["--staged"], message)), ["error unknown-reference read_file_slow()"]);
}

#[test]
fn in_a_large_repository_a_passing_mention_is_named_and_a_statement_is_still_checked() {
    let sandbox = staged();
    commit_beside(&sandbox, (0..1000).map(|n| (n.to_string(), Vec::new())));
    let result = verify(&sandbox, &["--staged"], "Fix a crash in `ghost_fn()`\n\nAmounts pass through `clamp_it()`.");
    assert_eq!(listed(&result), ["error unknown-reference ghost_fn()"]);
    let expected = ": with over 1000 files, names that it only mentions are not looked up: `clamp_it`";
    assert_eq!(notices(&sandbox, &result), [expected]);
    assert_eq!(verify(&sandbox, &["--staged"], "Round\n\nAll use `round_to_cents()`.")["notices"], json!([]));
}

#[test]
fn a_paragraph_that_is_too_long_is_counted_and_named() {
    let sandbox = staged();
    let message = format!("Round\n\nAdd `ghost_fn()`. {}\n", "And so on. ".repeat(800));
    let result = verify(&sandbox, &["--staged"], &message);
    assert_eq!(notices(&sandbox, &result), [":3: a paragraph of over 8000 bytes is not checked"]);
    assert_eq!(result["claims"]["unverifiable"], 1);
    let notice = format!("commit:{}:3: a paragraph of over 8000 bytes is not checked", sandbox.commit(&message));
    assert_eq!(sandbox.json(&["verify", "--base", "HEAD^"])["notices"], json!([notice]));
}

#[test]
fn files_that_are_too_large_to_read_are_reported() {
    let sandbox = staged();
    sandbox.stage(&[("data.csv", &"1,2\n".repeat((4 << 20) + 1))]);
    let notices = notices(&sandbox, &verify(&sandbox, &["--staged"], "Fix a crash in `ghost_fn()`"));
    let about_the_message: Vec<_> = notices.iter().filter_map(|notice| notice.strip_prefix(": ")).collect();
    let expected = [
        "it was not checked against data.csv: it is larger than 16 MiB",
        "1 file could not be searched for what it names",
    ];
    assert_eq!(about_the_message, expected);
}
