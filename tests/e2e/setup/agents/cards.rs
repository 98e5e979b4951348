//! Which cards an agent is handed.

use super::*;

#[test]
fn each_agent_is_handed_a_files_cards_once_and_no_decision() {
    for (agent, _) in AGENTS {
        let sandbox = with_a_card();
        let payload = touch(&sandbox, agent, "src/pay.rs");
        assert!(!call(&sandbox, agent, touch(&sandbox, agent, "src/lib.rs")).to_string().contains("cents"));
        let mut answer = call(&sandbox, agent, payload.clone());
        let (pointer, rest) = match agent {
            "cursor" => ("/additional_context", json!({"additional_context": null})),
            _ => (
                "/hookSpecificOutput/additionalContext",
                json!({"hookSpecificOutput": {"hookEventName": payload["hook_event_name"], "additionalContext": null}}),
            ),
        };
        assert_says(&take(&mut answer, pointer), &["Amounts are integer cents."]);
        assert_eq!(answer, rest);
        assert_eq!(call(&sandbox, agent, payload), json!({}));
        assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
    }
}

#[test]
fn cards_come_again_in_another_session_a_subagent_and_after_compaction() {
    let sandbox = with_a_card();
    let is_handed = |key: &str, value: &str| {
        let mut payload = touch(&sandbox, "claude", "src/pay.rs");
        payload[key] = value.into();
        call(&sandbox, "claude", payload).to_string().contains("integer cents")
    };
    assert!(is_handed("session_id", "one") && !is_handed("session_id", "one"));
    assert!(is_handed("session_id", "../two") && is_handed("agent_id", "sub"));
    call(&sandbox, "claude", json!({"hook_event_name": "PreCompact", "trigger": "auto"}));
    assert!(is_handed("session_id", "one"));
}

#[test]
fn cards_that_overflow_one_answer_come_with_the_next() {
    let sandbox = documented();
    for name in ["alpha", "omega"] {
        let body: String = (0..600).map(|number| format!("{name}{number} ")).collect();
        let card = format!("---\nid: {name}\nalways: true\nprovenance: {{reviewed_by: maintainers}}\n---\n{body}\n");
        sandbox.write(&format!("cards/{name}.card.md"), card);
    }
    let answers = [(); 3].map(|()| call(&sandbox, "codex", touch(&sandbox, "codex", "src/pay.rs")).to_string());
    assert!(answers.iter().all(|answer| answer.len() < 10_000));
    assert_says(&answers[..2].concat(), &["alpha599", "omega599"]);
    assert_eq!(answers[2], "{}");
}

#[test]
fn an_agent_gets_other_tools_rules_but_not_those_that_it_loads_itself() {
    let sandbox = documented();
    sandbox.write(".claude/rules/pay.md", "---\npaths: src/**\n---\nNever log a card number.\n");
    sandbox.write(".cursor/rules/pay.mdc", "---\nglobs: src/**\n---\nRetry each charge twice.\n");
    let handed = |agent| {
        let answer = call(&sandbox, agent, touch(&sandbox, agent, "src/pay.rs")).to_string();
        ["Never log", "Retry each", "Payments are made"].map(|text| answer.contains(text))
    };
    assert_eq!(handed("claude"), [false, true, false]);
    assert_eq!(handed("cursor"), [true, false, false]);
    // With a file of its own, it no longer reads AGENTS.md.
    sandbox.write("CLAUDE.local.md", "Be brief.\n");
    sandbox.write(".gitignore", "CLAUDE.local.md\n");
    assert_eq!(handed("claude"), [false, false, true]);
}

/// What a conversation of its own is handed after one script, which ends in `folder`.
fn after_script(sandbox: &Sandbox, agent: &str, folder: &str, script: &str) -> String {
    let event = match agent {
        "cursor" => "postToolUse",
        "gemini" => "AfterTool",
        _ => "PostToolUse",
    };
    let id = if agent == "cursor" { "conversation_id" } else { "session_id" };
    let (input, cwd) = (json!({"command": script}), sandbox.root.join(folder));
    call(sandbox, agent, json!({"hook_event_name": event, id: script, "cwd": cwd, "tool_input": input})).to_string()
}

#[test]
fn each_agent_is_handed_the_cards_of_a_file_that_it_reads_through_the_shell() {
    for (agent, _) in AGENTS {
        assert_says(&after_script(&with_a_card(), agent, "", "cd src && cat pay.rs | head"), &["integer cents"]);
    }
}

#[test]
fn a_script_may_reach_a_file_in_many_ways() {
    let sandbox = with_a_card();
    let reaching = [
        ("src", "sed -n '1,80p' pay.rs; ls"),
        ("src", "cd src && cat pay.rs"),
        ("src", "cat src/pay.rs && cd src"),
        ("", "(cd cards && ls); cat src/pay.rs"),
        ("", "pushd cards; popd; cat src/pay.rs"),
        ("", "cd cards; cd ../src; head -5 \"pay.rs\""),
        ("", "grep -n cents src/*.rs | wc -l"),
        ("", "cat */{pay,refund}.rs"),
        ("", "cd src && cat *"),
        ("", "for file in src/p*.rs; do cat $file; done"),
        ("", "echo '// x' >>src/pay.rs"),
        ("", "wc -l <src/pay.rs"),
        ("", "cat >src/pay.rs <<'EOF'\nfn a() {}\nEOF"),
        ("", "python3 - <<EOF\nprint(open('src/pay.rs').read())\nEOF"),
        ("", "bash -lc 'cd src && sed -i s/a/b/ pay.rs'"),
        ("", "find src -name 'p*.rs' | xargs cat"),
        ("", "git show HEAD:src/pay.rs"),
        ("", "git -C src diff pay.rs"),
        ("", "cat $PWD/src/pay.rs"),
    ];
    for (folder, script) in reaching {
        assert!(after_script(&sandbox, "claude", folder, script).contains("integer cents"), "{script}");
    }
    let passing =
        ["ls src/*.rs", "echo src/pay.rs", "cat pay.rs", "cat src/l*.rs", "cd cards && cat *.rs", "rg cents src", "("];
    for script in passing {
        assert!(!after_script(&sandbox, "claude", "", script).contains("integer cents"), "{script}");
    }
}

#[test]
fn gemini_names_a_folder_to_run_in_and_globs_to_read() {
    for input in [json!({"command": "cat pay.rs", "dir_path": "src"}), json!({"include": ["src/**/p*.rs"]})] {
        let used = json!({"hook_event_name": "AfterTool", "tool_input": input});
        assert_says(&call(&with_a_card(), "gemini", used).to_string(), &["integer cents"]);
    }
}

#[test]
fn of_a_long_instruction_file_each_file_brings_the_sections_that_concern_it() {
    let filler: String =
        (0..200).map(|number| format!("- Rule {number} is about manners, and nothing else.\n")).collect();
    let instructions = format!(
        "# Shop\n\nWelcome to the shop.\n\n## Manners\n\n{filler}- Only `charge_card()` may call the bank.\n- Taxes are rounded down.\n\n\
         ## Money\n\nIn `src/billing/`, round last:\n\n```sh\n# Not a heading\n```\n\n\
         ## Pages\n\nEscape text in `web/*.ts`.\n\n## Testing\n\n### Speed\n\nNever sleep.\n"
    );
    let paths = ["src/billing/pay.rs", "src/billing/tax.rs", "web/cart.ts", "tests/cart.rs", "build.sh"];
    let files = paths.map(|path| (path, if path.ends_with("pay.rs") { CODE } else { "\n" }));
    let sandbox = Sandbox::with(&[&files[..], &[("AGENTS.md", &instructions)]].concat());
    let handed = |id: &str, path| {
        let mut payload = touch(&sandbox, "gemini", path);
        payload["session_id"] = id.into();
        let answer = call(&sandbox, "gemini", payload);
        let text = answer["hookSpecificOutput"]["additionalContext"].as_str().unwrap_or_default();
        text.replace("## AGENTS.md\n\n", "").replace("\n\nThis is only part of AGENTS.md.", " …")
    };
    assert_eq!(
        paths.map(|path| handed("one", path)),
        [
            "## Manners\n\n- Only `charge_card()` may call the bank.\n\n\
             ## Money\n\nIn `src/billing/`, round last:\n\n```sh\n# Not a heading\n``` …",
            "## Manners\n\n- Taxes are rounded down. …",
            "## Pages\n\nEscape text in `web/*.ts`. …",
            "## Testing\n\n### Speed\n\nNever sleep. …",
            "",
        ]
    );
    assert_eq!(handed("two", "build.sh"), "Its sections are: Manners; Money; Pages; Testing …");
    assert_says(&handed("two", "web/cart.ts"), &["Escape text"]);
}

#[test]
fn a_file_outside_the_repository_has_no_cards() {
    let sandbox = with_a_card();
    assert_eq!(call(&sandbox, "claude", touch(&sandbox, "claude", "../src/pay.rs")), json!({}));
    let folder = Sandbox::folder();
    assert_eq!(call(&folder, "claude", stop("claude", false)), json!({}));
}
