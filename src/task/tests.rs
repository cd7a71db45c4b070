use std::time::Duration;

use proptest::option::weighted;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::read_step::{DIRECTIONS, PLAIN_VERBS, SIDES};
use super::*;
use crate::domain::{Piece, Plan, Target, Text, Value, Verb};

const SAMPLE: &str = r#"name: add a customer
url: https://crm.example.test/?q={name}
vars: { name: "Zoë & {code}", code: 007 }
secrets: { password: CRM_PASSWORD }
do:
  - Log in as {name} with {password}, not {{this}}
  - fill: { Name: "{name}", Price: 1.50, Active: no, Code: "{code}/{password}" }
  - click: { name: Edit, record: Ada, nth: last }
  - tick: [Post, Phone]
  - submit:
extract: { number: the new number, city: the city }
check:
  - see: "{code} was added"
  - run: ./has.sh "${name}"
"#;

fn resolve(yaml: impl AsRef<[u8]>) -> Result<Resolved> {
    let task = file::of(&yaml_file::parse(yaml.as_ref(), "t.yaml")?, None, Task::default())?
        .secret("password", "CRM_PASSWORD");
    task.resolve_in(|variable| (variable == "CRM_PASSWORD").then(|| "hunter2".to_owned()))
}

fn intents(task: Resolved) -> Vec<Intent> {
    let structured = |step| if let TaskStep::Intents(intents) = step { intents } else { Vec::new() };
    task.steps.into_iter().flat_map(structured).collect()
}

#[test]
fn a_file_resolves_with_its_values_as_written() {
    let task = resolve(SAMPLE).unwrap();
    assert_eq!(task.url.as_deref(), Some("https://crm.example.test/?q=Zo%C3%AB%20%26%20%7Bcode%7D"));
    let words = |text: &str| Span::Words(text.into());
    let (name, password) = (Span::Variable("Zoë & {code}".into()), Span::Secret("password".into()));
    let spans = vec![words("Log in as "), name, words(" with "), password, words(", not {this}")];
    assert_eq!(task.steps[0], TaskStep::Words(spans));
    assert_eq!(task.extract[1], ("city".into(), "the city".into()));
    assert_eq!(task.checks, [Check::See("007 was added".into()), Check::Run(r#"./has.sh "${name}""#.into())]);
    assert_eq!(task.secrets.reveal(&Text::secret("password")).unwrap(), "hunter2");
    assert_eq!(
        intents(task).iter().map(|intent| &intent.said).collect::<Vec<_>>(),
        [
            r#"fill: { Name: "Zoë & {{code}}" }"#,
            "fill: { Price: 1.50 }",
            "fill: { Active: no }",
            r#"fill: { Code: "007/{password}" }"#,
            "click: { name: Edit, record: Ada, nth: last }",
            "tick: Post",
            "tick: Phone",
            "submit:",
        ]
    );
}

#[test]
fn files_saved_on_windows_read_the_same() {
    let windows = format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes).collect();
    for bytes in [windows.as_bytes().to_vec(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        assert_eq!(resolve(bytes).unwrap().steps, resolve(SAMPLE).unwrap().steps);
    }
}

#[test]
fn a_file_as_people_type_it_reads_as_the_clean_one() {
    for (clean, typed) in [
        ("do:", "DO:"),
        ("do:", "“do”:"),
        (
            "- click: { name: Edit, record: Ada, nth: last }",
            "- Click: { Name: Edit, RECORD: Ada, Nth: Last }",
        ),
        ("- see:", "- See:"),
        ("  - tick: [", "\u{a0} -\u{a0}tick:\u{a0}["),
        ("[Post, Phone]", "[“Post”,‘Phone’] # both"),
        ("\"{name}\"", "{name}"),
        ("\"{name}\"", "“{name}”"),
        ("\"{code}/{password}\" }", "{code}/{password}}"),
        ("\"{code} was added\"", "{code} was added"),
        ("\"Zoë & {code}\"", "„Zoë & {code}“"),
        (SAMPLE, &format!("```yaml\n{SAMPLE}```\n")),
    ] {
        assert!(SAMPLE.contains(clean), "{clean}");
        let [clean, read] = [SAMPLE.to_owned(), SAMPLE.replace(clean, typed)].map(resolve);
        assert_eq!(format!("{read:?}"), format!("{clean:?}"), "{typed}");
    }
    assert_eq!(intents(resolve("do: [Double click: A]").unwrap())[0].verb, Verb::DoubleClick);
}

#[test]
fn a_value_keeps_its_own_quotes_and_spelling() {
    for (written, value) in [
        ("“Leeds, UK: [north] #2”", "Leeds, UK: [north] #2"),
        ("‘Ada’s, too’", "Ada’s, too"),
        ("“Hi” and “bye”", "“Hi” and “bye”"),
        ("\"“Hi, you”\"", "“Hi, you”"),
        ("'say: “a, b”'", "say: “a, b”"),
        ("{{braces}}", "{braces}"),
        ("“null”", "null"),
        ("yes", "yes"),
        ("1.10", "1.10"),
        ("0x1F", "0x1F"),
        ("1e3", "1e3"),
    ] {
        let task = resolve(format!("do:\n  - fill: {{ A: {written}, B: “x” }}")).unwrap();
        assert_eq!(intents(task)[0].value, Some(Value::Given(Text::plain(value))));
    }
}

#[test]
fn letter_case_matters_neither_in_a_truth_nor_in_the_file_s_ending() {
    assert!(resolve("isolated: TRUE\nvirtual: No\ndo: [{click: Save}]").is_ok());
    assert!(Task::is_a_file_name("SAVE.YML"));
}

#[test]
fn a_fault_gives_its_line_and_the_mend() {
    let deep = format!("  - {}{}", "[".repeat(40), "]".repeat(40));
    for (third_line, told) in [
        ("chek: []", "`check`"),
        ("  - clik: Save", "`click`"),
        ("  - click: { name: Save, recrod: Ada }", "`record`"),
        ("  - click:\n\n  - Go", "nothing after it"),
        ("  - click: { who }", "{who} with no spaces"),
        ("  - click: {who}", "--var who="),
        ("\t- click: Save", "indented with a tab"),
        ("Do: [Go]", "twice"),
        ("  - click: { name: A, Name: B }", "twice"),
        ("  - Greet {who}", "--var who="),
        ("  - click: \"{password}\"", "would not be typed"),
        ("  - click: \" \"", "blank"),
        ("  - fill: { A: 1, A: 2 }", "twice"),
        ("  - fill: { A: }", "missing"),
        ("  - press: Ctrl+Nope", "Ctrl+S"),
        ("  - wait: { seconds: -1 }", "1.5"),
        ("  - wait: { see: Done, url: /done }", "`see`"),
        ("  - { click: A, hover: B }", "one verb"),
        ("  - click: a: b", "not YAML"),
        ("  - &again Go", "Anchors"),
        ("  - a\0b", "UTF-8"),
        ("--- { do: Go }", "second document"),
        ("check: { run: \"echo {a}\" }\nvars: { a: b }", "\"$a\""),
        (&deep, "too deeply"),
    ] {
        let error = resolve(format!("do:\n  - Start\n{third_line}\n")).unwrap_err().to_string();
        assert!(error.starts_with("t.yaml, line 3: ") && error.contains(told), "{third_line}: {error}");
    }
}

#[test]
fn what_is_no_task_is_refused() {
    let told = |result: Result<Resolved>| result.unwrap_err().to_string();
    assert!(told(resolve("# nothing")).contains("no steps"));
    assert!(told(resolve(b"do:\n - caf\xe9")).contains("line 2"));
    assert!(told(resolve("#".repeat(LARGEST_TASK_BYTES + 1))).contains("larger than"));
    assert!(
        told(Task::from_words("{a}".repeat(999)).var("a", "x".repeat(999)).resolve()).contains("is over")
    );
    assert!(told(Task::from_words(" ").resolve()).contains("no words"));
    assert!(told(Task::from_words("Go").secret("pin", "PIN").resolve_in(|_| None)).contains("PIN"));
    assert!(!told(Task::from_words("Go").secret("pin", "hunter2").resolve_in(|_| None)).contains("hunter2"));
    assert!(Task::from_file(tempfile::tempdir().unwrap().path()).is_err());
}

#[test]
fn the_manuals_examples_resolve() {
    let blocks = include_str!("../../docs/tasks.md").split("```yaml").skip(1);
    let examples = blocks.map(|block| resolve(block.split("```").next().unwrap()).unwrap());
    assert_eq!(examples.count(), 2);
}

fn words() -> impl Strategy<Value = String> {
    "[ -~]{1,8}|[a{} ]{1,6}|[a-]{1,2} ?[a-]|[aé\n\t\u{85}\u{2028}\u{feff}😀]{1,4}|[“”‘’a:, -]{1,6}|~|null"
        .prop_filter("blank", |words| !words.trim().is_empty())
}

fn target() -> impl Strategy<Value = Target> {
    let (rarely, seldom_set) = (|| weighted(0.15, words()), || prop::bool::weighted(0.1));
    let (ordinal, side) = (weighted(0.1, select(vec![-2, -1, 1, 30])), weighted(0.1, select(SIDES.to_vec())));
    (weighted(0.7, words()), seldom_set(), rarely(), rarely(), rarely(), ordinal, side, seldom_set())
        .prop_map(|(name, quoted, noun, record, place, ordinal, side, every)| Target {
            name,
            quoted,
            noun,
            record,
            place,
            ordinal,
            side: side.map(|(_, side)| side),
            every,
        })
}

fn intent() -> impl Strategy<Value = Intent> {
    let maybe = || weighted(0.5, words());
    let verb = prop_oneof![
        8 => select(PLAIN_VERBS.to_vec()).prop_map(|(_, verb)| verb),
        2 => select(vec![Verb::Set, Verb::WaitToSee]),
        1 => maybe().prop_map(|field| Verb::Read { field }),
        1 => "(ctrl\\+)?(f5|esc|[!-~])".prop_map(|chord| Verb::Press(chord.parse().unwrap())),
        1 => (select(DIRECTIONS.to_vec()), any::<bool>())
            .prop_map(|((_, direction), to_end)| Verb::Scroll { direction, to_end }),
        1 => target().prop_map(|onto| Verb::Drag { onto: Box::new(onto) }),
        1 => words().prop_map(|url| Verb::Visit { url }),
        1 => (0..99_000u64).prop_map(|time| Verb::Pause(Duration::from_millis(time))),
        1 => words().prop_map(Verb::WaitForUrl),
    ];
    let around_secret =
        |(a, b)| Text(vec![Piece::Plain(a), Piece::Secret("password".into()), Piece::Plain(b)]);
    let value = prop_oneof![
        maybe().prop_map(|text| Value::Given(Text::plain(text.unwrap_or_default()))),
        (words(), words()).prop_map(around_secret).prop_map(Value::Given),
        maybe().prop_map(|words| Value::Noted(words.unwrap_or_default())),
        words().prop_map(Value::Like),
        (maybe(), maybe(), maybe()).prop_map(|(starts, ends, holds)| Value::Fitting { starts, ends, holds }),
    ];
    (verb, target(), weighted(0.4, value), prop::bool::weighted(0.1)).prop_map(
        |(verb, target, value, optional)| {
            let intent = Intent { value, optional, ..Intent::new(verb, target) };
            Intent { said: write_step::line(&intent), ..intent }
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn every_intent_survives_printing(written in prop::collection::vec(intent(), 1..5), clause in words()) {
        let plan = Plan { intents: written, unclear: vec![clause], ..Plan::default() };
        let yaml = to_yaml(&plan);
        prop_assert_eq!(&intents(resolve(yaml).unwrap()), &plan.intents);
        let json = format!("do: {}", to_steps(&plan.intents));
        // JSON leaves these bare, and YAML would not read them as they are.
        let json = json.replace('\u{85}', "\\u0085").replace('\u{feff}', "\\ufeff");
        prop_assert_eq!(&intents(resolve(json).unwrap()), &plan.intents);
    }

    #[test]
    fn a_damaged_file_is_read_or_refused_by_name(
        at in 0..SAMPLE.len(),
        damage in "[-:{}\\[\\]\"'#&*!|>?, \n]{1,3}",
    ) {
        let mut bytes = SAMPLE.as_bytes().to_vec();
        bytes.splice(at..=at, damage.bytes());
        if let Err(error) = resolve(bytes) {
            let problem = error.problem();
            prop_assert!(problem.starts_with("t.yaml, line ") || problem.contains("secret"), "{}", error);
        }
    }
}
