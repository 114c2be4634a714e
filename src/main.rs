//! The `giveway` command.

fn main() -> std::process::ExitCode {
    giveway::cli::main(giveway::Catalog::built_in())
}
