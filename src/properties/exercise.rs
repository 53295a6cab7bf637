//! Asks every feature about a text, and checks that each answer lies within it.

use std::sync::Arc;

use crate::daedalus::SrcList;
use crate::gothic::content::{Content, ContentScript, Listing};
use crate::gothic::engine::Compilation;
use crate::gothic::fights::Fights;
use crate::gothic::views::json::{Subjects, json};
use crate::gothic::{self, FightScript, Project, Scope, Sources};
use crate::ide::{Analysis, Finding, Findings, Levels, Symbol, allow_comment};
use crate::redguard::patch::{Base, CheckedStack, Layer, Listed, Patch, PatchFile};
use crate::redguard::{self, Combat};
use crate::text::{Columns, Edit, Source, Span, apply_edits};

pub fn combat(text: &str) -> Combat {
    Combat::new(Source::new("COMBAT.INI", text), Arc::default())
}

pub fn patch(original: Option<&str>, file: &Arc<Source>) -> Patch {
    let base = Base {
        original: original.map(|text| combat(text).ini),
        ..Base::default()
    };
    let layer = Layer {
        name: "Mine".into(),
        patch: Arc::new(PatchFile::parse(file.clone(), false)),
        listed: Listed::On,
    };
    let stack = CheckedStack::new(base, vec![layer]).unwrap();
    Patch::new(&Arc::new(stack), file).unwrap()
}

pub fn project(
    scope: Scope,
    script: &Arc<Source>,
    list: Option<SrcList>,
    content: Option<Arc<ContentScript>>,
) -> Project {
    let (scripts, lists) = (
        vec![Arc::new(FightScript::parse(script.clone()))],
        list.map(Arc::new).into_iter().collect(),
    );
    let content = Arc::new(Content::new(Vec::from_iter(content), Listing::default()));
    let sources = Sources {
        scope,
        lists,
        scripts,
        ..Sources::default()
    };
    let compilation = Arc::new(Compilation::new(sources, || content.guess_game()));
    Project {
        content,
        ..Project::without_content(compilation)
    }
}

pub fn findings(analysis: &dyn Analysis) -> Vec<Finding> {
    let levels = Levels::new();
    let mut findings = Findings::new(&levels, analysis.allows());
    analysis.check(&mut findings);
    findings.add_unused_allows(crate::project::rules());
    findings.finish()
}

/// `stride` is the distance between the cursors that are tried.
pub fn redguard(original: &str, changes: &str, stride: usize) {
    let plain = combat(original);
    everything(&plain, plain.file(), stride);
    assert!(redguard::views::show::json(&plain).is_object());
    assert!(!redguard::views::show::tables(&plain).is_empty());
    let file = Source::new("INI Changes.txt", changes);
    for original in [Some(original), None] {
        everything(&patch(original, &file), &file, stride);
    }
}

/// `other` is read as a list and as a content script.
pub fn gothic(script: &str, other: &str, stride: usize) {
    let [script, list, content] = [("FAI_A.d", script), ("Fight.src", other), ("Npc.d", other)]
        .map(|(path, text)| Source::new(path, text));
    let scope = [Scope::Whole, Scope::Lone, Scope::Stray][other.len() % 3];
    let project = project(
        scope,
        &script,
        Some(SrcList::parse(list.clone())),
        Some(ContentScript::parse(content.clone())),
    );
    [script, list, content]
        .iter()
        .for_each(|file| everything(&project, file, stride));
    let fights = Fights::new(&project);
    let opponent = fights.opponent().ok().flatten().map(|it| it.npc);
    let subjects = Subjects::all(&fights);
    let name_of = |path: &std::path::Path| path.display().to_string();
    assert!(!json(&fights, &subjects, opponent.as_deref(), Vec::new(), name_of).is_empty());
    assert!(!gothic::views::show::tables(&project).is_empty());
}

#[track_caller]
fn assert_within(file: &Source, span: Span) {
    assert!(file.text().get(span.range()).is_some(), "{span:?}");
    file.position(span.end, Columns::Utf16);
}

/// They can be applied together, and insert only ASCII.
fn assert_sound(edits: &[Edit]) {
    for first in edits {
        apply_edits(
            first.place.file.text(),
            edits
                .iter()
                .filter(|edit| edit.place.file.key == first.place.file.key),
        );
    }
    assert!(edits.iter().all(|edit| edit.text.is_ascii()), "{edits:?}");
}

fn assert_nested(file: &Source, symbols: &[Symbol], parent: Span) {
    for symbol in symbols {
        assert_within(file, symbol.span);
        assert!(
            !symbol.name.trim().is_empty()
                && parent.contains(symbol.span)
                && symbol.span.contains(symbol.selection),
            "{symbol:?}"
        );
        assert_nested(file, &symbol.children, symbol.span);
    }
}

fn everything(analysis: &dyn Analysis, file: &Arc<Source>, stride: usize) {
    let whole = Span::new(0, file.text().len());
    for finding in findings(analysis) {
        finding
            .cause
            .iter()
            .map(|(cause, _)| cause)
            .chain([&finding.place])
            .for_each(|place| assert_within(&place.file, place.span));
        finding
            .fixes
            .iter()
            .chain([&allow_comment(&finding, ";")])
            .for_each(|fix| assert_sound(&fix.edits));
    }
    let tidied = apply_edits(
        file.text(),
        &analysis.format(file, "\t").unwrap_or_default(),
    );
    let solid = |text: &str| text.replace(|c: char| c.is_ascii_whitespace(), "");
    assert_eq!(solid(&tidied), solid(file.text()));
    assert_nested(file, &analysis.outline(file), whole);
    let spans = analysis
        .hints(file, whole)
        .into_iter()
        .map(|hint| Span::at(hint.offset))
        .chain(analysis.folds(file));
    let spans = spans
        .chain(analysis.lenses(file).into_iter().map(|lens| lens.span))
        .chain(analysis.links(file).into_iter().map(|link| link.span));
    spans.for_each(|span| assert_within(file, span));
    assert!(
        analysis
            .tokens(file)
            .iter()
            .all(|token| !file[token.span].contains(['\r', '\n']))
    );

    // As a client's positions are, these are never within a character or a line end.
    let cursors = (0..=whole.end)
        .rev()
        .step_by(stride)
        .filter(|&offset| file.text().is_char_boundary(offset));
    for offset in
        cursors.map(|offset| file.offset(file.position(offset, Columns::Utf8), Columns::Utf8))
    {
        let spans = analysis
            .hover(file, offset)
            .map(|hover| hover.span)
            .into_iter()
            .chain(analysis.rename_target(file, offset));
        for span in spans {
            assert_within(file, span);
            assert!(
                span.touches(offset) || file.line(offset).contains(span),
                "{span:?} is far from {offset}"
            );
        }
        for item in analysis.completions(file, offset) {
            assert!(
                file.text().get(item.replaces.range()).is_some()
                    && item.replaces.touches(offset)
                    && item.insert.plain.is_ascii(),
                "{item:?}"
            );
        }
        analysis.signature(file, offset);
        for action in analysis.actions(file, offset) {
            assert_sound(&action.edits().unwrap_or_default());
        }
        let places = analysis
            .references(file, offset)
            .into_iter()
            .map(|found| found.place)
            .chain(analysis.definition(file, offset));
        places.for_each(|place| assert_within(&place.file, place.span));
        ["3", "Other"].iter().for_each(|name| {
            assert_sound(&analysis.rename(file, offset, name).unwrap_or_default())
        });
    }
}
