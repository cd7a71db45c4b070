//! Lessons as TRL and LLaMA-Factory read them.

use serde_json::{Value as Json, json};

use super::lesson::Lesson;
use super::parquet::Shape::{self, Image, Text};
use super::{Format, PLACEHOLDERS};

pub fn columns(format: Format) -> Vec<(&'static str, Shape)> {
    let content = || Shape::list(Shape::Fields(vec![("type", Text), ("text", Text)]));
    let messages = || Shape::list(Shape::Fields(vec![("role", Text), ("content", content())]));
    let turn = || Shape::Fields(vec![("from", Text), ("value", Text)]);
    let mut columns = match format {
        Format::TrlSft => vec![("messages", messages())],
        Format::TrlDpo => {
            vec![("prompt", messages()), ("chosen", messages()), ("rejected", messages()), ("source", Text)]
        }
        Format::LlamaFactory => vec![("conversations", Shape::list(turn()))],
        _ => vec![
            ("conversations", Shape::list(turn())),
            ("chosen", turn()),
            ("rejected", turn()),
            ("source", Text),
        ],
    };
    columns.push(("images", Shape::list(Image)));
    columns
}

pub fn row(format: Format, lesson: &Lesson, image: &str) -> Json {
    let (question, right) = (plain(&lesson.question), plain(&lesson.right));
    let (wrong, source) =
        lesson.wrong.as_ref().map(|(wrong, source)| (plain(wrong), *source)).unwrap_or_default();
    let user =
        json!({ "role": "user", "content": [{ "type": "image" }, { "type": "text", "text": question }] });
    let assistant =
        |text: &str| json!({ "role": "assistant", "content": [{ "type": "text", "text": text }] });
    let human = json!({ "from": "human", "value": format!("<image>{question}") });
    let gpt = |text: &str| json!({ "from": "gpt", "value": text });
    let mut row = match format {
        Format::TrlSft => json!({ "messages": [user, assistant(&right)] }),
        Format::TrlDpo => {
            json!({ "prompt": [user], "chosen": [assistant(&right)], "rejected": [assistant(&wrong)], "source": source })
        }
        Format::LlamaFactory => json!({ "conversations": [human, gpt(&right)] }),
        _ => {
            json!({ "conversations": [human], "chosen": gpt(&right), "rejected": gpt(&wrong), "source": source })
        }
    };
    row["images"] = json!([image]);
    row
}

/// LLaMA-Factory's `dataset_info.json`, from each split's name and file.
pub fn dataset_info<'a>(format: Format, files: impl Iterator<Item = (&'a str, String)>) -> Json {
    let entry = |(split, file)| {
        let columns = json!({ "messages": "conversations", "images": "images" });
        let mut entry = json!({ "file_name": file, "formatting": "sharegpt", "columns": columns });
        if format == Format::LlamaFactoryDpo {
            entry["ranking"] = true.into();
            ["chosen", "rejected"].into_iter().for_each(|column| entry["columns"][column] = column.into());
        }
        (format!("handeye_{split}"), entry)
    };
    files.map(entry).collect()
}

/// A page's text must not be counted as one more picture.
fn plain(text: &str) -> String {
    PLACEHOLDERS
        .iter()
        .fold(text.to_owned(), |text, tag| text.replace(tag, &tag.replace('<', "[").replace('>', "]")))
}
