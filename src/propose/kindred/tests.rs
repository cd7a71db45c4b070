//! Model-written pairs of wordings, through the real tagger.

use super::*;
use crate::domain::Plan;
use crate::language::Language;
use crate::onnx::Runtime;
use crate::task::{self, Span};

/// The steps that the first wording's route gives the second, if it serves.
fn lent(language: &Language, first: &str, second: &str) -> Option<String> {
    let understood = |words: &str| {
        let mut plan = Plan::default();
        language.understand(&[Span::Words(words.into())], &mut Secrets::default(), &mut plan).unwrap();
        plan
    };
    let (old, Plan { intents, unclear, constraints, background, .. }) =
        (understood(first), understood(second));
    let route = Route::stated(first, &old.intents.iter().collect::<Vec<_>>()).unwrap();
    assert!(route.replayable && old.unclear.is_empty(), "{first}");
    let reading = Reading {
        words: second,
        orders: second,
        intents: &intents,
        unclear: &unclear,
        constraints: &constraints,
        background: &background,
    };
    let steps = adapted(&route, &reading, &bind::mentions_in(&reading), &Secrets::default())?;
    Some(steps.iter().map(task::line).collect::<Vec<_>>().join("; "))
}

const EDIT: &str = "Click Members, search for Ada Quill, open her record, set Plan to Annual, untick Paper statements and save";
const READ: &str = "Click Boats, open Heron and tell me the hull identification number";

#[test]
fn a_route_takes_the_values_of_a_task_that_asks_for_the_same() {
    let language = Language::load(&Runtime::for_tests()).unwrap();
    let cases = [
        (
            EDIT,
            "Under Members, find Bo Tran. Turn off Paper statements, change the plan to Monthly and save it.",
            ["Bo Tran", "Monthly"],
        ),
        (
            "Click Loans, set Start date to 3 May 2027, set Due date to 9 May 2027 and click Save",
            "Go to Loans. Set the due date to 2 June 2028 and the start date to 1 June 2028, then save.",
            ["Start date: 1 June 2028", "Due date: 2 June 2028"],
        ),
        (
            READ,
            "Find \"Puffin\" under Boats and tell me its HI number. Don't change anything.",
            ["Puffin", "hull identification"],
        ),
        // The route leads the way, but the field is the one that the new words name.
        (
            EDIT,
            "Under Members, find Bo Tran. Turn off Paper statements, change the berth to Quay and save it.",
            ["Bo Tran", "berth: Quay"],
        ),
    ];
    for (first, second, held) in cases {
        let steps = lent(&language, first, second).unwrap_or_else(|| panic!("{second}"));
        assert!(held.iter().all(|text| steps.contains(text)), "{second}: {steps}");
        assert!(["Quill", "Annual", "2027", "Heron"].iter().all(|old| !steps.contains(old)), "{steps}");
    }
}

#[test]
fn a_route_is_refused_to_a_task_that_differs() {
    let language = Language::load(&Runtime::for_tests()).unwrap();
    let edits = [
        "Under Members, find Bo Tran. Turn on Paper statements, change the plan to Monthly and save it.",
        "Under Members, find Bo Tran. Turn off Text reminders, change the plan to Monthly and save it.",
        "Under Members, find Bo Tran. Change the plan to Monthly and save it.",
        "Under Members, find Bo Tran. Turn off Paper statements and save it.",
        "Under Members, find Bo Tran. Turn off Paper statements and change the plan to Monthly.",
        "Under Members, find Bo Tran. Turn off Paper statements and change the plan to Monthly. Do not save it.",
        "Under Members, find Bo Tran. Turn off Paper statements, change the plan to Monthly, set Fee to 40 and save it.",
        "Under Members, find Bo Tran. Turn off Paper statements, change the plan to Monthly, save it and click Export.",
        "Under Members, find Bo Tran. Turn off Paper statements, change the plan to Monthly, save it and delete it.",
        "Under Members, find Bo Tran and Cy Marsh. Turn off Paper statements, change the plan to Monthly and save.",
        "Under Suppliers, find Bo Tran. Turn off Paper statements, change the plan to Monthly and save it.",
        "Under Members, find Bo Tran and tell me his plan.",
    ];
    let others = [
        (READ, "Click Boats, open Puffin and archive it"),
        (
            "Click Boats, open Heron, click Archive and confirm",
            "Click Boats, open Puffin, click Duplicate and confirm",
        ),
        (
            "Click Boats, open Heron, click Delete and confirm",
            "Click Boats, open Puffin, click Edit and confirm",
        ),
    ];
    for (first, second) in edits.map(|second| (EDIT, second)).into_iter().chain(others) {
        assert_eq!(lent(&language, first, second), None, "{second}");
    }
}
