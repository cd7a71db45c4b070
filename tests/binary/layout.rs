//! The map in `docs/architecture.md` is the rule: imports point down it, and never up.

use std::collections::BTreeSet;
use std::fs::read_to_string;
use std::path::Path;

use regex::Regex;

use crate::rig::files_below;

/// The modules of each row, from the top.
fn rows() -> Vec<Vec<String>> {
    let (page, place) = (read_to_string("docs/architecture.md").unwrap(), Regex::new(r"`src/(\w+)").unwrap());
    let first_cells =
        page.lines().filter(|line| line.starts_with("| `src/")).filter_map(|line| line.split('|').nth(1));
    first_cells.map(|cell| place.captures_iter(cell).map(|found| found[1].to_owned()).collect()).collect()
}

/// The first name of each path from the crate's root. `depth` is how many `super`s lead there.
fn imports(source: &str, depth: usize) -> BTreeSet<String> {
    let from_the_root =
        Regex::new(&format!(r"(?:\bcrate::|(?m:^use )(?:super::){{{depth}}})(\w+|\{{[^;]*\}})")).unwrap();
    let inner = Regex::new(r"::\{[^{}]*\}|::\w+").unwrap();
    let firsts = |path: &str| -> Vec<String> {
        let listed = inner.replace_all(path, "").replace(['{', '}'], "");
        listed.split(',').map(|name| name.trim().to_owned()).filter(|name| !name.is_empty()).collect()
    };
    let code: Vec<&str> = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    from_the_root.captures_iter(&code.join("\n")).flat_map(|found| firsts(&found[1])).collect()
}

/// What the root exports, such as `Agent`, is in no row, and so only the top row may use it by that path.
fn pointing_up(rows: &[Vec<String>], file: &Path, source: &str) -> Vec<String> {
    let row_of = |module: &str| rows.iter().position(|row| row.iter().any(|name| name == module));
    let path = file.strip_prefix("src").unwrap().with_extension("");
    let module = path.iter().next().unwrap().to_str().unwrap();
    let own = row_of(module).unwrap_or_else(|| panic!("`{module}` is missing from the map"));
    let depth = path.iter().filter(|part| *part != "mod").count();
    imports(source, depth).into_iter().filter(|import| row_of(import).unwrap_or(0) < own).collect()
}

#[test]
fn no_import_points_up_the_map() {
    let rows = rows();
    let sources = files_below(Path::new("src"))
        .into_iter()
        .filter(|file| file.extension().is_some_and(|end| end == "rs"));
    let faults: Vec<_> = (sources.filter(|file| !file.ends_with("lib.rs")))
        .map(|file| (pointing_up(&rows, &file, &read_to_string(&file).unwrap()), file))
        .filter(|(imports, _)| !imports.is_empty())
        .collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn an_import_that_points_up_is_caught_in_any_spelling() {
    let caught = |source: &str| pointing_up(&rows(), Path::new("src/sight/reader.rs"), source);
    assert!(caught("use crate::domain::{Rect, words::fold};\nuse super::pixels;").is_empty());
    assert_eq!(caught("let it = crate::skill::advance(now);"), ["skill"]);
    assert_eq!(caught("use crate::{domain::{Rect, Word},\n    verify::Finder};"), ["verify"]);
    assert_eq!(caught("use super::super::ground::Query;"), ["ground"]);
    assert_eq!(caught("use crate::Agent;"), ["Agent"]);
}
