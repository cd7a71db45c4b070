//! CSV as spreadsheets really save it, and as they can safely open it.

use std::borrow::Cow;

/// None where the bytes are no text.
pub fn decoded(bytes: &[u8]) -> Option<Cow<'_, str>> {
    // A byte order mark overrules both.
    let encoding = if str::from_utf8(bytes).is_ok() { encoding_rs::UTF_8 } else { encoding_rs::WINDOWS_1252 };
    let (text, _, is_damaged) = encoding.decode(bytes);
    (!is_damaged && !text.contains('\0')).then_some(text)
}

/// The rows that hold anything, with their lines.
pub fn records(text: &str, delimiter: u8) -> impl Iterator<Item = (u64, Vec<String>)> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let rows = reader.into_records().flatten().map(move |record| {
        // A record's position is that of the blank lines before it.
        let (line, byte) = record.position().map_or((0, 0), |at| (at.line(), at.byte() as usize));
        let blank = text.as_bytes()[byte..].iter().take_while(|byte| **byte == b'\n').count();
        (line + blank as u64, record.iter().map(value_of).collect::<Vec<_>>())
    });
    rows.filter(|(_, cells)| cells.iter().any(|cell| !cell.is_empty()))
}

/// The reader would silently take all the rest of the file for one cell.
pub fn leaves_a_quote_open(text: &str, delimiter: u8) -> bool {
    records(&format!("{text}\nend"), delimiter).last().is_none_or(|(_, cells)| cells != ["end"])
}

/// Without the padding, and without the marks by which a sheet keeps `007` or `=1` as text.
fn value_of(cell: &str) -> String {
    let cell =
        cell.trim_matches(|mark: char| mark.is_whitespace() || ['\u{feff}', '\u{200b}'].contains(&mark));
    let as_a_formula =
        cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).filter(|text| !text.contains('"'));
    as_a_formula
        .or(cell.strip_prefix('\'').filter(|rest| would_not_stay_text(rest)))
        .unwrap_or(cell)
        .to_owned()
}

/// It would be run as a formula, or lose its leading zeros or its last digits.
fn would_not_stay_text(cell: &str) -> bool {
    let is_digits = cell.len() > 1 && cell.bytes().all(|byte| byte.is_ascii_digit());
    cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
        || is_digits && (cell.starts_with('0') || cell.len() > 11)
}

/// In UTF-8 with the byte order mark that Excel needs. An apostrophe goes before any cell that would not stay text.
pub fn written<'a>(delimiter: u8, rows: impl Iterator<Item = &'a Vec<String>>) -> Vec<u8> {
    let mut builder = csv::WriterBuilder::new();
    builder
        .delimiter(delimiter)
        .quote_style(csv::QuoteStyle::Always)
        .terminator(csv::Terminator::CRLF)
        .flexible(true);
    let mut writer = builder.from_writer("\u{feff}".as_bytes().to_vec());
    let guarded = |cell: &String| if would_not_stay_text(cell) { format!("'{cell}") } else { cell.clone() };
    rows.for_each(|row| writer.write_record(row.iter().map(guarded)).expect("memory takes any row"));
    writer.into_inner().expect("memory needs no flushing")
}
