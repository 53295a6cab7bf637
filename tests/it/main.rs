//! Tests of the real binary, as one program so that it is linked once.

mod cli;
mod support;
