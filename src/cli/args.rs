//! The command line's grammar. clap prints the doc comments of commands and arguments as the help.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{ArgAction, ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand, ValueHint};

use crate::build::pipeline::{BuildOptions, SiteFormat};
use crate::build::project::has_extension;
use crate::model::machine::Chance;
use crate::support::diagnostic::{Code, nearest};
use crate::tools::map::Format;
use crate::verify::analysis::EngineKind;

/// Builds a text adventure into a static site, with one page for each state of the game.
#[derive(Debug, Parser)]
#[command(
    name = "advgen",
    version,
    override_usage = "advgen [-C DIR] [--json] <COMMAND>\n       advgen [CLASSIC OPTIONS] [FILE]"
)]
pub(super) struct Args {
    /// Work as if started in DIR
    #[arg(short = 'C', value_name = "DIR", global = true, value_hint = ValueHint::DirPath)]
    pub(super) working_folder: Option<PathBuf>,

    /// Print results as JSON, one object a line
    #[arg(long, global = true)]
    pub(super) json: bool,

    #[command(subcommand)]
    pub(super) command: Option<Command>,

    #[command(
        flatten,
        next_help_heading = "Classic options, for one file and no project"
    )]
    pub(super) classic: Classic,
}

#[derive(Debug, Subcommand)]
pub(super) enum Command {
    /// Start a small working game
    Init {
        /// The folder to make it in
        #[arg(value_name = "DIR", default_value = ".", value_hint = ValueHint::DirPath)]
        folder: PathBuf,
    },
    /// Bring the site up to date
    Build(Build),
    /// Build on every change
    Watch(Watch),
    /// Build on every change, and show the game in a preview that reloads itself
    Serve(Serve),
    /// Play in the terminal, by typing; piped commands give a transcript
    Play(Play),
    /// Prove that the game can be finished, and find what no player can see
    Check(Check),
    /// Print a walkthrough, which `play` can follow
    Path(Walkthrough),
    /// Find the lowest and the highest value of a number, each with a walkthrough
    Range(Range),
    /// Count the game's vertexes, pages and words, and what each property costs
    Stats(Stats),
    /// Draw the game's levels and vertexes
    Map(Map),
    /// Change a name in all files and in advgen.toml, and keep players' saves working
    Rename(Rename),
    /// Tell an editor of errors and findings as you type; the editor runs this itself
    Lsp {
        /// Editors pass this, and it is the only way that advgen talks to them
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Build, then send the target what it lacks
    Deploy(Deploy),
    /// Pack the game into a zip file, for hosts that take only so many files
    Export(Export),
    /// Write a file of all that advgen says to players, for you to reword or translate
    Catalogue,
    /// Remove the cache, and the files that advgen wrote in the site
    Clean {
        /// The site's folder, in place of the one in advgen.toml
        #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
        out: Option<PathBuf>,
    },
    /// Print a script that teaches a shell to complete advgen's commands
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, Copy, Debug, clap::Args)]
pub(super) struct FormatFlag {
    /// A page for each state, or a script that plays a game of any size [default: as in
    /// advgen.toml]
    #[arg(long, ignore_case = true, value_parser = site_format_parser())]
    format: Option<SiteFormat>,
}

/// One of the words that a flag takes, with the value that the word stands for.
#[derive(Clone)]
struct Choice<T> {
    word: &'static str,
    value: T,
    help: Option<&'static str>,
}

impl<T> Choice<T> {
    fn new(word: &'static str, value: T, help: &'static str) -> Self {
        Self {
            word,
            value,
            help: Some(help),
        }
    }
}

/// Parses one of a list of words, so that the types behind a flag need not know of clap.
fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    choices: [Choice<T>; N],
) -> impl TypedValueParser<Value = T> {
    let words = choices
        .each_ref()
        .map(|choice| PossibleValue::new(choice.word).help(choice.help));
    PossibleValuesParser::new(words).map(move |typed: String| {
        let chosen = choices
            .iter()
            .find(|choice| typed.eq_ignore_ascii_case(choice.word));
        chosen.expect("clap lets only these words through").value
    })
}

fn site_format_parser() -> impl TypedValueParser<Value = SiteFormat> {
    one_of(SiteFormat::ALL.map(|(word, value)| Choice {
        word,
        value,
        help: None,
    }))
}

fn engine_parser() -> impl TypedValueParser<Value = EngineKind> {
    one_of([
        Choice::new("auto", EngineKind::Auto, "Whichever suits the game"),
        Choice::new(
            "explicit",
            EngineKind::Explicit,
            "Visit each state. Routes are the shortest",
        ),
        Choice::new(
            "symbolic",
            EngineKind::Symbolic,
            "Work on whole sets of states, for games with too many to visit",
        ),
        Choice::new(
            "backward",
            EngineKind::Backward,
            "Take one question at a time, for stories with stats and many flags",
        ),
    ])
}

fn chance_parser() -> impl TypedValueParser<Value = Chance> {
    one_of([
        Choice::new("random", Chance::Seeded, "As luck has it"),
        Choice::new("first", Chance::First, "Every die shows 1"),
    ])
}

fn finding_parser() -> impl TypedValueParser<Value = Code> {
    one_of(Code::FINDINGS.map(|(value, word)| Choice {
        word,
        value,
        help: None,
    }))
}

fn map_format_parser() -> impl TypedValueParser<Value = Format> {
    one_of([
        Choice::new("html", Format::Html, "One page to open in a browser"),
        Choice::new("dot", Format::Dot, "Text for Graphviz"),
    ])
}

impl From<FormatFlag> for BuildOptions {
    fn from(flag: FormatFlag) -> Self {
        Self {
            format: flag.format,
            ..Self::default()
        }
    }
}

#[derive(Debug, clap::Args)]
pub(super) struct Build {
    #[command(flatten)]
    format: FormatFlag,
    /// The site's folder, in place of the one in advgen.toml
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    out: Option<PathBuf>,
    /// Keep every property in every state, even those that nothing reads any more
    #[arg(long)]
    no_prune: bool,
    /// Count what would be done, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Read every page of the site, and mend those that were altered
    #[arg(long)]
    verify: bool,
    /// Say for each level why it was explored or rendered again
    #[arg(long)]
    explain: bool,
}

impl From<Build> for BuildOptions {
    fn from(args: Build) -> Self {
        Self {
            out: args.out,
            no_prune: args.no_prune,
            dry_run: args.dry_run,
            verify: args.verify,
            explain: args.explain,
            ..args.format.into()
        }
    }
}

#[derive(Debug, clap::Args)]
pub(super) struct Watch {
    #[command(flatten)]
    pub(super) format: FormatFlag,
    /// Look for changes on a timer: for WSL, containers and network drives
    #[arg(long)]
    pub(super) poll: bool,
}

#[derive(Debug, clap::Args)]
pub(super) struct Serve {
    #[command(flatten)]
    pub(super) watch: Watch,
    /// The port on 127.0.0.1; 0 takes any [default: the first free one from 8000]
    #[arg(long, value_name = "N")]
    pub(super) port: Option<u16>,
    /// Open the preview in your browser
    #[arg(long)]
    pub(super) open: bool,
}

#[derive(Debug, clap::Args)]
pub(super) struct SearchFlags {
    /// How to search the game
    #[arg(long, ignore_case = true, default_value = "auto", value_parser = engine_parser())]
    pub(super) engine: EngineKind,
    /// Keep every property in every state. There are more states, but the same findings and routes
    #[arg(long)]
    pub(super) no_prune: bool,
}

#[derive(Debug, clap::Args)]
pub(super) struct Play {
    /// An Ink story to play, in place of a project
    pub(super) story: Option<PathBuf>,
    /// Have the same luck each time
    #[arg(long, value_name = "N")]
    pub(super) seed: Option<u64>,
    /// How chance falls
    #[arg(long, ignore_case = true, default_value = "random", value_parser = chance_parser())]
    pub(super) chance: Chance,
}

#[derive(Debug, clap::Args)]
pub(super) struct Walkthrough {
    /// The vertex to reach
    pub(super) vertex: String,
    /// End with this true. It is written in the game's own language
    #[arg(long = "where", value_name = "CONDITION", allow_hyphen_values = true)]
    pub(super) condition: Option<String>,
    #[command(flatten)]
    pub(super) search: SearchFlags,
}

#[derive(Debug, clap::Args)]
pub(super) struct Range {
    /// The name of the number
    pub(super) number: String,
    /// Count only the values that it has in this vertex
    #[arg(long, value_name = "VERTEX")]
    pub(super) at: Option<String>,
    #[command(flatten)]
    pub(super) search: SearchFlags,
}

#[derive(Debug, clap::Args)]
pub(super) struct Rename {
    /// The name as it is; for a stitch or a label, write its knot too, as in inn.bar
    pub(super) old: String,
    /// The name that it is to have
    pub(super) new: String,
    /// What to rename, such as vertex or property, if several things have the name
    #[arg(long, value_name = "KIND")]
    pub(super) kind: Option<String>,
}

#[derive(Debug, clap::Args)]
pub(super) struct Stats {
    #[command(flatten)]
    pub(super) search: SearchFlags,
    /// Tell instead how N players fare who choose at random
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub(super) plays: Option<u64>,
    /// Another number gives other players
    #[arg(long, value_name = "S", default_value_t = 1, requires = "plays")]
    pub(super) seed: u64,
}

#[derive(Debug, clap::Args)]
pub(super) struct Check {
    /// An Ink story to check, in place of a project
    pub(super) story: Option<PathBuf>,
    #[command(flatten)]
    pub(super) search: SearchFlags,
    /// Fail if there is any warning
    #[arg(long)]
    pub(super) deny_warnings: bool,
    /// Fail if there is a warning with one of these codes
    #[arg(long, value_name = "CODE,…", value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = finding_parser())]
    pub(super) deny: Vec<Code>,
}

#[derive(Debug, clap::Args)]
pub(super) struct Map {
    /// The file to write, or - to print [default: map.html in the project; dot is printed]
    #[arg(value_name = "FILE", value_parser = parse_map_file)]
    pub(super) file: Option<PathBuf>,
    /// [default: dot for a FILE that ends in .dot or .gv, otherwise html]
    #[arg(long, ignore_case = true, value_parser = map_format_parser())]
    format: Option<Format>,
}

impl Map {
    /// The format that was asked for, or else the one that the file's name implies.
    pub(super) fn format(&self) -> Format {
        if let Some(format) = self.format {
            return format;
        }
        match &self.file {
            Some(file) if has_extension(file, &["dot", "gv"]) => Format::Dot,
            _ => Format::Html,
        }
    }
}

/// Refuses any extension but a map's, because a page under the name of a picture would not open.
fn parse_map_file(name: &str) -> Result<PathBuf, &'static str> {
    if name == "-" || has_extension(Path::new(name), &["html", "htm", "dot", "gv"]) {
        Ok(name.into())
    } else {
        Err("a map's name ends in .html, or in .dot for Graphviz")
    }
}

#[derive(Debug, clap::Args)]
pub(super) struct Deploy {
    /// A name from a [deploy.NAME] heading in advgen.toml [default: the only one]
    pub(super) target: Option<String>,
    #[command(flatten)]
    pub(super) format: FormatFlag,
    /// List what would be done, and leave the target alone
    #[arg(long)]
    pub(super) dry_run: bool,
    /// Compare every file on the target by checksum
    #[arg(long)]
    pub(super) full: bool,
    /// Go ahead even if players' bookmarks would change their meaning
    #[arg(long)]
    pub(super) break_bookmarks: bool,
    /// Go ahead even if that destroys another game on the target, or a file that is not advgen's
    #[arg(long)]
    pub(super) replace: bool,
}

#[derive(Debug, clap::Args)]
pub(super) struct Export {
    /// The archive to write, such as game.zip
    #[arg(value_name = "FILE")]
    pub(super) file: PathBuf,
    #[command(flatten)]
    pub(super) format: FormatFlag,
    /// Write only the block map with this name or id, as a binary file for game engines
    #[arg(long, value_name = "NAME", conflicts_with_all = ["max_files", "format"])]
    pub(super) block_map: Option<String>,
    /// The most files that the archive may hold
    #[arg(long, value_name = "N", default_value_t = 1000)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    pub(super) max_files: u64,
}

#[derive(Debug, clap::Args)]
pub(super) struct Classic {
    /// Write bare HTML: only what goes inside the body
    #[arg(short = 'b')]
    pub(super) bare: bool,
    /// Put each page's state in an HTML comment
    #[arg(short = 'c')]
    pub(super) comments: bool,
    /// Show each page's state on the page
    #[arg(short = 'd')]
    pub(super) debug: bool,
    /// HTML to end each page with
    #[arg(short = 'e', value_name = "FILE")]
    pub(super) epilogue: Option<PathBuf>,
    /// Hex digits in a page's name
    #[arg(short = 'H', value_name = "N", default_value_t = 8)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=32))]
    pub(super) name_length: u8,
    /// HTML to show on index.html
    #[arg(short = 'i', value_name = "FILE")]
    pub(super) intro: Option<PathBuf>,
    /// Write nothing
    #[arg(short = 'n')]
    pub(super) dry_run: bool,
    /// The folder to write to
    #[arg(short = 'o', value_name = "DIR", default_value = "advdump")]
    #[arg(value_hint = ValueHint::DirPath)]
    pub(super) output: PathBuf,
    /// HTML to start each page with
    #[arg(short = 'p', value_name = "FILE")]
    pub(super) prologue: Option<PathBuf>,
    /// Print the length of the shortest play that reaches VERTEX
    #[arg(short = 'P', value_name = "VERTEX")]
    pub(super) path_to: Option<String>,
    /// Remove left-over pages after a good build
    #[arg(short = 'r')]
    pub(super) remove: bool,
    /// Write each page as one line
    #[arg(short = 's')]
    pub(super) squeeze: bool,
    /// The game's title
    #[arg(short = 't', value_name = "TEXT", allow_hyphen_values = true)]
    pub(super) title: Option<String>,
    /// Print the number of vertexes and states; twice, print each state too
    #[arg(short = 'v', action = ArgAction::Count)]
    pub(super) verbosity: u8,
    /// A stylesheet to use in place of the theme
    #[arg(short = 'y', value_name = "URL")]
    pub(super) stylesheet: Option<String>,
    /// The game [default: standard input]
    #[arg(value_name = "FILE")]
    pub(super) file: Option<PathBuf>,
}

impl Args {
    /// Parses this process's arguments. Exits with status 2 on wrong usage.
    pub(super) fn read() -> Self {
        let mut grammar = Self::command();
        let matches = grammar.get_matches_mut();
        let args = Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        let has_classic = has_classic_arguments(&grammar, &matches);
        if has_classic && let Some(command) = matches.subcommand_name() {
            let message = format!(
                "classic options do not go with `{command}`; a project keeps its settings in \
                 advgen.toml"
            );
            grammar.error(ErrorKind::ArgumentConflict, message).exit();
        }
        // With no arguments, advgen reads a game from stdin. A person at a terminal gets the help.
        if args.command.is_none() && !has_classic && std::io::stdin().is_terminal() {
            anstream::eprint!("{}", grammar.render_help().ansi());
            std::process::exit(2);
        }
        if let Some(word) = args.mistyped_command() {
            let mut message = format!("there is no command or file named `{word}`");
            let commands = grammar.get_subcommands().map(clap::Command::get_name);
            if let Some(command) = nearest(word, commands) {
                message += &format!("; did you mean `{command}`?");
            }
            grammar.error(ErrorKind::InvalidSubcommand, message).exit();
        }
        args
    }

    /// clap takes an unknown command for the classic FILE. This gives that argument if it is a
    /// plain word that names no file.
    fn mistyped_command(&self) -> Option<&str> {
        let word = self.classic.file.as_ref()?.to_str()?;
        let folder = self.working_folder.as_deref().unwrap_or(Path::new(""));
        if folder.join(word).exists() || !word.chars().all(char::is_alphabetic) {
            return None;
        }
        Some(word)
    }
}

/// Whether any classic option or the classic FILE was given. The classic arguments are those that
/// are not global and have no long name.
fn has_classic_arguments(grammar: &clap::Command, matches: &ArgMatches) -> bool {
    grammar
        .get_arguments()
        .filter(|arg| !arg.is_global_set() && arg.get_long().is_none())
        .any(|arg| matches.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine))
}
