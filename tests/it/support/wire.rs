//! LSP's framing, for the tests and the benchmark.

use std::io::BufRead;

pub fn frame(body: impl AsRef<[u8]>) -> Vec<u8> {
    [
        format!("Content-Length: {}\r\n\r\n", body.as_ref().len()).as_bytes(),
        body.as_ref(),
    ]
    .concat()
}

/// Nothing at the end of the output.
pub fn read_frame(output: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut headers = String::new();
    while !headers.ends_with("\r\n\r\n") {
        output
            .read_line(&mut headers)
            .ok()
            .filter(|&read| read > 0)?;
    }
    let mut body = vec![
        0;
        headers
            .trim_start_matches("Content-Length:")
            .trim()
            .parse()
            .expect("a length")
    ];
    output.read_exact(&mut body).ok()?;
    Some(body)
}
