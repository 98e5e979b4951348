//! Renames, held against those that `git diff -M` finds.

use std::collections::BTreeSet;

use crate::sandbox::Sandbox;

/// Shows the change as a tool sees it.
const FILES: [(&str, &str); 2] = [
    (".skillweave/pipelines/show.pipeline.yaml", "name: show\npipeline: [{skill: load-change}, {skill: echo}]\n"),
    (
        ".skillweave/skills/echo.skill.yaml",
        r#"name: echo
does: prints the change
execution_class: tool
reads: change
writes: {seen: object}
tool: {command: [sh, -c, 'read -r input; printf "{\"seen\": %s}" "$input"']}
"#,
    ),
];

type Renames = BTreeSet<(String, String)>;

/// A file's path and contents before the change, then after it.
type Move = (String, Vec<u8>, String, Vec<u8>);

fn moved(from: &str, before: impl AsRef<[u8]>, to: &str, after: impl AsRef<[u8]>) -> Move {
    (from.to_owned(), before.as_ref().to_owned(), to.to_owned(), after.as_ref().to_owned())
}

/// The moves are made on disk only.
fn repository(moves: &[Move]) -> Sandbox {
    let repo = Sandbox::empty();
    moves.iter().for_each(|(from, before, ..)| repo.write(from, before));
    repo.stage(&FILES);
    repo.commit("Start");
    for (from, _, to, after) in moves {
        std::fs::remove_file(repo.root.join(from)).unwrap();
        repo.write(to, after);
    }
    repo
}

fn ours(repo: &Sandbox, mode: &str) -> Renames {
    let result = repo.json(&["run", "show", "--allow", "exec", mode]);
    let files = result["outputs"]["seen"]["change"]["files"].as_array().unwrap().iter();
    let paths = files.filter_map(|file| Some((file["old"]["path"].as_str()?, file["new"]["path"].as_str()?)));
    paths.map(|(from, to)| (from.to_owned(), to.to_owned())).collect()
}

fn gits(repo: &Sandbox) -> Renames {
    let listed = repo.git(&["diff", "--cached", "-M", "--name-status", "--diff-filter=R"]);
    let fields = listed.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    fields.map(|fields| (fields[1].to_owned(), fields[2].to_owned())).collect()
}

fn all_of(moves: &[Move]) -> Renames {
    moves.iter().map(|(from, _, to, _)| (from.clone(), to.clone())).collect()
}

/// Git pairs the `renamed` files and not the `replaced` ones, and so does skillweave, staged or not.
#[track_caller]
fn assert_agrees(renamed: &[Move], replaced: &[Move]) {
    let repo = repository(&[renamed, replaced].concat());
    assert_eq!(ours(&repo, "--worktree"), all_of(renamed));
    repo.stage(&[]);
    assert_eq!(gits(&repo), all_of(renamed));
    assert_eq!(ours(&repo, "--staged"), all_of(renamed));
}

fn lines(word: &str, count: usize) -> String {
    (0..count).map(|number| format!("{word} has its line number {number}\n")).collect()
}

fn binary(seed: u32, length: usize) -> Vec<u8> {
    let states = std::iter::successors(Some(seed), |state| Some(state.wrapping_mul(1_664_525).wrapping_add(12_345)));
    states.map(|state| (state >> 24) as u8).take(length).collect()
}

#[test]
fn empty_files_pair_by_their_names_first() {
    let moves = [("a/__init__.py", "c/__init__.py"), ("a/py.typed", "b/py.typed"), ("keep", "logs/.keep")];
    assert_agrees(&moves.map(|(from, to)| moved(from, "", to, "")), &[]);
}

#[test]
fn any_number_of_identical_files_pair_with_their_own_copies() {
    let copy = |from: String, to: String, text| moved(&from, text, &to, text);
    let by_ending = (0..90).map(|n| copy(format!("old/{n}/LICENSE"), format!("new/{n}/LICENSE"), "Free.\n"));
    let in_order = (0..90).map(|n| copy(format!("p{n}/old/mod.rs"), format!("p{n}/new/mod.rs"), "mod a;\n"));
    assert_agrees(&by_ending.chain(in_order).collect::<Vec<_>>(), &[]);
}

#[test]
fn an_edited_binary_is_renamed_and_another_binary_is_not() {
    let edited = [binary(1, 8_000), binary(2, 2_000)].concat();
    let replaced = [binary(3, 3_000), binary(4, 7_000)].concat();
    assert_agrees(
        &[moved("logo.png", binary(1, 10_000), "img/mark.png", edited)],
        &[moved("font.ttf", binary(3, 10_000), "img/serif.ttf", replaced)],
    );
}

#[test]
fn long_and_repeated_lines_count_as_they_do_for_git() {
    let (minified, rows) = (lines("bundle", 50).replace('\n', ";"), "0,0,0,0\n".repeat(100));
    assert_agrees(
        &[
            moved("app.min.js", &minified, "dist/main.js", minified.clone() + "run();"),
            moved("zeros.csv", rows.clone() + &lines("a", 3), "data/grid.csv", rows + &lines("b", 3)),
        ],
        &[moved("one.txt", lines("one", 20), "two.txt", lines("one", 8) + &lines("two", 12))],
    );
}

#[test]
fn lines_that_many_files_share_still_count() {
    let file = |n: usize, last: &str| lines("licence", 20) + &lines(&format!("file {n}"), 3) + last;
    let edit = |n| moved(&format!("old/a{n}.c"), file(n, "old\n"), &format!("new/b{}.c", n * 7), file(n, "new\n"));
    assert_agrees(&(0..100).map(edit).collect::<Vec<_>>(), &[]);
}

#[test]
fn a_file_that_is_re_indented_or_keeps_its_name_is_followed_further_than_git_does() {
    let moves = [
        moved("a.py", lines("code", 20), "b.py", lines("    code", 20)),
        moved("old/cart.rs", lines("cart", 20), "new/cart.rs", lines("cart", 8) + &lines("more", 12)),
    ];
    let repo = repository(&moves);
    repo.stage(&[]);
    assert_eq!((gits(&repo), ours(&repo, "--staged")), (Renames::new(), all_of(&moves)));
}
