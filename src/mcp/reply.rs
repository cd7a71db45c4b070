//! Results, each as short text for a model and as fields for a program.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use handeye::stepwise::Look;
use handeye::trajectory::Element;
use handeye::{Outcome, Status};
use rmcp::model::{CallToolResult, ContentBlock, IntoContents};
use serde_json::{Value as Json, json};

/// Why a call did nothing, with the mend.
pub struct Refusal(pub String);
pub type Refusable<T> = Result<T, Refusal>;

impl From<handeye::Error> for Refusal {
    fn from(error: handeye::Error) -> Self {
        Self(error.to_string())
    }
}

impl IntoContents for Refusal {
    fn into_contents(self) -> Vec<ContentBlock> {
        vec![ContentBlock::text(self.0)]
    }
}

pub fn plain(text: impl Into<String>, fields: Json) -> CallToolResult {
    let mut result = CallToolResult::success(vec![ContentBlock::text(text)]);
    result.structured_content = Some(fields);
    result
}

/// Anything but `done` is marked as an error, so that no client takes it for a success.
pub fn of_an_outcome(outcome: &Outcome, screen: Option<&Look>) -> CallToolResult {
    let warnings: String = outcome.warnings.iter().map(|warning| format!("\nwarning: {warning}")).collect();
    let mut result = plain(crate::cli::account(outcome) + &warnings, json!(outcome));
    result.is_error = Some(outcome.status != Status::Done);
    if let Some((look, fields)) = screen.zip(result.structured_content.as_mut()) {
        fields["screen"] = json!(look);
        result.content.push(ContentBlock::text(listing(look)));
    }
    result
}

pub fn of_a_look(look: &Look, with_picture: bool) -> CallToolResult {
    let mut result = plain(listing(look), json!(look));
    result
        .content
        .extend(with_picture.then(|| ContentBlock::image(STANDARD.encode(look.png()), "image/png")));
    result
}

pub fn with_a_warning(mut result: CallToolResult, warning: Option<String>) -> CallToolResult {
    result.content.extend(warning.map(|warning| ContentBlock::text(format!("warning: {warning}"))));
    result
}

/// The screen's words, a line for each row.
pub fn text_of(look: &Look) -> String {
    let line = |row: &[Element]| {
        row.iter()
            .map(|element| element.text.as_str())
            .filter(|text| !text.is_empty())
            .collect::<Vec<_>>()
            .join("\t")
    };
    rows(look).map(line).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

fn rows(look: &Look) -> impl Iterator<Item = &[Element]> {
    look.elements.chunk_by(|one, next| one.row == next.row)
}

/// The screen's text is quoted, so that it cannot pass for the server's.
fn listing(look: &Look) -> String {
    let mut lines = Vec::from_iter(look.location.iter().map(|location| format!("address: {location:?}")));
    lines.push(format!("titles: {:?}", look.titles));
    lines.extend(look.dialog.iter().map(|question| format!("a dialog blocks the page: {question:?}")));
    lines.extend(rows(look).map(|row| row.iter().map(entry).collect::<Vec<_>>().join("  ")));
    lines.join("\n")
}

fn entry(element: &Element) -> String {
    let mut words = vec![format!("[{}] {}", element.id, element.kind)];
    words.extend((!element.text.is_empty()).then(|| format!("{:?}", element.text)));
    words.extend(element.label.iter().map(|label| format!("labelled {label:?}")));
    words.extend(element.icon.first().map(|icon| format!("showing {icon}")));
    words.extend(element.state.iter().cloned());
    words.join(" ")
}
