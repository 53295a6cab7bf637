//! For people without an editor of ours: the report in a browser, and `check --watch`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::support::*;

/// Runs the program with a browser that only keeps the page which it is given.
#[cfg(target_os = "linux")]
fn with_browser(folder: &Folder, arguments: &[&str]) -> (Run, String) {
    use std::os::unix::fs::symlink;
    let browser = Folder::new(&[]);
    // A link to a program rather than a script, which another test's fork could still hold open for writing.
    symlink("/bin/true", browser.path("xdg-open")).unwrap();
    let run = Run::of(
        folder
            .command(BINARY)
            .args(arguments)
            .env("PATH", browser.path(""))
            .env("TMPDIR", browser.path("")),
    );
    let page = browser
        .files()
        .first()
        .map(|page| String::from_utf8(browser.bytes(page)).unwrap());
    (run, page.unwrap_or_default())
}

#[cfg(target_os = "linux")]
#[test]
fn a_dropped_mod_opens_its_report() {
    let folder = Folder::fixture("gothic2");
    let (files, script) = (folder.files(), folder.path("FAI/FAI_Tusker.d"));
    for arguments in [
        &["."][..],
        &[script.to_str().unwrap()],
        &["report", "--open"],
    ] {
        let (run, page) = with_browser(&folder, arguments);
        assert_has(&run.exits(0).stderr, &["in your browser"]);
        assert!(page.find("slot-gap").unwrap() < page.find("FAI_TUSKER").unwrap());
    }
    assert_eq!(folder.files(), files);
}

#[cfg(target_os = "linux")]
#[test]
fn an_error_about_a_dropped_file_stays_readable() {
    let folder = Folder::new(&[("<b>notes.txt", "")]);
    let (run, page) = with_browser(&folder, &["<b>notes.txt"]);
    assert_has(&run.exits(2).stderr, &["is not a COMBAT.INI"]);
    assert_has(&page, &["&lt;b&gt;notes.txt is not a COMBAT.INI"]);

    let (run, page) = with_browser(&folder, &["chekc"]);
    assert_has(&run.exits(2).stderr, &["Did you mean `check`?"]);
    assert_eq!(page, "");

    folder.write("COMBAT.INI", "[misc]");
    let no_browser = Run::of(
        folder
            .command(BINARY)
            .arg(".")
            .env("PATH", "")
            .env("TMPDIR", folder.path("")),
    );
    assert_has(
        &no_browser.exits(2).stderr,
        &["Open this file in yours", ".html"],
    );
}

#[test]
fn watch_checks_again_on_every_save() {
    let folder = Folder::new(&[("COMBAT.INI", "?")]);
    let mut command = folder.command(BINARY);
    command
        .args(["check", "--watch", "--format", "concise"])
        .stdout(Stdio::null())
        .stderr(Stdio::piped());
    let mut process = command.spawn().unwrap();
    let (output, (sender, lines)) = (
        BufReader::new(process.stderr.take().unwrap()),
        std::sync::mpsc::channel(),
    );
    std::thread::spawn(move || {
        output
            .lines()
            .map_while(Result::ok)
            .try_for_each(|line| sender.send(line))
    });
    let says = |part: &str| {
        std::iter::from_fn(|| lines.recv_timeout(PATIENCE).ok()).any(|line| line.contains(part))
    };

    let mut seen = vec![says("1 file: 1 warning")];
    folder.write("COMBAT.INI", "?\n?");
    seen.push(says("1 file: 2 warnings"));
    folder.write("new/COMBAT.INI", "?");
    seen.push(says("2 files: 3 warnings"));
    folder.write("combat-ls.toml", "typo = 1");
    seen.push(says("no setting `typo`"));
    folder.write("combat-ls.toml", "exclude = ['new']");
    seen.push(says("1 file: 2 warnings"));
    process.kill().unwrap();
    process.wait().unwrap();
    assert_eq!(seen, [true; 5]);
}
