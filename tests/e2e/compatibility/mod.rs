//! The two promises to users of a release: their programs and scripts keep working, and what they
//! stored still opens. The fixtures are the releases' own output, and must never be regenerated.

mod catalogue;
mod deploy_record;
mod fixtures;
mod ink;
mod library;
mod player;
mod scripts;
mod stored_files;
