//! `cited-by`: from the code back to the docs.

use predicates::str::contains;
use serde_json::json;

use crate::cards::card;
use crate::sandbox::Sandbox;

const PAY: &str = "def issue_refund(cents):\n    return cents\n\ndef close_books():\n    pass\n\n\
    class Till:\n    def issue_refund(self):\n        pass\n\n    def open_drawer(self):\n        pass\n";
const GUIDE: &str = "# Guide\n\nCall `shop.pay.issue_refund()`.\n\nUse `Till.open_drawer()` and `Till.issue_refund()`.\n\n\
    It is in [the module](../shop/pay.py), unlike `shop.tax.issue_refund()`.\n\n## Set up\n\nRun `npm run build:docs`.\n";

fn project() -> Sandbox {
    Sandbox::with(&[
        ("shop/__init__.py", ""),
        ("shop/pay.py", PAY),
        ("shop/tax.py", "def issue_refund(rate):\n    return rate\n"),
        ("package.json", r#"{"scripts": {"build:docs": "true"}}"#),
        ("docs/guide.md", GUIDE),
        ("README.md", "See [how](docs/guide.md#set-up), and [the guide](docs/guide.md).\n"),
        ("CHANGELOG.md", "## 1.0.0\n\n- Added `shop.pay.issue_refund()`.\n"),
    ])
}

fn cited(repo: &Sandbox, what: &[&str]) -> Vec<String> {
    let result = repo.json(&[&["cited-by"], what].concat());
    let shown = |it: &serde_json::Value| format!("{}:{} {}", it["path"], it["line"], it["text"]).replace('"', "");
    result["citations"].as_array().unwrap().iter().map(shown).collect()
}

#[test]
fn a_declaration_is_told_from_its_namesakes_and_a_record_is_left_out() {
    let repo = project();
    assert_eq!(cited(&repo, &["shop/pay.py", "issue_refund"]), ["docs/guide.md:3 shop.pay.issue_refund()"]);
    assert_eq!(cited(&repo, &["shop/tax.py", "issue_refund()"]), ["docs/guide.md:7 shop.tax.issue_refund()"]);
    assert_eq!(cited(&repo, &["shop/pay.py", "Till::issue_refund"]), ["docs/guide.md:5 Till.issue_refund()"]);
    assert_eq!(cited(&repo, &["shop/pay.py", "open_drawer"]), ["docs/guide.md:5 Till.open_drawer()"]);
    assert_eq!(cited(&repo, &["shop/pay.py", "Till"]).len(), 2);
    assert_eq!(cited(&repo, &["shop/pay.py#Till"]).len(), 2);
    assert_eq!(repo.json(&["cited-by", "shop/pay.py", "close_books"]), json!({"citations": []}));
}

#[test]
fn a_file_stands_for_all_that_it_declares_and_a_folder_for_its_files() {
    let repo = project();
    let of_file = cited(&repo, &["shop/pay.py"]);
    assert_eq!((of_file.len(), &*of_file[3]), (4, "docs/guide.md:7 ../shop/pay.py"));
    assert_eq!(cited(&repo, &["shop"]).len(), 5);
    let from_below = repo.skillweave(&["cited-by", "tax.py"]).current_dir(repo.root.join("shop")).assert().success();
    from_below.stdout("docs/guide.md:7:48: shop.tax.issue_refund()\n");
}

#[test]
fn a_task_and_a_heading_have_names_too() {
    let repo = project();
    assert_eq!(cited(&repo, &["package.json", "build:docs"]), ["docs/guide.md:11 build:docs"]);
    assert_eq!(cited(&repo, &["docs/guide.md", "set-up"]), ["README.md:1 docs/guide.md#set-up"]);
}

#[test]
fn a_card_cites_what_it_watches_unless_it_is_confidential() {
    let repo = project();
    let watch = "checks:\n- watch: shop/pay.py#close_books";
    repo.write("cards/open.card.md", card("open", watch, "End with `close_books()`."));
    repo.write(
        "cards/deal.card.md",
        card("deal", &format!("sensitivity: confidential\n{watch}"), "Use `close_books()`."),
    );
    let found = cited(&repo, &["shop/pay.py", "close_books"]);
    let texts: Vec<_> =
        found.iter().map(|it| it.strip_prefix("cards/open.card.md:").unwrap().split(' ').nth(1)).collect();
    assert_eq!(texts, [Some("shop/pay.py#close_books"), Some("close_books()")]);
}

#[test]
fn what_is_not_there_is_an_error_and_not_an_empty_list() {
    let repo = project();
    for (what, cause) in [
        (&["shop/pay.py", "issue_refnud"][..], "declares no `issue_refnud`; did you mean `issue_refund`?"),
        (&["shop/gone.py"], "does not exist"),
        (&["shop", "Till"], "is a folder"),
        (&["docs/guide.md", "usage"], "has no heading"),
        (&["../elsewhere.py"], "outside the repository"),
    ] {
        repo.skillweave(&["cited-by"]).args(what).assert().code(2).stdout("").stderr(contains(cause));
    }
}
