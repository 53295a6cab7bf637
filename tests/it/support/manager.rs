//! What Redguard Mod Manager does, written apart from our model of it and as plainly as it can be.

type Sections = Vec<(String, Vec<String>)>;

/// The COMBAT.INI that the game gets.
pub fn apply(original: &str, patches: &[&str]) -> String {
    let blocks: Vec<_> = patches
        .iter()
        .flat_map(|patch| combat_blocks(patch))
        .collect();
    if blocks.is_empty() {
        return original.into();
    }
    let mut file = sections(original.lines().collect());
    for (name, lines) in blocks.into_iter().flat_map(sections) {
        let Some((_, existing)) = file.iter_mut().find(|(other, _)| *other == name) else {
            file.push((name, lines));
            continue;
        };
        let mut values = Vec::new();
        for (key, value) in existing
            .iter()
            .chain(&lines)
            .filter_map(|line| line.split_once('='))
        {
            put(&mut values, key.trim(), value.trim().to_owned());
        }
        *existing = values
            .iter()
            .map(|(key, value)| format!("{key} = {value}"))
            .collect();
    }
    let written = file
        .iter()
        .map(|(name, lines)| format!("[{name}]\n{}\n", lines.join("\n")));
    written.collect()
}

fn combat_blocks(patch: &str) -> Vec<Vec<&str>> {
    let (mut blocks, mut name, mut lines) = (Vec::new(), None, Vec::new());
    for line in patch.lines().filter(|line| !line.trim().is_empty()) {
        if line.starts_with(' ') {
            lines.push(line);
        } else if let Some(earlier) = name.replace(line.trim()) {
            blocks.push((Some(earlier), std::mem::take(&mut lines)));
        }
    }
    blocks.push((name, lines));
    blocks.retain(|(name, _)| *name == Some("COMBAT.INI"));
    blocks.into_iter().map(|(_, lines)| lines).collect()
}

fn sections(lines: Vec<&str>) -> Sections {
    let (mut sections, mut current) = (Sections::new(), None);
    for line in lines.into_iter().map(str::trim) {
        if line.starts_with('[') {
            current = Some(put(
                &mut sections,
                &line.replace(['[', ']'], ""),
                Vec::new(),
            ));
        } else if let Some(index) = current {
            sections[index].1.push(line.into());
        }
    }
    sections
}

/// Replaces a value in its place, or adds it last. Gives that place.
fn put<T>(map: &mut Vec<(String, T)>, key: &str, value: T) -> usize {
    let index = map
        .iter()
        .position(|(other, _)| other == key)
        .unwrap_or(map.len());
    map.splice(index..map.len().min(index + 1), [(key.to_owned(), value)]);
    index
}
