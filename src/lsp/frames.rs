//! tower-lsp ends at the first frame that it can't decode, so it is given none.

use std::io::{BufRead, Read};

use serde_json::json;
use tower_lsp::jsonrpc::{Error, Request, Response};

use super::guard::REFUSAL_METHOD;
use crate::limits::MESSAGE_BYTES;

/// Passes on each frame of `input`: as it is, repaired, or as a request to answer with an error.
pub fn filter(mut input: impl BufRead, mut send: impl FnMut(Vec<u8>)) {
    let mut send =
        |body: &str| send(format!("Content-Length: {}\r\n\r\n{body}", body.len()).into_bytes());
    while let Some(length) = next_length(&mut input) {
        if length > MESSAGE_BYTES as u64 {
            // The length may be a lie, so the body is passed over only up to the next header.
            let message = format!(
                "The message is larger than the limit of {} MiB.",
                MESSAGE_BYTES >> 20
            );
            send(&refusal(Error {
                message: message.into(),
                ..Error::invalid_request()
            }));
            continue;
        }
        let mut body = Vec::with_capacity(length.min(1 << 16) as usize);
        if input.by_ref().take(length).read_to_end(&mut body).is_err() {
            break;
        }
        // Text is repaired, since a dropped edit would put every later one in the wrong place.
        let body = replace_lone_surrogates(String::from_utf8_lossy(&body).into_owned());
        match serde_json::from_str::<Request>(&body) {
            Err(_) if serde_json::from_str::<Response>(&body).is_ok() => send(&body),
            Err(error) if error.is_data() => send(&refusal(Error::invalid_request())),
            Err(_) => send(&refusal(Error::parse_error())),
            // serde also takes an array for a struct.
            Ok(_) if !body.trim_start().starts_with('{') => {
                send(&refusal(Error::invalid_request()))
            }
            Ok(_) => send(&body),
        }
    }
    send(r#"{"jsonrpc":"2.0","method":"exit"}"#);
}

fn refusal(error: Error) -> String {
    json!({"jsonrpc": "2.0", "id": null, "method": REFUSAL_METHOD, "params": error}).to_string()
}

/// Reads to the end of the next headers that have a length, past any garbage before them.
fn next_length(input: &mut impl BufRead) -> Option<u64> {
    const CHUNK: u64 = 4096;
    const KEPT: usize = 64;
    let (mut line, mut length) = (Vec::new(), None);
    loop {
        input
            .by_ref()
            .take(CHUNK)
            .read_until(b'\n', &mut line)
            .ok()
            .filter(|&read| read > 0)?;
        if !line.ends_with(b"\n") {
            line.drain(..line.len().saturating_sub(KEPT));
            continue;
        }
        let header = String::from_utf8_lossy(&line)
            .trim_end()
            .to_ascii_lowercase();
        line.clear();
        match header
            .rsplit_once("content-length:")
            .map(|(_, digits)| digits.trim_start())
        {
            Some(digits)
                if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) =>
            {
                length = Some(digits.parse().unwrap_or(u64::MAX));
            }
            _ if header.is_empty() && length.is_some() => return length,
            _ => {}
        }
    }
}

/// JavaScript clients can send half of a pair. U+FFFD is as wide, so later positions hold.
fn replace_lone_surrogates(mut json: String) -> String {
    let unit = |json: &str, at: usize| {
        u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok()
    };
    let mut next = 0;
    while let Some(at) = json
        .as_bytes()
        .get(next..)
        .and_then(|rest| memchr::memchr(b'\\', rest))
        .map(|at| next + at)
    {
        next = at + 2;
        match unit(&json, at) {
            Some(0xd800..0xdc00) if matches!(unit(&json, at + 6), Some(0xdc00..0xe000)) => {
                next = at + 12
            }
            Some(0xd800..0xe000) => json.replace_range(at + 2..at + 6, "fffd"),
            _ => {}
        }
    }
    json
}
