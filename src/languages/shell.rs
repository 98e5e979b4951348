//! Shell scripts.

use super::walk::{Walk, constant_or_variable};

pub fn visit(walk: &mut Walk) {
    match walk.node.kind() {
        "function_definition" => walk.define_function(),
        "variable_assignment" => {
            let name = walk.field("name").filter(|name| name.kind() == "variable_name");
            walk.define(constant_or_variable(walk.field_text("name")), name);
        }
        // In `LANG=C sort`, the variable belongs to the command.
        "command" | "subshell" => {}
        _ => walk.descend(),
    }
}

#[cfg(test)]
mod tests {
    use super::super::outline;

    #[test]
    fn functions_and_global_variables() {
        let source = "export PREFIX=/usr\nif true; then jobs=2; fi\nLANG=C sort\nbuild_all() { local step=1; }\n";
        assert_eq!(outline("build.sh", source), "Constant PREFIX, Variable jobs, Function build_all");
    }
}
