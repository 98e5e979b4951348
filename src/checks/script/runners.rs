//! The options and the built-in commands of each runner, from its own help.

use crate::languages::Runner;

pub struct Tool {
    pub programs: &'static str,
    pub runner: Runner,
    /// Options that take no value, and those that take one which says nothing of the task.
    pub switches: &'static str,
    pub valued: &'static str,
    /// Options whose value is the folder to run in, the task file, a package of the workspace, or a task.
    pub folder: &'static str,
    pub file: &'static str,
    pub package: &'static str,
    pub task: &'static str,
    /// Options that make it run in every package.
    pub everywhere: &'static str,
    /// What it does itself when that is its first word.
    pub built_in: &'static str,
}

const fn tool(programs: &'static str, runner: Runner, switches: &'static str, valued: &'static str) -> Tool {
    Tool {
        programs,
        runner,
        switches,
        valued,
        folder: "",
        file: "",
        package: "",
        task: "",
        everywhere: "",
        built_in: "",
    }
}

/// An option that is not listed here may take a value or change everything, so nothing after it is read.
pub const TOOLS: &[Tool] = &[
    Tool {
        folder: "-C --prefix",
        package: "-w --workspace",
        everywhere: "-ws --ws --workspaces",
        ..tool(
            "npm",
            Runner::Npm,
            "-s --silent -q --quiet --verbose --ignore-scripts --include-workspace-root",
            "--loglevel --script-shell",
        )
    },
    Tool {
        folder: "-C --dir",
        package: "-F --filter",
        everywhere: "-r --recursive",
        built_in: "access add adduser approve-builds audit bin bugs c cache cat-file cat-index ci clean completion config create \
            dedupe deploy deprecate dist-tag dlx docs doctor edit env exec fetch find-hash get help home i ignored-builds \
            import info init install install-test it la licenses link list ll ln login logout ls m multi outdated owner pack \
            patch patch-commit patch-remove peers ping pkg prefix profile prune publish rb rebuild recursive remove repo \
            restart rm root runtime sbom search self-update server set set-script setup show star stars store t team token \
            un uninstall unlink unpublish unstar up update upgrade v version view whoami why with",
        ..tool(
            "pnpm",
            Runner::Npm,
            "-s --silent -w --workspace-root --parallel --stream --sequential --no-bail",
            "--reporter --loglevel --workspace-concurrency",
        )
    },
    Tool {
        folder: "--cwd",
        built_in: "access add audit autoclean bin cache check config constraints create dedupe dlx exec explain \
            generate-lock-entry global help import info init install licenses link list login logout node npm outdated \
            owner pack patch patch-commit plugin policies publish rebuild remove search set stage tag team unlink unplug \
            up upgrade upgrade-interactive version versions why workspaces",
        ..tool("yarn", Runner::Npm, "-s --silent -T --top-level", "")
    },
    Tool {
        folder: "--cwd",
        package: "-F --filter",
        built_in: "a add audit build c ci create exec feedback help i info init install link outdated patch pm publish \
            remove repl rm test unlink update upgrade why x",
        ..tool("bun", Runner::Npm, "-b --bun --silent --watch --hot", "")
    },
    Tool {
        folder: "-C --directory",
        file: "-f --file --makefile",
        ..tool(
            "make gmake",
            Runner::Make,
            "-j --jobs -k --keep-going -s --silent -B --always-make -n --dry-run -e -i -r -w",
            "",
        )
    },
    Tool {
        folder: "-d --working-directory",
        file: "-f --justfile",
        ..tool(
            "just",
            Runner::Just,
            "-n --dry-run -q --quiet -v --verbose --yes --unstable --no-deps",
            "--shell --color --dotenv-path",
        )
    },
    Tool {
        folder: "-d --dir",
        file: "-t --taskfile",
        ..tool(
            "task go-task",
            Runner::Task,
            "-f --force -s --silent -v --verbose -w --watch -p --parallel -n --dry -y --yes",
            "-o --output",
        )
    },
    Tool {
        folder: "-C --cd",
        ..tool("mise", Runner::Mise, "-f --force -n --dry-run -q --quiet -r --raw", "-j --jobs")
    },
    Tool {
        folder: "-C --directory",
        file: "-f --rakefile",
        ..tool("rake", Runner::Rake, "-t --trace -n --dry-run -q --quiet", "")
    },
    Tool {
        file: "-c --conf",
        task: "-e",
        ..tool("tox", Runner::Tox, "-r --recreate -v -vv -q --notest --develop", "")
    },
    Tool {
        file: "-f --noxfile",
        task: "-s -e --session --sessions",
        ..tool("nox", Runner::Nox, "-r -R -v --reuse-existing-virtualenvs --no-install", "-p --python")
    },
    Tool {
        folder: "-p --project-dir",
        ..tool(
            "gradle gradlew gradlew.bat",
            Runner::Gradle,
            "-q -i --info --quiet --stacktrace --no-daemon --offline --scan --continue --parallel",
            "-x --tests",
        )
    },
    Tool {
        task: "-t --target",
        ..tool("cmake", Runner::CMake, "-v --verbose --clean-first -j --parallel", "--build --config --preset")
    },
    tool("ninja", Runner::CMake, "-v -j", "-C"),
    tool("bazel bazelisk", Runner::Bazel, "", ""),
];
