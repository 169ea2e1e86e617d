//! The `advgen` command.

/// Unlike some systems' allocators, this one can be told to give freed memory back.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    advgen::run_command_line()
}
