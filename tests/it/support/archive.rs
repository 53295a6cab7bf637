//! Writes synthetic `.vdf` archives and `.MSB` models.

use std::collections::BTreeMap;

pub const HEADER_BYTES: usize = 296;
pub const ENTRY_BYTES: usize = 80;
const BLOCK_BYTES: usize = 8192;

#[derive(Clone, Copy, PartialEq)]
pub enum Packing {
    Plain,
    Zipped,
}

#[derive(Default)]
struct Tree<'a> {
    folders: BTreeMap<&'a str, Tree<'a>>,
    files: Vec<(&'a str, &'a [u8])>,
}

struct Entry<'a> {
    name: &'a str,
    /// A folder's first entry, or where a file starts after the catalog.
    offset: usize,
    size: Option<usize>,
    is_last: bool,
}

fn numbers<const N: usize>(numbers: [usize; N]) -> Vec<u8> {
    numbers.map(|number| (number as u32).to_le_bytes()).concat()
}

/// Each file is a path with `/` in it, and its bytes. A later archive has a higher `time`.
pub fn archive(files: &[(impl AsRef<str>, Vec<u8>)], packing: Packing, time: usize) -> Vec<u8> {
    let mut root = Tree::default();
    for (path, bytes) in files {
        let mut steps = path.as_ref().split('/');
        let name = steps.next_back().unwrap();
        let folder = steps.fold(&mut root, |tree, step| {
            tree.folders.entry(step).or_default()
        });
        folder.files.push((name, bytes));
    }
    let (mut entries, mut data) = (Vec::new(), Vec::new());
    add_folder(&root, packing, &mut entries, &mut data);

    let format = if packing == Packing::Zipped {
        0xA0
    } else {
        0x50
    };
    let mut bytes = format!("{:\u{1a}<256}PSVDSC_V2.00\n\r\n\r", "SYNTHETIC").into_bytes();
    bytes.extend(numbers([
        entries.len(),
        files.len(),
        time,
        data.len(),
        HEADER_BYTES,
        format,
    ]));
    for entry in &entries {
        let last = usize::from(entry.is_last) << 30;
        bytes.extend(format!("{:64}", entry.name.to_uppercase()).bytes());
        bytes.extend(numbers(match entry.size {
            Some(size) => [
                HEADER_BYTES + entries.len() * ENTRY_BYTES + entry.offset,
                size,
                last,
                0x20,
            ],
            None => [entry.offset, 0, 1 << 31 | last, 0],
        }));
    }
    [bytes, data].concat()
}

fn add_folder<'a>(
    tree: &Tree<'a>,
    packing: Packing,
    entries: &mut Vec<Entry<'a>>,
    data: &mut Vec<u8>,
) {
    let first = entries.len();
    let entry = |name, offset, size| Entry {
        name,
        offset,
        size,
        is_last: false,
    };
    entries.extend(tree.folders.keys().map(|name| entry(name, 0, None)));
    for &(name, bytes) in &tree.files {
        entries.push(entry(name, data.len(), Some(bytes.len())));
        data.extend(if packing == Packing::Zipped {
            zipped(bytes)
        } else {
            bytes.to_vec()
        });
    }
    entries.last_mut().unwrap().is_last = true;
    for (index, folder) in tree.folders.values().enumerate() {
        entries[first + index].offset = entries.len();
        add_folder(folder, packing, entries, data);
    }
}

fn zipped(bytes: &[u8]) -> Vec<u8> {
    let mut file = numbers([bytes.len(), BLOCK_BYTES, bytes.len().div_ceil(BLOCK_BYTES)]);
    for block in bytes.chunks(BLOCK_BYTES) {
        let packed = miniz_oxide::deflate::compress_to_vec_zlib(block, 1);
        file.extend(numbers([block.len(), packed.len(), BLOCK_BYTES]));
        file.extend(packed);
    }
    file
}

/// A model whose attack has this last frame and hits at these, and whose parade is an alias of it.
pub fn model(last_frame: usize, hits: &str) -> Vec<u8> {
    let head = |name: &str, source: &str| {
        [
            name.as_bytes(),
            b"\n",
            &numbers([1]),
            b"\n",
            &[0; 8],
            b"M.\n",
            source.as_bytes(),
            b"\nF\n",
        ]
        .concat()
    };
    let frames = [
        numbers([1, last_frame]),
        25f32.to_le_bytes().into(),
        vec![0; 8],
    ]
    .concat();
    let chunks = [
        (0xF000u16, [&numbers([1])[..], b"SYNTHETIC\n"].concat()),
        (
            0xF520,
            [head("S_FISTATTACK", "SYNTHETIC.ASC"), frames].concat(),
        ),
        (
            0xF5A3,
            [
                &numbers([0])[..],
                b"DEF_OPT_FRAME\n",
                hits.as_bytes(),
                b"\n",
            ]
            .concat(),
        ),
        (0xF530, head("T_FISTPARADE_0", "S_FISTATTACK")),
    ];
    let chunk = |(kind, bytes): (u16, Vec<u8>)| {
        [kind.to_le_bytes().into(), numbers([bytes.len()]), bytes].concat()
    };
    chunks.map(chunk).concat()
}
