//! Hands the arguments to the command that they name.

use std::process::ExitCode;

use super::args::{Args, Command};
use super::printer::Printer;
use super::{
    Outcome, check, classic, commands, deploy, export, inspect, live, play, questions, rename,
};
use crate::support::diagnostic::Diagnostic;

/// Runs the `advgen` command with this process's arguments.
pub fn run_command_line() -> ExitCode {
    let args = Args::read();
    let printer = Printer { is_json: args.json };
    run(args, &printer).unwrap_or_else(|diagnostics| printer.failure(&diagnostics))
}

fn run(args: Args, printer: &Printer) -> Outcome {
    if let Some(folder) = &args.working_folder {
        std::env::set_current_dir(folder)
            .map_err(|error| Diagnostic::io("open", folder, &error))?;
    }
    match args.command {
        Some(Command::Init { folder }) => commands::init(&folder, printer),
        Some(Command::Build(build)) => commands::build(&build.into(), printer),
        Some(Command::Watch(watch)) => live::watch(&watch, printer),
        Some(Command::Serve(serve)) => live::serve(&serve, printer),
        Some(Command::Play(args)) => play::play(&args, printer),
        Some(Command::Check(args)) => check::check(&args, printer),
        Some(Command::Path(args)) => questions::path(&args, printer),
        Some(Command::Range(args)) => questions::range(&args, printer),
        Some(Command::Stats(args)) => inspect::stats(&args, printer),
        Some(Command::Map(map)) => inspect::map(&map, printer),
        Some(Command::Rename(args)) => rename::rename(&args, printer),
        Some(Command::Lsp { .. }) => commands::lsp(),
        Some(Command::Deploy(args)) => deploy::deploy(&args, printer),
        Some(Command::Export(args)) => export::export(&args, printer),
        Some(Command::Catalogue) => commands::catalogue(printer),
        Some(Command::Clean { out }) => commands::clean(out.as_deref(), printer),
        Some(Command::Completions { shell }) => commands::completions(shell, printer),
        None => classic::run(&args.classic, printer),
    }
}
