//! Turns a project's folder into an up-to-date site, with the least work that an edit calls for.
//!
//! `project` reads the files, `pipeline` runs the stages in order, and `queries` memoizes them.
//! None of them knows of the terminal, or of deploying.

mod lint;
pub(crate) mod pipeline;
pub(crate) mod project;
pub(crate) mod queries;
