//! A finding with its lines, as rustc prints one.

use annotate_snippets::{Annotation, AnnotationKind, Level, Renderer, Snippet};

use crate::cli::Console;
use crate::cli::console::harmless;
use crate::ide::{Finding, Safety, Severity};
use crate::text::{Place, Span};

/// Bytes shown of a span and of what follows it, so that one endless line can't make every finding as long.
const MOST_BYTES: usize = 400;

pub fn snippet(finding: &Finding, console: &Console) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Hint => Level::NOTE.with_name("hint"),
    };
    let (place, cause) = (&finding.place, finding.cause.as_ref());
    let primary = (place, AnnotationKind::Primary, None);
    let context =
        cause.map(|(place, label)| (place, AnnotationKind::Context, Some(label.as_str())));
    let snippets = match context {
        Some(context) if is_near(place, context.0) => vec![excerpt(&[primary, context], console)],
        _ => [primary]
            .into_iter()
            .chain(context)
            .map(|mark| excerpt(&[mark], console))
            .collect(),
    };
    let help = finding.fixes.first().map(|fix| {
        let how = match fix.safety {
            Safety::Safe => "--fix",
            Safety::Unsafe => "--fix --unsafe-fixes",
            Safety::Manual => "in an editor",
        };
        Level::HELP
            .with_name("fix")
            .message(format!("{} ({how})", harmless(&fix.title)))
    });
    let group = level
        .primary_title(harmless(&finding.message))
        .id(finding.rule.name)
        .elements(snippets)
        .elements(help);
    let renderer = if console.wants_colour() {
        Renderer::styled()
    } else {
        Renderer::plain()
    };
    renderer.render(&[group]) + "\n\n"
}

fn is_near(a: &Place, b: &Place) -> bool {
    a.file.key == b.file.key && a.span.cover(b.span).len() <= MOST_BYTES
}

/// Only the lines concerned are handed over, since the renderer reads all that it gets.
fn excerpt<'a>(
    marks: &[(&'a Place, AnnotationKind, Option<&'a str>)],
    console: &Console,
) -> Snippet<'a, Annotation<'a>> {
    let file = &marks[0].0.file;
    let boundary = |from: usize| {
        (0..=from)
            .rfind(|&at| file.text().is_char_boundary(at))
            .unwrap_or(0)
    };
    let marked = marks
        .iter()
        .map(|(place, ..)| place.span)
        .fold(marks[0].0.span, Span::cover);
    let start = file
        .full_line(marked.start)
        .start
        .max(boundary(marked.start.saturating_sub(10 * MOST_BYTES)));
    let end = boundary(
        file.line(marked.end)
            .end
            .max(marked.end)
            .min(marked.start + 2 * MOST_BYTES),
    );
    let annotations = marks.iter().map(|&(place, kind, label)| {
        kind.span(place.span.start.min(end) - start..place.span.end.min(end) - start)
            .label(label.map(harmless))
    });
    // The renderer knows LF and CRLF, but not a lone CR.
    let text = &file[Span::new(start, end)];
    let text = if text.contains("\r\n") {
        harmless(text)
    } else {
        harmless(&text.replace('\r', "\n"))
    };
    Snippet::source(text)
        .line_start(file.line_number(start) + 1)
        .path(console.name(&file.path))
        .annotations(annotations)
}
