//! Task files for what a screen can do: getting there, reading its table, and filling in its form.

use super::place::{Place, is_a_name};
use crate::domain::words::mentions;
use crate::domain::{Element, Intent, Kind, Target, Text, Value, Verb};
use crate::task::{scalar, step_line, template_of, variable};

const MOST_RECORDS: usize = 6;
const MOST_FIELDS: usize = 6;
/// The first label that fits gives the pattern.
const PATTERNS: [(&str, &str); 5] = [
    ("email|e mail", "?????##@example.test"),
    ("phone|telephone|mobile|fax", "555-01##"),
    ("url|website|link|homepage", "https://?????.example.test"),
    ("number|amount|quantity|price|count|age|port|size|zip", "1##"),
    ("", "t???????"),
];

#[derive(Clone, Default)]
pub struct Draft {
    pub name: String,
    /// The lines under `draw`.
    pub draws: Vec<String>,
    pub steps: Vec<Intent>,
    /// The lines under `validate`.
    pub validators: Vec<String>,
}

impl Draft {
    /// `heading` says where the task starts.
    pub fn text(&self, heading: &str) -> String {
        let section = |key: &str, lead: &str, lines: &[String]| match lines.is_empty() {
            true => String::new(),
            false => format!(
                "{key}:\n{}",
                lines.iter().map(|line| format!("  {lead}{line}\n")).collect::<String>()
            ),
        };
        let steps: Vec<String> = self.steps.iter().map(step_line).collect();
        let sections = [
            section("draw", "", &self.draws),
            section("do", "- ", &steps),
            section("validate", "- ", &self.validators),
        ];
        format!("name: {}\n{heading}{}", scalar(&self.name), sections.concat())
    }

    /// None where nothing tells the place from those on the way to it.
    pub fn reaching(place: &Place, on_the_way: &[&Place]) -> Option<Self> {
        let is_new = |path: &String| {
            on_the_way
                .iter()
                .all(|other| other.sighting.location.as_ref().is_none_or(|it| !it.contains(path)))
        };
        let path = place.path().filter(is_new).map(|path| format!("url: {}", template_of(&path)));
        let mark = place.mark_against(on_the_way).map(|text| format!("see: {}", template_of(text)));
        let validators: Vec<String> = path.into_iter().chain(mark).collect();
        let (name, steps) = (format!("open {}", place.title()), place.route.clone());
        (!validators.is_empty() && place.parent.is_some()).then(|| Self {
            name,
            steps,
            validators,
            ..Self::default()
        })
    }

    /// One for each column of the table but the first.
    pub fn readings(place: &Place) -> Vec<Self> {
        let mut columns: Vec<(&str, Vec<String>)> = Vec::new();
        for cell in place.elements().filter(|cell| !cell.text.is_empty()) {
            let column = place
                .column_of(cell)
                .filter(|column| is_a_name(column) && !column.starts_with(char::is_numeric));
            let Some((column, record)) =
                column.zip(place.record_of(cell).filter(|record| *record != cell.text))
            else {
                continue;
            };
            let choice = format!("  - {{ record: {}, value: {} }}", scalar(record), scalar(&cell.text));
            match columns.iter_mut().find(|(known, _)| *known == column) {
                Some((_, choices)) => choices.push(choice),
                None => columns.push((column, vec![choice])),
            }
        }
        let reading = |(column, choices): (&str, Vec<String>)| {
            let target = Target { record: Some(variable("record")), ..Target::named(column) };
            Self {
                name: format!("read {column} in {}", place.title()),
                draws: ["row:".to_owned()]
                    .into_iter()
                    .chain(choices.into_iter().take(MOST_RECORDS))
                    .collect(),
                steps: [place.route.clone(), vec![Intent::new(Verb::Read { field: None }, target)]].concat(),
                validators: vec![r#"answer: "{value}""#.to_owned()],
            }
        };
        columns.into_iter().filter(|(_, choices)| choices.len() > 1).map(reading).collect()
    }

    /// Fills in the empty text fields, and sends nothing.
    pub fn filling(place: &Place) -> Option<Self> {
        let takes_any_text = |field: &&Element| {
            let is_a_password = place.sighting.password_boxes.iter().any(|it| it.overlap(field.bounds) > 0.3);
            let is_special =
                mentions(&format!("{} {}", field.name(), field.text), "search|filter|date|time|dd|mm|yyyy");
            field.kind == Kind::Field
                && field.value().is_empty()
                && !field.state.disabled
                && !is_a_password
                && !is_special
        };
        let mut labels: Vec<&str> = Vec::new();
        for label in place.elements().filter(takes_any_text).filter_map(|field| field.label.as_deref()) {
            let label = label.trim_end_matches([':', '*', ' ']);
            labels.extend(
                (is_a_name(label) && place.may_tell(label) && !labels.contains(&label)).then_some(label),
            );
        }
        let mut draft = Self {
            name: format!("fill in {}", place.title()),
            steps: place.route.clone(),
            ..Self::default()
        };
        for (number, label) in (1..=MOST_FIELDS).zip(labels) {
            let (_, pattern) =
                PATTERNS.iter().find(|(words, _)| words.is_empty() || mentions(label, words))?;
            let (name, fill) = (format!("field{number}"), Intent::new(Verb::Set, Target::named(label)));
            draft.draws.push(format!("{name}: {{ pattern: \"{pattern}\" }}"));
            draft.steps.push(Intent { value: Some(Value::Given(Text::plain(variable(&name)))), ..fill });
            draft.validators.push(format!("see: \"{{{name}}}\""));
        }
        (!draft.draws.is_empty()).then_some(draft)
    }

    /// The same form, sent. Its first value must then show, and so must `mark`, which the form did not show.
    pub fn saving(&self, place: &Place, mark: Option<&str>) -> Self {
        let mark = mark.map(|text| format!("see: {}", template_of(text)));
        Self {
            name: format!("save {}", place.title()),
            draws: self.draws.clone(),
            steps: [self.steps.clone(), vec![Intent::new(Verb::Submit, Target::default())]].concat(),
            validators: self.validators.iter().take(1).cloned().chain(mark).collect(),
        }
    }
}
