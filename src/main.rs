//! The `advgen` command.

fn main() -> std::process::ExitCode {
    advgen::run_command_line()
}
