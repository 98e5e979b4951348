//! The default judge, as a user meets it.

use super::{NOTES, VERIFY, answering, assert_says};
use crate::sandbox::findings;

const ANSWER: &str = "Sure! A failed payment is retried 3 times.\n\nRefunds expire after 60 days. Anything else?\n";

#[test]
fn it_names_the_sentence_and_shows_the_nearest_evidence() {
    let output = answering(ANSWER).skillweave(VERIFY).assert().code(1).get_output().stdout.clone();
    let report = String::from_utf8(output).unwrap();
    assert_says(&report, "answer.md:3:1");
    assert_says(&report, r#"the source has "30" where the sentence has "60""#);
    assert_says(&report, "nearest evidence, notes.md:3: Refunds expire after 30 days.");
}

#[test]
fn files_as_windows_saves_them_give_the_same_verdict() {
    let sandbox = answering(ANSWER);
    let clean = sandbox.json(VERIFY);
    assert_eq!(findings(&clean, "error").len(), 1);
    let marked = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    sandbox.write("answer.md", marked(ANSWER));
    sandbox.write("notes.md", marked(NOTES).encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(sandbox.json(VERIFY)["findings"], clean["findings"]);
}
