//! The language server: transport guards, conversion, and thin handlers.

mod capabilities;
mod convert;
mod frames;
mod guard;
mod handlers;
mod publish;
mod requests;
mod session;
mod stdio;
mod watch;

use std::sync::Arc;

use guard::Guard;
use handlers::Handlers;
use session::Session;
use tower_lsp::{LspService, Server};

/// Serves standard input and output until told to exit, and gives the exit status.
pub fn serve() -> i32 {
    let runtime = match tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()
    {
        Ok(runtime) => runtime,
        Err(error) => {
            eprintln!("error: the server can't start: {error}");
            return 2;
        }
    };
    let status = runtime.block_on(async {
        let (service, socket) =
            LspService::build(|client| Handlers(Arc::new(Session::new(client))))
                .custom_method(guard::PANIC_METHOD, Handlers::panic)
                .custom_method("combat-ls/report", Handlers::report)
                .finish();
        let (guard, mut exit) = Guard::new(service);
        // One handler at a time keeps edits in order, and answers in step with them.
        let server = Server::new(stdio::Input::spawn(), stdio::Output, socket).concurrency_level(1);
        tokio::select! {
            status = exit.recv() => status.unwrap_or(1),
            () = server.serve(guard) => 1,
        }
    });
    // A background read may still be under way.
    runtime.shutdown_background();
    status
}
