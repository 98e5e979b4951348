use super::judge;
use crate::judge::ruling::{Ruling, SUPPORTED};
use crate::text::Text;

const NOTES: &str = "# Billing

Refunds are stored in Postgres and expire after 30 days. The worker retries a failed payment three times,
waiting 5 seconds between attempts. Card numbers are never written to the log.

`settle_batch` calls `issue_refund`. The Basic plan costs $10 a month and the Team plan costs $45 a month.
The service moved to Frankfurt in March 2021, which reduced latency for European merchants.
Signing a webhook is optional. Redis holds the sessions of the dashboard.
";

fn ruling(sentence: &str, source: &str) -> Ruling {
    let whole = 0..sentence.len();
    judge(&Text::new("answer.md", sentence), &[whole], &[Text::new("notes.md", source)]).remove(0)
}

#[test]
fn restatements_are_supported() {
    for sentence in [
        "Refunds are kept in Postgres.",
        "A refund expires after thirty days.",
        "If a payment fails, the worker will retry it 3 times with a 5s wait.",
        "The log does not contain card numbers.",
        "`issue_refund` is called by `settle_batch`.",
        "The Team plan is $45 per month, while Basic costs 10 dollars monthly.",
        "According to notes.md, latency fell for merchants in Europe after the move to Frankfurt.",
        "Webhook signing is not required.",
        "**Session Storage**: the dashboard keeps its sessions in Redis [1].",
    ] {
        let ruling = ruling(sentence, NOTES);
        assert!(ruling.holds(SUPPORTED), "{sentence}: {ruling:?}");
    }
}

#[test]
fn each_kind_of_small_edit_is_named() {
    for (sentence, reason) in [
        ("Refunds expire after 60 days.", r#"the source has "30" where the sentence has "60""#),
        ("Refunds expire after 30 hours.", r#"the source has "days" where the sentence has "hours""#),
        ("The worker retries a failed payment five times.", r#"the source has "three" where the sentence has "five""#),
        ("The Basic plan costs $45 a month.", r#"the source has "10" where the sentence has "45""#),
        ("The service moved to Frankfurt in June 2021.", r#"the source has "March" where the sentence has "June""#),
        ("Refunds are stored in Redis.", r#"the source has "Postgres" where the sentence has "Redis""#),
        ("Valkey holds the sessions of the dashboard.", r#"the source has "Redis" where the sentence has "Valkey""#),
        (
            "The move increased latency for European merchants.",
            r#"the source has "reduced" where the sentence has "increased""#,
        ),
        ("Signing a webhook is required.", r#"the source has "optional" where the sentence has "required""#),
        ("Card numbers are written to the log.", r#"the source negates "written", and the sentence does not"#),
        ("The worker doesn't retry a failed payment.", r#"it negates "retry", and the source does not"#),
        (
            "`issue_refund` calls `settle_batch`.",
            r#"the source has "issue_refund" and "settle_batch" the other way round"#,
        ),
        ("With Sidekiq, the worker retries a failed payment.", r#"the name "Sidekiq" is not in the sources"#),
    ] {
        let ruling = ruling(sentence, NOTES);
        assert_eq!((ruling.holds(SUPPORTED), ruling.reason.as_str()), (false, reason), "{sentence}");
    }
}

#[test]
fn an_added_clause_is_found_in_a_long_sentence_with_its_nearest_evidence() {
    let sentence = "The worker retries a failed payment three times, waiting 5 seconds between attempts, \
                    and emails the account owner a receipt.";
    let ruling = ruling(sentence, NOTES);
    assert!(!ruling.holds(SUPPORTED));
    assert_eq!(ruling.reason, r#"the sources say nothing of "emails", "account", "owner", "receipt""#);
    let nearest = ruling.nearest.unwrap();
    assert_eq!(nearest.line, 3);
    assert_eq!(nearest.text, "The worker retries a failed payment three times, waiting 5 seconds between attempts.");
}

#[test]
fn code_bears_out_what_is_said_of_it() {
    let code =
        "const MAX_RETRIES: u32 = 3;\n\nfn issue_refund(account: &Account) {\n    account.withdraw(amount);\n}\n";
    assert!(ruling("Issuing a refund withdraws the amount from the account.", code).holds(SUPPORTED));
    assert!(ruling("The maximum number of retries is 3.", code).holds(SUPPORTED));
    assert!(!ruling("`MAX_RETRIES` is 5.", code).holds(SUPPORTED));
}

#[test]
fn an_empty_source_supports_nothing() {
    let ruling = ruling("Refunds expire.", "");
    assert_eq!((ruling.score, ruling.nearest), (0.0, None));
}
