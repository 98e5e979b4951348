//! The hooks in an agent's settings.

use super::*;

#[test]
fn no_error_of_ours_exits_with_the_code_that_blocks_an_agent() {
    let sandbox = documented();
    sandbox.write(".skillweave/config.yaml", "treshold: 1\n");
    let stopping = stop("claude", false).to_string();
    let calls: [(&[&str], &str, &str); 5] = [
        (&[], "{}", "claude, codex, cursor or gemini"),
        (&["clod"], "{}", "claude, codex, cursor or gemini"),
        (&["--verbose", "claude"], "{}", "claude, codex, cursor or gemini"),
        (&["claude"], "not JSON", "payload"),
        (&["claude"], &stopping, "treshold"),
    ];
    for (args, input, cause) in calls {
        let ended = sandbox.skillweave(&["hooks", "agent"]).args(args).write_stdin(input).assert().code(1).stdout("");
        assert_says(&said(ended.get_output()), &[cause]);
    }
}

#[test]
fn installing_writes_each_agents_shape_and_uninstalling_leaves_nothing() {
    let sandbox = documented();
    for (agent, path) in AGENTS {
        run(&sandbox, &["hooks", "install", "--agent", agent], 0);
        let written = sandbox.read(path);
        assert_says(&run(&sandbox, &["hooks", "install", "--agent", agent], 0), &["already"]);
        assert_eq!(sandbox.read(path), written);
        let settings: Value = serde_json::from_str(&written).unwrap();
        let entries = &settings["hooks"][stop(agent, false)["hook_event_name"].as_str().unwrap()];
        let hook = if agent == "cursor" { &entries[0] } else { &entries[0]["hooks"][0] };
        assert_says(hook["command"].as_str().unwrap(), &[&format!("skillweave hooks agent {agent}")]);
        assert_eq!(hook["type"] == "command", agent != "cursor");
        assert_eq!(settings["version"] == 1, agent == "cursor");
        run(&sandbox, &["hooks", "uninstall", "--agent", agent], 0);
    }
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
    assert!(!sandbox.root.join(".git/hooks/pre-commit").exists());
}

#[test]
fn the_rest_of_the_settings_stay_byte_for_byte() {
    let claude = "\u{feff}{\r\n\t\"z\": 1.50,\r\n\t\"allow\": [\"a\", \"\\u00e9\"],\r\n\t\"hooks\": {\r\n\t\t\"Stop\": [\r\n\
                  \t\t\t{ \"hooks\": [{ \"type\": \"command\", \"command\": \"make lint\" }] }\r\n\t\t]\r\n\t}\r\n}";
    let gemini = "{\n    // Dark, please.\n    \"theme\": \"dark\"\n}\n";
    for ((agent, path), before) in [(AGENTS[0], claude), (AGENTS[3], gemini)] {
        let sandbox = documented();
        sandbox.write(path, before);
        run(&sandbox, &["hooks", "install", "--agent", agent], 0);
        let installed = sandbox.read(path);
        assert_says(&installed, &before.lines().collect::<Vec<_>>());
        assert_says(&installed, &["skillweave hooks agent"]);
        run(&sandbox, &["hooks", "uninstall", "--agent", agent], 0);
        assert_eq!(sandbox.read(path), before);
    }
}

#[test]
fn settings_that_cannot_be_understood_are_left_untouched() {
    let sandbox = documented();
    let broken = [
        ("{\n\"a\": 1,\n}", "line 2"),
        ("[]", "object"),
        ("{\"hooks\": 1}", "`hooks`"),
        ("{\"hooks\": {\"Stop\": {}}}", "`Stop`"),
    ];
    for (settings, cause) in broken {
        sandbox.write(".claude/settings.json", settings);
        assert_says(&run(&sandbox, &["hooks", "install", "--agent", "claude"], 2), &[".claude/settings.json", cause]);
        assert_eq!(sandbox.read(".claude/settings.json"), settings);
    }
}

#[test]
fn a_link_in_the_repository_cannot_lead_the_write_out_of_it() {
    let sandbox = documented();
    std::os::unix::fs::symlink(sandbox.outside("home"), sandbox.root.join(".claude")).unwrap();
    assert_says(&run(&sandbox, &["hooks", "install", "--agent", "claude"], 2), &["out of the repository"]);
    assert!(!sandbox.outside("home/settings.json").exists());
}

/// The first command in an agent's settings.
fn installed_command(sandbox: &Sandbox, path: &str) -> String {
    let settings: Value = serde_json::from_str(&sandbox.read(path)).unwrap();
    let entry = &settings["hooks"].as_object().unwrap().values().next().unwrap()[0];
    entry["command"].as_str().or(entry["hooks"][0]["command"].as_str()).unwrap().to_owned()
}

#[test]
fn without_the_binary_the_command_says_so_and_blocks_no_agent() {
    let sandbox = documented();
    for ((agent, path), code) in AGENTS.into_iter().zip([1, 1, 127, 0]) {
        run(&sandbox, &["hooks", "install", "--agent", agent], 0);
        let mut shell = sandbox.command("sh");
        let ended = shell
            .args(["-c", &installed_command(&sandbox, path)])
            .env("PATH", path_without_skillweave())
            .output()
            .unwrap();
        assert_eq!((ended.status.code(), &*ended.stdout), (Some(code), &b""[..]), "{agent}");
        assert_says(&said(&ended), &["skillweave", "not found"]);
    }
}

#[test]
fn the_commands_that_cursor_runs_take_their_payload_from_a_here_document() {
    for (agent, path) in [AGENTS[0], AGENTS[2]] {
        let sandbox = documented();
        run(&sandbox, &["hooks", "install", "--agent", agent], 0);
        break_the_doc(&sandbox);
        let payload = json!({"hook_event_name": "stop", "conversation_id": "c", "workspace_roots": [sandbox.root]});
        let script = format!("{} <<'END'\n{payload}\nEND", installed_command(&sandbox, path));
        assert_says(&said(&sandbox.command("sh").args(["-c", &script]).output().unwrap()), &["followup_message"]);
    }
}

#[test]
fn the_first_releases_entries_are_named_by_doctor_and_upgraded_to_what_a_new_install_writes() {
    for (agent, path) in AGENTS {
        let sandbox = documented();
        run(&sandbox, &["hooks", "install"], 0);
        let install = ["hooks", "install", "--agent", agent];
        let hooks = || serde_json::from_str::<Value>(&sandbox.read(path)).unwrap()["hooks"].take();
        run(&sandbox, &install, 0);
        let fresh = hooks();
        let released = format!("{}/tests/released/v1/project/{path}.stored", env!("CARGO_MANIFEST_DIR"));
        sandbox.write(path, std::fs::read(released).unwrap());
        assert_says(&run(&sandbox, &["doctor"], 0), &[path, "outdated", &install.join(" ")]);
        assert_says(&run(&sandbox, &install, 0), &["Upgraded"]);
        assert_eq!(hooks(), fresh);
    }
}

#[test]
fn an_upgrade_keeps_what_the_user_has_edited() {
    let sandbox = documented();
    let (own, ours) =
        (json!({"command": "make lint"}), json!({"command": "skillweave hooks agent gemini", "timeout": 9}));
    let moved = json!([{"hooks": [{"command": "tools/skillweave hooks agent gemini"}]}]);
    let shared = json!([{"matcher": "read_file|write_file|replace", "hooks": [own, ours]}]);
    sandbox.write(AGENTS[3].1, json!({"hooks": {"AfterTool": shared, "AfterAgent": moved}}).to_string());
    run(&sandbox, &["hooks", "install", "--agent", "gemini"], 0);
    let hooks = serde_json::from_str::<Value>(&sandbox.read(AGENTS[3].1)).unwrap()["hooks"].take();
    let upgraded = json!({"command": "skillweave hooks agent gemini; exit 0", "timeout": 9});
    assert_eq!(hooks["AfterTool"], json!([{"matcher": "read_file|write_file|replace", "hooks": [own, upgraded]}]));
    assert_eq!(hooks["AfterAgent"], moved);
}

#[test]
fn doctor_shows_when_each_agent_last_called() {
    let sandbox = documented();
    run(&sandbox, &["hooks", "install"], 0);
    ["codex", "gemini"].into_iter().for_each(|agent| drop(run(&sandbox, &["hooks", "install", "--agent", agent], 0)));
    prompt(&sandbox, "gemini");
    let codex = ".codex/hooks.json, never called in this clone; trust";
    assert_says(&run(&sandbox, &["doctor"], 0), &[codex, ".gemini/settings.json, last called just now"]);
    let earlier = std::time::SystemTime::now() - std::time::Duration::from_hours(50);
    std::fs::File::open(sandbox.root.join(".git/skillweave/last-call-gemini")).unwrap().set_modified(earlier).unwrap();
    assert_says(&run(&sandbox, &["doctor"], 0), &["last called 2 days ago"]);
}
