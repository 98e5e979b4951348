//! What a file is for, told from its path.

use crate::text::path::{extension, file_name, parent, stem};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The project's own source and configuration.
    Product,
    /// Tests, examples, fixtures and vendored code: real, but not what a doc describes.
    Support,
    /// Prose, which vouches for nothing, and files that no one wrote by hand.
    Mute,
}

impl Role {
    pub fn of(path: &str) -> Self {
        if is_mute(path) || path.starts_with(".context/") || path.starts_with(".skillweave/") {
            Self::Mute
        } else if is_test_file(path) || parent(path).split('/').any(is_support_folder) {
            Self::Support
        } else {
            Self::Product
        }
    }
}

/// Whether a path lies among test data or other people's code.
pub fn is_fixture(path: &str) -> bool {
    parent(path).split('/').any(is_fixture_folder)
}

/// Whether a path lies among the scripts with which the project is built and released.
pub fn is_tooling(path: &str) -> bool {
    parent(path).split('/').any(|folder| matches!(folder, "scripts" | "script" | "ci" | "hack"))
}

pub fn is_test_folder(name: &str) -> bool {
    matches!(name, "test" | "tests" | "__tests__" | "e2e" | "testsuite" | "Tests")
        || name.ends_with("Test")
        || [".Tests", "_tests", "-tests"].iter().any(|end| name.ends_with(end))
}

/// Whether a program could be written in a file with this extension.
pub fn is_code_extension(extension: &str) -> bool {
    const CODE: &[&str] = &[
        "rs", "py", "pyi", "ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs", "go", "java", "kt", "kts", "c", "h",
        "cc", "cpp", "cxx", "hpp", "cs", "rb", "php", "sh", "bash", "swift", "scala", "dart", "lua", "vue", "svelte",
        "ex", "exs", "zig", "hs", "pl", "ps1", "jl", "ml", "clj", "erl",
    ];
    CODE.contains(&extension)
}

fn is_fixture_folder(name: &str) -> bool {
    const FOLDERS: &[&str] = &[
        "fixture",
        "testdata",
        "test-data",
        "test_data",
        "snapshots",
        "__snapshots__",
        "cassettes",
        "golden",
        "corpus",
        "mdtest",
        "vendor",
        "vendored",
        "third_party",
        "third-party",
        "thirdparty",
        "3rdparty",
        "deps",
        "node_modules",
        "outputs",
    ];
    FOLDERS.contains(&name) || name.trim_end_matches('_').ends_with("fixtures")
}

fn is_support_folder(name: &str) -> bool {
    const FOLDERS: &[&str] = &[
        "spec",
        "examples",
        "samples",
        "demos",
        "bench",
        "benches",
        "benchmarks",
        "docs",
        "doc",
        "docs_src",
        "website",
        "playground",
        "__mocks__",
        ".github",
    ];
    FOLDERS.contains(&name) || is_test_folder(name) || is_fixture_folder(name)
}

fn is_test_file(path: &str) -> bool {
    let stem = stem(path);
    stem.starts_with("test_")
        || matches!(stem, "tests" | "conftest")
        || ["_test", ".test", ".spec", "_spec", "_mock", ".test-d", "Test", "Tests"]
            .iter()
            .any(|end| stem.ends_with(end))
}

fn is_mute(path: &str) -> bool {
    let name = file_name(path);
    match extension(name) {
        "txt" => !matches!(name, "CMakeLists.txt" | "meson_options.txt"),
        "md" | "mdx" | "mdc" | "markdown" | "rst" | "adoc" | "lock" | "sum" | "snap" | "map" | "svg" | "log"
        | "patch" | "diff" | "png" | "jpg" | "jpeg" | "gif" | "webp" | "ico" | "pdf" | "woff" | "woff2" | "ttf"
        | "zip" | "gz" | "jar" | "mp4" | "wasm" | "golden" => true,
        "json" | "yaml" | "yml" => stem(name).ends_with("-lock") || path.contains("/cassettes/"),
        "js" | "css" => stem(name).ends_with(".min"),
        "" => {
            name.starts_with(char::is_uppercase) && !name.contains(char::is_lowercase)
                || matches!(name, ".clinerules" | ".cursorrules" | ".windsurfrules")
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn roles_follow_the_usual_layouts() {
        assert_eq!(Role::of("src/billing/pay.rs"), Role::Product);
        assert_eq!(Role::of("src/main/java/com/example/Pay.java"), Role::Product);
        assert_eq!(Role::of("pkg/pay_test.go"), Role::Support);
        assert_eq!(Role::of("examples/basic/main.ts"), Role::Support);
        assert_eq!(Role::of("CHANGELOG.md"), Role::Mute);
        assert_eq!(Role::of(".context/sig-index.json"), Role::Mute);
    }
}
