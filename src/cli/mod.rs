//! The person at the terminal: arguments, progress bars and results.

mod args;
mod bars;
mod classic;
mod commands;
mod live;
mod playing;
mod printer;
mod publishing;
mod studying;

use std::process::ExitCode;

use crate::diagnostic::Diagnostic;
use args::{Args, Command};
use printer::Printer;

/// How a command ended. Wrong usage ends earlier, in clap, with status 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    Done,
    Failed,
}

/// Runs the `advgen` command with this process's arguments.
pub fn run_command_line() -> ExitCode {
    let args = Args::read();
    let printer = Printer::new(args.json);
    if let Some(folder) = &args.working_folder
        && let Err(error) = std::env::set_current_dir(folder)
    {
        printer.failure(&[Diagnostic::io("open", folder, &error)]);
        return ExitCode::FAILURE;
    }
    let outcome = match args.command {
        Some(Command::Init { folder }) => commands::init(&folder, &printer),
        Some(Command::Build(build)) => commands::build(&build.into(), &printer),
        Some(Command::Watch(watch)) => live::watch(&watch, &printer),
        Some(Command::Serve(serve)) => live::serve(&serve, &printer),
        Some(Command::Play) => playing::play(&printer),
        Some(Command::Check(check)) => studying::check(&check, &printer),
        Some(Command::Path { vertex }) => studying::path(&vertex, &printer),
        Some(Command::Stats) => studying::stats(&printer),
        Some(Command::Map(map)) => studying::map(&map, &printer),
        Some(Command::Deploy(deploy)) => publishing::deploy(&deploy, &printer),
        Some(Command::Export(export)) => publishing::export(&export, &printer),
        Some(Command::Clean { out }) => commands::clean(out.as_deref(), &printer),
        Some(Command::Completions { shell }) => commands::completions(shell, &printer),
        None => classic::run(&args.classic, &printer),
    };
    if outcome == Outcome::Done { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
