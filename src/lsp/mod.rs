//! The language server: transport guards, conversion, thin handlers, and the threads that analyse.
//!
//! One thread, the loop, reads and writes messages and applies each change as it arrives. It computes nothing.

mod abilities;
mod actions;
mod analysis;
mod capabilities;
mod configuration;
mod convert;
mod frames;
mod game;
mod guard;
mod handlers;
mod input;
mod lenient;
mod logger;
mod outbox;
mod output;
mod publish;
mod report;
mod requests;
mod rounds;
mod sender;
mod session;
mod watching;

use std::sync::Arc;

pub use guard::Guard;
use handlers::Handlers;
use session::Session;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tower_lsp::{ClientSocket, LspService, Server};

use crate::parallel::STACK_BYTES;
use crate::vfs::{Files, Signal, Watched};

/// Slow requests that are worked on at once.
const MOST_WORKERS: usize = 4;

/// Serves standard input and output until told to exit, and gives the exit status.
pub fn serve() -> i32 {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .max_blocking_threads(MOST_WORKERS)
        .thread_stack_size(STACK_BYTES)
        .build();
    let runtime = match runtime {
        Ok(runtime) => runtime,
        Err(error) => {
            eprintln!("error: the server can't start: {error}");
            return 2;
        }
    };
    let status = runtime.block_on(async {
        let input = input::Input::spawn();
        let (signal, signals) = unbounded_channel();
        let (exit, mut exits) = unbounded_channel();
        let reads = Arc::new(outbox::ReadCount::default());
        let counted = reads.clone();
        let files = Watched::new(move |event| match event {
            Signal::Reading => counted.add_one(),
            change => _ = signal.send(change),
        });
        let (guard, socket, session) = service(Arc::new(files), reads, exit);
        logger::install(session.outbox.clone());
        tokio::spawn(watching::follow_disk(session, signals));
        // A request that waits must never hold up the ones behind it.
        let server = Server::new(input, output::Output, socket).concurrency_level(usize::MAX);
        tokio::select! {
            status = exits.recv() => status.unwrap_or(1),
            () = server.serve(guard) => 1,
        }
    });
    // Work for a request may still be under way.
    runtime.shutdown_background();
    status
}

/// A server over any files, without a transport.
#[cfg(test)]
pub fn service_over(files: Arc<dyn Files>) -> (Guard, ClientSocket) {
    let (guard, socket, _) = service(files, Arc::default(), unbounded_channel().0);
    (guard, socket)
}

fn service(
    files: Arc<dyn Files>,
    reads: Arc<outbox::ReadCount>,
    exit: UnboundedSender<i32>,
) -> (Guard, ClientSocket, Arc<Session>) {
    let (outbox, outgoing) = outbox::Outbox::new();
    let builder =
        LspService::build(|client| Handlers(Arc::new(Session::new(client, files, outbox))))
            .custom_method("combat-ls/lacksGame", Handlers::lacks_game)
            .custom_method("combat-ls/report", Handlers::report)
            .custom_method("combat-ls/settled", Handlers::settled);
    #[cfg(debug_assertions)]
    let builder = builder.custom_method("combat-ls/panic", Handlers::panic);
    let (service, socket) = builder.finish();
    let session = service.inner().0.clone();
    session.send_outgoing(outgoing, reads);
    analysis::start(session.clone());
    (Guard::new(service, exit), socket, session)
}
