//! A spreadsheet's header and records, found among whatever else it holds.

use std::collections::BTreeSet;
use std::path::Path;

use super::dialect::{decoded, leaves_a_quote_open, records};
use crate::domain::{Error, Result};
use crate::task::spelling::name_key;

const LARGEST_BYTES: u64 = 32 << 20;
const MOST_ROWS: usize = 100_000;
const MOST_COLUMNS: usize = 1000;
const MOST_CELLS: usize = 2_000_000;
const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// A title and notes may stand above the header.
const LINES_BEFORE_THE_HEADER: usize = 30;
const TOTALS: [&str; 5] = ["total", "totals", "subtotal", "grandtotal", "sum"];
const FORMULA_ERRORS: [&str; 8] =
    ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#SPILL!", "#VALUE!"];

#[derive(Debug, PartialEq)]
pub struct Sheet {
    pub delimiter: u8,
    pub header: Vec<String>,
    /// Each with its line in the file, and as many cells as the header.
    pub rows: Vec<(u64, Vec<String>)>,
}

impl Sheet {
    /// The header is the first row to name most of the `wanted` columns.
    pub fn read(path: &Path, wanted: &BTreeSet<String>) -> Result<Self> {
        let bytes = crate::files::read(path, LARGEST_BYTES)
            .map_err(|why| Error::new(format!("Cannot read {}: {why}", path.display()), "Check its path"))?;
        Self::parse(&bytes, &path.display().to_string(), wanted)
    }

    fn parse(bytes: &[u8], file: &str, wanted: &BTreeSet<String>) -> Result<Self> {
        let text = decoded(bytes)
            .ok_or_else(|| Error::new(format!("{file} is not text"), "Save it as \"CSV UTF-8\""))?;
        let too_large = || {
            let problem =
                format!("{file} has over {MOST_ROWS} rows, {MOST_COLUMNS} columns or {MOST_CELLS} cells");
            Error::new(problem, "Split it")
        };
        if DELIMITERS
            .iter()
            .any(|delimiter| text.bytes().filter(|byte| byte == delimiter).count() > MOST_CELLS)
        {
            return Err(too_large());
        }
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let wanted: BTreeSet<String> = wanted.iter().map(|name| name_key(name)).collect();
        let Some((delimiter, above, mut header)) = find_header(&text, &wanted) else {
            let names = Vec::from_iter(wanted).join(", ");
            return Err(Error::new(
                format!("{file} has no column that the task uses"),
                format!("Head the columns with these: {names}"),
            ));
        };
        header.truncate(header.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        if header.len() > MOST_COLUMNS {
            return Err(too_large());
        }
        let is_twice = |name: &&String| header.iter().filter(|cell| name_key(cell) == **name).count() > 1;
        if let Some(name) = wanted.iter().find(is_twice) {
            return Err(Error::new(format!("{file} has two columns for `{name}`"), "Rename one"));
        }
        let used: Vec<bool> = header.iter().map(|cell| wanted.contains(&name_key(cell))).collect();
        let mut rows = Vec::new();
        for (line, mut cells) in records(&text, delimiter).skip(above + 1) {
            if rows.len() >= MOST_ROWS.min(MOST_CELLS / header.len()) {
                return Err(too_large());
            } else if cells.iter().skip(header.len()).any(|cell| !cell.is_empty()) {
                let mend = format!(
                    "Put a value that holds {:?} in double quotes, or head the column",
                    char::from(delimiter)
                );
                return Err(Error::new(
                    format!("{file}, line {line}: There are more cells than headings"),
                    mend,
                ));
            }
            cells.resize(header.len(), String::new());
            if let Some(why) = why_it_is_no_record(&cells, &used) {
                return Err(Error::new(
                    format!("{file}, line {line}: {why}"),
                    "Mend the row, or take it out",
                ));
            }
            // Sheets that were joined repeat their header.
            rows.extend((cells != header).then_some((line, cells)));
        }
        match rows.last() {
            None => Err(Error::new(format!("{file} has no rows under its header"), "Add some")),
            Some((line, _)) if leaves_a_quote_open(&text, delimiter) => {
                Err(Error::new(format!("{file}, line {line}: A double quote is never closed"), "Close it"))
            }
            _ => Ok(Self { delimiter, header, rows }),
        }
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        self.header.iter().position(|cell| name_key(cell) == name_key(name))
    }

    /// Those of the columns that are not `wanted`.
    pub fn headings_beside(&self, wanted: &BTreeSet<String>) -> Vec<&str> {
        let keys: BTreeSet<String> = wanted.iter().map(|name| name_key(name)).collect();
        let headings = self.header.iter().map(String::as_str);
        headings.filter(|heading| !heading.is_empty() && !keys.contains(&name_key(heading))).collect()
    }
}

/// The delimiter, how many rows stand above the header, and its cells. `wanted` are column keys.
fn find_header(text: &str, wanted: &BTreeSet<String>) -> Option<(u8, usize, Vec<String>)> {
    let mut best = None;
    for delimiter in DELIMITERS {
        for (above, (_, cells)) in records(text, delimiter).take(LINES_BEFORE_THE_HEADER).enumerate() {
            let named =
                wanted.iter().filter(|name| cells.iter().any(|cell| name_key(cell) == **name)).count();
            let merit = (named, std::cmp::Reverse(above), cells.len());
            if named > 0 && best.as_ref().is_none_or(|(most, _)| merit > *most) {
                best = Some((merit, (delimiter, above, cells)));
            }
        }
    }
    best.map(|(_, header)| header)
}

/// Totals, units and the errors of formulas would be typed into the application like any other values.
fn why_it_is_no_record(cells: &[String], used: &[bool]) -> Option<String> {
    let values = || cells.iter().zip(used).filter_map(|(cell, used)| used.then_some(cell));
    let first = cells.iter().find(|cell| !cell.is_empty())?;
    if let Some(error) = values().find(|cell| FORMULA_ERRORS.contains(&cell.as_str())) {
        Some(format!("A cell holds the error {error}"))
    } else if TOTALS.contains(&name_key(first).as_str()) && cells.iter().any(String::is_empty) {
        Some("The row looks like a total".into())
    } else if values().all(|cell| cell.is_empty() || cell.chars().all(|mark| "$€£¥%()[]`-".contains(mark)))
    {
        Some("The row has no value that the task uses".into())
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::collect::rows::dialect::written;

    fn parse(bytes: &[u8]) -> Result<Sheet> {
        Sheet::parse(bytes, "staff.csv", &["first_name".to_owned(), "code".to_owned()].into())
    }

    #[test]
    fn every_way_of_saving_gives_the_same_rows() {
        let utf16 = "\u{feff}First name\tCode\r\nZoë, B\t007\r\n"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>();
        let saved: [&[u8]; 5] = [
            "first_name,code\n\"Zoë, B\",007".as_bytes(),
            b"sep=;\r\nStaff, by code;;\r\n;;\r\nFirst Name ;CODE;\r\nZo\xeb, B ;'007;\r\n;;\r\n",
            "\u{feff}\"FirstName\",\"Code\"\r\"Zoë, B\",\"=\"\"007\"\"\"\rFirstName,Code\r".as_bytes(),
            "first name|code\n\nZoë, B|007\n".as_bytes(),
            &utf16,
        ];
        for bytes in saved {
            let sheet = parse(bytes).unwrap();
            assert_eq!((sheet.column("first_name"), sheet.rows.len()), (Some(0), 1), "{sheet:?}");
            assert_eq!(sheet.rows[0].1, ["Zoë, B", "007"]);
        }
    }

    #[test]
    fn what_would_be_misread_is_refused_with_its_line() {
        for (bytes, words) in [
            (&b"code,first name\n1,Ada\n\n2,Quill, Bo\n"[..], "line 4: There are more cells"),
            (b"code,first name\n1,\"Ada\n2,Bo\n", "line 2: A double quote"),
            (b"code,Code\n1,2\n", "two columns"),
            (b"1,Ada\n", "staff.csv has no column"),
            (b"first name,code,fee\nAda,1,5\nTotal:,,5\n", "line 3: The row looks like a total"),
            (b"first name,code\n,$\nAda,1\n", "line 2: The row has no value"),
            (b"first name,code\nAda,#N/A\n", "the error #N/A"),
            (b"PK\x03\x04\0\0", "not text"),
        ] {
            let fault = parse(bytes).unwrap_err().to_string();
            assert!(fault.contains(words), "{fault}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn written_cells_are_no_formulas_and_read_back(cell in "[-=+@0a-cé\"][-=+@0-9é\",;\t\n ]{0,6}[0-9z]", delimiter in 0..4usize) {
            let rows = [vec!["code".to_owned(), "b".to_owned()], vec![cell, "x".to_owned()]];
            let bytes = written(DELIMITERS[delimiter], rows.iter());
            prop_assert!(!bytes.split(|byte| *byte == b'\n').nth(1).unwrap()[1..].starts_with(b"="));
            prop_assert_eq!(&parse(&bytes).unwrap().rows[0].1, &rows[1]);
        }

        #[test]
        fn any_bytes_give_rows_or_an_error(bytes in prop::collection::vec(prop::sample::select(&b"\"\n\r,;\xff\xfea"[..]), 0..40)) {
            if let Ok(sheet) = parse(&[b"code\n", &bytes[..]].concat()) {
                prop_assert!(sheet.rows.iter().all(|(_, cells)| cells.len() == sheet.header.len()));
            }
        }
    }
}
