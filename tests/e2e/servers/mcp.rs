//! The MCP server's tools.

use serde_json::{Value, json};

use crate::cards::card;
use crate::sandbox::Sandbox;
use crate::shop::{shop, shop_with};

/// The replies to `lines`, which follow the handshake.
fn converse(repo: &Sandbox, args: &[&str], lines: &[u8]) -> Vec<Value> {
    let hello = json!({"jsonrpc": "2.0", "id": "hello", "method": "initialize", "params": {
        "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "tests", "version": "1"}}});
    let ready = json!({"jsonrpc": "2.0", "method": "notifications/initialized"});
    let mut command = repo.skillweave(&[&["mcp"], args].concat());
    let ended = command.write_stdin([format!("{hello}\n{ready}\n").as_bytes(), lines].concat()).assert().success();
    let replies = str::from_utf8(&ended.get_output().stdout).unwrap().lines();
    replies.map(|line| serde_json::from_str::<Value>(line).unwrap()).filter(|reply| reply["id"] != "hello").collect()
}

fn request(tool: &str, arguments: &Value) -> String {
    format!(
        "{}\n",
        json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}})
    )
}

/// A tool's text, which is an `Err` where the tool says that it failed.
pub fn call(repo: &Sandbox, tool: &str, arguments: Value) -> Result<String, String> {
    let result = &converse(repo, &[], request(tool, &arguments).as_bytes())[0]["result"];
    let text = result["content"][0]["text"].as_str().unwrap().to_owned();
    if result["isError"] == true { Err(text) } else { Ok(text) }
}

#[test]
fn four_read_only_tools_are_listed_with_plain_schemas() {
    let listed = converse(&shop(), &[], b"{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"tools/list\"}\n");
    let tools = listed[0]["result"]["tools"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(tools.iter().map(|it| &it["name"])),
        ["cards", "verify_change", "verify_text", "cited_by"]
    );
    assert!(tools.iter().all(|tool| tool["annotations"]["readOnlyHint"] == true));
    let schema = &tools[3]["inputSchema"];
    assert_eq!((&schema["required"], &schema["properties"]["name"]["type"]), (&json!(["path"]), &json!("string")));
    assert_eq!(schema["properties"]["name"].get("default"), None);
}

#[test]
fn cards_are_found_by_path_or_by_query_and_a_confidential_one_by_neither() {
    let repo = Sandbox::with(&[
        ("cards/money.card.md", &card("money", "scope: {paths: src/**}", "Amounts are whole cents.")),
        (
            "cards/deal.card.md",
            &card("deal", "sensitivity: confidential\nscope: {paths: src/**}", "Amounts are secret."),
        ),
        ("src/pay.rs", ""),
        (".skillweave/config.yaml", "cards: {sensitivity_action: redact}"),
    ]);
    let money = Ok("## money\n\nAmounts are whole cents.".to_owned());
    assert_eq!(call(&repo, "cards", json!({"paths": ["src/new.rs"]})), money);
    assert_eq!(call(&repo, "cards", json!({"paths": [repo.root.join("src")], "query": null})), money);
    let by_query = call(&repo, "cards", json!({"query": "secret amounts"})).unwrap();
    assert!(by_query.contains("whole cents") && !by_query.contains("deal"), "{by_query}");
}

#[test]
fn a_change_its_description_and_a_text_are_verified_and_nothing_is_written_or_run() {
    let repo = shop_with(&[(".skillweave/pipelines/repo-verify.pipeline.yaml", "not even: [yaml")]);
    assert!(call(&repo, "verify_change", json!({})).unwrap().starts_with("passed"));
    repo.rename_function();
    let reply = call(&repo, "verify_change", json!({"description": "Add `fee_for()`"})).unwrap();
    for part in ["failed: 2 errors", "AGENTS.md:3", "write `send_refund()`", "error[not-added]"] {
        assert!(reply.contains(part), "{reply}");
    }
    assert!(call(&repo, "verify_text", json!({"text": "Call `send_refund()`."})).unwrap().starts_with("passed"));
    assert!(call(&repo, "verify_text", json!({"text": "See `src/tax.rs`."})).unwrap().contains("error[missing-path]"));
    assert_eq!(repo.git(&["status", "--porcelain", "--ignored"]), " M src/pay.rs");
}

#[test]
fn paths_are_from_the_root_of_the_repository_around_the_folder_that_it_is_given() {
    let asked = request("cited_by", &json!({"path": "src/pay.rs", "name": "issue_refund"}));
    let reply = &converse(&shop(), &["src"], asked.as_bytes())[0];
    assert_eq!(reply["result"]["content"][0]["text"], "1 citation in 1 file:\nAGENTS.md:3:21: issue_refund()");
}

#[test]
fn every_reply_is_short_and_says_what_it_leaves_out() {
    let repo = shop();
    for number in 0..80 {
        let words = Vec::from_iter((0..60).map(|word| format!("w{number}x{word}"))).join(" ");
        repo.write(&format!("cards/c{number}.card.md"), card(&format!("c{number}"), "scope: {paths: src/**}", &words));
        repo.write(
            &format!("docs/d{number}.md"),
            format!("[a](gone{number}.md)\n\n{}", "`issue_refund()` ".repeat(50)),
        );
    }
    for (tool, arguments, parts) in [
        ("cards", json!({"paths": ["src"]}), ["x59", "did not fit"]),
        ("verify_change", json!({}), ["80 errors", "More findings follow"]),
        ("cited_by", json!({"path": "src/pay.rs"}), ["4002 citations in 81 files", "docs/d9.md"]),
    ] {
        let reply = call(&repo, tool, arguments).unwrap();
        assert!(reply.len() < 8300 && parts.iter().all(|part| reply.contains(part)), "{}: {reply}", reply.len());
    }
}

#[test]
#[cfg(unix)]
fn no_path_leads_outside_the_repository_or_to_what_git_ignores() {
    let repo = shop_with(&[(".gitignore", "secret.py\n")]);
    ["secret.py", "../outer.py"].iter().for_each(|path| repo.write(path, "def zebra_one(): pass\n"));
    std::os::unix::fs::symlink("../outer.py", repo.root.join("link.py")).unwrap();
    for path in [
        json!("../outer.py"),
        json!(repo.outside("outer.py")),
        json!("link.py"),
        json!("secret.py"),
        json!(".git/config"),
    ] {
        let refusal = call(&repo, "cited_by", json!({"path": path, "name": "zebra_on"})).unwrap_err();
        assert!(!refusal.contains("zebra"), "{refusal}");
    }
    assert!(call(&repo, "cards", json!({"paths": ["../repo2"]})).unwrap_err().contains("outside the repository"));
}

#[test]
fn a_malformed_message_gets_an_error_and_the_server_goes_on() {
    let (unknown, good) =
        (request("verify_chnage", &json!({})), request("verify_change", &json!({})).replace(":1,", ":2,"));
    let lines =
        [b"{not json\n\xff\n\r\n[]\n{\"id\": 7}\n", unknown.as_bytes(), good.replace('\n', "\r\n").as_bytes()].concat();
    let replies = converse(&shop(), &[], &lines);
    let mut outcomes = Vec::from_iter(replies.iter().map(|it| format!("{} {}", it["id"], it["error"]["code"])));
    outcomes.sort();
    assert_eq!(outcomes, ["1 -32602", "2 null", "7 -32600", "null -32600", "null -32700", "null -32700"]);
}

#[test]
fn a_wrong_argument_a_deleted_file_a_merge_and_a_folder_that_is_no_repository_each_give_a_message() {
    let repo = shop();
    assert!(call(&repo, "verify_text", json!({"txet": "a"})).unwrap_err().contains("unknown field `txet`"));
    for branch in ["other", "main"] {
        repo.git(&["checkout", "--quiet", "-B", branch, "main"]);
        repo.stage(&[("notes.txt", branch)]);
        repo.commit("Take notes");
    }
    assert!(!repo.try_git(&["merge", "other"]).status.success());
    assert!(call(&repo, "verify_change", json!({})).unwrap().contains("`notes.txt` has an unresolved conflict"));
    std::fs::remove_file(repo.root.join("src/pay.rs")).unwrap();
    assert!(call(&repo, "cited_by", json!({"path": "src/pay.rs"})).unwrap_err().contains("does not exist"));
    assert!(call(&Sandbox::folder(), "cards", json!({})).unwrap_err().contains("not inside a git repository"));
    Sandbox::folder().skillweave(&["mcp"]).write_stdin("").assert().success().stdout("");
}
