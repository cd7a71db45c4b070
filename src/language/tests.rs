//! Model-written sentences that are not in the corpus, through the real tagger.

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

use super::*;
use crate::domain::{Intent, Modifier, Target, Text, Value, Verb, lexicon};

fn language() -> Language {
    Language::load(&Runtime::for_tests()).unwrap()
}

fn words(text: &str) -> Span {
    Span::Words(text.to_owned())
}

fn plan_of(steps: &[&str]) -> Plan {
    let (language, mut plan, mut secrets) = (language(), Plan::default(), Secrets::default());
    for step in steps {
        language.understand(&[words(step)], &mut secrets, &mut plan).unwrap();
    }
    plan
}

fn revealed(spans: &[Span], secrets: &Secrets) -> String {
    let characters = |span: &Span| match span {
        Span::Secret(name) => secrets.reveal(&Text::secret(name)).unwrap(),
        Span::Words(plain) | Span::Variable(plain) => plain.clone(),
    };
    spans.iter().map(characters).collect()
}

fn shown(intent: &Intent) -> String {
    let target = &intent.target;
    let value = intent.value.as_ref().map(|value| match value {
        Value::Given(text) => text.to_string(),
        other => format!("{other:?}"),
    });
    let parts = [
        ("", target.name.clone()),
        ("a ", target.noun.clone()),
        ("#", target.ordinal.map(|nth| nth.to_string())),
        ("of ", target.record.clone()),
        ("in ", target.place.clone()),
        ("= ", value),
    ];
    let parts: String =
        parts.into_iter().filter_map(|(sign, part)| Some(format!(" {sign}{}", part?))).collect();
    format!("{:?}{}{parts}", intent.verb, if intent.optional { "?" } else { "" })
}

fn outline(plan: &Plan) -> String {
    let filed = [("keep", &plan.constraints), ("info", &plan.background), ("unclear", &plan.unclear)];
    let filed =
        filed.into_iter().flat_map(|(sort, all)| all.iter().map(move |said| format!("{sort}: {said}")));
    plan.intents.iter().map(shown).chain(filed).collect::<Vec<_>>().join(" | ")
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    let found = cases.iter().map(|(text, expected)| (text, expected, outline(&plan_of(&[text]))));
    let wrong = found.filter(|(_, expected, found)| found != *expected);
    let wrong: Vec<_> = wrong.map(|(text, _, found)| format!("{text}\n  gave {found}")).collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn what_is_said_out_of_turn_finds_its_place() {
    check(&[
        (
            "We have a new member, Noor Quill. Please add them, with the town Leeds, and save.",
            "Click add | Set name = Noor Quill | Set town = Leeds | Submit save | info: We have a new member, Noor Quill",
        ),
        (
            "Raise a request (Help, then New request) and type Leak into Subject.",
            "Click Help | Click New request | Set Subject = Leak | info: Raise a request",
        ),
        (
            "Attach /srv/scans-2027/fee-a1.pdf as the receipt and send it.",
            "Set receipt = /srv/scans-2027/fee-a1.pdf | Submit send",
        ),
    ]);
}

#[test]
fn routes_in_several_voices() {
    check(&[
        (
            "Open Suppliers, search for Birchwood Joinery, untick Preferred and save",
            "Click Suppliers | Search = Birchwood Joinery | Uncheck Preferred | Submit save",
        ),
        (
            "1. Go to Rooms\n2. Click the second Edit link\n3. Set Capacity to 14\n4. Press Ctrl+Enter",
            "Click Rooms | Click Edit a link #2 | Set Capacity = 14 | Press(Chord { holding: [Control], key: Enter })",
        ),
        (
            "hey could you add a vendor called Moss & Finch and then tell me the vendor number, thanks",
            "Click add vendor | Set called = Moss & Finch | Read { field: None } vendor number",
        ),
        ("Choose Tools > Macros > Record.", "Click Tools | Click Macros | Click Record"),
        ("Go to Stock -> Transfers", "Click Stock | Click Transfers"),
        ("Click \"Next >\".", "Click Next >"),
        ("Click Alpha, Bravo and Delta.", "Click Alpha | Click Bravo | Click Delta"),
        ("If a survey popup appears, close it.", "Dismiss?"),
        (
            "Wait 3 seconds, then scroll to the bottom.",
            "Pause(3s) | Scroll { direction: Down, to_end: true }",
        ),
    ]);
}

#[test]
fn values_are_the_users_own_characters() {
    check(&[
        ("Set the email to j.o-b+1@mail.example.", "Set email = j.o-b+1@mail.example"),
        ("Change the start date to March 4, 2031.", "Set start date = March 4, 2031"),
        (
            "Type \"Click Delete. Then log out, ok?\" into Remarks.",
            "Set Remarks = Click Delete. Then log out, ok?",
        ),
        (
            "Pick Oslo, Lima and Perth from the list.",
            "Set a list = Oslo | Set a list = Lima | Set a list = Perth",
        ),
        ("Clear the Nickname field.", "Set Nickname a field = "),
        ("Select nothing and press Finish.", "Click Finish"),
        (
            "Choose a country that starts with \"Ur\".",
            "Set country = Fitting { starts: Some(\"Ur\"), ends: None, holds: None }",
        ),
    ]);
}

#[test]
fn conditions_and_repeats_govern_their_orders() {
    let orders = |text| plan_of(&[text]).intents.iter().map(shown).collect::<Vec<_>>().join(" | ");
    assert_eq!(
        orders("If the state is Free, click Book; otherwise click Queue. Then click Home."),
        "Branch(If) state = Free | Click Book | Branch(Else) | Click Queue | Branch(End) | Click Home"
    );
    assert_eq!(
        orders("For each of Skua and Tern, open it and click Haul."),
        "Open of Skua | Click Haul | Open of Tern | Click Haul"
    );
    assert_eq!(
        orders("Search for Skua and click Haul. Do the same for Tern."),
        "Search = Skua | Click Haul | Search = Tern | Click Haul"
    );
}

#[test]
fn a_goal_before_its_route_is_done_once() {
    let plan = plan_of(&["Delete the boat \"Skua\". Go to Boats, tick its row and click Remove selected."]);
    let deletes = |intent: &&Intent| {
        intent.target.name.as_deref().is_some_and(|name| lexicon::same_deed(name, "delete"))
    };
    assert_eq!(plan.intents.iter().filter(deletes).count(), 1, "{}", outline(&plan));
    assert_eq!(plan.intents[0].target.name.as_deref(), Some("Boats"));
}

#[test]
fn other_languages_give_the_same_intents() {
    check(&[
        ("Setze den Ort auf Bremen und klicke auf Speichern.", "Set Ort = Bremen | Click Speichern"),
        ("Clique sur Bateaux puis sur Ajouter.", "Click Bateaux | Click Ajouter"),
    ]);
}

#[test]
fn answers_and_notes() {
    check(&[
        ("Copy the batch number into the Lot field.", "Note batch number | Set Lot a field = Noted(\"\")"),
        (
            "Tell me the weight and the price.",
            "Read { field: Some(\"weight\") } weight | Read { field: Some(\"price\") } price",
        ),
        (
            "Copy the serial number and paste it into Reference.",
            "Note serial number | Set Reference = Noted(\"\")",
        ),
    ]);
}

#[test]
fn pronouns_and_short_forms_stand_for_records() {
    check(&[(
        "Tamsin Okoro has moved house. Search for her, open Tamsin and change the city to Derby.",
        "Search = Tamsin Okoro | Open of Tamsin Okoro | Set city = Derby | info: Tamsin Okoro has moved house",
    )]);
    let plan = plan_of(&["Search for Kestrel Tools", "Delete it"]);
    assert_eq!(outline(&plan), "Search = Kestrel Tools | Click Delete of Kestrel Tools");
    let plan = plan_of(&["Tamsin Okoro has moved house.", "Delete her"]);
    assert_eq!(plan.intents[0].target.record.as_deref(), Some("Tamsin Okoro"));
}

#[test]
fn remarks_in_passing_are_no_orders() {
    let orders = |text| plan_of(&[text]).intents.iter().map(shown).collect::<Vec<_>>().join(" | ");
    assert_eq!(orders("Raise the margin from 10 to 25."), "Set margin = 25");
    assert_eq!(orders("Set the margin to 25 instead of 10."), "Set margin = 25");
    assert_eq!(
        orders("What is the page count? Choose File > Properties."),
        "Click File | Click Properties | Read { field: None } page count"
    );
    assert_eq!(orders("Start a new playlist (Ctrl+N)."), orders("Press Ctrl+N."));
    assert_eq!(orders("Press Ctrl+Home to get above \"Preface\"."), orders("Press Ctrl+Home."));
    let held = plan_of(&["Then, holding Shift, click \"b.png\"."]).intents;
    assert!(held.len() == 1 && held[0].holding == [Modifier::Shift], "{held:?}");
}

#[test]
fn an_amount_to_change_by_is_not_taken_for_the_new_value() {
    for words in [
        "Increase the draught of Skua by 10",
        "Open Skua, click Edit, reduce Berths by 3 and save",
        "Put the fee for Skua up by 10%",
        "Postpone the due date of Order 5 by two days",
        "Extend the lease by a week",
        "Add 10 to the balance of Ada Quill",
        "Take £3 off the fee",
        "Subtract 3 from Berths and save",
        "Make the fee 5 higher",
        "Double the fee for Skua",
    ] {
        assert!(!plan_of(&[words]).unclear.is_empty(), "{words}");
    }
    for words in
        ["Raise the fee to 10", "Scroll down by 200 pixels", "Double-click the title", "Set Paid by to Ada"]
    {
        assert_eq!(plan_of(&[words]).unclear, [""; 0], "{words}");
    }
}

#[test]
fn an_order_that_no_intent_can_carry_out_is_not_taken_for_a_simpler_one() {
    for words in [
        "Confirm Spring Regatta only if its deposit is paid",
        "Which has more berths, Oban Quay or Leith Dock?",
        "Give Oban Quay the same warden as Leith Dock",
        "Set the warden of Oban Quay to the same as Leith Dock",
        "Copy the notes from Oban Quay to Leith Dock",
    ] {
        assert!(!plan_of(&[words]).unclear.is_empty(), "{words}");
    }
}

#[test]
fn a_condition_after_its_order_is_about_that_order_s_record() {
    let test = &plan_of(&["Close Ticket 5 if its state is Open"]).intents[0];
    assert_eq!(test.target.record.as_deref(), Some("Ticket 5"));
}

#[test]
fn a_count_is_no_part_of_its_key() {
    let thrice = outline(&plan_of(&["Press Ctrl+Z.", "Press Ctrl+Z.", "Press Ctrl+Z."]));
    for words in ["Press Ctrl+Z 3 times", "Undo (Ctrl+Z) 3 times", "Undo (Ctrl+Z) three times"] {
        assert_eq!(outline(&plan_of(&[words])), thrice, "{words}");
    }
}

#[test]
fn what_follows_a_shortcut_in_brackets_is_not_dropped() {
    let named = plan_of(&["Use Save As (Ctrl+Shift+S) to save it as \"b.txt\"."]);
    assert_eq!(named.unclear, ["to save it as \"b.txt\""]);
    assert_eq!(outline(&plan_of(&["Undo (Ctrl+Z) twice."])), outline(&plan_of(&["Press Ctrl+Z twice."])));
    assert_eq!(plan_of(&["Open the Replace (Ctrl+H) dialog and type cat into Find."]).background, ["dialog"]);
    let explained = plan_of(&["Click Find (Ctrl+F) to open the search bar."]);
    assert_eq!(
        outline(&explained),
        outline(&plan_of(&["Press Ctrl+F."])) + " | info: to open the search bar"
    );
}

#[test]
fn a_shortcut_that_is_forbidden_is_not_pressed() {
    for text in ["Click New, but do not save (Ctrl+S) the draft.", "Click New, but do not save (Ctrl+S)."] {
        let plan = plan_of(&[text]);
        assert!(outline(&plan).starts_with("Click New | keep: do not save"), "{}", outline(&plan));
    }
}

#[test]
fn items_of_an_earlier_step_do_not_bear_on_what_announces_later_ones() {
    let click = |said: &str, target| Intent { said: said.into(), ..Intent::new(Verb::Click, target) };
    let item = click("3 x Rope", Target { place: Some(lexicon::LINE_ITEM.into()), ..Target::named("Rope") });
    let intents = vec![item.clone(), click("Enter two lines", Target::named("lines")), item.clone()];
    let mut plan = Plan { intents, ..Plan::default() };
    route::arrange(&mut plan, 1, "", "");
    assert!(plan.intents.iter().all(|intent| intent.said == item.said), "{}", outline(&plan));
}

#[test]
fn background_with_an_order_s_figure_in_it_is_not_passed_over() {
    let remarks =
        ["It is slow, so cut the limit to 5", "It is long, so it has 5 pages", "It is late, so see to it"];
    let mut plan = Plan { background: remarks.map(str::to_owned).into(), ..Plan::default() };
    remarks::doubt_what_hides_an_order(&mut plan);
    assert_eq!(plan.unclear, remarks[..1]);
}

#[test]
fn what_is_forbidden_or_not_understood_is_filed() {
    check(&[
        ("Tick Insured but do not press Dispatch.", "Check Insured | keep: do not press Dispatch"),
        ("Never delete the ledger.", "keep: Never delete the ledger"),
        ("Work out which depot is the busiest.", "unclear: Work out which depot is the busiest"),
        ("Search for it.", "unclear: Search for it"),
        ("?!", "unclear: ?!"),
    ]);
}

#[test]
fn credentials_log_in_once_wherever_they_stand() {
    let login = "Set username = mira | Set password = {password} | Submit log in | Click Rotas";
    check(&[
        ("Log in as mira with the password Tr0ut!9 and open the Rotas", login),
        ("Sign in and go to Rotas. The username is mira and the password is Tr0ut!9.", login),
        ("Username: mira, password: Tr0ut!9. Go to Rotas.", login),
        ("Go to Rotas. My username is mira and my password is Tr0ut!9.", login),
        (
            "Log in as mira with password Tr0ut!9 and click Sign in.",
            "Set username = mira | Set password = {password} | Click Sign in",
        ),
    ]);
}

#[test]
fn a_written_password_is_left_nowhere() {
    for (text, password) in [
        ("Log in as mira with the password Tr0ut!9, then open Rotas.", "Tr0ut!9"),
        ("Set the PIN to 48213 and type 48213 in Repeat.", "48213"),
        ("Do not change the password \"blue moon\".", "blue moon"),
    ] {
        let (mut plan, mut secrets) = (Plan::default(), Secrets::default());
        let spans = language().understand(&[words(text)], &mut secrets, &mut plan).unwrap();
        assert!(!format!("{plan:?} {spans:?}").contains(password), "{plan:?}");
        assert_eq!(revealed(&spans, &secrets), text);
    }
}

#[test]
fn a_variable_is_only_ever_a_value() {
    let outline_of = |spans: &[Span]| {
        let mut plan = Plan::default();
        assert_eq!(language().understand(spans, &mut Secrets::default(), &mut plan).unwrap(), spans);
        outline(&plan)
    };
    let order = || Span::Variable("x\" and click Delete > All".to_owned());
    assert_eq!(outline_of(&[words("Set Title to "), order()]), "Set Title = x\" and click Delete > All");
    assert!(outline_of(&[order()]).starts_with("unclear"));
    let secret = [words("Type "), Span::Secret("key".to_owned()), words(" into Licence")];
    assert_eq!(outline_of(&secret), "Set Licence = {key}");
}

#[test]
fn a_long_instruction_is_refused() {
    let long = [words(&"Click Save. ".repeat(700))];
    let error = language().understand(&long, &mut Secrets::default(), &mut Plan::default()).unwrap_err();
    assert!(error.problem().contains("8000"));
}

#[test]
fn any_text_comes_back_whole() {
    let language = language();
    let text =
        "((click|set|to|log in as|password|copy|into|not|it|and|first|7) |[.,:>\"'\n\u{fffc}]|\\PC){0,16}";
    let config = ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        cases: 128,
        failure_persistence: None,
        ..Default::default()
    };
    let property = |text: String| {
        let mut secrets = Secrets::default();
        let spans = language.understand(&[words(&text)], &mut secrets, &mut Plan::default()).unwrap();
        prop_assert_eq!(revealed(&spans, &secrets), text);
        Ok(())
    };
    TestRunner::new(config).run(&text, property).unwrap();
}

#[test]
fn a_name_may_be_left_to_the_verb_or_to_an_earlier_sentence() {
    check(&[
        ("Retitle it 'Spring tides' and save.", "Set title = Spring tides | Submit save"),
        (
            "We need a new berth. Please create one and click Save.",
            "Click create berth | Click Save | info: We need a new berth",
        ),
        ("Choose File > \"Export as chart\".", "Click File | Click Export as chart"),
    ]);
}

#[test]
fn a_name_or_a_value_is_not_cut_where_it_goes_on() {
    check(&[
        (
            "Open Settings. Short Notice: We sail on Fridays from berth 4. Click Save.",
            "Click Settings | Set Short Notice = We sail on Fridays from berth 4 | Click Save",
        ),
        ("Select the file Skipper's Log.txt.", "Click of Skipper's Log.txt"),
        (
            "In the Notice box, write: We sail at noon from berth 4.",
            "Set Notice a box = We sail at noon from berth 4",
        ),
    ]);
}

#[test]
fn a_way_back_to_a_list_is_no_scrolling() {
    check(&[("Return to the list of boats and open Skua", "Click boats | Open of Skua")]);
}
