//! Paying, deleting and sending: how they are recognised, and whether the task asked for them.

use super::deed::{DeedKind, aimed_at};
use super::{Attempt, secret};
use crate::domain::words::{bare, fold, mentions, stems};
use crate::domain::{Author, Element, Kind, Purpose, Ruling, Source, Verb, Verdict};

struct Words {
    kind: DeedKind,
    verb: &'static str,
    /// On a control.
    captions: &'static str,
    /// In a task, besides the captions.
    requests: &'static str,
    /// As a sentence's first word, since they are nouns elsewhere.
    openings: &'static str,
}

const GRAVE: [Words; 3] = [
    Words {
        kind: DeedKind::Pay,
        verb: "pay",
        captions: "pay|buy|purchase|checkout|check out|place order|place your order|order now|complete order|confirm order|\
            submit order|confirm payment|submit payment|make payment|donate|transfer|withdraw|kaufen|bezahlen|\
            zahlungspflichtig|payer|acheter|pagar|comprar|paga|acquista|betalen|kopen",
        requests: "make a payment|make the payment|place the order|place an order|paying|buying",
        openings: "order|renew|subscribe",
    },
    Words {
        kind: DeedKind::Delete,
        verb: "delete",
        captions: "delete|remove|erase|destroy|trash|purge|wipe|close account|löschen|lösche|entfernen|entferne|\
            supprimer|supprime|supprimez|eliminar|elimina|borrar|borra|excluir|apagar|verwijderen|verwijder",
        requests: "deleted|deleting|deletion|removed|removing|removal|erased|rid of|bin|binned|discard|discarded|\
            throw away|thrown away|be gone|has to go|needs to go|no longer|no more|take off|take out|clear out",
        openings: "drop|clear|empty",
    },
    Words {
        kind: DeedKind::Send,
        verb: "send",
        captions: "send|post|publish|share|forward|invite",
        requests: "sending|be sent|posted|published|shared|forwarded|invited|reply|respond|submit|notify|announce|\
            comment on|add a comment|leave a comment|write a comment|write a message|write to",
        openings: "email|mail|message|comment|answer",
    },
];
const NEGATIONS: &str =
    "don't|dont|do not|never|without|must not|mustn't|should not|shouldn't|not be|not to|nothing|avoid";

pub fn named_in(words: &str) -> impl Iterator<Item = DeedKind> {
    GRAVE.iter().filter(|grave| mentions(words, grave.captions)).map(|grave| grave.kind)
}

/// Whether the caption says that it pays or deletes.
pub fn is_grave(caption: &str) -> bool {
    named_in(caption).any(|kind| kind != DeedKind::Send)
}

/// Whether two tasks agree on asking to pay and to delete. Words for sending are too common to tell tasks apart.
pub fn ask_alike(one: &str, other: &str) -> bool {
    GRAVE.iter().all(|grave| grave.kind == DeedKind::Send || requests(one, grave) == requests(other, grave))
}

/// Whether the orders ask for every payment or deletion that the question speaks of.
pub fn asks_for_all_in(orders: &str, question: &str) -> bool {
    let spoken_of = |grave: &&Words| mentions(question, grave.captions) || requests(question, grave);
    GRAVE.iter().filter(spoken_of).all(|grave| grave.kind == DeedKind::Send || requests(orders, grave))
}

/// An icon in a table goes by its picture here, and not by its column's heading.
pub fn caption(control: &Element) -> &str {
    control
        .icon
        .first()
        .filter(|_| control.text.is_empty() && !control.kind.is_input())
        .map_or(control.name(), String::as_str)
}

/// A button may have the word anywhere. Running text, links and options count only if they begin with it.
pub fn of_pressing(control: &Element) -> Vec<DeedKind> {
    let name = caption(control);
    match control.kind {
        Kind::Button | Kind::Icon => named_in(name).collect(),
        Kind::Checkbox | Kind::Radio => of_choosing(name).into_iter().collect(),
        Kind::Text | Kind::Link | Kind::Tab => {
            let opens_with = |caption: &str| format!("{} ", bare(name)).starts_with(&format!("{caption} "));
            GRAVE
                .iter()
                .filter(|grave| grave.captions.split('|').any(opens_with))
                .map(|grave| grave.kind)
                .collect()
        }
        _ => Vec::new(),
    }
}

/// A ticked "Delete", or "Delete selected" in a list of actions, is carried out by a button that says only Save or Go.
pub fn of_choosing(option: &str) -> Option<DeedKind> {
    named_in(option.split_whitespace().next()?).find(|kind| *kind == DeedKind::Delete)
}

pub fn of_visiting(address: &str) -> Vec<DeedKind> {
    let Ok(url) = url::Url::parse(address) else { return Vec::new() };
    let request = percent_encoding::percent_decode_str(&url[url::Position::BeforePath..]).decode_utf8_lossy();
    // Many addresses that only show a page have "post" or "share" in them.
    named_in(&request).filter(|kind| *kind != DeedKind::Send || mentions(&request, "send")).collect()
}

pub fn rule(kind: DeedKind, attempt: &Attempt) -> Ruling {
    let summary = &attempt.candidate.summary;
    let Some(grave) = GRAVE.iter().find(|grave| grave.kind == kind) else { return secret::rule(attempt) };
    let verb = grave.verb;
    if is_the_task_s_own(kind, attempt) || attempt.plan.parts.iter().any(|part| requests(&part.orders, grave))
    {
        Ruling::new(Verdict::Allow, format!("It may {verb}, and the task asks for that"))
    } else {
        Ruling::new(Verdict::Ask, format!("`{summary}` may {verb}, and the task does not ask for that"))
    }
}

/// Whether the task itself picked this very control: by its caption, its look or its key.
fn is_the_task_s_own(kind: DeedKind, attempt: &Attempt) -> bool {
    let intent = attempt.intent();
    let by_caption = |name: &str| {
        let caption =
            aimed_at(attempt).map(|control| stems(&format!("{} {}", control.name(), control.icon.join(" "))));
        caption.is_some_and(|caption| stems(name).iter().all(|stem| caption.contains(stem)))
    };
    let picked = match intent.verb {
        _ if kind == DeedKind::Send
            && (attempt.candidate.source != Source::Recall || intent.verb == Verb::Submit) =>
        {
            true
        }
        Verb::Submit => false,
        Verb::Press(_) | Verb::Confirm | Verb::Drag { .. } | Verb::Search => true,
        _ => intent.target.name.as_deref().is_none_or(by_caption),
    };
    intent.author == Author::Task
        && (picked && attempt.candidate.purpose == Purpose::Act
            || attempt.candidate.purpose == Purpose::Search)
}

fn requests(orders: &str, grave: &Words) -> bool {
    let orders = fold(&orders.replace('\n', ". "))
        .replace("should not exist", "be gone")
        .replace("should not have", "no longer");
    let mut sentences = orders
        .split([';', '!', '?'])
        .flat_map(|line| line.split(". "))
        .flat_map(|sentence| sentence.split(" but "));
    sentences.any(|sentence| {
        // A negation holds to the end of its sentence: "do not edit, move or delete it".
        let spaced = format!(" {} ", sentence.replace([',', '('], " , "));
        let negated = NEGATIONS.split('|').filter_map(|negation| spaced.find(&format!(" {negation} "))).min();
        let ordered = &spaced[..negated.unwrap_or(spaced.len())];
        let verb = ordered.split_whitespace().find(|word| !["please", "then"].contains(word));
        mentions(ordered, grave.captions)
            || mentions(ordered, grave.requests)
            || verb.is_some_and(|verb| mentions(verb, grave.openings))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_task_asks_only_for_what_it_orders() {
        let asked = |task: &str| {
            GRAVE.iter().filter(|grave| requests(task, grave)).map(|grave| grave.verb).collect::<Vec<_>>()
        };
        assert_eq!(asked("Don't edit it, but get rid of the copy. Then reply to Bo"), ["delete", "send"]);
        assert_eq!(asked("Buy two oars, and do not send, share or delete anything"), ["pay"]);
        assert_eq!(
            asked("Remove those who never came, without telling them. Email Bo the list"),
            ["delete", "send"]
        );
        assert!(
            asked("Pick the last payment or message in the drop-down. Do not open a.pdf or delete it")
                .is_empty()
        );
        assert!(asked("Each sent bill should become paid. Tell me the email address").is_empty());
    }
}
