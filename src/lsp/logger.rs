//! Sends the log to the editor. Standard error stays quiet, since Helix takes all of it for errors.

use log::{Level, LevelFilter, Log, Metadata, Record};
use tower_lsp::lsp_types::MessageType;

use super::outbox::{Outbox, Outgoing};

pub const DEFAULT_LEVEL: LevelFilter = LevelFilter::Info;

struct Logger(Outbox);

impl Log for Logger {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target().starts_with(env!("CARGO_CRATE_NAME"))
    }

    fn log(&self, record: &Record) {
        let level = match record.level() {
            Level::Error => MessageType::ERROR,
            Level::Warn => MessageType::WARNING,
            Level::Info => MessageType::INFO,
            Level::Debug | Level::Trace => MessageType::LOG,
        };
        if self.enabled(record.metadata()) {
            self.0.send(Outgoing::Log(level, record.args().to_string()));
        }
    }

    fn flush(&self) {}
}

pub fn install(outbox: Outbox) {
    _ = log::set_logger(Box::leak(Box::new(Logger(outbox))));
    log::set_max_level(DEFAULT_LEVEL);
    std::panic::set_hook(Box::new(|panic| {
        log::error!("This is a fault in combat-ls, which goes on: {panic}")
    }));
}
