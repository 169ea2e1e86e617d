//! The command line: its arguments, progress bars and results.

mod args;
mod bars;
mod classic;
mod commands;
mod inspect;
mod live;
mod play;
mod printer;
mod publish;
mod stats;

use std::path::Path;
use std::process::ExitCode;

use crate::build::project::Project;
use crate::support::diagnostic::{Diagnostic, Result};
use args::{Args, Command};
use printer::Printer;

/// A command gives its exit status, or the diagnostics that stopped it, which are not printed yet.
/// Wrong usage ends earlier, in clap, with status 2.
type Outcome = std::result::Result<ExitCode, Vec<Diagnostic>>;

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
        Some(Command::Play { story }) => play::play(story.as_deref(), printer),
        Some(Command::Check(check)) => inspect::check(&check, printer),
        Some(Command::Path { vertex, search }) => inspect::path(&vertex, &search, printer),
        Some(Command::Stats(search)) => inspect::stats(&search, printer),
        Some(Command::Map(map)) => inspect::map(&map, printer),
        Some(Command::Deploy(deploy)) => publish::deploy(&deploy, printer),
        Some(Command::Export(export)) => publish::export(&export, printer),
        Some(Command::Catalogue) => commands::catalogue(printer),
        Some(Command::Clean { out }) => commands::clean(out.as_deref(), printer),
        Some(Command::Completions { shell }) => commands::completions(shell, printer),
        None => classic::run(&args.classic, printer),
    }
}

fn current_project() -> Result<Project> {
    Project::find(Path::new("."))
}

fn exit_status(is_ok: bool) -> Outcome {
    Ok(if is_ok {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
