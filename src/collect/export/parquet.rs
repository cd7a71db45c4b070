//! JSON rows as Hugging Face's Parquet, with their pictures inside.
//!
//! This uses the `parquet` crate's column writer. Its Arrow layer would add more to the build than all the rest of it.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use parquet::basic::Compression;
use parquet::column::writer::ColumnWriter;
use parquet::data_type::ByteArray;
use parquet::errors::Result;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;
use serde_json::{Value as Json, json};

/// Readers load a whole group at once.
const GROUP_BYTES: usize = 32 << 20;

/// Any value may be null.
#[derive(Debug, Clone)]
pub enum Shape {
    Text,
    Whole,
    Number,
    Flag,
    /// In a row, the path of a picture's file.
    Image,
    List(Box<Shape>),
    Fields(Vec<(&'static str, Shape)>),
}

impl Shape {
    pub fn list(of: Self) -> Self {
        Self::List(Box::new(of))
    }

    fn declaration(&self, name: &str) -> String {
        match self {
            Self::Text => format!("optional binary {name} (STRING);"),
            Self::Whole => format!("optional int64 {name};"),
            Self::Number => format!("optional double {name};"),
            Self::Flag => format!("optional boolean {name};"),
            Self::Image => {
                format!("optional group {name} {{ optional binary bytes; optional binary path (STRING); }}")
            }
            Self::List(of) => {
                format!(
                    "optional group {name} (LIST) {{ repeated group list {{ {} }} }}",
                    of.declaration("element")
                )
            }
            Self::Fields(fields) => format!("optional group {name} {{ {} }}", declarations(fields)),
        }
    }

    /// As `datasets` describes it.
    fn feature(&self) -> Json {
        let value = |dtype: &str| json!({ "dtype": dtype, "_type": "Value" });
        match self {
            Self::Text => value("string"),
            Self::Whole => value("int64"),
            Self::Number => value("float64"),
            Self::Flag => value("bool"),
            Self::Image => json!({ "_type": "Image" }),
            Self::List(of) => json!({ "feature": of.feature(), "_type": "List" }),
            Self::Fields(fields) => fields.iter().map(|(name, shape)| (*name, shape.feature())).collect(),
        }
    }

    fn columns(&self) -> usize {
        match self {
            Self::Image => 2,
            Self::List(of) => of.columns(),
            Self::Fields(fields) => fields.iter().map(|(_, shape)| shape.columns()).sum(),
            _ => 1,
        }
    }

    /// JSON objects are kept in the order of their keys, and `datasets` wants the file's fields in that same order.
    fn sorted(self) -> Self {
        match self {
            Self::List(of) => Self::list(of.sorted()),
            Self::Fields(mut fields) => {
                fields.sort_by_key(|(name, _)| *name);
                Self::Fields(fields.into_iter().map(|(name, shape)| (name, shape.sorted())).collect())
            }
            leaf => leaf,
        }
    }
}

fn declarations(fields: &[(&str, Shape)]) -> String {
    fields.iter().map(|(name, shape)| shape.declaration(name)).collect::<Vec<_>>().join(" ")
}

/// Where a value stands, in Dremel's terms.
#[derive(Clone, Copy)]
struct Levels {
    defined: i16,
    repeated: i16,
    /// How many lists are around it.
    depth: i16,
}

#[derive(Default)]
struct Column {
    defined: Vec<i16>,
    repeated: Vec<i16>,
    bytes: Vec<ByteArray>,
    plain: Vec<Json>,
}

impl Column {
    fn note(&mut self, defined: i16, repeated: i16) -> &mut Self {
        self.defined.push(defined);
        self.repeated.push(repeated);
        self
    }
}

pub struct Table {
    row: Shape,
    writer: SerializedFileWriter<File>,
    columns: Vec<Column>,
}

impl Table {
    pub fn create(path: &Path, fields: Vec<(&'static str, Shape)>) -> Result<Self> {
        let row = Shape::Fields(fields).sorted();
        let Shape::Fields(fields) = &row else { unreachable!("sorting keeps the shape") };
        let schema = parse_message_type(&format!("message row {{ {} }}", declarations(fields)))?;
        let features =
            KeyValue::new("huggingface".into(), json!({ "info": { "features": row.feature() } }).to_string());
        let properties = WriterProperties::builder()
            .set_key_value_metadata(Some(vec![features]))
            .set_compression(Compression::SNAPPY)
            .set_statistics_enabled(EnabledStatistics::None);
        let writer =
            SerializedFileWriter::new(File::create(path)?, Arc::new(schema), Arc::new(properties.build()))?;
        Ok(Self { columns: (0..row.columns()).map(|_| Column::default()).collect(), row, writer })
    }

    /// The paths of pictures start from `folder`.
    pub fn add(&mut self, row: &Json, folder: &Path) -> Result<()> {
        // The row itself is always there, so it adds no level.
        shred(&self.row, row, Levels { defined: -1, repeated: 0, depth: 0 }, &mut self.columns, folder)?;
        let held = self.columns.iter().flat_map(|column| &column.bytes).map(ByteArray::len);
        if held.sum::<usize>() > GROUP_BYTES { self.flush() } else { Ok(()) }
    }

    pub fn close(mut self) -> Result<()> {
        self.flush()?;
        self.writer.close().map(drop)
    }

    fn flush(&mut self) -> Result<()> {
        if self.columns[0].defined.is_empty() {
            return Ok(());
        }
        let (mut group, mut columns) =
            (self.writer.next_row_group()?, self.columns.iter_mut().map(std::mem::take));
        while let Some((mut writer, column)) = group.next_column()?.zip(columns.next()) {
            let (defined, repeated) = (Some(&column.defined[..]), Some(&column.repeated[..]));
            fn all<T: Default>(values: &[Json], read: fn(&Json) -> Option<T>) -> Vec<T> {
                values.iter().map(|value| read(value).unwrap_or_default()).collect()
            }
            match writer.untyped() {
                ColumnWriter::ByteArrayColumnWriter(it) => it.write_batch(&column.bytes, defined, repeated),
                ColumnWriter::Int64ColumnWriter(it) => {
                    it.write_batch(&all(&column.plain, Json::as_i64), defined, repeated)
                }
                ColumnWriter::DoubleColumnWriter(it) => {
                    it.write_batch(&all(&column.plain, Json::as_f64), defined, repeated)
                }
                ColumnWriter::BoolColumnWriter(it) => {
                    it.write_batch(&all(&column.plain, Json::as_bool), defined, repeated)
                }
                _ => unreachable!("no shape declares another type"),
            }?;
            writer.close()?;
        }
        group.close().map(drop)
    }
}

/// Appends the value to the columns of its shape.
fn shred(shape: &Shape, value: &Json, at: Levels, mut columns: &mut [Column], folder: &Path) -> Result<()> {
    let Levels { defined, repeated, depth } = at;
    match (shape, value) {
        (_, Json::Null) => columns.iter_mut().for_each(|column| _ = column.note(defined, repeated)),
        (Shape::List(of), Json::Array(items)) if !items.is_empty() => {
            for (index, item) in items.iter().enumerate() {
                let repeated = if index == 0 { repeated } else { depth + 1 };
                shred(
                    of,
                    item,
                    Levels { defined: defined + 2, repeated, depth: depth + 1 },
                    columns,
                    folder,
                )?;
            }
        }
        (Shape::List(_), _) => columns.iter_mut().for_each(|column| _ = column.note(defined + 1, repeated)),
        (Shape::Fields(fields), _) => {
            for (name, field) in fields {
                let (own, rest) = columns.split_at_mut(field.columns());
                shred(field, &value[name], Levels { defined: defined + 1, ..at }, own, folder)?;
                columns = rest;
            }
        }
        (Shape::Image, _) => {
            let file = std::fs::read(folder.join(value.as_str().unwrap_or_default()))?;
            columns[0].note(defined + 2, repeated).bytes.push(file.into());
            columns[1].note(defined + 1, repeated);
        }
        (Shape::Text, _) => {
            columns[0].note(defined + 1, repeated).bytes.push(value.as_str().unwrap_or_default().into())
        }
        _ => columns[0].note(defined + 1, repeated).plain.push(value.clone()),
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use parquet::file::reader::{FileReader, SerializedFileReader};

    use super::*;

    #[test]
    fn nested_rows_read_back_with_their_nulls_and_pictures() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("p"), [7, 8]).unwrap();
        let inner = Shape::Fields(vec![("n", Shape::list(Shape::Whole)), ("f", Shape::Flag)]);
        let fields = vec![("t", Shape::Text), ("l", Shape::list(inner)), ("i", Shape::Image)];
        let mut table = Table::create(&folder.path().join("t"), fields).unwrap();
        for row in [
            json!({ "t": "é", "l": [{ "n": [1, 2] }, { "n": [], "f": true }], "i": "p" }),
            json!({ "l": [] }),
        ] {
            table.add(&row, folder.path()).unwrap();
        }
        table.close().unwrap();
        let reader = SerializedFileReader::new(File::open(folder.path().join("t")).unwrap()).unwrap();
        let rows: Vec<String> =
            reader.get_row_iter(None).unwrap().map(|row| row.unwrap().to_string()).collect();
        let first =
            r#"{i: {bytes: [7, 8], path: null}, l: [{f: null, n: [1, 2]}, {f: true, n: []}], t: "é"}"#;
        assert_eq!(rows, [first, "{i: null, l: [], t: null}"]);
    }
}
