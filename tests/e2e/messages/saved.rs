//! A message file as git and editors leave it.

use super::{assert_findings, assert_silent, listed, staged, verify};

const SCISSORS: &str = "------------------------ >8 ------------------------";

#[test]
fn comments_and_the_diff_below_the_scissors_are_dropped() {
    let verbose = format!("Round\n\n# Update src/refund.rs\n# {SCISSORS}\nAdd `ghost_fn()`\n");
    assert_findings(
        &staged(),
        &[(&verbose, ""), ("# Template\n\nAdd `ghost_fn()`\n# On branch main\n", "error not-added ghost_fn()")],
    );
}

#[test]
fn the_comments_of_gits_template_head_no_section() {
    let message = "# Link related issues below\nAdd `ghost_fn()`\n";
    assert_findings(&staged(), &[(message, "error not-added ghost_fn()")]);
}

#[test]
fn the_configured_comment_character_is_honoured() {
    let sandbox = staged();
    let message = "Round\n\n; Add `ghost_fn()`\n";
    assert_findings(&sandbox, &[(message, "error not-added ghost_fn()")]);
    for setting in [";", "auto"] {
        sandbox.git(&["config", "core.commentChar", setting]);
        assert_silent(&sandbox, &[message]);
    }
}

#[test]
fn encodings_and_line_endings_change_nothing() {
    let sandbox = staged();
    let clean = "Round\n\n```\nAdd `quoted_fn()`\n```\n\n- Add\n  `ghost_fn()`\n";
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [clean.as_bytes(), windows.as_bytes(), &utf16] {
        let result = verify(&sandbox, &["--staged"], bytes);
        assert_eq!(listed(&result), ["error not-added ghost_fn()"]);
        assert_eq!(result["findings"][0]["line"], 8);
    }
}

#[test]
fn an_empty_message_or_a_heap_of_data_passes() {
    assert_silent(&staged(), &["", "\n\n# Only a comment\n", &".".repeat(1 << 20), &"Add `".repeat(1 << 16)]);
}

const NUMBERED: &str = "#12 Remove `legacy_charge()`";
const NOT_REMOVED: [&str; 1] = ["error not-removed legacy_charge()"];

#[test]
fn a_line_that_git_has_kept_is_read_whatever_it_starts_with() {
    let sandbox = staged();
    assert_silent(&sandbox, &[NUMBERED]);
    sandbox.commit(&format!("{NUMBERED}\n\n#11 removed `charge_card()`.\n\n# Conflicts:\n#\tsrc/ghost.rs"));
    assert_eq!(listed(&sandbox.json(&["verify", "--base", "HEAD^"])), NOT_REMOVED);
}

#[test]
fn a_description_has_headings_and_no_comments() {
    let sandbox = staged();
    sandbox.commit("Round");
    sandbox.git(&["config", "core.commentChar", "-"]);
    let found = |description: &str| listed(&verify(&sandbox, &["--base", "HEAD^"], description));
    assert_eq!(found(NUMBERED), NOT_REMOVED);
    let planned = "Round\n\n- Remove `legacy_charge()`\n\n# Left for a later change\n\n- Add `ghost_fn()`\n";
    assert_eq!(found(planned), NOT_REMOVED);
}

#[test]
fn the_hook_reads_a_numbered_line_exactly_when_git_keeps_it() {
    let cases = [
        ("default", "--no-edit", true),
        ("default", "--edit", false),
        ("strip", "--no-edit", false),
        ("whitespace", "--edit", true),
    ];
    for (cleanup, edit, is_kept) in cases {
        let sandbox = staged();
        sandbox.install_hooks();
        sandbox.git(&["config", "commit.cleanup", cleanup]);
        sandbox.git(&["config", "core.editor", "true"]);
        let commit = ["commit", edit, "--message", NUMBERED, "--message", "Round"];
        let hooked = sandbox.try_git(&commit);
        assert_eq!(crate::shop::printed(&hooked).contains("error[not-removed]"), is_kept, "{cleanup} {edit}");
        if is_kept {
            sandbox.git(&[&commit[..], &["--no-verify"]].concat());
        }
        assert_eq!(sandbox.git(&["log", "-1", "--format=%s"]), if is_kept { NUMBERED } else { "Round" });
    }
}
