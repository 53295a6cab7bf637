//! Files as people and their editors save them give the clean file's result.

use encoding_rs::{Encoding, UTF_8, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};
use serde_json::Value;

use crate::support::*;

fn each_line(text: &str, change: impl Fn(&str) -> String) -> Vec<u8> {
    text.lines()
        .map(|line| change(line) + "\n")
        .collect::<String>()
        .into()
}

fn commented(text: &str, comment: &str, encoding: &'static Encoding) -> Vec<u8> {
    encoding
        .encode(&String::from_utf8(each_line(text, |line| format!("{line} {comment}"))).unwrap())
        .0
        .into()
}

/// `text` is ASCII with LF, and `marker` starts a comment in it.
fn forms(text: &str, marker: &str) -> Vec<(&'static str, Vec<u8>)> {
    let comment = |words, encoding| commented(text, &format!("{marker} {words}"), encoding);
    vec![
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("BOM", format!("\u{feff}{text}").into()),
        ("upper case", text.to_uppercase().into()),
        ("lower case", text.to_lowercase().into()),
        (
            "blanks",
            each_line(text, |line| {
                format!(
                    " \t{}\t ",
                    line.replace('=', "\t= ")
                        .replace('[', "[ ")
                        .replace(']', " ]")
                )
            }),
        ),
        ("no last newline", text.trim_end().into()),
        ("DOS end mark", format!("{text}\x1a").into()),
        (
            "DOS end mark on the last line",
            format!("{}\x1a\r\n", text.trim_end()).into(),
        ),
        ("Windows-1252", comment("Größe… = [ÿ]", WINDOWS_1252)),
        ("Windows-1250", comment("Źdźbło", WINDOWS_1250)),
        ("Windows-1251", comment("Ёж и яд", WINDOWS_1251)),
        ("UTF-8", comment("à Å 😀 \u{2028}", UTF_8)),
    ]
}

fn outcome(folder: &Folder) -> (String, Vec<(Value, Value)>) {
    let findings = items(&folder.findings())
        .iter()
        .map(|finding| (finding["rule"].clone(), finding["line"].clone()))
        .collect();
    let shown = folder.show(".").to_string().to_lowercase();
    (shown.replace(|c: char| !c.is_ascii(), "?"), findings)
}

#[test]
fn each_form_gives_the_clean_result() {
    for (name, marker) in [("redguard/faulty", ";"), ("gothic2", "//")] {
        let folder = Folder::fixture(name);
        let clean = outcome(&folder);
        let ascii = |path: &str| {
            folder
                .read(path)
                .replace("\r\n", "\n")
                .replace(|c: char| !c.is_ascii(), "?")
        };
        let files: Vec<_> = folder
            .files()
            .into_iter()
            .filter(|path| !path.ends_with(".toml"))
            .map(|path| (forms(&ascii(&path), marker), path))
            .collect();
        for form in 0..files[0].0.len() {
            files
                .iter()
                .for_each(|(forms, path)| folder.write(path, &forms[form].1));
            assert_eq!(outcome(&folder), clean, "{name}: {}", files[0].0[form].0);
        }
    }
}

#[test]
fn utf16_gets_a_message_that_says_how_to_save() {
    let cases = [
        ("redguard/faulty", "COMBAT.INI"),
        ("gothic1", "_Intern/FIGHT.D"),
        ("gothic1", "FIGHT.SRC"),
    ];
    for ((name, path), to_bytes) in
        cases
            .into_iter()
            .zip([u16::to_le_bytes, u16::to_be_bytes, u16::to_le_bytes])
    {
        let folder = Folder::fixture(name);
        let text = folder.read(path);
        folder.write(
            path,
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(to_bytes)
                .collect::<Vec<_>>(),
        );
        let findings = folder.run(&["check", "--format", "json"]).exits(1).json();
        assert_eq!(texts(&findings, "/rule"), ["unreadable-file"], "{path}");
        assert_has(
            &(texts(&findings, "/message").concat() + &folder.run(&["show"]).exits(2).stderr),
            &["UTF-16", "ANSI"],
        );
        assert_eq!(
            Client::start(&folder).open_as(path, &text)[0]["code"],
            "unreadable-file"
        );
    }
}
